"""The two-class problems of LIBLINEAR and Pegasos: a squared hinge, and an intercept that is not free.

With the squared hinge the primal charges sum C_i xi_i^2 and needs no xi >= 0. Its dual has no upper bounds,
and loses sum alpha_i^2 / (4 C_i) instead.

A penalised intercept costs (b / B)^2 / 2, where B is `intercept_scaling`. The dual's equality then softens
to a charge of (B sum alpha_i y_i)^2 / 2. With no intercept it goes altogether.
"""

import cvxpy as cp
import numpy as np

from ..problem import Problem
from .features import features, squared_norm
from .formulation import Formulation


def primal(problem: Problem) -> Formulation:
    """Minimise |w|^2/2 + the loss + the intercept's penalty, subject to y_i f(x_i) >= 1 - xi_i."""
    X, y, C = features(problem), problem.y, problem.bounds

    w = cp.Variable(X.shape[1], name="w")
    b = 0 if problem.intercept == "absent" else cp.Variable(name="b")
    xi = cp.Variable(problem.n, name="xi")

    cost = cp.sum_squares(w) / 2
    constraints = {"margin": cp.multiply(y, X @ w + b) >= 1 - xi}
    if problem.loss == "hinge":
        cost += C @ xi
        constraints["slack"] = xi >= 0
    else:
        cost += C @ cp.square(xi)
    if problem.intercept == "penalised":
        cost += cp.square(b) / problem.intercept_scaling**2 / 2
    return Formulation.of(cp.Minimize(cost), constraints)


def dual(problem: Problem) -> Formulation:
    """Maximise sum alpha_i - |w|^2/2, less what the loss and the intercept take."""
    y, C = problem.y, problem.bounds

    alpha = cp.Variable(problem.n, name="alpha")
    double_sum, constraints = squared_norm(problem, cp.multiply(alpha, y))

    gain = cp.sum(alpha) - double_sum / 2
    constraints["lower"] = alpha >= 0
    if problem.loss == "hinge":
        constraints["upper"] = alpha <= C
    else:
        gain -= 1 / (4 * np.where(C > 0, C, 1)) @ cp.square(alpha)
        if not C.all():
            constraints["weightless"] = alpha[C == 0] == 0
    if problem.intercept == "free":
        constraints["balance"] = alpha @ y == 0
    elif problem.intercept == "penalised":
        imbalance = cp.Variable(name="imbalance")
        constraints["balance"] = alpha @ y == imbalance
        gain -= problem.intercept_scaling**2 * cp.square(imbalance) / 2
    return Formulation.of(cp.Maximize(gain), constraints)
