"""Run cells as a notebook would, in variables that last for one attempt."""

import ast
import io
import linecache
import math
import re
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from cogwork.checks.probing.failures import Host, hosting
from cogwork.inpage.lesson import Step

MAX_PRINTED = 10_000  # characters
_CUT = f"\n… Only the first {MAX_PRINTED:,} characters are shown.\n"
_ELSEWHERE = "which this page does not have. Do without it, or download the lesson."
_PACKAGES = {
    "scipy": "SciPy",
    "matplotlib": "Matplotlib",
    "cogwork.figures": "Matplotlib",
    "control": "the package `control`",
    "IPython": "IPython",
}
_MAGIC = re.compile(r"\s*(?:\w+\s*=\s*)?[%!]|\s*\?|\s*[\w.]+\?+\s*$")


class Printed(io.StringIO):
    """Output, of which only the start is kept: a loop may print without end."""

    def write(self, text: str) -> int:
        if (room := MAX_PRINTED - self.tell()) >= 0:
            super().write(text[:room] + _CUT * (len(text) > room))
        return len(text)


class Shell:
    """One attempt's variables, and what it has printed."""

    def __init__(self) -> None:
        self.namespace: dict[str, Any] = {"__name__": "__main__", "_ih": []}
        self.host = Host(self.namespace, self.advice_on)
        self.printed = Printed()
        self.error = ""  # what stopped the reader's cell
        self.absent = {"display": "`display` belongs to notebooks. Here, use `print`."}  # by name

    def set_up(self, step: Step) -> None:
        """Run a step in silence. If it cannot run here, keep the reason for whoever needs it."""
        with redirect_stdout(Printed()), redirect_stderr(Printed()):
            error = self._run(step["source"], shows_last=False)
        if error is None or not step["sets"]:
            return
        self.namespace["_ih"].pop()
        if isinstance(error, ModuleNotFoundError):
            reason = f"needs {_package(error)}, {_ELSEWHERE}"
        elif isinstance(error, NameError) and error.name in self.absent:
            reason = self.absent[error.name].partition(" ")[2]
        else:
            reason = f"could not be made: the lesson's code stopped with {type(error).__name__}."
        for name in step["sets"]:
            self.namespace.pop(name, None)
            self.absent[name] = f"`{name}` {reason}"

    def run(self, source: str) -> None:
        """Run the reader's cell, and print the value of its last line."""
        if (error := self._run(source, shows_last=True)) is not None:
            self.error = "\n".join(filter(None, [self._described(error), self.advice_on(error)]))

    def output(self) -> str:
        """All that the reader's code printed, then its error."""
        return "\n".join(filter(None, [self.printed.getvalue().rstrip("\n"), self.error]))

    def advice_on(self, error: BaseException) -> str:
        """A sentence for an error that comes of being in a page, or "" for any other."""
        if isinstance(error, ModuleNotFoundError):
            return f"That needs {_package(error)}, {_ELSEWHERE}"
        if isinstance(error, NameError):
            return self.absent.get(error.name or "", "")
        if isinstance(error, EOFError):
            return "This page cannot ask for `input()`. Write the value in your code."
        if isinstance(error, SyntaxError) and _MAGIC.match(error.text or ""):
            return "Commands with `%`, `!` or `?` belong to notebooks. Here, write plain Python."
        return ""

    def _run(self, source: str, shows_last: bool) -> BaseException | None:
        history = self.namespace["_ih"]
        history.append(source)
        file = "<your answer>" if shows_last else f"<cell {len(history)}>"
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        try:
            cell = ast.parse(source, file)
            last = cell.body[-1] if cell.body and shows_last else None
            shown = None
            if isinstance(last, ast.Expr) and not source.rstrip().endswith(";"):
                shown = compile(ast.Expression(last.value), file, "eval")
                cell.body.pop()
            exec(compile(cell, file, "exec"), self.namespace)
            if shown and (value := eval(shown, self.namespace)) is not None:
                print(repr(value))
        except BaseException as error:  # The reader's code may raise anything, or call exit().
            self.host.record(source, error)
            return error
        return None

    def _described(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == "<your answer>"]
        if isinstance(error, SyntaxError) and not lines:
            lines, words = [error.lineno], error.msg
        else:
            words = str(error)
        where = f" in line {lines[-1]}" if lines and lines[-1] else ""
        return f"{type(error).__name__}{where}: {words[:500]}".removesuffix(": ")


def _package(error: ModuleNotFoundError) -> str:
    name = error.name or ""
    callers = (frame.f_globals for frame, _ in traceback.walk_tb(error.__traceback__))
    if any(caller.get("__package__") == "cogwork.figures" for caller in callers):
        name = "cogwork.figures"
    known = (title for top, title in _PACKAGES.items() if f"{name}.".startswith(f"{top}."))
    return next(known, f"the package `{name}`" if name else "a package")


@contextmanager
def fresh_shell(folder: Path) -> Iterator[Shell]:
    """A shell in the lesson's folder. What its cells do to Python's settings is undone after."""
    shell, stdin, path = Shell(), sys.stdin, sys.path
    # After a slip such as `np.pi = 3.14`, the page has no kernel that the reader could restart.
    libraries = [(m, dict(vars(m))) for m in (np, math, sys.modules.get("sympy")) if m]
    sys.stdin, sys.path = io.StringIO(), [*path, str(folder)]
    try:
        with (
            chdir(folder),
            redirect_stdout(shell.printed),
            redirect_stderr(shell.printed),
            warnings.catch_warnings(),
            np.errstate(),
            np.printoptions(),
            hosting(shell.host),
        ):
            yield shell
    finally:
        sys.stdin, sys.path = stdin, path
        for library, names in libraries:
            vars(library).update(names)
