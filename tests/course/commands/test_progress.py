import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from cogwork.checks.judging.forms import form_key
from cogwork.checks.keys import FORM_FILE, KEY_FILE, key_bytes, read_key
from cogwork.course.errors import CourseError
from cogwork.course.student import released

RIGHT = {"ratio": "ratio = 4", "inertia": "inertia = 16", "why": "Energy."}


@pytest.fixture
def mine(small_course):
    return small_course.working_copy("01_gears")


def test_each_exercise_is_reported_and_nothing_changes(
    mine, write_lesson, cogwork, broken_user_kernel
):
    before = write_lesson(mine, ratio="ratio = 4", inertia="inertia = 1 * 4").read_bytes()
    result = cogwork("check")
    assert result.code == 1
    assert (
        "passed 1.1: Ratio wrong 1.2: Inertia Square [bold]ω[/bold]. not tried 1.3: Why "
        "1 passed, 1 wrong, 1 not tried"
    ) in result.text
    assert mine.read_bytes() == before and list(mine.parent.iterdir()) == [mine]


def test_a_finished_lesson_exits_0_and_leaves_no_file(mine, write_lesson, cogwork):
    write_lesson(mine, lambda cells: cells.append(new_code_cell("open('made', 'w')")), **RIGHT)
    result = cogwork("check", "1")
    assert result.code == 0 and "2 passed, 0 wrong, 0 not tried, 1 written" in result.text
    assert not (mine.parent / "made").exists()


@pytest.mark.parametrize(
    ("answer", "hint"),
    [
        ("ratio = (4", "SyntaxError"),
        ("ratio = input()", "input()"),
        pytest.param("while True: pass", "loop never end", marks=pytest.mark.slow),
        pytest.param("import os; os._exit(1)", "made Python exit", marks=pytest.mark.slow),
        pytest.param("exit()", "exit()", marks=pytest.mark.slow),
    ],
)
def test_a_broken_answer_costs_no_other_exercise(mine, write_lesson, cogwork, answer, hint):
    write_lesson(mine, **RIGHT | {"ratio": answer})
    said = cogwork("check", "--timeout", "3").text
    assert "wrong 1.1" in said and hint in said and "passed 1.2" in said


def test_a_deleted_check_is_put_back(mine, write_lesson, cogwork):
    write_lesson(mine, lambda cells: cells.pop(3), ratio="ratio = 4")
    assert "passed 1.1: Ratio not tried 1.2" in cogwork("check").text


def test_a_file_that_the_notebook_needs_is_named(mine, write_lesson, cogwork):
    write_lesson(mine, **RIGHT | {"ratio": "from helpers import four\nratio = four"})
    mine.with_name("helpers.py").write_text("four = 4")
    mine.with_name("unused.py").write_text("five = 5")
    result = cogwork("check")
    assert result.code == 0 and "Hand in helpers.py with" in result.text


def test_every_module_of_an_imported_package_is_named(mine, write_lesson, cogwork):
    write_lesson(mine, **RIGHT | {"ratio": "if True: import box\nratio = box.four"})
    (box := mine.with_name("box")).mkdir()
    (box / "__init__.py").write_text("from box.teeth import four")
    (box / "teeth.py").write_text("four = 4")
    assert "Hand in box/__init__.py, box/teeth.py with" in cogwork("check").text


@pytest.mark.parametrize("with_key", [True, False])
def test_a_notebook_outside_the_course(small_course, write_lesson, cogwork, monkeypatch, with_key):
    path = write_lesson(small_course.root.parent / "desktop" / "mine.ipynb", **RIGHT)
    if with_key:
        shutil.copy(small_course.lessons / "01_gears" / KEY_FILE, path.parent)
        monkeypatch.chdir(path.parent)
    assert "2 passed, 0 wrong, 0 not tried, 1 written" in cogwork("check", path).text


def test_the_close_has_a_line_a_notebook_and_none_for_one_put_aside(mine, write_lesson, cogwork):
    write_lesson(mine, **RIGHT)
    write_lesson(mine.with_name("again.ipynb"), ratio="ratio = 2")
    write_lesson(mine.parent.with_name("01_gears_old") / mine.name)
    assert cogwork("check").text.endswith(
        "01_gears 2 passed, 0 wrong, 0 not tried, 1 written again 0 passed, 1 wrong, 2 not tried "
        "In all: 2 passed, 1 wrong, 2 not tried, 1 written"
    )


def test_a_scratch_notebook_has_no_exercises(mine, write_lesson, cogwork):
    write_lesson(mine, **RIGHT)
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), mine.with_name("Untitled.ipynb"))
    result = cogwork("check")
    assert result.code == 0 and "No exercises." in result.text


def test_a_damaged_notebook_does_not_hide_the_next(mine, write_lesson, cogwork):
    write_lesson(mine, **RIGHT)
    (mine.parent / "00.ipynb").write_text("{")
    result = cogwork("check")
    assert result.code == 2 and "00.ipynb is cut short" in result.text and "2 passed" in result.text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_any_unicode_encoding_reads_alike(mine, write_lesson, encoding):
    clean = released.read_notebook(write_lesson(mine))
    mine.write_text(mine.read_text("utf-8"), encoding)
    assert released.read_notebook(mine) == clean


@pytest.mark.parametrize("content", ["", "[]", '{"cells": [1]}', "{}", "[" * 10**5], ids=len)
def test_what_is_no_notebook_is_refused(tmp_path, content):
    (tmp_path / "a.ipynb").write_text(content)
    with pytest.raises(CourseError, match="a.ipynb .*Save it again"):
        released.read_notebook(tmp_path / "a.ipynb")


def test_a_well_formed_answer_for_credit_is_neither_passed_nor_wrong(
    small_course, mine, write_lesson, cogwork
):
    key = small_course.lessons / "01_gears" / KEY_FILE
    key.with_name(FORM_FILE).write_bytes(key_bytes(form_key(read_key(key))))
    key.unlink()
    write_lesson(mine, ratio="ratio = 3", inertia="inertia = 'a lot'")
    assert "formed 1.1: Ratio wrong 1.2" in cogwork("check").text
