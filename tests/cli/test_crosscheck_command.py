from pathlib import Path

import numpy as np
import pytest

import svmqp.crosscheck
from svmqp.crosscheck import CrossCheck, Route

THREE = "x,kind\n0,a\n1,a\n4,b\n6,b\n12,c\n"


def test_real_data_pass(svmqp_command):
    found = svmqp_command("crosscheck iris_pair --kernel rbf --json")
    assert found["ok"] and found["data"]["positive"] == "virginica"
    assert all(route.keys() >= {"method", "verdict", "objective", "b", "gap"} for route in found["routes"])


def test_text(svmqp_command):
    text = svmqp_command("crosscheck li_hang")
    assert all(part in text for part in ("x1, x2", "positive is 1", "hard_margin", "PASS"))
    assert "Witness" in svmqp_command("crosscheck xor --kernel linear", 1)


def test_pair_by_pair(svmqp_command):
    Path("three.csv").write_text(THREE)
    pairs = svmqp_command("crosscheck three.csv -C inf --json")["pairs"]
    assert [(pair["negative"], pair["positive"]) for pair in pairs] == [("a", "b"), ("a", "c"), ("b", "c")]
    assert [pair["routes"][0]["w"][0] for pair in pairs] == pytest.approx([2 / 3, 2 / 11, 2 / 6])
    gamma = 1 / np.var([0, 1, 4, 6, 12])
    assert svmqp_command("crosscheck three.csv --kernel rbf").count(f"gamma={gamma:.6g}") == 3


def test_one_failing_pair_fails_the_whole(svmqp_command):
    Path("three.csv").write_text(THREE + "5,c\n")
    text = svmqp_command("crosscheck three.csv -C inf", 1)
    assert "FAIL: 2 of 3 pairs pass; not c (positive) against b" in text


def test_inconclusive_has_its_own_status(svmqp_command, monkeypatch):
    skipped = (Route("smo", "skipped", "too large"),)
    monkeypatch.setattr(svmqp.crosscheck, "cross_check", lambda problem: CrossCheck(problem, skipped))
    assert "INCONCLUSIVE" in svmqp_command("crosscheck li_hang", 3)
