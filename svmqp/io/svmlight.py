"""The LIBSVM and SVMlight format: a label, then index:value pairs, on each line."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
from scipy import sparse

from ..errors import InputError
from ..inputs import MOST_SPARSE_COLUMNS
from .cells import TO_ASCII, plain_number
from .dataset import Dataset, Reading, check_exact_size, number_range
from .table import check_size


def parse_lines(lines: list[str], first_line: int = 1) -> tuple[sparse.csr_array, np.ndarray]:
    """The matrix whose column j holds index j, and the number that opens each line."""
    from sklearn.datasets import load_svmlight_file

    try:
        matrix, y = load_svmlight_file(io.BytesIO("\n".join(lines).encode()), zero_based=True)
        finite = np.isfinite(matrix.data).all() and np.isfinite(y).all()
        if not finite or matrix.shape[1] > MOST_SPARSE_COLUMNS + 1:
            raise ValueError("a number is out of range")
    except (ValueError, OverflowError) as error:
        raise InputError(next(_faults(lines, first_line), f"{error}.")) from None
    # scikit-learn's estimators refuse the 64-bit indices that its reader gives.
    parts = matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return sparse.csr_array(parts, shape=matrix.shape), y


def shifted(
    matrix: sparse.csr_array, first_index: int | None, width: int | None
) -> tuple[sparse.csr_array, int]:
    """`matrix` with `width` columns from `first_index` on, and that index. None leaves it to the data."""
    lowest = int(matrix.indices.min(initial=1))
    first = lowest if first_index is None else first_index
    if not 0 <= first <= lowest:
        raise InputError(f"its indices cannot start at {first}.")
    needed = max(matrix.shape[1] - first, 1)
    if width is not None and width < needed:
        raise InputError(f"it uses index {matrix.shape[1] - 1}, which is beyond {width} features.")
    parts = matrix.data, matrix.indices - np.int32(first), matrix.indptr
    return sparse.csr_array(parts, shape=(matrix.shape[0], width or needed)), first


def svmlight_dataset(text: str, reading: Reading) -> Dataset:
    """The data in a LIBSVM file's text."""
    if reading.label or reading.kernel == "spectrum":
        raise InputError("it is a LIBSVM file, which has its label first and has no column of strings.")
    if not text.isascii():
        text = text.translate(TO_ASCII).replace("\u00a0", " ")
    lines = text.split("\n")
    matrix, y = parse_lines(lines)
    X, first = shifted(matrix, reading.first_index, reading.n_features)
    indices = _chosen_indices(matrix, range(first, first + X.shape[1]), reading)
    if reading.exact:
        check_exact_size(*X.shape)
        X = _fractions(lines, X.shape, first)
    if not isinstance(indices, range):
        X = X[:, np.array(indices) - first]
    if reading.kernel == "precomputed" and not reading.exact:
        check_size(math.prod(X.shape))
        X = X.toarray()
    return Dataset(X=X, y=None if reading.label is False else y, features=indices, first_index=first)


def _chosen_indices(matrix: sparse.csr_array, indices: range, reading: Reading) -> Sequence[int]:
    if reading.features is not None:
        chosen: list[int] = []
        for term in reading.feature_terms():
            if (numbers := number_range(term, indices[0], indices[-1])) is None:
                raise InputError(
                    f"it has no feature {term!r}. Its indices are {indices[0]} to {indices[-1]}."
                )
            chosen += numbers
        if not chosen or len(set(chosen)) < len(chosen):
            raise InputError("--features must name each of its features once.")
        return chosen
    # For a precomputed kernel, "0:i" says that the sample's own column of the Gram matrix is index i.
    serials = matrix[:, [0]].toarray().ravel()
    if reading.kernel == "precomputed" and indices[0] == 0:
        if not np.isin(serials, indices[1:]).all():
            raise InputError(f"index 0 must hold each sample's serial number, from 1 to {indices[-1]}.")
        return serials.astype(int).tolist()
    n = len(serials)
    if len(indices) > n and np.array_equal(np.sort(serials), np.arange(1, n + 1)):
        raise InputError(
            "index 0 numbers its rows, as in a Gram matrix. Pass --kernel precomputed or --features."
        )
    return indices


def _entries(lines: list[str], first_line: int = 1) -> Iterator[tuple[int, str, list[str]]]:
    for number, line in enumerate(lines, first_line):
        if words := line.partition("#")[0].split():
            label, *pairs = words
            yield number, label, pairs[1:] if pairs and pairs[0].startswith("qid:") else pairs


def _fractions(lines: list[str], shape: tuple[int, int], first_index: int) -> np.ndarray:
    X = np.full(shape, Fraction(0), dtype=object)
    for row, (number, _, pairs) in enumerate(_entries(lines)):
        for index, value in (pair.split(":") for pair in pairs):
            try:
                X[row, int(index) - first_index] = Fraction(plain_number(value))
            except ValueError as error:
                raise InputError(f"line {number}, index {index}: {error}") from None
    return X


def _faults(lines: list[str], first_line: int) -> Iterator[str]:
    """Say where the file is wrong, which scikit-learn's reader does not."""
    for number, label, pairs in _entries(lines, first_line):
        if not _is_finite(label):
            yield f"line {number} must start with a number, not {label[:40]!r}."
        previous = -1
        for pair in pairs:
            index, _, value = pair.partition(":")
            if not (re.fullmatch(r"\d{1,99}", index) and _is_finite(value)):
                yield f"line {number}: {pair[:40]!r} is not index:value with a finite value."
            elif int(index) > MOST_SPARSE_COLUMNS:
                yield f"line {number}: index {index} is past the limit of {MOST_SPARSE_COLUMNS:,}."
            elif int(index) <= previous:
                yield f"line {number}: index {index} follows {previous}, but indices must rise."
            else:
                previous = int(index)


def _is_finite(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
