"""From a student's files to the one notebook that is run."""

from collections import Counter
from dataclasses import dataclass

from nbformat import NotebookNode

from cogwork.checks.verdict import Status
from cogwork.course.authoring.masters import is_aside
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Rebuilt, SavedRun, Submission, Ungradable, WrongLesson
from cogwork.course.grading.platforms.interface import platforms
from cogwork.course.grading.rebuild.alone import parse_work, restore_text
from cogwork.course.grading.rebuild.assembling import Assembly, assemble
from cogwork.course.grading.rebuild.code_answers import CodeSearch
from cogwork.course.grading.rebuild.damage import note_damage
from cogwork.course.grading.rebuild.elsewhere import note_answers_elsewhere
from cogwork.course.grading.rebuild.notes import Notes
from cogwork.course.grading.rebuild.other_lessons import has_work, plainly_other
from cogwork.course.grading.rebuild.own_files import own_files
from cogwork.course.grading.rebuild.recognising import recognise
from cogwork.course.grading.rebuild.written_answers import WrittenSearch

_BEST_LAST = [Status.UNTRIED, Status.WRONG, Status.SLIP, Status.FORMED, Status.PASSED]


class _NotThisLesson(Exception):
    """A sound notebook with no work on this lesson. `number` is that of its own lesson, if any."""

    def __init__(self, message: str, number: str = "") -> None:
        super().__init__(message)
        self.number = number


@dataclass(frozen=True)
class _Copy:
    """One of the student's notebooks of this lesson, rebuilt. `upload` rises in time."""

    name: str
    upload: int
    assembly: Assembly
    answers: dict[str, str]
    saved: SavedRun
    notes: Notes
    typed: str

    @property
    def work(self) -> set[tuple[str, str]]:
        """Its answers and the student's other code, as far as they can bear on a score."""
        added = [piece.code for piece in self.assembly.code.values() if not piece.label]
        helpers = {("", helper.shape) for helper in added if helper.sets and self.answers}
        return helpers | {(name, source.strip()) for name, source in self.answers.items()}


def rebuild(lesson: Lesson, submission: Submission) -> Rebuilt:
    """The lesson with this student's work in it.

    Raises WrongLesson if they handed in other lessons instead, and Ungradable if no file holds the
    lesson for any other reason.
    """
    copies, unreadable, unrelated = [], {}, []
    other_lessons: dict[str, bool] = {}  # whether each has work in it
    for upload, file in enumerate(submission.files):
        try:
            notebook = parse_work(file.read(), file.name)
            copies.append(_copy(lesson, notebook, file.name, upload))
        except Ungradable as error:
            unreadable[upload] = str(error)
        except _NotThisLesson as error:
            unrelated.append(str(error))
            if error.number:
                other_lessons[error.number] = other_lessons.get(error.number) or has_work(notebook)
    if not copies:
        causes = " ".join([*unreadable.values(), *unrelated, *submission.refused])
        failure = WrongLesson if other_lessons and not unreadable else Ungradable
        raise failure(causes or "No notebook was handed in.")

    source = submission.person.platform
    dated = bool(source) and any(one.dates_uploads for one in platforms() if one.name == source)
    chosen = _choose(copies, dated)
    notes, complete = chosen.notes, len(chosen.answers) == len(lesson.tasks)
    for upload, cause in unreadable.items():
        say = notes.mended if complete and upload < chosen.upload else notes.doubt
        say(f"{chosen.name} was graded, but another file could not be read. {cause}")
    for cause in submission.refused:
        notes.doubt(cause)
    if not chosen.answers:
        notes.remark("No exercise was attempted.")
        for cause in unrelated:
            notes.doubt(cause)
    code = "\n".join(piece.source for piece in chosen.assembly.code.values())
    note_answers_elsewhere(lesson, submission, chosen.answers, code, notes)
    files = own_files(submission, chosen.name, code, lesson.files, notes)
    return Rebuilt(
        notebook=chosen.assembly.notebook,
        answers={name: chosen.answers.get(name, "") for name in lesson.tasks},
        status=notes.status,
        notes=tuple(notes.said),
        doubts=notes.doubts,
        saved=chosen.saved,
        own_files=files,
        unedited=chosen.assembly.unedited,
        other_lessons=frozenset(number for number, worked in other_lessons.items() if worked),
        typed=chosen.typed,
    )


