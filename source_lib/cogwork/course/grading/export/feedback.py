"""What goes back to a student, as a web page or as a notebook."""

import re
from collections.abc import Mapping

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from cogwork.course.grading.export.telling import Attached, Told, exercises, reckoning
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Record
from cogwork.course.pages.rendering import (
    code_html,
    markdown_html,
    number,
    page,
    prompt_html,
    shortened,
)
from cogwork.course.terminal import counted

_PICTURE = re.compile(r"!\[([^\[\]]*)\]\([^()]*\)")


def feedback_page(
    lesson: Lesson, record: Record, answers: Mapping[str, str], attached: Attached | None = None
) -> str:
    """One student's points and hints. `answers` has the source that they wrote, by exercise."""
    shown = [
        {
            "told": told,
            "prompt": prompt_html(told.task.prompt, lesson.folder),
            "answer": _answer_html(told),
            "comment": told.comment and markdown_html(told.comment, demote=3),
        }
        for told in exercises(lesson, record, answers, attached or {})
    ]
    steps = reckoning(record)
    return page("feedback.html", title=lesson.title, record=record, steps=steps, exercises=shown)


def _answer_html(told: Told) -> str:
    if told.task.written:
        return markdown_html(told.answer.text, demote=3, attached=told.answer.addresses)
    return code_html(told.answer.text)


def feedback_notebook(
    lesson: Lesson, record: Record, answers: Mapping[str, str], attached: Attached | None = None
) -> bytes:
    """The same feedback as Markdown cells, for a platform that renames it to the student's file.

    Each person's text has a cell to itself, so that an unclosed fence or formula spoils no other.
    """
    cells = [_cell(f"# Feedback: {lesson.title}"), *map(_cell, _opening(record))]
    if record.score is not None:
        for told in exercises(lesson, record, answers, attached or {}):
            cells += _exercise_cells(told)
    cells = [cell for cell in cells if cell.source]
    for at, cell in enumerate(cells):
        cell.id = f"feedback-{at}"
    return nbformat.writes(new_notebook(cells=cells)).encode(errors="replace")


def _opening(record: Record) -> list[str]:
    who = [record.person.name or record.person.student]
    who += [f"Group: {record.delivery.group}"] * bool(record.delivery.group)
    texts = [" · ".join(_plain(each, 200) for each in who + ["Handed in late"] * record.late)]
    if record.score is None:
        texts += ["**Your work could not be graded, so it has no score.** That is not a zero."]
        return texts + [_plain(note) for note in record.notes[:20]]
    texts += [f"**{number(record.score)}** of {number(record.max_score)} points"]
    if record.unmarked:
        texts[-1] += f" so far, with {counted(record.unmarked, 'written answer')} to mark"
    steps = [f"- {_plain(why)} {points and f'**{points}**'}" for why, points in reckoning(record)]
    texts += ["\n".join(steps)]
    if record.status == "review":
        texts += ["This score is flagged for your instructor to look at."]
        texts += [_plain(doubt) for doubt in record.doubts[:20]]
    return texts


def _exercise_cells(told: Told) -> list[NotebookNode]:
    task, text = told.task, told.answer.text
    points = "…" if told.points is None else number(told.points)
    prompt = _PICTURE.sub(r"\\[\1\\]", task.prompt)
    if text and not task.written:
        fence = "```" + max(re.findall("`+", text), key=len, default="")
        text = f"{fence}python\n{text}\n{fence}"
    answer = _cell(text and f"**Your answer**\n\n{text}")
    if pictures := told.answer.pictures:
        answer.attachments = {name: {kind: data} for name, (kind, data) in pictures.items()}
    said = "\n\n".join(_plain(line, 4000) for line in told.lines)
    return [
        _cell(f"## {task.title} ({points} of {number(task.points)})\n\n{prompt}"),
        answer,
        _cell(told.heading and f"**{told.heading}** {said}"),
        _cell(told.comment and f"**From your marker**\n\n{told.comment}"),
    ]


def _plain(text: str, characters: int = 1000) -> str:
    r"""Text in which only backticks are special, as Markdown.

    >>> _plain("Write `a**2`, not *a^2*")
    'Write `a**2`, not \\*a^2\\*'
    """
    code_or_sign = r"(`[^`\n]+`)|[\\`*_\[\]#$~|&]"
    escaped = re.sub(code_or_sign, lambda m: m[1] or f"\\{m[0]}", shortened(text, characters))
    return escaped.replace("\n", "  \n")


def _cell(text: str) -> NotebookNode:
    """Viewers differ on where code and maths end. With a space after it, `<` opens no tag in any.

    >>> _cell("<b>so</b> $a<b$").source
    '< b>so< /b> $a< b$'
    """
    return new_markdown_cell(re.sub(r"<(?=[A-Za-z/!?])", "< ", text))
