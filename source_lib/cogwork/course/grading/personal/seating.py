"""Which seat of a problem set each person who handed in was given."""

from collections.abc import Collection, Iterable, Mapping
from urllib.parse import unquote

from cogwork.course.grading.model import Person
from cogwork.course.grading.platforms.matching import StudentRow, candidates
from cogwork.course.grading.platforms.roster import Roster
from cogwork.course.grading.platforms.sheets import Line
from cogwork.course.sets.store import ProblemSet


def possible_seats(
    problem_set: ProblemSet, people: Collection[Person], roster: Roster | None = None
) -> Mapping[Person, set[int]]:
    """The seats that each person could have, by an id if there is one, and else by name.

    Moodle's files carry no lasting id. A `roster` from the same assignment supplies it.
    """
    seats = {
        StudentRow(student.person, (student.id, *student.ids), Line(0, [], [])): student.seat
        for student in problem_set.students.values()
    }
    rows, listed = candidates(seats, people), candidates(roster.students if roster else (), people)

    def seats_of(ids: Iterable[str]) -> set[int]:
        return {seat for id in ids if (seat := problem_set.seat_of(id)) is not None}

    return {
        person: seats_of([] if person.platform else [person.student])
        # `assign --solved` escapes what a folder's name cannot hold.
        or seats_of([] if person.platform else [unquote(person.student)])
        or (seats_of(listed[person][0].ids) if len(listed[person]) == 1 else set())
        or {seats[row] for row in rows[person]}
        for person in people
    }
