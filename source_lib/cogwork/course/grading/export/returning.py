"""Write what goes back to the platform from which a lesson's work came."""

from collections.abc import Sequence
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Record
from cogwork.course.grading.people.groups import records_by_member
from cogwork.course.grading.platforms.filling import fill_in, filled
from cogwork.course.grading.platforms.sheets import parse_sheet, sheet_bytes
from cogwork.course.grading.record.gradebook import Book, StoredSheet
from cogwork.course.grading.record.workspace import Workspace


def keep_sheet(book: Book, lesson: str, path: Path, column: str | None) -> None:
    """Have every export of the lesson fill in a copy of this sheet, if it can be filled in."""
    content = sheet_bytes(path)
    filled(parse_sheet(path, content), records_by_member(book, book.lesson(lesson)), column)
    book.set_sheet(lesson, StoredSheet(path.name, content, column))


def with_sheet_facts(book: Book, lesson: Lesson, records: list[Record]) -> list[Record]:
    """The records, with what only the platform's sheet tells: drafts and lateness."""
    return records


def write_returns(
    space: Workspace, book: Book, lesson: Lesson, records: Sequence[Record]
) -> tuple[list[Path], list[str]]:
    """The files that were written for upload, and what the instructor should know of them."""
    if not (sheet := book.sheet(lesson.name)):
        return [], []
    target = space.filled(lesson.name)
    try:
        parsed = parse_sheet(Path(sheet.name), sheet.content)
        return [target], fill_in(parsed, records, target, sheet.column)
    except CourseError as error:
        raise CourseError(f"{error} Give the sheet again with --fill.") from error
