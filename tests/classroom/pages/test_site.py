"""The pages in a browser, opened from files, with no network."""

import re
import shutil
from base64 import b64decode

import pytest

from lessons_lib.classroom.pages.export import export

DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="  # noqa: E501
PROSE = r"""# 我的 <课> & 1

最优解 $w^*$ 与 $b^*$ 。[下一课](next.ipynb#End) [没有导出](absent.ipynb) ![点](dot.png)
<img src="https://example.org/far.png" alt="far"><script>document.title = "ran"</script>

<details><summary>答案</summary>

$$\begin{aligned} a &= 1 \\ &< 2 \end{aligned}$$

</details>"""
WIDGET = """\
from lessons_lib.views import begin
from lessons_lib.views.controls import Choice, Drag, Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import *
begin("zh")
def draw(C, sign, at):
    def scene(k):
        marks = [Points([[sign * C, k]]), Handles("at", at)]
        return Scene([Panel(marks, Box(-5, 5, -5, 5))], f"</script> {sign * 6 / C:g} at {k}")
    return Animation(3, scene)
print(open("data.txt", encoding="utf-8").read())
signs = Choice("sign", {"<b>": 1, "minus": -1})
Demo(draw, C=Slider("C", [0, 1, 2, 3], 2), sign=signs, at=Drag([0, 0]))"""
TALL = """\
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import *
panels = [Panel([Points([[0, 0]])], Box(-1, 1, -1, 1))] * 3
caption = "d = (4.465² − 3.536² + 5.946²) / (2 × 5.946) ≈ 3.599, so [L, H] = [0, 1]"
Demo(lambda: Animation(3, lambda k: Scene(panels, caption)))"""
SIDEWAYS = """() => [...document.querySelectorAll("html, main *:not(.katex *, textarea)")]
    .filter((node) => node.scrollWidth > node.clientWidth + 1 && !node.matches(".tex")
        && (node.matches("html") || /auto|scroll/.test(getComputedStyle(node).overflowX)))
    .map((node) => node.tagName + ": " + node.innerText.slice(0, 60))"""
# Those that scroll, though they have not been made as small as they may be.
CUT_FORMULAS = """() => [...document.querySelectorAll("main .tex")]
    .filter((node) => node.clientWidth && node.scrollWidth > node.clientWidth + 8
        && node.style.getPropertyValue("--scale") !== "0.7")
    .map((node) => node.innerText)"""
BROKEN_FORMULAS = """() => [...document.querySelectorAll("main .katex-html")].filter((formula) => {
    const parts = [...formula.querySelectorAll(":scope > .katex-base")];
    const lefts = parts.map((part) => part.offsetLeft);
    return lefts.some((left, k) => left < lefts[k - 1]) && !formula.querySelector(".katex-newline");
}).map((formula) => formula.innerText)"""


@pytest.fixture(scope="module")
def her_site(tmp_path_factory, save):
    folder = tmp_path_factory.mktemp("第 7 章")
    (folder / "dot.png").write_bytes(b64decode(DOT))
    (folder / "data.txt").write_text("<i>旁边的文件</i>", encoding="utf-8")
    following = save(folder / "next.ipynb", "# End", "# begin('zh')")
    mine = save(
        folder / "我的 #1.ipynb", PROSE, WIDGET, "import ipywidgets\nipywidgets.IntSlider()"
    )
    assert export(folder / "site", [following, mine])
    return folder / "site"


def test_a_page_sent_on_alone_shows_the_right_scenes(browser, offline, her_site, tmp_path):
    shutil.copy(her_site / "zh/我的 #1.html", tmp_path / "alone.html")
    with offline(browser, tmp_path / "alone.html") as page:
        widget = page.locator(".hp")

        def says(caption):
            widget.locator(".hp-caption", has_text=caption).wait_for()

        says("</script> 3 at 0")
        widget.locator(".hp-controls input").press("End")
        widget.get_by_text("minus").click()
        widget.get_by_text("下一步").click()
        says("</script> -2 at 1")
        page.keyboard.press("PageDown")
        widget.get_by_text("<b>").click()
        says("</script> 2 at 2")
        widget.locator(".hp-controls input").press("Home")
        says("ZeroDivisionError")
        assert page.locator(".katex").count() == 3
        assert "这里的控件需要运行笔记本。" in page.inner_text("main")


