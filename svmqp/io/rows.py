"""The rows of a text table, as cells of text with their line numbers."""

import csv
from collections.abc import Iterator

from ..errors import InputError
from .cells import is_number

Row = tuple[int, list[str]]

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
