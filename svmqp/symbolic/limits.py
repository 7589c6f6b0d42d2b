"""The limits of a sum. Every sum runs over all the points; a factor of 0 or 1 leaves some out."""

import re
from fractions import Fraction

from lark import Tree

from .expression import Expression, Symbol, subtract
from .grammar import place, tokens
from .tex import UnreadableError

UNNAMED = "_"
"""The index of a sum whose limits give none."""

_LETTER = r"[a-z]'?"
_COUNT = "[nNmMlL]"
_SUPPORT = r"(?:S|SVs?|sv|S\.V\.|supportvectors?)"
_MULTIPLIER = rf"[αaλ](?:\^\*)?_({_LETTER})(?:\^\*)?"
_SUCH_THAT = rf"⦃?(?:{_LETTER}[:|,])?"

# What may stand under the sign. Braces are gone by now.
_ALL = rf"(?:1≤|∀)?((?:{_LETTER}(?:=1)?,?){{0,2}})(?:≤{_COUNT}|∈\[{_COUNT}\])?"  # i,j=1   1≤i≤n
_MEMBER = rf"(?:x_)?({_LETTER}(?:,{_LETTER})?)∈(?:{_SUPPORT}|(M))"  # i∈S   x_i∈SV   i∈M
_POSITIVE = rf"{_SUCH_THAT}{_MULTIPLIER}[>≻≠]0⦄?"  # i:α_i>0
_FREE = rf"{_SUCH_THAT}0[<≺]{_MULTIPLIER}[<≺]C⦄?"  # i:0<α_i<C
_ALL_BUT = rf"({_LETTER})(?:=([23])|(?:=1,?\1)?≠({_LETTER}|1,2|[12]))"  # i=3   j≠i

Limits = tuple[list[str], list[Expression]]


def _subset(name: str, letters: list[str]) -> Limits:
    return letters, [Symbol(name, (letter,)) for letter in letters or [UNNAMED]]


def _up_to_n(below: str) -> Limits | None:
    """The limits of a sum whose upper one is n, or is left out."""
    if re.fullmatch(_SUPPORT, below):
        return _subset("S", [])
    if match := re.fullmatch(_ALL, below):
        letters = re.findall(_LETTER, match[1])
        return (letters, []) if len(set(letters)) == len(letters) else None
    if match := re.fullmatch(_MEMBER, below):
        return _subset(match[2] or "S", match[1].split(","))
    if match := re.fullmatch(_POSITIVE, below):
        return _subset("S", [match[1]])
    if match := re.fullmatch(_FREE, below):
        return _subset("M", [match[1]])
    if match := re.fullmatch(_ALL_BUT, below):
        letter, start, others = match.groups()
        omitted = ["1", "2"][: int(start) - 1] if start else others.split(",")
        return [letter], [subtract(Fraction(1), Symbol("delta", (letter, k))) for k in omitted]
    return None


def read_limits(sign: Tree, outer: list[str]) -> Limits:
    """The letters that a summation sign binds, and the factors. The sums around it bind `outer`."""
    limits = {token[0]: token[2:-1] for token in tokens(sign)[1:]}
    if len(limits) < len(sign.children) - 1:
        raise UnreadableError("this sum has too many limits", place(sign))
    below, above = limits.get("_", ""), limits.get("^", "")
    if re.fullmatch(f"{_COUNT}?", above) and above not in outer and (found := _up_to_n(below)):
        return found
    if re.fullmatch(f"{_LETTER}=0", below) and re.fullmatch(f"{_COUNT}-1", above):
        return [below[:-2]], []
    if re.fullmatch(rf"[nN]_(s|{_SUPPORT})|\|{_SUPPORT}\|", above) and (match := re.fullmatch(_ALL, below)):
        return _subset("S", re.findall(_LETTER, match[1]))
    raise UnreadableError("a sum must run over all the points, or over the support vectors S", place(sign))
