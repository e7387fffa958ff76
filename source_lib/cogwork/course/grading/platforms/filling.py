"""Grades written into a copy of the instructor's own sheet, from any platform."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.grading.export.table import write_keeping_edits
from cogwork.course.grading.model import Record
from cogwork.course.grading.platforms.interface import (
    GradeColumn,
    Listing,
    platform_listing,
    platforms,
)
from cogwork.course.grading.platforms.matching import UNPLACED, StudentRow, candidates, label
from cogwork.course.grading.platforms.sheets import Line, Sheet, number
from cogwork.course.grading.platforms.written import add_written, read_written
from cogwork.course.terminal import counted


@dataclass(frozen=True)
class Filled:
    """A sheet to upload. `written` has the grades that were put in it, by `row_key`."""

    content: bytes
    written: dict[str, float]
    notes: list[str]


def fill_in(
    table: Sheet,
    records: Iterable[Record],
    target: Path,
    column: str | None = None,
    written: Path | None = None,
) -> list[str]:
    """Write the filled-in sheet to `target`, list its grades in `written`, and return notes."""
    done = filled(table, records, column, read_written(written) if written else {})
    if written:
        add_written(written, done.written)
    if kept := write_keeping_edits(target, done.content):
        done.notes.append(f"{target.name} had been edited, and is kept as {kept.name}.")
    return done.notes


def filled(
    table: Sheet,
    records: Iterable[Record],
    column: str | None = None,
    earlier: Mapping[str, Collection[float]] | None = None,
) -> Filled:
    """The sheet with one lesson's grades in it.

    `earlier` has the grades that earlier exports wrote, by `row_key`. One of those is replaced.
    Any other grade in the sheet is the instructor's own, and is kept.
    """
    records = list(records)
    listing, place = grade_column(table, records, column)
    platform, maximum = listing.platform, _maximum(table, place)
    rows, notes = placed(listing, records)
    closing = [*table.encoding_notes(), *platform.sheet_notes(table, listing)]
    if not rows:
        raise CourseError(
            f"No submission matches a row of {table.path}. Download it from the same course and "
            f"assignment as the submissions. " + " ".join([notes[0], *closing])
        )

    mark, changes, written, is_regraded = _decimal_mark(table, listing, place), {}, {}, False
    for record, listed in rows:
        who, there = label(record.person), listed.line.at(place.index)
        if record.score is None:
            notes.append(f"{who} could not be graded, so the cell is as it was.")
            continue
        scale = maximum / record.max_score if maximum and record.max_score else 1
        grade = round(record.score * scale, 2)
        if platform.skips_extra_credit and 0 < maximum < grade:
            notes.append(
                f"{who} has {grade:g}, which is capped at {maximum:g}: {platform.name.title()} "
                "skips a grade above the maximum."
            )
            grade = maximum
        text = f"{grade:.2f}".rstrip("0").rstrip(".").replace(".", mark)
        ours = (earlier or {}).get(row_key(listed), ())
        is_empty = platform.no_grade.fullmatch(there)
        if is_empty or (number(there) in ours and number(there) != grade):
            changes[listed.line], written[row_key(listed)] = text, grade
            is_regraded |= any(old not in (grade, number(there)) for old in ours)
            if not is_empty:
                notes.append(f"{who} had {there} from an earlier export, and now gets {text}.")
        elif number(there) != grade:
            notes.append(f"{who} already has {there}, which is kept. Clear the cell to get {text}.")
        if record.status == "review":
            notes.append(f"{who} is marked for review: look before you upload.")

    content = table.rewritten(_cells(table, listing, place, changes), platform.quotes_every_cell)
    notes = [
        f'Filled in {counted(len(changes), "grade")} under "{listing.header.at(place.index)}".',
        *_scale_notes(records[0].max_score, maximum),
        *_waiting_notes(records),
        *notes,
        *_absence_notes(listing, rows),
        *([platform.regrade_advice] if is_regraded and platform.regrade_advice else []),
        *closing,
    ]
    return Filled(content, written, notes)


def grade_column(
    table: Sheet, records: Iterable[Record], column: str | None
) -> tuple[Listing, GradeColumn]:
    lessons = sorted({record.lesson for record in records})
    if len(lessons) != 1:
        raise CourseError(f"{table.path} is for one lesson at a time, not {len(lessons)}.")
    if not (listing := platform_listing(table)):
        sheets = " nor ".join(one.sheet for one in reversed(platforms()) if one.sheet)
        raise CourseError(
            f"{table.path} is neither {sheets}. Give one of those, with its own headings."
        )
    return listing, listing.platform.column(table, listing, lessons[0], column)


def row_key(listed: StudentRow) -> str:
    """Names a row in every download of one assignment's sheet."""
    return f"{listed.person.platform} {listed.person.platform_id or listed.person.student}"


