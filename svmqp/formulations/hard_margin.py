"""The hard-margin primal.

    minimise    |w|^2 / 2
    subject to  y_i (<w, x_i> + b) >= 1

The multipliers of the margin constraints are alpha. With a kernel, x_i stands for phi(x_i).
"""

import cvxpy as cp

from ..problem import Problem
from .features import features
from .formulation import Formulation


def build(problem: Problem) -> Formulation:
    """The widest margin that has no point inside it. C plays no part."""
    present = problem.sample_weight > 0
    X, y = features(problem)[present], problem.y[present]

    w = cp.Variable(X.shape[1], name="w")
    b = cp.Variable(name="b")

    objective = cp.Minimize(cp.sum_squares(w) / 2)
    constraints = {
        "margin": cp.multiply(y, X @ w + b) >= 1,
    }
    return Formulation.of(objective, constraints)
