"""The tally at the end of a lesson."""

import os
import sys
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from cogwork.checks.keys import BadKey, read_key
from cogwork.checks.notebook import NotPassed, key_files, require_signed_in, show
from cogwork.checks.probing.history import state_of
from cogwork.checks.schema import ExerciseKey, FormExercise
from cogwork.checks.sitting import last_checks, own_problems
from cogwork.checks.verdict import ADVICE_COLOUR, HEADINGS, Status, card, markup

_RIGHT, _FORMED = "Right", "Well formed, and judged when graded"
_CHANGED = "Changed since its check"
_UNCHECKED = "Not checked since Python started"
_WRITTEN = "In words, and marked by hand"
_BY_STATUS = {
    Status.PASSED: _RIGHT,
    Status.FORMED: _FORMED,
    Status.WRONG: "Not right yet",
    Status.SLIP: "A slip of form",
    Status.UNTRIED: "Not tried yet",
}
_ORDER = [*_BY_STATUS.values(), _CHANGED, _UNCHECKED, _WRITTEN]


def tally(lesson: str) -> None:
    """Show how each exercise of a lesson, such as "04", stood at its last check.

    Only checks since Python started count, and only if the answer has not changed since.
    """
    if os.environ.get("NBGRADER_EXECUTION"):
        return
    namespace = sys._getframe(1).f_globals
    lesson = str(lesson).zfill(2)
    exercises = _exercises(lesson, namespace)
    groups = defaultdict(list)
    for number, (exercise, key) in enumerate(exercises.items(), 1):
        label = str(key.get("number", f"{int(lesson)}.{number}"))
        groups[_standing(exercise, key, namespace)].append(label)

    is_for_credit = any("form_only" in key for key in exercises.values())
    done = len(groups[_FORMED if is_for_credit else _RIGHT])
    checked = len(exercises) - len(groups[_WRITTEN])
    heading = f"{done} of {checked} {'well formed' if is_for_credit else 'right'}."
    lines = [f"{name}: {', '.join(groups[name])}." for name in _ORDER if groups[name]]
    if groups[_CHANGED] or groups[_UNCHECKED]:
        lines.append("To bring this up to date, choose Run > Run All Cells.")
    elif done == checked:
        lines.append("Save the notebook before you hand it in.")
    is_all_right = done == checked and not is_for_credit
    colour = HEADINGS[Status.PASSED][1] if is_all_right else ADVICE_COLOUR
    text = "".join(f"\n{line}" for line in lines)
    show(heading + text, card(heading, markup(text), colour))


def _exercises(
    lesson: str, namespace: Mapping[str, Any]
) -> Mapping[str, ExerciseKey | FormExercise]:
    """The lesson's exercises, which a key holds in the order of their numbers."""
    if lesson in own_problems:
        return {exercise: shown["form"] for exercise, shown in own_problems[lesson].items()}
    trouble = f"no key here knows a lesson {lesson!r}"
    for path in key_files(lesson, namespace):
        try:
            exercises = read_key(path)["exercises"]
        except BadKey as error:
            trouble = str(error)
            continue
        if any(exercise.startswith(f"{lesson}-") for exercise in exercises):
            return exercises
    require_signed_in(lesson, namespace)
    raise NotPassed(f"Cannot tally: {trouble}. Keep the notebook in its lesson's folder.")


def _standing(exercise: str, key: ExerciseKey | FormExercise, namespace: Mapping[str, Any]) -> str:
    if not key["parts"]:
        return _WRITTEN
    if (last := last_checks.get(exercise)) is None:
        return _UNCHECKED
    for name, (value, source) in last.answers.items():
        value_now, source_now = state_of(name, namespace)
        if "number" in key and _is_reused(exercise, value_now, source_now):
            continue
        if value_now is not value or source_now != source:
            return _CHANGED
    return _BY_STATUS[last.status]


def _is_reused(exercise: str, value: Any, source: str | None) -> bool:
    """Whether another problem of the set has since taken the name, in its answer or as a symbol.

    A set's problems are written apart. The grader judges each before it runs the next.
    """
    others = (last for id, last in last_checks.items() if id != exercise)
    theirs = {cell for last in others for _, cell in last.answers.values() if cell}
    return source in theirs or type(value).__name__ == "Symbol"
