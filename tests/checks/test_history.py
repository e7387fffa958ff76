"""A slip in a cell's source is blamed only on the answer that it feeds."""

import ast
from contextlib import suppress

import pytest

from cogwork.checks import Exercise, Function, Number
from cogwork.checks.authoring.compiling import compile_exercises
from cogwork.checks.judging.forms import form_key, judge_form
from cogwork.checks.judging.judge import judge
from cogwork.checks.probing.probe import probe, question

PRACTICE = compile_exercises(
    [
        Exercise("00-x", nudge="", x=Number(7.77)),
        Exercise("00-f", nudge="", f=Function(lambda n: 7.77 * n, inputs=[(3,)], unseen=[(4,)])),
    ]
).practice


def verdicts(*cells):
    """In practice and for credit, the verdict on the function f if there is one, or else on x."""
    namespace = {"_ih": list(cells)}
    for cell in cells:
        with suppress(Exception):
            exec(cell, namespace)
    exercise = "00-f" if "f" in namespace else "00-x"
    keys = [key["exercises"][exercise] for key in (PRACTICE, form_key(PRACTICE))]
    seen = [[probe(question(part), namespace) for part in key["parts"]] for key in keys]
    return judge(keys[0], seen[0]), judge_form(keys[1], seen[1])


@pytest.mark.parametrize(
    "cell",
    [
        "x = 6^2",
        "x: float = 6.0^2",
        "x = ...\nn = 6^2\nm = n\nx = 1 / m",
        "x, y = 6^2, 1",
        "n = 6^2\nx = n\nn = 5",
        "x = 6^2\nx /= 2",
        "x = 1\nx *= 6^2",
        "import numpy as np\nM = np.zeros(2)\nM[0] = 6^2\nx = M[..., 0]",
        "terms = []\nfor n in (2, 3):\n    terms.append(n^2)\nx = sum(terms)",
        "x = n = 0\nfor _ in range(2):\n    x += n\n    n = 6^2",
        "x = 1\nif 6^2 < 9:\n    x = 2",
        "try:\n    x = 1 / 0\nexcept ZeroDivisionError:\n    x = 6^2",
        "def square(n):\n    return n^2\nx = square(6)",
        "square = lambda n: n^2\nx = square(6)",
        "class Gear:\n    def square(self):\n        return 6^2\nx = Gear().square()",
        "def f(n):\n    m = n^2\n    return m",
        "def f(n):\n    return square(n)\ndef square(n):\n    return n^2",
        "def f(n, k=10^3):\n    return n * k",
        "def f(n):\n    def inner():\n        return m\n    m = n^2\n    return inner()",
    ],
)
def test_a_caret_that_feeds_the_answer_is_blamed(cell):
    assert [verdict.mistake for verdict in verdicts(cell)] == ["^ for **"] * 2


@pytest.mark.parametrize(
    "cells",
    [
        ["y = 6^2\nx = 5"],
        ["x = 5\nprint(x^2)\nassert x^2"],
        ["x = 5  # kg m^2\nunit = 'm^2'"],
        ["x, y = 5, 6^2"],
        ["x = 6^2\nx = 5"],
        ["n = 5\nx = n\nn = n^2"],
        ["x = 5\ny = x^2.0"],
        ["import math\nx = math.sqrt(25)\nmath.sqrt(6^2)"],
        ["n = 6^2\nx = sum(n for n in (2, 3))"],
        ["def unused(n):\n    x = n^2\n    return x\nx = 5"],
        ["x = 5 * ((1 > 0) ^ (2 < 0))"],
        ["x = 5 * len({1, 2} ^ {2})"],
        ["left, right = True, False", "x = 5 * (left ^ right)"],
        ["import numpy as np\nm = np.arange(6) > 0", "x = (m[:-1] ^ m[1:]).sum() * 5"],
        ["x = 6^2", "x: float = 5"],
        ["x = 6^2", "from math import pi as x"],
        ["x = 5", "x == 0,05"],
        ["n = 6^2\ndef f(n):\n    return n"],
        ["def f(n):\n    print(n^2)\n    spare = n^3\n    return n"],
        ["def f(n):\n    a = n > 0\n    b = n > 9\n    return n if a ^ b else 0"],
        ["m = 6^2\ndef f(n):\n    m = n\n    return m"],
    ],
)
def test_a_slip_elsewhere_is_not_blamed(cells):
    assert [verdict.status for verdict in verdicts(*cells)] == ["wrong", "formed"]


@pytest.mark.parametrize(
    ("cell", "mistake"),
    [
        ("x = 0,05", "decimal comma"),
        ("x = 0,05 kg", "decimal comma"),
        ("é = 'é'; J = 0,05\nx = 2 * J", "decimal comma"),
        ("def g(n):\n    return 0,05 * n\nx = g(1)", "decimal comma"),
        ("y = 0,05\nx = 5", "error in cell"),
        ("x = 5 kg  # 1,000 grams is 1", "error in cell"),
        ("y = 6.0^2\nx = 5", "error in cell"),
    ],
)
def test_a_cell_that_fails_is_blamed_for_a_comma_only_if_it_feeds_the_answer(cell, mistake):
    assert [verdict.mistake for verdict in verdicts(cell)] == [mistake] * 2


def test_a_cell_too_deep_to_follow_is_still_judged():
    assert verdicts("y = 6^2\nx = 7.77" + " + 0" * 900)[0].passed


def test_a_long_history_is_parsed_once(monkeypatch):
    cells = ["x = 5", *(f"y{i} = x + {i}" for i in range(500))]
    verdicts(*cells)
    parsed, parse = set(), ast.parse
    monkeypatch.setattr(
        ast,
        "parse",
        lambda source, *rest, **more: parsed.add(source) or parse(source, *rest, **more),
    )
    verdicts(*cells)
    assert parsed == {"x = 5"}
