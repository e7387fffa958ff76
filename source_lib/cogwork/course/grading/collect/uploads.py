"""Whose file or folder is which, from the names that people, Canvas and Moodle give them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cogwork.course.grading.collect.archives import FileReader, Item
from cogwork.course.grading.model import Delivery, Person, Ungradable

MAX_WRAPPERS = 8

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS_FILE = r"_(?:(?P<number>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
_CANVAS_ANONYMOUS = re.compile(
    r"_?(?:LATE_)?anon_(?:LATE_)?(?P<id>[A-Za-z0-9]+)(?:_LATE)?" + _CANVAS_FILE
)
_CANVAS = re.compile(r"(?:(?P<name>.*?)_)??(?:(?:LATE|late)_)?(?P<id>[1-9]\d*)" + _CANVAS_FILE)
_DATED = re.compile(r"(^|_)(20\d\d_\d\d?_\d\d?|\d\d?_\d\d?_20\d\d)(?!\d)")

_CLASS = re.compile(r"(.*[\W_])?(submissions|submitted|hand-?ins)([\W_].*)?", re.IGNORECASE)
# Names for a piece of work or a pile of it, which are nobody's name.
_IMPERSONAL = re.compile(
    r"\d\d_[a-z].*|cogwork.*|untitled.*|copy of .*|(work|lessons?|solutions?|notebooks?|homework|hw"
    r"|labs?|assignments?|week|class|course|archive|downloads?|export|batch|wrapper|students|final"
    r"|drafts?|old|backup|data|images|figures|docs|tests|source_lib)([\W_]*\d+)*",
    re.IGNORECASE,
)
_PAPERWORK = re.compile(r"\..*|readme(\..*)?|index\.html|.*\.(csv|tsv|xlsx?|ods)", re.IGNORECASE)


@dataclass(frozen=True)
class Upload:
    """A student's file or folder. `name` lacks what the platform added; `number` rises in time."""

    person: Person
    item: Item
    name: str
    number: int = 0
    late: bool = False
    delivery: Delivery = Delivery()


def find_uploads(reader: FileReader, root: Item, depth: int = 0) -> Iterator[Upload]:
    """Each thing in `root` that is someone's, looking through folders that only wrap the class."""
    items = [item for item in reader.children(root) if not _is_paperwork(item)]
    holders = [item for item in items if not item.problem and _may_hold_work(item)]
    for item in items:
        if upload := _from_platform(item):
            yield upload
        elif depth < MAX_WRAPPERS and _wraps_class(reader, item, root, alone=holders == [item]):
            yield from find_uploads(reader, item, depth + 1)
        else:
            student = _stem(item).replace("/", "_")
            yield Upload(Person(student, student), item, "" if item.is_folder else item.name)


def _is_paperwork(item: Item) -> bool:
    """An instructor's own file, such as a roster, that lies among the submissions."""
    is_plain = not (item.problem or _may_hold_work(item) or _from_platform(item))
    return is_plain and bool(_PAPERWORK.fullmatch(item.name))


def _may_hold_work(item: Item) -> bool:
    return item.is_folder or item.is_zip or item.name.lower().endswith(".ipynb")


def _stem(item: Item) -> str:
    if item.is_folder:
        return item.name
    stem = re.sub(r"(\.ipynb|\.tar)?\.(7z|[a-z]\w{0,5})$", "", item.name, flags=re.IGNORECASE)
    return stem if stem.strip(".") else f"({item.name})"


def _from_platform(item: Item) -> Upload | None:
    if match := _MOODLE.fullmatch(item.name):
        person = Person(f"{match['name']}_{match['id']}", match["name"], "moodle", match["id"])
        return Upload(person, item, match["file"] or ("" if item.is_folder else item.name))
    if match := _CANVAS_ANONYMOUS.fullmatch(item.name):
        person = Person(f"anon_{match['id']}", "", "canvas", f"anon_{match['id']}")
    elif match := _CANVAS.fullmatch(item.name):
        name = match["name"] or ""
        person = Person(f"{name}_{match['id']}".lstrip("_"), name, "canvas", match["id"])
    else:
        return None
    number = int(match["number"] or 0)
    # People number their own files too, but with dates and small numbers.
    if 0 < number < 100 and (item.is_folder or _DATED.search(item.name)):
        return None
    added = item.name[len(person.name) : match.start("file") if match["file"] else None]
    late = "late" in added.lower().split("_")
    return Upload(person, item, match["file"] or item.name, number, late)


def _wraps_class(reader: FileReader, item: Item, root: Item, alone: bool, depth: int = 0) -> bool:
    """Whether a folder or zip holds students, and is not one student's own."""
    if not (item.is_folder or item.is_zip) or depth >= MAX_WRAPPERS:
        return False
    try:
        children = reader.children(item)
    except Ungradable:
        return False
    uploads = [upload for child in children if (upload := _from_platform(child))]
    # One student may well call a file hw_2_1_final.ipynb, but not with numbers like Canvas's.
    if any(upload.person.platform == "moodle" or upload.number >= 10_000 for upload in uploads):
        return True
    holders = [child for child in children if _may_hold_work(child)]
    personal = [child for child in holders if not _IMPERSONAL.fullmatch(_stem(child))]
    if (personal or alone) and _CLASS.fullmatch(_stem(item)):
        return True
    if not alone or not holders:
        return False
    if _IMPERSONAL.fullmatch(_stem(item)) or len({upload.person for upload in uploads}) > 1:
        return True

    folders = [child for child in personal if child.is_folder or child.is_zip]
    if len(holders) == 1 and _wraps_class(reader, holders[0], item, False, depth + 1):
        return True
    if 2 * len(personal) <= len(holders):
        return False
    if len(holders) == 1 and folders and _wraps_class(reader, folders[0], item, True, depth + 1):
        return True
    if root.is_folder:
        return len(folders) > 1
    # Zipping a folder wraps it, mostly under the zip's own name.
    is_namesake = _stem(item) == _stem(root)
    return len(folders) > 1 or (is_namesake and (bool(folders) or len(personal) > 1))
