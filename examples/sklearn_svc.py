"""scikit-learn's SVC under the suite: `check_solver(svc)`, or `svmqp suite "python sklearn_svc.py"`."""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.svm import SVC


def fit(X, y, C, kernel, parameters, sample_weight, tol=1e-3):
    # SVC drops rows of weight zero and then numbers the rest, so they are dropped here first.
    rows = np.flatnonzero(sample_weight)
    X, y, weights = (np.asarray(values)[rows] for values in (X, y, sample_weight))
    model = SVC(C=C, kernel=kernel, tol=tol, **parameters).fit(X, y, sample_weight=weights)
    alpha = np.zeros(len(sample_weight))
    alpha[rows[model.support_]] = model.dual_coef_[0] * y[model.support_]
    return {"alpha": alpha.tolist(), "b": model.intercept_[0]}


def svc(problem):
    kernel = problem.kernel
    return fit(problem.X, problem.y, problem.C, kernel.name, vars(kernel), problem.sample_weight)


if __name__ == "__main__":
    case = json.loads(Path(sys.argv[1]).read_text())
    name = case["kernel"].pop("name")
    answer = fit(
        case["X"], case["y"], float(case["C"]), name, case["kernel"], case["sample_weight"], case["tol"]
    )
    Path(sys.argv[2]).write_text(json.dumps(answer))
