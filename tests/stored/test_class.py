"""A Moodle class in a gradebook of 07eeab3, and what was told of it in format 2. Never regenerated.

All have every check right: 16 points in lesson 01 and 13 in lesson 02. Flo Fox is participant 7,
then 31, whose written answer was given 1 point by hand. She sent the same work again as a folder.
Lesson 01 has Sam Lee 8 and Sam Lee 9, and lesson 02 has Sam Lee 32.

class.sql puts Flo and Ray Roe in a group for lesson 02, sets her folder aside, merges Sam Lee 9 and
32, separates Sam Lee 8, and removes Di Dunn.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cogwork.course.errors import CourseError
from cogwork.course.grading.people.groups import records_by_member
from cogwork.course.grading.people.register import enrolled
from cogwork.course.grading.record.gradebook import opened
from cogwork.course.grading.record.workspace import Workspace

OLD, TOLD = (
    (Path(__file__).parent / "class_format_2" / name).read_text(encoding="utf-8")
    for name in ("gradebook_07eeab3.sql", "class.sql")
)


def read(folder, script):
    space = Workspace(folder)
    with closing(sqlite3.connect(space.database)) as db:
        db.executescript(script)
    with opened(space) as book:
        scores = [
            {r.person.student: r.score for r in records_by_member(book, book.lesson(name))}
            for name in book.lesson_names()
        ]
        return [person.student for person in enrolled(book)], *scores


def test_one_student_under_two_ids_keeps_every_mark(tmp_path):
    students, first, second = read(tmp_path, OLD)
    assert students == ["Flo Fox_7", "Sam Lee_32", "Sam Lee_8", "Sam Lee_9"]
    assert first == {"Flo Fox_7": 16, "Sam Lee_8": 16, "Sam Lee_9": 16}
    assert second == {"Flo Fox_7": 14, "Sam Lee_32": 13}


def test_lists_and_decisions_are_read(tmp_path):
    students, _, second = read(tmp_path, OLD + TOLD)
    assert students == ["Flo Fox_7", "Sam Lee_8", "Sam Lee_9", "rr"]
    assert second == {"Flo Fox_7": 14, "rr": 14, "Sam Lee_9": 13}


def test_a_newer_format_is_refused(tmp_path):
    with pytest.raises(CourseError, match="newer Cogwork"):
        read(tmp_path, OLD + TOLD.replace('"format": 2', '"format": 99'))
