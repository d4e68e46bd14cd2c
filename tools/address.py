"""Set the repository's address: `python -m tools.address https://github.com/OWNER/NAME`.

The address is kept in pyproject.toml, and the Binder badge of each README is written from it.
"""

import argparse
import re
from pathlib import Path
from urllib.parse import quote

from tools.bootstrap import ROOT

READMES = {"en": "README.md", "zh": "README.zh.md"}


def set_address(root: Path, address: str) -> None:
    match = re.fullmatch(r"https://github\.com/([\w-]+/[\w.-]+?)(?:\.git)?/?", address, re.ASCII)
    if not match:
        raise ValueError(f"Expected https://github.com/OWNER/NAME, got {address!r}.")
    repository = match[1]
    edits = {
        root / "pyproject.toml": (
            r"(\[project\.urls\]\n(?:#.*\n)*)(?:Repository = .*\n)?()",
            f'Repository = "https://github.com/{repository}"\n',
        )
    }
    for language, name in READMES.items():
        first = min((root / "notebooks" / language).glob("*.ipynb")).relative_to(root).as_posix()
        link = f"https://mybinder.org/v2/gh/{repository}/HEAD?labpath={quote(first, safe='')}"
        edits[root / name] = (
            r"(?s)(<!-- binder -->).*?(<!-- /binder -->)",
            f"\n[![Binder](https://mybinder.org/badge_logo.svg)]({link})\n",
        )
    texts = {}
    for path, (place, content) in edits.items():
        texts[path], count = re.subn(place, rf"\1{content}\2", path.read_text(encoding="utf-8"))
        if not count:
            raise ValueError(f"{path.name} has lost the markers for the address; nothing changed.")
    for path, text in texts.items():
        path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address")
    try:
        set_address(ROOT, parser.parse_args().address)
    except ValueError as error:
        parser.error(str(error))
