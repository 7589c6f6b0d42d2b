"""What the oracle returns."""

from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np

from ..kernels.rows import Array
from ..problem import Problem
from ..report import Report


@dataclass(frozen=True)
class Diagnosis:
    """Why an answer did not pass."""

    code: str
    message: str


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Finding(Report):
    """The judge's report on another solver's answer, with the problem and a diagnosis."""

    problem: Problem
    diagnosis: Diagnosis | None = None

    @classmethod
    def of(cls, report: Report, **extras: Any) -> "Finding":
        return cls(**{field.name: getattr(report, field.name) for field in fields(report)} | extras)

    @property
    def failing_rows(self) -> Array:
        """The rows that break an optimality condition, the worst first."""
        order = np.argsort(-self.violations)
        return order[(self.violations[order] > 1e-6) & (self.verdict != "pass")] % self.problem.n

    def as_dict(self) -> dict[str, Any]:
        """The finding as plain values, for JSON."""
        return {
            "verdict": self.verdict,
            "gap": self.gap,
            "diagnosis": self.diagnosis and asdict(self.diagnosis),
        }
