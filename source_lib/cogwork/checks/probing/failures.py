"""Remember which cells of a student's notebook stopped with an error, and where."""

import linecache
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

RESTARTED = (
    "Python seems to have been restarted, which clears its variables. Click this cell, choose "
    "Run > Run All Above Selected Cell from the menu, then run this cell again."
)

_SET_UP_NAMES = ("np", "sp")
_SET_UP_IMPORT = re.compile(r"(?m)^(?:import|from) (?!cogwork\.checks)")
_NUMPY_ON_SYMBOL = re.compile(r"loop of ufunc .* of type (\w+) which has no callable (\w+) method")


@dataclass(frozen=True)
class Failure:
    """How the last run of a cell ended.

    `position` is the line and column at which it stopped, or (0, 0) if none of it ran.
    `left` has the value that each variable named in the cell had afterwards.
    """

    summary: str
    advice: str
    position: tuple[int, int]
    left: Mapping[str, Any]


@dataclass
class Host:
    """A shell other than IPython, such as the book's. It lists the cells run in `namespace["_ih"]`.

    `advice_on` says what to do about an error that comes of the host itself, or gives "".
    """

    namespace: Mapping[str, Any]
    advice_on: Callable[[BaseException], str]
    failures: dict[str, Failure] = field(default_factory=dict)  # by source

    def record(self, source: str, error: BaseException) -> None:
        """Remember that the cell with this source stopped with this error."""
        self.failures[source] = _failure(source, error, self.namespace)


_hosts: list[Host] = []
_failures: WeakKeyDictionary[Any, dict[str, Failure]] = WeakKeyDictionary()  # by shell and source


@contextmanager
def hosting(host: Host) -> Iterator[None]:
    """Within the block, take the host's variables as those that a student is working in."""
    _hosts.append(host)
    try:
        yield
    finally:
        _hosts.pop()


def _host_of(namespace: Mapping[str, Any]) -> Host | None:
    return next((host for host in _hosts if host.namespace is namespace), None)


def is_live(namespace: Mapping[str, Any]) -> bool:
    """Whether these are the variables of a notebook that a student is working in."""
    shell = students_shell()
    return bool(_host_of(namespace)) or (shell is not None and namespace is shell.user_ns)


def failure_of(source: str, namespace: Mapping[str, Any]) -> Failure | None:
    """The error, if any, that stopped the last run of the cell with this source."""
    if host := _host_of(namespace):
        return host.failures.get(source)
    if not is_live(namespace) or source == namespace["_ih"][-1]:  # The last cell is still running.
        return None
    return watch().get(source)


def is_set_up(namespace: Mapping[str, Any]) -> bool:
    """Whether a cell like a lesson's first, which imports its libraries, has run."""
    return any(map(_SET_UP_IMPORT.search, namespace.get("_ih", [])))


def advice_on(error: BaseException, namespace: Mapping[str, Any]) -> str:
    """What to do about an error whose own words would mislead a student, or "" for any other."""
    if (host := _host_of(namespace)) and (advice := host.advice_on(error)):
        return advice
    if isinstance(error, NameError) and error.name and is_live(namespace) and not host:
        return RESTARTED if error.name in _SET_UP_NAMES or not is_set_up(namespace) else ""
    if isinstance(error, TypeError) and (found := _NUMPY_ON_SYMBOL.match(str(error))):
        sympy, (kind, function) = sys.modules.get("sympy"), found.groups()
        twin = function.replace("arc", "a")
        if hasattr(sympy, kind) and hasattr(sympy, twin):
            return f"`np.{function}` takes only numbers. On a SymPy expression, use `sp.{twin}`."
    return ""


def watch() -> dict[str, Failure]:
    """Start to record failures, if that has not begun. Return those so far, by source."""
    if (shell := students_shell()) is None:
        return {}
    if shell not in _failures:
        _failures[shell] = {}
        _recall_last_error(shell)
        _after_cell(shell.last_execution_result)
        shell.events.register("post_run_cell", _after_cell)
    return _failures[shell]


def students_shell() -> Any:
    """IPython's shell, unless it is grading: there an answer outlives a later try that fails."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    is_grading = os.environ.get("NBGRADER_EXECUTION") or getattr(shell, "is_grading", False)
    return None if is_grading else shell


def _after_cell(result: Any) -> None:
    shell = students_shell()
    if shell is None or shell not in _failures or result is None or result.info is None:
        return
    history, typed = shell.history_manager, (result.info.raw_cell or "").rstrip("\n")
    cells = zip(reversed(history.input_hist_raw), reversed(history.input_hist_parsed), strict=False)
    source = next((parsed for raw, parsed in cells if raw == typed), "")
    error = result.error_before_exec or result.error_in_exec
    if error is None:
        _failures[shell].pop(source, None)
    else:
        _record(shell, source, error)


def _recall_last_error(shell: Any) -> None:
    """Record the last error from before the watch began, unless its cell was run again since."""
    error = getattr(sys, "last_value", None)
    if error is not None and (frame := _cell_frame(error, shell.user_ns)):
        source = "".join(linecache.getlines(frame.filename)).rstrip("\n")
        if shell.history_manager.input_hist_parsed.count(source) == 1:
            _record(shell, source, error)


def _record(shell: Any, source: str, error: BaseException) -> None:
    _failures[shell][source] = _failure(source, error, shell.user_ns)


def _failure(source: str, error: BaseException, namespace: Mapping[str, Any]) -> Failure:
    frame = _cell_frame(error, namespace)
    position = (frame.lineno or 0, frame.colno or 0) if frame else (0, 0)
    line = position[0] or getattr(error, "lineno", None)
    advice = advice_on(error, namespace)
    summary = type(error).__name__ + (f" in line {line}" if line else "")
    if isinstance(error, NameError) and error.name:
        summary += f", where `{error.name}` is not defined"
    left = {name: namespace.get(name, ...) for name in re.findall(r"\w+", source)}
    return Failure(summary, advice, position, left)


def _cell_frame(
    error: BaseException, namespace: Mapping[str, Any]
) -> traceback.FrameSummary | None:
    """The place in the cell itself, not in a function that it called, where the error came."""
    trace = error.__traceback__
    while trace is not None and trace.tb_frame.f_globals is not namespace:
        trace = trace.tb_next
    return traceback.extract_tb(trace, limit=1)[0] if trace else None


watch()
