"""The KKT violation, which is what a solver's stopping tolerance bounds.

With e_j the excess of margin constraint j (y_j f(x_j) - 1 for "svc"), alpha_j > 0 requires e_j <= 0 and
alpha_j < C_j requires e_j >= 0. The violation is the most by which one of these is missed.
"""

from dataclasses import dataclass

import numpy as np

from ..answer import Answer
from ..arithmetic import Floats
from ..judge.statement import Statement, infeasibility, state
from ..judge.verdict import lengths, ratio
from ..kernels.rows import Array
from ..problem import Problem
from ..report import Check, Report
from ..solution import Solution

# The relative error allowed in a multiplier is the solver's tolerance, held between these:
# what six printed digits lose, and LIBSVM's default.
BLUR = 1e-5, 1e-3


@dataclass(frozen=True, eq=False)
class Multipliers:
    """Where each alpha_j stands in its box, allowing for lost digits and for interior-point answers."""

    positive: Array
    can_rise: Array
    outside: Array  # how far beyond the box, relative to the multiplier's own scale
    imbalance: float  # of the equalities, relative to sqrt(max alpha sum alpha), as rounding errors add up
    ridge: Array  # alpha_j / (2 C_j), which the squared hinge adds to the excess
    blur: float

    def violations(self, excess: Array) -> Array:
        excess = excess + self.ridge
        return np.maximum(np.where(self.positive, excess, 0), np.where(self.can_rise, -excess, 0))


def place(problem: Problem, alpha: Array, limit: float, *, trivial: bool = False) -> Multipliers:
    """A multiplier is at a bound if it is near it, and if moving it there changes f by less than `limit`."""
    statement, blur = state(problem, Floats()), float(np.clip(limit / 10, *BLUR))
    cost, boxed = statement.cost, statement.boxed
    sizes = cost if trivial or not alpha.any() else abs(alpha)
    unit = np.where(boxed & (cost > 0), np.minimum(cost, sizes.max()), sizes.max())
    effect = lengths(problem, Answer(alpha))[statement.row] ** 2
    near = np.clip(limit / effect, 4 * Floats.eps * abs(alpha), blur * unit)
    outside, imbalance = infeasibility(problem, statement, alpha)
    return Multipliers(
        positive=alpha > near,
        can_rise=~boxed | (alpha < cost - near),
        outside=outside / unit,
        imbalance=ratio(imbalance, np.sqrt(sizes.max()) * np.sqrt(sizes.sum())),
        ridge=0 * alpha if problem.loss == "hinge" else alpha / (2 * np.where(boxed, np.inf, cost)),
        blur=blur,
    )


def feasibility(problem: Problem, multipliers: Multipliers) -> Check:
    """The box and the equalities."""
    j = int(multipliers.outside.argmax())
    if multipliers.imbalance > multipliers.outside[j]:
        return Check("dual_feasibility", multipliers.imbalance, multipliers.blur)
    return Check("dual_feasibility", float(multipliers.outside[j]), multipliers.blur, j % problem.n)


def worst_violation(problem: Problem, multipliers: Multipliers, report: Report, limit: float) -> Check:
    """The largest violation, and how much rounding may have changed it."""
    violations = multipliers.violations(report.excess)
    j = int(violations.argmax())
    most = max(multipliers.violations(report.excess + side * report.noise).max() for side in (-1, 1))
    return Check("kkt_violation", float(violations[j]), limit, j % problem.n, float(most - violations[j]))


def least_violation(problem: Problem, report: Report, optimum: Solution, limit: float) -> Check:
    """For an answer with no alpha: a violation that any alpha behind its w would have.

    A feasible alpha with w = sum alpha_j y_j x_j obeys |w - w*|^2 = sum (alpha_j - alpha*_j)(e_j - e*_j).
    A violation of at most d confines each alpha_j to an interval, and so caps the right side. The result is
    the least d for which the left side is within that cap plus (d |w*|)^2; a primal solver needs that much
    room, since its w is no such sum.
    """
    statement, moved = state(problem, Floats()), report.excess - optimum.report.excess
    moved = np.where(abs(moved) <= report.noise + optimum.report.noise, 0, moved)
    apart = np.sum(np.square(report.w - optimum.w))  # type: ignore[operator]
    if problem.intercept == "penalised":
        apart += ((report.b - optimum.b) / problem.intercept_scaling) ** 2
    low, high = 1e-16, 1e16
    for _ in range(24):
        d = np.sqrt(low * high)
        alpha = extreme_alpha(problem, statement, report.excess - d * np.sign(moved), optimum)
        cap = (alpha - optimum.alpha) @ moved + (d * optimum.norm_w) ** 2 + 2 * optimum.report.radius**2
        low, high = (low, d) if apart <= cap else (d, high)
    return Check("kkt_violation", float(high), limit)


def extreme_alpha(problem: Problem, statement: Statement, excess: Array, optimum: Solution) -> Array:
    """The alpha that goes with these excesses. A C far above every multiplier would leave no cap."""
    if problem.loss != "hinge":
        return 2 * statement.cost * np.maximum(-excess, 0)
    return np.where(excess < 0, np.minimum(optimum.bounds, 2 * optimum.alpha.max()), 0)


def gradient(problem: Problem, report: Report, limit: float) -> Check:
    """|grad P(w, b)| / |grad P(0, 0)| for the squared hinge: what LIBLINEAR's primal solver stops on."""
    feature = problem.intercept_scaling * (problem.intercept == "penalised")
    point = np.append(report.w, report.b / problem.intercept_scaling)  # type: ignore[arg-type]

    def pull(xi: Array | float) -> Array:
        beta = 2 * problem.bounds * problem.y * xi
        return np.append(beta @ problem.X, feature * beta.sum())

    size = np.linalg.norm(point - pull(np.maximum(-report.excess, 0)))
    return Check("gradient", ratio(size, np.linalg.norm(pull(1.0))), limit)
