"""What the zip knows of a lesson or problem set, as plain data.

The zip carries the Cogwork that reads these files, so no other release ever has to.
"""

import base64
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import nbformat

from cogwork.checks.schema import ExerciseKey
from cogwork.course.gradescope.seats import Seats
from cogwork.course.gradescope.settings import Settings
from cogwork.course.grading.lesson import Lesson, Task

BUNDLE_FILE = "coursework.json"


@dataclass(frozen=True)
class Bundle:
    """A personal set has `seats`, and a file of keys for each of them."""

    lesson: Lesson
    settings: Settings
    seats: Seats | None = None

    def files(self, keys: Mapping[int, Mapping[str, ExerciseKey]]) -> dict[str, bytes]:
        """The files that `read` needs, by name. `keys` has each seat's, by exercise."""
        files = {name: base64.b64encode(data).decode() for name, data in self.lesson.files.items()}
        lesson = vars(self.lesson) | {
            "folder": "",
            "tasks": [vars(task) for task in self.lesson.tasks.values()],
            "files": files,
        }
        seats = self.seats and asdict(self.seats)
        whole = {"format": 1, "lesson": lesson, "settings": asdict(self.settings), "seats": seats}
        contents = {BUNDLE_FILE: whole} | {_seat_file(seat): key for seat, key in keys.items()}
        return {name: json.dumps(content).encode() for name, content in contents.items()}

    @classmethod
    def read(cls, source: Path) -> "Bundle":
        whole = json.loads((source / BUNDLE_FILE).read_bytes())
        stored, seats = whole["lesson"], whole["seats"]
        stored |= {
            "folder": source,
            "blank": nbformat.from_dict(stored["blank"]),
            "tasks": {task["id"]: Task(**task) for task in stored["tasks"]},
            "files": {name: base64.b64decode(text) for name, text in stored["files"].items()},
        }
        return cls(Lesson(**stored), Settings(**whole["settings"]), seats and Seats(**seats))

    def lesson_at(self, seat: int) -> Lesson:
        """The set, with the keys of one student's draw."""
        keys = json.loads((self.lesson.folder / _seat_file(seat)).read_bytes())
        tasks = {name: replace(task, key=keys[name]) for name, task in self.lesson.tasks.items()}
        return replace(self.lesson, tasks=tasks)


def _seat_file(seat: int) -> str:
    return f"seats/{seat:04}.json"
