"""Notice files, such as a PDF or an exported script, that may hold answers a notebook lacks."""

import re
from collections.abc import Collection
from itertools import islice

from bs4 import BeautifulSoup

from cogwork.course.files import decode
from cogwork.course.grading.collect import beside
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import HandedIn, Submission, Ungradable
from cogwork.course.grading.rebuild.bindings import read_code
from cogwork.course.grading.rebuild.notes import Notes, first_few
from cogwork.course.grading.rebuild.recognising import squeezed

MAX_EXAMINED = 200

_TEXTS = {".py", ".md", ".txt", ".tex", *beside.PAGES}
_LESSON_NUMBER = re.compile(r"(?:^|/)(\d\d)_[a-z]")
# A line, with the indented and empty lines below it.
_BLOCK = re.compile(r"^\S.*(?:\n(?:[ \t].*|$))*", re.MULTILINE)
_SENTENCE = re.compile(r"\b(?:[^\W\d]{1,30},? ){3}[^\W\d]")


def note_answers_elsewhere(
    lesson: Lesson, submission: Submission, answered: Collection[str], code: str, notes: Notes
) -> None:
    """Ask for review if a file may hold a missing answer. `code` is the student's own."""
    missing = [name for name in lesson.tasks if name not in answered]
    if not missing or not submission.beside:
        return
    used, given = beside.Mentions(code), {name.rpartition("/")[2] for name in lesson.files}
    files = (
        file
        for file in submission.beside
        if beside.suffix_of(file.name) in {".pdf", *_TEXTS, *beside.DOCUMENTS, *beside.PHOTOS}
        and file.name not in used
        and file.name.rpartition("/")[2] not in given
        and _LESSON_NUMBER.findall(file.name)[-1:] in ([], [lesson.number])
    )
    if found := [f.name for f in islice(files, MAX_EXAMINED) if _may_hold(f, lesson, missing)]:
        what = f"no answer to {first_few(missing)}" if answered else "no answers"
        notes.doubt(
            f"The notebook has {what}, but the work may be in {first_few(found)}. "
            "Only notebooks are graded."
        )


def _may_hold(file: HandedIn, lesson: Lesson, missing: list[str]) -> bool:
    suffix = beside.suffix_of(file.name)
    written = [name for name in missing if lesson.tasks[name].written]
    if suffix not in _TEXTS:
        return suffix == ".pdf" or bool(written) or len(missing) == len(lesson.tasks)
    try:
        text = decode(file.read())[0].replace("\r", "")
    except Ungradable:
        return True
    if suffix in beside.PAGES:
        text = BeautifulSoup(f"<div>{text}</div>", "html.parser").get_text()
    wanted = {part["name"] for name in missing for part in lesson.tasks[name].key["parts"]}
    if _sets_any(text, wanted, lesson):
        return True
    # A script holds prose only if it was exported from the notebook, with the exercises' headings.
    if not written or not _SENTENCE.search(text) or (suffix == ".py" and "Exercise" not in text):
        return False
    placeholders = {_words(cell.source) for cell in lesson.blank.cells if cell.id in written}
    return sum(map(_words(text).count, placeholders)) < len(written)


def _sets_any(text: str, names: set[str], lesson: Lesson) -> bool:
    """Whether the text has code, other than the lesson's, that gives one of the names a value."""
    given = squeezed("\n".join(cell.source for cell in lesson.blank.cells))
    blocks = (block for block in _BLOCK.findall(text) if names & set(re.findall(r"\w+", block)))
    return any(read_code(block).sets & names for block in blocks if squeezed(block) not in given)


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text))
