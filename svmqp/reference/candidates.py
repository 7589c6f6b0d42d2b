"""Answers in float64 for the judge to consider, the likeliest first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..answer import Answer
from ..arithmetic import Floats
from ..kernels.matrix import KernelMatrix
from ..kernels.rows import Array, shifted, typical_row
from ..problem import Problem
from ..solvers import features, interior
from ..solvers.finish import finish
from ..solvers.standard_form import StandardForm, reduce
from . import separability

SMALL = 200  # up to this many rows a kernel's Gram matrix is factored, and nothing waits for Numba
MOST_FEATURES = 3000  # for the interior-point method, whose steps cost n d^2


@dataclass(frozen=True)
class Options:
    tol: float
    start: Array | None = None
    cache_size: float = 1000.0
    progress: Callable[[float], None] | None = None

    @property
    def finishing(self) -> bool:
        """Whether to go on to the active set. A looser tol than the default asks for speed."""
        return self.tol <= 1e-9


Solver = Callable[[StandardForm, Options], Iterator[Answer]]


def by_smo(form: StandardForm, options: Options) -> Iterator[Answer]:
    from ..solvers import smo  # loads Numba

    start = np.zeros(2 * form.problem.n) if options.start is None else options.start
    return smo.answers(
        form, start, 0 if options.finishing else options.tol, options.cache_size, options.progress
    )


def by_interior_point(form: StandardForm, options: Options) -> Iterator[Answer]:
    """The optimum on its active set; failing that, the last interior point."""
    problem = form.problem
    origin = typical_row(problem.X) if problem.linear and problem.shift_invariant else None
    X, K = shifted(problem.X, origin), None
    if problem.linear and len(columns := features.used_columns(X)) <= max(problem.n, SMALL):
        Z = X if len(columns) == X.shape[1] else X[:, columns]
    else:
        K = KernelMatrix(problem.kernel, X, X).block(*[np.arange(problem.n)] * 2)
        Z = features.gram_factor(K, centre=problem.shift_invariant)
    conditions = interior.Conditions(form, Z[form.row])

    def answer(x: Array, alpha: Array, **parts: float) -> Answer:
        beta, w = form.sign * alpha, None
        if K is None:
            w = np.zeros(X.shape[1])
            w[columns] = x[: len(columns)]
        elif problem.linear:
            w = np.bincount(form.row, beta, problem.n) @ X
        g = K @ np.bincount(form.row, beta, problem.n) if w is None else X @ w  # type: ignore[operator]
        found = form.answer(beta, g[form.row] + form.p + form.ridge * beta, w=w, origin=origin, **parts)
        return replace(found, b=form.constant * x[-1]) if form.constant else found

    point = None
    for point in interior.iterates(conditions):
        if vertex := finish(conditions, point):
            yield answer(vertex.x, vertex.alpha, doubt=vertex.doubt)
            return
    if point:
        yield replace(answer(point.x, point.alpha), b=None, level=None, interior=True)


def solvers(problem: Problem, options: Options) -> list[Solver]:
    """The solvers that suit a problem, the faster first."""
    n = problem.n
    width = len(features.used_columns(problem.X)) if problem.linear else n
    if n <= SMALL or (problem.linear and width <= min(max(64, n / 4), MOST_FEATURES)):
        return [by_interior_point, by_smo]
    fits = min(width, n) <= MOST_FEATURES and 32 * n * min(width, n) <= options.cache_size * 2**20
    return [by_smo, by_interior_point] if fits else [by_smo]


def candidates(problem: Problem, solver: Solver, options: Options) -> Iterator[Answer]:
    """A solver's answers. The hard margin is the soft one at a C that no multiplier reaches."""
    if not problem.hard:
        yield from solver(reduce(problem, Floats()), options)
        return
    separability.refuse_contradictions(problem)
    for C in separability.rising_costs(problem):
        for answer in solver(reduce(problem, Floats(), C), options):
            if (answer.alpha > 0.5 * C * problem.sample_weight).any():
                separability.refuse_overlap(problem, answer.alpha)
                break
            yield answer
        else:
            return
