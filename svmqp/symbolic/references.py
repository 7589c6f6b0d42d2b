"""The named formulas, in the convention f(x) = <w, x> + b and E_i = f(x_i) - y_i."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from ..errors import InputError
from .evaluation import Example
from .examples import arbitrary_points, feasible_points, optima

BALANCE = r"\sum_i \alpha_i y_i = 0"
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
_FROM_J = r"y_j - \sum_i \alpha_i y_i K(x_i, x_j)"
_ETA = "K_{11} + K_{22} - 2 K_{12}"
_BOX = r"0 \le \alpha_1 \le C, 0 \le \alpha_2 \le C"

# The number of indices of each symbol that a formula may use.
KNOWN = {"w": 0, "b": 0, "C": 0, "x": 1, "phi": 1, "y": 1, "alpha": 1, "xi": 1, "mu": 1, "f": 1, "K": 2}
KNOWN_IN_A_STEP = KNOWN | {"E": 1, "s": 0, "eta": 0}


@dataclass(frozen=True)
class Reference:
    """A named formula, and the setting in which another must equal it.

    `left` lists what a left side may call it. The `definitions` and `given` hold in every example and may be
    used in a proof; `setting` says the same in words. One of the `conditions` may follow the formula.
    `variants` are other true forms, picked by what the user wrote. The formula named `partner` may stand
    beside this one, and is then checked too.
    """

    kind: Literal["lagrangian", "dual", "weights", "intercept", "score", "step"]
    title: str
    latex: str
    left: tuple[str, ...]
    setting: str = "at the optimum"
    definitions: str = AT_STATIONARITY
    given: str = ""
    conditions: tuple[str, ...] = ()
    known: Mapping[str, int] = field(default_factory=lambda: KNOWN)
    variants: Mapping[str, "Reference"] = field(default_factory=dict)
    partner: str = ""

    def examples(self) -> Iterator[Example]:
        """Where counterexamples are sought."""
        sources = {"lagrangian": arbitrary_points, "dual": feasible_points, "step": feasible_points}
        return sources.get(self.kind, optima)()


def _lagrangian(margin: str, latex: str, signs: str) -> Reference:
    title, setting = f"the {margin}-margin Lagrangian", "for all values of its variables"
    return Reference("lagrangian", title, latex, ("L",), setting, SCORE, conditions=(signs,))


def _step(title: str, latex: str, left: tuple[str, ...], setting: str, given: str) -> Reference:
    return Reference("step", title, latex, left, setting, IN_A_STEP, given, known=KNOWN_IN_A_STEP)


def _end(name: str, latex: str, labels: str) -> Reference:
    equal = labels == "equal"
    cases = ("y_1 = y_2", "y_1 y_2 = 1", "s = 1") if equal else (r"y_1 \ne y_2", "y_1 y_2 = -1", "s = -1")
    setting = f"for {labels} labels and multipliers in [0, C]"
    end = _step(f"the end {name} of alpha_2's range", latex, (name,), setting, f"{cases[0]}, {_BOX}")
    return replace(end, conditions=cases, partner=f"smo-{'high' if name == 'L' else 'low'}-{labels}")


def _unclipped(k: int) -> Reference:
    latex = rf"\alpha_{k} + \frac{{y_{k} (E_{3 - k} - E_{k})}}{{\eta}}"
    setting = "where eta = K_11 + K_22 - 2 K_12 is positive"
    left, positive, defined = ("alpha", "alpha_1", "alpha_2"), r"\eta \gt 0", rf"\eta = {_ETA}"
    step = _step(f"the unclipped alpha_{k}", latex, left, setting, positive)
    return replace(step, conditions=(positive, defined, f"{defined}, {positive}"))


def _threshold(k: int) -> Reference:
    changes = (rf" - y_{i} K_{{{i}{k}}} (\alpha_{i}^{{new}} - \alpha_{i})" for i in (1, 2))
    setting = f"for a step that keeps sum alpha_i y_i = 0 and leaves alpha_{k} free"
    free = rf"0 \lt \alpha_{k}^{{new}} \lt C"
    given = rf"\eta \gt 0, {free}"
    step = _step(f"the intercept b_{k}", f"b - E_{k}" + "".join(changes), ("b", f"b_{k}"), setting, given)
    return replace(step, conditions=(free,), known=KNOWN_IN_A_STEP | {"alpha^new": 1, "alpha^unc": 1})


def _average(subset: str, setting: str, given: str) -> Reference:
    latex = rf"\frac{{1}}{{|{subset}|}} \sum_{{j \in {subset}}} ({_FROM_J})"
    return Reference("intercept", "the intercept", latex, ("b",), setting, given=given)


REFERENCES = {
    "hard-lagrangian": _lagrangian(
        "hard", r"\frac{1}{2} \|w\|^2 - \sum_i \alpha_i (y_i (w \cdot x_i + b) - 1)", r"\alpha_i \ge 0"
    ),
    "soft-lagrangian": _lagrangian(
        "soft",
        r"\frac{1}{2} \|w\|^2 + C \sum_i \xi_i - \sum_i \alpha_i (y_i (w \cdot x_i + b) - 1 + \xi_i)"
        r" - \sum_i \mu_i \xi_i",
        r"\alpha_i \ge 0, \mu_i \ge 0",
    ),
    "dual-objective": Reference(
        "dual",
        "the dual objective",
        r"\sum_i \alpha_i - \frac{1}{2} \sum_i \sum_j \alpha_i \alpha_j y_i y_j K(x_i, x_j)",
        ("L", "w", "f", "y", "alpha"),
        "wherever sum alpha_i y_i = 0",
        conditions=(BALANCE + r", 0 \le \alpha_i \le C", BALANCE + r", \alpha_i \ge 0"),
    ),
    "weights": Reference(
        "weights", "the weight vector", r"\sum_i \alpha_i y_i x_i", ("w",), conditions=(BALANCE,)
    ),
    "intercept": Reference(
        "intercept",
        "the intercept",
        _FROM_J,
        ("b",),
        "for a free support vector j",
        AT_STATIONARITY + r", b = y_j - w \cdot x_j",
        r"\xi_j = 0",
        conditions=(r"0 \lt \alpha_j \lt C",),
        variants={
            "S": _average("S", "if every support vector is free, as with a hard margin", "|S| = |M|"),
            "M": _average("M", "where M is the set of free support vectors", ""),
        },
    ),
    "decision-function": Reference(
        "score", "the decision function", r"\sum_i \alpha_i y_i K(x_i, x) + b", ("f", "y", "H")
    ),
    "smo-eta": _step("the curvature eta", _ETA, ("eta",), "for any kernel", ""),
    "smo-unclipped": replace(_unclipped(2), variants={"alpha_1": _unclipped(1)}),
    "smo-low-equal": _end("L", r"\max(0, \alpha_1 + \alpha_2 - C)", "equal"),
    "smo-high-equal": _end("H", r"\min(C, \alpha_1 + \alpha_2)", "equal"),
    "smo-low-unequal": _end("L", r"\max(0, \alpha_2 - \alpha_1)", "unequal"),
    "smo-high-unequal": _end("H", r"\min(C, C + \alpha_2 - \alpha_1)", "unequal"),
    "smo-b1": _threshold(1),
    "smo-b2": _threshold(2),
}


def reference(name: str) -> Reference:
    """The formula of this name."""
    if name not in REFERENCES:
        raise InputError(f"no formula is named {name!r}; the names are {', '.join(REFERENCES)}")
    return REFERENCES[name]
