"""The book's self-contained notebook is rebuilt and scored as the ordinary one is."""

import json
import random
from copy import deepcopy

import nbformat
import pytest

from cogwork.course.authoring.handout import lesson_files
from cogwork.course.book.alone import notebook_file
from cogwork.course.grading.collect.notebooks import MAX_SOURCE
from cogwork.course.grading.rebuild.choosing import rebuild
from cogwork.course.grading.run.runner import Runner
from cogwork.course.layout import Course
from cogwork.course.student.progress import progress

from ..slips import HOIST, SLIPS, WHY, Editor, hand_in

pytestmark = pytest.mark.slow  # They need the book's tools.


@pytest.fixture(scope="module")
def alone(repository, lesson, worked, optional_module):
    """`alone()` is as `worked()`. Its link to lesson 01 is live, and the others are plain text."""
    optional_module("resvg_py")
    course, in_book = Course(repository), ["01_ideal_transformer"]
    files = lesson_files(course.lessons / lesson.name, for_credit=False)
    made = notebook_file(course, lesson.name, files, in_book, "https://example.org/2027")
    notebook = nbformat.reads(made.decode(), 4)
    for cell, answered in zip(notebook.cells[1:], worked().cells, strict=True):
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = answered.source
    return lambda: deepcopy(notebook)


def outcome(lesson, notebook):
    rebuilt = rebuild(lesson, hand_in(notebook))
    return rebuilt.status, rebuilt.notes, rebuilt.answers, rebuilt.notebook


def as_colab(notebook):
    notebook.nbformat_minor = 0
    for number, cell in enumerate(notebook.cells):
        del cell["id"]
        cell.metadata.outputId = str(number)
        cell.source = cell.source.splitlines(keepends=True)
    return json.dumps(notebook).replace("=", "\\u003d").encode()


def with_crlf(notebook):
    for cell in notebook.cells:
        cell.source = cell.source.replace("\n", "\r\n")
    return json.dumps(notebook).encode("utf-8-sig")


def without_set_up(notebook):
    del notebook.cells[0]
    return notebook


def set_up_twice(notebook):
    notebook.cells.insert(9, nbformat.v4.new_code_cell(notebook.cells[0].source))
    return notebook


def set_up_as_text(notebook):
    notebook.cells[0] = nbformat.v4.new_markdown_cell(notebook.cells[0].source)
    return notebook


def set_up_cut_short(notebook):
    notebook.cells[0].source = notebook.cells[0].source[:5000]
    return notebook


def set_up_beyond_the_limit(notebook):
    first = notebook.cells[0]
    first.source = first.source.replace("format-1:", "format-1:" + "A" * MAX_SOURCE)
    return json.dumps(notebook).encode("utf-16")


@pytest.mark.parametrize(
    "save",
    [
        *(deepcopy, as_colab, with_crlf, without_set_up, set_up_twice, set_up_as_text),
        *(set_up_cut_short, set_up_beyond_the_limit),
    ],
)
def test_it_is_graded_without_a_note_however_it_was_saved(lesson, worked, alone, save):
    found = outcome(lesson, save(alone()))
    assert found[:2] == ("graded", ())
    assert found == outcome(lesson, worked())


@pytest.mark.parametrize("name", random.Random(14).sample(sorted(SLIPS), 25))
def test_a_slip_has_the_same_outcome_as_in_the_ordinary_notebook(lesson, worked, alone, name):
    ordinary, edit = Editor(worked()), Editor(alone())
    first = edit.cells.pop(0)
    for one in (ordinary, edit):
        SLIPS[name][0](one)
    edit.cells.insert(0, first)
    assert outcome(lesson, edit.notebook)[:3] == outcome(lesson, ordinary.notebook)[:3]


@pytest.mark.parametrize("added", ["", " Mine."])
def test_changed_text_is_told_as_in_the_ordinary_notebook(lesson, worked, alone, added):
    both = worked(), alone()
    for notebook in both:
        Editor(notebook).swap(WHY, "")
        for cell in notebook.cells:
            cell.source += added if cell.cell_type == "markdown" and cell.source else ""
    ordinary, found = (outcome(lesson, notebook) for notebook in both)
    assert found == ordinary and any("text differs" in note for note in found[1]) == bool(added)


def test_code_that_a_student_adds_to_the_set_up_cell_is_theirs(lesson, alone):
    notebook = alone()
    notebook.cells[0].source = f"before = 1\n{notebook.cells[0].source}\nafter = 2"
    first = rebuild(lesson, hand_in(notebook)).notebook.cells[0].source
    assert [line for line in first.split("\n") if line[:1] not in "#"] == [
        "before = 1",
        "after = 2",
    ]


def test_check_scores_it_by_the_courses_key_and_never_runs_the_set_up(
    alone, repository, tmp_path, monkeypatch
):
    edit = Editor(alone())
    edit.swap(HOIST, "tau_lift = 1")
    edit.cells[0].source = edit.cells[0].source.replace("\n_cogwork_set_up()", "\n1 / 0")
    nbformat.write(edit.notebook, path := tmp_path / "Copy of 02_reflection.ipynb")
    monkeypatch.chdir(repository)
    runner = Runner()
    try:
        found = progress(runner, path)
    finally:
        runner.stop()
    assert [line.status for line in found.lines].count("wrong") == 1 and found.warnings == ()
    assert {line.status for line in found.lines} == {"passed", "wrong", "written"}
