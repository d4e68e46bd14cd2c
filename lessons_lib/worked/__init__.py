"""Any small example, worked exactly, and hand-sized questions by the hundred.

exact, board      fractions and linear equations; printed arithmetic that checks itself (wrapping)
methods           `solve`, over perceptron, margin, smo, fisher and preselect
machine, optimum  what the margin and SMO share; the dual's exact solution
pictures, saving  a solution's scenes; its .md, .html and .docx files
sheet             the widget of lesson 13
questions         `question`, over topics/, parts, mistakes and practice

All but a saved file and its picture need NumPy alone.
"""

from lessons_lib.worked.methods import METHODS, solve
from lessons_lib.worked.mistakes import mistake_name, mistake_sentence
from lessons_lib.worked.parts import Part
from lessons_lib.worked.questions import TOPICS, Judgement, Question, question, title
from lessons_lib.worked.refusals import Refusal
from lessons_lib.worked.solution import Solution

__all__ = [
    "METHODS",
    "TOPICS",
    "Judgement",
    "Part",
    "Question",
    "Refusal",
    "Solution",
    "mistake_name",
    "mistake_sentence",
    "question",
    "solve",
    "title",
]
