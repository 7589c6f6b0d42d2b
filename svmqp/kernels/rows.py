"""Inner products and distances between rows, dense or sparse, without losing digits to an offset."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .loops import add_overlap, add_product

Array = NDArray[Any]
Matrix = Any  # a NumPy array, or a SciPy sparse array in CSR form

COMMON = 1 / 8  # a column filled this often is cheaper in a dense product than in a sparse one
FEW_COLUMNS = 48  # but a sparse product has a fixed cost of about this many dense columns
FAR = 256.0  # gamma |x|^2 beyond which expanding |x - z|^2 costs more than two digits


@dataclass(frozen=True)
class Rows:
    """Rows of data with their common columns stored dense and their rare ones, if any, sparse."""

    dense: Array
    rare: Matrix = None
    folded: bool = False  # made by fold_norms

    def __len__(self) -> int:
        return len(self.dense)

    def __getitem__(self, index: Any) -> "Rows":
        return Rows(self.dense[index], None if self.rare is None else self.rare[index], self.folded)

    @cached_property
    def rare_columns(self) -> Matrix:
        return None if self.rare is None else self.rare.T.tocsr()

    def squared_norms(self) -> Array:
        norms = np.einsum("ij,ij->i", self.dense, self.dense)
        return norms if self.rare is None else norms + self.rare.power(2).sum(axis=1)


def split(A: Matrix, B: Matrix, dtype: Any) -> tuple[Rows, Rows]:
    """A and B as Rows with the same columns dense."""
    common = np.ones(B.shape[1], bool)
    if sparse.issparse(B):
        common = np.bincount(B.indices, minlength=B.shape[1]) > COMMON * B.shape[0]
    elif B.shape[1] > FEW_COLUMNS and len(B) > 1000:
        common = np.count_nonzero(sample := B[:: len(B) // 250], axis=0) > COMMON * len(sample)
    if np.count_nonzero(~common) <= FEW_COLUMNS:
        common[:] = True

    def rows(M: Matrix) -> Rows:
        if common.all():
            return Rows(np.asarray(dense(M), dtype))
        M = sparse.csr_array(M, dtype=dtype) if sparse.issparse(M) else compressed(M).astype(dtype)
        return Rows(M[:, common].toarray(), M[:, ~common])

    left = rows(A)
    return left, left if A is B else rows(B)


def inner_products(A: Rows, B: Rows) -> Array:
    """<a, b> for each row a of A and b of B."""
    products = A.dense @ B.dense.T
    if A.rare is not None and B.rare is not None:
        add_product(products, A.rare, B.rare_columns)
    return products


def fold_norms(A: Rows, B: Rows, gamma: Any) -> tuple[Rows, Rows] | None:
    """Rows whose inner products are -gamma |a - b|^2 = 2 gamma <a, b> - gamma |a|^2 - gamma |b|^2.

    The sum cancels unless the rows are near the origin, so they are centred first. None means that
    they are spread too far even then, and that `squared_distances` must be used.
    """
    centre = B.dense.mean(axis=0)

    def folded(rows: Rows, scale: Any, norm_column: int) -> Rows:
        dense = np.ones((len(rows), len(centre) + 2), centre.dtype)
        centred = np.subtract(rows.dense, centre, out=dense[:, :-2])
        dense[:, norm_column] = -gamma * Rows(centred, rows.rare).squared_norms()
        if scale == 1:
            return Rows(dense, rows.rare, folded=True)
        centred *= scale
        return Rows(dense, None if rows.rare is None else rows.rare * scale, folded=True)

    left, right = folded(A, 1, -1), folded(B, 2 * gamma, -2)
    # Only a pair that is close together and far from the centre cancels, so one side's reach decides.
    return (left, right) if -right.dense[:, -2].min() <= FAR else None


def squared_distances(A: Rows, B: Rows) -> Array:
    """|a - b|^2 from the differences themselves."""
    from scipy.spatial.distance import cdist

    distances = cdist(A.dense, B.dense, "sqeuclidean")
    return distances if A.rare is None else distances + rare_distances(A, B, 2)


def manhattan_distances(A: Rows, B: Rows) -> Array:
    """sum_k |a_k - b_k|."""
    from scipy.spatial.distance import cdist

    distances = cdist(A.dense, B.dense, "cityblock")
    return distances if A.rare is None else distances + rare_distances(A, B, 1)


def rare_distances(A: Rows, B: Rows, power: int) -> Array:
    """sum_k |a_k - b_k|^power over the rare columns: both rows' sizes, less twice what they share."""

    def sizes(M: Matrix) -> Array:
        return abs(M).power(power).sum(axis=1)

    both = sizes(A.rare)[:, None] + sizes(B.rare)
    shared = np.zeros_like(both)
    (add_product if power == 2 else add_overlap)(shared, A.rare, B.rare_columns)
    distances = both - 2 * shared
    i, j = np.nonzero(distances < both / 4)  # the pairs that cancelled
    distances[i, j] = sizes(A.rare[i] - B.rare[j])
    return distances


def dense(X: Matrix) -> Array:
    """X as a NumPy array."""
    return X.toarray() if sparse.issparse(X) else X


def compressed(X: Matrix) -> Matrix:
    """X as a CSR array, several times sooner than SciPy's constructor makes one."""
    if sparse.issparse(X):
        return X
    places = np.flatnonzero(X != 0)
    starts = np.searchsorted(places, np.arange(len(X) + 1) * X.shape[1])
    return sparse.csr_array((X.ravel()[places], places % max(1, X.shape[1]), starts), X.shape)


def typical_row(X: Matrix) -> Array:
    """Column medians over a few rows: an origin that removes offsets and keeps sparse data sparse."""
    sample, origin = X[:: max(1, X.shape[0] // 15)], np.zeros(X.shape[1])
    used: Any = slice(None)
    if sparse.issparse(X):  # of a million columns, the sample has few
        used, columns = np.unique(sample.indices, return_inverse=True)
        sample = sparse.csr_array((sample.data, columns, sample.indptr), (sample.shape[0], len(used)))
    origin[used] = np.sort(dense(sample), axis=0)[sample.shape[0] // 2]
    return origin


def shifted(X: Matrix, origin: Array | None) -> Matrix:
    """X with `origin` taken from every row."""
    if origin is None or not origin.any():
        return X
    if not sparse.issparse(X):
        return X - origin
    n, moved = X.shape[0], np.flatnonzero(origin)
    copies = np.tile(origin[moved], n), np.tile(moved, n), np.arange(n + 1) * len(moved)
    return X - sparse.csr_array(copies, X.shape)


def distinct(X: Matrix) -> tuple[Array, Array]:
    """The first row of each set of equal rows, and the number of each row's set."""
    if sparse.issparse(X):
        X = X.sorted_indices()
        keys = [(X.indices[a:b].tobytes(), X.data[a:b].tobytes()) for a, b in pairwise(X.indptr)]
    else:
        keys = [row.tobytes() for row in X + 0.0]  # adding 0 turns -0 into 0
    numbers: dict[Any, int] = {}
    copy_of = np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)
    return np.unique(copy_of, return_index=True)[1], copy_of
