"""One step of sequential minimal optimisation."""

from collections.abc import Sequence
from fractions import Fraction

from ...symbolic.evaluation import Evaluation, Example
from ...symbolic.reading import read_expression
from ..steps import Chapter, Identity, Lemma, Let

_BOX = r"0 \le \alpha_1^{new} \le C, \; 0 \le \alpha_2^{new} \le C"


def _changes(k: str, sign: str) -> str:
    return " ".join(rf"{sign} y_{i} K_{{{i}{k}}} (\alpha_{i}^{{new}} - \alpha_{i})" for i in (1, 2))


_STEPS = (
    r"""SMO maximises the dual $W$ over two multipliers at a time, here $\alpha_1$ and $\alpha_2$. One alone
    cannot move, since $\sum_i \alpha_i y_i$ must stay zero. $E_i$ is the error of the score at point $i$.""",
    Let(
        r"""W = \sum_i \alpha_i - \frac{1}{2} \sum_i \sum_j \alpha_i \alpha_j y_i y_j K_{ij}, \quad
        E_i = \sum_j \alpha_j y_j K_{ji} + b - y_i, \quad s = y_1 y_2"""
    ),
    "# The line",
    r"Move $\alpha_2$ by $t$ and $\alpha_1$ by $-s t$. Here $\delta_{ij}$ is $1$ if $i = j$, and else $0$.",
    Let(r"\alpha_i^{new} = \alpha_i + (\delta_{i2} - s \delta_{i1}) t"),
    Identity(
        r"""\sum_i \alpha_i^{new} y_i = \sum_i \alpha_i y_i, \quad
        \alpha_1^{new} = \alpha_1 + s (\alpha_2 - \alpha_2^{new})"""
    ),
    "# The parabola",
    Let(r"\eta = K_{11} + K_{22} - 2 K_{12}", name="smo-eta"),
    r"For a valid kernel, $\eta$ is a squared distance, and so is never negative:",
    Identity(r"\eta = \|\phi(x_1) - \phi(x_2)\|^2"),
    "Along the line, the dual is a parabola in $t$:",
    Identity(
        r"""\sum_i \alpha_i^{new} - \frac{1}{2} \sum_i \sum_j \alpha_i^{new} \alpha_j^{new} y_i y_j K_{ij}
        = W + y_2 (E_1 - E_2) t - \frac{1}{2} \eta t^2"""
    ),
    r"If $\eta \gt 0$, its peak is at the unclipped value",
    Let(r"\alpha_2^{unc} = \alpha_2 + \frac{y_2 (E_1 - E_2)}{\eta}", name="smo-unclipped"),
    Lemma(
        r"""y_2 (E_1 - E_2) t - \frac{1}{2} \eta t^2 = \frac{\eta}{2} \left( (\alpha_2^{unc} - \alpha_2)^2 -
        (\alpha_2^{new} - \alpha_2^{unc})^2 \right)""",
        r"\eta \gt 0",
    ),
    "# The box",
    Let(
        r"""L = \max \left( 0, \alpha_2 + s \alpha_1 - \frac{s + 1}{2} C \right), \quad
        H = \min \left( C, \alpha_2 + s \alpha_1 - \frac{s - 1}{2} C \right)"""
    ),
    r"Both multipliers stay in $[0, C]$ just when $\alpha_2$ stays between these two ends:",
    Lemma(_BOX + r" \iff L \le \alpha_2^{new} \le H"),
    "With equal labels the line has slope $-1$:",
    Lemma(r"L = \max(0, \alpha_1 + \alpha_2 - C)", "y_1 = y_2", "smo-low-equal"),
    Lemma(r"H = \min(C, \alpha_1 + \alpha_2)", "y_1 = y_2", "smo-high-equal"),
    "With unequal labels it has slope $+1$:",
    Lemma(r"L = \max(0, \alpha_2 - \alpha_1)", r"y_1 \ne y_2", "smo-low-unequal"),
    Lemma(r"H = \min(C, C + \alpha_2 - \alpha_1)", r"y_1 \ne y_2", "smo-high-unequal"),
    "The best point of the range is the nearest to the peak, which is the peak $u$ clipped:",
    Lemma(r"L \le \alpha_2^{new} \le H \implies |\max(L, \min(H, u)) - u| \le |\alpha_2^{new} - u|"),
    r"""If $\eta \le 0$ there is no peak. With $g = y_2 (E_1 - E_2)$, the gain is then convex in $t$ and
    highest at one end of any range $[p, q]$, so compare the two ends:""",
    Lemma(
        r"""g t - \frac{\eta}{2} t^2
        \le \max \left( g p - \frac{\eta}{2} p^2, g q - \frac{\eta}{2} q^2 \right)""",
        r"\eta \le 0, \; p \le t \le q",
    ),
    "# The errors and the intercept",
    Let(r"E_i^{new} = \sum_j \alpha_j^{new} y_j K_{ji} + b^{new} - y_i"),
    "Updating an error takes two kernel values, not $n$:",
    Identity(rf"E_k^{{new}} = E_k {_changes('k', '+')} + b^{{new}} - b"),
    Let(f"b_1 = b - E_1 {_changes('1', '-')}", name="smo-b1"),
    Let(f"b_2 = b - E_2 {_changes('2', '-')}", name="smo-b2"),
    r"A multiplier that ends free needs its error to be zero, so take $b_k$ if $\alpha_k^{new}$ is free:",
    Identity(r"E_1^{new} = b^{new} - b_1, \quad E_2^{new} = b^{new} - b_2"),
    "The two differ by the parabola's slope at the new point, so they agree if the step was not clipped:",
    Identity(r"y_2 (b_2 - b_1) = y_2 (E_1 - E_2) - \eta t"),
    r"""Otherwise both multipliers may end at bounds. Write $\sigma_k = 1$ at $0$ and $\sigma_k = -1$ at $C$.
    If the line then crosses the box, and does not merely touch its corner, the two points bound $b$ from
    opposite sides:""",
    Lemma(
        r"\sigma_1 y_1 = -\sigma_2 y_2",
        r"2 \alpha_1^{new} = (1 - \sigma_1) C, \; 2 \alpha_2^{new} = (1 - \sigma_2) C, \; "
        r"\sigma_1^2 = \sigma_2^2 = 1, \; L \lt H",
    ),
    r"""At the best point the slope does not lead back into the box. So the midpoint of $b_1$ and $b_2$ meets
    the KKT conditions of this pair. It may break those of other points, even when $\alpha$ is optimal.""",
    Lemma(
        r"""b^{new} = \frac{b_1 + b_2}{2} \implies \sigma_1 y_1 E_1^{new} \ge 0, \;
        \sigma_2 y_2 E_2^{new} \ge 0""",
        r"\sigma_1 y_1 = -\sigma_2 y_2, \; \sigma_2 y_2 (b_2 - b_1) \le 0",
    ),
    "# The step",
    r"With $\eta \gt 0$, then, SMO moves by",
    Let(r"t = \max(L, \min(H, \alpha_2^{unc})) - \alpha_2"),
)
CHAPTER = Chapter("The SMO step", _STEPS)


def derived_step(example: Example, first: int, second: int, quantities: Sequence[str]) -> list[Fraction]:
    """The chapter's `quantities`, given in LaTeX, for a step on two rows of x, y and alpha, with b and C."""
    order = [first, second, *(k for k in range(len(example["y"])) if k not in (first, second))]
    reordered = {name: [example[name][k] for k in order] for name in ("x", "y", "alpha")}
    evaluation = Evaluation({**example, **reordered}, CHAPTER.definitions())
    return [evaluation.value(read_expression(latex), {}) for latex in quantities]
