"""Let Run All go on past an exercise that is not yet right.

A check raises, since that is what nbgrader and nbval look for. An editor such as JupyterLab would
print the error below the verdict, and drop the cells that wait to run. Editors send each cell's id
with its code and those tools do not, so only a cell that has an id is let off.
"""

from collections.abc import Callable, Mapping
from typing import Any

from cogwork.checks.probing.failures import students_shell


def in_editor() -> bool:
    """Whether the cell that is running was sent by a notebook editor."""
    request = getattr(students_shell(), "parent_header", {})
    return bool(request.get("metadata", {}).get("cellId"))


def run_on_past(
    not_passed: type[Exception], is_exercise: Callable[[str, Mapping[str, Any]], bool]
) -> None:
    """In an editor, stop neither at a verdict nor at an error in an exercise's answer cell.

    A `not_passed` error is hidden if it `is_shown` already; any other keeps its traceback.
    `is_exercise` is given a cell's id and the notebook's variables.
    """
    if (shell := students_shell()) is None:
        return

    def report(shell: Any, kind: type, error: Any, trace: Any, tb_offset: Any = None) -> None:
        if not (error.is_shown and in_editor()):
            shell.showtraceback((kind, error, trace), tb_offset=tb_offset)

    def let_off(result: Any) -> None:
        if result is None or result.success or not in_editor():
            return
        error = result.error_before_exec or result.error_in_exec
        is_verdict = isinstance(error, not_passed) and vars(error)["is_shown"]
        is_slip = isinstance(error, Exception)  # An interrupt is not one, and stops everything.
        if is_verdict or (is_slip and is_exercise(result.info.cell_id, shell.user_ns)):
            result.error_before_exec = result.error_in_exec = None

    shell.set_custom_exc((not_passed,), report)
    # This comes after the hook of `failures`, which has to see the error.
    shell.events.register("post_run_cell", let_off)
