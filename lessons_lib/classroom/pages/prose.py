"""A Markdown cell as HTML that needs no other file."""

import mimetypes
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup, Comment, Tag
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lessons_lib.classroom.pages.markup import markdown_html

ACTIVE = ["script", "iframe", "object", "embed", "meta", "base", "link"]


def parse(html: str) -> BeautifulSoup:
    """HTML with its tags balanced, and with nothing that runs or fetches."""
    soup = BeautifulSoup(html, "html.parser")
    for node in list(soup.descendants):
        if isinstance(node, Comment) or (isinstance(node, Tag) and node.name in ACTIVE):
            node.extract()
    return soup


def code_html(source: str) -> str:
    return highlight(source, PythonLexer(), HtmlFormatter(cssclass="code")).strip()


def data_url(mime: str, content: bytes) -> str:
    return f"data:{mime};base64,{b64encode(content).decode()}"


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
    for node in soup.select("style, .jupyter"):  # JupyterLab drops styles, and a page has no menus
        node.extract()
    for paragraph in soup.select("p:empty"):
        paragraph.extract()
    for block in soup.select("pre:has(> code.language-python)"):
        block.replace_with(parse(code_html(block.get_text())))
    embed_images(soup, folder, attachments)
    return soup
