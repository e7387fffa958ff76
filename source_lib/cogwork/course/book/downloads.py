"""What a reader takes away: each notebook, and student zips of each lesson and of the course."""

import shutil
from copy import copy
from pathlib import Path
from zipfile import ZipFile

from cogwork.course.authoring.handout import write_zip
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course

__all__ = ["COURSE_ZIP", "write"]

COURSE_ZIP = "cogwork.zip"


def write(course: Course, names: list[str], site: Path) -> None:
    """Write the downloads. Raises if lessons/ is not what `release` makes of the masters."""
    site.mkdir(parents=True, exist_ok=True)
    try:
        write_zip(course, names, site / COURSE_ZIP)
    except CourseError as error:
        raise CourseError(str(error).replace("No zip was", "No book was")) from None
    with ZipFile(site / COURSE_ZIP) as whole:
        for name in names:
            folder = site / "lessons" / name
            folder.mkdir(parents=True)
            shutil.copyfile(course.released(name), folder / f"{name}.ipynb")
            with ZipFile(folder / f"{name}.zip", "w") as part:
                for entry in whole.namelist():
                    if not entry.startswith("lessons/") or entry.startswith(f"lessons/{name}/"):
                        part.writestr(copy(whole.getinfo(entry)), whole.read(entry))
