"""Every case of the suite: the hard cases, planted ones, and changes that must leave the optimum as it is."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..kernels import RBF, Laplacian, Polynomial
from .case import TIERS, Case, hard_cases
from .planting import planted

PLANTED: dict[str, dict[str, Any]] = {
    "linear": {},
    "linear_small_C": {"C": 0.05, "d": 2},
    "linear_large_C": {"C": 20.0, "d": 8},
    "linear_weighted": {"weights": True},
    "linear_hard": {"C": np.inf, "d": 4},
    "rbf": {"kernel": RBF(0.3), "C": 2.0, "d": 2},
    "rbf_narrow": {"kernel": RBF(1.5), "C": 5.0, "d": 2},
    "rbf_small_C": {"kernel": RBF(0.2), "C": 0.75},
    "rbf_weighted": {"kernel": RBF(0.4), "weights": True},
    "rbf_hard": {"kernel": RBF(0.6), "C": np.inf},
    "poly": {"kernel": Polynomial(2, 0.5, 1.5)},
    "poly_cubic": {"kernel": Polynomial(3, 0.25, 0.5), "C": 3.0},
    "laplacian": {"kernel": Laplacian(0.4), "C": 2.0},
}


def all_cases(*, size: int = 48, seed: int = 0) -> list[Case]:
    """The suite's cases, tier by tier. The planted ones have `size` rows."""
    made = {
        name: replace(planted(size, seed=seed * len(PLANTED) + index, **options), name=f"planted_{name}")
        for index, (name, options) in enumerate(PLANTED.items())
    }
    cases = [*hard_cases(), *made.values()]
    for kernel in ("linear", "rbf"):
        hard = made[f"{kernel}_hard"]
        why = "A finite C that no multiplier reaches gives the hard margin's optimum."
        cases.append(variant(hard, "finite_C", why, {"C": float(np.ceil(4 * hard.alpha.max()))}))
        cases += [*moved(made[kernel]), *with_other_rows(made[kernel])]
    return sorted(cases, key=lambda case: TIERS.index(case.tier))


def variant(case: Case, name: str, why: str, changes: dict[str, Any], **optimum: Any) -> Case:
    """The case with `changes` to its problem, and what they do to its optimum."""
    return replace(
        case, name=f"{case.name}_{name}", why=why, problem=case.problem.replace(**changes), **optimum
    )


def moved(case: Case) -> Iterator[Case]:
    """The same rows in other coordinates, or with other names for the classes."""
    problem, b, d = case.problem, case.b_interval[0], case.problem.X.shape[1]

    def new_w(matrix: Any) -> Any:
        return None if case.w is None else case.w @ matrix

    why = "Swapping the labels negates f."
    yield variant(case, "flipped", why, {"y": -problem.y}, w=new_w(-np.eye(d)), b_interval=(-b, -b))

    shifted_b = b if case.w is None else b - 3 * case.w.sum()
    why = "Moving every row by one vector changes only b."
    yield variant(case, "shifted", why, {"X": problem.X + 3}, b_interval=(shifted_b, shifted_b))

    mirror = np.eye(d) - 2 / d
    yield variant(
        case, "reflected", "A reflection keeps all distances.", {"X": problem.X @ mirror}, w=new_w(mirror)
    )

    why = "Multiplying X by 4 is undone by dividing C by 16, or gamma under RBF."
    if isinstance(problem.kernel, RBF):
        yield variant(case, "scaled", why, {"X": 4 * problem.X, "kernel": RBF(problem.kernel.gamma / 16)})
    else:
        optimum = {"w": case.w / 4, "alpha": case.alpha / 16, "objective": case.objective / 16}
        yield variant(case, "scaled", why, {"X": 4 * problem.X, "C": problem.C / 16}, **optimum)

    wide = np.eye(d, d + 64)
    why = "Columns of zeros change nothing."
    yield variant(case, "zero_columns", why, {"X": problem.X @ wide}, w=new_w(wide), tier="degenerate")


def with_other_rows(case: Case) -> Iterator[Case]:
    """Rows reordered, dropped or repeated in ways that leave f as it is."""
    problem, alpha, every = case.problem, case.alpha, np.arange(case.problem.n)

    def rows(chosen: Any, **changes: Any) -> dict[str, Any]:
        return {"X": problem.X[chosen], "y": problem.y[chosen], "sample_weight": None} | changes

    order = np.argsort(problem.y, kind="stable")
    yield variant(case, "sorted", "The order of the rows does not matter.", rows(order), alpha=alpha[order])

    support = np.flatnonzero(alpha)
    yield variant(
        case, "support_only", "Only the support vectors matter.", rows(support), alpha=alpha[support]
    )

    why = "A weight of 2 at half the C is the same problem."
    yield variant(case, "doubled_weights", why, {"sample_weight": np.full(problem.n, 2), "C": problem.C / 2})

    why, twice = "Every row twice at half the C is the same problem.", np.r_[every, every]
    yield variant(
        case, "repeated", why, rows(twice, C=problem.C / 2), alpha=alpha[twice] / 2, tier="degenerate"
    )

    # A free row has |f| = 1, so its two copies have slacks 0 and 2, and their multipliers of C cancel in w.
    row = np.flatnonzero((alpha > 0) & (alpha < problem.C))[0]
    changes = rows(np.r_[row, row, every], y=np.r_[1, -1, problem.y])
    optimum = {"alpha": np.r_[problem.C, problem.C, alpha], "objective": case.objective + 2 * problem.C}
    why = "One point with both labels, on a margin, changes only the objective."
    yield variant(case, "contradiction", why, changes, tier="degenerate", **optimum)
