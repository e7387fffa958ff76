"""Lesson 02, and notebooks such as its students hand in."""

from copy import deepcopy

import nbformat
import pytest

from cogwork.course.authoring.sources import read_lesson
from cogwork.course.layout import Course

NAME = "02_reflection"


@pytest.fixture(scope="session")
def lesson(repository):
    return read_lesson(Course(repository), NAME)


@pytest.fixture(scope="session")
def worked(repository):
    """`worked()` is the released lesson with every answer right; a dict replaces cells, by id."""
    course = Course(repository)
    released = nbformat.read(course.released(NAME), 4)
    solved = {cell.id: cell.source for cell in nbformat.read(course.master(NAME), 4).cells}

    def make(sources=None):
        notebook = deepcopy(released)
        for cell in notebook.cells:
            if cell.metadata.get("nbgrader", {}).get("solution"):
                lines = solved[cell.id].partition("**Rubric")[0].split("\n")
                cell.source = "\n".join(line for line in lines if "###" not in line)
            cell.source = (sources or {}).get(cell.id, cell.source)
        return notebook

    return make


@pytest.fixture(scope="session")
def write():
    """`write(path, notebook)` saves it as it is, valid or not, and returns the path."""

    def save(path, notebook):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(nbformat.v4.writes(notebook), encoding="utf-8")
        return path

    return save
