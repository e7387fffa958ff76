"""Who handed in what: a folder or zip, plain or from a platform, as a list of submissions."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.files import is_litter
from cogwork.course.grading.collect import beside, collected
from cogwork.course.grading.collect.archives import MAX_FILE_BYTES, FileReader, Item
from cogwork.course.grading.collect.notebooks import parse_notebook
from cogwork.course.grading.collect.uploads import Upload, find_uploads
from cogwork.course.grading.limits import MB
from cogwork.course.grading.model import HandedIn, Person, Submission, Ungradable

# For each student.
MAX_ITEMS = 20_000
MAX_DEPTH = 30
MAX_ZIPS = 50
MAX_NOTEBOOKS = 200
MAX_BYTES = 2000 * MB
MAX_NAMED = 10

_NOTEBOOK = re.compile(r".*\.ipynb(\.json|\.txt)?\s*", re.IGNORECASE | re.DOTALL)
_PERHAPS_NOTEBOOK = re.compile(r"[^.]*|.*\.(json|txt|py|ipynb.*)", re.IGNORECASE)
_NOTEBOOK_START = re.compile(
    rb'[^\w{]*\{.*("(cell_type|nbformat|attachments)"\s*:|"cells"\s*:\s*\[\s*\])', re.DOTALL
)
# No lesson comes with a Python file, so this is from a student who works in lessons/.
_HELPER_IN_LESSONS = re.compile(r"(.*/)?lessons/\d\d_\w+/.*\.py")
_OTHER_ARCHIVE = re.compile(r".*\.(7z|rar|tar|tgz|tar\.\w+|ipynb\.gz)", re.IGNORECASE)


@contextmanager
def collect(path: Path, name: str = "") -> Iterator[list[Submission]]:
    """Everyone's submission, in order of `student`. Files can be read while this is open.

    `name` is the lesson or problem set being graded, for a folder that may hold several.
    """
    if not path.exists():
        raise CourseError(f"There is no {path}. Give the folder or zip of submissions.")
    if not path.is_dir() and path.suffix.lower() not in (".zip", ""):
        raise CourseError(
            f"{path} is not a folder or a zip. Give one that holds <student>/<any name>.ipynb, "
            "or the zip from your platform."
        )
    with closing(FileReader()) as reader:
        uploads: dict[str, list[Upload]] = defaultdict(list)
        try:
            for upload in _uploads(reader, path, name):
                uploads[upload.person.student].append(upload)
        except Ungradable as error:
            raise CourseError(f"{path} {error}. Download it again, or unpack it.") from error
        if not uploads:
            raise CourseError(
                f"{path} holds no submissions. Put each at <student>/<any name>.ipynb, "
                "or give the zip from your platform."
            )
        yield [submission_of(reader, uploads[student]) for student in sorted(uploads)]


def _uploads(reader: FileReader, path: Path, name: str) -> Iterable[Upload]:
    root = Item(path.name, path.is_dir(), path=path)
    if collected.is_inbound(reader, root):
        raise CourseError(
            f"{path} is part of nbgrader's exchange, and holds every attempt. Run "
            "`cogwork hub collect`, and grade the folder that it fills."
        )
    if not (name and (users := collected.collected_root(reader, root))):
        return find_uploads(reader, root)
    if not (uploads := list(collected.uploads_of(reader, users, name))):
        raise CourseError(
            f"{path} holds only other lessons, and nobody's {name}. Check the name, or run "
            "`cogwork hub collect` for it."
        )
    return uploads


def from_disk(notebook: Path) -> Submission:
    """One notebook, with the small files in and below its folder that its code may need."""
    handed_in = HandedIn(notebook.name, partial(_read_disk, notebook, MAX_FILE_BYTES))
    try:
        cells = parse_notebook(handed_in.read(), notebook.name).cells
    except Ungradable:  # `rebuild` meets the same error, and reports it.
        cells = []
    code = beside.Mentions("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
    # Nobody handed these in, so they must not be taken for answers given outside the notebook.
    prose = (*beside.PHOTOS, *beside.DOCUMENTS, *beside.PAGES, ".pdf", ".md", ".ipynb")
    names = (n for n in _files_below(notebook.parent) if not n.lower().endswith(prose) or n in code)
    files = tuple(
        HandedIn(name, partial(_read_disk, notebook.parent / name, beside.MAX_OWN_FILE_BYTES))
        for name in sorted(names, key=code.rank)[: beside.MAX_OWN_FILES]
        if name != notebook.name
    )
    return Submission(Person(notebook.stem), (handed_in,), beside=files)


def _files_below(top: Path) -> Iterator[str]:
    """Paths from `top`, nearest first. No further folder is opened once MAX_ITEMS were seen."""
    waiting, seen = deque([""]), 0
    while waiting and seen < MAX_ITEMS:
        prefix = waiting.popleft()
        with suppress(OSError), os.scandir(top / prefix) as listing:
            entries = {e.name: e for e in listing if not beside.is_key_or_hidden(e.name)}
            seen += len(entries) + 1
            folders = {name for name, e in entries.items() if e.is_dir(follow_symlinks=False)}
            if prefix and "pyvenv.cfg" in entries:
                continue
            for name in sorted(
                entries.keys() - (beside.COURSE_FILES if beside.is_course(folders) else set())
            ):
                if entries[name].is_file():
                    yield prefix + name
                elif name in folders and not is_litter(Path(name)):
                    waiting.append(f"{prefix}{name}/")


def _read_disk(path: Path, limit: int) -> bytes:
    try:
        _require_within(path.name, path.stat().st_size, limit)
        return path.read_bytes()
    except OSError as error:
        raise Ungradable(f"{path.name} cannot be read ({error.strerror}).") from error


def _require_within(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise Ungradable(f"{name} is over the limit of {limit / MB:g} MB.")


@dataclass(frozen=True)
class _Found:
    """A file or folder of one student's. `of_course` if it came with their copy of the course."""

    name: str
    item: Item
    upload: int
    of_course: bool = False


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
            elif item.problem and not (item.info and _cannot_be_notebook(item)):
                raise Ungradable(item.problem)
            elif _NOTEBOOK.fullmatch(item.name):
                if item.refusal:
                    raise Ungradable(item.refusal)
                self.notebooks.append(found)
            elif _OTHER_ARCHIVE.fullmatch(item.name):
                raise Ungradable("is an archive, but not a zip: unpack it")
            elif not found.of_course and not beside.is_key_or_hidden(item.name):
                disguised = self._is_renamed_notebook(item)
                (self.notebooks if disguised else self.others).append(found)
                is_read = disguised or item.size <= beside.MAX_OWN_FILE_BYTES
                self.size += item.size if is_read else 0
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
        is_course = beside.is_course([child.name for child in children if child.is_folder])
        for child in sorted(children, key=lambda child: child.name != "work"):
            # A whole course folder may hold the masters, which would pass for the best worked copy.
            if is_course and child.is_folder and child.name in ("solutions", "tests"):
                continue
            name = f"{found.name}/{child.name}" if found.name else child.name
            of_course = found.of_course or (is_course and child.name in beside.COURSE_FILES)
            if _HELPER_IN_LESSONS.fullmatch(name):
                of_course = False
            self.visit(_Found(name, child, found.upload, of_course), depth + 1)

    def _is_renamed_notebook(self, item: Item) -> bool:
        if _PERHAPS_NOTEBOOK.fullmatch(item.name) and len(self.notebooks) < MAX_NOTEBOOKS:
            with suppress(Ungradable):
                # Without its zero bytes, UTF-16 matches too.
                return bool(_NOTEBOOK_START.match(self.reader.read(item, 4096).replace(b"\0", b"")))
        return False


