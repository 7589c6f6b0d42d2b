"""Feature maps, Mercer's condition, XOR, the wide RBF and the radius-margin bound."""

from ...symbolic.references import BALANCE
from ..cases import SIGMOID, WIDE_RBF
from ..steps import Chapter, Identity, Instance, Lemma, Let

XOR = {"x": [[1, 1], [-1, -1], [1, -1], [-1, 1]], "y": [1, 1, -1, -1], "alpha": ["1/8"] * 4}
_PAIRS = r"\sum_i \sum_j \alpha_i \alpha_j y_i y_j"

_STEPS = (
    r"""The dual and the score use the points only through inner products. So we may lift the points by a
    feature map $\phi$ and never compute it, if we can compute the kernel
    $K(x, z) = \phi(x) \cdot \phi(z)$:""",
    Identity(
        r"\left( \sum_i \alpha_i y_i \phi(x_i) \right) \cdot \phi(x) + b = \sum_i \alpha_i y_i K(x_i, x) + b"
    ),
    "# Polynomial feature maps",
    r"""Let two points have coordinates $p_k$ and $q_k$. The quadratic kernel is the inner product of the
    features $p_k p_l$, $\sqrt{2 c} \, p_k$ and $c$:""",
    Lemma(
        r"""\left( \sum_k p_k q_k + c \right)^2
        = \sum_k \sum_l (p_k p_l) (q_k q_l) + \sum_k (\sqrt{2 c} \, p_k) (\sqrt{2 c} \, q_k) + c^2""",
        r"c \ge 0",
    ),
    "A higher power brings in all the products of that many coordinates:",
    Identity(r"\left( \sum_k p_k q_k \right)^3 = \sum_j \sum_k \sum_l (p_j p_k p_l) (q_j q_k q_l)"),
    "# Mercer's condition",
    "A kernel with a feature map is symmetric, and its Gram matrices are positive semidefinite:",
    Identity(r"\sum_i \sum_j c_i c_j K(x_i, x_j) = \left\| \sum_i c_i \phi(x_i) \right\|^2"),
    r"""The converse is quoted and not checked here: if $K$ is symmetric and all its Gram matrices are
    positive semidefinite, it has a feature map. One Gram matrix can thus refute a kernel, but never confirm
    it. That of $\tanh(x z)$ on the points $1$ and $2$ has a negative eigenvalue $\lambda$, and even the
    squared distance $\eta = K_{11} + K_{22} - 2 K_{12}$ is negative:""",
    SIGMOID,
    "# XOR",
    r"""Label $(1, 1)$ and $(-1, -1)$ positive, and $(1, -1)$ and $(-1, 1)$ negative. Under any line
    $w = (p, q)$ the four margins sum to zero, so they cannot all be positive:""",
    Identity(r"(p + q + b) + (-p - q + b) - (p - q + b) - (-p + q + b) = 0"),
    "Now take the quadratic kernel, and $b = 0$:",
    Let(r"f(x_j) = \sum_i \alpha_i y_i (x_i \cdot x_j + 1)^2"),
    r"With every $\alpha_i = \frac{1}{8}$, all four points lie on the margin and the KKT conditions hold:",
    Instance(rf"y_j f(x_j) = 1, \quad {BALANCE}", XOR),
    "The score of a point $(p, q)$ is then the product of its coordinates:",
    Identity(r"\frac{(p + q + 1)^2 + (-p - q + 1)^2 - (p - q + 1)^2 - (-p + q + 1)^2}{8} = p q"),
    "# The wide RBF",
    r"""For small $\gamma$, the kernel $\exp(-\gamma \|x - z\|^2)$ is $1 - \gamma \|x - z\|^2$ to first order.
    In the dual, that acts as the linear kernel times $2 \gamma$:""",
    Identity(rf"{_PAIRS} (1 - \gamma \|x_i - x_j\|^2) = 2 \gamma {_PAIRS} \, x_i \cdot x_j", BALANCE),
    "So it does in the score, but for a constant that $b$ absorbs:",
    Identity(
        r"""\sum_i \alpha_i y_i (1 - \gamma \|x_i - x\|^2)
        = 2 \gamma \sum_i \alpha_i y_i \, x_i \cdot x - \gamma \sum_i \alpha_i y_i \|x_i\|^2""",
        BALANCE,
    ),
    r"""Scaling a kernel is the same as scaling $C$, so a wide RBF acts as a linear SVM with the bound
    $2 \gamma C$. With $C$ fixed it flattens to a constant. On the points $0$, $1$ and $2$, of which the first
    is negative, the linear SVM with $C = 10$ has scores $-1$, $1$ and $3$. With $\gamma = 10^{-4}$,
    the matching $C$ of the RBF is $50000$:""",
    WIDE_RBF,
    "# The radius-margin bound",
    r"""Let $n$ points lie within $r$ of the origin, and let hyperplanes through the origin realise every
    labelling with geometric margin $\rho$. Choose the labels one at a time, each against the running sum $v$
    of $y_i x_i$:""",
    Lemma(r"y_i \, v \cdot x_i \le 0, \; \|x_i\|^2 \le r^2 \implies \|v + y_i x_i\|^2 \le \|v\|^2 + r^2"),
    r"""In the end $\|v\|^2 \le n r^2$. The unit normal $w$ for these labels has $w \cdot v \ge n \rho$, and
    with the Cauchy-Schwarz inequality,""",
    Lemma(
        r"n \rho \le w \cdot v, \; (w \cdot v)^2 \le \|v\|^2 \le n r^2 \implies n \le \frac{r^2}{\rho^2}",
        r"n \gt 0, \; \rho \gt 0",
    ),
    r"""The dimension does not appear. With an intercept, Vapnik's bound on the VC dimension is
    $\min(\lceil r^2 / \rho^2 \rceil, d) + 1$; that is quoted and not checked here.""",
)
CHAPTER = Chapter("Kernels", _STEPS)
