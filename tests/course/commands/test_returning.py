"""Out and back: a platform's download is graded, and its sheet and feedback are written."""

import csv
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook

from cogwork.course.grading.export.returning import with_sheet_facts
from cogwork.course.grading.people.groups import records_by_member
from cogwork.course.grading.record.gradebook import opened
from cogwork.course.grading.record.workspace import Workspace

pytestmark = pytest.mark.slow

LESSON = "01_gears"
UPLOAD = Path(f"grading/upload/{LESSON}.csv")
ADA, BOB = "Ada Adams_42_assignsubmission_file", "Bob Brown_41_assignsubmission_file"
WORKSHEET = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum grade",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 41","Bob Brown",bob@example.org,"{}",{},60.00,"Monday, 5 October 2026, 10:00 AM",-,
"Participant 42","Ada Adams",ada@example.org,"{}",{},60.00,"Monday, 5 October 2026, 1:00 PM",-,
"""
SENT = "Submitted for grading"


@pytest.fixture
def hand_in(small_course, write_lesson):
    """One point for the ratio, and two more for an inertia of 16."""
    master = nbformat.read(small_course.master(LESSON), 4)
    written, checklist = (
        master.cells[-1],
        'from cogwork.checks import checklist\n\nchecklist("01-why")',
    )
    written.source += "\n\n**Rubric.** All points for energy."
    marks = {"grade_id": "01-why-checklist", "grade": False, "solution": False, "locked": True}
    metadata = {"nbgrader": marks | {"schema_version": 3, "task": False}}
    master.cells += [nbformat.v4.new_code_cell(checklist, id=marks["grade_id"], metadata=metadata)]
    for cell in master.cells[2], master.cells[5]:
        cell.source = f"{cell.id[3:]} = ...\n{cell.source}"
    nbformat.write(master, small_course.master(LESSON))
    (small_course.solutions / LESSON / "exercises.py").write_text(
        "from cogwork.checks import Exercise, Number, Written\n"
        "ratio = Exercise('01-ratio', nudge='Count.', ratio=Number(4))\n"
        "inertia = Exercise('01-inertia', nudge='Think.', inertia=Number(16))\n"
        "why = Written('01-why', nudge='Think.', checklist=['Energy'])\n"
    )
    return lambda path, inertia=16: write_lesson(
        Path("in", path), ratio="ratio = 4", inertia=f"inertia = {inertia}"
    )


def worksheet(bob="", ada="", statuses=(SENT, SENT)):
    Path("sheet.csv").write_text(WORKSHEET.format(statuses[0], bob, statuses[1], ada), "utf-8")
    return "--fill", "sheet.csv"


def column(heading, path=UPLOAD):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return [row[heading] for row in csv.DictReader(file)]


def zipped(platform):
    with zipfile.ZipFile(f"grading/upload/{LESSON}-{platform}-feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def mark_everyone(points):
    with Gradebook("sqlite:///grading/gradebook.db") as book:
        for student in book.students:
            book.find_grade("01-why", LESSON, LESSON, student.id).manual_score = points
        book.db.commit()


def test_a_regrade_reaches_moodle_and_a_typed_grade_stays(hand_in, cogwork):
    hand_in(f"{ADA}/a.ipynb"), hand_in(f"{BOB}/a.ipynb", inertia=4)
    result = cogwork("grade", "1", "in", *worksheet())
    assert result.code == 0 and "Allow updating" not in result.text, result.text
    assert column("Grade") == ["10", "30"]
    pages = zipped("moodle")
    assert list(pages) == [f"{ADA}_/feedback.html", f"{BOB}_/feedback.html"]
    assert ["Ada Adams" in page for page in pages.values()] == [True, False]

    mark_everyone(2)
    assert 'tick "Allow updating records' in cogwork("export").text
    assert column("Grade") == ["30", "50"] and zipped("moodle") != pages

    shutil.rmtree(UPLOAD.parent)
    said = cogwork("export", *worksheet(bob="12.00", ada="30.00")).text
    assert column("Grade") == ["12.00", "50"] and "Allow updating" not in said
    assert "already has 12.00, which is kept" in said and "had 30.00 from an earlier" in said


@pytest.mark.parametrize(("edit", "expected"), [("30", "50"), ("31", "31.00")])
def test_a_regrade_in_a_folder_from_an_earlier_release(hand_in, cogwork, edit, expected):
    hand_in(f"{ADA}/a.ipynb")
    cogwork("grade", "1", "in", *worksheet())
    UPLOAD.write_bytes(UPLOAD.read_bytes().replace(b",30,", f",{edit},".encode()))
    shutil.rmtree("grading/.written")
    newer = "$.result.delivery", "$.result.fingerprint"
    with closing(sqlite3.connect("grading/gradebook.db")) as db, db:
        db.execute("UPDATE cogwork_entry SET content = json_remove(content, ?, ?)", newer)
    mark_everyone(2)
    said = cogwork("export", *worksheet(ada=f"{edit}.00")).text
    assert column("Grade") == ["", expected]
    assert "run `cogwork grade` on its download again" in said and not [
        *UPLOAD.parent.glob("*.zip")
    ]
    cogwork("grade", "1", "in")
    assert list(zipped("moodle")) == [f"{ADA}_/feedback.html"]


def test_moodles_worksheet_tells_of_drafts_and_lateness(hand_in, cogwork):
    hand_in(f"{ADA}/a.ipynb"), hand_in(f"{BOB}/a.ipynb")
    statuses = "Draft (not submitted)", f"{SENT} - 2 days 3 hours late"
    result = cogwork("grade", "1", "in", *worksheet(statuses=statuses))
    assert result.code == 1 and "Moodle has this as a draft" in result.text
    assert [status == "review" for status in column("status", "grading/grades.csv")] == [
        False,
        True,
    ]
    assert column("late", "grading/grades.csv") == ["yes", ""]
    with opened(Workspace(Path("grading").resolve())) as book:
        lesson = book.lesson(LESSON)
        ada, bob = with_sheet_facts(book, lesson, records_by_member(book, lesson))
    assert (ada.delivery.hours_late, ada.delivery.at) == (51, "2026-10-05T13:00:00")
    assert (bob.delivery.hours_late, bob.delivery.is_draft) == (None, True)
    cogwork("export", *worksheet())
    assert "review" not in column("status", "grading/grades.csv")


def test_canvas_gets_a_notebook_under_each_uploads_name(hand_in, cogwork):
    hand_in("doejane_LATE_11_90001_work.ipynb"), hand_in("cy/work.ipynb")
    Path("in/roeray_12_90002_work.pdf").write_text("%PDF")
    said = cogwork("grade", "1", "in").text
    ((name, content),) = zipped("canvas").items()
    assert name == "doejane_LATE_11_90001_work.ipynb"
    assert "**3** of 6" in "".join(cell.source for cell in nbformat.reads(content, 4).cells)
    assert "send them their pages: roeray (12)" in said and "another way: cy" in said


def test_blackboards_latest_attempt_goes_in_its_own_kind_of_file(hand_in, cogwork):
    hand_in("Gears_jdoe_attempt_2026-10-05-09-00-00_z.ipynb", inertia=4)
    hand_in("Gears_jdoe_attempt_2026-10-06-09-00-00_a.ipynb")
    text = '"Username"\t"Gears [Total Pts: 60 Score] |7"\n"jdoe"\t"{}"\n'
    Path("gc.xls").write_bytes(text.format("Needs Grading").encode("utf-16"))
    assert cogwork("grade", "1", "in", "--fill", "gc.xls").code == 0
    assert UPLOAD.with_suffix(".xls").read_bytes() == text.format("30").encode("utf-16")


def test_a_moodle_group_gets_one_file_and_each_member_its_grade(hand_in, cogwork):
    hand_in("Team A_41_assignsubmission_file/a.ipynb")
    Path("sheet.csv").write_text(
        "Identifier,Full name,Status,Group,Grade,Maximum grade\n"
        "Participant 41,Bob Brown,No submission,Team B,,60\n"
        f"Participant 42,Ada Adams,{SENT} - 5 mins 3 secs late,Team A,,60\n"
        f"Participant 43,Cy Clark,{SENT} - 5 mins 3 secs late,Team A,,60\n"
    )
    cogwork("grade", "1", "in", "--fill", "sheet.csv")
    assert column("Grade") == ["", "30", "30"]
    assert column("late", "grading/grades.csv") == ["yes", "yes"]
    assert list(zipped("moodle")) == ["Team A_41_assignsubmission_file_/feedback.html"]
