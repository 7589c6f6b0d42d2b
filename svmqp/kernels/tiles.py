"""The RBF kernel compiled, for rows with few non-zero values. SMO spends most of its time here.

This is the one deliberate second copy of a kernel. The judge uses the plain one, so each checks the other.
A panel of points is laid out by feature; any other point then meets the whole panel in a few vector
operations for each of its non-zeros.
"""

import math

import numpy as np
from scipy import sparse

from ..compiling import Loop, helper
from ..threads import spread
from .definitions import RBF, Kernel
from .loops import mirror
from .matrix import KernelMatrix, chunks, finite
from .rows import FAR, Array, Matrix, compressed, shifted, typical_row

PANEL = 256
COMMON = 1 / 16  # a column filled this often is kept dense in a panel
MOST_NONZEROS = 32  # a row with more than this among the common columns is better left to BLAS
LEAST_ENTRIES = 2**21  # below this, laying out new points costs more than it saves
TAYLOR = tuple(math.log(2) ** k / math.factorial(k) for k in range(13))  # of 2^r, for |r| <= 1/2
ROUNDER = 1.5 * 2**52  # adding this leaves the nearest integer in a float's low bits


@helper
def power_of_two(t: float) -> float:
    """2^t to a rounding error or two, for t from -500 to 500, in operations that vectorise."""
    whole = t + ROUNDER
    r = t - (whole - ROUNDER)
    c, r2 = TAYLOR, r * r
    r4 = r2 * r2  # Estrin's scheme: its three parts do not wait for one another
    low = c[0] + c[1] * r + (c[2] + c[3] * r) * r2
    middle = c[4] + c[5] * r + (c[6] + c[7] * r) * r2
    high = c[8] + c[9] * r + (c[10] + c[11] * r + c[12] * r2) * r2
    value = low + (middle + high * r4) * r4
    bits = np.float64(value).view(np.int64) + (np.float64(whole).view(np.int64) << 52)  # add to the exponent
    return np.int64(bits).view(np.float64)


