"""Give each student on a roster a seat, and never move one who has a seat already."""

import math
from dataclasses import replace

from cogwork.checks.seating import plain_id
from cogwork.course.errors import CourseError
from cogwork.course.grading.platforms.matching import StudentRow
from cogwork.course.grading.platforms.roster import Roster
from cogwork.course.sets.store import ProblemSet, Student

_LEAST_SPARE = 10


def enrolled(problem_set: ProblemSet, roster: Roster) -> ProblemSet:
    """The set with the roster's newcomers seated. Those who have left keep their seats.

    Newcomers take spare seats. If those run out, more seats are added, with new spares.
    """
    rows, students = _by_id(roster), dict(problem_set.students)
    listed = {plain_id(id) for id in rows}
    # An export from another platform may put another of a student's identifiers first.
    unlisted = {one.seat: one for one in students.values() if plain_id(one.id) not in listed}
    by_id = {plain_id(id): student for id, student in students.items()}
    spare, first_new = list(problem_set.spare_seats), len(problem_set.seats) * bool(students)
    next_new = first_new
    for id, row in rows.items():
        ids = tuple(filter(None, row.ids))
        seats = [problem_set.seats_by_id.get(plain_id(other), -1) for other in ids]
        known = by_id.get(plain_id(id)) or next(
            (unlisted.pop(seat) for seat in seats if seat in unlisted), None
        )
        if known:
            students[known.id] = replace(known, ids=tuple(dict.fromkeys([*known.ids, *ids])))
        elif spare:
            students[id] = Student(id, spare.pop(0), row.person, ids, is_late=True)
        else:
            students[id] = Student(id, next_new, row.person, ids)
            next_new += 1
    if next_new > first_new:
        spare = list(range(next_new, next_new + max(_LEAST_SPARE, math.ceil(len(students) / 5))))
    return replace(problem_set, students=students, spare_seats=tuple(spare))


def _by_id(roster: Roster) -> dict[str, StudentRow]:
    """A student's id is the first that their row gives, or else their name."""
    found: dict[str, tuple[str, StudentRow]] = {}
    for row in roster.students:
        id = next(filter(None, row.ids), row.person.name).strip()
        if (other := found.setdefault(plain_id(id), (id, row))[1]) is not row:
            raise CourseError(
                f"Rows {other.line.number} and {row.line.number} of the roster both have the id "
                f"{id!r}. Give each student one row, with an id of their own."
            )
    return dict(found.values())
