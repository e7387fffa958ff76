"""Write grades.csv, the pages and the platforms' sheets from the gradebook."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.files import replace_file
from cogwork.course.grading.export.feedback import feedback_page
from cogwork.course.grading.export.report import class_report
from cogwork.course.grading.export.table import write_table
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Record
from cogwork.course.grading.platforms.filling import fill_in, filled
from cogwork.course.grading.platforms.sheets import parse_sheet, sheet_bytes
from cogwork.course.grading.record.gradebook import Book, StoredSheet
from cogwork.course.grading.record.workspace import Workspace


@dataclass(frozen=True)
class Exported:
    """The records of the lessons that were exported, the sheets filled in, and what to know."""

    records: dict[str, list[Record]] = field(default_factory=dict)
    sheets: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def export(space: Workspace, book: Book, lessons: Collection[str]) -> Exported:
    """Rewrite the pages and sheets of those lessons, and grades.csv for all."""
    done, everyone = Exported(), []
    for name in book.lesson_names():
        lesson = book.lesson(name)
        everyone += (records := book.records(lesson))
        if name in lessons:
            done.records[name] = records
            done.notes.extend(_write_pages(space, book, lesson, records))
    if kept := write_table(space.root, everyone):
        done.notes.append(f"grades.csv had been edited. That version is now {kept.name}.")
    for name, records in done.records.items():
        if sheet := book.sheet(name):
            done.notes.extend(_write_sheet(sheet, records, space.filled(name)))
            done.sheets.append(space.filled(name))
    return done


def keep_sheet(book: Book, lesson: str, path: Path, column: str | None) -> None:
    """Have every export of the lesson fill in a copy of this sheet, if it can be filled in."""
    content = sheet_bytes(path)
    filled(parse_sheet(path, content), book.records(book.lesson(lesson)), column)
    book.set_sheet(lesson, StoredSheet(path.name, content, column))


def _write_pages(
    space: Workspace, book: Book, lesson: Lesson, records: Sequence[Record]
) -> list[str]:
    notes, own = [], {}
    for record in records:
        student = record.person.student
        path, result = space.feedback(student, lesson.name), book.result(lesson.name, student)
        own[student] = book.lesson_for(lesson, student)
        try:
            page = feedback_page(own[student], record, result.answers if result else {})
        except Exception as error:  # One student's text must not cost the others their pages.
            path.unlink(missing_ok=True)
            notes.append(f"{student} has no feedback page: {error!r:.200}")
        else:
            replace_file(path, page.encode())
    replace_file(space.report(lesson.name), class_report(lesson, records, own).encode())
    return notes


def _write_sheet(sheet: StoredSheet, records: Sequence[Record], target: Path) -> list[str]:
    try:
        return fill_in(parse_sheet(Path(sheet.name), sheet.content), records, target, sheet.column)
    except CourseError as error:
        raise CourseError(f"{error} Give the sheet again with --fill.") from error
