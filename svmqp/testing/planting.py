"""Problems built backwards from their optimum, so that the answer owes nothing to any solver.

KKT is sufficient: rows with 0 < alpha_i < C_i must have y_i f(x_i) = 1, rows at C_i less, and rows at 0 more.
"""

from typing import Any

import numpy as np

from ..errors import InputError
from ..inputs import check_number, check_whole
from ..kernels import Kernel, Linear
from ..kernels.rows import Array
from ..problem import Problem
from .case import Case

MOST_VALUES = 10**8
CORE = 40  # the most support vectors of a planted kernel problem
CLEAR = 0.05  # how far every margin and multiplier stays from changing its kind

Plan = tuple[Array, Array, Array, Array, float]  # X, y, sample_weight, alpha, b


def planted(
    n: int,
    d: int = 3,
    *,
    C: float = 1.0,
    kernel: Kernel = Linear(),  # noqa: B008 (frozen)
    weights: bool = False,
    seed: int = 0,
) -> Case:
    """A case of n >= 8 rows and d features whose optimum is known by construction, to within rounding.

    >>> planted(1000, 5, C=10).problem
    Problem(1000 rows × 5 features, linear kernel, C = 10)
    """
    d = check_whole("d", d, least=1)
    most = MOST_VALUES // d
    n = int(
        check_number("n", n, f"a whole number from 8 to {most:,}", lambda n: 8 <= n <= most and n == int(n))
    )
    check_number("seed", seed, "a whole number >= 0", lambda seed: seed >= 0 and seed.is_integer())
    random = np.random.default_rng(int(seed))
    shape = Problem(random.normal(size=(8, d)), [-1, 1] * 4, C, kernel)  # checks both, and settles gamma
    if not shape.kernel.valid:
        raise InputError(f"an optimum can be planted only under a semidefinite kernel, not {kernel}")
    for trial in range(200):
        weight = random.choice([0.5, 1.0, 2.0], n) if weights else np.ones(n)
        if shape.linear:
            plan = linear_plan(shape, weight, random)
        else:
            plan = kernel_plan(shape, weight, random, copies=trial > 50)
        if plan:
            order = random.permutation(n)
            X, y, weight, alpha = (part[order] for part in plan[:4])
            problem = shape.replace(X=X, y=y, sample_weight=weight)
            return known(problem, alpha, plan[4], f"planted_{n}x{d}_{seed}")
    raise InputError(f"no optimum could be planted for C = {C:g} and the kernel {kernel} on normal data")


def known(problem: Problem, alpha: Array, b: float, name: str) -> Case:
    support = np.flatnonzero(alpha)
    beta, X = (alpha * problem.y)[support], problem.X[support]
    w = beta @ X if problem.linear else None
    squared_norm = beta @ problem.kernel(X, X) @ beta if w is None else w @ w
    objective = float(alpha.sum() - squared_norm / 2)
    why = "Built backwards from its optimum."
    return Case(name, "basic", why, problem, objective=objective, w=w, b_interval=(b, b), alpha=alpha)


