"""What the letters of a formula mean: aliases, indices, and marks such as * and ^{new}."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ..errors import InputError
from .expression import QUERY, VECTORS, Expression, Symbol, multiply, negate, sum_over
from .tex import UnreadableError, visible

INDEX = r"[a-zA-Z]'?|[1-9]"
_AGE = r"old|new|unc(?:lipped|lip|onstrained|ut)?|clip(?:ped)?|test"
_MARK = re.compile(rf"\(?({_AGE})\)?|\(({INDEX})\)|([*˜'T]|[a-z]$)|(-?[0-9]+)|,|\^(?=[T*'])")
_SYNONYMS = {"k": "K", "kappa": "K", "sgn": "sign"}


def spell(letter: str) -> str:
    """The name of a letter: alpha for α, and a for a."""
    words = unicodedata.name(letter[0], "").split()
    if words[:1] != ["GREEK"] or len(letter) > 1:
        return letter
    name = words[-1].replace("LAMDA", "LAMBDA")
    return name.lower() if "SMALL" in words else name.capitalize()


@dataclass(frozen=True)
class Scripts:
    """What stands above and below a symbol. Transposes are among the marks, and change no value."""

    subscript: str = ""
    marks: frozenset[str] = frozenset()
    powers: tuple[int, ...] = ()


def read_scripts(scripts: Iterable[str], position: int) -> Scripts:
    """Sort scripts such as _{2}, ^{new,unc}, ^{(i)T} and ^{2} into subscript, marks and powers."""
    below, marks, powers = [], set(), []
    for script in scripts:
        text = script[2:-1]
        if script[0] == "_":
            marks |= set(re.findall(_AGE, text))
            below.append(re.sub(_AGE, "", text).strip(",()"))
            continue
        if _MARK.sub("", text) or len(text) > 30:
            raise UnreadableError(f"the superscript {text} is not understood", position)
        for age, index, mark, power in _MARK.findall(text):
            if index or (mark.islower() and mark != "t"):
                below.append(index or mark)
            elif power:
                powers.append(int(power))
            elif age or mark:
                marks.add(age or mark)
    below = [text for text in below if text]
    if len(below) > 1 or len(powers) > 2:
        raise UnreadableError("this has too many subscripts or superscripts", position)
    return Scripts("".join(below), frozenset(marks), tuple(powers))


def read_aliases(aliases: Iterable[str]) -> dict[str, str]:
    r"""Turn texts such as t=y, \beta_0=b and b=-b into a mapping from the writer's letter to ours."""
    letters = {}
    for alias in (part for text in aliases for part in text.split(",")):
        try:
            plain = "".join(spell(piece.text) for piece in visible(alias))
        except UnreadableError:
            plain = ""
        match = re.fullmatch(r"([^\W\d_]+)(?:_\{(\w+)\})?=(-?[a-zA-Z]+)", plain)
        if not match:
            raise InputError(f"the alias {alias!r} should look like t=y, lambda=alpha, beta_0=b or b=-b")
        letters[match[1] + (f"_{match[2]}" if match[2] else "")] = match[3]
    return letters


@dataclass(frozen=True)
class Notation:
    """How to read letters.

    `letters` maps the writer's to ours; the key beta_ means beta with an index. `known` gives the number
    of indices of each symbol that may appear, or is None if any may. `stepping` is set in SMO, where a
    multiplier has an old and a new value, and `plain_is_new` where only the old one is marked.
    """

    letters: Mapping[str, str] = field(default_factory=dict)
    known: Mapping[str, int] | None = None
    stepping: bool = False
    plain_is_new: bool = False

    def translate(self, letter: str, subscript: str = "") -> tuple[str, str]:
        """Our name for a letter, led by a minus if the writer's has the other sign, and its subscript."""
        name = spell(letter)
        if subscript not in ("", "0") and f"{name}_" in self.letters:
            return self.letters[f"{name}_"], subscript
        if subscript and f"{name}_{subscript}" in self.letters:
            return self.letters[f"{name}_{subscript}"], ""
        name = self.letters.get(name, name)
        return _SYNONYMS.get(name, name), subscript

    def symbol(self, letter: str, scripts: Scripts, position: int) -> Expression:
        """The meaning of a letter with its subscript and marks."""
        name, subscript = self.translate(letter, scripts.subscript)
        meaning = self._symbol(name.lstrip("-"), replace(scripts, subscript=subscript), position)
        return negate(meaning) if name.startswith("-") else meaning

    def _symbol(self, name: str, scripts: Scripts, position: int) -> Expression:
        subscript = scripts.subscript
        if name in ("n", "N") and subscript in ("S", "s", "SV", "sv", "M"):
            return count(subscript[0].upper())
        if name in ("n", "N") and not subscript:
            return sum_over("i", Fraction(1))
        if name in ("max", "min") and subscript:
            raise UnreadableError(f"a {name} over the points cannot be checked", position)
        if name in ("max", "min", "sign"):
            raise UnreadableError(f"{name} must be followed by its arguments, in brackets", position)
        if name == "x" and subscript in ("", "*", "0"):
            return Symbol("x", (QUERY,), position)
        if not re.fullmatch(rf"((?:{INDEX}),?){{0,2}}", subscript):
            raise UnreadableError(f"the subscript {subscript} is not an index", position)
        indices = ("s",) if subscript.lower() == "sv" else tuple(re.findall(INDEX, subscript))
        name += self._age(name, scripts.marks, position)
        if self.known is not None and name not in self.known:
            hint = "" if "^" in name else f"; if it is another book's letter, map it with --alias {name}=..."
            raise UnreadableError(f"{name} has no meaning in this formula{hint}", position)
        needed = {"K": 2, "delta": 2, "x": 1, "phi": 1, **(self.known or {})}.get(name, len(indices))
        if len(indices) != needed:
            takes = ("no index", "one index", "two indices, as in K_{12}")[needed]
            raise UnreadableError(f"{name} takes {takes}", position)
        if name in ("K", "phi"):
            return multiply(*(Symbol("x", (index,), position, lifted=True) for index in indices))
        return Symbol(name, indices, position)

    def _age(self, name: str, marks: frozenset[str], position: int) -> str:
        """A star or a hat marks the optimum and changes nothing, but in SMO it could mean old or new."""
        if "˜" in marks or (self.stepping and "*" in marks):
            remedy = "write ^{old} or ^{new}" if self.stepping else "leave it out"
            raise UnreadableError(f"the mark on {name} could mean several things; {remedy}", position)
        if "old" in marks and len(marks) > 1:
            raise UnreadableError(f"{name} is marked as old, and as something else", position)
        if any(mark.startswith("unc") for mark in marks):
            return "^unc"
        if marks & {"new", "clip", "clipped"} or ("'" in marks and name not in VECTORS):
            return "^new"
        return "^new" if self.plain_is_new and name == "alpha" and "old" not in marks else ""


def count(subset: str) -> Expression:
    """The size of S, the support vectors, or of M, the free ones."""
    return sum_over("i", Symbol(subset, ("i",)))
