"""Whose file or folder is which, from the names that people and platforms give them."""

import re
from collections.abc import Iterator, Sequence

from cogwork.course.errors import CourseError
from cogwork.course.grading.collect.archives import FileReader, Item
from cogwork.course.grading.model import Person, Ungradable
from cogwork.course.grading.platforms.interface import Upload as Upload
from cogwork.course.grading.platforms.interface import platforms

MAX_WRAPPERS = 8

_CLASS = re.compile(r"(.*[\W_])?(submissions|submitted|hand-?ins)([\W_].*)?", re.IGNORECASE)
# Names for a piece of work or a pile of it, which are nobody's name.
_IMPERSONAL = re.compile(
    r"\d\d_[a-z].*|cogwork.*|untitled.*|copy of .*|(work|lessons?|solutions?|notebooks?|homework|hw"
    r"|labs?|assignments?|week|class|course|archive|downloads?|export|batch|wrapper|students|final"
    r"|drafts?|old|backup|data|images|figures|docs|tests|source_lib)([\W_]*\d+)*",
    re.IGNORECASE,
)
_PAPERWORK = re.compile(r"\..*|readme(\..*)?|index\.html|.*\.(csv|tsv|xlsx?|ods)", re.IGNORECASE)


def find_uploads(reader: FileReader, root: Item, depth: int = 0) -> Iterator[Upload]:
    """Each thing in `root` that is someone's, looking through folders that only wrap the class."""
    children = reader.children(root)
    named = _from_platforms(reader, children)
    items = [item for item in children if named.get(item, not _is_paperwork(item))]
    holders = [item for item in items if not item.problem and _may_hold_work(item)]
    for item in items:
        if upload := named.get(item):
            yield upload
        elif depth < MAX_WRAPPERS and _wraps_class(reader, item, root, alone=holders == [item]):
            yield from find_uploads(reader, item, depth + 1)
        else:
            student = _stem(item).replace("/", "_")
            yield Upload(Person(student, student), item, "" if item.is_folder else item.name)


def _is_paperwork(item: Item) -> bool:
    """An instructor's own file, such as a roster, that lies among the submissions."""
    is_plain = not (item.problem or _may_hold_work(item))
    return is_plain and bool(_PAPERWORK.fullmatch(item.name))


def _may_hold_work(item: Item) -> bool:
    return item.is_folder or item.is_zip or item.name.lower().endswith(".ipynb")


def _stem(item: Item) -> str:
    if item.is_folder:
        return item.name
    stem = re.sub(r"(\.ipynb|\.tar)?\.(7z|[a-z]\w{0,5})$", "", item.name, flags=re.IGNORECASE)
    return stem if stem.strip(".") else f"({item.name})"


def _from_platforms(reader: FileReader, items: Sequence[Item]) -> dict[Item, Upload | None]:
    named: dict[Item, Upload | None] = {}
    for platform in platforms():
        named |= platform.uploads(reader, [item for item in items if item not in named])
    return named


def _wraps_class(reader: FileReader, item: Item, root: Item, alone: bool, depth: int = 0) -> bool:
    """Whether a folder or zip holds students, and is not one student's own."""
    if not (item.is_folder or item.is_zip) or depth >= MAX_WRAPPERS:
        return False
    try:
        children = reader.children(item)
        uploads = [upload for upload in _from_platforms(reader, children).values() if upload]
    except Ungradable:
        return False
    except CourseError:  # A download that is refused, unless it lies in one student's folder.
        return alone
    # One student may well call a file hw_2_1_final.ipynb, but not with numbers like Canvas's.
    plain = {platform.name for platform in platforms() if platform.has_plain_names}
    if any(upload.person.platform not in plain or upload.number >= 10_000 for upload in uploads):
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
