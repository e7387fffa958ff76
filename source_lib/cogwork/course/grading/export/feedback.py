"""What goes back to a student, as a web page or as a notebook.

It is built from the prompts, the student's answers and their record, and from none of the lesson's
cells, so there is no hidden test, solution or rubric to take out.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from cogwork.checks.verdict import HEADINGS, Status
from cogwork.course.grading.lesson import Lesson, Task
from cogwork.course.grading.model import Mark, Record
from cogwork.course.pages.rendering import (
    code_html,
    markdown_html,
    number,
    page,
    prompt_html,
    shortened,
)
from cogwork.course.terminal import counted

MAX_ANSWER = 10_000

# "Not yet" suits practice, but this work has been handed in.
_HEADINGS = {status: heading for status, (heading, _) in HEADINGS.items()} | {
    Status.WRONG: "✗ Not right.",
    Status.UNTRIED: "○ Not answered.",
}
_PICTURE = re.compile(r"!\[([^\[\]]*)\]\([^()]*\)")


@dataclass(frozen=True)
class _Told:
    """What is said of one exercise, in either form.

    `answer` and `comment` are their authors' own source. In the rest, backticks mark code.
    """

    task: Task
    points: float | None
    answer: str
    comment: str
    tone: str = ""
    heading: str = ""
    message: str = ""
    nudge: str = ""
    reckoning: str = ""


def feedback_page(lesson: Lesson, record: Record, answers: Mapping[str, str]) -> str:
    """One student's points and hints. `answers` has the source that they wrote, by exercise."""
    exercises = [
        {
            "told": told,
            "prompt": prompt_html(told.task.prompt, lesson.folder),
            "answer": markdown_html(told.answer, demote=3)
            if told.task.written
            else code_html(told.answer),
            "comment": markdown_html(told.comment, demote=3),
        }
        for told in _exercises(lesson, record, answers)
    ]
    return page("feedback.html", title=lesson.title, record=record, exercises=exercises)


def feedback_notebook(lesson: Lesson, record: Record, answers: Mapping[str, str]) -> bytes:
    """The same feedback as Markdown cells, for a platform that renames it to the student's file.

    Each person's text has a cell to itself, so that an unclosed fence or formula spoils no other.
    """
    name = _plain(record.person.name or record.person.student, 200)
    texts = [f"# Feedback: {lesson.title}\n\n{name}"]
    if record.score is None:
        texts += ["**Your work could not be graded, so it has no score.** That is not a zero."]
        texts += [_plain(note) for note in record.notes[:20]]
    else:
        texts += [f"**{number(record.score)}** of {number(record.max_score)} points"]
        if record.unmarked:
            texts[-1] += f" so far, with {counted(record.unmarked, 'written answer')} to mark"
        for told in _exercises(lesson, record, answers):
            texts += _exercise_cells(told)
    cells = [
        new_markdown_cell(_without_html(text), id=f"feedback-{at}")
        for at, text in enumerate(filter(None, texts))
    ]
    return nbformat.writes(new_notebook(cells=cells)).encode(errors="replace")


def _exercises(lesson: Lesson, record: Record, answers: Mapping[str, str]) -> list[_Told]:
    marks = {mark.exercise: mark for mark in record.marks}
    return [
        _told(task, marks[task.id], answers.get(task.id, ""))
        for task in lesson.tasks.values()
        if task.id in marks
    ]


def _told(task: Task, mark: Mark, answer: str) -> _Told:
    answer = shortened(answer.rstrip(), MAX_ANSWER)
    status, heading, message = "", "", ""
    if mark.verdict:
        status, heading = mark.verdict.status, _HEADINGS[mark.verdict.status]
        message = shortened(mark.verdict.message, 3000, 30)
    elif mark.points is None:
        status, heading = "waiting", "… This answer waits for marking."
    elif not answer and not mark.points:
        status, heading = Status.UNTRIED, _HEADINGS[Status.UNTRIED]
    if status == Status.UNTRIED and answer:
        heading = "○ Not finished."
    nudge = task.key["nudge"] if status == Status.UNTRIED else ""
    reckoning = "Your marker set these points by hand." if mark.by_hand and mark.verdict else ""
    comment = shortened(mark.comment, MAX_ANSWER)
    return _Told(task, mark.points, answer, comment, status, heading, message, nudge, reckoning)


def _exercise_cells(told: _Told) -> list[str]:
    task, answer = told.task, told.answer
    points = "…" if told.points is None else number(told.points)
    prompt = _PICTURE.sub(r"\\[\1\\]", task.prompt)
    if not task.written:
        fence = "```" + max(re.findall("`+", answer), key=len, default="")
        answer = f"{fence}python\n{answer}\n{fence}"
    said = [
        told.heading and f"**{told.heading}** {_plain(told.message, 4000)}",
        told.nudge and f"**A way in:** {_plain(told.nudge)}",
        told.reckoning,
    ]
    return [
        f"## {task.title} ({points} of {number(task.points)})\n\n{prompt}",
        told.answer and f"**Your answer**\n\n{answer}",
        "\n\n".join(filter(None, said)),
        told.comment and f"**From your marker**\n\n{told.comment}",
    ]


def _plain(text: str, characters: int = 1000) -> str:
    r"""Text in which only backticks are special, as Markdown.

    >>> _plain("Write `a**2`, not *a^2*")
    'Write `a**2`, not \\*a^2\\*'
    """
    code_or_sign = r"(`[^`\n]+`)|[\\`*_\[\]#$~|&]"
    escaped = re.sub(code_or_sign, lambda m: m[1] or f"\\{m[0]}", shortened(text, characters))
    return escaped.replace("\n", "  \n")


def _without_html(text: str) -> str:
    """Viewers differ on where code and maths end. With a space after it, `<` opens no tag in any.

    >>> _without_html("<b>so</b> $a<b$")
    '< b>so< /b> $a< b$'
    """
    return re.sub(r"<(?=[A-Za-z/!?])", "< ", text)
