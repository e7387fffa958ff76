"""Students keep the keys that they were given. These copies of format 1 are never regenerated."""

from pathlib import Path

import pytest
import sympy as sp

from cogwork.checks.judging.judge import judge, judge_unseen
from cogwork.checks.keys import decode, read_key
from cogwork.checks.probing.packing import unpack
from cogwork.checks.probing.probe import probe, question
from cogwork.robots import Tree

FOLDER = Path(__file__).parent / "format_1"
n, c0, q1, k = sp.symbols("n c_0 q_1 k_L")


def reflected(J, b, k, e0, n, c0):
    return J / n**2, b / n**2, k / n**2, e0 / n - k * c0 / n**2


@pytest.mark.parametrize(
    ("exercise", "answers", "outcome"),
    [
        ("02-back-drive", {"J_by_hand": 1.118}, ("passed", "")),
        ("02-back-drive", {"J_by_hand": 0.3596}, ("wrong", "n for n²")),
        ("02-offset", {"e1_spring": k * (q1 - c0) / n**2}, ("passed", "")),
        ("02-whole-load", {"felt_at_motor": reflected}, ("passed", "")),
    ],
)
def test_a_stored_key_still_judges(exercise, answers, outcome):
    key = read_key(FOLDER / "02.key")["exercises"][exercise]
    verdict = judge(key, [probe(question(part), answers) for part in key["parts"]])
    assert (verdict.status, verdict.mistake) == outcome


@pytest.mark.parametrize(
    ("function", "passes"), [(reflected, True), (lambda *given: reflected(*given[:5], 0), False)]
)
def test_a_stored_hidden_test_still_judges(function, passes):
    unseen = decode((FOLDER / "02_unseen.txt").read_text(encoding="ascii"))
    seen = [probe(question(part), {"felt_at_motor": function}) for part in unseen["parts"]]
    assert judge_unseen(unseen, seen).passed == passes


def test_the_robots_in_a_stored_key_still_load():
    exercises = read_key(FOLDER / "08.key")["exercises"].values()
    cases = [
        case for e in exercises for part in e["parts"] for case in part["ask"].get("cases", ())
    ]
    trees = [value for case in cases for value in unpack(case) if isinstance(value, Tree)]
    assert trees and all(tree.I.shape == (len(tree), 6, 6) for tree in trees)
