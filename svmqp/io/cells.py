"""Numbers as people write them, with either decimal mark and with or without thousands separators."""

import math
import re
from collections.abc import Iterable

from svmqp.errors import InputError

# Not NFKC, which would turn 10² into 102.
TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–", "--")

MISSING = re.compile(r"|na|n/a|nan|<na>|null|\?|#[a-z/0]+[!?]|#n/a|[-+]?inf(inity)?", re.IGNORECASE)

_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_FORMS = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{group}'\u00a0\u202f\u2009]\d{{3}})+)"
        rf"([{mark}]\d*)?([eE][-+]?\d{{1,3}})?"
    )
    for mark, group in (".,", ",.")
}
_TO_PLAIN = {mark: str.maketrans(mark, ".", group + "'\u00a0\u202f\u2009") for mark, group in (".,", ",.")}


def _possible_marks(cell: str) -> list[str]:
    return [mark for mark, form in _FORMS.items() if form.fullmatch(cell)]


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    return bool(_possible_marks(cell.translate(TO_ASCII)))


def proven_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell can only be read with: 0,25 proves the comma, 1,250 nothing."""
    possible = (_possible_marks(cell.translate(TO_ASCII)) for cell in cells)
    return {marks[0] for marks in possible if len(marks) == 1}


def plain_number(cell: str, marks: set[str], stated: str | None = None) -> str:
    """The cell as Python writes a finite number, given its table's decimal `marks` or the `stated` one."""
    text = cell if cell.isascii() else cell.translate(TO_ASCII)
    if not stated and (doubt := _EITHER_WAY.fullmatch(text)):
        if marks != {doubt[1]}:
            raise InputError(
                f"{cell!r} may have a decimal mark or a thousands separator. "
                "Name the decimal mark with --decimal . or --decimal ,"
            )
        stated = doubt[1]
    for mark in stated or ".,":
        if _FORMS[mark].fullmatch(text):
            plain = text.translate(_TO_PLAIN[mark])
            if not math.isfinite(float(plain)):
                raise InputError(f"{cell[:40]!r} is too large for a float.")
            return plain
    raise InputError(f"{cell[:40]!r} is not a number." if cell else "the cell is empty.")
