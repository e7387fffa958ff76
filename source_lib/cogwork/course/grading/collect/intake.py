"""Who handed in what: a folder or zip, plain or from Canvas or Moodle, as a list of submissions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.grading.collect.archives import FileReader, Item
from cogwork.course.grading.collect.uploads import Upload, find_uploads
from cogwork.course.grading.limits import MB
from cogwork.course.grading.model import HandedIn, Submission, Ungradable

# For each student.
MAX_ITEMS = 20_000
MAX_DEPTH = 30
MAX_ZIPS = 50
MAX_NOTEBOOKS = 200
MAX_BYTES = 2000 * MB
MAX_NAMED = 10

_NOTEBOOK = re.compile(r".*\.ipynb(\.json|\.txt)?\s*", re.IGNORECASE | re.DOTALL)
_PERHAPS_NOTEBOOK = re.compile(r"[^.]*|.*\.(json|txt|ipynb.*)", re.IGNORECASE)
_OTHER_ARCHIVE = re.compile(r".*\.(7z|rar|tar|tgz|tar\.\w+|ipynb\.gz)", re.IGNORECASE)


@contextmanager
def collect(path: Path) -> Iterator[list[Submission]]:
    """Everyone's submission, in order of `student`. Files can be read while this is open."""
    if not path.exists():
        raise CourseError(f"There is no {path}. Give the folder or zip of submissions.")
    if not path.is_dir() and path.suffix.lower() not in (".zip", ""):
        raise CourseError(
            f"{path} is not a folder or a zip. Give one that holds <student>/<any name>.ipynb, "
            "or the zip from Canvas or Moodle."
        )
    with closing(FileReader()) as reader:
        uploads: dict[str, list[Upload]] = defaultdict(list)
        try:
            for upload in find_uploads(reader, Item(path.name, path.is_dir(), path=path)):
                uploads[upload.person.student].append(upload)
        except Ungradable as error:
            raise CourseError(f"{path} {error}. Download it again, or unpack it.") from error
        if not uploads:
            raise CourseError(
                f"{path} holds no submissions. Put each at <student>/<any name>.ipynb, "
                "or give the zip from Canvas or Moodle."
            )
        yield [_submission(reader, uploads[student]) for student in sorted(uploads)]


@dataclass(frozen=True)
class _Found:
    name: str
    item: Item
    upload: int


@dataclass
class _Search:
    """A walk through one student's files, which stops at the first limit on their total."""

    reader: FileReader
    notebooks: list[_Found] = field(default_factory=list)
    others: list[_Found] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    items: int = 0
    zips: int = 0
    size: int = 0
    stopped: bool = False

    def visit(self, found: _Found, depth: int = 0) -> None:
        item = found.item
        if self.stopped:
            return
        try:
            self._count(item)
            if item.is_folder or item.is_zip:
                self._descend(found, depth)
            elif item.problem and not (item.info and _is_beside_the_point(item)):
                raise Ungradable(item.problem)
            elif _NOTEBOOK.fullmatch(item.name):
                if item.refusal:
                    raise Ungradable(item.refusal)
                self.notebooks.append(found)
            elif _OTHER_ARCHIVE.fullmatch(item.name):
                raise Ungradable("is an archive, but not a zip: unpack it")
            else:
                self.others.append(found)
        except Ungradable as error:
            self.refused.append(f"{found.name or 'The folder'} {error}.")

    def _count(self, item: Item) -> None:
        is_notebook = bool(_NOTEBOOK.fullmatch(item.name)) and not item.refusal
        self.items += 1
        self.zips += item.is_zip
        for passed, limit in (
            (self.items > MAX_ITEMS, f"{MAX_ITEMS} files"),
            (self.zips > MAX_ZIPS, f"{MAX_ZIPS} zips"),
            (len(self.notebooks) + is_notebook > MAX_NOTEBOOKS, f"{MAX_NOTEBOOKS} notebooks"),
            (self.size > MAX_BYTES, f"{MAX_BYTES / MB:g} MB"),
        ):
            if passed:
                self.stopped = True
                raise Ungradable(f"and all after it are past the limit of {limit} a student")
        self.size += item.size if is_notebook else 0

    def _descend(self, found: _Found, depth: int) -> None:
        if depth >= MAX_DEPTH:
            raise Ungradable(f"is past the limit of {MAX_DEPTH} folders one inside another")
        children = self.reader.children(found.item)
        self.size += found.item.size if found.item.is_zip else 0
        # A whole course folder may hold the masters, which would pass for the best worked copy.
        is_course = any(child.is_folder and child.name == "lessons" for child in children)
        for child in sorted(children, key=lambda child: child.name != "work"):
            if not (is_course and child.is_folder and child.name in ("solutions", "tests")):
                name = f"{found.name}/{child.name}" if found.name else child.name
                self.visit(_Found(name, child, found.upload), depth + 1)


def _is_beside_the_point(item: Item) -> bool:
    """Whether an unreadable member of a zip is a picture or the like, and not worth a refusal."""
    return "." in item.name and not _NOTEBOOK.fullmatch(item.name)


def _submission(reader: FileReader, uploads: list[Upload]) -> Submission:
    search = _Search(reader)
    for upload in uploads:
        search.visit(_Found(upload.name, upload.item, upload.number))
    notebooks = search.notebooks or [
        found for found in search.others[:MAX_NOTEBOOKS] if _starts_as_notebook(reader, found.item)
    ]
    refused = search.refused
    if not notebooks:
        refused += [f"{found.name} is not a notebook." for found in search.others]
    if len(refused) > MAX_NAMED:
        refused[MAX_NAMED:] = [f"{len(refused) - MAX_NAMED} more files were left out."]
    files = tuple(
        HandedIn(found.name, partial(_read, reader, found))
        for found in sorted(notebooks, key=_recency)
    )
    person = uploads[0].person
    return Submission(person, files, any(upload.late for upload in uploads), tuple(refused))


def _recency(found: _Found) -> tuple[int, bool, float, str]:
    is_own_copy = "lessons" not in found.name.split("/")
    return found.upload, is_own_copy, found.item.modified, found.name.rpartition(".")[0]


def _starts_as_notebook(reader: FileReader, item: Item) -> bool:
    if _PERHAPS_NOTEBOOK.fullmatch(item.name):
        with suppress(Ungradable):
            return bool(re.search(rb'"(cells|nbformat)"\s*:', reader.read(item, 4096)))
    return False


def _read(reader: FileReader, found: _Found) -> bytes:
    try:
        return reader.read(found.item)
    except Ungradable as error:
        raise Ungradable(f"{found.name} {error}.") from error
