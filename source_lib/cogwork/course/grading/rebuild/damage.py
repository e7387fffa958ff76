"""Tell the instructor how a student's copies of the lesson's own cells differ from today's."""

import re
from collections import Counter

from nbformat import NotebookNode

from cogwork.course.authoring.masters import is_answer, is_aside, role
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.rebuild.alone import wording
from cogwork.course.grading.rebuild.bindings import read_code
from cogwork.course.grading.rebuild.notes import Notes, first_few
from cogwork.course.grading.rebuild.recognising import Piece, adds_names, locate, same_text

_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
_EARLIER = "Begun on an earlier release of the lesson, and graded by exercise id."


def note_damage(lesson: Lesson, pieces: list[Piece], notes: Notes) -> None:
    """Say how the lesson's own cells differ from today's."""
    cells = {cell.id: cell for cell in lesson.blank.cells}
    labels = Counter(piece.label for piece in pieces)
    if locate(pieces, lesson.blank):
        notes.mended("Cells were moved. They were run in the lesson's order.")
    if any(piece.reshaped for piece in pieces):
        notes.mended(
            "Cells were merged or split, here or in an earlier release, and were put back."
        )
    if not any(piece.marks for piece in pieces):
        notes.mended("The nbgrader metadata is gone. Answers were found by id or by content.")
    code = [n for n, cell in cells.items() if cell.cell_type == "code" and not is_answer(cell)]
    if missing := [name for name in code if name not in labels and not is_aside(cells[name])]:
        notes.mended(f"Missing cells were put back: {first_few(missing)}.")
    if copied := [name for name in code if labels[name] > 1]:
        notes.mended(f"The lesson's cells were there more than once: {first_few(copied)}.")
    locked, examples = [], []
    asked = set() if lesson.is_personal else _asking_cells(lesson)
    for piece in pieces:
        if (cell := cells.get(piece.label)) is None:
            if piece.label[:3] == f"{lesson.number}-":
                notes.mended(_EARLIER)
            continue
        if is_aside(cell):
            continue
        checksum = cell.metadata.get("nbgrader", {}).get("checksum")
        older = checksum and piece.marks.get("checksum", checksum) != checksum
        if older:
            notes.mended(_EARLIER)
        if is_answer(cell):
            stub, theirs = read_code(cell.source), piece.code
            if older and cell.cell_type == "code" and stub.blank - theirs.sets - theirs.blank:
                notes.doubt(f"{cell.id} now asks for names that the student's copy does not set.")
        elif not same_text(piece.source, cell.source):
            if cell.id in asked and _lacks_numbers(piece.source, cell):
                notes.doubt(f"The student's copy of {cell.id} gives other numbers than today's.")
            if cell.cell_type != "code":
                notes.mended("The text differs from today's: an earlier release, or an edit.")
            elif role(cell) != "text" and not older:
                locked.append(cell.id)
            elif role(cell) == "text" and adds_names(piece, cell):
                examples.append(cell.id)
    if locked:
        notes.mended(
            f"Locked cells were edited: {first_few(locked)}. "
            "The lesson's values count, and so do names that the student added."
        )
    if examples:
        notes.mended(
            "Examples differ from today's, by an edit or an earlier release, and the student's "
            f"versions count: {first_few(examples)}."
        )


def _asking_cells(lesson: Lesson) -> set[str]:
    """The ids of each exercise's prompt and given data."""
    found, cells = set(), lesson.blank.cells
    for index in (index for index, cell in enumerate(cells) if is_answer(cell)):
        for cell in reversed(cells[:index]):
            found.add(cell.id)
            if role(cell) != "given":
                break
    return found


def _lacks_numbers(theirs: str, cell: NotebookNode) -> bool:
    """Whether today's cell has a number that this copy lacks. A link's target holds no data."""
    read = str if cell.cell_type == "code" else wording
    return bool(_numbers(read(cell.source)) - _numbers(read(theirs)))


def _numbers(source: str) -> set[str]:
    return set(_NUMBER.findall(re.sub(r"Exercise \S+|\*[\d.]+ points?\*", "", source)))
