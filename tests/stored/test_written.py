"""The list of grades that exports wrote in a sheet, in format 1. The sample is never changed."""

import pytest

from cogwork.course.errors import CourseError
from cogwork.course.grading.model import Mark, Person, Record
from cogwork.course.grading.platforms.filling import fill_in
from cogwork.course.grading.platforms.sheets import parse_sheet

SAMPLE = '{"format": 1, "grades": {"moodle 42": [60.0, 72.5]}}'
SHEET = "Identifier,Full name,Grade,Maximum grade\nParticipant 42,Ada,{},100\n"


def regraded(folder, stored):
    (folder / "written.json").write_text(stored)
    ada = Record(Person("Ada_42", "Ada", "moodle", "42"), "02_a", 10, "graded", (Mark("a", 8),))
    sheet = parse_sheet(folder, SHEET.format("72.50").encode())
    fill_in(sheet, [ada], folder / "out.csv", None, folder / "written.json")
    return (folder / "out.csv").read_text()


def test_a_listed_grade_is_replaced(tmp_path):
    assert regraded(tmp_path, SAMPLE) == SHEET.format("80")


@pytest.mark.parametrize("stored", [SAMPLE.replace(": 1,", ": 2,"), SAMPLE[:20], "[]"])
def test_a_list_that_cannot_be_read_is_refused_and_kept(tmp_path, stored):
    with pytest.raises(CourseError, match="delete that file"):
        regraded(tmp_path, stored)
    assert (tmp_path / "written.json").read_text() == stored
