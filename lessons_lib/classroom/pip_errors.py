"""What to do when pip fails, in both languages.

Standard library only: `start.py` uses this before anything is installed.
"""

import ast
import re
import subprocess
from urllib.request import getproxies

TOO_LONG = (
    "这个文件夹的路径太长：请把它移到 C:\\lessons 这样的短路径下，再运行一次。\n"
    "This folder's path is too long: move it somewhere short, such as C:\\lessons, and run again."
)
NO_SPACE = (
    "磁盘已满：安装需要约 1.5 GB，请腾出空间，再运行一次。\n"
    "The disk is full: the install needs about 1.5 GB. Make room and run again."
)
NO_DOWNLOAD = (
    "下载超时或连不上：请检查网络，或按 docs/install.zh.md 换用镜像，再运行一次。\n"
    "A download timed out or could not connect: check the network, or set a mirror as "
    "docs/install.md shows, and run again."
)
BAD_PROXY = (
    "无法通过代理 {0} 下载：请打开代理程序，或按 docs/install.zh.md 清除代理设置，再运行一次。\n"
    "Could not download through the proxy {0}: start the proxy's program, or clear the setting as "
    "docs/install.md shows, and run again."
)
NO_WHEEL = (
    "没有找到适合这台电脑的 {0}：请换用 docs/install.zh.md 列出的 64 位 Python，"
    "或换一个及时更新的镜像，再运行一次。\n"
    "Found no {0} for this computer: use a 64-bit Python that docs/install.md lists, or a mirror "
    "that is up to date, and run again."
)
FAILED = (
    "安装没有完成：原因见上方 pip 的输出，解决后再运行一次。\n"
    "The install did not finish: pip gives the cause above; put that right and run again."
)


def diagnose(pip_errors: str, python: str) -> str:
    """The remedy for what the pip of `python` wrote. Where in doubt, pip's own words come first."""
    if re.search(r"Long Path|name too long|WinError 206", pip_errors):
        return TOO_LONG
    if re.search(r"No space left|quota exceeded|Errno 28|WinError 112", pip_errors):
        return NO_SPACE
    if download_failed(pip_errors):
        proxy = proxies(python)
        return BAD_PROXY.format(proxy) if proxy else NO_DOWNLOAD
    if missing := re.search(r"No matching distribution found for (\S+)", pip_errors):
        return pip_errors + NO_WHEEL.format(missing[1])
    return pip_errors + FAILED


def download_failed(pip_errors: str) -> bool:
    if re.search(r"Could not install packages due to an OSError: \[", pip_errors):
        return False  # a fault of the disk, whatever was retried before it
    signs = r"timed out|Timeout|connection broken|ConnectionError|IncompleteRead|ProxyError|SOCKS"
    return bool(re.search(signs, pip_errors))


def proxies(python: str) -> str:
    """The proxy in pip's settings, or else those of the system. Passwords are left out."""
    listing = [python, "-m", "pip", "config", "list"]
    settings = subprocess.run(listing, capture_output=True, errors="replace").stdout
    own = [ast.literal_eval(value) for value in re.findall(r"(?m)\.proxy=(.+)$", settings)]
    system = [url for scheme, url in getproxies().items() if scheme in ("http", "https", "all")]
    return ", ".join(sorted({url.rpartition("@")[2] for url in own or system if url}))
