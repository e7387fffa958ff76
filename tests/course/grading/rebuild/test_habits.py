"""Cells run out of order, edited examples, and what the saved outputs tell."""

import sys
from contextlib import suppress

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from cogwork.course.authoring.sources import read_lesson
from cogwork.course.grading.model import ADDED
from cogwork.course.grading.rebuild.bindings import plain, read_code
from cogwork.course.grading.rebuild.choosing import rebuild
from cogwork.course.layout import Course

from ..slips import HOIST, PUSH, WHY, Editor, hand_in


def value(notebook, exercise, name, also=()):
    """Run the added cells, the answer and the cells in `also` in order, as far as the answer."""
    names = {}
    for cell in notebook.cells:
        added = ADDED in cell.metadata.get("tags", ())
        if cell.cell_type == "code" and (added or cell.id in (exercise, *also)):
            with suppress(NameError):
                exec(plain(cell.source), names)
        if cell.id == exercise:
            return names.get(name)


def with_cells(worked, answer, above=(), below=()):
    edit = Editor(worked({HOIST: answer}))
    edit.cells[edit.at(HOIST) : edit.at(HOIST)] = map(new_code_cell, above)
    edit.cells += map(new_code_cell, below)
    return edit


@pytest.mark.parametrize(
    ("answer", "above", "below"),
    [
        ("tau_lift = f()", [], ["def f(): return 1", "def f(): return 7"]),
        ("tau_lift = u", [], ["u = 7", "u = 'something else'"]),
        ("tau_lift = u", [], ["u = 3", "u += 4"]),
        ("tau_lift = sum(u)", [], ["u = [3]", "u.append(4)"]),
        ("tau_lift = u", ["u = v + 1", "v = w + 1"], ["w = 5"]),
        ("tau_lift = f()", ["def f(): return g()"], ["def g(): return u", "u = 7"]),
        ("tau_lift = u", ["def f(): return v", "u = f()"], ["v = 7"]),
        ("tau_lift = u", [], ["def f(): return v\nu = f()", "v = 7"]),
        ("tau_lift = f(7)", [], ["def f(k): return k and g(k - 1) + 1", "def g(k): return f(k)"]),
        ("tau_lift = f()", [], ["@cache\ndef f(): return 7", "from functools import cache"]),
        ("tau_lift = e * floor(1.5)", ["e = 7"], ["from math import *"]),
        ("%%time\ntau_lift = u", [], ["%%time\nif True:\n\tu = 7"]),
        ("tau_lift = u", [], ["! pip install x\nfiles = !ls\n?len\nu = v", "v = 7"]),
        ("tau_lift = u", [], ["%%writefile mine.py\nu = 1", "u = 7"]),
    ],
)
def test_what_an_answer_needs_is_run_first(lesson, worked, answer, above, below):
    rebuilt = rebuild(lesson, hand_in(with_cells(worked, answer, above, below).notebook))
    assert (rebuilt.status, value(rebuilt.notebook, HOIST, "tau_lift")) == ("repaired", 7)


def test_the_version_that_the_student_ran_is_taken(lesson, worked):
    edit = with_cells(worked, "tau_lift = u", below=["u = 1", "u = 7", "u = 2"])
    for cell, count in zip([edit[HOIST], *edit.cells[-3:]], [3, 1, 2, 4], strict=True):
        cell.execution_count = count
    assert value(rebuild(lesson, hand_in(edit.notebook)).notebook, HOIST, "tau_lift") == 7


def test_a_variable_from_a_later_answer(lesson, worked):
    notebook = worked({HOIST: "tau_lift = u", "02-fan": "u = 7\nbeta_at_1 = beta / n**3"})
    assert value(rebuild(lesson, hand_in(notebook)).notebook, HOIST, "tau_lift") == 7


def test_an_edited_example_counts_and_the_lessons_is_the_second_reading(repository):
    course, name = Course(repository), "05_worked_problems"
    lesson, edit = read_lesson(course, name), Editor(nbformat.read(course.released(name), 4))
    edit.swap("05-two-stages", "J_two_stages = J_felt")
    assert rebuild(lesson, hand_in(edit.notebook)).unedited is None
    edit.swap("05-flywheel", edit["05-flywheel"].source.replace("6, 0.36", "12, 0.72"))
    rebuilt = rebuild(lesson, hand_in(edit.notebook))
    readings = (rebuilt.notebook, rebuilt.unedited)
    values = [value(each, "05-two-stages", "J_two_stages", ["05-flywheel"]) for each in readings]
    assert (rebuilt.status, values) == ("graded", pytest.approx([0.005, 0.01]))


