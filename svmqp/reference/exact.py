"""`solve_exact`: the optimum in fractions, or in balls that are proved to contain it."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from ..arithmetic import Rationals, rational_seconds
from ..errors import ConvergenceError, InputError, NotSeparableError, TooLargeError
from ..inputs import as_written
from ..judge import OptimalSet, check_mercer
from ..judge.enclosure import enclose
from ..judge.mercer import prove_mercer
from ..kernels.rows import Array
from ..problem import Problem, check_problem
from ..rational import MOST_CELLS, fractions, precision, rationals
from ..solution import Solution
from .automatic import automatic, cost, own_optimal_set, pivoted
from .candidates import Options

MOST_ROWS, MOST_SECONDS = 100_000, 300.0


@dataclass(frozen=True, eq=False, repr=False)
class ExactSolution:
    """The fields of a Solution as Fractions. Under RBF and Laplacian kernels they are `flint.arb` balls,
    which contain the values of one optimum. `rounded` is the same solution in floats."""

    rounded: Solution
    alpha: Array
    b: Any
    w: Array | None
    xi: Array
    objective: Any
    gap: Any
    b_interval: tuple[Any, Any]
    radius: Any = 0  # how far w may be from that of `rounded`

    @property
    def problem(self) -> Problem:
        return self.rounded.problem

    @property
    def support(self) -> Array:
        return self.rounded.support

    @property
    def alpha_unique(self) -> bool:
        return self.rounded.alpha_unique

    def decision_function(self, X: Any) -> Array:
        """f(x) at each row of X, which may hold Fractions, in fractions or balls."""
        points, bits = self.problem.read(X), self.rounded.answer.bits
        written = as_written(X) if points.ndim == 2 else None
        values, errors = self.rounded.evaluate(points if written is None else written, Rationals(bits))
        if not self.problem.kernel.radial:
            return fractions(values)
        with precision(bits):
            shift = self.b - self.rounded.answer.b + arb(0, self.radius)
            return np.array(
                [arb(value) + arb(0, error) + shift for value, error in zip(values, errors, strict=True)]
            )

    def predict(self, X: Any) -> Array:
        return self.rounded.predict(X)

    def __repr__(self) -> str:
        def show(value: Any) -> str:
            if isinstance(value, np.ndarray):
                return f"({', '.join(map(show, value[:12]))}{', ...' * (len(value) > 12)})"
            if isinstance(value, arb):
                return value.str(20)
            return str(value) if value.denominator < 10**30 else f"{float(value):.17g}..."

        shown = {"w": self.w, "b": self.b, "alpha": self.alpha, "objective": self.objective}
        return f"ExactSolution({', '.join(f'{k} = {show(v)}' for k, v in shown.items() if v is not None)})"


def solve_exact(problem: Problem) -> ExactSolution:
    """The optimum in Fractions, with the KKT conditions checked by equality; for RBF and Laplacian, in balls.

    A float is taken at its binary value, and a Fraction at its own.

    >>> solve_exact(Problem([[3, 3], [4, 3], [1, 1]], [1, 1, -1], C=float("inf")))
    ExactSolution(w = (1/2, 1/2), b = -2, alpha = (1/4, 0, 1/4), objective = 1/4)
    """
    check_problem(problem)
    if problem.kernel.name == "sigmoid":
        check_mercer(problem)
    if problem.kernel.name == "sigmoid" or (problem.kernel.radial and not problem.classic):
        raise InputError(f"with the {problem.kernel.name} kernel, this model has no exact solution in svmqp")
    if problem.n > MOST_ROWS or rational_seconds(problem, 1) > MOST_SECONDS:
        raise TooLargeError(f"solve_exact takes up to {MOST_ROWS:,} rows and {MOST_CELLS:,} values of X")
    prove_mercer(problem)
    try:
        guess = automatic(problem, Options())
    except NotSeparableError:
        if "X" not in problem.written and not problem.kernel.tabulated:
            raise
        guess = None  # that was said of values rounded to float64
    except ConvergenceError:
        guess = None
    if (seconds := cost(problem, guess)) > MOST_SECONDS:
        raise TooLargeError(
            f"exact solving would take about {seconds:.0f} s here; the limit is {MOST_SECONDS:g} s"
        )

    try:
        for candidate in pivoted(problem, guess, 1e-9, MOST_SECONDS):
            solution = replace(candidate, describe=own_optimal_set)
            if found := (in_balls if problem.kernel.radial else in_fractions)(solution):
                return found
    except ConvergenceError as error:
        raise ConvergenceError(str(error), guess) from None
    raise ConvergenceError("the optimality of the answer could not be proved", guess)


def in_fractions(solution: Solution) -> ExactSolution | None:
    """The solution, if alpha is feasible and P = D."""
    optima: OptimalSet = solution.optimal_set
    m, answer = optima.measured, solution.answer
    if (m.alpha != m.feasible).any() or m.stretch != 1 or m.primal().value != m.dual().value:
        return None
    b = m.b if answer.origin is None else m.b - rationals(answer.origin) @ answer.w
    low, high = optima.offsets
    ends = -np.inf if low is None else fractions(b + low), np.inf if high is None else fractions(b + high)
    w = None if answer.w is None else fractions(answer.w)
    xi, objective = fractions(np.maximum(-m.excess, 0)), fractions(m.primal().value)
    return ExactSolution(solution, fractions(m.alpha), fractions(b), w, xi, objective, Fraction(0), ends)


def in_balls(solution: Solution) -> ExactSolution | None:
    found = enclose(solution.optimal_set.measured, solution.answer.bits)
    return ExactSolution(solution, w=None, **found) if found else None
