"""From the syntax tree to an expression.

A sum reaches to the end of its product, as in print: in  sum_i a_i + b  the b is outside.
"""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise

from lark import Token, Tree

from . import expression as ex
from .expression import Apply, Definitions, Expression, Relation, Symbol
from .grammar import branches, parse, place, tokens
from .limits import UNNAMED, read_limits
from .notation import Notation, Scripts, count, read_scripts
from .tex import UnreadableError

MAX_SIZE = 1500
MAX_SUMS = 6
_FUNCTIONS = ("K", "phi", "f", "y", "max", "min", "sign")


def name_of(factor: Tree | Token) -> str:
    """The letter or word that a factor starts with, if any."""
    head = factor.children[0] if isinstance(factor, Tree) else None
    return str(head) if isinstance(head, Token) and head.type == "NAME" else ""


def scripts_of(factor: Tree) -> Scripts:
    """The scripts of a factor."""
    return read_scripts([token for token in tokens(factor) if token.type == "SCRIPT"], place(factor))


def arguments_of(factor: Tree | Token) -> list[Tree]:
    """What stands between a factor's brackets, split at the commas."""
    inner = branches(factor) if isinstance(factor, Tree) else []
    return branches(inner[0]) if inner and inner[0].data == "group" else []


def sole_factor(terms: Tree) -> Tree | None:
    """The factor, if there is one and no sign."""
    product, *others = terms.children
    return branches(product)[0] if not others and len(product.children) == 1 else None


def _bounded(expression: Expression, node: Tree) -> Expression:
    if ex.size(expression) > MAX_SIZE:
        raise UnreadableError(
            f"this expands to more than {MAX_SIZE:,} operations on four points", place(node)
        )
    return expression


def _number(expression: Expression, node: Tree) -> Expression:
    if ex.is_vector(expression):
        raise UnreadableError("this is a vector, where a number is needed", place(node))
    return expression


