"""Run a reader's answer, and judge it as the notebook would."""

import re
from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from textwrap import dedent

from cogwork.checks.notebook import TRIES_A_STEP, checklist_of, steps_of, verdict_in
from cogwork.checks.posed import symbols_code
from cogwork.checks.probing.history import MEND
from cogwork.checks.schema import ExerciseKey, FormExercise
from cogwork.checks.verdict import Status, Verdict
from cogwork.inpage.lesson import END, Lesson, Missing, Step
from cogwork.inpage.needs import names_in, steps_for
from cogwork.inpage.shell import fresh_shell

_SYMBOLIC_KINDS = {"expression", "equation"}
# The notebook's advice is about its cells, and a page has a button instead.
_ADVICE = {
    MEND: "Mend it, and check again.",
    ", run that cell, then run this one.": ", then check.",
}


def check(
    lesson: Lesson, exercise: str, source: str, answers: Mapping[str, str], failures: int
) -> dict[str, str]:
    """The verdict on `source`. `failures` counts the wrong answers in a row before this one."""
    try:
        key, source = _key(lesson, exercise), _as_cell(source)
    except Missing as missing:
        verdict = Verdict(Status.UNTRIED, str(missing))
        return _reply(verdict.status, verdict.text(), verdict.html())
    if not key["parts"]:  # It is in words.
        return _reply(Status.FORMED if source.strip() else Status.UNTRIED, *checklist_of(key))
    answers = {earlier: _as_cell(text) for earlier, text in answers.items()}
    with fresh_shell(lesson.folder) as shell:
        shell.absent |= _earlier_names(lesson, exercise)
        for step in _set_up(lesson, exercise, source, answers):
            shell.set_up(step)
        shell.run(source)
        verdict = _reworded(verdict_in(exercise, key, shell.namespace))
    failures += verdict.status is Status.WRONG
    html = verdict.html(steps_of(key), unfolded=failures // TRIES_A_STEP)
    return _reply(verdict.status, verdict.text(), html, shell.output(), verdict.mistake)


def _reply(
    status: Status, text: str, html: str, printed: str = "", mistake: str = ""
) -> dict[str, str]:
    return {"status": status, "html": html, "text": text, "printed": printed, "mistake": mistake}


def prepare(lesson: Lesson, exercise: str) -> None:
    """Load what the first check would, so that it need not keep the reader waiting."""
    key = _key(lesson, exercise)
    if not key["parts"]:
        return
    import_module("cogwork.checks.repairs")
    check(lesson, exercise, "", {}, 0)
    if _is_symbolic(key):
        from cogwork.checks.probing import symbolic

        symbolic.evaluate(symbolic.read_expression(1), {})  # SymPy loads its printers late.


def _key(lesson: Lesson, exercise: str) -> ExerciseKey | FormExercise:
    return lesson.keys.get(exercise) or lesson.problem(exercise)["key"]


def _is_symbolic(key: ExerciseKey | FormExercise) -> bool:
    return any(part["kind"] in _SYMBOLIC_KINDS for part in key["parts"])


def _as_cell(text: str) -> str:
    """As IPython does, forgive an indent that every line has."""
    return dedent(re.sub(r"\r\n?", "\n", text)).rstrip("\n")


def _set_up(lesson: Lesson, exercise: str, source: str, answers: Mapping[str, str]) -> list[Step]:
    """What to run before the answer. A hint may try NumPy, or another symbol, in its lines."""
    key, wanted = _key(lesson, exercise), names_in(source).needs | {"np"}
    if exercise in lesson.keys:
        symbols = set(lesson.plan["places"][exercise]["symbols"])
        wanted |= {"sp", *symbols} if _is_symbolic(key) or wanted & symbols else set()
        return steps_for(lesson.plan, exercise, wanted, answers)
    code = symbols_code(lesson.problem(exercise))
    wanted -= names_in(code).sets | {part["name"] for part in key["parts"]}
    return [*steps_for(lesson.plan, END, wanted, answers), {"source": code, "sets": []}]


def _earlier_names(lesson: Lesson, exercise: str) -> dict[str, str]:
    """What to say of each answer to an exercise above this one, if it is used and has no value."""
    said: dict[str, str] = {}
    own = {part["name"] for part in _key(lesson, exercise)["parts"]}
    for earlier, place in lesson.plan["places"].items():
        if earlier == exercise or exercise not in lesson.keys:
            break
        for name in {part["name"] for part in lesson.keys[earlier]["parts"]} - own:
            said[name] = (
                f"`{name}` is the answer to Exercise {place['title']}, and has no value yet."
            )
    return said


def _reworded(verdict: Verdict) -> Verdict:
    advice = verdict.advice
    for in_notebook, in_page in _ADVICE.items():
        advice = advice.replace(in_notebook, in_page)
    return replace(verdict, advice=advice)
