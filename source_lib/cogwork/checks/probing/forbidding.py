"""Name the routines that an answer may not call, and notice when it calls one.

Students keep their keys, so a key names a routine by its public path, which never changes. The
file that defines it is looked up when the answer is checked.
"""

import importlib
import inspect
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from types import FrameType
from typing import Any

from cogwork.checks.probing.packing import PACKAGE


def public_names(item: Any) -> list[str]:
    """What a key stores to forbid a function, a class or a module.

    >>> import json
    >>> public_names(json.JSONDecoder), public_names(json)
    (['json.JSONDecoder'], ['json'])
    """
    if not inspect.ismodule(item):
        return [_public_name(item)]
    if hasattr(item, "__all__") or not _is_ours(item.__name__):
        return [item.__name__]
    # An internal file of ours may be renamed, so what it makes public is named too.
    own = (v for v in vars(item).values() if getattr(v, "__module__", "") == item.__name__)
    names = [_public_name(value) for value in own if hasattr(value, "__qualname__")]
    return [item.__name__, *(name for name in names if not name.startswith(f"{item.__name__}."))]


def resolve(name: str) -> list[Any]:
    """The objects that a stored name stands for today.

    Format 1 also named routines by the file that defined them. If one is no longer there, it is
    looked for under the same name in the rest of its package.
    """
    parts = name.split(".")
    package = ".".join(parts[:2])
    if _is_ours(name):
        with suppress(ImportError):
            importlib.import_module(package)
    # Nothing else is imported: a routine that is not loaded has not been called.
    for split in range(len(parts), 0, -1):
        found = sys.modules.get(".".join(parts[:split]))
        for attribute in parts[split:]:
            found = inspect.getattr_static(found, attribute, None)
        if found is not None:
            return [found]
    if not _is_ours(name):
        return []
    moved = (vars(module).get(parts[-1]) for module in _loaded_under(package))
    return [item for item in moved if item is not None and _is_ours(_defined_at(item))]


@contextmanager
def watching(forbid: Sequence[str]) -> Iterator[list[str]]:
    """A list that, once the block ends, names the forbidden routines that were called in it.

    A profiler sees a call under any alias.
    """
    borrowed: list[str] = []
    if not forbid:
        yield borrowed
        return
    called: dict[tuple[str | None, str], str] = {}  # by where it is defined, what to call it

    def watch(frame: FrameType, event: str, _: Any) -> None:
        if event == "call":
            name = frame.f_code.co_qualname
            if (place := (frame.f_globals.get("__name__"), name)) not in called:
                if name.startswith("_") and "self" in frame.f_locals:  # a dataclass's __init__
                    name = type(frame.f_locals["self"]).__name__
                called[place] = name.partition("._")[0]

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield borrowed
    finally:
        # A profiler written in C cannot be put back from Python.
        sys.setprofile(previous if callable(previous) else None)
    banned = tuple(_prefix(path) for name in forbid for path in _paths(name))
    borrowed += (
        shown
        for (module, name), shown in called.items()
        if _prefix(f"{module}.{name}").startswith(banned)
    )


def _paths(name: str) -> Iterator[str]:
    """The stored name, and where all that it stands for is defined."""
    yield name
    for item in resolve(name):
        members = getattr(item, "__all__", ()) if _is_ours(name) and inspect.ismodule(item) else ()
        yield from filter(None, map(_defined_at, [item, *(getattr(item, m) for m in members)]))


def _public_name(item: Any) -> str:
    """The shortest path to it through a module's `__all__`, or else the path of its definition."""
    name = item.__qualname__
    exports = [
        f"{module.__name__}.{name}"
        for module in _loaded_under(item.__module__.partition(".")[0])
        if name in vars(module).get("__all__", ()) and vars(module).get(name) is item
    ]
    return min(exports, key=lambda path: (path.count("."), path), default=_defined_at(item))


def _defined_at(item: Any) -> str:
    if inspect.ismodule(item):
        return item.__name__
    return f"{item.__module__}.{item.__qualname__}" if hasattr(item, "__qualname__") else ""


def _loaded_under(package: str) -> list[Any]:
    loaded = list(sys.modules.items())
    return [module for name, module in loaded if module and f"{name}.".startswith(f"{package}.")]


def _is_ours(name: str) -> bool:
    return name.startswith(f"{PACKAGE}.")


@cache
def _prefix(path: str) -> str:
    """A path without its private modules, as in numpy.linalg._linalg.solve, and with a last dot."""
    return re.sub(r"\._\w+(?=\.)", "", path) + "."
