"""A kernel matrix that is never held whole: its blocks are made on demand, on all cores."""

from typing import Any

import numpy as np

from ..errors import InputError
from ..threads import spread
from .definitions import Kernel
from .rows import Array, Matrix

HEIGHT, WIDTH = 256, 512  # a block of this size stays in a core's cache


def chunks(length: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, length, size)]


class KernelMatrix:
    """K_ij = K(a_i, b_j). Rows and columns are chosen by arrays of indices."""

    def __init__(self, kernel: Kernel, A: Matrix, B: Matrix, dtype: Any = float) -> None:
        self.kernel = kernel
        self.left, self.right = kernel.prepare(A, B, dtype)

    def each(self, work: Any, tasks: list[slice]) -> list[Any]:
        # A user's kernel function may not be safe to call from two threads.
        return list(map(work, tasks)) if self.kernel.name == "function" else spread(work, tasks)

    def block(self, rows: Array, columns: Array) -> Array:
        """K[rows][:, columns]."""
        K = np.empty((len(rows), len(columns)))
        right = self.right[columns]

        def fill(part: slice) -> None:
            with np.errstate(over="ignore", invalid="ignore"):
                K[part] = self.kernel.block(self.left[rows[part]], right)

        self.each(fill, chunks(len(rows), max(32, HEIGHT * WIDTH // max(1, len(columns)))))
        if not self.kernel.radial and not np.isfinite(K).all():
            raise InputError(f"the kernel {self.kernel} overflows float64 on these data; scale them down")
        return K

    def diagonal(self, rows: Array) -> Array:
        """K_ii for each of `rows`, where A and B are the same points."""
        if self.kernel.radial:
            return np.ones(len(rows))
        return np.concatenate([self.block(rows[p], rows[p]).diagonal() for p in chunks(len(rows), 64)])

    def times(self, rows: Array, columns: Array, beta: Array, *, errors: bool = True) -> tuple[Array, Array]:
        """K[rows][:, columns] @ beta, and an estimate of each entry's rounding error if that is wanted.

        The estimate is a few rounding errors of sum_j |K_ij beta_j|. Summing block by block keeps it
        from growing with the number of terms.
        """
        panels = [(self.right[columns[p]], beta[p], abs(beta[p])) for p in chunks(len(columns), WIDTH)]
        values, noise = np.zeros((2, len(rows), *beta.shape[1:]), beta.dtype)

        def fill(part: slice) -> None:
            left = self.left[rows[part]]
            for right, weights, sizes in panels:
                K = self.kernel.block(left, right)
                values[part] += K @ weights
                if errors:
                    noise[part] += (K if self.kernel.radial else abs(K)) @ sizes
            noise[part].T[...] *= np.finfo(beta.dtype).eps + np.finfo(K.dtype).eps * self.kernel.roundings(
                left
            )

        if panels:
            self.each(fill, chunks(len(rows), HEIGHT * WIDTH // min(WIDTH, len(columns))))
        return values, noise
