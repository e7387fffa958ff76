"""What a student calls in a notebook."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from cogwork.checks.judging.forms import judge_form
from cogwork.checks.judging.judge import judge, judge_unseen
from cogwork.checks.keys import FORM_FILE, KEY_FILE, SEATS_FILE, BadKey, Data, decode, read_key
from cogwork.checks.probing.failures import RESTARTED, is_set_up
from cogwork.checks.probing.history import state_of
from cogwork.checks.probing.probe import probe, question
from cogwork.checks.running_on import in_editor, run_on_past
from cogwork.checks.schema import ExerciseKey, FormExercise, Seen, UnseenKey
from cogwork.checks.sitting import Checked, last_checks, own_problems
from cogwork.checks.verdict import Status, Verdict, card, folded, markup

SIGN_IN_FIRST = (
    "Python does not know your id yet. Enter it in the cell at the top of this notebook, "
    "then choose Run > Run All Cells."
)

TRIES_A_STEP = 2  # wrong answers before one more step of help is unfolded
# By exercise, since Python started.
_failures: Counter[str] = Counter()
_nudges: Counter[str] = Counter()


class NotPassed(Exception):
    """A check did not pass. nbgrader gives no points to a cell that raises.

    It has a `summary` if the message is on the page already, as a verdict.
    """

    def __init__(self, message: str, summary: str = "") -> None:
        super().__init__(message)
        # nbgrader's validator shows errors alone, so there the hint must be in the error.
        validating = os.environ.get("NBGRADER_EXECUTION") == "validate"
        self.is_shown = bool(summary)
        self.summary = summary if summary and not validating else message

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return [self.summary]


def check(exercise: str, *, unseen: str | None = None) -> None:
    """Judge the notebook's answer to an exercise, show the verdict, and raise unless it passes.

    In a lesson handed out for credit only the form is judged, and a well-formed answer is let by.
    `unseen` holds the further cases that `cogwork release` puts in a master's hidden tests.
    """
    namespace = sys._getframe(1).f_globals
    if unseen is None:
        key = _find(exercise, namespace)
        verdict = verdict_in(exercise, key, namespace)
        if verdict.status is Status.UNTRIED and in_editor() and not is_set_up(namespace):
            verdict = replace(verdict, advice=RESTARTED)
        answers = {part["name"]: state_of(part["name"], namespace) for part in key["parts"]}
        last_checks[exercise] = Checked(verdict.status, answers)
        _show_verdict(exercise, verdict, steps_of(key), _count_failure(exercise, verdict))
    else:
        hidden = _decode_unseen(unseen)
        verdict = judge_unseen(hidden, _probe_all(hidden, namespace))
        if not verdict.passed:
            _show_verdict(exercise, verdict)
    if verdict.status not in (Status.PASSED, Status.FORMED):
        raise NotPassed(verdict.text(), f"{exercise} has not passed yet.")


def nudge(exercise: str) -> None:
    """Show a first step towards the answer. Each further call shows one step more."""
    steps = steps_of(_find(exercise, sys._getframe(1).f_globals))
    _nudges[exercise] += 1
    shown = steps[: _nudges[exercise]]
    more = [f'For more, run nudge("{exercise}") again.'] if len(shown) < len(steps) else []
    text = "\n".join([*shown, *more])
    show(f"Nudge. {text}", card("Nudge.", markup(text)))


def checklist(exercise: str) -> None:
    """Show the questions by which to judge a written answer."""
    key = _find(exercise, sys._getframe(1).f_globals)
    if not key["checklist"]:
        raise NotPassed(f'{exercise} is not a written answer. Run check("{exercise}") instead.')
    show(*checklist_of(key))


def checklist_of(key: ExerciseKey | FormExercise) -> tuple[str, str]:
    """A written answer's checklist, as text and as HTML."""
    items = "".join(f"<li>{markup(item)}</li>" for item in key["checklist"])
    body = (
        "This answer is marked by hand. Write it first, then judge it yourself."
        f"{folded(steps_of(key))}"
        f"<details><summary>Done? Show the checklist</summary><ul>{items}</ul></details>"
    )
    text = "\n".join(["Judge your own answer:", *(f"[ ] {item}" for item in key["checklist"])])
    return text, card("In your own words.", body)


def verdict_in(
    exercise: str, key: ExerciseKey | FormExercise, namespace: Mapping[str, Any]
) -> Verdict:
    """The verdict on the answers among these variables, by a key of either kind."""
    if not key["parts"]:
        raise NotPassed(f'{exercise} is marked by hand. Run checklist("{exercise}") instead.')
    if "form_only" not in key:
        return verdict_on(key, _probe_all(key, namespace), namespace)
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":  # It would pay for any answer.
        raise NotPassed(f"Cannot grade with {FORM_FILE}. Put the lesson's {KEY_FILE} beside it.")
    return judge_form(key, _probe_all(key, namespace))


