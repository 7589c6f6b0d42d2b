"""A normal form for nested sums: equal forms prove an identity for every n and every dimension.

Products are expanded, Kronecker deltas resolved, and summed indices renamed in a canonical order.
The only facts used are y_i^2 = 1, the symmetry of the inner product, that a support vector is a point
with alpha_i != 0 and, where `balanced` is set, sum alpha_i y_i = 0. A root, a reciprocal or a maximum
stays whole, as one factor that z3 can look into.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import reduce
from itertools import permutations
from math import factorial
from typing import NamedTuple

from .expression import VECTORS, Definitions, Expression, Symbol, look_up

Factor = tuple[str, tuple[str, ...]]
MAX_WORK = 200_000
"""The number of factors that one proof may arrange; about a second."""


class Term(NamedTuple):
    """A product of factors, summed over the indices #0 to #(sums - 1)."""

    sums: int
    factors: tuple[Factor, ...]


Form = dict[Term, Fraction]
ONE = Term(0, ())


class TooHardError(Exception):
    """The expression has no normal form here, or it would be too long."""


def _renamed(factors: Iterable[Factor], names: Mapping[str, str]) -> list[Factor]:
    """Only delta and an inner product of like vectors have two indices, and both are symmetric."""
    return [(name, tuple(sorted(names.get(k, k) for k in indices))) for name, indices in factors]


def _resolve_deltas(summed: list[str], factors: list[Factor]) -> tuple[list[str], list[Factor]] | None:
    for k, (name, indices) in enumerate(factors):
        if name == "delta":
            first, second = sorted(indices, key=lambda index: index not in summed)
            rest = factors[:k] + factors[k + 1 :]
            if first == second:
                return _resolve_deltas(summed, rest)
            if first in summed:
                return _resolve_deltas([i for i in summed if i != first], _renamed(rest, {first: second}))
            if first.isdigit() and second.isdigit():
                return None
    return summed, factors


def _simplified(factors: list[Factor]) -> list[Factor]:
    """Join two vectors in an inner product, and use y^2 = 1 and what the indicators S and M mean."""
    vectors = sorted(factor for factor in factors if factor[0] in VECTORS)
    if len(vectors) == 2:
        (first, i), (second, j) = vectors
        factors = [factor for factor in factors if factor not in vectors] + [(f"{first}.{second}", i + j)]
    powers = Counter(factors)
    for name, indices in powers:
        if name == "y":
            powers[name, indices] %= 2
        elif name in ("S", "M"):
            powers[name, indices] = int(name == "M" or ("alpha", indices) not in powers)
    return list(powers.elements())


