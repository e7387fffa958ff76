"""The page that goes back to a student.

It is built from the prompts, the student's answers and their record, and from no notebook, so
there is no hidden test, solution or rubric to take out.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from cogwork.checks.verdict import HEADINGS, Status
from cogwork.course.grading.lesson import Lesson, Task
from cogwork.course.grading.model import Mark, Record
from cogwork.course.pages.rendering import code_html, markdown_html, page, shortened

MAX_ANSWER = 10_000

# "Not yet" suits practice, but this work has been handed in.
_HEADINGS = {status: heading for status, (heading, _) in HEADINGS.items()} | {
    Status.WRONG: "✗ Not right.",
    Status.UNTRIED: "○ Not answered.",
}

_INLINE_PICTURE = re.compile(r"(?<=\]\()data:image/svg\+xml;base64,[A-Za-z0-9+/=]+(?=\))")


def feedback_page(lesson: Lesson, record: Record, answers: Mapping[str, str]) -> str:
    """One student's points and hints. `answers` has the source that they wrote, by exercise."""
    marks = {mark.exercise: mark for mark in record.marks}
    exercises = [
        _exercise(lesson, task, marks[task.id], answers.get(task.id, ""))
        for task in lesson.tasks.values()
        if task.id in marks
    ]
    return page("feedback.html", title=lesson.title, record=record, exercises=exercises)


@lru_cache(maxsize=256)
def _prompt_html(prompt: str, folder: Path) -> str:
    """A drawn problem's schematic is in its prompt. As an <img>, it can run no script."""
    pictures = {f"inline-{at}": uri for at, uri in enumerate(_INLINE_PICTURE.findall(prompt))}
    addresses = iter(pictures)
    text = _INLINE_PICTURE.sub(lambda _: next(addresses), prompt)
    return markdown_html(text, folder, attached=pictures)


def _exercise(lesson: Lesson, task: Task, mark: Mark, answer: str) -> dict[str, object]:
    answer = shortened(answer.rstrip(), MAX_ANSWER)
    status, heading, message = "", "", ""
    if mark.verdict:
        status, heading = mark.verdict.status, _HEADINGS[mark.verdict.status]
        message = mark.verdict.message
    elif mark.points is None:
        status, heading = "waiting", "… This answer waits for marking."
    elif not answer and not mark.points:
        status, heading = Status.UNTRIED, _HEADINGS[Status.UNTRIED]
    if status == Status.UNTRIED and answer:
        heading = "○ Not finished."
    return {
        "id": task.id,
        "title": task.title,
        "worth": task.points,
        "prompt": _prompt_html(task.prompt, lesson.folder),
        "answer": answer
        and (markdown_html(answer, demote=3) if task.written else code_html(answer)),
        "points": mark.points,
        "status": status,
        "heading": heading,
        "message": message,
        "nudge": task.key["nudge"] if status == Status.UNTRIED else "",
        "comment": mark.comment,
        "overruled": mark.by_hand and not task.written,
    }
