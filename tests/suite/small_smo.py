"""A small SMO that stops at a KKT violation of 1e-3, with one bug that can be switched on."""

import numpy as np

BUGS = [
    "b_from_bounded",
    "half_applied_step",
    "skips_eta_zero",
    "stale_errors",
    "infeasible_start",
    "first_quiet_pass",
    "C_over_n",
    "gamma_as_sigma",
]


def smo(problem, bug=None, tol=1e-3):
    X, y, n, kernel = problem.X, problem.y, problem.n, problem.kernel
    if bug == "gamma_as_sigma" and kernel.name == "rbf":
        kernel = type(kernel)(1 / (2 * kernel.gamma**2))
    K, C = kernel(X, X), problem.bounds / (n if bug == "C_over_n" else 1)
    low, high = np.where(y > 0, 0, -C), np.where(y > 0, C, 0)
    beta = y * np.minimum(C, 1) / 2 if bug == "infeasible_start" else np.zeros(n)
    errors, random = K @ beta - y, np.random.default_rng(0)

    def step(i, j):
        """Raise beta_i and lower beta_j."""
        eta, room = K[i, i] + K[j, j] - 2 * K[i, j], min(high[i] - beta[i], beta[j] - low[j])
        if errors[j] - errors[i] <= tol or room <= 0 or (eta <= 0 and bug == "skips_eta_zero"):
            return False
        move = min(room, (errors[j] - errors[i]) / eta) if eta > 0 else room
        free = (low < beta) & (beta < high)
        beta[i] = high[i] if move == high[i] - beta[i] else beta[i] + move
        if bug == "half_applied_step" and move < 0.01:  # gives up on a small step, with beta_i already moved
            errors[:] += move * K[i]
            return True
        beta[j] = low[j] if move == beta[j] - low[j] else beta[j] - move
        fresh = free | np.isin(np.arange(n), [i, j]) if bug == "stale_errors" else slice(None)
        errors[fresh] += move * (K[i] - K[j])[fresh]
        return True

    def quiet_pass():
        """Each row tries one partner, chosen at random."""
        return not sum(step(i, j) or step(j, i) for i, j in enumerate(random.integers(n, size=n)))

    for _ in range(5000):
        rising, falling = np.flatnonzero(beta < high), np.flatnonzero(beta > low)
        i, j = rising[errors[rising].argmin()], falling[errors[falling].argmax()]
        if quiet_pass() if bug == "first_quiet_pass" else not step(i, j):
            break
    b = -errors[np.flatnonzero(beta)[0]] if bug == "b_from_bounded" else -(errors[i] + errors[j]) / 2
    return {"alpha": y * beta, "b": b}
