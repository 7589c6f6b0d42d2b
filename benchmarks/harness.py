"""The data, the clock and the tables."""

import os
import time
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.datasets import load_digits, load_svmlight_file, make_classification


def path(name):
    plain = Path(os.environ["SVMQP_DATA"]) / name
    return plain if plain.exists() else plain.with_name(f"{name}.gz")


@cache
def load(name):
    """X and y. X is dense where most of it is filled. "gauss-N-D" is a seeded N by D mixture."""
    if name.startswith("gauss"):
        n, d = map(int, name.split("-")[1:])
        return make_classification(n, d, n_informative=max(2, d // 8), n_redundant=d // 4, random_state=0)
    if name == "digits":
        return load_digits(return_X_y=True)
    X, y = load_svmlight_file(path(name))
    X = sparse.csr_matrix((X.data, X.indices, X.indptr), X.shape)  # with the 32-bit indices that SVC wants
    return X.toarray() if X.nnz > 0.5 * np.prod(X.shape) else X, y


def two_classes(name):
    """X and y = +-1. Many classes are split at the median label."""
    X, y = load(name)
    labels = np.unique(y)
    return X, np.where(y > labels[(len(labels) - 1) // 2], 1, -1)


def timed(function):
    time.sleep(0.05)  # lets the last contender's idle threads stop spinning
    start = time.perf_counter()
    result = function()
    return time.perf_counter() - start, result


def race(*contenders):
    """The median time of each, interleaved: over nine rounds, or as few as two if they are long."""
    rounds = []
    while len(rounds) < 2 or (len(rounds) < 9 and np.sum(rounds) < 8):
        rounds.append([timed(contender)[0] for contender in contenders])
    return np.median(rounds, axis=0)


def header(*names):
    row(*names)
    print("|---" * len(names) + "|")


def row(*cells):
    print(
        "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |",
        flush=True,
    )


def summary(label, ratios):
    print(f"\n{label}: geometric mean {np.exp(np.mean(np.log(ratios))):.2f}, least {min(ratios):.2f}")