def _power(base: Expression, exponent: int, node: Tree) -> Expression:
    if not 1 <= abs(exponent) <= 9:
        raise UnreadableError("a power must be a whole number from 1 to 9, or its negative", place(node))
    if exponent < 0:
        return Apply("invert", (_number(_power(base, -exponent, node), node),))
    if exponent % 2 == 0 and isinstance(base, Apply) and base.operation == "sqrt":
        return _power(base.operands[0], exponent // 2, node)
    return _bounded(ex.multiply(*[base if exponent == 2 else _number(base, node)] * exponent), node)


class Reader:
    """Reads the parts of one statement in one notation."""

    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        self._open: list[list[str]] = []  # The letters of each sum that is being read.
        self._summed: dict[str, int] = {}  # Where each letter's finished sum starts.

    def side(self, side: Tree) -> Expression:
        """One side of a relation, without any leading min or max."""
        self._summed = {}
        expression = self._terms(branches(side)[0])
        for symbol in ex.symbols(expression):
            for index in symbol.indices:
                if symbol.position > self._summed.get(index, symbol.position):
                    message = f"{index} is outside its sum, which ends at a + or -; use brackets or a new sum"
                    raise UnreadableError(message, symbol.position)
        return expression

    def links(self, chain: Tree) -> list[Relation]:
        """The relations in a chain: a = b <= c gives a = b and b <= c."""
        sides = [self.side(side) for side in branches(chain)]
        if len(sides) == 1:
            raise UnreadableError("an equation or an inequality is needed here", place(chain))
        return [
            Relation(a, str(sign), b) for sign, (a, b) in zip(tokens(chain), pairwise(sides), strict=True)
        ]

    def _terms(self, tree: Tree) -> Expression:
        terms, negative = list[Expression](), False
        for child in tree.children:
            if isinstance(child, Token):
                negative ^= child == "-"
                continue
            term = self._product(list(child.children), child)
            if terms and ex.is_vector(term) != ex.is_vector(terms[0]):
                raise UnreadableError("this adds a vector and a number", place(child))
            terms.append(ex.negate(term) if negative else term)
            negative = False
        return _bounded(ex.add(*terms), tree)

    def _product(self, pending: list[Tree], tree: Tree) -> Expression:
        factors = []
        while pending:
            operator = pending.pop(0) if isinstance(pending[0], Token) else ""
            start = pending[0]
            factor = self._next_factor(pending)
            factors.append(_power(factor, -1, start) if operator == "/" else factor)
        if sum(map(ex.is_vector, factors)) > 2:
            raise UnreadableError("this multiplies three vectors; bracket the inner product", place(tree))
        return _bounded(ex.multiply(*factors), tree)

    def _next_factor(self, pending: list[Tree]) -> Expression:
        """Take a factor off `pending`, with whatever it applies to."""
        factor = pending.pop(0)
        letter = name_of(factor)
        if letter == "∑":
            return self._sum(factor, pending)
        scripts = scripts_of(factor)
        name, subscript = self.notation.translate(letter, scripts.subscript) if letter else ("", "")
        if letter == "Δ" and pending and name_of(pending[0]) and len(factor.children) == 1:
            factor = pending.pop(0)
            scripts = scripts_of(factor)
            value = self._change(factor)
        elif name in _FUNCTIONS and not subscript and pending and arguments_of(pending[0]):
            value = self._call(name, scripts, pending[0])
            powers, scripts = scripts.powers, scripts_of(pending.pop(0))
            if scripts.subscript or powers:
                raise UnreadableError(f"the scripts of {name} are not understood", place(factor))
        elif letter:
            value = self.notation.symbol(letter, scripts, place(factor))
        else:
            value = self._enclosed(factor, scripts)
        for exponent in scripts.powers:
            value = _power(value, exponent, factor)
        return value

    def _change(self, factor: Tree) -> Expression:
        """What follows a Δ: its new value less its old."""
        new, old = (replace(scripts_of(factor), marks=frozenset({age})) for age in ("new", "old"))
        letter, position = name_of(factor), place(factor)
        return ex.subtract(*(self.notation.symbol(letter, scripts, position) for scripts in (new, old)))

    def _sum(self, sign: Tree, pending: list[Tree]) -> Expression:
        outer = [letter for letters in self._open for letter in letters]
        letters, filters = read_limits(sign, outer)
        if not pending or len(self._open) == MAX_SUMS:
            problem = f"sums are nested more than {MAX_SUMS} deep" if pending else "there is nothing to sum"
            raise UnreadableError(problem, place(sign))
        doubled = name_of(pending[0]) == "∑"
        self._open.append(letters)
        body = ex.multiply(*filters, self._product(pending, sign))
        self._open.pop()
        if not letters:  # A bare sign sums over the indices of the multipliers and slacks under it.
            weights = [symbol for symbol in ex.symbols(body) if symbol.name in ("alpha", "mu", "xi")]
            letters = [letter for letter in ex.free_indices(*weights) if letter not in outer]
            if not letters and (filters or not doubled):
                raise UnreadableError("this sum needs an index", place(sign))
            body = ex.rename(body, {UNNAMED: letters[0]} if filters else {})
        for letter in letters:
            body = _bounded(ex.sum_over(letter, body), sign)
            self._summed[letter] = place(sign)
        return body

    def _call(self, name: str, scripts: Scripts, brackets: Tree) -> Expression:
        values = [self._terms(argument) for argument in arguments_of(brackets)]
        if name in ("max", "min", "sign"):
            if (len(values) == 1) != (name == "sign"):
                needs = "one argument" if name == "sign" else "two arguments"
                raise UnreadableError(f"{name} needs {needs}", place(brackets))
            return Apply(name, tuple(_number(value, brackets) for value in values))
        if name == "K" and isinstance(values[0], Apply) and values[0].operation == "multiply":
            values[:1] = values[0].operands  # Some books write K(x . z).
        points = [value for value in values if isinstance(value, Symbol) and value.name == "x"]
        if not len(points) == len(values) == (2 if name == "K" else 1):
            example = "K(x_i, x_j)" if name == "K" else f"{name}(x_i)"
            raise UnreadableError(f"{name} applies to points, as in {example}", place(brackets))
        if name in ("K", "phi"):
            if any(point.lifted for point in points):
                raise UnreadableError(f"{name} applies to x itself, and not to phi(x)", place(brackets))
            return ex.multiply(*(replace(point, lifted=True) for point in points))
        ours = Notation(known=self.notation.known)
        score = ours.symbol("f", replace(scripts, subscript="i"), place(brackets))
        return ex.rename(score, {"i": points[0].indices[0]})

    def _enclosed(self, factor: Tree, scripts: Scripts) -> Expression:
        """A number, or what stands in brackets, bars, a fraction or a root."""
        atom = factor.children[0]
        kind = "number" if isinstance(atom, Token) else atom.data
        subscripts = {"norm": ("", "2", "H"), "group": ("", "+", "H")}.get(kind, ("",))  # H: a Hilbert space.
        if scripts.subscript not in subscripts or scripts.marks - {"T", "t", "'", "*"}:
            raise UnreadableError("the scripts of this are not understood", place(factor))
        if isinstance(atom, Token):
            return _bounded(Fraction(str(atom)), factor)
        parts = branches(atom)
        if kind == "norm" and (subset := re.fullmatch("SV?|M", "".join(atom.scan_values(lambda _: True)))):
            return count(subset[0][0])
        firsts = [part.children[0] for part in parts]
        if kind == "fraction" and all(isinstance(p, Tree) and name_of(p.children[0]) == "∂" for p in firsts):
            return self._derivative(firsts, factor)
        values = [self._terms(part) for part in parts]
        if kind == "fraction":
            return ex.multiply(values[0], _power(values[1], -1, parts[1]))
        if kind != "group":
            square = _power(values[0], 2, factor) if kind == "norm" else _number(values[0], atom)
            return Apply("sqrt", (square,))
        if len(values) > 1 and [ex.is_vector(value) for value in values] != [True, True]:
            raise UnreadableError("a list in brackets must be an inner product of two vectors", place(factor))
        value = ex.multiply(*values)
        return Apply("max", (Fraction(0), _number(value, atom))) if scripts.subscript == "+" else value

    def _derivative(self, products: list[Tree], factor: Tree) -> Expression:
        if self.notation.known is not None:
            raise UnreadableError(
                "a derivative cannot be checked; give the formula that it leads to", place(factor)
            )
        return Apply("derivative", tuple(self._product(part.children[1:], part) for part in products))


@cache
def read_expression(latex: str) -> Expression:
    """One expression in svmqp's own notation."""
    (side,) = parse(latex).find_data("side")
    return Reader(Notation()).side(side)


def read_lists(tree: Tree) -> list[list[Relation]]:
    """The relations on each side of a statement's connective, in svmqp's own notation."""
    reader = Reader(Notation())
    return [[link for chain in branches(part) for link in reader.links(chain)] for part in branches(tree)]


@cache
def read_relations(latex: str) -> tuple[Relation, ...]:
    """Equations and inequalities, separated by commas."""
    (relations,) = read_lists(parse(latex)) if latex else [[]]
    return tuple(relations)


def read_definitions(latex: str) -> Definitions:
    """Equations, each with a symbol on the left."""
    definitions = {}
    for left, sign, right in read_relations(latex):
        if not isinstance(left, Symbol) or sign != "=":
            raise UnreadableError("a definition has the form  symbol = expression", 0)
        definitions[left] = right
    return definitions
