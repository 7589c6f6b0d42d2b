"""LIBSVM's model file, as `svm-train` writes it and `svm-predict` reads it.

The record keeps LIBSVM's own conventions: f(x) = sum_i coefficient_i k(sv_i, x) - rho, so b = -rho.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse

from ..errors import InputError
from .files import StrPath, naming, read_text, write_whole
from .svmlight import parse_lines, shifted

CLASSIFIERS = ("c_svc", "nu_svc")
SVM_TYPES = (*CLASSIFIERS, "one_class", "epsilon_svr", "nu_svr")
KERNEL_PARAMETERS = {
    "linear": (),
    "polynomial": ("degree", "gamma", "coef0"),
    "rbf": ("gamma",),
    "sigmoid": ("gamma", "coef0"),
    "precomputed": (),
}
TYPES = {"degree": int, "gamma": float, "coef0": float}


@dataclass(frozen=True, kw_only=True, eq=False)
class LibsvmModel:
    """What a model file holds, apart from probability estimates. It does not hold C, nu or epsilon.

    labels, counts: a classifier's classes in LIBSVM's order, and how many support vectors each has.
        The support vectors are grouped in that order.
    coefficients: a row for each class but one (one row, for the other models) and a column for each
        support vector, packed one-against-one. `pair` unpacks them.
    rho: a value for each pair of classes, in the order (0, 1), (0, 2), ..., (1, 2), ...
    support_vectors: a row each, with feature `first_index` in column 0; held as a CSR array. For a
        precomputed kernel the one column is the serial number, from 1, of the training row.
    """

    svm_type: str
    kernel_type: str
    rho: Any
    coefficients: Any
    support_vectors: Any
    labels: tuple[int, ...] = ()
    counts: tuple[int, ...] = ()
    degree: int | None = None
    gamma: float | None = None
    coef0: float | None = None
    first_index: int = 1

    def __post_init__(self) -> None:
        if self.svm_type not in SVM_TYPES or self.kernel_type not in KERNEL_PARAMETERS:
            raise InputError(f"LIBSVM has no model {self.svm_type!r} with kernel {self.kernel_type!r}.")
        for name in KERNEL_PARAMETERS[self.kernel_type]:
            if getattr(self, name) is None or not np.isfinite(float(getattr(self, name))):
                raise InputError(f"the {self.kernel_type} kernel needs a finite {name}.")
        for name, dimensions in (("rho", 1), ("coefficients", 2)):
            array = np.array(getattr(self, name), dtype=float, ndmin=dimensions)
            array.flags.writeable = False
            object.__setattr__(self, name, array)
        vectors = sparse.csr_array(self.support_vectors, dtype=float, copy=True)
        vectors.sum_duplicates()  # This also sorts each row's indices, as LIBSVM requires.
        object.__setattr__(self, "support_vectors", vectors)
        k, total = self.n_classes, vectors.shape[0]
        if self.rho.shape != (k * (k - 1) // 2,) or self.coefficients.shape != (k - 1, total):
            raise InputError(f"rho and the coefficients do not fit {k} classes and {total} support vectors.")
        if self.svm_type in CLASSIFIERS:
            if len(self.counts) != k or sum(self.counts) != total or min(self.counts) < 0:
                raise InputError(f"the classes' counts {self.counts} do not make {total} support vectors.")
            if len(set(self.labels)) < k or not all(map(_is_c_int, self.labels)):
                raise InputError(f"LIBSVM's labels are distinct 32-bit integers, unlike {self.labels}.")

    @property
    def n_classes(self) -> int:
        """LIBSVM's `nr_class`, which is 2 for regression and one-class models."""
        return len(self.labels) if self.svm_type in CLASSIFIERS else 2

    def pair(self, i: int = 0, j: int = 1) -> tuple[np.ndarray, np.ndarray, float]:
        """The rows of `support_vectors`, their signed coefficients and rho, for classes i < j.

        f(x) > 0 votes for `labels[i]`. A model that is no classifier has just the default pair.
        """
        rho = float(self.rho[list(combinations(range(self.n_classes), 2)).index((i, j))])
        if self.svm_type not in CLASSIFIERS:
            return np.arange(self.coefficients.shape[1]), self.coefficients[0], rho
        starts = np.cumsum([0, *self.counts])
        own, other = np.arange(starts[i], starts[i + 1]), np.arange(starts[j], starts[j + 1])
        return np.r_[own, other], np.r_[self.coefficients[j - 1, own], self.coefficients[i, other]], rho


