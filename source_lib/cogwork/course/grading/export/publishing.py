"""Bring a grading folder's exports up to date, after grading or marking."""

from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.grading.export import exports, summary
from cogwork.course.grading.export.returning import keep_sheet
from cogwork.course.grading.record.gradebook import Book, opened
from cogwork.course.grading.record.workspace import Workspace
from cogwork.course.layout import Course
from cogwork.course.terminal import progress_bar


def publish(
    space: Workspace, book: Book, lessons: list[str], fill: Path | None, column: str | None
) -> exports.Exported:
    """Export the lessons. A sheet to `fill` is for the first, and its refusal stops no export."""
    with progress_bar() as progress:
        progress.add_task("Exporting", total=None)
        try:
            if fill:
                keep_sheet(space, book, lessons[0], fill, column)
        except CourseError as error:
            exports.export(space, book, lessons)
            raise CourseError(
                f"{error}\nThe grades are saved. To try again, use `cogwork export --fill`."
            ) from error
        return exports.export(space, book, lessons)


def refresh(
    space: Workspace, lesson: str | None = None, fill: Path | None = None, column: str | None = None
) -> None:
    """Export one lesson or all from the gradebook, and say how the class stands."""
    with opened(space) as book:
        lesson = lesson and meant(space, book, lesson)
        lessons = [name for name in book.lesson_names() if not lesson or name == lesson]
        if not lessons:
            raise CourseError(
                f"{lesson or 'Every lesson'} is still to be graded. Run `cogwork grade`."
            )
        if fill and len(lessons) > 1:
            raise CourseError(f"Say with --lesson which {fill} is for: {', '.join(lessons)}.")
        exported = publish(space, book, lessons, fill, column)
    for name, records in exported.records.items():
        summary.tell_results(name, records)
    summary.tell_files(space, exported)


def meant(space: Workspace, book: Book, given: str) -> str:
    if named := [name for name in book.lesson_names() if name.casefold() == given.casefold()]:
        return named[0]
    try:
        return Course(space.root).lesson(given)
    except CourseError:
        raise CourseError(
            f"There is no lesson or problem set {given!r} in the gradebook. It has: "
            f"{', '.join(book.lesson_names()) or 'none yet'}."
        ) from None
