"""The judge takes anything from the probe, and the compiler refuses what would misjudge."""

import subprocess
import sys

import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from cogwork.checks import Choice, Equation, Expression, Function, Mistake, Number
from cogwork.checks.authoring.compiling import DefinitionError
from cogwork.checks.judging.judge import judge, judge_unseen
from cogwork.checks.probing.probe import probe, question

a, b = sp.symbols("a b")
ANSWERS = {
    "number": Number(7.31),
    "expression": Expression(a / b),
    "equation": Equation(sp.Eq(a, 3 * b)),
    "function": Function(lambda v: 7.31 * v, inputs=[(1.0,), (2.0,)], unseen=[(3.0,)]),
    "choice": Choice("a", "ab", mistakes=[Mistake("b", "b", "No.")]),
}
FIELDS = st.sampled_from(["value", "slip", "name", "text", "uses", "names", "bare", "comma"])
junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("xyz\ud800", max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(FIELDS, inner, max_size=3),
    max_leaves=8,
)


@pytest.fixture(scope="module", params=ANSWERS)
def honest(request, checker):
    """A key, and what the probe sees of its right answer."""
    answer = ANSWERS[request.param]
    key = checker(answer).key
    return key, probe(question(key["parts"][0]), {"x": answer.right})


@given(junk, FIELDS)
def test_any_probe_data_gets_a_verdict_that_can_be_shown(honest, data, field):
    key, seen = honest
    for judging in (judge, judge_unseen):
        assert not judging(key, data).passed
        assert not judging(key, [seen | {"value": data}]).passed
        assert judging(key, [seen | {field: data}]).html().encode()


def test_data_that_is_cut_short_too_deep_or_too_long_never_passes(honest):
    key, seen = honest
    assert judge(key, [seen]).passed
    deep = []
    for _ in range(5000):
        deep = [deep]
    shorter = seen["value"][:-1] if isinstance(seen["value"], list) else []
    for data in (
        [],
        [seen, seen],
        [seen | {"value": shorter}],
        [seen | {"value": deep}],
        [seen | {"value": 10**400}],
        [{"slip": {"name": deep, "text": deep}}],
        [{"slip": {"name": "x", "text": "x" * 10**6}}],
    ):
        verdict = judge(key, data)
        assert not verdict.passed and len(verdict.message) < 2000


def test_the_probe_is_not_told_the_answer(checker):
    assert "7.31" not in str(question(checker(ANSWERS["function"]).key["parts"][0]))


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (Number(2 / 1**2, mistakes=[Mistake("n for n²", 2 / 1, "")]), "choose other numbers"),
        (Number(1, mistakes=[Mistake("p", 2, "P"), Mistake("q", 2, "Q")]), "its own hint"),
        (Number(1, also=[2]), "would be refused"),
        (Number(float("nan")), "not finite"),
        (Choice("a", "ab"), "has no hint"),
        (Function(abs, inputs=[(1,)]), "unseen"),
        (Equation(sp.Eq(a**2, b**2)), "linear in none"),
        (2.0, "no kind of answer"),
    ],
)
def test_a_definition_that_would_misjudge_is_refused(checker, answer, complaint):
    with pytest.raises(DefinitionError, match=complaint):
        checker(answer)


def test_checking_a_number_does_not_import_sympy():
    program = """
import sys
from cogwork.checks import Exercise, Number
from cogwork.checks.authoring.compiling import compile_exercises
from cogwork.checks.judging.judge import judge
from cogwork.checks.probing.probe import probe, question

key = compile_exercises([Exercise("00-x", nudge="", x=Number(2))]).practice["exercises"]["00-x"]
assert judge(key, [probe(question(key["parts"][0]), {"x": 2})]).passed
assert "sympy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
