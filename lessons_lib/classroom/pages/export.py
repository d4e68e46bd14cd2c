"""Run notebooks and write them as a website that also opens from a folder, with no network."""

import os
import re
import sys
import tempfile
from collections.abc import Sequence
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell

from lessons_lib.classroom.lab import OwnKernel
from lessons_lib.classroom.lessons import bundled, read_notebook
from lessons_lib.classroom.pages.page import FROZEN, SIGNATURE, cell_html, document
from lessons_lib.language import LANGUAGES, set_language, tr

FREEZE = (
    "__import__('lessons_lib.views.frozen').views.frozen"
    f".freeze_on_display(get_ipython(), {FROZEN!r})"
)


def own_client(notebook: Any, folder: Path | str, **options: Any) -> NotebookClient:
    """A client that runs a notebook in `folder`, on this interpreter."""
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=OwnKernel())
    manager.transport_encryption = "auto"
    resources = {"metadata": {"path": str(folder)}}
    client = NotebookClient(notebook, manager, resources=resources, timeout=600, **options)
    client.owns_km = True  # so that it stops the kernel, whatever happens
    return client


def language_of(notebook: Any) -> str:
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    spoken = re.search(r"""\b(?:begin|set_language)\(["'](zh|en)["']""", code)
    return spoken[1] if spoken else tr("zh", "en")


def head(page: Path) -> str:
    with page.open(encoding="utf-8", errors="replace") as file:
        return file.read(2000)


def plan(out: Path, notebooks: Sequence[Path]) -> dict[Path, Path]:
    """Each page and its notebook. Refuses, before any work, to replace what it did not write."""
    pages: dict[Path, Path] = {}
    for path in notebooks:
        page = out / language_of(read_notebook(path)) / f"{path.stem}.html"
        if (other := pages.setdefault(page, path)) != path:
            both = tr(
                "{} 和 {} 都会写到 {}：请给其中一个改名。", "{} and {} are both {}: rename one."
            )
            raise ValueError(both.format(other, path, page))
    for page in [*pages, out / "index.html"]:
        if page.exists() and not head(page).startswith(SIGNATURE):
            foreign = tr(
                "{} 不是导出的页面：请换一个文件夹。", "{} is no export: use another folder."
            )
            raise ValueError(foreign.format(page))
    return pages


def run(path: Path) -> list[Any]:
    """The notebook's cells with new outputs. A teacher's own runs beside its data files."""
    notebook = read_notebook(path)
    notebook.cells.insert(0, new_code_cell(FREEZE))
    with tempfile.TemporaryDirectory() as scratch:
        folder = scratch if path in bundled() else path.parent
        own_client(notebook, folder, coalesce_streams=True, store_widget_state=False).execute()
    return notebook.cells[1:]


def write_page(page: Path, path: Path, cells: list[Any], site: set[Path]) -> None:
    soup = BeautifulSoup("\n".join(cell_html(cell, path.parent) for cell in cells), "html.parser")
    for heading in soup.select("h1, h2, h3, h4"):
        heading["id"] = heading.get_text().replace(" ", "-")  # as JupyterLab's links expect
    for link in soup.select("a[href]"):
        url = urlsplit(str(link["href"]))
        if url.scheme or not url.path:
            continue
        target = re.sub(r"\.ipynb$", ".html", url.path)
        if Path(os.path.normpath(page.parent / unquote(target))) in site:
            link["href"] = url._replace(path=target).geturl()
        else:
            link.unwrap()
    title = soup.h1.get_text() if soup.h1 else path.stem
    about = tr(
        "离线版：滑块和播放器直接可用；改代码、核对练习需要运行笔记本。",
        "Offline copy: sliders and players work here. Code and exercises need the live notebook.",
    )
    home = f'<nav class="note"><a href="../index.html">{tr("目录", "Contents")}</a> · {about}</nav>'
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(document(title, page.parent.name, home + str(soup)), encoding="utf-8")


def exported(out: Path) -> dict[Path, str]:
    """The pages in `out`, from this run or an earlier one, and their titles."""
    return {
        page: unescape(title[1])
        for language in LANGUAGES
        for page in sorted((out / language).glob("*.html"))
        if (start := head(page)).startswith(SIGNATURE)
        and (title := re.search("<title>([^<]*)", start))
    }


def write_index(out: Path) -> None:
    blurbs = {
        "zh": ("中文", "从感知机到支持向量机。图上的滑块和播放器都能用，不需要网络。"),
        "en": ("English", "From the perceptron to SVMs. The sliders and players work offline."),
    }
    sections, pages = "", exported(out)
    for language, (name, blurb) in blurbs.items():
        items = "".join(
            f'<li><a href="{language}/{quote(page.name)}">{escape(title)}</a></li>'
            for page, title in pages.items()
            if page.parent.name == language
        )
        if items:
            sections += f'<section lang="{language}"><h2>{name}</h2><p>{blurb}</p><ul>{items}</ul>'
            sections += "</section>"
    body = f'<h1>Hyperplane Lessons</h1><div class="contents">{sections}</div>'
    (out / "index.html").write_text(document("Hyperplane Lessons", "en", body), encoding="utf-8")


def export(out: Path, notebooks: Sequence[Path]) -> bool:
    """Export these notebooks, or else every lesson. One that fails does not stop the others."""
    pages = plan(out, [path.resolve() for path in notebooks] or bundled())
    site, spoken, complete = {*pages, *exported(out)}, tr("zh", "en"), True
    out.mkdir(parents=True, exist_ok=True)
    for page, path in pages.items():
        try:
            cells = run(path)
            set_language(page.parent.name)
            write_page(page, path, cells, site)
            print(f"{page}  {page.stat().st_size / 1e6:.1f} MB", flush=True)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            stopped = tr("{} 运行出错，没有导出：\n{}", "{} failed and was not exported:\n{}")
            print(stopped.format(path, error), file=sys.stderr)
            complete = False
        finally:
            set_language(spoken)
    write_index(out)
    print(tr("请打开 ", "Open ") + str(out / "index.html"))
    return complete
