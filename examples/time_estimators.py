"""Time fit and predict against scikit-learn: `python time_estimators.py SVC:FILE SVR:FILE ...`."""

import sys
import timeit
from functools import partial
from pathlib import Path

from sklearn import svm

import svmqp


def milliseconds(method, *arguments):
    return 1000 * min(timeit.repeat(partial(method, *arguments), number=1, repeat=7))


if __name__ == "__main__":
    print("| Data | Model | fit, scikit-learn | fit, svmqp | predict, scikit-learn | predict, svmqp |")
    print("|---|---|---|---|---|---|")
    for name, path in (argument.split(":", 1) for argument in sys.argv[1:]):
        X, y = svmqp.read_data(path)
        X = X.toarray() if hasattr(X, "toarray") else X
        for kernel in ("rbf", "linear"):
            models = [getattr(library, name)(kernel=kernel) for library in (svm, svmqp)]
            times = [milliseconds(model.fit, X, y) for model in models]
            times += [milliseconds(model.predict, X) for model in models]
            print(f"| {Path(path).name} | {name}, {kernel} |", *(f"{time:.3g} |" for time in times))
