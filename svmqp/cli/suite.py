"""`svmqp suite`: the conformance suite, for a solver in any language."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from . import FAILED
from .output import working

if TYPE_CHECKING:
    from ..testing import Result, Suite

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
    from .. import testing
    from ..testing.case import TIERS
    from ..testing.suite import select

    if bool(command) + bool(export) + list_cases != 1:
        raise InputError("give one of COMMAND, --export DIR and --list")
    tiers = names(tier) or (TIERS[:2] if command else TIERS)
    if "all" in tiers:
        tiers = TIERS
    chosen = names(case) or None
    if command:
        quoted = len(command) == 1 and not Path(command[0]).is_file()
        declared = testing.Suite(
            testing.Command(command[0] if quoted else command),
            tol=tol,
            kernels=names([kernels]),
            weights=weights,
            hard_margin=hard_margin,
            tiers=tiers,
            cases=chosen,
            expected_failures=names(xfail),
            timeout=timeout,
            size=size,
            seed=seed,
        )
        return run(declared, jobs, junit)
    cases = select(testing.all_cases(size=size, seed=seed), tiers, chosen)
    if export:
        testing.export(export, cases)
        typer.echo(f"Wrote {len(cases)} cases to {export}")
    else:
        typer.echo("\n".join(f"{each.name:34}{each.tier:17}{each.why}" for each in cases))


def names(options: Names) -> list[str]:
    """An option may be repeated, or hold several names with commas between them."""
    return [name for option in options or [] for name in option.replace(",", " ").split()]


def run(declared: "Suite", jobs: int, junit: Path | None) -> None:
    statuses = []
    with working("Running the suite") as show:

        def progress(result: "Result") -> None:
            statuses.append(result.status)
            show(f"{len(statuses)} of {len(declared.cases)} cases, {statuses.count('failed')} failed")

        results = declared.run(jobs=jobs, progress=progress)
    typer.echo(results)
    if junit:
        results.write_junit(junit)
    if not results.ok:
        raise typer.Exit(FAILED)
