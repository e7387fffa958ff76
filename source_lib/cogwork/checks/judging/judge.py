"""Compare the key with what a probe saw, which may be anything: the student's process sent it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from cogwork.checks.judging.composing import two_slips
from cogwork.checks.judging.findings import (
    is_unexplained,
    safe_text,
    slipped,
    untried,
    wrong,
)
from cogwork.checks.kinds import kind_of
from cogwork.checks.probing.reading import Slip
from cogwork.checks.schema import ExerciseKey, Part, Seen, UnseenKey
from cogwork.checks.verdict import Status, Verdict

FAILS_UNSEEN = (
    "fails on unseen inputs",
    "is right on the practice inputs, but not on others. It must work for any input, from its "
    "arguments alone.",
)
# Given a wrong part, what was seen of it, its verdict and the parts that are right.
Closer = Callable[[Part, Seen, Verdict, list[str]], Verdict]


def judge(exercise: ExerciseKey, seen: Any, closer: Closer | None = None) -> Verdict:
    """The verdict on an exercise, given the list of what the probe saw of each part.

    `closer` may say more of the first part that is wrong.
    """
    verdicts = _judge_parts(exercise["parts"], seen)
    right = [part["name"] for part, verdict in verdicts if verdict.passed]
    if len(right) == len(verdicts):
        return Verdict(Status.PASSED, exercise["remark"])
    for at, (part, verdict) in enumerate(verdicts):
        if closer and verdict.status is Status.WRONG:
            with np.errstate(all="ignore"):
                verdict = closer(part, seen[at], verdict, right)
        if verdict.status in (Status.WRONG, Status.SLIP):
            message, subject = verdict.message, verdict.subject
            if len(verdicts) > 1 and not subject:
                message, subject = f"`{part['name']}`: {message}", part["name"]
            return replace(verdict, message=message, subject=subject, right=tuple(right))
    waiting = [part["name"] for part, one in verdicts if not one.passed]
    return replace(untried(waiting), right=tuple(right))


def judge_unseen(unseen: UnseenKey, seen: object) -> Verdict:
    """The verdict on inputs that the student has not seen, of which it gives nothing away."""
    for part, verdict in _judge_parts(unseen["parts"], seen):
        if not verdict.passed:
            return wrong(part, FAILS_UNSEEN)
    return Verdict(Status.PASSED)


def judge_part(part: Part, seen: Seen) -> Verdict:
    """The verdict on one variable."""
    try:
        verdict = _judge_value(part, seen) if "value" in seen else Verdict(Status.UNTRIED)
        if "slip" in seen and not verdict.passed:
            slip = seen["slip"]
            name, text, advice = map(
                safe_text, (slip["name"], slip["text"], slip.get("advice", ""))
            )
            return slipped(part, Slip(name, text, advice=advice))
        return verdict
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return slipped(part, Slip("unreadable", "cannot be evaluated."))


def _judge_parts(parts: list[Part], seen: Any) -> list[tuple[Part, Verdict]]:
    if not isinstance(seen, list | tuple) or len(seen) != len(parts):
        seen = [None] * len(parts)
    return [(part, judge_part(part, one)) for part, one in zip(parts, seen, strict=True)]


def _judge_value(part: Part, seen: Seen) -> Verdict:
    try:
        with np.errstate(all="ignore"):
            verdict = kind_of(part).judge(part, seen)
            if is_unexplained(verdict) and kind_of(part).has_numbers:
                return two_slips(part, seen["value"]) or verdict
            return verdict
    except Slip as slip:
        return slipped(part, slip)
