"""The notebook that Formgrader shows the marker."""

import html
import re
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output

from cogwork.checks.verdict import Verdict
from cogwork.course.grading.lesson import Lesson, Task
from cogwork.course.grading.model import ADDED, is_added
from cogwork.course.grading.record.workspace import RUBRIC
from cogwork.course.grading.scoring import Scored
from cogwork.course.pages.pasted import pasted
from cogwork.course.pages.rendering import markdown_html, prompt_html

_BLOCK = '<div class="'


def rubrics(lesson: Lesson, master: NotebookNode) -> dict[str, NotebookNode]:
    """For each written exercise, a cell with the master's answer and rubric."""
    cells = {}
    for cell in master.cells:
        if cell.id in lesson.tasks and lesson.tasks[cell.id].written:
            text = re.sub(r"(?m)^### (BEGIN|END) .*\n?", "", cell.source)
            body = markdown_html(f"**For the marker.** {text}", lesson.folder)
            source = _block(body, "alert alert-info")
            cells[cell.id] = new_markdown_cell(source, metadata={"tags": [RUBRIC]})
    return cells


def for_marking(
    lesson: Lesson, scored: Scored, rubric_cells: dict[str, NotebookNode]
) -> NotebookNode:
    """The run notebook, with a verdict under each check and a rubric under each written answer.

    A personal prompt is put above its answer, since the cell that shows it was not run.
    """
    verdicts = {
        lesson.tasks[name].graded_cell: verdict for name, verdict in scored.verdicts.items()
    }
    notebook, cells = deepcopy(scored.notebook), []
    for cell in notebook.cells:
        added = is_added(cell)
        if added:
            cell.metadata = {"tags": [ADDED]}
        if cell.cell_type != "code" and (added or scored.rebuilt.answers.get(cell.id)):
            _make_inert(cell)
        if not added and cell.id in verdicts:
            cell.outputs = [_output(verdicts[cell.id])]
        if not added and lesson.is_personal and cell.id in lesson.tasks:
            cells.append(_prompt_cell(lesson.tasks[cell.id]))
        cells.append(cell)
        if not added and cell.id in rubric_cells:
            cells.append(rubric_cells[cell.id])
    notebook.cells = cells
    return notebook


def _prompt_cell(task: Task) -> NotebookNode:
    """nbformat's own constructor validates each cell, which is slow for a class's prompts."""
    id = f"{task.id}-drawn"[-64:]
    return NotebookNode(id=id, cell_type="markdown", metadata=NotebookNode(), source=task.prompt)


def _make_inert(cell: NotebookNode) -> None:
    """Formgrader runs a notebook's HTML, scripts and all, with the instructor's rights."""
    answer = pasted(cell.source, cell.pop("attachments", None) or {})
    if cell.cell_type == "raw":
        body = f"<pre>{html.escape(cell.source)}</pre>"
    else:
        body = markdown_html(answer.text, attached=answer.addresses)
    cell.cell_type, cell.source = "markdown", _block(body)


def typeset(notebook: NotebookNode, folder: Path) -> None:
    """Turn the lesson's own Markdown into HTML too, so that its maths needs no MathJax."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and not cell.source.startswith(_BLOCK):
            cell.source = _block(prompt_html(cell.source, folder))


def _block(body: str, classes: str = "") -> str:
    """HTML on one line, which Markdown passes on without reading it again."""
    return f'{_BLOCK}{classes}">' + re.sub(r"\r\n?|\n", "&#10;", body) + "</div>"


def _output(verdict: Verdict) -> NotebookNode:
    """To nbgrader a check has failed if, and only if, it shows an error."""
    if verdict.passed:
        return new_output("stream", name="stdout", text=verdict.text() + "\n")
    return new_output("error", ename="CheckFailed", evalue="", traceback=[verdict.text()])
