"""Tiny examples on which to try a formula, the smallest first. The same ones come on every run."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from random import Random

from .evaluation import Example

# Solved problems as (x, y, alpha, b, C), with every kind of point among them. Point 1 is free in each.
OPTIMA = [
    ([[1], [0], [3]], [1, -1, 1], [2, 2, 0], -1, 3),
    ([[3], [0], [1], [2]], [1, -1, 1, -1], ["2/3", "2/3", "4/3", "4/3"], -1, "4/3"),
    ([[3, 2], [3, 1], [2, 0]], [1, -1, 1], [6, 10, 4], 9, 12),
    ([[3, 1], [2, 1], [1, 2], [3, 3]], [1, -1, 1, 1], [6, 10, 4, 0], -9, 12),
    ([[0, 3], [1, 3], [1, 1], [1, 2]], [1, -1, -1, 1], [2, 6, 4, 8], 1, 8),
]


def _with_subsets(example: Example) -> Example:
    alpha, C = [Fraction(entry) for entry in example["alpha"]], Fraction(example["C"])
    return {**example, "S": [a > 0 for a in alpha], "M": [0 < a < C for a in alpha]}


def optima() -> Iterator[Example]:
    """Solved problems, with either class as the positive one, and a new point to classify."""
    random = Random(0)
    for _, (x, y, alpha, b, C), sign in product(range(12), OPTIMA, (1, -1)):
        query = [Fraction(random.randint(-6, 12), 2) for _ in x[0]]
        labels = [sign * label for label in y]
        yield _with_subsets({"x": x, "y": labels, "alpha": alpha, "b": sign * b, "C": C, "query": query})


def feasible_points() -> Iterator[Example]:
    """Data with multipliers in the box and sum alpha_i y_i = 0, and any b."""
    for example in arbitrary_points():
        if sum(a * label for a, label in zip(example["alpha"], example["y"], strict=True)) == 0:
            yield {name: value for name, value in example.items() if name not in ("w", "mu")}


def arbitrary_points() -> Iterator[Example]:
    """Data with both classes, any w and b, and any slacks and multipliers that are not negative."""
    random = Random(0)
    for n, d in [(2, 1)] * 20 + [(3, 1), (3, 2), (4, 1), (4, 2)] * 5 + [(3, 2), (4, 1), (4, 2)] * 1000:
        C = random.randint(2, n + 1)
        y = random.sample([1, -1, *random.choices([1, -1], k=n - 2)], k=n)
        x, (w, query) = ([random.choices(range(2 - n, n + 1), k=d) for _ in range(rows)] for rows in (n, 2))
        alpha, mu, xi = (random.choices(range(C + 1), k=n) for _ in range(3))
        b = random.randint(-2, 3)
        yield _with_subsets(
            {"x": x, "y": y, "alpha": alpha, "mu": mu, "xi": xi, "w": w, "b": b, "C": C, "query": query}
        )
