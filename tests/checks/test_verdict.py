"""A verdict's fields, and how it is stored."""

import json
from dataclasses import asdict

import pytest

from cogwork.checks import Exercise, Mistake, Number
from cogwork.checks.authoring.compiling import compile_exercises
from cogwork.checks.judging.judge import judge
from cogwork.checks.probing.probe import probe, question
from cogwork.checks.verdict import Status, Verdict

ADVICE = "Write `b`, run that cell, then run this one."


def verdict_on(**answers):
    mistakes = [Mistake("bare", 3, "Square it."), Mistake("named", 5, "`b` is a square.")]
    exercise = Exercise("00-x", nudge="", a=Number(1), b=Number(9, mistakes=mistakes))
    key = compile_exercises([exercise]).practice["exercises"]["00-x"]
    return judge(key, [probe(question(part), answers) for part in key["parts"]])


def test_advice_is_shown_in_the_notebook_and_is_no_part_of_the_message():
    verdict = verdict_on(a=1)
    assert (verdict.message, verdict.advice) == ("Right so far: `a`.", ADVICE)
    assert verdict.text() == f"○ Not tried yet. Right so far: `a`.\n{ADVICE}"
    assert "run that cell" in verdict.html()


@pytest.mark.parametrize(
    ("b", "hint", "opening"),
    [(3, "Square it.", "`b`: Square"), (5, "`b` is a square.", "`b` is"), (-9, "", "`b` has")],
)
def test_the_answer_at_fault_is_named_once_and_the_hint_is_kept_apart(b, hint, opening):
    verdict = verdict_on(a=1, b=b)
    assert (verdict.hint, verdict.subject) == (hint, "b")
    assert verdict.message.startswith(f"Right so far: `a`.\n{opening}")


@pytest.mark.parametrize("answers", [{}, {"a": 1}, {"b": 3}, {"a": 1, "b": 9}])
def test_a_verdict_survives_storage(answers):
    verdict = verdict_on(**answers)
    stored = Verdict.from_stored(json.loads(json.dumps(asdict(verdict))))
    assert stored == verdict and stored.status is verdict.status


@pytest.mark.parametrize("before", [[], ["Right so far: `a`."]])
@pytest.mark.parametrize("after", [[], ["Your cell stopped."]])
def test_advice_is_taken_out_of_a_message_of_format_1(before, after):
    data = {"status": "untried", "message": "\n".join([*before, ADVICE, *after]), "mistake": ""}
    wanted = Verdict(Status.UNTRIED, "\n".join(before + after), hint=None, advice=ADVICE)
    assert Verdict.from_stored(data) == wanted
    assert Verdict.from_stored(asdict(wanted)) == wanted
