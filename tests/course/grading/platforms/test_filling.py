"""Grades go in the right column of each platform's sheet, and undo nothing."""

import csv
import io
from pathlib import Path

import pytest

from cogwork.course.errors import CourseError
from cogwork.course.grading.model import Adjustment, Mark, Person, Record
from cogwork.course.grading.platforms.filling import filled
from cogwork.course.grading.platforms.sheets import parse_sheet

ADA = Person("Ada Adams_42", "Ada Adams", "moodle", "42")
MOODLE = "Identifier,Full name,Group,Grade,Maximum grade\nParticipant 42,Ada Adams,Team A,{},100\n"
BLACKBOARD = [
    ["Last Name", "First Name", "Username", "Student ID", "Total [Total Pts: up to 25 Score] |7"],
    ["Doe", "Jane", "jdoe", "007", "4.00"],
    ["Doe", "Jane", "jdoe2", "008", ""],
]
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,{}\
Lesson 5 Points Grade <Numeric MaxPoints:20 Weight:10 Category:Work>,End-of-Line Indicator
#007,#jdoe,Doe,Jane,{}{},#
"""


def record(person, score=7.5, lesson="05_worked_problems", **more):
    return Record(person, lesson, 10, "graded", (Mark("a", score),), **more)


def fill(text, *records, encoding="utf-8", **more):
    done = filled(parse_sheet(Path("sheet.csv"), text.encode(encoding)), records, **more)
    return done.content.decode(encoding), " ".join(done.notes)


def column_among(titles):
    headings = ",".join(f"{title} ({700 + index})" for index, title in enumerate(titles))
    content, _ = fill(f"Student,ID,Section,{headings}\nAda,1,A\n", record(Person("Ada", "Ada")))
    return content.splitlines()[0].removeprefix("Student,ID,Section,").partition(" (7")[0]


@pytest.mark.parametrize(
    "titles",
    [
        ["Lesson 5: Worked problems", "Homework 5", "Lesson 5 quiz"],
        ["Lesson 5: Worked examples", "Homework 5", "Quiz 5", "Lesson 15"],
        ["HW05", "HW06", "Exam 5"],
        ["Worked problems", "Gears"],
    ],
)
def test_the_lessons_column_is_found(titles):
    assert column_among(titles) == column_among(titles[::-1]) == titles[0]


@pytest.mark.parametrize(
    "titles",
    [
        ["Lesson 5", "Homework 5"],
        ["Lesson 5: Test rig", "Homework 5"],
        ["Lesson 4", "Homework 5"],
        ["Homework 5: Thermodynamics"],
        ["Lesson 5 quiz"],
        ["Lesson 6: Worked problems"],
    ],
)
def test_a_column_in_doubt_is_asked_for(titles):
    with pytest.raises(CourseError, match=f'--column: "{titles[0]}'):
        column_among(titles)


def test_the_terms_adjustments_count():
    late = record(ADA, adjustments=(Adjustment(-1.5, "Late."),))
    assert fill(MOODLE.format(""), late)[0] == MOODLE.format("60")


def test_extra_credit_is_capped_only_for_moodle():
    content, notes = fill(MOODLE.format(""), record(ADA, 11.25))
    assert content == MOODLE.format("100") and "has 112.5, which is capped at 100" in notes
    canvas = "Student,ID,Lesson 5 (7)\nPoints Possible,,100\nAda Adams,1,{}\n"
    assert fill(canvas.format(""), record(ADA, 11.25))[0] == canvas.format("112.5")


def blackboard(heading, cells, rows=BLACKBOARD, delimiter=","):
    file = io.StringIO()
    table = ([*row, cell] for row, cell in zip(rows, [heading, *cells], strict=True))
    csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(table)
    return file.getvalue()


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8-sig"), ("\t", "utf-16")])
def test_blackboard_is_filled_by_username(delimiter, encoding):
    heading = "Lesson 5 [Total Pts: 20 Score] |664617"
    jane = record(Person("jdoe2", "Jane Doe", "blackboard", "jdoe2"))
    text = blackboard(heading, ["3.00", "Needs Grading"], delimiter=delimiter)
    without_total = [row[:4] for row in BLACKBOARD]
    expected = blackboard(heading, ["3.00", "15"], without_total, delimiter)
    assert fill(text, jane, encoding=encoding)[0] == expected


def test_a_blackboard_column_that_is_not_a_score_is_refused():
    text = blackboard("Lesson 5 [Total Pts: 20 Percentage] |664617", ["", ""])
    with pytest.raises(CourseError, match=r"as Percentage.*Blackboard"):
        fill(text, record(Person("jdoe")))


@pytest.mark.parametrize("jane", [Person("Jane Doe_9", "Jane Doe", "brightspace"), Person("jdoe")])
def test_brightspace_is_filled(jane):
    text = BRIGHTSPACE.format("Quiz 5 Points Grade <Numeric MaxPoints:5>,", "4,", "")
    assert fill(text, record(jane))[0] == BRIGHTSPACE.format("", "", "15")


def test_a_brightspace_sheet_without_names_says_so():
    text = "OrgDefinedId,Lesson 5 Points Grade,End-of-Line Indicator\n#9,,#\n"
    with pytest.raises(CourseError, match="export with Last Name and First Name"):
        fill(text, record(Person("Jane Doe_9", "Jane Doe", "brightspace")))
