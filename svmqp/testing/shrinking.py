"""From a failing problem to a few rows that still fail, and the code that shows it."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np

from ..errors import SvmqpError
from ..problem import Problem
from .case import Case, problem_record, solved

SECONDS = 10.0  # after which the smallest failure so far will do


def shrink(case: Case, fails: Callable[[Case], bool]) -> Case:
    """Drop ever smaller runs of rows, then columns, then digits, for as long as `fails` holds."""
    best, deadline = case, time.monotonic() + SECONDS

    def improves(change: Callable[..., Problem], *arguments: Any, **options: Any) -> bool:
        nonlocal best
        with suppress(SvmqpError):  # the change may leave one class only
            if time.monotonic() < deadline:
                trial = solved(change(*arguments, **options), case.name)
                if trial.status == case.status and fails(trial):
                    best = trial
                    return True
        return False

    def drop_rows(run: int) -> bool:
        before, start = best, 0
        while start < best.problem.n and time.monotonic() < deadline:
            if not improves(best.problem.subset, np.r_[:start, start + run : best.problem.n]):
                start += run
        return best is not before

    run = case.problem.n // 2
    while drop_rows(run) or run > 1:
        run = max(1, min(run, best.problem.n) // 2)
    X = best.problem.X
    if X.shape[1] > 2 and not improves(best.problem.replace, X=X[:, :2]):
        improves(best.problem.replace, X=X[:, abs(X).sum(axis=0) > 0])
    for decimals in range(5):
        if improves(best.problem.replace, X=np.round(best.problem.X, decimals) + 0.0):
            break
    return best


def as_code(problem: Problem) -> str:
    """An expression that builds the problem again, to the last digit."""
    record = problem_record(problem)
    parameters = ", ".join(f"{name}={record['kernel'][name]}" for name in asdict(problem.kernel))
    arguments = {
        "X": record["X"],
        "y": record["y"],
        "C": 'float("inf")' if problem.hard else problem.C,
        "kernel": f"svmqp.{type(problem.kernel).__name__}({parameters})",
    }
    if (problem.sample_weight != 1).any():
        arguments["sample_weight"] = record["sample_weight"]
    return "svmqp.Problem(\n" + "".join(f"    {name}={value},\n" for name, value in arguments.items()) + ")"
