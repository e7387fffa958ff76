"""Find each answer in code among a student's cells.

An exercise asks for certain names. Its answer is made of the pieces that set them: copies of the
answer's own cell, cells that the student added, text cells, or lines typed into other cells.
"""

import re
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import replace
from functools import cache, cached_property

from cogwork.course.grading.rebuild.bindings import (
    defining,
    plain,
    read_code,
    shape_of,
    without_late_blanks,
)
from cogwork.course.grading.rebuild.recognising import Piece, agree, as_released, same_text
from cogwork.course.grading.rebuild.search import Search

_FENCED = re.compile(r"^```\w* *\n(.*?)^```", re.MULTILINE | re.DOTALL)


class CodeSearch(Search):
    """Finds answers in code by the ids of their cells, the names that they set, or position."""

    @cached_property
    def asked(self) -> dict[str, set[str]]:
        """The names that each exercise asks for."""
        return {
            name: read_code(self.cells[name].source).blank or {p["name"] for p in task.key["parts"]}
            for name, task in self.lesson.tasks.items()
            if not task.written
        }

    def answers(self) -> dict[str, Piece]:
        """The answer to each exercise in code that was worked on."""
        labels = Counter(piece.label for piece in self.pieces)
        self.pieces[:] = [part for p in self.pieces for part in self._one_answer_each(p, labels)]
        for piece in self.pieces:
            if labels[piece.label] > 1 and self._answers_another_exercise(piece):
                labels[piece.label] -= 1
                piece.label, piece.marks = "", {}
        found = {name: self._answer(name) for name in self.asked}
        return {name: piece for name, piece in found.items() if piece}

    def _exercise_for(self, piece: Piece, names: Set[str]) -> str:
        """The exercise nearest to a piece that asks for any of the names, or ""."""
        asking = [exercise for exercise, wanted in self.asked.items() if wanted & names]
        if piece.label in asking:
            return piece.label
        return min(asking, key=lambda name: abs(self.order[name] - piece.place), default="")

    def _one_answer_each(self, piece: Piece, labels: Counter[str]) -> Iterator[Piece]:
        """Cut a cell that holds two answers, if the second answer's own cell is gone."""
        if piece.kind == "code" and (piece.label in self.asked or piece.label not in self.cells):
            owned = [
                (self._exercise_for(piece, s.sets | s.blank), s) for s in piece.code.statements
            ]
            owned = [(owner, statement) for owner, statement in owned if owner]
            last_at = {owner: at for at, (owner, _) in enumerate(owned)}
            first_ends = 0
            for at, (owner, _) in enumerate(owned):
                if at > first_ends and not labels[owner]:
                    lines, cut = piece.source.split("\n"), owned[at - 1][1].lines.stop
                    self.notes.mended("Two answers were merged into one cell, and were parted.")
                    yield replace(piece, source="\n".join(lines[:cut]))
                    rest = "\n".join(lines[cut:]).strip("\n")
                    piece = replace(piece, source=rest, label="", marks={})
                    yield from self._one_answer_each(piece, labels)
                    return
                first_ends = max(first_ends, last_at[owner])
        yield piece

    def _answers_another_exercise(self, piece: Piece) -> bool:
        """Whether a piece has the id of one answer's cell, but sets the names of another."""
        if piece.label not in self.asked or piece.kind != "code" or piece.code.blank:
            return False
        return self._exercise_for(piece, piece.code.sets) not in ("", piece.label)

    def _answer(self, exercise: str) -> Piece | None:
        cell, wanted, title = self.cells[exercise], self.asked[exercise], self.title(exercise)
        labelled = [piece for piece in self.pieces if piece.label == exercise]
        copies = labelled or self._copies_without_id(exercise)
        worked = [p for p in copies if not as_released(p, cell) and _as_code(p).code.worked]
        parts = [p for p in worked if p.kind == "code" and p.code.sets & wanted]
        parts += self._in_added_cells(exercise, parts, set(copies))
        missing = wanted - _set_by(parts)
        for piece in [*reversed(worked), *self._in_text_cells(exercise)] if missing else ():
            if _as_code(piece).code.sets & missing:
                parts.append(piece)
                missing -= _as_code(piece).code.sets
        parts += self._in_other_cells(exercise, missing)
        parts = parts or worked[-1:] or ([] if copies else self._by_position(exercise))
        if len(labelled) > 1:
            self.notes.mended(f"{title}: its cell was copied or split.")
        # Of the other copies, those with work in them run as added cells, and the rest are dropped.
        unused, has_work = set(copies) - set(parts), set(worked)
        for piece in unused:
            piece.label = "" if piece in has_work else exercise
        if not parts:
            return None

        parts = self.in_order(parts)
        for piece in parts:
            if piece.kind != "code":
                piece.kind, piece.source = "code", _as_code(piece).source
                say = self.notes.mended if piece.code.valid else self.notes.doubt
                say(f"{title}: the answer was in a text cell, and was run as code.")
        if copies and set(parts) - set(copies):
            self.notes.mended(f"{title}: an answer in another cell was counted.")
        parts = self._final_version(exercise, parts)
        whole = "\n".join(p.source if len(parts) == 1 else plain(p.source) for p in parts)
        if (source := without_late_blanks(whole)) != whole:
            self.notes.mended(f"{title}: a `...` left below the answer was ignored.")
        return self.make_answer(exercise, parts, source)

    def _candidates(self, exercise: str) -> list[Piece]:
        """Cells that set the exercise's names: added ones, and answers to withdrawn exercises."""
        return [
            p
            for p in self.pieces
            if p.kind == "code"
            and (not p.label or (p.label not in self.cells and p.marks.get("solution")))
            and self._exercise_for(p, p.code.sets | p.code.blank) == exercise
        ]

    def _copies_without_id(self, exercise: str) -> list[Piece]:
        """The cells that set the answer's names, preferring those where its cell should be."""
        candidates, index = self._candidates(exercise), self.order[exercise]
        return [p for p in candidates if p.place <= index <= p.before] or candidates

    def _in_added_cells(self, exercise: str, parts: list[Piece], copies: set[Piece]) -> list[Piece]:
        """Added cells that set a name which `parts` lack, or that set it again above a check."""
        wanted, found = self.asked[exercise], []
        candidates = [p for p in self._candidates(exercise) if p.code.sets & wanted]
        if not (candidates := [piece for piece in candidates if piece not in copies]):
            return []
        position = {piece: at for at, piece in enumerate(self.pieces)}
        last_part = max((position[piece] for piece in parts), default=-1)
        checks = (at for piece, at in position.items() if piece.label == f"{exercise}-check")
        last_check = max(checks, default=-1)
        near = {piece for piece in candidates if self.is_near(piece, exercise)}
        missing = wanted - _set_by(parts)
        missing_nearby = missing - _set_by(list(near))

        @cache
        def versions(names: frozenset[str]) -> Counter[str]:
            return Counter(shape_of(piece.source, names) for piece in {*parts, *near})

        for piece in candidates:
            names = frozenset(piece.code.sets & wanted)
            fills_gap = names & (missing if piece in near else missing_nearby)
            if fills_gap or last_part < position[piece] < last_check:
                found.append(piece)
            elif position[piece] > last_part:
                same_elsewhere = versions(names)[shape_of(piece.source, names)] - (piece in near)
                if not same_elsewhere:
                    self.notes.doubt(
                        f"{self.title(exercise)}: a cell below the check sets "
                        f"{', '.join(sorted(names))} again. The answer above it was counted."
                    )
        return found

    def _in_text_cells(self, exercise: str) -> list[Piece]:
        """Added text cells near the exercise that read as Python, the last first."""
        texts = [p for p in reversed(self.pieces) if not p.label and p.kind != "code"]
        return [p for p in texts if self.is_near(p, exercise) and _as_code(p).code.valid]

    def _in_other_cells(self, exercise: str, missing: set[str]) -> list[Piece]:
        """New pieces for the lines that set missing names in a cell with another job."""
        found = []
        for at, piece in reversed(list(enumerate(self.pieces))) if missing else ():
            cell = self.cells.get(piece.label)
            if piece.kind != "code" or piece.label == exercise or (piece.label and not cell):
                continue
            if cell and same_text(cell.source, piece.source):
                continue
            names = (piece.code.sets & missing) - (read_code(cell.source).sets if cell else set())
            if names:
                missing = missing - names
                part = piece.excerpt(defining(piece.source, names))
                self.pieces.insert(at + 1, part)
                say = self.notes.mended if part.code.valid else self.notes.doubt
                say(f"{self.title(exercise)}: an answer in another cell was counted.")
                found.append(part)
        return found

    def _by_position(self, exercise: str) -> list[Piece]:
        """The last resort when the answer's cell is gone: the added cell just above the check."""
        index, title = self.order[exercise], self.title(exercise)
        added = [p for p in self.pieces if not p.label and p.place <= index <= p.before]
        code = [p for p in added if p.kind == "code" and not self._exercise_for(p, p.code.sets)]
        if code and code[-1].before == index + 1:
            names = ", ".join(sorted(self.asked[exercise]))
            self.notes.doubt(f"{title}: no cell sets {names}. The one above the check was taken.")
            return code[-1:]
        self.report_missing(exercise, sure=not added)
        return []

    def _final_version(self, exercise: str, parts: list[Piece]) -> list[Piece]:
        """The parts that no later part replaces, with the added cells between that they need."""
        wanted, is_part, last = self.asked[exercise], set(parts), parts[-1]
        # Going upwards: the pieces that are kept, the names that they set, and those they need.
        kept, sets, needs = [last], set(last.code.sets), set(last.code.needs)

        def keep(piece: Piece) -> None:
            kept.append(piece)
            needs.difference_update(piece.code.sets)
            needs.update(piece.code.needs)
            sets.update(piece.code.sets)

        for piece in reversed(self.pieces[self.pieces.index(parts[0]) : self.pieces.index(last)]):
            gives = piece.code.sets if piece.kind == "code" else set()
            if piece not in is_part:
                if piece.kind == "code" and not piece.label and (gives | piece.code.alters) & needs:
                    keep(piece)
                continue
            replaced = (gives & wanted & sets) - needs
            differs = bool(replaced) and not agree(piece, kept[-1], replaced)
            if differs:
                self.notes.mended(f"{self.title(exercise)}: two versions differ. The last counts.")
            if (gives & wanted) - replaced:
                keep(piece)
            elif gives & needs:
                piece.source = defining(piece.source, gives & needs)
                keep(piece)
            elif differs and last.label != exercise:
                piece.label = ""  # It still runs, as it did for the student, should a new try fail.
            elif gives - wanted - sets:
                piece.label, piece.source = "", defining(piece.source, gives - wanted - sets)
            else:
                piece.label = exercise  # a spare copy, which `make_answer` drops
        return kept[::-1]


def _as_code(piece: Piece) -> Piece:
    """A text cell's fenced code, or else all of its text, as a code cell."""
    if piece.kind == "code":
        return piece
    return Piece("code", "".join(_FENCED.findall(piece.source)).rstrip() or piece.source)


def _set_by(pieces: list[Piece]) -> set[str]:
    return {name for piece in pieces for name in _as_code(piece).code.sets}
