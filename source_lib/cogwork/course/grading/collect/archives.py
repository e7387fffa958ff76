"""Folders and zips as one tree, read in place: nothing is ever extracted."""

import io
import os
import re
import stat
import struct
import threading
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import IO

from cogwork.course.files import decode
from cogwork.course.grading.limits import MB
from cogwork.course.grading.model import Ungradable

MAX_FILE_BYTES = 100 * MB
MAX_ZIP_DEPTH = 4
MAX_INNER_ZIP_BYTES = 1000 * MB
# A zip inside a zip is held in memory up to this size. A larger one is unpacked afresh for each
# step backwards, which is affordable only one level down.
MAX_HELD_BYTES = 50 * MB
# A zip's table of contents, at some 150 bytes a file.
MAX_INDEX_BYTES = 50 * MB

_LITTER = re.compile(
    r"__MACOSX|__pycache__|site-packages|node_modules|Thumbs\.db|desktop\.ini|\._.*|\.~.*"
    r"|\.(DS_Store|ipynb_checkpoints|virtual_documents|git\w*|venv|vscode|idea|\w+_cache|Trash.*)",
    re.IGNORECASE,
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, RuntimeError)
_LINK = "is a link, and links are not followed"


@dataclass(frozen=True, eq=False)
class Item:
    """A file or folder: at `path` on disk, or as `info` in the last of the zips it is `within`.

    A folder in a zip has neither, but lists the paths below it in `members`. `problem` says why an
    item must not be read, as the rest of a sentence that starts with its name.
    """

    name: str
    is_folder: bool = False
    size: int = 0
    modified: float = 0
    problem: str = ""
    path: Path | None = None
    info: zipfile.ZipInfo | None = None
    within: tuple["Item", ...] = ()
    members: tuple[tuple[list[str], "Item"], ...] = ()

    @property
    def is_zip(self) -> bool:
        return not self.is_folder and self.name.lower().endswith(".zip")

    @property
    def refusal(self) -> str:
        """Why this cannot be read whole, or "" if it can."""
        too_large = self.size > MAX_FILE_BYTES
        return self.problem or (_over(self.size, MAX_FILE_BYTES) if too_large else "")


