"""Find each written answer among a student's cells."""

from nbformat import NotebookNode

from cogwork.course.grading.rebuild.alone import wording
from cogwork.course.grading.rebuild.recognising import (
    Piece,
    as_released,
    likeness,
    locate,
)
from cogwork.course.grading.rebuild.search import Search

# Two cells that share this much of their words are two drafts of an answer, and not two halves.
_DRAFTS = 0.6
# How many cells further down a later draft is looked for.
_DRAFT_REACH = 10


class WrittenSearch(Search):
    """Finds written answers by the ids of their cells, or else by where the text stands."""

    def answers(self) -> dict[str, Piece]:
        """The answer to each written exercise that was worked on."""
        found = {name: self._answer(name) for name, t in self.lesson.tasks.items() if t.written}
        return {name: piece for name, piece in found.items() if piece}

    def _answer(self, exercise: str) -> Piece | None:
        cell, index, title = self.cells[exercise], self.order[exercise], self.title(exercise)
        locate(self.pieces, self.lesson.blank)
        copies = [piece for piece in self.pieces if piece.label == exercise]
        parts = [p for p in copies if _prose(p, cell) and not as_released(p, cell)]
        nearby = [
            p for p in self.pieces if not p.label and self.is_near(p, exercise) and _prose(p, cell)
        ]
        texts = [piece for piece in nearby if piece.kind != "code" or not piece.code.valid]
        above_checklist = [piece for piece in texts if piece.place <= index]
        is_enclosed = all(p.place >= index - 1 and p.before <= index + 1 for p in above_checklist)
        if len(copies) > 1 or any(piece.kind != "markdown" for piece in parts):
            self.notes.mended(f"{title}: its cell was copied, split or changed in type.")
        if above_checklist and is_enclosed:
            if copies:
                self.notes.mended(f"{title}: text in another cell was taken into the answer.")
            parts += above_checklist
        elif not parts and (guess := texts or [p for p in nearby if not p.code.sets]):
            self.notes.doubt(f"{title}: the text nearby was taken as the answer. Is it?")
            parts = guess
        if not parts:
            if not copies:
                self.report_missing(exercise, sure=not nearby)
            self._report_text_elsewhere(exercise)
            return None
        parts = self.in_order(parts)
        written = [_prose(piece, cell) for piece in parts]
        final = _without_drafts(written)
        if set(final) != set(written):
            self.notes.mended(f"{title}: two versions differ. The last counts.")
        return self.make_answer(exercise, parts, "\n\n".join(final))

    def _report_text_elsewhere(self, exercise: str) -> None:
        index, title = self.order[exercise], self.title(exercise)
        prompt = self.lesson.blank.cells[index - 1]
        copies = [piece.source for piece in self.pieces if piece.label == prompt.id]
        if any(len(wording(text)) > len(wording(prompt.source)) for text in copies):
            self.notes.doubt(f"{title}: it has no answer, but text was added to its prompt.")
        if any(not p.label and p.kind != "code" and p.place > index for p in self.pieces):
            self.notes.doubt(f"{title}: it has no answer, but the student wrote further down.")


def _prose(piece: Piece, cell: NotebookNode) -> str:
    """A piece's text, without the placeholder of the answer's cell."""
    return piece.source.replace(cell.source.strip(), "").strip()


def _without_drafts(texts: list[str]) -> list[str]:
    return [
        text
        for at, text in enumerate(texts, 1)
        if not any(
            text in later or likeness(text, later) >= _DRAFTS
            for later in texts[at : at + _DRAFT_REACH]
        )
    ]
