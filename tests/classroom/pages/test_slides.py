"""Decks: what goes on the slides, and a walk through each with a clicker."""

import re

import pytest
from nbformat.v4 import new_markdown_cell

from lessons_lib.classroom.pages.export import export

SCREENS = ({"width": 1024, "height": 768}, {"width": 1920, "height": 1080})
READY = "body[data-ready]"
# What the hall sees: all the words on view, those off the screen, and the smallest type.
LOOK = """() => {
    const slide = Reveal.getCurrentSlide(), player = slide.querySelector(".hp")?.player;
    const visible = (node) => node.checkVisibility({visibilityProperty: true});
    const leaves = [...slide.querySelectorAll(
        "h1, h2, p, li, td, th, .line, .katex-base, img, canvas, button, input, .hp-aside > *")]
        .filter(visible);
    const outside = leaves.filter((node) => {
        const box = node.getBoundingClientRect();
        return box.left < -1 || box.top < -1 || box.right > innerWidth + 1
            || box.bottom > innerHeight + 1;
    });
    const toRead = ".sheet :is(p, li, .line, .hp-caption, .hp-legend, button)";
    const sizes = leaves.filter((node) => node.matches(toRead)).map((node) =>
        parseFloat(getComputedStyle(node).fontSize) * node.currentCSSZoom * Reveal.getScale());
    return {
        place: Reveal.getIndices().h,
        text: slide.innerText,
        pictures: leaves.filter((node) => node.matches("img, canvas")).length,
        outside: outside.map((node) => node.outerHTML.slice(0, 150)),
        smallest: Math.min(innerHeight, ...sizes) / innerHeight,
        frame: player ? [player.now, player.count] : null,
        last: Reveal.isLastSlide() && !Reveal.availableFragments().next
            && (!player || player.now === player.count - 1),
    };
}"""


def walk(page, screen):
    """Page Down from the title to the end. Returns what was seen after each press."""
    page.wait_for_selector(READY, state="attached")
    page.set_viewport_size(screen)
    page.wait_for_function("() => Math.abs(Reveal.getScale() * 720 - innerHeight) < 20")
    page.keyboard.press("Home")
    seen = [page.evaluate(LOOK)]
    while not seen[-1]["last"]:
        page.keyboard.press("PageDown")
        before, now = seen[-1], page.evaluate(LOOK)
        assert (now["text"], now["pictures"]) != (before["text"], before["pictures"]), now
        assert now["outside"] == [] and now["smallest"] >= 1 / 28, now
        if now["frame"] and now["place"] != before["place"]:
            assert now["frame"][0] == 0, now
        if before["frame"] and now["place"] != before["place"]:
            assert before["frame"][0] == before["frame"][1] - 1, before
        seen.append(now)
    return seen


def deck_of(page):
    return page.with_suffix(".slides.html")


def test_page_down_walks_a_deck_and_nothing_leaves_the_screen(browser, offline, lesson_page):
    with offline(browser, deck_of(lesson_page), reduced_motion="reduce", python=False) as page:
        for screen in SCREENS:
            seen = walk(page, screen)
            assert len({view["place"] for view in seen}) == page.evaluate("Reveal.getTotalSlides()")


def test_a_decks_widgets_go_live_and_still_fit(browser, offline, site):
    with offline(browser, site / "zh/01-perceptron.slides.html", reduced_motion="reduce") as page:
        page.wait_for_selector("html[data-python=ready]", state="attached")
        assert (
            page.locator("[data-live]").count() == page.locator("section.with-widget").count() > 0
        )
        walk(page, SCREENS[0])


def tagged(tag, source):
    return new_markdown_cell(source, metadata={"tags": [tag]})


WIDGET = """\
from lessons_lib.views.controls import Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import *
def run(count):
    def draw(x):
        scene = lambda k: Scene([Panel([Points([[x, k]])], Box(-1, 20, -1, 20))], f"frame {k}")
        return Animation(count, scene)
    return Demo(draw, x=Slider("x", [0, 1, 2], 1))
run(3)"""
PREDICTION = """Which way?

<details class="right"><summary>Up $x^2$</summary>

RIGHT REASON

</details>
<details><summary>B. Sideways</summary>

WRONG REASON

</details>"""
ROWS = "\n".join(f"| row{k} | {k} |" for k in range(45))
WIDE = "+".join(f"x_{{{k}}}" for k in range(60))


