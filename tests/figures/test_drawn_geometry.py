"""What is drawn is true: the artists' coordinates are checked against the solution."""

from fractions import Fraction

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import svmqp
from svmqp import RBF, InputError, Polynomial, Problem, plot, solve
from svmqp.gallery import scenes
from svmqp.plot.geometry import constant
from svmqp.plot.labels import Label
from svmqp.solvers.textbook import textbook_smo


@pytest.fixture
def ax():
    return Figure((7, 3)).subplots()  # not square, so that unequal scales would show


def parts(ax, gid):
    return [artist for artist in ax.get_children() if artist.get_gid() == gid]


def vertices(curves):
    return np.concatenate([piece for level in curves.allsegs for piece in level])


def ends(arrow):
    return np.array(arrow._posA_posB)


def key(ax):
    return ax.get_legend_handles_labels()[1]


def on_page(ax, start, end):
    ax.figure.draw_without_rendering()
    way = ax.transData.transform(end) - ax.transData.transform(start)
    return way / np.linalg.norm(way)


@pytest.mark.parametrize(
    ("problem", "accuracy"),
    [
        (scenes.with_slack(), 1e-12),
        (scenes.blobs(1.0).replace(X=scenes.blobs(1.0).X + 1e6), 1e-8),
        (scenes.moons(kernel=RBF(1.0)), 5e-3),
        (scenes.moons(kernel=Polynomial(3, 1.0, 1.0)), 5e-3),
    ],
    ids=["linear", "offset", "rbf", "cubic"],
)
def test_lines_lie_on_their_levels(ax, problem, accuracy):
    best = solve(problem)
    assert plot.solution(ax, best) is ax
    for curves, level in zip([*parts(ax, "margin"), *parts(ax, "boundary")], (1, -1, 0), strict=True):
        assert best.decision_function(vertices(curves)) == pytest.approx(level, abs=accuracy)


def test_margins_of_nu_svc_are_at_rho(ax):
    best = solve(scenes.blobs(1.0).replace(model="nu_svc", nu=0.4))
    upper, _ = parts(plot.solution(ax, best), "margin")
    assert best.decision_function(vertices(upper)) == pytest.approx(best.rho)


def test_w_is_perpendicular_on_the_page_and_faces_the_positive_class(ax):
    best = solve(scenes.separable())
    plot.solution(ax, best)
    tail, head = ends(*parts(ax, "w"))
    boundary = vertices(*parts(ax, "boundary"))
    assert on_page(ax, tail, head) @ on_page(ax, boundary[0], boundary[-1]) == pytest.approx(0, abs=1e-9)
    assert best.decision_function([tail]) == pytest.approx(0, abs=1e-12)
    assert best.decision_function([head]) > 0


def test_the_width_spans_the_band(ax):
    best = solve(scenes.separable())
    span = ends(*parts(plot.solution(ax, best), "width"))
    assert best.decision_function(span) == pytest.approx([-1, 1])
    assert np.linalg.norm(span[1] - span[0]) == pytest.approx(2 / best.norm_w)


def test_slacks_run_from_each_point_to_its_margin(ax):
    best = solve(scenes.with_slack())
    (slacks,) = parts(plot.solution(ax, best), "slack")
    starts, stops = np.swapaxes(slacks.get_segments(), 0, 1)
    short = best.xi > 0
    assert starts == pytest.approx(best.problem.X[short])
    assert np.linalg.norm(stops - starts, axis=1) == pytest.approx(best.xi[short] / best.norm_w)
    assert best.decision_function(stops) == pytest.approx(best.problem.y[short])
    assert parts(ax, "free")[0].get_xydata() == pytest.approx(best.problem.X[best.free])


def test_classes_differ_in_shape(ax):
    plot.solution(ax, solve(scenes.separable()))
    assert parts(ax, "class+1")[0].get_marker() != parts(ax, "class-1")[0].get_marker()


def test_labels_cover_neither_points_nor_each_other():
    ax = Figure((4, 3)).subplots()
    problem = scenes.separable()
    plot.solution(ax, solve(problem)).figure.draw_without_rendering()
    boxes = [Text.get_window_extent(text) for text in ax.texts if isinstance(text, Label)]
    assert len(boxes) == 5
    assert [box.count_contains(ax.transData.transform(problem.X)) for box in boxes] == [0] * 5
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 5


def test_very_unequal_features_are_not_drawn_as_if_to_scale(ax):
    problem = scenes.separable()
    plot.solution(ax, solve(problem.replace(X=problem.X * (1, 1000))))
    assert not parts(ax, "w")
    assert "axes on unequal scales" in key(ax)


@pytest.mark.parametrize("X", [[[-1], [0], [1]], [[-1, -1], [0, 0], [1, 1]], [[2, 2]] * 3])
def test_w_of_zero_has_no_boundary_and_says_so(ax, X):
    plot.solution(ax, solve(Problem(X, [1, -1, 1]))).figure.draw_without_rendering()
    assert not parts(ax, "boundary") + parts(ax, "w")
    assert "$w = 0$, $f(x) = 1$" in key(ax)


@pytest.mark.parametrize("method", ["auto", "soft_margin", "dual"])
def test_a_w_of_zero_is_told_from_a_tiny_one(method):
    xor = Problem([[0, 0.1], [1, 1.3], [0, 1.3], [1, 0.1]], [1, 1, -1, -1])
    assert constant(solve(xor, method))
    assert not constant(solve(scenes.separable().replace(C=1e-12), method))


def test_an_interval_of_b_shades_every_optimal_boundary(ax):
    best = solve(Problem([[1, 1], [-1, -1]], [1, -1], C=0.2))
    (shade,) = parts(plot.solution(ax, best), "intercepts")
    intercepts = -vertices(shade) @ best.w
    assert (intercepts.min(), intercepts.max()) == pytest.approx(best.b_interval)
    assert r"$b \in [-0.2, {0.2}]$" in key(ax)


