"""What the instructor has told of the class: lists of students, and decisions about them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

from cogwork.course.errors import CourseError
from cogwork.course.grading.model import Person
from cogwork.course.grading.platforms.interface import platform_listing
from cogwork.course.grading.platforms.matching import StudentRow
from cogwork.course.grading.platforms.sheets import parse_sheet
from cogwork.course.grading.record.gradebook import Book, StoredSheet

# A lesson, or "" for any, and how a download or a list named someone.
Handle = tuple[str, str]


@dataclass(frozen=True)
class ClassList:
    """The file given as a lesson's --roster, --groups or --fill: each student with their group."""

    kind: str
    lesson: str
    rows: tuple[tuple[Person, str], ...]


@dataclass(frozen=True)
class Decisions:
    """What was said with `cogwork students`. `set_aside` has single pieces of work."""

    merged: tuple[frozenset[Handle], ...] = ()
    separate: frozenset[Handle] = frozenset()
    removed: frozenset[Handle] = frozenset()
    set_aside: frozenset[Handle] = frozenset()


def keep_list(
    book: Book, kind: Literal["roster", "groups"], lesson: str, students: Iterable[StudentRow]
) -> None:
    """It takes the place of the lesson's earlier list, so that a wrong file can be put right."""
    book.tell(kind, lesson, [[asdict(person), group] for person, group in _rows(students)])


def class_lists(book: Book, sheets: dict[str, StoredSheet | None]) -> Iterator[ClassList]:
    for lesson, sheet in sheets.items():
        with suppress(CourseError):  # Filling it in reports what is wrong with it.
            if sheet and (found := platform_listing(parse_sheet(Path(sheet.name), sheet.content))):
                yield ClassList("sheet", lesson, _rows(found.students))
    for (kind, lesson), rows in sorted(book.told().items()):
        if kind != "decisions":
            yield ClassList(kind, lesson, tuple((Person.from_stored(p), g) for p, g in rows))


def decisions(book: Book) -> Decisions:
    told = book.told().get(("decisions", ""), {})
    merged = tuple(map(_handles, told.pop("merged", ())))
    return Decisions(merged, **{name: _handles(handles) for name, handles in told.items()})


def keep_decisions(book: Book, decided: Decisions) -> None:
    told = {name: sorted(handles) for name, handles in vars(decided).items() if name != "merged"}
    book.tell("decisions", "", told | {"merged": [*map(sorted, decided.merged)]})


def _handles(stored: Iterable[list[str]]) -> frozenset[Handle]:
    return frozenset((lesson, student) for lesson, student in stored)


def _rows(students: Iterable[StudentRow]) -> tuple[tuple[Person, str], ...]:
    return tuple(
        (replace(row.person, ids=tuple(filter(None, row.ids))), row.group) for row in students
    )
