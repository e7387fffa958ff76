"""Who is who, through `cogwork grade`, `export` and `students`."""

import csv
import zipfile
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from cogwork.course.grading.record.unmarked import worth_marking
from cogwork.course.grading.record.workspace import Workspace, student_id

pytestmark = pytest.mark.slow

DEFINITIONS = """\
from cogwork.checks import Exercise, Number, Written
ratio = Exercise("01-ratio", nudge="Count.", ratio=Number(4))
inertia = Exercise("01-inertia", nudge="Think.", inertia=Number(16))
why = Written("01-why", nudge="Think.", checklist=["Energy"])
"""
CHECKLIST = 'from cogwork.checks import checklist\n\nchecklist("01-why")'
CANVAS = (
    'Student,ID,SIS Login ID,Gears (7)\nPoints Possible,,,6\n"Fox, Flo",12,ff,\n"Roe, Ray",13,rr,\n'
)
MOODLE = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Last modified (grade)
Participant 41,Bob Brown,bob@example.org,Submitted for grading,Team B,,6,-
Participant 42,Ada Adams,ada@example.org,Submitted for grading,Team A,,6,-
Participant 43,Cy Clark,cy@example.org,Submitted for grading,Team A,,6,-
"""


@pytest.fixture
def hand_in(small_course, write_lesson):
    """`hand_in(path, points)` saves work that earns 1, 2 or 3."""

    def add_checklist(cells):
        marks = {"grade": False, "solution": False, "locked": True, "task": False}
        marks |= {"grade_id": "01-why-checklist", "schema_version": 3}
        cells.append(new_code_cell(CHECKLIST, id="01-why-checklist", metadata={"nbgrader": marks}))

    def save(path, points, **more):
        ratio, inertia = f"ratio = {4 * (points % 2)}", f"inertia = {16 * (points // 2)}"
        write_lesson(Path(path), add_checklist, ratio=ratio, inertia=inertia, **more)

    solution = "{0} = ...\n### BEGIN SOLUTION\n{0} = {1}\n### END SOLUTION".format
    answers = {"ratio": solution("ratio", 4), "inertia": solution("inertia", 16)}
    master = small_course.master("01_gears")
    write_lesson(master, add_checklist, why="Energy.\n\n**Rubric.** All for energy.", **answers)
    master.with_name("exercises.py").write_text(DEFINITIONS)
    Path("canvas.csv").write_text(CANVAS)
    return save


def column(path, heading):
    with Path("grading", path).open(encoding="utf-8-sig", newline="") as file:
        return [row[heading] for row in csv.DictReader(file)]


def filled(heading="Gears (7)"):
    return column("upload/01_gears.csv", heading)


def test_an_emailed_resubmission_and_a_removal_hold_through_regrading(hand_in, cogwork):
    hand_in("zip/foxflo_12_900_work.ipynb", 1), hand_in("zip/roeray_13_901_work.ipynb", 2)
    hand_in("mail/Flo Fox/work.ipynb", 3)
    whole_class = ("grade", "1", "zip", "--roster", "canvas.csv", "--fill", "canvas.csv")
    assert cogwork(*whole_class).code == 0 and filled() == ["6", "1", "2"]
    assert cogwork("grade", "1", "mail").code == 0 and filled() == ["6", "3", "2"]
    assert column("grades.csv", "student") == ["foxflo_12", "roeray_13"]
    assert "foxflo_12 (Fox, Flo; ff) 01_gears, 01_gears as Flo Fox" in cogwork("students").text

    assert "no student 'Rae'" in cogwork("students", "--remove", "Rae").text
    assert cogwork("students", "--remove", "rr").code == 0
    again = cogwork(*whole_class, "--timeout", "40")
    assert "Removed, until" in again.text and "Handed in nothing" not in again.text
    assert filled() == ["6", "3", ""] and column("grades.csv", "student") == ["foxflo_12"]
    assert cogwork("students", "--restore", "rr").code == 0 and filled() == ["6", "3", "2"]

    hand_in("zip/foxflo_12_950_work.ipynb", 2), Path("zip/foxflo_12_900_work.ipynb").unlink()
    assert cogwork(*whole_class).code == 0 and filled() == ["6", "2", "2"]


def test_moodle_groups_with_a_worksheet_that_comes_later(hand_in, cogwork):
    hand_in("zip/Team A_41_assignsubmission_file/work.ipynb", 3)
    hand_in("zip/Team B_7_assignsubmission_file/work.ipynb", 1)
    Path("moodle.csv").write_text(MOODLE)
    cogwork("grade", "1", "zip")
    assert cogwork("export", "--fill", "moodle.csv").code == 0
    assert filled("Grade") == ["1", "3", "3"]
    assert column("grades.csv", "name") == ["Ada Adams", "Bob Brown", "Cy Clark"]
    assert len(list(Path("grading/feedback").iterdir())) == 3  # None is left under a group's name.


def test_a_canvas_group_asks_for_its_members(hand_in, cogwork):
    hand_in("zip/owls_12_900_work.ipynb", 3)
    Path("groups.csv").write_text("name,group\nFlo Fox,Owls\nRay Roe,Owls\n")
    asked = cogwork("grade", "1", "zip", "--fill", "canvas.csv")
    assert asked.code == 1 and "--groups CSV" in asked.text
    assert cogwork("grade", "1", "zip", "--groups", "groups.csv").code == 0
    assert filled() == ["6", "3", "3"]


def rules(text):
    Path("grading/term.toml").write_text(
        f'format = 1\n[late]\npenalty = "1 point"\nper = "day"\n{text}'
    )


def test_an_email_keeps_the_lateness_and_the_feedback_of_its_moodle_upload(hand_in, cogwork):
    upload = "Bob Brown_41_assignsubmission_file"
    hand_in(f"zip/{upload}/work.ipynb", 1, why="So."), hand_in("mail/bob/work.ipynb", 3, why="So.")
    late = MOODLE.replace("Submitted for grading,Team B", "Draft (not submitted) - 25 hours late,")
    Path("moodle.csv").write_text(late)
    cogwork("grade", "1", "zip", "--fill", "moodle.csv"), rules("")
    assert cogwork("grade", "1", "mail").code == 0 and filled("Grade") == ["1", "", ""]
    with zipfile.ZipFile("grading/upload/01_gears-moodle-feedback.zip") as archive:
        assert "<b>1</b> of 6" in archive.read(f"{upload}_/feedback.html").decode()

    space = Workspace(Path("grading").resolve())
    assert worth_marking(space) == {("01_gears", student_id("bob")): ["01-why"]}
    rules('[lesson.01]\nvoid = ["1.3"]')
    assert not any(worth_marking(space).values())


def test_groups_under_the_terms_rules_and_a_namesakes_email(hand_in, cogwork):
    hand_in("zip/Team A_41_assignsubmission_file/work.ipynb", 3)
    hand_in("zip/Team B_42_assignsubmission_file/work.ipynb", 3)
    late = MOODLE.replace("grading,", "grading - 1 day 2 hours late,")
    Path("moodle.csv").write_text(late.replace("Cy Clark", "Bob Brown"))
    cogwork("grade", "1", "zip", "--fill", "moodle.csv")
    rules('[lesson.01]\nvoid = ["1.3"]\n[[student]]\nname = "Ada Adams"\nextension = "1 day"')
    assert cogwork("export").code == 0 and filled("Grade") == ["2", "4", "4"]
    assert column("term.csv", "total %") == ["66.67", "33.33", "66.67"]
    assert set(column("term.csv", "status")) == {"complete"}

    hand_in("mail/Bob Brown/work.ipynb", 2)
    assert "in no row until you say whose" in cogwork("grade", "1", "mail").text
    assert column("term.csv", "status") == ["complete", *["provisional"] * 3]
    merged = cogwork("students", "--merge", "Bob Brown", "cy@example.org")
    assert "Any later work named Bob Brown" in merged.text and filled("Grade") == ["2", "4", "2"]
    assert column("term.csv", "status") == ["complete"] * 3
