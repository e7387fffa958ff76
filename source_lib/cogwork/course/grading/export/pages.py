"""Write a lesson's feedback pages and its class report."""

import json
from collections.abc import Sequence

from cogwork.course.files import replace_file
from cogwork.course.grading.export.feedback import feedback_page
from cogwork.course.grading.export.report import class_report
from cogwork.course.grading.export.telling import Attached
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Record
from cogwork.course.grading.record.gradebook import Book
from cogwork.course.grading.record.workspace import Workspace


def write_pages(
    space: Workspace, book: Book, lesson: Lesson, records: Sequence[Record]
) -> list[str]:
    notes, own = [], {}
    for record in records:
        student = record.person.student
        path, stored = space.feedback(student, lesson.name), record.stored_as or student
        result, own[student] = book.result(lesson.name, stored), book.lesson_for(lesson, stored)
        try:
            answers = result.answers if result else {}
            page = feedback_page(own[student], record, answers, attachments(space, book, record))
        except Exception as error:  # One student's text must not cost the others their pages.
            path.unlink(missing_ok=True)
            notes.append(f"{student} has no feedback page: {error!r:.200}")
        else:
            replace_file(path, page.encode())
    replace_file(space.report(lesson.name), class_report(lesson, records, own).encode())
    return notes


def attachments(space: Workspace, book: Book, record: Record) -> Attached:
    """The pictures pasted into the answers, which only the stored notebook has."""
    student = record.stored_as or record.person.student
    result, path = book.result(record.lesson, student), space.submitted(student, record.lesson)
    if not (result and result.pictures and path.is_file()):
        return {}
    cells = json.loads(path.read_bytes())["cells"]
    return {cell["id"]: cell["attachments"] for cell in cells if cell.get("attachments")}
