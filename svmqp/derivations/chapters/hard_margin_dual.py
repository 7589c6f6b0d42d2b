"""The Lagrangian of the hard margin, its dual, and the KKT conditions."""

from ...symbolic.references import BALANCE
from ..steps import Chapter, Identity, Lemma, Let
from .margins import SCORE

WEIGHTS = Let(r"w = \sum_i \alpha_i y_i x_i", name="weights")
DUAL = r"\sum_i \alpha_i - \frac{1}{2} \sum_i \sum_j \alpha_i \alpha_j y_i y_j \, x_i \cdot x_j"
INTERCEPT = r"b = y_j - \sum_i \alpha_i y_i \, x_i \cdot x_j"

_STEPS = (
    r"The primal minimises $\frac{1}{2} \|w\|^2$ subject to $m_i \ge 1$, where",
    SCORE,
    "# The Lagrangian",
    r"Give each constraint a multiplier $\alpha_i \ge 0$.",
    Let(
        r"L = \frac{1}{2} \|w\|^2 - \sum_i \alpha_i \left( y_i (w \cdot x_i + b) - 1 \right)",
        name="hard-lagrangian",
    ),
    "A constraint that holds cannot raise $L$, and one that fails can raise it by any amount $c$:",
    Lemma(r"m_i \ge 1, \; \alpha_i \ge 0 \implies -\alpha_i (m_i - 1) \le 0"),
    Lemma(r"m_i \lt 1, \; \alpha_i = \frac{c}{1 - m_i} \implies -\alpha_i (m_i - 1) = c"),
    r"""So the supremum of $L$ over $\alpha$ is the objective where $(w, b)$ is feasible, and infinite
    elsewhere. The primal is $\min_{w, b} \max_\alpha L$. The dual is $\max_\alpha \min_{w, b} L$.""",
    "# The dual",
    Identity(
        r"""\frac{\partial L}{\partial w} = w - \sum_i \alpha_i y_i x_i, \quad
        \frac{\partial L}{\partial b} = -\sum_i \alpha_i y_i"""
    ),
    rf"""$L$ is linear in $b$, so it has a minimum only if ${BALANCE}$. It is convex in $w$, and least where
    its gradient vanishes. From here on,""",
    WEIGHTS,
    "Substituting leaves a function of the multipliers alone:",
    Identity(f"L = {DUAL}", BALANCE, "dual-objective"),
    rf"""The **dual** maximises this over $\alpha_i \ge 0$ with ${BALANCE}$. For a feasible convex programme
    with linear constraints the two optima are equal. That theorem, strong duality, is quoted and not checked
    here.""",
    "# The KKT conditions",
    "The primal objective exceeds the dual by",
    Identity(r"\frac{1}{2} \|w\|^2 - L = \sum_i \alpha_i (m_i - 1)"),
    r"""No term is negative, so at the optimum each is zero. With stationarity, $m_i \ge 1$ and
    $\alpha_i \ge 0$, these are the KKT conditions. A support vector, a point with $\alpha_j \gt 0$, thus lies
    on the margin and gives the intercept:""",
    Lemma(INTERCEPT, r"\alpha_j \gt 0, \; \alpha_j (m_j - 1) = 0", "intercept"),
    r"And since the terms sum to zero, the multipliers sum to $\|w\|^2$:",
    Identity(r"\sum_i \alpha_i (m_i - 1) = \|w\|^2 - \sum_i \alpha_i", BALANCE),
    "A new point is scored through inner products alone:",
    Identity(r"f(x) = \sum_i \alpha_i y_i \, x_i \cdot x + b", name="decision-function"),
)
CHAPTER = Chapter("The dual of the hard margin", _STEPS)
