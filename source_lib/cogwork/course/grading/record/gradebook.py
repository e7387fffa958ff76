"""Record results in nbgrader's gradebook, around the marks that were given by hand."""

import json
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import api
from sqlalchemy import text
from sqlalchemy.exc import DatabaseError

from cogwork.checks.verdict import Status, Verdict
from cogwork.course.files import draft_of
from cogwork.course.grading.lesson import Lesson, Task
from cogwork.course.grading.model import Mark, Person, Record
from cogwork.course.grading.record.assignment import describe
from cogwork.course.grading.record.database import (
    ClassRow,
    DrawRow,
    EntryRow,
    LessonRow,
    add_tables,
    connect,
    has_class,
    unusable,
)
from cogwork.course.grading.record.entry import ROW_FORMAT, Entry, HandMark, Result, same_answer
from cogwork.course.grading.record.student import describe_student, timestamp
from cogwork.course.grading.record.workspace import Workspace, student_id
from cogwork.course.layout import Course

_NOT_RUN = Verdict(Status.UNTRIED, "This exercise was added after your work was graded.")
_STALE = "Scored before the lesson's exercises last changed. Grade this student's file again."


@dataclass(frozen=True)
class StoredSheet:
    """A platform's CSV as it was downloaded."""

    name: str
    content: bytes
    column: str | None


@dataclass(frozen=True)
class _Cells:
    """nbgrader's ids for a lesson and its cells."""

    assignment: str
    notebook: str
    graded: Mapping[str, str]
    answers: Mapping[str, str]


