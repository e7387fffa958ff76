"""Moodle: Download all submissions, the grading worksheet, and the zip of feedback files."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from cogwork.course.errors import CourseError
from cogwork.course.grading.collect.archives import FileReader, Item
from cogwork.course.grading.model import Delivery, Person, Record
from cogwork.course.grading.platforms.interface import (
    Feedback,
    GradeColumn,
    Listing,
    Platform,
    Upload,
    columns_headed,
    heading_keys,
)
from cogwork.course.grading.platforms.matching import StudentRow, folded
from cogwork.course.grading.platforms.sheets import Line, Sheet, number

# The id is a participant's or a group's. Those who are in no group share a folder with no id.
_NAME = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_PARTICIPANT = re.compile(r"([^\W\d][^\d@]*?)(\d+)")
_ID_HEADING = re.compile(r"idnumber|username|(student|user)?(id|number)|matrikel(nummer|nr)|学号")
_GROUP_HEADING = re.compile(r"gro?upp?[aeo]?|groep|skupina|ryhma|группа|小组")
_HOURS = {"year": 365 * 24, "day": 24, "hour": 1, "min": 1 / 60, "sec": 1 / 3600}
_SPAN = re.compile(rf"(\d+) ({'|'.join(_HOURS)})s? ")
_LATE = re.compile(rf"(?:{_SPAN.pattern})+late\b")
_TIMES = ("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p", "%A, %d %B %Y, %H:%M")
_DRAFT = (
    "Moodle has this as a draft, which was never submitted. Submit it for the student there and "
    "give --fill a new worksheet, or clear its grade in the one that you upload."
)


class Moodle(Platform):
    name = "moodle"
    sheet = "a Moodle grading worksheet"
    takes_feedback = True
    skips_extra_credit = True
    regrade_advice = (
        "Some grades have changed since an earlier export. If you uploaded that, give --fill a new "
        'worksheet. With this one, tick "Allow updating records that have been modified more '
        'recently in Moodle than in the spreadsheet", which also overwrites any grade or comment '
        "typed in Moodle since you downloaded it."
    )

    def uploads(self, reader: FileReader, items: Sequence[Item]) -> Mapping[Item, Upload | None]:
        found = {}
        for item in items:
            if parts := _NAME.fullmatch(item.name):
                name, moodle_id = parts["name"], parts["id"] or ""
                person = Person(f"{name}_{moodle_id}".rstrip("_"), name, self.name, moodle_id)
                delivery = Delivery(upload=item.name, group="" if moodle_id else name)
                file = parts["file"] or ("" if item.is_folder else item.name)
                found[item] = Upload(person, item, file, delivery=delivery)
        return found

    def listing(self, header: Line, below: Sequence[Line]) -> Listing | None:
        """Each row starts with an identifier such as "Participant 7", in the site's language."""
        keys = heading_keys(header)
        first = keys.index("identifier" if "identifier" in keys else next(filter(None, keys), ""))
        rows = [
            (line, found) for line in below if (found := _PARTICIPANT.fullmatch(line.at(first)))
        ]
        words = {match[1] for _, match in rows}
        if len(words) != 1 or 2 * len(rows) <= len(below) or rows[0][0] is not below[0]:
            return None
        word, width = words.pop(), sum(map(bool, header.texts))
        # A student number may start with a letter or two, but hardly with a long word.
        is_wordlike = len(word) > 7 or word.endswith(" ") or not word.isascii()
        is_moodles = word == "Participant " or (is_wordlike and width >= 6)
        if not is_moodles or _PARTICIPANT.fullmatch(header.at(first)):
            return None
        # With anonymous marking there is no name, and the status comes second.
        named = keys.index("fullname") if "fullname" in keys else first + 1
        is_named = folded(header.at(named)) not in ("status", "statut", "estado", "stato")
        id_columns = {i for i, key in enumerate(keys) if _ID_HEADING.fullmatch(key)} - {first}
        groups = [i for i, key in enumerate(keys) if _GROUP_HEADING.fullmatch(key)][:1]
        students = []
        for line, match in rows:
            name = line.at(named if is_named else first)
            ids = tuple(
                text
                for i, text in enumerate(line.texts)
                if text and (i in id_columns or re.fullmatch(r"[^\s@]+@\S+", text))
            )
            person = Person(f"{name}_{match[2]}", name, self.name, match[2], ids)
            students.append(StudentRow(person, ids, line, "".join(map(line.at, groups))))
        return Listing(self, header, tuple(students))

    def column(self, sheet: Sheet, listing: Listing, lesson: str, asked: str | None) -> GradeColumn:
        """By its English heading, or else as the column before the maximum, which never varies."""
        headings = [folded(text) for text in listing.header.texts]

        def values(index: int) -> set[str]:
            return {listed.line.at(index) for listed in listing.students}

        def is_maximum(index: int) -> bool:
            return len(values(index)) == 1 and number(values(index).pop()) is not None

        def holds_grades(index: int) -> bool:
            return all(text in ("", "-") or number(text) is not None for text in values(index))

        if asked is not None or "grade" in headings:
            fits = [i for i, text in enumerate(headings) if text == folded(asked or "grade")]
        else:
            fits = [i for i in range(2, len(headings)) if holds_grades(i) and is_maximum(i + 1)]
            # If everyone has the same grade, that column looks like a maximum too.
            fits = [i for i in fits if i + 1 not in fits]
        if len(fits) != 1:
            choices = ", ".join(f'"{text}"' for text in listing.header.texts)
            raise CourseError(f"{sheet.path}: name the column of grades with --column: {choices}.")
        index = headings.index("maximum grade") if "maximum grade" in headings else fits[0] + 1
        if len(values(index)) != 1:
            raise CourseError(f"{sheet.path} has no single maximum grade. Download it again.")
        return GradeColumn(fits[0], values(index).pop())

    def with_facts(self, listing: Listing, row: StudentRow, record: Record) -> Record:
        status, modified = (
            "".join(map(row.line.at, columns_headed(listing.header, [key])))
            for key in ("status", "lastmodifiedsubmission")
        )
        late = _LATE.search(status)
        hours = sum(int(n) * _HOURS[unit] for n, unit in _SPAN.findall(late[0])) if late else None
        is_draft = status.startswith("Draft")
        delivery = replace(record.delivery, at=_time(modified), hours_late=hours, is_draft=is_draft)
        record = replace(record, late=record.late or bool(late), delivery=delivery)
        if is_draft and record.status != "failed":
            return replace(record, status="review", notes=(*record.notes, _DRAFT))
        return record

    def sheet_notes(self, sheet: Sheet, listing: Listing) -> list[str]:
        notes, keys = [], heading_keys(listing.header)
        if not {"identifier", "grade"} <= {*keys}:
            notes.append(
                "Drafts and lateness are read only from a worksheet in English: look over its "
                "column of statuses."
            )
        elif "lastmodifiedgrade" not in keys:
            notes.append(
                'Moodle refuses a worksheet with no "Last modified (grade)": download it again.'
            )
        if (sheet.encoding, sheet.delimiter) != ("utf-8", ","):
            notes.append(
                f"Moodle expects UTF-8 and commas unless told otherwise, and this worksheet has "
                f"{sheet.encoding} and {sheet.delimiter!r}."
            )
        return notes

    def feedback_file(self, upload: str, feedback: Feedback) -> tuple[str, bytes] | None:
        parts = _NAME.fullmatch(upload)
        if not parts or not parts["id"]:
            return None
        # Its import splits the folder's name at underscores, and before 4.1 needs the last one.
        folder = f"{parts['name'].replace('_', ' ')}_{parts['id']}_assignsubmission_file_"
        return f"{folder}/feedback.html", feedback.page()


def _time(text: str) -> str:
    """In the zone of whoever downloaded the worksheet, or "" if it cannot be read.

    >>> _time("Monday, 5 October 2026, 1:05 PM"), _time("-")
    ('2026-10-05T13:05:00', '')
    """
    for form in _TIMES:
        with suppress(ValueError):
            return datetime.strptime(text, form).isoformat()
    return ""


PLATFORM = Moodle()
