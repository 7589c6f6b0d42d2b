"""What the five estimators share: reading parameters and data, the fitted attributes, and kernel sums."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.utils import _safe_indexing  # documented as public, despite its name
from sklearn.utils.validation import check_is_fitted, validate_data

from ..errors import InputError
from ..inputs import check_choice, check_number, count_rows
from ..io.files import StrPath
from ..io.libsvm_model import write_model
from ..kernels import Kernel, Linear, Precomputed
from ..kernels.rows import Array, Matrix, dense
from ..kernels.tiles import expansion
from ..oracle.fitted import libsvm_kernel
from ..problem import read_weights
from ..solution import Solution
from .libsvm import as_libsvm
from .training import Part, Training

DATA = {"dtype": np.float64, "accept_sparse": "csr"}


# scikit-learn wants a constructor that only stores its keywords, which is what a dataclass has.
@dataclass(kw_only=True, repr=False, eq=False)
class KernelMachine(BaseEstimator):
    """f(x) = sum_i dual_coef_[i] K(support_vectors_[i], x) + intercept_.

    Besides scikit-learn's attributes, a fitted model has `solutions_`, `objective_` and `gap_`, each with
    one entry, or one for each pair of classes.
    """

    kernel: Any = "rbf"
    degree: int = 3
    gamma: Any = "scale"
    coef0: float = 0.0
    tol: float = 1e-9
    shrinking: bool = True
    cache_size: float = 200
    verbose: bool = False
    max_iter: int = -1
    warm_start: bool = False
    allow_indefinite: bool = False

    _model: ClassVar[str]  # as Problem names it
    _impl: ClassVar[str]  # as LIBSVM names it

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Solve to a relative duality gap of `tol`. Row i counts `sample_weight[i]` times."""
        self._check_parameters()
        if self.max_iter != -1:
            warnings.warn(
                "max_iter counts svmqp's rounds, not LIBSVM's pair steps, and never gives a half-trained"
                " model: fit reaches tol or raises ConvergenceError",
                stacklevel=2,
            )
        previous = getattr(self, "_training", None) if self.warm_start else None
        for name in [name for name in vars(self) if name.endswith("_") or name in ("_training", "_w")]:
            delattr(self, name)  # a fit that fails must not leave a mixture of two models
        kernel, data, y = self._read_training_data(X, y)
        weights, parts = self._divide(y, read_weights(sample_weight, data.shape[0]))
        arguments = {name: getattr(self, name) for name in ("C", "nu", "epsilon") if hasattr(self, name)}
        training = Training(data, weights, parts, arguments | {"kernel": kernel, "model": self._model})
        options = ("tol", "cache_size", "max_iter", "allow_indefinite")
        training.run(previous, **{name: getattr(self, name) for name in options})
        self._keep(training, X)
        if self.verbose:
            for part, outcome in zip(parts, training.outcomes, strict=True):
                print(part.name or type(self).__name__, outcome.summary, sep=": ")
        return self

    def _check_parameters(self) -> None:
        check_number("max_iter", self.max_iter, "-1 or a whole number", lambda n: n >= -1 and n.is_integer())
        for name in ("warm_start", "allow_indefinite", "break_ties"):
            if (value := getattr(self, name, False)) not in (True, False):
                raise InputError(f"{name} must be True or False, not {value!r}")

    def _read_training_data(self, X: Any, y: Any) -> tuple[Kernel, Matrix, Any]:
        """The kernel with gamma found from all rows, so that every pair of classes has the same one."""
        kernel: Kernel
        self._function = None
        if isinstance(self.kernel, Kernel):
            kernel = self.kernel
        elif callable(self.kernel) and not isinstance(self.kernel, type):
            self._function = self.kernel  # called once, on X as it came, which may be any collection
            kernel, X = Precomputed(), self.kernel(X, X)
        else:
            name = check_choice("kernel", self.kernel, ("linear", "poly", "rbf", "sigmoid", "precomputed"))
            kernel = libsvm_kernel(name, self.degree, self.gamma, self.coef0)
        if self._function is None and kernel.name != "spectrum":
            with as_input_errors():
                if self._model == "one_class":
                    X = validate_data(self, X, **DATA)
                else:
                    X, y = validate_data(self, X, y, **DATA)
        data = kernel.read(X)
        if isinstance(kernel, Precomputed) and data.shape[0] != data.shape[1]:
            raise InputError(f"a precomputed kernel needs a square matrix, not one of shape {data.shape}")
        return kernel.resolved(data), data, y

    def _divide(self, y: Any, weights: Array) -> tuple[Array, list[Part]]:
        """Each row's weight, and the problems to solve."""
        return weights, [Part(np.arange(len(weights)), y)]

    def _pack(self, training: Training) -> tuple[Array, Array, Array]:
        """`support_`, `n_support_` and `dual_coef_`."""
        beta = training.outcomes[0].beta
        support = np.flatnonzero(beta)
        return support, np.array([len(support)]), beta[None, support]

    def _keep(self, training: Training, X: Any) -> None:
        data, outcomes, kernel = training.X, training.outcomes, training.arguments["kernel"]
        support, counts, coefficients = self._pack(training)
        sign = -1.0 if len(outcomes) > 1 else 1.0  # among many classes, each pair's first is the positive one
        layout = sparse_layout() if sparse.issparse(data) else np.asarray
        self._training, self._kernel = training, kernel
        self._gamma = getattr(kernel, "gamma", 0.0)  # under the name that scikit-learn gives it
        self._objects = _safe_indexing(X, support) if self._function else None
        if isinstance(kernel, Linear):
            w = sparse.vstack([outcome.w for outcome in outcomes])
            self._w = sign * layout(w if sparse.issparse(data) else w.toarray())
        self.support_vectors_ = np.empty((0, 0)) if isinstance(kernel, Precomputed) else layout(data[support])
        self.n_support_, self.dual_coef_ = counts.astype(np.int32), sign * layout(coefficients)
        self.intercept_ = sign * np.array([outcome.b for outcome in outcomes])
        self.objective_ = np.array([outcome.solution.objective for outcome in outcomes])
        self.gap_ = np.array([outcome.solution.gap for outcome in outcomes])
        rounds = np.array([outcome.rounds for outcome in outcomes], np.int32)
        self.n_iter_ = rounds if self._model.endswith("svc") else rounds.item()
        self.shape_fit_ = getattr(X, "shape", (data.shape[0],)) if self._function else data.shape
        self.fit_status_, self.support_ = 0, support.astype(np.int32)

    @property
    def coef_(self) -> Matrix:
        """w, for the linear kernel. It is the solver's own, since a sum over `dual_coef_` can lose digits."""
        check_is_fitted(self)
        if not isinstance(self._kernel, Linear):
            raise AttributeError("coef_ is only available when using a linear kernel")
        w = self._w.copy()
        (w.data if sparse.issparse(w) else w).flags.writeable = False
        return w

    @property
    def solutions_(self) -> tuple[Solution, ...]:
        """The Solution of each problem, with its multipliers, slacks and report."""
        check_is_fitted(self)
        if not hasattr(self, "_training"):
            raise AttributeError("solutions_ holds the training data, so a pickle leaves it out; fit again")
        return self._training.solutions

    def save_libsvm(self, path: StrPath) -> None:
        """Write a model file for LIBSVM's `svm-predict`."""
        check_is_fitted(self)
        write_model(path, as_libsvm(self, self._impl, self._kernel))

    def _values(self, X: Any) -> Array:
        """f(x), with a row for each x and a column for each problem."""
        check_is_fitted(self)
        kernel, columns = self._kernel, np.arange(len(self.support_), dtype=np.int32)
        if self._function:
            X = (
                kernel.read(self._function(X, self._objects))
                if len(columns)
                else np.empty((count_rows(X), 0))
            )
            if X.shape[1] != len(columns):
                raise InputError(
                    f"the kernel function returned {X.shape[1]} columns for {len(columns)} points"
                )
        else:
            if kernel.name != "spectrum":
                with as_input_errors():
                    X = validate_data(self, X, reset=False, **DATA)
            X = kernel.read(X)
            columns = self.support_ if isinstance(kernel, Precomputed) else columns
        if isinstance(kernel, Linear):
            return dense(X @ self._w.T) + self.intercept_
        if not len(columns):
            return np.tile(self.intercept_, (X.shape[0], 1))
        points = X.T if isinstance(kernel, Precomputed) else self.support_vectors_
        return self._sums(X, points, columns) + self.intercept_

    def _sums(self, X: Matrix, points: Matrix, columns: Array) -> Array:
        return expansion(self._kernel, X, points, columns, dense(self.dual_coef_)[0])[:, None]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_training"}

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "support_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel in ("precomputed", Precomputed())
        tags.input_tags.sparse = True
        return tags


@contextmanager
def as_input_errors() -> Iterator[None]:
    """Raise what scikit-learn's checks find as InputError, which is a ValueError too."""
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from None


def sparse_layout() -> Any:
    """The sparse class that scikit-learn's own estimators return."""
    return sparse.csr_array if get_config().get("sparse_interface") == "sparray" else sparse.csr_matrix
