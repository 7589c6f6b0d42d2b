"""`solve` against the fastest peer, with every gap recomputed here from scikit-learn's kernel."""

from functools import partial
from itertools import chain

import cvxpy as cp
import numpy as np
import sklearn.svm
import sklearnex.svm
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel

import svmqp

from .harness import header, race, row, summary, timed, two_classes

# The solver was profiled and tuned on the first list and not on the second. Entries are (data, C).
TUNED = [("diabetes", 1), ("splice", 1), ("a1a", 1), ("digits", 1), ("dna.scale", 1), ("reuters_acq", 1)]
TUNED += [("w1a", 1), ("svmguide1", 1), ("abalone_scale", 1), ("a5a", 1), ("a5a", 100), ("mushrooms", 1)]
TUNED += [("phishing", 1), ("a9a", 1), ("w8a", 1), ("cod-rna", 1)]
TUNED += [("gauss-4000-300", 1), ("gauss-6000-800", 1), ("gauss-12000-700", 1), ("gauss-15000-100", 1)]
OTHERS = [("australian", 1), ("fourclass", 10), ("german.numer", 1), ("svmguide3", 10)]
OTHERS += [("satimage.scale", 10), ("gauss-2500-150", 1), ("gauss-8000-40", 10), ("gauss-9000-600", 1)]
OTHERS += [("gauss-20000-2", 1), ("gauss-40000-20", 1)]
LINEAR = ["australian", "breast-cancer", "diabetes", "german.numer", "splice", "a1a", "svmguide1", "w1a"]
LINEAR += ["reuters_acq", "mushrooms", "phishing", "gauss-4000-300", "a9a", "w8a", "cod-rna"]


def variants(name, X, **parameters):
    """Each peer on each form of the data, as a function of the rows to fit."""
    forms = {"sparse": sparse.csr_matrix(X), "dense": X.toarray() if sparse.issparse(X) else X}
    libraries = {"sklearn": sklearn.svm, "intelex": sklearnex.svm}
    return {
        f"{library} {form}": (getattr(module, name)(cache_size=2000, **parameters), data)
        for library, module in libraries.items()
        for form, data in forms.items()
    }


def fastest_peer(X, y, name="SVC", **parameters):
    """The label, fitted model and data of the fastest. Those three times slower on 4,000 rows drop out."""
    peers, sample = variants(name, X, **parameters), np.random.default_rng(0).permutation(len(y))[:4000]
    trial = {
        label: timed(partial(model.fit, data[sample], y[sample]))[0] for label, (model, data) in peers.items()
    }
    full = {
        label: timed(partial(model.fit, data, y))[0]
        for label, (model, data) in peers.items()
        if trial[label] < 3 * min(trial.values()) or len(y) <= 4000
    }
    label = min(full, key=full.get)
    return label, *peers[label]


def gap(y, C, beta, b, g, square):
    """(P - D) / P for beta = y alpha, where g_i = <w, phi(x_i)> and square = (|w|^2, |v|^2)."""
    primal = square[0] / 2 + C * np.maximum(0, 1 - y * (g + b)).sum()
    return float(abs(primal - (abs(beta).sum() - square[1] / 2)) / primal)


def rbf_gap(X, y, C, gamma, beta, b):
    used = np.flatnonzero(beta)
    X = X - X.mean(axis=0) if not sparse.issparse(X) else X
    g = np.concatenate(
        [rbf_kernel(X[i : i + 2000], X[used], gamma) @ beta[used] for i in range(0, len(y), 2000)]
    )
    return gap(y, C, beta, b, g, [beta @ g] * 2)


def shape(X):
    return f"{X.shape[0]} × {X.shape[1]}"


def rbf():
    sides = ["peer", "its s", "its gap"], ["s at that gap", "gap", "ratio"], ["s at 1e-9", "gap", "ratio"]
    header("data", "rows × features", "C", *chain(*sides))
    ratios = []
    for name, C in TUNED + OTHERS:
        X, y = two_classes(name)
        label, model, data = fastest_peer(X, y, C=C)
        gamma = svmqp.Problem(X, y, C, svmqp.RBF()).kernel.gamma
        beta = np.bincount(model.support_, sparse.csr_matrix(model.dual_coef_).toarray()[0], len(y))
        reached = rbf_gap(X, y, C, gamma, beta, float(np.ravel(model.intercept_)[0]))

        def ours(tol, X=X, y=y, C=C):
            return svmqp.solve(svmqp.Problem(X, y, C, svmqp.RBF()), tol=tol)

        gaps = [rbf_gap(X, y, C, gamma, s.beta, s.b) for s in (ours(reached), ours(1e-9))]
        theirs, equal, tight = race(partial(model.fit, data, y), partial(ours, reached), partial(ours, 1e-9))
        ratios.append((theirs / equal, theirs / tight))
        ours_at = [(s, f"{found:.0e}", theirs / s) for s, found in zip((equal, tight), gaps, strict=True)]
        row(name, shape(X), C, label, theirs, f"{reached:.0e}", *chain(*ours_at))
    for label, part in {"tuned": ratios[: len(TUNED)], "others": ratios[len(TUNED) :], "all": ratios}.items():
        summary(f"{label}, at the peer's gap", [ratio for ratio, _ in part])
        summary(f"{label}, at 1e-9", [ratio for _, ratio in part])


def clarabel(X, y):
    w, b, xi = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(len(y), nonneg=True)
    margins = cp.multiply(y, X @ w + b) >= 1 - xi
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + cp.sum(xi)), [margins]).solve(solver=cp.CLARABEL)
    return y * np.clip(margins.dual_value, 0, 1), b.value, w.value


def linear():
    header("data", "rows × features", "Clarabel s", "its gap", "svmqp s", "gap", "ratio")
    ratios = []
    for name in LINEAR:
        X, y = two_classes(name)

        def ours(X=X, y=y):
            solution = svmqp.solve(svmqp.Problem(X, y))
            return solution.beta, solution.b, solution.w

        gaps = [
            gap(y, 1, beta, b, X @ w, [w @ w, np.sum((beta @ X) ** 2)])
            for beta, b, w in (clarabel(X, y), ours())
        ]
        theirs, mine = race(partial(clarabel, X, y), ours)
        ratios.append(theirs / mine)
        row(name, shape(X), theirs, f"{gaps[0]:.0e}", mine, f"{gaps[1]:.0e}", theirs / mine)
    summary("against Clarabel", ratios)
