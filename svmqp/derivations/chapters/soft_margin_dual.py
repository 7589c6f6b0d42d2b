"""The dual of the soft margin, the kinds of support vector, and the intercept."""

from ...symbolic.references import BALANCE
from ..steps import Chapter, Identity, Lemma, Let
from .hard_margin_dual import DUAL, INTERCEPT, WEIGHTS
from .margins import SCORE

_KKT = r"""0 \le \alpha_i \le C, \; \xi_i \ge 0, \; m_i \ge 1 - \xi_i, \; \alpha_i (m_i - 1 + \xi_i) = 0, \;
(C - \alpha_i) \xi_i = 0, \; C \gt 0""".replace("\n", " ")

_STEPS = (
    r"""The primal minimises $\frac{1}{2} \|w\|^2 + C \sum_i \xi_i$ subject to $m_i \ge 1 - \xi_i$ and
    $\xi_i \ge 0$, where""",
    SCORE,
    "# The dual",
    r"The two kinds of constraint get multipliers $\alpha_i \ge 0$ and $\mu_i \ge 0$.",
    Let(
        r"""L = \frac{1}{2} \|w\|^2 + C \sum_i \xi_i
        - \sum_i \alpha_i \left( y_i (w \cdot x_i + b) - 1 + \xi_i \right) - \sum_i \mu_i \xi_i""",
        name="soft-lagrangian",
    ),
    Identity(
        r"""\frac{\partial L}{\partial w} = w - \sum_i \alpha_i y_i x_i, \quad
        \frac{\partial L}{\partial b} = -\sum_i \alpha_i y_i, \quad
        \frac{\partial L}{\partial \xi_k} = C - \alpha_k - \mu_k"""
    ),
    rf"All three must vanish, so ${BALANCE}$ and, from here on,",
    WEIGHTS,
    Let(r"\mu_i = C - \alpha_i"),
    "The slacks cancel, and leave the objective of the hard margin's dual:",
    Identity(f"L = {DUAL}", BALANCE, "dual-objective"),
    r"All that remains of $\mu$ is an upper bound, so the **dual** maximises $L$ over a box:",
    Lemma(r"\alpha_i \ge 0, \; \mu_i \ge 0 \iff 0 \le \alpha_i \le C"),
    "# The KKT conditions",
    "The primal objective exceeds the dual by terms that are never negative, and so vanish at the optimum:",
    Identity(
        r"""\frac{1}{2} \|w\|^2 + C \sum_i \xi_i - L
        = \sum_i \alpha_i (m_i - 1 + \xi_i) + \sum_i (C - \alpha_i) \xi_i"""
    ),
    "That sorts the points into three kinds. One that is no support vector lies on or beyond the margin:",
    Lemma(r"\alpha_i = 0 \implies m_i \ge 1, \; \xi_i = 0", _KKT),
    "A **free** support vector lies on the margin:",
    Lemma(r"0 \lt \alpha_i \lt C \implies m_i = 1, \; \xi_i = 0", _KKT),
    r"""A **bounded** one lies on the margin if $\xi_i = 0$, in the band if $0 \lt \xi_i \lt 1$, on the
    boundary if $\xi_i = 1$, and on the wrong side if $\xi_i \gt 1$:""",
    Lemma(r"\alpha_i = C \implies m_i \le 1, \; \xi_i = 1 - m_i", _KKT),
    r"None of the three can be reversed: at $m_i = 1$, the conditions allow any $\alpha_i$ in $[0, C]$.",
    "# The intercept",
    "A free support vector $j$ fixes $b$:",
    Lemma(INTERCEPT, "m_j = 1", "intercept"),
    "There may be none. Each point still bounds $b$ by the value that would put it on the margin:",
    Let(r"b_i = y_i - w \cdot x_i"),
    Identity(r"m_i - 1 = y_i (b - b_i)"),
    r"""So $b \ge b_i$ for a positive point with $\alpha_i = 0$ or a negative one with $\alpha_i = C$, and
    $b \le b_i$ in the other two cases:""",
    Lemma(r"y_i (C - 2 \alpha_i) = C \implies b \ge b_i", _KKT),
    Lemma(r"y_i (C - 2 \alpha_i) = -C \implies b \le b_i", _KKT),
    """Every $b$ between the greatest lower bound and the least upper bound is optimal. A solution reports
    that range as `b_interval`.""",
)
CHAPTER = Chapter("The dual of the soft margin", _STEPS)
