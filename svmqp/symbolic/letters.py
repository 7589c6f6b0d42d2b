"""Whose notation is this? Other books' letters are taken for ours, and each such reading is reported."""

import re
from collections.abc import Mapping

from lark import Tree

from .notation import Notation, spell
from .reading import name_of, scripts_of
from .references import Reference

# Each is taken for ours only where ours is absent. Bishop's t is not among them: where t
# is the label, y is the score, and only the writer can say that it is.
_USUAL = {"a": "alpha", "lambda": "alpha", "c": "C", "X": "x", "Y": "y", "h": "phi", "g": "f", "u": "f"}
_USUAL |= dict.fromkeys(["beta", "omega", "theta", "W"], "w") | dict.fromkeys(["zeta", "epsilon"], "xi")
_USUAL |= dict.fromkeys(["beta_0", "theta_0", "w_0"], "b") | dict.fromkeys(["m", "l"], "n")
_USUAL_IF_SOFT = dict.fromkeys(["r_", "beta_", "gamma_", "nu_", "eta_", "u_"], "mu")


def notation_of(tree: Tree, last: Tree, reference: Reference, aliases: Mapping[str, str]) -> Notation:
    """The writer's letters. The marks on the `last` side show whether a plain alpha is old or new."""
    written = {spell(name_of(factor)) for factor in tree.find_data("factor") if name_of(factor)}
    taken = written | {letter.lstrip("-") for letter in aliases.values()}
    usual = dict(_USUAL)
    if r"\mu" in reference.latex:
        usual |= _USUAL_IF_SOFT | ({"lambda_": "mu"} if "alpha" in taken else {})
    elif reference.kind == "weights":
        del usual["w_0"]  # Here it is the optimal w.
    letters = {
        key: ours for key, ours in usual.items() if ours not in taken and key.rstrip("_") not in aliases
    }
    letters["z"] = "x"
    if "y" in map(aliases.get, written - {"y"}):  # Another letter is the label, so y is the score.
        letters["y"] = "f"
    marks = "".join(last.scan_values(lambda _: True))
    plain_is_new = "alpha^new" in reference.known and "old" in marks and not re.search("new|clip|'", marks)
    return Notation({**letters, **aliases}, reference.known, reference.kind == "step", plain_is_new)


def readings_of(sides: list[Tree], notation: Notation) -> dict[str, str]:
    """Each letter that was taken for another."""
    readings = {}
    for factor in (factor for side in sides for factor in side.find_data("factor")):
        if (letter := name_of(factor)).isalpha():
            subscript = scripts_of(factor).subscript
            ours, left_over = notation.translate(letter, subscript)
            readings[spell(letter) + (f"_{subscript}" if subscript != left_over else "")] = ours
    return {theirs: ours for theirs, ours in sorted(readings.items()) if theirs != ours}
