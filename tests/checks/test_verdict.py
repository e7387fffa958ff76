"""A verdict's fields, and how it is stored."""

import json
import re
from dataclasses import asdict
from pathlib import Path

import pytest

from cogwork import checks
from cogwork.checks import Exercise, Mistake, Number
from cogwork.checks.authoring.compiling import compile_exercises
from cogwork.checks.judging.judge import judge
from cogwork.checks.probing.probe import probe, question
from cogwork.checks.probing.reading import SLIP_NAMES
from cogwork.checks.verdict import Status, Verdict

ADVICE = "Write `b`, run that cell, then run this one."


def verdict_on(**answers):
    mistakes = [Mistake("bare", 3, "Square it."), Mistake("named", 5, "`b` is a square.")]
    exercise = Exercise("00-x", nudge="", a=Number(1), b=Number(9, mistakes=mistakes))
    key = compile_exercises([exercise]).practice["exercises"]["00-x"]
    return judge(key, [probe(question(part), answers) for part in key["parts"]])


def test_advice_is_shown_in_the_notebook_and_is_no_part_of_the_message():
    verdict = verdict_on(a=1)
    assert (verdict.message, verdict.right, verdict.advice) == ("", ("a",), ADVICE)
    assert verdict.text() == f"○ Not tried yet. Right so far: `a`.\n{ADVICE}"
    assert "run that cell" in verdict.html()


@pytest.mark.parametrize(
    ("b", "hint", "opening"),
    [(3, "Square it.", "`b`: Square"), (5, "`b` is a square.", "`b` is"), (-9, "", "`b` has")],
)
def test_the_answer_at_fault_is_named_once_and_the_hint_is_kept_apart(b, hint, opening):
    verdict = verdict_on(a=1, b=b)
    assert (verdict.hint, verdict.subject) == (hint, "b")
    assert verdict.body.startswith(f"Right so far: `a`.\n{opening}")


@pytest.mark.parametrize("answers", [{}, {"a": 1}, {"b": 3}, {"a": 1, "b": 9}])
def test_a_verdict_survives_storage(answers):
    verdict = verdict_on(**answers)
    stored = Verdict.from_stored(json.loads(json.dumps(asdict(verdict))))
    assert stored == verdict and stored.status is verdict.status


@pytest.mark.parametrize("before", [[], ["Right so far: `a`."]])
@pytest.mark.parametrize("after", [[], ["Your cell stopped."]])
def test_advice_is_taken_out_of_a_message_of_format_1(before, after):
    data = {"status": "untried", "message": "\n".join([*before, ADVICE, *after]), "mistake": ""}
    wanted = Verdict(
        Status.UNTRIED, "".join(after), hint=None, advice=ADVICE, right=("a",) * len(before)
    )
    assert Verdict.from_stored(data) == wanted
    assert Verdict.from_stored(asdict(wanted)) == wanted


def test_an_earlier_message_loses_what_only_the_notebook_should_say():
    said = "`c` has no value: its cell stopped with an error, or set it back to `...`."
    message = f"Right so far: `a`, `b_2`.\n{said} Mend that cell and run it again.\nMore."
    verdict = Verdict.from_stored({"status": "slip", "message": message, "hint": ""})
    assert (verdict.right, verdict.message) == (("a", "b_2"), f"{said}\nMore.")


@pytest.mark.parametrize("cell", ["b = 1 / 0", "b = (9"])
def test_only_the_notebook_says_to_run_a_cell_again(cell):
    verdict = verdict_on(a=1, _ih=[cell])
    assert "run it again" in verdict.text()
    assert "again" not in verdict.message and "so far" not in verdict.message


def test_every_slip_is_listed_by_name():
    sources = [path.read_text("utf-8") for path in Path(checks.__file__).parent.rglob("*.py")]
    assert set(re.findall(r'\bSlip\(\s*"([^"]+)"', "".join(sources))) == SLIP_NAMES
