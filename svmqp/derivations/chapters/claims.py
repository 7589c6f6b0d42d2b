"""Statements that are often made about SVMs, each with a verdict and its evidence."""

import math
from typing import Any

from ...symbolic.references import BALANCE
from ..cases import SIGMOID, SUPPORT_COUNTS, WIDE_RBF, Data, Q, Solved
from ..steps import Chapter, Identity, Instance, Lemma, Let, Step, Table
from .margins import SCORE
from .smo import derived_step
from .worked_example import X, Y

T: Data = X, Y
P: Data = [[-1], [1]], [-1, 1]
_MIXED: Data = [[-1], [0], [1]], [1, -1, 1]
_CLOSE: Data = [["-1/100"], ["1/100"]], [-1, 1]
_FIVE: Data = [[0, 3], [3, 0], [1, 2], [1, 4], [3, 4]], [-1, -1, 1, 1, 1]
_AXES = {"x": [[1, 0, 0], [0, 1, 0], [0, 0, 1]], "y": [1, -1, 1], "w": [1, -1, 1], "b": 0}
_PAIRS = r"\sum_i \sum_j \alpha_i \alpha_j y_i y_j"
_MIDPOINT = [r"\alpha_1^{new}", r"\alpha_2^{new}", "b_1", "b_2", "(b_1 + b_2) / 2"]
HARD = math.inf


def _claim(statement: str, verdict: str, reason: str, *evidence: str | Step) -> tuple[str | Step, ...]:
    return f"# {statement}", f"**{verdict}.** {reason}", *evidence


def _first_step() -> list[list[Any]]:
    return [[*derived_step({"x": Q[0], "y": Q[1], "alpha": [0, 0, 0], "b": 0, "C": "1/4"}, 0, 1, _MIDPOINT)]]


