"""The limits of a sum. Every sum runs over all the points; a factor of 0 or 1 leaves some out."""

import re
from fractions import Fraction

from lark import Tree

from svmqp.symbolic.expression import Expression, Symbol, subtract
from svmqp.symbolic.grammar import place, tokens
from svmqp.symbolic.tex import UnreadableError

UNNAMED = "_"
"""The index of a sum whose limits give none."""

_LETTER = r"[a-z]'?"
_COUNT = "[nNmMlL]"
_SUPPORT = r"(?:S|SVs?|sv|S\.V\.|supportvectors?)"


def _subset(name: str, letters: list[str]) -> tuple[list[str], list[Expression]]:
    return letters, [Symbol(name, (letter,)) for letter in letters or [UNNAMED]]


def read_limits(sign: Tree, outer: list[str]) -> tuple[list[str], list[Expression]]:
    """The letters that a summation sign binds, and the factors. The sums around it bind `outer`."""
    limits = {token[0]: token[2:-1] for token in tokens(sign)[1:]}
    if len(limits) < len(sign.children) - 1:
        raise UnreadableError("this sum has too many limits", place(sign))
    below, above = limits.get("_", ""), limits.get("^", "")
    whole = re.fullmatch(f"{_COUNT}?", above) and above not in outer
    if whole and re.fullmatch(_SUPPORT, below):
        return _subset("S", [])
    if re.fullmatch(f"{_LETTER}=0", below) and re.fullmatch(f"{_COUNT}-1", above):
        return [below[:-2]], []
    if match := re.fullmatch(rf"(?:1≤|∀)?((?:{_LETTER}(?:=1)?,?){{0,2}})(?:≤{_COUNT}|∈\[{_COUNT}\])?", below):
        letters = re.findall(_LETTER, match[1])
        if whole and len(set(letters)) == len(letters):
            return letters, []
        if re.fullmatch(rf"[nN]_(s|{_SUPPORT})|\|{_SUPPORT}\|", above):
            return _subset("S", letters)
    if whole and (match := re.fullmatch(rf"(?:x_)?({_LETTER}(?:,{_LETTER})?)∈(?:{_SUPPORT}|(M))", below)):
        return _subset(match[2] or "S", match[1].split(","))
    positive = rf"⦃?(?:{_LETTER}[:|,])?[αaλ](?:\^\*)?_({_LETTER})(?:\^\*)?[>≻≠]0⦄?"
    if whole and (match := re.fullmatch(positive, below)):
        return _subset("S", [match[1]])
    if whole and (match := re.fullmatch(rf"({_LETTER})(?:=([23])|(?:=1,?\1)?≠({_LETTER}|1,2|[12]))", below)):
        omitted = ["1", "2"][: int(match[2]) - 1] if match[2] else match[3].split(",")
        return [match[1]], [subtract(Fraction(1), Symbol("delta", (match[1], k))) for k in omitted]
    raise UnreadableError("a sum must run over all the points, or over the support vectors S", place(sign))
