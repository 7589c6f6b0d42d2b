"""An active-set method in rationals, which ends at the optimum itself whatever the conditioning.

The basis is a set of variables on which the Hessian is nonsingular, and beta is kept optimal over them.
Each pivot lets one violator move while the basis follows. The violator joins the basis where the objective
stops falling; a variable that meets its bound first leaves. Started from a float64 answer it needs few
pivots or none. A kernel that has no rational values is rounded to `bits` bits, and so are the steps.
"""

import time
from typing import Any

import numpy as np
from flint import arb, fmpq
from scipy.linalg import lapack

from ..answer import Answer
from ..arithmetic import Rationals
from ..errors import ConvergenceError
from ..kernels.rows import Array
from ..problem import Problem
from ..rational import PreciseMatrix, entries, matrix, precision, product, rationals
from .features import centre, dimension
from .standard_form import reduce


class Unbounded(Exception):
    """The hard margin's dual grows without end along `alpha`."""

    def __init__(self, alpha: Array) -> None:
        self.alpha = alpha


class Pivoting:
    """The state of the method: beta, its gradient g, and the basis."""

    def __init__(self, problem: Problem, start: Array, bits: int) -> None:
        # The hard margin's caps are never used. They are put out of the start's way.
        roomy = 4 * start.max() / problem.sample_weight[problem.sample_weight > 0].min() + 1
        self.form = form = reduce(problem, Rationals(bits), roomy if problem.hard else None)
        self.K, self.row, self.low, self.high = PreciseMatrix(problem, bits), form.row, form.low, form.high
        self.negligible = 0 if self.K.exact else fmpq(1, 2 ** (3 * bits // 4))
        self.columns: dict[int, Array] = {}

        alpha = rationals(np.maximum(start, 0))
        if not problem.hard:  # C_i in float64 may be a rounding error short of C_i
            at_cap = start[form.slot] >= form.cap.astype(float) * (1 - 1e-15)
            alpha[form.slot[at_cap]] = form.cap[at_cap]
        self.beta = form.feasible(alpha, 0)
        used = np.flatnonzero(self.beta != 0)
        self.g = form.p + self.K.times(self.row, self.row[used], self.beta[used])[0]
        self.g += form.constant**2 * self.beta.sum() + form.ridge * self.beta
        self.basis = self.first_basis()

    def hessian(self, variables: list[int]) -> Array:
        """The Hessian's columns for some variables."""
        if missing := [j for j in variables if j not in self.columns]:
            block = self.K.settle(self.K.block(self.row, self.row[missing]))[0]
            block = block + self.form.constant**2 if self.form.constant else block
            block[missing, range(len(missing))] += self.form.ridge[missing]
            self.columns |= zip(missing, block.T, strict=True)
        return np.array([self.columns[j] for j in variables], object).reshape(-1, len(self.row)).T

    def first_basis(self) -> list[int]:
        """One variable of each group, and the free ones that float64 can see are independent."""
        form, free = self.form, (self.low < self.beta) & (self.beta < self.high)
        leaders = [int(np.argmax((form.group == k) * (1 + free))) for k in range(len(form.totals))]
        others = [j for j in np.flatnonzero(free).tolist() if j not in leaders]
        if form.problem.loss == "hinge":  # few can be independent, so try those with the most room
            room = np.minimum(self.beta - self.low, self.high - self.beta)
            most = int(min(4 * dimension(form.problem) + 20, len(others)))
            others = sorted(others, key=lambda j: -room[j])[:most]
        if not others:
            return leaders
        H = self.hessian(others)[others]
        if leaders:  # each of the others moves against its group's leader
            against = [leaders[k] for k in form.group[others]]
            across = self.hessian(against)
            H = H - across[others] - across[others].T + across[against]
        if (size := H.diagonal().max()) <= self.negligible:
            return leaders
        _, order, rank, _ = lapack.dpstrf((H / size).astype(float), tol=1e-12)
        return leaders + [others[k - 1] for k in order[:rank]]

    def follow(self, force: Array, leaving: Array) -> Array:
        """The move of the basis that cancels a force on it, while its groups' sums change by -leaving."""
        if not self.basis:
            return force
        groups = (self.form.group[self.basis, None] == np.arange(len(leaving))).astype(int).astype(object)
        corner = np.zeros((len(leaving),) * 2, object)
        H = self.hessian(self.basis)[self.basis]
        system = matrix(np.block([[H, groups], [groups.T, corner]]), self.K.kind)
        wanted = matrix(-np.r_[force, leaving], self.K.kind)
        solved = system.solve(wanted) if self.K.exact else system.solve(wanted, algorithm="approx")
        d = self.K.settle(entries(solved)[: len(self.basis), 0])[0]
        return np.where(abs(d) > self.negligible * abs(d).max(), d, 0 * d)

    def move(self, variables: list[int], d: Array, length: fmpq | None) -> int | None:
        """Go along d for `length` (None: no end) or until a variable meets its bound, and return it."""
        blocker, bound = None, None
        for j, rate in zip(variables, d, strict=True):
            end = self.high[j] if rate > 0 else self.low[j]
            if rate and not (self.form.problem.hard and end):
                reach = (end - self.beta[j]) / rate
                if length is None or reach < length:
                    length, blocker, bound = reach, j, end
        if length is None:
            alpha = rationals(np.zeros(self.form.problem.n))
            alpha[self.form.slot[variables]] = abs(d)
            raise Unbounded(alpha)
        before = self.beta[variables]
        self.beta[variables] = self.rounded(before + length * d) if length else before
        if blocker is not None:
            self.beta[blocker] = bound
        self.g += product(self.hessian(variables), self.beta[variables] - before)
        return blocker

    def rounded(self, values: Array) -> Array:
        return values if self.K.exact else self.K.settle(np.array([arb(value) for value in values]))[0]

    def violator(self, last: int | None) -> tuple[int, fmpq] | None:
        """A variable that can lower the objective, and its slope. Keeping to the last one prevents cycles."""
        form, slopes = self.form, self.g
        if form.totals:
            leaders = {form.group[j]: j for j in self.basis}
            slopes = slopes - self.g[[leaders[k] for k in range(len(form.totals))]][form.group]
        rises = (self.beta < self.high) | (form.problem.hard & (form.sign > 0))
        falls = (self.beta > self.low) | (form.problem.hard & (form.sign < 0))
        gains = np.where(np.where(slopes < 0, rises, falls), abs(slopes), 0)
        gains[self.basis] = 0
        noise = self.negligible and self.negligible * (abs(self.beta).sum() + abs(form.p).max())
        j = last if last is not None and gains[last] > noise else int(gains.argmax())
        return (j, slopes[j]) if gains[j] > noise else None

    def run(self, deadline: float) -> None:
        """Make beta optimal over the first basis, then pivot until no violator is left."""
        form, j = self.form, None
        groups = np.arange(len(form.totals))

        def check_time() -> None:
            if time.monotonic() > deadline:
                raise ConvergenceError("exact pivoting ran out of time")

        while self.basis:
            d = self.follow(self.g[self.basis], np.zeros(len(groups), object))
            if (blocker := self.move(self.basis, d, fmpq(1))) is None:
                break
            self.basis.remove(blocker)
            check_time()
        while found := self.violator(j):
            check_time()
            j, slope = found
            way, variables = (1 if slope < 0 else -1), [*self.basis, j]
            force = way * self.hessian([j])[self.basis, 0]
            d = np.r_[self.follow(force, (way * (groups == form.group[j])).astype(object)), [fmpq(way)]]
            curvature = self.curvature(variables, d)
            blocker = self.move(variables, d, abs(slope) / curvature if curvature > 0 else None)
            if blocker not in (None, j):
                self.basis.remove(blocker)
            if blocker is None or (form.totals and form.group[j] not in form.group[self.basis]):
                self.basis.append(j)

    def curvature(self, variables: list[int], d: Array) -> Any:
        value = d @ product(self.hessian(variables)[variables], d)
        return value if value > self.negligible * abs(d).sum() ** 2 else fmpq(0)

    def answer(self) -> Answer:
        problem, beta = self.form.problem, self.beta
        if problem.hard:  # put the caps out of the way again
            lightest = rationals(problem.sample_weight[self.row].min())
            self.form = reduce(problem, Rationals(), 2 * abs(beta).max() / lightest + 1)
        if self.negligible:
            tiny = self.negligible * abs(beta).max()
            for bound in (self.form.low, self.form.high):
                beta = np.where(abs(beta - bound) <= tiny, bound, beta)
        if not problem.linear:
            return self.form.answer(beta, self.g, bits=self.K.bits)
        w = product(self.K.A[self.row].T, beta)
        origin = centre(problem)
        g = self.g if origin is None else self.g - rationals(origin) @ w
        return self.form.answer(beta, g, w=w, origin=origin, bits=self.K.bits)


def answer(problem: Problem, start: Array, bits: int, deadline: float) -> Answer:
    """The optimum, from a guess at alpha. Raises Unbounded if the hard margin has none."""
    with precision(bits):
        pivoting = Pivoting(problem, start, bits)
        pivoting.run(deadline)
        return pivoting.answer()
