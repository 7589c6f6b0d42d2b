"""A cross-check as one table, for a terminal and for a notebook."""

import textwrap
from html import escape
from typing import TYPE_CHECKING

from ..report import Check

if TYPE_CHECKING:
    from .result import CrossCheck, Route

WIDTH = 100
DERIVED = "."
KKT = ("primal_feasibility", "dual_feasibility", "stationarity", "complementary_slackness")
GROUPS = [  # a title, and the headings under it
    ("", ["route", "verdict", "objective", "gap", "b"]),
    ("distance", ["w", "alpha"]),
    ("worst KKT residual", ["prim", "dual", "stat", "comp"]),
    ("SVs", ["free+C"]),
    ("time", ["s"]),
]
HEADINGS = [heading for _, headings in GROUPS for heading in headings]


def small(value: float) -> str:
    return "0" if value == 0 else f"{value:.0e}"


def residual(check: Check | None) -> str:
    return "" if check is None else DERIVED if check.derived else small(check.value)


def cells(route: "Route") -> list[str]:
    """A row. For a route with no answer the third cell is the reason, and spans the rest."""
    if (solution := route.solution) is None:
        return [route.method, route.verdict, route.note]
    figures = [f"{solution.objective:.10g}", small(solution.gap), f"{solution.b:.6g}"]
    residuals = [residual(route.checks.get(name)) for name in ("w", "alpha", *KKT)]
    counts = f"{solution.free.sum()}+{solution.bounded.sum()}"
    return [route.method, route.verdict, *figures, *residuals, counts, f"{route.seconds:.2f}"]


def body(result: "CrossCheck") -> list[list[str]]:
    """A row for each route, and one for the limits."""
    rows = [cells(route) for route in result.routes]
    if checks := max((route.checks for route in result.routes), key=len):
        gap, *rest = (small(checks[n].threshold) if n in checks else "" for n in ("gap", "w", "alpha", *KKT))
        rows.append(["limit", "", "", gap, "", *rest, "", ""])
    return rows


def notes(result: "CrossCheck") -> list[str]:
    lines = [f"{route.method}: {route.note}" for route in result.routes if route.solution and route.note]
    if result.reference and (best := result.reference.solution):
        radius = f"whose w is within {best.report.radius:.0e} of the optimum"
        lines.append(f"Distances are from {best.method}, {radius if best.gap else 'whose gap is 0'}.")
        if best.report.trivial:
            lines.append("The optimum is zero, so gaps are relative to the data's scale.")
    if result.b_interval:
        low, high = result.b_interval
        b = "b is unique" if low == high else f"Any b in [{low:.9g}, {high:.9g}] is optimal"
        alpha = "unique" if result.alpha_unique else "not unique, so its distance is from the optimal set"
        lines.append(f"{b}; alpha is {alpha}.")
    if any(check.derived for route in result.routes for check in route.checks.values()):
        lines.append(f'A residual of "{DERIVED}" holds by construction, and does not count as checked.')
    return lines


def as_text(result: "CrossCheck") -> str:
    """The table in plain text."""
    rows = body(result)
    full = [HEADINGS, *(row for row in rows if len(row) == len(HEADINGS))]
    widths = [max(map(len, column)) for column in zip(*full, strict=True)]
    widths[0] = max(len(row[0]) for row in rows)
    gutter = " " * (2 if sum(widths) + 2 * (len(widths) - 1) <= WIDTH else 1)

    def line(row: list[str]) -> str:
        start = row[0].ljust(widths[0]) + gutter
        if len(row) < len(HEADINGS):
            return textwrap.fill(f"{start}{row[1]}: {row[2]}", WIDTH, subsequent_indent=" " * len(start))
        return (start + gutter.join([row[1].ljust(widths[1]), *map(str.rjust, row[2:], widths[2:])])).rstrip()

    columns = iter(widths)
    spans = [len(gutter.join(" " * next(columns) for _ in headings)) for _, headings in GROUPS]
    titles = gutter.join(title.center(span) for (title, _), span in zip(GROUPS, spans, strict=True))
    header = [titles.rstrip(), line(HEADINGS)] if len(full) > 1 else []
    closing = [*notes(result), f"{result.verdict.upper()}: {result.summary}"]
    wrapped = [textwrap.fill(text, WIDTH, subsequent_indent="  ") for text in closing]
    return "\n".join([str(result.problem), "", *header, *map(line, rows), "", *wrapped])


def as_html(result: "CrossCheck") -> str:
    """The same table in HTML."""

    def line(row: list[str]) -> str:
        spanning = (
            "" if len(row) == len(HEADINGS) else f' colspan="{len(HEADINGS) - 2}" style="text-align: left"'
        )
        first = "".join(f"<td>{escape(cell)}</td>" for cell in row[:-1])
        return f"<tr>{first}<td{spanning}>{escape(row[-1])}</td></tr>"

    titles = "".join(f'<th colspan="{len(h)}" style="text-align: center">{title}</th>' for title, h in GROUPS)
    headings = "".join(f"<th>{heading}</th>" for heading in HEADINGS)
    closing = [*map(escape, notes(result)), f"<b>{result.verdict.upper()}</b>: {escape(result.summary)}"]
    return (
        f"<table><caption>{escape(str(result.problem))}</caption>"
        f"<thead><tr>{titles}</tr><tr>{headings}</tr></thead>"
        f"<tbody>{''.join(map(line, body(result)))}</tbody></table><p>{'<br>'.join(closing)}</p>"
    )