def _copy(lesson: Lesson, notebook: NotebookNode, name: str, upload: int) -> _Copy:
    """Rebuild one notebook, or raise _NotThisLesson."""
    if other := plainly_other(notebook, lesson.number):
        raise _NotThisLesson(f"{name} is {lesson.called(other)}, not {lesson.name}.", other)
    restore_text(lesson.blank, notebook)
    pieces, notes = recognise(lesson.blank, notebook), Notes()
    # Lessons share some code, such as imports, and their words on practice: those are no evidence.
    prose = [c for c in lesson.blank.cells if c.cell_type != "code" and not is_aside(c)]
    telling = {cell.id for cell in prose} - set(lesson.tasks)
    telling |= {f"{n}-check" for n in lesson.tasks}
    ours = sum(p.label in telling or (p.label in lesson.tasks and p.kind == "code") for p in pieces)
    numbers = Counter(p.label[:2] for p in pieces if p.label[:2] not in ("", lesson.number))
    other, theirs = numbers.most_common(1)[0] if numbers else ("", 0)
    if theirs and not ours:
        raise _NotThisLesson(f"{name} is {lesson.called(other)}, not {lesson.name}.", other)
    if theirs > ours:
        notes.doubt(f"Most of {name} is {lesson.called(other)}.")
    note_damage(lesson, pieces, notes)
    found = CodeSearch(lesson, pieces, notes).answers()
    found |= WrittenSearch(lesson, pieces, notes).answers()
    if not ours:
        if not any(piece.kind == "code" for piece in found.values()):
            raise _NotThisLesson(f"{name} has none of the exercises of {lesson.name}.")
        notes.doubt(f"{name} has none of the lesson's cells. Answers were found by their names.")
    assembly = assemble(lesson.blank, pieces, found, notes)
    answers = {exercise: piece.source for exercise, piece in found.items()}
    saved = _saved_run(lesson, notebook, assembly)
    typed = "\n".join(p.source for p in pieces if p.label == f"{lesson.number}-student")
    return _Copy(name, upload, assembly, answers, saved, notes, typed)


def _saved_run(lesson: Lesson, notebook: NotebookNode, assembly: Assembly) -> SavedRun:
    shown = {tuple(pair) for cell in notebook.cells for pair in cell.metadata.get("verdicts", ())}
    verdicts = {n: status for status in _BEST_LAST for n in lesson.tasks if (n, status) in shown}
    failed = frozenset(name for name, piece in assembly.code.items() if piece.failed)
    ran = frozenset(name for name, piece in assembly.code.items() if piece.count)
    return SavedRun(verdicts, ran - failed, failed)


def _choose(copies: list[_Copy], dated: bool) -> _Copy:
    """The fullest copy, and the latest of those. `dated` files are surely in order of upload."""
    chosen = max(copies, key=lambda copy: (len(copy.answers), copy.upload))
    work = chosen.work if len(copies) > 1 else set()
    for copy in copies:
        if copy is chosen:
            continue
        if copy.work <= work:
            chosen.notes.mended(f"{chosen.name} was graded. {copy.name} adds nothing to it.")
        elif dated and copy.upload < chosen.upload and set(copy.answers) <= set(chosen.answers):
            chosen.notes.mended(f"{chosen.name} was graded, as a later upload than {copy.name}.")
        else:
            chosen.notes.doubt(f"{chosen.name} was graded, but {copy.name} has other work in it.")
    return chosen