def test_one_feature_is_drawn_as_the_graph_of_f(ax):
    best = solve(scenes.three_in_a_row(0.25))
    x, f = parts(plot.solution(ax, best), "f")[0].get_data()
    assert f == pytest.approx(best.w * x + best.b)
    lengths = [abs(end - start)[1] for start, end in parts(ax, "slack")[0].get_segments()]
    assert lengths == pytest.approx(best.xi[best.xi > 0])
    assert r"$b \in [0.5, {0.75}]$" in key(ax)


def test_regression_has_its_tube(ax):
    x = np.linspace(0, 6, 15)[:, None]
    best = solve(Problem(x, np.sin(x).ravel(), model="svr", epsilon=0.2))
    upper, lower = parts(plot.solution(ax, best), "margin")
    assert upper.get_ydata() - lower.get_ydata() == pytest.approx(0.4)
    lengths = [abs(end - start)[1] for start, end in parts(ax, "slack")[0].get_segments()]
    assert sum(lengths) == pytest.approx(best.xi.sum())


def test_more_features_are_refused_with_a_way_out(ax):
    with pytest.raises(InputError, match=r"plot\.margins"):
        plot.solution(ax, solve(Problem(np.eye(3), [1, 1, -1])))


@pytest.mark.parametrize(
    "changes", [{}, {"C": np.inf}, {"loss": "squared_hinge"}, {"model": "svr"}, {"model": "nu_svc"}], ids=str
)
def test_every_point_is_on_the_staircase(ax, changes):
    problem = scenes.blobs(1.0).replace(**changes)
    corners = parts(plot.margins(ax, solve(problem)), "staircase")[0].get_xydata()
    points = np.concatenate([line.get_xydata() for line in ax.lines if line.get_marker() != "None"])
    starts, ways = corners[:-1], np.diff(corners, axis=0)
    offsets = points[:, None] - starts
    along = np.clip((offsets * ways).sum(axis=2) / (ways**2).sum(axis=1), 0, 1)
    assert len(points) >= problem.n
    assert np.linalg.norm(offsets - along[..., None] * ways, axis=2).min(axis=1).max() < 1e-8


@pytest.mark.parametrize("exact", [False, True])
def test_the_box_shows_the_solvers_step(exact):
    problem = scenes.with_slack().replace(C=Fraction(1, 4), sample_weight=1 + np.arange(16) % 2)
    steps = [step for step, _ in zip(textbook_smo(problem, exact=exact), range(12), strict=False)]
    clipped = 0
    for index, step in enumerate(steps):
        ax = plot.smo_step(Figure().subplots(), problem, steps, index)
        pair = [step.first, step.second]
        feasible, after = (parts(ax, gid)[0].get_xydata() for gid in ("feasible", "after"))
        assert feasible[:, 1] == pytest.approx([float(step.low), float(step.high)])
        assert after[0] == pytest.approx(np.array(step.alpha, float)[pair])
        assert feasible @ problem.y[pair] == pytest.approx(after[0] @ problem.y[pair])
        assert parts(ax, "box")[0].get_xydata().max(axis=0) == pytest.approx(problem.bounds[pair])
        for cross in parts(ax, "unclipped"):
            assert cross.get_ydata() == pytest.approx([float(step.unclipped)])
            clipped += 1
    assert clipped


def test_a_hard_margins_box_is_open(ax):
    problem = scenes.separable()
    plot.smo_step(ax, problem, list(textbook_smo(problem)), 0).figure.draw_without_rendering()
    assert ax.viewLim.contains(*parts(ax, "after")[0].get_xydata()[0])
    assert not parts(ax, "H")


@pytest.mark.parametrize("problem", [scenes.with_slack(), scenes.separable()], ids=["soft", "hard"])
def test_convergence_ends_with_no_gap(ax, problem):
    steps = list(textbook_smo(problem))
    gap = parts(plot.convergence(ax, problem, steps), "gap")[0].get_ydata()
    assert len(gap) == len(steps)
    assert gap[-1] < 1e-7 < 1e-2 < np.nanmax(gap)


def test_the_spectrum_marks_only_truly_negative_eigenvalues(ax):
    plot.gram_spectrum(ax, Problem([[1], [2]], [-1, 1], kernel=svmqp.Sigmoid(1.0)))
    assert parts(ax, "negative")[0].get_ydata() == pytest.approx([-0.091], abs=5e-4)
    assert not parts(plot.gram_spectrum(Figure().subplots(), scenes.moons()), "negative")


def test_a_sweep_is_drawn_in_order(ax):
    path = [solve(scenes.blobs(C)) for C in (10.0, 0.1, 1.0)]
    C, width = plot.sweep(ax, path, show="width").lines[0].get_data()
    assert list(C) == [0.1, 1, 10]
    assert list(width) == [2 / path[k].norm_w for k in (1, 2, 0)]
    with pytest.raises(InputError, match="gamma"):
        plot.sweep(ax, path, over="gamma")


@pytest.mark.filterwarnings("ignore:Solver terminated early")
def test_an_audits_failing_rows_are_crossed(ax):
    from sklearn.svm import SVC

    problem = scenes.with_slack()
    report = svmqp.audit(
        SVC(kernel="linear", C=0.5, max_iter=3).fit(problem.X, problem.y), problem.X, problem.y
    )
    plot.failures(plot.solution(ax, solve(report.problem)), report)
    assert len(report.failing_rows)
    assert parts(ax, "failing")[0].get_xydata() == pytest.approx(problem.X[report.failing_rows])
