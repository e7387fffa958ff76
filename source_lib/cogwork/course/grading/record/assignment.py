"""Describe a lesson in nbgrader's tables, as `nbgrader generate_assignment` would."""

import json
from copy import deepcopy
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils

from cogwork.course.grading.lesson import Lesson

COURSE_ID = "cogwork"


def describe(db: Any, lesson: Lesson, master: NotebookNode) -> None:
    """Add or update the lesson's rows, without committing.

    Unlike nbgrader, this also adds and removes cells once there are submissions. The grades and
    comments of a removed cell go with it.
    """
    notebook = db.query(api.Notebook).filter_by(name=lesson.name).one_or_none()
    if notebook is None:
        assignment = api.Assignment(lesson.name, course_id=COURSE_ID)
        db.add(notebook := api.Notebook(name=lesson.name, assignment=assignment))
    notebook.kernelspec = json.dumps(lesson.blank.metadata.get("kernelspec", {}))

    old = {
        (type(row), row.name): row
        for row in (*notebook.grade_cells, *notebook.solution_cells, *notebook.source_cells)
    }
    tests = {cell.id: cell.source for cell in master.cells}
    for cell in lesson.blank.cells:
        for table, values in _rows(cell, tests[cell.id]).items():
            row = old.pop((table, cell.id), None)
            if row is None:
                db.add(table(name=cell.id, notebook=notebook, **values))
            else:
                for name, value in values.items():
                    setattr(row, name, value)
    for (table, _), row in old.items():
        if table is not api.SourceCell:
            for given in (api.Grade, api.Comment):
                db.query(given).filter_by(cell_id=row.id).delete()
        db.delete(row)
    db.flush()
    db.expire_all()


def _rows(cell: NotebookNode, in_master: str) -> dict[Any, dict[str, Any]]:
    rows: dict[Any, dict[str, Any]] = {}
    if utils.is_grade(cell):
        points = float(cell.metadata.nbgrader.points)
        rows[api.GradeCell] = {"max_score": points, "cell_type": cell.cell_type}
    if utils.is_solution(cell):
        rows[api.SolutionCell] = {}
    elif utils.is_grade(cell):
        cell = deepcopy(cell)
        cell.source = in_master  # with its hidden tests
    if rows or utils.is_locked(cell):
        rows[api.SourceCell] = {
            "cell_type": cell.cell_type,
            "locked": utils.is_locked(cell),
            "source": cell.source,
            "checksum": utils.compute_checksum(cell),
        }
    return rows
