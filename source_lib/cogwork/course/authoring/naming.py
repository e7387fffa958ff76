"""The number, folder and title of a new lesson, from what its author typed."""

import re
import unicodedata
from dataclasses import dataclass

from cogwork.course.errors import CourseError
from cogwork.course.layout import Course

# Cogwork's lessons keep below these numbers, and problem sets above.
OWN_NUMBERS = range(30, 50)
MAX_LETTERS = 60

# "20_belts" and "20 Belts" begin with a number. "4-bar linkage" and "3D printing" do not.
_NUMBERED = re.compile(r"([0-9]+(?=_|$)|[0-9]{2}(?=[\s.:·-]))[\s_.:·-]*(.*)")
_AS_PATH = re.compile(r"^(\.[/\\])?solutions[/\\]|(\.ipynb|[/\\])$")
# These would be markup in the lesson's heading, or in the book's contents.
_MARKUP = re.compile(r"[\\`*_<>\[\]$#|{}]")


@dataclass(frozen=True)
class LessonName:
    """Such as 30, "belt_drives" and "Belt drives"."""

    number: int
    words: str
    title: str

    @property
    def folder(self) -> str:
        return f"{self.number:02}_{self.words}"


def name_lesson(course: Course, typed: str) -> LessonName:
    """Raises unless the name gives a folder and a number that nothing in the course has."""
    text = " ".join("".join(c if c.isprintable() else " " for c in typed).split())
    text = _AS_PATH.sub("", text)
    digits, text = found.groups() if (found := _NUMBERED.fullmatch(text)) else ("", text)
    title = " ".join(_MARKUP.sub(" ", text).split())
    letters = unicodedata.normalize("NFKD", title).casefold()
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = "_".join(re.findall("[a-z0-9]+", plain))
    if not re.search("[a-z]", words) or len(words) > MAX_LETTERS or len(digits) > 2:
        raise CourseError(
            f"{typed!r} cannot name a lesson's folder. Use up to {MAX_LETTERS} Latin letters, "
            "after a number of two digits if you like: `cogwork new belt drives`, or "
            "`cogwork new 31_belts`. The title in the notebook can then be anything."
        )
    number = _require_free(course, int(digits)) if digits else _first_free(course, words)
    return LessonName(number, words, title[0].upper() + title[1:])


def _holders(course: Course) -> dict[int, str]:
    """Each number in use, and what has it. A folder that is not yet a lesson counts too."""
    paths = [*course.lessons.glob("[0-9][0-9]_*"), *course.solutions.glob("[0-9][0-9]_*")]
    return {int(path.name[:2]): path.relative_to(course.root).as_posix() for path in paths}


def _require_free(course: Course, number: int) -> int:
    mend = "Nothing was changed. Leave the number out, and a free one is chosen."
    if holder := _holders(course).get(number):
        raise CourseError(f"{holder} already has the number {number:02}. {mend}")
    if number >= OWN_NUMBERS.stop:
        raise CourseError(f"Numbers from {OWN_NUMBERS.stop} on are for problem sets. {mend}")
    return number


def _first_free(course: Course, words: str) -> int:
    holders = _holders(course)
    free = [number for number in OWN_NUMBERS if number not in holders]
    if not free:
        raise CourseError(
            f"Every number from {OWN_NUMBERS[0]} to {OWN_NUMBERS[-1]} is taken. "
            "Move a lesson out of solutions/ and lessons/, or begin the name with a lower number."
        )
    for holder in holders.values():
        if holder.partition("_")[2].casefold() == words:
            raise CourseError(
                f"{holder} exists already. Nothing was changed. Edit it with `cogwork lab "
                f"--masters`, or for a second one run `cogwork new {free[0]}_{words}`."
            )
    return free[0]
