"""The gallery builds, and its figures show what their captions say."""

import logging
import re
from pathlib import Path
from xml.etree import ElementTree

import cvxpy as cp
import numpy as np
import pytest
from PIL import Image
from sklearn.linear_model import LogisticRegression

from svmqp import RBF, ConvergenceError, InputError, Problem, gallery, plot, solve
from svmqp.formulations import enclosing_ball, l1_penalty, smooth_losses
from svmqp.gallery import relatives, scenes
from svmqp.plot.fonts import chinese_fonts

FOLDER = Path(__file__).parents[2] / "figures"


def drawn(name):
    with plot.style():
        return gallery.FIGURES[name]()


@pytest.mark.filterwarnings("error::UserWarning")  # a missing glyph, or a layout that collapsed
@pytest.mark.parametrize("name", gallery.FIGURES)
def test_each_figure_builds_as_vectors_without_complaint(name, tmp_path, caplog):
    with caplog.at_level(logging.WARNING):
        paths = gallery.build(
            name, tmp_path, form="svg", style="slides", lang="zh" if chinese_fonts() else "en"
        )
    assert not caplog.records
    for path in paths:
        assert (FOLDER / path.name).exists()
        if path.suffix == ".svg":
            tags = {element.tag.rpartition("}")[2] for element in ElementTree.parse(path).iter()}
            assert "path" in tags
            assert "image" not in tags
        else:
            assert Image.open(path).n_frames == len(paths) - 1
    sizes = {re.search(r'viewBox="[^"]*"', p.read_text("utf-8"))[0] for p in paths if p.suffix == ".svg"}
    assert len(sizes) == 1


def test_the_index_is_current():
    assert len(gallery.FIGURES) == 27
    assert (FOLDER / "README.md").read_text("utf-8") == "\n\n".join(gallery.index()) + "\n"


def test_frames_share_their_axes_and_end_at_the_optimum():
    frames = drawn("smo-frames")
    assert len({(ax.get_position().bounds, ax.axis()) for frame in frames for ax in frame.axes}) == 2
    last = frames[-1].axes[0]
    assert last.get_title("left").split("W")[1] == last.get_xlabel().split("W")[1]


def test_the_formulas_in_the_boxes_give_the_solvers_ends():
    for ax in drawn("smo-boxes").axes:
        (old,) = (line.get_xydata()[0] for line in ax.lines if line.get_markerfacecolor() == "white")
        (feasible,) = (line for line in ax.lines if line.get_gid() == "feasible")
        values = {"C": 1, "0": 0, r"\alpha_1": old[0], r"\alpha_2": old[1]}
        for name, end in zip("LH", feasible.get_ydata(), strict=True):
            (formula,) = (text.get_text() for text in ax.texts if text.get_gid() == name)
            terms = ["+", *formula.strip("$").split()[2:]]
            signed = zip(terms[::2], terms[1::2], strict=True)
            assert sum(float(sign + "1") * values[term] for sign, term in signed) == pytest.approx(end)


def test_the_slack_figure_has_every_kind_of_point():
    assert len(set(solve(scenes.with_slack()).points.kind)) == 5


def test_the_sweeps_have_the_shapes_that_their_captions_claim():
    width, errors = (ax.lines[0].get_ydata() for ax in drawn("c-sweep").axes[-2:])
    assert np.diff(width).max() < 1e-9
    assert np.diff(errors).max() > 0
    count = drawn("gamma-sweep").axes[-1].lines[0].get_ydata()
    assert min(count[0], count[-1]) > 3 * min(count)


def test_logistic_loss_agrees_with_scikit_learn():
    problem = scenes.blobs(2.0)
    peer = LogisticRegression(C=2.0, tol=1e-10).fit(problem.X, problem.y)
    w, b = relatives.smooth_fit(problem, "logistic")
    assert [*w, b] == pytest.approx([*peer.coef_[0], *peer.intercept_], abs=1e-4)


def test_exponential_loss_on_two_points():
    (w,), b = relatives.smooth_fit(Problem([[1], [-1]], [1, -1]), "exponential")
    assert (w, b) == pytest.approx((2 * np.exp(-w), 0), abs=1e-5)


def test_the_l1_penalty_need_not_give_a_zero():
    assert relatives.l1_fit(scenes.labelled([(1, 0), (0, 1)], [(0, 0)], 100.0)) == pytest.approx([2, 2])


def test_the_ball_of_an_obtuse_triangle_stands_on_its_longest_side():
    centre, radius = relatives.smallest_ball(scenes.labelled([(0, 0), (4, 0)], [(1, 1)]))
    assert (*centre, radius) == pytest.approx((2, 0, 2), abs=1e-4)


def test_the_ball_in_a_kernels_space():
    ball = enclosing_ball.build(Problem([[0], [1]], [1, -1], kernel=RBF(1.0)))
    assert ball.program.solve(cp.CLARABEL) == pytest.approx(np.sqrt(2 - 2 / np.e) / 2)


@pytest.mark.parametrize(
    "fit",
    [relatives.l1_fit, relatives.smallest_ball, lambda problem: relatives.smooth_fit(problem, "logistic")],
)
def test_a_wrong_answer_is_not_drawn(fit, monkeypatch):
    right = relatives.solved
    monkeypatch.setattr(relatives, "solved", lambda f: {name: 1.01 * v for name, v in right(f).items()})
    with pytest.raises(ConvergenceError):
        fit(scenes.blobs(1.0))


@pytest.mark.parametrize(
    "build", [l1_penalty.build, lambda problem: smooth_losses.build(problem, "logistic")]
)
def test_the_relatives_need_a_finite_C(build):
    with pytest.raises(InputError, match="finite C"):
        build(scenes.separable())