def test_a_teachers_prose_formulas_pictures_folds_and_links(browser, offline, her_site):
    with offline(browser, her_site / "index.html", python=False) as page:
        page.get_by_text("我的 <课> & 1").click()
        page.wait_for_selector(".hp")
        assert page.title() == "我的 <课> & 1"
        assert page.locator("img[alt=点]").evaluate("image => image.naturalWidth") == 1
        assert "<i>旁边的文件</i>" in page.inner_text(".output pre")
        assert not page.locator(".katex-display").is_visible()
        page.get_by_text("答案", exact=True).click()
        assert page.locator(".katex-display").is_visible()
        assert page.locator("main a").all_inner_texts() == ["下一课"]
        page.click("main a")
        assert page.inner_text(":target") == "End"
        page.click("[rel=next]")
        assert page.inner_text("h1") == "我的 <课> & 1" and page.locator("[rel=prev]").count()


def test_on_a_phone_the_player_and_whole_equations_are_on_view(browser, offline, tmp_path, save):
    assert export(tmp_path / "site", [save(tmp_path / "tall.ipynb", "# Tall", TALL)])
    with offline(browser, tmp_path / "site/en/tall.html", 390, 600, python=False) as page:
        caption = page.locator(".hp-caption")
        caption.evaluate("caption => caption.scrollIntoView({block: 'end'})")
        assert page.locator(".hp").bounding_box()["y"] < -100
        assert page.locator(".hp-play").bounding_box()["y"] > 50  # below the page's bar
        equations = caption.locator("span").all()
        assert [span.inner_text()[:6] for span in equations] == ["d = (4", "[L, H]"]
        assert all(span.bounding_box()["height"] < 25 for span in equations)


def test_the_front_page_has_a_widget_the_questions_and_her_progress(browser, offline, site):
    with offline(browser, site / "index.en.html", python=False) as page:
        card = page.locator(".cards li", has=page.locator("a[href='en/01-perceptron.html']"))
        assert page.locator(".hp-panels canvas").is_visible()
        assert card.locator("p").inner_text().endswith("?")
        assert card.locator(".progress").inner_text().startswith("0 / ")
        page.evaluate("""localStorage["hyperplane-lessons:passed"] =
            JSON.stringify({version: 1, passed: ["01a", "01c"]})""")
        page.reload()
        assert card.locator(".progress").inner_text().startswith("2 / ")
        page.get_by_text("Carry on").click()
        page.locator(".bar").get_by_text("中文").click()
        page.wait_for_url("**/zh/01-perceptron.html")


def test_the_theme_follows_the_system_until_she_chooses(browser, offline, site):
    brightness = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/))"
    with offline(
        browser, site / "en/01-perceptron.html", color_scheme="dark", python=False
    ) as page:
        assert page.evaluate(brightness) < 50
        page.emulate_media(media="print")
        assert page.evaluate(brightness) == 255 and not page.locator("#contents").is_visible()
        page.emulate_media(media="screen")
        page.click("#theme")
        page.reload()
        assert page.evaluate(brightness) == 255


def test_the_contents_stand_beside_the_text_or_open_over_it(browser, offline, site):
    with offline(browser, site / "zh/01-perceptron.html", python=False) as page:
        contents, main = page.locator("#contents").bounding_box(), page.locator("main")
        assert contents["x"] + contents["width"] <= main.bounding_box()["x"]
        assert page.locator(".sections a").count() == main.locator("h2[id]").count() > 3
        page.set_viewport_size({"width": 390, "height": 800})
        page.click("#menu")
        page.locator(".sections a").last.click()
        assert page.inner_text(":target") == "小结" and not page.locator("#contents").is_visible()


def test_a_lesson_reads_on_a_phone_and_speaks_of_no_menu(browser, offline, lesson_page):
    assert lesson_page.stat().st_size < 8e6
    with offline(browser, lesson_page, 390, 800, python=False) as page:
        shown = page.locator(".code:visible").all_inner_texts()
        assert not [code for code in shown if re.fullmatch(r"show\.\w+\(\)\s*", code)]
        assert not [code for code in shown if "begin(" in code]
        page.evaluate("document.querySelectorAll('main details').forEach((d) => d.open = true)")
        page.evaluate(
            "new Promise((done) => setTimeout(() => document.fonts.ready.then(done), 200))"
        )
        assert page.evaluate(SIDEWAYS) == [] and page.evaluate(BROKEN_FORMULAS) == []
        assert page.evaluate(CUT_FORMULAS) == []
        assert not page.locator(".output pre", has_not_text=re.compile(r"\S")).count()
        assert page.locator(".tex").count() == page.locator(".tex > * .katex-html").count()
        assert not re.findall(
            "Run All|Run →|Kernel →|所有单元格|菜单|内核 →", page.inner_text("main")
        )
        assert not page.locator(".hp-failed").count()
