"""A fitted model in one form, whichever library it came from."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..io.dataset import listing
from ..kernels import RBF, Kernel, Linear, Polynomial, Precomputed, Sigmoid
from ..kernels.rows import Array, Matrix

PARAMETERS = {
    "svc": ["C"],
    "nu_svc": ["nu"],
    "svr": ["C", "epsilon"],
    "nu_svr": ["C", "nu"],
    "one_class": ["nu"],
}


@dataclass(frozen=True, eq=False)
class Part:
    """One decision function, f(x) = sum_j coefficients_j K(x, vector j) + b, or <w, x> + b."""

    b: float
    positive: Any = None  # the class on the side f > 0
    negative: Any = None  # the other class; None for all the rest, and where there are no classes
    vectors: Any = None  # which of the model's support vectors it uses
    coefficients: Any = None
    w: Any = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Fitted:
    """A model's decision functions, the problem that it claims to solve, and its solver's stopping rule."""

    parts: list[Part]
    arguments: dict[str, Any]  # those of Problem, apart from the data and the kernel
    kernel: Kernel
    tol: float
    stops_on: str = "kkt_violation"  # or "gap" or "gradient"
    classes: Any = None
    class_weight: dict[Any, float] | None = None
    vectors: Matrix = None  # the support vectors, if the model holds them
    support: Array | None = None  # their rows, if it knows them
    counts_weighted_rows: bool = False  # `support` may count only the rows of positive weight
    notes: tuple[str, ...] = ()


def libsvm_kernel(name: str, degree: Any, gamma: Any, coef0: Any) -> Kernel:
    """A kernel by its name in LIBSVM or in scikit-learn."""
    match name:
        case "linear":
            return Linear()
        case "precomputed":
            return Precomputed()
        case "rbf":
            return RBF(gamma)
        case "sigmoid":
            return Sigmoid(gamma, coef0)
    return Polynomial(degree, gamma, coef0)


def check_labels(classes: Any, y: Any, weights: Array) -> None:
    """Refuse a y whose classes are not the model's. A model may leave out a class that has no weight."""
    if y is None:
        raise InputError("audit needs the labels y that the model was fitted to")
    known, found = np.asarray(classes).tolist(), list(dict.fromkeys(y.tolist()))
    if not set(y[weights > 0].tolist()) <= set(known) <= set(found):
        raise InputError(f"the model's classes are {listing(known)}, but y has {listing(found)}")