class Book:
    """The gradebook, for one thread. Each change is one transaction.

    The methods of nbgrader's Gradebook commit after every cell, so this works on its models.
    `changes` counts the transactions, so that what is worked out from the book can be kept.
    """

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._gradebook = connect(space.database)
        self._db = self._gradebook.db
        self._cells: dict[str, _Cells] = {}
        self.changes = 0

    def close(self) -> None:
        self._gradebook.close()

    def lesson_names(self) -> list[str]:
        return sorted(name for (name,) in self._db.query(LessonRow.name))

    def lesson(self, name: str) -> Lesson:
        """The lesson as it was last graded."""
        data = json.loads(self._db.get(LessonRow, name).content)
        folder, blank = Course(self._space.root).solutions / name, nbformat.from_dict(data["blank"])
        is_personal = data.get("is_personal", False)
        return Lesson(name, data["title"], folder, blank, _tasks(data), is_personal=is_personal)

    def lesson_for(self, lesson: Lesson, student: str) -> Lesson:
        """The lesson with the prompts and keys on which this student was scored."""
        row = lesson.is_personal and self._db.get(DrawRow, (lesson.name, student_id(student)))
        if not row:
            return lesson
        own = _tasks(json.loads(row.content))
        return replace(lesson, tasks={e: own.get(e, task) for e, task in lesson.tasks.items()})

    def set_lesson(self, lesson: Lesson, master: NotebookNode, edition: str) -> None:
        """Add the lesson, or bring it and every student's rows into line with its master."""
        content = _content(
            lesson, title=lesson.title, blank=lesson.blank, is_personal=lesson.is_personal
        )
        with self._transaction():
            add_tables(self._db)
            row = self._db.get(LessonRow, lesson.name)
            entries = []
            if row is not None and row.edition != edition:
                before = self.lesson(lesson.name)
                entries = [self._shelve(before, entry) for entry in self._entries(lesson.name)]
            self._db.merge(LessonRow(name=lesson.name, edition=edition, content=content))
            describe(self._db, lesson, master)
            self._cells.pop(lesson.name, None)
            for entry in entries:
                self._store(lesson, entry)

    def sheet(self, lesson: str) -> StoredSheet | None:
        row = self._db.get(LessonRow, lesson)
        if row is None or row.sheet is None:
            return None
        return StoredSheet(json.loads(row.sheet_name), row.sheet, row.sheet_column)

    def set_sheet(self, lesson: str, sheet: StoredSheet) -> None:
        with self._transaction():
            row = self._db.get(LessonRow, lesson)
            row.sheet_name = json.dumps(sheet.name)  # A file's name need not be valid Unicode.
            row.sheet, row.sheet_column = sheet.content, sheet.column

    def told(self) -> dict[tuple[str, str], Any]:
        """What the instructor has told of the class, by its kind and its lesson."""
        rows = self._db.query(ClassRow) if has_class(self._db.connection()) else ()
        return {(row.kind, row.lesson): json.loads(row.content)["told"] for row in rows}

    def tell(self, kind: str, lesson: str, told: object) -> None:
        content = json.dumps({"format": ROW_FORMAT, "told": told})
        with self._transaction():
            add_tables(self._db)
            self._db.merge(ClassRow(kind=kind, lesson=lesson, content=content))

    def results(self) -> Iterator[tuple[str, Result]]:
        """Every result with its lesson's name, in the order in which they were first stored."""
        for lesson, content in self._db.query(EntryRow.lesson, EntryRow.content).order_by(
            text("rowid")
        ):
            yield lesson, Entry.loads(content).result

    def name_students(self, people: Mapping[str, Person]) -> None:
        """Fill in nbgrader's own fields for the students who are stored under those keys."""
        by_id = {student_id(key): person for key, person in people.items()}
        for student in self._db.query(api.Student):
            if person := by_id.get(student.id):
                describe_student(student, person)
        self._db.commit()  # Not one of the `changes`, since nothing is worked out from these.

    def result(self, lesson: str, student: str) -> Result | None:
        entry = self._entry(lesson, student)
        return entry.result if entry else None

    def fingerprint(self, lesson: Lesson, student: str) -> str:
        """The fingerprint of the student's result, or "" if any part of that result is missing."""
        result = self.result(lesson.name, student)
        if result is None:
            return ""
        path = self._space.autograded(student, lesson.name)
        is_written = path.exists() and not draft_of(path).exists()
        return result.fingerprint if is_written and self._notebook(lesson, student) else ""

    def commit(self, lesson: Lesson, result: Result, drawn: Lesson | None = None) -> None:
        """Put this result, scored on `drawn`, in the place of the student's earlier one."""
        with self._transaction():
            if drawn and drawn.is_personal:
                student, content = student_id(result.key), _content(drawn)
                self._db.merge(DrawRow(lesson=lesson.name, student=student, content=content))
            before = self._entry(lesson.name, result.key)
            entry = self._shelve(lesson, before) if before else Entry(result)
            earlier = before.result.causes if before else {}
            # A cause that the marker has already seen is not raised again, and one that is gone
            # is dropped.
            doubts = {
                exercise: doubt
                for exercise, doubt in entry.doubts.items()
                if doubt != earlier.get(exercise) or exercise in result.causes
            }
            doubts |= {e: cause for e, cause in result.causes.items() if cause != earlier.get(e)}
            self._store(lesson, replace(entry, result=result, doubts=doubts))

    def records(self, lesson: Lesson) -> list[Record]:
        """Every student's result as it stands, with the marks given by hand."""
        edition = self._db.get(LessonRow, lesson.name).edition
        records = [self._record(lesson, entry, edition) for entry in self._entries(lesson.name)]
        return sorted(records, key=lambda r: (r.person.student.casefold(), r.person.student))

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self.changes += 1
        try:
            yield
            self._db.commit()
        except BaseException:
            self._db.rollback()
            raise

    def _entry(self, lesson: str, student: str) -> Entry | None:
        row = self._db.get(EntryRow, (lesson, student_id(student)))
        return Entry.loads(row.content) if row else None

    def _entries(self, lesson: str) -> Iterator[Entry]:
        for (student,) in self._db.query(EntryRow.student).filter_by(lesson=lesson).all():
            yield Entry.loads(self._db.get(EntryRow, (lesson, student)).content)

    def _ids(self, lesson: Lesson) -> _Cells:
        if lesson.name not in self._cells:
            notebook = self._gradebook.find_notebook(lesson.name, lesson.name)
            self._cells[lesson.name] = _Cells(
                notebook.assignment_id,
                notebook.id,
                {cell.name: cell.id for cell in notebook.grade_cells},
                {cell.name: cell.id for cell in notebook.solution_cells},
            )
        return self._cells[lesson.name]

    def _notebook(self, lesson: Lesson, student: str) -> Any:
        """The student's SubmittedNotebook, if they have a score."""
        query = self._db.query(api.SubmittedNotebook).join(api.SubmittedAssignment)
        found = query.filter_by(
            assignment_id=self._ids(lesson).assignment, student_id=student_id(student)
        )
        return found.one_or_none()

    def _rows(self, lesson: Lesson, notebook: Any) -> Iterator[tuple[Task, Any, Any]]:
        """Each task with its Grade and Comment, which are added if they are missing."""
        cells = self._ids(lesson)
        grades = {grade.cell_id: grade for grade in notebook.grades}
        comments = {comment.cell_id: comment for comment in notebook.comments}
        for task in lesson.tasks.values():
            graded, answer = cells.graded[task.graded_cell], cells.answers[task.id]
            if graded not in grades:
                notebook.grades.append(grades.setdefault(graded, api.Grade(cell_id=graded)))
            if answer not in comments:
                notebook.comments.append(comments.setdefault(answer, api.Comment(cell_id=answer)))
            yield task, grades[graded], comments[answer]

    def _shelve(self, lesson: Lesson, entry: Entry) -> Entry:
        """The entry with every mark given by hand moved to its shelf, and only the open doubts."""
        notebook = self._notebook(lesson, entry.result.key)
        if notebook is None:
            return entry
        shelf, doubts = list(entry.shelf), {}
        for task, grade, comment in self._rows(lesson, notebook):
            given = (grade.manual_score, grade.extra_credit or None, comment.manual_comment or None)
            if any(part is not None for part in given):
                answer = entry.result.whole_answer(task.id)
                shelf.append(HandMark(task.id, answer, task.points, *given))
            if task.id in entry.doubts and grade.needs_manual_grade:
                doubts[task.id] = entry.doubts[task.id]
        return replace(entry, shelf=tuple(shelf), doubts=doubts)

    def _store(self, lesson: Lesson, entry: Entry) -> None:
        student = entry.result.key
        if entry.result.status != "failed":  # To nbgrader, a submission always has a score.
            notebook = self._notebook(lesson, student) or self._add_notebook(lesson, student)
            notebook.assignment.timestamp = timestamp(entry.result.delivery)
            entry = self._score(lesson, entry, notebook)
        row = EntryRow(lesson=lesson.name, student=student_id(student), content=entry.dumps())
        self._db.merge(row)

    def _add_notebook(self, lesson: Lesson, student: str) -> Any:
        known = self._db.merge(api.Student(id=student_id(student)))
        cells = self._ids(lesson)
        submission = api.SubmittedAssignment(assignment_id=cells.assignment, student_id=known.id)
        notebook = api.SubmittedNotebook(notebook_id=cells.notebook, assignment=submission)
        self._db.add(notebook)
        return notebook

    def _score(self, lesson: Lesson, entry: Entry, notebook: Any) -> Entry:
        """Set every grade, and take from the shelf the marks that belong to these answers."""
        result, shelf, doubts = entry.result, list(entry.shelf), {}
        for task, grade, comment in self._rows(lesson, notebook):
            answer = result.whole_answer(task.id)
            earlier = [mark for mark in shelf if mark.exercise == task.id]
            kept = next((mark for mark in earlier[::-1] if mark.is_for(task.id, answer)), None)
            shelf = [mark for mark in shelf if not mark.is_for(task.id, answer)]

            was, grade.auto_score = grade.auto_score, _automatic(task, result)
            grade.manual_score = kept.points if kept else None
            grade.extra_credit = kept.extra if kept else None
            comment.manual_comment = kept.comment if kept else None
            comment.auto_comment = None if answer else "No response."

            unchanged = task.id in entry.seen and same_answer(entry.seen[task.id], answer)
            doubt = (entry.doubts if unchanged else result.causes).get(task.id, "")
            if kept:
                doubt = _doubt_about(kept, task, was, grade.auto_score) or doubt
            elif earlier and not unchanged:
                lapsed = (
                    f"the answer has changed, so {earlier[-1]}, given by hand, no longer counts."
                )
                doubt = f"{lapsed} {doubt}".strip()
            if doubt:
                doubts[task.id] = doubt
            unmarked = grade.auto_score is None and grade.manual_score is None
            grade.needs_manual_grade = unmarked or bool(doubt)
        seen = {exercise: result.whole_answer(exercise) for exercise in lesson.tasks}
        return Entry(result, tuple(shelf), doubts, seen)

    def _record(self, lesson: Lesson, entry: Entry, edition: str) -> Record:
        result = entry.result
        record = Record(
            result.person, lesson.name, lesson.max_score, "failed", (), result.notes, result.late
        )
        record = replace(record, delivery=result.delivery, stored_as=result.stored_as)
        if result.status == "failed":
            held = ("Marks given by hand are kept for the next time that it can be graded.",)
            return replace(record, notes=result.notes + (held if entry.shelf else ()))
        notebook = self._notebook(lesson, result.key)
        if notebook is None:
            return replace(record, notes=("It was removed from the gradebook. Grade it again.",))

        setback = [result.setback] if result.setback else []
        marks, doubts = [], setback + ([_STALE] if result.edition != edition else [])
        for task, grade, comment in self._rows(lesson, notebook):
            points = grade.auto_score if grade.manual_score is None else grade.manual_score
            if points is not None:
                points += grade.extra_credit or 0
            verdict = None if task.written else result.verdicts.get(task.id, _NOT_RUN)
            by_hand = grade.manual_score is not None or bool(grade.extra_credit)
            remark = comment.manual_comment or ""
            marks.append(Mark(task.id, points, verdict, remark, by_hand, grade.auto_score))
            # Formgrader lowers this flag when a mark is given, or Resolve is pressed.
            if task.id in entry.doubts and grade.needs_manual_grade:
                doubts.append(f"{task.title}: {entry.doubts[task.id]}")
        status = "review" if doubts else result.status
        notes, shown = (*result.notes, *doubts), (*result.doubts, *setback)
        return replace(record, status=status, marks=tuple(marks), notes=notes, doubts=shown)


