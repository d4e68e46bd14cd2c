"""A reader of printed workings, which shares no code with their writer.

It parses each formula's TeX, keeps track of the symbols as a student would, and fails on any
equality or inequality that is false.
"""

import operator
import re
from fractions import Fraction

import numpy as np
import pytest

RELATIONS = {
    "=": operator.eq, "<": operator.lt, ">": operator.gt, r"\le": operator.le, r"\ge": operator.ge,
}  # fmt: skip
NAME = (
    r"(?:\\Delta)?(?:\\alpha|\\eta|\\lambda|\\mu|\\xi|[A-Za-z])(?:_\{[\dj,]+\}|_[\dwij])?"
    r"(?:\^\{(?:\\mathrm\{\w+\}|\\star|\(\d\))\})?"
)
TOKEN = re.compile(
    rf"\\(?:begin|end)\{{pmatrix\}}|\\\\|\\sum_[ij]|\\(?:frac|times|cdot|max|min|det|infty)"
    rf"|{NAME}|\d+|\S"
)


class General(Exception):
    """The formula speaks of any point, or of a symbol that has no value yet."""


class Expression:
    def __init__(self, text, reader):
        self.tokens, self.reader = TOKEN.findall(text), reader

    def peek(self):
        return self.tokens[0] if self.tokens else ""

    def take(self, expected=None):
        token = self.tokens.pop(0)
        assert expected in (None, token)
        return token

    def sum(self):
        value = 0 if self.peek() == "-" else self.product()
        while self.peek() in ("+", "-"):
            value = value + self.product() if self.take() == "+" else value - self.product()
        return value

    def product(self):
        value = self.power()
        while self.peek() not in ("", "+", "-", ")", "}", ",", "&", r"\\", r"\end{pmatrix}"):
            if self.peek() in (r"\times", r"\cdot"):
                self.take()
            other = self.power()
            value = value @ other if np.ndim(value) and np.ndim(other) else value * other
        return value

    def group(self):
        self.take("{")
        value = self.sum()
        self.take("}")
        return value

    def power(self):
        value = self.atom()
        if self.peek() != "^":
            return value
        self.take()
        exponent = self.group() if self.peek() == "{" else self.atom()
        if np.ndim(value) == 2:
            assert exponent == -1
            (a, b), (c, d) = value
            return np.array([[d, -b], [-c, a]]) / (a * d - b * c)
        return value**exponent

    def atom(self):
        token = self.take()
        if token.isdigit():
            return Fraction(token)
        if token == r"\infty":
            return np.inf
        if token == r"\frac":
            return self.group() / self.group()
        if token in (r"\max", r"\min"):
            return (max if token == r"\max" else min)(self.atom())
        if token == r"\det":
            (a, b), (c, d) = np.array(self.atom())
            return a * d - b * c
        if token.startswith(r"\sum"):
            return self.summed(token[-1])
        if token == "(":
            items = [self.sum()]
            while self.take() == ",":
                items.append(self.sum())
            return items[0] if len(items) == 1 else np.array(items)
        if token == r"\begin{pmatrix}":
            rows = [[self.sum()]]
            while (mark := self.take()) != r"\end{pmatrix}":
                rows += [[]] if mark == r"\\" else []
                rows[-1].append(self.sum())
            return np.array(rows).squeeze()[()]
        if token == "g" and self.peek() == "(":
            return self.reader.g(self.atom())
        return self.reader.value(token)

    def summed(self, letter):
        tokens, result = self.tokens, 0
        for row in range(len(self.reader.y)):
            self.tokens, self.reader.indices[letter] = list(tokens), row
            try:
                result = result + self.product()
            finally:
                del self.reader.indices[letter]
        return result


