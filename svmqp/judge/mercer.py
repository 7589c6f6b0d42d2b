"""Mercer's condition on the data at hand: K is symmetric, and v'Kv >= 0 along every feasible direction v."""

import numpy as np
from scipy.linalg import eigh, lapack

from ..arithmetic import Floats
from ..errors import IndefiniteKernelError, TooLargeError
from ..kernels.matrix import KernelMatrix
from ..kernels.rows import Array
from ..problem import Problem
from ..rational import PreciseMatrix, fractions

MOST_ROWS = 20_000  # the check holds the whole matrix
MOST_EXACT_ROWS = 300  # for elimination in rationals
ASYMMETRY = 1e-12  # relative to the largest entry; two ways of summing one inner product differ by less


def check_mercer(problem: Problem, *, allow_indefinite: bool = False) -> bool:
    """Whether the dual is convex, to within the rounding of K. If not, raise, unless that is allowed.

    Where the intercept is free only directions with sum v = 0 are feasible, so -|x - z|^2 passes.
    """
    if problem.kernel.valid:
        return True
    rows = np.flatnonzero(problem.sample_weight)
    if len(rows) > MOST_ROWS:
        if allow_indefinite:
            return False
        raise TooLargeError(
            f"the Mercer check takes up to {MOST_ROWS:,} rows, not {len(rows):,};"
            " allow_indefinite=True skips it and gives a stationary point"
        )
    K = KernelMatrix(problem.kernel, problem.X, problem.X).block(rows, rows)
    size = max(K.max(), -K.min())
    check_symmetric(K, rows, ASYMMETRY * size)
    direction = negative_direction(K, len(rows) * size * 4 * Floats.eps, centre=problem.intercept == "free")
    if direction is None or allow_indefinite:
        return direction is None
    witness = np.zeros(problem.n)
    witness[rows[: len(direction)]] = direction
    curvature = witness @ Floats().kernel_sum(problem, witness)[0]
    raise IndefiniteKernelError(
        f"the kernel {problem.kernel} is not positive semidefinite on these data:"
        f" v'Kv = {curvature:.3g} along a feasible unit direction v, so the dual is not convex;"
        " allow_indefinite=True (--allow-indefinite) gives a stationary point",
        witness,
    )


def check_symmetric(K: Array, rows: Array, allowance: float) -> None:
    for start in range(0, len(K), 128):
        difference = abs(K[start : start + 128, start:] - K[start:, start : start + 128].T)
        if difference.max() > allowance:
            i, j = (start + index for index in np.unravel_index(difference.argmax(), difference.shape))
            pair = (
                f"K[{rows[i]}, {rows[j]}] = {float(K[i, j])} but K[{rows[j]}, {rows[i]}] = {float(K[j, i])}"
            )
            raise IndefiniteKernelError(f"the kernel is not symmetric: {pair}", (int(rows[i]), int(rows[j])))


def negative_direction(K: Array, allowance: float, *, centre: bool) -> Array | None:
    """A unit v over the leading rows of K with v'Kv < -allowance, if there is one."""

    def restricted(size: int) -> Array:
        block = K[:size, :size].copy()
        if centre:
            block -= block.mean(axis=0)
            block -= block.mean(axis=1)[:, None]
        return block

    shifted = restricted(len(K))
    shifted.flat[:: len(K) + 1] += 2 * allowance + np.finfo(float).tiny
    _, failed_at = lapack.dpotrf(shifted.T, lower=True, overwrite_a=True, clean=False)
    if not failed_at:
        return None
    # A few hundred rows usually hold a far clearer witness than the first that fails.
    size = min(len(K), max(2 * failed_at, 300))
    values, vectors = eigh(restricted(size), subset_by_index=[0, 0])
    if values[0] >= -allowance:
        return None if size == len(K) else negative_direction(K, 2 * allowance, centre=centre)
    return vectors[:, 0] - centre * vectors[:, 0].mean()


def prove_mercer(problem: Problem) -> None:
    """Raise unless the kernel's values, taken exactly, make the dual convex. A proved bound depends on it."""
    if problem.kernel.valid:
        return
    check_mercer(problem)
    rows = np.flatnonzero(problem.sample_weight)
    K = KernelMatrix(problem.kernel, problem.X, problem.X).block(rows, rows)
    if problem.kernel.tabulated and (K == K.T).all():
        # If Cholesky survives a shift that exceeds its own backward error, K is positive definite.
        shift = 4 * (len(K) + 2) * Floats.eps * abs(K.diagonal()).sum() + 1e-300
        if not lapack.dpotrf(K - shift * np.eye(len(K)))[1]:
            return
    precise = PreciseMatrix(problem, 128)
    if not precise.exact or len(rows) > MOST_EXACT_ROWS:
        raise TooLargeError(
            f"a proof that the kernel {problem.kernel} is semidefinite needs rational values"
            f" and, where it is near singular, at most {MOST_EXACT_ROWS} rows"
        )
    exact = precise.block(rows, rows)
    check_symmetric(exact, rows, 0)
    direction = eliminate(exact, centre=problem.intercept == "free")
    if direction is not None:
        witness = np.zeros(problem.n, object)
        witness[rows] = direction
        raise IndefiniteKernelError(
            "taken at their exact values, the kernel's entries are not positive semidefinite,"
            " as happens when a singular Gram matrix is rounded;"
            " give X and a kernel with a formula, or the matrix in Fractions",
            fractions(witness),
        )


def eliminate(K: Array, *, centre: bool) -> Array | None:
    """Symmetric elimination in rationals: a v with v'Kv < 0, or None if there is none."""
    basis = np.eye(len(K), dtype=object)  # K is kept equal to basis K basis'
    if centre:
        basis, K = basis[1:] - basis[0], K[1:, 1:] - K[:1, 1:] - K[1:, :1] + K[0, 0]
    while len(K):
        diagonal = K.diagonal()
        if diagonal.min() < 0:
            return basis[diagonal.argmin()]
        if diagonal.max() == 0:
            pairs = np.argwhere(K != 0)
            return basis[pairs[0, 0]] - K[tuple(pairs[0])] * basis[pairs[0, 1]] if len(pairs) else None
        pivot = diagonal.argmax()
        rest = np.arange(len(K)) != pivot
        factors = K[rest, pivot : pivot + 1] / K[pivot, pivot]
        basis, K = basis[rest] - factors * basis[pivot], K[rest][:, rest] - factors * K[pivot, rest]
    return None
