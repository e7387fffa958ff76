"""IPython as the worker needs it: quiet, with no screen, and able to skip what cannot run here."""

import ast
import dis
import traceback
from types import CodeType
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from cogwork.checks.probing.calling import error_kinds
from cogwork.course.grading.rebuild.bindings import ANY_NAME
from cogwork.course.grading.run.causes import MACHINE_ERRORS

_INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")


class NoKeyboard(EOFError):
    """What `input()` raises."""


class Shell(InteractiveShell):
    """While `skipped` is a list, a cell goes on past a statement that this machine cannot run.

    The list gets the error, and the names that the statement was to set.
    """

    is_grading = True  # The checks read this, and let an answer outlive a later try that fails.
    skipped: list[tuple[BaseException, set[str]]] | None = None
    _unset: frozenset[str] = frozenset()

    async def run_code(
        self, code_obj: CodeType, result: Any = None, *, async_: bool = False
    ) -> Any:
        failed = await super().run_code(code_obj, result, async_=async_)
        error = result.error_in_exec if failed and result else None
        if error is None or self.skipped is None or not self._is_the_machines(error):
            return failed
        names = _stored_by(code_obj) or {ANY_NAME}
        self.skipped.append((error, names))
        self._unset |= names
        result.error_in_exec = None
        return False

    def _is_the_machines(self, error: BaseException) -> bool:
        if isinstance(error, NameError):
            return not self._unset.isdisjoint([error.name, ANY_NAME])
        return not MACHINE_ERRORS.isdisjoint(error_kinds(error))

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name not in _INSTALLERS:
            return super().run_line_magic(magic_name, line, _stack_depth + 1)
        return None

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """The reply has the error. IPython's own account of it is slow to make."""

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        pass

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "agg"


class _NoPrompt(DisplayHook):
    def write_output_prompt(self) -> None:
        pass


class _OneImportEach(ast.NodeTransformer):
    """Splits `import pandas, math`, so that a missing package does not take the other along."""

    def visit_Import(self, node: ast.Import) -> list[ast.Import]:
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]


def new_shell() -> Shell:
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.display_page = True
    shell = Shell.instance(config=config, displayhook_class=_NoPrompt)
    shell.display_formatter.active_types = ["text/plain"]  # type: ignore[union-attr]
    shell.ast_transformers.append(_OneImportEach())
    return shell


def describe(error: BaseException) -> str:
    """One line, as in "NameError in line 2: name 'mass' is not defined"."""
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


def _stored_by(code: CodeType) -> set[str]:
    steps = dis.get_instructions(code)
    return {step.argval for step in steps if step.opname in ("STORE_NAME", "STORE_GLOBAL")}
