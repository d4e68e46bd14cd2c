"""Finds answer texts in what was handed in: files, folders, zips and a platform's tables."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from lessons_lib.classroom.homework.answer_text import AnswerText, find_texts
from lessons_lib.classroom.homework.roster import RosterRow, find_columns
from lessons_lib.classroom.homework.senders import Sender, Students
from lessons_lib.classroom.homework.sheets import sheets_of
from lessons_lib.datasets.reading import DataError
from lessons_lib.language import tr
from lessons_lib.worked import Refusal

MOST_MEGABYTES = 20  # of one file; a zip on the disk may be of any size
MOST_UNPACKED = 500_000_000  # bytes that are read from one zip, with the zips inside it
MOST_FILES = 20_000  # in one zip, likewise
DEEPEST = 4  # zips within zips
TABLES = {".csv", ".tsv", ".xls", ".xlsx", ".xlsm", ".et"}
PICTURES = {".jpg", ".jpeg", ".png", ".gif", ".heic", ".webp", ".bmp", ".pdf", ".mp4", ".mov"}
OTHER_ARCHIVES = {".rar", ".7z", ".gz", ".tgz", ".tar", ".bz2", ".xz"}
DOCUMENTS = ("word/document.xml", "content.xml")  # the text of a docx and of an odt
LITTER = re.compile(r"__MACOSX|\.DS_Store|Thumbs\.db|desktop\.ini|(\._|~\$|\.~).*")
Trail = tuple[str, ...]  # of the folders, zips and file that hold something, from the outside in


class Submission(NamedTuple):
    """An answer text, or something that was handed in and is none."""

    names: Trail
    text: AnswerText | None = None
    trouble: str = ""  # why there is no text
    row: str = ""  # in a table
    sender: Sender | None = None  # who handed it in, if the row or a name says

    @property
    def place(self) -> str:
        return f"{'/'.join(self.names)} {self.row}".strip()


class Inbox:
    def __init__(self, students: Students) -> None:
        self.students, self.found = students, list[Submission]()

    def take(self, path: Path, names: Trail) -> None:
        """`names` lead from what the teacher named to this file."""
        self.bytes_left, self.files_left = MOST_UNPACKED, MOST_FILES
        is_zip = path.suffix.lower() == ".zip"
        self.take_file(lambda: path.open("rb"), 0 if is_zip else path.stat().st_size, names, 0)

    def take_file(
        self, opener: Callable[[], IO[bytes]], size: int, names: Trail, depth: int
    ) -> None:
        """Whatever goes wrong is listed, and the other files are still read."""
        suffix, before = PurePosixPath(names[-1]).suffix.lower(), len(self.found)
        if any(map(LITTER.fullmatch, names)):
            return
        try:
            if suffix in PICTURES:
                raise Refusal("图片、视频和 PDF 读不了。", "Pictures and PDFs are not read.")
            if suffix in OTHER_ARCHIVES:
                raise Refusal("只能读 zip，请先解压。", "Only zips are read. Unpack it.")
            if size > MOST_MEGABYTES * 10**6:
                raise Refusal(f"超过 {MOST_MEGABYTES} MB。", f"It is over {MOST_MEGABYTES} MB.")
            self.bytes_left -= size
            with opener() as file:
                if suffix == ".zip" and not depth:
                    self.take_zip(file, names, depth)
                else:
                    self.take_content(file.read(size + 1), suffix, names, depth)
            if len(self.found) == before:
                raise Refusal("里面没有答案文字。", "It holds no answer text.")
        except (Refusal, DataError) as error:
            self.found.append(Submission(names, trouble=str(error)))
        except Exception as error:  # zipfile has many kinds, for passwords and damage
            trouble = tr(f"打不开（{error}）。", f"It cannot be opened ({error}).")
            self.found.append(Submission(names, trouble=trouble))

    def take_content(self, content: bytes, suffix: str, names: Trail, depth: int) -> None:
        if content.startswith(b"PK\3\4") and suffix not in TABLES:  # a Word file is a zip too
            return self.take_zip(io.BytesIO(content), names, depth)
        # A text is ASCII, so this finds it in UTF-16, GBK and an old Word file as well.
        texts = find_texts(content.decode("utf-8", "ignore").replace("\0", ""))
        sheets = sheets_of(content) if suffix in TABLES else []
        if len(texts) > 1 and not sheets:  # it may be a table under another name
            with suppress(DataError):
                sheets = [sheet for sheet in sheets_of(content) if find_columns(sheet[1])]
        for title, rows in sheets:
            self.take_sheet(title, rows, names)
        if not sheets:
            self.found += [Submission(names, text) for text in texts]

    def take_zip(self, file: IO[bytes], names: Trail, depth: int) -> None:
        """Nothing is unpacked to the disk."""
        with zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            document = [member for member in members if member.filename in DOCUMENTS]
            for member in document or members:
                self.files_left -= 1
                if depth == DEEPEST or min(self.files_left, self.bytes_left) < 0:
                    raise Refusal("内容太多或套得太深，请先解压。", "It holds too much. Unpack it.")
                inner = [] if document else member_name(member).replace("\\", "/").split("/")
                opener = partial(archive.open, member)
                self.take_file(opener, member.file_size, (*names, *inner), depth + 1)

    def take_sheet(self, title: str, rows: Sequence[RosterRow], names: Trail) -> None:
        """A row's texts count as handed in by the student whom the row names."""
        top, lists = find_columns(rows) or (-1, [])
        cells = [{j: find_texts(c) for j, c in enumerate(row) if len(c) > 8} for row in rows]
        answer_columns = {j for found in cells for j, texts in found.items() if texts}
        for i, (row, found) in enumerate(zip(rows, cells, strict=True)):
            texts = [text for texts in found.values() for text in texts]
            written = " ".join(row[j] for j in answer_columns if j < len(row)).strip()
            if len(lists) == 1 and i > top:
                sender = self.students.known_as(*lists[0].read(row))
            else:
                others = (cell for j, cell in enumerate(row) if j not in answer_columns)
                sender = self.students.in_texts(others) if written else None
            where = tr(f"{title} 第 {i + 1} 行", f"{title} row {i + 1}").strip()
            self.found += [Submission(names, text, "", where, sender) for text in texts]
            if written and not texts and sender and i > top:
                trouble = tr(f"不是答案文字：{written[:60]}", f"No answer text: {written[:60]}")
                self.found.append(Submission(names, None, trouble, where, sender))

    def submissions(self) -> Iterator[Submission]:
        """With missing senders taken from the names of files. The name on a folder or zip of many
        students' texts is only that of whoever collected them."""
        owners = defaultdict(set)
        for names, text, *_ in self.found:
            for k in range(len(names)):
                owners[names[: k + 1]].update([text.number] if text else [])
        for found in self.found:
            telling = [
                n for k, n in enumerate(found.names) if len(owners[found.names[: k + 1]]) < 3
            ]
            yield found._replace(sender=found.sender or self.students.in_texts(telling))


def member_name(member: zipfile.ZipInfo) -> str:
    """A zip that does not declare UTF-8 has it all the same from a Mac, and GBK from Windows."""
    if not member.flag_bits & 0x800:
        for encoding in "utf-8", "gb18030":
            with suppress(UnicodeError):
                return member.filename.encode("cp437").decode(encoding)
    return member.filename
