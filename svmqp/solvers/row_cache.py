"""Rows of the kernel matrix, kept where they are dear. A free variable moves in round after round."""

from itertools import product

import numpy as np

from ..kernels.loops import combine_rows, submatrix
from ..kernels.matrix import HEIGHT, WIDTH, KernelMatrix, chunks
from ..kernels.rows import Array
from ..threads import spread


class RowCache:
    """`square` and `times` of a symmetric KernelMatrix, with up to `entries` of it kept as whole rows."""

    def __init__(self, K: KernelMatrix, entries: float) -> None:
        self.K = K
        self.store = np.empty((min(K.height, int(entries // K.height)), K.height))  # takes memory as it fills
        self.slot = np.full(K.height, -1)  # each row's place in the store
        self.owner = np.full(len(self.store), -1)  # each place's row
        self.used = np.zeros(len(self.store), int)  # and the call that last used it
        self.calls = 0

    def square(self, rows: Array) -> Array:
        """K[rows][:, rows]. Only the entries between two rows that are not held are computed."""
        slots = self.slot[rows]
        held, missing = np.flatnonzero(slots >= 0), np.flatnonzero(slots < 0)
        fresh = self.K.square(rows[missing])
        if not len(held):
            return fresh
        K = np.empty((len(rows), len(rows)))
        across = np.empty((len(rows), len(missing)))  # K[:, missing]
        across[missing] = fresh

        def copy_held(part: slice) -> None:
            K[held[part]] = block = submatrix(self.store, slots[held[part]], rows)
            across[held[part]] = block[:, missing]

        def copy_missing(part: slice) -> None:
            K[missing[part]] = across[:, part].T

        spread(copy_held, chunks(len(held), 32))
        spread(copy_missing, chunks(len(missing), 32))
        return K

    def times(self, rows: Array, columns: Array, beta: Array) -> Array:
        """K[rows][:, columns] @ beta."""
        # Where few entries of a row are wanted, it is not worth another's place.
        self.fetch(np.unique(columns), evict=2 * len(rows) > self.K.height)
        slots = self.slot[columns]
        held, missing = np.flatnonzero(slots >= 0), slots < 0
        parts = [held[part] for part in chunks(len(held), HEIGHT)]
        sums = spread(lambda part: combine_rows(self.store, slots[part], beta[part])[rows], parts)
        return sum(sums, self.K.times(rows, columns[missing], beta[missing]))

    def fetch(self, wanted: Array, *, evict: bool) -> None:
        """Compute the wanted rows that there is room for, in the places that were used longest ago."""
        self.calls += 1
        slots = self.slot[wanted]
        self.used[slots[slots >= 0]] = self.calls
        room = np.count_nonzero(self.used < (self.calls if evict else 1))
        new = wanted[slots < 0][:room]
        places = np.argsort(self.used, kind="stable")[: len(new)]
        self.slot[self.owner[places][self.owner[places] >= 0]] = -1
        self.slot[new], self.owner[places], self.used[places] = places, new, self.calls

        def fill(task: tuple) -> None:
            (where, left), panel = task
            self.store[where, panel] = self.K.checked(left, self.K.right[panel])

        strips = [(places[part], self.K.left[new[part]]) for part in chunks(len(new), WIDTH)]
        self.K.each(fill, list(product(strips, chunks(self.K.height, WIDTH))))
