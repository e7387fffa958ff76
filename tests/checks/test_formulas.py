"""An equation travels as a formula, and only one that states the relation passes."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from cogwork.checks import Equation
from cogwork.checks.judging import formulas
from cogwork.checks.judging.judge import judge
from cogwork.checks.probing.probe import question
from cogwork.checks.probing.symbolic import formula_of

a, b = sp.symbols("a b")
A, B = ["symbol", "a", "a"], ["symbol", "b", "b"]
UNARY = "sin cos tan cot sec csc asin acos atan acot sinh cosh tanh coth asinh atanh exp log"
UNARY += " sqrt Abs sign floor ceiling re im conjugate Heaviside"
FORMULAS = [getattr(sp, name)(a) for name in UNARY.split()] + [
    sp.acosh(b),
    sp.atan2(a, -b) + sp.Mod(b, a),
    sp.Max(a, b, 1) - sp.Min(a, b) / 3,
    sp.pi * a**b - sp.sqrt(2) * sp.E + sp.gamma(sp.Rational(1, 3)),
    sp.Piecewise((a, (a > 1) | (b <= 0)), (b, (a < 1) & (b >= 1) & sp.Ne(a, b)), (0, True)),
]


@pytest.fixture(scope="module")
def law(checker):
    return checker(Equation(sp.Eq(a, 3 * b)))


def sent(law, steps):
    return judge(law.key, [{"value": steps, "bare": False, "names": {}, "uses": {}}])


@pytest.mark.parametrize("expression", FORMULAS, ids=str)
def test_the_evaluator_agrees_with_sympy(expression):
    got = formulas.calculate(formula_of(expression), {"a": np.array(0.3), "b": np.array(1.7)})
    assert got == pytest.approx(float(expression.subs({a: 0.3, b: 1.7})), rel=1e-12)


def test_the_question_holds_nothing_of_the_relation(law):
    assert question(law.key["parts"][0]) == {"name": "x", "kind": "equation"}


def test_residuals_in_place_of_a_formula_earn_nothing(law):
    count = len(law.key["parts"][0]["ask"]["points"]["a"])
    assert not sent(law, [0.0] * 4 + [1.0] * (count - 4)).passed
    assert sent(law, [A, ["number", -3], B, ["Mul", 2], ["Add", 2]]).passed


def test_a_formula_that_is_only_steep_or_erratic_states_no_relation(law):
    for rate in (-60, -20, 20, 60):
        assert not law(sp.Eq(sp.exp(rate * a), 0, evaluate=False)).passed
    for seed in range(1000, 1300):
        assert not sent(law, formula_of(sp.exp(300 * sp.sin(seed * a)))).passed


STEPS = st.sampled_from([A, B, ["number", 0], ["number", None], ["number", 10**400], [], "ab"])
STEPS |= st.tuples(st.sampled_from([*formulas.OPERATIONS, "eval"]), st.integers(-1, 3)).map(list)


@given(st.lists(STEPS, max_size=6))
def test_any_steps_get_a_verdict(law, steps):
    assert not sent(law, steps).passed


def test_the_limits_are_named(law):
    assert "over 10,000" in sent(law, [A] * 10_001 + [["Add", 10_001]]).message
    assert "over 60 symbols" in law(sp.Eq(a, sum(sp.symbols("c:61")))).message
    assert "`erf`" in law(sp.Eq(a, sp.erf(b))).message
    assert law((0, 5 * a)).mistake == "decimal comma"
