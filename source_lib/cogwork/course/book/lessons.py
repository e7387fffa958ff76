"""A lesson as a page: the student's cells, with the outputs that the master stores for its text."""

import base64
import html
import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cogwork.course.authoring import masters
from cogwork.course.book import answering, controls
from cogwork.course.layout import Course

_PICTURES = {"figure": "figure", "slider": "figure", "animation": "animation"}
_TITLE = re.compile(r"^# +(.+)$", re.MULTILINE)
_STILL = '<p class="still">A still. In the notebook, this figure has controls to drag.</p>'
_DOWNLOADS = """

<p class="downloads"><a download href="{name}.zip">Download this lesson</a>
<span>Unpack it and run <code>python start.py</code> to have your answers checked.
Or take <a download href="{name}.ipynb">the notebook alone</a>.</span></p>

"""
_IN_JUPYTER = """

{work}

<p class="live-elsewhere">To work in Jupyter instead, <a download href="{name}.zip">download this
lesson</a> and run <code>python start.py</code>, or take
<a download href="{name}.ipynb">the notebook alone</a>.</p>

"""


def write(
    course: Course, name: str, source: Path, site: Path, live: bool = False, form_only: bool = False
) -> str:
    """Write the lesson's page into `source` and its figures into `site`; return its title.

    If `live`, the exercises are answered in the page. With `form_only`, the page says that
    checks judge only the form of an answer.
    """
    folder = source / "lessons" / name
    shutil.copytree(course.lessons / name, folder, copy_function=shutil.copyfile)
    released = nbformat.reads(course.released(name).read_text("utf-8-sig"), as_version=4)
    boxes = answering.of_lesson(released, name) if live else {}
    page = readable(released, masters.read_master(course.master(name)), boxes)
    downloads = _DOWNLOADS.format(name=name)
    if boxes:
        downloads = _IN_JUPYTER.format(name=name, work=answering.work(name, form_only))
        page.cells += _ending(released, name)
        # The contents count a reader's progress against this list, on every page.
        checked = [cell.id for cell in released.cells if masters.role(cell) == "answer"]
        (site / "lessons" / name / "exercises.json").write_text(json.dumps(checked), "utf-8")
    controls.add(course, name, page, site)
    for number, cell in enumerate(page.cells):
        for index, output in enumerate(cell.get("outputs", ())):
            if "image/png" in output.get("data", {}):
                _move_picture(output, site / "lessons" / name / f"figure-{number}-{index}.png")
                output.data["text/html"] += _STILL if "slider" in cell.metadata.tags else ""
    title = _add_downloads(page, name, downloads)
    (folder / f"{name}.ipynb").write_text(nbformat.writes(page), "utf-8")
    return title


def readable(
    released: NotebookNode, master: NotebookNode, boxes: Mapping[str, str] | None = None
) -> NotebookNode:
    """The notebook to show. No source comes from the master, and no output of an exercise.

    `boxes` has the HTML that stands in for an answer's cell, by the cell's id.
    """
    stored = {cell.id: cell.get("outputs", []) for cell in master.cells}
    written = [cell.id for cell in released.cells if masters.role(cell) == "written"]
    checklists = set(map(masters.checklist_source, written))
    cells = []
    for cell in released.cells:
        role = masters.role(cell)
        if role == "test" or cell.source in checklists or masters.is_aside(cell):
            continue
        if boxes and cell.id in boxes:
            shown = new_markdown_cell(boxes[cell.id])
        elif role == "written":
            shown = new_markdown_cell('<p class="written">Your answer, in words.</p>')
        elif cell.cell_type == "markdown":
            shown = new_markdown_cell(cell.source, attachments=cell.get("attachments", {}))
        elif role == "answer":
            shown = new_code_cell(cell.source, metadata={"tags": ["answer"]})
        elif cell.cell_type == "code":
            outputs = [output for output in stored[cell.id] if not _is_verdict(output)]
            shown = new_code_cell(cell.source, outputs=outputs, metadata=_folding(cell))
        else:
            continue
        shown.id = cell.id
        cells.append(shown)
    return new_notebook(cells=cells, metadata=master.metadata)


def _ending(released: NotebookNode, name: str) -> list[NotebookNode]:
    """What stands in for the notebook's tally and its cells of practice."""
    blocks = [answering.CLOSING]
    if any("another_problem(" in cell.source for cell in filter(masters.is_aside, released.cells)):
        blocks += ["## Another problem", answering.practice(name)]
    return [new_markdown_cell(block) for block in blocks]


def _is_verdict(output: NotebookNode) -> bool:
    return "cogwork-verdict" in output.get("data", {}).get("text/html", "")


def _folding(cell: NotebookNode) -> dict[str, object]:
    tags = [tag for tag in cell.metadata.get("tags", ()) if tag in _PICTURES]
    if not (tags and cell.metadata.get("jupyter", {}).get("source_hidden")):
        return {"tags": tags}
    what = f"the code of this {_PICTURES[tags[0]]}"
    prompts = {"code_prompt_show": f"Show {what}", "code_prompt_hide": f"Hide {what}"}
    return {"tags": [*tags, "hide-input"], "mystnb": prompts}


def _move_picture(output: NotebookNode, path: Path) -> None:
    """Link to the picture's own bytes, with the alt text that MyST-NB would drop."""
    path.write_bytes(base64.b64decode(output.data["image/png"]))
    given = {"alt": output.data.get("text/plain", "")} | output.metadata.get("image/png", {})
    attributes = "".join(
        f' {key}="{html.escape(str(given[key]))}"'
        for key in ("alt", "width", "height")
        if key in given
    )
    output.data = {"text/html": f'<img class="plot" src="{path.name}"{attributes}>'}
    output.metadata = {}


def _add_downloads(page: NotebookNode, name: str, downloads: str) -> str:
    if not (page.cells and page.cells[0].cell_type == "markdown") or not _TITLE.search(
        page.cells[0].source
    ):
        page.cells.insert(0, new_markdown_cell(f"# {name.replace('_', ' ')}"))
    before, title, after = _TITLE.split(page.cells[0].source, maxsplit=1)
    page.cells[0].source = f"{before}# {title}{downloads}{after}"
    return title
