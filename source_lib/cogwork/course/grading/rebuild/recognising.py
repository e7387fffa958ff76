"""Tell which of a student's cells are the lesson's, and where the others stand among them."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from nbformat import NotebookNode

from cogwork.course.authoring.masters import is_answer, role
from cogwork.course.grading.rebuild.bindings import Code, read_code, shape_of

CHECK_CALL = re.compile(r"""^check(?:list)?\( *["'](\d\d-[\w-]+)["'] *\) *(?:#.*)?$""", re.M)
_CHECK_IMPORT = re.compile(r"^from cogwork\.checks import check(?:list)? *$", re.M)
_LESSON_ID = re.compile(r"\d\d-[\w-]+")
# The share of their words that two wordings of one cell have in common.
_ALIKE = 0.6


@dataclass(eq=False)
class Piece:
    """A student's cell, or one of the parts that were merged into it.

    `label` is the id of the lesson's cell that it is, or "". `place` is the index of the last of
    the lesson's cells above it, and `before` that of the first below, moved cells aside. `marks` is
    nbgrader's metadata. `count` is the saved execution count, and `failed` tells that an error was
    saved as its output. `reshaped` tells that it was cut from a cell, or joined from several.
    """

    kind: str
    source: str
    label: str = ""
    marks: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    count: int | None = None
    failed: bool = False
    place: int = -1
    before: int = 0
    reshaped: bool = False
    _read: tuple[str, Code] | None = field(default=None, repr=False)

    @property
    def code(self) -> Code:
        if not self._read or self._read[0] is not self.source:
            self._read = self.source, read_code(self.source)
        return self._read[1]

    def excerpt(self, source: str) -> "Piece":
        """A new code cell for some of this one's statements, which ran when this one did."""
        return Piece("code", source, count=self.count, failed=self.failed)


def squeezed(text: str) -> str:
    """Text with each run of white space as one space."""
    return " ".join(text.split())


def same_text(one: str, other: str) -> bool:
    """Whether two texts differ in white space at most."""
    return one == other or squeezed(one) == squeezed(other)


def likeness(one: str, other: str) -> float:
    """The share of their words that two texts have in common, from 0 to 1."""
    first, second = (Counter(re.findall(r"\w+", text)) for text in (one, other))
    return 2 * (first & second).total() / (first.total() + second.total() or 1)


def as_released(piece: Piece, cell: NotebookNode) -> bool:
    """Whether the student left a cell as they got it, in today's release or an earlier one."""
    if "checksum" not in piece.marks or "nbgrader" not in cell.metadata:
        return False
    if piece.marks["checksum"] == cell.metadata.nbgrader.get("checksum"):
        return bool(piece.source == cell.source)
    from nbgrader.utils import compute_checksum  # nbgrader is slow to import.

    theirs = NotebookNode({**cell, "source": piece.source})
    return bool(compute_checksum(theirs) == piece.marks["checksum"])


def adds_names(piece: Piece, cell: NotebookNode) -> bool:
    """Whether the student's copy of a cell sets a name that the lesson's does not."""
    return bool(piece.code.sets - read_code(cell.source).sets)


def agree(one: Piece, other: Piece, names: set[str]) -> bool:
    """Whether two cells give the names their values by the same code."""
    return shape_of(one.source, names) == shape_of(other.source, names)


def recognise(blank: NotebookNode, notebook: NotebookNode) -> list[Piece]:
    """The student's cells in their own order, labelled by grade id, cell id or content."""
    cells = {cell.id: cell for cell in blank.cells}
    pieces = [_piece(cell) for cell in notebook.cells]
    pieces = [piece for piece in pieces if piece.label or piece.source.strip()]
    _label_by_content(pieces, cells)
    pieces = _rejoin(pieces, cells)
    sources = {piece.source for piece in pieces}
    lost = [cell for cell in blank.cells if cell.source not in sources and not is_answer(cell)]
    whole = set(map(squeezed, sources)) if lost else set()
    lost = [cell for cell in lost if squeezed(cell.source) not in whole]
    pieces = [part for piece in pieces for part in _unmerge(piece, lost, cells)]
    pieces = [part for piece in pieces for part in _part_from_checks(piece, cells)]
    _label_by_content(pieces, cells)
    _label_by_likeness(pieces, cells)
    locate(pieces, blank)
    return pieces


def label_of(cell: NotebookNode) -> str:
    """The id that a student's cell has in some lesson, or "" if it has none."""
    names = (cell.metadata.get("nbgrader", {}).get("grade_id", ""), cell.metadata.get("id", ""))
    return next(filter(_LESSON_ID.fullmatch, names), "")


def _piece(cell: NotebookNode) -> Piece:
    marks = cell.metadata.get("nbgrader", {})
    label = label_of(cell)
    pictures, count = cell.get("attachments", {}), cell.get("execution_count")
    failed = "failed" in cell.metadata
    return Piece(cell.cell_type, cell.source, label, marks, pictures, count, failed)


def _label_by_content(pieces: list[Piece], cells: dict[str, NotebookNode]) -> None:
    if all(piece.label for piece in pieces):
        return
    by_text: dict[str, list[str]] = {}
    for name, cell in cells.items():
        by_text.setdefault(squeezed(cell.source), []).append(name)
    order, last = {name: index for index, name in enumerate(cells)}, -1
    taken = {piece.label for piece in pieces}
    for piece in pieces:
        if not piece.label and (same := by_text.get(squeezed(piece.source))):
            # A second copy of the lesson's code may be there to restore its symbols: it is theirs.
            free = [name for name in same if name not in taken or piece.kind != "code"]
            piece.label = next((n for n in free if order[n] > last), free[0] if free else "")
            taken.add(piece.label)
        last = order.get(piece.label, last)


def _label_by_likeness(pieces: list[Piece], cells: dict[str, NotebookNode]) -> None:
    taken = {piece.label for piece in pieces}
    for name, cell in cells.items():
        if name not in taken and cell.cell_type == "markdown" and not is_answer(cell):
            free = [piece for piece in pieces if not piece.label and piece.kind != "code"]
            scores = [likeness(piece.source, cell.source) for piece in free]
            if scores and max(scores) >= _ALIKE:
                free[scores.index(max(scores))].label = name


def _rejoin(pieces: list[Piece], cells: dict[str, NotebookNode]) -> list[Piece]:
    """Mend cells that were split in the middle of a statement, or of the lesson's own text."""
    if all(piece.label for piece in pieces) and len({p.label for p in pieces}) == len(pieces):
        return pieces
    texts = {squeezed(cell.source): name for name, cell in cells.items() if not is_answer(cell)}
    mended: list[Piece] = []
    for piece in pieces:
        last = mended[-1] if mended else None
        if last and last.kind == piece.kind and len({last.label, piece.label} - {""}) < 2:
            both = f"{last.source}\n{piece.source}"
            known = texts.get(squeezed(both), "") if piece.source.strip() else ""
            if known or (piece.kind == "code" and _continues(last, piece, both)):
                label = known or last.label or piece.label
                mended[-1] = replace(last, source=both, label=label, reshaped=True)
                mended[-1].failed |= piece.failed
                continue
        mended.append(piece)
    return mended


def _continues(first: Piece, second: Piece, both: str) -> bool:
    indented = second.source.lstrip("\n").startswith((" ", "\t")) and second.code.statements
    if not indented and first.code.valid:
        return False
    return read_code(both).valid or bool(indented and not second.code.valid)


def _unmerge(
    piece: Piece, lost: list[NotebookNode], cells: dict[str, NotebookNode]
) -> Iterator[Piece]:
    """Cut out each of the lesson's cells that is found nowhere else."""
    for cell in lost:
        above, found, below = f"\n{piece.source}\n".partition(f"\n{cell.source.strip()}\n")
        if not found or not (above + below).strip():
            continue
        if cell.id == piece.label and role(cell) != "test" and cell.cell_type == "code":
            continue  # Perhaps only edited; if an answer is in it, its names will tell.
        lost.remove(cell)
        label = "" if piece.label == cell.id else piece.label
        for source in (above, None, below):
            if source is None:
                yield Piece(cell.cell_type, cell.source, cell.id, reshaped=True)
            elif source.strip():
                part = replace(piece, source=source.strip("\n"), label=label, reshaped=True)
                part.marks = piece.marks if label else {}
                yield from _unmerge(part, lost, cells)
                label = ""
        return
    yield piece


def _part_from_checks(piece: Piece, cells: dict[str, NotebookNode]) -> Iterator[Piece]:
    """Part the student's code from calls of `check`, which the grader makes itself."""
    own = cells.get(piece.label)
    is_test = own is not None and role(own) == "test"
    is_unchanged = own is not None and same_text(own.source, piece.source)
    if is_unchanged or piece.kind != "code" or not (is_test or CHECK_CALL.search(piece.source)):
        yield piece
        return
    label = piece.label if own is not None and not CHECK_CALL.search(own.source) else ""
    parts = CHECK_CALL.split(_CHECK_IMPORT.sub("", piece.source))
    for index, part in enumerate(parts):
        if index % 2:
            name = next((n for n in (f"{part}-check", f"{part}-checklist") if n in cells), None)
            yield Piece("code", cells[name].source if name else "", name or f"{part}-check")
        elif part.strip():
            marks = piece.marks if label else {}
            yield replace(piece, source=part.strip("\n"), label=label, marks=marks)
            label = ""
    if is_test and piece.label.removesuffix("-check") not in parts[1::2]:
        yield replace(piece, source="")


def locate(pieces: list[Piece], blank: NotebookNode) -> bool:
    """Place each piece by the longest run of cells still in order. True if any is out of it."""
    order = {cell.id: index for index, cell in enumerate(blank.cells)}
    known = [piece for piece in pieces if piece.label in order]
    ends: list[Piece] = []
    previous: dict[Piece, Piece | None] = {}
    for piece in known:
        length = bisect_left(ends, order[piece.label], key=lambda end: order[end.label])
        if length == len(ends) or ends[length].label != piece.label:
            previous[piece] = ends[length - 1] if length else None
            ends[length : length + 1] = [piece]
    steady, link = set(), ends[-1] if ends else None
    while link:
        steady.add(link)
        link = previous[link]
    place, before = -1, len(order)
    for piece in pieces:
        piece.place = place = order[piece.label] if piece in steady else place
    for piece in reversed(pieces):
        piece.before = before = order[piece.label] if piece in steady else before
    return len(steady) < len({piece.label for piece in known})
