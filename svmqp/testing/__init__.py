"""A conformance suite for any solver of the two-class SVM."""

from .case import Case, hard_cases

__all__ = ["Case", "hard_cases"]
