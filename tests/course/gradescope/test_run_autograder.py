"""run_autograder, from the zip, on a stand-in of Gradescope's folders."""

import csv
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
import psutil
import pytest

from cogwork.course.cli import main
from cogwork.course.gradescope.packing import write_autograder
from cogwork.course.gradescope.settings import Settings
from cogwork.course.layout import Course
from cogwork.course.sets.assigning import make_set
from cogwork.course.sets.notebooks import solved_notebook
from cogwork.course.sets.store import read_set

from . import stand_in

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux."),
]

PROBLEM = "50-01-product"


@pytest.fixture(scope="module")
def top(lacking, program, optional_module, quiz_course):
    """A folder that every user can enter, as pytest's own are not, with `opt` installed in it."""
    if os.geteuid() != 0:
        lacking("Only root can run students' code as another user, as Gradescope's grader does.")
    if not stand_in.public_python():
        lacking(f"This test needs a {stand_in.VERSION} that every user can run.")
    program("setpriv"), optional_module("numba")
    with tempfile.TemporaryDirectory() as name:
        top = Path(name).resolve()
        top.chmod(0o755)
        write_autograder(quiz_course, "quiz", top / "quiz.zip", Settings())
        stand_in.unpack(top / "quiz.zip", top / "build")
        stand_in.install(top / "build/source", top / "opt")
        yield top


@pytest.fixture
def folder(top):
    yield top / "autograder"
    shutil.rmtree(top / "autograder")


@pytest.fixture
def quiz(top, folder, quiz_course):
    """`quiz(seat)` lays out the set, with that seat's solved notebook handed in by ada."""

    def lay_out(seat=0, before="", answer="", after="", **settings):
        archive = top / ("other.zip" if settings else "quiz.zip")
        if settings:
            write_autograder(quiz_course, "quiz", archive, Settings(**settings))
        stand_in.unpack(archive, folder)
        notebook = solved_notebook(read_set(quiz_course, "quiz"), seat, ["ada", "bob"][seat])
        (cell,) = (cell for cell in notebook.cells if cell.id == PROBLEM)
        cell.source = f"{before}\n{answer or cell.source}"
        if after:
            notebook.cells.append(nbformat.v4.new_code_cell(after))
        nbformat.write(notebook, folder / "submission/quiz.ipynb")

    return lay_out


def run(folder):
    return stand_in.run(folder, folder.parent / "opt")


def last_test(ran):
    return ran.results["tests"][-1]


def test_a_lesson_scores_as_in_cogwork_grade(top, folder, repository, tmp_path, monkeypatch):
    name, course = "02_reflection", Course(repository)
    lesson = write_autograder(course, name, top / "lesson.zip", Settings()).lesson
    stand_in.unpack(top / "lesson.zip", folder)
    shipped = (folder / "source/coursework.json").read_text()
    assert not any(mark in shipped for mark in ("BEGIN SOLUTION", "HIDDEN TESTS", "**Rubric"))

    coded = [task for task in lesson.tasks.values() if not task.written]
    first, last = coded[0], coded[-1]
    notebook = stand_in.worked(course, name, {last.id: "import no_such_package_here"})
    (answer,) = (cell for cell in notebook.cells if cell.id == first.id)
    answer.source += f"\nfrom mine import TWO\n{first.key['parts'][0]['name']} *= TWO"
    (folder / "submission/my work").mkdir()
    nbformat.write(notebook, folder / "submission/my work/Zoë.ipynb")
    (folder / "submission/my work/mine.py").write_text("TWO = 2")
    shutil.copytree(folder / "submission", tmp_path / "in/ada")
    ran = run(folder)

    monkeypatch.chdir(repository)
    with pytest.raises(SystemExit):
        main(["grade", name, str(tmp_path / "in"), "--out", str(tmp_path / "out")])
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    earned = sum(task.points for task in coded[1:-1])
    assert ran.results["score"] == float(row["score"]) == earned
    assert ran.results["extra_data"]["status"] == row["status"]
    notes, *tests = ran.results["tests"]
    assert "no_such_package_here" in notes["output"]
    assert [test["max_score"] for test in tests] == [task.points for task in coded]
    assert tests[0]["output"].startswith("✗ Not right.\n")
    assert ran.results["output"].count("manual grading") == len(lesson.tasks) - len(coded) > 0
    assert ran.pss < 768


def test_the_draw_is_the_users_and_not_the_notebooks(quiz, folder):
    quiz(seat=1, hide_until_due=True)
    ran = run(folder)
    assert ran.results["score"] == 0 and "problems of the id ada" in ran.results["output"]
    assert {test["visibility"] for test in ran.results["tests"]} == {"after_due_date"}
    assert "right" not in ran.results["output"].lower() and "bob" not in ran.text


