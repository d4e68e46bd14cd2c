"""Lesson 02: Novikoff's bound, the dual perceptron beside the primal, and convex hulls."""

from lessons_lib.views.lesson02.bound import narrow, shift, squeeze
from lessons_lib.views.lesson02.convex import hulls
from lessons_lib.views.lesson02.ledger import dual

__all__ = ["dual", "hulls", "narrow", "shift", "squeeze"]
