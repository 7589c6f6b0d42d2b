"""Turn a table's chosen columns into X and y."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction

import numpy as np

from svmqp.errors import InputError
from svmqp.io.cells import MISSING, is_number, plain_number, proven_marks
from svmqp.io.columns import choose_columns
from svmqp.io.dataset import Dataset, Reading, check_exact_size, folded, listing
from svmqp.io.table import Table


def table_dataset(table: Table, reading: Reading, *, usual_mark: str = ".") -> Dataset:
    """The table's data. `usual_mark` is the decimal mark to assume where no number shows which it is."""
    if reading.decimal not in (None, ".", ","):
        raise InputError(f"the decimal mark is '.' or ',', not {reading.decimal!r}.")
    features, label, notes = choose_columns(table, reading)
    if table.title:
        notes.append(f"skipped the title in row {listing(table.title)}")
    strings = reading.kernel == "spectrum"
    targets = label is not None and _holds_numbers(table, label)
    numeric = ([] if strings else features) + ([label] if label is not None and targets else [])
    numbers = _numbers(table, numeric, reading, usual_mark)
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
    cells = table.cells.take(columns, axis=1)
    if reading.exact:
        check_exact_size(*cells.shape)
    elif reading.decimal != ",":
        with suppress(ValueError):  # The usual case, at NumPy's speed. It reads 1_2 as 12, as Python does.
            floats = cells.astype(float)
            if np.isfinite(floats).all() and not np.strings.count(cells, "_").any():
                return floats
    for place, column in enumerate(columns):  # Most files that get here have a text column: say so at once.
        if not any(map(is_number, cells[:, place])):
            cause = f"{cells[0, place][:40]!r} is not a number, nor is any cell below it."
            raise table.fault(0, column, f"{cause} Choose the columns with --features and --label.")
    marks = proven_marks(cells.flat) or {usual_mark if np.strings.count(cells, ",").any() else "."}
    numbers = np.empty(cells.shape, dtype=object if reading.exact else float)
    convert = Fraction if reading.exact else float
    for row in range(len(cells)):
        for place, cell in enumerate(cells[row].tolist()):
            try:
                numbers[row, place] = convert(plain_number(cell, marks, reading.decimal))
            except ValueError as error:
                raise table.fault(row, columns[place], error) from None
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
