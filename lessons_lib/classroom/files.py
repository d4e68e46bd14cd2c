"""Writing a file so that a reader finds the old one or the new one, and never half of either."""

import os
import uuid
from pathlib import Path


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
