"""What a route hands to the judge."""

from dataclasses import dataclass
from typing import Any

from .kernels.rows import Array


@dataclass(frozen=True, eq=False)
class Answer:
    """A route's own values, unjudged. What is None the judge derives, and reports as derived.

    The numbers are float64, or rationals where `bits` is set.
    """

    alpha: Array  # one for each row; for regression all alpha_i, then all alpha*_i
    b: Any = None
    w: Array | None = None  # for the linear kernel
    beta: Array | None = None  # for other kernels, a primal route's own w = sum beta_i phi(x_i)
    origin: Array | None = None  # for the linear kernel, b belongs to f(x) = <w, x - origin> + b
    base: float = 0.0  # for regression, b is measured from this, so that an offset in y costs no digits
    level: Any = None  # the variable of the nu models: rho for nu_svc, minus epsilon for nu_svr
    xi: Array | None = None
    mu: Array | None = None  # the multipliers of xi >= 0
    interior: bool = False  # multipliers come near their bounds but never equal them
    doubt: float = 0.0  # the solver's own estimate of the relative error in w, b, f and alpha
    bits: int = 0  # the working precision for kernels that have no rational values
