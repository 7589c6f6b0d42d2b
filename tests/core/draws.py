"""Seeded random problems of the kinds that break solvers, and `solve` compared with `solve_exact`."""

import numpy as np

import svmqp


def draw(seed, most_rows=60):
    random = np.random.default_rng(seed)
    n, d = random.integers(2, most_rows + 1), random.integers(1, 7)
    y = np.r_[1, -1, random.choice([-1, 1], n - 2, p=[share := random.choice([0.5, 0.5, 0.15]), 1 - share])]
    X = random.normal(size=(n, d)) + y[:, None] * random.choice([0, 0.5, 3]) * random.normal(size=d)
    if random.random() < 0.3:  # a grid, which puts many points on the margins
        X = np.round(X)
    if random.random() < 0.3 and n > 2:  # duplicates, which may carry the other label
        source, target = random.integers(2, n, (2, 1 + n // 5))
        X[target] = X[source]
        y[target] = y[source] if random.random() < 0.5 else y[target]
    scale = 10.0 ** [0, random.integers(-8, 9), random.integers(-8, 9, d)][random.integers(3)]
    X = (X + (random.random() < 0.3) * 10.0 ** random.integers(2, 10, d)) * scale
    weights = None
    if random.random() < 0.3:
        weights = np.r_[1, 2, random.choice([0, 0.1, 1, 3], n - 2)]
    C = [1.0, 10.0 ** random.integers(-10, 11), 10.0 ** random.uniform(-3, 3), np.inf][random.integers(4)]
    gamma = 10.0 ** random.choice([0, 0, 0, 2, -3, -9]) / (X.var(axis=0).sum() or 1)
    kernels = [svmqp.Linear()] * 4 + [svmqp.RBF(gamma), svmqp.RBF(gamma), svmqp.Laplacian(gamma**0.5)]
    kernels += [svmqp.Polynomial(random.integers(2, 4), random.choice([1.0, gamma]), random.choice([0, 1]))]
    return svmqp.Problem(X, y, C, kernels[random.integers(len(kernels))], weights)


def compare_with_exact(problem):
    try:
        exact = svmqp.solve_exact(problem)
    except svmqp.NotSeparableError:
        exact = None
    try:
        solution = svmqp.solve(problem)
    except svmqp.NotSeparableError:
        assert exact is None
        return
    assert exact is not None
    assert solution.gap <= 1e-9
    assert abs(solution.objective / float(exact.objective) - 1) <= 1e-9
    low, high = map(float, exact.b_interval)
    allowed = 1e-9 * max(1, abs(solution.b))
    assert low - allowed <= solution.b <= high + allowed
    assert np.allclose(solution.b_interval, (low, high), rtol=0, atol=allowed)
    assert solution.alpha_unique == exact.alpha_unique
    if problem.linear and exact.w.any():
        w = exact.w.astype(float)
        assert np.linalg.norm(solution.w - w) <= 1e-8 * np.linalg.norm(w)
    elif problem.linear:
        assert abs(problem.X @ solution.w).max() <= 1e-9
    f = exact.decision_function(problem.X).astype(float)
    if low == high:
        assert np.allclose(solution.decision_function(problem.X), f, rtol=1e-9, atol=1e-9)
    if exact.alpha_unique:
        alpha = exact.alpha.astype(float)
        assert abs(solution.alpha - alpha).max() <= 1e-6 * alpha.max()
        assert list(solution.support) == list(exact.support)


def draw_other_model(seed, most_rows=60):
    """The data of `draw` under one of the other models."""
    random, problem = np.random.default_rng([seed, 1]), draw(seed, most_rows)
    C = 1.0 if problem.hard else problem.C
    targets = np.round(problem.y + random.normal(size=problem.n), random.choice([0, 8])) * random.choice(
        [1, 1e3]
    )
    share = problem.sample_weight[problem.y > 0].sum() / problem.sample_weight.sum()
    models = [
        {"model": "svr", "y": targets, "C": C, "epsilon": random.choice([0, 0.1, 5])},
        {"model": "nu_svr", "y": targets, "C": C, "nu": random.choice([0.1, 0.5, 1])},
        {"model": "one_class", "C": 1, "nu": random.choice([0.1, 0.5, 1])},
        {"model": "nu_svc", "C": 1, "nu": random.choice([0.5, 1.5, 1.99]) * min(share, 1 - share)},
        {"C": C, "loss": "squared_hinge", "intercept": random.choice(["free", "absent", "penalised"])},
        {"C": C, "intercept": random.choice(["absent", "penalised"]), "intercept_scaling": 2},
    ]
    return problem.replace(**models[seed % len(models)])
