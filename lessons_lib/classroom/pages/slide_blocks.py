"""A page's paragraphs, code and outputs, marked where a slide may end within them."""

import re
from html import escape
from itertools import takewhile

from bs4 import Tag
from bs4.element import NavigableString, PageElement

from lessons_lib.classroom.pages.prose import parse

INLINE = {"a", "b", "br", "code", "em", "i", "kbd", "span", "strong", "sub", "sup", "u"}
SENTENCE_END = re.compile(r"(?<=[。？！])(?![”）])|(?<=[.?!] )(?<!\b[a-z]\.[a-z]\. )")
PREAMBLE = re.compile(r"(from lessons_lib\.[\w.]+ import [\w, ]+)?\s*")
FEW_BYTES = 30  # a shorter sentence, like "So", needs the one before it
MOST_LINES, MOST_COLUMNS = 40, 10  # of one output; the page has the rest


def block(html: str, kind: str = "") -> str:
    return f'<div class="block {kind.strip()}">{html}</div>'


def _html(nodes: list[PageElement]) -> str:
    return "".join(str(node) if isinstance(node, Tag) else escape(str(node)) for node in nodes)


def blocks_of(parent: Tag) -> list[Tag]:
    """Its paragraphs, lists and so on. Loose text becomes a paragraph."""
    blocks: list[Tag] = []
    loose: list[PageElement] = []
    for child in [*parent.children, None]:
        if child is not None and not (isinstance(child, Tag) and child.name not in INLINE):
            loose.append(child)
            continue
        if text := _html(loose).strip():
            blocks += parse(f"<p>{text}</p>").select("p")[:1]
        loose = []
        if isinstance(child, Tag) and child.name != "hr":
            blocks.append(child)
    return blocks


def is_display(node: Tag) -> bool:
    """Whether it is something to look at: anything but a paragraph of words."""
    return node.name != "details" and (node.name != "p" or bool(node.select(".formula, img")))


def question_length(nodes: list[Tag]) -> int:
    """How many of these nodes, from the first, set a task. It starts with a label in bold.

    An exercise takes all up to a fold. Another task takes the lists and formulas that follow it.
    """
    first = next(iter(nodes[0].children), None)
    if nodes[0].name != "p" or not isinstance(first, Tag) or first.name != "strong":
        return 0
    if re.match(r"\d\d[a-z]\b", first.get_text(), re.ASCII):
        return len(list(takewhile(lambda node: node.name != "details", nodes)))
    task = [nodes[0], *takewhile(is_display, nodes[1:])]
    asks = re.search("[?？]", "".join(node.get_text() for node in task))
    is_last = len(nodes) == 1
    return len(task) if first.get_text().endswith((":", "：")) and (asks or is_last) else 0


def sentences(paragraph: Tag) -> list[list[PageElement]]:
    """The paragraph's children, sentence by sentence. Its text is cut where a sentence ends."""
    groups: list[list[PageElement]] = [[]]
    for child in paragraph.children:
        pieces = [child]
        if not isinstance(child, Tag):
            pieces = [NavigableString(text) for text in SENTENCE_END.split(str(child)) if text]
        for piece in pieces:
            groups[-1].append(piece)
            if piece.get_text().rstrip().endswith(tuple("。？！.?!")):
                groups.append([])
    return [group for group in groups if group]


def _paragraph(parts: list[list[PageElement]]) -> str:
    spans = "".join(f'<span class="sentence">{_html(part)}</span>' for part in parts)
    return f"<p>{spans}</p>" if spans else ""


def _is_key(sentence: list[PageElement]) -> bool:
    bold = any(isinstance(node, Tag) and node.name == "strong" for node in sentence)
    return bold or sentence[-1].get_text().rstrip().endswith(("?", "？"))


def key_sentences(paragraph: Tag, last: bool) -> str:
    """Those that ask or have words in bold and, if `last`, the one that leads to what follows."""
    parts = sentences(paragraph)
    leading = len(parts) - 1 if last else len(parts)
    if last and parts and len("".join(node.get_text() for node in parts[-1]).encode()) < FEW_BYTES:
        leading -= 1
    return _paragraph([part for k, part in enumerate(parts) if _is_key(part) or k >= leading])


def last_sentence(paragraph: Tag) -> str:
    """Nothing, if it is a key sentence."""
    return _paragraph([part for part in sentences(paragraph)[-1:] if not _is_key(part)])


def shown_whole(node: Tag) -> str:
    """The node's HTML, with each sentence and each line of code in an element of its own."""
    html = parse(str(node))
    for paragraph in html.find_all("p"):
        paragraph.replace_with(parse(_paragraph(sentences(paragraph))))
    for text in html.find_all("pre"):
        # Pygments closes its spans at the end of each line.
        lines = (text.code or text).decode_contents().rstrip("\n").split("\n")
        spans = "".join(f'<span class="line">{line} </span>' for line in lines)
        text.replace_with(parse(f"<pre>{spans}</pre>"))
    return str(html)


def code_of(cell: Tag) -> str:
    """A cell's code, less the library's helpers that it starts by importing."""
    html = parse(shown_whole(cell.select(".code")[0]))
    for line in takewhile(lambda line: PREAMBLE.fullmatch(line.get_text()), html.select(".line")):
        line.extract()
    return str(html)


def outputs_of(cell: Tag) -> list[str]:
    """A block for each output of a code cell. Long ones are cut short."""
    blocks = []
    for output in cell.select(".output"):
        for note in output.select(".note"):
            note.extract()
        for fold in output.select("details, summary"):  # a clicker cannot open one
            fold.name = "div"
        html = parse(shown_whole(output))
        for entry in html.select(f"tr > :nth-child(n + {MOST_COLUMNS + 2})"):
            entry.extract()
        for entry in html.select(f"tr > :nth-child({MOST_COLUMNS + 1})"):
            entry.string = "…"
        rows = html.select("tbody > tr, .line")
        for row in rows[MOST_LINES:]:
            row.extract()
        if html.get_text().strip() or html.select("img, svg"):
            blocks.append(block(str(html) + ("<p>…</p>" if len(rows) > MOST_LINES else "")))
    return blocks
