"""Where the package lies, which files count, and how to decode one or write one safely."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent

# Each suffix's MIME type, after "image/".
PICTURES = {".svg": "svg+xml", ".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif"}
_LITTER = {"__pycache__", "Thumbs.db", "desktop.ini"}

# UnicodeDammit would warn that an empty file has undecodable characters.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def is_litter(path: Path) -> bool:
    """Whether a relative path is hidden, or was left by Jupyter, Python or a file manager.

    >>> [is_litter(Path(name)) for name in (".git/config", "a/Thumbs.db", "a/b.py")]
    [True, True, False]
    """
    return any(part.startswith(".") or part in _LITTER for part in path.parts)


def course_files(folder: Path) -> list[Path]:
    """The files under `folder`, relative to it, without the litter."""
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in found if not is_litter(path))


def decode(data: bytes, code_page: str = "windows-1252", first: str = "utf-8") -> tuple[str, str]:
    """A file's text, without any byte-order mark, and the name of its encoding.

    Text with no mark is read in `first` or else in `code_page`. So a name that does not start
    with "utf" is a guess.

    >>> decode("Zoë".encode("utf-8-sig")), decode("Zoë".encode("cp1252"))
    (('Zoë', 'utf-8'), ('Zoë', 'windows-1252'))
    """
    from bs4 import UnicodeDammit

    # Latin-1 fits any bytes, so neither a declaration in the text nor chardet is ever consulted.
    read = UnicodeDammit(data, user_encodings=[first, code_page, "latin-1"])
    return read.unicode_markup or "", read.original_encoding or "utf-8"


def draft_of(path: Path) -> Path:
    """Where a file is written until it is whole."""
    return path.with_name(f".{path.name}.partial")


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which then replaces `path`. A failure leaves `path` and no draft."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_of(path)
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename, error.filename2 = str(path), None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def replace_file(path: Path, content: bytes, *, sync: bool = False) -> None:
    """Write a file whole or not at all. `sync` waits for the disk, to outlast a power cut too."""
    with drafting(path) as draft, draft.open("wb") as file:
        file.write(content)
        if sync:
            file.flush()
            os.fsync(file.fileno())
