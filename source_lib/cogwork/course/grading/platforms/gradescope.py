"""Gradescope: Export Submissions, and its sheet of grades as a roster. It takes neither back."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import accumulate
from typing import Any

from cogwork.course.errors import CourseError
from cogwork.course.files import decode
from cogwork.course.grading.collect.archives import FileReader, Item
from cogwork.course.grading.model import Delivery, Person, Ungradable
from cogwork.course.grading.platforms.interface import Listing, Platform, Upload, columns_headed
from cogwork.course.grading.platforms.matching import StudentRow
from cogwork.course.grading.platforms.sheets import Line

MAX_NESTING = 100

_METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_\d{4,}")
_MEND = "Give the whole zip from Gradescope's Export Submissions."


class Gradescope(Platform):
    name = "gradescope"

    def uploads(self, reader: FileReader, items: Sequence[Item]) -> Mapping[Item, Upload | None]:
        metadata = next((item for item in items if item.name == _METADATA), None)
        listed = _submissions(reader, metadata) if metadata else {}
        found: dict[Item, Upload | None] = {metadata: None} if metadata else {}
        for item in items:
            if item.name in listed:
                at, (first, *partners) = listed[item.name]
                delivery = Delivery(at.isoformat() if at else "", partners=tuple(partners))
                name, number = "" if item.is_folder else item.name, int(at.timestamp()) if at else 0
                found[item] = Upload(first, item, name, number, delivery=delivery)
            elif item.is_folder and _FOLDER.fullmatch(item.name):
                raise CourseError(
                    f"{item.name} is from a Gradescope export, and no {_METADATA} beside it says "
                    f"whose it is. {_MEND}"
                )
        if metadata and len(found) == 1:
            raise CourseError(f"Gradescope's {_METADATA} has no submissions beside it. {_MEND}")
        return found

    def listing(self, header: Line, below: Sequence[Line]) -> Listing | None:
        if len(columns_headed(header, ("sid", "email", "submissionid"))) < 3:
            return None
        names, students = columns_headed(header, ("name", "firstname", "lastname")), []
        sid, email = columns_headed(header, ("sid", "email"))
        for line in below:
            person = _person(" ".join(map(line.at, names)), line.at(sid), line.at(email))
            students.append(StudentRow(person, person.ids, line))
        return Listing(self, header, tuple(students))


def _person(name: str, sid: str, email: str) -> Person:
    ids = tuple(filter(None, (email, sid)))
    return Person(email or sid or name, name, Gradescope.name, ids=ids)


def _submissions(reader: FileReader, item: Item) -> dict[str, tuple[datetime | None, list[Person]]]:
    """By its folder's name, when each submission was made and by whom."""
    import yaml

    try:
        # Gradescope may end one YAML document and go on without starting another.
        text = re.sub(r"(?m)^(---|\.\.\.)[ \r]*$", "", decode(reader.read(item))[0])
        steps = (
            isinstance(event, yaml.CollectionStartEvent)
            - isinstance(event, yaml.CollectionEndEvent)
            for event in yaml.parse(text, yaml.CBaseLoader)
        )
        if any(depth > MAX_NESTING for depth in accumulate(steps)):
            raise Ungradable(f"is past the limit of {MAX_NESTING} levels of nesting")
        # This loader makes only lists, mappings and text, so an id keeps its leading zeros.
        entries = yaml.load(text, yaml.CBaseLoader)
        return {name: _entry(one) for name, one in entries.items() if one[":submitters"]}
    except Ungradable as error:
        raise CourseError(f"Gradescope's {_METADATA} {error}. {_MEND}") from error
    except (yaml.YAMLError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise CourseError(f"{_METADATA} is not as Gradescope writes it. {_MEND}") from error


def _entry(entry: Any) -> tuple[datetime | None, list[Person]]:
    at = re.sub(r" (?=[Z+-])", "", entry.get(":created_at", ""))
    people = [
        _person(*(one.get(key, "").strip() for key in (":name", ":sid", ":email")))
        for one in entry[":submitters"]
    ]
    if not all(person.student for person in people):
        raise Ungradable("has a submitter with no name, id or address")
    # A group's work is stored under one member, who must be the same in every export.
    people.sort(key=lambda person: person.student)
    return datetime.fromisoformat(at) if at else None, people


PLATFORM = Gradescope()
