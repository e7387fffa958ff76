"""Which of the files that lie beside a notebook are the student's own, and which matter most."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from cogwork.checks.keys import FORM_FILE, KEY_FILE, PRACTICE_FILE, SEATS_FILE
from cogwork.course.grading.limits import MB

MAX_OWN_FILE_BYTES = 5 * MB
MAX_OWN_BYTES = 20 * MB
MAX_OWN_FILES = 200

PHOTOS = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".gif", ".tif", ".tiff", ".bmp"}
DOCUMENTS = {".doc", ".docx", ".odt", ".rtf", ".pages"}
PAGES = {".html", ".htm"}

# What the top of a course folder holds before the student has done anything.
COURSE_FILES = {
    *("start.py", "hatch_build.py", "nbgrader_config.py", "pyproject.toml", "environment.yml"),
    *("constraints.txt", "README.md", "LICENSE", "source_lib", "docs", "lessons"),
    *("solutions", "tests"),
}
_IMPORT = re.compile(r"(?:^|[;:])[ \t]*(?:from|import|%run)\b(.*)", re.MULTILINE)


def is_course(folders: Collection[str]) -> bool:
    """Whether a folder that holds these folders is a copy of the course."""
    return "lessons" in folders or "source_lib" in folders


def is_key_or_hidden(name: str) -> bool:
    """Whether a file of this name is never the student's work."""
    return name in (KEY_FILE, FORM_FILE, PRACTICE_FILE, SEATS_FILE) or name.startswith(".")


def suffix_of(path: str) -> str:
    """A file's suffix, in lower case."""
    return PurePosixPath(path).suffix.lower()


class Mentions:
    """The files that some code names or imports.

    >>> code = Mentions("from gears.teeth import count; open('My data.csv')")
    >>> [path in code for path in ("gears/__init__.py", "a/My data.csv", "old.py")]
    [True, True, False]
    """

    def __init__(self, code: str) -> None:
        self._code = code
        self._modules = set(re.findall(r"\w+", " ".join(_IMPORT.findall(code))))
        self._words = set(re.findall(r"[\w.-]+", code))

    def __contains__(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        module = folder.rpartition("/")[2] if name == "__init__.py" else name.removesuffix(".py")
        if name.endswith(".py") and module in self._modules:
            return True
        return self._words.issuperset(re.findall(r"[\w.-]+", name)) and name in self._code

    def rank(self, path: str) -> tuple[bool, bool, int, str]:
        """A key that sorts first the files that the code is likeliest to need."""
        return path not in self, not path.endswith(".py"), path.count("/"), path
