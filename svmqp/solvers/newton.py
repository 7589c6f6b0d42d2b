"""A Newton step on the free variables, which pair steps alone take millions of steps to match.

The step minimises g'd + d'(K + delta I)d/2 with each group's sum held. The small delta lets K be singular:
along a null direction the step is huge, and the box stops it. A variable that reaches its bound is then
held too, and the step goes on without it. Clipping instead would cycle on duplicate rows.
"""

import numpy as np
from scipy.linalg import blas, lapack, qr

from ..kernels.rows import Array

MOST_HELD = 400  # each costs two triangular solves


def factor_gram(K: Array, *, centre: bool) -> Array:
    """An upper triangular R with R'R = K + delta I along the directions that keep the sums. Overwrites K."""
    size = abs(K).max() or 1.0
    if centre:
        # Only K's centred part acts on those directions, and the rest may be indefinite or dwarf it.
        means = K.mean(axis=0)
        means -= (means.mean() + (K.diagonal().mean() - means.mean()) / len(K)) / 2
        K -= means
        K -= means[:, None]
    delta = 2e-15 * size * np.sqrt(len(K))
    diagonal = K.diagonal().copy()
    while True:
        np.fill_diagonal(K, diagonal + delta)
        R, failed = lapack.dpotrf(K.T, overwrite_a=True, clean=False)
        if not failed:
            return R
        K[:] = np.triu(K, 1) + np.triu(K, 1).T  # the triangle that LAPACK left alone
        delta *= 100


def factor_features(Z: Array, ridge: Array, cap: float) -> Array:
    """The same R for K = Z Z', but from Z itself: K has already lost the small columns of unscaled data."""
    size = np.einsum("ij,ij->i", Z, Z).max() or 1.0
    delta = np.clip(1e-8 / cap, 1e-22 * size, 1e-13 * size)
    return np.asfortranarray(qr(np.vstack([Z.T, np.diag(np.sqrt(ridge + delta))]), mode="r")[0][: len(Z)])


def newton_step(
    R: Array, g: Array, beta: Array, low: Array, high: Array, group: Array | None
) -> tuple[Array, Array]:
    """The new beta, and the step to it, which keeps digits that beta has no room for.

    In the coordinates u = R d the objective is a plain distance, so holding a sum or a variable still
    only projects u on a subspace.
    """
    beta, total, moving = beta.copy(), np.zeros(len(g)), np.ones(len(g), bool)
    groups = [] if group is None else [group == k for k in np.unique(group)]
    normals = np.empty((max(len(groups), min(len(g), MOST_HELD)), len(g)))
    u = -blas.dtrsv(R, g, trans=1)

    def hold(count: int, constraint: Array) -> None:
        normal, earlier = blas.dtrsv(R, constraint.astype(float), trans=1), normals[:count]
        for _ in range(2):  # the second pass removes what rounding left of the first
            normal -= (earlier @ normal) @ earlier
        normals[count] = normal / (np.linalg.norm(normal) or 1)
        for _ in range(2):
            u[:] -= (normals[: count + 1] @ u) @ normals[: count + 1]

    for count, members in enumerate(groups):
        hold(count, members)
    for count in range(len(groups), len(normals)):
        d = blas.dtrsv(R, u) * moving
        for members in groups:
            d[members & moving] -= d[members & moving].mean()
        end = np.where(d > 0, high, low)
        reach = np.divide(end - beta, d, out=np.full(len(d), np.inf), where=d != 0)
        blocker = reach.argmin()
        length = min(reach[blocker], 1.0)
        total += length * d
        beta = np.clip(beta + length * d, low, high)
        if length == 1:
            break
        beta[blocker], moving[blocker] = end[blocker], False
        u *= 1 - length
        hold(count, np.arange(len(g)) == blocker)
    return beta, total