def _is_c_int(label: Any) -> bool:
    return not isinstance(label, str) and abs(label) < 2**31 and label == int(label)


def read_model(
    path: StrPath, *, n_features: int | None = None, first_index: int | None = None
) -> LibsvmModel:
    """Read a model file. `n_features` and `first_index` line its support vectors up with a data set's X."""
    text = read_text(path)
    with naming(path):
        return parse_model(text, n_features=n_features, first_index=first_index)


def parse_model(text: str, *, n_features: int | None = None, first_index: int | None = None) -> LibsvmModel:
    """The model in a model file's text; see `read_model`."""
    lines = [line.strip() for line in text.split("\n")]
    if "SV" not in lines:
        raise InputError("it is not a LIBSVM model: no line says SV.")
    start = lines.index("SV") + 1
    header = {words[0]: words[1:] for words in map(str.split, lines[:start]) if words}
    (kernel_type,) = _field(header, "kernel_type", str)
    (total,) = _field(header, "total_sv", int)
    (svm_type,) = _field(header, "svm_type", str)
    (k,) = _field(header, "nr_class", int)
    if k < 2:
        raise InputError("the model was trained on one class, so it has no decision function.")
    rho = _field(header, "rho", float, k * (k - 1) // 2)
    coefficients, matrix = _support_vectors(lines[start:], start + 1, k - 1)
    if matrix.shape[0] != total:
        raise InputError(f"it promises {total} support vectors but holds {matrix.shape[0]}.")
    if kernel_type == "precomputed":
        first_index, n_features = 0, 1
    vectors, first_index = shifted(matrix, first_index, n_features)
    return LibsvmModel(
        svm_type=svm_type,
        kernel_type=kernel_type,
        rho=rho,
        coefficients=coefficients,
        support_vectors=vectors,
        labels=_field(header, "label", int, k) if svm_type in CLASSIFIERS else (),
        counts=_field(header, "nr_sv", int, k) if svm_type in CLASSIFIERS else (),
        first_index=first_index,
        **{name: _field(header, name, TYPES[name])[0] for name in KERNEL_PARAMETERS.get(kernel_type, ())},
    )


def _field(header: dict[str, list[str]], name: str, kind: type, count: int = 1) -> tuple[Any, ...]:
    try:
        values = tuple(map(kind, header.get(name, ())))
    except ValueError:
        values = ()
    if len(values) != count:
        raise InputError(
            f"a LIBSVM model needs a line {name!r} with {count} value(s) of type {kind.__name__}."
        )
    return values


def _support_vectors(lines: list[str], first_line: int, width: int) -> tuple[np.ndarray, sparse.csr_array]:
    coefficients, samples = [], []
    for number, line in enumerate(lines, first_line):
        words = line.split(maxsplit=width)
        if line:
            try:
                coefficients.append([float(words[k]) for k in range(width)])
            except (ValueError, IndexError):
                raise InputError(f"line {number} must start with {width} coefficient(s).") from None
        samples.append(line and " ".join(["0", *words[width:]]))
    return np.reshape(coefficients, (-1, width)).T, parse_lines(samples, first_line)[0]


def write_model(path: StrPath, model: LibsvmModel) -> None:
    """Write a model file. Every number keeps all its digits, where LIBSVM keeps 8 of a support vector's."""
    vectors = model.support_vectors
    header = {
        "svm_type": [model.svm_type],
        "kernel_type": [model.kernel_type],
        **{name: [TYPES[name](getattr(model, name))] for name in KERNEL_PARAMETERS[model.kernel_type]},
        "nr_class": [model.n_classes],
        "total_sv": [vectors.shape[0]],
        "rho": model.rho.tolist(),
    }
    if model.svm_type in CLASSIFIERS:
        header |= {"label": list(map(int, model.labels)), "nr_sv": list(model.counts)}
    lines = [" ".join(map(str, [name, *values])) for name, values in header.items()] + ["SV"]
    first = 0 if model.kernel_type == "precomputed" else model.first_index
    for row, coefficients in enumerate(model.coefficients.T.tolist()):
        span = slice(*vectors.indptr[row : row + 2])
        pairs = zip(vectors.indices[span].tolist(), vectors.data[span].tolist(), strict=True)
        entries = [f"{index + first}:{value!r}".removesuffix(".0") for index, value in pairs]
        lines.append(" ".join([*map(repr, coefficients), *entries]))
    write_whole(path, "\n".join(lines) + "\n")
