"""What a reader takes away: each notebook, and student zips of each lesson and of the course."""

from collections.abc import Collection
from copy import copy
from pathlib import Path
from zipfile import ZipFile

import nbformat

from cogwork.checks import keys
from cogwork.course.authoring import handout
from cogwork.course.authoring.masters.form import PRACTICE_TAG
from cogwork.course.book import alone
from cogwork.course.book.alone.text import require_address
from cogwork.course.layout import Course

COURSE_ZIP = "cogwork.zip"


def write(
    course: Course, names: list[str], site: Path, form_only: Collection[str] = (), address: str = ""
) -> None:
    """Write the downloads. Raises if lessons/ is not what `release` makes of the masters.

    No download has the answers or the practice problems of a lesson named in `form_only`.
    `address` is where the book will be published, if that is known.
    """
    require_address(address)
    for_credit = course.lessons_meant(form_only)
    handout.require_released(course, names)
    lessons = {name: _published(course, name, name in for_credit) for name in names}
    handout.write_handout(lessons, site / COURSE_ZIP)
    with ZipFile(site / COURSE_ZIP) as whole:
        for name in names:
            folder = site / "lessons" / name
            folder.mkdir(parents=True, exist_ok=True)
            notebook = alone.notebook_file(course, name, lessons[name], names, address)
            (folder / f"{name}.ipynb").write_bytes(notebook)
            with ZipFile(folder / f"{name}.zip", "w") as part:
                for entry in whole.namelist():
                    if not entry.startswith("lessons/") or entry.startswith(f"lessons/{name}/"):
                        part.writestr(copy(whole.getinfo(entry)), whole.read(entry))


def _published(course: Course, name: str, form_only: bool) -> dict[str, bytes]:
    """The lesson's files, by path."""
    files = handout.zipped_files(course.lessons / name, form_only)
    # Practice problems have worked solutions. Without them, the cells that deal one would fail.
    if form_only and keys.PRACTICE_FILE in files:
        del files[keys.PRACTICE_FILE]
        notebook = nbformat.reads(files[f"{name}.ipynb"].decode("utf-8-sig"), as_version=4)
        notebook.cells = [
            cell for cell in notebook.cells if PRACTICE_TAG not in cell.metadata.get("tags", ())
        ]
        files[f"{name}.ipynb"] = f"{nbformat.writes(notebook)}\n".encode()
    return files
