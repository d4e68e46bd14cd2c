"""Run notebooks and write them as a website that also opens from a folder, with no network."""

import re
import shutil
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lessons_lib.classroom.files import write_whole
from lessons_lib.classroom.lessons import bundled, read_notebook
from lessons_lib.classroom.pages import assets
from lessons_lib.classroom.pages.cells import Cell, cells_of
from lessons_lib.classroom.pages.contents import STOCK, Entry, describe, exported, is_export
from lessons_lib.classroom.pages.formulas import unset_formulas
from lessons_lib.classroom.pages.front import front_page
from lessons_lib.classroom.pages.live import live_data, runtime
from lessons_lib.classroom.pages.markup import without_comments
from lessons_lib.classroom.pages.page import lesson_page
from lessons_lib.classroom.pages.running import Job, run_all
from lessons_lib.classroom.pages.slides import deck_page
from lessons_lib.classroom.speaking import speaking
from lessons_lib.language import LANGUAGES, tr
from lessons_lib.language import language as present_language

NOT_FOR_STUDENTS = ("14-",)
TIMED = ("11-", "12-")  # these show seconds, so they run alone


@dataclass(frozen=True)
class Source:
    path: Path
    notebook: Any
    entry: Entry

    def job(self) -> Job:
        if STOCK in self.entry.origins:
            return Job(self.notebook, None, alone=self.path.name.startswith(TIMED))
        return Job(self.notebook, self.path.parent, alone=True)  # beside its data files

    @cached_property
    def cells(self) -> list[Cell]:
        """This and `live` are asked for once the notebook has run, and in its language."""
        return list(cells_of(self.notebook, self.path.parent))

    @cached_property
    def live(self) -> dict[str, Any]:
        return live_data(self.notebook, self.entry.name, "../")


def complain(message: str, *details: object) -> None:
    print(message.format(*details), file=sys.stderr, flush=True)


def read_source(path: Path) -> Source:
    notebook = read_notebook(path)
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"number-{number}")  # older notebooks have none
        if cell.cell_type == "markdown":
            cell.source = without_comments(cell.source)
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    spoken = re.search(r"""\b(?:begin|set_language)\(["'](zh|en)["']""", code)
    language = spoken[1] if spoken else present_language()
    stock = path in map(Path.resolve, bundled())
    return Source(path, notebook, describe(notebook, path, language, stock))


def check_places(out: Path, sources: Sequence[Source]) -> None:
    """Refuse, before any work, to write two pages to one file or to replace a stranger's file."""
    owners: dict[str, Path] = {}
    for source in sources:
        if source.entry.name.endswith(".slides"):
            taken = tr("{} 与幻灯片的文件名冲突：请改名。", "{} is named like a deck: rename it.")
            raise ValueError(taken.format(source.path))
        other = owners.setdefault(source.entry.page.casefold(), source.path)
        if other != source.path:
            both = tr(
                "{} 和 {} 都会写到 {}：请给其中一个改名。", "{} and {} are both {}: rename one."
            )
            raise ValueError(both.format(other, source.path, out / source.entry.page))
    names = ["index.html", *(f"index.{language}.html" for language in LANGUAGES)]
    names += [name for source in sources for name in (source.entry.page, source.entry.slides)]
    for name in names:
        if (out / name).exists() and not is_export(out / name):
            foreign = tr(
                "{} 不是导出的页面：请换一个文件夹。", "{} is no export: use another folder."
            )
            raise ValueError(foreign.format(out / name))


def may_replace(old: Entry | None, new: Entry) -> bool:
    """A notebook, though edited or moved, may replace its page. Any may replace a stock one."""
    return old is None or STOCK in old.origins or bool(set(old.origins) & set(new.origins))


def write_lesson(out: Path, source: Source, site: dict[str, Entry]) -> None:
    entry = source.entry
    with speaking(entry.language):
        write_whole(out / entry.page, lesson_page(entry, source.cells, site, source.live))
        write_whole(out / entry.slides, deck_page(entry, source.cells, site, source.live))


def formulas_are_set(source: Source) -> bool:
    """Names those that are not. A machine that was handed the cache may have no Node for that."""
    node = assets.node() or shutil.which("node")
    if not node:
        if STOCK not in source.entry.origins:
            unchecked = tr(
                "{}：没有 Node.js，公式未经检查。排不出来的公式在页面上是红色的。",
                "{}: with no Node.js, formulas were not checked. A faulty one is red on the page.",
            )
            complain(unchecked, source.path)
        return True
    faults = unset_formulas(source.cells, node)
    for tex, reason in faults:
        message = tr("{}：这个公式排不出来：{}（{}）", "{}: cannot typeset {} ({})")
        complain(message, source.path, " ".join(tex.split()), reason)
    return not faults


def write_front(out: Path, site: dict[str, Entry]) -> None:
    """A front page for each language. index.html is the one in the command's, if there is one."""
    pages = {}
    for language in sorted({entry.language for entry in site.values()}):
        with speaking(language):
            pages[language] = front_page(language, site)
        write_whole(out / f"index.{language}.html", pages[language])
    write_whole(out / "index.html", pages.get(present_language()) or next(iter(pages.values())))
    print(tr("请打开 ", "Open ") + str(out / "index.html"))


def to_export(out: Path, notebooks: Sequence[Path], replace: bool) -> tuple[list[Source], bool]:
    """What to export, and whether that is all that was asked for."""
    course = [path for path in bundled() if not path.name.startswith(NOT_FOR_STUDENTS)]
    paths = dict.fromkeys(path.resolve() for path in notebooks or course)
    sources, chosen, complete = [read_source(path) for path in paths], [], True
    check_places(out, sources)
    site = exported(out)
    for source in sources:
        old, page = site.get(source.entry.page), out / source.entry.page
        if old and STOCK in old.origins and STOCK not in source.entry.origins:
            news = tr(
                "{} 原是课程自带的，现在换成 {}。", "{} was the course's own, and becomes {}."
            )
            print(news.format(page, source.path))
        if replace or may_replace(old, source.entry):
            chosen.append(source)
            continue
        kept = tr(
            "{} 是由别的笔记本（或 0.2.0）导出的，已保留。要替换它，请加 --replace。",
            "{} was made from another notebook (or by 0.2.0), and is kept. Add --replace to "
            "replace it.",
        )
        complain(kept, page)
        # The course with her own edition of a lesson is still the whole course.
        complete &= not notebooks and bool(old and old.origins)
    return chosen, complete


def export(
    out: Path, notebooks: Sequence[Path], replace: bool = False, with_data: bool = False
) -> bool:
    """Export these notebooks, or else every lesson. One that fails does not stop the others.

    Returns whether all went well.
    """
    sources, complete = to_export(out, notebooks, replace)
    runtime.prepare(out)
    site = exported(out) | {source.entry.page: source.entry for source in sources}
    written = []
    with closing(run_all([source.job() for source in sources], with_data)) as runs:
        for number, failure in runs:
            source = sources[number]
            if failure:
                stopped = tr("{} 运行出错，没有导出：\n{}", "{} failed and was not exported:\n{}")
                complain(stopped, source.path, failure)
                continue
            write_lesson(out, source, site)
            written.append(source)
            page = out / source.entry.page
            size = page.stat().st_size / 1e6
            print(f"[{len(written)}/{len(sources)}] {page}  {size:.1f} MB", flush=True)
            complete &= formulas_are_set(source)
    if (now := exported(out)) != site:  # so that no link leads to a page that failed
        for source in written:
            write_lesson(out, source, now)
    if now:
        write_front(out, now)
    runtime.delete_unused(out)
    return complete and len(written) == len(sources)
