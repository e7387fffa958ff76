"""What the source of an answer cell shows, and its value cannot."""

import ast
import re
from collections.abc import Iterator, Sequence

from cogwork.checks.probing.reading import DECIMAL_COMMA, Slip

CARET = "is written with `^`, which is not a power in Python. Write `x**2`."
NOT_SET = (
    "has no value: its cell stopped with an error, or set it back to `...`. Mend that cell and "
    "run it again."
)
STALE = "is still your earlier answer: its cell has a syntax error. Mend it and run it again."


def slip_in_source(name: str, cells: Sequence[str], is_set: bool) -> Slip | None:
    """The slip, if any, in the last of the cells run that sets `name`."""
    for source in reversed(cells):
        if name not in source:
            continue
        try:
            tree = ast.parse(source)
        except (SyntaxError, ValueError, RecursionError):
            if not re.search(rf"(?m)^(def\s+{name}\b|{name}\s*=)", source):
                continue
            if re.search(r"\d,0\d", source):
                return Slip("decimal comma", DECIMAL_COMMA)
            return Slip("error in cell", STALE if is_set else NOT_SET)
        settings = [node for node in _outside_functions(tree) if _sets(node, name)]
        if not settings:
            continue
        if all(map(_is_placeholder, settings)):
            return None
        if any(isinstance(node, ast.BitXor) for node in ast.walk(tree)):
            return Slip("^ for **", CARET)
        defines = any(isinstance(node, ast.FunctionDef) for node in settings)
        return None if is_set or defines else Slip("error in cell", NOT_SET)
    return None


def _outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.expr):
        for child in ast.iter_child_nodes(node):
            yield from _outside_functions(child)


def _sets(node: ast.AST, name: str) -> bool:
    if isinstance(node, ast.FunctionDef):
        return node.name == name
    targets = node.targets if isinstance(node, ast.Assign) else []
    names = [n for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)]
    return any(n.id == name and isinstance(n.ctx, ast.Store) for n in names)


def _is_placeholder(node: ast.AST) -> bool:
    return isinstance(node, ast.Assign) and any(
        isinstance(part, ast.Constant) and part.value is ... for part in ast.walk(node.value)
    )
