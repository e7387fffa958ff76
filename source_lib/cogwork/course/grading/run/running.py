"""Run a rebuilt notebook cell by cell, and judge its answers outside the worker."""

import base64
import posixpath
from collections.abc import Mapping
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import Any, cast

from nbformat import NotebookNode

from cogwork.checks.judging.forms import judge_form
from cogwork.checks.judging.judge import judge, judge_unseen
from cogwork.checks.keys import Data
from cogwork.checks.probing.probe import question
from cogwork.checks.schema import ExerciseKey, FormExercise, UnseenKey
from cogwork.checks.verdict import Status, Verdict
from cogwork.course.grading.lesson import Lesson, Task
from cogwork.course.grading.limits import KEPT_OUTPUT
from cogwork.course.grading.model import Rebuilt, Run, Ungradable, is_added
from cogwork.course.grading.rebuild.bindings import ANY_NAME, read_code
from cogwork.course.grading.run.bench import WorkerBench
from cogwork.course.grading.run.causes import MACHINE_ERRORS, Causes
from cogwork.course.grading.run.needed import worth_running
from cogwork.course.grading.run.replay import OutOfTime, Replay
from cogwork.course.grading.run.runner import Runner
from cogwork.course.grading.run.session import Fault, printable

_HALTS = {
    "exit": "called `exit()`.",
    "input": "called `input()`, which nobody answers when a notebook is graded.",
}
_UNREACHED = Verdict(Status.SLIP, "Grading stopped before this exercise.", "not reached")


def run(runner: Runner, lesson: Lesson, rebuilt: Rebuilt) -> Run:
    """Raises Ungradable if the lesson cannot even begin, and CancelledError once stopped."""
    try:
        return _Running(runner, lesson, rebuilt).run()
    finally:
        if runner.stopped:  # Whatever came of a killed worker is no grade.
            raise CancelledError


