"""Look closer at an answer that is wrong for no known reason. It never changes what is earned."""

import ast
import time
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Protocol

from cogwork.checks.judging import search as searching
from cogwork.checks.judging.clues import has_working
from cogwork.checks.judging.composing import EXACT, flat, is_firm, needs_working
from cogwork.checks.judging.findings import is_unexplained
from cogwork.checks.judging.shrinking import simplest
from cogwork.checks.kinds import kind_of
from cogwork.checks.probing.probe import question
from cogwork.checks.probing.rerunning import Cell
from cogwork.checks.probing.tracing import feeding
from cogwork.checks.schema import ExerciseKey, Part, Question, Seen
from cogwork.checks.verdict import Verdict

_UNSURE = (
    "Your number alone cannot show where it went wrong: another slip might give it too. "
    "See whether this fits your working:"
)


class Bench(Protocol):
    """Where the student's variables are: this process, or a grader's worker."""

    def cell(self, name: str) -> Cell | None:
        """The cell that sets `name`, if it is safe to run again."""

    def rerun(self, ask: Question, source: str) -> Seen:
        """What a probe would see if that cell were `source`."""

    def probe(self, ask: Question) -> Seen:
        """What a probe sees now."""


def is_open(part: Part, seen: Seen, verdict: Verdict) -> bool:
    """Whether a closer look may better a verdict of wrong."""
    return "tolerance" in part and (
        _is_worth_a_search(part, seen, verdict) or needs_working(part, seen, verdict)
    )


def _is_worth_a_search(part: Part, seen: Seen, verdict: Verdict) -> bool:
    return verdict.slips > 1 or not is_firm(part, seen, verdict) or is_unexplained(verdict)


def closer(
    bench: Bench, key: ExerciseKey, part: Part, seen: Seen, verdict: Verdict, right: Collection[str]
) -> Verdict:
    """A better verdict on a wrong part, if there is one. `right` names the parts that are right."""
    if not is_open(part, seen, verdict):
        return verdict
    cell = bench.cell(part["name"])
    if not _is_worth_a_search(part, seen, verdict):
        return _hedged(verdict) if cell and _is_typed_in(part["name"], cell) else verdict
    if cell and (search := _search(bench, cell, key, part, seen, right)):
        look = search.verdict if is_unexplained(verdict) else search.simpler
        if found := look(cell.source):
            return found
    if not is_firm(part, seen, verdict):
        return _hedged(verdict)
    if not is_unexplained(verdict):
        return verdict
    # Run again, a loop gets a time limit. It may never end on an input such as a step of zero.
    if cell and "while" in cell.source:
        return simplest(part, partial(bench.rerun, source=cell.source)) or verdict
    return simplest(part, bench.probe) or verdict


def _is_typed_in(name: str, cell: Cell) -> bool:
    """The working of the cell's other answers is no evidence about this one."""
    return not any(map(has_working, feeding(ast.parse(cell.source), name)))


def _hedged(verdict: Verdict) -> Verdict:
    return replace(verdict, message=f"{_UNSURE}\n{verdict.message}")


def _search(
    bench: Bench, cell: Cell, key: ExerciseKey, part: Part, seen: Seen, right: Collection[str]
) -> searching.Search | None:
    def attempt(asked: Part, source: str) -> Seen:
        # Watching for forbidden calls is slow, and the answer made none.
        unwatched: Part = {**asked, "ask": kind_of(asked).ask_author(asked["ask"])}
        return bench.rerun(question(unwatched), source)

    began = time.monotonic()
    if not _is_same(part, attempt(part, cell.source), seen):
        return None  # The cell alone does not make the answer.
    if time.monotonic() - began > searching.SECONDS / 3:
        return None
    return searching.Search(part, seen, attempt, key.get("numbers", ()), cell.names, right)


def _is_same(part: Part, again: Seen, seen: Seen) -> bool:
    if "value" not in again or not kind_of(part).has_numbers:
        return again.get("value") == seen["value"]
    return EXACT.agree(flat(again["value"]), flat(seen["value"]))
