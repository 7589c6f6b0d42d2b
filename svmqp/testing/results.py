"""What a run of the suite found, as text and as JUnit XML."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill, indent
from xml.etree import ElementTree

from ..io.files import StrPath, write_whole

STATUSES = ("passed", "failed", "xfailed", "skipped")
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")  # in XML or on a terminal


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


@dataclass(frozen=True)
class Result:
    """One case's `status`: "passed", "failed", "xfailed" (as expected) or "skipped".

    The `cause` of a failure is a diagnosis code, or one of "wrong_answer", "malformed", "raised", "crashed",
    "timeout" and "no_refusal". `snippet` is code that shows the failure again.
    """

    name: str
    tier: str
    status: str
    cause: str = ""
    message: str = ""
    snippet: str = ""
    seconds: float = 0.0

    def __str__(self) -> str:
        title = f"{self.status.upper()} {self.name} ({self.tier})" + (f": {self.cause}" if self.cause else "")
        body = "\n\n".join(filter(None, [self.message, self.snippet]))
        return printable(f"{title}\n{indent(body, '    ')}".rstrip())


def first_of_each_cause(results: Sequence[Result]) -> list[int]:
    """Where each cause of failure first shows. One bug fails many cases, mostly in the same way."""
    first: dict[str, int] = {}
    for index, result in enumerate(results):
        if result.status == "failed":
            first.setdefault(result.cause, index)
    return list(first.values())


@dataclass(frozen=True, repr=False)
class Results:
    """The result of every case, in the suite's order."""

    cases: tuple[Result, ...]

    @property
    def failures(self) -> list[Result]:
        """The failures that were not expected."""
        return [result for result in self.cases if result.status == "failed"]

    @property
    def ok(self) -> bool:
        """Whether nothing failed unexpectedly."""
        return not self.failures

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        lines = []
        for index in first_of_each_cause(self.cases):
            first = self.cases[index]
            lines.append(f"{first}\n")
            if others := [r.name for r in self.failures if r.cause == first.cause and r is not first]:
                names = printable(f"FAILED too with {first.cause}: {', '.join(others)}")
                lines.append(fill(names, 100, subsequent_indent="    ", break_on_hyphens=False) + "\n")
        for tier in dict.fromkeys(result.tier for result in self.cases):
            counts = Counter(result.status for result in self.cases if result.tier == tier)
            lines.append(f"{tier}: " + ", ".join(f"{counts[s]} {s}" for s in STATUSES if counts[s]))
        reasons = Counter(result.message for result in self.cases if result.status == "skipped")
        if reasons:
            lines.append("skipped: " + "; ".join(f"{count} × {reason}" for reason, count in reasons.items()))
        return "\n".join(lines)

    def write_junit(self, path: StrPath) -> None:
        """Write JUnit XML. An expected failure counts as skipped, as it does in pytest's."""
        skipped = sum(result.status in ("skipped", "xfailed") for result in self.cases)
        totals = {"tests": len(self.cases), "failures": len(self.failures), "errors": 0, "skipped": skipped}
        root = ElementTree.Element("testsuites")
        suite = child(root, "testsuite", name="svmqp", **totals)
        for result in self.cases:
            seconds = f"{result.seconds:.3f}"
            case = child(suite, "testcase", classname=f"svmqp.{result.tier}", name=result.name, time=seconds)
            if result.status != "passed":
                tag = "failure" if result.status == "failed" else "skipped"
                headline = result.message.partition("\n")[0]
                child(case, tag, type=result.cause, message=headline).text = str(result)
        ElementTree.indent(root)
        write_whole(path, ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


def child(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    return ElementTree.SubElement(
        parent, tag, {key: printable(str(value)) for key, value in attributes.items()}
    )
