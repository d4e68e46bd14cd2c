"""Build hook: a wheel carries the lessons, and an editable install points at the checkout."""

import os
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Contents(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            # Python 3.11 reads .pth files in the locale's encoding. Hatchling's own is UTF-8, which
            # on Chinese Windows breaks in a folder with a Chinese name, so this one is ASCII.
            line = f"import os, sys; sys.path.append(os.fsdecode({os.fsencode(self.root)!r}))\n"
            pth = Path(self.scratch.name, "hyperplane_lessons.pth")
            pth.write_text(line, encoding="ascii")
            build_data["force_include_editable"] = {str(pth): pth.name}
        else:
            build_data["force_include"] = {"lessons_lib": "lessons_lib"} | {
                str(lesson): f"lessons_lib/notebooks/{lesson.parent.name}/{lesson.name}"
                for lesson in Path(self.root).glob("notebooks/*/*.ipynb")
            }

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
