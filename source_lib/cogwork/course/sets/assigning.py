"""Make a set, or bring a stored one up to date without changing anyone's problems."""

import re
import secrets
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from filelock import FileLock, Timeout

from cogwork.course.errors import CourseError
from cogwork.course.files import replace_file
from cogwork.course.grading.platforms.roster import Roster
from cogwork.course.layout import Course
from cogwork.course.sets import store
from cogwork.course.sets.choosing import choose, families_of, read_picks
from cogwork.course.sets.drawing import SECRET_FILE, draw_seats
from cogwork.course.sets.enrolling import enrolled
from cogwork.course.sets.store import Item, ProblemSet

_NAME = re.compile(r"\w[\w .,+()&'#-]{0,59}(?<![ .])")


def make_set(
    course: Course,
    name: str,
    lessons: Sequence[str] = (),
    count: int | None = None,
    picks: Sequence[str] = (),
    roster: Roster | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> ProblemSet:
    """Draw and store a set of `count` problems on the lessons; or add to the one of this name.

    Each pick is FAMILY or FAMILY=POINTS. `progress` is told how many seats are drawn, of how many.
    """
    name, meant = unicodedata.normalize("NFC", name.strip()), course.lessons_meant(lessons)
    with _only_writer(course):
        if store.stored_name(course, name):
            old = store.read_set(course, name)
            if roster and not old.is_personal:
                raise CourseError(
                    f"{old.name} is one draw for the class, and cannot take a roster. {_redo(old)}"
                )
            new = replace(old, items=_repriced(old, meant, count, picks))
        else:
            old, new = None, _new_set(course, name, meant, count, picks)
        new = enrolled(new, roster) if roster else new
        draw_seats(course, new, new.seats[len(old.seats) if old else 0 :], progress)
        if new != old:
            store.write_set(new)
    return new


@contextmanager
def _only_writer(course: Course) -> Iterator[None]:
    if not course.master_names():
        raise CourseError(
            f"Problems are drawn from {course.solutions}, which has no lessons. "
            "Add them with `cogwork init . --instructor`."
        )
    course.assigned.mkdir(mode=0o700, exist_ok=True)
    try:
        with FileLock(course.assigned / ".lock", timeout=0):
            if not (course.assigned / ".gitignore").exists():
                replace_file(course.assigned / ".gitignore", b"*\n")
            yield
    except Timeout:
        raise CourseError("Another `cogwork assign` is running here. Wait for it.") from None


def _new_set(
    course: Course, name: str, lessons: list[str], count: int | None, picks: Sequence[str]
) -> ProblemSet:
    _require_fit(course, name)
    if not (lessons or picks):
        raise CourseError(f"Name the lessons of the set, as in `cogwork assign {name} 2 3`.")
    items = choose(families_of(course, lessons or course.master_names()), count, picks)
    taken = {store.read_set(course, other).number for other in store.names(course)}
    taken |= {lesson[:2] for lesson in course.lesson_names()}
    if not (free := [str(number) for number in range(50, 100) if str(number) not in taken]):
        raise CourseError(
            f"Every number from 50 to 99 is taken. Move past terms' sets out of {course.assigned}."
        )
    title = name.replace("_", " ")
    title, folder = title[0].upper() + title[1:], course.assigned / name
    numbers, salt = tuple(lesson[:2] for lesson in lessons), secrets.token_hex(16)
    return ProblemSet(name, title, free[0], folder, numbers, tuple(items), {}, (), salt)


def _require_fit(course: Course, name: str) -> None:
    lessons = [lesson.casefold() for lesson in course.lesson_names()]
    if re.fullmatch(r"\d\d?", name) or name.casefold() in lessons:
        raise CourseError(
            f"{name!r} would be taken for a lesson. Give the set a name of its own first, "
            "as in `cogwork assign midterm 2 3`."
        )
    is_reserved = store.DEVICE_NAME.fullmatch(name) or name.casefold() == SECRET_FILE
    if is_reserved or not _NAME.fullmatch(name):
        raise CourseError(
            f"{name!r} cannot name a set's folder. Use up to 60 letters, digits, spaces and "
            "hyphens, as in midterm or week-3."
        )


def _repriced(
    old: ProblemSet, lessons: list[str], count: int | None, picks: Sequence[str]
) -> tuple[Item, ...]:
    """The stored problems, with any new points. A request for other problems is refused."""
    families = [item.family for item in old.items]
    numbers = tuple(lesson[:2] for lesson in lessons)
    named = {pick.partition("=")[0].strip().lower() for pick in picks}
    is_same = (
        count in (None, len(families))
        and numbers in ((), old.lessons, tuple(sorted({id[:2] for id in families})))
        and named <= {*families, *(id[3:] for id in families)}
    )
    if not is_same:
        raise CourseError(
            f"{old.name} has been assigned already, with other problems: {', '.join(families)}. "
            f"To use those, leave out the lessons, --problems and --pick. {_redo(old)}"
        )
    points = read_picks(picks, families)
    return tuple(Item(one.family, points.get(one.family) or one.points) for one in old.items)


def _redo(old: ProblemSet) -> str:
    return f"For a new set choose another name, or, if no student has it yet, delete {old.folder}."
