"""The kernels K(x, z) = <phi(x), phi(z)>. Parameters mean what they mean in scikit-learn.

`kernel(A, B)` is the matrix of K(a, b). It is made in two steps, so that a large one can be made in
pieces: `prepare` does the work that belongs to each row, and `block` the work for each pair.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from ..errors import InputError
from ..inputs import check_number, check_whole, numbers, objects
from . import rows
from .loops import submatrix
from .rows import Array, Matrix, Rows


@dataclass(frozen=True)
class Kernel:
    """What every kernel offers."""

    name: ClassVar[str]
    radial: ClassVar[bool] = False  # exp(-distance): positive, and strictly definite on distinct points
    tabulated: ClassVar[bool] = False  # known only by its float64 values, not by a formula

    def __call__(self, A: Any, B: Any) -> Array:
        A, B = self.read(A), self.read(B)
        return self.resolved(B).block(*self.resolved(B).prepare(A, B))

    def __str__(self) -> str:
        shown = {field.name: getattr(self, field.name) for field in fields(self)}
        values = [f"{name}={v:.6g}" if isinstance(v, float) else f"{name}={v}" for name, v in shown.items()]
        return f"{self.name}({', '.join(values)})" if values else self.name

    @property
    def valid(self) -> bool:
        """Whether the kernel is an inner product by construction, and so needs no Mercer check."""
        return not self.tabulated

    def read(self, X: Any) -> Matrix:
        """The user's X, checked, in the form that `prepare` takes."""
        return numbers(X)

    def resolved(self, X: Matrix) -> Self:
        """The kernel with every parameter a number."""
        return self

    def prepare(self, A: Matrix, B: Matrix, dtype: Any = float) -> tuple[Any, Any]:
        """A and B in the form that `block` takes. Each can be indexed by row."""
        return rows.split(A, B, dtype)

    def block(self, A: Any, B: Any) -> Array:
        """K(a, b) for each prepared row a of A and b of B."""
        raise NotImplementedError

    def roundings(self, A: Any) -> Array | float:
        """About how many rounding errors, relative to its size, an entry of each row of K carries."""
        return 0.0


@dataclass(frozen=True)
class Scaled(Kernel):
    """A kernel with a `gamma`: a positive number, "scale" for 1 / (d var(X)), or "auto" for 1 / d."""

    gamma: Any = "scale"

    def __post_init__(self) -> None:
        if self.gamma not in ("scale", "auto"):
            check_number(
                "gamma", self.gamma, 'a positive number, "scale" or "auto"', lambda g: 0 < g < np.inf
            )

    def resolved(self, X: Matrix) -> Self:
        if self.gamma == "auto":
            return replace(self, gamma=1 / X.shape[1])
        if self.gamma != "scale":
            return self
        if sparse.issparse(X):
            size = X.shape[0] * X.shape[1]
            mean = X.data.sum() / size
            variance = (np.square(X.data - mean).sum() + (size - X.nnz) * mean**2) / size
        else:
            variance = X.var()
        return replace(self, gamma=float(1 / (X.shape[1] * variance)) if variance else 1.0)


@dataclass(frozen=True)
class Linear(Kernel):
    """K(x, z) = <x, z>."""

    name = "linear"

    def block(self, A: Rows, B: Rows) -> Array:
        return rows.inner_products(A, B)

    def roundings(self, A: Rows) -> float:
        return 2.0


@dataclass(frozen=True, init=False)
class Polynomial(Scaled):
    """K(x, z) = (gamma <x, z> + coef0)^degree."""

    name = "poly"
    degree: int = 3
    coef0: Any = 0.0

    def __init__(self, degree: int = 3, gamma: Any = "scale", coef0: Any = 0.0) -> None:
        check_number("coef0", coef0, "a finite number", np.isfinite)
        self.__dict__.update(degree=check_whole("degree", degree, least=0), coef0=coef0)
        super().__init__(gamma)

    @property
    def valid(self) -> bool:
        return bool(self.coef0 >= 0)

    def block(self, A: Rows, B: Rows) -> Array:
        base = rows.inner_products(A, B)
        base *= float(self.gamma)
        base += float(self.coef0)
        power = np.ones_like(base)
        with np.errstate(over="ignore"):  # the caller finds the infinities
            for _ in range(self.degree):  # NumPy's power is far slower on negative numbers
                power *= base
        return power

    def roundings(self, A: Rows) -> float:
        return 2.0 * self.degree


@dataclass(frozen=True)
class RBF(Scaled):
    """K(x, z) = exp(-gamma |x - z|^2)."""

    name = "rbf"
    radial = True

    def prepare(self, A: Matrix, B: Matrix, dtype: Any = float) -> tuple[Rows, Rows]:
        left, right = rows.split(A, B, dtype)
        return rows.fold_norms(left, right, float(self.gamma)) or (left, right)

    def block(self, A: Rows, B: Rows) -> Array:
        if not A.folded:
            return decay(-float(self.gamma) * rows.squared_distances(A, B))
        return decay(rows.inner_products(A, B), least=2 * (A.dense[:, -1].min() + B.dense[:, -2].min()))

    def roundings(self, A: Rows) -> Array | float:
        return 1 - 2 * A.dense[:, -1] if A.folded else 2.0


