"""`hyperplane-lessons export`: pages opened from a file, with every request blocked."""

from base64 import b64decode
from contextlib import contextmanager

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lessons_lib.classroom.lessons import bundled
from lessons_lib.classroom.pages.export import export
from lessons_lib.classroom.pages.page import cell_html, document
from lessons_lib.classroom.pages.prose import prose_html
from tools.browser import PIXELS, repaints

DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="  # noqa: E501
PROSE = r"""# 我的 <课> & 1

最优解 $w^*$ 与 $b^*$ 。[下一课](next.ipynb#End) [没有导出](absent.ipynb) ![点](dot.png)
<img src="http://127.0.0.1:9/far.png" alt="far"><script>document.title = "ran"</script>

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


def save(path, prose, *code):
    cells = [new_markdown_cell(prose), *map(new_code_cell, code)]
    nbformat.write(new_notebook(cells=cells), path)
    return path


@contextmanager
def offline(browser, path, width=1366):
    problems = []
    with browser.new_page(viewport={"width": width, "height": 768}) as page:

        def only_pages(route):
            if route.request.is_navigation_request() and route.request.url.startswith("file:"):
                return route.continue_()
            problems.append(route.request.url)
            route.abort()

        page.route("**/*", only_pages)
        page.on("pageerror", lambda error: problems.append(error))
        page.goto(path.as_uri())
        page.wait_for_function("!document.querySelector('[data-packed] > img')")
        yield page
    assert problems == []


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("第 7 章")
    (folder / "dot.png").write_bytes(b64decode(DOT))
    (folder / "data.txt").write_text("<i>旁边的文件</i>", encoding="utf-8")
    assert export(folder / "site", [save(folder / "next.ipynb", "# End", "# begin('zh')")])
    mine = save(
        folder / "我的 #1.ipynb", PROSE, WIDGET, "import ipywidgets\nipywidgets.IntSlider()"
    )
    assert export(folder / "site", [mine])
    return folder / "site"


def test_a_teachers_widget_shows_the_right_scene_for_each_setting(browser, site):
    with offline(browser, site / "zh/我的 #1.html") as page:
        widget, caption = page.locator("[data-packed]"), page.locator(".hp-caption")
        assert caption.inner_text() == "</script> 3 at 0"
        with repaints(widget):
            widget.locator(".hp-controls input").press("End")
        widget.locator("select").select_option(label="minus")
        widget.get_by_text("下一步").click()
        assert caption.inner_text() == "</script> -2 at 1"
        page.keyboard.press("PageDown")
        widget.locator("select").select_option(label="<b>")
        assert caption.inner_text() == "</script> 2 at 2"
        widget.locator(".hp-controls input").press("Home")
        assert "ZeroDivisionError" in caption.inner_text()
        assert page.locator(".output .note").all_inner_texts() == [
            "需要运行笔记本：在图上拖动或点击。",
            "这里的控件需要运行笔记本。",
        ]


def test_a_teachers_prose_formulas_pictures_folds_and_links(browser, site):
    with offline(browser, site / "index.html") as page:
        page.get_by_text("我的 <课> & 1").click()
        page.wait_for_selector(".hp")
        assert page.title() == "我的 <课> & 1"
        assert page.locator(".katex").count() == 3 and not page.locator(".katex-error").count()
        assert page.locator("img[alt=点]").evaluate("image => image.naturalWidth") == 1
        assert "<i>旁边的文件</i>" in page.inner_text(".output pre")
        assert not page.locator(".katex-display").is_visible()
        page.get_by_text("答案", exact=True).click()
        assert page.locator(".katex-display").is_visible()
        assert page.locator("main a").all_inner_texts() == ["目录", "下一课"]
        page.get_by_text("下一课").click()
        assert page.inner_text(":target") == "End"


def test_lessons_move_offline_and_fit_a_phone(browser, tmp_path):
    wanted = {("zh", "01"), ("en", "09")}
    lessons = [path for path in bundled() if (path.parent.name, path.name[:2]) in wanted]
    assert len(lessons) == 2 and export(tmp_path, lessons)
    for path in tmp_path.glob("*/*.html"):
        assert path.stat().st_size < 5e6
        with offline(browser, path, width=375) as page:
            assert page.evaluate("document.documentElement.scrollWidth") == 375
            moved = 0
            for widget in page.locator("[data-packed]").all():
                for control in widget.locator("input:visible:enabled, select:enabled").all():
                    pictures = set()
                    for key in ("Home", "End"):
                        control.press(key)
                        pictures.add(widget.evaluate(PIXELS))
                    moved += len(pictures) == 2
            assert moved >= 3 and not page.locator(".hp-failed").count()


def test_every_formula_of_every_lesson_is_typeset(browser, tmp_path):
    cells = [cell for path in bundled() for cell in nbformat.read(path, 4).cells]
    body = "".join(cell_html(cell, tmp_path) for cell in cells if cell.cell_type == "markdown")
    (tmp_path / "all.html").write_text(document("All", "en", body), encoding="utf-8")
    with offline(browser, tmp_path / "all.html") as page:
        # KaTeX marks a formula that it cannot parse, and paints an unknown command red.
        assert page.locator(".katex-error, .katex-html [style*=cc0000]").all_inner_texts() == []
        assert page.locator(".katex").count() == page.locator(".tex").count() > 0
        assert "$" not in page.inner_text("main")


@pytest.mark.parametrize(
    ("source", "formulas", "text"),
    [
        ("| a |\n| - |\n| $\\|w\\|+|b|$ |", [r"\|w\|+|b|"], "a" + r"\|w\|+|b|"),
        ("**粗 $a*b$ 体** $c_1*d_1$", ["a*b", "c_1*d_1"], "粗a*b体c_1*d_1"),
        ("`$a$` costs \\$1 or \\$2", [], "$a$costs$1or$2"),
        ("```python\nx = '$a$'\n```", [], "x='$a$'"),
        ("<summary>$a<b$</summary>", ["a<b"], "a<b"),
        ("$1\n\n$2 @@0@@", [], "$1$2@@0@@"),
    ],
)
def test_markdown_keeps_out_of_formulas_and_formulas_out_of_code(tmp_path, source, formulas, text):
    soup = BeautifulSoup(prose_html(source, tmp_path, {}), "html.parser")
    assert [node.get_text() for node in soup.select(".tex")] == formulas
    assert "".join(soup.get_text().split()) == text


def test_a_failing_notebook_is_named_and_the_others_are_written(tmp_path, capsys):
    bad, good = save(tmp_path / "bad.ipynb", "", "1 / 0"), save(tmp_path / "good.ipynb", "")
    assert not export(tmp_path / "site", [bad, good])
    assert [path.name for path in (tmp_path / "site/en").iterdir()] == ["good.html"]
    said = capsys.readouterr().err
    assert "bad.ipynb" in said and "ZeroDivisionError" in said


def test_refusals_come_before_any_work(tmp_path):
    (tmp_path / "other").mkdir()
    twins = [save(tmp_path / name, "") for name in ("a.ipynb", "other/a.ipynb")]
    with pytest.raises(ValueError, match="rename one"):
        export(tmp_path, twins)
    index = tmp_path / "index.html"
    index.write_text("mine", encoding="utf-8")
    with pytest.raises(ValueError, match="index.html is no export"):
        export(tmp_path, twins[:1])
    with pytest.raises(ValueError, match="index.html is not a notebook"):
        export(tmp_path / "site", [index])
    assert index.read_text(encoding="utf-8") == "mine" and not (tmp_path / "en").exists()