@helper
def aligned(rows: int) -> Array:
    """Zeros that start on a cache line. Vectors that straddle two lines load at half the speed."""
    memory = np.zeros(rows * PANEL + 8)
    skip = (8 - np.int64(memory.ctypes.data) // 8) % 8
    return memory[skip : skip + rows * PANEL].reshape(rows, PANEL)


@helper
def lay_out(
    X: tuple, points: Array, common: int, width: int, scale: float
) -> tuple[Array, Array, Array, Array]:
    """The points' values by feature: a dense table for the common features, and lists for the rare ones."""
    starts, _, features, values = X
    table, ends = aligned(common), np.zeros(width - common + 2, np.uint32)
    for point in points:
        for k in range(starts[point], starts[point + 1]):
            if features[k] >= common:
                ends[features[k] - common + 2] += 1
    for k in range(1, len(ends)):
        ends[k] += ends[k - 1]
    holders, amounts = np.empty(ends[-1], np.uint16), np.empty(ends[-1])
    for place, point in enumerate(points):
        for k in range(starts[point], starts[point + 1]):
            if features[k] < common:
                table[features[k], place] = scale * values[k]
            else:
                slot = ends[features[k] - common + 1]
                holders[slot], amounts[slot] = place, scale * values[k]
                ends[features[k] - common + 1] = slot + 1
    return table, ends, holders, amounts


@Loop
def meet(
    X: tuple,
    norms: Array,
    common: int,
    width: int,
    scale: float,
    rows: Array,
    columns: Array,
    beta: Array,
    out: Array,
    first: int,
) -> None:
    """out[:, first:] = K[rows, columns]; or, if there is a beta, out[0, first:] = beta @ K[rows, columns]."""
    starts, rare_starts, features, values = X
    t, own = aligned(1)[0], aligned(1)[0]
    for offset in range(0, len(columns), PANEL):
        points = columns[offset : offset + PANEL]
        table, ends, holders, amounts = lay_out(X, points, common, width, scale)
        size = len(points)
        for j in range(size):
            own[j] = norms[points[j]]
        for i, row in enumerate(rows):
            norm, k, stop = norms[row], starts[row], rare_starts[row]
            for j in range(PANEL):
                t[j] = own[j] + norm
            while k + 4 <= stop:  # four at a time, so that t is loaded and stored a quarter as often
                A, B = table[features[k]], table[features[k + 1]]
                C, D = table[features[k + 2]], table[features[k + 3]]
                a, b, c, d = values[k], values[k + 1], values[k + 2], values[k + 3]
                for j in range(PANEL):
                    t[j] = t[j] + a * A[j] + b * B[j] + c * C[j] + d * D[j]
                k += 4
            for last in range(k, stop):
                A, a = table[features[last]], values[last]
                for j in range(PANEL):
                    t[j] += a * A[j]
            for rare in range(stop, starts[row + 1]):
                a, feature = values[rare], features[rare] - common
                for slot in range(ends[feature], ends[feature + 1]):
                    t[holders[slot]] += a * amounts[slot]
            if len(beta):
                target, weight = out[0, first + offset :], beta[i]
                for j in range(size):
                    target[j] += weight * power_of_two(max(t[j], -500.0))
            else:
                target = out[i, first + offset :]
                for j in range(size):
                    target[j] = power_of_two(max(t[j], -500.0))


@Loop
def common_first(
    starts: Array, features: Array, values: Array, rank: Array, common: int
) -> tuple[Array, Array, Array]:
    """Each row's features renumbered by rank with the common ones in front, and where the rare ones start."""
    ranked, moved, rare_starts = np.empty(len(values), np.uint32), np.empty(len(values)), starts[1:].copy()
    for row in range(len(starts) - 1):
        front = starts[row]
        for k in range(starts[row], starts[row + 1]):
            if rank[features[k]] < common:
                place, front = front, front + 1
            else:
                place = rare_starts[row] = rare_starts[row] - 1
            ranked[place], moved[place] = rank[features[k]], values[k]
    return rare_starts, ranked, moved


class Tiles:
    """`square` and `times` of a KernelMatrix, for K = 2^(scale (<x, z> - |x|^2/2 - |z|^2/2))."""

    def __init__(self, X: Matrix, gamma: float) -> None:
        counts = np.bincount(X.indices, minlength=X.shape[1])
        rank = np.argsort(np.argsort(-counts))
        common, width = np.count_nonzero(counts > COMMON * X.shape[0]), np.count_nonzero(counts)
        starts, scale = X.indptr.astype(np.int64), 2 * gamma / math.log(2)
        rows = starts, *common_first(starts, X.indices.astype(np.int64), X.data, rank, common)
        self.norms = -scale / 2 * sparse.csr_array((X.data**2, X.indices, X.indptr), X.shape).sum(axis=1)
        self.arguments = rows, self.norms, common, width, scale

    def square(self, rows: Array) -> Array:
        K = np.empty((len(rows), len(rows)))

        def fill(part: slice) -> None:
            meet(*self.arguments, rows[part.start :], rows[part], np.empty(0), K[part.start :], part.start)
            mirror(K, slice(part.stop, len(K)), part)

        spread(fill, chunks(len(rows), PANEL))
        return K

    def times(self, rows: Array, columns: Array, beta: Array) -> Array:
        out = np.zeros((1, len(rows)))
        panels = max(1, 512 // max(1, len(columns)), min(len(rows) // (16 * PANEL), 8))  # to a task
        parts = chunks(len(rows), panels * PANEL) if len(beta) else []
        spread(lambda part: meet(*self.arguments, columns, rows[part], beta, out, part.start), parts)
        return out[0]


def narrow(X: Matrix, origin: Array) -> bool:
    """Whether the rows have few enough non-zeros, once they are measured from `origin`."""
    sample = compressed(shifted(X[:: 1 + X.shape[0] // 64], origin))
    counts = np.bincount(sample.indices, minlength=1)
    return counts[counts > COMMON * sample.shape[0]].sum() <= MOST_NONZEROS * sample.shape[0]


def tiles_for(kernel: Kernel, X: Matrix, *more: Matrix) -> Tiles | None:
    """Tiles over the rows of X and then those of `more`, if they suit the kernel and the data."""
    if not isinstance(kernel, RBF):
        return None
    origin = typical_row(X)  # removes offsets, and makes more zeros
    if not narrow(X, origin):
        return None
    parts = [sparse.csr_array(compressed(shifted(M, origin))) for M in (X, *more)]
    tiles = Tiles(sparse.vstack(parts, "csr") if more else parts[0], float(kernel.gamma))
    return tiles if -tiles.norms.min() <= FAR else None


def expansion(kernel: Kernel, X: Matrix, points: Matrix, columns: Array, beta: Array) -> Array:
    """sum_j beta_j K(x, points[columns_j]) at each row x of X, the quickest way."""
    rows = np.arange(X.shape[0])
    if kernel.name != "precomputed" and len(columns):
        points, columns = points[columns], np.arange(len(columns))
    if len(rows) * len(columns) >= LEAST_ENTRIES and (tiles := tiles_for(kernel, points, X)):
        return tiles.times(rows + len(columns), columns, beta)
    return finite(KernelMatrix(kernel, X, points).times(rows, columns, beta), kernel)