def linear_plan(shape: Problem, weight: Array, random: Any) -> Plan | None:
    """Choose alpha and each row's margin; then place the rows so that sum alpha_i y_i x_i = w."""
    n, d, C = len(weight), shape.X.shape[1], 1.0 if shape.hard else shape.C
    # The rows are `free` ones on the margin, `pairs` of bounded ones inside it, and the rest outside.
    free, pairs = max(2, min(d, n // 4)), 0 if shape.hard else n // 6
    support = free + 2 * pairs
    y = np.r_[np.resize([1.0, -1.0], support), random.choice([1.0, -1.0], n - support, p=[0.3, 0.7])]
    weight[free + 1 : support : 2] = weight[free:support:2]  # bounded rows balance in pairs
    share = random.uniform(0.2, 0.8, free) * weight[:free]
    for side in (y[:free] > 0, y[:free] < 0):
        share[side] *= min(1, share[~side].sum() / share[side].sum())
    alpha = C * np.r_[share, weight[free:support], np.zeros(n - support)]
    inside, outside = random.uniform(-0.4, 1 - CLEAR, 2 * pairs), random.uniform(1 + CLEAR, 3, n - support)
    margin, b = np.r_[np.ones(free), inside, outside], random.choice([-1, 1]) * random.uniform(0.3, 1.5)
    if (squared_norm := alpha @ margin) < CLEAR * alpha.sum():
        return None
    # Along w, each row stands at its margin. Across w, the support vectors' weighted sum is made to vanish.
    direction = random.normal(size=d)
    direction /= np.linalg.norm(direction)
    across = random.normal(size=(n, d))
    across -= np.outer(across @ direction, direction)
    across[:support] -= np.outer(y[:support], (alpha * y) @ across / alpha.sum())
    return (np.outer(y * margin - b, direction) + across) / np.sqrt(squared_norm), y, weight, alpha, float(b)


def kernel_plan(shape: Problem, weight: Array, random: Any, *, copies: bool) -> Plan | None:
    """Choose support vectors that are consistent; then draw the other rows from beyond their margins.

    Under some kernels hardly any point lies there. With `copies`, the other rows repeat the free ones.
    """
    n, d = len(weight), shape.X.shape[1]
    X = random.normal(size=(min(CORE, 2 * n // 3), d))
    y = np.where(X[:, 0] ** 2 + X[:, -1] + random.normal(size=len(X)) / 2 > 0.8, 1.0, -1.0)
    found = consistent(shape.kernel(X, X), y, shape.C * weight[: len(X)])
    if found is None:
        return None
    kept, beta, b = found
    rows, missing = [(X[kept], y[kept])], n - len(kept)
    if copies:
        repeated = random.choice(kept[abs(beta) < shape.C * weight[kept]], missing)
        rows, missing = [*rows, (X[repeated], y[repeated])], 0
    while missing:
        drawn = random.normal(size=(2000, d))
        f = shape.kernel(drawn, X[kept]) @ beta + b
        beyond = np.flatnonzero(abs(f) > 1 + CLEAR)
        if len(beyond) < 20:
            return None
        rows.append((drawn[beyond[:missing]], np.sign(f[beyond[:missing]])))
        missing -= len(rows[-1][1])
    X, y = map(np.concatenate, zip(*rows, strict=True))
    return X, y, np.r_[weight[kept], weight[len(kept) :]], np.r_[abs(beta), np.zeros(n - len(kept))], b


def consistent(K: Array, y: Array, bounds: Array) -> tuple[Array, Array, float] | None:
    """Rows that are all support vectors of their own problem, with beta = y alpha and b.

    Every row starts on its margin. One at a time, a row that cannot stay there is put at its bound, and
    one that fits neither place is left out of the data.
    """
    free, bounded = np.ones(len(y), bool), np.zeros(len(y), bool)
    while free.any():
        beta, ones = np.where(bounded, y * bounds, 0.0), np.ones((1, free.sum()))
        system = np.block([[K[np.ix_(free, free)], ones.T], [ones, 0.0]])
        if np.linalg.cond(system) > 1e4:
            free[np.flatnonzero(free)[-1]] = False
            continue
        solution = np.linalg.solve(system, np.r_[(y - K @ beta)[free], -beta.sum()])
        beta[free], b = solution[:-1], float(solution[-1])
        alpha = y * beta
        misfit = (free & (alpha <= CLEAR * abs(alpha).mean())) | (bounded & (y * (K @ beta + b) > 1 - CLEAR))
        if (fill := np.where(free, alpha / bounds, 0)).max() > 1 - CLEAR:
            free[fill.argmax()], bounded[fill.argmax()] = False, True
        elif misfit.any():
            row = np.where(misfit, alpha, np.inf).argmin()
            free[row] = bounded[row] = False
        else:
            kept = np.flatnonzero(free | bounded)
            return kept, beta[kept], b
    return None
