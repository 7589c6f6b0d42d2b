"""A fitted estimator in LIBSVM's conventions: rho = -b, and a pair's first class is the positive one."""

from dataclasses import asdict, replace
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse

from ..errors import InputError
from ..io.libsvm_model import CLASSIFIERS, LibsvmModel
from ..kernels import Kernel, Linear, Precomputed
from ..kernels.rows import dense

KERNEL_TYPES = {
    "linear": "linear",
    "poly": "polynomial",
    "rbf": "rbf",
    "sigmoid": "sigmoid",
    "precomputed": "precomputed",
}
MOST_ERROR = 1e-6  # in f(x), relative to max(1, |f|), from summing a linear model over its support vectors


def as_libsvm(model: Any, svm_type: str, kernel: Kernel) -> LibsvmModel:
    """The record of a model file that gives the same predictions."""
    is_function = not isinstance(model.kernel, str | Kernel)
    if is_function or kernel.name not in KERNEL_TYPES:
        raise InputError(f"a LIBSVM model file cannot hold the kernel {model.kernel}")
    labels = tuple(model.classes_.tolist()) if svm_type in CLASSIFIERS else ()
    sign = -1.0 if len(labels) == 2 else 1.0
    serial = isinstance(kernel, Precomputed)  # then the file numbers its support vectors, from 1
    record = LibsvmModel(
        svm_type=svm_type,
        kernel_type=KERNEL_TYPES[kernel.name],
        rho=-sign * model.intercept_,
        coefficients=sign * dense(model.dual_coef_),
        support_vectors=model.support_[:, None] + 1 if serial else model.support_vectors_,
        labels=labels,
        counts=tuple(model.n_support_.tolist()) if labels else (),
        **asdict(kernel),
    )
    if isinstance(kernel, Linear) and cancels(record, w := sign * sparse.csr_array(model.coef_)):
        return with_weights(record, w)
    return record


def cancels(record: LibsvmModel, w: Any) -> bool:
    """Whether rounding spoils f(x) = sum beta_i <x_i, x> - rho, as it does on badly scaled data."""
    for index, pair in enumerate(combinations(range(record.n_classes), 2)):
        rows, beta, rho = record.pair(*pair)
        X = record.support_vectors[rows]
        error = np.finfo(float).eps * (abs(X) @ (abs(beta) @ abs(X)))
        if error.max(initial=0) > MOST_ERROR * abs(dense(X @ w[[index]].T) - rho).max(initial=1):
            return True
    return False


def with_weights(record: LibsvmModel, w: Any) -> LibsvmModel:
    """The same model with each pair's w as its only support vector, filed under the pair's first class."""
    k = record.n_classes
    second = np.triu_indices(k, 1)[1]
    counts = tuple(range(k - 1, -1, -1)) if record.labels else ()
    return replace(record, support_vectors=w, coefficients=np.eye(k - 1)[:, second - 1], counts=counts)