def test_a_mistake_gets_its_hint_as_text_and_not_the_answer(quiz, folder, quiz_course):
    prompt = read_set(quiz_course, "quiz").problems(0)[0]["prompt"]
    a, b = map(int, re.findall(r"\d+", prompt.replace(",", ""))[:2])
    quiz(answer=f"both = {a} + {b}")
    ran = run(folder)
    assert "Do <b>not</b> add them." in last_test(ran)["output"]
    assert (ran.results["test_output_format"], last_test(ran)["visibility"]) == ("text", "visible")
    assert ran.results["score"] == 0 and str(a * b)[:3] not in ran.text


def test_an_answer_cannot_reach_the_key_or_outlive_the_grader(quiz, folder, top):
    packages = top / "opt/venv/lib" / stand_in.VERSION / "site-packages"
    read = ["source/coursework.json", "source/seats/0000.json", "submission_metadata.json"]
    tries = [(str(folder / name), "r") for name in read] + [
        (str(folder / "results/results.json"), "a"),
        (str(folder / "run_autograder"), "a"),
        (str(packages / "cogwork/__init__.py"), "a"),
        (str(packages / "mine.pth"), "a"),
    ]
    code = f"""
import os, subprocess
denied = 0
for path, mode in {tries}:
    try:
        open(path, mode).close()
    except PermissionError:
        denied += 1
left = subprocess.Popen(["sleep", "600"], start_new_session=True)
raise ValueError([denied, left.pid, os.getuid(), os.getgid(), len(os.getgroups())])
"""
    quiz(before=code)
    said = last_test(run(folder))["output"].partition("[")[2].partition("]")[0]
    denied, left, uid, gid, groups = map(int, said.split(","))
    assert (denied, groups) == (len(tries), 0) and uid != 0 and gid != 0
    assert not psutil.pid_exists(left) or psutil.Process(left).status() == psutil.STATUS_ZOMBIE


def test_code_is_not_run_if_it_could_change_the_grader(quiz, folder, top):
    quiz()
    (top / "opt/venv").chmod(0o777)
    try:
        ran = run(folder)
    finally:
        (top / "opt/venv").chmod(0o755)
    assert ran.results["score"] == 0 and "has not run it" in ran.results["output"]
    assert "can be changed by other users" in ran.printed


def test_a_memory_hog_loses_only_its_own_cell(quiz, folder):
    quiz(after="hog = []\nwhile True:\n    hog.append([1.5] * 1000)")
    ran = run(folder)
    assert ran.results["score"] == 2 and "needed over 560 MB" in ran.text
    assert ran.pss < 768


def test_memory_that_a_fork_shares_counts_once(quiz, folder):
    code = "import os, time\nheld = b'x' * 280_000_000\nif not os.fork():\n"
    quiz(before=code + "    time.sleep(0.5)\n    os._exit(0)\nos.wait()")
    assert run(folder).results["score"] == 2


def test_an_endless_loop_is_stopped_by_the_platforms_clock(quiz, folder):
    quiz(before="import time\nwhile True:\n    time.sleep(1)", cell_seconds=1000, minutes=0.05)
    script = folder / "run_autograder"  # A busy machine may need longer to wind up.
    script.write_text(script.read_text().replace("KILL 3 ", "KILL 300 "))
    ran = run(folder)
    assert ran.results["score"] == 0 and "the time for grading ran out" in ran.text


def _other_lesson(folder, repository):
    shutil.copy(Course(repository).released("02_reflection"), folder / "submission/quiz.ipynb")


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda f, _: (f / "submission/quiz.ipynb").unlink(), "No notebook was handed in"),
        (lambda f, _: (f / "submission/quiz.ipynb").write_text('{"cells": ['), "is cut short"),
        (_other_lesson, "is lesson 02, not quiz"),
        (lambda f, _: stand_in.sign(f, {"email": "zed@example.edu"}), "not on the roster"),
        (lambda f, _: (f / "source/seats/0000.json").write_text("{"), "grader itself failed"),
    ],
)
def test_what_cannot_be_graded_says_why(quiz, folder, repository, spoil, said):
    quiz()
    spoil(folder, repository)
    results = run(folder).results
    assert results["score"] == 0 and said in results["output"]
    assert results["extra_data"] == {"status": "failed"}


def test_a_grader_that_cannot_start_still_leaves_results(quiz, folder):
    quiz()
    stand_in.run(folder, folder / "nowhere")
    results = json.loads((folder / "results/results.json").read_text())
    assert results["score"] == 0 and "grader itself failed" in results["output"]


def test_a_set_without_a_roster_grades_anyone(top, folder, quiz_course):
    homework = make_set(quiz_course, "homework", ["1"], 1)
    write_autograder(quiz_course, "homework", top / "homework.zip", Settings())
    stand_in.unpack(top / "homework.zip", folder)
    stand_in.sign(folder)
    nbformat.write(solved_notebook(homework, 0, ""), folder / "submission/mine.ipynb")
    assert run(folder).results["score"] == 2


def test_a_reviews_cause_is_shown(quiz, folder):
    quiz(answer="import no_such_package\nboth = no_such_package.product")
    results = run(folder).results
    review = results["tests"][0]
    assert (review["name"], results["extra_data"]["status"]) == ("Needs review", "review")
    assert "Exercise 1: A product" in review["output"] and "no_such_package" in review["output"]
