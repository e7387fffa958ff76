"""A lesson fetched on a hub stays readable. This copy of format 1 is never regenerated."""

import json
import shutil
from pathlib import Path

import pytest

from cogwork.course.errors import CourseError
from cogwork.course.student.received import digest, read_receipt
from cogwork.course.student.released import lesson_of

FOLDER = Path(__file__).parent / "receipt_format_1"
STORED = (FOLDER / "receipt.json").read_text(encoding="utf-8")


def test_a_stored_receipt_still_gives_the_lesson(tmp_path):
    (folder := tmp_path / "01_gears").mkdir()
    (folder / ".as-sent.json").write_text(STORED, encoding="utf-8")
    shutil.copy(FOLDER / "form.key", folder)
    (folder / "teeth.csv").write_bytes(b"4\n")
    worked = json.loads(STORED)["blank"]
    del worked["cells"][1:]
    (folder / "mine.ipynb").write_text(json.dumps(worked), encoding="utf-8")
    lesson = lesson_of(folder / "mine.ipynb")
    assert (lesson.name, lesson.max_score, [*lesson.tasks]) == ("01_gears", 3, ["01-ratio"])
    assert lesson.files == {"teeth.csv": b"4\n"}
    assert read_receipt(folder).digests["teeth.csv"] == digest(b"4\r\n")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (STORED.replace('"format": 1', '"format": 2'), "newer Cogwork"),
        (STORED.replace('"teeth.csv"', '"../notes.md"'), "outside its folder"),
        (STORED[:200], "damaged"),
    ],
    ids=["newer", "outside", "cut short"],
)
def test_a_receipt_that_cannot_be_trusted_is_refused(tmp_path, text, said):
    (tmp_path / ".as-sent.json").write_text(text, encoding="utf-8")
    with pytest.raises(CourseError, match=said):
        read_receipt(tmp_path)
