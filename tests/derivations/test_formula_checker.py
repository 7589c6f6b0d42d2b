import re
from fractions import Fraction
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import pytest
from typer.testing import CliRunner

import svmqp
from svmqp.cli import app
from svmqp.errors import InputError
from svmqp.symbolic.checker import check_formula
from svmqp.symbolic.evaluation import Evaluation
from svmqp.symbolic.examples import OPTIMA, feasible_points
from svmqp.symbolic.expression import Symbol
from svmqp.symbolic.normal_form import Normaliser
from svmqp.symbolic.reading import read_expression
from svmqp.symbolic.references import REFERENCES
from svmqp.symbolic.tex import MAX_LENGTH, UnreadableError


def read_spellings():
    for line in Path(__file__).with_name("spellings.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            name, *aliases = line[1:-1].split()
        elif line and not line.startswith("#"):
            yield name, aliases, *line.split(" ", 1)


SPELLINGS = list(read_spellings())


@pytest.mark.parametrize(("name", "aliases", "verdict", "latex"), SPELLINGS)
def test_spelling(name, aliases, verdict, latex):
    if verdict == "unreadable":
        with pytest.raises(UnreadableError) as error:
            check_formula(name, latex.replace("§", ""), aliases=aliases)
        assert error.value.position == latex.index("§")
        return
    report = check_formula(name, latex, aliases=aliases)
    assert report.verdict == verdict, report
    if verdict == "wrong":
        assert not np.array_equal(report.counterexample.yours, report.counterexample.right)
        assert report.extra and report.missing


def test_every_name_has_right_and_wrong_spellings():
    covered = {(name, verdict) for name, _, verdict, _ in SPELLINGS}
    assert covered >= {(name, verdict) for name in REFERENCES for verdict in ("right", "wrong")}


def test_a_counterexample_can_be_recomputed_from_what_it_shows():
    report = check_formula("dual-objective", r"\sum_i \alpha_i - \sum_{i,j} \alpha_i \alpha_j y_i y_j K_{ij}")
    at = report.counterexample.values
    w = sum(at[f"alpha_{k}"] * at[f"y_{k}"] * at[f"x_{k}"] for k in (1, 2))
    assert report.counterexample.yours == at["alpha_1"] + at["alpha_2"] - w @ w
    assert report.counterexample.right == at["alpha_1"] + at["alpha_2"] - w @ w / 2
    assert report.extra == "- sum_i sum_j alpha_i alpha_j y_i y_j K(x_i, x_j)"
    assert report.missing == "- 1/2 sum_i sum_j alpha_i alpha_j y_i y_j K(x_i, x_j)"


@pytest.mark.parametrize(
    ("name", "latex", "hint"),
    [
        ("smo-eta", "2 K_{12} - K_{11} - K_{22}", "--alias eta=-eta"),
        ("decision-function", r"w \cdot x - b", "--alias b=-b"),
        ("dual-objective", r"\frac12 \|w\|^2 - \sum_i \alpha_i", r"\min"),
    ],
)
def test_another_convention_is_named(name, latex, hint):
    assert hint in check_formula(name, latex).hint


def test_letters_taken_for_ours_are_reported():
    assert check_formula("intercept", r"y_s - x_s^T \beta").readings == "beta as w, x_s as x_j"


@pytest.mark.parametrize(("x", "y", "alpha", "b", "C"), OPTIMA)
def test_the_stock_optima_are_optimal(x, y, alpha, b, C):
    x, y, alpha, C = np.array(x), np.array(y), np.array([Fraction(a) for a in alpha]), Fraction(C)
    solution = svmqp.solve_exact(svmqp.Problem(x, y, C=C))
    w = (alpha * y) @ x
    assert list(w) == list(solution.w) and solution.b_interval == (b, b)
    assert alpha @ y == 0 and sum(alpha) - w @ w / 2 == solution.objective
    assert 0 < alpha[0] < C and min(alpha) >= 0 and max(alpha) <= C


def random_sum(random, bound=""):
    if bound and (len(bound) == 3 or random.random() < 0.7):
        shapes = [
            r"\alpha_{0} y_{0}",
            "y_{0}",
            r"\alpha_{0}",
            "K_{{{0}{1}}}",
            r"\delta_{{{0}{1}}}",
            "b",
            "y_1",
        ]
        return " ".join(random.choice(shapes).format(*random.choices(bound, k=2)) for _ in range(2))
    letter = random.choice("ijk")
    first, second = random_sum(random, bound + letter), random_sum(random, (bound + letter * 3)[:3])
    return rf"\sum_{letter} ({first} {random.choice('+-')} {second})"


def value_of_form(form, evaluation):
    total = 0
    for term, coefficient in form.items():
        for points in np.ndindex((len(evaluation.points),) * term.sums):
            indices, product = {f"#{k}": str(point + 1) for k, point in enumerate(points)}, coefficient
            for name, at in term.factors:
                if name == "x.x":
                    product *= np.dot(*(evaluation.value(Symbol("x", (k,)), indices) for k in at))
                else:
                    product *= evaluation.value(Symbol(name, at), indices)
            total += product
    return total


def test_the_normal_form_keeps_the_value():
    random = Random(1)
    evaluations = [Evaluation(example, {}) for example in islice(feasible_points(), 8, 11)]
    for _ in range(40):
        expression = read_expression(random_sum(random))
        form = Normaliser({}, balanced=True).form(expression)
        assert all(value_of_form(form, each) == each.value(expression, {}) for each in evaluations)


def test_balance_is_used_only_where_it_is_given():
    difference = read_expression(r"\sum_i \alpha_i y_i (b + 1)")
    assert Normaliser({}).form(difference) and not Normaliser({}, balanced=True).form(difference)


@pytest.mark.parametrize(
    ("latex", "message"),
    [
        ("b+" * MAX_LENGTH, "characters"),
        ("(" * 500 + "b" + ")" * 500, "nested"),
        ("{" * 500 + "b" + "}" * 500, "nested"),
        (r"\sum_i" * 500 + "b", "nested"),
        ("((((b^9)^9)^9)^9)^9", "operations"),
        ("9" * 3000, "operations"),
        ("b^{999999999}", "power"),
        ("b=" * 100 + "b", "sides"),
        ("__import__('os').getcwd()", "not expected"),
        ("", "ends too early"),
    ],
    ids=lambda text: text[:12],
)
def test_refusals(latex, message):
    with pytest.raises(UnreadableError, match=message):
        check_formula("intercept", latex)


def test_fuzzing_finds_no_crash():
    random = Random(0)
    split = [(name, re.findall(r"\\[a-zA-Z]+|\\.|.", latex)) for name, _, _, latex in SPELLINGS]
    soup = [piece for _, pieces in split for piece in pieces]
    verdicts = set()
    for _ in range(1200):
        name, pieces = random.choice(split)
        start = random.randrange(len(pieces))
        inserted = random.choices(soup, k=random.randrange(3))
        latex = "".join([*pieces[:start], *inserted, *pieces[start + random.randrange(3) :]])
        try:
            verdicts.add(str(check_formula(name, latex)).partition(":")[0])
        except UnreadableError as error:
            assert 0 <= error.position <= len(latex)
    assert verdicts >= {"right", "wrong"}


def test_bad_names_and_aliases():
    with pytest.raises(InputError, match="dual-objective"):
        check_formula("dual", "1")
    with pytest.raises(InputError, match="should look like"):
        check_formula("weights", "w", aliases=["t"])


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        (["weights", r"\sum_n a_n t_n x_n", "--alias", "t=y"], 0, "proved for all n and d"),
        (["weights", r"\sum_n \lambda_n t_n x_n", "--alias", r"t=y,\lambda=\alpha"], 0, "right"),
        (["dual-objective", r"-\frac12 \|\sum_i \alpha_i y_i x_i\|^2 + \sum_i \alpha_i"], 0, "right"),
        (["smo-eta", "K_{11} + K_{22}"], 1, "in place of  - 2 K(x_1, x_2)"),
        (["smo-eta", "K_{11} + [red]"], 2, "  K_{11} + [red]\n            ^"),
        (["smo-eta", r"\eta + 0/0"], 3, "undecided"),
        (["--list"], 0, "smo-b1"),
        ([], 2, "Give a name"),
    ],
)
def test_command(arguments, status, text):
    result = CliRunner().invoke(app, ["formula", *arguments])
    assert result.exit_code == status and text in result.output
