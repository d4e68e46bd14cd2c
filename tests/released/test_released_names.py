"""Each name and path in a release's docs and notebooks is still there, with its arguments."""

import json
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name

HERE = Path(__file__).parent
RELEASES = [json.loads(path.read_text(encoding="utf-8")) for path in HERE.glob("*/names.json")]


def test_names_keep_their_places_and_their_documented_arguments():
    assert RELEASES
    for release in RELEASES:
        for name, listed in release["names"].items():
            found = resolve_name(f"lessons_lib.{name}")
            if arguments := listed.split():
                assert list(signature(found).parameters)[: len(arguments)] == arguments, name


def test_files_keep_their_paths():
    paths = [path for release in RELEASES for path in release["files"]]
    assert [path for path in paths if not (HERE.parents[1] / path).exists()] == []
