"""Put the lesson's own cells together with a student's answers and added cells."""

import builtins
import re
from collections.abc import Mapping
from copy import deepcopy

import nbformat
from nbformat import NotebookNode

from cogwork.course.authoring.masters import is_answer, role
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import ADDED
from cogwork.course.grading.rebuild.answers import Notes, as_released
from cogwork.course.grading.rebuild.bindings import ANY_NAME, defining, read_code
from cogwork.course.grading.rebuild.recognising import Piece, locate, squeezed

_BUILT_IN = {*dir(builtins), "display", "get_ipython"}
_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
_EARLIER = "Begun on an earlier release of the lesson, and graded by exercise id."


def note_damage(lesson: Lesson, pieces: list[Piece], notes: Notes) -> None:
    """Say how the lesson's own cells differ from today's."""
    cells = {cell.id: cell for cell in lesson.blank.cells}
    labels = [piece.label for piece in pieces]
    if locate(pieces, lesson.blank):
        notes.mended("Cells were moved. They were run in the lesson's order.")
    if any(piece.reshaped for piece in pieces):
        notes.mended("Cells were merged or split, and were put back as they were.")
    if not any(piece.marks for piece in pieces):
        notes.mended("The nbgrader metadata is gone. Answers were found by id or by content.")
    code = [n for n, cell in cells.items() if cell.cell_type == "code" and not is_answer(cell)]
    if missing := [name for name in code if name not in labels]:
        notes.mended(f"Missing cells were put back: {_some(missing)}.")
    if copied := [name for name in code if labels.count(name) > 1]:
        notes.mended(f"The lesson's cells were there more than once: {_some(copied)}.")
    edited, asked = [], _asking_cells(lesson)
    for piece in pieces:
        if (cell := cells.get(piece.label)) is None:
            if piece.label[:3] == f"{lesson.name[:2]}-":
                notes.mended(_EARLIER)
            continue
        checksum = cell.metadata.get("nbgrader", {}).get("checksum")
        older = checksum and piece.marks.get("checksum", checksum) != checksum
        if older:
            notes.mended(_EARLIER)
        if is_answer(cell):
            stub, theirs = read_code(cell.source), piece.code
            if older and cell.cell_type == "code" and stub.blank - theirs.sets - theirs.blank:
                notes.doubt(f"{cell.id} now asks for names that the student's copy does not set.")
        elif squeezed(piece.source) != squeezed(cell.source):
            if cell.id in asked and _numbers(cell.source) - _numbers(piece.source):
                notes.doubt(f"The student's copy of {cell.id} gives other numbers than today's.")
            if cell.cell_type != "code":
                notes.mended("The text differs from today's: an earlier release, or an edit.")
            elif not older and (role(cell) != "text" or _adds_names(piece, cell)):
                edited.append(cell.id)
    if edited:
        notes.mended(f"The lesson's own version of edited cells was run: {_some(edited)}.")


def _asking_cells(lesson: Lesson) -> set[str]:
    """The ids of each exercise's prompt and given data."""
    found, cells = set(), lesson.blank.cells
    for index in (index for index, cell in enumerate(cells) if is_answer(cell)):
        for cell in reversed(cells[:index]):
            found.add(cell.id)
            if role(cell) != "given":
                break
    return found


def _numbers(source: str) -> set[str]:
    return set(_NUMBER.findall(re.sub(r"Exercise \S+", "", source)))


def _adds_names(piece: Piece, cell: NotebookNode) -> bool:
    return bool(piece.code.sets - read_code(cell.source).sets)


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def assemble(
    lesson: Lesson, pieces: list[Piece], answers: Mapping[str, Piece], notes: Notes
) -> NotebookNode:
    cells = {cell.id: cell for cell in lesson.blank.cells}
    order = {name: index for index, name in enumerate(cells)}
    locate(pieces, lesson.blank)
    above: dict[int, list[Piece]] = {index: [] for index in range(len(cells) + 1)}
    counts = {piece.label: piece.count for piece in pieces}
    for piece in pieces:
        if not _is_added(piece, cell := cells.get(piece.label)):
            continue
        at = piece.before if cell is None else order[cell.id]
        above[at].append(Piece(piece.kind, piece.source, "", {}, piece.attachments, piece.count))
    row: list[Piece] = []
    for index, (name, cell) in enumerate(cells.items()):
        own = Piece(cell.cell_type, cell.source, name, count=counts.get(name))
        row += [*above[index], answers.get(name, own)]
    row += above[len(cells)]
    for name, cell in cells.items():
        if name in answers and cell.cell_type == "code":
            _supply(row, answers[name], notes)

    made = [_cell(piece, cells, number) for number, piece in enumerate(row)]
    return nbformat.from_dict({**lesson.blank, "cells": made})


def _is_added(piece: Piece, cell: NotebookNode | None) -> bool:
    if not piece.source.strip():
        return False
    if cell is None:
        # Text with an id from some other release is not the student's, unless it was an answer.
        return not piece.label or piece.kind == "code" or bool(piece.marks.get("solution"))
    if is_answer(cell) or piece.kind != "code" or cell.cell_type != "code":
        return False
    if as_released(piece, cell):
        return _adds_names(piece, cell)
    return piece.code.shape != read_code(cell.source).shape


def _supply(row: list[Piece], answer: Piece, notes: Notes) -> None:
    """Copy above an answer what it needs from further down: the student ran that cell first."""
    waiting, seen = [(answer, name) for name in sorted(answer.code.needs)], set[object]()
    while waiting:
        user, name = waiting.pop()
        if (user, name) in seen or name in _BUILT_IN:
            continue
        seen.add((user, name))
        # A function looks its names up when it is called, which may be as late as the answer.
        deferred = all(s.text.startswith("def ") for s in user.code.statements if name in s.reads)
        at = row.index(answer if deferred else user)
        setting = [(i, p) for i, p in enumerate(row) if p.kind == "code" and name in p.code.sets]
        if not setting and name != ANY_NAME:
            waiting.append((user, ANY_NAME))
        earlier = [piece for i, piece in setting if i < at]
        later = [piece for i, piece in setting if i > at and piece is not answer]
        if earlier:
            giver = earlier[-1]
            if user is answer and any(_ran_between(giver, p, answer) for p in later if not p.label):
                notes.doubt(f"{answer.label} was last run with the {name} of a cell further down.")
            if giver.label:
                continue
        elif later and (None, name) not in seen:
            seen.add((None, name))
            source = min(later, key=lambda piece: bool(piece.label))
            giver = Piece("code", defining(source.source, {name}))
            row.insert(row.index(user), giver)
            used = "an import" if name == ANY_NAME else name
            notes.mended(f"{answer.label} uses {used} from further down, which was run first.")
        else:
            continue
        needs = read_code(defining(giver.source, {name})).needs
        waiting += [(giver, needed) for needed in sorted(needs)]


def _ran_between(first: Piece, middle: Piece, last: Piece) -> bool:
    return bool(
        first.count and middle.count and last.count and first.count < middle.count < last.count
    )


def _cell(piece: Piece, cells: Mapping[str, NotebookNode], number: int) -> NotebookNode:
    if piece.label:
        cell = deepcopy(cells[piece.label])
    else:
        cell = NotebookNode(cell_type=piece.kind, id=f"added-{number}", metadata={"tags": [ADDED]})
        if piece.kind == "code":
            cell.update(outputs=[], execution_count=None)
    cell.source = piece.source
    if piece.attachments and cell.cell_type != "code":
        cell.attachments = piece.attachments
    return cell
