"""A class's results in one lesson, on a page that names nobody and can be shown in a lecture."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from cogwork.checks.kinds import kind_of
from cogwork.checks.probing.reading import SLIP_NAMES
from cogwork.checks.verdict import Status, Verdict
from cogwork.course.grading.lesson import Lesson, Task
from cogwork.course.grading.model import Mark, Record
from cogwork.course.pages.rendering import page

MAX_BARS = 26
_OUTCOMES = (Status.PASSED, Status.WRONG, Status.SLIP, Status.UNTRIED)
# The ways in which the grader itself stops an answer.
_STOPS = {"exit": "exit() called", "input": "input() called"} | {
    name: name
    for name in ["crash", "not reached"]
    + [f"{what} limit" for what in ("time", "memory", "output", "disk", "process")]
}


@dataclass
class _Tally:
    """Who went wrong in one way, and by exercise how many did and which hints they got."""

    students: set[int] = field(default_factory=set)
    places: Counter[str] = field(default_factory=Counter)
    hints: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


def class_report(
    lesson: Lesson, records: Iterable[Record], own: Mapping[str, Lesson] | None = None
) -> str:
    """The commonest mistakes, the spread of scores and each exercise's pass rate.

    `own` has, by student, the lesson with their own draw, whose mistakes may be theirs alone.
    """
    ours = [record for record in records if record.lesson == lesson.name]
    handed_in = _each_work_once(ours)
    scored = [record for record in handed_in if record.score is not None]
    marks = defaultdict(list)
    for record in scored:
        for mark in record.marks:
            marks[mark.exercise].append(mark)
    # An unmarked answer is no zero, so its exercise is left out of every score until it is marked.
    waiting = {e: t for e, t in lesson.tasks.items() if any(m.points is None for m in marks[e])}
    scores = [
        sum(mark.points or 0 for mark in record.marks if mark.exercise not in waiting)
        for record in scored
    ]
    max_score = lesson.max_score - sum(task.points for task in waiting.values())
    return page(
        "report.html",
        title=lesson.title,
        max_score=max_score,
        left_out=[task.title.partition(":")[0] for task in waiting.values()],
        is_adjusted=any(each.points for record in scored for each in record.adjustments),
        scored=len(scored),
        failed=len(handed_in) - len(scored),
        review=sum(record.status == "review" for record in scored),
        late=sum(record.late for record in handed_in),
        unmarked=sum(record.unmarked for record in scored),
        spread=_spread(scores, max_score) if scores else None,
        exercises=[_exercise(task, marks[task.id]) for task in lesson.tasks.values()],
        **_mistakes(lesson, scored, own or {}),
    )


def _each_work_once(records: Sequence[Record]) -> list[Record]:
    """Every member of a group has a record of the same work."""
    shared = {record.stored_as: record for record in records if record.stored_as}
    alone = (r for r in records if not r.stored_as and r.person.student not in shared)
    return [*alone, *shared.values()]


def _spread(scores: Sequence[float], max_score: float) -> dict[str, object]:
    """Bars of whole points, and where a score lies along them, in per cent."""
    top = max(max_score, *scores)  # Extra credit can pass the maximum.
    step = math.ceil((top + 1) / MAX_BARS)
    bars = int(top // step) + 1
    counts = Counter(int(max(score, 0) // step) for score in scores)
    quartiles = np.percentile(scores, [25, 50, 75]).tolist()
    return {
        "step": step,
        "counts": [counts[bar] for bar in range(bars)],
        "quartiles": quartiles,
        "places": [100 * (max(score, 0) + 0.5) / (bars * step) for score in quartiles],
    }


def _exercise(task: Task, marks: Sequence[Mark]) -> dict[str, object]:
    outcomes = Counter(mark.verdict.status for mark in marks if mark.verdict)
    # A blank answer gets its zero at once. Until the rest are marked, it would be the whole mean.
    written = [mark for mark in marks if mark.by_hand or mark.automatic is None]
    points = [mark.points for mark in written if mark.points is not None]
    return {
        "title": task.title,
        "worth": task.points,
        "outcomes": {str(status): outcomes[status] for status in _OUTCOMES},
        "judged": outcomes.total(),
        "mean": sum(points) / len(points) if points else None,
        "waiting": len(written) - len(points),
        "blank": len(marks) - len(written),
    }


def _mistakes(
    lesson: Lesson, records: Sequence[Record], own: Mapping[str, Lesson]
) -> dict[str, list[tuple[str, _Tally]]]:
    """Named mistakes, slips and unforeseen errors, each with the commonest first.

    Hints come from the lesson: a verdict's own message can quote the student.
    """
    kinds: dict[str, dict[str, _Tally]] = {"named": {}, "slips": {}, "unforeseen": {}}
    for student, record in enumerate(records):
        tasks = own.get(record.person.student, lesson).tasks
        for mark in record.marks:
            task, verdict = tasks.get(mark.exercise), mark.verdict
            if not task or not verdict or verdict.status not in (Status.WRONG, Status.SLIP):
                continue
            if hint := _hint(task, verdict):
                kind, name = "named", verdict.mistake
            elif verdict.status == Status.SLIP:
                kind, name = "slips", _slip_name(verdict.mistake)
            else:
                kind, name = "unforeseen", verdict.mistake or "no pattern found"
            tally = kinds[kind].setdefault(name, _Tally())
            tally.students.add(student)
            tally.places[task.title] += 1
            tally.hints[task.title][hint] += 1
    return {
        kind: sorted(tallies.items(), key=lambda item: (-len(item[1].students), item[0]))
        for kind, tallies in kinds.items()
    }


def _hint(task: Task, verdict: Verdict) -> str:
    """The author's hint. A name is not enough, since the checks infer some, such as "sign"."""
    for part in task.key["parts"]:
        for name, hint in kind_of(part).hints(part):
            if name == verdict.mistake and verdict.gave(hint):
                return hint or "This was the limit most exceeded."
    return ""


def _slip_name(name: str) -> str:
    """A slip is named in the student's own process, so it could say anything."""
    return name if name in SLIP_NAMES else _STOPS.get(name, "other")
