"""homework.html: one page for the class, with no name, student number or answer in it.

A student's questions are filed under a slow hash of her number. The page hashes what she types,
so a wrong number finds nothing, and whoever wants the numbers must try them one at a time.
"""

import hashlib
import json
import re
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Any

from lessons_lib.classroom.homework.answer_text import LETTERS, VERSION
from lessons_lib.classroom.homework.files import digest, progress
from lessons_lib.classroom.homework.key import Key
from lessons_lib.language import tr
from lessons_lib.worked import Question, title

HERE = Path(__file__).parent
ROUNDS = 30_000  # as many as a slow phone can do in about a second
TAG_LENGTH = 12
LONGEST_ANSWER = 200
VALUE = re.compile(r"[-−]?[0-9]+")
INSIDE_FORMULA = re.compile(r" (?==)|(?<==) |(?<=[0-9],) (?=[-−0-9])")  # no line may break here


def tag(number: str, salt: str) -> str:
    password = hashlib.sha256(number.upper().encode()).digest()
    slow = hashlib.pbkdf2_hmac("sha256", password, salt.encode(), ROUNDS)
    return slow.hex()[:TAG_LENGTH].upper()


def page_data(key: Key) -> dict[str, Any]:
    """Each wording is kept once, with {} for its numbers, so a student adds about 100 bytes."""
    salt = digest("".join(sorted(map(key.fingerprint, key.questions))).encode())
    wordings: dict[str, int] = {}
    students = {}
    for number in progress(list(key.questions), tr("作业网页", "The page")):
        record = [key.fingerprint(number)]
        for question in key.questions[number]:
            prompt = INSIDE_FORMULA.sub("\xa0", question.plain_prompt)
            wording = wordings.setdefault(VALUE.sub("{}", prompt), len(wordings))
            record.append(" ".join([str(wording), *VALUE.findall(prompt)]))
        students[tag(number, salt)] = "|".join(record)
    return {
        "head": f"HP{VERSION}",
        "letters": LETTERS,
        "salt": salt,
        "rounds": ROUNDS,
        "tagLength": TAG_LENGTH,
        "wordings": list(wordings),
        "students": dict(sorted(students.items())),  # the roster's order would give numbers away
    }


def heading(k: int, question: Question) -> str:
    """A question's heading, on the phone and on paper. `k` counts from 1."""
    name, marks = title(question.topic), question.out_of
    return tr(f"第 {k} 题　{name}（{marks} 分）", f"Question {k}. {name} ({marks} marks)")


def box(attributes: str) -> str:
    helpless = 'autocomplete="off" autocorrect="off" autocapitalize="off" spellcheck="false"'
    return f"<input {attributes} {helpless}>"


def outcome(name: str, kind: str, zh: str, en: str) -> str:
    """A message that the page shows when something has happened."""
    return f'<p id="{name}" class="outcome {kind}" role="status" hidden>{tr(zh, en)}</p>'


def door() -> list[str]:
    no_script = tr(
        "这里的预览不能答题。请选“用浏览器打开”，或把文件传到电脑上打开。",
        'This preview cannot run the page. Choose "Open in browser", or use a computer.',
    )
    welcome = tr(
        "每个人的题目数据都不同。在纸上算好，填入答案，再把页面给出的一段文字交给老师。",
        "Everyone has different points. Work on paper, fill in your answers, and hand in the "
        "text that this page gives you.",
    )
    number = box('id="number" maxlength="60" required')
    return [
        f'<p id="no-script" class="warning">{no_script}</p>',
        f'<form id="door" hidden><p>{welcome}</p>',
        f"<label>{tr('学号', 'Student number')}{number}</label>",
        f'<button class="main">{tr("查看我的题目", "Show my questions")}</button>',
        outcome("looking", "notice", "正在查找……", "Looking…"),
        outcome(
            "unknown",
            "warning",
            "名单里没有这个学号。请核对每一位，开头的 0 也要输入。如果没输错，请老师把你加进名单。",
            "That number is not on the list. Check each digit, with any 0 at the start. "
            "If it is right, ask your teacher to add you.",
        ),
        "</form>",
    ]


def question_html(k: int, question: Question) -> list[str]:
    lines = [f'<h2>{escape(heading(k, question))}</h2><p class="prompt"></p>']
    for part in question.parts:
        entry = box(f'name="{k}.{escape(part.key)}" maxlength="{LONGEST_ANSWER}"')
        lines.append(
            f"<label>{escape(part.label)}<small>{escape(part.hint)}</small>{entry}</label>"
        )
    return lines


