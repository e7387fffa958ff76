"""Let the checks look closer at a wrong answer whose variables are in a worker."""

import json
from collections.abc import Collection
from typing import Any

from cogwork.checks import repairs
from cogwork.checks.probing.rerunning import MAX_SOURCE, Cell
from cogwork.checks.schema import ExerciseKey, Part, Question, Seen
from cogwork.checks.verdict import Verdict
from cogwork.course.grading.run.replay import Replay
from cogwork.course.grading.run.session import Fault

_MAX_REMEMBERED = 1000
_remembered: dict[int, Verdict] = {}  # A class makes the same slip many times.


class WorkerBench:
    """A `repairs.Bench`. What the worker says is untrusted, and can change no score."""

    def __init__(self, worker: Replay, key: ExerciseKey) -> None:
        self._worker, self._key = worker, key

    def closer(self, part: Part, seen: Seen, verdict: Verdict, right: Collection[str]) -> Verdict:
        """What `repairs.closer` finds, or the verdict as it was if the worker is no help."""
        if not repairs.is_open(part, seen, verdict):
            return verdict
        try:
            case = hash(json.dumps([part, seen, repr(self.cell(part["name"])), list(right)]))
            found = _remembered.get(case) or repairs.closer(
                self, self._key, part, seen, verdict, right
            )
        except (Fault, ArithmeticError, LookupError, SyntaxError, TypeError, ValueError):
            return verdict
        if len(_remembered) < _MAX_REMEMBERED:
            _remembered[case] = found
        return found

    def cell(self, name: str) -> Cell | None:
        match self._ask("cell", name):
            case [str(source), [*names]] if len(source) <= MAX_SOURCE:
                return Cell(source, tuple(name for name in map(str, names) if name.isidentifier()))
        return None

    def rerun(self, ask: Question, source: str) -> Seen:
        return {**self._ask("rerun", ask, source)}

    def probe(self, ask: Question) -> Seen:
        return {**self._ask("probe", ask)}

    def _ask(self, method: str, *arguments: Any) -> Any:
        return self._worker.ask({"do": "bench", "method": method, "arguments": arguments})["found"]
