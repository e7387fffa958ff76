"""`cogwork grade` and `export` for a problem set, on a course of two small families."""

import csv
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbgrader import nbgraderformat
from nbgrader.api import Gradebook

from cogwork.course.grading.model import Person
from cogwork.course.grading.personal.seating import possible_seats
from cogwork.course.grading.platforms.roster import read_roster
from cogwork.course.grading.record.workspace import student_id
from cogwork.course.sets.assigning import make_set
from cogwork.course.sets.drawing import SECRET_FILE
from cogwork.course.sets.handing import folder_name
from cogwork.course.sets.notebooks import blank_notebook, solved_notebook
from cogwork.course.sets.store import Student

FAMILIES = """
from types import SimpleNamespace

import sympy as sp

from cogwork.checks import Expression, Mistake, Number
from cogwork.problems import Problem, family

x = sp.Symbol("x", positive=True)
SVG = '<svg xmlns="http://www.w3.org/2000/svg"><text>{}</text></svg>'


@family("01-pair", "A pair", "warm-up")
def pair(draw):
    a, b, c = draw.whole("a", 1000, 9999), draw.whole("b", 100, 999), draw.whole("c", 10, 99)
    slip = Mistake("forgot b", a * 1, f"Leaving {a:g} alone is too little.")
    return Problem(
        f"Take {a}, {b} and {c}.\\n\\nFind `one` and `two`.",
        figure=SimpleNamespace(svg=SVG.format(a.text), alt=f"A wheel of {a.text}"),
        nudge=f"Begin with {a:g}.",
        solution=[("Both.", "one = a * b\\ntwo = c / b**0.5")],
        one=Number(a * b, mistakes=[slip]),
        two=Number(c / b**0.5),
    )


@family("01-line", "A line", symbols={"x": x})
def line(draw):
    k = draw.whole("k", 2, 10**6 - 1)
    return Problem(
        f"Find `law` for {k}.",
        nudge="Think.",
        solution=[("So.", "law = k * x")],
        law=Expression(int(k) * x),
    )
"""
ROSTER = "id,name\nada,Ada King\nbob,Bob Ray\ncy,Cy Day\ndee,Sam Lee\neve,Sam Lee\nfay,Fay Orr\n"
NAME = "Week 3"


def roster_of(text):
    Path("roster.csv").write_text(text, encoding="utf-8")
    return read_roster(Path("roster.csv"))


@pytest.fixture
def week(small_course):
    (small_course.solutions / "01_gears/problems.py").write_text(FAMILIES, encoding="utf-8")
    (small_course.assigned).mkdir()
    (small_course.assigned / SECRET_FILE).write_text("0123456789abcdef" * 4)
    return make_set(small_course, NAME, ["1"], 2, roster=roster_of(ROSTER))


