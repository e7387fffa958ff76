"""grades.csv: one row a student and lesson. term.csv: one row a student."""

import csv
import hashlib
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.files import replace_file
from cogwork.course.grading.model import Record
from cogwork.course.grading.term.totals import Total

_HEADER = "student,lesson,score,max_score,status,note,unmarked,late,name,platform_id"
_TERM_HEADER = "student,name,platform_id,total %,status,missing,excused,dropped,note"

_Cell = str | float | None


def write_table(out: Path, records: Iterable[Record]) -> Path | None:
    """Write grades.csv. If the one there was edited, keep it and return its new name."""
    rows: list[Sequence[_Cell]] = [_HEADER.split(",")]
    for record in sorted(records, key=lambda record: (record.lesson, record.person.student)):
        person = record.person
        row = (
            *(person.student, record.lesson, record.score, record.max_score, record.status),
            " ".join(" ".join([*record.notes, *_changes(record)]).split()),
            None if record.status == "failed" else record.unmarked,
            *("yes" if record.late else "", person.name, person.platform_id),
        )
        rows.append(row)
    return _write_rows(out / "grades.csv", rows)


def write_totals(out: Path, totals: Iterable[Total], lessons: Sequence[str]) -> Path | None:
    """Write term.csv. If the one there was edited, keep it and return its new name."""
    rows: list[Sequence[_Cell]] = [[*_TERM_HEADER.split(","), *(f"{name} %" for name in lessons)]]
    for total in sorted(totals, key=lambda t: (t.person.student.casefold(), t.person.student)):
        person, percents = total.person, [total.percent, *map(total.percents.get, lessons)]
        whole, *parts = (percent and round(percent, 2) for percent in percents)
        lists = map(" ".join, (total.missing, total.excused, total.dropped, total.waiting))
        rows.append(
            (person.student, person.name, person.platform_id, whole, total.status, *lists, *parts)
        )
    return _write_rows(out / "term.csv", rows)


def _changes(record: Record) -> Iterator[str]:
    """A sentence on each automatic score that was changed by hand, and on each rule's effect."""
    for mark in record.marks:
        if mark.by_hand and mark.verdict and mark.points != mark.automatic:
            change = f"from {_as_cell(mark.automatic)} to {_as_cell(mark.points)}"
            reason = f'"{mark.comment.strip()}"' if mark.comment.strip() else "no reason given"
            yield f"Exercise {mark.exercise} changed by hand {change}: {reason}."
    for each in record.adjustments:
        yield f"{each.reason.removesuffix('.')} ({each.points:+g})." if each.points else each.reason


def _write_rows(path: Path, rows: Iterable[Sequence[_Cell]]) -> Path | None:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_cell, row) for row in rows)
    # Excel reads UTF-8 only after a byte-order mark, which trips other readers: add it if needed.
    encoding = "utf-8" if text.getvalue().isascii() else "utf-8-sig"
    return write_keeping_edits(path, text.getvalue().encode(encoding, "replace"))


def write_keeping_edits(path: Path, content: bytes) -> Path | None:
    """Replace a file. If someone has edited it, keep their version and return its new name."""
    written, kept = path.with_name(f".{path.name}.sha256"), None
    try:
        ours = written.read_bytes().split() if written.exists() else []
        there = path.read_bytes() if path.exists() else content
        if there != content and _digest(there) not in ours:
            names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
            kept = next(name for name in names if not name.exists() or name.read_bytes() == there)
            replace_file(kept, there, sync=True)
        # The old content's digest is kept too, in case the run is killed between the two writes.
        digests = map(_digest, [content] if kept else [content, there])
        replace_file(written, b"\n".join(digests), sync=True)
        replace_file(path, content, sync=True)
    except PermissionError as error:
        raise CourseError(
            f"{path} cannot be written ({error.strerror}). If it is open in a spreadsheet, "
            "close it and run the command again."
        ) from error
    return kept


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _as_cell(value: _Cell) -> str:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first.

    >>> [_as_cell(value) for value in ("=1+1", "ada", 7.0, None)]
    ["'=1+1", 'ada', '7', '']
    """
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if value is None else f"{value:g}"
