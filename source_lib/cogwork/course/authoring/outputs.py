"""Run a master for the outputs that it stores, as Restart Kernel and Run All Cells would."""

import logging
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.preprocessors import Execute

from cogwork.course.authoring import masters
from cogwork.course.authoring.sources import refuse_to
from cogwork.course.student.kernel import own_kernel

CELL_SECONDS = 600


def with_outputs(folder: Path, master: NotebookNode) -> NotebookNode:
    """A copy of the master, run in its folder. Raises at its first error or warning."""
    ran = deepcopy(master)
    execute = Execute(
        timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
        log=logging.Logger("quiet", logging.CRITICAL),
    )
    try:
        with own_kernel():
            execute.preprocess(ran, {"metadata": {"path": str(folder)}})
    except RuntimeError as error:  # The kernel died, or never started.
        refuse_to("released", [f"{folder.name}: {error}. Run it in JupyterLab to see where."])
    ran.metadata = master.metadata
    for cell in ran.cells:
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop(masters.WIDGET_VIEW, None)
            if trouble := _trouble(output):
                refuse_to("released", [f"{folder.name}, cell {cell.id}: {trouble}"])
        if cell.cell_type == "code" and masters.is_aside(cell) and not masters.is_tally(cell):
            cell.outputs = []  # A practice problem is dealt at random.
    return ran


def _trouble(output: NotebookNode) -> str:
    if output.get("name") == "stderr":
        return f"it warns, and students would see that. {output.text.strip()}"
    if output.output_type != "error":
        return ""
    if output.ename == "NotPassed":
        return (
            f"the master's own solution does not pass. Make it agree with "
            f"{masters.EXERCISES_FILE}. The check says: {' '.join(output.evalue.split())}"
        )
    return f"it stops with {output.ename}: {output.evalue}"
