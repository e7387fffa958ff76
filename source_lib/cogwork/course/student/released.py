"""Which lesson a student's notebook is, as far as a student's copy of the course can tell."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from cogwork.checks.keys import FORM_FILE, KEY_FILE, SEATS_FILE, BadKey, read_key
from cogwork.course.authoring import masters
from cogwork.course.errors import CourseError
from cogwork.course.files import PICTURES
from cogwork.course.grading.collect.beside import is_key_or_hidden, suffix_of
from cogwork.course.grading.collect.notebooks import MAX_BYTES
from cogwork.course.grading.lesson import Lesson, files_of, tasks_of
from cogwork.course.grading.model import Ungradable
from cogwork.course.grading.rebuild.alone import parse_work
from cogwork.course.layout import Course
from cogwork.course.student.own_problems import own_forms
from cogwork.course.student.received import read_receipt, received_around, received_near

_CHECK_CALL = re.compile(r"""\bcheck\(["'](\d\d)-""")


def lesson_of(path: Path) -> Lesson | None:
    """The lesson from a receipt or course around the notebook, or else from a key beside it.

    Failing those, it is taken from the current course. A notebook that is no lesson gives None.
    Raises NoSeat for a problem set without the id of a student in the class.
    """
    notebook = read_notebook(path)
    numbers = Counter(_CHECK_CALL.findall("\n".join(cell.source for cell in notebook.cells)))
    numbers.update(cell.id[:2] for cell in notebook.cells if re.match(r"\d\d-", cell.id))
    if not numbers:
        return None
    ((number, _),) = numbers.most_common(1)
    lesson = (
        _from_receipt(path.resolve().parent, number, notebook)
        or _from_course(path.parent, number, path, notebook)
        or _from_own_cells(path.parent, notebook, number)
        or _from_course(Path.cwd(), number, path, notebook)
    )
    if lesson is None:
        raise CourseError(
            f"{path.name} is lesson {number}, whose {KEY_FILE} is not here. Put the notebook in "
            "the course's work/ folder."
        )
    return lesson


def read_notebook(path: Path) -> NotebookNode:
    """Read a notebook in any Unicode encoding, without its stored outputs."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        return parse_work(data, path.name)
    except Ungradable as error:
        raise CourseError(str(error)) from None


def _from_receipt(start: Path, number: str, notebook: NotebookNode) -> Lesson | None:
    """On a hub, a lesson comes with its unanswered notebook, and lies beside the other lessons."""
    folder = received_around(start)
    receipt = read_receipt(folder) if folder else None
    if not (folder and receipt and receipt.lesson[:2] == number):
        return None
    if not (key := _key_in(folder)):
        raise CourseError(
            f"{folder.name} has lost its key. To get it back, follow the lesson's link again, or "
            f"run `nbgrader fetch_assignment {receipt.lesson} --replace`. Your work is kept."
        )
    files = _given_files(folder)
    for other in received_near(folder):
        if other != folder and other.parent == folder.parent:
            with suppress(CourseError):  # Damage to one lesson stops only its own check.
                given = _given_files(other).items()
                files |= {
                    f"../{other.name}/{n}": c for n, c in given if suffix_of(n) not in PICTURES
                }
    return _lesson(receipt.lesson, key, receipt.blank, files, notebook)


def _given_files(folder: Path) -> dict[str, bytes]:
    """The pictures and data that came with a lesson."""
    receipt = read_receipt(folder)
    names = receipt.digests.keys() - {f"{receipt.lesson}.ipynb"} if receipt else ()
    return {
        name: (folder / name).read_bytes()
        for name in names
        if not is_key_or_hidden(name) and (folder / name).is_file()
    }


def _from_course(start: Path, number: str, worked: Path, notebook: NotebookNode) -> Lesson | None:
    try:
        course = Course.find(start)
        name = course.lesson(number)
    except CourseError:
        return None
    folder = course.lessons / name
    if not (course.released(name).is_file() and (key := _key_in(folder))):
        return None
    if course.released(name).samefile(worked):  # It is no longer blank.
        return None
    blank = masters.read_master(course.released(name))
    return _lesson(name, key, blank, files_of(folder, course), notebook)


def _from_own_cells(folder: Path, notebook: NotebookNode, number: str) -> Lesson | None:
    """With no copy of the lesson, the notebook's own cells stand in for it, less their answers."""
    cells = [cell for cell in notebook.cells if cell.id.startswith(f"{number}-")]
    if not (cells and (key := _key_in(folder))):
        return None
    for cell in filter(masters.is_answer, cells):
        cell.source = ""
    return _lesson(f"{number}_lesson", key, NotebookNode(notebook, cells=cells), {}, notebook)


def _key_in(folder: Path) -> Path | None:
    return next(
        filter(Path.is_file, [folder / KEY_FILE, folder / FORM_FILE, folder / SEATS_FILE]), None
    )


def _lesson(
    name: str, key: Path, blank: NotebookNode, files: dict[str, bytes], worked: NotebookNode
) -> Lesson:
    try:
        exercises: Any = (
            own_forms(key, name[:2], worked)
            if key.name == SEATS_FILE
            else read_key(key)["exercises"]
        )
        tasks = tasks_of(blank, exercises, {})
    except BadKey as error:
        raise CourseError(f"Cannot check: {str(error).rstrip('.')}.") from None
    except KeyError as error:
        raise CourseError(f"{key} knows no exercise {error}. Get the lesson again.") from None
    return Lesson(name, masters.lesson_title(blank), key.parent, blank, tasks, files)
