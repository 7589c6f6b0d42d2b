"""A kernel matrix that is never held whole: its blocks are made on demand, on all cores."""

from itertools import chain
from typing import Any

import numpy as np

from ..errors import InputError
from ..threads import spread
from .definitions import Kernel
from .loops import mirror
from .rows import Array, Matrix

HEIGHT, WIDTH = 256, 512  # a block of this size stays in a core's cache


def chunks(stop: int, size: int, start: int = 0) -> list[slice]:
    return [slice(first, min(first + size, stop)) for first in range(start, stop, size)]


def finite(values: Array, kernel: Kernel) -> Array:
    if not np.isfinite(values).all():
        raise InputError(f"the kernel {kernel} overflows float64 on these data; scale them down")
    return values


class KernelMatrix:
    """K_ij = K(a_i, b_j). Rows and columns are chosen by arrays of indices."""

    def __init__(self, kernel: Kernel, A: Matrix, B: Matrix, dtype: Any = float) -> None:
        self.kernel, self.height, self.symmetric = kernel, A.shape[0], A is B and not kernel.tabulated
        self.left, self.right = kernel.prepare(A, B, dtype)

    def each(self, work: Any, tasks: list[Any]) -> list[Any]:
        # A user's kernel function may not be safe to call from two threads.
        return list(map(work, tasks)) if self.kernel.name == "function" else spread(work, tasks)

    def checked(self, left: Any, right: Any) -> Array:
        K = self.kernel.block(left, right)
        return K if self.kernel.radial else finite(K, self.kernel)

    def block(self, rows: Array, columns: Array) -> Array:
        """K[rows][:, columns]."""
        K = np.empty((len(rows), len(columns)))
        right = self.right[columns]

        def fill(part: slice) -> None:
            K[part] = self.checked(self.left[rows[part]], right)

        self.each(fill, chunks(len(rows), max(32, HEIGHT * WIDTH // max(1, len(columns)))))
        return K

    def square(self, rows: Array) -> Array:
        """K[rows][:, rows], where A and B are the same points. Half of it is copied from the other half."""
        if self.kernel.tabulated:  # nothing to save, and its symmetry may be in question
            return self.block(rows, rows)
        K = np.empty((len(rows), len(rows)))
        parts = chunks(len(rows), HEIGHT)
        left, right = ([side[rows[part]] for part in parts] for side in (self.left, self.right))

        def fill(pair: tuple[int, int]) -> None:
            i, j = pair
            K[parts[i], parts[j]] = self.checked(left[i], right[j])
            if i != j:
                mirror(K, parts[i], parts[j])

        self.each(fill, [(i, j) for i in range(len(parts)) for j in range(i + 1)])
        return K

    def diagonal(self, rows: Array) -> Array:
        """K_ii for each of `rows`, where A and B are the same points."""
        return np.concatenate([self.square(rows[part]).diagonal() for part in chunks(len(rows), 64)])

    def times(self, rows: Array, columns: Array, beta: Array) -> Array:
        """K[rows][:, columns] @ beta."""
        return self.sums(rows, columns, beta, np.matmul)

    def times_with_error(self, columns: Array, beta: Array) -> tuple[Array, Array]:
        """K[:, columns] @ beta, and an estimate of each entry's rounding error.

        The estimate is a few rounding errors of sum_j |K_ij beta_j|. Summing block by block keeps it
        from growing with the number of terms.
        """
        rows = np.arange(self.height)
        if self.symmetric:
            rows = np.r_[columns, np.delete(rows, columns)]
        product = np.matmul if self.kernel.radial else signed_and_absolute  # a radial K is its own |K|
        both = self.sums(rows, columns, np.column_stack([beta, abs(beta)]), product, mirrored=self.symmetric)
        both[rows] = both.copy()
        values, sizes = (half.reshape(-1, *beta.shape[1:]) for half in np.hsplit(both, 2))

        roundings = self.kernel.roundings(self.left)
        if self.kernel.radial:  # exp(-t) carries t rounding errors, which shows on rows far from all columns
            roundings = roundings + np.log1p(abs(beta).max(initial=0) / (sizes.T + 1e-300))
        return values, (sizes.T * np.finfo(beta.dtype).eps * (1 + roundings)).T

    def sums(
        self, rows: Array, columns: Array, beta: Array, product: Any, *, mirrored: bool = False
    ) -> Array:
        """product(K[rows][:, columns], beta), block by block.

        If `mirrored`, the rows begin with the columns, and a block below the diagonal serves its image too.
        """
        width = HEIGHT if mirrored and len(columns) <= 2 * WIDTH else WIDTH
        height = HEIGHT * WIDTH // max(1, min(WIDTH, len(columns)))
        panels = [(panel, self.right[columns[panel]]) for panel in chunks(len(columns), width)]
        twins = len(columns) * mirrored
        strips = chunks(twins, width) + chunks(len(rows), height, twins)

        def terms(strip: slice) -> list[tuple[slice, Any]]:
            left, twin = self.left[rows[strip]], strip.start < twins
            own, images = 0, []
            for panel, right in panels[: strip.start // width + 1] if twin else panels:
                K = self.kernel.block(left, right)
                own += product(K, beta[panel])
                if twin and panel != strip:
                    images.append((panel, product(K.T, beta[strip])))
            return [(strip, own), *images]

        totals = np.zeros((len(rows), *beta.shape[1:]), beta.dtype)
        for part, term in chain.from_iterable(self.each(terms, strips)):
            totals[part] += term
        return totals


def signed_and_absolute(K: Array, both: Array) -> Array:
    """K times the left half of the columns, beside |K| times the right half."""
    half = both.shape[1] // 2
    return np.hstack([K @ both[:, :half], abs(K) @ both[:, half:]])
