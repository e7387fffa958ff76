"""Search for the small edit that would make a wrong answer right, and say where it lies.

The student is told where to look, and never what to write.
"""

import ast
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations
from typing import cast

import numpy as np

from cogwork.checks.judging.comparing import Tolerance
from cogwork.checks.judging.composing import EXACT, flat
from cogwork.checks.judging.edits import Edit, Fault, applied, edits_of
from cogwork.checks.judging.judge import judge_part
from cogwork.checks.kinds import kind_of
from cogwork.checks.schema import KnownMistake, Part, Seen
from cogwork.checks.verdict import Status, Verdict

SECONDS = 1.0
MAX_PAIRED = 70
MAX_QUOTE = 70
# These bring in a new value, so there are many of them, and one may fit by chance.
_FREE = {Fault.NUMBER, Fault.NAME, Fault.FACTOR, Fault.TERM}
# Nor does it prove much that one of these turns an answer into a known mistake.
_LOOSE = {*_FREE, Fault.EXTRA}


class Search:
    """One wrong answer's search. `attempt` gives what the probe sees of an edited source."""

    def __init__(self, part: Part, source: str, attempt: Callable[[str], Seen]) -> None:
        self._part, self._source, self._attempt = part, source, attempt
        self._deadline = time.monotonic() + SECONDS
        self._has_numbers = kind_of(part).has_numbers
        self._right = flat(part["right"]) if self._has_numbers else np.zeros(0)
        self._tolerance = Tolerance(EXACT.relative, part["tolerance"]["absolute"])

    def verdict(
        self, numbers: Sequence[float], names: Sequence[str], settled: Collection[str]
    ) -> Verdict | None:
        """Where the answer goes wrong, if an edit or two mend it.

        `numbers` and `names` are what may have been meant. `settled` are answers already right.
        """
        if _is_bare_number(self._source):
            return None
        closed = _lines_setting(self._source, settled)
        edits = [e for e in edits_of(self._source, numbers, names) if e.line not in closed]
        repairs: list[Edit] = []
        halves: list[tuple[Edit, KnownMistake]] = []
        usable: list[Edit] = []
        for edit, seen in self._tried(edits):
            if repairs and edit.fault in _FREE and edit.fault is not repairs[0].fault:
                break
            if self._is_right(seen):
                repairs.append(edit)
            elif edit.fault not in _LOOSE and (mistake := self._mistake_in(seen)):
                halves.append((edit, mistake))
            elif "value" in seen and edit.fault not in _FREE:
                usable.append(edit)
        halves = [half for half in halves if half[0].fault is halves[0][0].fault]
        is_single = len({mistake["name"] for _, mistake in halves}) == 1
        # A missing factor would also make up for a known mistake, and say less about it.
        if halves and is_single and (not repairs or repairs[0].fault in (Fault.FACTOR, Fault.TERM)):
            return self._two(halves[0][1], self._place([edit for edit, _ in halves]))
        if repairs:
            return self._one(repairs)
        return self._pair(usable[:MAX_PAIRED])

    def _tried(self, edits: Sequence[Edit]) -> Iterator[tuple[Edit, Seen]]:
        for edit in edits:
            if time.monotonic() > self._deadline:
                return
            yield edit, self._attempt(applied(self._source, edit))

    def _is_right(self, seen: Seen) -> bool:
        if "value" not in seen:
            return False
        if self._has_numbers and not self._tolerance.agree(flat(seen["value"]), self._right):
            return False
        return judge_part(self._part, seen).passed

    def _mistake_in(self, seen: Seen) -> KnownMistake | None:
        if "value" not in seen:
            return None
        if not self._has_numbers:
            name = judge_part(self._part, seen).mistake
            return next((one for one in self._part["mistakes"] if one["name"] == name), None)
        got = flat(seen["value"])
        # Zero, or a round number, is too easily reached by chance.
        if not got.any() or (got.size == 1 and float(f"{got[0]:.2g}") == got[0]):
            return None
        known = self._part["mistakes"]
        return next((m for m in known if self._tolerance.agree(got, flat(m["value"]))), None)

    def _pair(self, edits: Sequence[Edit]) -> Verdict | None:
        for one, other in combinations(edits, 2):
            if time.monotonic() > self._deadline:
                break
            is_apart = one.end <= other.start or other.end <= one.start
            if is_apart and self._is_right(self._attempt(applied(self._source, one, other))):
                first, second = (self._place([edit]) for edit in (one, other))
                return self._said(f"has two slips.\n1. {first}\n2. {second}", one.fault)
        return None

    def _one(self, repairs: list[Edit]) -> Verdict:
        return self._said(f"is one change from right. {self._place(repairs)}", repairs[0].fault)

    def _two(self, mistake: KnownMistake, place: str) -> Verdict:
        name, hint = self._part["name"], mistake["hint"]
        message = f"`{name}` has two slips.\n1. {place}\n2. With that mended: {hint}"
        return Verdict(Status.WRONG, message, mistake["name"], hint, subject=name)

    def _said(self, text: str, fault: Fault) -> Verdict:
        name = self._part["name"]
        return Verdict(Status.WRONG, f"`{name}` {text}", fault.value[0], subject=name)

    def _place(self, edits: list[Edit]) -> str:
        """Where to look. Where several edits would do, it is no narrower than all of them."""
        lines = sorted({edit.line for edit in edits})
        faults = list(dict.fromkeys(edit.fault.value[1] for edit in edits))
        what = ", or ".join(faults[:2]) if len(faults) <= 2 else "one thing is wrong"
        if len(lines) > 1:
            return f"In line {' or '.join(map(str, lines[:3]))}, {what}."
        start, end = min(edit.start for edit in edits), max(edit.end for edit in edits)
        quote = " ".join(self._source[start:end].split())
        is_fit = len(quote) <= MAX_QUOTE and quote.count("(") == quote.count(")")
        where = f", at `{quote}`" if is_fit and "`" not in quote else ""
        return f"In line {lines[0]}{where}, {what}."


def _lines_setting(source: str, names: Collection[str]) -> set[int]:
    return {
        line
        for statement in ast.parse(source).body
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) in names
        for line in range(statement.lineno, cast(int, statement.end_lineno) + 1)
    }


def _is_bare_number(source: str) -> bool:
    """A result typed in from a calculator holds no trace of how it was worked out."""
    nodes = list(ast.walk(ast.parse(source)))
    return not any(isinstance(node, ast.BinOp | ast.Call | ast.FunctionDef) for node in nodes)
