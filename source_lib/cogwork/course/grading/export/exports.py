"""Write grades.csv, term.csv, the pages and the platforms' sheets from the gradebook."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from pathlib import Path

from cogwork.course.grading.export.pages import write_pages
from cogwork.course.grading.export.returning import with_sheet_facts, write_returns
from cogwork.course.grading.export.table import write_table, write_totals
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Record
from cogwork.course.grading.people.groups import records_by_member
from cogwork.course.grading.people.register import enrolled, in_question
from cogwork.course.grading.record.gradebook import Book
from cogwork.course.grading.record.workspace import Workspace
from cogwork.course.grading.term.applying import ruled_lesson, ruled_records, untimed
from cogwork.course.grading.term.file import load_rules, misplaced, taking_effect
from cogwork.course.grading.term.rules import Rules
from cogwork.course.grading.term.totals import Total, about_totals, totals


@dataclass(frozen=True)
class Exported:
    """The records of the lessons that were exported, the sheets filled in, and what to know."""

    records: dict[str, list[Record]] = field(default_factory=dict)
    sheets: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)


def export(space: Workspace, book: Book, lessons: Collection[str]) -> Exported:
    """Rewrite the pages and sheets of those lessons, and grades.csv and term.csv for all.

    If the term's rules have changed, every lesson is rewritten. If they have a slip, nothing is.
    """
    graded, people = {name: book.lesson(name) for name in book.lesson_names()}, enrolled(book)
    rules = load_rules(space.root, graded, people)
    records = {name: records_under(rules, book, lesson) for name, lesson in graded.items()}
    done = Exported(totals=totals(rules, records, people, datetime.now(UTC)))
    unsettled = in_question(book)
    for total in done.totals:
        if others := " or ".join(unsettled.get(total.person.student, ())):
            total.waiting.append(f"May be the same student as {others}: see `cogwork students`.")
    with taking_effect(space.root, rules) as are_new:
        done.records.update({n: each for n, each in records.items() if are_new or n in lessons})
        ruled = {name: ruled_lesson(rules, graded[name]) for name in done.records}
        for name, lesson in ruled.items():
            done.notes.extend(write_pages(space, book, lesson, records[name]))
            done.notes.extend(untimed(rules, name, records[name]))
        for table, kept in (
            ("grades.csv", write_table(space.root, chain(*records.values()))),
            ("term.csv", write_totals(space.root, done.totals, list(graded))),
        ):
            if kept:
                done.notes.append(f"{table} had been edited. That version is now {kept.name}.")
        for name, lesson in ruled.items():
            written, notes = write_returns(space, book, lesson, records[name])
            done.sheets.extend(written)
            done.notes.extend(f"{name}: {note}" if len(ruled) > 1 else note for note in notes)
    done.notes.extend([*about_totals(rules, graded), *misplaced(space.root)])
    return done


def records_under(rules: Rules, book: Book, lesson: Lesson) -> list[Record]:
    """Each student's result in the lesson, as the exports have it."""
    records = with_sheet_facts(book, lesson, records_by_member(book, lesson))
    return ruled_records(rules, lesson, records, partial(book.result, lesson.name))
