"""Grades written into a copy of the instructor's own Canvas gradebook or Moodle worksheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.grading.export.table import write_keeping_edits
from cogwork.course.grading.model import Record
from cogwork.course.grading.platforms.matching import StudentRow, candidates, folded, label
from cogwork.course.grading.platforms.roster import Listing, platform_listing
from cogwork.course.grading.platforms.sheets import Sheet, number
from cogwork.course.terminal import counted

_ASSIGNMENT = re.compile(r"(?P<title>.*?) ?\((?P<id>\d+)\)")
_NOT_A_LESSON = re.compile(r"\b(quiz|exam|midterm|test|survey|discussion|project|attendance)")
_NO_GRADE = ("", "-")


@dataclass(frozen=True)
class _Column:
    """Where grades go, and what they are out of, as written; "" if the sheet does not say."""

    index: int
    maximum: str


def fill_in(
    table: Sheet, records: Iterable[Record], target: Path, column: str | None = None
) -> list[str]:
    """Write the filled-in sheet to `target`, and return notes on it."""
    content, notes = filled(table, records, column)
    if kept := write_keeping_edits(target, content):
        notes.append(f"{target.name} had been edited, and is kept as {kept.name}.")
    return notes


def filled(
    table: Sheet, records: Iterable[Record], column: str | None = None
) -> tuple[bytes, list[str]]:
    """The sheet with one lesson's grades in it, and notes on the result.

    Nothing but empty grade cells changes. Moodle's import needs "Last modified (grade)" as it was
    downloaded, to spot grades changed since, and it would take any changed feedback as new.
    """
    records = list(records)
    lessons = sorted({record.lesson for record in records})
    if len(lessons) != 1:
        raise CourseError(f"{table.path} is for one lesson at a time, not {len(lessons)}.")
    listing = platform_listing(table)
    if not listing:
        raise CourseError(
            f"{table.path} is neither a Canvas gradebook (Grades, Export) nor a Moodle grading "
            "worksheet (Download grading worksheet). Give one of those, with its own headings."
        )
    if listing.platform == "canvas":
        place = _canvas_column(table, listing, lessons[0], column)
    else:
        place = _moodle_column(table, listing, column)
    heading, maximum = listing.header.at(place.index), _maximum(table, place)
    rows, notes = _placed(listing, records)
    if not rows:
        raise CourseError(
            f"No submission matches a row of {table.path}. Download it from the same course and "
            f"assignment as the submissions. " + " ".join([notes[0], *table.encoding_notes()])
        )

    mark, changes = _decimal_mark(table, listing, place), {}
    for record, listed in rows:
        who, there = label(record.person), listed.line.at(place.index)
        if record.score is None:
            notes.append(f"{who} could not be graded, so the cell is as it was.")
            continue
        grade = round(record.score * (maximum / record.max_score if maximum else 1), 2)
        text = f"{grade:.2f}".rstrip("0").rstrip(".").replace(".", mark)
        if there in _NO_GRADE:
            changes[listed.line] = text
        elif number(there) != grade:
            notes.append(f"{who} already has {there}, which is kept. Clear the cell to get {text}.")
        if record.status == "review":
            notes.append(f"{who} is marked for review: look before you upload.")

    return table.with_column(place.index, changes), [
        f'Filled in {counted(len(changes), "grade")} under "{heading}".',
        *_scale_notes(records[0].max_score, maximum),
        *_waiting_notes(records),
        *notes,
        *_absence_notes(listing, rows),
        *table.encoding_notes(),
        *_upload_notes(table, listing),
    ]


def _canvas_column(table: Sheet, listing: Listing, lesson: str, column: str | None) -> _Column:
    headings = listing.header.texts
    found = {i: match for i, text in enumerate(headings) if (match := _ASSIGNMENT.fullmatch(text))}
    if column is None:
        columns = _lesson_columns if re.match(r"\d\d_", lesson) else _set_columns
        fits = columns({i: folded(match["title"]) for i, match in found.items()}, lesson)
    else:
        wanted = " ".join(folded(column).split())
        fits = [
            i for i, m in found.items() if wanted in (folded(m[0]), folded(m["title"]), m["id"])
        ]
    if len(fits) != 1:
        choices = ", ".join(f'"{headings[i]}"' for i in fits or found)
        raise CourseError(
            f'{table.path} has {len(fits) or "no"} columns that fit "{column or lesson}". '
            + (
                f"Name one with --column: {choices}."
                if choices
                else "Add the assignment in Canvas."
            )
        )
    points = (line for line in table.lines if "points possible" in map(folded, line.texts))
    return _Column(fits[0], next((line.at(fits[0]) for line in points), ""))


def _set_columns(titles: dict[int, str], name: str) -> list[int]:
    """The titles that are a problem set's name, or else those that hold it.

    >>> _set_columns({0: "hw 1", 1: "hw 10"}, "hw1"), _set_columns({0: "midterm exam"}, "Midterm")
    ([0], [0])
    """
    wanted = f" {_words(name)} "
    holding = [i for i, title in titles.items() if wanted in f" {_words(title)} "]
    return [i for i in holding if _words(titles[i]) == _words(name)] or holding


def _words(text: str) -> str:
    return " ".join(word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", folded(text)))


def _lesson_columns(titles: dict[int, str], lesson: str) -> list[int]:
    digits, _, words = lesson.partition("_")
    named = re.compile(r"\b" + r".*\b".join(map(re.escape, folded(words).split("_"))))
    numbered = re.compile(rf"(?<![\d./])0*{re.escape(digits.lstrip('0') or '0')}(?![./]?\d)")
    titles = {i: title for i, title in titles.items() if not _NOT_A_LESSON.search(title)}
    by_number = {i for i, title in titles.items() if numbered.search(title)}
    by_title = {i for i, title in titles.items() if words and named.search(title)}
    return sorted(by_title & by_number or by_title | by_number)


def _moodle_column(table: Sheet, listing: Listing, column: str | None) -> _Column:
    """By its English heading, or else as the column before the maximum, which never varies."""
    headings = [folded(text) for text in listing.header.texts]

    def values(index: int) -> set[str]:
        return {listed.line.at(index) for listed in listing.students}

    def is_maximum(index: int) -> bool:
        return len(values(index)) == 1 and number(values(index).pop()) is not None

    def holds_grades(index: int) -> bool:
        return all(text in _NO_GRADE or number(text) is not None for text in values(index))

    if column is not None or "grade" in headings:
        fits = [i for i, text in enumerate(headings) if text == folded(column or "grade")]
    else:
        fits = [i for i in range(2, len(headings)) if holds_grades(i) and is_maximum(i + 1)]
        # If everyone has the same grade, that column looks like a maximum too.
        fits = [i for i in fits if i + 1 not in fits]
    if len(fits) != 1:
        choices = ", ".join(f'"{text}"' for text in listing.header.texts)
        raise CourseError(f"{table.path}: name the column of grades with --column: {choices}.")
    index = headings.index("maximum grade") if "maximum grade" in headings else fits[0] + 1
    if len(values(index)) != 1:
        raise CourseError(f"{table.path} has no single maximum grade. Download it again.")
    return _Column(fits[0], values(index).pop())


def _maximum(table: Sheet, place: _Column) -> float:
    maximum = number(place.maximum or "0")
    if maximum is None or maximum < 0:
        raise CourseError(
            f'{table.path} grades out of "{place.maximum}", which is not plainly a number. '
            "Set the assignment to be graded in points, written as in 100.00."
        )
    return maximum


def _decimal_mark(table: Sheet, listing: Listing, place: _Column) -> str:
    texts = [place.maximum, *(text for listed in listing.students for text in listed.line.texts)]
    marks = (match[1] for text in texts if (match := re.fullmatch(r"\d+([.,])\d\d?", text)))
    # Spreadsheets separate by semicolons where the comma is the decimal mark.
    return next(marks, "," if table.delimiter == ";" else ".")


def _placed(
    listing: Listing, records: Sequence[Record]
) -> tuple[list[tuple[Record, StudentRow]], list[str]]:
    """Each record with the one row that is surely its own, and notes on the others."""
    by_id = defaultdict(list)
    for listed in listing.students:
        by_id[listed.person.platform_id].append(listed)
    people = [record.person for record in records]
    # Work downloaded from the sheet's own platform is matched by its id alone.
    fits = {p: by_id[p.platform_id] for p in people if p.platform == listing.platform}
    fits |= candidates(listing.students, [person for person in people if person not in fits])
    claims = Counter(rows[0] for rows in fits.values() if len(rows) == 1)
    placed, notes = [], []
    for record in records:
        rows = fits[record.person]
        if len(rows) == 1 and claims[rows[0]] == 1:
            placed.append((record, rows[0]))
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
    return placed, notes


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
    names = _some([label(record.person) for record in waiting])
    return [f"These grades give nothing for {answers} ({names}). Run `cogwork mark` first."]


def _absence_notes(listing: Listing, rows: list[tuple[Record, StudentRow]]) -> list[str]:
    present = {listed for _, listed in rows}
    absent = [label(listed.person) for listed in listing.students if listed not in present]
    return [f"Left as they were, with no submission matched: {_some(absent)}."] if absent else []


def _upload_notes(table: Sheet, listing: Listing) -> list[str]:
    if listing.platform != "moodle":
        return []
    notes, headings = [], [folded(text) for text in listing.header.texts]
    if {"identifier", "grade"} <= {*headings} and "last modified (grade)" not in headings:
        notes.append(
            'Moodle refuses a worksheet with no "Last modified (grade)": download it again.'
        )
    if (table.encoding, table.delimiter) != ("utf-8", ","):
        notes.append(
            f"Moodle expects UTF-8 and commas unless told otherwise, and this worksheet has "
            f"{table.encoding} and {table.delimiter!r}."
        )
    return notes


def _some(names: list[str], most: int = 10) -> str:
    return "; ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")
