"""Find the lesson, exercise or student that term.toml names."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Person
from cogwork.course.grading.platforms.matching import folded
from cogwork.course.grading.term.values import BadValue, nearest


def lesson_named(given: str, known: Collection[str]) -> str:
    """By its name in any case, or by its number.

    >>> lesson_named("2", ["02_reflection", "midterm"])
    '02_reflection'
    """
    fits = [name for name in known if name.casefold() == given.casefold()]
    fits = fits or [name for name in known if name.startswith(f"{given:0>2}_") and given.isdigit()]
    if len(fits) > 1:
        raise BadValue(f'"{given}" could be {" or ".join(sorted(fits))}. Give the whole name.')
    if not fits:
        raise BadValue(
            f'There is no lesson or assigned problem set "{given}".'
            + (nearest(given, known) or f" There are: {', '.join(sorted(known))}.")
        )
    return fits[0]


def exercise_named(given: str, lesson: Lesson) -> str:
    """By its id, or by the number in its heading."""
    numbers = {task.id: task.title.partition(":")[0] for task in lesson.tasks.values()}
    fits = [id for id, number in numbers.items() if given in (id, number, f"Exercise {number}")]
    if len(fits) != 1:
        known = ", ".join(f'"{number}" or "{id}"' for id, number in numbers.items())
        raise BadValue(f'{lesson.name} has no one exercise "{given}". It has: {known}.')
    return fits[0]


class ClassList:
    """Finds a student by any of their ids or by name, and never chooses between two."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._people = {person.student: person for person in people}
        self._by_clue: dict[str, set[str]] = defaultdict(set)
        for student, person in self._people.items():
            ids = [text.casefold() for text in (student, person.platform_id, *person.ids)]
            for clue in filter(None, (*ids, *_spellings(person.name or student))):
                self._by_clue[clue].add(student)

    def named(self, given: str) -> str:
        clues = [given.casefold(), *_spellings(given)]
        fits = sorted({student for clue in clues for student in self._by_clue.get(clue, ())})
        if len(fits) > 1:
            either = " or ".join(f'student = "{student}"' for student in fits)
            raise BadValue(f'"{given}" fits {len(fits)} students. In its place write {either}.')
        if not fits:
            people = self._people.values()
            known = [text for p in people for text in (p.student, p.name, p.platform_id, *p.ids)]
            raise BadValue(
                f'No student has the name or id "{given}".{nearest(given, known)} One who has '
                "handed in nothing is known only once `cogwork grade` has been given a --roster."
            )
        return fits[0]

    def exactly(self, given: str) -> str:
        if given not in self._people:
            raise BadValue(
                f'"{given}" is not in the student column of term.csv.'
                f"{nearest(given, self._people)} For a name or any other id, write name ="
            )
        return given


def _spellings(name: str) -> list[str]:
    """A name with either part first, run together as Canvas does. An id has no other spelling.

    >>> _spellings("Doe, Zoë"), _spellings("s-12")
    (['doezoe', 'zoedoe'], [])
    """
    words = [] if re.search(r"[\d@]", name) else re.findall(r"[^\W_]+", folded(name))
    return ["".join(words[turn:] + words[:turn]) for turn in range(len(words))]
