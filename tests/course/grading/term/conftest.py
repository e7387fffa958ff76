"""Lessons of 10 points, a small class, and the rules read against them."""

from pathlib import Path

import pytest

from cogwork.course.grading.lesson import Lesson, Task
from cogwork.course.grading.model import Person
from cogwork.course.grading.term.reading import read_rules

PEOPLE = [
    Person("ada", "Ada Lovelace", "canvas", "11", ("al@uni.edu", "S007")),
    Person("zoe", "Zoë Núñez"),
    Person("Jo Li"),
    Person("jo2", "Jo Li", "moodle", "12"),
]


@pytest.fixture(scope="session")
def graded():
    """Lessons 01 to 05. Exercises n.1, n.2 and n.10 have the ids a, b and c."""

    def lesson(n):
        tasks = {
            id: Task(id, f"{n}.{place}: Title", "", points, {"parts": []}, None)
            for id, place, points in (("a", 1, 2), ("b", 2, 3), ("c", 10, 5))
        }
        return Lesson(f"0{n}_gears", "Gears", Path(), None, tasks)

    return {each.name: each for each in map(lesson, range(1, 6))}


@pytest.fixture(scope="session")
def rules(graded):
    """`rules(text)` reads a file whose line 1 is the format, and whose `;` end lines."""

    def read(text, top="format = 1\n"):
        return read_rules(top + text.replace("; ", "\n"), graded, ["06_cams", "Quiz 1"], PEOPLE)

    return read