def _cannot_be_notebook(item: Item) -> bool:
    """Whether an unreadable member of a zip is a picture or the like, and not worth a refusal."""
    return "." in item.name and not _NOTEBOOK.fullmatch(item.name)


def submission_of(reader: FileReader, uploads: list[Upload]) -> Submission:
    search = _Search(reader)
    for upload in uploads:
        search.visit(_Found(upload.name, upload.item, upload.number))
    refused = search.refused
    if not search.notebooks:
        refused += [f"{found.name} is not a notebook." for found in search.others]
    if len(refused) > MAX_NAMED:
        refused[MAX_NAMED:] = [f"{len(refused) - MAX_NAMED} more files were left out."]
    files = tuple(
        HandedIn(found.name, partial(_read, reader, found))
        for found in sorted(search.notebooks, key=_recency)
    )
    others = tuple(
        HandedIn(found.name, partial(_read_small, reader, found))
        for found in sorted(search.others, key=_recency)
    )
    late = any(upload.late for upload in uploads)
    latest = max(uploads, key=lambda upload: upload.number)
    return Submission(uploads[0].person, files, late, tuple(refused), others, latest.delivery)


def _recency(found: _Found) -> tuple[int, bool, float, str]:
    is_own_copy = "lessons" not in found.name.split("/")
    return found.upload, is_own_copy, found.item.modified, found.name.rpartition(".")[0]


def _read_small(reader: FileReader, found: _Found) -> bytes:
    _require_within(found.name, found.item.size, beside.MAX_OWN_FILE_BYTES)
    return _read(reader, found)


def _read(reader: FileReader, found: _Found) -> bytes:
    try:
        return reader.read(found.item)
    except Ungradable as error:
        raise Ungradable(f"{found.name} {error}.") from error
