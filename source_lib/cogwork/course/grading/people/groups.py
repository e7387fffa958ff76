"""Give each member of a group the group's result."""

from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Record
from cogwork.course.grading.record.gradebook import Book


def records_by_member(book: Book, lesson: Lesson) -> list[Record]:
    """One record for each student who has a result in the lesson."""
    return book.records(lesson)
