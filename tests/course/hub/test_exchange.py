"""`cogwork hub` and stock nbgrader, on an exchange in a temporary folder."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from cogwork.checks.keys import read_key
from cogwork.course.sets.assigning import make_set
from cogwork.course.sets.notebooks import solved_notebook

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange there")

GEARS, BELTS = "01_gears", "02_belts"
FAMILY = """
from cogwork.checks import Number
from cogwork.problems import Problem, family


@family("01-twice", "Twice")
def twice(draw):
    a = draw.whole("a", 1000, 9999)
    steps = [("Double it.", "both = 2 * a")]
    return Problem(f"Find `both` for {a}.", nudge="Add.", solution=steps, both=Number(2 * a))
"""


def names(folder):
    return {path.name for path in folder.iterdir()}


def text(page):
    return " ".join(BeautifulSoup(page, "html.parser").main.text.split())


def scores(lesson):
    with Path("grading/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {r["student"]: r["score"] for r in csv.DictReader(file) if r["lesson"] == lesson}


def nbgrader(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "nbgrader", *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stderr


def test_for_credit_no_answer_is_sent_until_that_is_asked_for(course, cogwork, student):
    ada = student("ada")
    assert cogwork("hub", "release", "1", "--for-credit").code == 0
    again = cogwork("hub", "release", "1")
    assert "01_gears for credit" in again.text and "already fetched do not change" in again.text
    folder = ada.fetch(GEARS)
    assert names(folder) == {".as-sent.json", "01_gears.ipynb", "form.key", "teeth.csv"}
    assert read_key(folder / "form.key")["exercises"]["01-ratio"]["form_only"]
    assert not any(
        b"2 + 2" in p.read_bytes() or b"unseen" in p.read_bytes() for p in folder.iterdir()
    )

    worked = ada.answer(GEARS, "ratio = 7").read_bytes()
    cogwork("hub", "release", "1", "--for-practice")
    assert "practice.key" in names(ada.fetch(GEARS))
    assert (folder / "01_gears.ipynb").read_bytes() == worked
    assert "may have its answers" in cogwork("hub", "release", "1", "--for-credit").text


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["release", "1", "9"], "There is no lesson '9'"),
        (["collect", "1"], "Nothing has been released"),
        (["feedback", "1"], "Run `cogwork grade` first"),
        (["collect", "1", "--for-credit"], "apply to `release` and `folder`"),
        (["release", "1", "--to", "x"], "no other action takes it"),
        (["folder", "1"], "needs --to DIR"),
    ],
)
def test_a_slip_is_named_and_sends_nothing(course, exchange, cogwork, arguments, said):
    result = cogwork("hub", *arguments)
    assert result.code == 2 and said in result.text and not names(exchange)


def test_one_stale_lesson_stops_the_whole_release(course, exchange, cogwork):
    (course.solutions / BELTS / "teeth.csv").write_text("5\n")
    result = cogwork("hub", "release", "1", "2")
    assert result.code == 2 and "Run `cogwork release`" in result.text and not names(exchange)


def test_the_course_overrides_the_hub_and_no_exchange_is_invented(course, cogwork, tmp_path):
    with course.config.open("a") as config:
        config.write(f"c.Exchange.root = {str(tmp_path / 'typo')!r}\n")
    result = cogwork("hub", "release", "1")
    assert result.code == 2 and "no exchange at" in result.text and "typo" in result.text
    assert not (tmp_path / "typo").exists()


def test_a_broken_submission_costs_no_other(course, exchange, cogwork, student):
    ada, bo, cy = map(student, ["ada", "bo", "cy"])
    cogwork("hub", "release", "1")
    (bo.fetch(GEARS) / "film.mp4").write_bytes(bytes(200_000))
    for each in (ada, bo, cy):
        each.submit(GEARS, "ratio = 4")
    (ada.home / GEARS / "link").symlink_to("nowhere")
    with pytest.raises(shutil.Error):
        ada.submit(GEARS, "ratio = 7")
    with course.config.open("a") as config:
        config.write("c.CourseDirectory.max_dir_size = 100\n")
    said = cogwork("hub", "collect", "1").text
    assert "2 students" in said and "bo was not collected" in said and "is unfinished" in said
    assert "ratio = 4" in Path("submitted/ada/01_gears/01_gears.ipynb").read_text("utf-8")


@pytest.mark.slow
def test_feedback_is_filed_under_the_submission_that_it_is_about(
    course, exchange, cogwork, student
):
    ada, bo, cy = student("Ada.L@uni.edu"), student("bo_12_345_x"), student("cy")
    cogwork("hub", "release", "1", "2", "--for-credit")
    ada.submit(GEARS, "ratio = 7")
    cy.submit(BELTS, "ratio = 4")
    (bo.fetch(GEARS) / "problems.py").write_text("FOUR = 4")
    path = bo.answer(GEARS, "from problems import FOUR as ratio")
    path.rename(path.with_name("my copy.ipynb"))
    bo.submit(GEARS)
    assert "2 students handed in 01_gears" in cogwork("hub", "collect", "1", "2").text
    assert cogwork("grade", "1", "submitted").code == 0
    assert scores(GEARS) == {ada.name: "0", bo.name: "3"}
    assert not (course.root / "gradebook.db").exists()

    ada.submit(GEARS, "ratio = 4")
    cy.submit(GEARS, "ratio = 4")
    cogwork("hub", "collect", "1")
    mask = os.umask(0o077)
    try:
        early = cogwork("hub", "feedback", "1")
    finally:
        os.umask(mask)
    assert early.code == 1 and f"{ada.name}: the page is for an earlier submission" in early.text
    assert "cy: no submission of theirs" in early.text
    assert all(p.stat().st_mode & 0o004 for p in (exchange / "cogwork/feedback").iterdir())
    first, second = ada.feedback(GEARS)
    assert "0 of 3" in text(first) and "unseen" not in first and second is None
    assert "3 of 3" in text(*bo.feedback(GEARS)) and cy.feedback(GEARS) == [None]

    cogwork("grade", "1", "submitted")
    shutil.rmtree(exchange / "cogwork/inbound")
    assert cogwork("hub", "feedback", "1").code == 0
    still, second = ada.feedback(GEARS)
    assert still == first and "3 of 3" in text(second)


@pytest.mark.slow
def test_in_a_group_the_page_is_that_of_whoever_submitted(course, cogwork, student):
    bo = student("bo")
    Path("groups.csv").write_text("id,name,group\nada,Ada King,A\nbo,Bo Ray,A\n")
    cogwork("hub", "release", "1")
    bo.submit(GEARS, "ratio = 4")
    cogwork("hub", "collect", "1")
    cogwork("grade", "1", "submitted", "--groups", "groups.csv")
    assert list(scores(GEARS).values()) == ["3", "3"]
    result = cogwork("hub", "feedback", "1")
    assert result.code == 1 and "to 1 student" in result.text and "yourself" in result.text
    page = text(*bo.feedback(GEARS))
    assert "3 of 3" in page and "Ada King" not in page


@pytest.mark.slow
def test_the_stock_commands_send_no_key_and_our_page(course, cogwork, student):
    ada = student("ada")
    nbgrader("release_assignment", GEARS)
    assert {name for name in names(ada.fetch(GEARS)) if name.endswith(".key")} == {"form.key"}
    ada.submit(GEARS, "ratio = 7")
    nbgrader("collect", GEARS)
    cogwork("grade", "1", "submitted")
    nbgrader("release_feedback", GEARS)
    assert ada.feedback(GEARS) == [Path("grading/feedback/ada/01_gears.html").read_text("utf-8")]


@pytest.mark.slow
def test_a_problem_set_goes_out_and_back(course, cogwork, student):
    (course.solutions / GEARS / "problems.py").write_text(FAMILY)
    Path("class.csv").write_text("id,name\nada,Ada King\nbo,Bo Ray\n")
    assert cogwork("assign", "Week 3", "1", "--problems", "1", "--roster", "class.csv").code == 0
    problem_set, ada = make_set(course, "Week 3"), student("ada")
    assert "50_week_3 for credit" in cogwork("hub", "release", "week 3").text
    folder = ada.fetch("50_week_3")
    assert names(folder) == {".as-sent.json", "50_week_3.ipynb", "seats.key"}
    solved = solved_notebook(problem_set, problem_set.seat_of("ada"), "ada")
    nbformat.write(solved, folder / "50_week_3.ipynb")
    assert "1 formed" in cogwork("check", folder).text
    ada.submit("50_week_3")
    assert "cogwork grade 'Week 3' submitted" in cogwork("hub", "collect", "Week 3").text
    assert cogwork("grade", "Week 3", "submitted").code == 0
    assert cogwork("hub", "feedback", "Week 3").code == 0
    points = f"{sum(problem_set.points.values()):g}"
    assert f"{points} of {points}" in text(*ada.feedback("50_week_3"))


def test_check_finds_a_fetched_lesson_with_no_course_around(course, cogwork, student, monkeypatch):
    ada = student("ada")
    cogwork("hub", "release", "1", "2")
    ada.fetch(BELTS)
    folder = ada.fetch(GEARS)
    path = ada.answer(GEARS, "ratio = int(open('teeth.csv').read())")
    monkeypatch.chdir(folder)
    result = cogwork("check")
    assert result.code == 0 and "1 passed" in result.text and "Hand in" not in result.text
    assert "You have: 01_gears, 02_belts" in cogwork("check", "3").text

    monkeypatch.chdir(ada.home)
    notebook = nbformat.read(path, 4)
    del notebook.cells[2:]
    nbformat.write(notebook, path)
    assert "not tried 1.1: Ratio" in cogwork("check", "01").text
    (folder / "practice.key").unlink()
    assert "fetch_assignment 01_gears --replace" in cogwork("check", GEARS).text
