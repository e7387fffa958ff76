"""Shorten the wait before a command begins its work."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quick_imports() -> Iterator[None]:
    """Import nbformat and nbgrader in this block, in a third of their usual time."""
    # If it can, jsonschema imports this, which spends two seconds building a grammar of web
    # addresses. No notebook's schema uses it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.disable()  # Imports make many objects and no garbage.
    # The thread that starts workers would wait a whole interval after each call to the system.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(interval / 25)
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        gc.freeze()
        gc.enable()
