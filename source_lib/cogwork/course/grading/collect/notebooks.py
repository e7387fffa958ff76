"""Read a notebook, whatever saved it."""

import json
import re
from contextlib import suppress
from typing import Any

import nbformat
from nbformat import NotebookNode

from cogwork.course.files import decode
from cogwork.course.grading.limits import MB
from cogwork.course.grading.model import Ungradable

MAX_BYTES = 100 * MB
MAX_CELLS = 2_000
MAX_SOURCE = 2_000_000  # characters in all the cells together, pasted pictures aside
MAX_NESTING = 100

_SAVE_AGAIN = "Save it again from JupyterLab, as an .ipynb file."
_CELL_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_NOT_TEXT = re.compile("[\ud800-\udfff\0]")
_PICTURE = re.compile(r"data:image/[\w+.-]+;base64,[\w+/=]+")
_OTHER_FORMATS = {b"%PDF": "a PDF", b"PK\x03\x04": "a zip archive", b"<": "a web page"}


def parse_notebook(data: bytes, name: str) -> NotebookNode:
    """The cells of a file as a valid nbformat 4.5 notebook, with no outputs, or Ungradable.

    Every cell has an id of its own. The id that it was saved with, which may be repeated, is
    `metadata.id`, as in Colab. Of other metadata, only tags and nbgrader's marks are kept. What
    a code cell's outputs showed is summed up in `metadata.verdicts`, a list of [exercise, status],
    and `metadata.failed`, which is there if they held an error.

    >>> saved = '{"cells": [{"cell_type": "code", "source": ["n = 3"]}]}'.encode("utf-16")
    >>> parse_notebook(saved, "mine.ipynb").cells[0].source
    'n = 3'
    """
    if len(data) > MAX_BYTES:
        raise Ungradable(f"{name} is over {MAX_BYTES // MB} MB. Clear its outputs and save it.")
    saved = _saved_cells(_json(data, name), name)
    if len(saved) > MAX_CELLS:
        raise Ungradable(
            f"{name} has {len(saved)} cells, and the limit is {MAX_CELLS}. Delete the spare ones."
        )
    cells, taken = [], set()
    for number, content in enumerate(saved, 1):
        try:
            cell = _cell(content)
        except (TypeError, AttributeError, KeyError):
            raise Ungradable(f"Cell {number} of {name} is damaged. {_SAVE_AGAIN}") from None
        cell["id"] = cell["metadata"].get("id", f"cell-{number}")
        while cell["id"] in taken:
            cell["id"] = f"cell-{(number := number + MAX_CELLS)}"
        taken.add(cell["id"])
        cells.append(cell)
    if sum(len(_PICTURE.sub("", cell["source"])) for cell in cells) > MAX_SOURCE:
        raise Ungradable(
            f"The cells of {name} hold over {MAX_SOURCE:,} characters. Delete any pasted data."
        )
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return nbformat.from_dict(
        {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    )


def _json(data: bytes, name: str) -> Any:
    # JSON has its own rule for UTF-16 and UTF-32, which needs no byte-order mark.
    text, _ = decode(data, first=json.detect_encoding(data))
    text = text.strip("\ufeff\0\x1a \t\r\n")
    if not text:
        raise Ungradable(f"{name} is empty. {_SAVE_AGAIN}")
    if not text.startswith("{"):
        kinds = (kind for start, kind in _OTHER_FORMATS.items() if data.lstrip().startswith(start))
        raise Ungradable(
            f"{name} is {next(kinds, 'some other file')}, not a notebook. {_SAVE_AGAIN}"
        )
    too_deep = Ungradable(f"{name} is nested over {MAX_NESTING} levels deep. {_SAVE_AGAIN}")
    try:
        content = json.loads(text, strict=False)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        if error.pos >= len(text) or error.msg.startswith("Unterm") or not text.endswith("}"):
            cause = "is cut short"
        elif "\n<<<<<<< " in text:
            cause = "holds an unresolved merge conflict"
        else:
            cause = f"is damaged at line {error.lineno}"
        raise Ungradable(f"{name} {cause}. {_SAVE_AGAIN}") from None
    except ValueError:
        raise Ungradable(f"{name} holds a number too long to read. {_SAVE_AGAIN}") from None
    level = [content]
    for _ in range(MAX_NESTING):
        inside = (x for node in level for x in (node.values() if isinstance(node, dict) else node))
        level = [node for node in inside if isinstance(node, dict | list)]
        if not level:
            return content
    raise too_deep


def _saved_cells(content: dict[str, Any], name: str) -> list[Any]:
    if isinstance(content.get("cells"), list):
        return content["cells"]
    with suppress(KeyError, TypeError):  # nbformat 3
        return [cell for sheet in content["worksheets"] for cell in sheet["cells"]]
    raise Ungradable(f"{name} has no cells: it is not a notebook. {_SAVE_AGAIN}")


def _text(saved: str | list[str] | None) -> str:
    text = saved if isinstance(saved, str) else "".join(saved or ())
    return _NOT_TEXT.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))


def _mapping(saved: Any) -> dict[str, Any]:
    return saved if isinstance(saved, dict) else {}


def _cell(saved: dict[str, Any]) -> dict[str, Any]:
    kind, source = saved["cell_type"], _text(saved.get("source", saved.get("input")))
    if kind == "heading":
        source = f"{'#' * min(saved.get('level', 1), 6)} {source}"
    kind = kind if kind in ("code", "raw") else "markdown"
    cell: dict[str, Any] = {"cell_type": kind, "source": source, "metadata": _metadata(saved)}
    if kind == "code":
        count = saved.get("execution_count", saved.get("prompt_number"))
        cell.update(outputs=[], execution_count=count if type(count) is int and count > 0 else None)
        cell["metadata"] |= _shown(saved.get("outputs"))
    elif attachments := _mapping(saved.get("attachments")):
        with suppress(TypeError, AttributeError):
            cell["attachments"] = {
                _text(file): {_text(form): _text(data) for form, data in forms.items()}
                for file, forms in attachments.items()
            }
    return cell


def _shown(outputs: Any) -> dict[str, Any]:
    shown: dict[str, Any] = {}
    for output in map(_mapping, outputs if isinstance(outputs, list) else ()):
        record = _mapping(_mapping(output.get("metadata")).get("cogwork"))
        verdict = [record.get("exercise"), record.get("status")]
        if all(isinstance(word, str) for word in verdict):
            shown.setdefault("verdicts", []).append(list(map(_text, verdict)))
        # A check raises NotPassed at a wrong answer, which is no failure of the student's code.
        if output.get("output_type") in ("error", "pyerr") and output.get("ename") != "NotPassed":
            shown["failed"] = True
    return shown


def _metadata(saved: dict[str, Any]) -> dict[str, Any]:
    old, new = _mapping(saved.get("metadata")), dict[str, Any]()
    ids = [i for i in (saved.get("id"), old.get("id")) if isinstance(i, str)]
    if ids := list(filter(_CELL_ID.fullmatch, ids)):
        # Colab may add an id of its own making; one that starts like a lesson's says more.
        new["id"] = min(ids, key=lambda name: not re.match(r"\d\d-", name))
    if marks := _mapping(old.get("nbgrader")):
        new["nbgrader"] = {
            _text(key): _text(value) if isinstance(value, str) else value
            for key, value in marks.items()
            if isinstance(value, str) or (key != "grade_id" and isinstance(value, int | float))
        }
    if isinstance(tags := old.get("tags"), list):
        new["tags"] = sorted({_text(t) for t in tags if isinstance(t, str) and t and "," not in t})
    return new
