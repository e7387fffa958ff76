"""What `cogwork assign` says."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from cogwork.checks.seating import late_code
from cogwork.course.errors import CourseError
from cogwork.course.grading.platforms.roster import Roster
from cogwork.course.layout import Course
from cogwork.course.sets.choosing import families_of
from cogwork.course.sets.store import ProblemSet
from cogwork.course.terminal import counted, say, short


def list_families(course: Course, first: str | None, others: Sequence[str]) -> None:
    """List the lessons' families, or every lesson's. `first` may be a lesson, or a set's name."""
    lessons = course.lessons_meant(others)
    with suppress(CourseError):
        lessons = course.lessons_meant([first, *others] if first else others)
    if first and first[0].isdigit() and not lessons:
        course.lesson(first)  # It was meant as a lesson, so say that there is none.
    if not (families := families_of(course, lessons or course.master_names())):
        raise CourseError(f"No problem family is in those lessons of {course.solutions}.")
    rows = [("Family", "Level", "Points", "What varies", "Title")]
    for one in families:
        varies = "structure" if one.structural else "numbers"
        rows.append((one.id, one.level, str(one.points), varies, one.title))
    _table(rows)


def tell_set(before: ProblemSet | None, made: ProblemSet, roster: Roster | None) -> None:
    """Say what the set holds, and what has changed since `before`."""
    for note in roster.notes if roster else ():
        say(note, "yellow")
    whom = f"each of {counted(len(made.students), 'student')}" if made.students else "the class"
    count, total = counted(len(made.items), "problem"), sum(made.points.values())
    say(f"{made.name}: {count} for {whom}, worth {total:g} in all.", "bold")
    _table(
        (f"  {place}", item.family, f"{item.points:g} point{'s' * (item.points != 1)}")
        for place, item in enumerate(made.items, 1)
    )
    if before:
        say("It was assigned before, and no one's problems have changed.")
        if before.items != made.items:
            say("The points have changed. Grading uses these, whatever an earlier zip shows.")
    if made.is_personal:
        say(f"Students enter their id as the roster has it, such as {next(iter(made.students))}.")
        _tell_latecomers(before or made, made)


def _tell_latecomers(before: ProblemSet, made: ProblemSet) -> None:
    if late := [student for student in made.students.values() if student.is_late]:
        say("These students joined late. With the old zip, each enters a code beside their id:")
        _table(
            (f"  {one.id}", f'late_code = "{late_code(made.salt, one.id, one.seat)}"')
            for one in late
        )
    if beyond := [one.id for one in made.students.values() if one.seat not in before.seats]:
        say(
            "The spare seats ran out, so more were drawn. These students, and any who join later, "
            f"need a zip written from now on: {', '.join(beyond)}. The others keep theirs.",
            "yellow",
        )
    say(f"Spare seats for late enrolment: {len(made.spare_seats)}.")


def tell_backup(course: Course) -> None:
    say(
        f"Back up {short(course.assigned)}/, and keep it from students. It holds your secret and "
        "every answer, it is not in git, and grading needs it.",
        "yellow",
    )


def _table(rows: Iterable[Sequence[str]]) -> None:
    """Lines are never folded, so that a family's id or a code can be copied."""
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())
