"""The front page, for a visitor: a machine and a question, an exercise, and the lessons."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

import nbformat
from jinja2 import Template

from cogwork.course.book import answering
from cogwork.course.book.downloads import COURSE_ZIP
from cogwork.course.layout import Course

_TEMPLATE = Path(__file__).parent / "theme" / "front.md"
_LESSON, _EXERCISE, _PICTURE = "02_reflection", "02-back-drive", "turntable.svg"
_GUIDES = [
    ("docs/instructors.md", "Teaching a term", "Release, collect, grade and return"),
    ("docs/schedule.md", "The schedule", "A term's plan, and a shorter core path"),
    ("docs/problem-sets.md", "Problem sets", "Different problems for every student"),
    ("docs/writing-a-lesson.md", "Writing a lesson", "Change the course, or add to it"),
    ("README.md", "About Cogwork", "Installing it, its limits and its licence"),
]
_ROW = re.compile(r"\]\(lessons/(\w+)/[^)]*\) *\|([^|\n]*)\|(?: *([\d.]+) *\|)?")


def text(
    course: Course,
    parts: Mapping[str, Mapping[str, str]],
    readme: str,
    source: Path,
    live: bool,
    form_only: Collection[str],
) -> str:
    """The page's Markdown. `parts` has each part's titles, by the lessons' names."""
    topics = {
        name: " · ".join(filter(None, [topic.strip(), hours and f"{hours}&nbsp;h"]))
        for name, topic, hours in _ROW.findall(readme)
    }
    lessons = {
        part: [
            {"name": name, "title": titles[name].partition(":")[0], "topic": topics[name]}
            if name in topics
            else {"name": name, "title": titles[name], "topic": ""}
            for name in titles
        ]
        for part, titles in parts.items()
    }
    names = [name for titles in parts.values() for name in titles]
    has_sample = _LESSON in names and _LESSON not in form_only
    return Template(_TEMPLATE.read_text("utf-8"), trim_blocks=True).render(
        first=names[0],
        sample=_sample(course, live) if has_sample else None,
        parts=lessons,
        guides=[guide for guide in _GUIDES if (source / guide[0]).is_file()],
        zip=COURSE_ZIP,
        live=live,
    )


def _sample(course: Course, live: bool) -> dict[str, str] | None:
    """The exercise to try, in its lesson's own words, unless the instructor has removed it."""
    cells = nbformat.reads(course.released(_LESSON).read_text("utf-8-sig"), as_version=4).cells
    ids = [cell.id for cell in cells]
    if _EXERCISE not in ids or not (course.lessons / _LESSON / _PICTURE).is_file():
        return None
    before = cells[ids.index(_EXERCISE) - 1].source
    _, *prompts = re.split(r"^#+ Exercise.*", before, flags=re.MULTILINE)
    if not prompts:
        return None
    folder = f"lessons/{_LESSON}"
    return {
        "picture": f"{folder}/{_PICTURE}",
        "prompt": re.sub(r"\]\((?![a-z]+:)", f"]({folder}/", prompts[-1].strip()),
        "box": answering.markup(course, _LESSON, _EXERCISE, ".") if live else "",
        "title": "Lesson 02",
        "address": f"{folder}/{_LESSON}.ipynb",
    }
