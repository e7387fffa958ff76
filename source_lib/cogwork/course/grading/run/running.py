"""Run a rebuilt notebook in a worker, cell by cell, and judge its answers outside that worker."""

import base64
import re
import threading
from collections.abc import Iterable
from concurrent.futures import CancelledError
from copy import deepcopy
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output

from cogwork.checks.judging.judge import judge, judge_unseen
from cogwork.checks.keys import Data
from cogwork.checks.probing.probe import question
from cogwork.checks.schema import ExerciseKey, UnseenKey
from cogwork.checks.verdict import Status, Verdict
from cogwork.course.authoring import masters
from cogwork.course.files import course_files
from cogwork.course.grading.lesson import Lesson, Task
from cogwork.course.grading.limits import KEPT_OUTPUT, Limits
from cogwork.course.grading.model import ADDED, Run, Ungradable
from cogwork.course.grading.run.names import bound_and_read
from cogwork.course.grading.run.sandbox import Sandbox
from cogwork.course.grading.run.session import Fault, Session
from cogwork.course.terminal import CONTROL

_START_SECONDS = 120
_HALTS = {
    "exit": "called `exit()`.",
    "input": "called `input()`, which nobody answers when a notebook is graded.",
}
_UNPRINTABLE = re.compile(rf"\x1b\[[\d;]*m|{CONTROL.pattern}|[\ud800-\udfff]")


class Runner:
    """Runs a lesson's submissions, each in a fresh process. Several threads may share one.

    `unconfined` is "" if there is a sandbox, and else says why not. The course and the home
    folder are always hidden; `hidden` adds to them.
    """

    def __init__(
        self, lesson: Lesson, limits: Limits | None = None, hidden: Iterable[Path] = ()
    ) -> None:
        self.lesson, self.limits = lesson, limits or Limits()
        solutions = lesson.folder.parent
        self._sandbox = Sandbox(self.limits, [*hidden, lesson.folder, solutions, solutions.parent])
        self.unconfined = self._sandbox.unconfined
        self._greeting = {
            "do": "start",
            "limits": asdict(self.limits),
            "confined": not self.unconfined,
            "files": _pictures_and_data(lesson.folder),
            "answers": [p["name"] for task in lesson.tasks.values() for p in task.key["parts"]],
        }
        self._lock, self._stopped = threading.Lock(), False
        self._sessions: set[Session] = set()

    def run(self, notebook: NotebookNode) -> Run:
        """Raises Ungradable if the lesson cannot even begin, and CancelledError after `stop`."""
        try:
            return _Grading(self, deepcopy(notebook)).run()
        finally:
            if self._stopped:  # Whatever came of a killed worker is no grade.
                raise CancelledError

    def stop(self) -> None:
        """Kill every worker, and start no more."""
        with self._lock:
            self._stopped = True
            for session in self._sessions:
                session.kill()

    def _open(self) -> Session:
        with self._lock:
            if self._stopped:
                raise CancelledError
            try:
                session = Session(self._sandbox, self.limits)
            except OSError as error:
                raise Ungradable(f"Python could not be started ({error}). Grade again.") from None
            self._sessions.add(session)
        try:
            session.ask(self._greeting, _START_SECONDS, audit=True)
        except BaseException as error:
            self._close(session)
            if not isinstance(error, Fault):
                raise
            said = _text(session.last_words.decode(errors="replace")).strip().rpartition("\n")[2]
            cause = said or f"it {error.text}"
            raise Ungradable(f"Python could not be started ({cause}). Grade again.") from None
        return session

    def _close(self, session: Session) -> None:
        session.close()
        with self._lock:
            self._sessions.discard(session)


class _OutOfTime(Exception):
    """The submission has used all its time."""


