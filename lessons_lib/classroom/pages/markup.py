"""Markdown as JupyterLab reads it. Formulas become `.tex` spans, which KaTeX sets in the page.

The browser's Python imports this too, so it needs only the Markdown library.
"""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from itertools import count
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

# What Jupyter takes for a formula, beside a plain pair of dollars.
BRACKETED = re.compile(
    r"\\\\\((?P<inline>.+?)\\\\\)|\\\\\[(?P<display>.+?)\\\\\]"
    r"|\$(?P<nested>(?:[^$]*?\\(?:text|[hm]box)\{[^{}$]*(?:\$[^$]+\$[^{}$]*)+\})+[^$]*)\$"
    r"|\\begin\{(?P<name>\w+\*?)\}.+?\\end\{(?P=name)\}",
    re.DOTALL,
)
CODE_OR_FORMULA = re.compile(r"(`+).+?\1|\\.|(?P<formula>\$\$?(?:\\.|[^$\\\n])+\$\$?)")
BAR = "\ue000"  # stands for a formula's | while a table's row is cut into cells
NESTING = re.compile(r"\\[a-zA-Z]+|\\.|[{}]")
WITH_PUNCTUATION = re.compile(
    r"(?P<before>（[ \xa0]?|(?<=[，。、；：？！]) |[(“]?)"
    r'(?P<formula><span class="tex[ a-z]*">[^<]*</span>)'
    r"(?P<after>[ \xa0]?[，。、；：？！）]+|[,.;:?!)”]*)"
)
LONG = 30  # characters of TeX; a longer formula may be wider than a phone


def markdown_html(source: str) -> str:
    def hide_bars(match: re.Match[str]) -> str:
        return match[0].replace("|", BAR) if match["formula"] else match[0]

    def hold_together(match: re.Match[str]) -> str:
        if "tex display" in match["formula"]:
            return match[0]
        whole = match["before"].strip() + match["formula"] + match["after"].strip()
        return whole if whole == match["formula"] else f'<span class="whole">{whole}</span>'

    html = _parser().render(CODE_OR_FORMULA.sub(hide_bars, source))
    html = html.replace(BAR, "|").replace("%EE%80%80", "%7C")
    return WITH_PUNCTUATION.sub(hold_together, html)


def without_comments(source: str) -> str:
    """The source less its comments. What only looks like one, as in code, stays."""
    numbers = count()
    html = markdown_html(re.sub("<!--", lambda _: f"<!--{next(numbers)}-->", source))
    kept, place = [], 0
    for number, opening in enumerate(re.finditer("<!--", source)):
        if opening.start() >= place and f"<!--{number}-->" in html:
            kept.append(source[place : opening.start()])
            end = source.find("-->", opening.start())
            place = len(source) if end < 0 else end + len("-->")
    return "".join(kept) + source[place:]


def equations(tex: str) -> list[str]:
    """The equations that stand side by side in a displayed formula, a `\\qquad` apart."""
    if re.search(r"\\(tag|color|over)\b|%", tex):  # each reaches to the formula's end
        return [tex]
    parts, start, depth = [], 0, 0
    for match in NESTING.finditer(tex):
        if match[0] in ("{", r"\begin", r"\left"):
            depth += 1
        elif match[0] in ("}", r"\end", r"\right"):
            depth -= 1
        elif match[0] == r"\\" and depth == 0:
            return [tex]
        elif match[0] == r"\qquad" and depth == 0:
            parts.append(tex[start : match.start()])
            start = match.end()
    return [part for part in [*parts, tex[start:]] if part.strip()]


def _inline(_: Any, tokens: Sequence[Token], k: int, *__: Any) -> str:
    tex = tokens[k].content
    return f'<span class="{"tex long" if len(tex) > LONG else "tex"}">{escape(tex)}</span>'


def _displayed(_: Any, tokens: Sequence[Token], k: int, *__: Any) -> str:
    parts = equations(tokens[k].content.strip())
    spans = "".join(f'<span class="tex display">{escape(tex)}</span>' for tex in parts)
    html = f'<span class="formula">{spans}</span>'
    return f"<p>{html}</p>\n" if tokens[k].block else html


def _raw_html(_: Any, tokens: Sequence[Token], k: int, *__: Any) -> str:
    """Raw HTML holds no Markdown, but may hold formulas."""
    verbatim = r"(<(?:pre|code|script|style|textarea)\b.*?</(?:pre|code|script|style|textarea)>)"
    parts = re.split(verbatim, tokens[k].content, flags=re.DOTALL | re.IGNORECASE)
    parts[::2] = [_formulas_alone().renderInline(part) for part in parts[::2]]
    return "".join(parts)


def _bracketed(state: StateInline, silent: bool) -> bool:
    if state.src.startswith("\\\\$", state.pos):  # Jupyter's way to write a dollar
        state.pending += "" if silent else "$"
        state.pos += 3
        return True
    match = BRACKETED.match(state.src, state.pos, state.posMax)
    if match and not silent:
        inline = match["inline"] or match["nested"]
        token = state.push("math_inline" if inline else "math_inline_double", "math", 0)
        token.content = inline or match["display"] or match[0]
    if match:
        state.pos = match.end()
    return bool(match)


def _ends_paragraph(state: StateBlock, line: int, _: int, asking: bool) -> bool:
    """A line that opens `$$` needs no blank line above it."""
    opens = state.src.startswith("$$", state.bMarks[line] + state.tShift[line])
    above = state.src[state.bMarks[state.line] : state.bMarks[line]]
    return asking and opens and above.count("$$") % 2 == 0


def _with_formulas(parser: MarkdownIt) -> MarkdownIt:
    parser.use(dollarmath_plugin, allow_labels=False, allow_blank_lines=False, double_inline=True)
    parser.use(amsmath_plugin)
    parser.inline.ruler.before("math_inline", "bracketed", _bracketed)
    parser.block.ruler.before("fence", "ends_paragraph", _ends_paragraph, {"alt": ["paragraph"]})
    parser.add_render_rule("math_inline", _inline)
    for name in ("math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(name, _displayed)
    return parser


@cache
def _formulas_alone() -> MarkdownIt:
    return _with_formulas(MarkdownIt("zero", {"html": True}).enable(["html_inline", "entity"]))


@cache
def _parser() -> MarkdownIt:
    parser = _with_formulas(MarkdownIt("commonmark").enable(["table", "strikethrough"]))
    parser.add_render_rule("html_block", _raw_html)
    return parser.use(gfm_autolink_plugin)
