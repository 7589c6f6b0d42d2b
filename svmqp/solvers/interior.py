"""Mehrotra's interior-point method, for problems whose features phi(x_i) can be written down.

With alpha = sign beta, x = (w, lambda), and A holding sign_j (phi(x_j), group indicator), the conditions are

    A x + q + ridge alpha = excess - xi,     A'alpha = (w, totals),     alpha excess = (cap - alpha) xi = 0.

A Newton step on them needs one system of the size of x, and some twenty steps do however the data are
scaled. w is a variable of its own throughout: on unscaled data it cannot be recovered from alpha.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack

from ..kernels.loops import weighted_gram
from ..kernels.rows import Array, Matrix, compressed, dense
from .standard_form import StandardForm

MOST_STEPS = 150
SMALL_TABLE = 100_000  # cells; below this, SciPy's overhead outweighs what sparsity saves
CLOSE = 1e-6  # the relative gap from which the active set is worth a guess


class Conditions:
    """The two linear conditions above, and Newton's step on them."""

    def __init__(self, form: StandardForm, Z: Matrix) -> None:
        Z = Z if np.array_equal(form.row, np.arange(Z.shape[0])) else Z[form.row]
        indicators = form.group[:, None] == np.arange(len(form.totals))
        extra = indicators if not form.constant else np.full((len(form.p), 1), form.constant)
        filled = Z.nnz if sparse.issparse(Z) else np.count_nonzero(Z)
        if Z.shape[0] * Z.shape[1] > max(5 * filled, SMALL_TABLE):
            self.A: Matrix = sparse.hstack([compressed(Z), compressed(extra * 1.0)], "csr").sorted_indices()
            self.A.data *= np.repeat(form.sign, np.diff(self.A.indptr))
        else:
            self.A = np.empty((Z.shape[0], Z.shape[1] + extra.shape[1]), order="F")
            self.A[:, : Z.shape[1]], self.A[:, Z.shape[1] :] = dense(Z), extra
            self.A *= form.sign[:, None]
        self.sizes = abs(self.A)
        self.weights = self.A.shape[1] - len(form.totals)  # how many of x are w
        self.is_weight = np.arange(self.A.shape[1]) < self.weights
        self.totals = np.r_[np.zeros(self.weights), form.totals]
        self.q, self.cap, self.ridge = form.sign * form.p, form.cap, form.ridge

    def imbalance(self, x: Array, alpha: Array) -> Array:
        return x * self.is_weight + self.totals - alpha @ self.A

    def factor(self, A: Matrix, theta: Array) -> Array:
        """The Cholesky factor of diag(I, 0) + A' diag(theta) A, for some or all rows of A."""
        if sparse.issparse(A):
            M = weighted_gram(A, theta)
        else:
            M = blas.dsyrk(1.0, A * np.sqrt(theta)[:, None], trans=1) if len(A) else A.T @ A
        diagonal = M.diagonal() + (self.is_weight | (M.diagonal() == 0))
        for damping in (0, 1e-14, 1e-11, 1e-8):
            np.fill_diagonal(M, diagonal * (1 + damping))
            R, failed = lapack.dpotrf(M)
            if not failed:
                break
        return R


def newton(A: Matrix, theta: Array, R: Array, residual: Array, imbalance: Array) -> tuple[Array, Array]:
    """The dx and dalpha with A dx + dalpha / theta = -residual that also remove the imbalance."""
    dx = lapack.dpotrs(R, -imbalance - (theta * residual) @ A)[0]
    return dx, -theta * (residual + A @ dx)


@dataclass(frozen=True, eq=False)
class Iterate:
    """A point on the way, and the bound that each multiplier seems to be heading for."""

    x: Array
    alpha: Array
    at_zero: Array
    at_cap: Array


def iterates(conditions: Conditions) -> Iterator[Iterate]:
    """The points from a gap of CLOSE until rounding stops the method. The last comes whatever its gap."""
    A, q, ridge, cap = conditions.A, conditions.q, conditions.ridge, conditions.cap
    alpha = np.minimum(cap / 2, 1 / ridge) if ridge[0] else cap / 2
    x = np.zeros(A.shape[1])
    margin = abs(q).max() or abs(A @ (alpha @ A * conditions.is_weight)).mean() or 1.0
    # Row 0 belongs to the bound at zero and row 1 to the cap: the room to it, and its multiplier.
    room = np.array([alpha, cap - alpha])
    force = margin * alpha / room
    negligible = 1e-12 * margin * alpha.sum() * (not q.any())  # these models' optimum can be zero

    for step in range(MOST_STEPS):
        dx, grow, strengthen = mehrotra(conditions, x, room, force)
        length = 0.995 / max(0.995, -grow.min(), -strengthen.min())
        if not np.isfinite(length * dx.sum() + grow.sum()):
            break
        x = x + length * dx
        room, force = room * (1 + length * grow), force * (1 + length * strengthen)

        w = x[: conditions.weights]
        gap = np.vdot(room, force) / (w @ w / 2 + abs(q) @ room[0] + negligible)
        last = gap < 1e-17 or step == MOST_STEPS - 1
        if gap < CLOSE or last:
            # Tapia's indicator: of a vanishing product, the factor that shrinks faster is the zero.
            (to_zero, to_cap), nearer_cap = grow < strengthen, room[1] < room[0]
            yield Iterate(x, room[0], to_zero & ~(to_cap & nearer_cap), to_cap & (nearer_cap | ~to_zero))
        if last:
            break


def mehrotra(conditions: Conditions, x: Array, room: Array, force: Array) -> tuple[Array, Array, Array]:
    """The direction of one step: dx, and the relative changes in `room` and in `force`."""
    A, ridge, stiffness = conditions.A, conditions.ridge, force / room
    theta = 1 / (ridge + stiffness[0] + stiffness[1])
    R = conditions.factor(A, theta)
    residual, imbalance = A @ x + conditions.q + ridge * room[0], conditions.imbalance(x, room[0])

    # The predictor aims at room * force = 0.
    _, dalpha = newton(A, theta, R, residual, imbalance)
    grow = np.array([dalpha, -dalpha]) / room
    length = 1 / max(1, -grow.min(), 1 + grow.max())
    second_order, products = force * grow * (-1 - grow), np.vdot(room, force)
    reached = (1 - length) * products + length**2 * np.vdot(room, second_order)

    # The corrector aims at room * pull, as far short of zero as the predictor fell.
    pull = (reached / products) ** 3 * products / room.size / room - second_order
    dx, dalpha = newton(A, theta, R, residual - pull[0] + pull[1], imbalance)
    grow = np.array([dalpha, -dalpha]) / room
    return dx, grow, pull / force - 1 - grow
