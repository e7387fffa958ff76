"""What the grader asks of a platform. To add one, add a file here that sets `PLATFORM`."""

import pkgutil
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.grading.collect.archives import FileReader, Item
from cogwork.course.grading.model import Delivery, Person, Record
from cogwork.course.grading.platforms.matching import StudentRow, folded
from cogwork.course.grading.platforms.sheets import Line, Sheet


@dataclass(frozen=True)
class Upload:
    """A student's file or folder. `name` lacks what the platform added; `number` rises in time."""

    person: Person
    item: Item
    name: str
    number: int = 0
    late: bool = False
    delivery: Delivery = Delivery()


@dataclass(frozen=True)
class Listing:
    """The students' rows of a platform's sheet."""

    platform: "Platform"
    header: Line
    students: tuple[StudentRow, ...]


@dataclass(frozen=True)
class GradeColumn:
    """Where grades go, and what they are out of, as written; "" if the sheet does not say.

    `others` are the columns that go back with it, or None for all. A platform would take a stale
    grade in another assignment's column for a change.
    """

    index: int
    maximum: str
    others: Sequence[int] | None = None


@dataclass(frozen=True)
class Feedback:
    """One student's feedback, made in either form when it is asked for."""

    page: Callable[[], bytes]
    notebook: Callable[[], bytes]


class Platform:
    """Each default is for a platform that lacks the thing."""

    name = ""  # as in Person.platform
    sheet = ""  # how a message names the sheet that it takes grades from
    dates_uploads = False  # whether a higher Upload.number is surely a later upload
    has_plain_names = False  # whether other platforms' names, and people's own, can look like its
    no_grade = re.compile("-?")  # a cell of its sheet that has no grade yet
    skips_extra_credit = False  # whether its import skips a grade above the maximum
    quotes_every_cell = False
    takes_feedback = False  # in a zip
    regrade_advice = ""  # for a sheet downloaded before an earlier export was uploaded

    def uploads(self, reader: FileReader, items: Sequence[Item]) -> Mapping[Item, Upload | None]:
        """Those of one folder's items that it named. None stands for a file that is nobody's."""
        return {}

    def listing(self, header: Line, below: Sequence[Line]) -> Listing | None:
        """The students, if these are the headings and rows of its sheet."""
        return None

    def column(self, sheet: Sheet, listing: Listing, lesson: str, asked: str | None) -> GradeColumn:
        """The column that the instructor asked for, or else the one that is surely the lesson's."""
        raise CourseError(
            f"{sheet.path} is from {self.name.title()}, which takes no grades from a sheet. "
            "Give --fill the sheet of the site that keeps your grades."
        )

    def with_facts(self, listing: Listing, row: StudentRow, record: Record) -> Record:
        """The record, with what its row tells of how the work was handed in."""
        return record

    def suffix(self, sheet: Sheet) -> str:
        """How the filled sheet's name must end."""
        return ".csv"

    def sheet_notes(self, sheet: Sheet, listing: Listing) -> list[str]:
        """What the instructor should know before uploading the sheet."""
        return []

    def feedback_file(self, upload: str, feedback: Feedback) -> tuple[str, bytes] | None:
        """The path in its zip of feedback and the content, or None if this upload can take none."""
        return None


@cache
def platforms() -> tuple[Platform, ...]:
    """Every platform, in the order in which to ask them."""
    files = pkgutil.iter_modules([str(Path(__file__).parent)])
    modules = [import_module(f"{__package__}.{file.name}") for file in files]
    found = [module.PLATFORM for module in modules if hasattr(module, "PLATFORM")]
    return tuple(sorted(found, key=lambda platform: platform.has_plain_names))


def platform_listing(sheet: Sheet) -> Listing | None:
    """The students in a platform's sheet, or None for any other sheet."""
    for index, header in enumerate(sheet.lines[:20]):
        below = [line for line in sheet.lines[index + 1 :] if line.texts != header.texts]
        for platform in platforms():
            if listing := platform.listing(header, below):
                sheet.refuse_misfits(header, below)
                return listing
    return None


def heading_keys(header: Line) -> list[str]:
    """Each heading in lower case, without accents, spaces or punctuation."""
    return [re.sub(r"[\W_]", "", folded(text)) for text in header.texts]


def columns_headed(header: Line, keys: Iterable[str]) -> list[int]:
    """Where those of the headings that are there stand, in the order of `keys`."""
    there = heading_keys(header)
    return [there.index(key) for key in keys if key in there]
