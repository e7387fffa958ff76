"""Sliders that move in the book, from frames drawn while it is built."""

from pathlib import Path

from nbformat import NotebookNode

from cogwork.course.layout import Course


def add(course: Course, name: str, page: NotebookNode, site: Path) -> None:
    """Give the slider figures of the lesson's `page` their controls, and put frames in `site`."""
