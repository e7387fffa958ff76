"""A small course, an exchange of the test's own, and students who use stock nbgrader on it."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import default

from cogwork.course.authoring.masters import check_source
from cogwork.course.authoring.release import release
from cogwork.course.cli import main
from cogwork.course.layout import Course

DEFINITIONS = """\
from cogwork.checks import Exercise, Mistake, Number

ratio = Exercise("{0}-ratio", nudge="Count.", ratio=Number(4, mistakes=[Mistake("7", 7, "Odd.")]))
"""


def _write_master(course, lesson):
    key = f"{lesson[:2]}-ratio"

    def marked(name, source, **marks):
        marks = {"grade": False, "solution": False, "locked": False, "task": False} | marks
        metadata = {"nbgrader": {"grade_id": name, "schema_version": 3, **marks}}
        return new_code_cell(source, id=name, metadata=metadata)

    solution = "ratio = ...\n### BEGIN SOLUTION\nratio = 2 + 2\n### END SOLUTION"
    cells = [
        new_markdown_cell("# Gears", id=f"{lesson[:2]}-title"),
        new_markdown_cell(
            f"### Exercise {int(lesson[:2])}.1: Ratio\n\nFind it from `teeth.csv`.",
            id=f"{key}-text",
        ),
        marked(key, solution, solution=True),
        marked(f"{key}-check", check_source(key, None), grade=True, locked=True, points=3),
    ]
    for count, cell in enumerate(cells[2:], 1):
        cell.execution_count = count
    cells[-1].outputs = [new_output("stream", text="Right.")]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    folder = course.solutions / lesson
    folder.mkdir(parents=True)
    nbformat.write(
        new_notebook(cells=cells, metadata={"kernelspec": kernel}), course.master(lesson)
    )
    (folder / "exercises.py").write_text(DEFINITIONS.format(lesson[:2]))
    (folder / "teeth.csv").write_text("4\n")


@pytest.fixture(scope="session")
def _released(tmp_path_factory, repository):
    course = Course(tmp_path_factory.mktemp("released"))
    shutil.copy(repository / "nbgrader_config.py", course.config)
    for lesson in ("01_gears", "02_belts"):
        _write_master(course, lesson)
    release(course)
    return course.root


@pytest.fixture
def exchange(tmp_path, monkeypatch):
    """An empty exchange, named in Jupyter's settings as a hub's administrator would name it."""
    root, settings = tmp_path / "exchange", tmp_path / "jupyter"
    root.mkdir()
    root.chmod(0o777)
    settings.mkdir()
    (settings / "nbgrader_config.py").write_text(f"c.Exchange.root = {str(root)!r}\n")
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(settings))
    return root


@pytest.fixture
def course(_released, exchange, tmp_path, monkeypatch):
    root = shutil.copytree(_released, tmp_path.resolve() / "a course")
    monkeypatch.chdir(root)
    return Course(root)


@pytest.fixture
def cogwork(capsys):
    """Type a command. The result has its exit code, and its output with spaces collapsed."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        text = " ".join("".join(capsys.readouterr()).split())
        return SimpleNamespace(code=stop.value.code, text=text)

    return run


class _Student:
    """Someone with a home folder, who has nothing of Cogwork's in their nbgrader."""

    def __init__(self, name, home, exchange):
        self.name, self.home, self._exchange = name, home, exchange
        home.mkdir(parents=True)

    def _do(self, action, lesson, **traits):
        coursedir = CourseDirectory(course_id="cogwork", assignment_id=lesson, student_id=self.name)
        places = {"root": str(self._exchange), "cache": str(self.home / ".cache")}
        action(
            coursedir=coursedir,
            authenticator=Authenticator(),
            assignment_dir=str(self.home),
            **places | traits,
        ).start()

    def fetch(self, lesson):
        self._do(default.ExchangeFetchAssignment, lesson, replace_missing_files=True)
        return self.home / lesson

    def answer(self, lesson, source):
        path = self.home / lesson / f"{lesson}.ipynb"
        notebook = nbformat.read(path, 4)
        next(c for c in notebook.cells if c.id.endswith("-ratio")).source = source
        nbformat.write(notebook, path)
        return path

    def submit(self, lesson, source=None):
        if source:
            self.fetch(lesson)
            self.answer(lesson, source)
        self._do(default.ExchangeSubmit, lesson)

    def feedback(self, lesson):
        """For each of their submissions, oldest first, the page that it got, or None."""
        self._do(default.ExchangeFetchFeedback, lesson)
        attempts = sorted((self.home / ".cache/cogwork").glob(f"*+{lesson}+*"))
        folders = [Path(self.home, lesson, "feedback", a.name.split("+")[-1]) for a in attempts]
        pages = [next(folder.glob("*.html"), None) for folder in folders]
        return [page and page.read_text(encoding="utf-8") for page in pages]


@pytest.fixture
def student(tmp_path, exchange):
    return lambda name: _Student(name, tmp_path.resolve() / "home" / name, exchange)
