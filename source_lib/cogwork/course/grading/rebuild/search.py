"""What the searches for answers in code and for written answers have in common."""

from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.rebuild.notes import Notes
from cogwork.course.grading.rebuild.recognising import Piece


class Search:
    """A search of one notebook. Each answer that is found replaces its parts in `pieces`."""

    def __init__(self, lesson: Lesson, pieces: list[Piece], notes: Notes) -> None:
        self.lesson, self.pieces, self.notes = lesson, pieces, notes
        self.cells = {cell.id: cell for cell in lesson.blank.cells}
        self.order = {name: index for index, name in enumerate(self.cells)}

    def title(self, exercise: str) -> str:
        """What a note calls the exercise, such as "Exercise 2.3"."""
        return f"Exercise {self.lesson.tasks[exercise].title.partition(':')[0]}"

    def is_near(self, piece: Piece, exercise: str) -> bool:
        """Whether a piece lies between the cell above the answer and the one below the check."""
        index = self.order[exercise]
        return piece.place <= index + 1 and piece.before >= index

    def in_order(self, some: list[Piece]) -> list[Piece]:
        """Some of the pieces, in the order of the student's notebook."""
        wanted = set(some)
        return [piece for piece in self.pieces if piece in wanted]

    def make_answer(self, exercise: str, parts: list[Piece], source: str) -> Piece:
        """Turn the last part into the answer. The others go, as do spare copies of its cell."""
        answer, spare = parts[-1], set(parts)
        answer.source, answer.label = source, exercise
        answer.attachments = {k: v for part in parts for k, v in part.attachments.items()}
        answer.failed = any(part.failed for part in parts)
        answer.count = answer.count if all(part.count for part in parts) else None
        self.pieces[:] = [
            p for p in self.pieces if p is answer or (p not in spare and p.label != exercise)
        ]
        return answer

    def report_missing(self, exercise: str, sure: bool) -> None:
        """Note that an answer's cell is gone. `sure` means that no cell nearby could be it."""
        # With its check gone too, the student may never have had this exercise.
        below = self.lesson.blank.cells[self.order[exercise] + 1 :][:1]
        has_check = any(piece.label == cell.id for cell in below for piece in self.pieces)
        say = self.notes.mended if sure and has_check else self.notes.doubt
        say(f"{self.title(exercise)}: its cell is missing, and no answer was found.")
