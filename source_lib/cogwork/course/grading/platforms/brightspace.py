"""Brightspace: an assignment's download, the export of grades, and Add Feedback Files."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from cogwork.course.errors import CourseError
from cogwork.course.grading.collect.archives import FileReader, Item
from cogwork.course.grading.model import Delivery, Person
from cogwork.course.grading.platforms.columns import assignment_column
from cogwork.course.grading.platforms.interface import (
    Feedback,
    GradeColumn,
    Listing,
    Platform,
    Upload,
    columns_headed,
)
from cogwork.course.grading.platforms.matching import StudentRow
from cogwork.course.grading.platforms.sheets import Line, Sheet

# A folder for each attempt, or the same before each file's name.
_NAME = re.compile(
    r"(?P<attempt>(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*?20\d\d(?:(?! - ).)*))"
    r"(?: - (?P<file>.+))?"
)
_TIME = re.compile(r"(?P<day>.*) (?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?: ?(?P<half>[AP]M))?")
_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")
_ASSIGNMENT = re.compile(
    r"(?P<title>.*) Points Grade(?: <Numeric MaxPoints:(?P<maximum>[\d.,]+).*>)?", re.IGNORECASE
)


class Brightspace(Platform):
    name = "brightspace"
    sheet = "a Brightspace export of grades"
    takes_feedback = True
    dates_uploads = True

    def uploads(self, reader: FileReader, items: Sequence[Item]) -> Mapping[Item, Upload | None]:
        found, times = {}, defaultdict(set)
        for item in items:
            if parts := _NAME.fullmatch(item.name):
                person = Person(f"{parts['name']}_{parts['id']}", parts["name"], self.name)
                at = _time(parts["time"])
                number, delivery = int(re.sub(r"\D", "", at) or 0), Delivery(at, upload=item.name)
                file = parts["file"] or ("" if item.is_folder else item.name)
                found[item] = Upload(person, item, file, number, delivery=delivery)
                times[person].add(parts["time"])
        for person, written in times.items():
            if len(written) > 1 and not all(map(_time, written)):
                raise CourseError(
                    f"This Brightspace download has attempts by {person.name} whose dates cannot "
                    f"be put in order: {'; '.join(sorted(written))}. Download it with your account "
                    "set to English, or unpack it and keep each student's latest attempt."
                )
        return found

    def listing(self, header: Line, below: Sequence[Line]) -> Listing | None:
        keys = columns_headed(header, ("username", "orgdefinedid"))
        if not keys or not columns_headed(header, ["endoflineindicator"]):
            return None
        names, students = columns_headed(header, ("firstname", "lastname")), []
        keys += columns_headed(header, ["email"])
        for line in below:
            cells = map(line.at, keys)
            if ids := tuple(filter(None, (text.removeprefix("#") for text in cells))):
                # The id in a download's names is in no sheet.
                person = Person(ids[0], " ".join(map(line.at, names)).strip(), self.name, ids=ids)
                students.append(StudentRow(person, ids, line))
        return Listing(self, header, tuple(students))

    def column(self, sheet: Sheet, listing: Listing, lesson: str, asked: str | None) -> GradeColumn:
        index, heading = assignment_column(sheet, listing.header, _ASSIGNMENT, lesson, asked)
        keys = ("orgdefinedid", "username", "lastname", "firstname", "email", "endoflineindicator")
        return GradeColumn(index, heading["maximum"] or "", columns_headed(listing.header, keys))

    def sheet_notes(self, sheet: Sheet, listing: Listing) -> list[str]:
        if columns_headed(listing.header, ["lastname"]):
            return []
        return ["Brightspace's downloads have names only: export with Last Name and First Name."]

    def feedback_file(self, upload: str, feedback: Feedback) -> tuple[str, bytes] | None:
        parts = _NAME.fullmatch(upload)
        assert parts
        return f"{parts['attempt']}{' - ' if parts['file'] else '/'}feedback.html", feedback.page()


def _time(text: str) -> str:
    """In the zone of whoever downloaded the work, or "" if it cannot be read.

    >>> _time("Oct 5, 2026 126 PM"), _time("5 October 2026 0026"), _time("5 okt. 2026 1000")
    ('2026-10-05T13:26:00', '2026-10-05T00:26:00', '')
    """
    if parts := _TIME.fullmatch(" ".join(text.replace(",", " ").upper().split())):
        clock = "%I:%M %p" if parts["half"] else "%H:%M"
        written = f"{parts['day']} {parts['hour']}:{parts['minute']} {parts['half'] or ''}".strip()
        for day in _DAYS:
            with suppress(ValueError):
                return datetime.strptime(written, f"{day} {clock}").isoformat()
    return ""


PLATFORM = Brightspace()
