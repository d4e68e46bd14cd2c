"""A template and what it needs, as one HTML file that makes no request and runs no other script."""

import secrets
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lessons_lib.classroom.pages import assets, formulas
from lessons_lib.language import LANGUAGES, language, tr
from lessons_lib.views.render import canvas

templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals.update(tr=tr, assets=assets, canvas=canvas, formulas=formulas)


def other_language() -> str:
    return LANGUAGES[1 - LANGUAGES.index(language())]


def document(template: str, **content: Any) -> str:
    """Only a script that bears the nonce may run, and no notebook can know it."""
    nonce = secrets.token_hex(16)
    return templates.get_template(template).render(language=language(), nonce=nonce, **content)
