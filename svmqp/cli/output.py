"""Strict JSON, the witnesses of refusals, and a sign of life during long work."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import typer

from ..errors import ConvergenceError, IndefiniteKernelError, NotSeparableError
from . import tables

MAX_WITNESS_ROWS = 12


def print_json(record: Mapping[str, Any]) -> None:
    """Print JSON that any parser takes: NaN is null, and infinities, fractions and balls are strings."""
    typer.echo(json.dumps(_plain(record), allow_nan=False))


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if isinstance(value, Fraction):
        from flint import fmpq

        return str(fmpq(value.numerator, value.denominator))  # Python refuses to print very long integers.
    if hasattr(value, "rad"):
        return value.str(40)
    return value if value is None or isinstance(value, str | int | float) else str(value)


@contextmanager
def showing_witnesses(record: Mapping[str, Any] | None) -> Iterator[None]:
    """Print the evidence for a refusal: as JSON along with `record`, or as text if that is None."""
    try:
        yield
    except (NotSeparableError, IndefiniteKernelError, ConvergenceError) as error:
        witness, best = getattr(error, "witness", None), getattr(error, "best", None)
        if record is not None:
            print_json({**record, "error": type(error).__name__, "message": str(error), "witness": witness})
        elif best is not None:
            typer.echo(f"\nThe nearest answer, which is not verified:\n{best.report}\n", err=True)
        else:
            print_witness(error)
        raise


def print_witness(error: Exception | None) -> None:
    """Print the largest entries of the error's witness, if it has one that its message does not show."""
    witness = getattr(error, "witness", None)
    if witness is None or isinstance(witness, tuple):
        return
    entries = [(row, value) for row, value in enumerate(witness.tolist()) if value]
    entries.sort(key=lambda entry: -abs(entry[1]))
    more = len(entries) - MAX_WITNESS_ROWS
    footnote = f"and {more} smaller entries, which --json gives" if more > 0 else ""
    if isinstance(error, NotSeparableError):
        name, meaning = "u", "with these weights, the two classes have the same mean"
    else:
        name, meaning = "v", "a direction with v'Kv < 0"
    table = tables.Table(["row (from 0)", name], sorted(entries[:MAX_WITNESS_ROWS]), 6, footnote)
    typer.echo(f"\nWitness: {meaning}.\n{tables.text(table)}", err=True)


@contextmanager
def working(text: str) -> Iterator[Callable[[str], None]]:
    """Show `text` and the time spent, if standard error is a terminal. Yields a way to change the text."""
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as progress:
        task = progress.add_task(text)
        yield lambda text: progress.update(task, description=text)
