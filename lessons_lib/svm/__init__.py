"""Support vector machines (chapter 7).

qp         the primal and dual problems, as quadratic programmes
machine    the classifier that the dual's α gives
kkt        the conditions that say whether α is optimal
hinge      the same problem as a loss, by subgradient descent
smo        sequential minimal optimisation
optimiser  the general solver that `qp` calls, which the book takes for granted
"""
