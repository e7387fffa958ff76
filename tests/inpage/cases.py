"""For each exercise, the master's answer, and a wrong one with the notebook's verdict on it."""

import json
from collections import defaultdict
from functools import cache
from typing import NamedTuple
from unittest.mock import patch

from cogwork.checks.judging import search

from ..checks.seat import COURSE, seated

UNHURRIED = 60  # seconds for a search, so that a busy machine finds what an idle one does


class Case(NamedTuple):
    exercise: str
    kinds: set[str]
    right: str
    wrong: str
    verdict: dict[str, str]


@cache
def wrong_answers():
    path = COURSE.root / "tests/benchmarks/wrong_answers.jsonl"
    sources = defaultdict(list)
    for answer in map(json.loads, path.read_text("utf-8").splitlines()[1:]):
        sources[answer["exercise"]].append(answer["source"])
    return sources


def cases_of(lesson):
    with seated(lesson) as seat:
        return [_case(seat, exercise) for exercise in seat.solutions]


def _case(seat, exercise):
    """The wrong answer is a mistake that the author knows, if the benchmark has one."""
    parts = seat.keys[exercise]["parts"]
    hints = [mistake["hint"] for part in parts for mistake in part.get("mistakes", ())]
    wrong = None
    with patch.object(search, "SECONDS", 0):  # To choose one needs no search for its line.
        for source in wrong_answers()[exercise]:
            verdict = seat.attempt(exercise, source)
            is_known = any(hint in verdict["message"] for hint in hints)
            if verdict["status"] == "wrong" and (is_known or not wrong):
                wrong = source
                if is_known or not hints:
                    break
    with patch.object(search, "SECONDS", UNHURRIED):
        verdict = seat.attempt(exercise, wrong)
    kinds = {part["kind"] for part in parts}
    return Case(exercise, kinds, seat.solutions[exercise], wrong, verdict)
