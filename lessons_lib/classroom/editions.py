"""Telling a lesson as it was published from one that has been edited."""

import hashlib
import json
from pathlib import Path

RELEASED = Path(__file__).with_suffix(".json")  # written by: python -m tools.editions


def edition_digest(content: bytes) -> str | None:
    """A notebook's edition: its cells' text, tags and slide types. None if it is no notebook.

    Running a lesson changes none of these, though it may leave an empty cell at the end. The
    digests are stored, so what goes into them must never change.
    """
    try:
        cells = [
            [
                cell["cell_type"],
                source,
                sorted(cell["metadata"].get("tags", [])),
                cell["metadata"].get("slideshow", {}).get("slide_type", ""),
            ]
            for cell in json.loads(content)["cells"]
            if (source := "".join(cell["source"])).strip()
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:16]


def edition_of(path: Path) -> str | None:
    try:
        return edition_digest(path.read_bytes())
    except OSError:
        return None


def released(name: str) -> list[str]:
    """Every published edition of a lesson, such as "zh/01-perceptron.ipynb"."""
    return json.loads(RELEASED.read_bytes()).get(name, [])
