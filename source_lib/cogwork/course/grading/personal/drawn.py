"""A problem set as coursework: a lesson for each seat, from what `cogwork assign` stored."""

import ast
import re
import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache

from cogwork.checks.posed import statement
from cogwork.course.errors import CourseError
from cogwork.course.grading.coursework import Coursework, Query
from cogwork.course.grading.lesson import Lesson, Task, tasks_of
from cogwork.course.grading.model import Person, Ungradable
from cogwork.course.grading.personal.fitting import Fit, Keys, unexplained
from cogwork.course.grading.personal.seating import possible_seats
from cogwork.course.grading.platforms.matching import label
from cogwork.course.grading.platforms.roster import Roster
from cogwork.course.grading.rebuild.bindings import UNREADABLE
from cogwork.course.grading.scoring import Scored
from cogwork.course.sets.notebooks import blank_notebook
from cogwork.course.sets.store import ProblemSet

_TYPED = re.compile(r"^student_id *=(.*)", re.MULTILINE)
_NOT_THEIRS = "The id in your notebook is not yours. You were graded on your own problems, below."


def coursework(
    problem_set: ProblemSet,
    sets: Mapping[str, str],
    people: Collection[Person],
    roster: Roster | None,
    aliases: Mapping[Person, Collection[Person]] | None = None,
) -> Coursework:
    """The set, for these `people` who handed in. `sets` is as a `Lesson` has it."""
    blank, keys = blank_notebook(problem_set), problem_set.key(0)["exercises"]
    name, title, folder = problem_set.name, problem_set.title, problem_set.folder
    lesson = Lesson(name, title, folder, blank, tasks_of(blank, keys, {}), sets=sets)
    # The salt is the same for as long as the seats are, whoever enrols.
    shared = Coursework(lesson, blank, f"{problem_set.salt} {keys}")
    if not problem_set.is_personal:
        return shared
    return _Personal(shared, problem_set, possible_seats(problem_set, people, roster, aliases))


class _Personal(Coursework):
    """A set with a roster. Several threads may ask at once."""

    def __init__(
        self, shared: Coursework, problem_set: ProblemSet, seats: Mapping[Person, set[int]]
    ) -> None:
        lesson = replace(shared.lesson, is_personal=True)
        super().__init__(lesson, shared.master, shared.definitions)
        self._set, self._seats = problem_set, seats
        self._owners = {student.seat: student.id for student in problem_set.students.values()}
        self._claims: dict[tuple[int, ...], list[Person]] = defaultdict(list)
        for person, possible in seats.items():
            self._claims[(*possible,)].append(person)
        shared_seats = [each for each in self._claims.values() if len(each) > 1]
        self.classmates = repr([self._owners, shared_seats])
        self._tasks, self._keys = cache(self._read_tasks), cache(self._read_keys)
        self._weighing = threading.Lock()

    def lesson_for(self, person: Person) -> Lesson:
        try:
            return replace(self.lesson, tasks=self._tasks(self._seat(person)))
        except CourseError as error:
            raise Ungradable(str(error)) from None

    def queries(self, person: Person, scored: Scored) -> list[Query]:
        seat, first = self._seat(person), next(iter(self.lesson.tasks))
        found = []
        if others := [label(other) for other in self._claims[seat,] if other != person]:
            text = f"The work of {', '.join(others)} was also taken for {self._owners[seat]}'s."
            found.append(Query(first, text))
        if (typed := self._set.seat_of(typed_id(scored.rebuilt.typed))) not in (seat, None):
            text = (
                f"The id typed in the notebook is that of {self._owners[typed]}. "
                f"It was graded on the draw of {self._owners[seat]}."
            )
            found.append(Query(first, text, _NOT_THEIRS))
        return found + [self._about(fit) for fit in self._fits(seat, scored)]

    def _seat(self, person: Person) -> int:
        # The student reads these too, so they name no classmate.
        name, possible = self._set.name, self._seats[person]
        if not possible:
            raise Ungradable(
                f"{label(person)} is not on the roster of {name}, so has no problems to be graded "
                "on. If they are listed under another id, name the submission by that id, or "
                "merge the two with `cogwork students`, and grade again. If not, add them to the "
                "roster, and run `cogwork assign` again."
            )
        if len(possible) > 1:
            raise Ungradable(
                f"{label(person)} could be any of {len(possible)} students on the roster of "
                f"{name}. Name the submission by the student's id, or give --fill the "
                "platform's sheet for this assignment."
            )
        return min(possible)

    def _fits(self, seat: int, scored: Scored) -> Iterator[Fit]:
        tasks = self._tasks(seat)
        lost = {
            name: seen for name, seen in scored.seen.items() if not scored.verdicts[name].passed
        }
        if any(unexplained(tasks[name].key, seen) for name, seen in lost.items()):
            with self._weighing:
                seats, keys = self._keys()
                fits = keys.fits(seats.index(seat), lost)
            yield from (replace(fit, seat=seats[fit.seat]) for fit in fits)

    def _about(self, fit: Fit) -> Query:
        owner = self._owners.get(fit.seat)
        whose = f"the draw of {owner}" if owner else "a spare draw, which has been given to no one"
        answers = "; ".join(
            f"{', '.join(names)} in exercise {self.lesson.tasks[name].title.partition(':')[0]}"
            for name, names in fit.answers.items()
        )
        text = f"Answers that are wrong for this student's draw are right for {whose}: {answers}."
        return Query(next(iter(fit.answers)), text)

    def _read_tasks(self, seat: int) -> dict[str, Task]:
        return {
            name: replace(
                task, prompt=statement(posed["prompt"], posed["figure"]), key=posed["key"]
            )
            for (name, task), posed in zip(
                self.lesson.tasks.items(), self._set.problems(seat), strict=True
            )
        }

    def _read_keys(self) -> tuple[list[int], Keys]:
        """The seats that can be read, and their keys. A damaged seat stops only its own student."""
        keys = {}
        for seat in self._set.seats:
            with suppress(CourseError):
                keys[seat] = {name: task.key for name, task in self._tasks(seat).items()}
        return [*keys], Keys([*keys.values()])


def typed_id(source: str) -> str:
    """The id in the cell that asks for it, which is read and never run.

    >>> typed_id("student_id = 'ada'  # me"), typed_id("student_id=407"), typed_id("student_id = (")
    ('ada', '407', '')
    """
    try:
        return str(ast.literal_eval(_TYPED.findall(source)[-1].strip()))
    except (*UNREADABLE, IndexError, TypeError):
        return ""
