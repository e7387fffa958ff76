"""The folder that grading writes to: an nbgrader course, used by one command at a time."""

import hashlib
import re
import shutil
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.files import replace_file
from cogwork.course.layout import Course
from cogwork.course.student.init import copy_missing

# The tag of cells that only the marker may see.
RUBRIC = "rubric"
STOCK_FEEDBACK = "nbgrader_feedback"

_MARK = ".cogwork-lock"  # tells a grading folder from any other
_LOCK = ".in-use"
_PLAIN_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9]+([._-][a-z0-9]+)*")
_SETTINGS = f"""

# Added by `cogwork grade`, which writes this file afresh each time.
from pathlib import Path

here = Path(__file__).resolve().parent
c.CourseDirectory.root = str(here)
c.CourseDirectory.db_url = f"sqlite:///{{here / 'gradebook.db'}}"
c.CourseDirectory.submitted_directory = "submitted"
c.CourseDirectory.autograded_directory = "autograded"
c.ExportApp.plugin_class = "cogwork.course.grading.nbgrader_export.ScoredOnly"
c.ExportPlugin.to = "nbgrader_grades.csv"
c.GenerateFeedback.preprocessors.prepend(["nbconvert.preprocessors.TagRemovePreprocessor"])
c.GenerateFeedback.HTMLExporter.TagRemovePreprocessor.remove_cell_tags = ["{RUBRIC}"]
"""


def student_id(student: str) -> str:
    """nbgrader's id for a student: a folder name on any system, and unlike every other student's.

    >>> [student_id(name) for name in ("ada", "Ada", "Doe, Jane", "*")]  # doctest: +ELLIPSIS
    ['ada', 'ada--...', 'doe_jane--...', 'student--...']
    """
    if len(student) <= 50 and _PLAIN_NAME.fullmatch(student):
        return student
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", student).lower())
    digest = hashlib.sha256(student.encode("utf-8", "surrogatepass")).hexdigest()
    # No plain name has two hyphens in a row.
    return f"{'_'.join(words)[:40] or 'student'}--{digest[:10]}"


@dataclass(frozen=True)
class Workspace:
    """Where things lie in the folder. A student is given by their own name, not nbgrader's id."""

    root: Path

    @property
    def database(self) -> Path:
        return self.root / "gradebook.db"

    def submitted(self, student: str, lesson: str) -> Path:
        return self.root / "submitted" / student_id(student) / lesson / f"{lesson}.ipynb"

    def autograded(self, student: str, lesson: str) -> Path:
        return self.root / "autograded" / student_id(student) / lesson / f"{lesson}.ipynb"

    def feedback(self, student: str, lesson: str) -> Path:
        return self.root / "feedback" / student_id(student) / f"{lesson}.html"

    def drop_feedback(self, lesson: str, but_for: Iterable[str]) -> None:
        """Delete the pages of those who have since been merged, removed or found to be a group."""
        kept = {self.feedback(student, lesson) for student in but_for}
        for folder in self.root.glob("feedback/*/"):
            if (page := folder / f"{lesson}.html") not in kept and page.is_file():
                page.unlink()
                if not any(folder.iterdir()):
                    folder.rmdir()

    def move_stock_feedback(self, lesson: str) -> bool:
        """Take nbgrader's own pages, which show hidden tests, from among those handed back."""
        folders = [each / lesson for each in self.root.glob("feedback/*/")]
        stock = [folder for folder in folders if (folder / f"{lesson}.html").is_file()]
        for folder in stock:
            target = self.root / STOCK_FEEDBACK / folder.parent.name / lesson
            shutil.copytree(folder, target, dirs_exist_ok=True)
            shutil.rmtree(folder)
        return bool(stock)

    def report(self, lesson: str) -> Path:
        return self.root / "reports" / f"{lesson}.html"

    def filled(self, lesson: str) -> Path:
        return self.root / "upload" / f"{lesson}.csv"

    def exports(self, path: Path) -> bool:
        """Whether a sheet at this path might be written over."""
        return path == self.root / "grades.csv" or path.parent == self.root / "upload"

    def take_lesson(self, course: Course, lesson: str, stand_in: bytes = b"") -> None:
        """Copy the course's configuration and the lesson's master, or a `stand_in` for that."""
        copy = Course(self.root)
        replace_file(copy.config, course.config.read_bytes() + _SETTINGS.encode())
        if (copy.solutions / lesson).exists():
            shutil.rmtree(copy.solutions / lesson)
        if stand_in:
            replace_file(copy.master(lesson), stand_in)
        else:
            copy_missing(course.solutions / lesson, copy.solutions / lesson)


def require_usable(out: Path, course: Course, submissions: Path) -> None:
    """Refuse a folder in which grading would harm other files, or nbgrader could not work."""
    out = out.resolve()
    for other in map(
        Path.resolve, (submissions, course.solutions, course.lessons, course.assigned)
    ):
        if out.is_relative_to(other) or other.is_relative_to(out):
            raise CourseError(f"{out} and {other} overlap. Choose a separate folder for --out.")
    if re.search(r"[*?\[]", str(out)):  # nbgrader reads every path as a pattern.
        raise CourseError(f"nbgrader cannot work in {out}. Choose an --out without *, ? or [.")
    if out.exists() and not (out / _MARK).exists() and (out.is_file() or any(out.glob("[!.]*"))):
        raise CourseError(f"{out} holds other things. Choose a new or empty folder for --out.")


@contextmanager
def hold(out: Path, create: bool = False) -> Iterator[Workspace]:
    """Lock the folder against other commands. The lock ends with the process, however that ends."""
    space = Workspace(out.resolve())
    if create:
        space.root.mkdir(parents=True, exist_ok=True)
    elif not ((space.root / _MARK).exists() and space.database.exists()):
        raise CourseError(
            f"Nothing has been graded in {out}. Run `cogwork grade` first, or give its --out."
        )
    from filelock import FileLock, Timeout

    (space.root / _MARK).touch()
    try:
        held = FileLock(space.root / _LOCK, timeout=0).acquire()
    except Timeout:
        raise CourseError(
            f"{out} is in use by another `cogwork grade`, `mark` or `export`. "
            "Stop that one, or let it finish."
        ) from None
    with held:
        yield space