class Reader:
    def __init__(self, solution):
        self.X, self.y, self.power = solution.X, solution.y, getattr(solution, "degree", None)
        self.K = np.array([[self.kernel(x, z) for z in self.X] for x in self.X])
        self.known, self.indices, self.checked = {}, {}, 0
        self.fixed = solution.method in ("margin", "fisher", "preselect")
        if solution.method == "margin":  # its equations come before their solution
            self.known = {r"\alpha": np.array(solution.answer["alpha"]), "b": solution.answer["b"]}
            if solution.primal:
                self.known["w"] = np.array(solution.answer["w"]).squeeze()[()]
        elif self.fixed:
            self.known = {"w": solution.w.squeeze()[()]}

    def kernel(self, x, z):
        product = sum(np.atleast_1d(x * z))
        return (product + 1) ** self.power if self.power else product

    def g(self, x):
        values = np.array([self.kernel(x, z) for z in self.X])
        return values @ (self.value(r"\alpha") * self.y) + self.value("b")

    def value(self, name):
        name = re.sub(r"_\{(\d)\}", r"_\1", name)
        if name == "W":
            v = self.value(r"\alpha") * self.y
            return v @ self.K @ v / 2 - v @ self.y
        if name == "E":
            self.errors = self.K @ (self.value(r"\alpha") * self.y) + self.value("b") - self.y
            return self.errors
        if name in ("D_1", "D_2"):  # as shares of D
            t = [(self.value(f"t_{{{i + 1}}}"), label) for i, label in enumerate(self.y)]
            if name == "D_1":
                return max([0, *(place for place, label in t if label < 0 and place <= 1)])
            return min([1, *(place for place, label in t if label > 0 and place >= 0)])
        if found := re.fullmatch(r"w\^\{\((\d)\)\}", name):
            return np.atleast_1d(self.known["w"])[int(found[1]) - 1]
        if name in self.known:
            return self.known[name]
        found = re.fullmatch(r"(.+?)_\{?([\dij,]+)\}?", name)
        if found and found[1] == "E" and found[2].isdigit():
            return self.errors[int(found[2]) - 1]
        tables = self.known | {"x": self.X, "y": self.y, "K": self.K, "G": self.K}
        if not found or found[1] not in tables or not np.ndim(tables[found[1]]):
            raise General
        places = found[2].split(",") if "," in found[2] or found[1] not in "KG" else found[2]
        if any(not place.isdigit() and place not in self.indices for place in places):
            raise General
        rows = tuple(int(p) - 1 if p.isdigit() else self.indices[p] for p in places)
        return np.squeeze(np.array(tables[found[1]][rows], dtype=object))[()]

    def evaluate(self, text):
        if text.startswith("["):  # the definition of a Gram matrix
            return self.K.squeeze()[()]
        expression = Expression(re.sub(r"\\\|(.+?)\\\|\^2", r"((\1)\\cdot(\1))", text), self)
        value = expression.sum()
        assert not expression.tokens, text
        return value

    def assign(self, name, value):
        if name in ("b", r"\alpha"):  # a step of SMO is summed up: its new values take over
            for key in [key for key in self.known if key.startswith(name) and "new" in key]:
                row = re.search(r"\d+", key)
                assert self.known.pop(key) == (value[int(row[0]) - 1] if row else value)
        if found := re.fullmatch(r"\\alpha_\{(\d+)\}", name):
            self.known[r"\alpha"] = np.atleast_1d(self.known[r"\alpha"]).copy()
            self.known[r"\alpha"][int(found[1]) - 1] = value
        else:
            self.known[re.sub(r"_\{(\d)\}", r"_\1", name)] = value

    def read(self, formula):
        if formula.startswith(("\\min", "S_g", "g(x)=\\sum", "f(x)=\\mathrm{sign}(g")):
            return  # definitions, in words that never vary
        if found := re.fullmatch(
            r"f\(x\)=\\mathrm\{sign\}(.*)|g\(x\)=(.*)|(.*(?<![a-z\\])x(?!_).*)=0", formula
        ):
            self.check_score(found[found.lastindex])
            return
        if formula.startswith("W=") and self.fixed:  # a polynomial, which must hold at any α
            alpha = self.known[r"\alpha"]
            self.known[r"\alpha"] = np.array([Fraction(1, 3 + k * k) for k in range(len(alpha))])
            assert self.evaluate(formula[2:]) == self.value("W"), formula
            self.known[r"\alpha"] = alpha
            return
        target, _, chain = formula.rpartition(r"\leftarrow")
        pieces = re.split(r"(=|<|>|\\le(?![a-z])|\\ge)", chain)
        sides, relations = [side.strip() for side in pieces[::2]], pieces[1::2]
        # A leading name is being given a value, unless it is one that cannot change.
        if not target and relations[:1] == ["="] and re.fullmatch(NAME, sides[0]):
            lasting = self.fixed or re.match(r"[xy]_|E|W|b\^|\\alpha_\{\d+\}$", sides[0])
            if not (lasting and self.try_to(sides[0]) is not None):
                target, sides, relations = sides[0], sides[1:], relations[1:]
        values = [self.try_to(side) for side in sides]
        for k, relation in enumerate(relations):
            if values[k] is None or values[k + 1] is None:
                # Only a rule for any point may go unchecked.
                assert re.search(r"_i|\b[tz]\b", formula), formula
            else:
                assert np.all(RELATIONS[relation](values[k], values[k + 1])), formula
                self.checked += 1
        if target and "_i" not in target and values[-1] is not None:
            self.assign(target.strip(), values[-1])

    def check_score(self, text):
        """A formula in the coordinates of x must give the model's score at any x."""
        x = np.array([Fraction(7, 3), Fraction(-5, 11), Fraction(13)])[: self.X.shape[1]]
        b = -self.known["c_0"] if "c_0" in self.known else self.known["b"]
        score = self.g(x) if self.power else np.sum(self.known["w"] * x) + b
        numbers = re.sub(r"x(?:\^\{\((\d)\)\})?", lambda m: in_tex(x[int(m[1] or 1) - 1]), text)
        assert self.evaluate(numbers) == score, text

    def try_to(self, side):
        try:
            return self.evaluate(side)
        except General:
            return None


def in_tex(x):
    return rf"(\frac{{{x.numerator}}}{{{x.denominator}}})"


def formulas(markdown):
    markdown = markdown.replace("$$\n\n$$\\text{ }", "")  # a long formula's later lines
    markdown = re.sub(r"\\text\{([()])\}", r"\1", markdown)
    for block, inline in re.findall(r"\$\$(.+?)\$\$|\$(.+?)\$", markdown):
        text = re.sub(r"\\left(?!arrow)|\\right|\\Big[lr]", "", block or inline)
        text = re.sub(r"\\frac\{(D_\d)\}\{D\}", r"\1", text)
        text = re.sub(
            r"\\frac\{2\}\{\\\|w\\\|\}=\\frac\{2\}\{\\sqrt\{(.*)\}\}", r"\\|w\\|^2=\1", text
        )
        if found := re.fullmatch(r"\\begin\{cases\}(.*)\\end\{cases\}", text):
            yield from found[1].split(r"\\")
        else:
            yield from text.split(r",\qquad")


@pytest.fixture(scope="session")
def proofread():
    """Check every relation of a working. Gives the reader, with what it checked."""

    def run(solution, markdown=None):
        reader = Reader(solution)
        for formula in formulas(markdown or solution.markdown):
            reader.read(formula.strip())
        return reader

    return run
