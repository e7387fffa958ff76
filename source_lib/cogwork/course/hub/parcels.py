"""The folder that a student gets for one lesson or problem set."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from cogwork.checks.keys import FORM_FILE, KEY_FILE
from cogwork.course.authoring.handout import lesson_files, require_released
from cogwork.course.layout import Course
from cogwork.course.sets import store
from cogwork.course.sets.handing import set_files
from cogwork.course.student.received import with_receipt


@dataclass(frozen=True)
class Parcel:
    """A folder's name, and its files by their paths."""

    name: str
    files: Mapping[str, bytes]

    @property
    def purpose(self) -> str:
        return "practice" if KEY_FILE in self.files else "credit"

    def warnings(self, earlier: Path) -> list[str]:
        """What to know before this takes the place of the folder that was sent `earlier`."""
        if (earlier / KEY_FILE).exists() and KEY_FILE not in self.files:
            return [
                f"{self.name} was sent for practice before. Whoever could get it then may have "
                "its answers, and a git repository keeps them in its history."
            ]
        return []


def folder_name(course: Course, name: str) -> str:
    """The name under which students know a lesson or set, such as `50_midterm` for `midterm`."""
    return store.read_set(course, name).lesson_name if store.stored_name(course, name) else name


def parcel_of(course: Course, name: str, for_credit: bool | None, sent_in: Path) -> Parcel:
    """The lesson or set. With `for_credit` None, a lesson goes as it last went to `sent_in`.

    So sending a mended lesson again never gives away its key for want of an option.
    """
    if store.stored_name(course, name):
        return _of_set(store.read_set(course, name))
    require_released(course, [name])
    if for_credit is None:
        for_credit = (sent_in / name / FORM_FILE).exists()
    return of_folder(course.lessons / name, for_credit)


def of_folder(released: Path, for_credit: bool) -> Parcel:
    return Parcel(released.name, with_receipt(released.name, lesson_files(released, for_credit)))


def _of_set(problem_set: store.ProblemSet) -> Parcel:
    name = problem_set.lesson_name
    return Parcel(name, with_receipt(name, set_files(problem_set)))
