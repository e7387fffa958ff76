"""A two-exercise course that runs in a second, and a way to type commands in it."""

import json
import shutil
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.utils import compute_checksum

from cogwork.checks import Exercise, Mistake, Number, Written
from cogwork.checks.authoring.compiling import compile_exercises
from cogwork.checks.keys import KEY_FILE, key_bytes
from cogwork.course.authoring.masters import check_source
from cogwork.course.cli import main
from cogwork.course.layout import Course

LESSON = "01_gears"

HINT = "Square [bold]ω[/bold]."
EXERCISES = [
    Exercise("01-ratio", nudge="Count.", ratio=Number(4, mistakes=[Mistake("two", 2, HINT)])),
    Exercise("01-inertia", nudge="Think.", inertia=Number(16, mistakes=[Mistake("n", 4, HINT)])),
    Written("01-why", nudge="Think.", checklist=["Energy"]),
]


def _cell(make, name, source, **marks):
    marks = {"grade": False, "solution": False, "locked": False, "task": False} | marks
    metadata = {"nbgrader": {"grade_id": name, "schema_version": 3, **marks}}
    return make(source, id=name, metadata=metadata)


def _notebook(ratio="", inertia="", why="YOUR ANSWER HERE"):
    test = {"grade": True, "locked": True}
    written = _cell(
        new_markdown_cell, "01-why", "YOUR ANSWER HERE", grade=True, solution=True, points=3
    )
    written.metadata.nbgrader.checksum = compute_checksum(written)
    written.source = why
    cells = [
        new_markdown_cell("# Gears", id="01-title"),
        new_markdown_cell("### Exercise 1.1: Ratio", id="01-first"),
        _cell(new_code_cell, "01-ratio", ratio, solution=True),
        _cell(new_code_cell, "01-ratio-check", check_source("01-ratio"), points=1, **test),
        new_markdown_cell("### Exercise 1.2: Inertia", id="01-second"),
        _cell(new_code_cell, "01-inertia", inertia, solution=True),
        _cell(new_code_cell, "01-inertia-check", check_source("01-inertia"), points=2, **test),
        new_markdown_cell("### Exercise 1.3: Why", id="01-third"),
        written,
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


@pytest.fixture
def write_lesson():
    """`write_lesson(path, ratio="ratio = 4")` saves the lesson with those answers."""

    def write(path, edit=lambda cells: None, **answers):
        notebook = _notebook(**answers)
        edit(notebook.cells)
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)
        return path

    return write


@pytest.fixture
def small_course(tmp_path, monkeypatch, repository, write_lesson):
    course = Course(tmp_path.resolve() / "a course")
    solution = "### BEGIN SOLUTION\n{}\n### END SOLUTION".format
    answers = {"ratio": solution("ratio = 4"), "inertia": solution("inertia = 16")}
    write_lesson(course.master(LESSON), why="Energy.", **answers)
    write_lesson(course.released(LESSON))
    practice = compile_exercises(EXERCISES).practice
    (course.lessons / LESSON / KEY_FILE).write_bytes(key_bytes(practice))
    shutil.copy(repository / "nbgrader_config.py", course.config)
    monkeypatch.chdir(course.root)
    return course


@pytest.fixture
def broken_user_kernel(tmp_path, monkeypatch):
    """The user has a `python3` kernel from an environment that is long gone."""
    spec = tmp_path / "jupyter" / "kernels" / "python3" / "kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": ["no-such-python"], "display_name": "Old"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))


@pytest.fixture
def cogwork(capsys):
    """Type a command. The result has its exit code, and its output with spaces collapsed."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        text = " ".join("".join(capsys.readouterr()).split())
        return SimpleNamespace(code=stop.value.code, text=text)

    return run
