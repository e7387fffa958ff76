"""Run a student's notebook, without changing it, and tell how each exercise stands."""

import logging
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from cogwork.course.authoring import masters
from cogwork.course.errors import CourseError
from cogwork.course.files import course_files
from cogwork.course.grading.collect.notebooks import MAX_BYTES, parse_notebook
from cogwork.course.grading.model import Ungradable
from cogwork.course.layout import Course
from cogwork.course.student.kernel import own_kernel

_STATUS = {"passed": "passed", "formed": "formed", "untried": "not tried"}


@dataclass(frozen=True)
class Progress:
    """One exercise. `status` is passed, wrong, not tried, written (for a person to mark) or formed
    (well formed, in a lesson for credit, whose checks judge no more).
    """

    exercise: str
    title: str
    status: str
    hint: str = ""


def find_notebooks(given: Sequence[str]) -> list[Path]:
    """The notebooks meant by paths or lesson numbers; given none, all those in work/."""
    found = [path for name in given for path in _meant_by(name)]
    return list(dict.fromkeys(found)) or _notebooks_in(Course.find().work)


def _meant_by(name: str) -> list[Path]:
    path = Path(name)
    if path.is_file():
        return [path]
    if path.is_dir():
        return _notebooks_in(path)
    if path.suffix or len(path.parts) > 1:
        raise CourseError(f"There is no file {name}. Give a notebook's path or a lesson's number.")
    course = Course.find()
    path = course.working_copy(course.lesson(name))
    if not path.is_file():
        raise CourseError(f"There is no {path} yet. `cogwork lab` copies the lessons there.")
    return [path]


def _notebooks_in(folder: Path) -> list[Path]:
    found = [folder / name for name in course_files(folder) if name.suffix == ".ipynb"]
    if not found:
        raise CourseError(f"{folder} has no notebooks. `cogwork lab` copies the lessons to work/.")
    return found


def read_notebook(path: Path) -> NotebookNode:
    """Read a notebook in any Unicode encoding, without its stored outputs."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        return parse_notebook(data, path.name)
    except Ungradable as error:
        raise CourseError(str(error)) from None


def standings(path: Path, timeout: int) -> list[Progress]:
    """Run the notebook from the top in a new kernel, allowing each cell `timeout` seconds."""
    notebook = read_notebook(path)
    cells = notebook.cells
    checks = {_grade_id(cell): index for index, cell in enumerate(cells)}
    if not any(_is_answer(cell) for cell in cells):
        return []
    stopped = _run(notebook, path.parent, timeout)

    found: dict[str, Progress] = {}
    prompts = masters.prompts(notebook)
    for index, cell in enumerate(cells):
        if not _is_answer(cell):
            continue
        exercise = _grade_id(cell)
        if cell.metadata.nbgrader.get("grade"):
            outcome = ("written" if _is_written(cell) else "not tried", "")
        elif (check := checks.get(f"{exercise}-check")) is None:
            outcome = ("wrong", "Its check cell is gone. Copy it back from the lesson in lessons/.")
        elif reason := stopped.get(index) or stopped.get(check):
            outcome = ("wrong", reason)
        else:
            outcome = _outcome(cell, cells[check])
        title, _ = prompts[cell.id]
        found[exercise] = Progress(exercise, exercise if title == cell.id else title, *outcome)
    return list(found.values())


def _grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def _is_answer(cell: NotebookNode) -> bool:
    return bool(_grade_id(cell) and cell.metadata.nbgrader.get("solution"))


def _is_written(cell: NotebookNode) -> bool:
    from nbgrader.utils import compute_checksum

    untouched = cell.metadata.nbgrader.get("checksum") == compute_checksum(cell)
    return not untouched and bool(cell.source.strip())


def _outcome(answer: NotebookNode, check: NotebookNode) -> tuple[str, str]:
    """The status and hint that a check cell gave, or the error that kept the answer from it."""
    shown = [output.get("metadata", {}).get("cogwork") for output in check.get("outputs", [])]
    verdict = next((each for each in reversed(shown) if each), None)
    status = _STATUS.get(verdict["status"], "wrong") if verdict else "wrong"
    if status == "passed":
        return status, ""
    if (error := _error(answer)) and not error.startswith("NotImplementedError"):
        return "wrong", f"Your cell stopped with {error}"
    if verdict is None:
        return "wrong", f"The check did not run. {_error(check)}".strip()
    return status, verdict["message"] if status == "wrong" else ""


def _error(cell: NotebookNode) -> str:
    errors = (output for output in cell.get("outputs", []) if output.output_type == "error")
    text = next((f"{error.ename}: {error.evalue[:300]}" for error in errors), "")
    return text.replace("_IncompleteInputError", "SyntaxError")  # as Python 3.13 calls some


class _Client(NotebookClient):
    """Keeps verdicts and errors only, so that a loop that prints cannot fill the memory."""

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        is_verdict = "cogwork" in msg["content"].get("metadata", {})
        if is_verdict or msg["msg_type"] in ("error", "status"):
            return super().process_message(msg, cell, cell_index)
        return None


def _notice_exit(execute_reply: dict[str, Any], **_: Any) -> None:
    """After `exit()` the kernel lingers a moment, and a later cell would take the blame."""
    if any(item["source"] == "ask_exit" for item in execute_reply["content"].get("payload", [])):
        raise DeadKernelError("exit() was called")


def _run(notebook: NotebookNode, folder: Path, timeout: int) -> dict[int, str]:
    """Fill in the outputs, and return the cells that had to be left out, with the reason.

    A cell that hangs or kills the kernel is dropped and the run begins again, so that the
    exercises after it are judged as they would be without it.
    """
    silent = logging.Logger("cogwork.progress", logging.CRITICAL)
    stopped: dict[int, str] = {}
    while True:
        client = _Client(
            notebook,
            kernel_name="python3",
            timeout=timeout,
            allow_errors=True,
            shutdown_kernel="immediate",
            on_cell_executed=_notice_exit,
            log=silent,
        )
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with own_kernel(), client.setup_kernel(cwd=str(folder), **quiet):
            for index, cell in enumerate(notebook.cells):
                if index in stopped or masters.DRAWING_TAGS & set(cell.metadata.get("tags", [])):
                    continue
                try:
                    client.execute_cell(cell, index)
                except CellTimeoutError:
                    stopped[index] = f"Still running after {timeout} s. Is there an endless loop?"
                    break
                except DeadKernelError:
                    stopped[index] = "Python itself stopped here. Did it exit or run out of memory?"
                    break
            else:
                return stopped
