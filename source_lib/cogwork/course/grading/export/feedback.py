"""The page that goes back to a student.

It is built from the prompts, the student's answers and their record, and from no notebook, so
there is no hidden test, solution or rubric to take out.
"""

from collections.abc import Mapping

from cogwork.checks.verdict import HEADINGS, Status
from cogwork.course.grading.lesson import Lesson, Task
from cogwork.course.grading.model import Mark, Record
from cogwork.course.pages.rendering import code_html, markdown_html, page, prompt_html, shortened

MAX_ANSWER = 10_000

# "Not yet" suits practice, but this work has been handed in.
_HEADINGS = {status: heading for status, (heading, _) in HEADINGS.items()} | {
    Status.WRONG: "✗ Not right.",
    Status.UNTRIED: "○ Not answered.",
}


def feedback_page(lesson: Lesson, record: Record, answers: Mapping[str, str]) -> str:
    """One student's points and hints. `answers` has the source that they wrote, by exercise."""
    marks = {mark.exercise: mark for mark in record.marks}
    exercises = [
        _exercise(lesson, task, marks[task.id], answers.get(task.id, ""))
        for task in lesson.tasks.values()
        if task.id in marks
    ]
    return page("feedback.html", title=lesson.title, record=record, exercises=exercises)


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
        "prompt": prompt_html(task.prompt, lesson.folder),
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
