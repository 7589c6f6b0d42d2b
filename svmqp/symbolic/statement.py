r"""What a pasted formula claims. It may have all of these parts:

    \max_\alpha W(\alpha) = first form = second form \quad s.t. conditions

The left side names the quantity, and every form after it is claimed to equal that quantity.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lark import Tree

from . import expression as ex
from .expression import QUERY, Apply, Expression, Relation, Symbol
from .grammar import branches, place, tokens
from .letters import notation_of, readings_of
from .notation import INDEX, Notation, count
from .reading import Reader, arguments_of, name_of, scripts_of, sole_factor
from .references import REFERENCES, Reference
from .sense import signs
from .tex import UnreadableError

MAX_FORMS = 12

_QUANTITIES = {"w", "b", "y", "alpha", "E", "L", "H", "eta", "C", "x", "f", "xi"}
_PAIR = {"i": "1", "j": "2"}


@dataclass(frozen=True)
class Form:
    """An expression that is claimed to be the reference times `sign`."""

    expression: Expression
    sign: int


@dataclass(frozen=True)
class Statement:
    """The claims in a formula, in svmqp's notation.

    `named` tells whether it had a left side, and `readings` what its other letters were taken for.
    """

    reference: Reference
    forms: list[Form]
    conditions: list[Relation]
    named: bool
    readings: Mapping[str, str]


def _left_side(side: Tree, notation: Notation) -> tuple[str, list[Tree]] | None:
    """The name and the arguments of a side such as b^*, L(w, b) or -W(alpha). Others give None."""
    products = branches(branches(side)[0])
    head, *rest = products[0].children
    arguments = arguments_of(rest[0]) if len(rest) == 1 else []
    if len(products) > 1 or name_of(head) in ("", "∑", "max", "min", "sign", "sgn"):
        return None
    if (rest and not arguments) or not all(map(sole_factor, arguments)):
        return None
    scripts = "".join(tokens(branches(products[0])[0])[1:])
    index = re.search(r"_\{([012ij])|\^\{\(([12ij])\)", scripts)
    subscript = index[1] or index[2] if index else ""
    name, subscript = notation.translate(name_of(head), subscript)
    if re.search(r"\^\{-?\d|old", scripts) or (name == "K" and (subscript or arguments)):
        return None
    if name == "alpha" and re.search("(?<!un)clip", scripts):
        return "alpha_clipped", arguments
    if name == "w" and subscript in _PAIR:  # One entry of w.
        return f"w_{subscript}", arguments
    suffix = "_" + _PAIR.get(subscript, subscript) if subscript and notation.stepping else ""
    return name.lstrip("-") + suffix, arguments


def _contains(expression: Expression, part: Expression) -> bool:
    inside = expression.operands if isinstance(expression, Apply) else ()
    return expression == part or any(_contains(operand, part) for operand in inside)


def _roles(expressions: list[Expression], reference: Reference, arguments: list[Tree]) -> dict[str, str]:
    """Which free letter is a point of the pair, the support vector j, or the point to classify."""
    free = ex.free_indices(*expressions)
    symbols = [symbol for part in expressions for symbol in ex.symbols(part)]
    labelled = ex.free_indices(*(symbol for symbol in symbols if symbol.name not in ("x", "f")))
    if reference.kind == "step":
        for symbol in symbols:
            if set(ex.free_indices(symbol)) - set(_PAIR):
                raise UnreadableError("call the two points 1 and 2, or i and j", symbol.position)
        return {letter: _PAIR[letter] for letter in free}
    if reference.kind == "intercept":
        if len(free) > 1 and not labelled:  # Such as -w.(x_r + x_s)/2, for a point of each class.
            second = next(symbol for symbol in symbols if free[1] in symbol.indices)
            raise UnreadableError("the class of these points is not known; use one point", second.position)
        return {free[0]: "j"} if free and "j" not in free else {}
    if reference.kind != "score":
        return {}
    factor = sole_factor(arguments[0]) if arguments else None
    letters = [scripts_of(factor).subscript] if factor else free[:1]
    if Symbol("x", (QUERY,)) in symbols:
        if factor and re.fullmatch(INDEX, letters[0]):
            raise UnreadableError(f"the left side scores x_{letters[0]}, and the right side x", place(factor))
        return {}
    return {letter: QUERY for letter in letters if letter in free and letter not in labelled}


def _subject(chain: Tree) -> str:
    """The letter that stands alone at the start of a chain, if one does."""
    factor = sole_factor(branches(branches(chain)[0])[0])
    return name_of(factor) if factor else ""


def _split(tree: Tree, reference: Reference) -> tuple[list[tuple[Tree, Reference]], list[Tree]]:
    """The chains that make claims, each with its reference, and the chains that are their conditions."""
    chains = [chain for relations in branches(tree) for chain in branches(relations)]
    claims = [(chains[0], reference)]
    if reference.partner and reference.left[0] in map(_subject, chains):
        ends = {end.left[0]: end for end in (reference, REFERENCES[reference.partner])}
        claims = [(chain, ends[_subject(chain)]) for chain in chains if _subject(chain) in ends]
    conditions = [chain for chain in chains if all(chain is not claim for claim, _ in claims)]

    for token in [token for chain, _ in claims for token in tokens(chain)] + tokens(tree):
        if token in "≠≤≥≺≻⇒⇔":
            raise UnreadableError("only an equality can be checked", place(token))
    if conditions and not reference.conditions:
        message = "one formula is checked at a time; remove what starts here"
        raise UnreadableError(message, place(conditions[0]))
    if reference.kind == "intercept" and not conditions and (ranges := tokens(branches(tree)[0])):
        message = "not every point gives the intercept; write 0 < alpha_j < C in place of this"
        raise UnreadableError(message, place(ranges[0]))
    if excess := [side for chain, _ in claims for side in branches(chain)][MAX_FORMS:]:
        raise UnreadableError(f"a chain may have at most {MAX_FORMS} sides", place(excess[0]))
    return claims, conditions


def _conditions(chains: list[Tree], reader: Reader) -> list[Relation]:
    """The relations, from last to first. In  alpha_i, mu_i >= 0  the two share one."""
    relations: list[Relation] = []
    for chain in reversed(chains):
        if relations and not tokens(chain):
            relations.append(relations[-1]._replace(left=reader.side(branches(chain)[0])))
        else:
            relations += reversed(reader.links(chain))
    return relations


def _forms(sides: list[Tree], reference: Reference, reader: Reader) -> tuple[list[Form], str, list[Tree]]:
    """The forms in a chain, with the name and the arguments of its left side."""
    forms, name, arguments = list[Form](), "", list[Tree]()
    # A book in which b has the other sign also means the other sign by "b =".
    sign = -1 if "-" + reference.left[0] in reader.notation.letters.values() else 1
    for side, sense in zip(sides, signs(sides, reference, reader.notation), strict=True):
        sign = sense or sign
        left = None if forms or side is sides[-1] else _left_side(side, reader.notation)
        if not left or (side is not sides[0] and left[0] not in reference.left and not left[1]):
            forms.append(Form(reader.side(side), sign))
            continue
        name, arguments = left
        if name.partition("_")[0] in _QUANTITIES and name not in reference.left:
            raise UnreadableError(f"the left side is {name}, not {reference.title}", place(side))
        if "-" in tokens(branches(side)[0]):
            sign = -1 if reference.kind == "dual" else -sign
    return forms, name, arguments


def _statement(sides: list[Tree], conditions: list[Tree], reference: Reference, reader: Reader) -> Statement:
    forms, name, arguments = _forms(sides, reference, reader)
    expressions = [form.expression for form in forms]
    averaged = [subset for subset in "SM" if any(_contains(part, count(subset)) for part in expressions)]
    for key in (name, *averaged):
        reference = reference.variants.get(key, reference)
    roles = _roles(expressions, reference, arguments)
    forms = [Form(ex.rename(form.expression, roles), form.sign) for form in forms]
    relations = [
        Relation(ex.rename(left, roles), sign, ex.rename(right, roles))
        for left, sign, right in _conditions(conditions, reader)
    ]
    readings = readings_of(sides[-len(forms) :], reader.notation)
    readings |= {f"x_{theirs}": f"x_{ours}" for theirs, ours in roles.items()}
    return Statement(reference, forms, relations, len(forms) < len(sides), readings)


def read_statements(tree: Tree, reference: Reference, aliases: Mapping[str, str]) -> list[Statement]:
    """What the formula in `tree` claims about `reference`, and about its partner if that is there too."""
    claims, conditions = _split(tree, reference)
    reader = Reader(notation_of(tree, branches(claims[0][0])[-1], reference, aliases))
    return [_statement(branches(chain), conditions, claimed, reader) for chain, claimed in claims]
