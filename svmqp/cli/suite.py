"""`svmqp suite`: the conformance suite, for a solver in any language."""

from pathlib import Path
from typing import Annotated, Any

import typer

from svmqp.cli import FAILED
from svmqp.cli.output import working
from svmqp.errors import InputError

Names = list[str] | None


def suite(
    command: Annotated[
        Names,
        typer.Argument(
            metavar="COMMAND",
            help="The solver: in quotes, or as words after `--`. No shell is used.",
            show_default=False,
        ),
    ] = None,
    tol: Annotated[
        float, typer.Option(help="The solver's tolerance: a KKT violation or a relative gap.")
    ] = 1e-3,
    kernels: Annotated[
        str, typer.Option(help="Those it supports: linear, poly, rbf, laplacian, sigmoid.")
    ] = "linear,rbf",
    weights: Annotated[bool, typer.Option("--weights", help="It supports sample weights.")] = False,
    hard_margin: Annotated[bool, typer.Option("--hard-margin", help="It supports C = inf.")] = False,
    tier: Annotated[
        Names, typer.Option(help="basic, degenerate, ill-conditioned or all. Default: the first two.")
    ] = None,
    case: Annotated[Names, typer.Option(help="Only the cases of these names.")] = None,
    xfail: Annotated[Names, typer.Option(help="Cases that are expected to fail.")] = None,
    timeout: Annotated[float, typer.Option(help="Seconds for each case.")] = 20.0,
    size: Annotated[int, typer.Option(help="Rows in each planted problem.")] = 48,
    seed: Annotated[int, typer.Option(help="Which planted problems.")] = 0,
    jobs: Annotated[int, typer.Option(help="Cases at a time; -1 for one on each core.")] = 1,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the results as JUnit XML.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the cases with their answers.")
    ] = None,
    list_cases: Annotated[bool, typer.Option("--list", help="List the cases.")] = False,
) -> None:
    """Test another solver on problems with known optima.

    For each case, `COMMAND problem.json answer.json` is run, and must write the answer to the second file.
    """
    from svmqp import testing
    from svmqp.testing.case import TIERS
    from svmqp.testing.suite import select

    if bool(command) + bool(export) + list_cases != 1:
        raise InputError("give one of COMMAND, --export DIR and --list")
    tiers = names(tier) or (TIERS[:2] if command else TIERS)
    tiers, chosen = TIERS if "all" in tiers else tiers, names(case) or None
    if command:
        solver = testing.Command(
            command[0] if len(command) == 1 and not Path(command[0]).is_file() else command, tol=tol
        )
        declared: dict[str, Any] = {
            "kernels": names([kernels]),
            "weights": weights,
            "hard_margin": hard_margin,
        }
        declared |= {"tol": tol, "expected_failures": names(xfail), "timeout": timeout}
        return run(
            testing.Suite(solver, tiers=tiers, cases=chosen, size=size, seed=seed, **declared), jobs, junit
        )
    cases = select(testing.all_cases(size=size, seed=seed), tiers, chosen)
    if export:
        testing.export(export, cases)
        typer.echo(f"Wrote {len(cases)} cases to {export}")
    else:
        typer.echo("\n".join(f"{each.name:34}{each.tier:17}{each.why}" for each in cases))


def names(options: Names) -> list[str]:
    """An option may be repeated, or hold several names with commas between them."""
    return [name for option in options or [] for name in option.replace(",", " ").split()]


def run(cases: Any, jobs: int, junit: Path | None) -> None:
    statuses = []
    with working("Running the suite") as show:

        def progress(result: Any) -> None:
            statuses.append(result.status)
            show(f"{len(statuses)} of {len(cases.cases)} cases, {statuses.count('failed')} failed")

        results = cases.run(jobs=jobs, progress=progress)
    typer.echo(results)
    if junit:
        results.write_junit(junit)
    if not results.ok:
        raise typer.Exit(FAILED)
