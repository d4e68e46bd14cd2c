"""Finds answer texts in what was handed in: files, folders, zips and a platform's tables."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from lessons_lib.classroom.homework.answer_text import AnswerText, find_texts
from lessons_lib.classroom.homework.roster import Row, find_header
from lessons_lib.classroom.homework.senders import Sender, Students
from lessons_lib.datasets.reading import DataError, read_sheets
from lessons_lib.language import tr

MOST_MEGABYTES = 20  # of one file; a zip on the disk may be of any size
MOST_UNPACKED = 500_000_000  # bytes that are read from one zip, with the zips inside it
MOST_FILES = 20_000  # in one zip, likewise
DEEPEST = 4  # zips within zips
TABLES = {".csv", ".tsv", ".xls", ".xlsx", ".xlsm", ".et"}
PICTURES = {".jpg", ".jpeg", ".png", ".gif", ".heic", ".webp", ".bmp", ".pdf", ".mp4", ".mov"}
OTHER_ARCHIVES = {".rar", ".7z", ".gz", ".tgz", ".tar", ".bz2", ".xz"}
DOCUMENTS = ("word/document.xml", "content.xml")  # the text of a docx and of an odt
LITTER = re.compile(r"__MACOSX|\.DS_Store|Thumbs\.db|desktop\.ini|(\._|~\$|\.~).*")


@dataclass(frozen=True)
class Submission:
    """An answer text, or something that was handed in and is none."""

    names: tuple[str, ...]  # of the folders, zips and file that hold it, from the outside in
    text: AnswerText | None = None
    trouble: str = ""  # why there is no text
    row: str = ""  # in a table
    sender: Sender | None = None  # who handed it in, if the row or a name says

    @property
    def place(self) -> str:
        return f"{'/'.join(self.names)} {self.row}".strip()


def refused(names: Sequence[str], zh: str, en: str) -> Submission:
    return Submission(tuple(names), trouble=tr(zh, en))


def no_text(names: Sequence[str]) -> Submission:
    return refused(names, "里面没有答案文字。", "It holds no answer text.")


def with_senders(submissions: Sequence[Submission], students: Students) -> list[Submission]:
    """Take missing senders from the names of files. The name on a folder or zip of many students'
    texts is only that of whoever collected them."""
    owners = defaultdict(set)
    for found in submissions:
        for k in range(len(found.names)):
            owners[found.names[: k + 1]].update([found.text.number] if found.text else [])

    def sender(names: tuple[str, ...]) -> Sender | None:
        return students.in_path([n for k, n in enumerate(names) if len(owners[names[: k + 1]]) < 3])

    return [replace(found, sender=found.sender or sender(found.names)) for found in submissions]


class Inbox:
    def __init__(self, students: Students) -> None:
        self.students = students
        self.unpacked = self.files = 0

    def read_path(self, path: Path, names: Sequence[str]) -> Iterator[Submission]:
        """`names` lead from what the teacher named to this file."""
        self.unpacked = self.files = 0
        if any(map(LITTER.fullmatch, names)):
            return
        if path.suffix.lower() == ".zip":
            yield from self.read_zip(path, names, 1)
        else:
            size = path.stat().st_size
            yield from self.read_file(path.read_bytes, size, names, 0)

    def read_file(
        self, load: Callable[[], bytes], size: int, names: Sequence[str], depth: int
    ) -> Iterator[Submission]:
        suffix = PurePosixPath(names[-1]).suffix.lower()
        if suffix in PICTURES:
            yield refused(names, "图片、视频和 PDF 读不了。", "Pictures and PDFs are not read.")
        elif suffix in OTHER_ARCHIVES:
            yield refused(names, "只能读 zip，请先解压。", "Only zips are read. Unpack it.")
        elif size > MOST_MEGABYTES * 10**6:
            yield refused(
                names,
                f"超过 {MOST_MEGABYTES} MB，没有读。",
                f"It is larger than {MOST_MEGABYTES} MB, and was not read.",
            )
        else:
            self.unpacked += size
            try:
                content = load()
            except Exception as error:  # zipfile has many kinds, for passwords and damage
                yield refused(names, f"打不开（{error}）。", f"It cannot be opened ({error}).")
            else:
                yield from self.read_content(content, suffix, names, depth)

    def read_content(
        self, content: bytes, suffix: str, names: Sequence[str], depth: int
    ) -> list[Submission]:
        if content.startswith(b"PK\3\4") and suffix not in TABLES:  # a Word file is a zip too
            return list(self.read_zip(io.BytesIO(content), names, depth + 1))
        # A text is ASCII, so this finds it in UTF-16, GBK and an old Word file as well.
        texts = find_texts(content.decode("utf-8", "ignore").replace("\0", ""))
        if suffix in TABLES or len(texts) > 1:
            try:
                sheets = read_sheets(content)
                if suffix in TABLES or any(find_header(rows) for _, rows in sheets):
                    found = [s for sheet in sheets for s in self.read_sheet(*sheet, names)]
                    return found or [no_text(names)]
            except DataError as error:
                if suffix in TABLES:
                    return [Submission(tuple(names), trouble=str(error))]
        return [Submission(tuple(names), text) for text in texts] or [no_text(names)]

    def read_zip(
        self, source: Path | io.BytesIO, names: Sequence[str], depth: int
    ) -> Iterator[Submission]:
        """Nothing is unpacked to the disk."""
        if depth > DEEPEST:
            yield refused(names, "zip 套得太深，请先解压。", "Too many zips within zips.")
            return
        try:
            archive = zipfile.ZipFile(source)
        except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
            yield refused(names, f"zip 已损坏（{error}）。", f"The zip is damaged ({error}).")
            return
        with archive:
            words = [m for m in archive.infolist() if m.filename in DOCUMENTS]
            for member in words or archive.infolist():
                inner = [] if words else member_name(member).replace("\\", "/").split("/")
                if member.is_dir() or any(map(LITTER.fullmatch, inner)):
                    continue
                self.files += 1
                if self.files > MOST_FILES or self.unpacked > MOST_UNPACKED:
                    yield refused(
                        names,
                        "内容太多，没有读完。请先解压。",
                        "It holds too much, and was not read to the end. Unpack it.",
                    )
                    return
                load = partial(read_member, archive, member)
                yield from self.read_file(load, member.file_size, [*names, *inner], depth)

    def read_sheet(
        self, title: str, rows: Sequence[Row], names: Sequence[str]
    ) -> Iterator[Submission]:
        """A row's texts count as handed in by the student whom the row names."""
        top, lists = find_header(rows) or (-1, [])
        cells = [{j: find_texts(c) for j, c in enumerate(row) if len(c) > 8} for row in rows]
        answer_columns = {j for found in cells for j, texts in found.items() if texts}
        for i, (row, found) in enumerate(zip(rows, cells, strict=True)):
            texts = [text for texts in found.values() for text in texts]
            written = " ".join(row[j] for j in answer_columns if j < len(row)).strip()
            if not texts and not written:
                continue
            if len(lists) == 1 and i > top:
                sender = self.students.known_as(*lists[0].read(row))
            else:
                sender = self.students.in_row(row)
            where = tr(f"{title} 第 {i + 1} 行", f"{title} row {i + 1}").strip()
            yield from (Submission(tuple(names), text, "", where, sender) for text in texts)
            if not texts and sender and i > top:
                trouble = tr(f"不是答案文字：{written[:60]}", f"No answer text: {written[:60]}")
                yield Submission(tuple(names), None, trouble, where, sender)


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as file:
        return file.read(member.file_size + 1)  # no more than it claims to hold


def member_name(member: zipfile.ZipInfo) -> str:
    """A zip that does not declare UTF-8 has it all the same from a Mac, and GBK from Windows."""
    if not member.flag_bits & 0x800:
        for encoding in "utf-8", "gb18030":
            with suppress(UnicodeError):
                return member.filename.encode("cp437").decode(encoding)
    return member.filename
