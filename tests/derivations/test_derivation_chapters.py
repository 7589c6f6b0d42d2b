import math
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from typer.testing import CliRunner

import svmqp
from svmqp.cli import app
from svmqp.derivations import NAMES, chapter
from svmqp.derivations.cases import Solved
from svmqp.derivations.steps import DerivationError, Identity, Lemma, Let, Table
from svmqp.symbolic.notes import check_notes
from svmqp.symbolic.references import REFERENCES

RENDERED = Path(__file__).parents[2] / "derivations"


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def test_the_rendered_chapters_are_not_stale(tmp_path):
    assert CliRunner().invoke(app, ["derive", "--out", str(tmp_path)]).exit_code == 0
    assert contents(RENDERED) == contents(tmp_path), "run `svmqp derive` and commit the result"


def test_one_chapter_and_the_list(tmp_path):
    assert CliRunner().invoke(app, ["derive", "margins", "--out", str(tmp_path)]).exit_code == 0
    assert set(contents(tmp_path)) == {"margins.md", "margins.tex"}
    assert [
        line.split()[0] for line in CliRunner().invoke(app, ["derive", "--list"]).output.splitlines()
    ] == [*NAMES]
    assert CliRunner().invoke(app, ["derive", "margin", "--out", str(tmp_path)]).exit_code == 2


def test_only_its_own_files_are_replaced(tmp_path):
    command = ["derive", "margins", "--out", str(tmp_path)]
    (tmp_path / "margins.tex").write_text("My notes")
    assert CliRunner().invoke(app, command).exit_code == 2
    assert contents(tmp_path) == {"margins.tex": "My notes"}
    (tmp_path / "margins.tex").unlink()
    assert [CliRunner().invoke(app, command).exit_code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("margins", r"z = x - \frac{f(x)}{\|w\|^2}", r"z = x - \frac{f(x)}{\|w\|}"),
        ("hard-margin-dual", r"L = \frac{1}{2} \|w\|^2", r"L = \|w\|^2"),
        ("hard-margin-dual", r"\alpha_j y_i y_j", r"\alpha_j y_i y_i"),
        ("worked-example", "b = -2", "b = 2"),
        ("hinge-loss", r"A_1 \le A_2, ", r"A_1 \ge A_2, "),
        ("soft-margin-dual", r"- 1 + \xi_i \right)", r"- 1 - \xi_i \right)"),
        ("soft-margin-dual", r"m_i \le 1, ", r"m_i \lt 1, "),
        ("duality-gap", r"(C_i - \alpha_i) \xi_i", r"C_i \xi_i"),
        ("kernels", r"= 2 \gamma \sum_i \sum_j", r"= \gamma \sum_i \sum_j"),
        ("smo", "K_{22} - 2 K_{12}", "K_{22} + 2 K_{12}"),
        ("smo", r"\max(0, \alpha_2 - \alpha_1)", r"\max(0, \alpha_1 - \alpha_2)"),
        ("claims", "e = 2", "e = 1"),
    ],
)
def test_a_slip_is_caught(name, right, wrong):
    steps = list(chapter(name).steps)
    k = next(k for k, step in enumerate(steps) if right in getattr(step, "latex", ""))
    steps[k] = replace(steps[k], latex=steps[k].latex.replace(right, wrong))
    with pytest.raises(DerivationError):
        list(replace(chapter(name), steps=steps).checked_blocks())


def corrupted(step):
    if isinstance(step, Table):
        return replace(step, rows=[*step.rows[:-1], step.rows[-1] + "1"])
    *before, sign, last = re.split(r"(?<![{i])(=|\\le\b|\\ge\b|\\lt\b)", step.latex)
    if isinstance(step, Identity):
        return replace(step, latex=f"{''.join(before)} = 1 + {last}")
    opposite = {"=": r"\ne", r"\le": r"\gt", r"\ge": r"\lt", r"\lt": r"\ge"}[sign]
    return replace(step, latex=f"{''.join(before)} {opposite} {last}")


@pytest.mark.parametrize("name", NAMES)
def test_every_check_can_fail(name):
    for k, step in enumerate(chapter(name).steps):
        if not isinstance(step, str | Let):
            assert not corrupted(step).holds(chapter(name).definitions(k)), step


def test_a_lemma_is_not_proved_from_nothing():
    assert not Lemma(r"a \lt 0, a \gt 0 \implies a = 7").holds({})
    assert not Lemma("a / a = 1").holds({}) and Lemma("a / a = 1", r"a \ne 0").holds({})
    assert not Lemma(r"a = 1 \iff a^2 = 1").holds({})


@pytest.mark.parametrize("suffix", ["md", "tex"])
def test_the_formula_checker_agrees_with_the_derivations(suffix):
    texts = [(RENDERED / f"{name}.{suffix}").read_text(encoding="utf-8") for name in NAMES]
    findings = [finding for text in texts for finding in check_notes(text, markdown=suffix == "md")]
    assert {(finding.name, finding.verdict) for finding in findings} == {
        (name, "right") for name in REFERENCES
    }


def test_the_code_in_the_catalogue_gives_what_is_printed():
    for step in chapter("claims").steps:
        if isinstance(step, Solved):
            code, _, note = (block.content for block in step.blocks())
            names = {"math": math, "svmqp": svmqp, "Fraction": Fraction}
            exec(code.replace("\nsvmqp", "\nsolution = svmqp"), names)
            assert f"w = ({', '.join(map(str, names['solution'].w))})" in note
