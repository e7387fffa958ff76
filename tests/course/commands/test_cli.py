import os
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

from cogwork.course.grading.record.workspace import Workspace


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "cogwork", "--help"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "typer" in loaded
    assert not loaded & {"numpy", "sympy", "nbformat", "nbgrader", "jupyterlab"}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["check", "[red]7"], "There is no lesson '[red]7'"),
        (["check", "gone.ipynb"], "There is no file gone.ipynb"),
        (["check", "1"], "`cogwork lab` copies"),
        (["check"], "has no notebooks"),
        (["release", "9"], "The lessons are: 01_gears"),
        (["release", "--for-credit"], "Add --zip FILE"),
        (["release", "--check", "--zip", "a.zip"], "--check writes nothing"),
        (["grade", "1", "nowhere"], "There is no nowhere"),
        (["grade", "1", "lessons", "--column", "Gears"], "Add --fill CSV"),
        (["grade", "1", "lessons", "--fill", "gone.csv"], "There is no file gone.csv"),
        (["grade", "1", "lessons", "--roster", "gone.csv"], "gone.csv"),
        (["grade", "1", "lessons", "--out", "a*"], "without *"),
        (["grade", "1", "lessons", "--out", "."], "overlap"),
        (["grade", "1", "lessons", "--out", "solutions/new"], "overlap"),
        (["grade", "1", "lessons", "--out", "nbgrader_config.py"], "holds other things"),
        (["mark"], "Nothing has been graded in grading"),
        (["export", "--out", "lessons"], "Nothing has been graded in lessons"),
        (["grade", "1", "lessons", "--jobs", "0"], "Invalid value"),
        (["init", "nbgrader_config.py"], "is a file"),
    ],
)
def test_a_slip_gets_a_message_and_exit_code_2(small_course, cogwork, arguments, said):
    result = cogwork(*arguments)
    assert result.code == 2 and said in result.text
    assert not (small_course.root / "grading").exists()


def test_the_sheet_to_fill_is_never_the_filled_copy(small_course, cogwork):
    sheet = Workspace(small_course.root / "grading").filled("01_gears")
    sheet.parent.mkdir(parents=True)
    sheet.write_text("mine")
    result = cogwork("export", "--fill", sheet)
    assert result.code == 2 and "Move it elsewhere" in result.text and sheet.read_text() == "mine"


def test_outside_a_course(tmp_path, monkeypatch, cogwork):
    monkeypatch.chdir(tmp_path)
    result = cogwork("lab")
    assert result.code == 2 and "cogwork init" in result.text


def test_a_cp1252_console_shows_a_greek_hint(small_course, write_lesson):
    path = write_lesson(small_course.working_copy("01_gears"), ratio="ratio = 2")
    done = subprocess.run(
        [sys.executable, "-m", "cogwork", "check", path],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert (done.returncode, done.stderr) == (1, b"")
    assert rb"\N{GREEK SMALL LETTER OMEGA}[/bold]." in done.stdout


@pytest.mark.slow
def test_release_and_its_check(tmp_path, monkeypatch, cogwork):
    assert cogwork("init", tmp_path, "--instructor").code == 0
    monkeypatch.chdir(tmp_path)
    lesson = tmp_path / "lessons" / "02_reflection" / "02_reflection.ipynb"
    lesson.unlink()
    result = cogwork("release", "2", "--check")
    assert result.code == 1 and lesson.name in result.text and not lesson.exists()
    assert cogwork("release", "2").code == 0 and lesson.exists()
    assert cogwork("release", "2", "--check").code == 0


@pytest.mark.slow
def test_a_zip_for_credit_counts_formed_answers_as_done(tmp_path, monkeypatch, cogwork):
    assert cogwork("init", tmp_path / "course", "--instructor").code == 0
    monkeypatch.chdir(tmp_path / "course")
    options = ["--zip", "week.zip", "--for-credit", "--solutions", "worked.html"]
    assert cogwork("release", "2", *options).code == 0
    assert "divided by" in Path("worked.html").read_text("utf-8")
    with zipfile.ZipFile("week.zip") as handout:
        handout.extractall(tmp_path / "student")
    (path,) = (tmp_path / "student").rglob("*.ipynb")
    notebook = nbformat.read(path, 4)
    master = nbformat.read("solutions/02_reflection/02_reflection.ipynb", 4)
    for cell, solved in zip(notebook.cells, master.cells, strict=True):
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = solved.source
    nbformat.write(notebook, path)
    result = cogwork("check", path)
    assert result.code == 0 and "0 passed, 8 formed, 0 wrong, 0 not tried" in result.text
