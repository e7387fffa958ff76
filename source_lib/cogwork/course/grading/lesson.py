"""A lesson as the grader needs it, read afresh from its master and its definitions."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearOutput,
    ClearSolutions,
    ComputeChecksums,
    LockCells,
)

from cogwork.checks.keys import FORM_FILE, KEY_FILE
from cogwork.checks.schema import ExerciseKey, UnseenKey
from cogwork.course.authoring import masters
from cogwork.course.authoring.release import read_config, read_definitions, refuse_to
from cogwork.course.errors import CourseError
from cogwork.course.files import course_files
from cogwork.course.layout import Course

_STUDENT_FORM = (LockCells, ClearSolutions, ClearOutput, ClearHiddenTests, ComputeChecksums)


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
    """`folder` holds the master, and `blank` is the notebook as students get it.

    `files` has the pictures and data that students get with it, by their paths from its folder.
    """

    name: str
    title: str
    folder: Path
    blank: NotebookNode
    tasks: Mapping[str, Task]
    files: Mapping[str, bytes] = field(default_factory=dict)

    @property
    def max_score(self) -> float:
        return sum(task.points for task in self.tasks.values())


def read_lesson(course: Course, name: str) -> Lesson:
    """The lesson as its master now stands, whether or not it has been released since."""
    for needed in (course.master(name), course.config):
        if not needed.is_file():
            raise CourseError(f"Grading needs {needed}. Add it with `cogwork init . --instructor`.")
    folder, master = course.solutions / name, masters.read_master(course.master(name))
    practice, unseen = read_definitions(folder)
    keys = practice["exercises"]
    refuse_to("graded", masters.problems(folder, master, keys))

    blank, config = deepcopy(master), read_config(course)
    for step in _STUDENT_FORM:
        blank, _ = step(config=config).preprocess(blank, {})
    points = {cell.id: cell.metadata.get("nbgrader", {}).get("points") for cell in blank.cells}
    tasks = {}
    for exercise, (title, prompt) in masters.prompts(blank).items():
        worth = float(points.get(f"{exercise}-check") or points[exercise])
        tasks[exercise] = Task(exercise, title, prompt, worth, keys[exercise], unseen.get(exercise))
    return Lesson(name, masters.lesson_title(blank), folder, blank, tasks, _data_in(folder))


def _data_in(folder: Path) -> dict[str, bytes]:
    private = {f"{folder.name}.ipynb", masters.EXERCISES_FILE, KEY_FILE, FORM_FILE}
    names = (path.as_posix() for path in course_files(folder))
    return {name: (folder / name).read_bytes() for name in names if name not in private}
