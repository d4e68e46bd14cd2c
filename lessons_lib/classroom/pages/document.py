"""A template and what it needs, as one HTML file that makes no request and runs no other script."""

import hashlib
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lessons_lib.classroom.pages.extras import Extras
from lessons_lib.classroom.pages.formulas import katex_licences, katex_script, katex_styles
from lessons_lib.language import tr

WEB = Path(__file__).parent / "web"
TYPESET = "typeset(document)"  # run again and again as the page arrives
POLICY = ("default-src 'none'", "img-src data:", "font-src data:", "style-src 'unsafe-inline'")
templates = Environment(
    loader=FileSystemLoader(WEB),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@cache
def web(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


def policy(scripts: Iterable[str], more: Iterable[str]) -> str:
    digests = (b64encode(hashlib.sha256(code.encode()).digest()).decode() for code in scripts)
    allowed: dict[str, dict[str, None]] = {}
    for rule in [*POLICY, *(f"script-src 'sha256-{digest}'" for digest in digests), *more]:
        directive, *sources = rule.split()
        allowed.setdefault(directive, {}).update(dict.fromkeys(sources))
    return "; ".join(" ".join([directive, *sources]) for directive, sources in allowed.items())


def document(template: str, language: str, own: Extras, live: Extras, **content: Any) -> str:
    """`own` is the template's: its scripts run first, and its styles have the last word."""
    early = {"theme": web("theme.js"), "katex": katex_script(), "typeset": TYPESET}
    katex_rules, katex_fonts = katex_styles()
    return templates.get_template(template).render(
        tr=tr,
        language=language,
        policy=policy([*early.values(), *own.scripts, *live.scripts], own.policy + live.policy),
        styles=[katex_rules, *live.styles, web("colours.css"), web("prose.css"), *own.styles],
        fonts=katex_fonts,
        early=early,
        data=own.data + live.data,
        scripts=own.scripts,
        modules=live.scripts,
        licences=katex_licences() + own.licences + live.licences,
        **content,
    )
