"""The step that SMO repeats: maximise the dual over two multipliers, the others held still.

Platt, "Sequential Minimal Optimization" (1998). The same lines run on floats, on Fractions, and compiled.
"""

from typing import Any


def pair_step(
    alpha1: Any, alpha2: Any, y1: Any, y2: Any, C1: Any, C2: Any, E1: Any, E2: Any, eta: Any
) -> tuple[Any, Any, Any, Any, Any]:
    """The new alpha1 and alpha2, then L, H and the unclipped alpha2.

    E_k = f(x_k) - y_k and eta = K11 + K22 - 2 K12. Since y1 alpha1 + y2 alpha2 cannot change, the pair
    moves on a line through the box [0, C1] x [0, C2], on which L <= alpha2 <= H. Where eta <= 0 there is
    no peak to clip, and the better end stands for the unclipped value.
    """
    zero = alpha2 - alpha2  # of the arguments' own type
    if y1 == y2:
        at_zero, at_C1 = alpha2 + alpha1, alpha2 - (C1 - alpha1)  # alpha2 when alpha1 reaches each bound
        L, H = max(zero, at_C1), min(C2, at_zero)
    else:
        at_zero, at_C1 = alpha2 - alpha1, alpha2 + (C1 - alpha1)
        L, H = max(zero, at_zero), min(C2, at_C1)

    slope = y2 * (E1 - E2)  # moving alpha2 by t raises the dual by slope t - eta t^2 / 2
    if eta > 0:
        unclipped = alpha2 + slope / eta
    else:
        advantage = slope if eta == 0 else slope - eta * ((L - alpha2) + (H - alpha2)) / 2  # of H over L
        unclipped = H if advantage > 0 else L if advantage < 0 or eta < 0 else alpha2
    new2 = min(max(unclipped, L), H)

    # A multiplier that reaches its bound must equal it, not miss it by a rounding error.
    if new2 == at_zero and (unclipped - alpha2) * y1 * y2 > 0:
        new1 = zero
    elif new2 == at_C1 and (unclipped - alpha2) * y1 * y2 < 0:
        new1 = C1
    else:
        new1 = min(max(alpha1 + y1 * y2 * (alpha2 - new2), zero), C1)
    return new1, new2, L, H, unclipped
