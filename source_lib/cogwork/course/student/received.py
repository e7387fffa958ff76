"""A lesson's folder as it comes on a hub, with no course around it but a receipt inside it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import nbformat
from nbformat import NotebookNode

from cogwork.course.errors import CourseError

RECEIPT = ".as-sent.json"
RECEIPT_FORMAT = 1


@dataclass(frozen=True)
class Receipt:
    """What was sent: the lesson's name, its unanswered notebook, and a digest of each file."""

    lesson: str
    blank: NotebookNode
    digests: Mapping[str, str]


def digest(content: bytes) -> str:
    # Git may change line endings, which changes no lesson.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def with_receipt(lesson: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """A lesson's files, by their paths in its folder, and the receipt for them."""
    receipt = {
        "format": RECEIPT_FORMAT,
        "lesson": lesson,
        "files": {name: digest(content) for name, content in sorted(files.items())},
        "blank": json.loads(files[f"{lesson}.ipynb"]),
    }
    return {**files, RECEIPT: f"{json.dumps(receipt, indent=1)}\n".encode()}


def read_receipt(folder: Path) -> Receipt | None:
    """The receipt in this folder, if it has one."""
    path = folder / RECEIPT
    if not path.is_file():
        return None
    try:
        data = json.loads(path.read_bytes())
        if data["format"] != RECEIPT_FORMAT:
            raise CourseError(f"{path} was written by a newer Cogwork. Update the package.")
        digests = dict(data["files"])
        if any(name.startswith("/") or ".." in PurePosixPath(name).parts for name in digests):
            raise ValueError("it names a file outside its folder")
        return Receipt(data["lesson"], nbformat.v4.to_notebook(data["blank"]), digests)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(
            f"{path} is damaged ({error}). Delete it, and get the lesson's missing files again."
        ) from None


def received_near(start: Path) -> list[Path]:
    """The lessons' folders in `start` or one folder down; from inside one, those beside it."""
    top = (received_around(start) or start / "any").parent
    found = [*top.glob(f"[!.]*/{RECEIPT}"), *top.glob(f"[!.]*/[!.]*/{RECEIPT}")]
    return sorted(path.parent for path in found)


def received_around(start: Path) -> Path | None:
    """The lesson's folder that `start` is, or is in."""
    return next((each for each in (start, *start.parents) if (each / RECEIPT).is_file()), None)
