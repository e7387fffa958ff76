"""Score one submission: rebuild it, run it, and explain each point lost in a doubtful way.

`cogwork grade` and `cogwork check` both score through `score`, so they agree.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from nbformat import NotebookNode

from cogwork.checks.verdict import Status, Verdict
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Rebuilt, Run, Standing, Submission
from cogwork.course.grading.rebuild.choosing import rebuild
from cogwork.course.grading.run.runner import Runner
from cogwork.course.grading.run.running import run

_SAVED_RIGHT = (
    "The saved notebook shows this answer as right, but it does not pass when it is run afresh."
)
_SAVED_FORMED = (
    "The saved notebook shows this answer as well formed, but it fails when it is run afresh."
)
_ELSEWHERE = "It may have worked on the machine where it was written."
_UNEDITED = "passes with the lesson's version of an edited cell, though not with the student's."


@dataclass(frozen=True)
class Scored:
    """A submission's verdicts, and its notebook with the outputs of the run.

    `doubts` are those of the `notes` that call for review. `causes` says, for each exercise that
    lost its points in a doubtful way, why a person should look. `seen` is as in `Run`.
    """

    rebuilt: Rebuilt
    notebook: NotebookNode
    verdicts: Mapping[str, Verdict]
    status: Standing
    notes: tuple[str, ...]
    doubts: tuple[str, ...]
    causes: Mapping[str, str]
    seen: Mapping[str, Any]


def score(runner: Runner, lesson: Lesson, submission: Submission) -> Scored:
    """Raises Ungradable if the submission can get no score."""
    rebuilt = rebuild(lesson, submission)
    ran = _with_unedited(runner, lesson, rebuilt, run(runner, lesson, rebuilt))
    verdicts, causes = dict(ran.verdicts), {}
    for exercise, verdict in ran.verdicts.items():
        if not verdict.accepted and (reasons := _reasons(exercise, rebuilt, ran)):
            lines = [*filter(None, [verdict.message]), *reasons]
            verdicts[exercise] = replace(verdict, message="\n".join(lines))
            causes[exercise] = " ".join([*reasons, verdict.message]).strip()
    return Scored(
        rebuilt,
        ran.notebook,
        verdicts,
        "review" if ran.doubts else rebuilt.status,
        rebuilt.notes + ran.notes + ran.doubts,
        rebuilt.doubts + ran.doubts,
        causes,
        ran.seen,
    )


def _reasons(exercise: str, rebuilt: Rebuilt, ran: Run) -> list[str]:
    """Why an answer that failed here may be right. A saved verdict is a reason, never a point."""
    saved, reasons = rebuilt.saved.verdicts.get(exercise), []
    is_gone = ran.verdicts[exercise].status is Status.UNTRIED
    if saved is Status.PASSED:
        reasons.append(_SAVED_RIGHT)
    elif saved is Status.FORMED and (is_gone or exercise in ran.raised):
        reasons.append(_SAVED_FORMED)
    if exercise in ran.causes:
        reasons += [ran.causes[exercise], _ELSEWHERE]
    return reasons


def _with_unedited(runner: Runner, lesson: Lesson, rebuilt: Rebuilt, ran: Run) -> Run:
    """A student may have edited a worked example only after answering with the lesson's version."""
    lost = [e for e, verdict in ran.verdicts.items() if rebuilt.answers[e] and not verdict.accepted]
    if rebuilt.unedited is None or not lost:
        return ran
    other = run(runner, lesson, replace(rebuilt, notebook=rebuilt.unedited))
    for exercise in lost:
        if other.verdicts[exercise].accepted:
            said = (f"The answer to {exercise} {_UNEDITED}",)
            ran = replace(ran, verdicts={**ran.verdicts, exercise: other.verdicts[exercise]})
            # Two readings are two tries, so the second needs the student's own check to agree.
            if rebuilt.saved.verdicts.get(exercise) is other.verdicts[exercise].status:
                ran = replace(ran, notes=ran.notes + said)
            else:
                ran = replace(ran, doubts=ran.doubts + said)
    return ran
