"""What `svmqp solve` says of a solution: records for JSON, and the tables made from them."""

from fractions import Fraction
from typing import Any

import numpy as np

from .tables import MAX_VECTOR_ENTRIES, Table

Record = dict[str, Any]

STATUSES = {
    "optimal": "optimal",
    "trivial": "optimal and trivial: the optimum is zero",
    "stationary": "stationary: the kernel is indefinite, so this need not be the optimum",
}
POINT_COLUMNS = {
    "y": "y",
    "alpha": "alpha",
    "alpha_star": "alpha*",
    "xi": "xi",
    "xi_star": "xi*",
    "decision_value": "f(x)",
    "functional_margin": "y f(x)",
    "geometric_margin": "y f(x)/|w|",
    "slack_distance": "xi/|w|",
    "kind": "kind",
}
STEP_COLUMNS = {"E1": "E_i", "E2": "E_j", "eta": "eta", "unclipped": "unclipped", "low": "L", "high": "H"}
STEP_COLUMNS |= {"alpha2": "alpha_j", "alpha1": "alpha_i", "b1": "b_1", "b2": "b_2", "b": "b"}


def solution_record(solution: Any) -> Record:
    """The attributes of a Solution or an ExactSolution, under their own names."""
    rounded = getattr(solution, "rounded", solution)
    shared = ("objective", "gap", "b", "b_interval", "w", "alpha", "alpha_unique", "xi", "support")
    record = {
        "status": rounded.status,
        "method": rounded.method if rounded is solution else "exact",
        **{name: getattr(solution, name) for name in shared},
        **{name: getattr(rounded, name) for name in ("norm_w", "rho", "epsilon")},
        "n_free": int(rounded.free.sum()),
        "n_bounded": int(rounded.bounded.sum()),
    }
    if rounded.stationary:  # Without convexity there is no |w| and no duality, and this may be one of many.
        record |= {"gap": None, "norm_w": None, "alpha_unique": None}
    return record


def summary_table(record: Record) -> Table:
    """The solution at a glance."""
    low, high = record["b_interval"]
    exact, alpha = record["method"] == "exact", record["alpha"]
    how = "exact" if isinstance(record["objective"], Fraction) else "proved enclosures"
    uniqueness = {True: "unique", False: "not unique", None: "not known to be unique"}[record["alpha_unique"]]
    short = len(alpha) <= MAX_VECTOR_ENTRIES
    kinds = f"{record['n_free']} free, {record['n_bounded']} at the bound"
    rows: list[list[Any]] = [
        ["status", f"{STATUSES[record['status']]} ({how if exact else 'method ' + record['method']})"],
        ["objective", record["objective"]],
        ["duality gap", None if exact else record["gap"] and float(f"{record['gap']:.2g}")],
        ["w", record["w"]],
        ["|w|", None if exact else record["norm_w"]],
        ["b", [record["b"], " and any value from", low, "to", high] if low < high else record["b"]],
        ["rho", None if exact else record["rho"]],
        ["epsilon", None if exact else record["epsilon"]],
        ["alpha", [alpha, f" {uniqueness}"] if short else f"{len(alpha):,} values, {uniqueness}"],
        ["support vectors", f"{len(record['support'])}: {kinds}"],
    ]
    return Table((), [row for row in rows if row[1] is not None], digits=10)


def points_record(solution: Any) -> Record:
    """One array for each fact about the points."""
    rounded, problem, n = getattr(solution, "rounded", solution), solution.problem, solution.problem.n
    record = {"y": problem.y, "alpha": solution.alpha[:n], "xi": solution.xi[:n]}
    if problem.regression:
        record |= {"alpha_star": solution.alpha[n:], "xi_star": solution.xi[n:]}
    if rounded is solution:
        values = solution.report.decision_values
    else:
        values = solution.decision_function(problem.written.get("X", problem.X))
    if problem.classes is None:
        return record | {"decision_value": values}
    return record | vars(rounded.points) | {"functional_margin": np.where(problem.y > 0, values, -values)}


def points_table(record: Record) -> Table:
    """A line for each point, counted from 1."""
    names = [name for name in POINT_COLUMNS if name in record]
    columns = zip(*(record[name].tolist() for name in names), strict=True)
    header = ["i", *(POINT_COLUMNS[name] for name in names)]
    return Table(header, [[i, *row] for i, row in enumerate(columns, 1)], digits=6)


def step_record(step: Any) -> Record:
    """A step of `textbook_smo`, with just the two multipliers that it changed."""
    record = vars(step) | {"alpha1": step.alpha[step.first], "alpha2": step.alpha[step.second]}
    return {name: value for name, value in record.items() if name != "alpha"}


def steps_table(steps: list[Any], finished: bool) -> Table:
    """A line for each step, with the points i and j counted from 1."""
    rows = [
        [number, step["first"] + 1, step["second"] + 1, *(step[name] for name in STEP_COLUMNS)]
        for number, step in enumerate(map(step_record, steps), 1)
    ]
    footnote = "" if finished else f"Only the first {len(steps)} steps are shown."
    if finished and steps[-1].violation > 0:
        violation = float(steps[-1].violation)
        footnote = f"The steps stop short of the optimum, at a KKT violation of {violation:.0e}."
    return Table(["step", "i", "j", *STEP_COLUMNS.values()], rows, digits=4, footnote=footnote)
