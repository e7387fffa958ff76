import pytest
from nbformat.v4 import new_code_cell

from cogwork.course.errors import CourseError
from cogwork.course.student import progress

RIGHT = {"ratio": "ratio = 4", "inertia": "inertia = 16", "why": "Energy."}


@pytest.fixture
def mine(small_course):
    return small_course.working_copy("01_gears")


def test_each_exercise_is_reported_and_nothing_changes(
    mine, write_lesson, cogwork, broken_user_kernel
):
    before = write_lesson(mine, ratio="ratio = 4", inertia="inertia = 4").read_bytes()
    result = cogwork("check")
    assert result.code == 1
    assert (
        "passed 1.1: Ratio wrong 1.2: Inertia Square [bold]ω[/bold]. not tried 1.3: Why "
        "1 passed, 1 wrong, 1 not tried"
    ) in result.text
    assert mine.read_bytes() == before and list(mine.parent.iterdir()) == [mine]


def test_a_finished_lesson_exits_0_without_drawing(mine, write_lesson, cogwork):
    figure = new_code_cell("open('drawn', 'w')", metadata={"tags": ["figure"]})
    write_lesson(mine, lambda cells: cells.append(figure), **RIGHT)
    result = cogwork("check", "1")
    assert result.code == 0 and "2 passed, 0 wrong, 0 not tried, 1 written" in result.text
    assert not (mine.parent / "drawn").exists()


@pytest.mark.parametrize(
    ("answer", "hint"),
    [
        ("ratio = (4", "SyntaxError"),
        ("ratio = input()", "StdinNotImplementedError"),
        pytest.param("while True: print(1)", "endless loop", marks=pytest.mark.slow),
        pytest.param("import os; os._exit(1)", "Python itself stopped", marks=pytest.mark.slow),
        pytest.param("exit()", "Python itself stopped", marks=pytest.mark.slow),
    ],
)
def test_a_broken_answer_costs_no_other_exercise(mine, write_lesson, answer, hint):
    first, second, _ = progress.standings(write_lesson(mine, **RIGHT | {"ratio": answer}), 5)
    assert first.status == "wrong" and hint in first.hint
    assert second.status == "passed"


def test_a_deleted_check_and_a_blank_answer(mine, write_lesson):
    first, second, _ = progress.standings(write_lesson(mine, lambda cells: cells.pop(3)), 60)
    assert "check cell is gone" in first.hint and second.status == "not tried"


def test_a_damaged_notebook_does_not_hide_the_next(mine, write_lesson, cogwork):
    write_lesson(mine, **RIGHT)
    (mine.parent / "00.ipynb").write_text("{")
    result = cogwork("check")
    assert result.code == 2 and "00.ipynb is cut short" in result.text and "2 passed" in result.text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_any_unicode_encoding_reads_alike(mine, write_lesson, encoding):
    clean = progress.read_notebook(write_lesson(mine))
    mine.write_text(mine.read_text("utf-8"), encoding)
    assert progress.read_notebook(mine) == clean


@pytest.mark.parametrize("content", ["", "[]", '{"cells": [1]}', "{}", "[" * 10**5], ids=len)
def test_what_is_no_notebook_is_refused(tmp_path, content):
    (tmp_path / "a.ipynb").write_text(content)
    with pytest.raises(CourseError, match="a.ipynb .*Save it again"):
        progress.read_notebook(tmp_path / "a.ipynb")


def test_a_well_formed_answer_for_credit_is_neither_passed_nor_wrong(mine, write_lesson):
    def for_credit(cells):
        record = {"cogwork": {"status": "formed", "message": "Not judged."}}
        cells[3].source = f"display({{'text/plain': ''}}, raw=True, metadata={record})"

    first, _, _ = progress.standings(write_lesson(mine, for_credit, ratio="ratio = 3"), 60)
    assert (first.status, first.hint) == ("formed", "")
