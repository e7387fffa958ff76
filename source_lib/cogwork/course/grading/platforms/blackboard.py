"""Blackboard: Assignment File Download, and the Grade Center's sheet. It takes no feedback zip."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from cogwork.course.errors import CourseError
from cogwork.course.files import decode
from cogwork.course.grading.collect.archives import FileReader, Item
from cogwork.course.grading.model import Delivery, Person, Ungradable
from cogwork.course.grading.platforms.columns import assignment_column
from cogwork.course.grading.platforms.interface import (
    GradeColumn,
    Listing,
    Platform,
    Upload,
    columns_headed,
)
from cogwork.course.grading.platforms.matching import StudentRow
from cogwork.course.grading.platforms.sheets import Line, Sheet

# `owner` is <assignment>_<username>. An attempt's receipt has no `file`.
_NAME = re.compile(
    r"(?P<attempt>(?P<owner>.+?_.+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5}))"
    r"(?:\.txt|_(?P<file>.+))"
)
_RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.*?)(?: \((?P<username>[^()\s]+)\))?\s*$", re.MULTILINE)
_ASSIGNMENT = re.compile(
    r"(?P<title>.*?) ?\[[^\[\]:]+: (?P<maximum>[\d.,]+) ?(?P<display>[^\[\]]*)\] ?\|(?P<id>\d+)"
)


class Blackboard(Platform):
    name = "blackboard"
    sheet = "a Blackboard Grade Center download"
    dates_uploads = True
    no_grade = re.compile(r"-?|(Needs (Grading|Marking)|In Progress)", re.IGNORECASE)
    quotes_every_cell = True

    def uploads(self, reader: FileReader, items: Sequence[Item]) -> Mapping[Item, Upload | None]:
        names = {item: parts for item in items if (parts := _NAME.fullmatch(item.name))}
        receipts = {parts["owner"]: item for item, parts in names.items() if not parts["file"]}
        # In another language, only a receipt tells its names from a student's own.
        names = {i: p for i, p in names.items() if p["word"] == "attempt" or p["owner"] in receipts}
        owners = {parts["owner"] for parts in names.values()}
        # Either half of `owner` may hold underscores, but the class shares the first.
        shared = os.path.commonprefix([*owners]).rfind("_") + 1
        people = {one: _owner(reader, one, one[shared:], receipts.get(one)) for one in owners}
        with_files = {parts["owner"] for parts in names.values() if parts["file"]}
        found: dict[Item, Upload | None] = dict.fromkeys(names)
        for item, parts in names.items():
            if parts["file"] or parts["owner"] not in with_files:
                person, group = people[parts["owner"]]
                at = "{}-{}-{}T{}:{}:{}".format(*parts["time"].split("-"))
                number, delivery = int(parts["time"].replace("-", "")), Delivery(at, group=group)
                file = parts["file"] or item.name
                found[item] = Upload(person, item, file, number, delivery=delivery)
        return found

    def listing(self, header: Line, below: Sequence[Line]) -> Listing | None:
        ids = columns_headed(header, ("username", "studentid"))
        if not any(re.search(r"\] ?\|\d+$", text) for text in header.texts):
            return None
        if not columns_headed(header, ["username"]):
            raise CourseError(
                'This Blackboard sheet has no column "Username". Download it again, in English.'
            )
        names, students = columns_headed(header, ("firstname", "lastname")), []
        for line in below:
            username, known = line.at(ids[0]), tuple(filter(None, map(line.at, ids)))
            if username and not username.endswith("_previewuser"):
                person = Person(
                    username, " ".join(map(line.at, names)).strip(), self.name, username, known
                )
                students.append(StudentRow(person, known, line))
        return Listing(self, header, tuple(students))

    def column(self, sheet: Sheet, listing: Listing, lesson: str, asked: str | None) -> GradeColumn:
        index, heading = assignment_column(sheet, listing.header, _ASSIGNMENT, lesson, asked)
        if heading["display"].lower() not in ("", "score"):
            raise CourseError(
                f'{sheet.path} shows "{heading["title"]}" as {heading["display"]}, and only a '
                "Score is filled in. Set its display to Score in Blackboard, and download again."
            )
        identity = ("lastname", "firstname", "username", "studentid", "lastaccess", "availability")
        return GradeColumn(index, heading["maximum"], columns_headed(listing.header, identity))

    def suffix(self, sheet: Sheet) -> str:
        """Blackboard calls text with tabs .xls."""
        return ".xls" if sheet.delimiter == "\t" else ".csv"


def _owner(
    reader: FileReader, owner: str, username: str, receipt: Item | None
) -> tuple[Person, str]:
    """The student and any group. A receipt starts "Name: Jane Doe (jdoe)", or with a group."""
    said = None
    with suppress(Ungradable):
        said = _RECEIPT.match(decode(reader.read(receipt))[0]) if receipt else None
    if said and owner.endswith(f"_{said['username']}"):
        username = said["username"]
    elif said and owner.endswith(f"_{said['name']}"):
        return Person(said["name"], said["name"], Blackboard.name), said["name"]
    name = said["name"] if said else ""
    return Person(username, name, Blackboard.name, username, (username,)), ""


PLATFORM = Blackboard()
