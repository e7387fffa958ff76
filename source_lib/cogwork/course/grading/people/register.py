"""The class, as the gradebook knows it."""

from collections.abc import Sequence
from dataclasses import replace

from cogwork.course.grading.model import Person, Submission
from cogwork.course.grading.people.roll import Roll, roll_of, unused
from cogwork.course.grading.record.entry import Result
from cogwork.course.grading.record.gradebook import Book


def enrolled(book: Book) -> list[Person]:
    """Every student once, under the `student` that their records have.

    Those who are only on a roster or a sheet are among them. `ids` has all that they go by.
    """
    roll, people = roll_of(book), []
    for key, student in sorted(roll.students.items()):
        person, seen = roll.person(student), student.sightings
        ids = [*person.ids, *(each.person.platform_id for each in seen if each.has_lasting_id)]
        ids += [share.label for share in roll.shares[student] if share.label != key]
        people.append(replace(person, ids=tuple(dict.fromkeys(ids))))
    return people


def blank_results(
    book: Book, lesson: str, submissions: Sequence[Submission]
) -> dict[Person, Result]:
    """A result to be filled in for each submission, but for those that the instructor removed.

    Work goes where it went before, or else under its student's name in the other lessons. A second
    piece of work by one student gets a place of its own, so that neither overwrites the other.
    """
    stored = {r.person.student: r for name, r in book.results() if name == lesson}
    run = 1 + max((result.latest_run for result in stored.values()), default=0)
    blanks = {
        each.person.student: Result(
            each.person, "failed", late=each.late, delivery=each.delivery, first_run=run
        )
        for each in submissions
    }
    roll = Roll(book, [(lesson, blank) for label, blank in blanks.items() if label not in stored])
    work = {each.label: each for each in roll.work[::-1] if each.lesson == lesson}
    taken, results = {result.key for result in stored.values()}, {}
    for label, blank in blanks.items():
        key = roll.keys[roll.owner[work[label]]] if work[label] in roll.owner else None
        is_removed = key in roll.removed and not blank.delivery.partners
        if (lesson, label) in roll.decided.set_aside or (
            is_removed and not _is_shared(roll, lesson)
        ):
            continue
        if label in stored:
            key, blank = stored[label].key, replace(blank, first_run=stored[label].first_run)
        elif key is None or key in taken or (key != label and key in blanks):
            key = unused(label, taken)
        taken.add(key)
        results[blank.person] = replace(
            blank, stored_as="" if key == label else key, latest_run=run
        )
    return results


def _is_shared(roll: Roll, lesson: str) -> bool:
    """Whether one who was removed may have handed in for others."""
    return roll.groups[lesson].is_group_work


def name_students(book: Book) -> None:
    """Give nbgrader each student's name, address and id. A group's work has the group's name."""
    roll = roll_of(book)
    book.name_students(
        {
            work.key: roll.person(roll.owner[work]) if work in roll.owner else work.person
            for work in roll.work[::-1]
        }
    )
