"""Writing a file so that a reader finds the old one or the new one, and never half of either."""

import errno
import os
import uuid
from pathlib import Path

from lessons_lib.language import tr

CAUSES = {
    errno.ENOSPC: ("磁盘已满", "the disk is full"),
    errno.EDQUOT: ("磁盘配额已用完", "the disk quota is used up"),
    errno.ENOENT: ("没有这个文件或文件夹", "there is no such file or folder"),
    errno.EISDIR: ("这是文件夹，不是文件", "this is a folder, not a file"),
    errno.EEXIST: ("已经有一个同名的文件", "a file has that name already"),
    errno.EACCES: ("没有权限，或正被别的程序占用", "no permission, or another program is using it"),
    errno.EROFS: ("磁盘是只读的", "the disk is read-only"),
}


def cause(error: OSError) -> str:
    """Why a file could not be read or written, in the user's language where we can."""
    return tr(*CAUSES[error.errno]) if error.errno in CAUSES else error.strerror or str(error)


def write_whole(path: Path, content: str | bytes, durable: bool = False) -> None:
    """If `durable`, that holds after a power cut too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
