"""A lesson as scoring needs it: the notebook that students get, its keys and its files."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from cogwork.checks.keys import FORM_FILE, KEY_FILE, PRACTICE_FILE, SEATS_FILE
from cogwork.checks.schema import ExerciseKey, UnseenKey
from cogwork.course.authoring import masters
from cogwork.course.files import PICTURES, course_files
from cogwork.course.layout import Course
from cogwork.problems.families import PROBLEMS_FILE


@dataclass(frozen=True)
class Task:
    """An exercise. Its answer's cell has its id; `graded_cell` is the one that has the points."""

    id: str
    title: str
    prompt: str
    points: float
    key: ExerciseKey
    unseen: UnseenKey | None

    @property
    def written(self) -> bool:
        return not self.key["parts"]

    @property
    def graded_cell(self) -> str:
        return self.id if self.written else f"{self.id}-check"


@dataclass(frozen=True)
class Lesson:
    """`folder` holds the lesson's pictures, and `blank` is the notebook as students get it.

    `files` has the pictures and data that a student's code can open, by their paths from the
    lesson's folder. `sets` has the names of the course's problem sets, by number. A problem set is
    a lesson too; if it `is_personal`, its tasks are one student's draw, and are not in `blank`.
    """

    name: str
    title: str
    folder: Path
    blank: NotebookNode
    tasks: Mapping[str, Task]
    files: Mapping[str, bytes] = field(default_factory=dict)
    sets: Mapping[str, str] = field(default_factory=dict)
    is_personal: bool = False

    @property
    def number(self) -> str:
        """The two digits that begin the id of each of its cells."""
        return next((n for n, name in self.sets.items() if name == self.name), self.name[:2])

    @property
    def is_set(self) -> bool:
        return self.name in self.sets.values()

    def called(self, number: str) -> str:
        """How a message names the lesson or problem set of a number."""
        if number in self.sets:
            return f"the problem set {self.sets[number]}"
        return f"lesson {number}"

    @property
    def max_score(self) -> float:
        return sum(task.points for task in self.tasks.values())


def tasks_of(
    blank: NotebookNode, keys: Mapping[str, ExerciseKey], unseen: Mapping[str, UnseenKey]
) -> dict[str, Task]:
    """The notebook's exercises, in order, given their keys and any unseen cases by exercise."""
    points = {cell.id: cell.metadata.get("nbgrader", {}).get("points") for cell in blank.cells}
    tasks = {}
    for exercise, (title, prompt) in masters.prompts(blank).items():
        worth = float(points.get(f"{exercise}-check") or points.get(exercise) or 0)
        tasks[exercise] = Task(exercise, title, prompt, worth, keys[exercise], unseen.get(exercise))
    return tasks


def files_of(folder: Path, course: Course) -> dict[str, bytes]:
    """The lesson's own files, and every lesson's data where a student's course has it."""
    files = {path.as_posix(): (folder / path).read_bytes() for path in _handed_out(folder)}
    for name in course.released_names():
        for path in _handed_out(course.lessons / name):
            if path.suffix.lower() not in PICTURES:
                content = (course.lessons / name / path).read_bytes()
                files[f"../../lessons/{name}/{path.as_posix()}"] = content
                if name != folder.name:
                    files[f"../{name}/{path.as_posix()}"] = content
    return files


def _handed_out(folder: Path) -> Iterator[Path]:
    private = {f"{folder.name}.ipynb", masters.EXERCISES_FILE, PROBLEMS_FILE}
    private |= {KEY_FILE, FORM_FILE, PRACTICE_FILE, SEATS_FILE}
    return (path for path in course_files(folder) if path.as_posix() not in private)
