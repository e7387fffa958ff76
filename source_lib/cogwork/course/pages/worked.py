"""The masters, with their solutions and stored outputs, as a page to give out after a deadline."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import sympy as sp
from nbformat import NotebookNode

from cogwork.checks.authoring.compiling import load_exercises
from cogwork.checks.authoring.definitions import Exercise, Expression
from cogwork.checks.kinds import kind_of
from cogwork.checks.schema import ExerciseKey
from cogwork.course.authoring import masters
from cogwork.course.authoring.sources import read_definitions, refuse_to
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course
from cogwork.course.pages.mathml import formula_html
from cogwork.course.pages.rendering import code_html, markdown_html, page, shortened

MAX_OUTPUT = 20_000

_MARKER = re.compile(r"^[ \t]*### (?:BEGIN|END) SOLUTION[ \t]*\n?", re.MULTILINE)


def write_solutions(course: Course, lessons: Iterable[str], target: Path) -> None:
    """Write the worked solutions of `lessons` to one HTML file."""
    names = course.lessons_meant(lessons)
    if target.suffix.lower() not in (".html", ".htm"):
        raise CourseError(f"The solutions are a web page, so {target} must end in .html.")
    if any(
        target.resolve().is_relative_to(p.resolve()) for p in (course.lessons, course.solutions)
    ):
        raise CourseError(f"{target} would be handed out with a lesson. Choose another folder.")
    text = page("solutions.html", lessons=[_lesson(course, name) for name in names])
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, encoding="utf-8")
    except OSError as error:
        raise CourseError(f"Cannot write {target}: {error.strerror}. Choose another.") from None


def _lesson(course: Course, name: str) -> dict[str, object]:
    folder, master = course.solutions / name, masters.read_master(course.master(name))
    # A misspelt marker or a misplaced rubric would be printed.
    practice, _ = read_definitions(folder, master)
    refuse_to("written", masters.problems(folder, master, practice["exercises"]))
    return {
        "name": name,
        "title": masters.lesson_title(master),
        "exercises": {id: title for id, (title, _) in masters.prompts(master).items()},
        "cells": [*_cells(master, folder, practice["exercises"])],
    }


def _cells(
    master: NotebookNode, folder: Path, keys: Mapping[str, ExerciseKey]
) -> Iterator[dict[str, object]]:
    formulas = _formulas(folder)
    for cell in master.cells:
        role = masters.role(cell)
        is_check = role == "test" or cell.id.endswith("-checklist") or masters.is_aside(cell)
        if is_check or cell.cell_type == "raw":
            continue
        if cell.cell_type == "code":
            source = code_html(_MARKER.sub("", _without_placeholders(cell.source)))
        else:
            source = markdown_html(cell.source.partition("**Rubric")[0], folder)
        outputs = [_output(output) for output in cell.get("outputs", ())]
        yield {
            "id": cell.id,
            "is_solution": role in ("answer", "written"),
            "is_drawing": any(output.startswith("<img") for output in outputs),
            "source": source,
            "outputs": outputs,
            "results": _results(keys[cell.id]) if role == "answer" else [],
            "formulas": formulas.get(cell.id, []),
            "remark": keys[cell.id]["remark"] if role == "answer" else "",
        }


def _results(key: ExerciseKey) -> list[tuple[str, str]]:
    """The numbers that a solution comes to, which its cell does not print."""
    results = [(part["name"], kind_of(part).result(part)) for part in key["parts"]]
    return [(name, result) for name, result in results if result]


def _formulas(folder: Path) -> dict[str, list[tuple[str, str]]]:
    """By exercise, each symbolic answer as MathML. A key holds only its values at some points."""
    return {
        exercise.id: [
            (name, formula_html(sp.latex(answer.right), block=True))
            for name, answer in exercise.answers.items()
            if isinstance(answer, Expression)
        ]
        for exercise in load_exercises(folder / masters.EXERCISES_FILE)
        if isinstance(exercise, Exercise)
    }


def _without_placeholders(source: str) -> str:
    """Drop each `x = ...` that the solution fills in, and move its comment, the unit, there."""
    for line in re.finditer(r"^(\w+) = \.\.\.( +#.*)?\n", source, re.MULTILINE):
        rest = source.replace(line[0], "", 1)
        if filled := re.search(rf"^{line[1]} = [^#\n]*[^#\n(\[{{,\\]$", rest, re.MULTILINE):
            source = rest[: filled.end()] + (line[2] or "") + rest[filled.end() :]
        elif not line[2]:
            source = rest
    return source


def _output(output: NotebookNode) -> str:
    data = output.get("data", {})
    plain = shortened(output.get("text") or data.get("text/plain", ""), MAX_OUTPUT)
    if "image/png" in data:
        alt = output.get("metadata", {}).get("image/png", {}).get("alt", plain)
        picture = html.escape("".join(data["image/png"].split()))
        return f'<img src="data:image/png;base64,{picture}" alt="{html.escape(alt)}">'
    if "text/latex" in data:
        return markdown_html(re.sub(r"(?s)^\$\\displaystyle(.*)\$$", r"$$\1$$", data["text/latex"]))
    return f'<pre class="output">{html.escape(plain.rstrip())}</pre>' if plain else ""
