"""What a reader meets in a page, beyond the verdict on a right or a wrong answer."""

import random

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from cogwork.checks.keys import KEY_FILE, read_key
from cogwork.course.book.plans import plan_of
from cogwork.inpage.lesson import END
from cogwork.inpage.needs import steps_for

ENERGY = "T_ride = 0.5 * 80 * (25 / 3.6) ** 2"


@pytest.mark.parametrize(
    ("source", "status", "said"),
    [
        (ENERGY, "passed", "Right."),
        (f"  m = 1\r\n  {ENERGY}\r\n", "passed", "Right."),
        (f"{ENERGY}\n1 / 0", "passed", "Right."),
        ("T_ride = ...", "untried", "Write `T_ride`, then check."),
        ("T_ride = 40 * (25 / 3.6)^2", "slip", "is written with `^`"),
        ("T_ride = 1929,05", "slip", "comma"),
        ("v = 7\nT_ride = mass * v", "slip", "NameError in line 2, where `mass` is not defined"),
        ("\n\nT_ride = (1 +", "slip", "SyntaxError in line 3.\nMend it, and check again."),
        ("t_ride = 1929", "slip", "If that is your answer, name it `T_ride`"),
        ("v = 25 / 3.6\nT_ride = 0.5 * 80 * v**3", "wrong", "In line 2, at `"),
        ("exit()\nT_ride = 1", "slip", "in line 1"),
        ("T_ride = float(input())", "slip", "cannot ask for `input()`"),
        ("%time x = 1\nT_ride = 1", "slip", "belong to notebooks"),
        ("display(1)\nT_ride = 1", "slip", "use `print`"),
        ("from scipy.optimize import brentq\nT_ride = 1", "slip", "needs SciPy"),
        ("import matplotlib.pyplot as plt\nT_ride = 1", "slip", "needs Matplotlib"),
        ("import no_such\nT_ride = 1", "slip", "needs the package `no_such`"),
    ],
)
def test_the_verdict_reads_the_source(check, source, status, said):
    reply = check("00-energy", source)
    assert (reply["status"], said in reply["text"]) == (status, True), reply


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        ("print('<b>')\n6 * 7", "<b>\n42"),
        ("6 * 7;", ""),
        ("print(1)\n[][0]", "1\nIndexError in line 2: list index out of range"),
        ("def f():\n    return 1 / 0\nf()", "ZeroDivisionError in line 2: division by zero"),
        ("speeds", "array([ 3.,  6., 12.])"),
        ("speeds[0] = 1\nspeeds *= 2\nprint(speeds)", "[ 2. 12. 24.]"),
        ("print(stopping)", "m*v**2/(2*F_b)"),
    ],
)
def test_output_is_the_readers_alone(check, source, printed):
    assert check("00-headwind", source)["printed"] == printed


def test_endless_output_is_cut_and_its_error_kept(check):
    printed = check("00-energy", "for i in range(10**5): print(i)\n1 / 0")["printed"]
    assert len(printed) < 10_200
    assert printed.endswith("are shown.\nZeroDivisionError in line 2: division by zero")


@pytest.mark.parametrize(
    ("exercise", "source", "said"),
    [
        ("04-heat", "heat_in_all = theta_end", "`theta_end` needs SciPy"),
        ("04-heat", "heat_in_all = run.time[-1]", "`run` needs SciPy"),
        ("04-heat", "heat_in_all = subplots()", "`subplots` needs Matplotlib"),
        ("04-rates", "def state_rates(y, tau, J, b, k):\n    solve_ivp()", "needs SciPy"),
        ("00-resistance", "F_resisting = T_ride", "answer to Exercise 0.1, and has no value yet"),
    ],
)
def test_a_name_that_the_page_lacks_is_explained(check, exercise, source, said):
    assert said in check(exercise, source)["text"]


