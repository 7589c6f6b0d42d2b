"""Some variables of the standard form, with the others held still: what SMO works on at any moment."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from ..kernels.loops import combine_rows, submatrix
from ..kernels.matrix import KernelMatrix
from ..kernels.rows import Array, Matrix, shifted
from ..kernels.tiles import tiles_for
from .features import centre
from .pair_loop import INDEX
from .row_cache import RowCache
from .standard_form import StandardForm, multiplier

COPIES = 2.4  # a block shares the cache with smaller ones split from it, and with Newton's copy
DEAR = 6.0  # nanoseconds; a cheaper kernel entry is as soon computed again as stored and read
MOST_INTERPRETED = 100  # up to this many rows, running the loops as Python is quicker than loading Numba


class Hessian:
    """Q_jk = K(x_row_j, x_row_k) + constant^2 + ridge_j [j = k], made in blocks as they are needed."""

    def __init__(self, form: StandardForm, cache_size: float) -> None:
        problem = form.problem
        self.form, self.row = form, form.row
        self.compiled = problem.n > MOST_INTERPRETED
        self.origin = centre(problem)
        X = shifted(problem.X, self.origin)
        self.X: Matrix = X if problem.linear else None
        tiles = tiles_for(problem.kernel, X) if self.compiled else None
        self.K: Any = tiles or KernelMatrix(problem.kernel, X, X)
        # Roughly the nanoseconds that an entry of K costs. The linear kernel's gradient comes from w instead.
        values = X.size / problem.n * (2.5 if sparse.issparse(X) else 1)
        self.effort = 0 if problem.kernel.name in ("linear", "precomputed") else 0.7 + 0.02 * values

        entries = cache_size * 2**20 / 8
        if isinstance(self.K, KernelMatrix) and self.effort > DEAR and COPIES * len(self.row) ** 2 > entries:
            self.K, entries = RowCache(self.K, 0.55 * entries), 0.45 * entries
        self.capacity = int(np.clip(np.sqrt(entries / COPIES), 16, INDEX))  # the most variables in a block

    def block(self, variables: Array) -> Array:
        Q = self.K.square(self.row[variables])
        if self.form.constant:
            Q += self.form.constant**2
        Q.flat[:: len(Q) + 1] += self.form.ridge[variables]
        return Q

    def effect(self, targets: Array, moved: Array, step: Array, dw: Array | None) -> Array:
        """The change in the gradient at `targets` when `moved` take `step`, and so w changes by dw."""
        rows = self.row[targets]
        where: Any = slice(None)
        if self.form.problem.regression:  # alpha_i and alpha*_i share a row
            rows, where = np.unique(rows, return_inverse=True)
        if dw is None:
            change = self.K.times(rows, self.row[moved], step)
        else:
            change = (self.X @ dw)[rows] if 4 * len(rows) > self.X.shape[0] else self.X[rows] @ dw
        change = change[where] + self.form.constant**2 * step.sum()
        if self.form.problem.loss != "hinge":
            change += (np.bincount(moved, step, len(self.row)) * self.form.ridge)[targets]
        return change

    def weights(self, moved: Array, step: Array) -> Array | None:
        """The change in w, for the linear kernel."""
        return None if self.X is None else step @ self.X[self.row[moved]]


@dataclass(eq=False)
class Subproblem:
    """The state of some variables. Q is their block of the Hessian, once they are few enough to hold it.

    For the linear kernel `dw` gathers the change in w since the subproblem was split off. The gradient
    follows w, not beta, because on unscaled data beta in float64 does not determine w.
    """

    hessian: Hessian
    variables: Array
    beta: Array
    g: Array
    low: Array
    high: Array
    group: Array
    dw: Any
    Q: Array | None = None
    pair_work: float = 0.0  # since the last Newton step
    multipliers: Array = field(default_factory=lambda: np.zeros(2))  # what has been added to g, by group

    def __len__(self) -> int:
        return len(self.variables)

    @property
    def free(self) -> Array:
        return (self.low < self.beta) & (self.beta < self.high)

    @property
    def gradient(self) -> Array:
        return self.g - self.multipliers[self.group]

    @property
    def ends(self) -> Array:
        """Group k is the variables from ends[k] to ends[k + 1]."""
        return np.searchsorted(self.group, np.arange(max(len(self.hessian.form.totals), 1) + 1))

    def violations(self) -> Array:
        """Each variable's KKT violation; at a bound that it should stay at, minus its margin of safety.

        Each group's multiplier is added to g first. That changes no step, and leaves g the digits
        that tell nearly optimal variables apart.
        """
        rises, falls, ends = self.beta < self.high, self.beta > self.low, self.ends
        for k in range(len(self.hessian.form.totals)):
            if ends[k] < ends[k + 1]:
                members = slice(ends[k], ends[k + 1])
                found = multiplier(self.g[members], rises[members], falls[members])
                self.g[members] += found
                self.multipliers[k] += found
        return np.where(rises, np.where(falls, abs(self.g), -self.g), self.g)

    def gap(self) -> float:
        """The duality gap, after `violations`: each gradient times the room to move against it."""
        room = self.beta - np.where(self.g > 0, self.low, self.high)
        ridge = self.hessian.form.ridge
        if ridge[0]:
            return float((np.minimum(abs(room), abs(self.g) / ridge[self.variables]) * abs(self.g)).sum())
        return float(room @ self.g)

    def split(self, chosen: Array) -> "Subproblem":
        """The subproblem of the `chosen` variables, which are in order."""
        names = "variables", "beta", "g", "low", "high", "group"
        arrays = {name: getattr(self, name)[chosen] for name in names}
        Q = None if self.Q is None else submatrix(self.Q, chosen, chosen)
        dw = None if self.dw is None else np.zeros_like(self.dw)
        return Subproblem(self.hessian, **arrays, dw=dw, Q=Q, pair_work=self.pair_work)

    def move(self, chosen: Array, beta: Array, dw: Any, g: Array | None = None) -> int:
        """Set the `chosen` variables and update the gradient, which for them is `g` if that is given.

        Returns the number of entries of the Hessian that this took.
        """
        step = beta - self.beta[chosen]
        moved, step = chosen[step != 0], step[step != 0]
        self.beta[chosen] = beta
        rest = np.ones(len(self), bool)
        if g is not None:
            self.g[chosen], rest[chosen] = g, False
        if dw is not None:
            self.dw += dw
        if dw is None and self.Q is not None:
            self.g[rest] += combine_rows(self.Q, moved, step)[rest]
        elif rest.any():
            self.g[rest] += self.hessian.effect(self.variables[rest], self.variables[moved], step, dw)
        return len(moved) * int(rest.sum())
