"""What a cell's own text suggests about where it is wrong, and so which edits to try first."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

from cogwork.checks.judging.edits import Edit, Fault, edits_of, slips_of_pen
from cogwork.checks.judging.moves import moves_of

_COPY = re.compile(r"(\w+\.)?(array|copy|deepcopy|list)\(")


class Clues:
    """`numbers` and `names` are what may have been meant. `settled` are variables already right."""

    def __init__(
        self, numbers: Sequence[float], names: Sequence[str], settled: Collection[str]
    ) -> None:
        self._numbers, self._names, self._settled = numbers, names, settled

    def edits(self, source: str) -> list[Edit]:
        """The edits that are worth trying, the likeliest first."""
        closed = _lines_setting(source, self._settled)
        edits = [*edits_of(source, self._numbers, self._names), *moves_of(source)]
        alike: dict[tuple[Fault, float], list[Edit]] = defaultdict(list)
        for edit in edits:
            if edit.line not in closed and not _uncopies(source, edit):
                alike[edit.fault, self._promise(source, edit)].append(edit)
        # A kind of slip is as likely in a long cell as in a short one, so few edits go before many.
        order = sorted(alike, key=lambda kind: len(alike[kind]) / kind[1])
        return [edit for kind in order for edit in alike[kind]]

    def _promise(self, source: str, edit: Edit) -> float:
        """How often edits like this one are the repair, beside those of an ordinary kind."""
        if not edit.brings:
            only_adds = edit.fault is not Fault.SIGN and source[edit.start : edit.end] in edit.text
            return 0.3 if only_adds else 1
        if self.is_miscopy(source, edit) or _is_near_name(source, edit):
            return 2
        is_plain = edit.fault is not Fault.FACTOR or edit.text.endswith(f"* {edit.brings})")
        is_name = isinstance(edit.brings, str)
        return (1.5 if self.is_wanted(source, edit) else 0.6 + 0.3 * is_name) * (
            0.3 + 0.7 * is_plain
        )

    def is_wanted(self, source: str, edit: Edit) -> bool:
        """Whether the edit brings in a given number, or a variable, that the cell does not use."""
        is_given = isinstance(edit.brings, str) or edit.brings in self._numbers
        return bool(edit.brings) and is_given and edit.brings not in _used(source)

    def is_slip_of_pen(self, source: str, edit: Edit) -> bool:
        """Whether the edit moves a number's point, or swaps two of its digits."""
        is_number = edit.fault is Fault.NUMBER
        return is_number and edit.brings in set(slips_of_pen(_literal(source, edit)))

    def is_miscopy(self, source: str, edit: Edit) -> bool:
        """Whether the edit turns a number into an unused given one that looks like it."""
        return self.is_wanted(source, edit) and self.is_slip_of_pen(source, edit)

    def repeated_miscopies(self, source: str, edits: Sequence[Edit]) -> list[list[Edit]]:
        """For each number that may be miscopied alike in several places, the edit of each place."""
        alike: dict[tuple[float, object], list[Edit]] = defaultdict(list)
        for edit in edits:
            if self.is_miscopy(source, edit):
                alike[_literal(source, edit), edit.brings].append(edit)
        return [copies for copies in alike.values() if len(copies) > 1]


def has_working(code: ast.AST) -> bool:
    """A result typed in from a calculator holds no trace of how it was worked out."""
    return any(isinstance(node, ast.BinOp | ast.Call | ast.FunctionDef) for node in ast.walk(code))


def _literal(source: str, edit: Edit) -> float:
    return ast.literal_eval(source[edit.start : edit.end])


def _uncopies(source: str, edit: Edit) -> bool:
    """Without its copy, one array has two names, which would hide a slip between them."""
    return edit.fault is Fault.CALL and bool(_COPY.match(source, edit.start, edit.end))


def _is_near_name(source: str, edit: Edit) -> bool:
    """As `qd` is to `qdd`, or `m1` to `m2`."""
    old, new = source[edit.start : edit.end], str(edit.brings)
    is_one_off = len(old) == len(new) > 1 and sum(map(str.__ne__, old, new)) == 1
    return edit.fault is Fault.NAME and (is_one_off or old == new[:-1] or new == old[:-1])


@lru_cache(maxsize=8)
def _used(source: str) -> set[object]:
    """The numbers that the cell holds, and the names that it reads."""
    nodes = list(ast.walk(ast.parse(source)))
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    entries = {ast.unparse(node) for node in nodes if isinstance(node, ast.Subscript)}
    return {*names, *entries, *(node.value for node in nodes if isinstance(node, ast.Constant))}


def _lines_setting(source: str, names: Collection[str]) -> set[int]:
    """The lines that assign only to `names`, or to their entries."""
    return {
        line
        for statement in ast.walk(ast.parse(source))
        if isinstance(statement, ast.Assign)
        and ast.unparse(statement.targets[0]).partition("[")[0] in names
        for line in range(statement.lineno, (statement.end_lineno or 0) + 1)
    }
