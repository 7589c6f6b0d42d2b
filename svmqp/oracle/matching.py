"""Which row of the data each support vector is, when a model file does not say and has rounded them."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from ..kernels.rows import Array, Matrix, dense, distinct
from .rescalings import rescalings

NEAR = 0.02  # how far a rounded row may be from its original, in units of each feature's largest magnitude
DIRECTIONS = 8  # random projections keep distances well enough, and make the search quick at any width


@dataclass(frozen=True, eq=False)
class Matching:
    """A number for each distinct support vector, and for each row that of the one it equals, or -1."""

    of_vector: Array
    of_row: Array

    def assign(self, vectors: Array, coefficients: Array, rows: Array, rank: Array) -> Array | None:
        """The position in `rows` of each of these support vectors, or None if there are too few rows.

        Among equal rows the optimal coefficient rises with `rank` (the label or the target), so the negative
        ones go to the lowest rows and the positive ones to the highest.
        """
        groups, wanted = self.of_row[rows], self.of_vector[vectors]
        by_rank, by_size = np.lexsort((rank, groups)), np.lexsort((coefficients, wanted))
        groups, wanted, place = groups[by_rank], wanted[by_size], np.arange(len(vectors))
        start, stop = (np.searchsorted(groups, wanted, side) for side in ("left", "right"))
        first, last = (np.searchsorted(wanted, wanted, side) for side in ("left", "right"))
        if (last - first > stop - start).any():
            return None
        positions = np.empty(len(vectors), int)
        positions[by_size] = by_rank[np.where(coefficients[by_size] < 0, start - first, stop - last) + place]
        return positions


def match(vectors: Matrix, X: Matrix) -> Matching | None:
    """Find the support vectors in X, or else in a common rescaling of X, for the diagnosis to name."""
    vectors = sparse.csr_array(vectors, dtype=float)
    if not vectors.shape[0]:
        return Matching(np.zeros(0, int), np.full(X.shape[0], -1))
    versions = chain([X], (scaled for _, scaled in rescalings(X)))
    return next(filter(None, (nearest(vectors, sparse.csr_array(version)) for version in versions)), None)


def nearest(vectors: Matrix, X: Matrix) -> Matching | None:
    sizes = dense(abs(X).max(axis=0)).ravel()
    used = np.flatnonzero(sizes)
    directions = np.random.default_rng(0).normal(0, DIRECTIONS**-0.5, (len(used), DIRECTIONS))
    points, rows = (M[:, used] @ (directions / sizes[used, None]) for M in (vectors, X))
    firsts, of_vector = distinct(points)
    distances, of_row = KDTree(points[firsts]).query(rows, distance_upper_bound=NEAR)
    needed, found = np.bincount(of_vector), np.bincount(of_row, minlength=len(firsts) + 1)[:-1]
    if (found < needed).any():
        return None
    # The furthest that any support vector must look shows how much the file has rounded.
    rounding = distances[np.lexsort((distances, of_row))[np.cumsum(found) - found + needed - 1]].max()
    return Matching(of_vector, np.where(distances <= rounding + 1e-14, of_row, -1))
