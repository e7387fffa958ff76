"""A verdict is about the answer as it now stands, and says only what is so."""

import ast
from collections import defaultdict

import nbformat
import pytest
import sympy as sp
from jupyter_client.manager import start_new_kernel
from sympy.physics.units import meter

from cogwork.checks import Array, Equation, Expression, Function, Number
from cogwork.checks.keys import KEY_FILE, read_key
from cogwork.checks.probing.history import MIN_NEAR_NAME
from cogwork.checks.probing.tracing import bound_by, statements

from .seat import COURSE, seated

BED = "n_bed = 2 * np.pi / 0.008\ntau_bed = 6.5 * 9.81 / n_bed"
NO_PI = BED.replace("np.pi", "pi")


@pytest.fixture(scope="module")
def seat():
    with seated("03") as seat:
        seat.check("03-printer-bed")  # Cells are watched from the first check on.
        yield seat


def after(seat, *cells, exercise="03-printer-bed"):
    seat.go_to(exercise)
    for cell in cells:
        seat.run(cell)
    return seat.check(exercise)


@pytest.mark.parametrize("earlier", [BED, BED.replace("0.008", "0.002"), "n_bed = ..."])
@pytest.mark.parametrize(
    ("cell", "error"),
    [
        (NO_PI, "NameError in line 1, where `pi` is not defined"),
        (f"lead = 8\n1 / 0\n{BED}", "ZeroDivisionError in line 2"),
        (f"def lead():\n    return [][0]\nlead()\n{BED}", "IndexError in line 3"),
        (f"{BED} N m", "SyntaxError in line 2"),
    ],
)
def test_an_earlier_value_is_not_judged_once_its_cell_fails(seat, earlier, cell, error):
    verdict = after(seat, earlier, cell, "", "other = 1")
    assert (verdict["status"], verdict["mistake"]) == ("slip", "error in cell")
    assert error in verdict["message"] and "Mend that cell" in verdict["message"]


@pytest.mark.parametrize(
    "cells",
    [
        [f"{BED}\nprint(misspelt)"],
        [f"{BED}; print(misspelt)"],
        [BED, "print(n_bed, misspelt)"],
        [NO_PI, BED],
        [NO_PI, "pi = np.pi", NO_PI],
        [NO_PI, f"%%time\n{BED}"],
    ],
)
def test_an_error_that_is_later_or_mended_changes_nothing(seat, cells):
    assert after(seat, *cells)["status"] == "passed"


def test_a_grader_keeps_an_answer_whose_later_try_fails(seat, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("NBGRADER_EXECUTION", "autograde")
        assert after(seat, BED, NO_PI)["status"] == "passed"
    monkeypatch.setattr(seat.shell, "is_grading", True, raising=False)
    assert after(seat, BED, NO_PI)["status"] == "passed"


def test_an_unfinished_stub_is_still_untried(seat):
    assert after(seat, "n_bed = 2 * ...\ntau_bed = ...")["status"] == "untried"


def test_numpy_on_a_symbol_is_sent_to_sympy(seat):
    assert "`sp.tan`" in seat.attempt("03-push-rod", "x1_exact = l1 * np.tan(theta)")["message"]


@pytest.mark.parametrize("name", ["n_Idler", "nidler", "N_idler"])
def test_a_near_name_is_named(seat, name):
    verdict = seat.attempt("03-idler", f"{name} = 38 / 16")
    assert verdict["status"] == "slip" and f"`{name}`" in verdict["message"]


@pytest.mark.parametrize(
    "key", sorted(COURSE.solutions.glob(f"*/{KEY_FILE}")), ids=lambda k: k.parent.name
)
def test_no_variable_of_a_lesson_is_a_near_name_for_an_answer(key):
    spellings = defaultdict(set)
    for cell in nbformat.read(COURSE.master(key.parent.name), 4).cells:
        if cell.cell_type == "code" and "\n%" not in f"\n{cell.source}":
            for name in set().union(*map(bound_by, statements(ast.parse(cell.source)))):
                spellings[name.replace("_", "").lower()].add(name)
    for exercise in read_key(key)["exercises"].values():
        for name in (part["name"] for part in exercise["parts"]):
            letters = name.replace("_", "").lower()
            assert len(letters) < MIN_NEAR_NAME or spellings[letters] <= {name}


def test_a_symbol_made_anew_under_the_lessons_name_is_the_lessons(seat):
    given = 'l1, l2 = sp.symbols("ell_1 ell_2", positive=True)'
    anew = 'l1, l2 = sp.symbols("l1 l2")'
    right = seat.solutions["03-push-rod"]
    assert after(seat, given, anew, right, exercise="03-push-rod")["status"] == "passed"
    swapped = right.replace("l1 * sp.tan", "l2 * sp.tan")
    assert after(seat, given, anew, swapped, exercise="03-push-rod")["status"] != "passed"


def test_a_symbol_made_anew_is_the_lessons_in_an_equation(checker):
    F, tau, ell, l2 = sp.symbols("F tau ell_2 l2")
    verdict = checker(Equation(sp.Eq(tau, F * ell)))
    history = ['l2 = sp.symbols("ell_2")', 'l2 = sp.symbols("l2")']
    assert verdict(sp.Eq(tau, F * l2), _ih=history).passed
    assert not verdict(sp.Eq(tau, F / l2), _ih=history).passed
    assert verdict(sp.Eq(tau, F * l2)).mistake == "unknown symbol"


def test_a_spatial_vector_may_be_two_halves(checker):
    verdict = checker(Array([0, 0, -20, 16, -14, 0]))
    assert verdict([[0, 0, -20], [16, -14, 0]]).passed
    assert verdict([[0, 0, -20], [17, -14, 0]]).mistake == "some entries"
    assert verdict([[0, 0], [-20, 16], [-14, 0]]).mistake == "wrong shape"


def test_sympys_units_are_named(checker):
    m = sp.Symbol("m")
    assert checker(Number(3, "m"))(3 * meter).mistake == "SymPy units"
    assert checker(Expression(2 * m))(2 * m * meter).mistake == "SymPy units"


def test_a_function_that_rounds_is_told_so(checker):
    verdict = checker(Function(lambda n: 1 / n, inputs=[(3,), (7,)], unseen=[(9,)]))
    assert verdict(lambda n: round(1 / n, 2)).mistake == "rounded"
    assert verdict(lambda n: 1.01 / n).mistake == "near miss"


def test_a_near_miss_is_given_no_cause(checker):
    verdict = checker(Number(432))(425)
    assert verdict.mistake == "near miss" and "rounding" not in verdict.message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ([BED], "restarted"),
        (["import numpy as np", BED, NO_PI], "Mend that cell"),
        (["import numpy as np", BED, NO_PI, "other = 1"], "NameError in line 1"),
        (["import numpy as np, cogwork.checks", BED, NO_PI, "1 / 0"], "NameError in line 1"),
    ],
)
def test_a_new_kernel_knows_of_a_failure_before_its_first_check(cells, said):
    manager, client = start_new_kernel(cwd=COURSE.solutions / COURSE.lesson("03"))
    try:
        for cell in [*cells, 'from cogwork.checks import check\ncheck("03-printer-bed")']:
            messages = []
            client.execute_interactive(
                cell, output_hook=messages.append, timeout=120, stop_on_error=False
            )
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    (shown,) = (one["content"] for one in messages if one["msg_type"] == "display_data")
    assert said in shown["metadata"]["cogwork"]["message"]
