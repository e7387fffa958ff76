"""In the student's own notebook, look for the place where an unexplained answer goes wrong."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cogwork.checks.judging.findings import is_unexplained, listed
from cogwork.checks.judging.judge import judge_part
from cogwork.checks.judging.search import SECONDS, Search
from cogwork.checks.kinds import kind_of
from cogwork.checks.probing.probe import question
from cogwork.checks.probing.rerunning import answer_cell, rerun
from cogwork.checks.schema import ExerciseKey, Part, Seen
from cogwork.checks.verdict import Verdict


def searched(key: ExerciseKey, seen: list[Seen], namespace: Mapping[str, Any]) -> Verdict | None:
    """A closer verdict on the first wrong part, if edits of the student's cell can place it."""
    verdicts = [judge_part(part, one) for part, one in zip(key["parts"], seen, strict=True)]
    right = [p["name"] for p, verdict in zip(key["parts"], verdicts, strict=True) if verdict.passed]
    at = next((at for at, verdict in enumerate(verdicts) if is_unexplained(verdict)), None)
    if at is None or "tolerance" not in (part := key["parts"][at]):
        return None
    if (cell := answer_cell(part["name"], namespace)) is None:
        return None
    # Watching for forbidden calls is slow, and the answer made none.
    unwatched: Part = {**part, "ask": kind_of(part).ask_author(part["ask"])}
    ask = question(unwatched)

    def attempt(source: str) -> Seen:
        return rerun(ask, source, namespace)

    began = time.process_time()
    if attempt(cell.source).get("value") != seen[at]["value"]:
        return None  # The cell alone does not make the answer.
    if time.process_time() - began > SECONDS / 5:
        return None
    found = Search(part, cell.source, attempt).verdict(key.get("numbers", ()), cell.names, right)
    if found and right:
        return replace(found, message=f"Right so far: {listed(right)}.\n{found.message}")
    return found
