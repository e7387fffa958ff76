"""Which of a notebook's cells have to run. Those that only show something take most of the time."""

import ast
import re
from collections.abc import Callable
from functools import lru_cache

from nbformat import NotebookNode

from cogwork.course.authoring import masters
from cogwork.course.grading.rebuild.bindings import UNREADABLE, read_code

_ALGEBRA = {"diff", "doit", "expand", "factor", "simplify", "subs"}


def worth_running(
    cells: list[NotebookNode], is_students: Callable[[NotebookNode], bool]
) -> list[NotebookNode]:
    """All but the checklists, the tally, and those pictures and derivations that nothing needs."""
    mentioned = set(re.findall(r"\w+", " ".join(c.source for c in filter(is_students, cells))))
    kept: list[NotebookNode] = []
    wanted: set[str] = set()
    for cell in reversed(cells):
        code = read_code(cell.source)
        if not is_students(cell) and not code.sets & wanted:
            is_checklist = cell.source == masters.checklist_source(cell.id.rpartition("-")[0])
            is_picture = masters.DRAWING_TAGS.intersection(cell.metadata.get("tags", ()))
            is_derivation = _only_derives(cell.source) and not code.sets & mentioned
            if is_checklist or masters.is_aside(cell) or is_picture or is_derivation:
                continue
        wanted = wanted - code.sets | code.needs
        kept.append(cell)
    return kept[::-1]


@lru_cache(maxsize=512)
def _only_derives(source: str) -> bool:
    """Whether a cell works something out with SymPy, and can change nothing but its own names.

    >>> _only_derives("x = sp.solve(law.subs(n, 2))"), _only_derives("x = rng.normal(sp.pi)")
    (True, False)
    """
    try:
        tree = ast.parse(source)
    except UNREADABLE:
        return False
    calls = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    is_plain = all(isinstance(statement, ast.Assign | ast.Expr) for statement in tree.body)
    return (
        is_plain and bool(calls) and all(map(_is_algebra, calls)) and not read_code(source).alters
    )


def _is_algebra(function: ast.expr) -> bool:
    match function:
        case ast.Name("print") | ast.Attribute(value=ast.Name("sp")):
            return True
        case ast.Attribute(attr=method):
            return method in _ALGEBRA
    return False
