"""Score a student's own notebook as the grader would, and tell how each exercise stands."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cogwork.checks.seating import NoSeat
from cogwork.checks.verdict import Status
from cogwork.course.errors import CourseError
from cogwork.course.files import course_files
from cogwork.course.grading.collect.beside import Mentions
from cogwork.course.grading.collect.intake import from_disk
from cogwork.course.grading.lesson import Task
from cogwork.course.grading.model import Ungradable
from cogwork.course.grading.run.runner import Runner
from cogwork.course.grading.scoring import Scored, score
from cogwork.course.layout import Course
from cogwork.course.student.received import received_around, received_near
from cogwork.course.student.released import lesson_of

_WORDS = {Status.PASSED: "passed", Status.FORMED: "formed", Status.UNTRIED: "not tried"}


@dataclass(frozen=True)
class Line:
    """One exercise. `status` is passed, wrong, not tried, written (for a person to mark) or formed
    (well formed, in a lesson for credit, whose checks judge no more).
    """

    title: str
    status: str
    hint: str = ""


@dataclass(frozen=True)
class Progress:
    """A notebook's exercises, and what its author should know before handing it in."""

    lines: tuple[Line, ...] = ()
    warnings: tuple[str, ...] = ()


def find_notebooks(given: Sequence[str]) -> list[Path]:
    """The notebooks meant by paths or lesson numbers; given none, those in work/.

    On a hub they are those of the lesson that one is in, or else of the lessons nearby.
    That leaves out a folder that was put aside, as `cogwork lab` advises, under a name in _old.
    """
    found = [path for name in given for path in _meant_by(name)]
    if found:
        return list(dict.fromkeys(found))
    here = received_around(Path.cwd())
    folders = [here] if here else _received() or [Course.find().work]
    every = [path for folder in folders for path in _notebooks_in(folder)]
    return [path for path in every if not path.parent.name.endswith("_old")] or every


def _meant_by(name: str) -> list[Path]:
    path = Path(name)
    if path.is_file():
        return [path]
    if path.is_dir():
        return _notebooks_in(path)
    if path.suffix or len(path.parts) > 1:
        raise CourseError(f"There is no file {name}. Give a notebook's path or a lesson's number.")
    if received := _received():
        return _among(received, name)
    course = Course.find()
    path = course.working_copy(course.lesson(name))
    if not path.is_file():
        raise CourseError(f"There is no {path} yet. `cogwork lab` copies the lessons there.")
    return [path]


def _received() -> list[Path]:
    """The lessons that were fetched or pulled, unless this is a course with a work/ of its own."""
    with suppress(CourseError):
        if Course.find().work.is_dir() and not received_around(Path.cwd()):
            return []
    return received_near(Path.cwd())


def _among(folders: list[Path], name: str) -> list[Path]:
    meant = [folder for folder in folders if name.zfill(2) in (folder.name, folder.name[:2])]
    if not meant:
        names = ", ".join(folder.name for folder in folders)
        raise CourseError(f"There is no lesson {name!r} here. Fetch it first. You have: {names}.")
    current = [folder for folder in meant if not folder.name.endswith("_old")] or meant
    return [path for folder in current for path in _notebooks_in(folder)]


def _notebooks_in(folder: Path) -> list[Path]:
    found = [folder / name for name in course_files(folder) if name.suffix == ".ipynb"]
    if not found:
        raise CourseError(f"{folder} has no notebooks. `cogwork lab` copies the lessons to work/.")
    return found


def progress(runner: Runner, path: Path) -> Progress:
    """How the notebook stands. One that is no lesson has no lines."""
    try:
        lesson = lesson_of(path)
    except NoSeat as error:
        return Progress((Line("Your id", "not tried", str(error)),))
    if lesson is None:
        return Progress()
    try:
        scored = score(runner, lesson, from_disk(path))
    except Ungradable as error:
        raise CourseError(str(error)) from None
    mentions = Mentions("\n".join(c.source for c in scored.notebook.cells if c.cell_type == "code"))
    # A package that is imported needs all its modules, and not only those that the code names.
    used = [
        name
        for name in scored.rebuilt.own_files
        if name in mentions or (name.endswith(".py") and f"{name.split('/')[0]}.py" in mentions)
    ]
    hand_in = [f"Hand in {', '.join(used)} with the notebook, which needs it."] if used else []
    lines = tuple(_line(task, scored) for task in lesson.tasks.values())
    return Progress(lines, (*scored.doubts, *hand_in))


def _line(task: Task, scored: Scored) -> Line:
    if task.written:
        return Line(task.title, "written" if scored.rebuilt.answers[task.id] else "not tried")
    verdict = scored.verdicts[task.id]
    status = _WORDS.get(verdict.status, "wrong")
    return Line(
        task.title, status, verdict.message if status == "wrong" or task.id in scored.causes else ""
    )
