"""The identity that lets `verify` judge an answer without solving the problem."""

from ...symbolic.references import BALANCE
from ..steps import Chapter, Identity, Lemma, Let
from .hard_margin_dual import DUAL
from .margins import SCORE

_STEPS = (
    r"""Take any $w$, $b$, $\xi$ and $\alpha$, from any solver. They need not be optimal, or agree with one
    another. Each point has its own bound $C_i$, which is $C$ times its weight.""",
    SCORE,
    Let(rf"P = \frac{{1}}{{2}} \|w\|^2 + \sum_i C_i \xi_i, \quad D = {DUAL}"),
    "The multipliers imply a weight vector of their own, and each point gets a share $g_i$ of the gap:",
    Let(r"v = \sum_i \alpha_i y_i x_i, \quad g_i = \alpha_i (m_i - 1 + \xi_i) + (C_i - \alpha_i) \xi_i"),
    "# The identity",
    Identity(r"P - D = \frac{1}{2} \|w - v\|^2 + \sum_i g_i - b \sum_i \alpha_i y_i"),
    r"""The last term can have either sign, which is why $D$ bounds nothing until $\alpha$ is feasible. Once
    it is, the gap measures just the two remaining KKT conditions, stationarity and complementarity:""",
    Identity(r"P - D = \frac{1}{2} \|w - v\|^2 + \sum_i g_i", BALANCE),
    "No share is negative at a feasible point:",
    Lemma(r"0 \le \alpha_i \le C_i, \; \xi_i \ge 0, \; m_i \ge 1 - \xi_i \implies g_i \ge 0"),
    r"""So $D \le P$ for every feasible pair, and the optimum lies between them. With the best slack, a
    point's share says how it breaks its KKT condition:""",
    Lemma(
        r"g_i = \alpha_i \max(0, m_i - 1) + (C_i - \alpha_i) \max(0, 1 - m_i)",
        r"\xi_i = \max(0, 1 - m_i)",
    ),
    "# What a small gap guarantees",
    r"""Apply the identity to the same $w$ and an optimal $\alpha$. Its $v$ is the optimal weight vector, here
    $z$, and its dual value $Q$ is at least $D$. The shares add up to some $G \ge 0$. Then""",
    Lemma(r"P - Q = \frac{1}{2} \|w - z\|^2 + G, \; G \ge 0, \; D \le Q \implies \|w - z\|^2 \le 2 (P - D)"),
    """The error in $w$ is bounded by the square root of the gap: a gap of $10^{-16}$ promises eight digits.
    The bound holds for good and bad answers alike, so it is a guarantee to report and not a test to pass.""",
)
CHAPTER = Chapter("The duality gap", _STEPS)
