"""A student, and the time of their work, in nbgrader's own fields."""

import re
from datetime import UTC, datetime
from typing import Any

from cogwork.course.grading.model import Delivery, Person

# Formgrader puts these fields into its pages as HTML, and `nbgrader export` into a spreadsheet.
_ACTIVE = re.compile(r"""[<>&"\x00-\x1f\ud800-\udfff]|^[\s=+@<>&"\x00-\x1f\ud800-\udfff-]+""")


def describe_student(student: Any, person: Person) -> None:
    """Set the fields of nbgrader's Student. Only a comma tells which name is the family's."""
    last, _, first = (person.name or person.student).partition(", ")
    student.last_name, student.first_name = _inert(last), _inert(first)
    student.email = _inert(next((id for id in person.ids if "@" in id), ""))
    is_lasting = person.platform != "moodle"
    student.lms_user_id = _inert(person.platform_id if is_lasting else "")


def timestamp(delivery: Delivery) -> datetime | None:
    """nbgrader keeps UTC with no offset. A time whose offset is unknown is kept as it was given.

    >>> str(timestamp(Delivery(at="2026-10-05T10:00:00+02:00")))
    '2026-10-05 08:00:00'
    """
    if not delivery.at:
        return None
    at = datetime.fromisoformat(delivery.at)
    return at.astimezone(UTC).replace(tzinfo=None) if at.tzinfo else at


def _inert(text: str) -> str | None:
    """
    >>> _inert("<b>O'Neil"), _inert("=1+1")
    ('bO’Neil', '1+1')
    """
    return _ACTIVE.sub("", text).replace("'", "’") or None
