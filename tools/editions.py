"""Record the lessons' editions, so that a later `copy` updates them: `python -m tools.editions`.

Run it before a release. It adds the built lessons and all that git's history holds, and drops none.
"""

import json
import subprocess
from collections.abc import Iterator

from lessons_lib.classroom.editions import RELEASED, edition_digest
from lessons_lib.classroom.lessons import bundled
from tools.bootstrap import ROOT


def git(*arguments: str) -> bytes:
    return subprocess.check_output(["git", *arguments], cwd=ROOT)


def notebooks() -> Iterator[tuple[str, bytes]]:
    """The name and content of every lesson that was ever committed, then of those built now."""
    objects = git("rev-list", "--objects", "HEAD", "--", "notebooks/zh", "notebooks/en")
    for line in reversed(objects.decode().splitlines()):
        key, _, path = line.partition(" ")
        if path.endswith(".ipynb"):
            yield path.removeprefix("notebooks/"), git("cat-file", "blob", key)
    for lesson in bundled():
        yield f"{lesson.parent.name}/{lesson.name}", lesson.read_bytes()


if __name__ == "__main__":
    editions = json.loads(RELEASED.read_bytes())
    for name, content in notebooks():
        known = editions.setdefault(name, [])
        if (edition := edition_digest(content)) and edition not in known:
            known.append(edition)
    lines = [f' "{name}": {json.dumps(known)}' for name, known in sorted(editions.items())]
    RELEASED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="ascii", newline="\n")
