"""An answer that did not pass, with what the search for its cause needs."""

import time
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..answer import Answer
from ..kernels.rows import Array
from ..problem import Problem
from ..report import Report
from .probe import Probe
from .standards import GRACE, USUAL_TOL, Standard

SEARCH_SECONDS = 20.0  # no further guess is begun after this long


@dataclass(frozen=True, eq=False)
class Failure:
    """An answer that did not meet a standard."""

    problem: Problem
    answer: Answer
    report: Report
    standard: Standard
    deadline: float = field(default_factory=lambda: time.monotonic() + SEARCH_SECONDS)

    @cached_property
    def suspects(self) -> Array:
        """The multipliers, with the worst violation first."""
        return np.argsort(-self.report.violations)

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() > self.deadline

    def probe(self, problem: Problem, alpha: Array) -> Probe:
        """A look at a nearby problem, on the rows most likely to rule it out."""
        return Probe(problem, alpha, self.suspects, max(self.standard.limit, GRACE * USUAL_TOL))
