"""The soft margin's smooth relatives. With m_i = y_i (<w, x_i> + b),

    minimise  |w|^2 / 2 + sum C_i loss(m_i)

where loss(m) is exp(-m), as in boosting, or log(1 + exp(-m)), as in logistic regression.
"""

import cvxpy as cp

from ..errors import InputError
from ..inputs import check_choice
from ..problem import Problem
from .features import features
from .formulation import Formulation

LOSSES = {"exponential": cp.exp, "logistic": cp.logistic}  # each as a function of -m


def build(problem: Problem, loss: str) -> Formulation:
    """The problem with "exponential" or "logistic" loss in place of the hinge. Every row pulls on w."""
    if problem.hard:
        raise InputError("a smooth loss is never zero, so it needs a finite C")
    penalty = LOSSES[check_choice("loss", loss, tuple(LOSSES))]
    X, y, C = features(problem), problem.y, problem.bounds

    w = cp.Variable(X.shape[1], name="w")
    b = cp.Variable(name="b")

    margins = cp.multiply(y, X @ w + b)
    return Formulation.of(cp.Minimize(cp.sum_squares(w) / 2 + C @ penalty(-margins)), {})
