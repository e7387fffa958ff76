"""Put the lesson's own cells together with a student's answers and added cells."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import nbformat
from nbformat import NotebookNode

from cogwork.course.authoring.masters import is_answer, is_aside, role
from cogwork.course.grading.model import ADDED
from cogwork.course.grading.rebuild.bindings import read_code
from cogwork.course.grading.rebuild.hoisting import hoist
from cogwork.course.grading.rebuild.notes import Notes
from cogwork.course.grading.rebuild.recognising import Piece, adds_names, as_released, locate


@dataclass(frozen=True)
class Assembly:
    """`notebook` and `unedited` are as in `Rebuilt`. `code` has the student's code cells, by id."""

    notebook: NotebookNode
    unedited: NotebookNode | None
    code: Mapping[str, Piece]


def assemble(
    blank: NotebookNode, pieces: list[Piece], answers: Mapping[str, Piece], notes: Notes
) -> Assembly:
    """The lesson's cells in their own order, with the student's cells where they stood among them.

    Where the student edited one of the lesson's code cells, both versions are there. Theirs comes
    last for an example, so that its values count, and first for a locked cell, so that they do not.
    """
    cells = {cell.id: cell for cell in blank.cells}
    order = {name: index for index, name in enumerate(cells)}
    locate(pieces, blank)
    above: dict[int, list[Piece]] = defaultdict(list)
    edits: dict[str, list[Piece]] = defaultdict(list)
    for piece in pieces:
        if _is_added(piece, cell := cells.get(piece.label)):
            added = replace(piece, label="", marks={})
            if cell is not None and role(cell) == "text":
                edits[cell.id].append(added)
            else:
                above[piece.before if cell is None else order[cell.id]].append(added)
    counts = {piece.label: piece.count for piece in pieces}
    row: list[Piece] = []
    for index, (name, cell) in enumerate(cells.items()):
        own = Piece(cell.cell_type, cell.source, name, count=counts.get(name))
        row += [*above[index], answers.get(name, own), *edits.get(name, ())]
    row += above[len(cells)]
    coded = {piece for name, piece in answers.items() if cells[name].cell_type == "code"}
    row = hoist(row, coded, notes)

    ids = {piece: piece.label or f"added-{number}" for number, piece in enumerate(row)}

    def notebook(row: list[Piece]) -> NotebookNode:
        made = [_cell(piece, ids[piece], cells) for piece in row]
        return nbformat.from_dict({**blank, "cells": made})  # This copies every cell.

    code = {ids[p]: p for p in row if p in coded or (p.kind == "code" and not p.label)}
    return Assembly(notebook(row), notebook(_examples_last(row, edits)) if edits else None, code)


def _examples_last(row: list[Piece], edits: Mapping[str, list[Piece]]) -> list[Piece]:
    """The row, with each of the lesson's examples moved below the student's edits of it."""
    examples = {edits[piece.label][-1]: piece for piece in row if piece.label in edits}
    moved = []
    for piece in row:
        if piece.label not in edits:
            moved += [piece, examples[piece]] if piece in examples else [piece]
    return moved


def _is_added(piece: Piece, cell: NotebookNode | None) -> bool:
    """Whether a piece is the student's own work, and no answer. `cell` is the lesson's version."""
    if not piece.source.strip():
        return False
    if cell is None:
        # Text with an id from some other release is not the student's, unless it was an answer.
        return not piece.label or piece.kind == "code" or bool(piece.marks.get("solution"))
    if is_answer(cell) or is_aside(cell) or piece.kind != "code" or cell.cell_type != "code":
        return False
    if piece.source == cell.source:
        return False
    if as_released(piece, cell):
        return adds_names(piece, cell)
    return piece.code.shape != read_code(cell.source).shape


def _cell(piece: Piece, name: str, cells: Mapping[str, NotebookNode]) -> dict[str, Any]:
    cell: dict[str, Any] = {"cell_type": piece.kind, "id": name, "metadata": {"tags": [ADDED]}}
    if piece.label:
        cell = dict(cells[name])
    elif piece.kind == "code":
        cell.update(outputs=[], execution_count=None)
    if piece.attachments and cell["cell_type"] != "code":
        cell["attachments"] = piece.attachments
    return cell | {"source": piece.source}
