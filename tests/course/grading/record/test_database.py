"""The gradebook's own rows: every format so far is read, and a newer one is refused."""

import json
import sqlite3
from contextlib import closing

import pytest
from nbformat.v4 import new_notebook

from cogwork.course.errors import CourseError
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Person
from cogwork.course.grading.record import formgrader
from cogwork.course.grading.record.entry import Entry, HandMark, Result
from cogwork.course.grading.record.gradebook import Book
from cogwork.course.grading.record.workspace import Workspace

TABLES = ["cogwork_lesson", "cogwork_entry"]
FAILED = Result(Person("ada"), "failed", ("The file is empty.",))
# As instructors have it on disk. Add later formats beside it, and leave this as it is.
ENTRY_1 = """{"format": 1, "result": {"person": {"student": "ada", "name": "", "platform_id": ""},
"status": "graded", "notes": [], "late": true, "fingerprint": "f", "edition": "e",
"answers": {"ratio": "n = 4"}, "pictures": {},
"verdicts": {"ratio": {"status": "passed", "message": "", "mistake": null}}},
"shelf": [{"exercise": "why", "answer": "Energy.", "out_of": 3, "points": 2, "extra": null,
"comment": "Whose?"}], "doubts": {}, "seen": {"ratio": "n = 4"}}"""

ENTRY_2 = """{"format": 2, "result": {"person": {"student": "ada", "name": "", "platform": "",
"platform_id": ""}, "status": "review", "notes": ["A PDF."], "late": false, "fingerprint": "",
"edition": "e", "answers": {"ratio": "n = pd.four"}, "pictures": {}, "doubts": ["A PDF."],
"causes": {"ratio": "No pandas."}, "setback": "Cut short.", "verdicts": {"ratio": {"status": "slip",
"message": "No pandas.", "mistake": "error in cell", "hint": "", "advice": "", "subject": "n"}}},
"shelf": [], "doubts": {"ratio": "No pandas."}, "seen": {"ratio": "n = pd.four"}}"""


@pytest.fixture
def space(tmp_path):
    space, lesson = Workspace(tmp_path), Lesson("01_gears", "Gears", tmp_path, new_notebook(), {})
    with closing(Book(space)) as book:
        book.set_lesson(lesson, lesson.blank, "edition")
        book.commit(lesson, FAILED)
    return space


def swap_format(space, table, **new):
    """Put `new` in the place of the format of the table's one row, and return the old one."""
    with closing(sqlite3.connect(space.database)) as db, db:
        content = json.loads(db.execute(f"SELECT content FROM {table}").fetchone()[0])
        old = content.pop("format")
        db.execute(f"UPDATE {table} SET content = ?", [json.dumps(content | new)])
    return old


def test_rows_say_their_format_and_open_without_it(space):
    assert [swap_format(space, table) for table in TABLES] == [2, 2]
    with closing(Book(space)) as book:
        assert book.lesson("01_gears").title == "Gears"
        assert book.result("01_gears", "ada") == FAILED


@pytest.mark.parametrize("table", TABLES)
def test_a_newer_row_is_refused_and_nothing_is_written(space, table):
    swap_format(space, table, format=3)
    before = space.database.read_bytes()
    with pytest.raises(CourseError, match=r"gradebook\.db .* newer Cogwork.* format 3.* Update"):
        Book(space)
    assert space.database.read_bytes() == before


def test_a_file_that_is_no_database_is_named(tmp_path):
    space = Workspace(tmp_path)
    space.database.write_text("student,score\n" * 20)
    with pytest.raises(CourseError, match=r"Cannot use .*gradebook\.db"):
        Book(space)


def test_an_entry_of_format_1_is_read():
    entry = Entry.loads(ENTRY_1)
    assert entry.result.late and entry.result.verdicts["ratio"].passed
    assert entry.shelf == (HandMark("why", "Energy.", 3, 2, None, "Whose?"),)


def test_an_entry_of_format_2_is_read():
    result = Entry.loads(ENTRY_2).result
    assert (result.doubts, result.causes) == (("A PDF.",), {"ratio": "No pandas."})
    assert (result.setback, result.verdicts["ratio"].subject) == ("Cut short.", "n")


def test_formgrader_is_not_opened_on_a_newer_gradebook(space, monkeypatch):
    monkeypatch.setattr(formgrader, "serve", lambda *_, **__: pytest.fail("it was opened"))
    swap_format(space, "cogwork_entry", format=3)
    with pytest.raises(CourseError, match="newer Cogwork"):
        formgrader.serve_formgrader(space, None, False, print)
