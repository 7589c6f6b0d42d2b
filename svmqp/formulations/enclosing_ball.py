"""The smallest ball that holds the data, whose radius r enters the capacity bound r^2 / rho^2.

    minimise    r
    subject to  |x_i - c| <= r

The multipliers are weights that sum to 1 and make the centre c. With a kernel, x_i stands for phi(x_i).
"""

import cvxpy as cp

from ..problem import Problem
from .features import features
from .formulation import Formulation


def build(problem: Problem) -> Formulation:
    """The ball around all the rows, whatever their labels."""
    X = features(problem)

    centre = cp.Variable((1, X.shape[1]), name="centre")
    radius = cp.Variable(name="radius")

    constraints = {"inside": cp.norm(X - cp.vstack([centre] * problem.n), axis=1) <= radius}
    return Formulation.of(cp.Minimize(radius), constraints)
