"""Open nbgrader's Formgrader on a grading folder."""

from collections.abc import Callable
from contextlib import chdir

from cogwork.course.grading.record.database import connect
from cogwork.course.grading.record.workspace import Workspace
from cogwork.course.student.lab import serve


def serve_formgrader(
    space: Workspace, port: int | None, browser: bool, announce: Callable[[str], None]
) -> None:
    """Run until it is stopped. `announce` is given the address of the lessons to be marked."""
    connect(space.database).close()  # Refuse a newer gradebook before any mark is given in it.
    settings = {"CourseDirectory": {"root": str(space.root)}}
    # nbgrader_config.py in the current folder outranks all other settings, and is read again
    # for every page.
    with chdir(space.root):
        serve(space.root, port, browser, announce, page="formgrader/gradebook", nbgrader=settings)
