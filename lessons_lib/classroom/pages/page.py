"""A notebook that has been run, as one HTML file that makes no request."""

import hashlib
import re
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Any

from pygments.formatters import HtmlFormatter

from lessons_lib.classroom.pages.prose import code_html, data_url, prose_html
from lessons_lib.classroom.saving import WIDGET_VIEW
from lessons_lib.language import tr

HERE = Path(__file__).parent
FROZEN = "application/vnd.hyperplane-lessons.frozen+json"
SIGNATURE = "<!doctype html>\n<!-- Written by hyperplane-lessons export. -->\n"
TYPESET = """for (const node of document.querySelectorAll(".tex")) {
  const displayMode = node.classList.contains("display");
  katex.render(node.textContent, node, { displayMode, throwOnError: false, strict: false });
}"""


def asset(name: str) -> str:
    return (HERE / name).read_text(encoding="utf-8")


def katex_css() -> str:
    def font(match: re.Match[str]) -> str:
        return f"src:url({data_url('font/woff2', (HERE / 'katex' / match[1]).read_bytes())})"

    return re.sub(r"src:url\((fonts/[\w-]+\.woff2)\)[^;}]*", font, asset("katex/katex.min.css"))


def shown(data: dict[str, Any], metadata: dict[str, Any], folder: Path) -> str:
    """The richest form of an output that works with no kernel."""
    plain = data.get("text/plain", "")
    if "text/html" in data:
        return data["text/html"]
    if text := data.get("text/markdown") or data.get("text/latex"):
        return prose_html(text, folder, {})
    for mime in ("image/png", "image/jpeg", "image/gif", "image/svg+xml"):
        if mime in data:
            encoded = b64encode(data[mime].encode()).decode() if "svg" in mime else data[mime]
            width = escape(str(metadata.get(mime, {}).get("width", "")))
            return f'<img src="data:{mime};base64,{encoded}" width="{width}" alt="{escape(plain)}">'
    return "" if WIDGET_VIEW in data else text_html(plain)


def text_html(text: str) -> str:
    uncoloured = re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", text)
    return f"<pre>{escape(uncoloured)}</pre>"


def output_html(output: Any, folder: Path) -> str:
    if output.output_type == "stream":  # standard error holds progress bars and the author's paths
        return text_html(output.text) if output.name == "stdout" else ""
    if output.output_type == "error":
        return text_html(f"{output.ename}: {output.evalue}")
    html, note = shown(output.data, output.metadata, folder), ""
    if frozen := output.data.get(FROZEN):
        html, note = f'<div data-packed="{frozen["packed"]}">{html}</div>', frozen["note"]
    elif WIDGET_VIEW in output.data and not output.metadata.get("complete"):
        note = tr("这里的控件需要运行笔记本。", "The live notebook is needed for this widget.")
    return html + (f'<p class="note">{escape(note)}</p>' if note else "")


def cell_html(cell: Any, folder: Path) -> str:
    if cell.cell_type == "markdown":
        return prose_html(cell.source, folder, cell.get("attachments", {}))
    if cell.cell_type != "code" or not cell.source.strip():
        return ""
    code = code_html(cell.source)
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        code = f"<details><summary>{tr('代码', 'Code')}</summary>{code}</details>"
    outputs = (output_html(output, folder) for output in cell.outputs)
    return code + "".join(f'<div class="output">{html}</div>' for html in outputs if html)


def document(title: str, language: str, body: str) -> str:
    """The page, with the styles and scripts that its body needs. It may run no other script."""
    styles, scripts = [asset("page.css"), HtmlFormatter().get_style_defs(".code pre")], []
    if 'class="tex' in body:
        styles.insert(0, katex_css())
        scripts.append(("", asset("katex/katex.min.js") + ";\n" + TYPESET))
    if "data-packed" in body:
        styles.insert(0, asset("../../views/canvas.css"))
        files = (asset(f"../../views/{name}.js") for name in ("paint", "canvas", "frozen"))
        scripts.append(("module", "".join(files)))
    hashes = (b64encode(hashlib.sha256(code.encode()).digest()).decode() for _, code in scripts)
    policy = "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; "
    policy += "script-src " + (" ".join(f"'sha256-{digest}'" for digest in hashes) or "'none'")
    return (
        f'{SIGNATURE}<html lang="{"zh-CN" if language == "zh" else language}">\n'
        f'<meta charset="utf-8">\n<title>{escape(title)}</title>\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f'<link rel="icon" href="data:,">\n<style>{"".join(styles)}</style>\n'
        f"<main>\n{body}\n</main>\n"
        + "".join(f'<script type="{kind}">{code}</script>\n' for kind, code in scripts)
    )
