"""A Markdown cell as HTML that needs no other file."""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup, Comment, Tag
from bs4.element import NavigableString, PageElement
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lessons_lib.classroom.pages.markup import markdown_html

ACTIVE = "script, iframe, object, embed, meta, base, link"
SENTENCE_END = re.compile(r"(?<=[。？！])(?![”）])|(?<=[.?!] )(?<!\b[a-z]\.[a-z]\. )")
JUPYTER_MENU = re.compile("Run All|运行所有单元格")


def parse(html: str) -> BeautifulSoup:
    """HTML with its tags balanced, and with nothing that runs or fetches."""
    soup = BeautifulSoup(html, "html.parser")
    for node in [*soup.select(ACTIVE), *soup.find_all(string=lambda s: isinstance(s, Comment))]:
        node.extract()
    return soup


def code_html(source: str) -> str:
    return highlight(source, PythonLexer(), HtmlFormatter(cssclass="code")).strip()


def data_url(mime: str, content: bytes) -> str:
    return f"data:{mime};base64,{b64encode(content).decode()}"


def sentences(paragraph: Tag) -> list[list[PageElement]]:
    """The paragraph's children, sentence by sentence. Its text is cut where a sentence ends."""
    for text in paragraph.find_all(string=True, recursive=False):
        if pieces := [NavigableString(piece) for piece in SENTENCE_END.split(text) if piece]:
            text.replace_with(*pieces)
    groups: list[list[PageElement]] = [[]]
    for child in paragraph.children:
        groups[-1].append(child)
        if child.get_text().rstrip().endswith(tuple("。？！.?!")):
            groups.append([])
    return [group for group in groups if group]


def leave_jupyter_out(soup: BeautifulSoup) -> None:
    """A page has no menus to speak of."""
    for node in soup.select(".jupyter"):
        node.extract()
    for paragraph in soup.select("p"):
        if not JUPYTER_MENU.search(paragraph.get_text()):
            continue
        for sentence in sentences(paragraph):
            if JUPYTER_MENU.search("".join(node.get_text() for node in sentence)):
                for part in sentence:
                    part.extract()
    for paragraph in soup.select("p"):
        if not paragraph.get_text().strip() and not paragraph.find():
            paragraph.extract()


def embed_images(soup: BeautifulSoup, folder: Path, attachments: Mapping[str, Any]) -> None:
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


def prose(source: str, folder: Path, attachments: Mapping[str, Any]) -> BeautifulSoup:
    soup = parse(markdown_html(source))
    for style in soup.select("style"):  # as in JupyterLab
        style.extract()
    for block in soup.select("pre:has(> code.language-python)"):
        block.replace_with(parse(code_html(block.get_text())))
    embed_images(soup, folder, attachments)
    return soup
