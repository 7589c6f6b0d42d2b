"""LIBSVM's models: files, and the objects of its Python package. In both, b = -rho."""

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse

from ..errors import InputError
from ..io.libsvm_model import CLASSIFIERS, KERNEL_PARAMETERS, SVM_TYPES, LibsvmModel
from ..kernels.rows import Matrix, dense
from .fitted import PARAMETERS, Fitted, Part, libsvm_kernel
from .standards import USUAL_TOL

MODELS = {"c_svc": "svc", "epsilon_svr": "svr"}  # the other three have the same names here


def from_file(model: LibsvmModel) -> Fitted:
    """A file holds no C, nu, epsilon or tolerance. Problem's defaults are those of svm-train."""
    labels = model.labels if model.svm_type in CLASSIFIERS else (None, None)
    parts = []
    for i, j in combinations(range(model.n_classes), 2):
        vectors, coefficients, rho = model.pair(i, j)
        parts.append(Part(-rho, labels[i], labels[j], vectors, coefficients))
    serial = model.kernel_type == "precomputed"
    return Fitted(
        parts=parts,
        arguments={"model": MODELS.get(model.svm_type, model.svm_type)},
        kernel=libsvm_kernel(model.kernel_type, model.degree, model.gamma, model.coef0),
        tol=USUAL_TOL,
        classes=model.labels or None,
        vectors=None if serial else model.support_vectors,
        support=dense(model.support_vectors).ravel().astype(int) - 1 if serial else None,
    )


def from_object(model: Any, *, class_weighted: bool) -> Fitted:
    """A `libsvm.svm.svm_model`. One that was trained, not loaded, still has its parameters."""
    given, k = model.param, model.nr_class
    svm_type, kernel_type = SVM_TYPES[given.svm_type], list(KERNEL_PARAMETERS)[given.kernel_type]
    classifier, rows = svm_type in CLASSIFIERS, model.get_SV()
    fitted = from_file(
        LibsvmModel(
            svm_type=svm_type,
            kernel_type=kernel_type,
            rho=model.rho[: k * (k - 1) // 2],
            coefficients=np.reshape(model.get_sv_coef(), (-1, k - 1)).T,
            support_vectors=[[row[0]] for row in rows] if kernel_type == "precomputed" else table(rows),
            labels=tuple(model.get_labels()) if classifier else (),
            counts=tuple(model.nSV[:k]) if classifier else (),
            **{name: getattr(given, name) for name in KERNEL_PARAMETERS[kernel_type]},
        )
    )
    if not model.sv_indices:
        return fitted
    # The model points to its class weights, in memory that may have been freed.
    if given.nr_weight and svm_type == "c_svc" and not class_weighted:
        raise InputError(
            "the model was trained with class weights, which it does not keep; pass class_weight"
        )
    values = {"C": given.C, "epsilon": given.p, "nu": given.nu}
    arguments = {name: values[name] for name in PARAMETERS[fitted.arguments["model"]]}
    support = np.array(model.get_sv_indices(), int) - 1
    return replace(fitted, arguments=fitted.arguments | arguments, tol=given.eps, support=support)


def table(rows: list[dict[int, float]]) -> Matrix:
    """Rows as that package holds them, {index from 1: value}, as a sparse matrix."""
    cells = [
        (row, index - 1, value)
        for row, pairs in enumerate(rows)
        for index, value in pairs.items()
        if index > 0
    ]
    i, j, values = np.reshape(cells, (-1, 3)).T
    return sparse.csr_array((values, (i.astype(int), j.astype(int))), (len(rows), int(j.max(initial=0)) + 1))
