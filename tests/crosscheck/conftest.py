import numpy as np
import pytest

import svmqp

MODELS = {
    "svc": {},
    "squared_hinge": {"loss": "squared_hinge"},
    "no_intercept": {"intercept": "absent"},
    "penalised": {"intercept": "penalised", "intercept_scaling": 2},
    "liblinear": {"loss": "squared_hinge", "intercept": "penalised"},
    "nu_svc": {"model": "nu_svc", "nu": 0.7},
    "one_class": {"model": "one_class"},
    "svr": {"model": "svr"},
    "nu_svr": {"model": "nu_svr"},
}


@pytest.fixture
def make():
    """A small problem of the named model: classes that overlap, away from the origin."""

    def problem(name="svc", **changes):
        random = np.random.default_rng(0)
        X = random.normal(size=(30, 3)) + 2
        signal = X[:, 0] - X[:, 1] + random.normal(size=30) + 0.3
        y = signal if "svr" in name else np.sign(signal)
        return svmqp.Problem(**{"X": X, "y": y} | MODELS[name] | changes)

    return problem


@pytest.fixture(params=MODELS)
def model(request):
    return request.param
