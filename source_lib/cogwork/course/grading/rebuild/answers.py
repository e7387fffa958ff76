"""Find each exercise's answer among a student's cells."""

import re
from dataclasses import replace

from nbformat import NotebookNode

from cogwork.course.authoring.masters import role
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.rebuild.bindings import defining, plain, read_code, without_late_blanks
from cogwork.course.grading.rebuild.notes import Notes
from cogwork.course.grading.rebuild.recognising import (
    Piece,
    agree,
    as_released,
    likeness,
    locate,
    squeezed,
)

_FENCED = re.compile(r"^```\w* *\n(.*?)^```", re.MULTILINE | re.DOTALL)
# Two cells of a written answer that share this much of their words are drafts, not halves.
_DRAFTS = 0.6


class Search:
    """One notebook's answers. A piece that becomes an answer is replaced by it in `pieces`."""

    def __init__(self, lesson: Lesson, pieces: list[Piece], notes: Notes) -> None:
        self.lesson, self.pieces, self.notes = lesson, pieces, notes
        self.cells = {cell.id: cell for cell in lesson.blank.cells}
        self.order = {name: index for index, name in enumerate(self.cells)}
        self.names = {
            name: read_code(cell.source).blank
            or {p["name"] for p in lesson.tasks[name].key["parts"]}
            for name, cell in self.cells.items()
            if role(cell) == "answer"
        }

    def answers(self) -> dict[str, Piece]:
        """The answer to each exercise that was worked on."""
        for piece in list(self.pieces):
            self._unmerge(piece)
        for piece in self.pieces:
            self._relabel(piece)
        found = {name: self._coded(name) for name in self.names}
        found |= {name: self._written(name) for name in self.lesson.tasks if name not in self.names}
        return {name: piece for name, piece in found.items() if piece}

    def title(self, exercise: str) -> str:
        return f"Exercise {self.lesson.tasks[exercise].title.partition(':')[0]}"

    def _near(self, piece: Piece, exercise: str) -> bool:
        """Whether it lies between the cell above the answer and the one below the check."""
        index = self.order[exercise]
        return piece.place <= index + 1 and piece.before >= index

    def _meant_for(self, piece: Piece, names: set[str]) -> str:
        """The nearest exercise that asks for any of the names, or ""."""
        asking = [exercise for exercise, wanted in self.names.items() if wanted & names]
        if piece.label in asking:
            return piece.label
        return min(asking, key=lambda name: abs(self.order[name] - piece.place), default="")

    def _unmerge(self, piece: Piece) -> None:
        """Part two answers that share a cell, where the second has lost its own."""
        if piece.kind != "code" or (piece.label in self.cells and piece.label not in self.names):
            return
        owners = [(self._meant_for(piece, set(s.sets | s.blank)), s) for s in piece.code.statements]
        owners = [(owner, statement) for owner, statement in owners if owner]
        for at in range(1, len(owners)):
            above, below = ({owner for owner, _ in part} for part in (owners[:at], owners[at:]))
            if not above & below and all(p.label != owners[at][0] for p in self.pieces):
                lines, cut = piece.source.split("\n"), owners[at - 1][1].lines.stop
                rest = replace(piece, source="\n".join(lines[cut:]).strip("\n"), label="", marks={})
                piece.source, piece.reshaped, rest.reshaped = "\n".join(lines[:cut]), True, True
                self.pieces.insert(self.pieces.index(piece) + 1, rest)
                self.notes.mended("Two answers were merged into one cell, and were parted.")
                return self._unmerge(rest)

    def _relabel(self, piece: Piece) -> None:
        """Free a copy of one answer's cell that was used for another answer."""
        if piece.label in self.names and piece.kind == "code":
            meant = self._meant_for(piece, piece.code.sets)
            if meant not in ("", piece.label) and not piece.code.blank:
                twins = [other for other in self.pieces if other.label == piece.label]
                if len(twins) > 1:
                    piece.label, piece.marks = "", {}

    def _is_own(self, piece: Piece) -> bool:
        dropped = piece.label not in self.cells and piece.marks.get("solution")
        return not piece.label or bool(dropped)

    def _coded(self, exercise: str) -> Piece | None:
        cell, wanted, title = self.cells[exercise], self.names[exercise], self.title(exercise)
        labelled = [piece for piece in self.pieces if piece.label == exercise]
        homes = labelled or self._unlabelled_homes(exercise)
        worked = [p for p in homes if not as_released(p, cell) and _as_code(p).code.worked]
        chosen = [p for p in worked if p.kind == "code" and p.code.sets & wanted]
        chosen += self._strays(exercise, chosen, homes)
        for piece in [*reversed(worked), *self._retyped(exercise)]:
            if (_as_code(piece).code.sets & wanted) - _set_by(chosen):
                chosen.append(piece)
        chosen += self._borrowed(exercise, wanted - _set_by(chosen))
        chosen = chosen or worked[-1:] or self._by_position(exercise, homes)
        if len(labelled) > 1:
            self.notes.mended(f"{title}: its cell was copied or split.")
        for piece in homes:
            if piece not in chosen:
                piece.label = "" if piece in worked else exercise
        if not chosen:
            return None

        chosen.sort(key=self.pieces.index)
        for piece in chosen:
            if piece.kind != "code":
                piece.kind, piece.source = "code", _as_code(piece).source
                say = self.notes.mended if piece.code.valid else self.notes.doubt
                say(f"{title}: the answer was in a text cell, and was run as code.")
        if homes and any(piece not in homes for piece in chosen):
            self.notes.mended(f"{title}: an answer in another cell was counted.")
        chosen = self._last_of(exercise, chosen)
        sources = [p.source if len(chosen) == 1 else plain(p.source) for p in chosen]
        source = without_late_blanks("\n".join(sources))
        if source != "\n".join(sources):
            self.notes.mended(f"{title}: a `...` left below the answer was ignored.")
        return self._settle(exercise, chosen, source)

    def _settle(self, exercise: str, chosen: list[Piece], source: str) -> Piece:
        answer = chosen[-1]
        answer.attachments = {k: v for piece in chosen for k, v in piece.attachments.items()}
        answer.source, answer.label = source, exercise
        answer.failed = any(piece.failed for piece in chosen)
        answer.count = answer.count if all(piece.count for piece in chosen) else None
        # Its other cells go, so that cells of the student's own are placed by the answer itself.
        self.pieces[:] = [
            p for p in self.pieces if p is answer or (p not in chosen and p.label != exercise)
        ]
        return answer

    def _claims(self, exercise: str) -> list[Piece]:
        own = [piece for piece in self.pieces if self._is_own(piece) and piece.kind == "code"]
        return [p for p in own if self._meant_for(p, p.code.sets | p.code.blank) == exercise]

    def _unlabelled_homes(self, exercise: str) -> list[Piece]:
        """With no id to go by: cells above the check that set the answer's names."""
        claims, index = self._claims(exercise), self.order[exercise]
        return [p for p in claims if p.place <= index <= p.before] or claims

    def _strays(self, exercise: str, chosen: list[Piece], homes: list[Piece]) -> list[Piece]:
        """The student's own cells that give, or give anew, a part of the answer."""
        wanted, given, strays = self.names[exercise], _set_by(chosen), []
        last = max(map(self.pieces.index, chosen), default=-1)
        checks = [at for at, p in enumerate(self.pieces) if p.label == f"{exercise}-check"]
        claims = [p for p in self._claims(exercise) if p not in homes and p.code.sets & wanted]
        near = [piece for piece in claims if self._near(piece, exercise)]
        for piece in claims:
            at, names = self.pieces.index(piece), piece.code.sets & wanted
            checked = at > last and any(check > at for check in checks)
            if checked or names - given - (set() if piece in near else _set_by(near)):
                strays.append(piece)
            elif at > last and not any(
                agree(piece, p, names) for p in chosen + near if p is not piece
            ):
                self.notes.doubt(
                    f"{self.title(exercise)}: a cell below the check sets "
                    f"{', '.join(sorted(names))} again. The answer above it was counted."
                )
        return strays

    def _retyped(self, exercise: str) -> list[Piece]:
        texts = [p for p in reversed(self.pieces) if not p.label and p.kind != "code"]
        return [p for p in texts if self._near(p, exercise) and _as_code(p).code.valid]

    def _borrowed(self, exercise: str, missing: set[str]) -> list[Piece]:
        """Parts of the answer that were typed into a cell that has another job."""
        found = []
        for piece in reversed(list(self.pieces)) if missing else ():
            cell = self.cells.get(piece.label)
            if piece.label == exercise or (
                cell and squeezed(cell.source) == squeezed(piece.source)
            ):
                continue
            if piece.kind != "code" or (piece.label and not cell):
                continue
            names = (piece.code.sets & missing) - (read_code(cell.source).sets if cell else set())
            if names:
                missing = missing - names
                part = Piece(
                    "code", defining(piece.source, names), count=piece.count, failed=piece.failed
                )
                self.pieces.insert(self.pieces.index(piece) + 1, part)
                say = self.notes.mended if part.code.valid else self.notes.doubt
                say(f"{self.title(exercise)}: an answer in another cell was counted.")
                found.append(part)
        return found

    def _by_position(self, exercise: str, homes: list[Piece]) -> list[Piece]:
        if homes:
            return []
        index, title = self.order[exercise], self.title(exercise)
        free = [p for p in self.pieces if not p.label and p.place <= index <= p.before]
        code = [p for p in free if p.kind == "code" and not self._meant_for(p, p.code.sets)]
        if code and code[-1].before == index + 1:
            names = ", ".join(sorted(self.names[exercise]))
            self.notes.doubt(f"{title}: no cell sets {names}. The one above the check was taken.")
            return code[-1:]
        self._report_missing(exercise, sure=not free)
        return []

    def _report_missing(self, exercise: str, sure: bool) -> None:
        # With its check gone too, the student may never have had this exercise.
        below = self.lesson.blank.cells[self.order[exercise] + 1 :][:1]
        seen = any(piece.label == cell.id for cell in below for piece in self.pieces)
        say = self.notes.mended if sure and seen else self.notes.doubt
        say(f"{self.title(exercise)}: its cell is missing, and no answer was found.")

    def _last_of(self, exercise: str, chosen: list[Piece]) -> list[Piece]:
        """Drop what later cells set anew, and take in what they need from the cells between."""
        wanted, kept = self.names[exercise], chosen[-1:]
        start, stop = self.pieces.index(chosen[0]), self.pieces.index(chosen[-1])
        for piece in reversed(self.pieces[start:stop]):
            later = read_code("\n".join(plain(p.source) for p in kept))
            gives = piece.code.sets if piece.kind == "code" else set()
            if piece not in chosen:
                own = not piece.label and piece.kind == "code"
                if own and (gives | piece.code.alters) & later.needs:
                    kept.insert(0, piece)
                continue
            again = gives & wanted & (later.sets - later.needs)
            differs = bool(again) and not agree(piece, kept[0], again)
            if differs:
                self.notes.mended(f"{self.title(exercise)}: two versions differ. The last counts.")
            if (gives & wanted) - again:
                kept.insert(0, piece)
            elif gives & later.needs:
                piece.source = defining(piece.source, gives & later.needs)
                kept.insert(0, piece)
            elif differs and kept[-1].label != exercise:
                piece.label = ""  # It still runs, as it did for the student, should a new try fail.
            elif gives - wanted - later.sets:
                piece.label, piece.source = "", defining(piece.source, gives - wanted - later.sets)
            else:
                piece.label = exercise
        return kept

    def _written(self, exercise: str) -> Piece | None:
        cell, index, title = self.cells[exercise], self.order[exercise], self.title(exercise)
        locate(self.pieces, self.lesson.blank)
        homes = [piece for piece in self.pieces if piece.label == exercise]
        chosen = [p for p in homes if _prose(p, cell) and not as_released(p, cell)]
        own = [
            p for p in self.pieces if not p.label and _prose(p, cell) and self._near(p, exercise)
        ]
        texts = [piece for piece in own if piece.kind != "code" or not piece.code.valid]
        inside = [piece for piece in texts if piece.place <= index]
        bounded = all(p.place >= index - 1 and p.before <= index + 1 for p in inside)
        if len(homes) > 1 or any(piece.kind != "markdown" for piece in chosen):
            self.notes.mended(f"{title}: its cell was copied, split or changed in type.")
        if inside and bounded:
            if homes:
                self.notes.mended(f"{title}: text in another cell was taken into the answer.")
            chosen += inside
        elif not chosen and (guess := texts or [p for p in own if not p.code.sets]):
            self.notes.doubt(f"{title}: the text nearby was taken as the answer. Is it?")
            chosen = guess
        if not chosen:
            if not homes:
                self._report_missing(exercise, sure=not own)
            prompt = self.lesson.blank.cells[index - 1]
            copies = [piece.source for piece in self.pieces if piece.label == prompt.id]
            if any(len(squeezed(text)) > len(squeezed(prompt.source)) for text in copies):
                self.notes.doubt(f"{title}: it has no answer, but text was added to its prompt.")
            if any(not p.label and p.kind != "code" and p.place > index for p in self.pieces):
                self.notes.doubt(f"{title}: it has no answer, but the student wrote further down.")
            return None
        chosen.sort(key=self.pieces.index)
        parts = [_prose(piece, cell) for piece in chosen]
        final = [
            part
            for at, part in enumerate(parts, 1)
            if not any(part in later or likeness(part, later) >= _DRAFTS for later in parts[at:])
        ]
        if set(final) != set(parts):
            self.notes.mended(f"{title}: two versions differ. The last counts.")
        return self._settle(exercise, chosen, "\n\n".join(final))


def _prose(piece: Piece, cell: NotebookNode) -> str:
    return piece.source.replace(cell.source.strip(), "").strip()


def _as_code(piece: Piece) -> Piece:
    if piece.kind == "code":
        return piece
    return Piece("code", "".join(_FENCED.findall(piece.source)).rstrip() or piece.source)


def _set_by(pieces: list[Piece]) -> set[str]:
    return {name for piece in pieces for name in _as_code(piece).code.sets}
