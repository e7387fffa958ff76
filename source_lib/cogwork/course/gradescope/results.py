"""Gradescope's results.json. All of it is plain text, so nothing of a student's becomes markup."""

from collections.abc import Iterable

from cogwork.checks.keys import Data
from cogwork.checks.verdict import HEADINGS, Status, listed
from cogwork.course.grading.lesson import Lesson, Task
from cogwork.course.grading.run.session import printable
from cogwork.course.grading.scoring import Scored
from cogwork.course.terminal import counted

_MAX_TEXT = 20_000
_FORMATS = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
_HEADINGS = {status: heading for status, (heading, _) in HEADINGS.items()} | {
    Status.WRONG: "✗ Not right.",
    Status.UNTRIED: "○ No finished answer.",
}
_REVIEW = "A point may have been lost unfairly. Mend the cause, or ask your instructor to look."
_ALL_OR_NOTHING = "An exercise earns its points only when every part of it is right."


def not_graded(cause: str) -> Data:
    """The platform needs a number, where `cogwork grade` would give no score."""
    output = _text([f"Not graded. {cause}", "The 0 is not a mark for your answers."])
    return {"score": 0, "output": output, "extra_data": {"status": "failed"}, **_FORMATS}


def unfinished() -> Data:
    """For a grader that fails, or is killed."""
    return not_graded(
        "The grader itself failed, or ran out of time or memory. Hand in again, and tell your "
        "instructor if it happens twice."
    )


def graded(lesson: Lesson, scored: Scored, owner: str, hide_until_due: bool) -> Data:
    """A test for each autograded exercise. `owner` is the id whose draw it was, in a personal set.

    Whatever depends on an answer's being right is in a test, since only tests can be hidden.
    """
    tests = [_exercise(task, scored) for task in lesson.tasks.values() if not task.written]
    score = sum(test["score"] for test in tests)
    status = "review" if scored.causes else scored.status
    if scored.notes or scored.causes:
        tests.insert(0, _notes(lesson, scored, status == "review"))
    visibility = "after_due_date" if hide_until_due else "visible"
    answered = sum(map(bool, scored.rebuilt.answers.values()))
    lines = [
        f"{lesson.title}: found answers to {answered} of {counted(len(lesson.tasks), 'exercise')}.",
        f"Graded on the problems of the id {owner}, whichever id is typed in it." if owner else "",
        *_written(lesson, scored),
        "Points and hints are shown after the due date." if hide_until_due else "",
    ]
    return {
        "score": score,
        "output": _text(lines),
        "tests": [test | {"visibility": visibility} for test in tests],
        "extra_data": {"status": status},
        **_FORMATS,
    }


def _exercise(task: Task, scored: Scored) -> Data:
    verdict = scored.verdicts[task.id]
    lines = [_HEADINGS[verdict.status], verdict.message]
    lines.append(f"Right: {listed(verdict.right)}." if verdict.right else "")
    if verdict.status is Status.UNTRIED:
        lines.append(task.key["nudge"])
    elif not verdict.passed and len(task.key["parts"]) > 1:
        lines.append(_ALL_OR_NOTHING)
    return {
        "name": f"Exercise {task.title}",
        "score": task.points if verdict.passed else 0,
        "max_score": task.points,
        "status": "passed" if verdict.passed else "failed",
        "output": _text(lines),
    }


def _notes(lesson: Lesson, scored: Scored, needs_review: bool) -> Data:
    causes = [f"Exercise {lesson.tasks[id].title}. {cause}" for id, cause in scored.causes.items()]
    return {
        "name": "Needs review" if needs_review else "Notes on the notebook",
        "status": "failed" if needs_review else "passed",
        "output": _text([_REVIEW if needs_review else "", *causes, *scored.notes]),
    }


def _written(lesson: Lesson, scored: Scored) -> list[str]:
    return [
        f"Exercise {task.title} ({task.points:g} point{'s' * (task.points != 1)}) is left for "
        "manual grading, and is not in this score."
        + ("" if scored.rebuilt.answers[task.id] else " No answer to it was found.")
        for task in lesson.tasks.values()
        if task.written
    ]


def _text(lines: Iterable[str]) -> str:
    return printable("\n".join(filter(None, lines)), _MAX_TEXT)
