"""Which names a cell binds and reads, and what to do when a student reuses an imported one.

This counts names in every scope, a function's too. `bindings` counts only what other cells see.
"""

import ast
from collections.abc import Collection
from types import ModuleType
from typing import Any

from cogwork.course.grading.rebuild.bindings import UNREADABLE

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


def bound_and_read(source: str) -> tuple[set[str], set[str]]:
    """The names that a cell binds, in any scope, and those that it reads.

    >>> bound_and_read("y = x")
    ({'y'}, {'x'})
    """
    nodes = _nodes(source)
    bound = _imported(nodes)
    read: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Name):
            (read if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            bound.add(node.name)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
    return bound, read


class Imports:
    """After `np = 18`, gives each cell the `np` that it means: the module, or the number."""

    def __init__(self, namespace: dict[str, Any], answers: Collection[str]) -> None:
        self._namespace, self._answers = namespace, set(answers)
        self._lessons: dict[str, Any] = {}
        self._students: dict[str, Any] = {}
        self._since_check: list[str] = []

    def before_lesson_cell(self) -> None:
        self._namespace.update(self._lessons)

    def after_lesson_cell(self, source: str) -> None:
        for name in (_imported(_nodes(source)) | self._lessons.keys()) - self._answers:
            if name in self._namespace:
                self._lessons[name] = self._namespace[name]
        for name, value in self._students.items():
            if value is not _DELETED and not isinstance(self._lessons[name], ModuleType):
                self._namespace[name] = value

    def before_student_cell(self, source: str) -> None:
        self._since_check.append(source)
        if not self._students:
            return
        nodes, (_, read) = _nodes(source), bound_and_read(source)
        for name in read & self._students.keys():
            value = self._students[name]
            unfit = value is _DELETED or any(_misuses(node, name, value) for node in nodes)
            self._namespace[name] = self._lessons[name] if unfit else value

    def after_student_cell(self) -> None:
        for name, original in self._lessons.items():
            if (value := self._namespace.get(name, _DELETED)) is not original:
                self._students[name] = value

    def before_probe(self) -> None:
        """A function may have been written before the name that it uses was taken."""
        for name, value in self._students.items():
            nodes = (node for source in self._since_check for node in _nodes(source))
            if any(_misuses(node, name, value) for node in nodes):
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
    return False
