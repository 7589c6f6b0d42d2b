"""Small problems, solved exactly, as evidence for or against a claim."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from flint import arb

from ..kernels import RBF
from ..problem import Problem
from ..reference import solve_exact
from ..symbolic.evaluation import show
from ..symbolic.expression import Definitions
from .steps import Block, Table, holds_on

Data = tuple[list[list[Any]], list[int]]
Q: Data = [[0], [1], [2]], [-1, 1, 1]
_IN_BALLS = "Computed in ball arithmetic; each digit shown is correctly rounded."


def _python(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_python, value))}]"
    if isinstance(value, str):
        return f'Fraction("{value}")'
    return "math.inf" if value == math.inf else str(value)


def _exact(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_exact, value))
    return Fraction(value) if isinstance(value, str) else value


@dataclass(frozen=True)
class Solved:
    """What `latex` says of the exact optimum of a linear problem. Fractions are given as strings.

    L and H are the ends of b's interval, and e is the number of training errors. Where b is not unique,
    `b` picks one, which must be optimal.
    """

    data: Data
    C: int | float | str
    latex: str
    b: str = ""

    def _optimum(self) -> dict[str, Any]:
        X, y = _exact(self.data[0]), self.data[1]
        solution = solve_exact(Problem(X, y, C=_exact(self.C)))
        low, high = solution.b_interval
        b = Fraction(self.b) if self.b else solution.b
        errors = sum(label * (solution.w @ row + b) <= 0 for row, label in zip(X, y, strict=True))
        given = {"x": X, "y": y, "C": self.C}
        optimum = {"alpha": list(solution.alpha), "w": solution.w, "b": b, "unique": solution.alpha_unique}
        return given | optimum | {"L": low, "H": high, "e": int(errors)}

    def holds(self, definitions: Definitions) -> bool:
        """Whether it holds in rational arithmetic."""
        optimum = self._optimum()
        return optimum["L"] <= optimum["b"] <= optimum["H"] and holds_on(self.latex, optimum, definitions)

    def blocks(self) -> list[Block]:
        """Code that solves the problem, its result, and the facts."""
        optimum = self._optimum()
        code = f"X, y = {_python(self.data[0])}, {self.data[1]}\n"
        code += f"svmqp.solve_exact(svmqp.Problem(X, y, C={_python(self.C)}))"
        names = {"w": "w", "b": "b"} | ({"alpha": r"\alpha"} if optimum["unique"] else {})
        values = ", ".join(f"${symbol} = {show(optimum[name])}$" for name, symbol in names.items())
        note = f"Tested exactly on {'this' if self.b else 'the'} optimum: {values}."
        return [Block("code", code), Block("math", self.latex), Block("note", note)]


def _rounded(ball: arb, places: int) -> Decimal | None:
    """The decimal nearest to every number in the ball, if there is one."""
    digits = (ball * 10**places + arb(1) / 2).floor().unique_fmpz()
    return None if digits is None else Decimal(int(digits)).scaleb(-places)


def _sigmoid() -> list[list[Any]]:
    K11, K12, K22 = (arb(product).tanh() for product in (1, 2, 4))
    least = (K11 + K22 - ((K11 - K22) ** 2 + 4 * K12**2).sqrt()) / 2
    return [[_rounded(value, 3) for value in (K11, K12, K22, least, K11 + K22 - 2 * K12)]]


def _on_q(gamma: str, C: int) -> Any:
    return solve_exact(Problem(*Q, C=C, kernel=RBF(gamma=Fraction(gamma))))


def _wide_rbf() -> Iterator[list[Any]]:
    for C in (10, 50_000):
        yield [C, *(_rounded(score, 3) for score in _on_q("0.0001", C).decision_function(Q[0]))]


def _support_counts() -> Iterator[list[Any]]:
    for gamma in ("0.1", "10"):
        alpha = [arb(entry) for entry in _on_q(gamma, 1).alpha]
        decided = all(entry > 0 or entry.is_zero() for entry in alpha)
        count = sum(entry > 0 for entry in alpha) if decided else None
        yield [gamma, *(_rounded(entry, 3) for entry in alpha), count]


SIGMOID = Table(
    ["K_{11}", "K_{12}", "K_{22}", r"\lambda", r"\eta"],
    ["0.762 0.964 0.999 -0.091 -0.167"],
    _sigmoid,
    _IN_BALLS,
)
WIDE_RBF = Table(
    ["C", "f(0)", "f(1)", "f(2)"], ["10 0.997 0.999 1.001", "50000 -1.000 1.000 2.999"], _wide_rbf, _IN_BALLS
)
SUPPORT_COUNTS = Table(
    [r"\gamma", r"\alpha_1", r"\alpha_2", r"\alpha_3", r"\text{support vectors}"],
    ["0.1 1.000 1.000 0.000 2", "10 1.000 0.500 0.500 3"],
    _support_counts,
    _IN_BALLS,
)
