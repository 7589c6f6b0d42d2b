"""Estimators with scikit-learn's attributes: its own, scikit-learn-intelex's and svmqp's."""

from inspect import signature
from itertools import combinations
from typing import Any

import numpy as np

from ..errors import InputError
from ..kernels import Kernel, Linear
from ..kernels.rows import Array, dense
from ..problem import as_kernel
from .fitted import PARAMETERS, Fitted, Part, check_labels, libsvm_kernel

MODELS = {"SVC": "svc", "NuSVC": "nu_svc", "SVR": "svr", "NuSVR": "nu_svr", "OneClassSVM": "one_class"}
SHIFTED_SUPPORT = (
    "the multipliers are judged at their true rows, but scikit-learn predicts from this kernel at `support_`,"
    " which rows of weight zero have shifted; drop those rows before fitting"
)
STOPPED = "the solver reports that it stopped at max_iter = {}"
LEAST_GRADIENT = 1e-7  # LIBLINEAR's primal solver also stops once P changes by less than 1e-12 of itself


def unwrap(model: Any, X: Any) -> tuple[Any, Any]:
    """The estimator inside a Pipeline or a search, and X as it reaches that estimator."""
    if hasattr(model, "best_estimator_"):
        return unwrap(model.best_estimator_, X)
    if not hasattr(model, "steps"):
        return model, X
    *transformers, last = (step for _, step in model.steps if step not in (None, "passthrough"))
    for step in transformers:
        try:
            X = step.transform(X)
        except ValueError as error:
            raise InputError(f"the pipeline's {type(step).__name__} cannot transform X: {error}") from error
    return unwrap(last, X)


def from_estimator(model: Any, y: Any, weights: Array) -> Fitted:
    """Subclasses count, and so do other libraries' classes of the same names."""
    family = next((c for c in type(model).__mro__ if c.__name__ in (*MODELS, "LinearSVC")), None)
    if family is None:
        raise InputError(
            f"audit takes {', '.join(MODELS)}, LinearSVC or a LIBSVM model, not a {type(model).__name__};"
            " for any other solver, give its answer to verify"
        )
    if not hasattr(model, "intercept_"):
        raise InputError(f"this {family.__name__} has not been fitted")
    if family.__name__ == "LinearSVC":
        return from_linear(model, y, weights)
    return from_kernel_machine(model, MODELS[family.__name__], family.__module__.split(".")[0], weights)


def from_kernel_machine(model: Any, kind: str, library: str, weights: Array) -> Fitted:
    own = library == "svmqp"
    if own and isinstance(model.kernel, str | Kernel):
        kernel = model._kernel
    elif isinstance(model.kernel, str):
        gamma = getattr(model, "_gamma", model.gamma)  # what "scale" or "auto" came to
        kernel = libsvm_kernel(model.kernel, model.degree, gamma, model.coef0)
    else:
        kernel = as_kernel(model.kernel)
    classes = getattr(model, "classes_", None)
    class_weight = None if classes is None else dict(zip(classes, model.class_weight_, strict=True))
    notes = []
    # scikit-learn-intelex leaves some cases to scikit-learn, and marks those that it solves itself.
    by_libsvm = not own and not hasattr(model, "_onedal_estimator")
    if kind == "nu_svc" and by_libsvm and model.class_weight is not None:
        class_weight = None
        notes.append("scikit-learn's NuSVC ignores class_weight, so the model is judged without it")
    if kernel.tabulated and by_libsvm and not weights[: np.count_nonzero(weights)].all():
        notes.append(SHIFTED_SUPPORT)
    if getattr(model, "fit_status_", 0):
        notes.append(STOPPED.format(model.max_iter))
    return Fitted(
        parts=one_against_one(model, classes, with_w=own and kernel.name == "linear"),
        arguments={"model": kind} | {name: getattr(model, name) for name in PARAMETERS[kind]},
        kernel=kernel,
        tol=model.tol,
        stops_on="gap" if own else "kkt_violation",
        classes=classes,
        class_weight=class_weight,
        vectors=model.support_vectors_ if not kernel.tabulated and kernel.name != "spectrum" else None,
        support=np.asarray(model.support_, int),
        counts_weighted_rows=not own,
        notes=tuple(notes),
    )


def one_against_one(model: Any, classes: Any, *, with_w: bool) -> list[Part]:
    """Unpack `dual_coef_`. The first class of a pair is the positive one, unless there are only two."""
    packed, b = np.asarray(dense(model.dual_coef_), float), np.ravel(model.intercept_).astype(float)
    w = np.asarray(dense(model.coef_), float) if with_w else [None] * len(b)
    if classes is None or len(classes) == 2:
        negative, positive = (None, None) if classes is None else classes
        return [Part(b[0], positive, negative, np.arange(packed.size), packed.ravel(), w[0])]
    if len(b) != len(classes) * (len(classes) - 1) // 2:
        raise InputError("the model has no decision function for some of its classes; had one no weight?")
    members = np.split(np.arange(packed.shape[1]), np.cumsum(model.n_support_)[:-1])
    parts = []
    for pair, (i, j) in enumerate(combinations(range(len(classes)), 2)):
        coefficients = np.r_[packed[j - 1, members[i]], packed[i, members[j]]]
        parts.append(
            Part(b[pair], classes[i], classes[j], np.r_[members[i], members[j]], coefficients, w[pair])
        )
    return parts


def from_linear(model: Any, y: Any, weights: Array) -> Fitted:
    """LinearSVC, which sets each class against the rest, penalises b, and keeps no alpha."""
    from sklearn.utils.class_weight import compute_class_weight

    if model.penalty != "l2" or model.multi_class != "ovr":
        raise InputError('LinearSVC can be audited with penalty="l2" and multi_class="ovr" only')
    classes, w = model.classes_, np.asarray(dense(model.coef_), float)
    b = np.broadcast_to(model.intercept_, len(w))
    if len(classes) == 2:
        parts = [Part(b[0], classes[1], classes[0], w=w[0])]
    else:
        parts = [Part(b[k], label, w=w[k]) for k, label in enumerate(classes)]
    # "balanced" has counted sample weights for as long as this function has taken them.
    counted = (
        {"sample_weight": weights} if "sample_weight" in signature(compute_class_weight).parameters else {}
    )
    check_labels(classes, y, weights)
    class_weight = compute_class_weight(model.class_weight, classes=classes, y=y, **counted)
    dual = model.loss == "hinge" or (len(y) < w.shape[1] if model.dual == "auto" else model.dual)
    intercept = {"intercept": "penalised", "intercept_scaling": model.intercept_scaling}
    return Fitted(
        parts=parts,
        arguments={"model": "svc", "C": model.C, "loss": model.loss}
        | (intercept if model.fit_intercept else {"intercept": "absent"}),
        kernel=Linear(),
        tol=model.tol if dual else max(model.tol, LEAST_GRADIENT),
        stops_on="kkt_violation" if dual else "gradient",
        classes=classes,
        class_weight=dict(zip(classes, class_weight, strict=True)),
        notes=(STOPPED.format(model.max_iter),) if model.n_iter_ >= model.max_iter else (),
    )
