"""What the judge says of an answer."""

from dataclasses import dataclass

from .kernels.rows import Array


@dataclass(frozen=True)
class Check:
    """One optimality condition: how far it is from holding, on a relative scale, and where it is worst."""

    name: str
    value: float
    threshold: float
    row: int | None = None
    error: float = 0.0  # how much rounding may have changed the value
    derived: bool = False  # it holds by construction, because the judge had to supply a missing part

    @property
    def verdict(self) -> str:
        """One of "pass", "fail" and "inconclusive". NaN fails."""
        if self.value + self.error <= self.threshold:
            return "pass"
        return "inconclusive" if self.value - self.error <= self.threshold else "fail"


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The KKT conditions and the duality gap (P - D) / max(|P|, |D|) of an answer, recomputed from the data.

    The arrays `excess`, `noise` and `violations` have an entry for each multiplier.
    """

    checks: dict[str, Check]
    objective: float  # P
    objective_error: float
    dual_objective: float  # D
    scale: float  # what the gap is relative to
    trivial: bool  # the optimum is zero, so `scale` is one taken from the data
    norm_w: float
    w: Array | None
    b: float  # about the answer's origin and base
    level: float
    decision_values: Array
    excess: Array  # by how much each margin constraint holds with no slack: y_i f(x_i) - 1 for "svc"
    noise: Array  # the rounding error of `excess`
    violations: Array  # how far `excess` is from what alpha requires of it: what SMO's tolerance bounds
    arithmetic: str
    repairs: tuple[str, ...] = ()

    @property
    def verdict(self) -> str:
        """The worst verdict among the checks."""
        verdicts = {check.verdict for check in self.checks.values()}
        return next(verdict for verdict in ("fail", "inconclusive", "pass") if verdict in verdicts)

    @property
    def gap(self) -> float:
        """The relative duality gap, its rounding error included."""
        return self.checks["gap"].value + self.checks["gap"].error

    @property
    def radius(self) -> float:
        """sqrt(2 (P - D)): the optimal w is no further than this from the answer's."""
        return (2 * self.gap * self.scale) ** 0.5

    def __repr__(self) -> str:
        lines = [f"{self.verdict}: objective {self.objective:.12g}, dual {self.dual_objective:.12g}"]
        for check in self.checks.values():
            where = "" if check.row is None or check.value == 0 else f", worst at row {check.row}"
            result = f"{check.value:8.1e}  limit {check.threshold:.0e}  {check.verdict}{where}"
            lines.append(
                f"  {check.name.replace('_', ' '):24}{'holds by construction' if check.derived else result}"
            )
        return "\n".join(lines + [f"  repair: {repair}" for repair in self.repairs])
