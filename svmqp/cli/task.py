"""From the options as typed to a data set and its problems. Commands import this when they run."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from ..errors import InputError
from ..io.dataset import Dataset, Reading, label_text, listing
from ..io.sources import find_example, read_dataset
from ..problem import Problem
from .arguments import problem_arguments
from .options import ProblemOptions

MAX_CLASSES = 100
MAX_LISTED_FEATURES = 100_000


@dataclass(frozen=True, eq=False)
class Task:
    """A data set, Problem's other arguments, and notes on what was left out or had no effect."""

    source: str
    dataset: Dataset
    arguments: dict[str, Any]
    notes: tuple[str, ...]

    @property
    def classes(self) -> dict[str, int]:
        """Each class's name and size, in rising order; none for regression and one-class models."""
        if self.arguments["model"] not in ("svc", "nu_svc"):
            return {}
        labels, sizes = np.unique(self.dataset.y, return_counts=True)
        names = self.dataset.classes or map(label_text, labels)
        return dict(zip(names, sizes.tolist(), strict=False))

    def problem(self) -> Problem:
        """The one problem that the data state."""
        if len(self.classes) > 2:
            raise InputError(
                f"{self.source} has {len(self.classes)} classes: {listing(list(self.classes))}. "
                "Set one against the rest with --positive, or use `svmqp crosscheck` for every pair."
            )
        return Problem(self.dataset.X, self.dataset.y, **self.arguments)

    def pairs(self) -> Iterator[tuple[str, str, Problem]]:
        """The negative class, the positive class and the problem of each pair of classes."""
        X, y = self.dataset.X, self.dataset.y
        for negative, positive in combinations(np.unique(y), 2):
            # A gamma of "scale" comes from all the rows, as in scikit-learn. Weights keep nu feasible.
            chosen = (y == negative) | (y == positive)
            whole = Problem(X, np.where(y == positive, 1, -1), sample_weight=chosen * 1.0, **self.arguments)
            yield label_text(negative), label_text(positive), whole.subset(np.flatnonzero(chosen))

    def as_dict(self) -> dict[str, Any]:
        """What was read, for JSON."""
        features, classes = self.dataset.features, self.classes
        return {
            "source": self.source,
            "rows": self.dataset.X.shape[0],
            "features": list(features) if len(features) <= MAX_LISTED_FEATURES else _span(features),
            "label": self.dataset.label,
            "classes": classes,
            "positive": list(classes)[1] if len(classes) == 2 else None,
            "notes": self.notes,
        }

    def heading(self, problem: Problem) -> str:
        """What was read, and the problem that was made of it."""
        return f"{self}\n{'Problem':10}{problem}"

    def __str__(self) -> str:
        dataset, example = self.dataset, find_example(self.source)
        facts = {
            "Data": listing([self.source]) + (f" ({example.summary})" if example else ""),
            "Features": _span(dataset.features),
        }
        classes = [
            f"{listing([name])} ({size} row{'s' * (size != 1)})" for name, size in self.classes.items()
        ]
        column = [listing([dataset.label])] if dataset.label else []
        if len(classes) == 2:
            facts["Label"] = ": ".join([*column, f"positive is {classes[1]}, negative is {classes[0]}"])
        elif classes:
            facts["Label"] = ": ".join([*column, listing(classes, 12)])
        elif dataset.y is None or self.arguments["model"] == "one_class":
            facts["Label"] = ": ".join([*column, "not used"])
        else:
            facts["Target"] = ": ".join([*column, f"from {dataset.y.min():g} to {dataset.y.max():g}"])
        lines = [*facts.items(), *(("Note", note) for note in self.notes)]
        return "\n".join(f"{name:10}{text}" for name, text in lines)


def _span(features: Any) -> str:
    if isinstance(features, range) and len(features) > 1:
        return f"indices {features[0]} to {features[-1]}"
    if len(features) > 12:
        return f"{listing(features, 5)} ({len(features)} columns)"
    return listing(features, 12)


def load(options: ProblemOptions, *, exact: bool = False) -> Task:
    """Read DATA and the options. With `exact`, every number is a Fraction at its written value."""
    arguments, idle = problem_arguments(options, exact)
    model, kernel = arguments["model"], arguments["kernel"]
    dataset = read_dataset(options.data, _reading(options, model, kernel.name, exact))
    _check_labels(options, dataset, model)
    return Task(options.data, dataset, arguments, (*dataset.notes, *idle))


def _reading(options: ProblemOptions, model: str, kernel: str, exact: bool) -> Reading:
    if options.no_label and (options.label is not None or model != "one_class"):
        raise InputError("--no-label is for --model one_class, and cannot go with --label.")
    if options.positive is not None and model not in ("svc", "nu_svc"):
        raise InputError(f"--positive picks a class, and the model {model} has none.")
    unlabelled = options.no_label or (model == "one_class" and options.features and options.label is None)
    return Reading(
        label=False if unlabelled else options.label,
        features=options.features,
        positive=options.positive,
        kernel=kernel,
        exact=exact,
        header=options.header,
        decimal=options.decimal,
        sheet=options.sheet,
    )


def _check_labels(options: ProblemOptions, dataset: Dataset, model: str) -> None:
    """Refuse labels that do not suit the model: most often the wrong column is taken as the label."""
    if dataset.y is None:
        return
    labels, sizes = np.unique(dataset.y, return_counts=True)
    numeric = dataset.y.dtype == float
    where = options.data + (f": the label, {dataset.label!r}," if dataset.label else ": the label")
    values = f"{len(labels)} values ({listing([label_text(label) for label in labels], 5)})"
    if model == "one_class":
        if dataset.label and options.label is None and numeric and len(labels) > 2:
            raise InputError(f"{where} may be a feature, with {values}. Pass --no-label or --label.")
    elif model in ("svr", "nu_svr"):
        if not numeric:
            raise InputError(f"{where} holds words, but regression needs numbers. Choose it with --label.")
    elif len(labels) == 1:
        raise InputError(f"{where} has only one class, {label_text(labels[0])!r}. An SVM needs two.")
    elif len(labels) > 2:
        fractional = numeric and (labels % 1).any()
        mostly_single = np.sum(sizes == 1) > max(2, len(labels) / 2)
        if fractional or mostly_single or len(labels) > MAX_CLASSES:
            raise InputError(
                f"{where} has {values}, which do not look like classes. Pass --label, or --model svr."
            )
