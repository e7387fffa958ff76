"""Keep the lesson's names from the student's, where both use one name for different things."""

import ast
import builtins
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from cogwork.course.grading.rebuild.bindings import ANY_NAME, UNREADABLE

_DELETED = object()


def _nodes(source: str) -> list[ast.AST]:
    lines = source.split("\n")
    no_magics = "\n".join(line for line in lines if not line.lstrip().startswith(("%", "!")))
    for text in (source, no_magics):
        try:
            return list(ast.walk(ast.parse(text)))
        except UNREADABLE:
            continue
    return []


def _imported(nodes: list[ast.AST]) -> set[str]:
    return {n.asname or n.name.partition(".")[0] for n in nodes if isinstance(n, ast.alias)}


def _assigned(nodes: list[ast.AST]) -> set[str]:
    defined = {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)}
    return defined | {
        n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is not ast.Load
    }


def _read(nodes: list[ast.AST]) -> set[str]:
    return {n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}


class Names:
    """Gives each cell the value that it means, where the student has taken a name of the lesson's.

    That is an import (`np = 18`), a built-in (`max = 3`), or any variable that a student's
    `from numpy import *` has swept away. The lesson's cells always get the lesson's value. The
    student's get the student's, unless they use it in a way that only the lesson's allows.
    """

    def __init__(self, namespace: dict[str, Any], answers: Collection[str]) -> None:
        self._namespace, self._answers = namespace, set(answers)
        self._lessons: dict[str, Any] = {}  # the lesson's value of each name that is guarded
        self._students: dict[str, Any] = {}  # the student's value, where they have taken one
        self._variables: set[str] = set()  # all that the lesson's cells have set
        self._since_check: list[str] = []
        self._built_in = vars(builtins).keys() - namespace.keys() - self._answers

    @contextmanager
    def for_lesson(self, source: str) -> Iterator[None]:
        namespace, nodes = self._namespace, _nodes(source)
        taken = self._built_in & namespace.keys() - self._variables
        set_aside = {name: namespace.pop(name) for name in taken}
        namespace.update(self._lessons)
        yield
        imported, assigned = _imported(nodes), _assigned(nodes)
        self._variables |= (imported | assigned) & namespace.keys()
        for name in assigned:  # The lesson has set it anew, for the student too.
            self._lessons.pop(name, None)
            self._students.pop(name, None)
        for name in (imported | self._lessons.keys()) & namespace.keys() - self._answers:
            self._lessons[name] = namespace[name]
        for name, value in self._students.items():
            if value is not _DELETED and not isinstance(self._lessons[name], ModuleType):
                namespace[name] = value
        namespace.update(set_aside | {n: namespace[n] for n in taken & namespace.keys()})

    @contextmanager
    def for_student(self, source: str) -> Iterator[None]:
        namespace, nodes = self._namespace, _nodes(source)
        self._since_check.append(source)
        for name in _read(nodes) & self._students.keys():
            value = self._students[name]
            unfit = value is _DELETED or any(_misuses(node, name, value) for node in nodes)
            namespace[name] = self._lessons[name] if unfit else value
        at_risk = self._variables - _assigned(nodes) if ANY_NAME in _imported(nodes) else set()
        before = {name: namespace[name] for name in at_risk & namespace.keys() - self._answers}
        yield
        swept = {name: value for name, value in before.items() if namespace.get(name) is not value}
        self._lessons = swept | self._lessons
        for name, original in self._lessons.items():
            if (value := namespace.get(name, _DELETED)) is not original:
                self._students[name] = value

    def before_probe(self) -> None:
        """A function may have been written before the name that it uses was taken."""
        if not self._students:
            return
        nodes = [node for source in self._since_check for node in _nodes(source)]
        for name in _read(nodes) & self._students.keys():
            if any(_misuses(node, name, self._students[name]) for node in nodes):
                self._namespace[name] = self._lessons[name]

    def after_check(self) -> None:
        self._since_check.clear()
        self._namespace.update(
            {name: value for name, value in self._lessons.items() if isinstance(value, ModuleType)}
        )


def _misuses(node: ast.AST, name: str, value: Any) -> bool:
    """Whether `node` would fail if `name` stood for `value`."""
    match node:
        case ast.Attribute(value=ast.Name(id=used), attr=attribute) if used == name:
            return attribute not in dir(value)
        case ast.Call(func=ast.Name(id=used)) if used == name:
            return not callable(value)
        case ast.BinOp(left, _, right) if name in (
            getattr(side, "id", "") for side in (left, right)
        ):
            return callable(value) and not hasattr(type(value), "__add__")
    return False
