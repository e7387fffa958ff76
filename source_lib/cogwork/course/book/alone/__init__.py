"""A lesson as one notebook that needs no other file, for Colab, VS Code or a hub."""

from collections.abc import Collection, Mapping

import nbformat

from cogwork.course.book.alone.packing import set_up_cell
from cogwork.course.book.alone.text import standing_alone
from cogwork.course.layout import Course


def notebook_file(
    course: Course, name: str, files: Mapping[str, bytes], in_book: Collection[str], address: str
) -> bytes:
    """The notebook that holds all of `files`, which are the lesson's, by path.

    `in_book` names the book's lessons, and `address` is where the book is published, or "".
    """
    notebook = nbformat.reads(files[f"{name}.ipynb"].decode("utf-8-sig"), as_version=4)
    notebook.cells.insert(0, set_up_cell(name, notebook, files))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = standing_alone(cell, course, name, in_book, address)
            cell.pop("attachments", None)
        # Colab has its own fields for a cell's id and for its folding.
        cell.metadata.id = cell.id
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata.cellView = "form"
    return f"{nbformat.writes(notebook)}\n".encode()
