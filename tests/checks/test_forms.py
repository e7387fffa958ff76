"""A form key, and its verdicts, are the same whatever the right answer is."""

import pytest
import sympy as sp

from cogwork.checks import Array, Choice, Equation, Exercise, Expression, Function, Mistake, Number
from cogwork.checks.authoring.compiling import compile_exercises
from cogwork.checks.judging.forms import form_key, judge_form
from cogwork.checks.probing.probe import probe, question

a, b, c = sp.symbols("a b c")
INPUTS = {"inputs": [(1.0,), (2.0,)], "unseen": [(3.0,)]}
NO = [Mistake(letter, letter, "No.") for letter in "abc"]
# Two exercises of each kind, alike in form and in nothing else.
PAIRS = {
    "number": (Number(2, unit="m"), Number(5, unit="m", digits=5, mistakes=[Mistake("m", 1, "H")])),
    "array": (Array([1, 0]), Array([3, 4])),
    "expression": (Expression(a / b), Expression(c, mistakes=[Mistake("m", a, "H")])),
    "equation": (Equation(sp.Eq(a, b)), Equation(sp.Eq(c, 2))),
    "choice": (Choice("a", "abc", mistakes=NO[1:]), Choice("bc", "abc", mistakes=NO[:1])),
    "function": (Function(lambda v: v, **INPUTS), Function(lambda v: 7 / v, **INPUTS)),
}


def key_of(answer, remark=""):
    exercise = Exercise("00-x", nudge="Start small.", remark=remark, x=answer)
    return form_key(compile_exercises([exercise]).practice)


@pytest.mark.parametrize("kind", PAIRS)
def test_the_key_does_not_depend_on_the_answer(kind):
    assert key_of(PAIRS[kind][0], "So it is.") == key_of(PAIRS[kind][1])


@pytest.mark.parametrize(
    ("kind", "answer", "status", "name"),
    [
        *((kind, ..., "untried", "") for kind in PAIRS),
        ("number", -40, "formed", ""),
        ("number", (2, 5), "slip", "decimal comma"),
        ("number", float("nan"), "slip", "not finite"),
        ("array", [1, 2, 3], "slip", "wrong shape"),
        ("expression", sp.sqrt(-c), "formed", ""),
        ("expression", [a, b], "slip", "wrong shape"),
        ("expression", a / sp.S.Zero, "slip", "not finite"),
        ("equation", sp.Eq(c, 9), "formed", ""),
        ("equation", a - b, "formed", ""),
        ("equation", a == b, "slip", "== for Eq"),
        ("choice", "abc", "formed", ""),
        ("choice", "d", "slip", "not an option"),
        ("function", lambda v: 0, "formed", ""),
        ("function", lambda v: None if v else 1, "slip", "None"),
        ("function", lambda v: [v, v], "slip", "wrong shape"),
    ],
)
def test_only_form_is_judged(kind, answer, status, name):
    key = key_of(PAIRS[kind][0])["exercises"]["00-x"]
    verdict = judge_form(key, [probe(question(key["parts"][0]), {"x": answer})])
    assert (verdict.status, verdict.mistake) == (status, name)
    assert not verdict.passed
