"""A conformance suite for any solver of the two-class SVM."""

from .case import Case, hard_cases
from .catalogue import all_cases
from .planting import planted
from .protocol import Command, export
from .results import Result, Results
from .suite import Suite, check_solver

__all__ = [
    "Case",
    "Command",
    "Result",
    "Results",
    "Suite",
    "all_cases",
    "check_solver",
    "export",
    "hard_cases",
    "planted",
]
