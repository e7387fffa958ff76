"""Where things lie in a course folder."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cogwork.course.errors import CourseError

_LESSON_NAME = re.compile(r"[0-9]{2}_\w+", re.ASCII)


@dataclass(frozen=True)
class Course:
    """A course folder. A lesson is known by the name of its folder, such as `02_reflection`.

    >>> Course(Path("course")).master("02_reflection").as_posix()
    'course/solutions/02_reflection/02_reflection.ipynb'
    """

    root: Path

    @classmethod
    def find(cls, start: Path | None = None) -> "Course":
        """The nearest course at or above `start` (by default, the current folder)."""
        start = (start or Path.cwd()).resolve()
        for folder in (start, *start.parents):
            course = cls(folder)
            if course.lesson_names() or (course.config.is_file() and course.solutions.is_dir()):
                return course
        raise CourseError(
            f"There is no course in {start} or above it. Change to the folder that holds "
            "lessons/, or lay out a new course with `cogwork init DIR`."
        )

    @property
    def solutions(self) -> Path:
        """The masters. A student's copy of the course has none."""
        return self.root / "solutions"

    @property
    def lessons(self) -> Path:
        """What students get, generated from the masters."""
        return self.root / "lessons"

    @property
    def work(self) -> Path:
        """The student's own copies."""
        return self.root / "work"

    @property
    def assigned(self) -> Path:
        """The instructor's secret, and the problem sets that were drawn from it."""
        return self.root / "assigned"

    @property
    def config(self) -> Path:
        """nbgrader's configuration."""
        return self.root / "nbgrader_config.py"

    def master(self, lesson: str) -> Path:
        """The lesson's notebook with its solutions."""
        return self.solutions / lesson / f"{lesson}.ipynb"

    def released(self, lesson: str) -> Path:
        """The lesson's notebook as students get it."""
        return self.lessons / lesson / f"{lesson}.ipynb"

    def working_copy(self, lesson: str) -> Path:
        """The lesson's notebook that the student writes in."""
        return self.work / lesson / f"{lesson}.ipynb"

    def master_names(self) -> list[str]:
        """The lessons in solutions/, in order."""
        return _lessons_in(self.solutions)

    def released_names(self) -> list[str]:
        """The lessons in lessons/, in order."""
        return _lessons_in(self.lessons)

    def lesson_names(self) -> list[str]:
        """Every lesson that has a master or a released copy, in order."""
        return sorted({*self.master_names(), *self.released_names()})

    def lesson(self, given: str | Path) -> str:
        """The lesson meant by a folder name, a path to its folder or notebook, or "2" or "02"."""
        names, text = self.lesson_names(), str(given).strip()
        if re.fullmatch(r"[0-9]{1,2}", text):
            matches = [name for name in names if int(name[:2]) == int(text)]
        else:
            path = Path(text).resolve() if text else Path()
            parts = [path.stem, path.parent.name] if path.suffix == ".ipynb" else [path.name]
            matches = [part for part in parts if part in names][:1]
        if len(matches) > 1:
            raise CourseError(f"{text!r} could be {' or '.join(matches)}. Give the folder's name.")
        if not matches:
            raise CourseError(
                f"There is no lesson {text!r}. Give a lesson's folder name or its number. "
                f"The lessons are: {', '.join(names) or 'none yet'}."
            )
        return matches[0]

    def lessons_meant(self, given: Iterable[str]) -> list[str]:
        """As `lesson`, for several: each once, in order."""
        return sorted(set(map(self.lesson, given)))


def _lessons_in(folder: Path) -> list[str]:
    found = folder.iterdir() if folder.is_dir() else ()
    return sorted(p.name for p in found if p.is_dir() and _LESSON_NAME.fullmatch(p.name))
