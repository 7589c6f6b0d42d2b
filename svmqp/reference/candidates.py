"""Answers in float64 for the judge to consider, the likeliest first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..answer import Answer
from ..arithmetic import Floats
from ..kernels.rows import Array
from ..problem import Problem
from ..solvers import features, interior, smo
from ..solvers.finish import finish
from ..solvers.standard_form import StandardForm, reduce
from . import separability

SMALL = 200  # up to this many rows a kernel's Gram matrix is factored, and nothing waits for Numba
MOST_FEATURES = 3000  # for the interior-point method, whose steps cost n d^2


@dataclass(frozen=True)
class Options:
    """The arguments of `solve` that the solvers see."""

    tol: float = 1e-9
    start: Array | None = None
    cache_size: float = 1000.0
    progress: Callable[[float], None] | None = None

    @property
    def finishing(self) -> bool:
        """Whether to go on to the active set. A looser tol than the default asks for speed."""
        return self.tol <= 1e-9


Solver = Callable[[StandardForm, Options], Iterator[Answer]]


def by_smo(form: StandardForm, options: Options) -> Iterator[Answer]:
    start = np.zeros(form.problem.multipliers) if options.start is None else options.start
    return smo.answers(
        form, start, 0 if options.finishing else options.tol, options.cache_size, options.progress
    )


def by_interior_point(form: StandardForm, options: Options) -> Iterator[Answer]:
    """The optimum on its active set; failing that, the last interior point."""
    space = features.Space(form.problem)
    conditions = interior.Conditions(form, space.Z)

    def answer(x: Array, alpha: Array, **parts: Any) -> Answer:
        beta = form.sign * alpha
        w, g = space.model(np.bincount(form.row, beta, form.problem.n), x)
        found = form.answer(beta, g[form.row] + form.p + form.ridge * beta, w=w, origin=space.origin, **parts)
        return replace(found, b=form.constant * x[-1]) if form.constant else found

    point = None
    for point in interior.iterates(conditions):
        if vertex := finish(conditions, point):
            found = answer(vertex.x, vertex.alpha)
            yield replace(found, doubt=max(vertex.doubt, doubt_in_f(space, found, vertex.dx)))
            return
    if point:
        yield replace(answer(point.x, point.alpha, interior=True), b=None, level=None)


def doubt_in_f(space: features.Space, answer: Answer, dx: Array) -> float:
    """The relative error in f and in b. A weight that is nothing beside |w| may meet a huge feature."""
    if space.columns is None or answer.w is None:
        return 0.0
    dw, df = space.model(np.zeros(space.problem.n), dx)
    origin = np.zeros(len(answer.w)) if space.origin is None else space.origin
    b = answer.b + answer.base - origin @ answer.w
    in_b = abs(origin) @ abs(np.asarray(dw)) / max(1, abs(b))
    return float(max(in_b, abs(df).max() / max(1, abs(space.X @ answer.w).max())))


def solvers(problem: Problem, options: Options) -> list[Solver]:
    """The solvers that suit a problem, the faster first."""
    n, width = problem.n, min(features.dimension(problem), max(problem.n, SMALL))
    fits = width <= MOST_FEATURES and (problem.linear or 32 * n * width <= options.cache_size * 2**20)
    if n <= SMALL or (fits and width <= (max(64, n / 4) if problem.linear else np.sqrt(8 * n))):
        return [by_interior_point, by_smo]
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