class _Running:
    """One notebook's run, from its first cell to its last."""

    def __init__(self, runner: Runner, lesson: Lesson, rebuilt: Rebuilt) -> None:
        self.saved = rebuilt.saved
        self.worker = Replay(runner, _setting(lesson, rebuilt))
        # Shallow copies: only the outputs and counts are written to.
        self.notebook = NotebookNode(rebuilt.notebook)
        self.notebook.cells = [NotebookNode(cell) for cell in rebuilt.notebook.cells]
        self.tasks = {key: task for key, task in lesson.tasks.items() if not task.written}
        self.blank = {cell.id: cell.source for cell in lesson.blank.cells}
        self.count, self.student_has_run = 0, False
        self.verdicts: dict[str, Verdict] = {}
        self.stopped: dict[str, Verdict] = {}  # exercises that fail whatever their variables hold
        self.errors: dict[str, str] = {}  # the error in each exercise's own cell
        self.added_error = ""  # the error in a cell that the student added since the last check
        self.attempted: set[str] = set()
        self.unfinished: set[str] = set()  # exercises whose cell stopped at a `...` left in it
        self.spoilt = Causes()
        self.causes: dict[str, str] = {}
        self.notes: list[str] = []
        self.seen: dict[str, Any] = {}

    def run(self) -> Run:
        cells = [cell for cell in self.notebook.cells if cell.cell_type == "code"]
        for cell in cells:
            cell.update(outputs=[], execution_count=None)
        checks = {task.graded_cell: task for task in self.tasks.values()}
        doubts = self.worker.doubts
        try:
            for cell in worth_running(cells, self._is_students):
                if cell.id in checks and not is_added(cell):
                    self._check(checks[cell.id])
                else:
                    self._run_cell(cell)
        except OutOfTime as stop:
            doubts.append(str(stop))
        finally:
            self.worker.close()
        if missed := [exercise for exercise in self.tasks if exercise not in self.verdicts]:
            doubts.append(f"Not checked: {', '.join(missed)}.")
        verdicts = {key: self.verdicts.get(key, _UNREACHED) for key in self.tasks}
        notes = tuple(dict.fromkeys(self.notes))
        raised = set(self.errors)
        return Run(self.notebook, verdicts, notes, tuple(doubts), self.causes, raised, self.seen)

    def _is_students(self, cell: NotebookNode) -> bool:
        return is_added(cell) or cell.id in self.tasks

    def _run_cell(self, cell: NotebookNode) -> None:
        theirs = self._is_students(cell)
        if cell.id in self.tasks and cell.source != self.blank[cell.id]:
            self.attempted.add(cell.id)
        self.student_has_run |= theirs
        request = {"do": "run", "source": cell.source, "role": "student" if theirs else "lesson"}
        try:
            reply = self.worker.run(request)
        except Fault as fault:
            return self._lost(cell, fault)
        cell.execution_count = self.count = self.count + 1
        if output := printable(reply.get("output"), KEPT_OUTPUT):
            cell.outputs.append(NotebookNode(output_type="stream", name="stdout", text=output))

        unset = self._skipped(cell, reply.get("skipped"))
        if (halt := printable(reply.get("halt"))) in _HALTS:
            self._stopped(cell, Fault(halt, _HALTS[halt]))
        if error := printable(reply.get("error")):
            text = f"stopped with {error}"
            self._failed(cell, text)
            if reply.get("placeholder"):
                self.unfinished.add(cell.id)
            if not theirs or cell.id in self.saved.finished:
                unset = self._all_names(cell, text) | unset
        self.spoilt.ran(cell.source, unset)

    def _skipped(self, cell: NotebookNode, skipped: Any) -> dict[str, str]:
        """Note the statements that this machine could not run. Return the names left unset."""
        unset: dict[str, str] = {}
        match skipped:
            case [[first, _], *_]:
                text = f"has a line that cannot run here, and was skipped ({printable(first)})."
                self.notes.append(f"{self._name(cell)} {text}")
                _show_error(cell, f"This cell {text}")
        for statement in skipped if isinstance(skipped, list) else ():
            match statement:
                case [str(error), [*names]] if cell.id not in self.saved.failed:
                    cause = f"{self._name(cell)} could not run here ({printable(error)})."
                    unset = dict.fromkeys(map(printable, names), cause) | unset
        return unset

    def _lost(self, cell: NotebookNode, fault: Fault) -> None:
        """The cell killed its worker, or passed a limit, so nothing that it set is left."""
        self._stopped(cell, fault)
        if fault.name != "exit" and cell.id not in self.saved.failed:
            self.spoilt.ran(cell.source, self._all_names(cell, fault.text))

    def _stopped(self, cell: NotebookNode, fault: Fault) -> None:
        self._failed(cell, fault.text)
        if self._is_students(cell):
            self.notes.append(f"{self._name(cell)} {fault.text}")
        if cell.id in self.tasks:
            self.stopped[cell.id] = Verdict(Status.SLIP, "", fault.name)
            self.errors[cell.id] = f"Your cell {fault.text}"
            if fault.name != "exit" and cell.id not in self.saved.failed:
                self.causes[cell.id] = f"{self._name(cell)} {fault.text}"

    def _failed(self, cell: NotebookNode, text: str) -> None:
        _show_error(cell, f"This cell {text}")
        if is_added(cell):
            self.added_error = f"A cell that you added above {text}"
        elif cell.id in self.attempted:
            self.errors.setdefault(cell.id, f"Your cell {text}")
        elif cell.id not in self.tasks:
            if not self.student_has_run:
                self.worker.require_time()  # A deadline is no fault of the lesson's.
                raise Ungradable(f"{self._name(cell)} {text} No code of the student's had run.")
            self.notes.append(f"{self._name(cell)} {text}")

    def _all_names(self, cell: NotebookNode, text: str) -> dict[str, str]:
        code = read_code(cell.source)
        names = code.sets | code.alters or {ANY_NAME}
        return dict.fromkeys(sorted(names), f"{self._name(cell)} {text}")

    def _name(self, cell: NotebookNode) -> str:
        if is_added(cell):
            return "An added cell"
        return ("The answer to " if cell.id in self.tasks else "The lesson's own cell ") + cell.id

    def _check(self, task: Task) -> None:
        verdict = self.stopped.get(task.id) or self._judge(task)
        error, failed = self.errors.get(task.id, ""), not verdict.accepted
        if error and verdict.status is Status.UNTRIED and task.id not in self.unfinished:
            verdict = Verdict(Status.SLIP, "", "error in cell")
        names = (part["name"] for part in task.key["parts"])
        if failed and task.id in self.attempted and (cause := self.spoilt.of(names)):
            self.causes.setdefault(task.id, cause)
        lines = [verdict.message, error, self.added_error if failed else ""]
        message = printable("\n".join(filter(None, lines)), KEPT_OUTPUT)
        self.verdicts[task.id], self.added_error = replace(verdict, message=message), ""
        try:
            self.worker.run({"do": "run", "source": "", "role": "check"})
        except Fault as fault:
            self.worker.doubts.append(f"After {task.id}, something left running {fault.text}")

    def _judge(self, task: Task) -> Verdict:
        try:
            seen = self.seen[task.id] = self._probe(task.key, unseen=False)
            if task.key.get("form_only"):
                verdict = judge_form(cast(FormExercise, task.key), seen)
            else:
                verdict = judge(task.key, seen, WorkerBench(self.worker, task.key).closer)
            if verdict.passed and task.unseen:
                hidden = judge_unseen(task.unseen, self._probe(task.unseen, unseen=True))
                return verdict if hidden.passed else hidden
        except Fault as fault:
            self.notes.append(note := f"When checked, the answer to {task.id} {fault.text}")
            if fault.name != "exit":
                self.causes[task.id] = note
            return Verdict(Status.SLIP, f"When checked, your answer {fault.text}", fault.name)
        if not verdict.accepted and (errors := _errors_in(seen)):
            self.errors.setdefault(task.id, "")
            if errors & MACHINE_ERRORS:
                self.causes[task.id] = "The function needs something that is not here."
            elif "NameError" in errors and (cause := self.spoilt.first()):
                self.causes[task.id] = cause
        return verdict

    def _probe(self, key: ExerciseKey | UnseenKey, unseen: bool) -> Any:
        questions = [question(part) for part in key["parts"]]
        request = {"do": "probe", "questions": questions, "unseen": unseen}
        return self.worker.ask(request).get("seen")


def _errors_in(seen: Any) -> set[str]:
    """The kinds of error that a student's functions raised when they were probed."""
    kinds: set[str] = set()
    for one in seen if isinstance(seen, list) else ():
        match one:
            case {"slip": {"error": [*names]}}:
                kinds.update(map(printable, names))
    return kinds


def _setting(lesson: Lesson, rebuilt: Rebuilt) -> Data:
    """What a worker needs first. Its folders are laid out as in a student's copy of the course."""
    folder = f"work/{lesson.name}"

    def placed(files: Mapping[str, bytes]) -> dict[str, str]:
        return {
            posixpath.normpath(f"{folder}/{name}"): base64.b64encode(content).decode()
            for name, content in files.items()
        }

    return {
        "folder": folder,
        "files": placed(lesson.files),
        "own_files": placed(rebuilt.own_files),
        "answers": [part["name"] for task in lesson.tasks.values() for part in task.key["parts"]],
    }


def _show_error(cell: NotebookNode, text: str) -> None:
    output = NotebookNode(output_type="error", ename="NotPassed", evalue=text, traceback=[text])
    cell.outputs.append(output)
