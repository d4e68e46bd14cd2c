"""JupyterLab on a folder of lessons, with a profile of its own beside the user's."""

import hashlib
import json
import os
import secrets
import signal
import sysconfig
import tempfile
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_core.paths import jupyter_data_dir
from traitlets import default

from lessons_lib.classroom.files import write_whole
from lessons_lib.classroom.lessons import bundled
from lessons_lib.language import tr

# With it, an exercise that is run before the first cell says to Run All.
KERNEL_EXTENSION = "lessons_lib.exercises.ipython"


class OwnKernel(KernelSpecManager):
    """Offers this interpreter alone, whatever other `python3` kernel the user has registered."""

    @default("kernel_dirs")
    def _kernel_dirs_default(self) -> list[str]:
        return []

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        spec = super().get_kernel_spec(kernel_name)
        spec.argv = [*spec.argv, f"--ext={KERNEL_EXTENSION}"]
        return spec


def write_settings(config: Path, locale: str) -> None:
    """JupyterLab's defaults for the course. What a student sets in its menus still wins."""
    settings = {
        "@jupyterlab/translation-extension:plugin": {"locale": locale},
        "@jupyterlab/apputils-extension:notification": {
            "fetchNews": "false",
            "checkForUpdates": False,
        },
        "@jupyterlab/extensionmanager-extension:plugin": {"enabled": False},
        "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 30},
        "@jupyterlab/notebook-extension:tracker": {
            "kernelShutdown": True,  # closing a lesson frees its memory
        },
    }
    write_whole(config / "labconfig" / "default_setting_overrides.json", json.dumps(settings))


def first_page(language: str) -> str:
    first = next(lesson for lesson in bundled() if lesson.parent.name == language)
    return f"/lab/tree/{language}/{first.name}"


def lab_setup(folder: Path, language: str, port: int) -> tuple[list[str], dict[str, str]]:
    """Write the profile. Return the arguments of `python -m jupyterlab`, and its environment."""
    profile = Path(jupyter_data_dir(), "hyperplane-lessons", language)
    write_settings(profile, {"zh": "zh_CN", "en": "en"}[language])
    arguments = [
        f"--ServerApp.root_dir={folder}",
        f"--ServerApp.port={port}",  # if it is taken, Jupyter tries the next ones
        "--ServerApp.ip=127.0.0.1",
        "--ServerApp.allow_root=True",
        "--Application.log_level=ERROR",
        "--ServerApp.jpserver_extensions=lessons_lib.classroom.saving=True",
        "--ServerApp.jpserver_extensions=lessons_lib.classroom.sockets=True",
        f"--ServerApp.kernel_spec_manager_class={__name__}.{OwnKernel.__name__}",
        "--MappingKernelManager.transport_encryption=auto",
        f"--LabApp.default_url={first_page(language)}",
        "--LabApp.extension_manager=readonly",
        f"--LabApp.extra_labextensions_path={Path(__file__).with_name('labextensions')}",
    ]
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(profile),
        "JUPYTERLAB_SETTINGS_DIR": str(profile / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(folder / ".workspaces" / language),
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]),
    }
    return arguments, environment


def open_from_home(server: Any) -> None:
    """Keep the private page that takes a browser to the server where a browser can read it.

    Jupyter puts it in a hidden folder, which is closed to Ubuntu's snaps.
    """
    with suppress(OSError):  # a home that is read-only leaves Jupyter's own place
        handle, server.browser_open_file = tempfile.mkstemp(".html", "open-lessons-", Path.home())
        os.close(handle)
        server.io_loop.call_later(120, server.remove_browser_open_file)


def run_lab(folder: Path, language: str, port: int, browser: bool) -> None:
    """Serve the folder, unless another window does: two servers would save over each other."""
    name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
    try:
        with FileLock(Path(jupyter_data_dir(), "hyperplane-lessons", f"{name}.lock"), timeout=0):
            serve(folder, language, port, browser)
    except Timeout:
        open_again(folder, language, browser)


def open_again(folder: Path, language: str, browser: bool) -> None:
    """Lead to the server that is running. If it is still starting, it will open the browser."""
    from jupyter_server.serverapp import list_running_servers

    print(tr("课程已在另一个窗口里启动。", "Another window has already started the lessons."))
    for server in list_running_servers():
        if Path(server["root_dir"]) == folder:
            page = f"http://127.0.0.1:{server['port']}{first_page(language)}"
            print(f"{page}?token={server['token']}")
            if browser:
                webbrowser.open(page)  # the browser still has its cookie, so it needs no token


def serve(folder: Path, language: str, port: int, browser: bool) -> None:
    """Serve in this process until Ctrl-C, which also stops the kernels."""
    arguments, environment = lab_setup(folder, language, port)
    os.environ.update(environment)
    from jupyterlab.labapp import LabApp  # reads the environment as it loads

    token = "t" + secrets.token_hex(24)  # never a command line that others could read
    server = LabApp.initialize_server(
        [*arguments, f"--IdentityProvider.token={token}", f"--ServerApp.open_browser={browser}"]
    )
    if browser:
        open_from_home(server)
    advice = tr(
        "如果浏览器没有打开，请访问下面的地址。学习时请保留本窗口；按 Ctrl-C 结束。",
        "If no browser opens, visit this address. Keep this window open; Ctrl-C stops it.",
    )
    address = f"http://127.0.0.1:{server.port}{server.default_url}?token={token}"
    server.io_loop.add_callback(print, f"{advice}\n{address}", flush=True)
    signal.signal(signal.SIGINT, lambda *_: server.stop(from_signal=True))
    server.start()
