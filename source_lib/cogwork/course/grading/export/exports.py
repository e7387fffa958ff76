"""Write grades.csv, the pages and the platforms' sheets from the gradebook."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from cogwork.course.grading.export.pages import write_pages
from cogwork.course.grading.export.returning import with_sheet_facts, write_returns
from cogwork.course.grading.export.table import write_table
from cogwork.course.grading.model import Record
from cogwork.course.grading.people.groups import records_by_member
from cogwork.course.grading.record.gradebook import Book
from cogwork.course.grading.record.workspace import Workspace


@dataclass(frozen=True)
class Exported:
    """The records of the lessons that were exported, the sheets filled in, and what to know."""

    records: dict[str, list[Record]] = field(default_factory=dict)
    sheets: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def export(space: Workspace, book: Book, lessons: Collection[str]) -> Exported:
    """Rewrite the pages and sheets of those lessons, and grades.csv for all."""
    done, everyone = Exported(), []
    for name in book.lesson_names():
        lesson = book.lesson(name)
        everyone += (records := with_sheet_facts(book, lesson, records_by_member(book, lesson)))
        if name in lessons:
            done.records[name] = records
            done.notes.extend(write_pages(space, book, lesson, records))
    if kept := write_table(space.root, everyone):
        done.notes.append(f"grades.csv had been edited. That version is now {kept.name}.")
    for name, records in done.records.items():
        written, notes = write_returns(space, book, book.lesson(name), records)
        done.sheets.extend(written)
        done.notes.extend(notes)
    return done
