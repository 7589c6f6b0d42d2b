"""What a cross-check found."""

import math
from dataclasses import dataclass, field
from typing import Any

from ..errors import IndefiniteKernelError, NotSeparableError
from ..problem import Problem
from ..report import Check
from ..solution import Solution
from . import table


@dataclass(frozen=True, eq=False)
class Route:
    """One route's row. A route that gave no answer has a `note` and no figures."""

    method: str
    verdict: str  # "pass", "fail", "inconclusive", "skipped" or "not converged"
    note: str = ""
    seconds: float = 0.0
    solution: Solution | None = None
    distances: dict[str, Check] = field(default_factory=dict)  # of w, b and alpha from the reference's

    @property
    def objective(self) -> float | None:
        """The primal objective P."""
        return None if self.solution is None else self.solution.objective

    @property
    def gap(self) -> float | None:
        """The duality gap (P - D) / max(|P|, |D|), its rounding error included."""
        return None if self.solution is None else self.solution.gap

    @property
    def b(self) -> float | None:
        """The route's own intercept."""
        return None if self.solution is None else self.solution.b

    @property
    def checks(self) -> dict[str, Check]:
        """The KKT conditions and the gap, then the distances."""
        return {} if self.solution is None else self.solution.report.checks | self.distances

    def as_dict(self) -> dict[str, Any]:
        """The row in JSON's types. A figure that is missing or not finite is None."""
        s = self.solution
        return {
            **{name: getattr(self, name) for name in ("method", "verdict", "note", "seconds")},
            **{name: finite(getattr(self, name)) for name in ("objective", "gap", "b")},
            "w": None if s is None or s.w is None else list(map(finite, s.w)),
            "alpha": None if s is None else list(map(finite, s.alpha)),
            "free": None if s is None else int(s.free.sum()),
            "bounded": None if s is None else int(s.bounded.sum()),
            "checks": {
                name: {
                    "value": finite(check.value),
                    "threshold": check.threshold,
                    "row": check.row,
                    "derived": bool(check.derived),
                    "verdict": check.verdict,
                }
                for name, check in self.checks.items()
            },
        }


@dataclass(frozen=True, eq=False, repr=False)
class CrossCheck:
    """Every route's answer to one problem. It prints as a table."""

    problem: Problem
    routes: tuple[Route, ...]
    reference: Route | None = None  # the route with the smallest verified gap
    b_interval: tuple[float, float] | None = None
    alpha_unique: bool | None = None
    error: NotSeparableError | IndefiniteKernelError | None = None  # why there is no solution, with a witness

    @property
    def verdict(self) -> str:
        """One of "pass", "fail" and "inconclusive". A pass takes two routes or more, all in agreement."""
        verdicts = [route.verdict for route in self.routes]
        if self.error is not None or "fail" in verdicts:
            return "fail"
        return "inconclusive" if "inconclusive" in verdicts or verdicts.count("pass") < 2 else "pass"

    @property
    def ok(self) -> bool:
        """Whether the verdict is "pass"."""
        return self.verdict == "pass"

    @property
    def summary(self) -> str:
        """The verdict's reason, which names any route at fault."""
        if self.error is not None:
            return str(self.error)
        named = [route.method for route in self.routes if route.verdict == self.verdict]
        if self.ok:
            return f"{len(named)} routes are optimal and agree"
        if named:
            return f"{', '.join(named)} {'did not pass' if self.verdict == 'fail' else 'could not be judged'}"
        return "fewer than two routes gave an answer, so nothing was compared"

    def as_dict(self) -> dict[str, Any]:
        """The result in JSON's types. An infinite end of `b_interval` is None."""
        return {
            "problem": str(self.problem),
            "ok": self.ok,
            "verdict": self.verdict,
            "summary": self.summary,
            "reference": self.reference and self.reference.method,
            "b_interval": self.b_interval and list(map(finite, self.b_interval)),
            "alpha_unique": self.alpha_unique,
            "witness": self.error and list(map(finite, self.error.witness)),
            "routes": [route.as_dict() for route in self.routes],
        }

    def __bool__(self) -> bool:
        return self.ok  # or `assert cross_check(problem)` could never fail

    def __repr__(self) -> str:
        return table.as_text(self)

    def _repr_html_(self) -> str:
        return table.as_html(self)


def finite(value: Any) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