_STEPS: tuple[str | Step, ...] = (
    r"""The kernel is linear unless another is named. The code needs `import math, svmqp` and `from fractions
    import Fraction`. $L$ and $H$ are the least and greatest optimal $b$, and $e$ counts the training errors.
    A claim with no formula under it rests on the reason given, which no machine has checked.""",
    SCORE,
    Let(r"\xi_i = \max(0, 1 - m_i)"),
    *_claim(
        "$|f(x)|$ is the distance to the boundary",
        r"Only if $\|w\| = 1$",
        r"Here the score is $1$ at a distance of $\sqrt{2}$.",
        Solved(T, HARD, r"f(x_1) = 1, \quad f(x_1)^2 / \|w\|^2 = 2"),
    ),
    *_claim(
        "$y f(x)$ equals $|f(x)|$",
        "Only for a point that is not misclassified",
        "Here the middle point is.",
        Solved(_MIXED, 1, r"m_2 = -1, \quad |f(x_2)| = 1"),
    ),
    *_claim(
        "An SVM maximises the risk", "False", "It maximises the margin, which minimises a regularised risk."
    ),
    *_claim(
        "The hard margin needs separable data",
        "True",
        """A feasible $(w, b)$ separates them. One point with both labels has margins that cannot both be
        positive:""",
        Lemma(r"f(x_1) = f(x_2), \; y_1 = -y_2, \; m_1 \ge 1 \implies m_2 \le -1"),
    ),
    *_claim(
        "The primal can be solved only through the dual or by SMO",
        "False",
        "It is a quadratic programme like any other. The worked example solves one directly.",
    ),
    *_claim(
        "The KKT conditions must hold before the dual can be formed",
        "False",
        "Every problem has a dual. The KKT conditions tell which points are optimal.",
    ),
    *_claim(
        r"A point on the margin has $\alpha \gt 0$",
        "False",
        "Multipliers may be zero, on the margin too.",
        Solved(([[0, 0], [2, 0], [2, 1]], [-1, 1, 1]), HARD, r"m_3 = 1, \quad \alpha_3 = 0"),
    ),
    *_claim(
        r"A point beyond the margin has $\alpha = 0$",
        "True",
        "That is complementarity.",
        Lemma(r"m_i \gt 1, \; \alpha_i (m_i - 1 + \xi_i) = 0 \implies \alpha_i = 0"),
    ),
    *_claim(
        "Support vectors lie on the margin",
        "Only the free ones need to",
        "With a hard margin all are free. Here both lie inside the band.",
        Solved(P, "1/4", r"\alpha_i = C, \quad m_i = \frac{1}{2}", b="0"),
    ),
    *_claim(
        "Only the support vectors matter",
        "For $w$, but not always for $b$",
        "The third point is no support vector, yet without it $b$ may be lower.",
        Solved(Q, "1/4", r"\alpha_3 = 0, \quad L = \frac{1}{2}, \quad H = \frac{3}{4}"),
        Solved(([[0], [1]], [-1, 1]), "1/4", r"L = -1, \quad H = \frac{3}{4}"),
    ),
    *_claim(
        "Strict convexity makes the solution unique",
        "Only $w$, and with a hard margin $b$",
        r"The objective is strictly convex in $w$ alone. Here $b$ fills an interval:",
        Solved(P, "1/4", r"L = -\frac{1}{2}, \quad H = \frac{1}{2}"),
        r"And a repeated point may share its multiplier in any way, since $w$ and the dual see only the sum:",
        Solved(([[-1], [1], [1]], [-1, 1, 1]), HARD, r"\alpha_1 = \alpha_2 + \alpha_3 = \frac{1}{2}"),
    ),
    *_claim(
        r"Any $\alpha_j \gt 0$ gives $b$",
        r"Only if $\xi_j = 0$, as when $\alpha_j \lt C$",
        "The first point gives the wrong value.",
        Solved(
            ([[0], [1], [1]], [-1, 1, 1]), 1, r"\alpha_1 = C, \quad y_1 - w \cdot x_1 = -1, \quad L = H = 0"
        ),
    ),
    *_claim(
        "There is always a free support vector", "False", "", Solved(P, "1/4", r"\alpha_1 = \alpha_2 = C")
    ),
    *_claim(
        r"$\alpha = C$ and $\xi = 0$ can hold together",
        "True",
        "Complementarity asks that one of two factors vanish, and both may.",
        Solved(P, "1/2", r"\alpha_i = C, \quad \xi_i = 0, \quad m_i = 1"),
    ),
    *_claim(
        "The slack form and the hinge form agree",
        "True",
        "The least feasible slack $t$ is the hinge loss.",
        Lemma(r"m_i \ge 1 - t, \; t \ge 0 \iff t \ge \max(0, 1 - m_i)"),
    ),
    *_claim(
        r"A support vector is $\xi / \|w\|$ from its margin line",
        r"Only if $w \ne 0$",
        "Otherwise there is no line, and that can happen at any $C$.",
        Solved(_MIXED, 1000, r"\|w\| = 0, \quad \xi_2 = 2"),
    ),
    *_claim(
        r"$C = \infty$ is the hard margin",
        "True for separable data",
        """Any $C$ that reaches the largest hard-margin multiplier will do, but no fixed large $C$ always
        does.""",
        Solved(T, "1/4", r"\xi_i = 0"),
        Solved(_CLOSE, 1000, r"\|w\| = 20"),
        Solved(_CLOSE, HARD, r"\|w\| = 100, \quad \alpha_i = 5000"),
    ),
    *_claim(
        "A soft margin means training errors",
        "False",
        "Slack below $1$ is no error.",
        Solved(P, "1/4", r"\xi_i = \frac{1}{2}, \quad e = 0", b="0"),
    ),
    *_claim(
        "A larger $C$ narrows the band",
        "It never widens it",
        "The chapter on the hinge loss proves that. The band stops changing once no slack is left.",
    ),
    *_claim(
        "A larger $C$ means fewer training errors",
        "False",
        "The total slack never rises, but the number of errors may.",
        Solved(_FIVE, "1/10", "e = 1"),
        Solved(_FIVE, 1, "e = 2"),
        Solved(_FIVE, 10, "e = 1"),
    ),
    *_claim(
        "An L1 penalty gives a sparse $w$, and L2 a dense one",
        "A tendency",
        r"""With $(0, 0)$ negative and $(1, 0)$ and $(0, 1)$ positive, the feasible $w = (p, q)$ of least L1
        norm is dense:""",
        Lemma(
            r"|p| + |q| \le 4 \iff p = q = 2, \; b = -1",
            r"-b \ge 1, \; p + b \ge 1, \; q + b \ge 1",
        ),
        "And the L2 penalty can leave a weight at zero:",
        Solved(([[-1, 0], [1, 0]], [-1, 1]), HARD, "w = x_2"),
    ),
    *_claim(
        "The hinge loss is robust to outliers",
        "Within limits",
        "It grows without bound, so one far point can undo the fit.",
        Solved(P, 1, r"\|w\| = 1"),
        Solved(([[-1], [1], [-100]], [-1, 1, 1]), 1, r"\|w\| = 0"),
    ),
    *_claim(
        r"$f(x) = \sum_i \alpha_i y_i (K(x_i, x) + b)$",
        "False",
        "Inside the sum, $b$ cancels, and the negative point of the worked example is scored as positive.",
        Identity(r"\sum_i \alpha_i y_i (K(x_i, x) + b) = \sum_i \alpha_i y_i K(x_i, x)", BALANCE),
        Solved(T, HARD, r"\sum_i \alpha_i y_i (K(x_i, x_3) + b) = 1, \quad f(x_3) = -1"),
    ),
    *_claim(
        "Lifting makes the data separable",
        "For a suitable feature map",
        r"""The quadratic kernel separates XOR. No map parts one point with both labels, and the kernel
        $(x \cdot z)^2$ cannot tell $v$ from $-v$:""",
        Identity(r"(v \cdot x)^2 = (-v \cdot x)^2"),
    ),
    *_claim(
        "A function is a kernel just if it is symmetric and positive semidefinite",
        "True, over all samples",
        "One Gram matrix can refute it, but cannot confirm it.",
    ),
    *_claim(
        "The sigmoid is a valid kernel",
        "Not in general",
        r"The Gram matrix of $\tanh(x z)$ on the points $1$ and $2$ has a negative eigenvalue $\lambda$.",
        SIGMOID,
    ),
    *_claim(
        "Without Mercer's condition the dual is not convex and its optimum not unique",
        "Neither need follow",
        r"The indefinite kernel $-\|x - z\|^2 / 2$ gives the very dual of the linear SVM:",
        Identity(rf"-\frac{{1}}{{2}} {_PAIRS} \|x_i - x_j\|^2 = {_PAIRS} \, x_i \cdot x_j", BALANCE),
        r"""With opposite labels and $C = 1$, the two sigmoid points above have $\alpha = (t, t)$ and
        $\eta \lt 0$. Their dual is not concave, yet its only maximum is at $t = 1$:""",
        Lemma(r"2 t - \frac{\eta}{2} t^2 \lt 2 - \frac{\eta}{2}", r"\eta \lt 0, \; 0 \le t \lt 1"),
    ),
    *_claim(
        r"A larger $\gamma$ means fewer support vectors",
        "False",
        """Take the RBF kernel and $C = 1$ on the points $0$, $1$ and $2$, the first negative. Two become
        three.""",
        SUPPORT_COUNTS,
    ),
    *_claim(
        "A wide RBF tends to the linear SVM",
        r"Only if $C$ grows as $1 / (2 \gamma)$",
        r"On the same points, the linear SVM with $C = 10$ scores $-1$, $1$ and $3$. At $\gamma = 10^{-4}$:",
        WIDE_RBF,
    ),
    *_claim(
        "An RBF SVM learns its width",
        "False",
        r"It picks centres and weights. The width $\gamma$ is an input.",
    ),
    *_claim(
        "The margin keeps the VC dimension low, so kernels escape the curse of dimension",
        "Only if radius over margin is small, and fixed in advance",
        r"""The $n$ unit axis vectors take any labels, with $w = y$ and margin $1 / \sqrt{n}$. For three of
        them:""",
        Instance(r"m_i = 1, \quad \|w\|^2 = n", _AXES),
    ),
    *_claim(
        "Clipping solves the SMO pair",
        r"Only if $\eta \gt 0$",
        r"""Otherwise compare the two ends. From $\alpha = 0$ on the sigmoid points above, the unclipped value
        is $2 / \eta$. Clipping stays at $0$, where the optimum is $1$:""",
        Lemma(r"\max(0, \min(1, 2 / \eta)) = 0", r"\eta \lt 0"),
    ),
    *_claim(
        "If both new multipliers are free, $b_1 = b_2$",
        "True",
        """They differ by the dual's slope along the line, which an unclipped step makes zero. See the SMO
        chapter.""",
    ),
    *_claim(
        "If both are at bounds, $b$ is the midpoint of $b_1$ and $b_2$",
        "For that pair, if the line crosses the box",
        """The other points may forbid it. Below, one step on the first two points finds the optimal
        multipliers:""",
        Table(
            _MIDPOINT,
            ["1/4 1/4 -1 3/4 -1/8"],
            _first_step,
            "Computed exactly from the SMO chapter's formulas.",
        ),
        "But the midpoint is not an optimal $b$:",
        Solved(Q, "1/4", r"\alpha_1 = \alpha_2 = \frac{1}{4}, \quad -\frac{1}{8} \lt L = \frac{1}{2}"),
    ),
    *_claim(
        """A large $C$ overfits and is slow; use a linear kernel for text; fewer support vectors predict
        faster""",
        "Rules of thumb",
        "They depend on the data. The last holds for a kernel expansion, but not for an explicit $w$.",
    ),
)
CHAPTER = Chapter("Claims that are often made", _STEPS)
