"""Which seat of a problem set each person who handed in was given."""

from collections.abc import Collection, Iterable, Mapping
from urllib.parse import unquote

from cogwork.course.grading.model import Person
from cogwork.course.grading.platforms.matching import StudentRow, candidates
from cogwork.course.grading.platforms.roster import Roster
from cogwork.course.grading.platforms.sheets import Line
from cogwork.course.sets.store import ProblemSet


def possible_seats(
    problem_set: ProblemSet,
    people: Collection[Person],
    roster: Roster | None = None,
    aliases: Mapping[Person, Collection[Person]] | None = None,
) -> Mapping[Person, set[int]]:
    """The seats that each person could have, by an id if there is one, and else by name.

    Moodle's files carry no lasting id. A `roster` from the same assignment supplies it, and so
    do `aliases`, which has who else each person is known to be.
    """
    seats = {
        StudentRow(student.person, (student.id, *student.ids), Line(0, [], [])): student.seat
        for student in problem_set.students.values()
    }
    known = {person: {person, *(aliases or {}).get(person, ())} for person in people}
    rows = candidates(seats, {alias for each in known.values() for alias in each})
    listed = candidates(roster.students if roster else (), people)

    def seats_of(ids: Iterable[str]) -> set[int]:
        return {seat for id in ids if (seat := problem_set.seat_of(id)) is not None}

    return {
        person: seats_of([] if person.platform else [person.student])
        # `assign --solved` escapes what a folder's name cannot hold.
        or seats_of([] if person.platform else [unquote(person.student)])
        or (seats_of(listed[person][0].ids) if len(listed[person]) == 1 else set())
        or seats_of(id for alias in known[person] - {person} for id in alias.ids)
        or {seats[row] for alias in known[person] for row in rows[alias]}
        for person in people
    }
