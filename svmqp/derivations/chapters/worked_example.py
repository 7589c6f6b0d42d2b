"""Three points solved by the primal, by the dual and by SMO."""

from typing import Any

from ..steps import Chapter, Instance, Lemma, Let, Table
from .hard_margin_dual import WEIGHTS
from .margins import SCORE
from .smo import derived_step

X, Y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
_PAIRS = [(1, 2), (0, 1), (0, 2)]
_COLUMNS = ["E_1", "E_2", r"\eta", r"\alpha_2^{unc}", "L", "H", r"\alpha_1^{new}", r"\alpha_2^{new}", "b_1"]


def _smo_steps() -> list[list[Any]]:
    state: dict[str, Any] = {"x": X, "y": Y, "alpha": [0, 0, 0], "b": 0, "C": 1}
    rows = []
    for first, second in _PAIRS:
        values = derived_step(state, first, second, _COLUMNS)
        state["alpha"][first], state["alpha"][second], state["b"] = values[-3:]
        rows.append([f"{first + 1},{second + 1}", *values])
    return rows


_STEPS = (
    r"The points $x_1 = (3, 3)$ and $x_2 = (4, 3)$ are positive, and $x_3 = (1, 1)$ is negative.",
    "# By the primal",
    r"""Write $w = (p, q)$. The three constraints allow an objective of $\frac{1}{4}$ at one point only, and
    nothing less:""",
    Lemma(
        r"\frac{1}{2} (p^2 + q^2) \le \frac{1}{4} \iff p = \frac{1}{2}, \; q = \frac{1}{2}, \; b = -2",
        r"3 p + 3 q + b \ge 1, \; 4 p + 3 q + b \ge 1, \; -(p + q + b) \ge 1",
    ),
    "# By the dual",
    "The inner products of the points give the dual objective",
    Let(
        r"""W = \alpha_1 + \alpha_2 + \alpha_3 - \frac{1}{2} (18 \alpha_1^2 + 25 \alpha_2^2 + 2 \alpha_3^2
        + 42 \alpha_1 \alpha_2 - 12 \alpha_1 \alpha_3 - 14 \alpha_2 \alpha_3)"""
    ),
    r"The constraint $\sum_i \alpha_i y_i = 0$ removes $\alpha_3$:",
    Lemma(
        r"W = 2 \alpha_1 + 2 \alpha_2 - 4 \alpha_1^2 - 10 \alpha_1 \alpha_2 - \frac{13}{2} \alpha_2^2",
        r"\alpha_3 = \alpha_1 + \alpha_2",
    ),
    r"Its peak has a negative $\alpha_2$, and so is not feasible:",
    Lemma(
        r"W \ge \frac{1}{2} \iff \alpha_1 = \frac{3}{2}, \; \alpha_2 = -1", r"\alpha_3 = \alpha_1 + \alpha_2"
    ),
    "The feasible maximum lies on an edge, and equals the primal minimum:",
    Lemma(
        r"W \ge \frac{1}{4} \iff \alpha_1 = \frac{1}{4}, \; \alpha_2 = 0",
        r"\alpha_3 = \alpha_1 + \alpha_2, \; \alpha_1 \ge 0, \; \alpha_2 \ge 0",
    ),
    "The multipliers give the weights, and with them each point's score and margin:",
    WEIGHTS,
    SCORE,
    r"""With $\alpha = (\frac{1}{4}, 0, \frac{1}{4})$ and $b = -2$, the weights are
    $(\frac{1}{2}, \frac{1}{2})$, as in the primal. The first and third points are the support vectors, and
    the KKT conditions hold:""",
    Instance(
        r"""w = \frac{1}{2} x_3, \quad b = y_1 - w \cdot x_1, \quad m_1 = m_3 = 1, \quad m_2 = \frac{3}{2},
        \quad \alpha_i (m_i - 1) = 0""",
        {"x": X, "y": Y, "alpha": ["1/4", 0, "1/4"], "b": -2},
    ),
    "# By SMO",
    r"""Start from $\alpha = 0$ and $b = 0$, with $C = 1$, which never binds. In each row, subscripts $1$ and
    $2$ mean the first and second point of that row's pair. The first ends free each time, so $b_1$ is the new
    $b$.""",
    Table(
        [r"\text{pair}", *_COLUMNS],
        [
            "2,3 -1 1 13 2/13 0 1 2/13 2/13 -23/13",
            "1,2 -6/13 0 1 -4/13 0 2/13 2/13 0 -11/13",
            "1,3 0 10/13 8 1/4 0 1 1/4 1/4 -2",
        ],
        _smo_steps,
        "Computed exactly from the formulas of the chapter on the SMO step.",
    ),
    r"""The second step is clipped, and drops $x_2$ from the support. The third reaches
    $\alpha = (\frac{1}{4}, 0, \frac{1}{4})$ and $b = -2$. The pairs were picked to show a clipped step:
    `textbook_smo` starts with the first and third points, and needs that one step only.""",
)
CHAPTER = Chapter("A worked example", _STEPS)
