import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.preprocessing import minmax_scale


@pytest.fixture(scope="session")
def cancer():
    X, y = load_breast_cancer(return_X_y=True)
    return minmax_scale(X[:, :10], (-1, 1))[::3], y[::3]


@pytest.fixture(scope="session")
def wine():
    X, y = load_wine(return_X_y=True)
    return minmax_scale(X), y


@pytest.fixture(scope="session")
def diabetes():
    X, y = load_diabetes(return_X_y=True)
    return 10 * X[:120], y[:120] / 100