def verdict_on(key: ExerciseKey, seen: list[Seen], namespace: Mapping[str, Any]) -> Verdict:
    """Judge what was seen. If a student is there to read it, look closer at a wrong one."""
    is_watched = "NBGRADER_EXECUTION" not in os.environ
    look = partial(_look_closer, key, namespace) if is_watched else None
    return judge(key, seen, look)


def _look_closer(key: ExerciseKey, namespace: Mapping[str, Any], *wrong: Any) -> Verdict:
    from cogwork.checks.probing.rerunning import LocalBench
    from cogwork.checks.repairs import closer

    return closer(LocalBench(namespace), key, *wrong)


def _probe_all(
    key: ExerciseKey | FormExercise | UnseenKey, namespace: Mapping[str, Any]
) -> list[Seen]:
    return [probe(question(part), namespace) for part in key["parts"]]


def _decode_unseen(unseen: str) -> UnseenKey:
    try:
        return decode(unseen)
    except BadKey as error:
        raise NotPassed(f"Cannot check the unseen cases: {error}. Run `cogwork release`.") from None


def _find(exercise: str, namespace: Mapping[str, Any]) -> ExerciseKey | FormExercise:
    if shown := own_problems.get(str(exercise)[:2], {}).get(str(exercise)):
        return shown["form"]
    trouble = f"no {KEY_FILE} or {FORM_FILE} here knows an exercise {exercise!r}"
    for path in key_files(str(exercise), namespace):
        try:
            return read_key(path)["exercises"][str(exercise)]
        except KeyError:
            continue
        except BadKey as error:
            trouble = str(error)
    require_signed_in(str(exercise)[:2], namespace)
    raise NotPassed(
        f"Cannot check: {trouble}. Keep the notebook in its lesson's folder. If that file is lost "
        "or damaged, delete it and `cogwork lab` will restore it. "
        "On a hub, fetch it with `--replace`, or follow your link again."
    )


def require_signed_in(number: str, namespace: Mapping[str, Any]) -> None:
    """Raise if this is the number of a set whose problems wait for the student's id."""
    if number not in own_problems:
        for path in key_files(number, namespace, [SEATS_FILE]):
            if path.resolve().parent.name.startswith(f"{number}_"):
                raise NotPassed(SIGN_IN_FIRST)


def _is_exercise(cell_id: str, namespace: Mapping[str, Any]) -> bool:
    try:
        return bool(_find(cell_id, namespace))
    except NotPassed:
        return False


def key_files(
    exercise: str, namespace: Mapping[str, Any], names: Sequence[str] = (KEY_FILE, FORM_FILE)
) -> Iterator[Path]:
    """Beside the notebook, or in its lesson's folder if the notebook or its kernel is nearby."""
    number = "".join(filter(str.isdigit, exercise.partition("-")[0]))
    started_in = [Path(folder) for folder in namespace.get("_dh", [])[:1]]
    for folder in [*started_in, Path()]:
        places = [folder, folder / ".."]
        for parent in (".", "..", "work", "lessons"):
            places += sorted((folder / parent).glob(f"{number}_*"))
        files = (place / name for place in places for name in names)
        yield from filter(os.path.isfile, files)


def steps_of(key: ExerciseKey | FormExercise) -> list[str]:
    """The steps of help, from the nudge on."""
    return [key["nudge"], *(() if "form_only" in key else key.get("steps", ()))]


def _count_failure(exercise: str, verdict: Verdict) -> int:
    """How many wrong answers in a row the exercise has had."""
    if verdict.accepted:
        _failures.pop(exercise, None)
    _failures[exercise] += verdict.status is Status.WRONG
    return _failures[exercise]


def _show_verdict(
    exercise: str, verdict: Verdict, steps: Sequence[str] = (), failures: int = 0
) -> None:
    text = verdict.text()
    if verdict.status is Status.UNTRIED:
        text += f'\nStuck? Run `from cogwork.checks import nudge; nudge("{exercise}")`.'
    record = {
        "exercise": exercise,
        "status": str(verdict.status),
        "message": verdict.body,
        "mistake": verdict.mistake,
    }
    show(text, verdict.html(steps, unfolded=failures // TRIES_A_STEP), {"cogwork": record})


def show(text: str, html: str, metadata: Data | None = None) -> None:
    """Display the HTML in a notebook, or print the text anywhere else."""
    _display(text, {"text/html": html}, metadata)


def show_markdown(markdown: str) -> None:
    """As `show`, for text with maths and pictures."""
    _display(re.sub(r"\(data:[^)]*\)", "", markdown), {"text/markdown": markdown})


def _display(text: str, rich: Data, metadata: Data | None = None) -> None:
    ipython = sys.modules.get("IPython")
    if ipython is None or ipython.get_ipython() is None:
        print(text)
        return
    from IPython.display import display

    display({"text/plain": text, **rich}, metadata=metadata, raw=True)


run_on_past(NotPassed, _is_exercise)
