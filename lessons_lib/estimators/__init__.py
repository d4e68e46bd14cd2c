"""The five scikit-learn classes. They check input and call the book's pieces, or `fast`'s.

perceptron, svm, fisher, boundary, incremental   one class each
base, settings                                   what they share
saved                                            `load`, which opens any release's saved models
"""

from lessons_lib.estimators.saved import load

__all__ = ["load"]
