"""The HTML in which a reader answers. web/main.js brings it to life."""

import posixpath
from html import escape

import nbformat
from nbformat import NotebookNode

from cogwork.course.authoring import masters
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course

# A browser loads no module from file://, so this notice cannot wait for main.js.
_UNSERVED = """
<p class="live-warning" hidden>Answers cannot be checked or kept in a page opened as a file.
 Serve the book with <code>cogwork book --serve</code>, or run <code>python -m http.server</code>
 in its folder, and open the address that it prints.</p>
<script>document.currentScript.previousElementSibling.hidden = location.protocol != "file:"</script>
<noscript><p class="live-warning">Checking an answer needs JavaScript.</p></noscript>
"""
_EARLY = 'onclick="this.dataset.pressed = true"'  # remembers a click that comes before main.js
_ANSWER = """
<div class="live-exercise" role="group" aria-label="{title}" data-exercise="{id}"
 data-lesson="{lesson}" data-kind="{kind}" data-number="{number}">
<div class="live-editor"><textarea aria-label="Your answer to {title}" rows="{rows}"
 autocomplete="off" {typing}>{stub}</textarea></div>
<div class="live-buttons">
<button type="button" class="live-check" {early}>Check</button>
<button type="button" class="live-stop" hidden>Stop</button>
<button type="button" class="live-reset" hidden>Start again</button>
<button type="button" class="live-undo" hidden>Undo</button>
<span class="live-keys">{keys}</span></div>
<div class="live-activity"><progress aria-label="Python at work" hidden></progress>
<span role="status"></span></div>
<div class="live-result" aria-live="polite"></div>
<div class="live-storage" role="alert"></div>
<p class="live-kept" hidden>{kept}</p>
{unserved}</div>
"""
_TYPING = {
    "code": 'spellcheck="false" autocapitalize="off" autocorrect="off"',
    "written": 'placeholder="Your answer, in words"',
}
_KEYS = {"code": "Shift+Enter checks · Ctrl+] indents", "written": "Shift+Enter checks"}
_WORK = """
<div class="live-work" id="your-work" role="group" aria-label="Your work" data-lesson="{lesson}">
<p><b>Answer the exercises in this page.</b> Where the text says to run a cell, press Check.
 Your work lives only in this browser until you download it, as a notebook to keep or hand
 in.{form_only}</p>
<div class="live-buttons">
<button type="button" class="live-download" {early}>Download my work</button>
<button type="button" class="live-load">Load a notebook</button>
<input type="file" accept=".ipynb" aria-label="Notebook file" hidden>
<span class="live-tally"></span></div>
<div class="live-said" role="status"></div>
<div class="live-storage" role="alert"></div>
{unserved}</div>
"""
_FORM_ONLY = " This lesson is for credit: a check says only whether an answer is well formed."
_PRACTICE = """
<div class="live-practice" data-lesson="{lesson}">
<p>Practise on a problem with a different machine or different numbers. It counts for no points,
 and its worked solution is there whenever you ask.</p>
<div class="live-problem mathjax_process" tabindex="-1"></div>
<div class="live-answer"></div>
<div class="live-solution mathjax_process" tabindex="-1"></div>
<div class="live-buttons">
<button type="button" class="live-deal" {early}>Another problem</button>
<select aria-label="Kind of problem" hidden></select>
<button type="button" class="live-solve" hidden>Show the worked solution</button></div>
<div class="live-activity"><progress aria-label="Python at work" hidden></progress>
<span role="status"></span></div>
<template>{answer}</template>
{unserved}</div>
"""
CLOSING = (
    '<p class="live-closing"><span class="live-tally"></span> Before you leave, '
    '<a href="#your-work">keep a copy of your answers</a>.</p>'
)


def markup(course: Course, name: str, exercise_id: str, root: str) -> str:
    """One exercise of a lesson. `root` leads from the page to the top of the book."""
    released = nbformat.reads(course.released(name).read_text("utf-8-sig"), as_version=4)
    found = of_lesson(released, name, posixpath.join(root, f"lessons/{name}/{name}.html"))
    if exercise_id not in found:
        raise CourseError(f"{name} has no exercise {exercise_id}. It has {', '.join(found)}.")
    return found[exercise_id]


def of_lesson(released: NotebookNode, name: str, address: str = "") -> dict[str, str]:
    """Every exercise's HTML by its id, for a page from which the lesson is at `address`."""
    kept = f'Kept in this browser until you <a href="{escape(address)}#your-work">download it</a>.'
    prompts = masters.prompts(released)
    found = {}
    for cell in filter(masters.is_answer, released.cells):
        kind, stub = ("code", cell.source) if cell.cell_type == "code" else ("written", "")
        found[cell.id] = _answer(name, cell.id, f"Exercise {prompts[cell.id][0]}", kind, stub, kept)
    return found


def work(name: str, form_only: bool) -> str:
    """The panel from which a lesson's answers are downloaded and loaded."""
    return _fill(_WORK, lesson=escape(name), form_only=_FORM_ONLY if form_only else "")


def practice(name: str) -> str:
    """The place where "Another problem" deals its problems."""
    answer = _answer(name, "", "the practice problem", "code", "", "Practice is not downloaded.")
    answer = answer.replace(' data-exercise=""', "")  # It has no id until a problem is dealt.
    return _fill(_PRACTICE, lesson=escape(name), answer=answer)


def _answer(name: str, exercise_id: str, title: str, kind: str, stub: str, kept: str) -> str:
    return _fill(
        _ANSWER,
        lesson=escape(name),
        id=escape(exercise_id),
        title=escape(title.replace("`", "").replace("$", "")),
        number=escape(title.removeprefix("Exercise ").partition(":")[0]),
        kind=kind,
        # A browser drops a line break that opens a textarea, so it is given one to drop.
        stub=escape(f"\n{stub}").replace("\n", "&#10;"),
        rows=str(max(stub.count("\n") + 1, 2) if stub else 4),
        typing=_TYPING[kind],
        keys=_KEYS[kind],
        kept=kept,
    )


def _fill(template: str, **fields: str) -> str:
    """On one line, since a blank line would end a block of HTML in Markdown."""
    return template.format(unserved=_UNSERVED, early=_EARLY, **fields).replace("\n", "")
