import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons_lib.classroom.homework.answer_text import AnswerText, find_texts, write_text

BOXES = ("1, 3, 3", "（1/3，−2）", "", "-0.5")
TEXT = write_text("3FA9C2", "S0230117", BOXES, 1_800_000_000)
WHOLE = AnswerText(1, "3FA9C2", "S0230117", BOXES, 1_800_000_000)


def lines(joint):
    return joint.join(textwrap.wrap(TEXT, 7))


def test_version_1_is_read_as_it_always_was():
    stored = "HP1-3FA9C2-0230117-X1C3C3X1C1XM3-Z6B35A1F0-FA0A1E-END"
    assert find_texts(stored) == [
        AnswerText(1, "3FA9C2", "0230117", ("1,3,3", "1,1", "-3"), 0x6B35A1F0)
    ]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text(max_size=12), min_size=1, max_size=5))
def test_whatever_is_typed_comes_back(boxes):
    [found] = find_texts(write_text("000000", "7", boxes, 5))
    assert found.boxes == tuple(boxes)


@pytest.mark.parametrize(
    "message",
    [
        f"老师好，我的作业：“{TEXT}”谢谢! Thanks",
        f"My answer is{TEXT}and that is all",
        f"<{TEXT}>",
        f"<p class='x'>{lines('<br/>')}</p>",
        lines("\r\n> "),
        lines("&nbsp;"),
        lines("&lt;br&gt;"),
        lines("_x000D_\n"),
        lines("\u200b"),
        json.dumps({"answer": lines("\n")}),
        TEXT.lower(),
        TEXT * 2,
        pytest.param("&#" + "9" * 5000 + TEXT, id="endless entity"),
        TEXT.replace("-", "—"),
        TEXT.removesuffix("-END"),
        "".join(chr(ord(c) + 0xFEE0) for c in TEXT),
    ],
)
def test_a_text_survives_other_programs(message):
    assert find_texts(message) == [WHOLE]


def test_no_cut_and_no_changed_character_passes_as_a_whole_text():
    end = len(TEXT) - len("-END")
    damaged = [TEXT[:n] + " 谢谢 thanks 123456" for n in range(end)]
    places = [n for n in range(end) if TEXT[n] != "-"]
    damaged += [TEXT[:n] + TEXT[n + 1 :] for n in places]
    damaged += [TEXT[:n] + ("1" if TEXT[n] != "1" else "2") + TEXT[n + 1 :] for n in places]
    assert all(found.boxes is None for text in damaged for found in find_texts(text))


def test_a_cut_text_still_says_whose_it_is_and_spoils_no_other():
    assert find_texts(TEXT[:40] + TEXT) == [AnswerText(1, "3FA9C2", "S0230117"), WHOLE]