def hand_in(path, problem_set, seat=None, typed="", **answers):
    """A seat's solved notebook, or the blank one, with any answers replaced."""
    if seat is None:
        notebook = blank_notebook(problem_set)
    else:
        notebook = solved_notebook(problem_set, seat, typed)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id[6:], cell.source)
    path = Path(path if path.endswith(".ipynb") else f"{path}/{problem_set.name}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def table(name=NAME):
    with Path("grading/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file) if row["lesson"] == name}


def standing(student, name=NAME):
    row = table(name)[student]
    return row["score"], row["status"]


def feedback(student):
    page = Path("grading/feedback", student_id(student), f"{NAME}.html")
    return BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser").main


def given_a(problem_set, student):
    return problem_set.problems(problem_set.seat_of(student))[0]["givens"][0].removeprefix("a = ")


def test_a_seat_is_found_by_id_and_never_guessed(week):
    sheet = roster_of("Identifier,Full name,ID number\nParticipant 8,Sam Lee,eve\n")
    expected = {
        Person("ADA", "ADA"): {"ada"},
        Person("raybob_77", "raybob", "canvas", "77"): {"bob"},
        Person("Sam Lee_8", "Sam Lee", "moodle", "8"): {"dee", "eve"},
        Person("zed", "zed"): set(),
    }
    seats = {person: set(map(week.seat_of, ids)) for person, ids in expected.items()}
    assert possible_seats(week, expected) == seats
    sam = Person("Sam Lee_8", "Sam Lee", "moodle", "8")
    assert possible_seats(week, [sam], sheet) == {sam: {week.seat_of("eve")}}


def test_the_folder_of_a_solved_notebook_leads_back_to_its_seat(week):
    ids = ["campus/ada", "50%", "Zoë Orr.", "con", "a*b"]
    students = {id: Student(id, seat, Person(id)) for seat, id in enumerate(ids)}
    people = [Person(folder_name(id), folder_name(id)) for id in ids]
    found = possible_seats(replace(week, students=students), people)
    assert [found[person] for person in people] == [{seat} for seat in range(len(ids))]


@pytest.mark.slow
def test_each_student_is_graded_on_their_own_draw(week, small_course, cogwork):
    seat, spare = week.seat_of, week.spare_seats[0]
    hand_in("in/ada", week, seat("ada"), "ada")
    hand_in("in/bob", week, seat("ada"), "bob")
    hand_in("in/cy", week, seat("cy"), "ada")
    hand_in("in/dee", week)
    hand_in("in/eve", week, seat("eve"), "eve", pair=f"one = {given_a(week, 'eve')}\ntwo = 1")
    hand_in("in/fay", week, spare, "fay")
    hand_in("in/Sam Lee", week, seat("dee"), "dee")
    hand_in("in/zed", week, spare, "zed")
    problems = small_course.solutions / "01_gears/problems.py"
    problems.unlink()

    result = cogwork("grade", "week 3", "in")
    rows = table()
    assert result.code == 1
    assert {student: standing(student) for student in rows} == {
        "ada": ("3", "graded"),
        "bob": ("0", "review"),
        "cy": ("3", "review"),
        "dee": ("0", "graded"),
        "eve": ("2", "graded"),
        "fay": ("0", "review"),
        "Sam Lee": ("", "failed"),
        "zed": ("", "failed"),
    }
    assert rows["ada"]["note"] == ""
    copied = "right for the draw of ada: one, two in exercise 1; law in exercise 2."
    assert copied in rows["bob"]["note"]
    assert copied in result.text
    assert "The id typed in the notebook is that of ada" in rows["cy"]["note"]
    assert "a spare draw" in rows["fay"]["note"]
    assert "any of 2 students" in rows["Sam Lee"]["note"]
    assert "not on the roster" in rows["zed"]["note"]
    assert not {"ada", "Ada"} & {word.strip(".:") for word in feedback("bob").text.split()}
    assert "ada" not in feedback("cy").text
    assert "is not yours" in feedback("cy").text
    marked = nbgraderformat.read(f"grading/autograded/bob/{NAME}/{NAME}.ipynb", 4)
    assert any(f"= {given_a(week, 'bob')}," in cell.source for cell in marked.cells)

    # A late enrolment grades the newcomer and those with a query again, and no one else.
    problems.write_text(FAMILIES, encoding="utf-8")
    make_set(small_course, NAME, roster=roster_of(f"{ROSTER}zed,Zed Moe\n"))
    assert "3 submissions had not changed" in cogwork("grade", NAME, "in").text
    assert standing("zed") == ("3", "graded")
    assert "the draw of zed" in table()["fay"]["note"]
    assert "7 submissions had not changed" in cogwork("grade", NAME, "in").text

    # Marks and exports need nothing but the grading folder, which has no secret.
    secret = (small_course.assigned / SECRET_FILE).read_bytes().strip()
    assert not any(secret in p.read_bytes() for p in Path("grading").rglob("*") if p.is_file())
    shutil.rmtree(small_course.assigned)
    shutil.rmtree("grading/feedback")
    with Gradebook("sqlite:///grading/gradebook.db") as book:
        grade = book.find_grade("50-01-pair-check", NAME, NAME, "bob")
        grade.manual_score, grade.needs_manual_grade = 0.5, False
        book.db.commit()
    Path("canvas.csv").write_text('Student,ID,SIS Login ID,Week 3 (7)\n"Ray, Bob",12,bob,\n')
    assert cogwork("export", "--lesson", NAME, "--fill", "canvas.csv").code == 0
    assert standing("bob") == ("0.5", "graded")
    assert "bob,0.5" in Path(f"grading/upload/{NAME}.csv").read_text()


@pytest.mark.slow
def test_feedback_and_the_report_have_each_draws_own_words(week, cogwork):
    given = {student: given_a(week, student) for student in ("bob", "cy", "dee")}
    for student in ("bob", "cy"):
        slip = f"one = {given[student]}\ntwo = 1"
        hand_in(f"in/{student}", week, week.seat_of(student), student, pair=slip)
    hand_in("in/dee", week)
    assert cogwork("grade", NAME, "in").code == 0
    for student, a in given.items():
        page = feedback(student)
        assert f"= {a}," in page.text
        assert page.img["alt"] == f"A wheel of {a}"
        assert page.img["src"].startswith("data:image/svg+xml;base64,")
        assert page.math
        assert (f"Begin with {a}." if student == "dee" else f"Leaving {a} alone") in page.text
    report = BeautifulSoup(Path(f"grading/reports/{NAME}.html").read_bytes(), "html.parser")
    assert [row.text.split() for row in report.select("#named .row")] == [
        ["forgot", "b2", "students"]
    ]


@pytest.mark.slow
def test_sets_stand_side_by_side_and_are_not_taken_for_one_another(week, small_course, cogwork):
    quiz = make_set(small_course, "quiz", ["1"], 2)
    for student in ("ada", "bob"):
        hand_in(f"quizzes/{student}", quiz, 0)
    refused = cogwork("grade", NAME, "quizzes")
    assert refused.code == 2
    assert "quiz.ipynb is the problem set quiz, not Week 3" in refused.text
    assert "The problem sets are: Week 3, quiz." in cogwork("grade", "exam", "quizzes").text
    assert "overlap" in cogwork("grade", "quiz", "quizzes", "--out", "assigned/out").text

    # New points are no reason to doubt a prompt's numbers.
    make_set(small_course, "quiz", picks=["01-pair=8"])
    assert cogwork("grade", "quiz", "quizzes").code == 0
    with closing(sqlite3.connect("grading/gradebook.db")) as older:
        older.execute("DROP TABLE cogwork_draw")
    assert cogwork("export").code == 0

    # A damaged seat stops only its own student, and two folders for one seat are both queried.
    (week.folder / f"seats/{week.seat_of('bob'):04}.key").write_text("damaged")
    for folder in ("bob", "cy", "Cy Day"):
        hand_in(f"in/{folder}", week, week.seat_of("cy"), "cy", line="law = x")
    assert cogwork("grade", NAME, "in").code == 1
    assert "Restore it from your backup" in table()["bob"]["note"]
    assert "The work of Cy Day was also taken for cy's." in table()["cy"]["note"]
    assert standing("cy") == ("1", "review")
    assert standing("ada", "quiz")[0] == "10"
    assert "It has: Week 3, quiz." in cogwork("export", "--lesson", "exam").text


@pytest.mark.slow
def test_a_seat_follows_the_sheet_and_a_merge_and_its_page_the_rules(week, cogwork):
    hand_in("in/Sam Lee_8_assignsubmission_file", week, week.seat_of("eve"), "eve")
    hand_in("in/Bobby_9_assignsubmission_file", week, week.seat_of("bob"), "bob", line="law = x")
    Path("moodle.csv").write_text(
        "Identifier,Full name,ID number,Grade,Maximum grade\nParticipant 8,Sam Lee,eve,,10\n"
        "Participant 7,Bob Ray,bob,,10\n"
    )
    assert cogwork("grade", NAME, "in", "--fill", "moodle.csv").code == 1
    assert (standing("Sam Lee_8"), standing("Bobby_9")) == (("3", "graded"), ("", "failed"))
    cogwork("students", "--merge", "Bobby_9", "bob")
    Path("grading/term.toml").write_text(f'format = 1\n[lesson."{NAME}"]\npoints = {{ "1" = 8 }}')
    assert cogwork("grade", NAME, "in").code == 0 and standing("Bobby_9") == ("8", "graded")
    page = " ".join(feedback("Bobby_9").text.split())
    assert "8 of 10 points" in page and "8 of 8" in page and f"= {given_a(week, 'bob')}," in page
