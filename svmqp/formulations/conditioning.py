"""The same problem in coordinates and units that suit a back end, and an answer's way back.

Each change is exact mathematics that holds for every formulation, right or wrong, so none can repair one.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.linalg import solve_triangular

from ..answer import Answer
from ..errors import TooLargeError
from ..kernels import Linear, Precomputed
from ..kernels.rows import Array, shifted, typical_row
from ..problem import Problem
from .features import EPS, MOST_DENSE, centred, factor, kernel_matrix

MOST_ROWS, MOST_VALUES = 150_000, 5_000_000  # of X, for the linear kernel


class CentredColumns:
    """For the linear kernel: X about a typical row, without the columns that are then zero."""

    def __init__(self, problem: Problem) -> None:
        self.width = problem.X.shape[1]
        self.origin = typical_row(problem.X) if problem.shift_invariant else None
        X = shifted(problem.X, self.origin)
        filled = (X != 0).sum(axis=0)
        self.columns = np.flatnonzero(filled) if filled.any() else np.arange(1)
        for size, most, what in [
            (problem.n, MOST_ROWS, "rows"),
            (filled.sum(), MOST_VALUES, "non-zero values"),
            (min(problem.n, len(self.columns)), MOST_DENSE, "in both rows and columns"),
        ]:
            if size > most:
                raise TooLargeError(f"a CVXPY route takes up to {most:,} {what}, not {size:,}")
        self.problem = problem.replace(X=X[:, self.columns])

    def restore(self, answer: Answer) -> Answer:
        w = np.zeros(self.width)
        w[self.columns] = answer.w
        return replace(answer, w=w, origin=self.origin)


class CentredKernel:
    """For other kernels: the Gram matrix of phi(x_i) - mean phi for a dual, and its factor for a primal."""

    def __init__(self, problem: Problem, *, primal: bool) -> None:
        K = kernel_matrix(problem)
        noise = 16 * EPS * abs(K).max()
        self.mean = K.mean(axis=0) if problem.shift_invariant else None
        K = K if self.mean is None else centred(K)
        if primal:
            L, self.basis = factor(K, noise)
            self.problem = problem.replace(X=L, kernel=Linear())
        else:
            self.problem = problem.replace(X=K, kernel=Precomputed())

    def restore(self, answer: Answer) -> Answer:
        if answer.w is None:
            beta = self.problem.coefficients(answer.alpha)
        else:  # the primal's own w, written as a sum over the basis
            beta, rank = np.zeros(self.problem.n), len(self.basis)
            beta[self.basis] = solve_triangular(self.problem.X[self.basis, :rank].T, answer.w[:rank])
            if self.mean is not None:
                beta -= beta.mean()
            answer = replace(answer, w=None, beta=beta)
        if self.mean is None or answer.b is None:
            return answer
        return replace(answer, b=answer.b - beta @ self.mean)


@dataclass(frozen=True)
class Units:
    """A unit for alpha and one for f. The objective's is their product, and w's the root of that."""

    alpha: float
    f: float
    centre: float = 0.0  # of the targets, for regression

    @classmethod
    def guess(cls, problem: Problem, *, hard: bool) -> "Units":
        """Units from the data alone."""
        X = problem.X
        trace = (X * X).sum() if problem.linear else abs(X.trace())
        square = trace / problem.n or 1.0  # the mean of K(x_i, x_i)
        alpha = 1 / square if hard else float(np.median(problem.bounds))
        if problem.regression:
            centre = float(np.median(problem.y))
            return cls(alpha, abs(problem.y - centre).mean() or 1.0, centre)
        return cls(alpha, 1.0 if problem.model == "svc" else alpha * square)

    def apply(self, problem: Problem) -> Problem:
        """The problem whose alpha and f are this one's, counted in these units."""
        length = np.sqrt(self.alpha / self.f)
        changes = {
            "X": problem.X * (length if problem.linear else length**2),
            "sample_weight": problem.sample_weight / self.alpha,
            "intercept_scaling": problem.intercept_scaling * length,
        }
        if problem.regression:
            changes |= {"y": (problem.y - self.centre) / self.f, "epsilon": problem.epsilon / self.f}
        return problem.replace(**changes)

    def restore(self, answer: Answer) -> Answer:
        units = dict.fromkeys(("b", "xi", "level"), self.f) | dict.fromkeys(("alpha", "mu"), self.alpha)
        units["w"] = np.sqrt(self.alpha * self.f)
        parts = {name: getattr(answer, name) for name in units}
        scaled = {name: value * units[name] for name, value in parts.items() if value is not None}
        return replace(answer, base=self.centre, **scaled)


def with_all_rows(answer: Answer, present: Array) -> Answer:
    """An answer on the rows of positive weight, with zeros for the others."""

    def padded(values: Array) -> Any:
        where = np.tile(present, len(values) // present.sum())  # regression has two values for each row
        full = np.zeros(len(where))
        full[where] = values
        return full

    parts = {name: getattr(answer, name) for name in ("alpha", "beta", "xi", "mu")}
    return replace(answer, **{name: padded(values) for name, values in parts.items() if values is not None})
