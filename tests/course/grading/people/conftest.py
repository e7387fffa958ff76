"""A gradebook that takes results without running a notebook."""

from contextlib import closing
from dataclasses import replace

import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from nbgrader.api import Gradebook

from cogwork.course.grading.lesson import Lesson, Task
from cogwork.course.grading.model import Delivery, Person, Submission
from cogwork.course.grading.people import register
from cogwork.course.grading.people.groups import records_by_member
from cogwork.course.grading.people.told import keep_list
from cogwork.course.grading.platforms.roster import read_roster
from cogwork.course.grading.record.gradebook import Book, StoredSheet
from cogwork.course.grading.record.workspace import Workspace, student_id


class Term:
    """Each lesson has one written exercise. Work is named "canvas:doejane_7", or as a folder."""

    def __init__(self, space, book):
        self.space, self.book = space, book

    def lesson(self, name):
        if name not in self.book.lesson_names():
            marks = {"grade_id": "why", "grade": True, "solution": True, "points": 10}
            cell = new_markdown_cell("", id="why", metadata={"nbgrader": marks})
            tasks = {"why": Task("why", "Why", "", 10, {"parts": {}}, None)}
            lesson = Lesson(name, name, self.space.root, new_notebook(cells=[cell]), tasks)
            self.book.set_lesson(lesson, lesson.blank, "")
        return self.book.lesson(name)

    def grade(self, name, *work, answer=None, **delivery):
        """The answer is the work's own name unless it is given. Returns the names graded."""
        lesson = self.lesson(name)
        sent = [Submission(self.person(each), (), delivery=Delivery(**delivery)) for each in work]
        blanks = register.blank_results(self.book, name, sent)
        for person, blank in blanks.items():
            answers = {"why": person.student if answer is None else answer}
            self.book.commit(lesson, replace(blank, status="graded", answers=answers))
        return [person.student for person in blanks]

    @staticmethod
    def person(work):
        if isinstance(work, Person):
            return work
        platform, _, label = work.rpartition(":")
        name, _, number = label.rpartition("_")
        return Person(label, name, platform, number) if platform else Person(label, label)

    def give(self, kind, name, text):
        """A file as --roster, --groups or, for a "sheet", --fill."""
        self.lesson(name)
        content = text if isinstance(text, bytes) else text.encode()
        if kind == "sheet":
            return self.book.set_sheet(name, StoredSheet("sheet.csv", content, None))
        (path := self.space.root / "list.csv").write_bytes(content)
        keep_list(self.book, kind, name, read_roster(path).students)

    def mark(self, name, label, points, comment=None):
        """Mark by hand, as Formgrader does."""
        (key,) = (r.key for n, r in self.book.results() if (n, r.person.student) == (name, label))
        with Gradebook(f"sqlite:///{self.space.database}", "cogwork") as book:
            book.find_grade("why", name, name, student_id(key)).manual_score = points
            book.find_comment("why", name, name, student_id(key)).manual_comment = comment
            book.db.commit()

    def records(self, name):
        return {r.person.student: r for r in records_by_member(self.book, self.book.lesson(name))}

    def standings(self, name):
        return {student: (r.score, r.status) for student, r in self.records(name).items()}

    def students(self):
        return {person.student: person for person in register.enrolled(self.book)}


@pytest.fixture
def term(tmp_path):
    with closing(Book(space := Workspace(tmp_path))) as book:
        yield Term(space, book)
