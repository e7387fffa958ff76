"""The folder that nbgrader's `collect` fills: <user>/<lesson>/, for every lesson of the term."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC

from dateutil.parser import parse

from cogwork.course.grading.collect.archives import FileReader, Item
from cogwork.course.grading.collect.uploads import Upload
from cogwork.course.grading.model import Delivery, Person, Ungradable
from cogwork.course.grading.platforms.matching import folded

# `nbgrader submit` adds these to what a student hands in.
TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"

_LESSON = re.compile(r"\d\d_\w+")


def collected_root(reader: FileReader, root: Item) -> Item | None:
    """The folder of users, if nbgrader collected it. Zipping may have wrapped it in another."""
    folders = _folders(reader, root)
    if any(_is_submitted(reader, each) for user in folders for each in _folders(reader, user)):
        return root
    is_wrapped = len(folders) == 1 and not root.is_folder
    return collected_root(reader, folders[0]) if is_wrapped else None


def is_inbound(reader: FileReader, root: Item) -> bool:
    """Whether this is the exchange's own folder, in which every attempt lies by itself."""
    return any(f.name.count("+") >= 2 and _is_submitted(reader, f) for f in _folders(reader, root))


def uploads_of(reader: FileReader, root: Item, name: str) -> Iterator[Upload]:
    """What each user handed in for the lesson or set, with any file put beside it by hand."""
    for user in reader.children(root):
        person = Person(user.name, user.name, ids=(user.name,))
        if not user.is_folder:
            if user.is_zip or user.name.lower().endswith(".ipynb"):
                student = user.name.rpartition(".")[0]
                yield Upload(Person(student, student), user, user.name)
            continue
        if not _folders(reader, user):
            yield Upload(person, user, "")
            continue
        for item in reader.children(user):
            if item.is_folder and _is_named_for(item.name, name):
                yield from _submitted(reader, person, item)
            elif not (_LESSON.fullmatch(item.name) or _is_submitted(reader, item)):
                yield Upload(person, item, item.name)


def moment(timestamp: bytes) -> str:
    """A timestamp of nbgrader's in ISO 8601, or "" if it is none. CST and its like give no offset.

    >>> moment(b"2026-10-05 12:00:00.5 +0200"), moment(b"soon")
    ('2026-10-05T10:00:00.500000+00:00', '')
    """
    try:
        # Not nbgrader's parse_utc, which reads +0200 as 200 seconds and takes CEST for UTC.
        time = parse(timestamp.decode("utf-8-sig"), tzinfos=lambda _, offset: offset)
        return (time.astimezone(UTC) if time.tzinfo else time).isoformat()
    except (ValueError, OverflowError):
        return ""


def _submitted(reader: FileReader, person: Person, folder: Item) -> list[Upload]:
    at, files = "", _children(reader, folder)
    for stamp in (file for file in files if file.name == TIMESTAMP):
        with suppress(Ungradable):
            at = moment(reader.read(stamp, 100))
    delivery = Delivery(at=at, upload=f"{person.student}/{folder.name}")
    own = tuple(([file.name], file) for file in files if file.name not in (TIMESTAMP, SECRET))
    item = Item(folder.name, is_folder=True, members=own) if files else folder
    return [Upload(person, item, folder.name, 1, delivery=delivery)]


def _is_named_for(folder: str, name: str) -> bool:
    """
    >>> _is_named_for("02_gears", "02_gears"), _is_named_for("51_week_3", "Week-3")
    (True, True)
    """
    if folder == name:
        return True
    words = "_".join(re.findall("[a-z0-9]+", folded(name))) or "problems"
    return bool(re.fullmatch(rf"[5-9]\d_{words}", folder))


def _is_submitted(reader: FileReader, folder: Item) -> bool:
    return any(file.name in (TIMESTAMP, SECRET) for file in _children(reader, folder))


def _folders(reader: FileReader, item: Item) -> list[Item]:
    return [child for child in _children(reader, item) if child.is_folder]


def _children(reader: FileReader, item: Item) -> list[Item]:
    """Nothing, if it cannot be read: that is reported when the student's files are searched."""
    with suppress(Ungradable):
        if item.is_folder or item.is_zip:
            return reader.children(item)
    return []
