"""Choose a table's label and feature columns, and refuse where the choice would be a guess."""

import re

import numpy as np

from ..errors import InputError
from .cells import is_number
from .dataset import Reading, folded, listing, number_range
from .table import Table

IDENTIFIER = re.compile(
    r"|#|unnamed: \d+|(.*[ _.-])?id|(row|sample|case|obs|serial)?[ _.]?(id|no|nr|num|number|idx|index)"
    r"|row|row[ _.]?names?|.*(编号|序号|編號|番号|学号|번호)"
)
LABEL = re.compile(r"labels?|class|target|类别|标签")
COORDINATE = re.compile(r"[xy]_?\d*")
TOTAL = re.compile(r"((grand|sub) ?)?totals?|sum|summe|gesamt|mean|average|合计|总计|平均值?")

# With fewer rows than this, a true feature runs 1, 2, 3 too often for that to mean anything.
FEWEST_NUMBERED_ROWS = 5


def choose_columns(table: Table, reading: Reading) -> tuple[list[int], int | None, list[str]]:
    """The feature columns, the label column, and a note on each column that is left out."""
    used = [j for j in range(table.cells.shape[1]) if _is_used(table, j)]
    label = _label_column(table, reading, used)
    others = [j for j in used if j != label]
    if reading.features is None:
        features = [j for j in others if not _is_identifier(table, j)]
        if len(features) > 1 and reading.kernel != "precomputed":
            _refuse_row_numbers(table, features)
    else:
        features = [j for term in reading.feature_terms() for j in _find(table, term)]
    if label in features:
        raise InputError(
            f"{table.name(label)!r} is both the label and a feature. Pass --label or --no-label."
        )
    if len(set(features)) < len(features):
        raise InputError("--features names a column twice.")
    if not features:
        raise InputError(f"it has no feature column, only {listing([table.name(j) for j in used])}.")
    _refuse_totals(table, features)
    left_out = [table.name(j) for j in sorted(set(others) - set(features))]
    reason = " (row numbers or IDs)" if reading.features is None else ""
    notes = [f"left out {listing(left_out)}{reason}"] if left_out else []
    return features, label, notes


def _is_used(table: Table, column: int) -> bool:
    return bool(table.header and table.header[column]) or bool((table.cells[:, column] != "").any())


def _find(table: Table, term: str) -> list[int]:
    names = table.header or []
    found = [j for j, name in enumerate(names) if name == term]
    found = found or [j for j, name in enumerate(names) if folded(name) == folded(term)]
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are named {term!r}. Give the column's number.")
    width = table.cells.shape[1]
    found = found or [number - 1 for number in number_range(term, 1, width) or []]
    if not found:
        known = f"the names {listing(names, 30)} and " if names else ""
        raise InputError(f"it has no column {term!r}. Its columns have {known}the numbers 1 to {width}.")
    return found


def _label_column(table: Table, reading: Reading, used: list[int]) -> int | None:
    if reading.label is False:
        return None
    if reading.label is not None:
        label, *more = _find(table, str(reading.label))
        if more:
            raise InputError(f"the label is one column, not {reading.label!r}.")
        return label
    likely = [j for j in used if LABEL.fullmatch(folded(table.name(j)))]
    if (likely and used[-1] not in likely) or _is_identifier(table, used[-1]):
        rival = f" or {table.name(likely[0])!r}" if likely else ""
        raise InputError(
            f"is the label the last column, {table.name(used[-1])!r}{rival}? Name it with --label."
        )
    return used[-1]


def _is_identifier(table: Table, column: int) -> bool:
    if table.header is None:
        return False
    name = re.sub("(?<=[a-z])I[Dd]$", " id", table.header[column])  # "SampleID" is two words.
    if not IDENTIFIER.fullmatch(folded(name)):
        return False
    cells = table.cells[:, column].tolist()
    if any(re.search(r"[.,]0*[1-9]", cell) and is_number(cell) for cell in cells):
        return False  # Fractional values are measurements, such as a refractive index.
    if 2 * len(set(cells)) <= len(cells):
        raise InputError(
            f"{table.name(column)!r} is named like an ID, but its values repeat. "
            "Say which columns to use with --label and --features."
        )
    return True


def _refuse_row_numbers(table: Table, features: list[int]) -> None:
    if len(table.lines) < FEWEST_NUMBERED_ROWS:
        return
    for column in features:
        cells = table.cells[:, column]
        if COORDINATE.fullmatch(folded(table.name(column))):
            continue
        if all(re.fullmatch(r"\d{1,15}(\.0*)?", cell, re.ASCII) for cell in cells):
            values = np.sort(cells.astype(float))
            if (np.diff(values) == 1).all():
                raise InputError(
                    f"{table.name(column)!r} counts {values[0]:.0f} to {values[-1]:.0f}, like row numbers. "
                    "Say which columns are features with --features."
                )


def _refuse_totals(table: Table, features: list[int]) -> None:
    for column in sorted(set(range(table.cells.shape[1])) - set(features)):
        last = table.cells[-1, column]
        if TOTAL.fullmatch(folded(last).rstrip(":")) and (table.cells[:, column] == last).sum() == 1:
            raise table.fault(-1, column, f"{last!r} marks a summary, not a sample. Delete the row.")
