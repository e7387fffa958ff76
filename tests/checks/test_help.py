"""What a stuck student is told: two slips at once, the place of a slip, and help in steps."""

from functools import partial

import pytest
import sympy as sp

from cogwork.checks import Exercise, Expression, Function, Number, slips
from cogwork.checks.authoring.compiling import compile_exercises
from cogwork.checks.judging.forms import form_key
from cogwork.checks.judging.judge import judge
from cogwork.checks.probing.probe import probe, question
from cogwork.checks.probing.rerunning import LocalBench
from cogwork.checks.repairs import closer

from .seat import seated

HOIST = "02-hoist"
LOAD = """def felt_at_motor(J, b, k, e0, n, c0):
    k1 = k / n**2
    return J / n**2, b / n**2, k1, e0 / n - k1 * c0"""


@pytest.fixture(scope="module")
def seat():
    with seated("02") as seat:
        yield seat


def felt(made):
    rotor = made.pick({"rotor left out": 0}, 0.013)
    return (rotor + 0.37 / made.pick({"n for n²": 7}, 7**2)) ** made.pick({"root": 0.5}, 1)


@pytest.mark.parametrize(
    ("value", "named"),
    [
        ((0.37 / 49) ** 0.5, {"Add it.", "No root."}),
        ((0.013 + 0.37 / 7) ** 0.5, {"Square it.", "No root."}),
        (0.37 / 7, {"Add it.", "Square it."}),
        (-0.37 / 49, {"Add it."}),
        (0.0311, set()),
    ],
)
def test_two_slips_are_both_named(value, named):
    hints = {"rotor left out": "Add it.", "n for n²": "Square it.", "root": "No root."}
    right, mistakes = slips(felt, hints)
    exercise = Exercise("01-felt", nudge="Think.", J=Number(right, mistakes=mistakes))
    key = compile_exercises([exercise]).practice["exercises"]["01-felt"]
    verdict = judge(key, [probe(question(key["parts"][0]), {"J": value})])
    assert not verdict.passed
    assert {hint for hint in hints.values() if hint in verdict.message} == named


@pytest.mark.parametrize(
    ("exercise", "source", "mistake", "place"),
    [
        ("02-back-drive", "J_by_hand = 0.53 + 1.2e-4 * 80**2", "wrong number", "line 1, at `0.53`"),
        ("02-back-drive", "n = 80\nJ_by_hand = 0.35 + 1.2e-4 * n**3", "wrong power", "line 2"),
        ("02-whole-load", LOAD.replace("b / n", "k / n"), "wrong variable", "line 3, at `k`"),
        ("02-offset", "e1_spring = kL * q1 - c0 / n**2", "misplaced brackets", "line 1"),
        ("02-back-drive", "J_by_hand = 1.181", "wrong number", "line 1, at `1.181`"),
        ("02-back-drive", "J_by_hand = 0.53 - 1.2e-4 * 80**2", "wrong number", "2. In line 1"),
    ],
)
def test_a_slip_that_nobody_listed_is_placed(seat, monkeypatch, exercise, source, mistake, place):
    monkeypatch.setattr("cogwork.checks.judging.search.SECONDS", 60)
    verdict = seat.attempt(exercise, source)
    assert (verdict["status"], verdict["mistake"]) == ("wrong", mistake)
    assert place in verdict["message"] and "0.35" not in verdict["message"]


def test_the_search_changes_no_variable_and_repeats_no_effect(seat, tmp_path):
    seat.go_to("02-back-drive")
    seat.run("tries = []")
    seat.run("tries.append(0.53)\nJ_by_hand = tries[-1] + 1.2e-4 * 80**2")
    assert seat.check("02-back-drive")["mistake"] == "wrong number"
    assert (seat.shell.user_ns["tries"], seat.shell.user_ns["J_by_hand"]) == (
        [0.53],
        pytest.approx(1.298),
    )

    log = tmp_path / "log"
    seat.run(f"def noted(x):\n    print(x, file=open({str(log)!r}, 'a'), flush=True)\n    return x")
    seat.run("J_by_hand = noted(0.53) + 1.2e-4 * 80**2")
    assert seat.check("02-back-drive")["status"] == "wrong"
    assert log.read_text() == "0.53\n"


def test_help_unfolds_as_failures_mount(seat):
    seat.attempt(HOIST, seat.solutions[HOIST])
    seat.run("tau_lift = 1")
    pages = [seat.run(f"check({HOIST!r})")[0].data["text/html"] for _ in range(7)]
    assert [page.count(" open>") for page in pages] == [0, 1, 1, 2, 2, 3, 3]
    assert all(page.count("<details") == 3 for page in pages)


def test_each_call_of_nudge_goes_a_step_further(seat):
    key = seat.keys["02-fan"]
    steps = [key["nudge"], *key["steps"]]
    for count in (1, 2, 3, 3):
        (shown,) = seat.run("from cogwork.checks import nudge\nnudge('02-fan')")
        assert [step for step in steps if step in shown.data["text/plain"]] == steps[:count]


def test_a_lesson_for_credit_has_only_the_first_step():
    exercise = Exercise("01-felt", nudge=["First.", "Second.", "It is near 3."], J=Number(3))
    handed_out = str(form_key(compile_exercises([exercise]).practice))
    assert "First." in handed_out and "Second." not in handed_out and "near" not in handed_out


@pytest.mark.parametrize(
    ("source", "mistake", "line"),
    [
        (
            "def f(xs):\n    y = 0\n    for x in xs:\n        y += x\n        return y",
            "misplaced",
            5,
        ),
        ("def f(xs):\n    y = 0\n    for x in xs[1:]:\n        y += x\n    return y", "wrong", 3),
        ("def f(xs):\n    y = 0\n    for x in xs:\n        y = x\n    return y", "wrong assign", 4),
    ],
)
def test_a_slip_in_a_loop_is_placed(monkeypatch, source, mistake, line):
    monkeypatch.setattr("cogwork.checks.judging.search.SECONDS", 60)
    total = Function(lambda xs: sum(xs), inputs=lambda rng: (rng.uniform(1, 2, 4),))
    exercise = Exercise("01-sum", nudge="Add.", f=total)
    key = compile_exercises([exercise]).practice["exercises"]["01-sum"]
    names = {"_ih": [source]}
    exec(source, names)
    seen = [probe(question(key["parts"][0]), names)]
    verdict = judge(key, seen, partial(closer, LocalBench(names), key))
    assert verdict.mistake.startswith(mistake) and f"In line {line}" in verdict.message


def test_a_number_in_the_place_of_a_symbol_is_named():
    m, g = sp.symbols("m g", positive=True)
    exercise = Exercise("01-weight", nudge="Weigh.", F=Expression(sp.Matrix([0, m * g + m])))
    key = compile_exercises([exercise]).practice["exercises"]["01-weight"]
    seen = probe(question(key["parts"][0]), {"g": g, "F": sp.Matrix([0, m * 9.81 + m])})
    assert "does not depend on `g`, and should" in judge(key, [seen]).message
