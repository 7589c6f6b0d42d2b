"""Coordinates for phi(x_i): the columns of X under the linear kernel, else a factor of the Gram matrix."""

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from ..kernels.rows import Array, Matrix


def used_columns(X: Matrix) -> Array:
    return np.flatnonzero(
        np.bincount(X.indices, minlength=X.shape[1]) if sparse.issparse(X) else X.any(axis=0)
    )


def gram_factor(K: Array, *, centre: bool) -> Array:
    """A Z with as few columns as rounding allows and Z Z' = K, or K measured from the points' mean."""
    noise = 2 * np.finfo(float).eps * abs(K.diagonal()).max()
    if centre:
        K = K - K.mean(axis=0)
        K -= K.mean(axis=1)[:, None]
    R, order, rank, _ = lapack.dpstrf(K, tol=noise)
    return np.triu(R[:rank]).T[np.argsort(order)]
