"""The named formulas, in the convention f(x) = <w, x> + b and E_i = f(x_i) - y_i."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from svmqp.errors import InputError
from svmqp.symbolic.evaluation import Example
from svmqp.symbolic.examples import arbitrary_points, feasible_points, optima

SCORE = r"f_i = w \cdot x_i + b"
AT_STATIONARITY = SCORE + r", w = \sum_i \alpha_i y_i x_i, \mu_i = C - \alpha_i"
IN_A_STEP = (
    AT_STATIONARITY
    + r""", E_i = f_i - y_i, s = y_1 y_2, \eta = K_{11} + K_{22} - 2 K_{12},
    \alpha_2^{unc} = \alpha_2 + y_2 (E_1 - E_2) / \eta,
    \alpha_i^{new} = \alpha_i + (\delta_{i2} - s \delta_{i1}) t"""
)
# Proofs hold for a step t of any length. Examples take the step that SMO would, and optima their slacks.
IN_EXAMPLES = r"""t = \max(L, \min(H, \alpha_2^{unc})) - \alpha_2, \xi_i = \max(0, 1 - y_i f_i),
    L = \max(0, \alpha_2 + s \alpha_1 - (s + 1) C / 2), H = \min(C, \alpha_2 + s \alpha_1 - (s - 1) C / 2)"""
_BOX = r"0 \le \alpha_1 \le C, 0 \le \alpha_2 \le C"

# The number of indices of each symbol that a formula may use.
KNOWN = {"w": 0, "b": 0, "C": 0, "x": 1, "phi": 1, "y": 1, "alpha": 1, "xi": 1, "mu": 1, "f": 1, "K": 2}
KNOWN_IN_A_STEP = KNOWN | {"E": 1, "s": 0, "eta": 0}


@dataclass(frozen=True)
class Reference:
    """A named formula, and the setting in which another must equal it.

    `left` lists what the left side may call it. `given` holds in every example and may be used in a proof,
    as may the `definitions`; `setting` says the same in words. `variants` are other true forms, which the
    checker picks by what the user wrote.
    """

    title: str
    latex: str
    left: tuple[str, ...]
    kind: Literal["lagrangian", "dual", "optimum", "step"]
    setting: str
    definitions: str = AT_STATIONARITY
    given: str = ""
    known: Mapping[str, int] = field(default_factory=lambda: KNOWN)
    variants: Mapping[str, "Reference"] = field(default_factory=dict)

    @property
    def examples(self) -> Callable[[], Iterator[Example]]:
        """Where counterexamples are sought."""
        return {"lagrangian": arbitrary_points, "optimum": optima}.get(self.kind, feasible_points)


def _lagrangian(title: str, latex: str) -> Reference:
    return Reference(title, latex, ("L",), "lagrangian", "for all values of its variables", SCORE)


def _step(title: str, latex: str, left: tuple[str, ...], setting: str, given: str) -> Reference:
    return Reference(title, latex, left, "step", setting, IN_A_STEP, given, KNOWN_IN_A_STEP)


def _end(name: str, latex: str, equal: bool) -> Reference:
    labels, sign = ("equal", "=") if equal else ("unequal", r"\ne")
    setting = f"for {labels} labels and multipliers in [0, C]"
    return _step(f"the end {name} of alpha_2's range", latex, (name,), setting, f"y_1 {sign} y_2, {_BOX}")


def _unclipped(k: int) -> Reference:
    latex = rf"\alpha_{k} + \frac{{y_{k} (E_{3 - k} - E_{k})}}{{\eta}}"
    setting = "where eta = K_11 + K_22 - 2 K_12 is positive"
    return _step(f"the unclipped alpha_{k}", latex, ("alpha", "alpha_1", "alpha_2"), setting, r"\eta \gt 0")


def _threshold(k: int) -> Reference:
    changes = (rf" - y_{i} K_{{{i}{k}}} (\alpha_{i}^{{new}} - \alpha_{i})" for i in (1, 2))
    setting = f"for a step that keeps sum alpha_i y_i = 0 and leaves alpha_{k} free"
    given = rf"\eta \gt 0, 0 \lt \alpha_{k}^{{new}} \lt C"
    step = _step(f"the intercept b_{k}", f"b - E_{k}" + "".join(changes), ("b", f"b_{k}"), setting, given)
    return replace(step, known=KNOWN_IN_A_STEP | {"alpha^new": 1, "alpha^unc": 1})


def _intercept(latex: str, setting: str, given: str) -> Reference:
    definitions = AT_STATIONARITY + r", b = y_j - w \cdot x_j"
    return Reference("the intercept", latex, ("b",), "optimum", setting, definitions, given)


_FROM_J = r"y_j - \sum_i \alpha_i y_i K(x_i, x_j)"
_AVERAGES = {
    "S": _intercept(
        rf"\frac{{1}}{{|S|}} \sum_{{j \in S}} ({_FROM_J})",
        "provided that every support vector is free, as with a hard margin",
        "|S| = |M|",
    ),
    "M": _intercept(
        rf"\frac{{1}}{{|M|}} \sum_{{j \in M}} ({_FROM_J})", "where M is the set of free support vectors", ""
    ),
}

REFERENCES = {
    "hard-lagrangian": _lagrangian(
        "the hard-margin Lagrangian", r"\frac{1}{2} \|w\|^2 - \sum_i \alpha_i (y_i (w \cdot x_i + b) - 1)"
    ),
    "soft-lagrangian": _lagrangian(
        "the soft-margin Lagrangian",
        r"\frac{1}{2} \|w\|^2 + C \sum_i \xi_i - \sum_i \alpha_i (y_i (w \cdot x_i + b) - 1 + \xi_i)"
        r" - \sum_i \mu_i \xi_i",
    ),
    "dual-objective": Reference(
        "the dual objective",
        r"\sum_i \alpha_i - \frac{1}{2} \sum_i \sum_j \alpha_i \alpha_j y_i y_j K(x_i, x_j)",
        ("L", "w", "f", "y"),
        "dual",
        "wherever sum alpha_i y_i = 0",
    ),
    "weights": Reference(
        "the weight vector", r"\sum_i \alpha_i y_i x_i", ("w",), "optimum", "at the optimum"
    ),
    "intercept": replace(
        _intercept(_FROM_J, "for a free support vector j", r"\xi_j = 0"), variants=_AVERAGES
    ),
    "decision-function": Reference(
        "the decision function",
        r"\sum_i \alpha_i y_i K(x_i, x) + b",
        ("f", "y", "H"),
        "optimum",
        "at the optimum",
    ),
    "smo-eta": _step("the curvature eta", "K_{11} + K_{22} - 2 K_{12}", ("eta",), "for any kernel", ""),
    "smo-unclipped": replace(_unclipped(2), variants={"alpha_1": _unclipped(1)}),
    "smo-low-equal": _end("L", r"\max(0, \alpha_1 + \alpha_2 - C)", equal=True),
    "smo-high-equal": _end("H", r"\min(C, \alpha_1 + \alpha_2)", equal=True),
    "smo-low-unequal": _end("L", r"\max(0, \alpha_2 - \alpha_1)", equal=False),
    "smo-high-unequal": _end("H", r"\min(C, C + \alpha_2 - \alpha_1)", equal=False),
    "smo-b1": _threshold(1),
    "smo-b2": _threshold(2),
}


def reference(name: str) -> Reference:
    """The formula of this name."""
    if name not in REFERENCES:
        raise InputError(f"no formula is named {name!r}; the names are {', '.join(REFERENCES)}")
    return REFERENCES[name]
