"""SMO as it is taught, one recorded step at a time, on floats or on Fractions.

Platt, "Sequential Minimal Optimization" (1998); Li Hang, 统计学习方法, section 7.4. Here
f(x) = sum alpha_i y_i K(x_i, x) + b, as in Li Hang (Platt's threshold is -b), and E_i = f(x_i) - y_i.

Two details follow Keerthi et al. (2001), who read the KKT conditions as bounds on b: the second
multiplier is sought only among those that can move with the first, and the last b is kept within the bounds.
"""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from .. import rational
from ..answer import Answer
from ..errors import ConvergenceError, InputError, TooLargeError
from ..kernels.matrix import KernelMatrix
from ..kernels.rows import shifted, typical_row
from ..problem import Problem
from .pair_step import pair_step

MOST_ROWS = 1_000  # the kernel matrix is held whole, in Python's lists
MOST_STEPS = 20_000

Number = Any  # a float or a Fraction


@dataclass(frozen=True)
class Step:
    """One step on the rows `first` and `second`. E1 and E2 are from before it; b and alpha from after."""

    first: int
    second: int
    E1: Number
    E2: Number
    eta: Number  # K11 + K22 - 2 K12
    unclipped: Number  # alpha2 + y2 (E1 - E2) / eta
    low: Number  # L
    high: Number  # H
    b1: Number  # the b that puts the first row on its margin
    b2: Number
    b: Number
    alpha: tuple[Number, ...]
    b_low: Number  # the KKT conditions of all the rows ask for b_low <= b <= b_high
    b_high: Number

    @property
    def violation(self) -> Number:
        """b_low - b_high, which is at most 0 exactly when alpha is optimal."""
        return self.b_low - self.b_high


def textbook_smo(problem: Problem, *, exact: bool = False, tol: float = 1e-9) -> Iterator[Step]:
    """The steps from alpha = 0 until the KKT conditions hold to `tol`, or to rounding error.

    They may be very many, and under a hard margin that the data do not allow they never end.

    >>> (step,) = textbook_smo(Problem([[3, 3], [4, 3], [1, 1]], [1, 1, -1], C=math.inf), exact=True)
    >>> print(*step.alpha, step.b)
    1/4 0 1/4 -2
    """
    K, y, C, zero = read(problem, exact)
    alpha, b = [zero] * problem.n, zero
    E = [zero - label for label in y]
    rounding = 0 if exact else sys.float_info.epsilon
    largest = max(abs(K[i][i]) for i in range(problem.n))
    lower, upper = tightest_bounds(alpha, y, C, E)

    while True:
        # The first row is the worst violator, and the second makes |E1 - E2| greatest.
        violation = {lower: -E[lower], upper: E[upper]}
        i, j = sorted((lower, upper), key=lambda row: (-violation[row], row))
        E1, E2, eta = E[i], E[j], K[i][i] + K[j][j] - 2 * K[i][j]
        new1, new2, low, high, unclipped = pair_step(alpha[i], alpha[j], y[i], y[j], C[i], C[j], E1, E2, eta)
        if new2 == math.inf:
            raise ConvergenceError(f"the dual rises without limit along the rows {i} and {j}")
        change1, change2 = y[i] * (new1 - alpha[i]), y[j] * (new2 - alpha[j])
        alpha[i], alpha[j] = new1, new2

        b1 = b - E1 - change1 * K[i][i] - change2 * K[j][i]
        b2 = b - E2 - change1 * K[i][j] - change2 * K[j][j]
        old_b = b
        if 0 < new1 < C[i]:
            b = b1
        elif 0 < new2 < C[j]:
            b = b2
        else:
            b = (b1 + b2) / 2
        E = [e + change1 * k1 + change2 * k2 + (b - old_b) for e, k1, k2 in zip(E, K[i], K[j], strict=True)]

        lower, upper = tightest_bounds(alpha, y, C, E)
        b_low, b_high = b - E[lower], b - E[upper]
        noise = rounding and rounding * (1 + abs(b) + largest * max(alpha))
        finished = b_low - b_high <= max(tol, noise) or change1 == change2 == 0
        if finished:  # the midpoint of b1 and b2 suits the pair, but may not suit the other rows
            b = sorted([b_low, b, b_high])[1]
        yield Step(i, j, E1, E2, eta, unclipped, low, high, b1, b2, b, tuple(alpha), b_low, b_high)
        if finished:
            return


def tightest_bounds(alpha: list[Number], y: list[int], C: list[Number], E: list[Number]) -> tuple[int, int]:
    """The rows that give the greatest lower bound on b, and the least upper bound.

    KKT asks for E_i >= 0 where y_i alpha_i can still rise, and for E_i <= 0 where it can still fall.
    """
    rows = range(len(y))
    can_rise = [i for i in rows if (alpha[i] < C[i] if y[i] > 0 else alpha[i] > 0)]
    can_fall = [i for i in rows if (alpha[i] > 0 if y[i] > 0 else alpha[i] < C[i])]
    return min(can_rise, key=E.__getitem__), max(can_fall, key=E.__getitem__)


def read(problem: Problem, exact: bool) -> tuple[list[list[Number]], list[int], list[Number], Number]:
    """K, y and the bounds C_i as lists, and the zero of their arithmetic."""
    if not problem.classic:
        raise InputError("textbook_smo takes only the model svc with hinge loss and a free intercept")
    if problem.n > MOST_ROWS:
        raise TooLargeError(f"textbook_smo takes up to {MOST_ROWS:,} rows, not {problem.n:,}")
    rows, y = np.arange(problem.n), problem.y.astype(int).tolist()
    if not exact:
        K = KernelMatrix(problem.kernel, problem.X, problem.X).block(rows, rows)
        return K.tolist(), y, problem.bounds.tolist(), 0.0

    precise = rational.PreciseMatrix(problem, bits=53)
    if not precise.exact:
        raise InputError(f"the kernel {problem.kernel} has irrational values, so its steps cannot be exact")
    penalty = math.inf if problem.hard else rational.fractions(rational.given(problem, "C"))
    weights = rational.fractions(rational.given(problem, "sample_weight")).ravel()
    C = [weight and penalty * weight for weight in weights]
    return rational.fractions(precise.block(rows, rows)).tolist(), y, C, 0 * weights[0]


def answer(problem: Problem, tol: float) -> Answer:
    """Run the steps until the gap is well within `tol`. A spent budget raises ConvergenceError."""
    origin = None
    if problem.linear and problem.n <= MOST_ROWS:  # an offset would leave K none of the data's digits
        origin = typical_row(problem.X)
        problem = problem.replace(X=shifted(problem.X, origin))
    total_C = problem.bounds.sum()
    steps = textbook_smo(problem, tol=0)
    for step in islice(steps, MOST_STEPS):
        # P - D <= violation * sum C_i, and near the optimum P >= sum alpha_i / 2.
        if step.violation <= tol / 100 * (1 if problem.hard else sum(step.alpha) / total_C):
            break
    else:
        if next(steps, None) is not None:
            raise ConvergenceError(f"the budget of {MOST_STEPS:,} steps is spent")
    return Answer(np.array(step.alpha), (step.b_low + step.b_high) / 2, origin=origin)
