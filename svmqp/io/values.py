"""Turn a table's chosen columns into X and y."""

from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np

from ..errors import InputError
from .cells import MISSING, decimal_marks, is_number, plain_floats, plain_number
from .columns import choose_columns
from .dataset import Dataset, Reading, check_exact_size, folded, listing
from .table import Table


def table_dataset(table: Table, reading: Reading, *, usual_mark: str = ".") -> Dataset:
    """The table's data. `usual_mark` is the decimal mark to assume where no number shows which it is."""
    if reading.decimal not in (None, ".", ","):
        raise InputError(f"the decimal mark is '.' or ',', not {reading.decimal!r}.")
    features, label, notes = choose_columns(table, reading)
    if table.title:
        notes.append(f"skipped the title in row {listing(table.title)}")
    strings = reading.kernel == "spectrum"
    # Numeric labels are read along with the features, since they share a decimal mark.
    targets = [label] if label is not None and _holds_numbers(table, label) else []
    numbers = _numbers(table, targets if strings else features + targets, reading, usual_mark)
    X = _strings(table, features) if strings else np.ascontiguousarray(numbers[:, : len(features)])
    y = None
    if label is not None:
        y, merged = (numbers[:, -1].astype(float), []) if targets else _words(table, label)
        notes += merged
        if table.header is None and reading.header is None:
            _refuse_lone_first_label(table, label, y)
    return Dataset(
        X=X,
        y=y,
        features=[table.name(j) for j in features],
        label=None if label is None else table.name(label),
        notes=tuple(notes),
    )


def _numbers(table: Table, columns: list[int], reading: Reading, usual_mark: str) -> np.ndarray:
    if reading.exact:
        check_exact_size(len(table.lines), len(columns))
    rows = ["\0".join([cells[j] for j in columns]) for cells in map(np.ndarray.tolist, table.cells)]
    marks = reading.decimal or decimal_marks(rows, usual_mark)

    def number(row: int, column: int) -> Any:
        try:
            plain = plain_number(table.cells[row, column], marks, stated=bool(reading.decimal))
            return Fraction(plain) if reading.exact else float(plain)
        except ValueError as error:
            cause = str(error)
        if not any(map(is_number, table.cells[:, column])):
            cause += " The column holds no numbers: choose the columns with --features and --label."
        raise table.fault(row, column, cause)

    numbers = np.empty((len(rows), len(columns)), dtype=object if reading.exact else float)
    for row, text in enumerate(rows):
        quick = None if reading.exact else plain_floats(text, marks)
        numbers[row] = quick or [number(row, column) for column in columns]
    return numbers


def _filled(table: Table, column: int) -> list[str]:
    cells = table.cells[:, column].tolist()
    for row, cell in enumerate(cells):
        if MISSING.fullmatch(cell):
            raise table.fault(row, column, f"{cell!r} is a missing value." if cell else "the cell is empty.")
    return cells


def _strings(table: Table, columns: list[int]) -> np.ndarray:
    if len(columns) != 1:
        names = listing([table.name(j) for j in columns])
        raise InputError(
            f"the spectrum kernel takes one column of strings. Choose from {names} with --features."
        )
    return np.array(_filled(table, columns[0]), dtype=object)


def _holds_numbers(table: Table, label: int) -> bool:
    """Whether the labels are meant as numbers, so that a word among them is a mistake."""
    counts = Counter(_filled(table, label))
    numbers = sum(count for cell, count in counts.items() if is_number(cell))
    return numbers == counts.total() or (len(counts) > 2 and 2 * numbers > counts.total())


def _words(table: Table, label: int) -> tuple[np.ndarray, list[str]]:
    """The labels with one spelling for each class, its commonest, and a note on those that changed."""
    cells = table.cells[:, label].tolist()
    keys = {cell: folded(cell) for cell, _ in Counter(cells).most_common()}
    spelling = {key: cell for cell, key in reversed(keys.items())}
    if sorted(spelling.values()) != [spelling[key] for key in sorted(spelling)]:
        # The greater label is +1, and "Yes" < "no": capitals must not decide which class that is.
        spelling = {key: key for key in spelling}
    changed = [f"{cell!r} as {spelling[key]!r}" for cell, key in keys.items() if cell != spelling[key]]
    y = np.array([spelling[keys[cell]] for cell in cells], dtype=object)
    return y, [f"read {listing(changed)}"] if changed else []


def _refuse_lone_first_label(table: Table, label: int, y: np.ndarray) -> None:
    """Catch a header such as "400,410,class", whose names pass for measurements."""
    first, *others = Counter(y.tolist()).values()
    if first == 1 and len(others) > 1 and min(others) > 1:
        raise table.fault(0, label, "no other row has this label. If the row is data, pass --no-header.")
