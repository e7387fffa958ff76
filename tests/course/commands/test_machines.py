"""The commands on a machine that is full, read-only or set to an ASCII locale."""

import csv
import errno
import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from cogwork.course import cli

LESSON = "02_reflection"
ASCII = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


@pytest.mark.slow
def test_any_name_is_graded_in_an_ascii_locale(tmp_path, repository):
    course = tmp_path / "cours é"
    for part in ("solutions", "lessons"):
        shutil.copytree(repository / part / LESSON, course / part / LESSON)
    shutil.copy(repository / "nbgrader_config.py", course)
    notebook = nbformat.read(course / "lessons" / LESSON / f"{LESSON}.ipynb", 4)
    master = nbformat.read(course / "solutions" / LESSON / f"{LESSON}.ipynb", 4)
    for cell, solved in zip(notebook.cells, master.cells, strict=True):
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = solved.source
    (course / "reçu" / "Zoë 李").mkdir(parents=True)
    nbformat.write(notebook, course / "reçu" / "Zoë 李" / "work.ipynb")
    done = subprocess.run(
        [sys.executable, "-m", "cogwork", "grade", "2", "reçu"],
        cwd=course,
        env=os.environ | ASCII,
        capture_output=True,
    )
    assert done.returncode == 0 and b"Traceback" not in done.stderr, done.stderr
    with (course / "grading" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["student"], row["status"]) == ("Zoë 李", "graded") and float(row["score"]) > 0


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "The disk is full, so a file"),
        (OSError(errno.EDQUOT, "Disk quota exceeded", "a.csv"), "The disk is full, so a.csv"),
        (OSError(errno.EROFS, "Read-only file system", "a.db"), "use a.db: Read-only file system."),
        (OSError(errno.EIO, "Input/output error"), "failure: Input/output error."),
        (OSError("two\nlines"), "failure: two lines."),
        (TimeoutError(), "failure: TimeoutError."),
        (shutil.Error([("a", "b", "No space"), ("c", "d", "No space")]), "copy a: No space."),
    ],
)
def test_a_system_error_is_one_line_and_exit_code_2(monkeypatch, capsys, error, said):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(cli, "app", fail)
    with pytest.raises(SystemExit) as stop:
        cli.main(["export"])
    (line,) = capsys.readouterr().err.splitlines()
    assert stop.value.code == 2 and said in line