class FileReader:
    """Lists and reads items, from any thread. Only the zips around the last item stay open.

    Its errors are Ungradable, worded to follow the item's name: "is encrypted".
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: list[tuple[Item, zipfile.ZipFile]] = []

    def children(self, item: Item) -> list[Item]:
        """What a folder or zip holds, by name, without the litter that programs leave."""
        if item.problem:
            raise Ungradable(item.problem)
        with self._lock, _explained():
            if not item.is_folder:
                within = (*item.within, item)
                return _top_level(_member(info, within) for info in self._zip(item).infolist())
            if item.path:
                return _top_level(map(_on_disk, item.path.iterdir()))
            return _top_level(item.members)

    def read(self, item: Item, count: int = MAX_FILE_BYTES) -> bytes:
        if item.refusal:
            raise Ungradable(item.refusal)
        with self._lock, _explained(), self._stream(item) as stream:
            return stream.read(min(count, item.size + 1))

    def close(self) -> None:
        with self._lock:
            self._close_from(0)

    def _close_from(self, depth: int) -> None:
        while len(self._open) > depth:
            self._open.pop()[1].close()

    def _stream(self, item: Item) -> IO[bytes]:
        if item.path:
            return item.path.open("rb")
        assert item.info
        return self._zip(item.within[-1]).open(item.info)

    def _zip(self, item: Item) -> zipfile.ZipFile:
        depth = len(item.within)
        if depth < len(self._open) and self._open[depth][0] is item:
            return self._open[depth][1]
        if depth >= MAX_ZIP_DEPTH:
            raise Ungradable(f"is past the limit of {MAX_ZIP_DEPTH} zips one inside another")
        limit = MAX_INNER_ZIP_BYTES if depth == 1 else MAX_HELD_BYTES
        if depth and item.size > limit:
            raise Ungradable(_over(item.size, limit))
        self._close_from(depth)
        with self._stream(item) as stream:
            is_held = depth and item.size <= MAX_HELD_BYTES
            held = io.BytesIO(stream.read(item.size)) if is_held else None
            # zipfile has no public way to size the index before it loads all of it.
            end = zipfile._EndRecData(held or stream)  # type: ignore[attr-defined]
        if end and end[5] > MAX_INDEX_BYTES:
            raise Ungradable(f"has too many files: their list {_over(end[5], MAX_INDEX_BYTES)}")
        archive = zipfile.ZipFile(held or item.path or self._stream(item))
        self._open.append((item, archive))
        return archive


def _over(size: int, limit: int) -> str:
    return f"is {size / MB:.0f} MB, past the limit of {limit / MB:g} MB"


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Ungradable(f"cannot be read ({error.strerror or error})") from error
    except _DAMAGE as error:
        raise Ungradable(f"is damaged or cut short ({error})") from error


def _top_level(members: Iterable[tuple[list[str], Item]]) -> list[Item]:
    items = []
    folders: dict[str, list[tuple[list[str], Item]]] = defaultdict(list)
    for parts, item in members:
        if not parts or _LITTER.fullmatch(parts[0]):
            continue
        if len(parts) > 1 or (item.is_folder and item.info):
            folders[parts[0]].append((parts[1:], item))
        else:
            items.append(replace(item, name=parts[0]))
    items += [Item(name, is_folder=True, members=tuple(below)) for name, below in folders.items()]
    return sorted(items, key=lambda item: item.name)


def _on_disk(path: Path) -> tuple[list[str], Item]:
    name = _decoded(os.fsencode(path.name), "windows-1252")
    try:
        status = path.lstat()
    except OSError as error:
        return _placed(name, Item("", problem=f"cannot be read ({error})"))
    is_folder, problem = stat.S_ISDIR(status.st_mode), ""
    is_junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003
    if stat.S_ISLNK(status.st_mode) or is_junction:
        problem = _LINK
    elif not (is_folder or stat.S_ISREG(status.st_mode)):
        problem = "is not an ordinary file"
    item = Item("", is_folder, status.st_size, status.st_mtime, problem, path)
    if is_folder and not problem and not name.endswith("\\"):
        # A Windows zip can unpack to files named a\b.ipynb, but a folder CAMPUS\jdoe is one name.
        return [name], item
    return _placed(name, item)


def _member(info: zipfile.ZipInfo, within: tuple[Item, ...]) -> tuple[list[str], Item]:
    problem, modified = "", 0.0
    if stat.S_ISLNK(info.external_attr >> 16):
        problem = _LINK
    elif info.flag_bits & 1:
        problem = "is encrypted: ask for a zip with no password"
    elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile unpacks the other methods with no bound on memory.
        problem = "is compressed by an unusual method: zip it again with the default one"
    with suppress(ValueError, OverflowError, OSError):
        modified = datetime(*info.date_time).timestamp()
    # Windows zips names in code page 850 or 437. The first has all the other's Latin letters.
    name = _decoded(_stored_name(info), "cp850")
    is_folder = name.endswith(("/", "\\"))
    return _placed(name, Item("", is_folder, info.file_size, modified, problem, None, info, within))


def _stored_name(info: zipfile.ZipInfo) -> bytes:
    """A name's bytes, from the UTF-8 extra field if any: zipfile reads that only from 3.12."""
    extra = info.extra
    while len(extra) >= 4:
        kind, length = struct.unpack_from("<HH", extra)
        if kind == 0x7075 and length > 5:
            return extra[9 : 4 + length]
        extra = extra[4 + length :]
    return info.orig_filename.encode("utf-8" if info.flag_bits & 0x800 else "cp437")


def _placed(name: str, item: Item) -> tuple[list[str], Item]:
    """Split a path into parts. One such as ada/../x is refused, and the refusal goes to ada."""
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
    is_absolute = re.match(r"[/\\]|[A-Za-z]:[/\\]", name) and parts
    if not is_absolute and ".." not in parts:
        return parts, item
    inside = 0 if is_absolute else parts.index("..")
    rest = ("/" if name.startswith(("/", "\\")) else "") + "/".join(parts[inside:])
    return [*parts[:inside], rest], Item("", problem="has a path that leaves the folder")


def _decoded(name: bytes, code_page: str) -> str:
    """macOS stores an accent apart from its letter, and they are joined here."""
    return unicodedata.normalize("NFC", decode(name, code_page)[0])
