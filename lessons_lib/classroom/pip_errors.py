"""What to do when pip fails, in both languages.

Standard library only: `start.py` uses this before anything is installed.
"""

import re

TOO_LONG = (
    "这个文件夹的路径太长：请把它移到 C:\\lessons 这样的短路径下，再运行一次。\n"
    "This folder's path is too long: move it somewhere short, such as C:\\lessons, and run again."
)
NO_DOWNLOAD = (
    "下载超时或连不上：请检查网络，或按 docs/install.zh.md 换用镜像，再运行一次。\n"
    "A download timed out or could not connect: check the network, or set a mirror as "
    "docs/install.md shows, and run again."
)
NO_PROXY = (
    "无法通过代理 {0} 下载：请打开代理程序，或按 docs/install.zh.md 清除代理设置，再运行一次。\n"
    "Could not download through the proxy {0}: start the proxy's program, or clear the setting as "
    "docs/install.md shows, and run again."
)
FAILED = (
    "安装没有完成：原因见上方 pip 的输出，解决后再运行一次。\n"
    "The install did not finish: pip gives the cause above; put that right and run again."
)


def diagnose(pip_errors: str) -> str:
    """The remedy for what pip wrote to stderr. If none is known, pip's own words come first."""
    if re.search(r"Long Path|name too long|WinError 206", pip_errors):
        return TOO_LONG
    if is_network(pip_errors):
        return NO_DOWNLOAD
    return pip_errors + FAILED


def is_network(pip_errors: str) -> bool:
    if re.search(r"Could not install packages due to an OSError: \[", pip_errors):
        return False  # a fault of the disk, whatever was retried before it
    lost = r"timed out|Timeout|connection broken|ConnectionError|IncompleteRead"
    return bool(re.search(lost, pip_errors))
