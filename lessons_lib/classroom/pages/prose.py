"""Markdown as HTML that needs no other file. Formulas are marked for KaTeX to set."""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import mistune
from bs4 import BeautifulSoup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

# As in JupyterLab, formulas are lifted out first, so that their * _ | \ are not Markdown's.
CODE_OR_FORMULA = re.compile(
    r"(?P<ticks>`+).+?(?P=ticks)|(?P<dollar>\\{1,2}\$)"
    r"|\$\$(?P<display>.+?)\$\$"
    r"|\$(?P<inline>(?:\\.|(?!\n\n)[^$\\])+)\$"
    r"|(?P<block>\\begin\{(?P<name>\w+\*?)\}.+?\\end\{(?P=name)\})",
    re.DOTALL,
)
# GitHub needs a space beside a formula, which would let a line begin with a comma.
BESIDE_CHINESE_MARK = re.compile(
    "(?<=@@) (?=[，。、；：？！（）])|(?<=[，。、；：？！（）]) (?=@@)"
)
markdown = mistune.create_markdown(escape=False, plugins=["table", "strikethrough", "url"])


def code_html(source: str) -> str:
    return highlight(source, PythonLexer(), HtmlFormatter(cssclass="code"))


def data_url(mime: str, content: bytes) -> str:
    return f"data:{mime};base64,{b64encode(content).decode()}"


def prose_html(source: str, folder: Path, attachments: Mapping[str, Any]) -> str:
    formulas = []

    def lift(match: re.Match[str]) -> str:
        if match["ticks"] or match["dollar"]:
            return match[0] if match["ticks"] else "$"
        kind = "tex" if match["inline"] else "tex display"
        tex = match["inline"] or match["display"] or match["block"]
        formulas.append(f'<span class="{kind}">{escape(tex)}</span>')
        return f"@@{len(formulas) - 1}@@"

    lifted = BESIDE_CHINESE_MARK.sub("", CODE_OR_FORMULA.sub(lift, source))
    soup = BeautifulSoup(str(markdown(lifted)), "html.parser")
    for block in soup.select("pre:has(> code.language-python)"):
        block.replace_with(BeautifulSoup(code_html(block.get_text()), "html.parser"))
    for image in soup.select("img[src]"):
        name = unquote(str(image["src"]))
        mime = mimetypes.guess_type(name)[0] or ""
        if attached := attachments.get(name.removeprefix("attachment:")):
            image["src"] = "data:{};base64,{}".format(*next(iter(attached.items())))
        elif name.startswith("data:"):
            continue
        elif mime.startswith("image/") and (folder / name).is_file():
            image["src"] = data_url(mime, (folder / name).read_bytes())
        else:
            image.replace_with(f"[{image.get('alt') or name}]")
    marks = {f"@@{k}@@": formula for k, formula in enumerate(formulas)}
    for text in soup.find_all(string=re.compile("@@")):
        html = re.sub(r"@@\d+@@", lambda match: marks.get(match[0], match[0]), escape(str(text)))
        text.replace_with(BeautifulSoup(html, "html.parser"))
    return str(soup)