class _Grading:
    """One notebook's way through as many workers as it takes."""

    def __init__(self, runner: Runner, notebook: NotebookNode) -> None:
        self.runner, self.limits, self.notebook = runner, runner.limits, notebook
        self.tasks = {key: task for key, task in runner.lesson.tasks.items() if not task.written}
        self.blank = {cell.id: cell.source for cell in runner.lesson.blank.cells}
        self.session: Session | None = None
        self.spent = 0.0  # by workers that are gone
        self.history: list[Data] = []  # what a new worker must run to catch up
        self.verdicts: dict[str, Verdict] = {}
        self.stopped: dict[str, Verdict] = {}  # exercises that fail whatever their variables hold
        self.errors: dict[str, str] = {}
        self.added_trouble = ""  # in the student's own cells, since the last check
        self.notes: list[str] = []
        self.review = False

    def run(self) -> Run:
        cells = [cell for cell in self.notebook.cells if cell.cell_type == "code"]
        for cell in cells:
            cell.update(outputs=[], execution_count=None)
        checks = {task.graded_cell: task for task in self.tasks.values()}
        try:
            for cell in self._worth_running(cells):
                if cell.id in checks and not _is_added(cell):
                    self._check(checks[cell.id], cell)
                else:
                    self._run_cell(cell)
        except _OutOfTime:
            self._doubt(f"The notebook was stopped after {self.limits.total_seconds:g} s in all.")
        finally:
            self._close()
        if missed := [exercise for exercise in self.tasks if exercise not in self.verdicts]:
            self._doubt(f"Not checked: {', '.join(missed)}.")
        unreached = Verdict(Status.SLIP, "Grading stopped before this exercise.", "not reached")
        verdicts = {key: self.verdicts.get(key, unreached) for key in self.tasks}
        return Run(self.notebook, verdicts, tuple(dict.fromkeys(self.notes)), self.review)

    def _is_students(self, cell: NotebookNode) -> bool:
        return _is_added(cell) or cell.id in self.tasks

    def _worth_running(self, cells: list[NotebookNode]) -> list[NotebookNode]:
        """All but the lesson's checklists, and those pictures whose variables no student reads."""
        kept: list[NotebookNode] = []
        wanted: set[str] = set()
        for cell in reversed(cells):
            theirs, (bound, read) = self._is_students(cell), bound_and_read(cell.source)
            checklist = masters.checklist_source(cell.id.removesuffix("-checklist"))
            picture = masters.DRAWING_TAGS.intersection(cell.metadata.get("tags", ()))
            if not theirs and (cell.source == checklist or (picture and not bound & wanted)):
                continue
            wanted = (wanted | read if theirs else wanted) - bound
            kept.append(cell)
        return kept[::-1]

    def _run_cell(self, cell: NotebookNode) -> None:
        theirs = self._is_students(cell)
        request = {"do": "run", "source": cell.source, "role": "student" if theirs else "lesson"}
        try:
            reply = self._ask(request, audit=theirs)
        except Fault as fault:
            return self._failed(cell, fault)
        self.history.append(request)
        cell.execution_count = len(self.history)
        if output := _text(reply.get("output"), KEPT_OUTPUT):
            cell.outputs.append(new_output("stream", name="stdout", text=output))
        if (halt := _text(reply.get("halt"))) in _HALTS:
            self._failed(cell, Fault(halt, _HALTS[halt]))
        elif error := _text(reply.get("error")):
            self._failed(cell, Fault("error in cell", f"stopped with {error}"), fatal=False)

    def _failed(self, cell: NotebookNode, fault: Fault, fatal: bool = True) -> None:
        """After an ordinary error, which is not `fatal`, the variables set so far still count."""
        _show_error(cell, f"This cell {fault.text}")
        if _is_added(cell):
            self.added_trouble = f"A cell that you added above {fault.text}"
            if fatal:
                self.notes.append(f"An added cell {fault.text}")
        elif cell.id not in self.tasks:
            text = f"The lesson's own cell {cell.id} {fault.text}"
            if all(request["role"] == "lesson" for request in self.history):
                raise Ungradable(f"{text} No code of the student's had run.")
            self._doubt(text)
        elif fatal:
            self.stopped[cell.id] = Verdict(Status.SLIP, f"Your cell {fault.text}", fault.name)
            self.notes.append(f"The answer to {cell.id} {fault.text}")
        elif cell.source != self.blank[cell.id]:
            self.errors[cell.id] = f"Your cell {fault.text}"

    def _check(self, task: Task, cell: NotebookNode) -> None:
        verdict = self.stopped.get(task.id) or self._judge(task)
        trouble = [self.errors.get(task.id, ""), "" if verdict.passed else self.added_trouble]
        if trouble[0] and verdict.status is Status.UNTRIED and "'ellipsis'" not in trouble[0]:
            verdict = Verdict(Status.SLIP, "", "error in cell")
        message = "\n".join(filter(None, [verdict.message, *trouble]))
        verdict = replace(verdict, message=_text(message, KEPT_OUTPUT))
        self.verdicts[task.id], self.added_trouble = verdict, ""
        if verdict.passed:
            cell.outputs.append(new_output("stream", name="stdout", text=verdict.text()))
        else:
            _show_error(cell, verdict.text())

        request = {"do": "run", "source": "", "role": "check"}
        if self.session:
            try:
                self._ask(request)
            except Fault as fault:
                self._doubt(f"After {task.id}, something left running {fault.text}")
        self.history.append(request)

    def _judge(self, task: Task) -> Verdict:
        def seen(key: ExerciseKey | UnseenKey, unseen: bool) -> Any:
            questions = [question(part) for part in key["parts"]]
            request = {"do": "probe", "questions": questions, "unseen": unseen}
            return self._ask(request, audit=key["parts"][0]["kind"] == "function").get("seen")

        try:
            verdict = judge(task.key, seen(task.key, unseen=False))
            if verdict.passed and task.unseen:
                hidden = judge_unseen(task.unseen, seen(task.unseen, unseen=True))
                return verdict if hidden.passed else hidden
            return verdict
        except Fault as fault:
            self.notes.append(f"When checked, the answer to {task.id} {fault.text}")
            return Verdict(Status.SLIP, f"When checked, your answer {fault.text}", fault.name)

    def _ask(self, request: Data, audit: bool = False) -> Data:
        while self.session is None:
            self._catch_up()
        return self._send(self.session, request, audit)

    def _catch_up(self) -> None:
        """Start a worker and run again the cells that ended, less any that now does not."""
        self._require_time()
        self.session = session = self.runner._open()
        for index, request in enumerate(self.history):
            try:
                self._send(session, request, audit=False)
            except Fault as fault:
                self._doubt(f"When run a second time, a cell {fault.text}")
                del self.history[index]
                return

    def _send(self, session: Session, request: Data, audit: bool) -> Data:
        self._require_time()
        try:
            return session.ask(request, self.limits.cell_seconds, audit)
        except Fault as fault:
            self.review |= fault.doubtful
            self._close()
            raise

    def _require_time(self) -> None:
        if self.spent + (self.session.seconds if self.session else 0) > self.limits.total_seconds:
            raise _OutOfTime

    def _close(self) -> None:
        if self.session:
            self.spent += self.session.seconds
            self.runner._close(self.session)
            self.session = None

    def _doubt(self, note: str) -> None:
        self.notes.append(note)
        self.review = True


def _is_added(cell: NotebookNode) -> bool:
    return ADDED in cell.metadata.get("tags", ())


def _show_error(cell: NotebookNode, text: str) -> None:
    # nbgrader gives no points to a test cell that has an error among its outputs.
    cell.outputs.append(new_output("error", ename="NotPassed", evalue=text, traceback=[text]))


def _text(untrusted: Any, limit: int = 500) -> str:
    """Text from a worker, short and fit for a terminal or a file."""
    if not isinstance(untrusted, str):
        return ""
    return _UNPRINTABLE.sub("", untrusted[:limit]) + ("…" if len(untrusted) > limit else "")


def _pictures_and_data(folder: Path) -> dict[str, str]:
    return {
        name.as_posix(): base64.b64encode((folder / name).read_bytes()).decode()
        for name in course_files(folder)
        if name.suffix.lower() in masters.PICTURES_AND_DATA
    }
