"""Runs in the page's worker: installs each library at the moment that it is first imported."""

import importlib
import io
import site
import sys
from collections.abc import Callable, Iterable
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any
from zipfile import ZipFile

_LIBRARIES = site.getsitepackages()[0]


def unpack(archive: Any, folder: str = _LIBRARIES) -> None:
    """Unpack a zip that is given as JavaScript's bytes."""
    with ZipFile(io.BytesIO(archive.to_bytes())) as opened:
        opened.extractall(folder)
    importlib.invalidate_caches()


def fetch_on_import(names: Iterable[str], download: Callable[[str], Any]) -> None:
    """Have `download(name)` give a library's zip, or None, once that name is imported."""
    awaited = set(names)

    class Finder:
        @staticmethod
        def find_spec(name: str, *_: object) -> ModuleSpec | None:
            if name not in awaited or (archive := download(name)) is None:
                return None
            awaited.remove(name)
            unpack(archive)
            return PathFinder.find_spec(name)

    sys.meta_path.append(Finder)
