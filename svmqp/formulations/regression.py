"""Support vector regression: epsilon-SVR, and nu-SVR, in which epsilon is a variable.

    minimise    |w|^2/2 + sum C_i (xi_i + xi*_i)   [+ nu epsilon sum C_i]
    subject to  y_i - f(x_i) <= epsilon + xi_i,  f(x_i) - y_i <= epsilon + xi*_i,  xi >= 0,  xi* >= 0

    maximise    sum y_i (alpha_i - alpha*_i) - |w|^2/2 - epsilon sum (alpha_i + alpha*_i)
    subject to  0 <= alpha_i, alpha*_i <= C_i,  sum (alpha_i - alpha*_i) = 0

where w = sum (alpha_i - alpha*_i) phi(x_i). The dual of nu-SVR has sum (alpha_i + alpha*_i) = nu sum C_i
in place of the last term, and epsilon is that constraint's multiplier.
"""

import cvxpy as cp

from ..problem import Problem
from .features import features, squared_norm
from .formulation import Formulation


def primal(problem: Problem) -> Formulation:
    """The flattest f whose tube holds the targets, or pays for those that it misses."""
    X, y, C = features(problem), problem.y, problem.bounds

    w = cp.Variable(X.shape[1], name="w")
    b = cp.Variable(name="b")
    xi = cp.Variable(problem.n, name="xi")
    xi_star = cp.Variable(problem.n, name="xi_star")
    epsilon = cp.Variable(name="epsilon") if problem.model == "nu_svr" else problem.epsilon

    cost = cp.sum_squares(w) / 2 + C @ (xi + xi_star)
    if problem.model == "nu_svr":
        cost += problem.nu * C.sum() * epsilon
    constraints = {
        "margin": y - (X @ w + b) <= epsilon + xi,
        "margin_star": (X @ w + b) - y <= epsilon + xi_star,
        "slack": xi >= 0,
        "slack_star": xi_star >= 0,
    }
    return Formulation.of(cp.Minimize(cost), constraints)


def dual(problem: Problem) -> Formulation:
    """The dual, with alpha for the targets above the tube and alpha* for those below it."""
    y, C = problem.y, problem.bounds

    alpha = cp.Variable(problem.n, name="alpha")
    alpha_star = cp.Variable(problem.n, name="alpha_star")
    double_sum, constraints = squared_norm(problem, alpha - alpha_star)

    gain = y @ (alpha - alpha_star) - double_sum / 2
    constraints |= {
        "lower": alpha >= 0,
        "lower_star": alpha_star >= 0,
        "upper": alpha <= C,
        "upper_star": alpha_star <= C,
        "balance": cp.sum(alpha - alpha_star) == 0,
    }
    if problem.model == "nu_svr":
        constraints["total"] = cp.sum(alpha + alpha_star) == problem.nu * C.sum()
    else:
        gain -= problem.epsilon * cp.sum(alpha + alpha_star)
    return Formulation.of(cp.Maximize(gain), constraints)
