"""SMO on the standard form, for problems of any size.

`descend` is the whole method. Variables that sit safely at a bound are set aside; if the rest are too many
to hold their kernel matrix, a working set is taken from them; and on a matrix that is held, pair steps
alternate with Newton steps on the free variables, each given about as much time as the other.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from ..answer import Answer
from ..arithmetic import Floats
from ..kernels.loops import submatrix
from ..kernels.rows import Array, dense
from . import newton, pair_loop
from .standard_form import StandardForm
from .subproblem import Hessian, Subproblem

# These were chosen by timing. None changes the optimum, and halving or doubling one changes the time little.
NEWCOMERS = 768  # violators that join the free variables in a working set; 1 in 40 variables if that is more
WORST = 0.01  # the share of them that are the worst violators
SHRINK = 0.6  # variables are set aside if fewer than this share remain
# How far the violation is to fall before the level above looks again: after setting variables aside,
# on a working set, and in one run of pair steps.
SHRUNK_FALL, WORKING_FALL, STEP_FALL = 1e-3, 0.1, 0.05
NARROW = 200  # up to this many features, Newton steps are taken from X and not from its Gram matrix


@dataclass
class Search:
    """What all levels of one descent share. Work is counted in kernel entries, or steps of like cost."""

    budget: float
    entry: float  # the size of a kernel entry; 0 where the gradient comes from w
    base: float  # the size of the gradient's other terms
    objective: float
    squares: float  # |beta|^2
    progress: Callable[[float], None] | None
    tol: float = 0.0  # a relative gap this small ends the descent,
    roundings: float = 0.0  # and so does a KKT violation of this many rounding errors
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    @property
    def floor(self) -> float:
        return self.roundings * Floats.eps * (self.entry * abs(self.squares) ** 0.5 + self.base)


def answers(
    form: StandardForm, start: Array, tol: float, cache_size: float, progress: Callable[[float], None] | None
) -> Iterator[Answer]:
    """Ever better answers: to a gap of `tol`, then to the limit of rounding, where tol = 0 begins."""
    hessian, n = Hessian(form, cache_size), len(form.p)
    everything, beta = np.arange(n), form.feasible(start, Floats.eps)
    used = np.flatnonzero(beta)
    w = hessian.weights(used, beta[used])
    g = form.p + hessian.effect(everything, used, beta[used], w)
    whole = Subproblem(hessian, everything, beta, g, form.low, form.high, form.group, w)
    search = Search(
        budget=1e9 + 3000.0 * n * min(n, 5000),
        entry=0.0 if w is not None else abs(hessian.block(everything[:: 1 + n // 32])).max(),
        base=abs(g).max(),
        objective=beta @ (g + form.p) / 2,
        squares=float(beta @ beta),
        progress=progress,
    )
    stages = [(0.95 * tol, 16.0), (0.2 * tol, 16.0)] if tol else []
    for search.tol, search.roundings in [*stages, (0.0, 16.0), (0.0, 1.0)]:
        descend(whole, search, 0.0, search.tol)
        w = None if whole.dw is None else whole.dw.copy()
        yield form.answer(whole.beta, whole.gradient, w=w, origin=hessian.origin)
        if search.budget < 0:
            return


def descend(part: Subproblem, search: Search, eps: float, tol: float) -> None:
    """Improve `part` until its KKT violation is eps, or its gap `tol`, or no more progress is made."""
    least, before, stalls = np.inf, np.inf, 0
    while search.budget > 0 and stalls < 4:
        violations = part.violations()
        worst = violations.max()
        if not worst > max(eps, search.floor) or (tol and part.gap() <= tol * abs(search.objective)):
            return
        progressed = worst < 0.9 * least or before - search.objective > 1e-14 * abs(search.objective)
        least, before, stalls = min(least, worst), search.objective, 0 if progressed else stalls + 1
        search.budget -= 1e5 + 20 * len(part)

        near = np.flatnonzero(violations > -worst)
        if len(near) < SHRINK * len(part) and len(part) > 200:
            delegate(part, near, search, max(eps, worst * SHRUNK_FALL), 0.8 * tol)
        elif part.Q is not None:
            take_steps(part, search, max(eps, search.floor, worst * STEP_FALL))
        elif len(chosen := working_set(part, violations, search)) == len(part):
            part.Q = part.hessian.block(part.variables)
        else:
            delegate(part, chosen, search, max(eps, worst * WORKING_FALL), 0.0, hold=True)
            if search.progress:
                search.progress(part.gap() / max(abs(search.objective), part.gap(), 1e-300))


def delegate(
    part: Subproblem, chosen: Array, search: Search, eps: float, tol: float, *, hold: bool = False
) -> None:
    """Descend on the chosen variables alone, then bring the others' gradient up to date."""
    inner = part.split(chosen)
    if hold:
        inner.Q = part.hessian.block(inner.variables)
        search.budget -= len(inner) ** 2
    descend(inner, search, eps, tol)
    part.pair_work = inner.pair_work
    work = part.move(chosen, inner.beta, inner.dw, inner.gradient)
    search.budget -= work


