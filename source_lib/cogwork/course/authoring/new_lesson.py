"""A new lesson: a small example under the author's name for it, run and released."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from cogwork.course.authoring.naming import LessonName
from cogwork.course.authoring.release import release
from cogwork.course.authoring.sources import read_config
from cogwork.course.files import PACKAGE, course_files, replace_file
from cogwork.course.layout import Course
from cogwork.course.student.init import copy_missing

# It holds solutions, and student zips leave _starter/ out. Its files that end in .in have blanks.
TEMPLATE = PACKAGE / "_starter" / "lesson"


def lay_out(course: Course, name: LessonName) -> None:
    """Add it to solutions/ and lessons/. It is made elsewhere, so a failure adds nothing."""
    read_config(course)  # So that a fault in it is told of by its own path.
    with TemporaryDirectory(prefix="cogwork-new-") as scratch:
        draft = Course(Path(scratch).resolve())
        shutil.copyfile(course.config, draft.config)
        for path in course_files(TEMPLATE):
            file = path.name.removesuffix(".in").replace("master", name.folder)
            text = _filled((TEMPLATE / path).read_text(encoding="utf-8"), name)
            replace_file(draft.solutions / name.folder / file, text.encode())
        release(draft, run=True)
        copy_missing(draft.solutions, course.solutions)
        copy_missing(draft.lessons, course.lessons)


def _filled(text: str, name: LessonName) -> str:
    text = text.replace("@NN@", f"{name.number:02}").replace("@N@", str(name.number))
    return text.replace("@TITLE@", json.dumps(name.title)[1:-1])  # It stands in a JSON string.
