"""Expressions in numbers, indexed symbols and sums over the sample.

An index is a point's number ("1"), a free letter ("j"), a summed letter ("#i"), or QUERY.
A product holds at most two vectors, and with two it is their inner product. K(x_i, x_j) is held as
the inner product of x_i and x_j: a polynomial identity in the inner products of vectors of any
dimension holds for every symmetric K.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

VECTORS = frozenset({"x", "w", "v", "z"})
QUERY = "new"
"""The index of the plain x in f(x), which is not a training point."""


@dataclass(frozen=True)
class Symbol:
    """A letter with its indices. `lifted` marks an x that was written inside phi or K."""

    name: str
    indices: tuple[str, ...] = ()
    position: int = field(default=0, compare=False)
    lifted: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Apply:
    """add, multiply, invert, sqrt, max, min, sign, derivative, or sum over `index`, of the operands."""

    operation: str
    operands: tuple["Expression", ...]
    index: str = ""

    @cached_property
    def size(self) -> int:
        """The number of operations in one evaluation on four points."""
        return 1 + sum(map(size, self.operands)) * (4 if self.index else 1)


Expression = Fraction | Symbol | Apply


class Relation(NamedTuple):
    """left = right, or one of ≠ ≤ ≥ and the strict ≺ ≻."""

    left: Expression
    sign: str
    right: Expression


Definitions = Mapping[Symbol, Expression]
"""What symbols stand for. The indices of a key are its parameters."""


def size(expression: Expression) -> int:
    """A bound on the work of evaluating an expression, and on the length of its value."""
    if isinstance(expression, Apply):
        return expression.size
    return 1 if isinstance(expression, Symbol) else len(str(expression))


def add(*terms: Expression) -> Expression:
    """The sum of the terms."""
    return terms[0] if len(terms) == 1 else Apply("add", terms)


def multiply(*factors: Expression) -> Expression:
    """The product of the factors."""
    return factors[0] if len(factors) == 1 else Apply("multiply", factors)


def negate(expression: Expression) -> Expression:
    """-expression."""
    return multiply(Fraction(-1), expression)


def subtract(left: Expression, right: Expression) -> Expression:
    """left - right."""
    return add(left, negate(right))


def sum_over(letter: str, body: Expression) -> Expression:
    """The sum of `body` as `letter` runs over the points."""
    return Apply("sum", (rename(body, {letter: "#" + letter}),), "#" + letter)


def is_vector(expression: Expression) -> bool:
    """Whether the value is a vector and not a number."""
    if not isinstance(expression, Apply):
        return isinstance(expression, Symbol) and expression.name in VECTORS
    if expression.operation in ("multiply", "derivative"):
        return sum(map(is_vector, expression.operands)) == 1
    return is_vector(expression.operands[0])


def symbols(expression: Expression) -> Iterator[Symbol]:
    """Every symbol in an expression, from left to right."""
    if isinstance(expression, Symbol):
        yield expression
    elif isinstance(expression, Apply):
        for operand in expression.operands:
            yield from symbols(operand)


def is_free(index: str) -> bool:
    """Whether an index is a letter that no sum binds."""
    return index[0].isalpha() and index != QUERY


def free_indices(*expressions: Expression) -> list[str]:
    """The free index letters, in order of appearance."""
    indices = (index for part in expressions for symbol in symbols(part) for index in symbol.indices)
    return list(dict.fromkeys(filter(is_free, indices)))


def rename(expression: Expression, indices: Mapping[str, str]) -> Expression:
    """The expression with some free indices replaced."""
    if isinstance(expression, Symbol):
        return replace(expression, indices=tuple(indices.get(index, index) for index in expression.indices))
    if isinstance(expression, Apply):
        return replace(expression, operands=tuple(rename(part, indices) for part in expression.operands))
    return expression


def look_up(symbol: Symbol, definitions: Definitions) -> tuple[Expression, dict[str, str]] | None:
    """A symbol's definition and the values of its parameters, if it has one."""
    for key, body in definitions.items():
        if key.name == symbol.name and len(key.indices) == len(symbol.indices):
            pairs = dict(zip(key.indices, symbol.indices, strict=True))
            if all(is_free(parameter) or parameter == index for parameter, index in pairs.items()):
                return body, pairs
    return None
