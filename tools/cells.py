"""Turn a bilingual cell into one language's, and paste library code where it asks."""

import ast
import builtins
import html
import inspect
import io
import pkgutil
import re
import textwrap
import tokenize
from typing import Any

from lessons_lib.language import LANGUAGES

PASTE = re.compile(r"^%paste ([\w.]+)$", re.MULTILINE)
# The space between a formula and Chinese punctuation, where a line must not break.
BESIDE_PUNCTUATION = re.compile(r"(?<=\$) (?=[，。；：、？！）])|(?<=（) (?=\$)")
FOLDS = {
    "answer": ("想好了再看答案", "Decide first, then open the answer"),
    "hint": ("提示", "Hint"),
    "solution": ("解答", "Solution"),
    "notes": ("讲课备注", "Speaker's notes"),
}
CHOICE = re.compile(r"^- \[([ x])\] (.+)\n?", re.MULTILINE)


def imports(names: set[str], module: Any) -> str:
    """Lines that import these of a module's names, each from where the module has it."""
    homes = dict.fromkeys(sorted(names), module.__name__)
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.ImportFrom):
            homes |= {alias.name: node.module for alias in node.names if alias.name in names}
    lines = [
        f"from {home} import {', '.join(name for name in homes if homes[name] == home)}\n"
        for home in sorted(set(homes.values()), key=lambda home: ("lessons_lib" in home, home))
    ]
    return "".join(lines) + "\n" * bool(lines)


def pasted(name: str) -> str:
    """A library function as a student would type it: its imports, no annotations, no docstring."""
    function = inspect.unwrap(pkgutil.resolve_name(name))
    source = inspect.getsource(function)
    node: Any = ast.parse(source).body[0]
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    # Wrap only between parameters.
    head = f"def {node.name}({ast.unparse(node.args)}):".replace(" ", "\0").replace(",\0", ", ")
    indent = " " * (len(node.name) + 5)
    head = textwrap.fill(head, 88, subsequent_indent=indent, break_long_words=False)
    lines = source.splitlines()
    start = node.body[0].end_lineno if ast.get_docstring(node) else node.body[0].lineno - 1
    body = re.sub(r"\s*# (type|noqa|fmt):.*", "", "\n".join(lines[start:]))

    names = {n.id for n in ast.walk(ast.Module([*node.body, node.args], [])) if type(n) is ast.Name}
    code = function.__code__
    names -= {*code.co_varnames, *code.co_cellvars, *dir(builtins), "np", "tr", node.name}
    return (
        imports(names & set(function.__globals__), inspect.getmodule(function))
        + head.replace("\0", " ")
        + "\n"
        + body
    )


def in_language(code: str, language: str) -> str:
    """Keep one side of each `tr(zh, en)` and of each comment `# zh || en`."""
    side = LANGUAGES.index(language)
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "tr":
            call, kept = (ast.get_source_segment(code, n) or "" for n in (node, node.args[side]))
            return in_language(code.replace(call, kept), language)
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        if token.type == tokenize.COMMENT and " || " in token.string:
            code = code.replace(token.string, "# " + token.string[2:].split(" || ")[side], 1)
    return code


def code_cell(source: str, language: str) -> str:
    source = source.replace("begin(language())", f'begin("{language}")')
    return in_language(PASTE.sub(lambda match: pasted(match[1]), source), language)


def prediction(text: str, language: str) -> str:
    """A question whose choices, written `- [ ]` and `- [x]`, each unfold their own reason."""
    question, *parts = CHOICE.split(text)
    marks, choices, reasons = parts[::3], parts[1::3], parts[2::3]
    if not (2 <= len(marks) <= 4 and marks.count("x") == 1 and all(map(str.strip, reasons))):
        raise ValueError(f"Give 2 to 4 choices, each with a reason, and one [x]: {question!r}")
    if any("$" in choice for choice in choices):
        raise ValueError(f"A choice is plain text, since GitHub would not typeset it: {choices}")
    ask, right, wrong = {
        "zh": ("先猜一猜：", "✓ 对。", "✗ 不对。"),
        "en": ("Predict:", "✓ Right.", "✗ No."),
    }[language]
    blocks = [f"**{ask}** {question.strip()}"]
    for letter, mark, choice, reason in zip("ABCD", marks, choices, reasons, strict=False):
        start, verdict = ('<details class="right">', right) if mark == "x" else ("<details>", wrong)
        blocks.append(
            f"{start}\n<summary>{letter}. {html.escape(choice)}</summary>\n\n"
            f"**{verdict}** {textwrap.dedent(reason).strip()}\n\n</details>"
        )
    return "\n\n".join(blocks)


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def prose_cell(source: str, tags: list[str], language: str) -> str:
    text = PASTE.sub(lambda match: f"```python\n{code_cell(match[0], language)}\n```", source)
    text = BESIDE_PUNCTUATION.sub("\N{NO-BREAK SPACE}", text)
    if "predict" in tags:
        text = prediction(text, language)
    if "point" in tags:
        text = quoted({"zh": "**要点：** ", "en": "**The point:** "}[language] + text)
    if "algorithm" in tags:
        text = quoted(text)
    for tag in FOLDS.keys() & tags:
        summary = FOLDS[tag][LANGUAGES.index(language)]
        text = f"<details>\n<summary><b>{summary}</b></summary>\n\n{text}\n\n</details>"
    return text