@pytest.fixture(scope="module")
def decks(tmp_path_factory, save):
    folder = tmp_path_factory.mktemp("decks")
    marked = save(
        folder / "marked.ipynb",
        "# Marked\n\n## One\n\nONLY SPOKEN, $\\newcommand{\\s}{\\sigma}$ at length. "
        "In the end, all this work gives:\n\n$$\\s$$",
        tagged("derivation", r"$$\begin{aligned}a&=\text{FIRST}\\&=\text{SECOND}\end{aligned}$$"),
        tagged("predict", PREDICTION),
        tagged("notes", "FOR THE TEACHER"),
        WIDGET,
        tagged("point", "THE POINT"),
        "run(16)",
        "from lessons_lib.perceptron import tie\n\nkept = tie",
        new_markdown_cell("Now work THE TASK yourself."),
        tagged("answer", "<details><summary>Open</summary>\n\nITS ANSWER\n\n</details>"),
    )
    plain = save(
        folder / "plain.ipynb",
        f"## {'A long heading ' * 8}\n\n" + " ".join(f"Sentence{k} goes on." for k in range(150)),
        new_markdown_cell(f"## Large\n\n| a | b |\n| - | - |\n{ROWS}\n\n$${WIDE}$$"),
        new_markdown_cell("\n".join(f"1. item{k}" for k in range(30))),
        new_markdown_cell("Her CHOSEN words.", metadata={"slideshow": {"slide_type": "slide"}}),
        new_markdown_cell("SKIPPED", metadata={"slideshow": {"slide_type": "skip"}}),
        "\n".join(f"line{k} = '{'long ' * k}'" for k in range(30))
        + "\nprint(*range(500), sep='\\n')",
        "import matplotlib.pyplot as plt\nplt.figure(figsize=(3, 20)); plt.plot([0, 1]);",
    )
    assert export(folder / "site", [marked, plain])
    return folder / "site/en"


def test_questions_come_first_and_derivations_line_by_line(browser, offline, decks):
    with offline(browser, decks / "marked.slides.html", python=False) as page:
        order = ["work gives:", "FIRST", "SECOND", "Sideways", "frame 0", "frame 1", "frame 2"]
        order += ["WRONG REASON", "RIGHT REASON", "THE POINT", "frame 15"]
        order += ["kept = tie", "THE TASK", "ITS ANSWER"]
        page.wait_for_selector(READY, state="attached")
        # A formula's MathML, which only a screen reader meets, holds all of its lines.
        page.evaluate("document.querySelectorAll('.katex-mathml').forEach((node) => node.remove())")
        seen = walk(page, SCREENS[0])
        firsts = [
            next(k for k, view in enumerate(seen) if words in view["text"]) for words in order
        ]
        assert firsts == sorted(set(firsts))
        assert len([view for view in seen if view["frame"] and view["frame"][1] == 16]) == 3
        unseen = re.compile(r"ONLY SPOKEN|TEACHER|B\. |import tie")
        assert not [view for view in seen if unseen.search(view["text"])]
        assert not page.locator(".tex.unset").count()


def test_a_clicker_leaves_a_touched_slider_alone_and_each_press_shows(browser, offline, decks):
    with offline(
        browser, decks / "marked.slides.html", 1024, reduced_motion="reduce", python=False
    ) as page:
        page.wait_for_selector(READY, state="attached")
        slider, pictures = page.locator(".present .hp-controls input"), []
        while "THE POINT" not in page.inner_text("section.present"):
            if slider.count():
                slider.focus()
                assert slider.input_value() == "1"
            pictures.append(page.screenshot())
            page.keyboard.press("PageDown")
        assert len(set(pictures)) == len(pictures) > 10


def test_the_speaker_has_the_paragraphs_and_the_students_page_no_notes(browser, offline, decks):
    with offline(browser, decks / "marked.slides.html", python=False) as page:
        page.wait_for_selector(READY, state="attached")
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        opened.value.get_by_text("→ One").wait_for()
        opened.value.keyboard.press("PageDown")
        assert "ONLY SPOKEN" in opened.value.inner_text("body")
        assert "FOR THE TEACHER" in "".join(page.locator(".notes").all_text_contents())
    with offline(browser, decks / "marked.html", python=False) as page:
        assert "FOR THE TEACHER" not in page.text_content("main")


def test_whatever_is_too_long_runs_on_and_none_of_it_is_lost(browser, offline, decks):
    with offline(browser, decks / "plain.slides.html", python=False) as page:
        for screen in SCREENS:
            words = {word for view in walk(page, screen) for word in view["text"].split()}
            for name, count in {"Sentence": 150, "row": 45, "item": 30, "line": 30}.items():
                assert {f"{name}{k}" for k in range(count)} <= words
            assert "CHOSEN" in words and "SKIPPED" not in words


@pytest.mark.parametrize("query", ["", "?print-pdf"])
def test_a_deck_prints_a_page_for_each_slide(browser, offline, decks, query):
    with offline(browser, decks / "marked.slides.html", python=False) as page:
        page.goto((decks / "marked.slides.html").as_uri() + query)
        page.wait_for_selector(READY, state="attached")
        pdf = page.pdf(prefer_css_page_size=True)
        assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == page.locator(".slides section").count()
