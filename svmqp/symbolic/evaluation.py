"""The exact value of an expression on one small example. It shares no arithmetic with the provers."""

import math
import operator
from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from .expression import QUERY, VECTORS, Definitions, Expression, Relation, Symbol, look_up

Example = Mapping[str, Any]
"""Values by name: a list with an entry for each point, or one number or vector. "query" is the plain x."""

COMPARISONS = {"=": operator.eq, "≠": operator.ne, "≤": operator.le, "≥": operator.ge}
COMPARISONS |= {"≺": operator.lt, "≻": operator.gt}


class UndefinedError(ArithmeticError):
    """The value is not a rational number here: a division by zero, an irrational root, or sign(0)."""


def _root(value: Fraction) -> Fraction:
    root = Fraction(math.isqrt(abs(value.numerator)), math.isqrt(value.denominator))
    if root * root != value:
        raise UndefinedError
    return root


def _apply(operation: str, values: list[Any]) -> Any:
    if operation in ("invert", "sign") and values[0] == 0:
        raise UndefinedError
    match operation:
        case "add":
            return sum(values)
        case "multiply":
            return reduce(lambda a, b: a @ b if type(a) is type(b) is np.ndarray else a * b, values)
        case "invert":
            return 1 / values[0]
        case "sign":
            return values[0] / abs(values[0])
        case "sqrt":
            return _root(values[0])
    return {"max": max, "min": min}[operation](values)


class Evaluation:
    """Values on one example. `used` records each symbol that was needed, with its value."""

    def __init__(self, example: Example, definitions: Definitions) -> None:
        self.example = example
        self.definitions = definitions
        self.points = [str(k + 1) for k in range(len(example["y"]))]
        self.used: dict[Symbol, Any] = {}

    def value(self, expression: Expression, indices: Mapping[str, str]) -> Any:
        """A Fraction or an array of them, with `indices` giving the point that each letter means."""
        if isinstance(expression, Fraction):
            return expression
        if isinstance(expression, Symbol):
            return self._symbol(Symbol(expression.name, tuple(indices.get(k, k) for k in expression.indices)))
        if expression.operation == "sum":
            (body,) = expression.operands
            return sum(self.value(body, {**indices, expression.index: point}) for point in self.points)
        return _apply(expression.operation, [self.value(part, indices) for part in expression.operands])

    def holds(self, relation: Relation, indices: Mapping[str, str]) -> bool:
        """Whether a relation is true on this example."""
        left, right = self.value(relation.left, indices), self.value(relation.right, indices)
        comparable = np.shape(left) == np.shape(right) or relation.right == 0  # 0 is a vector too.
        return comparable and bool(np.all(COMPARISONS[relation.sign](left, right)))

    def _symbol(self, symbol: Symbol) -> Any:
        if symbol.name == "delta":
            return Fraction(len(set(symbol.indices)) == 1)
        if symbol not in self.used:
            given = self.example.get(symbol.name)
            absent = given is None or (symbol.indices and not isinstance(given, list))  # b_1 is not b.
            if absent and (found := look_up(symbol, self.definitions)):
                self.used[symbol] = self.value(*found)
            else:
                self.used[symbol] = self._given(symbol)
        return self.used[symbol]

    def _given(self, symbol: Symbol) -> Any:
        if symbol == Symbol("x", (QUERY,)):
            value = self.example.get("query")
        elif set(symbol.indices) <= set(self.points):
            value = reduce(lambda row, k: row[int(k) - 1], symbol.indices, self.example[symbol.name])
        else:
            value = None
        if value is None:
            raise UndefinedError
        return np.array([Fraction(entry) for entry in value]) if symbol.name in VECTORS else Fraction(value)


def show(value: Any) -> str:
    """A number as 1/2, a vector as (1/2, 3)."""
    return f"({', '.join(map(str, value))})" if np.ndim(value) else str(value)
