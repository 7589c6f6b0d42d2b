"""Built-in data sets: worked examples from textbooks, and the real data that come with scikit-learn."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any


@dataclass(frozen=True)
class Example:
    """`rows` makes a table, header first and label last. `settings` is the problem that it is known for."""

    summary: str
    rows: Callable[[], list[list[Any]]]
    settings: Mapping[str, Any] = field(default_factory=dict)


def _points(*rows: tuple[int, ...]) -> Callable[[], list[list[Any]]]:
    return lambda: [[*(f"x{j}" for j in range(1, len(rows[0]))), "y"], *map(list, rows)]


def _bundled(name: str, *, scaled: bool = False, first_row: int = 0) -> Callable[[], list[list[Any]]]:
    def rows() -> list[list[Any]]:
        from sklearn import datasets

        bunch = getattr(datasets, f"load_{name}")()
        X, y = bunch.data[first_row:], bunch.target[first_row:]
        if scaled:
            X = ((X - X.mean(axis=0)) / X.std(axis=0)).round(6)
        label, y = ("class", bunch.target_names[y]) if "target_names" in bunch else ("target", y)
        return [[*bunch.feature_names, label], *([*x, value] for x, value in zip(X.tolist(), y, strict=True))]

    return rows


EXAMPLES = {
    "li_hang": Example(
        "Li Hang's examples 7.1 and 7.2", _points((3, 3, 1), (4, 3, 1), (1, 1, -1)), {"C": math.inf}
    ),
    "li_hang_exercise": Example(
        "Li Hang's exercise 7.2",
        _points((1, 2, 1), (2, 3, 1), (3, 3, 1), (2, 1, -1), (3, 2, -1)),
        {"C": math.inf},
    ),
    "xor": Example(
        "Haykin's XOR problem",
        _points((-1, -1, -1), (-1, 1, 1), (1, -1, 1), (1, 1, -1)),
        {"C": math.inf, "kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1},
    ),
    "burges_crisp": Example(
        "Burges and Crisp's two points, whose b is not unique",
        _points((1, 1), (-1, -1)),
        {"C": Fraction(1, 4)},
    ),
    "two_points": Example(
        "the two points of the LIBSVM FAQ", _points((1, 1), (-1, -1)), {"kernel": "rbf", "gamma": 1}
    ),
    "iris": Example("Fisher's irises", _bundled("iris")),
    "iris_pair": Example("the two species of Fisher's irises that overlap", _bundled("iris", first_row=50)),
    "wine": Example("UCI wine", _bundled("wine")),
    "digits": Example("UCI handwritten digits", _bundled("digits")),
    "breast_cancer": Example("Wisconsin diagnostic breast cancer", _bundled("breast_cancer")),
    "breast_cancer_scaled": Example(
        "Wisconsin diagnostic breast cancer, standardised", _bundled("breast_cancer", scaled=True)
    ),
    "diabetes_progression": Example("Efron et al.'s diabetes study", _bundled("diabetes"), {"model": "svr"}),
}