def working_set(part: Subproblem, violations: Array, search: Search) -> Array:
    """The free variables, the worst violators, and a sample of the other violators.

    The worst violators crowd together, so a set of only those would leave most of the problem untouched.
    """
    free, capacity, effort = part.free, part.hessian.capacity, part.hessian.effort
    size = min(capacity, int(1.25 * free.sum()) + max(NEWCOMERS, len(part) // 40))
    # Working sets compute many entries several times. The dearer an entry, the sooner it pays to hold all.
    expected = size + np.count_nonzero(violations > 0) / 2 * part.beta.any()
    if len(part) <= min(capacity, max(1.4 * size, 3 * expected * effort / (effort + 2))):
        return np.arange(len(part))
    priority = np.where(violations > 0, search.random.random(len(part)), violations / abs(violations).max())
    if free.sum() < size * 0.9:
        priority[free] += 2
    worst = max(1, int((size - min(free.sum(), size // 2)) * WORST))
    priority[extremes(part, worst)] += 4
    return np.sort(np.argpartition(-priority, size - 1)[:size])


def extremes(part: Subproblem, count: int) -> Array:
    """In each group, the `count` variables that most want to rise, and those that most want to fall."""
    urges = np.where(part.beta < part.high, part.g, np.inf), np.where(part.beta > part.low, -part.g, np.inf)
    groups = [(start, end) for start, end in pairwise(part.ends) if start < end]
    return np.concatenate(
        [a + np.argpartition(u[a:z], min(count, z - a) - 1)[:count] for a, z in groups for u in urges]
    )


def take_steps(part: Subproblem, search: Search, eps: float) -> None:
    """Pair steps, and then a Newton step if they have cost as much as one would, or cannot go on."""
    assert part.Q is not None
    before, g_before = part.beta.copy(), part.g.copy()
    beta, g = before.copy(), g_before.copy()
    limit = max(200, min(2 * len(part), 10**8 // len(part)))  # soon enough back in Python for Ctrl-C
    run: Any = pair_loop.run if part.hessian.form.totals else pair_loop.run_singly
    if not part.hessian.compiled:
        run, limit = run.plain, len(part)
    steps = run(part.Q, g, beta, part.low, part.high, part.ends, eps, limit)
    moved = np.flatnonzero(beta != before)
    if (dw := part.hessian.weights(part.variables[moved], (beta - before)[moved])) is None:
        part.beta, part.g = beta, g
    else:
        part.move(moved, beta[moved], dw)
    work = steps * (100 + 0.5 * len(part)) * (1 if part.hessian.compiled else 100)
    part.pair_work += work
    search.budget -= work

    free = np.flatnonzero(part.free)
    cost = 2e5 + 8 * len(free) ** 2 + len(free) ** 3 / 120
    cost *= 2 if search.tol else 1  # a loose tolerance has no use for the last digits
    stuck = steps < limit and (not len(moved) or dw is not None)
    if stuck or (len(free) and part.pair_work > cost):
        take_newton_step(part, np.union1d(free, extremes(part, 1)) if stuck else free)
        if dw is not None:  # on unscaled data a long step leaves rounding errors that only a short one mends
            take_newton_step(part, np.union1d(np.flatnonzero(part.free), extremes(part, 1)))
        search.budget -= cost
        part.pair_work = 0.0
    search.objective += (part.beta - before) @ (part.g + g_before) / 2
    search.squares += part.beta @ part.beta - before @ before


def take_newton_step(part: Subproblem, free: Array) -> None:
    assert part.Q is not None
    hessian, form, variables = part.hessian, part.hessian.form, part.variables[free]
    group = part.group[free] if form.totals else None
    if hessian.X is not None and hessian.X.shape[1] <= NARROW:
        Z = np.c_[dense(hessian.X[hessian.row[variables]]), np.full(len(free), form.constant)]
        R = newton.factor_features(Z, form.ridge[variables], abs(part.beta).max())
    else:
        R = newton.factor_gram(submatrix(part.Q, free, free), centre=len(form.totals) == 1)
    beta, step = newton.newton_step(R, part.g[free], part.beta[free], part.low[free], part.high[free], group)
    part.move(free, beta, hessian.weights(variables, step))
