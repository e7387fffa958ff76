"""What a reader takes away: each notebook, and student zips of each lesson and of the course."""

import shutil
from copy import copy
from pathlib import Path
from zipfile import ZipFile

from cogwork.course.authoring.handout import write_zip
from cogwork.course.layout import Course

COURSE_ZIP = "cogwork.zip"


def write(course: Course, names: list[str], site: Path) -> None:
    """Write the downloads. Raises if lessons/ is not what `release` makes of the masters."""
    write_zip(course, names, site / COURSE_ZIP)
    with ZipFile(site / COURSE_ZIP) as whole:
        for name in names:
            folder = site / "lessons" / name
            folder.mkdir(parents=True)
            shutil.copyfile(course.released(name), folder / f"{name}.ipynb")
            with ZipFile(folder / f"{name}.zip", "w") as part:
                for entry in whole.namelist():
                    if not entry.startswith("lessons/") or entry.startswith(f"lessons/{name}/"):
                        part.writestr(copy(whole.getinfo(entry)), whole.read(entry))
