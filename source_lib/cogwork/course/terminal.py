"""How the commands speak."""

import errno
import io
import re
import shutil
import sys
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

UNFINISHED, REFUSED, INTERRUPTED = 1, 2, 130
# Every control character but tab and newline.
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str, style: str = "") -> Text:
    """Names and hints come from users: they are neither Rich markup nor terminal commands."""
    return Text(CONTROL.sub("?", text), style)


def say(text: str, style: str = "", stderr: bool = False) -> None:
    # Lines stay unbroken, so that an address or a path can be copied.
    Console(stderr=stderr).print(plain(text, style), soft_wrap=True)


def short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def counted(number: int, thing: str) -> str:
    """
    >>> counted(1, "file"), counted(2, "file")
    ('1 file', '2 files')
    """
    return f"{number} {thing}{'s' * (number != 1)}"


def progress_bar() -> Progress:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def explain(error: Exception) -> str:
    """An error as a user should read it. One from the operating system takes one line."""
    if not isinstance(error, OSError):
        return str(error)
    if isinstance(error, shutil.Error) and isinstance(error.args[0], list):
        source, _, why = error.args[0][0]  # copytree lists every file that it failed to copy.
        return f"Cannot copy {source}: {why}."
    why = " ".join(str(error.strerror or error).split()).rstrip(".") or type(error).__name__
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return (
            f"The disk is full, so {error.filename2 or error.filename or 'a file'} cannot be "
            f"written ({why}). Free some space, and run the command again."
        )
    if error.filename:
        return (
            f"Cannot use {error.filename}: {why}. Check the path and its permissions, "
            "and close any program that has it open."
        )
    return f"The operating system reported a failure: {why}."


def name_what_cannot_be_shown() -> None:
    """Print the name of any character that the console lacks, so that a hint keeps its meaning."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="namereplace")