class Normaliser:
    """Normal forms under one set of definitions. `opaque` holds the parts of each factor kept whole."""

    def __init__(self, definitions: Definitions, *, balanced: bool = False) -> None:
        self.definitions = definitions
        self.balanced = balanced
        self.opaque: dict[str, tuple[str, list[Form]]] = {}
        self._work = 0

    def form(self, expression: Expression) -> Form:
        """The coefficient of each term. The form of zero is empty."""
        return self._form(expression, {}, 0)

    def _form(self, expression: Expression, indices: Mapping[str, str], depth: int) -> Form:
        if isinstance(expression, Fraction):
            return self._collect([(expression, [], [])])
        if isinstance(expression, Symbol):
            symbol = Symbol(expression.name, tuple(indices.get(k, k) for k in expression.indices))
            if found := look_up(symbol, self.definitions):
                return self._form(*found, depth)
            return self._collect([(Fraction(1), [], [(symbol.name, symbol.indices)])])
        if expression.operation == "sum":
            index = f"?{depth}"
            body = self._form(expression.operands[0], {**indices, expression.index: index}, depth + 1)
            return self._collect((c, [*summed, index], factors) for c, summed, factors in _opened(body))
        forms = [self._form(operand, indices, depth) for operand in expression.operands]
        match expression.operation:
            case "add":
                return self._collect(term for form in forms for term in _opened(form))
            case "multiply":
                return reduce(self._product, forms)
            case "derivative":
                return self._derivative(*forms)
        return self._kept_whole(expression.operation, forms)

    def _collect(self, terms: Iterable[tuple[Fraction, list[str], list[Factor]]]) -> Form:
        form: Form = defaultdict(Fraction)
        for coefficient, summed, factors in terms:
            self._work += factorial(len(summed)) * (len(factors) + 1)
            if self._work > MAX_WORK:
                raise TooHardError
            resolved = _resolve_deltas(summed, factors)
            if resolved and (term := self._canonical(resolved[0], _simplified(resolved[1]))):
                form[term] += coefficient
        return {term: coefficient for term, coefficient in form.items() if coefficient}

    def _canonical(self, summed: list[str], factors: list[Factor]) -> Term | None:
        for index in summed if self.balanced else ():
            if sorted(name for name, indices in factors if index in indices) == ["alpha", "y"]:
                return None
        orders = ({index: f"#{k}" for k, index in enumerate(order)} for order in permutations(summed))
        return Term(len(summed), min(tuple(sorted(_renamed(factors, order))) for order in orders))

    def _product(self, left: Form, right: Form) -> Form:
        pairs = ((a, b) for a in _opened(left) for b in _opened(right, "%"))
        return self._collect((a[0] * b[0], a[1] + b[1], a[2] + b[2]) for a, b in pairs)

    def _derivative(self, form: Form, variable: Form) -> Form:
        """The product rule, with d a_i / d a_k = delta_ik and d <w, v> / dw = v."""
        ((name, index),) = next(iter(variable)).factors
        terms = []
        for coefficient, summed, factors in _opened(form):
            for k, (other, indices) in enumerate(factors):
                if other in self.opaque:
                    raise TooHardError
                pair, rest = other.split("."), factors[:k] + factors[k + 1 :]
                if other == name:
                    terms.append((coefficient, summed, rest + [("delta", indices + index)] * len(index)))
                elif name in pair:
                    partner = pair[pair[0] == name]
                    terms.append((coefficient * pair.count(name), summed, [*rest, (partner, indices)]))
        return self._collect(terms)

    def _kept_whole(self, operation: str, forms: list[Form]) -> Form:
        if operation == "invert" and len(forms[0]) == 1:
            ((term, coefficient),) = forms[0].items()
            if not term.sums and all(name == "y" for name, _ in term.factors):
                return {term: 1 / coefficient}
        name = f"{operation}({', '.join(sorted(map(write, forms)))})".replace("invert", "1/")
        if "?" in name:  # It depends on the index of a sum around it, which could not be renamed.
            raise TooHardError
        self.opaque[name] = operation, forms
        return {Term(0, ((name, ()),)): Fraction(1)}


def _opened(form: Form, prefix: str = "#") -> list[tuple[Fraction, list[str], list[Factor]]]:
    """Each term's coefficient, summed indices and factors. Another prefix keeps two forms' indices apart."""
    terms = []
    for term, coefficient in form.items():
        names = {f"#{k}": f"{prefix}{k}" for k in range(term.sums)}
        terms.append((coefficient, list(names.values()), _renamed(term.factors, names)))
    return terms


def _write_factor(name: str, indices: tuple[str, ...]) -> str:
    if name == "x.x":
        return f"K(x_{indices[0]}, x_{indices[1]})"
    letter, caret, mark = name.partition("^")
    return f"{letter}_{','.join(indices)}{caret}{mark}" if indices else name


def write(form: Form) -> str:
    """A form as plain text, such as  -1/2 sum_i alpha_i y_i."""
    parts = []
    for term, coefficient in sorted(form.items()):
        taken = {index for _, indices in term.factors for index in indices}
        letters = [letter for letter in "ijklmnpqrstuvabcdefgh" if letter not in taken][: term.sums]
        factors = _renamed(term.factors, {f"#{k}": letter for k, letter in enumerate(letters)})
        factors.sort(key=lambda factor: factor[0][0] in VECTORS or "(" in factor[0])
        words = [f"sum_{letter}" for letter in letters] + [_write_factor(*factor) for factor in factors]
        if term.sums and not factors:
            words.append("1")
        if abs(coefficient) != 1 or not words:
            words.insert(0, str(abs(coefficient)))
        parts.append(("- " if coefficient < 0 else "+ ") + " ".join(words))
    return " ".join(parts).removeprefix("+ ") or "0"
