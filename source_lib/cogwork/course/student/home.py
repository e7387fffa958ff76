"""The home page: how far a student has come, by the verdicts saved in their notebooks."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from nbformat import NotebookNode

from cogwork.checks.keys import FORM_FILE, KEY_FILE, SEATS_FILE
from cogwork.course.authoring import masters
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course
from cogwork.course.pages.rendering import page
from cogwork.course.student.released import read_notebook
from cogwork.course.terminal import explain

# Each status that an exercise can have, with its mark and its meaning.
_LEGEND = {
    "passed": ("✓", "right"),
    "formed": ("◇", "well formed, not judged"),
    "written": ("¶", "written, marked by hand"),
    "wrong": ("✗", "not right yet"),
    "slip": ("✎", "a slip of form"),
    "untried": ("", "not tried"),
}
_DONE = ("passed", "formed", "written")


@dataclass(frozen=True)
class Step:
    """An exercise: its id, a title such as "2.3: The other way", and a status of the legend."""

    id: str
    title: str
    status: str


@dataclass(frozen=True)
class Standing:
    """A lesson. `path` is from work/, and `trouble` says why the notebook cannot be read."""

    title: str
    path: str
    is_for_credit: bool = False
    steps: tuple[Step, ...] = ()
    saved_at: int = 0
    trouble: str = ""

    @property
    def still_open(self) -> list[Step]:
        return [step for step in self.steps if step.status not in _DONE]

    @property
    def is_begun(self) -> bool:
        return any(step.status != "untried" for step in self.steps)


def home_page(course: Course) -> str:
    """The page as a piece of HTML, for a tab of JupyterLab."""
    lessons = standings(course)
    used = {step.status for lesson in lessons for step in lesson.steps}
    return page("home.html", lessons=lessons, next=next_lesson(lessons), legend=_LEGEND, used=used)


def standings(course: Course) -> list[Standing]:
    """Each lesson that has been released, as the student last saved it."""
    names = [name for name in course.released_names() if course.released(name).is_file()]
    return [_standing(course, name) for name in names]


def next_lesson(lessons: list[Standing]) -> Standing | None:
    """The first unfinished lesson, counting round from the one that was last worked on."""
    begun = [lesson for lesson in lessons if lesson.is_begun]
    start = lessons.index(max(begun, key=lambda lesson: lesson.saved_at)) if begun else 0
    return next((lesson for lesson in lessons[start:] + lessons[:start] if lesson.still_open), None)


def _standing(course: Course, name: str) -> Standing:
    mine = course.working_copy(name)
    title, path = name, mine.relative_to(course.work).as_posix()
    try:
        blank = _read(course.released(name))
        title = masters.lesson_title(blank) if blank.cells else name
        if not mine.exists():
            raise CourseError(f"work/{path} is missing. Start the course again for a new copy.")
        steps, saved_at = _steps(blank, _read(mine)), mine.stat().st_mtime_ns
    except (CourseError, OSError) as error:
        return Standing(title, path, trouble=explain(error))
    has_forms = mine.with_name(FORM_FILE).exists() or mine.with_name(SEATS_FILE).exists()
    is_for_credit = has_forms and not mine.with_name(KEY_FILE).exists()
    return Standing(title, path, is_for_credit, steps, saved_at)


def _steps(blank: NotebookNode, mine: NotebookNode) -> tuple[Step, ...]:
    verdicts = (verdict for cell in mine.cells for verdict in cell.metadata.get("verdicts", ()))
    statuses = {exercise: status for exercise, status in verdicts if status in _LEGEND}
    texts = {cell.id: cell.source.strip() for cell in mine.cells}
    for cell in blank.cells:
        if masters.role(cell) == "written" and texts.get(cell.id, "") not in ("", cell.source):
            statuses[cell.id] = "written"
    return tuple(
        Step(exercise, title, statuses.get(exercise, "untried"))
        for exercise, (title, _) in masters.prompts(blank).items()
    )


def _read(path: Path) -> NotebookNode:
    file = path.stat()
    return _read_version(path, file.st_mtime_ns, file.st_size)


@lru_cache(maxsize=64)
def _read_version(path: Path, *_version: int) -> NotebookNode:
    return read_notebook(path)
