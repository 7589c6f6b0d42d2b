"""A leading max or min: what it runs over, and which sign of the objective it calls for."""

import re
from collections.abc import Iterator

from lark import Token, Tree

from .grammar import place, tokens
from .notation import Notation
from .references import Reference
from .tex import UnreadableError

_PRIMAL, _DUAL = {"w", "b", "xi"}, {"alpha", "mu"}

# The constraints that may stand under the word, where the grammar does not look.
_LETTER = r"[^\W\d_]"
_BOUNDED = r"[^\W\d_wb](?:_[a-z])?"
_BALANCED = r"∑(?:_.(?:=1\^.)?)?(?:[αaλ]_(.)[yt]_\1|[yt]_(.)[αaλ]_\2)=0|(?:[αaλ]\^Ty|y\^T[αaλ])=0"
_USUAL = re.compile(rf"(?:0≤{_BOUNDED}(?:≤C)?|(?:C≥)?{_BOUNDED}≥0|{_BALANCED}|[a-z]=1)+|{_LETTER}∈[RH][^-]*")


def _variables(sense: Token, notation: Notation) -> set[str]:
    """The variables under a max or a min, in our letters. There may be none."""
    domain = sense.partition("{")[2].rstrip("}:").replace("∈[0,C]^n", "≥0").replace("∈[0,C]", "≥0")
    constraints = [part for part in re.split("[,:|]", domain) if re.search("[=≠≤≥≺≻<>∈]", part)]
    if not all(map(_USUAL.fullmatch, constraints)):
        raise UnreadableError("these constraints are not the usual ones", place(sense))
    variables = {notation.translate(letter)[0].lstrip("-") for letter in re.findall(_LETTER, domain)}
    if variables and not variables & (_PRIMAL | _DUAL):
        raise UnreadableError("this runs over neither w, b and xi nor the multipliers", place(sense))
    return variables


def signs(sides: list[Tree], reference: Reference, notation: Notation) -> Iterator[int | None]:
    """For each side: 1 if it maximises over alpha, -1 if it minimises, and None if it does neither."""
    optima = set()
    for side in sides:
        sign = None
        for sense in tokens(side):
            if reference.kind not in ("dual", "lagrangian"):
                raise UnreadableError(f"{reference.title} is not minimised or maximised here", place(sense))
            variables, minimises = _variables(sense, notation), "min" in sense.lower()
            primal = "alpha" not in variables and bool(variables & _PRIMAL)
            if reference.kind == "dual" and not primal:
                sign = -1 if minimises else 1
                if not sense.lower().startswith("arg"):
                    optima.add(sign)
            elif variables and primal != minimises:
                message = "a Lagrangian is minimised over w and b, and maximised over the multipliers"
                raise UnreadableError(message, place(sense))
            if len(optima) == 2:
                message = (
                    "the maximum of a function is minus the minimum of its negative, and not equal to it"
                )
                raise UnreadableError(message, place(sense))
        yield sign
