"""The page in a browser, at a phone's size."""

import hashlib

import pytest

from lessons_lib.classroom.homework.answer_text import find_texts, write_text

pytestmark = pytest.mark.slow
A, B = "0230001", "0230002"


def test_a_mistyped_number_is_told_so_and_a_draft_survives(phone, folder, key):
    page = phone(folder, "230001")
    page.wait_for_selector("#unknown")
    page.fill("#number", " ０２３ 0001")
    page.press("#number", "Enter")
    page.wait_for_selector("#work")
    prompts = [text.replace("\xa0", " ") for text in page.locator(".prompt").all_text_contents()]
    assert prompts == [str(question) for question in key.sample]
    assert page.evaluate("document.documentElement.scrollWidth <= 360")

    typed = "（1/3，−2） <b>😀"
    page.locator("#work input").first.fill(typed)
    text = page.input_value("#text")
    [found] = find_texts(text)
    assert found.boxes[0] == typed
    assert text == write_text(key.fingerprint(A), A, found.boxes, found.time)
    page.reload()
    page.wait_for_selector("#work")
    assert page.input_value("#text") == text

    page.click("#copy")
    page.wait_for_selector("#copied")
    page.locator("#work input").last.press("Control+V")
    assert text[:40] in page.locator("#work input").last.input_value()
    page.wait_for_selector("#stale")


def test_two_students_share_a_phone(phone, folder):
    page = phone(folder, A)
    box = page.locator("#work input").first

    def change_to(number):
        page.fill("#number", number)
        page.press("#number", "Enter")
        page.wait_for_selector("#work")

    box.fill("1, 2")
    page.click("#leave")
    page.reload()
    change_to(B)
    assert box.input_value() == ""
    box.fill("3")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#erase")
    change_to(A)
    assert box.input_value() == "1, 2"
    page.click("#leave")
    change_to(B)
    assert box.input_value() == ""


def test_a_browser_with_no_storage_says_so_and_works(phone, folder):
    forbid = "Object.defineProperty(window, 'localStorage', {get() { throw Error() }})"
    page = phone(folder, A, before=forbid)
    page.locator("#work input").first.fill("7")
    assert page.is_visible("#no-draft") and find_texts(page.input_value("#text"))[0].boxes[0] == "7"


def test_a_preview_that_runs_no_script_says_what_to_do(browser, folder):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((folder / "homework.html").as_uri())
        assert page.is_visible("#no-script") and not page.is_visible("#door")


def test_the_page_works_over_plain_http(browser, folder, key):
    with browser.new_context(offline=True) as context:
        context.route("**/*", lambda route: route.fulfill(path=folder / "homework.html"))
        page = context.new_page()
        page.goto("http://school.invalid/homework.html")
        assert not page.evaluate("isSecureContext")
        page.fill("#number", A)
        page.press("#number", "Enter")
        page.locator("#work input").first.fill("7")
        [text] = find_texts(page.input_value("#text"))
        assert (text.fingerprint, text.boxes[0]) == (key.fingerprint(A), "7")


def test_the_pages_hash_is_pythons_at_every_length(phone, folder):
    texts = [("HP1X7C" * 40)[:length] for length in range(200)]
    found = phone(folder, A).evaluate("texts => texts.map((text) => hexOf(sha256(text)))", texts)
    assert found == [hashlib.sha256(text.encode()).hexdigest().upper() for text in texts]


POINTS = ["1, 3", "(1, 3)", "x1、x₃。", "1 -> 3", "①③", "1 / 3", "-1, 3", "1.3", "没有"]
COORDINATES = ["(3, 3), (1, 1)", "（4，2）（0，3）", "x1=(1,3)"]
THREE = ["1, -2, 3", "（１，－２）；0。5。", "1 / 3 -2 .5", "w1=1, w2=2, b=3", "(1, 2, ⅓)^T"]
NOT_THREE = ["1, 2", "1/3, 2", "1, 2, 3, 4", "123", "1-2-3", "1, 2, 3个"]
NAMED = ["b=2, w=(1, 1)", "w₂＝1，b：2，W_1≈1", "w=(1,1)^T, b=2", "(1, 1), b = 2", "答案：1, 2, 3"]
BADLY_NAMED = ["w = 1, 2", "b=2, w=1", "p=91, q=92, r=93", "w1=91, w3=92, b=93"]


@pytest.mark.parametrize(
    ("k", "name", "texts"),
    [
        (1, "second", ["", *THREE, *NOT_THREE]),
        (1, "second", [*NAMED, *BADLY_NAMED]),
        (2, "alpha", ["α2=1, a1=2, alpha_3*=0", "α1=α2=1, α3=0"]),
        (1, "b", ["b = 3", "b≈3", "b* = -3", "b = 1 + 2 = 3"]),
        (1, "b", ["负3", "一3", "——3", "-(3)", "1/-3", "√2", "不会", "3²", "1½"]),
        (3, "support", [*POINTS, *COORDINATES]),
    ],
)
def test_the_page_warns_of_what_marking_could_not_read(phone, folder, key, k, name, texts):
    page = phone(folder, A)
    [part] = (part for part in key.sample[k - 1].parts if part.key == name)
    box, warning = (page.locator(f"[name='{k}.{name}']{more}") for more in ("", " + .warning"))
    for typed in texts:
        box.fill(typed)
        box.blur()
        unreadable = part.judge(typed) == "unreadable"
        assert warning.is_visible() == page.is_visible("#miscounted") == unreadable, typed
