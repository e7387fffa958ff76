"""Digests that tell whether a result still stands."""

import hashlib
import json
import sys
from collections.abc import Container, Iterable, Iterator
from importlib.metadata import version

from nbformat import NotebookNode

from cogwork.course.authoring.masters import EXERCISES_FILE
from cogwork.course.files import PACKAGE, course_files
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.limits import Limits
from cogwork.course.grading.model import Submission, Ungradable

_LIBRARIES = ("numpy", "scipy", "sympy", "pint", "ipython")


def of_exercises(lesson: Lesson) -> str:
    """Changes with the exercises, their points and the given code, but not with the text."""
    definitions = (lesson.folder / EXERCISES_FILE).read_text("utf-8", "replace")
    points = [(task.id, task.points) for task in lesson.tasks.values()]
    given = [
        c.source for c in lesson.blank.cells if c.cell_type == "code" and "nbgrader" in c.metadata
    ]
    return _digest([definitions, points, given])


def of_grader(lesson: Lesson, limits: Limits) -> str:
    """Changes with anything, other than the submission, on which a result depends."""
    files = [lesson.folder / name for name in course_files(lesson.folder)]
    code = sorted(PACKAGE.rglob("*.py"))
    names = [path.name for path in files]
    settings = [limits, lesson.blank, names, sys.version, *map(version, _LIBRARIES)]
    return _digest([*settings, *(path.read_bytes() for path in files + code)])


def of_submission(submission: Submission, grader: str) -> str:
    def parts() -> Iterator[object]:
        yield from (grader, submission.person, submission.late, submission.refused)
        for file in submission.files:
            yield file.name
            try:
                yield file.read()
            except Ungradable as error:
                yield error

    return _digest(parts())


def of_pictures(notebook: NotebookNode, exercises: Container[str]) -> dict[str, str]:
    """For each answer with pictures pasted into it, which may change while its text does not."""
    return {
        cell.id: _digest([json.dumps(cell.attachments, sort_keys=True)])
        for cell in notebook.cells
        if cell.id in exercises and cell.get("attachments")
    }


def _digest(parts: Iterable[object]) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(
            hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest()
        )
    return whole.hexdigest()
