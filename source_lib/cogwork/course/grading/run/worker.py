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
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from cogwork import checks
from cogwork.checks import notebook
from cogwork.checks.keys import Data
from cogwork.checks.probing.probe import probe
from cogwork.checks.schema import Question, Seen
from cogwork.course.grading.limits import KEPT_OUTPUT, MIB, Limits
from cogwork.course.grading.run.names import Imports


class NoKeyboard(EOFError):
    """What `input()` raises."""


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


class _Result(DisplayHook):
    def write_output_prompt(self) -> None:
        pass


class _Shell(InteractiveShell):
    def showtraceback(self, *_: Any, **__: Any) -> None:
        """The reply has the error. IPython's own account of it is slow to make."""

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        pass

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "agg"


def _ignore(*_: Any, **__: Any) -> None:
    """Stands in for `check`, `nudge` and `checklist`, which need the key."""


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
        steps: Data = {"start": self.start, "run": self.run, "probe": self.probe}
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

    def start(self, limits: Data, confined: bool, files: Data, answers: list[str]) -> None:
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(base64.b64decode(content))
        self.output.limit = limits["output_mb"] * MIB
        _restrict(Limits(**limits), confined)

        config = Config()
        config.HistoryManager.enabled = False
        config.InteractiveShell.display_page = True
        self.shell = _Shell.instance(config=config, displayhook_class=_Result)
        self.shell.display_formatter.active_types = ["text/plain"]  # type: ignore[union-attr]
        self.names = self.shell.user_ns
        for names in (vars(checks), vars(notebook), self.names):
            names.update(check=_ignore, nudge=_ignore, checklist=_ignore)
        for names in (vars(builtins), self.names):
            names.update(exit=sys.exit, quit=sys.exit)
        builtins.input = getpass.getpass = _no_keyboard
        sys.path.append("")
        self.imports = Imports(self.names, answers)
        self.reply()

    def run(self, source: str, role: str) -> None:
        if role == "check":
            self.names["check"] = _ignore  # as the import in a test cell does
            self.imports.after_check()
            return self.reply()
        if role == "lesson":
            self.imports.before_lesson_cell()
        else:
            self.imports.before_student_cell(source)
        result = self.shell.run_cell(source, store_history=True)
        if role == "lesson":
            self.imports.after_lesson_cell(source)
        else:
            self.imports.after_student_cell()

        error = result.error_before_exec or result.error_in_exec
        if isinstance(error, MemoryError):
            return self.reply(fault="memory")
        halt = {SystemExit: "exit", NoKeyboard: "input"}.get(type(error))
        self.reply(output=self.output.kept, error=_describe(error) if error else "", halt=halt)

    def probe(self, questions: list[Question], unseen: bool) -> None:
        def look() -> list[Seen]:
            return [probe(question, self.names) for question in questions]

        self.imports.before_probe()
        if not unseen or sys.platform != "linux" or threading.active_count() > 1:
            return self.reply(seen=look())
        # In a copy of this process, no variable can keep unseen inputs for a later cell to print.
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            try:
                self.pid = os.getpid()
                with os.fdopen(writing, "w") as pipe:
                    json.dump(look(), pipe)
            finally:
                os._exit(0)
        os.close(writing)
        with os.fdopen(reading) as pipe:
            seen = pipe.read()
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if code or not seen:
            os._exit(128 - code if code < 0 else code)
        self.reply(seen=json.loads(seen))


def _describe(error: BaseException) -> str:
    try:
        text = str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        text = ""
    lines = [
        number
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == "__main__" and "<ipython" in frame.f_code.co_filename
    ]
    line = lines[0] if lines else getattr(error, "lineno", None)
    return f"{type(error).__name__}{f' in line {line}' if line else ''}: {text[:300]}".rstrip(": ")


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


if __name__ == "__main__":
    gc.freeze()
    gc.set_threshold(50_000)  # Imports make many objects and no garbage.
    _Worker().serve()
    os._exit(0)
