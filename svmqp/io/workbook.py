"""The rows of an .xlsx workbook, as cells of text with their row numbers."""

import io
import warnings
import zipfile
from collections.abc import Iterable
from typing import Any

from ..errors import InputError
from .cells import is_number
from .dataset import folded, listing
from .files import MAX_FILE_BYTES
from .rows import Row

MAX_CELLS = 5_000_000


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
        _check_archive(zipfile.ZipFile(io.BytesIO(content)))
        with warnings.catch_warnings(action="ignore"):  # They concern styles and the like, never values.
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs record too small a size, which would hide rows.
            return {sheet.title: _sheet_rows(sheet.values) for sheet in book.worksheets}
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file.
        raise InputError(f"it is not a readable .xlsx workbook ({error}). Save it as .xlsx or CSV.") from None


def _check_archive(archive: zipfile.ZipFile) -> None:
    """Refuse a workbook that is too large before it is parsed, which is slow."""
    if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
        raise InputError(f"it unpacks to more than the limit of {MAX_FILE_BYTES // 2**20} MiB.")
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            _check_cells(archive.read(name).count(b"</v>"))  # A cell has at most one such value.


def _check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"a sheet is past the limit of {MAX_CELLS:,} cells. Save it as CSV.")


def _sheet_rows(values: Iterable[Iterable[Any]]) -> list[Row]:
    rows, width = [], 0
    for line, row in enumerate(values, 1):
        cells = ["" if value is None else str(value).strip() for value in row]
        if any(cells):
            rows.append((line, cells))
            width = max(width, len(cells))
        _check_cells(len(rows) * width)
    return [(line, cells + [""] * (width - len(cells))) for line, cells in rows]
