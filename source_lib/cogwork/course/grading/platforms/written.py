"""The grades that exports have put in a lesson's sheet, to tell them from the instructor's own."""

import json
from collections.abc import Mapping
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.files import replace_file

FORMAT = 1


def read_written(path: Path) -> dict[str, list[float]]:
    """By `filling.row_key`, every grade that the row has been given."""
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == FORMAT:
            return {key: [*map(float, grades)] for key, grades in stored["grades"].items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise CourseError(
        f"{path} is damaged, or from a later Cogwork. Update Cogwork, or delete that file: every "
        "grade that is already in a sheet is then kept and reported."
    )


def add_written(path: Path, grades: Mapping[str, float]) -> None:
    written = read_written(path)
    written |= {key: sorted({*written.get(key, ()), grade}) for key, grade in grades.items()}
    replace_file(path, json.dumps({"format": FORMAT, "grades": written}).encode())
