"""Any small example, worked exactly, and hand-sized questions by the hundred.

given, exact      typed numbers and settings; linear equations in fractions
terms, board      printed arithmetic that checks itself; its Markdown (wrapping)
methods           `solve`, over perceptron, margin, smo, fisher and preselect
machine, optimum  what the margin and SMO share; the dual's exact solution
pictures, saving  a solution's scenes; its .md, .html and .docx files
sheet             the widget of lesson 13
questions         `question`, over topics/, parts, mistakes and practice

All but a saved file and its picture need NumPy alone.
"""

from lessons_lib.worked.given import Refusal
from lessons_lib.worked.methods import METHODS, solve
from lessons_lib.worked.questions import TOPICS, Question, question

__all__ = ["METHODS", "TOPICS", "Question", "Refusal", "question", "solve"]
