"""Every exercise of the course, against the practice key committed beside its master."""

import contextlib
import inspect
import re
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import sympy as sp

from cogwork.checks import Choice, Design, Equation, Expression, Function, Number, Written
from cogwork.checks.authoring.compiling import load_exercises
from cogwork.checks.authoring.slipping import Slipped
from cogwork.checks.judging.forms import form_key, judge_form
from cogwork.checks.judging.judge import judge, judge_part
from cogwork.checks.keys import KEY_FILE, read_key
from cogwork.checks.probing.probe import probe, question
from cogwork.checks.verdict import Status

SOLUTIONS = Path(__file__).resolve().parents[2] / "solutions"
EXERCISES = [
    (path.parent, exercise)
    for path in sorted(SOLUTIONS.glob("*/exercises.py"))
    for exercise in load_exercises(path)
]


@cache
def committed_key(folder):
    return read_key(folder / KEY_FILE)["exercises"]


def test_ids_are_unique_and_begin_with_their_lessons_number():
    ids = [exercise.id for _, exercise in EXERCISES]
    assert ids and len(ids) == len(set(ids))
    assert all(exercise.id[:2] == folder.name[:2] for folder, exercise in EXERCISES)


@pytest.mark.parametrize(("folder", "exercise"), EXERCISES, ids=[e.id for _, e in EXERCISES])
def test_exercise(folder, exercise, units):
    key = committed_key(folder)[exercise.id]
    assert len({key["nudge"].strip(), *key["steps"]} - {""}) == 3
    if isinstance(exercise, Written):
        assert len(key["checklist"]) >= 2
        return

    parts = key["parts"]
    assert [part["name"] for part in parts] == list(exercise.answers)
    assert judge(key, [probe(question(part), {}) for part in parts]).status is Status.UNTRIED
    hints = [mistake["hint"] for part in parts for mistake in part["mistakes"]]
    assert len(hints) >= 2, "an exercise needs two known mistakes"

    for part, answer in zip(parts, exercise.answers.values(), strict=True):
        name = part["name"]
        for form in [answer.right, *answer.also, *right_forms(answer, units)]:
            # An author's functions may lean on the library; the master's own may not.
            result = verdict(part, form, forbid=[])
            assert result.passed, f"{name} = {form!r}: {result.message}"
        for form in lazy_answers(answer):
            assert not verdict(part, form).passed, f"{name} = {form!r} passes"
        for mistake in answer.mistakes:
            result = verdict(part, mistake.answer, forbid=[])
            assert (result.status, result.mistake) == (Status.WRONG, mistake.name), name
            assert mistake.hint.strip() and mistake.hint in result.message
        for routine in getattr(answer, "forbid", ()):
            result = verdict(part, borrowing(routine, answer.right))
            assert result.mistake == "library call", f"{name} may call {routine}"
        if isinstance(answer, Number) and not isinstance(answer, Design):
            for text in [key["nudge"], *key["steps"], *hints]:
                assert not gives_away(text, answer.right), f"{name} is given away by: {text}"


@pytest.mark.parametrize(("folder", "exercise"), EXERCISES, ids=[e.id for _, e in EXERCISES])
def test_for_credit_a_mistake_looks_like_the_right_answer(folder, exercise):
    key = form_key({"exercises": committed_key(folder)})["exercises"][exercise.id]
    for part in key["parts"]:
        answer, ask = exercise.answers[part["name"]], question(part) | {"forbid": []}
        for form in [answer.right, *answer.also, *(each.answer for each in answer.mistakes)]:
            result = judge_form({"parts": [part]}, [probe(ask, {part["name"]: form})])
            assert result.status is Status.FORMED, f"{part['name']} = {form!r}: {result.message}"


def verdict(part, answer, **changes):
    return judge_part(part, probe(question(part) | changes, {part["name"]: answer}))


