"""Tell a table's title, header and body apart."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from numpy.dtypes import StringDType

from ..errors import InputError
from .cells import MISSING, is_number
from .rows import Row

HEAD_ROWS = 200
MAX_CELLS = 50_000_000
MAX_COLUMNS = 100_000


@dataclass(frozen=True, eq=False)
class Table:
    """Cells of text, each row's line in the file, the header if there is one, and the lines above it."""

    cells: np.ndarray
    lines: list[int]
    header: list[str] | None
    title: list[int]

    def name(self, column: int) -> str:
        """The column's name, or its number if it has none."""
        return (self.header and self.header[column]) or f"column {column + 1}"

    def fault(self, row: int, column: int, cause: object) -> InputError:
        """An error about one cell, which names the row as an editor or a spreadsheet numbers it."""
        name = f" ({self.header[column]!r})" if self.header and self.header[column] else ""
        hint = " If this row names the columns, pass --header." if row == 0 and not self.header else ""
        return InputError(f"row {self.lines[row]}, column {column + 1}{name}: {cause}{hint}")


def build_table(rows: Iterable[Row], *, header: bool | None, spaced: bool = False) -> Table:
    """Arrange the rows. `spaced` says that spaces split them, so that a title has many cells too."""
    rows = iter(rows)
    head = list(islice(rows, HEAD_ROWS))
    if not head:
        raise InputError("it holds no data.")
    check_widths([len(cells) for _, cells in head])
    layout = _Layout.of([cells for _, cells in head], spaced)
    start, named = layout.find_start(head, header)
    names = head[start][1] if named else []
    width = max(layout.width, _reach(names))
    if start + named == len(head):
        raise InputError(f"it holds no data below the header in row {head[start][0]}.")
    cells, lines = _body(chain(head[start + named :], rows), layout.width, width)
    names = [name.removeprefix("# ") for name in names + [""] * width][:width]
    return Table(cells, lines, names if named else None, [line for line, _ in head[:start]])


def check_widths(widths: list[int]) -> None:
    """Refuse a table whose rows, with these numbers of cells, are too long or too many."""
    if max(widths, default=0) > MAX_COLUMNS:
        raise InputError(f"it is past the limit of {MAX_COLUMNS:,} columns. Use the LIBSVM format.")
    check_size(sum(widths))


def check_size(cells: int) -> None:
    """Refuse a dense table or matrix of too many cells."""
    if cells > MAX_CELLS:
        raise InputError(f"it is past the limit of {MAX_CELLS:,} cells.")


def _reach(cells: list[str]) -> int:
    """The number of cells up to the last that is not empty."""
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell), 0)


def _is_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not is_number(cell) and not MISSING.fullmatch(cell)


@dataclass(frozen=True)
class _Layout:
    """What a usual row is like: the columns that it spans, and which of them hold numbers."""

    first: int
    width: int
    numeric: list[int]
    spaced: bool

    @classmethod
    def of(cls, head: list[list[str]], spaced: bool) -> "_Layout":
        later = head[len(head) // 2 :][-15:]
        counts = Counter(map(_reach, later))
        width = max(counts, key=lambda reach: (counts[reach], reach))
        usual = [cells for cells in later if _reach(cells) == width]
        first = min(next(j for j, cell in enumerate(cells) if cell) for cells in usual)
        numeric = [j for j in range(width) if 2 * sum(is_number(cells[j]) for cells in usual) >= len(usual)]
        return cls(first, width, numeric, spaced)

    def spans(self, cells: list[str]) -> bool:
        """Whether the row is as long as a usual one."""
        return len(cells) == self.width if self.spaced else _reach(cells) >= self.width

    def is_data(self, cells: list[str]) -> bool:
        return self.spans(cells) and all(is_number(cells[j]) for j in self.numeric)

    def is_header(self, cells: list[str], below: list[Row]) -> bool:
        if not self.spans(cells):
            return False
        if cells[:3] == ["", "0", "1"]:  # What pandas writes for a frame with no names.
            return True
        repeated = (a and a == b for _, row in below for a, b in zip(cells, row, strict=False))
        if len(self.numeric) < 2 and any(repeated):  # With few numbers to go by, a name must not come again.
            return False
        return all(_is_name(cells[j]) or (j == self.first and cells[j] in ("", "#")) for j in self.numeric)

    def is_title(self, cells: list[str]) -> bool:
        if len(self.numeric) < 2 and self.spans(cells):  # Were it no data, it would have been the header.
            return False
        opening = next((cell for cell in cells[: self.first + 1] if cell), "")
        if opening.startswith(("# ", "--", "==")) or opening == "#":
            return True
        return _is_name(opening) and not any(is_number(cells[j]) for j in self.numeric if j < len(cells))

    def find_start(self, head: list[Row], header: bool | None) -> tuple[int, bool]:
        """The index of the first row below the title, and whether that row is a header."""
        for index, (_, cells) in enumerate(head):
            if header is not False and self.is_header(cells, head[index + 1 :]):
                return index, True
            if self.is_data(cells):
                break
        start = next(i for i, (_, cells) in enumerate(head) if i == index or not self.is_title(cells))
        if header and start and _reach(head[start - 1][1]) > 1:  # It is the header, and only looked odd.
            start -= 1
        if header and not self.spans(head[start][1]):
            raise InputError(f"row {head[start][0]} does not give one name to each of {self.width} columns.")
        if header is None:
            self._refuse_doubtful_header(head, start)
        return start, bool(header)

    def _refuse_doubtful_header(self, head: list[Row], start: int) -> None:
        line, cells = head[start]
        if self.width > 2 and cells == [str(j) for j in range(self.width)]:
            raise InputError(
                f"row {line} may be data or may number the columns. Pass --header or --no-header."
            )
        line, cells = head[start - 1]
        if start and not self.spaced and 1 < _reach(cells) < self.width and not cells[0].startswith("#"):
            raise InputError(
                f"row {line} names {_reach(cells)} columns, but the rows below it have {self.width} cells. "
                "Name every column, and look for decimal commas. If that row is a title, pass --no-header."
            )


def _body(rows: Iterator[Row], least: int, width: int) -> tuple[np.ndarray, list[int]]:
    blocks, lines = [], []
    # Python's strings take four times the room of NumPy's, so only a block of them is alive at a time.
    while block := list(islice(rows, MAX_COLUMNS // width)):
        for line, cells in block:
            if len(cells) < least or any(cells[width:]):
                raise InputError(
                    f"row {line} ends at column {_reach(cells)}, but the table at column {width}."
                )
            cells[width:] = []
            cells += [""] * (width - len(cells))
            lines.append(line)
        check_size(len(lines) * width)
        blocks.append(np.array([cells for _, cells in block], dtype=StringDType()))
    return np.concatenate(blocks), lines
