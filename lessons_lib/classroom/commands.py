"""The commands `lab`, `copy` and `kernel`."""

import os
import tempfile
from argparse import Namespace
from pathlib import Path
from typing import Any

from lessons_lib.language import LANGUAGES, language, tr


def full_path(text: str) -> Path:
    """An argument's path, with `~` expanded: cmd.exe leaves that to the program."""
    return Path(os.path.realpath(os.path.expanduser(text)))


def port(text: str) -> int:
    if not 1 <= int(text) <= 65535:
        raise ValueError(text)
    return int(text)


def add_commands(commands: Any) -> None:
    lab = commands.add_parser("lab", help=tr("复制课程并打开", "copy the lessons and open them"))
    lab.add_argument("folder", metavar="DIR", type=full_path, nargs="?", default="my-lessons")
    lab.add_argument(
        "--no-browser", action="store_true", help=tr("只显示地址", "print the address")
    )
    lab.add_argument("--lang", choices=LANGUAGES, default=language())
    lab.add_argument("--port", type=port, default=8888, metavar="N")
    lab.set_defaults(run=open_lab)

    about = tr("只复制和更新，不动你改过的文件", "copy or update them; your edits are kept")
    copy = commands.add_parser("copy", help=about)
    copy.add_argument("folder", metavar="DIR", type=full_path)
    copy.set_defaults(run=make_copy)

    about = tr("让你自己的 Jupyter 也能运行课程", "let your own Jupyter run the lessons")
    commands.add_parser("kernel", help=about).set_defaults(run=add_kernel)


def make_copy(options: Namespace) -> None:
    from lessons_lib.classroom.lessons import copy_lessons

    print(copy_lessons(options.folder), flush=True)


def open_lab(options: Namespace) -> None:
    from lessons_lib.classroom.lab import run_lab

    make_copy(options)
    run_lab(options.folder, options.lang, options.port, browser=not options.no_browser)


def add_kernel(_: Namespace) -> None:
    from ipykernel.kernelspec import write_kernel_spec
    from jupyter_client.kernelspec import KernelSpecManager

    from lessons_lib.classroom.lab import KERNEL_EXTENSION

    name = "Hyperplane Lessons"
    with tempfile.TemporaryDirectory() as scratch:
        spec = write_kernel_spec(
            Path(scratch, "kernel"),
            overrides={"display_name": name, "env": {"PYTHONPATH": ""}},
            extra_arguments=[f"--ext={KERNEL_EXTENSION}"],
        )
        KernelSpecManager().install_kernel_spec(spec, "hyperplane-lessons", user=True)
    advice = tr(
        "请在你的 Jupyter 或 VS Code 里选择内核“{}”。",
        'In your Jupyter or VS Code, choose the kernel "{}".',
    )
    print(advice.format(name))
