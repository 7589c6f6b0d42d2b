"""Find out what kind of data a name stands for, and read it."""

import os
import re
from dataclasses import replace

import numpy as np

from ..errors import InputError
from .cells import is_number, plain_number
from .dataset import Dataset, Reading, folded, label_text, listing
from .examples import EXAMPLES, Example
from .files import StrPath, decode, naming, read_bytes
from .rows import find_separator, text_rows
from .table import MAX_COLUMNS, build_table, check_widths
from .values import table_dataset
from .workbook import workbook_rows

MAX_LINES = 5_000_000
SVMLIGHT_LINE = re.compile(
    r"^[ \t]*[-+−]?[\w.]+[ \t\u00a0]+(qid:\d+[ \t]+)?\d+:[^\s:,;]+(?!\S)", re.MULTILINE
)
OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel",
    b"MATLAB": "a MATLAB",
    b"\x93NUMPY": "a NumPy",
    b"BZh9": "a bzip2",
    b"\xfd7zXZ": "an xz",
    b"PAR1": "a Parquet",
}


def find_example(source: StrPath) -> Example | None:
    """The built-in example of this name, unless a file has the name too."""
    return None if os.path.isfile(source) else EXAMPLES.get(os.fspath(source))


def read_dataset(source: StrPath, reading: Reading) -> Dataset:
    """Read a LIBSVM file, a table or a built-in example. A file's content tells its kind, not its name."""
    example = find_example(source)
    if example is None and not os.path.exists(source):
        raise InputError(f"There is no file {source}. The built-in examples are {', '.join(EXAMPLES)}.")
    content = b"" if example else read_bytes(source)
    with naming(source):
        dataset = _read_example(example, reading) if example else _read_content(content, reading)
        return dataset if reading.positive is None else _against_the_rest(dataset, reading.positive)


def _read_example(example: Example, reading: Reading) -> Dataset:
    rows = enumerate(([str(value) for value in row] for row in example.rows()), 1)
    return table_dataset(build_table(rows, header=True), reading)


def _read_content(content: bytes, reading: Reading) -> Dataset:
    if content.startswith(b"PK\x03\x04"):
        sheet, rows = workbook_rows(content, reading.sheet)
        dataset = table_dataset(build_table(rows, header=reading.header), reading)
        return replace(dataset, notes=(f"read sheet {sheet!r}", *dataset.notes))
    for signature, kind in OTHER_FORMATS.items():
        if content.startswith(signature):
            raise InputError(f"it is {kind} file. Save the data as CSV, .xlsx or LIBSVM text.")
    if max(content.count(b"\n"), content.count(b"\r")) > MAX_LINES:
        raise InputError(f"it is past the limit of {MAX_LINES:,} lines.")
    text = decode(content)
    if SVMLIGHT_LINE.search(text, 0, 2**18):
        from .svmlight import svmlight_dataset

        return svmlight_dataset(text, reading)
    return _read_text_table(text.split("\n"), reading)


def _read_text_table(lines: list[str], reading: Reading) -> Dataset:
    separator = find_separator(lines)
    # Splitting rows into cells is slow, so a table that is too large is refused from a count.
    if separator == " ":
        check_widths([len(line.split(maxsplit=MAX_COLUMNS)) for line in lines])
    else:
        check_widths([line.count(separator) + 1 for line in lines if line])
    table = build_table(text_rows(lines, separator), header=reading.header, spaced=separator == " ")
    # Spreadsheets write semicolons just where the comma is taken as the decimal mark.
    return table_dataset(table, reading, usual_mark="," if separator == ";" else ".")


def _against_the_rest(dataset: Dataset, positive: str | float) -> Dataset:
    if dataset.y is None:
        raise InputError("--positive needs a label column.")
    classes, wanted = np.unique(dataset.y), folded(label_text(positive))
    if dataset.y.dtype == float and is_number(wanted):
        wanted = label_text(float(plain_number(wanted)))
    names = [label_text(label) for label in classes]
    chosen = next((k for k, name in enumerate(names) if folded(name) == wanted), None)
    if chosen is None:
        raise InputError(f"it has no class {label_text(positive)!r}. Its classes are {listing(names)}.")
    rest = listing(names[:chosen] + names[chosen + 1 :])
    return replace(
        dataset, y=np.where(dataset.y == classes[chosen], 1.0, -1.0), classes=(rest, names[chosen])
    )
