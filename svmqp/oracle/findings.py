"""What the oracle returns: the judge's report, with the problem that it is about and a diagnosis."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import numpy as np

from ..answer import Answer
from ..kernels.rows import Array
from ..problem import Problem
from ..report import Check, Report

VERDICTS = ("pass", "inconclusive", "fail")  # from best to worst
MOST_PARTS_SHOWN = 15


@dataclass(frozen=True)
class Diagnosis:
    """Why an answer did not pass: a fixed `code`, and a `message` with the numbers."""

    code: str
    message: str

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Finding(Report):
    """The report on another solver's answer. For a multi-class model it is that on the worst of `parts`."""

    problem: Problem
    answer: Answer  # as it was judged, in svmqp's conventions; its alpha is None if none was given
    failing_rows: Array  # the rows of `problem` that break a condition, the worst first
    rows: Array  # the user's row for each row of `problem`
    diagnosis: Diagnosis | None = None
    notes: tuple[str, ...] = ()
    name: str = ""  # which part of a multi-class model this is
    parts: tuple["Finding", ...] = ()

    @classmethod
    def of(cls, report: Report, **extras: Any) -> Self:
        """The report, extended."""
        return cls(**{field.name: getattr(report, field.name) for field in fields(Report)}, **extras)

    def __bool__(self) -> bool:
        """Whether it passed, so that `assert audit(...)` can fail."""
        return self.verdict == "pass"

    def as_dict(self) -> dict[str, Any]:
        """The finding as plain values. Rows are numbered from 0, as in the user's data."""
        checks = {
            name: asdict(check) | {"row": self.worst_row(check), "verdict": check.verdict}
            for name, check in self.checks.items()
        }
        return {
            "verdict": self.verdict,
            "gap": self.gap,
            "objective": self.objective,
            "dual_objective": self.dual_objective,
            "problem": str(self.problem),
            "checks": checks,
            "diagnosis": asdict(self.diagnosis) if self.diagnosis else None,
            "failing_rows": self.rows[self.failing_rows].tolist(),
            "repairs": list(self.repairs),
            "notes": list(self.notes),
            "name": self.name,
            "parts": [part.as_dict() for part in self.parts],
        }

    def worst_row(self, check: Check) -> int | None:
        """The user's row at which a check is furthest from holding."""
        return None if check.row is None or check.value == 0 else int(self.rows[check.row])

    def line(self, check: Check) -> str:
        """A check as a line of the printed table."""
        if check.derived:
            result = "holds by construction"
        elif check.threshold == np.inf:
            result = f"{check.value:7.1e}"
        else:
            where = "" if (row := self.worst_row(check)) is None else f", worst at row {row}"
            result = f"{check.value:7.1e}  limit {check.threshold:7.1e}  {check.verdict}{where}"
        return f"  {check.name.replace('_', ' ').replace('kkt', 'KKT'):25}{result}"

    def __repr__(self) -> str:
        which = f"{self.name}, the worst of {len(self.parts)} parts: " if self.parts else ""
        lines = [f"{self.verdict}: {which}{self.problem}"]
        lines += [f"  {'objective':25}{self.objective:.10g}, dual {self.dual_objective:.10g}"]
        lines += map(self.line, self.checks.values())
        parts = sorted(self.parts, key=badness, reverse=True)[:MOST_PARTS_SHOWN]
        lines += [f"  {part.name:24} {part.verdict}, gap {part.checks['gap'].value:.1e}" for part in parts]
        lines += [f"  repair: {repair}" for repair in self.repairs]
        lines += [f"  note: {note}" for note in self.notes]
        if self.diagnosis:
            lines.append(str(self.diagnosis))
        return "\n".join(lines)


def badness(report: Report) -> tuple[int, float]:
    """A key that puts reports in order, by verdict and then by gap."""
    return VERDICTS.index(report.verdict), float(np.nan_to_num(report.gap, nan=np.inf))
