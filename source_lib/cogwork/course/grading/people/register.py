"""The class, as the gradebook knows it."""

from cogwork.course.grading.model import Person
from cogwork.course.grading.people.groups import records_by_member
from cogwork.course.grading.record.gradebook import Book


def enrolled(book: Book) -> list[Person]:
    """Every student once, under the `student` that their records have."""
    lessons = map(book.lesson, book.lesson_names())
    people = {r.person.student: r.person for one in lessons for r in records_by_member(book, one)}
    return list(people.values())