def opening() -> list[str]:
    number = '<b class="number"></b>'
    whose = tr(
        f"学号 {number}<br>请再核对一遍：错一位就可能是同学的题目。",
        f"Number {number}<br>Check it once more: one wrong digit may give a classmate's questions.",
    )
    how = tr(
        "答案可以写成分数，如 -1/3。写小数时，除不尽的请保留到小数点后三位，如 -0.333。",
        "Fractions such as -1/3 are welcome. If you round, keep three places, as in -0.333.",
    )
    no_draft = tr(
        "这个浏览器不让保存草稿，刷新或离开就会丢失。请先在纸上算好，再一次填完。",
        "This browser keeps no draft, so a reload would lose your answers. "
        "Work on paper first, and fill everything in at once.",
    )
    return [
        f'<p class="notice">{whose}</p>',
        f'<button id="leave">{tr("换一个学号", "Use another number")}</button>',
        f'<p id="no-draft" class="warning" hidden>{no_draft}</p>',
        f"<p>{how}</p>",
    ]


def handing_in() -> list[str]:
    count, number = '<span id="empty-count"></span>', '<b class="number"></b>'
    how = tr(
        f"这是学号 {number} 的答案。<b>本页不会替你提交</b>：请把下面从 HP 到 END 的整段文字"
        "粘贴到学习通、雨课堂等老师指定的地方，或存成文件上交。不要交截图。",
        f"These are the answers of {number}. <b>This page sends nothing.</b> Paste the whole text, "
        "from HP to END, where your teacher asked, or hand it in as a file. A screenshot won't do.",
    )
    shared = tr(
        "草稿只存在这个浏览器里。借用别人的手机或公用电脑时，交完请删除。",
        "Your draft is kept in this browser only. On a shared phone or computer, erase it "
        "once you have handed in.",
    )
    empty = tr(f"还有 {count} 个空没填。", f"Empty boxes: {count}")
    erase = tr("删除我的草稿", "Erase my draft")
    sure = tr("删除你填的全部答案？", "Erase all your answers?")
    return [
        f"<h2>{tr('交作业', 'Hand in')}</h2>",
        f'<p id="empty" class="warning">{empty}</p>',
        f"<p>{how}</p>",
        f'<textarea id="text" rows="7" readonly aria-label="{tr("答案文字", "Answer text")}">',
        "</textarea>",
        f'<button id="copy" class="main">{tr("复制", "Copy")}</button>',
        f'<button id="save">{tr("存为文件", "Save as a file")}</button>',
        outcome("copied", "notice", "已复制，去粘贴提交吧。", "Copied. Now paste it and submit."),
        outcome(
            "not-copied",
            "warning",
            "没能复制。请长按上面的文字，全选，再复制。",
            "Copying failed. Press and hold the text, select all, and copy.",
        ),
        outcome(
            "saved",
            "notice",
            "请到“下载”里找这个文件。有的应用不让下载，那就用“复制”。",
            "Look for the file in Downloads. Some apps allow no downloads: then use Copy.",
        ),
        outcome(
            "stale",
            "warning",
            "答案改过了，请重新复制或保存，再交一次。",
            "You have changed an answer. Copy or save the text again, and hand that in.",
        ),
        f"<p><small>{shared}</small></p>",
        f'<button id="erase" data-question="{sure}">{erase}</button>',
    ]


def homework_page(key: Key) -> str:
    digest_js, phone_js, style = (
        (HERE / name).read_text(encoding="utf-8") for name in ("digest.js", "phone.js", "phone.css")
    )
    script = digest_js + phone_js
    allowed = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    policy += f"script-src 'sha256-{allowed}'"
    data = json.dumps(page_data(key), ensure_ascii=False, separators=(",", ":"))
    data = data.replace("<", "\\u003c")
    name = tr("线性分类器作业", "Homework on linear classifiers")
    lines = [
        f'<!doctype html>\n<html lang="{tr("zh-CN", "en")}">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        f'<title>{name}</title>\n<link rel="icon" href="data:,">\n<style>{style}</style>',
        f"<h1>{name}</h1>",
        f"<small>{escape(' · '.join(title(question.topic) for question in key.sample))}</small>",
        *door(),
        '<main id="work" hidden>',
        *opening(),
        *(line for k, q in enumerate(key.sample, 1) for line in question_html(k, q)),
        *handing_in(),
        "</main>",
        f'<script id="data" type="application/json">{data}</script>',
        f"<script>{script}</script>\n",
    ]
    return "\n".join(lines)
