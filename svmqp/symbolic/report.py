"""The verdict on a formula, and its grounds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from .evaluation import show


@dataclass(frozen=True)
class Counterexample:
    """Exact `values` by symbol, at which the formula gives `yours` and should give `right`."""

    values: Mapping[str, Any]
    yours: Any
    right: Any


@dataclass(frozen=True)
class Report:
    """A verdict and its grounds. `extra` and `missing` are the terms in which a wrong formula differs."""

    verdict: Literal["right", "wrong", "undecided"]
    reason: str
    expected: str = ""
    counterexample: Counterexample | None = None
    extra: str = ""
    missing: str = ""
    hint: str = ""
    readings: str = ""

    def __str__(self) -> str:
        rows = {"reading": self.readings, "expected": self.expected}
        rows |= {"yours has": self.extra, "in place of": self.missing}
        if example := self.counterexample:
            rows["at"] = ", ".join(f"{name} = {show(value)}" for name, value in example.values.items())
            rows |= {"yours gives": show(example.yours), "right value": show(example.right)}
        lines = [f"  {label:<12} {text}" for label, text in (rows | {"hint": self.hint}).items() if text]
        return "\n".join([f"{self.verdict}: {self.reason}", *lines])