def test_an_attempt_leaves_nothing_for_the_next(check):
    spoil = "speeds[:] = 0; np.pi = 3; kept = 1; np.set_printoptions(1); F_resisting = 5"
    assert check("00-resistance", spoil)["printed"] == ""
    reply = check("00-resistance", "print(speeds / np.pi, 'kept' in globals())")
    assert reply["printed"] == "[0.95492966 1.90985932 3.81971863] False"
    assert reply["status"] == "untried"


def test_earlier_answers_run_only_if_they_are_used(check):
    answers = {
        "00-energy": "print('old')\ndef double(x):\n    return 2 * x\nT_ride = 5\nspeeds = 0",
        "00-resistance": "F_resisting = double(speeds[0]) + T_ride",
        "00-power": "import numpy as np\nwhile True: pass",
        "00-twice-the-power": "T_ride = 'below'",
    }
    assert (
        check("00-headwind", "print(np.sqrt(F_resisting - 2))", answers=answers)["printed"] == "3.0"
    )


def test_help_unfolds_with_each_second_wrong_answer(check):
    opened = [check("00-energy", "T_ride = 1", failures=n)["html"].count(" open") for n in (0, 1)]
    assert opened == [0, 1]


def test_an_answer_in_words_gets_its_checklist(ask, unpacked):
    keys = read_key(unpacked("00") / KEY_FILE)["exercises"]
    (exercise,) = (name for name, key in keys.items() if key["checklist"])
    reply = ask(unpacked("00"), do="check", exercise=exercise, source="Drag (mostly.")
    assert (reply["status"], reply["printed"]) == ("formed", "")
    assert all(item in reply["text"] for item in keys[exercise]["checklist"])


def test_a_lesson_for_credit_holds_no_answer(ask, unpacked):
    folder = unpacked("02", form_only=True)
    assert {path.name for path in folder.iterdir()} == {"form.key", "cogwork-plan.json"}
    folder = unpacked("00", form_only=True)
    assert "25 / 3.6" not in (folder / "cogwork-plan.json").read_text("utf-8")
    for source, status in [(ENERGY, "formed"), ("T_ride = 1", "formed"), ("T_ride = 2^2", "slip")]:
        assert ask(folder, do="check", exercise="00-energy", source=source)["status"] == status


def test_a_problem_outlives_its_python(ask, new_python, unpacked):
    dealt = [ask(unpacked("02"), do="problem", kind="") for _ in range(20)]
    assert len({one["exercise"] for one in dealt}) == 20
    request = {"do": "check", "exercise": dealt[0]["exercise"], "source": dealt[0]["source"]}
    with new_python() as other:
        assert "Not tried yet. Write" in other(unpacked("02"), **request)["text"]
        assert "Reload the page" in other(unpacked("02"), **request | {"exercise": "02-x"})["text"]


@pytest.mark.parametrize("seed", range(40))
def test_the_steps_for_a_name_give_it_the_value_that_the_whole_text_does(seed):
    rng, forms = random.Random(seed), [
        "{a} = {b} + 2 * {c}",
        "{a} += {b}",
        "{a}, {b} = {c} + 1, {a}",
        "{a} = {b} + 1; {c} = {a} * 2",
        "for _ in range(2):\n    {a} = {a} + {b}",
        "if {a} % 2:\n    {b} = {c}",
        "def f():\n    return {a} - {b}",
        "g = lambda: {a} + f()",
        "h = g",
        "{a} = f() + h()",
        "rows.append({a})",
        "{a} = sum(rows)",
    ]  # fmt: skip
    cells = ["w = 1\nx = 2\ny = 3\nz = 5\nrows = []\nf = g = h = int"]
    cells += [
        rng.choice(forms).format(**dict(zip("abc", rng.sample("wxyz", 3), strict=True)))
        for _ in range(20)
    ]
    plan, whole = plan_of(new_notebook(cells=[*map(new_code_cell, cells)])), {}
    exec("\n".join(cells), whole)
    for expression in [*"wxyz", "f()", "h()"]:
        some = {}
        exec("\n".join(step["source"] for step in steps_for(plan, END, expression[0], {})), some)
        assert eval(expression, some) == eval(expression, whole)
