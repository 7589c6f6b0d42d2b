"""The problems behind one `fit`: one for each pair of classes, or else a single one."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from ..errors import ConvergenceError, SvmqpError
from ..kernels import Precomputed
from ..kernels.rows import Array, Matrix
from ..problem import Problem
from ..reference import solve
from ..solution import Solution
from ..threads import spread

THREADED_ROWS = 1000  # a smaller problem spends its time in Python, where threads only take turns


@dataclass(frozen=True, eq=False)
class Part:
    """One problem's rows among the training data, and their labels or targets."""

    rows: Array
    y: Array | None
    name: str = ""


@dataclass(frozen=True, eq=False)
class Training:
    """The data are held once. With k classes, the pairs' own problems would hold them k - 1 times."""

    X: Matrix
    weights: Array
    parts: list[Part]
    arguments: dict[str, Any]  # those of Problem that all parts share
    outcomes: list["Outcome"] = field(default_factory=list)

    def problem(self, part: Part) -> Problem:
        """The problem on the rows of `part`."""
        if len(part.rows) == len(self.weights):
            X = self.X
        elif isinstance(self.arguments["kernel"], Precomputed):
            X = self.X[np.ix_(part.rows, part.rows)]
        else:
            X = self.X[part.rows]
        return Problem(X, part.y, sample_weight=self.weights[part.rows], **self.arguments)

    def run(self, previous: "Training | None", **options: Any) -> None:
        """Solve every part, each from its outcome in `previous` if that had parts of the same sizes."""
        sizes = [len(part.rows) for part in self.parts]
        starts: list[Any] = [None] * len(sizes)
        if previous and sizes == [len(part.rows) for part in previous.parts]:
            growth = self.arguments.get("C", 1.0) / previous.arguments.get("C", 1.0)
            starts = [outcome.guess(growth) for outcome in previous.outcomes]

        def work(index: int) -> Outcome:
            try:
                return outcome_of(self.problem(self.parts[index]), start=starts[index], **options)
            except SvmqpError as error:
                if len(sizes) > 1:
                    error.args = (f"{self.parts[index].name}: {error}",)
                raise

        indices = range(len(sizes))
        self.outcomes.extend(spread(work, indices) if max(sizes) >= THREADED_ROWS else map(work, indices))

    @cached_property
    def solutions(self) -> tuple[Solution, ...]:
        """Each outcome, joined to its problem again."""
        pairs = zip(self.parts, self.outcomes, strict=True)
        return tuple(replace(outcome.solution, problem=self.problem(part)) for part, outcome in pairs)


@dataclass(frozen=True, eq=False)
class Outcome:
    """f(x) = sum beta_i K(x_i, x) + b in LIBSVM's scale, and the solution that it came from."""

    beta: Array
    b: float
    w: Matrix  # a sparse row, or None: with many classes of text, most of each pair's w is zero
    rounds: int
    summary: str
    any_bounded: bool
    solution: Solution  # without its problem

    def guess(self, growth: float) -> Array:
        """A start for C times `growth`. Multipliers follow C until none is bounded, and then stand still."""
        alpha = self.solution.answer.alpha.astype(float)
        return alpha * growth if self.any_bounded and np.isfinite(growth) else alpha


def outcome_of(problem: Problem, *, max_iter: int, **options: Any) -> Outcome:
    """Solve in at most `max_iter` rounds, or in any number if it is -1."""
    rounds = 0

    def count(_gap: float = 1.0) -> None:
        nonlocal rounds
        if rounds == max_iter:
            raise ConvergenceError(f"max_iter = {max_iter} rounds were not enough; -1 lifts the limit")
        rounds += 1

    count()
    solution = solve(problem, progress=count, **options)
    margin = solution.rho or 1.0  # LIBSVM rescales nu-SVC so that its margin is 1
    return Outcome(
        beta=solution.beta / margin,
        b=solution.b / margin,
        w=None if solution.w is None else sparse.csr_array(solution.w[None] / margin),
        rounds=rounds,
        summary=repr(solution),
        any_bounded=bool(solution.bounded.any()),
        solution=replace(solution, problem=None),  # type: ignore[arg-type]
    )
