"""What a page's Python is given of a lesson: the files that `course.book.plans` writes."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypedDict, cast

from cogwork.checks.keys import FORM_FILE, KEY_FILE, PRACTICE_FILE, read_key
from cogwork.checks.schema import Bank, ExerciseKey, FormExercise, Posed

PLAN_FILE = "cogwork-plan.json"
HTML_FILE = "cogwork-problems.json"  # the HTML of each piece of Markdown in the bank
END = ""  # the place below the whole lesson, where its practice problems are


class Missing(LookupError):
    """The lesson has no such exercise or problem."""


class Step(TypedDict):
    """One statement of the lesson's text, and the names that it sets or changes."""

    source: str
    sets: list[str]


class Place(TypedDict):
    """An exercise's place in its lesson. Steps are known by their indices."""

    title: str  # its number, such as "2.3"
    above: int  # how many steps come before it
    names: dict[str, list[int]]  # for each variable of the text so far, the steps that make it
    symbols: list[str]  # those of them that are declared as SymPy symbols


class Plan(TypedDict):
    """The lesson's statements, and its exercises by id. Both are in the lesson's order."""

    steps: list[Step]
    places: dict[str, Place]


@dataclass
class Lesson:
    """An unpacked lesson. Each file is read when it is first needed."""

    folder: Path
    undealt: dict[str, list[Posed]] = field(default_factory=dict)  # by the kind asked for

    @cached_property
    def plan(self) -> Plan:
        return cast(Plan, json.loads((self.folder / PLAN_FILE).read_bytes()))

    @cached_property
    def keys(self) -> dict[str, ExerciseKey | FormExercise]:
        name = KEY_FILE if (self.folder / KEY_FILE).is_file() else FORM_FILE
        return dict(read_key(self.folder / name)["exercises"])

    @cached_property
    def bank(self) -> Bank:
        if not (self.folder / PRACTICE_FILE).is_file():
            raise Missing("This lesson has no practice problems in the book.")
        return cast(Bank, read_key(self.folder / PRACTICE_FILE))

    @cached_property
    def html(self) -> dict[str, str]:
        return cast(dict[str, str], json.loads((self.folder / HTML_FILE).read_bytes()))

    @cached_property
    def problems(self) -> dict[str, Posed]:
        """The bank's problems by id. One from an earlier edition of the bank is not among them."""
        return {
            f"{family}-{self.bank['made_by'][:6]}-{number}": posed
            for family, draws in self.bank["families"].items()
            for number, posed in enumerate(draws)
        }

    def problem(self, exercise: str) -> Posed:
        if not (self.folder / PRACTICE_FILE).is_file() or exercise not in self.problems:
            raise Missing(
                f"This edition of the lesson has no exercise {exercise!r}. "
                "Reload the page, or ask for another problem."
            )
        return self.problems[exercise]
