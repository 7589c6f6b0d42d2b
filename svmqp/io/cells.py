"""Numbers as people write them, with either decimal mark and with or without thousands separators."""

import math
import re

from ..errors import InputError

# Not NFKC, which would turn 10² into 102.
TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–", "--")

MISSING = re.compile(r"|na|n/a|nan|<na>|null|\?|#[a-z/0]+[!?]|#n/a|[-+]?inf(inity)?", re.IGNORECASE)

_OTHER = {".": ",", ",": "."}
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_FORMS = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{group}'\u00a0\u202f\u2009]\d{{3}})+)"
        rf"([{mark}]\d*)?([eE][-+]?\d{{1,3}})?"
    )
    for mark, group in _OTHER.items()
}
_TO_PLAIN = {mark: str.maketrans(mark, ".", group + "'\u00a0\u202f\u2009") for mark, group in _OTHER.items()}


def _possible_marks(cell: str) -> list[str]:
    return [mark for mark, form in _FORMS.items() if form.fullmatch(cell)]


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    return bool(_possible_marks(cell.translate(TO_ASCII)))


def decimal_marks(rows: list[str], usual: str) -> str:
    """The decimal marks in rows of cells joined by NUL: 0,25 proves the comma, while 1,250 proves nothing.

    Where there are commas but nothing is proved, the mark is taken to be the `usual` one.
    """

    def proved(mark: str) -> bool:
        cells = (cell for row in rows if mark in row for cell in row.split("\0") if mark in cell)
        return any(_possible_marks(cell) == [mark] for cell in cells)

    if not any("," in row for row in rows):
        return "."
    return "".join(filter(proved, ".,")) or usual


def plain_floats(row: str, marks: str) -> list[float] | None:
    """A quick way through a row of cells joined by NUL, or None if it needs `plain_number`."""
    if len(marks) > 1 or _OTHER[marks] in row or "_" in row:  # Python would read 1_2 as 12.
        return None
    try:
        floats = list(map(float, row.replace(",", ".").split("\0")))
    except ValueError:
        return None
    return floats if math.isfinite(sum(floats)) else None


def plain_number(cell: str, marks: str = ".", *, stated: bool = False) -> str:
    """The cell as Python writes a finite number. Unless the user `stated` the mark, 1,250 is in doubt."""
    text = cell if cell.isascii() else cell.translate(TO_ASCII)
    if not stated and (doubt := _EITHER_WAY.fullmatch(text)) and doubt[1] != marks:
        raise InputError(
            f"{cell!r} may have a decimal mark or a thousands separator. "
            "Name the decimal mark with --decimal '.' or --decimal ','."
        )
    for mark in marks:
        if _FORMS[mark].fullmatch(text):
            plain = text.translate(_TO_PLAIN[mark])
            if not math.isfinite(float(plain)):
                raise InputError(f"{cell[:40]!r} is too large for a float.")
            return plain
    if is_number(text):
        raise InputError(f"{cell[:40]!r} is not a number if {marks!r} is the decimal mark. See --decimal.")
    raise InputError(f"{cell[:40]!r} is not a number." if cell else "the cell is empty.")