@contextmanager
def opened(space: Workspace) -> Iterator[Book]:
    """The folder's gradebook. A full disk, or any other fault of the file, is a CourseError."""
    try:
        with closing(Book(space)) as book:
            yield book
    except DatabaseError as error:
        raise unusable(space.database, error) from error


def _content(lesson: Lesson, **more: object) -> str:
    tasks = [vars(task) for task in lesson.tasks.values()]
    return json.dumps({"format": ROW_FORMAT, **more, "tasks": tasks})


def _tasks(content: Mapping[str, Any]) -> dict[str, Task]:
    return {task["id"]: Task(**task) for task in content["tasks"]}


def _automatic(task: Task, result: Result) -> float | None:
    if task.written:
        return None if result.answers.get(task.id) else 0.0
    return task.points if result.verdicts.get(task.id, _NOT_RUN).passed else 0.0


def _doubt_about(kept: HandMark, task: Task, was: float | None, now: float | None) -> str:
    """Why a mark that is kept may no longer be what the marker would give."""
    if kept.points is None:
        return ""
    if kept.out_of != task.points:
        return f"it is now worth {task.points:g}, and keeps {kept}, given by hand."
    if was == 0 and now and now > kept.points:
        return f"its check now passes, but it keeps {kept}, given by hand."
    return ""
