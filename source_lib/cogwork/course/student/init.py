"""Lay the course out in a folder, without ever overwriting a file."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from cogwork.course.errors import CourseError
from cogwork.course.files import PACKAGE, course_files
from cogwork.course.layout import Course


def packaged_course() -> Course:
    """The course that came with this package: inside a wheel, or around a checkout."""
    for root in (PACKAGE / "_course", PACKAGE.parent.parent):
        if Course(root).released_names():
            return Course(root)
    raise CourseError(f"The package in {PACKAGE} has no lessons. Install cogwork again.")


def init(folder: Path, instructor: bool = False) -> list[Path]:
    """Add what `folder` lacks of the packaged course, and return the files written."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder for the course, new or existing.")
    source, target = packaged_course(), Course(folder)
    written = copy_missing(source.lessons, target.lessons)
    if instructor:
        written += copy_missing(source.solutions, target.solutions)
        written += copy_missing(source.config, target.config)
    return written


def copy_missing(source: Path, target: Path) -> list[Path]:
    """Copy what `target` lacks of a file or folder, and return the files written.

    Each new file or folder appears whole or not at all, so an interrupted copy leaves nothing
    that a later run would take for the student's work.
    """
    if os.path.lexists(target):
        if not source.is_dir():
            return []
        if not target.is_dir():
            raise CourseError(f"{target} should be a folder, but is not. Rename it and try again.")
        children = sorted({name.parts[0] for name in course_files(source)})
        return [path for name in children for path in copy_missing(source / name, target / name)]

    names = course_files(source) if source.is_dir() else [Path()]
    if not names:
        return []
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".copying-", dir=target.parent) as scratch:
        staged = Path(scratch, target.name)
        for name in names:
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            # Contents only: an installed package may be read-only, and the copy must not be.
            shutil.copyfile(source / name, staged / name)
        staged.rename(target)
    return [target / name for name in names]
