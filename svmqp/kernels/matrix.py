"""A kernel matrix that is never held whole: its blocks are made on demand, on all cores."""

from typing import Any

import numpy as np

from ..errors import InputError
from ..threads import spread
from .definitions import Kernel
from .rows import Array, Matrix

HEIGHT, WIDTH = 256, 512  # a block of this size stays in a core's cache


def chunks(stop: int, size: int, start: int = 0) -> list[slice]:
    return [slice(first, min(first + size, stop)) for first in range(start, stop, size)]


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
        if not self.kernel.radial and not np.isfinite(K).all():
            raise InputError(f"the kernel {self.kernel} overflows float64 on these data; scale them down")
        return K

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
            K[parts[i], parts[j]] = block = self.checked(left[i], right[j])
            if i != j:
                K[parts[j], parts[i]] = block.T

        self.each(fill, [(i, j) for i in range(len(parts)) for j in range(i + 1)])
        return K

    def diagonal(self, rows: Array) -> Array:
        """K_ii for each of `rows`, where A and B are the same points."""
        return np.concatenate([self.square(rows[part]).diagonal() for part in chunks(len(rows), 64)])

    def times(self, rows: Array, columns: Array, beta: Array) -> Array:
        """K[rows][:, columns] @ beta."""
        return self.sums(rows, columns, beta, None)[0]

    def times_with_error(self, columns: Array, beta: Array) -> tuple[Array, Array]:
        """K[:, columns] @ beta, and an estimate of each entry's rounding error.

        The estimate is a few rounding errors of sum_j |K_ij beta_j|. Summing block by block keeps it
        from growing with the number of terms.
        """
        rows = np.arange(self.height)
        if self.symmetric:
            rows = np.r_[columns, np.delete(rows, columns)]
        values, sizes, eps = self.sums(rows, columns, beta, abs(beta), mirrored=self.symmetric)
        back = np.empty_like(rows)
        back[rows] = np.arange(len(rows))
        values, sizes = values[back], sizes[back].T
        roundings = self.kernel.roundings(self.left)
        if self.kernel.radial:  # exp(-t) carries t rounding errors, which shows on rows far from all columns
            roundings = roundings + np.log1p(abs(beta).max(initial=0) / (sizes + 1e-300))
        return values, (sizes * (np.finfo(beta.dtype).eps + eps * roundings)).T

    def sums(
        self, rows: Array, columns: Array, beta: Array, sizes: Array | None, *, mirrored: bool = False
    ) -> tuple[Array, Array, float]:
        """K @ beta, |K| @ sizes, and the precision of K. If `mirrored`, the rows begin with the columns."""
        width = WIDTH if len(columns) > 2 * WIDTH or not mirrored else HEIGHT
        panels = [(part, self.right[columns[part]]) for part in chunks(len(columns), width)]
        height = HEIGHT * WIDTH // max(1, min(WIDTH, len(columns)))
        twins = len(columns) if mirrored else 0
        parts = chunks(twins, width) + chunks(len(rows), height, twins)
        shape = (2, len(rows), *beta.shape[1:])

        def strip(part: slice) -> tuple[Array, Array, float]:
            left, twin = self.left[rows[part]], part.start < twins
            own, passed = (
                np.zeros((2, part.stop - part.start, *shape[2:]), beta.dtype),
                np.zeros((2, part.start * twin, *shape[2:]), beta.dtype),
            )
            for panel, right in panels[: part.start // width + 1] if twin else panels:
                K = self.kernel.block(left, right)
                own[0] += K @ beta[panel]
                if sizes is not None:
                    magnitudes = K if self.kernel.radial else abs(K)
                    own[1] += magnitudes @ sizes[panel]
                    if twin and panel != part:
                        passed[:, panel] = K.T @ beta[part], magnitudes.T @ sizes[part]
            return own, passed, np.finfo(K.dtype).eps

        totals, eps = np.zeros(shape, beta.dtype), 0.0
        for part, (own, passed, eps) in zip(parts, self.each(strip, parts) if panels else [], strict=False):  # noqa: B007
            totals[:, part] += own
            totals[:, : passed.shape[1]] += passed
        return totals[0], totals[1], eps
