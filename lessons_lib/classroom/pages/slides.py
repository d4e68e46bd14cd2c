"""A lesson's slides: what stands on each, in what order, and what goes to the speaker's notes.

Each block takes a press. How many blocks fit on a screen is known only in the browser (deck.js).
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

from bs4 import Tag

from lessons_lib.classroom.pages.cells import Cell
from lessons_lib.classroom.pages.contents import SIGNATURE, Entry
from lessons_lib.classroom.pages.document import document
from lessons_lib.classroom.pages.page import linked
from lessons_lib.classroom.pages.slide_blocks import (
    block,
    blocks_of,
    code_of,
    is_display,
    key_sentences,
    last_sentence,
    outputs_of,
    question_length,
    shown_whole,
)

HEADINGS = ("h1", "h2", "h3")
REPLIES = {"answer", "hint", "solution"}
DEFINITION = re.compile(r"\\((re)?newcommand|g?def|DeclareMathOperator)\b")


@dataclass
class Slide:
    kind: str  # "title", "text" or "with-widget"
    heading: str
    blocks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Storyboard:
    """Takes a lesson's cells in order, and keeps every answer back until after its widget."""

    def __init__(self, entry: Entry, is_lesson: bool) -> None:
        self.heading = escape(entry.title)
        self.slides = [Slide("title", self.heading, [entry.question] if entry.question else [])]
        self.is_lesson = is_lesson
        self.title = entry.title
        self.opening = bool(entry.question)  # then its goals and references are the title's notes
        self.open: Slide | None = None  # the slide that takes the next block
        self.notes: list[str] = []  # they go with the next block
        self.question: list[str] = []  # the blocks of the question that is being answered
        self.lead = ""  # the last sentence so far, in case the next cell has what it leads to
        self.paragraph = ""  # the whole of that sentence's paragraph
        self.formula = ""  # the section's last
        self.answers: list[list[str]] = []  # of predictions, a slide each
        # The paragraphs of a section that has no slide yet. Its first may have to make one.
        self.unshown: list[Tag] | None = None if self.opening else []

    def show(self, *blocks: str) -> None:
        if self.open is None:
            self.open = Slide("text", self.heading)
            self.slides.append(self.open)
        self.open.blocks += blocks
        self.open.notes += self.notes
        self.notes, self.unshown, self.lead = [], None, ""

    def ask(self, question: list[str]) -> None:
        self.question = question
        self.show(block("".join(question), "question"))

    def give_answers(self) -> None:
        for blocks in self.answers:
            self.slides.append(Slide("text", self.heading, blocks, self.slides[-1].notes[:]))
            self.open, self.question = None, []
        self.answers = []

    def end_section(self) -> None:
        self.give_answers()
        if self.unshown:
            self.show(shown_whole(self.unshown[0]))
        self.slides[-1].notes += self.notes
        self.open, self.notes, self.question, self.formula = None, [], [], ""
        self.lead = ""

    def begin_section(self, heading: Tag) -> None:
        if heading.get_text().strip() == self.title and len(self.slides) == 1:
            return  # the title slide has it
        self.end_section()
        self.heading, self.unshown, self.opening = heading.decode_contents(), [], False

    def add(self, cell: Cell) -> None:
        if cell.slide_type == "skip":
            return
        if "notes" in cell.tags or cell.slide_type == "notes":
            if cell.kind == "prose":
                self.add_notes(cell.html)
            return
        if cell.slide_type in ("slide", "subslide"):
            self.open = None
        if cell.kind != "prose":
            self.add_code(cell)
            return
        run: list[Tag] = []
        for node in blocks_of(cell.html):
            if node.name in HEADINGS:
                self.add_prose(run, cell.tags)
                self.begin_section(node)
                run = []
            else:
                run.append(node)
        self.add_prose(run, cell.tags)

    def add_notes(self, html: Tag) -> None:
        """A teacher's notes go with what was shown last, or else with the section's first slide."""
        for fold in html.select("details"):
            fold["open"] = ""
        (self.slides[-1].notes if self.unshown is None else self.notes).append(str(html))

    def add_prose(self, nodes: list[Tag], tags: frozenset[str]) -> None:
        if not nodes:
            return
        if "predict" in tags:
            self.add_prediction(nodes)
        elif tags & REPLIES:
            self.add_reply(nodes, min(tags & REPLIES))
        elif tags & {"point", "algorithm"}:
            self.give_answers()
            kind = min(tags & {"point", "algorithm"})
            self.show(block("".join(map(shown_whole, nodes)), kind))
        elif tags & {"derivation", "slide"}:
            self.add_whole(nodes)
        else:
            self.add_paragraphs(nodes)

    def add_whole(self, nodes: list[Tag], kind: str = "") -> None:
        """A press for each paragraph, and for each item of a list. A formula has its sentence's."""
        lead = self.lead if nodes and is_display(nodes[0]) else ""
        for node, following in zip(nodes, [*nodes[1:], None], strict=False):
            if node.name == "p" and not is_display(node) and following and is_display(following):
                lead = shown_whole(node)
            elif node.name == "details":
                self.add_fold(node)
            else:
                self.show(block(lead + shown_whole(node), f"{kind} stepped"))
                lead = ""

    def add_fold(self, fold: Tag) -> None:
        if summary := fold.find("summary"):
            self.show(block(f"<p>{summary.extract().decode_contents()}</p>"))
        self.add_whole(blocks_of(fold), "reply")

    def add_paragraphs(self, nodes: list[Tag]) -> None:
        """Paragraphs go to the notes. Their definitions, and what they lead up to, are shown."""
        lead, rest = "", list(nodes)
        while rest:
            count = question_length(rest)
            if count and not self.opening:
                self.ask([shown_whole(part) for part in rest[:count]])
                del rest[:count]
                continue
            node = rest.pop(0)
            following = rest[0] if rest else None
            if node.name == "details":
                self.add_fold(node)
            elif is_display(node):
                self.formula = str(node) if node.select(".formula") else self.formula
                self.notes += [str(node)] if not node.select("img") else []
                self.show(block(lead + shown_whole(node), "stepped"))
                lead = ""
            elif self.opening:
                self.slides[0].notes.append(str(node))
            else:
                self.notes.append(str(node))
                leads = bool(following and is_display(following))
                if self.unshown is not None:
                    self.unshown.append(node)
                if (shown := key_sentences(node, last=leads)) and leads:
                    lead = shown
                elif shown:
                    self.show(block(shown))
                self.lead = "" if leads else last_sentence(node)
                self.paragraph = shown_whole(node)

    def add_prediction(self, nodes: list[Tag]) -> None:
        folds = [fold for node in nodes for fold in _folds(node)]
        stem = [shown_whole(node) for node in nodes if not _folds(node)]
        choices, reasons = "", []
        for letter, fold in zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", folds, strict=False):
            summary = fold.find("summary")
            words = summary.extract().decode_contents() if summary else ""
            choice = f'<p class="choice" data-letter="{letter}">{words}</p>'
            choices += choice
            right = "right" in fold.get_attribute_list("class")
            reason = choice + "".join(map(shown_whole, blocks_of(fold)))
            reasons.append((right, block(reason, "reason right" if right else "reason")))
        self.ask(stem)
        if folds:
            self.show(block(choices, "choices at-once"))
            reasons.sort(key=lambda reason: reason[0])  # the right one last
            self.answers.append([block("".join(stem), "question"), *(html for _, html in reasons)])
            self.open = None

    def add_reply(self, nodes: list[Tag], kind: str) -> None:
        if self.lead and not self.question:  # a task that was set in plain words
            self.ask([self.paragraph])
        self.give_answers()
        if self.open is None and self.question:
            self.show(block("".join(self.question), "question"))
        for node in nodes:
            if node.name == "details" and (summary := node.find("summary")):
                summary.extract()
            self.add_whole(blocks_of(node) if node.name == "details" else [node], f"reply {kind}")
        if kind != "hint":
            self.open, self.question = None, []

    def add_code(self, cell: Cell) -> None:
        whole = cell.html.select(".cell")[0]
        if whole.select("[data-packed]"):
            whole.select(".source, .code")[0].extract()
            beside = block("".join(self.question) or self.formula, "beside")
            self.open = Slide("with-widget", self.heading)
            self.slides.append(self.open)
            self.show(beside, str(whole))
            self.open = None
            self.give_answers()
        elif "check(" not in whole.select(".code")[0].get_text() or "slide" in cell.tags:
            outputs = outputs_of(whole)
            tells_all = self.is_lesson and whole.select(".output > :not(pre)")
            to_read = cell.kind == "code" and not tells_all
            if self.lead and outputs:
                self.show(block(self.lead))
            if to_read or "slide" in cell.tags:
                self.show(block(code_of(whole)))
            if outputs:
                self.show(*outputs)
                self.give_answers()


def _folds(node: Tag) -> list[Tag]:
    return [node] if node.name == "details" else list(node.select("details"))


def deck_page(entry: Entry, cells: Sequence[Cell], site: dict[str, Entry], live: Any) -> str:
    is_lesson = any(cell.kind == "setup" and "begin(" in cell.html.get_text() for cell in cells)
    board = Storyboard(entry, is_lesson)
    for cell in linked(cells, entry, site):
        board.add(cell)
    board.end_section()
    formulas = (span for cell in cells for span in cell.html.find_all(class_="tex"))
    return SIGNATURE + document(
        "deck.html",
        live=live,
        title=entry.title,
        entry=entry,
        slides=board.slides,
        definitions=[str(span) for span in formulas if DEFINITION.search(span.get_text())],
    )
