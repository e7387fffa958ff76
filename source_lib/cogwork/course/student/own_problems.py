"""The key for a notebook of a student's own problems, by the id that they entered in it."""

import ast
import re
from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode

from cogwork.checks.personal import find_seat
from cogwork.checks.schema import FormExercise


def own_forms(seats: Path, number: str, notebook: NotebookNode) -> dict[str, FormExercise]:
    """The form of each answer, by exercise. Raises NoSeat or BadKey."""
    student_id, late_code = _entered(notebook, "student_id"), _entered(notebook, "late_code")
    seat = find_seat([seats], number, student_id, late_code)
    return {exercise: shown["form"] for exercise, shown in seat.items()}


def _entered(notebook: NotebookNode, name: str) -> str:
    """The text or number that the notebook last gives this variable. Nothing is run."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    for written in reversed(re.findall(rf"(?m)^{name}\s*=(.*)", code)):
        with suppress(SyntaxError, ValueError, TypeError):
            if isinstance(value := ast.literal_eval(written.strip()), str | int):
                return str(value)
    return ""
