"""Digests that tell whether a result still stands."""

import hashlib
import json
import site
import sys
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from nbformat import NotebookNode

from cogwork.course.files import PACKAGE
from cogwork.course.grading.coursework import Coursework
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.limits import Limits
from cogwork.course.grading.model import Submission, Ungradable


def of_exercises(work: Coursework) -> str:
    """Changes with the exercises, their points and the given code, but not with the text."""
    lesson = work.lesson
    points = [(task.id, task.points) for task in lesson.tasks.values()]
    given = [
        c.source for c in lesson.blank.cells if c.cell_type == "code" and "nbgrader" in c.metadata
    ]
    return _digest([work.definitions, points, given])


def of_grader(work: Coursework, limits: Limits) -> str:
    """Changes with anything, other than the submission, on which a result depends."""
    lesson, sources = work.lesson, sorted(PACKAGE.rglob("*.py"))
    settings = [limits, work.master, work.definitions, lesson.blank, [*lesson.files]]
    settings += [sys.version, *_versions()]
    return _digest([*settings, *lesson.files.values(), *(path.read_bytes() for path in sources)])


def of_submission(submission: Submission, lesson: Lesson, grader: str) -> str:
    """`lesson` is the student's own."""

    def parts() -> Iterator[object]:
        yield from (grader, submission.person, submission.late, submission.refused)
        yield submission.delivery
        if lesson.is_personal:
            yield from (task.prompt.encode() for task in lesson.tasks.values())
        for file in submission.files + submission.beside:
            yield file.name
            try:
                yield file.read()
            except Ungradable as error:
                yield error

    return _digest(parts())


def of_classmates(work: Coursework) -> str:
    return _digest([work.classmates])


def of_pictures(notebook: NotebookNode, exercises: Container[str]) -> dict[str, str]:
    """For each answer with pictures pasted into it, which may change while its text does not."""
    return {
        cell.id: _digest([json.dumps(cell.attachments, sort_keys=True)])
        for cell in notebook.cells
        if cell.id in exercises and cell.get("attachments")
    }


def _versions() -> list[str]:
    """Every installed package: one that a student's answer lacked may have been added since."""
    folders = filter(Path.is_dir, map(Path, site.getsitepackages()))
    return sorted(found.name for folder in folders for found in folder.glob("*.dist-info"))


def _digest(parts: Iterable[object]) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(
            hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest()
        )
    return whole.hexdigest()
