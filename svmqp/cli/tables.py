"""Small tables of numbers, as text or as LaTeX. Their words are svmqp's own, never the user's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

MAX_VECTOR_ENTRIES = 17
LATEX_LINE = 44  # characters of a vector that fit beside its name on a page
ROUNDED = "~ marks a long fraction, rounded. --json gives it whole."

_SYMBOLS = {
    "alpha": r"\alpha",
    "xi": r"\xi",
    "eta": r"\eta",
    "rho": r"\rho",
    "epsilon": r"\varepsilon",
    "|w|": r"\|w\|",
    "inf": r"\infty",
    "~": r"\approx ",
    "+/-": r"\pm",
    "...": r"\dots",
    "*": "^*",
}


@dataclass(frozen=True)
class Table:
    """A cell is a number, a vector, or a list of such things and words, which read as one phrase."""

    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    digits: int
    footnote: str = ""


def text(table: Table) -> str:
    """The table in aligned columns."""
    rows = [[" ".join(_pieces(cell, table.digits)) for cell in row] for row in _all_rows(table)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    align = str.rjust if table.header else str.ljust
    lines = ["  ".join(map(align, row, widths)).rstrip() for row in rows]
    footnotes = [table.footnote, ROUNDED * any("~" in line for line in lines)]
    return "\n".join([*lines, *filter(None, footnotes)])


def latex(table: Table) -> str:
    """The table as a centred `tabular` that needs no package."""
    rows = [
        [" ".join(map(_wrapped, _pieces(cell, table.digits))) for cell in row] for row in _all_rows(table)
    ]
    lines = [" & ".join(row) + r" \\" for row in rows]
    columns = "r" * len(table.header) or "ll"
    body = [lines[0], r"\hline", *lines[1:]] if table.header else lines
    tabular = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", *body, r"\hline", r"\end{tabular}"]
    footnotes = [f"% {table.footnote}"] if table.footnote else []
    return "\n".join([r"\begin{center}", *tabular, r"\end{center}", *footnotes])


def _all_rows(table: Table) -> Sequence[Sequence[Any]]:
    return [table.header, *table.rows] if table.header else table.rows


def _pieces(cell: Any, digits: int) -> list[str]:
    return [_value(piece, digits) for piece in (cell if isinstance(cell, list) else [cell])]


def _value(value: Any, digits: int) -> str:
    if isinstance(value, str | int):
        return str(value)
    if isinstance(value, float):
        return f"{value + 0.0:.{digits}g}"
    if isinstance(value, Fraction):
        return str(value) if value.denominator < 10 ** (digits + 2) else f"~{float(value):.{digits}g}"
    if not hasattr(value, "__len__"):
        return value.str(digits)  # A FLINT ball, which prints only the digits that it proves.
    shown = value if len(value) <= MAX_VECTOR_ENTRIES else [*value[:5], "..."]
    return f"({', '.join(_value(entry, digits) for entry in shown)})"


def _wrapped(piece: str) -> str:
    """The piece in LaTeX. A long vector, which stands in a second column, breaks into rows at its commas."""
    lines = re.findall(rf".{{1,{LATEX_LINE}}}(?:, |$)|.+?(?:, |$)", piece)
    return " \\\\\n & ".join(map(_typeset, lines))


def _typeset(piece: str) -> str:
    """Words as text, and all else as a formula."""
    if re.search("[a-z]{2}", re.sub(r"\b(alpha|xi|eta|rho|epsilon|inf)(?![a-z])", "", piece)):
        return piece.replace("_", r"\_")
    piece = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", piece)
    piece = re.sub(r"(?<=\d)e([-+]\d+)", lambda match: rf" \times 10^{{{int(match[1])}}}", piece)
    for name, symbol in _SYMBOLS.items():
        piece = piece.replace(name, symbol)
    return f"${piece}$"