@dataclass(frozen=True)
class Laplacian(Scaled):
    """K(x, z) = exp(-gamma sum_k |x_k - z_k|)."""

    name = "laplacian"
    radial = True

    def block(self, A: Rows, B: Rows) -> Array:
        return decay(-float(self.gamma) * rows.manhattan_distances(A, B))

    def roundings(self, A: Rows) -> float:
        return 2.0


def decay(exponent: Array, least: float = -np.inf) -> Array:
    """exp(exponent), in place, and no less than 1e-150: subnormal numbers slow all later arithmetic."""
    if least < -345:
        np.maximum(exponent, -345, out=exponent)
    return np.exp(exponent, out=exponent)


@dataclass(frozen=True)
class Sigmoid(Scaled):
    """K(x, z) = tanh(gamma <x, z> + coef0). On most data this is not an inner product."""

    name = "sigmoid"
    coef0: Any = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("coef0", self.coef0, "a finite number", np.isfinite)

    @property
    def valid(self) -> bool:
        return False

    def block(self, A: Rows, B: Rows) -> Array:
        return np.tanh(float(self.gamma) * rows.inner_products(A, B) + float(self.coef0))

    def roundings(self, A: Rows) -> float:
        return 3.0


@dataclass(frozen=True)
class Spectrum(Kernel):
    """K(s, t) = sum over all words u of length k of (times u occurs in s) (times u occurs in t).

    >>> Spectrum(k=2)(["ACAC"], ["ACG", "TT"])
    array([[2., 0.]])
    """

    name = "spectrum"
    k: int = 3

    def __post_init__(self) -> None:
        check_whole("k", self.k, least=1)

    def read(self, X: Any) -> Array:
        texts = objects(X)
        for row, text in enumerate(texts):
            if not isinstance(text, str):
                raise InputError(f"the spectrum kernel takes one string a row, but X[{row}] is {text!r}")
        return texts

    def prepare(self, A: Array, B: Array, dtype: Any = float) -> tuple[Rows, Rows]:
        from sklearn.feature_extraction import DictVectorizer

        texts = A if A is B else [*A, *B]
        words = (Counter(t[i : i + self.k] for i in range(len(t) - self.k + 1)) for t in texts)
        counts = DictVectorizer().fit_transform(words)
        return rows.split(counts[: len(A)], counts[-len(B) :], dtype)

    def block(self, A: Rows, B: Rows) -> Array:
        return rows.inner_products(A, B)


@dataclass(frozen=True)
class Lookup:
    """Some rows of a matrix, chosen but not yet copied."""

    matrix: Array
    chosen: Array

    def __len__(self) -> int:
        return len(self.chosen)

    def __getitem__(self, index: Any) -> "Lookup":
        return Lookup(self.matrix, self.chosen[index])


@dataclass(frozen=True)
class Precomputed(Kernel):
    """X is the matrix K(x_i, x_j) itself. A new point is its row of values against all training points."""

    name = "precomputed"
    tabulated = True

    def read(self, X: Any) -> Array:
        return rows.dense(numbers(X))

    def prepare(self, A: Array, B: Array, dtype: Any = float) -> tuple[Lookup, Array]:
        return Lookup(A, np.arange(len(A))), np.arange(len(B))

    def block(self, A: Lookup, B: Array) -> Array:
        return submatrix(A.matrix, A.chosen, B)


@dataclass(frozen=True)
class Function(Kernel):
    """Any function k(A, B) that returns the matrix of K(a, b). The rows need not be numbers."""

    name = "function"
    tabulated = True
    function: Callable[[Any, Any], Any]

    def __str__(self) -> str:
        return getattr(self.function, "__name__", self.name)

    def read(self, X: Any) -> Matrix:
        try:
            numeric = sparse.issparse(X) or np.asarray(X, float).ndim == 2
        except (TypeError, ValueError):
            numeric = False
        return numbers(X) if numeric else objects(X)

    def prepare(self, A: Matrix, B: Matrix, dtype: Any = float) -> tuple[Matrix, Matrix]:
        return A, B

    def block(self, A: Matrix, B: Matrix) -> Array:
        K = np.array(rows.dense(self.function(A, B)), float)
        if K.shape != (shape := (A.shape[0], B.shape[0])):
            raise InputError(f"the kernel function must return a matrix of shape {shape}, not {K.shape}")
        if not np.isfinite(K).all():
            raise InputError("the kernel function returned NaN or infinity")
        return K
