"""What is asked of a data file, and what comes of reading it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import InputError

MAX_EXACT_CELLS = 2_000_000


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read a data set. Columns go by name, or by number from 1.

    label: a table's label column. None is the last one, and False says that there is none.
    features: the columns of X (indices, in a LIBSVM file), as a list or as text such as "density,3-5".
    positive: the class that becomes +1, while all others become -1.
    kernel: "precomputed" reads X as a Gram matrix, and "spectrum" as one string for each row.
    exact: give X as a dense array of Fractions, each at its written value.
    header, decimal, sheet: whether a table has a row of names, its decimal mark ("." or ","), and its
        sheet in a workbook. They are needed only where the file is ambiguous.
    n_features, first_index: the width and the lowest index (0 or 1) of a LIBSVM file, for a test file
        that does not use all the features of its training file.
    """

    label: str | int | None = None
    features: str | Sequence[str | int] | None = None
    positive: str | float | None = None
    kernel: str | None = None
    exact: bool = False
    header: bool | None = None
    decimal: str | None = None
    sheet: str | None = None
    n_features: int | None = None
    first_index: int | None = None

    def feature_terms(self) -> list[str]:
        """The names, numbers and ranges in `features`."""
        terms = re.split("[,，]", self.features) if isinstance(self.features, str) else self.features
        return [] if terms is None else [str(term).strip() for term in terms]


@dataclass(frozen=True, kw_only=True, eq=False)
class Dataset:
    """X and y, with an account of where they came from.

    features: the names of a table's columns, or a LIBSVM file's indices, in the order of X.
    label: the name of a table's label column.
    classes: where `positive` made y into -1 and +1, the names of those two.
    notes: what was left out or merged, a phrase for each.
    first_index: 0 or 1 for a LIBSVM file, and None for a table.
    """

    X: Any
    y: Any
    features: Sequence[str | int]
    label: str | None = None
    classes: tuple[str, str] | None = None
    notes: tuple[str, ...] = ()
    first_index: int | None = None


def folded(text: str) -> str:
    """`text` without the differences that a reader overlooks: case, width, spacing and a full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".。") or text


def label_text(label: Any) -> str:
    """A label as people write it: 1, not 1.0."""
    return str(label) if isinstance(label, str) else f"{label:.15g}"


def listing(items: Sequence[Any], most: int = 8) -> str:
    """The items with commas between them, and with the middle of a long list left out."""
    shown = items if len(items) <= most else [*items[: most - 2], "...", items[-1]]
    return ", ".join(str(item) if str(item).isprintable() else repr(item) for item in shown)


def number_range(term: str, lowest: int, highest: int) -> range | None:
    """The numbers that a term such as "3" or "2-5" stands for, if they lie within the bounds."""
    match = re.fullmatch(r"(\d{1,9})(?: *- *(\d{1,9}))?", term)
    if match is None:
        return None
    first, last = int(match[1]), int(match[2] or match[1])
    return range(first, last + 1) if lowest <= first <= last <= highest else None


def check_exact_size(rows: int, columns: int) -> None:
    """Refuse a matrix that is too large to hold as Fractions."""
    if rows * columns > MAX_EXACT_CELLS:
        raise InputError(
            f"{rows:,} rows of {columns:,} features are past the limit of {MAX_EXACT_CELLS:,} exact numbers."
        )
