import cvxpy as cp
import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

import svmqp
from svmqp.errors import TooLargeError
from svmqp.formulations import answer, dual, hard_margin, soft_margin
from svmqp.formulations.route import builder

ROUTES = ["soft_margin", "dual"]
LI_HANG = svmqp.Problem([[3, 3], [4, 3], [1, 1], [9, 9]], [1, 1, -1, -1], sample_weight=[1, 1, 1, 0])


def solved(formulation):
    formulation.program.solve(solver=cp.CLARABEL)
    return formulation


def negative_squared_distance(A, B):
    return -cdist(A, B, "sqeuclidean") / 2


@pytest.mark.parametrize("module", [hard_margin, soft_margin])
def test_a_primal_as_built_gives_li_hangs_values(module):
    primal = solved(module.build(LI_HANG))
    assert primal.variables["w"].value == pytest.approx([0.5, 0.5], abs=1e-6)
    assert primal.variables["b"].value == pytest.approx(-2, abs=1e-6)
    assert primal.constraints["margin"].dual_value[:3] == pytest.approx([0.25, 0, 0.25], abs=1e-6)


@pytest.mark.parametrize("C", [1, np.inf])
def test_the_dual_as_built_gives_li_hangs_values(C):
    built = solved(dual.build(LI_HANG.replace(C=C)))
    assert built.variables["alpha"].value == pytest.approx([0.25, 0, 0.25, 0], abs=1e-6)
    assert built.constraints["balance"].dual_value == pytest.approx(-2, abs=1e-6)
    assert built.constraints["weights"].dual_value == pytest.approx([0.5, 0.5], abs=1e-6)


@pytest.mark.parametrize("kernel", [svmqp.Linear(), svmqp.RBF()], ids=str)
@pytest.mark.parametrize("method", ROUTES)
def test_every_model_as_built_and_as_a_route_reaches_the_optimum(make, model, method, kernel):
    problem = make(model, kernel=kernel, sample_weight=[1, 0, 2.5] * 10)
    optimum = svmqp.solve(problem).objective
    assert solved(builder(problem, method)(problem)).program.value == pytest.approx(optimum, rel=1e-6)
    assert svmqp.solve(problem, method).objective == pytest.approx(optimum, rel=1e-9)


@pytest.mark.parametrize("method", ROUTES)
def test_a_conditionally_positive_kernel_equals_its_linear_twin(make, method):
    linear, twin = svmqp.solve(make()), make(kernel=negative_squared_distance)
    found = svmqp.solve(twin, method)
    assert found.decision_function(twin.X) == pytest.approx(linear.decision_function(twin.X), abs=1e-6)
    assert solved(builder(twin, method)(twin)).program.value == pytest.approx(linear.objective, rel=1e-6)


@pytest.mark.parametrize("method", ROUTES)
def test_sparse_data_with_empty_columns(make, method):
    problem = make()
    X = sparse.hstack([sparse.csr_array((30, 50_000)), problem.X], format="csr")
    w = svmqp.solve(problem.replace(X=X), method).w
    assert not w[:-3].any() and w[-3:] == pytest.approx(svmqp.solve(problem).w, abs=1e-7)


@pytest.mark.parametrize("method", ROUTES)
def test_unscaled_real_data_reach_the_default_tolerance(method):
    problem = svmqp.Problem(*svmqp.read_data("breast_cancer"), C=100)
    assert svmqp.solve(problem, method).w == pytest.approx(svmqp.solve(problem).w, rel=1e-6)


@pytest.mark.parametrize("kernel", [svmqp.Linear(), svmqp.RBF()], ids=str)
def test_a_primal_answer_leaves_the_judge_nothing_to_derive(make, kernel):
    checks = svmqp.solve(make(kernel=kernel), "soft_margin").report.checks
    assert not any(check.derived for check in checks.values())


@pytest.mark.parametrize("method", ["hard_margin", "dual"])
def test_no_point_raises_with_the_status(make, method):
    with pytest.raises(svmqp.ConvergenceError, match="Infeasible") as caught:
        answer(make(C=np.inf), method, 1e-9)
    assert caught.value.best is None


def test_refusals_name_their_cause(make):
    y = [1, -1] * 2001
    with pytest.raises(TooLargeError, match="3,200 rows, not 4,002"):
        answer(svmqp.Problem(np.ones((4002, 1)), y, kernel=svmqp.RBF()), "dual", 1e-9)
    with pytest.raises(TooLargeError, match="3,200 in both rows and columns"):
        answer(svmqp.Problem(sparse.eye_array(4002), y), "soft_margin", 1e-9)
    with pytest.raises(svmqp.InputError, match="finite C"):
        answer(make(C=np.inf), "soft_margin", 1e-9)
    with pytest.raises(svmqp.InputError, match="needs the model svc"):
        answer(make("svr"), "hard_margin", 1e-9)
    with pytest.raises(svmqp.InputError, match="no feature map"):
        answer(make("one_class", kernel=negative_squared_distance), "dual", 1e-9)
