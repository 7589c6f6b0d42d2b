"""From the distance to a hyperplane to the hard-margin quadratic programme."""

from ..steps import Chapter, Identity, Lemma, Let

SCORE = Let(r"f(x_i) = w \cdot x_i + b, \quad m_i = y_i f(x_i)")
_NORMAL = r"\|w\| \gt 0"

_STEPS = (
    r"""There are $n$ points $x_i$ in $d$ dimensions, with labels $y_i = \pm 1$. A point is classified by the
    sign of its score $f$, and its functional margin $m_i$ is positive when that sign is right.""",
    SCORE,
    "# The distance to the hyperplane",
    "Move from any point $x$ along the normal $w$, to",
    Let(r"z = x - \frac{f(x)}{\|w\|^2} w"),
    r"Then $z$ lies on the hyperplane $f = 0$, at distance $|f(x)| / \|w\|$:",
    Lemma(r"w \cdot z + b = 0, \quad \|x - z\|^2 = \frac{f(x)^2}{\|w\|^2}", _NORMAL),
    r"No other point $v$ of the hyperplane is nearer. With $x = 0$, the origin is $|b| / \|w\|$ away.",
    Lemma(r"w \cdot v + b = 0 \implies \|x - v\|^2 = \|x - z\|^2 + \|z - v\|^2", _NORMAL),
    "# Fixing the scale",
    r"""Multiplying $(w, b)$ by $c \gt 0$ keeps the hyperplane and multiplies each $m_i$ by $c$. Only the
    geometric margin $m_i / \|w\|$ survives:""",
    Lemma(r"\frac{y_i (c w \cdot x_i + c b)}{\|c w\|} = \frac{m_i}{\|w\|}", rf"c \gt 0, \; {_NORMAL}"),
    r"""If the data are separable, some $(w, b)$ has every $m_i \gt 0$, and we may scale it so that the least
    $m_i$ is $1$. The least geometric margin is then $1 / \|w\|$, and the band between $f = -1$ and $f = 1$
    is twice as wide:""",
    Lemma(
        r"f(x_1) = 1, \; f(x_2) = -1 \implies \frac{w \cdot (x_1 - x_2)}{\|w\|} = \frac{2}{\|w\|}", _NORMAL
    ),
    "# The quadratic programme",
    "A wider band is a shorter normal:",
    Lemma(
        r"\frac{2}{\|w\|} \ge \frac{2}{\|v\|} \iff \frac{1}{2} \|w\|^2 \le \frac{1}{2} \|v\|^2",
        rf"{_NORMAL}, \; \|v\| \gt 0",
    ),
    r"""So the **hard-margin SVM** minimises $\frac{1}{2} \|w\|^2$ subject to $m_i \ge 1$ for every $i$. Its
    constraints are linear, so the midpoint of two solutions is feasible. It would be shorter than both unless
    they were equal, so the optimal $w$ is unique:""",
    Identity(r"\left\| \frac{w + v}{2} \right\|^2 = \frac{\|w\|^2 + \|v\|^2}{2} - \frac{\|w - v\|^2}{4}"),
)
CHAPTER = Chapter("Margins and the hard-margin problem", _STEPS)
