"""The process in which a student's cells run. It never holds a key, and is never trusted.

It reads one JSON request a line, and writes one reply a line. Each submission pays for what is
imported here, so nbgrader and nbformat must stay out.
"""

import base64
import builtins
import gc
import getpass
import io
import json
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

from cogwork import checks
from cogwork.checks import notebook
from cogwork.checks.keys import Data
from cogwork.checks.probing.calling import is_placeholder
from cogwork.checks.probing.probe import probe
from cogwork.checks.schema import Question, Seen
from cogwork.course.grading.limits import KEPT_OUTPUT, MIB, Limits
from cogwork.course.grading.run.names import Names
from cogwork.course.grading.run.shell import NoKeyboard, describe, new_shell


class _Output(io.TextIOBase):
    """Keeps the start of what is printed, and calls `overflow` when there is too much."""

    encoding = "utf-8"

    def __init__(self, limit: int, overflow: Callable[[], None]) -> None:
        self.limit, self.overflow = limit, overflow
        self.kept, self.size = "", 0

    def write(self, text: str) -> int:
        self.kept += text[: KEPT_OUTPUT + 1 - len(self.kept)]
        self.size += len(text)
        if self.size > self.limit:
            self.overflow()
        return len(text)

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        pass

    def reconfigure(self, **_: Any) -> None:
        pass


def _ignore(*_: Any, **__: Any) -> None:
    """Stands in for `check`, `nudge`, `checklist` and `tally`, which need the key."""


def _no_keyboard(*_: Any, **__: Any) -> NoReturn:
    raise NoKeyboard("input() gets no answer when a notebook is graded")


class _Worker:
    def __init__(self) -> None:
        # The pipes move out of reach of print() and of child processes.
        self.requests, self.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.pid, self.request_id = os.getpid(), None
        self.output = _Output(MIB, self.overflow)

    def serve(self) -> None:
        steps = {name: getattr(self, name) for name in ("warm", "start", "run", "probe", "bench")}
        for line in self.requests:
            request = json.loads(line)
            self.request_id = request.pop("id")
            self.output.kept, self.output.size = "", 0
            sys.stdout = sys.stderr = self.output
            steps[request.pop("do")](**request)

    def reply(self, **reply: Any) -> None:
        if os.getpid() != self.pid:  # A cell has forked.
            os._exit(0)
        self.replies.write(json.dumps({"id": self.request_id, **reply}).encode() + b"\n")
        self.replies.flush()

    def overflow(self) -> None:
        self.reply(fault="output")
        os._exit(0)  # An exception could be caught.

    def warm(self) -> None:
        """Load, ahead of need, what nearly every lesson takes longest to load."""
        import_module("sympy")
        self.reply()

    def start(
        self,
        limits: Data,
        confined: bool,
        folder: str,
        files: Data,
        own_files: Data,
        answers: list[str],
    ) -> None:
        _lay_out(folder, files, own_files)
        self.output.limit = limits["output_mb"] * MIB
        _restrict(Limits(**limits), confined)

        self.shell = new_shell()
        self.namespace = self.shell.user_ns
        for names in (vars(checks), vars(notebook), self.namespace):
            names.update(check=_ignore, nudge=_ignore, checklist=_ignore, tally=_ignore)
        for names in (vars(builtins), self.namespace):
            names.update(exit=sys.exit, quit=sys.exit)
        builtins.input = getpass.getpass = _no_keyboard
        sys.path.append("")  # Last, so that the student's modules come after every installed one.
        self.names = Names(self.namespace, answers)
        self.reply()

    def run(self, source: str, role: str) -> None:
        if role == "check":
            self.namespace["check"] = _ignore  # as the import in a test cell does
            self.names.after_check()
            return self.reply()
        lessons = role == "lesson"
        self.shell.skipped = None if lessons else []
        with (self.names.for_lesson if lessons else self.names.for_student)(source):
            result = self.shell.run_cell(source, store_history=True)

        error = result.error_before_exec or result.error_in_exec
        if isinstance(error, MemoryError):
            return self.reply(fault="memory")
        skipped = self.shell.skipped or []
        asked = any(isinstance(failure, NoKeyboard) for failure, _ in skipped)
        exited = isinstance(error, SystemExit)
        self.reply(
            output=self.output.kept,
            skipped=[[describe(failure), sorted(names)] for failure, names in skipped],
            halt="exit" if exited else "input" if asked else "",
            error=describe(error) if error and not exited else "",
            placeholder=error is not None and is_placeholder(error),
        )

    def probe(self, questions: list[Question], unseen: bool) -> None:
        def look() -> list[Seen]:
            return [probe(question, self.namespace) for question in questions]

        self.names.before_probe()
        # In a copy of this process, no variable can keep unseen inputs for a later cell to print.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        self.reply(seen=(_in_a_copy(look) if unseen and can_fork else None) or look())

    def bench(self, method: str, arguments: list[Any]) -> None:
        from cogwork.checks.probing.rerunning import LocalBench

        self.reply(found=getattr(LocalBench(self.namespace), method)(*arguments))


def _in_a_copy(look: Callable[[], list[Seen]]) -> list[Seen] | None:
    """What `look` returns in a fork of this process, or None if the fork does not survive it."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            with os.fdopen(writing, "w") as pipe:
                json.dump(look(), pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        seen = pipe.read()
    _, status = os.waitpid(child, 0)
    return json.loads(seen) if seen and not status else None


def _lay_out(folder: str, files: Data, own_files: Data) -> None:
    """Write the files and enter the notebook's folder. The student's own replace nothing."""
    for name, content in files.items():
        _write(Path(name), content)
    for name, content in own_files.items():
        if not _hides_a_package(Path(name), Path(folder)):
            with suppress(OSError, ValueError):  # Its name is taken, or is not allowed here.
                _write(Path(name), content)
    Path(folder).mkdir(parents=True, exist_ok=True)
    os.chdir(folder)


def _write(path: Path, content: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(base64.b64decode(content))


def _hides_a_package(path: Path, folder: Path) -> bool:
    """Whether the file is, or lies in, a module named like one that is installed."""
    top = path.relative_to(folder if path.is_relative_to(folder) else folder.parent).parts[0]
    name = top.removesuffix(".py")
    return path.suffix == ".py" and name.isidentifier() and find_spec(name) is not None


def _restrict(limits: Limits, confined: bool) -> None:
    """Hard limits, for whatever grows faster than the grader looks."""
    if sys.platform == "win32":
        return
    import resource

    most = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: limits.scratch_mb * MIB}
    if sys.platform == "linux":
        most[resource.RLIMIT_DATA] = 2 * limits.memory_mb * MIB
    if confined:  # Outside, the instructor's other processes would count too.
        most[resource.RLIMIT_NPROC] = 4 * limits.processes
    for kind, value in most.items():
        with suppress(ValueError, OSError):  # It is lower already.
            resource.setrlimit(kind, (value, value))


def main() -> NoReturn:
    gc.freeze()
    gc.set_threshold(200_000)  # Imports make many objects and no garbage.
    gc.enable()
    _Worker().serve()
    os._exit(0)
