"""From a student's files to the one notebook that is run."""

from collections import Counter
from dataclasses import dataclass

from nbformat import NotebookNode

from cogwork.course.grading.collect.notebooks import parse_notebook
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import ADDED, Rebuilt, Submission, Ungradable
from cogwork.course.grading.rebuild.answers import Notes, Search
from cogwork.course.grading.rebuild.assembling import assemble, note_damage
from cogwork.course.grading.rebuild.bindings import read_code
from cogwork.course.grading.rebuild.recognising import recognise


class _NotThisLesson(Ungradable):
    """A sound notebook that holds no work on this lesson."""


@dataclass(frozen=True)
class _Copy:
    name: str
    upload: int
    notebook: NotebookNode
    answers: dict[str, str]
    notes: Notes

    @property
    def work(self) -> set[tuple[str, str]]:
        """Its answers and the student's other code, as far as they can bear on a score."""
        added = [c for c in self.notebook.cells if ADDED in c.metadata.get("tags", ())]
        code = [read_code(cell.source) for cell in added if cell.cell_type == "code"]
        helpers = {("", helper.shape) for helper in code if helper.sets and self.answers}
        return helpers | {(name, source.strip()) for name, source in self.answers.items()}


def rebuild(lesson: Lesson, submission: Submission) -> Rebuilt:
    """The lesson with this student's work in it. Raises Ungradable if no file holds the lesson."""
    copies, unreadable, others = [], {}, []
    for upload, file in enumerate(submission.files):
        try:
            copies.append(_copy(lesson, parse_notebook(file.read(), file.name), file.name, upload))
        except _NotThisLesson as error:
            others.append(str(error))
        except Ungradable as error:
            if file.name.lower().endswith(".ipynb"):
                unreadable[upload] = str(error)
            else:
                others.append(str(error))
    if not copies:
        causes = [*unreadable.values(), *others, *submission.refused]
        raise Ungradable(" ".join(causes) or "No notebook was handed in.")

    chosen = _choose(copies, dated=submission.person.platform == "canvas")
    notes, complete = chosen.notes, len(chosen.answers) == len(lesson.tasks)
    for upload, cause in unreadable.items():
        say = notes.mended if complete and upload < chosen.upload else notes.doubt
        say(f"{chosen.name} was graded, but another file could not be read. {cause}")
    for cause in submission.refused:
        notes.doubt(cause)
    if not chosen.answers:
        notes.said["No exercise was attempted."] = None
        for cause in others:
            notes.doubt(cause)
    answers = {n: chosen.answers.get(n, "") for n in lesson.tasks}
    return Rebuilt(chosen.notebook, answers, notes.status, tuple(notes.said))


def _copy(lesson: Lesson, notebook: NotebookNode, name: str, upload: int) -> _Copy:
    pieces, notes = recognise(lesson.blank, notebook), Notes()
    # Lessons share some of their code, such as imports, so that is no evidence.
    telling = {c.id for c in lesson.blank.cells if c.cell_type != "code"} - set(lesson.tasks)
    telling |= {f"{n}-check" for n in lesson.tasks}
    ours = sum(p.label in telling or (p.label in lesson.tasks and p.kind == "code") for p in pieces)
    numbers = Counter(p.label[:2] for p in pieces if p.label[:2] not in ("", lesson.name[:2]))
    other, theirs = numbers.most_common(1)[0] if numbers else ("", 0)
    if theirs and not ours:
        raise _NotThisLesson(f"{name} is lesson {other}, not {lesson.name}.")
    if theirs > ours:
        notes.doubt(f"Most of {name} is lesson {other}.")
    note_damage(lesson, pieces, notes)
    found = Search(lesson, pieces, notes).answers()
    if not ours:
        if not any(piece.kind == "code" for piece in found.values()):
            raise _NotThisLesson(f"{name} has none of the exercises of {lesson.name}.")
        notes.doubt(f"{name} has none of the lesson's cells. Answers were found by their names.")
    rebuilt = assemble(lesson, pieces, found, notes)
    return _Copy(name, upload, rebuilt, {n: piece.source for n, piece in found.items()}, notes)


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
