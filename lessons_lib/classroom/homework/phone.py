"""homework.html: one page for the class, with no name, student number or answer in it.

A student's questions are filed under a slow hash of her number. The page hashes what she types,
so a wrong number finds nothing, and whoever wants the numbers must try them one at a time.
"""

import hashlib
import re
from base64 import b64encode
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from lessons_lib.classroom.homework.answer_text import LETTERS, VERSION
from lessons_lib.classroom.homework.files import digest, with_bar
from lessons_lib.classroom.homework.handouts import heading
from lessons_lib.classroom.homework.key import Key
from lessons_lib.language import tr
from lessons_lib.worked.parts import Part

HERE = Path(__file__).parent
ROUNDS = 30_000  # a slow phone must do them in about a second
VALUE = re.compile(r"[-−]?[0-9]+")
INSIDE_FORMULA = re.compile(r" (?==)|(?<==) |(?<=[0-9],) (?=[-−0-9])")  # no line may break here


def tag(salt: str, number: str) -> str:
    password = hashlib.sha256(number.upper().encode()).digest()
    return hashlib.pbkdf2_hmac("sha256", password, salt.encode(), ROUNDS, 6).hex().upper()


def page_data(key: Key) -> dict[str, Any]:
    """Each wording is kept once, with {} for its numbers, so a student adds about 100 bytes."""
    salt = digest("".join(sorted(map(key.fingerprint, key.questions))).encode())
    wordings: dict[str, int] = {}
    students = {}
    for number in with_bar(list(key.questions), tr("作业网页", "The page")):
        record = [key.fingerprint(number)]
        for question in key.questions[number]:
            prompt = INSIDE_FORMULA.sub("\xa0", str(question))
            wording = wordings.setdefault(VALUE.sub("{}", prompt), len(wordings))
            record.append(" ".join([str(wording), *VALUE.findall(prompt)]))
        students[tag(salt, number)] = "|".join(record)
    students = dict(sorted(students.items()))  # the roster's order would give numbers away
    text_format = {"head": f"HP{VERSION}", "letters": LETTERS}
    return dict(text_format, salt=salt, rounds=ROUNDS, wordings=list(wordings), students=students)


def spellings(name: str) -> str:
    """A pattern for one of `Part.names`, with or without its index."""
    symbol = {"α": "α|a|[Aa]lpha", "ξ": "ξ|xi"}.get(name[0], f"{name[0]}|{name[0].upper()}")
    filler = r"[_x ,，\^\*\(\)（）]*"
    index = "".join(f"{filler}[{d}{chr(ord('₀') + int(d))}]" for d in name[1:])
    return f"({symbol})({index})?{filler}"


def pattern(part: Part) -> str:
    """The form that `Part.read` takes, so that the page can warn of another. It gives no answer."""
    marks, digits = r"\s,，、;；\|\(\)（）\[\]\{\}和→", "0-9０-９"
    if part.holds_points:
        coordinates = rf".*([{digits}].*(\(|（).*[,，]|[,，].*(\)|）).*[{digits}])"
        return f"(?!{coordinates})([{marks}{digits}₀-₉①-⑨xX点_]|->|and)*[.。]?"
    decimal = rf"[{digits}.．。]+"
    number = rf"[{marks}+＋\-−－–—负一≈]*({decimal}( ?[\/／] ?-?{decimal})?|[¼-¾⅐-⅞])"
    equals, known = "[=＝:：≈]", "|".join(map(spellings, part.names))
    first = rf"([{marks}]*[^{marks}{digits}=＝:：≈][^=＝:：≈]*{equals})?"  # any name will do there
    later = rf"([\)）\]]\^?[Tt'])?[{marks}]" + (f"([{marks}]*({known}){equals})?" if known else "")
    return rf"{first}{number}({later}{number}){{{len(part.value) - 1}}}[{marks}\^Tt'.。]*"


def homework_page(key: Key) -> str:
    templates = Environment(loader=FileSystemLoader(HERE), autoescape=True, trim_blocks=True)
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    templates.globals.update(tr=tr, enumerate=enumerate, heading=heading, pattern=pattern)
    script = "".join((HERE / name).read_text("utf-8") for name in ("digest.js", "phone.js"))
    allowed = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return templates.get_template("phone.html").render(
        questions=key.sample, data=page_data(key), script=script, script_digest=allowed
    )
