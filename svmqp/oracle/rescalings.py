"""The ways in which libraries and their users commonly rescale features."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..kernels.rows import Array, Matrix, dense

MOST_DENSE_CELLS = 2 * 10**7  # moving the origin fills in a sparse matrix


def rescalings(X: Matrix) -> Iterator[tuple[str, Matrix]]:
    """Each rescaling of X, after the words for it. Constant features that are centred become 0."""
    n = X.shape[0]
    if not sparse.issparse(X) or n * X.shape[1] <= MOST_DENSE_CELLS:
        X = dense(X)
        centred, deviation, low, span = X - X.mean(axis=0), X.std(axis=0), X.min(axis=0), np.ptp(X, axis=0)
        standard = centred * inverse(np.where(span > 0, deviation, 0))
        yield "each feature standardised to mean 0 and variance 1", standard
        yield "each feature standardised as by R's scale()", standard * np.sqrt((n - 1) / n)
        yield "each feature scaled to [0, 1]", (X - low) * inverse(span)
        yield "each feature scaled to [-1, 1], as by svm-scale", (2 * (X - low) - span) * inverse(span)
        yield "each feature centred on its mean", centred
    else:
        deviation = np.sqrt(abs((X * X).mean(axis=0) - X.mean(axis=0) ** 2))
    yield "each feature divided by its standard deviation", X * inverse(deviation)
    yield "each feature divided by its largest magnitude", X * inverse(dense(abs(X).max(axis=0)).ravel())
    yield "each row scaled to length 1", X * inverse(np.sqrt((X * X).sum(axis=1)))[:, None]


def inverse(values: Array) -> Array:
    return 1 / np.where(values > 0, values, 1)
