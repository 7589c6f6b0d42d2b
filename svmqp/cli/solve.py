"""`svmqp solve`."""

import textwrap
from itertools import islice
from typing import Annotated, Any

import typer

from ..errors import InputError
from .options import DEFAULT_TOL, AllowIndefinite, Json, Method, ProblemOptions, Tol, with_problem_options
from .output import print_json, showing_witnesses, working

MAX_TRACED_STEPS = 500


@with_problem_options
def solve(
    options: ProblemOptions,
    method: Method = "auto",
    tol: Tol = DEFAULT_TOL,
    exact: Annotated[bool, typer.Option("--exact", help="Solve in fractions or proved enclosures.")] = False,
    trace: Annotated[bool, typer.Option("--trace", help="Print the steps of textbook_smo.")] = False,
    points: Annotated[bool, typer.Option("--points", help="Print each point's alpha and margin.")] = False,
    allow_indefinite: AllowIndefinite = False,
    latex: Annotated[bool, typer.Option("--latex", help="Print the result as LaTeX tables.")] = False,
    as_json: Json = False,
) -> None:
    """Solve an SVM and print its verified solution."""
    from . import solution_tables, tables
    from .task import load

    if trace and method not in ("auto", "textbook_smo"):
        raise InputError("--trace shows the steps of --method textbook_smo only.")
    steered = tol != DEFAULT_TOL or method != "auto"  # With --trace, these steer the steps.
    if exact and (allow_indefinite or (steered and not trace)):
        raise InputError(
            "--exact finds the optimum itself, so it takes no --tol, --method or --allow-indefinite."
        )
    if latex and as_json:
        raise InputError("Choose --latex or --json, not both.")
    task = load(options, exact=exact)
    problem = task.problem()
    render = tables.latex if latex else tables.text
    record: dict[str, Any] = {"data": task.as_dict(), "problem": str(problem)}
    if not as_json:
        typer.echo(textwrap.indent(task.heading(problem), "% " if latex else ""))
    with showing_witnesses(record if as_json else None):
        if trace:
            steps, finished = _steps(problem, exact, tol)
            record |= {"steps": list(map(solution_tables.step_record, steps)), "steps_complete": finished}
            if not as_json:
                typer.echo("\n" + render(solution_tables.steps_table(steps, finished)))
        solution = _solve(problem, "textbook_smo" if trace else method, tol, exact, allow_indefinite)
        with working("Finding what is unique"):
            record |= solution_tables.solution_record(solution)
    if points:
        record["points"] = solution_tables.points_record(solution)
    if as_json:
        print_json(record)
        return
    typer.echo("\n" + render(solution_tables.summary_table(record)))
    if points:
        typer.echo("\n" + render(solution_tables.points_table(record["points"])))


def _steps(problem: Any, exact: bool, tol: float) -> tuple[list[Any], bool]:
    from ..solvers.textbook import textbook_smo

    steps = list(islice(textbook_smo(problem, exact=exact, tol=tol), MAX_TRACED_STEPS + 1))
    return steps[:MAX_TRACED_STEPS], len(steps) <= MAX_TRACED_STEPS


def _solve(problem: Any, method: str, tol: float, exact: bool, allow_indefinite: bool) -> Any:
    with working("Solving") as say:
        from .. import reference

        if exact:
            return reference.solve_exact(problem)
        return reference.solve(
            problem,
            method,
            tol,
            allow_indefinite=allow_indefinite,
            progress=lambda gap: say(f"Solving: gap {gap:.1e}"),
        )
