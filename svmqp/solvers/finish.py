"""From an interior point to the optimum itself: put multipliers on their bounds and solve for the rest.

A gap of 1e-16 promises only eight digits of w. The others come from the equations of the active set.
They may be singular, so they are solved by a few proximal Newton steps, which take the solution
nearest to the interior point.
"""

from dataclasses import dataclass

import numpy as np

from ..arithmetic import Floats
from ..kernels.rows import Array
from .interior import Conditions, Iterate, newton

MOST_GUESSES = 8
NEGLIGIBLE = 1e-11  # a multiplier this near to a bound, relative to the largest, is tried on it


@dataclass(frozen=True, eq=False)
class Vertex:
    """A point that meets the KKT conditions to rounding, which leaves it a relative `doubt`."""

    x: Array
    alpha: Array
    doubt: float
    dx: Array  # about how far rounding may have moved x


def finish(conditions: Conditions, start: Iterate) -> Vertex | None:
    """The optimum, if the start's guess at the active set is right or nearly so."""
    A, q, cap, ridge = conditions.A, conditions.q, conditions.cap, conditions.ridge
    x, at_zero, at_cap, alpha = start.x, start.at_zero, start.at_cap, start.alpha
    released = np.zeros(len(q), bool)
    mistakes = len(q)
    for _ in range(MOST_GUESSES):
        alpha = np.where(at_zero, 0, np.where(at_cap, cap, alpha))
        free = np.flatnonzero(~(at_zero | at_cap))
        rows = A[free]
        theta = 1 / (ridge[free] + 1 / reach(conditions, x, alpha, free))
        R = conditions.factor(rows, theta)
        imbalance = conditions.imbalance(x, alpha)
        for _ in range(4):
            dx, dalpha = newton(rows, theta, R, rows @ x + q[free] + ridge[free] * alpha[free], imbalance)
            x, alpha[free] = x + dx, alpha[free] + dalpha
            imbalance += dx * conditions.is_weight - dalpha @ rows

        if not np.isfinite(x.sum() + alpha.sum()):
            return None
        excess = A @ x + q + ridge * alpha
        noise = 16 * Floats.eps * (conditions.sizes @ abs(x) + abs(q))
        wrong = np.where(at_zero, -excess, excess) > noise
        wrong[free] = False
        slack = np.where(released[free], 8 * Floats.eps, NEGLIGIBLE) * alpha.max()
        under, over = free[alpha[free] <= slack], free[alpha[free] >= cap[free] - slack]
        count = wrong.sum() + len(under) + len(over)
        if not count:
            mass = Floats.eps * (alpha @ conditions.sizes)
            balanced = (abs(imbalance) <= 1e3 * (mass + Floats.eps * abs(x))).all()
            if not balanced or (abs(excess[free]) > noise[free]).any():
                return None
            # Push the equations by their own rounding errors, and see how far the solution moves.
            push = np.sin(np.arange(len(free) + len(x)) ** 2.0 + 1)  # no pattern that data could share
            dx, dalpha = newton(rows, theta, R, noise[free] / 16 * push[len(x) :], mass * push[: len(x)])
            w, dw = (float(np.linalg.norm(v[: conditions.weights])) for v in (x, dx))
            doubt = max(dw / w, abs(dalpha).max(initial=0) / alpha.max()) if w else np.inf
            return Vertex(x, alpha, doubt, dx)
        if count > 2 * mistakes + 4:
            return None
        mistakes, released = count, released | wrong
        at_zero, at_cap = at_zero & ~wrong, at_cap & ~wrong
        at_zero[under], at_cap[over] = True, True
    return None


def reach(conditions: Conditions, x: Array, alpha: Array, free: Array) -> float:
    """How far a multiplier may move for each unit of excess: far enough that each step gains many digits."""
    margin = abs(conditions.q).max() or (conditions.sizes[free] @ abs(x)).max(initial=0) or 1.0
    lengths = conditions.sizes[free][:, : conditions.weights].sum() / max(len(free), 1)
    return max(1e6 * alpha.max() / margin, 1e8 / (lengths**2 or 1))
