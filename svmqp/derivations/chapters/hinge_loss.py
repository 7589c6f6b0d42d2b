"""Slack variables, the hinge loss, and what C does."""

from ..steps import Chapter, Lemma, Let

_STEPS = (
    r"""Where no hyperplane has every functional margin $m_i \ge 1$, allow each point a slack $\xi_i$ and
    charge for it. The **soft-margin SVM** minimises $\frac{1}{2} \|w\|^2 + C \sum_i \xi_i$ subject to
    $m_i \ge 1 - \xi_i$ and $\xi_i \ge 0$.""",
    "# Slack is hinge loss",
    Let(r"h_i = \max(0, 1 - m_i)"),
    "The two constraints on a slack say only that it is at least the hinge loss $h_i$:",
    Lemma(r"m_i \ge 1 - \xi_i, \; \xi_i \ge 0 \iff \xi_i \ge h_i"),
    r"""As $C \gt 0$, the best slack is $\xi_i = h_i$. So the problem is also the unconstrained minimum of
    $\frac{1}{2} \|w\|^2 + C \sum_i h_i$: a penalty on $w$ plus an empirical risk. The hinge is convex:""",
    Lemma(r"\max(0, 1 - t m_1 - (1 - t) m_2) \le t h_1 + (1 - t) h_2", r"0 \le t \le 1"),
    r"It is never below the 0/1 loss, so $\sum_i h_i$ bounds the number of training errors:",
    Lemma(r"m_i \le 0 \iff h_i \ge 1"),
    r"""Unlike the exponential loss $e^{-m}$ and the logistic loss $\log(1 + e^{-m})$, it vanishes beyond the
    margin, which is why most points drop out of the solution:""",
    Lemma(r"m_i \ge 1 \iff h_i = 0"),
    "# Slack as a distance",
    r"""A point with slack reaches its own margin line, where $m = 1$, by moving $h_i / \|w\|$ along the
    normal:""",
    Let(r"z = x_i + \frac{y_i h_i}{\|w\|^2} w"),
    Lemma(
        r"y_i (w \cdot z + b) = 1, \quad \|z - x_i\|^2 = \frac{h_i^2}{\|w\|^2}",
        r"m_i = y_i (w \cdot x_i + b) \le 1, \; \|w\| \gt 0",
    ),
    "# What a larger C does",
    r"""Let the optimum for $C_k$ have penalty $A_k = \frac{1}{2} \|w\|^2$ and total slack $B_k$. Each optimum
    is at least as good as the other on its own problem. Hence a larger $C$ never widens the band and never
    adds slack. It may still add training errors: the catalogue of claims has an example.""",
    Lemma(
        r"""A_1 + C_1 B_1 \le A_2 + C_1 B_2, \; A_2 + C_2 B_2 \le A_1 + C_2 B_1
        \implies A_1 \le A_2, \; B_1 \ge B_2""",
        r"0 \lt C_1 \lt C_2",
    ),
)
CHAPTER = Chapter("Hinge loss and slacks", _STEPS)
