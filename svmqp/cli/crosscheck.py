"""`svmqp crosscheck`."""

from typing import TYPE_CHECKING, Any

import typer

from . import VERDICT_STATUS
from .options import Json, ProblemOptions, with_problem_options
from .output import print_json, print_witness, working

if TYPE_CHECKING:
    from ..problem import Problem
    from .task import Task


@with_problem_options
def crosscheck(options: ProblemOptions, as_json: Json = False) -> None:
    """Solve an SVM by every route, judge each answer, and compare them.

    Data with more than two classes are checked pair by pair.
    """
    from .task import load

    task = load(options)
    problem = task.problem() if len(task.classes) <= 2 else None
    if not as_json:
        typer.echo(task)
    record = _check(problem, "Problem   ", as_json) if problem else _check_pairs(task, as_json)
    if as_json:
        print_json({"data": task.as_dict(), **record})
    raise typer.Exit(VERDICT_STATUS[record["verdict"]])


def _check(problem: "Problem", heading: str, as_json: bool) -> dict[str, Any]:
    with working("Solving by every route"):
        from ..crosscheck import cross_check

        result = cross_check(problem)
    if not as_json:
        typer.echo(f"{heading}{result}")
        print_witness(result.error)
    return result.as_dict()


def _check_pairs(task: "Task", as_json: bool) -> dict[str, Any]:
    from ..io.dataset import listing

    pairs, doubtful = [], []
    for negative, positive, problem in task.pairs():
        name = f"{listing([positive])} (positive) against {listing([negative])}"
        record = _check(problem, f"\nPair      {name}\nProblem   ", as_json)
        pairs.append({"positive": positive, "negative": negative, **record})
        if not record["ok"]:
            doubtful.append(name)
    verdict = next(v for v in ("fail", "inconclusive", "pass") if any(pair["verdict"] == v for pair in pairs))
    summary = f"{len(pairs) - len(doubtful)} of {len(pairs)} pairs pass"
    summary += f"; not {listing(doubtful)}" if doubtful else ""
    if not as_json:
        typer.echo(f"\n{verdict.upper()}: {summary}")
    return {"ok": verdict == "pass", "verdict": verdict, "summary": summary, "pairs": pairs}
