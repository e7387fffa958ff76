"""A new number in a prompt would send every notebook of an earlier release to review."""

from pathlib import Path

import nbformat

from cogwork.course.grading.rebuild.damage import _numbers
from cogwork.course.layout import Course

# Each line has the id of a prompt or given cell of 07eeab3, and the numbers in it.
STORED = Path(__file__).parent / "format_1" / "numbers.txt"


def test_no_prompt_has_gained_a_number(repository):
    course = Course(repository)
    today = {
        cell.id: _numbers(cell.source)
        for name in course.released_names()
        for cell in nbformat.read(course.released(name), 4).cells
    }
    gained = {
        cell: today[cell] - set(numbers)
        for cell, *numbers in map(str.split, STORED.read_text("utf-8").splitlines())
    }
    assert {cell: numbers for cell, numbers in gained.items() if numbers} == {}