def right_forms(answer, units):
    match answer:
        case Number():
            yield from numeric_forms(np.array(answer.right, dtype=float), answer, units)
        case Equation():
            left, right = (
                getattr(answer.right, "lhs", answer.right),
                getattr(answer.right, "rhs", 0),
            )
            yield sp.Eq(right, left, evaluate=False)
            yield sp.Eq(sp.expand(-3 * (left - right)), 0, evaluate=False)
            yield sp.Eq(without_assumptions(left) / 7 + 1, without_assumptions(right) / 7 + 1)
        case Expression():
            is_array = np.ndim(answer.right) > 0
            right = sp.Matrix(answer.right) if is_array else sp.sympify(answer.right)
            spare = sp.Symbol("spare")
            yield right * (sp.sin(spare) ** 2 + sp.cos(spare) ** 2)
            yield without_assumptions(right).expand()
            if is_array:
                yield right.T.tolist() if 1 in right.shape else right.tolist()
        case Choice():
            yield from (answer.right.upper(), list(answer.right), f" ({answer.right}) ")
        case Function():
            yield lambda *arguments: as_lists(answer.right(*arguments))


def numeric_forms(right, answer, units):
    def each(convert):
        return np.array(np.frompyfunc(convert, 1, 1)(right), dtype=object).tolist()

    yield from (right, right.tolist(), each(np.float64), each(Fraction), each(sp.Rational))
    yield each(lambda value: float(f"{value:.{answer.digits}g}"))
    if right.ndim:
        yield sp.Matrix(right)
    if right.ndim == 1:
        yield from (right[None, :], right[:, None], tuple(right))
    quantity = units.Quantity(right, answer.unit)
    yield from (quantity, quantity.to_root_units())  # Pint's root unit of mass is the gram.
    for usual, other in [("rad/s", "rpm"), ("rad", "degree"), ("m", "mm")]:
        if quantity.units == units(usual).units:
            yield quantity.to(other)


def without_assumptions(expression):
    expression = sp.sympify(expression)
    return expression.xreplace({s: sp.Symbol(s.name) for s in expression.free_symbols})


def as_lists(result):
    if isinstance(result, tuple | list):
        return [as_lists(item) for item in result]
    return np.asarray(result).tolist()


def lazy_answers(answer):
    """Blank, zero and constant, less any that happens to be the answer."""
    yield from (..., None, "", float("nan"))
    match answer:
        case Function():
            yield from (lambda *_: 0, lambda *_: 1.0, lambda *_: None, parrot(answer.right))
        case Choice():
            yield answer.options
        case Equation():
            yield from (0, 1, sp.true, sp.Eq(0, 0, evaluate=False))
        case _:
            right = np.array(answer.right, dtype=object)
            constants = [np.full(right.shape, constant) for constant in (0, 1)]
            yield from (array for array in constants if not (right == array).all())


def parrot(function):
    """A function that is right once, and then repeats itself."""
    results = []

    def repeat(*arguments):
        results.append(results[0] if results else function(*arguments))
        return results[0]

    return repeat


def borrowing(routine, right):
    """A function that enters a forbidden routine, and gives the right result."""
    if inspect.ismodule(routine):
        own = [f for _, f in inspect.getmembers(routine, inspect.isfunction)]
        routine = next(f for f in own if f.__module__.startswith(routine.__name__))
    required = [
        parameter
        for parameter in inspect.signature(routine).parameters.values()
        if parameter.default is parameter.empty and "VAR" not in parameter.kind.name
    ]
    keywords = {p.name: 1.0 for p in required if p.kind is p.KEYWORD_ONLY}

    def borrower(*arguments):
        with contextlib.suppress(Exception):  # The routine need not like its arguments.
            routine(*[1.0] * (len(required) - len(keywords)), **keywords)
        return right(*arguments)

    return borrower


def gives_away(text, right):
    sizes = np.abs(np.array(right, dtype=float)).ravel()
    for number in re.findall(r"(?<![\w.])\d+(?:\.\d+)?", text):
        telling = "." in number or float(number) > 10  # A small integer may be a port or a power.
        if telling and np.isclose(float(number), sizes, rtol=5e-3, atol=0).any():
            return True
    return False


def test_the_search_for_a_given_away_number_finds_one():
    assert gives_away("You should get 0.0433.", -13 / 300)
    assert not gives_away("Port 2 turns 2π times, not 0.43.", [2, 13 / 300])


def test_no_hint_that_can_stand_beside_another_says_that_the_rest_is_right():
    claims = [
        mistake.hint
        for _, exercise in EXERCISES
        for answer in getattr(exercise, "answers", {}).values()
        for mistake in answer.mistakes
        if isinstance(mistake, Slipped) and re.search(r"\b(is|are) right\b|^Right\b", mistake.hint)
    ]
    assert claims == []
