"""The rows of a text table or a workbook, as cells of text with their line numbers."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from svmqp.errors import InputError
from svmqp.io.cells import is_number
from svmqp.io.dataset import folded, listing
from svmqp.io.files import MAX_FILE_BYTES

Row = tuple[int, list[str]]

MAX_WORKBOOK_CELLS = 5_000_000
SEPARATORS = "\t;|,"  # The comma is last, since beside any other it is a decimal mark.


def find_separator(lines: list[str]) -> str:
    """What stands between the cells; " " means any run of spaces."""
    filled = [line for line in lines[:200] if line.strip()] or [""]
    sample = filled[3 * len(filled) // 4].strip(" ")[:2000]  # Well below any title.
    words = sample.split(" ")
    if len(words) > 1 and all(is_number(word) or not set(word) & set(SEPARATORS) for word in words):
        return " "
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    try:
        return sniffer.sniff(sample, SEPARATORS).delimiter
    except csv.Error:
        return " "


def text_rows(lines: list[str], separator: str) -> Iterator[Row]:
    """The rows that are neither blank nor a Markdown fence."""
    trimmed = (" ".join(line.split()) if separator == " " else line.rstrip(" ") for line in lines)
    reader = csv.reader(
        (line + "\n" for line in trimmed), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            if any(cells := list(map(str.strip, cells))) and not cells[0].startswith("```"):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"row {line} cannot be split into cells ({error}). Check its quotes.") from None


def workbook_rows(content: bytes, sheet: str | None) -> tuple[str, list[Row]]:
    """The name and the rows of the sheet asked for, or else of the only one that holds a table."""
    sheets = _read_sheets(content)
    if sheet is not None:
        found = [name for name in sheets if folded(name) == folded(sheet)]
    else:
        found = [name for name, rows in sheets.items() if _holds_numbers(rows)]
        found = found or [name for name, rows in sheets.items() if rows]
    if len(found) != 1:
        raise InputError(f"choose one of its sheets with --sheet: {listing(list(sheets))}.")
    return found[0], sheets[found[0]]


def _holds_numbers(rows: list[Row]) -> bool:
    return sum(sum(map(bool, cells)) > 1 and any(map(is_number, cells)) for _, cells in rows[:200]) > 1


def _read_sheets(content: bytes) -> dict[str, list[Row]]:
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_FILE_BYTES:
            raise InputError(f"it unpacks to more than the limit of {MAX_FILE_BYTES // 2**20} MiB.")
        with warnings.catch_warnings(action="ignore"):  # They concern styles and the like, never values.
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs record too small a size, which would hide rows.
            return {sheet.title: _sheet_rows(sheet.values) for sheet in book.worksheets}
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file.
        raise InputError(f"it is not a readable .xlsx workbook ({error}). Save it as .xlsx or CSV.") from None


def _sheet_rows(values: Iterable[Iterable[Any]]) -> list[Row]:
    rows, width = [], 0
    for line, row in enumerate(values, 1):
        cells = ["" if value is None else str(value).strip() for value in row]
        if any(cells):
            rows.append((line, cells))
            width = max(width, len(cells))
        if len(rows) * width > MAX_WORKBOOK_CELLS:
            raise InputError(f"a sheet is past the limit of {MAX_WORKBOOK_CELLS:,} cells. Save it as CSV.")
    return [(line, cells + [""] * (width - len(cells))) for line, cells in rows]
