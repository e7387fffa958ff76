"""Tell a notebook of another lesson from one of the lesson that is being graded."""

from collections import Counter
from itertools import pairwise

from nbformat import NotebookNode

from cogwork.course.grading.rebuild.bindings import read_code
from cogwork.course.grading.rebuild.recognising import CHECK_CALL, label_of


def plainly_other(notebook: NotebookNode, number: str) -> str:
    """Another lesson's number, if most cells have its ids and nothing is of lesson `number`."""
    numbers = Counter(label_of(cell)[:2] for cell in notebook.cells)
    if number in numbers or any(f'"{number}-' in cell.source for cell in notebook.cells):
        return ""
    return next((other for other, count in numbers.items() if 2 * count > numbers.total()), "")


def has_work(notebook: NotebookNode) -> bool:
    """Whether any answer in code is filled in, as far as can be told without its lesson."""
    for cell, below in pairwise(notebook.cells):
        is_answer = cell.metadata.get("nbgrader", {}).get("solution")
        if cell.cell_type == "code" and (is_answer or CHECK_CALL.search(below.source)):
            code = read_code(cell.source)
            if code.sets and not code.blank:
                return True
    return False
