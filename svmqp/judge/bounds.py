"""Proved bounds on the optimum: D(alpha) <= optimum <= P(w, b), in arithmetic that accounts for rounding."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from .. import inputs
from ..answer import Answer
from ..arithmetic import Rationals, rational_seconds
from ..errors import InputError, TooLargeError
from ..problem import Problem, check_problem
from ..rational import fractions, rationals
from ..solution import Solution
from .measure import measure
from .mercer import prove_mercer
from .verdict import check_shapes

MOST_SECONDS = 300


@dataclass(frozen=True, repr=False)
class Certificate:
    """lower <= optimum <= upper, so the optimal w is within sqrt(2 (upper - lower)) of the candidate's."""

    lower: Fraction
    upper: Fraction | float  # inf where no rescaling of (w, b) meets a hard margin
    radius: float  # rounded up

    @property
    def width(self) -> float:
        """(upper - lower) / max(|lower|, |upper|)."""
        if isinstance(self.upper, float):
            return math.inf
        return float((self.upper - self.lower) / (max(abs(self.lower), abs(self.upper)) or 1))

    def __repr__(self) -> str:
        bounds = f"{float(self.lower):.17g} <= optimum <= {float(self.upper):.17g}"
        return f"Certificate({bounds}, w within {self.radius:.2e})"


def certify(problem: Problem, alpha: Any = None, b: Any = None, w: Any = None) -> Certificate:
    """Proved bounds on the optimum from any candidate, good or bad: a Solution, or alpha, b and w.

    alpha is first made exactly feasible. A missing w is summed from alpha, a missing b is the best for w,
    and without alpha the lower bound is that of alpha = 0.
    """
    check_problem(problem)
    if isinstance(solution := getattr(alpha, "rounded", alpha), Solution):  # also that of solve_exact
        if b is not None or w is not None:
            raise InputError("a solution brings its own b and w; give either it, or alpha, b and w")
        answer = solution.answer
    elif alpha is None and w is None:
        raise InputError("certify needs a Solution, alpha or w")
    else:
        alpha = np.zeros(problem.multipliers) if alpha is None else alpha
        answer = Answer(exactly("alpha", alpha), exactly("b", b), exactly("w", w))
    check_shapes(problem, answer)
    if (seconds := rational_seconds(problem, (answer.alpha != 0).sum())) > MOST_SECONDS:
        raise TooLargeError(f"a proof would take about {seconds:.0f} s here; the limit is {MOST_SECONDS} s")
    prove_mercer(problem)

    m = measure(problem, answer, Rationals(answer.bits or 128))
    lower, upper = fractions(m.dual().lower), fractions(m.primal().upper)
    if problem.hard and not (m.excess - m.noise > -1)[~m.statement.boxed].all():
        return Certificate(lower, math.inf, math.inf)
    # The bound holds for the rescaled w, which is (stretch - 1) |w| from the candidate's own.
    moved = fractions((m.stretch - 1) ** 2 * m.weights.ww.upper)
    radius = root_above(2 * (upper - lower)) + root_above(moved)
    return Certificate(lower, upper, math.nextafter(radius, math.inf) if moved else radius)


def exactly(name: str, values: Any) -> Any:
    if values is None:
        return None
    inputs.floats(name, values)
    return rationals(values)


def root_above(square: Fraction) -> float:
    """A float that is no less than the square root."""
    return math.nextafter(math.sqrt(math.nextafter(float(square), math.inf)), math.inf) if square else 0.0
