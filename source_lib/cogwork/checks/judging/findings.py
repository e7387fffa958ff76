"""The verdicts on one variable that every kind of answer gives."""

from collections.abc import Callable
from typing import Any

from cogwork.checks.judging.inference import Finding
from cogwork.checks.probing.reading import Slip
from cogwork.checks.schema import KnownMistake, Part, Question, Value
from cogwork.checks.verdict import Status, Verdict, listed

MAX_PROBE_TEXT = 1000
# Findings that describe a wrong answer, and do not say how it came about.
_DESCRIPTIONS = {"", "near miss", "some entries", "constant factor", "one symbol", "one term"}
_DESCRIPTIONS |= {"missing symbol", "extra symbol", "factor of two"}


def is_unexplained(verdict: Verdict) -> bool:
    """Whether the answer is wrong, and the verdict does not yet say why."""
    return verdict.status is Status.WRONG and not verdict.hint and verdict.mistake in _DESCRIPTIONS


def known(part: Part[Any, Value], matches: Callable[[Value], bool]) -> Verdict | None:
    """The verdict, if the answer is the right one or a known mistake."""
    if matches(part["right"]):
        return Verdict(Status.PASSED)
    return next((hinted(part, one) for one in part["mistakes"] if matches(one["value"])), None)


def hinted(part: Question, mistake: KnownMistake) -> Verdict:
    """The verdict on a known mistake, in the author's words."""
    hint = mistake["hint"]
    subject = part["name"] if hint.startswith(f"`{part['name']}`") else ""
    return Verdict(Status.WRONG, hint, mistake["name"], hint, subject=subject)


def wrong(part: Question, finding: Finding) -> Verdict:
    """The verdict on a mistake that the check found by itself."""
    name, text = finding
    return Verdict(Status.WRONG, f"`{part['name']}` {text}", name, subject=part["name"])


def slipped(part: Question, slip: Slip) -> Verdict:
    """The verdict on a slip of form."""
    message = f"`{part['name']}` {slip.text}"
    return Verdict(Status.SLIP, message, slip.name, advice=slip.advice, subject=part["name"])


def untried(names: list[str]) -> Verdict:
    """The verdict while the variables `names` are still to be written."""
    advice = f"Write {listed(names)}, run that cell, then run this one."
    return Verdict(Status.UNTRIED, advice=advice)


def safe_text(untrusted: object) -> str:
    """Text from the probe, short enough to show and fit to be written to a file."""
    return str(untrusted)[:MAX_PROBE_TEXT].encode(errors="replace").decode()
