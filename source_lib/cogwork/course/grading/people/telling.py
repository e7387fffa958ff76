"""What the instructor is told of the class."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from cogwork.course.grading.model import Record
from cogwork.course.grading.people.groups import question
from cogwork.course.grading.people.roll import roll_of
from cogwork.course.grading.platforms.roster import Roster
from cogwork.course.grading.record.gradebook import Book
from cogwork.course.terminal import counted, say


def tell_class(book: Book) -> None:
    roll = roll_of(book)
    lines = []
    for key in sorted(roll.students, key=str.casefold):
        student = roll.students[key]
        person, shares = roll.person(student), roll.shares[student]
        known = [
            text for text in dict.fromkeys([person.name, *person.ids]) if text not in ("", key)
        ]
        work = [
            share.work.lesson + (f" as {share.work.label}" if share.work.label != key else "")
            for share in sorted(shares, key=lambda share: share.work.lesson)
        ]
        lines.append(f"  {key}" + (f" ({'; '.join(known)})" if known else ""))
        lines.append(f"      {', '.join(work) or 'has handed in nothing'}")
    say(counted(len(roll.students), "student"), "bold")
    say("\n".join(lines))
    for student in roll.students.values():
        if student.could_be:
            say(question(roll, student), "yellow")
    _tell_removed([*roll.removed, *(f"{n} in {m}" for m, n in sorted(roll.decided.set_aside))])


def tell_left_out(book: Book, lesson: str, ungraded: Collection[str]) -> None:
    roll = roll_of(book)
    gone = [
        key
        for key, student in roll.removed.items()
        if any(seen.lesson == lesson for seen in student.work)
    ]
    _tell_removed(sorted({*gone, *ungraded}))


def _tell_removed(names: Collection[str]) -> None:
    if names:
        say(f"Removed, until `cogwork students --restore NAME`: {'; '.join(names)}.", "yellow")


def tell_unused_groups(book: Book, lesson: str, records: Sequence[Record]) -> None:
    """A roster's groups count only for files that have a group's name."""
    roll = roll_of(book)
    groups = roll.groups[lesson]
    if not groups.members or any(record.delivery.group for record in records):
        return
    present = {record.person.student for record in records}
    counts = Counter(
        (sum(roll.keys[roll.owner[row]] in present for row in rows), len(rows) > 1)
        for rows in groups.members.values()
    )
    if counts[1, True] and max(counts)[0] == 1:
        say(
            "Just one of each group handed in. If they did so for their groups, grade again and "
            "give the list of groups with --groups.",
            "yellow",
        )


def without_removed(book: Book, lesson: str, roster: Roster) -> Roster:
    """The lesson's roster, which the gradebook has too, without those who were removed."""
    gone = {
        seen.place
        for student in roll_of(book).removed.values()
        for seen in student.sightings
        if (seen.kind, seen.lesson) == ("roster", lesson)
    }
    return replace(
        roster, students=tuple(s for i, s in enumerate(roster.students) if i not in gone)
    )
