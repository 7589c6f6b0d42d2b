"""A quick look at a few rows, to rule out most nearby problems without a pass over all of them."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.optimize import minimize_scalar

from ..arithmetic import Floats
from ..judge.statement import state
from ..kernels import Kernel
from ..kernels.matrix import KernelMatrix
from ..kernels.rows import Array
from ..problem import Problem
from . import kkt

ROWS = 24  # of each kind: the worst violators, free support vectors, and any
DECADES = 6  # a search goes this far each way


class Probe:
    """How nearly alpha meets the KKT conditions on a sample of the rows, whatever b is."""

    def __init__(self, problem: Problem, alpha: Array, suspects: Array, limit: float) -> None:
        statement, multipliers = state(problem, Floats()), kkt.place(problem, alpha, limit)
        kinds = np.flatnonzero(multipliers.positive & multipliers.can_rise), np.arange(len(alpha))
        chosen = np.concatenate([suspects[:ROWS], *(kind[:: 1 + len(kind) // ROWS] for kind in kinds)])
        self.problem, self.limit, self.beta = problem, limit, problem.coefficients(alpha)
        self.points, self.sign = problem.X[statement.row[chosen]], statement.sign[chosen]
        self.target = self.sign * (statement.target - multipliers.ridge)[chosen]
        positive, can_rise = multipliers.positive[chosen], multipliers.can_rise[chosen]
        self.floors = np.where(self.sign > 0, can_rise, positive)  # the rows that bound b from below
        self.ceilings = np.where(self.sign > 0, positive, can_rise)
        # In the nu models the level is free too, so each sign has an intercept of its own.
        self.groups = [self.sign != 0] if statement.reward is None else [self.sign > 0, self.sign < 0]

    def values(self, kernel: Kernel) -> Array:
        """<w, phi(x)> at the sampled rows."""
        if kernel.name == "linear":
            return self.points @ (self.beta @ self.problem.X)
        used = np.flatnonzero(self.beta)
        K = KernelMatrix(kernel, self.points, self.problem.X)
        return K.times(np.arange(len(self.sign)), used, self.beta[used])

    def conflict(self, values: Array) -> float:
        """By how much the highest lower bound on b exceeds the lowest upper bound."""
        knots = self.target - values
        return max(
            knots[group & self.floors].max(initial=-np.inf) - knots[group & self.ceilings].min(initial=np.inf)
            for group in self.groups
        )

    def plausible(self) -> bool:
        """Whether the problem deserves the judge's time."""
        values = self.values(self.problem.kernel)
        return self.conflict(values) <= 2 * self.limit + np.ptp(values) / 20

    def factors(self, values: Callable[[float], Array]) -> Iterator[float]:
        """The factors t at which `values(t)` conflict least, from the two deepest dips on a grid."""

        def conflict(step: float, start: float = 0.0) -> float:
            return max(self.conflict(values(10 ** (start + step))), 0)

        grid = np.linspace(-DECADES, DECADES, 6 * DECADES + 1)
        found = np.array([conflict(step) for step in grid])
        dips = 1 + np.flatnonzero((found[1:-1] < found[:-2]) & (found[1:-1] <= found[2:]))
        for dip in dips[np.argsort(found[dips])][:2]:
            options = {"xatol": 1e-10, "maxiter": 50}
            best = minimize_scalar(conflict, bounds=(-1 / 3, 1 / 3), args=(grid[dip],), options=options)
            yield float(10 ** (grid[dip] + best.x))
