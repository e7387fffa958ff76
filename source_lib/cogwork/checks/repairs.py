"""Look closer at an answer that is wrong for no known reason. It never changes what is earned."""

import time
from collections.abc import Collection
from functools import partial
from typing import Protocol

from cogwork.checks.judging import search
from cogwork.checks.judging.composing import EXACT, flat, is_firm
from cogwork.checks.judging.findings import is_unexplained
from cogwork.checks.judging.shrinking import simplest
from cogwork.checks.kinds import kind_of
from cogwork.checks.probing.probe import question
from cogwork.checks.probing.rerunning import Cell
from cogwork.checks.schema import ExerciseKey, Part, Question, Seen
from cogwork.checks.verdict import Verdict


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
    return "tolerance" in part and (is_unexplained(verdict) or not is_firm(part, seen, verdict))


def closer(
    bench: Bench, key: ExerciseKey, part: Part, seen: Seen, verdict: Verdict, right: Collection[str]
) -> Verdict:
    """A better verdict on a wrong part, if there is one. `right` names the parts that are right."""
    if not is_open(part, seen, verdict):
        return verdict
    if (cell := bench.cell(part["name"])) is None:
        return simplest(part, bench.probe) or verdict
    # Run again, a loop gets a time limit. It may never end on an input such as a step of zero.
    on_ladder = partial(bench.rerun, source=cell.source) if "while" in cell.source else bench.probe
    return _searched(bench, cell, key, part, seen, right) or simplest(part, on_ladder) or verdict


def _searched(
    bench: Bench, cell: Cell, key: ExerciseKey, part: Part, seen: Seen, right: Collection[str]
) -> Verdict | None:
    def attempt(asked: Part, source: str) -> Seen:
        # Watching for forbidden calls is slow, and the answer made none.
        unwatched: Part = {**asked, "ask": kind_of(asked).ask_author(asked["ask"])}
        return bench.rerun(question(unwatched), source)

    began = time.monotonic()
    if not _is_same(part, attempt(part, cell.source), seen):
        return None  # The cell alone does not make the answer.
    if time.monotonic() - began > search.SECONDS / 3:
        return None
    numbers = key.get("numbers", ())
    return search.Search(part, seen, attempt, numbers, cell.names, right).verdict(cell.source)


def _is_same(part: Part, again: Seen, seen: Seen) -> bool:
    if "value" not in again or not kind_of(part).has_numbers:
        return again.get("value") == seen["value"]
    return EXACT.agree(flat(again["value"]), flat(seen["value"]))
