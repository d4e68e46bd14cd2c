"""Markdown is read as JupyterLab reads it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons_lib.classroom.pages.markup import equations, markdown_html, without_comments
from lessons_lib.classroom.pages.prose import parse, prose

ALIGNED = "\\begin{aligned}\na &= b \\\\\n- c &= d\n\\end{aligned}"


@pytest.mark.parametrize(
    ("source", "formulas"),
    [
        ("| a |\n| - |\n| $\\|w\\|+|b|$ |", [r"\|w\|+|b|"]),
        ("**粗 $a*b$ 体** $c_1*d_1$ 和$w^*$与$b^*$", ["a*b", "c_1*d_1", "w^*", "b^*"]),
        ("<details><summary>$a<b$ <code>$c$</code></summary>\n\n$d$\n\n</details>", ["a<b", "d"]),
        (r"\\(a^2\\) and \\[b_1 * c_1\\]", ["a^2", "b_1 * c_1"]),
        ("so\n$$\na\n=\nb\n- c\n$$\nthen $d$", ["a\n=\nb\n- c", "d"]),
        ("so $$a\n+b\n$$ then", ["a\n+b"]),
        (f"so\n$${ALIGNED}$$", [ALIGNED]),
        (r"so \begin{cases}a&b\\c&d\end{cases}.", [r"\begin{cases}a&b\\c&d\end{cases}"]),
        ("\\begin{align}\na\n- b\n\\end{align}", ["\\begin{align}\na\n- b\n\\end{align}"]),
        ("> - $a$\n>\n>   $$b$$", ["a", "b"]),
    ],
)
def test_markdown_keeps_out_of_formulas(source, formulas):
    assert [node.get_text() for node in parse(markdown_html(source)).select(".tex")] == formulas


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("    echo $HOME and $PATH", "echo $HOME and $PATH"),
        ("~~~\n$a | b$\n~~~", "$a | b$"),
        ("- item\n\n      $a $b", "item $a $b"),
        ("```python\nx = '$a$'\n```", "x = '$a$'"),
        ("`$a$` costs \\$1 or \\\\$2", "$a$ costs $1 or $2"),
        ("<pre>$a $b</pre>", "$a $b"),
        ("$1\n\n$2 @@0@@", "$1 $2 @@0@@"),
        ("| a | b |\n| - | - |\n| `$x` | `$y` |", "a b $x $y"),
    ],
)
def test_dollars_that_are_no_formula_stay(tmp_path, source, text):
    html = prose(source, tmp_path, {})
    assert not html.select(".tex") and " ".join(html.get_text().split()) == text


@pytest.mark.parametrize(
    "form", ["[a]({})", "<{}>", "see {}", "[a]\n\n[a]: {}", '<a href="{}">a</a>']
)
def test_a_link_keeps_its_dollars(form):
    address = "https://example.org/?$top=1&$skip=2"
    assert parse(markdown_html(form.format(address))).a["href"] == address


@pytest.mark.parametrize(
    "source",
    [
        "What is w? <!-- answer: $w=1$ -->",
        "<!--\nanswer\n\n$$w=1$$\n-->\nWhat is w?",
        "> What is w? <!-- answer\n> $w=1$ -->",
        "<div>What is w? <!-- answer --></div>",
        "`<!--` What is w? <!-- answer -->",
        "| What is w? <!-- answer --> |\n| - |",
        "What is w?\n\n<!-- answer, never closed",
    ],
)
def test_a_comment_leaves_the_source(source):
    left = without_comments(source)
    assert "What is w?" in left and "answer" not in left and "w=1" not in left


def test_what_only_looks_like_a_comment_stays():
    source = "`<!-- a -->`\n\n```\n<!-- b -->\n```\n\n    <!-- c -->\n\n\\<!-- d -->"
    assert without_comments(source) == source


def test_equations_side_by_side_may_part_but_nothing_else():
    assert equations(r"a=1,\qquad b=2") == ["a=1,", " b=2"]
    for whole in (r"\left(a\qquad b\right)", r"{a\qquad b}", r"\begin{cases}a\qquad b\end{cases}"):
        assert equations(whole) == [whole]


def test_what_is_marked_for_jupyter_is_left_out(tmp_path):
    source = (
        'Read<span class="jupyter">, after a restart</span>.\n\n<span class="jupyter">Run.</span>'
    )
    assert str(prose(source, tmp_path, {})).strip() == "<p>Read.</p>"


PIECES = ["$", "$$", "\\", "`", "\n", "\n\n", "<!--", "-->", "<b>", "|", "a", " ", "> ", "- ", "["]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_read_and_leaves_no_trace_of_the_reading(source):
    assert "\ue000" not in markdown_html(without_comments(source))