def test_a_locked_cell_keeps_its_values_and_the_names_added_to_it(lesson, worked):
    edit = Editor(worked({"02-fan": "beta_at_1 = (str(n), extra)"}))
    edit["02-fan-given"].source += "\nn = 1\nextra = 7"
    edit.add("02-title", "import sympy as sp")
    rebuilt = rebuild(lesson, hand_in(edit.notebook))
    assert value(rebuilt.notebook, "02-fan", "beta_at_1", ["02-fan-given"]) == ("n", 7)
    assert rebuilt.unedited is None


def test_saved_outputs(lesson, worked):
    def shown(exercise, status):
        return {"metadata": {"cogwork": {"exercise": exercise, "status": status}}}

    def error(name):
        return {"output_type": "error", "ename": name}

    edit = with_cells(worked, "tau_lift = 1", below=["ran = 1", "broke = 1", "never = 1"])
    junk = [
        3,
        {"metadata": {"cogwork": []}},
        shown([], {}),
        shown(HOIST, "?"),
        shown("x", "passed"),
    ]
    edit[HOIST].update(execution_count=1, outputs=[shown(HOIST, "passed"), error("NotPassed")])
    edit[f"{HOIST}-check"].outputs = [*junk, shown(HOIST, "wrong"), shown(PUSH, "formed")]
    edit.cells[-3].update(execution_count=2, outputs=[shown(PUSH, "slip")])
    edit.cells[-2].update(execution_count=3, outputs=[error("NameError")])
    rebuilt = rebuild(lesson, hand_in(edit.notebook))
    ran, broke, _ = (cell.id for cell in rebuilt.notebook.cells[-3:])
    assert rebuilt.saved.verdicts == {HOIST: "passed", PUSH: "formed"}
    assert (rebuilt.saved.finished, rebuilt.saved.failed) == ({HOIST, ran}, {broke})


def chain(length):
    return ["v0 = 0", *(f"v{at} = v{at - 1} + 1" for at in range(1, length + 1))]


def between_two_tries(worked, length):
    edit = with_cells(worked, f"tau_lift = v{length}", above=["tau_lift = 0", *chain(length)])
    edit.cells[edit.at(HOIST) - length - 2].metadata = edit[HOIST].metadata
    return edit


def notes_by_the_written_answer(worked, length):
    edit = with_cells(worked, f"tau_lift = {length}")
    edit.cells[edit.at(WHY) : edit.at(WHY)] = (new_markdown_cell(f"w{n}.") for n in range(length))
    return edit


CROWDS = {
    "above": lambda w, n: with_cells(w, f"tau_lift = v{n}", above=chain(n)),
    "above, reversed": lambda w, n: with_cells(w, f"tau_lift = v{n}", above=chain(n)[::-1]),
    "below": lambda w, n: with_cells(w, f"tau_lift = v{n}", below=chain(n)),
    "below, reversed": lambda w, n: with_cells(w, f"tau_lift = v{n}", below=chain(n)[::-1]),
    "one cell": lambda w, n: with_cells(w, f"tau_lift = v{n}", below=["\n".join(chain(n))]),
    "one name": lambda w, n: with_cells(w, "tau_lift = v", below=["v = 0", *["v += 1"] * n]),
    "tries": lambda w, n: with_cells(w, f"tau_lift = {n}", below=[f"tau_lift = {n}"] * n),
    "between two tries": between_two_tries,
    "notes": notes_by_the_written_answer,
}


@pytest.mark.parametrize("crowd", CROWDS)
def test_the_work_grows_in_step_with_the_cells(lesson, worked, crowd):
    def calls(length):
        submission, count = hand_in(CROWDS[crowd](worked, length).notebook), 0

        def tally(*_):
            nonlocal count
            count += 1

        read_code.cache_clear()
        sys.setprofile(tally)
        try:
            rebuilt = rebuild(lesson, submission)
        finally:
            sys.setprofile(None)
        assert value(rebuilt.notebook, HOIST, "tau_lift") == length
        return count

    few, some, many = calls(10), calls(40), calls(130)
    assert many - some < 3.3 * (some - few)


@pytest.mark.slow
def test_the_longest_chain_is_followed(lesson, worked):
    rebuilt = rebuild(lesson, hand_in(CROWDS["below"](worked, 1900).notebook))
    assert value(rebuilt.notebook, HOIST, "tau_lift") == 1900


@pytest.mark.parametrize(
    ("answer", "below"),
    [
        ("from mine import tau_lift", "%%writefile mine.py\ntau_lift = 7"),
        ("tau_lift = u", "%run a"),
    ],
)
def test_a_file_that_is_written_or_run_further_down(lesson, worked, answer, below):
    rebuilt = rebuild(lesson, hand_in(with_cells(worked, answer, below=[below]).notebook))
    assert (rebuilt.status, rebuilt.notebook.cells[0].source) == ("repaired", below)