def _cells(
    table: Sheet, listing: Listing, place: GradeColumn, changes: Mapping[Line, str]
) -> dict[Line, list[str]]:
    """The new cells of each line that gets a grade or loses columns."""
    kept = None if place.others is None else sorted({*place.others, place.index})
    lines = [line for line in table.lines if line.number >= listing.header.number]
    cells = {line: list(line.cells) for line in (lines if kept else changes)}
    for line, grade in changes.items():
        cells[line] += [""] * (place.index + 1 - len(line.cells))
        cells[line][place.index] = grade
    if not kept:
        return cells
    return {line: [row[i] if i < len(row) else "" for i in kept] for line, row in cells.items()}


def _maximum(table: Sheet, place: GradeColumn) -> float:
    maximum = number(place.maximum or "0")
    if maximum is None or maximum < 0:
        raise CourseError(
            f'{table.path} grades out of "{place.maximum}", which is not plainly a number. '
            "Set the assignment to be graded in points, written as in 100.00."
        )
    return maximum


def _decimal_mark(table: Sheet, listing: Listing, place: GradeColumn) -> str:
    texts = [place.maximum, *(text for listed in listing.students for text in listed.line.texts)]
    marks = (match[1] for text in texts if (match := re.fullmatch(r"\d+([.,])\d\d?", text)))
    # Spreadsheets separate by semicolons where the comma is the decimal mark.
    return next(marks, "," if table.delimiter == ";" else ".")


def placed(
    listing: Listing, records: Sequence[Record]
) -> tuple[list[tuple[Record, StudentRow]], list[str]]:
    """Each record with the one row that is surely its own, and notes on the others."""
    by_id = defaultdict(list)
    for listed in listing.students:
        by_id[listed.person.platform_id].append(listed)
    people = [record.person for record in records]
    # Work downloaded from the sheet's own platform is matched by its id alone.
    own = listing.platform.name
    fits = {p: by_id[p.platform_id] for p in people if p.platform == own and p.platform_id}
    fits |= candidates(listing.students, [person for person in people if person not in fits])
    claims = Counter(rows[0] for rows in fits.values() if len(rows) == 1)
    found, notes = [], []
    for record in records:
        rows = fits[record.person]
        if record.person.platform == UNPLACED:
            notes.append(f"{label(record.person)} goes in no row until you say whose work it is.")
            continue
        if len(rows) == 1 and claims[rows[0]] == 1:
            found.append((record, rows[0]))
            continue
        if len(rows) == 1:
            why = f"fits row {rows[0].line.number}, as another submission does"
        elif rows:
            why = f"could be row {' or '.join(str(listed.line.number) for listed in rows)}"
        elif record.person.platform_id.startswith("anon_"):
            why = "is anonymous, and so matches no row"
        else:
            why = "matches no row"
        score = (
            "" if record.score is None else f" Enter {record.score:g}/{record.max_score:g} by hand."
        )
        notes.append(f"{label(record.person)} {why}.{score}")
    return found, notes


def _scale_notes(max_score: float, maximum: float) -> list[str]:
    if not maximum:
        return [f"The sheet gives no points possible, so grades are out of {max_score:g}."]
    if maximum != max_score:
        return [f"Scores out of {max_score:g} were scaled to the sheet's {maximum:g} points."]
    return []


def _waiting_notes(records: Sequence[Record]) -> list[str]:
    waiting = [record for record in records if record.unmarked]
    if not waiting:
        return []
    answers = counted(sum(record.unmarked for record in waiting), "unmarked written answer")
    names = some([label(record.person) for record in waiting])
    return [f"These grades give nothing for {answers} ({names}). Run `cogwork mark` first."]


def _absence_notes(listing: Listing, rows: list[tuple[Record, StudentRow]]) -> list[str]:
    present = {listed for _, listed in rows}
    absent = [label(listed.person) for listed in listing.students if listed not in present]
    return [f"Left as they were, with no submission matched: {some(absent)}."] if absent else []


def some(names: list[str], most: int = 10) -> str:
    return "; ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")
