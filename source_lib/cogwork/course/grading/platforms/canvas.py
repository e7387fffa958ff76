"""Canvas: Download Submissions, the gradebook's CSV, and Re-Upload Submissions."""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace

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
    heading_keys,
)
from cogwork.course.grading.platforms.matching import StudentRow, folded
from cogwork.course.grading.platforms.sheets import Line, Sheet

_FILE = r"_(?:(?P<number>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
_ANONYMOUS = re.compile(r"_?(?:LATE_)?anon_(?:LATE_)?(?P<id>[A-Za-z0-9]+)(?:_LATE)?" + _FILE)
_NAMED = re.compile(r"(?:(?P<name>.*?)_)??(?:(?:LATE|late)_)?(?P<id>[1-9]\d*)" + _FILE)
# A group's name may end in a number, and Canvas leaves no other between underscores.
_NUMBERED_GROUP = re.compile(r"(?P<name>(?:.*?_)??(?P<last>\d+))_(?P<id>[1-9]\d*)" + _FILE)
_DATED = re.compile(r"(^|_)(20\d\d_\d\d?_\d\d?|\d\d?_\d\d?_20\d\d)(?!\d)")
_NOTEBOOK = re.compile(r".*\.(ipynb(\.txt)?|json)", re.IGNORECASE)

_ASSIGNMENT = re.compile(r"(?P<title>.*?) ?\((?P<id>\d+)\)")
_NAMES = ("student", "lastname", "firstname")
_IDS = ("sisuserid", "sisloginid", "integrationid")


class Canvas(Platform):
    name = "canvas"
    sheet = "a Canvas gradebook (Grades, Export)"
    takes_feedback = True
    dates_uploads = True
    has_plain_names = True

    def uploads(self, reader: FileReader, items: Sequence[Item]) -> Mapping[Item, Upload | None]:
        found = [upload for item in items if (upload := _upload(item))]
        # Feedback takes the name of the file that it answers, so that had best be a notebook.
        answered = {upload.person: upload.item.name for upload in sorted(found, key=_preference)}
        return {
            one.item: replace(one, delivery=replace(one.delivery, upload=answered[one.person]))
            for one in found
        }

    def listing(self, header: Line, below: Sequence[Line]) -> Listing | None:
        keys, ids = heading_keys(header), columns_headed(header, _IDS)
        has_assignment = any(map(_ASSIGNMENT.fullmatch, header.texts))
        if "id" not in keys or not ("sisloginid" in keys or "sisuserid" in keys or has_assignment):
            return None
        names, students = columns_headed(header, _NAMES) or [0], []
        for line in below:
            name, canvas_id = ", ".join(map(line.at, names)), line.at(keys.index("id"))
            others = tuple(filter(None, map(line.at, ids)))
            if (canvas_id or others) and name not in ("Student, Test", "Test Student"):
                person = Person(f"{name}_{canvas_id}", name, self.name, canvas_id, others)
                students.append(StudentRow(person, (*others, canvas_id), line))
        return Listing(self, header, tuple(students))

    def column(self, sheet: Sheet, listing: Listing, lesson: str, asked: str | None) -> GradeColumn:
        header = listing.header
        index, _ = assignment_column(sheet, header, _ASSIGNMENT, lesson, asked)
        points = (line for line in sheet.lines if "points possible" in map(folded, line.texts))
        identity = columns_headed(header, _NAMES) or [0]
        identity += columns_headed(header, ("id", *_IDS, "rootaccount", "section"))
        return GradeColumn(index, next((line.at(index) for line in points), ""), identity)

    def feedback_file(self, upload: str, feedback: Feedback) -> tuple[str, bytes] | None:
        """Canvas gives the file the name of the student's own, so it must be of that kind."""
        parts = _parts(upload)
        if not parts or not parts["number"]:
            return None
        group = parts.groupdict().get("name") or ""
        start, file = upload[: parts.start("file")], parts["file"]
        # Its import takes the first two numbers for the ids, and ignores a last part "link...".
        if any(word.isdigit() for word in group.split("_")):
            start = "group" + start.removeprefix(group)
        name = start + re.sub(r"(^|_)link(?=[^_]*$)", r"\1-link", file)
        if _NOTEBOOK.fullmatch(file):
            return name, feedback.notebook()
        if file.lower().endswith(".zip"):
            content = io.BytesIO()
            with zipfile.ZipFile(content, "w") as archive:
                archive.writestr(zipfile.ZipInfo("feedback.html"), feedback.page())
            return name, content.getvalue()
        return (name, feedback.page()) if file.lower().endswith(".html") else None


def _parts(name: str) -> re.Match[str] | None:
    """The parts of a file's name. Of three numbers in a row, one is the group's or the file's.

    >>> [_parts(name)["id"] for name in ("team_1_55_901_x.ipynb", "doe_55_901_12_gears.ipynb")]
    ['55', '55']
    """
    first = _ANONYMOUS.fullmatch(name) or _NAMED.fullmatch(name)
    group = _NUMBERED_GROUP.fullmatch(name)
    if not (first and group) or first.span("id") != group.span("last"):
        return first
    # Groups have small numbers, attachments large ones, and files start with a lesson's or a date.
    is_attachment = not group["number"] or int(group["number"]) > min(int(group["id"]), 99)
    is_small = int(group["last"]) < (10_000 if re.search("(team|group)_", group["name"]) else 100)
    return group if is_small and is_attachment and not _DATED.match(first["file"]) else first


def _upload(item: Item) -> Upload | None:
    if not (parts := _parts(item.name)):
        return None
    name = parts.groupdict().get("name") or ""
    canvas_id = f"anon_{parts['id']}" if parts.re is _ANONYMOUS else parts["id"]
    number = int(parts["number"] or 0)
    # People number their own files too, but with dates and small numbers.
    if 0 < number < 100 and (item.is_folder or _DATED.search(item.name)):
        return None
    added = item.name[len(name) : parts.start("file") if parts["file"] else None]
    person = Person(f"{name}_{canvas_id}".lstrip("_"), name, Canvas.name, canvas_id)
    delivery = Delivery(group=name if re.search(r"(^|_)\d+$", name) else "")
    late = "late" in added.lower().split("_")
    return Upload(person, item, parts["file"] or item.name, number, late, delivery)


def _preference(upload: Upload) -> tuple[bool, bool, bool, int]:
    is_notebook = upload.name.lower().endswith(".ipynb")
    return is_notebook, upload.item.is_zip, bool(_NOTEBOOK.fullmatch(upload.name)), upload.number


PLATFORM = Canvas()
