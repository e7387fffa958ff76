"""Each lesson under nbgrader and nbval as they come, with no `cogwork` command.

Running a lesson is what costs, so each is run just twice: once for a student who is right but
untidy, and once for one who did nothing and tagged every test cell `skip-execution`.
"""

import re
import subprocess
import sys
from dataclasses import dataclass

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook

from cogwork.checks.keys import KEY_FILE, read_key
from cogwork.course.authoring.masters import role
from cogwork.course.files import course_files
from cogwork.course.layout import Course

pytestmark = pytest.mark.slow

SCRATCH_NAMES = ["n", "J", "k", "b", "m", "r", "x", "t", "tau", "omega", "ratio"]
WARN_IN_EVERY_CELL = """
import sys
get_ipython().events.register("pre_run_cell", lambda _: print("RuntimeWarning", file=sys.stderr))
"""


@dataclass(frozen=True)
class Graded:
    course: Course
    notebooks: dict  # by student
    scores: dict  # by student, then by test cell


def read(path):
    return nbformat.read(path, as_version=4)


def right_but_untidy(course, lesson):
    """The master's answers, each followed by scratch work, and a warning from every cell."""
    exercises = read_key(course.solutions / lesson / KEY_FILE)["exercises"]
    notebook, cells = read(course.released(lesson)), [new_code_cell(WARN_IN_EVERY_CELL)]
    for cell, original in zip(notebook.cells, read(course.master(lesson)).cells, strict=True):
        if "animation" in cell.metadata.get("tags", ()):
            cell.source = ""  # It is slow, reads no answer, and is run for the other student.
        cells.append(cell)
        if role(cell) == "answer":
            cell.source = original.source
            answers = {part["name"] for part in exercises[cell.id]["parts"]}
            cells.append(
                new_code_cell("\n".join(f"{n} = 3" for n in SCRATCH_NAMES if n not in answers))
            )
    notebook.cells = cells
    return notebook


def untouched_but_skipping(course, lesson):
    notebook = read(course.released(lesson))
    for cell in notebook.cells:
        if role(cell) == "test":
            cell.metadata.tags = ["skip-execution"]
    return notebook


@pytest.fixture(scope="module")
def graded(lesson, copy_of, nbgrader):
    course = copy_of(lesson)
    nbgrader(course, "generate_assignment", lesson, "--force")
    students = {"right": right_but_untidy, "untouched": untouched_but_skipping}
    for student, work in students.items():
        (folder := course.root / "submitted" / student / lesson).mkdir(parents=True)
        nbformat.write(work(course, lesson), folder / f"{lesson}.ipynb")
    nbgrader(course, "autograde", lesson)
    notebooks, scores = {}, {}
    with Gradebook(f"sqlite:///{course.root / 'gradebook.db'}") as book:
        for student in students:
            grades = book.find_submission_notebook(lesson, lesson, student).grades
            scores[student] = {g.name: g.auto_score for g in grades if g.name.endswith("-check")}
            notebooks[student] = read(
                course.root / "autograded" / student / lesson / f"{lesson}.ipynb"
            )
    return Graded(course, notebooks, scores)


def errors(cells):
    outputs = [(cell.id, out) for cell in cells for out in cell.get("outputs", ())]
    return [f"{id}: {out.ename}: {out.evalue}" for id, out in outputs if out.output_type == "error"]


def shown(cell):
    """What a reader sees below a cell: its text, formulas and pictures."""
    printed = "".join(out.text for out in cell.outputs if out.get("name") == "stdout")
    kinds = ("text/latex", "text/plain", "image/png")
    return printed, [
        [out.data.get(kind) for kind in kinds] for out in cell.outputs if "data" in out
    ]


def contents(folder):
    return {p: (folder / p).read_bytes().replace(b"\r\n", b"\n") for p in course_files(folder)}


def test_generate_assignment_gives_the_same_files(graded, course, lesson):
    assert contents(graded.course.lessons / lesson) == contents(course.lessons / lesson)


def test_right_answers_earn_every_point_despite_warnings_and_scratch_work(graded, master):
    cells = graded.notebooks["right"].cells
    assert errors(cells) == [], f"After an exercise, declare {SCRATCH_NAMES} afresh before use."
    tests = [cell for cell in master.cells if role(cell) == "test"]
    assert [cell.source for cell in cells if role(cell) == "test"] == [c.source for c in tests]
    assert graded.scores["right"] == {cell.id: cell.metadata.nbgrader.points for cell in tests}


def test_an_untouched_lesson_earns_nothing_even_with_skip_execution(graded):
    assert set(graded.scores["untouched"].values()) == {0}


def test_only_test_cells_raise_in_an_untouched_lesson(graded):
    assert errors(c for c in graded.notebooks["untouched"].cells if role(c) != "test") == []


def test_the_text_shows_the_same_whatever_the_student_wrote(graded):
    right = {cell.id: cell for cell in graded.notebooks["right"].cells}
    differing = [
        cell.id
        for cell in graded.notebooks["untouched"].cells
        if cell.cell_type == "code" and role(cell) in ("text", "given")
        if "animation" not in cell.metadata.get("tags", ()) and shown(cell) != shown(right[cell.id])
    ]
    assert differing == [], f"After an exercise, declare {SCRATCH_NAMES} afresh before use."


def test_validate_passes_right_answers_that_warn_and_fails_an_untouched_lesson(
    course, copy_of, nbgrader
):
    lesson = course.master_names()[0]
    copy = copy_of(lesson)
    notebook = read(copy.master(lesson))
    answer = next(cell for cell in notebook.cells if role(cell) == "answer")
    answer.source += "\nimport numpy\nnumpy.log(0.0);"
    nbformat.write(notebook, copy.master(lesson))
    assert "Success!" in nbgrader(copy, "validate", copy.master(lesson).relative_to(copy.root))

    nbgrader(copy, "generate_assignment", lesson)
    said = nbgrader(copy, "validate", copy.released(lesson).relative_to(copy.root))
    unanswered = sum(role(cell) in ("test", "written") for cell in notebook.cells)
    assert f"VALIDATION FAILED ON {unanswered} CELL(S)" in said


def printed_decimals(course):
    """Each lesson, cell index and output at which a master prints a decimal number."""
    for lesson in course.master_names():
        notebook = read(course.master(lesson))
        for index, cell in enumerate(notebook.cells):
            for output in cell.get("outputs", ()):
                if re.search(r"\d\.\d", output.get("text", "")):
                    yield lesson, notebook, index, output


def test_nbval_fails_when_one_digit_of_a_reference_value_changes(course, copy_of):
    lesson, notebook, index, output = next(printed_decimals(course))
    last_digit = re.compile(r"(\d\.\d*)(\d)")
    output.text = last_digit.sub(lambda m: m[1] + str((int(m[2]) + 1) % 10), output.text, count=1)
    del notebook.cells[index + 1 :]
    copy = copy_of(lesson)
    nbformat.write(notebook, copy.master(lesson))

    command = [sys.executable, "-X", "utf8", "-m", "pytest", "--nbval", "-q", "solutions"]
    done = subprocess.run(command, cwd=copy.root, capture_output=True, encoding="utf-8")
    changed = sum(cell.cell_type == "code" for cell in notebook.cells) - 1
    assert re.findall(r"^FAILED .*::Cell (\d+)", done.stdout, re.MULTILINE) == [str(changed)]
    assert "Cell outputs differ" in done.stdout
