"""The set of all optima, read from one of them.

w is unique. b may fill an interval. alpha may move only on the rows that lie on their margin, and only
along directions that change neither w nor the equality constraints, which makes a polytope.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import eigh, qr, solve_triangular
from scipy.optimize import linprog

from .. import rational
from ..arithmetic import Arithmetic, Floats, Rationals
from ..errors import ConvergenceError
from ..kernels.matrix import KernelMatrix
from ..kernels.rows import Array, dense, distinct
from ..solution import Solution
from ..threads import cores
from .intercept import best_intercepts
from .measure import FEW, measure

DEPENDENT = 1e-11  # a float64 row this near to the span of the others, relatively, is taken to be in it


class OptimalSet:
    """All optima of a problem, from a solution whose active set is right."""

    def __init__(self, solution: Solution) -> None:
        self.solution, self.problem = solution, solution.problem
        self.arithmetic: Arithmetic = Rationals(solution.answer.bits) if solution.answer.bits else Floats()
        self.measured = measure(self.problem, solution.answer, self.arithmetic)

    @cached_property
    def offsets(self) -> tuple[Any, Any]:
        """The ends of the interval of b, measured from the solution's own b. None is an infinite end."""
        m = self.measured
        if self.problem.intercept != "free" or self.problem.loss != "hinge" or self.problem.hard:
            return 0 * m.b, 0 * m.b
        pairs = zip(*best_intercepts(self.problem, m.statement, m.weights.g, m.eps), strict=True)
        low, high = (None if None in pair else sum(pair) / 2 - m.b for pair in pairs)
        if low is not None and high is not None and high - low <= self.blur.max():
            return 0 * m.b, 0 * m.b
        return low, high

    @property
    def b_interval(self) -> tuple[float, float]:
        (low, high), b = self.offsets, self.solution.b
        return -np.inf if low is None else b + float(low), np.inf if high is None else b + float(high)

    @cached_property
    def blur(self) -> Array:
        """How small an excess may be rounding error, the solver's or the judge's."""
        return FEW * (self.measured.noise + self.measured.violations().max())

    @cached_property
    def movable(self) -> Array:
        """The multipliers whose rows are on their margin. The squared hinge is strictly convex in all."""
        on_margin = (abs(self.measured.excess) <= self.blur) & (self.measured.statement.cost > 0)
        return np.flatnonzero(on_margin & (self.problem.loss == "hinge"))

    @cached_property
    @cores.held()
    def equations(self) -> Any:
        """Independent rows R such that a change d of the movable multipliers stays optimal iff R d = 0."""
        problem, statement = self.problem, self.measured.statement
        rows, sign = statement.row[self.movable], statement.sign[self.movable]
        sums = [np.ones(len(rows), int)] if problem.intercept != "absent" else []
        if statement.reward is not None:
            sums.append(sign)
        if problem.kernel.radial:  # phi(x) is independent of the other points' unless one equals x
            first, copy_of = distinct(problem.X[rows])
            same = sparse.csr_array((sign, (copy_of, np.arange(len(rows)))), (len(first), len(rows)), float)
            contradictory = (abs(same.sum(axis=1)) < abs(same).sum(axis=1)).any()
            if statement.reward is not None and contradictory:  # only then does sum alpha add an equation
                return echelon_form(np.vstack([same.toarray(), np.ones(len(rows))]))
            return same
        if isinstance(self.arithmetic, Rationals):
            K = rational.PreciseMatrix(problem, self.arithmetic.bits)
            features = K.A[rows].T if problem.linear else K.settle(K.block(rows, rows))[0]
            echelon, rank = rational.matrix(np.vstack([features, *sums]) * sign).rref()
            return rational.entries(echelon)[:rank].astype(float)
        return echelon_form(np.vstack([self.features(rows).T, *sums]) * sign)

    def features(self, rows: Array) -> Array:
        """Coordinates of phi(x_i), up to a linear map."""
        if self.problem.linear:
            X = self.arithmetic.points(self.problem, self.solution.answer.origin)[rows]
            return dense(X[:, np.flatnonzero(abs(X).sum(axis=0))])
        K = KernelMatrix(self.problem.kernel, self.problem.X, self.problem.X)
        values, vectors = eigh(K.block(rows, rows))
        return vectors[:, abs(values) > len(rows) * Floats.eps * abs(values).max()]

    @cached_property
    def alpha_unique(self) -> bool:
        """Whether no direction with R d = 0 points into the box."""
        if not len(self.movable) or self.equations.shape[0] == len(self.movable):
            return True
        m, j = self.measured, self.movable
        inward = (m.alpha[j] == 0) * 1 - (m.statement.boxed[j] & (m.alpha[j] == m.statement.cost[j]))
        among_free = self.equations[:, inward == 0]
        if sparse.issparse(among_free):  # each column has one entry
            rank = int(np.count_nonzero(abs(among_free).sum(axis=1)))
        else:
            rank = len(echelon_form(among_free))
        if rank < among_free.shape[1]:
            return False
        # The directions form a cone, so if any is not zero one of them has an entry of size 1.
        bounds = [{1: (0, 1), -1: (-1, 0), 0: (None, None)}[side] for side in inward]
        return bool(inward @ self.minimise(-inward, bounds) < 0.5)

    def minimise(self, cost: Array, bounds: Any, **inequalities: Any) -> Array:
        R = sparse.csr_array(self.equations)
        R.resize(R.shape[0], len(cost))
        result = linprog(cost, A_eq=R, b_eq=np.zeros(R.shape[0]), bounds=bounds, **inequalities)
        if not result.success:
            raise ConvergenceError(f"the linear programme over the optimal set failed: {result.message}")
        return result.x

    def room(self) -> tuple[Array, float]:
        """The box for a change of the movable multipliers, in a unit that makes them about 1."""
        alpha, bounds = self.solution.alpha[self.movable], self.solution.bounds[self.movable]
        unit = alpha.max() or bounds.max()
        return np.c_[-alpha, bounds - alpha] / unit, unit

    def alpha_range(self) -> Array:
        ranges = np.c_[self.solution.alpha, self.solution.alpha]
        if self.alpha_unique:
            return ranges
        box, unit = self.room()
        reached = np.zeros_like(box)
        for k, end in np.ndindex(box.shape):
            if reached[k, end] != box[k, end]:  # an earlier vertex may have been there already
                vertex = self.minimise((1 - 2 * end) * (np.arange(len(box)) == k), box)
                reached = np.c_[np.minimum(reached[:, 0], vertex), np.maximum(reached[:, 1], vertex)]
        ranges[self.movable] += unit * reached
        return np.clip(ranges, 0, self.solution.bounds[:, None])

    def least_C(self) -> float:
        """The least max_i alpha_i / sample_weight_i over the optima of a hard-margin problem."""
        alpha, weight = self.solution.alpha[self.movable], self.problem.sample_weight[self.movable]
        if not self.alpha_unique:
            box, unit = self.room()
            capped = sparse.hstack([sparse.eye(len(box)), -weight[:, None] / weight.max()])
            cost = np.r_[np.zeros(len(box)), 1]
            alpha = alpha + unit * self.minimise(cost, [*box, (0, None)], A_ub=capped, b_ub=box[:, 0])[:-1]
        return float((alpha / weight).max())


def echelon_form(A: Array) -> Array:
    """Independent rows with the null space of A, each with a 1 in a column of its own."""
    A = A[abs(A).sum(axis=1) > 0]
    if not A.size:
        return A[:0]
    R, order = qr(A / abs(A).max(axis=1, keepdims=True), mode="r", pivoting=True)
    rank = np.count_nonzero(abs(R.diagonal()) > DEPENDENT * abs(R[0, 0]))
    echelon = solve_triangular(R[:rank, :rank], R[:rank])[:, np.argsort(order)]
    return np.where(abs(echelon) > DEPENDENT, echelon, 0.0)
