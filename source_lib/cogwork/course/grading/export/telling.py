"""What a student is told about their result, whatever form the feedback takes.

It comes from the prompts, the student's answers and their record, and from none of the lesson's
cells, so there is no hidden test, solution or rubric to take out.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from cogwork.checks.verdict import HEADINGS, Status, Verdict, listed
from cogwork.course.grading.lesson import Lesson, Task
from cogwork.course.grading.model import Mark, Record
from cogwork.course.pages.pasted import Pasted, pasted
from cogwork.course.pages.rendering import number, shortened

MAX_ANSWER = 10_000

# By exercise, the attachments of the answer's cell.
Attached = Mapping[str, Mapping[str, Any]]

# "Not yet" suits practice, but this work has been handed in.
_HEADINGS = {status: heading for status, (heading, _) in HEADINGS.items()} | {
    Status.WRONG: "✗ Not right.",
    Status.UNTRIED: "○ Not answered.",
}


@dataclass(frozen=True)
class Told:
    """One exercise. `answer` and `comment` are their authors' own source.

    `lines` follow the `heading`, and in them backticks mark code. `tone` is a class of page.css.
    """

    task: Task
    points: float | None
    answer: Pasted
    comment: str
    tone: str = ""
    heading: str = ""
    lines: tuple[str, ...] = ()


def exercises(
    lesson: Lesson, record: Record, answers: Mapping[str, str], attached: Attached
) -> list[Told]:
    marks = {mark.exercise: mark for mark in record.marks}
    return [
        _exercise(task, marks[task.id], answers.get(task.id, ""), attached.get(task.id, {}))
        for task in lesson.tasks.values()
        if task.id in marks
    ]


def reckoning(record: Record) -> list[tuple[str, str]]:
    """The steps from the exercises' points to the score, if the term's rules changed that.

    Each is the change in the rounded total, so that they add up as they are printed. A rule that
    only explains, as for a void exercise, has no figure.
    """
    if not any(adjustment.points for adjustment in record.adjustments):
        return [(shortened(each.reason, 1000, 10), "") for each in record.adjustments]
    total = sum(mark.points or 0 for mark in record.marks)
    steps = [("The exercises below", number(total))]
    for adjustment in record.adjustments:
        change = round(total + adjustment.points, 2) - round(total, 2)
        total += adjustment.points
        figure = ("−" if change < 0 else "+") + number(abs(change)) if adjustment.points else ""
        steps.append((shortened(adjustment.reason, 1000, 10), figure))
    return [*steps, ("Your score", number(total))]


def _exercise(task: Task, mark: Mark, source: str, attached: Mapping[str, Any]) -> Told:
    answer = pasted(source, attached) if task.written else Pasted(source, {})
    answer = replace(answer, text=shortened(answer.text.rstrip(), MAX_ANSWER))
    told = Told(task, mark.points, answer, shortened(mark.comment.strip(), MAX_ANSWER))
    if mark.points is None:
        return replace(told, tone="waiting", heading="… This answer waits for marking.")
    if mark.verdict is None:
        return _written(told, mark.points)
    automatic = mark.automatic
    if automatic is None:
        automatic = task.points if mark.verdict.passed else 0
    if mark.by_hand and mark.points != automatic:
        return _changed(told, mark.verdict, automatic, mark.points)
    return _checked(told, mark.verdict)


def _written(told: Told, points: float) -> Told:
    task = told.task
    if points >= task.points:
        return replace(told, tone=Status.PASSED)
    if not told.answer.text and not points:
        heading = _HEADINGS[Status.UNTRIED]
        return replace(told, tone=Status.UNTRIED, heading=heading, lines=("", _way_in(task)))
    lines = ["" if told.comment else "Your marker left no comment."]
    if checklist := task.key["checklist"]:
        lines += ["\n• ".join(["Compare your answer with the lesson's checklist:", *checklist])]
    heading = f"Marked by hand: {number(task.points - points)} short of full points."
    return replace(told, tone="partly", heading=heading, lines=tuple(lines))


def _checked(told: Told, verdict: Verdict) -> Told:
    task, heading = told.task, _HEADINGS[verdict.status]
    if verdict.passed:  # Its message is a remark that leads on through the lesson.
        return replace(told, tone=verdict.status, heading=heading)
    lines = _findings(task, verdict)
    if verdict.status is Status.UNTRIED and told.answer.text:
        heading = "○ Not finished."
    if told.answer.text:
        parts = len(task.key["parts"])
        needs = f"each of its {parts} answers is" if parts > 1 else "the answer is wholly"
        worth = "its point" if task.points == 1 else f"its {number(task.points)} points"
        lines += [f"This exercise is all or nothing: it earns {worth} only if {needs} right."]
    if verdict.status is Status.UNTRIED:
        lines += [_way_in(task)]
    return replace(told, tone=verdict.status, heading=heading, lines=tuple(lines))


def _changed(told: Told, verdict: Verdict, automatic: float, points: float) -> Told:
    task = told.task
    lines = [f"The check gave {number(automatic)}, and your marker made that {number(points)}."]
    if not told.comment:
        lines[0] += " They left no comment."
    found = [line for line in _findings(task, verdict) if line]
    if found and points < task.points and not verdict.passed:
        lines += ["\n".join(["The check had found:", *found])]
    tone = Status.PASSED if points >= task.points else "partly"
    return replace(told, tone=tone, heading="Changed by hand.", lines=tuple(lines))


def _findings(task: Task, verdict: Verdict) -> list[str]:
    """The check's message, which is about one answer, and how the exercise's others stand."""
    lines = [shortened(verdict.message, 3000, 30)]
    if verdict.right:
        rest = [part["name"] for part in task.key["parts"] if part["name"] not in verdict.right]
        fault = "Missing" if verdict.status is Status.UNTRIED else "Wrong or missing"
        lines += [f"Right: {listed(verdict.right)}. {fault}: {listed(rest)}."]
    return lines


def _way_in(task: Task) -> str:
    return f"A way in: {task.key['nudge']}" if task.key["nudge"] else ""
