"""Small matrix operations, compiled because NumPy and SciPy take several times as long over them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiling import Loop

WORTH_COMPILING = 2**15  # entries; a smaller job must not wait for Numba to load


def submatrix(M: NDArray[Any], rows: NDArray[Any], columns: NDArray[Any]) -> NDArray[Any]:
    """M[rows][:, columns]."""
    if len(rows) * len(columns) < WORTH_COMPILING:
        return M[np.ix_(rows, columns)]
    out = np.empty((len(rows), len(columns)))
    gather(M, rows.astype(np.uint32), columns.astype(np.uint32), out)
    return out


@Loop
def gather(M: Any, rows: Any, columns: Any, out: Any) -> None:
    for i, row in enumerate(rows):
        for j, column in enumerate(columns):
            out[i, j] = M[row, column]


def mirror(K: NDArray[Any], rows: slice, columns: slice) -> None:
    """K[columns, rows] = K[rows, columns].T."""
    if K[rows, columns].size < WORTH_COMPILING:
        K[columns, rows] = K[rows, columns].T
    else:
        transpose(K, *map(np.uint64, (rows.start, rows.stop, columns.start, columns.stop)))


@Loop
def transpose(K: Any, top: Any, bottom: Any, left: Any, right: Any) -> None:
    line = np.uint64(8)  # the entries in a cache line, which is then written whole
    for first in range(top, bottom, line):
        for j in range(left, right):
            for i in range(first, min(first + line, bottom)):
                K[j, i] = K[i, j]


def combine_rows(M: NDArray[Any], rows: NDArray[Any], weights: NDArray[Any]) -> NDArray[Any]:
    """weights @ M[rows], without a copy of those rows."""
    if len(rows) * M.shape[1] < WORTH_COMPILING:
        return weights @ M[rows]
    out = np.zeros(M.shape[1])
    add_rows(out, M, rows, weights)
    return out


@Loop
def add_rows(out: Any, M: Any, rows: Any, weights: Any) -> None:
    for k, row in enumerate(rows):
        for j in range(len(out)):
            out[j] += weights[k] * M[row, j]


def add_product(out: NDArray[Any], A: Any, B: Any) -> None:
    """out += A @ B for two CSR arrays, with no sparse result in between."""
    if out.size < WORTH_COMPILING or out.dtype != float:
        out += (A @ B).toarray()
    else:
        scatter(out, *unsigned(A), A.data, *unsigned(B), B.data, False)


def add_overlap(out: NDArray[Any], A: Any, B: Any) -> None:
    """`add_product`, with min(|a|, |b|) in place of a b where the signs agree, and 0 where they differ."""
    pairs = np.diff(B.indptr)[A.indices].sum()
    loop = scatter.plain if pairs < WORTH_COMPILING // 16 or out.dtype != float else scatter
    loop(out, *unsigned(A), A.data, *unsigned(B), B.data, True)


def unsigned(M: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """A CSR array's starts and columns. Numba tests a signed index for being negative at every use."""
    return M.indptr.astype(np.uint64), M.indices.astype(np.uint32)


@Loop
def scatter(
    out: Any, A_starts: Any, A_at: Any, A: Any, B_starts: Any, B_at: Any, B: Any, overlap: bool
) -> None:
    for i, row in enumerate(out):
        for k in range(A_starts[i], A_starts[i + 1]):
            for slot in range(B_starts[A_at[k]], B_starts[A_at[k] + 1]):
                a, b = A[k], B[slot]
                row[B_at[slot]] += min(abs(a), abs(b)) * ((a > 0) == (b > 0)) if overlap else a * b


def weighted_gram(A: Any, theta: NDArray[Any]) -> NDArray[Any]:
    """The upper triangle of A' diag(theta) A, for a CSR array with sorted indices."""
    if A.nnz < WORTH_COMPILING // 8:
        return (A.T @ A.multiply(theta[:, None])).toarray()
    out = np.zeros((A.shape[1],) * 2)
    add_outer_products(out, *unsigned(A), A.data, theta)
    return out


@Loop
def add_outer_products(out: Any, starts: Any, at: Any, A: Any, theta: Any) -> None:
    for i in range(len(theta)):
        for k in range(starts[i], starts[i + 1]):
            row, weight = out[at[k]], theta[i] * A[k]
            for later in range(k, starts[i + 1]):
                row[at[later]] += weight * A[later]
