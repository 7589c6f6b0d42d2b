"""A problem with its known optimum, and the JSON form of both."""

import json
from dataclasses import asdict, dataclass
from importlib.resources import files
from typing import Any

import numpy as np
from scipy import sparse

from ..errors import IndefiniteKernelError, InputError, NotSeparableError
from ..kernels import RBF, Laplacian, Linear, Polynomial, Sigmoid
from ..kernels.rows import dense
from ..problem import Problem
from ..reference import solve

VERSION = 1
TIERS = ("basic", "degenerate", "ill-conditioned")
KERNELS = {kernel.name: kernel for kernel in (Linear, Polynomial, RBF, Laplacian, Sigmoid)}
EXPECTED = ("status", "objective", "w", "b_interval", "alpha", "alpha_unique")


@dataclass(frozen=True, eq=False, repr=False)
class Case:
    """A two-class problem and its optimum.

    `status` is "optimal", or says why there is no optimum: "not_separable" or "not_psd". `w` is there for
    the linear kernel. `alpha` is one optimal alpha; a linear case leaves it out if there are others.
    """

    name: str
    tier: str
    why: str
    problem: Problem
    status: str = "optimal"
    objective: Any = None
    w: Any = None
    b_interval: Any = None
    alpha: Any = None
    alpha_unique: bool | None = None

    def __repr__(self) -> str:
        return f"Case({self.name}: {self.problem})"

    def record(self) -> dict[str, Any]:
        """The case as JSON values."""
        known = {
            key: np.asarray(value).tolist() for key in EXPECTED if (value := getattr(self, key)) is not None
        }
        about = {"version": VERSION, "name": self.name, "tier": self.tier, "why": self.why}
        return about | problem_record(self.problem) | {"expect": known}


def problem_record(problem: Problem) -> dict[str, Any]:
    """The problem as JSON values. JSON has no infinity, so the hard margin's C is the text "inf"."""
    parameters = {
        key: value if key == "degree" else float(value) for key, value in asdict(problem.kernel).items()
    }
    return {
        "version": VERSION,
        "X": dense(problem.X).tolist(),
        "y": problem.y.astype(int).tolist(),
        "C": "inf" if problem.hard else problem.C,
        "kernel": {"name": problem.kernel.name, **parameters},
        "sample_weight": problem.sample_weight.tolist(),
    }


def from_record(record: dict[str, Any]) -> Case:
    """The inverse of `Case.record`."""
    parameters, known = dict(record["kernel"]), dict(record["expect"])
    kernel = KERNELS[parameters.pop("name")](**parameters)
    problem = Problem(record["X"], record["y"], float(record["C"]), kernel, record.get("sample_weight"))
    for key, kind in (("w", np.array), ("alpha", np.array), ("b_interval", tuple)):
        if key in known:
            known[key] = kind(known[key])
    return Case(record["name"], record["tier"], record["why"], problem, **known)


def hard_cases() -> list[Case]:
    """Small problems that each trip some kind of solver, with their exact answers rounded to float64.

    >>> {case.name: case for case in hard_cases()}["b_interval"].b_interval
    (-1.0, 0.25)
    """
    text = files(__package__).joinpath("hard_cases.json").read_text(encoding="utf-8")
    return [from_record(record) for record in json.loads(text)["cases"]]


def solved(problem: Problem, name: str) -> Case:
    """A case made of any problem, whose optimum comes from `solve`."""
    if not problem.classic or problem.kernel.name not in KERNELS:
        raise InputError(
            f"the suite takes the classic problem with a kernel among {', '.join(KERNELS)}: {problem}"
        )
    if sparse.issparse(problem.X):
        problem = problem.replace(X=dense(problem.X))
    about = name, "own", "A problem of your own.", problem
    try:
        best = solve(problem)
    except NotSeparableError:
        return Case(*about, status="not_separable")
    except IndefiniteKernelError:
        return Case(*about, status="not_psd")
    return Case(*about, objective=best.objective, w=best.w, b_interval=best.b_interval, alpha=best.alpha)
