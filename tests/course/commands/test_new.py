"""An author follows docs/writing-a-lesson.md. The commands and cells are read from that page."""

import csv
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from cogwork.course.authoring import new_lesson
from cogwork.course.files import course_files
from cogwork.course.layout import Course
from cogwork.course.student import init, lab

LESSON = "30_belt_drives"
PAGE = (Path(__file__).parents[3] / "docs" / "writing-a-lesson.md").read_text("utf-8")


def block(beginning):
    """The page's one block of code that begins so."""
    blocks = re.findall(r"^```\w+\n(.*?)\n```", PAGE, re.DOTALL | re.MULTILINE)
    (found,) = [text for text in blocks if text.startswith(beginning)]
    return found


def contents(folder):
    return {path: (folder / path).read_bytes() for path in course_files(folder)}


def replace(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


@pytest.fixture
def course(tmp_path, monkeypatch, repository):
    """An instructor's course that has no lesson yet."""
    course = Course(tmp_path.resolve() / "my course")
    course.solutions.mkdir(parents=True)
    shutil.copy(repository / "nbgrader_config.py", course.config)
    monkeypatch.chdir(course.root)
    return course


@pytest.fixture
def follow(cogwork, program, monkeypatch):
    """Type the lines of a block, and return each one's exit code."""
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "no such file")

    def run(line):
        name, *arguments = shlex.split(line)
        if name == "cogwork":
            result = cogwork(*arguments)
            print(result.text)
            return result.code
        return subprocess.call([program(name), *arguments])

    return lambda lines: [run(line) for line in lines.split("\n")]


def add_the_pages_exercise(course):
    with (course.solutions / LESSON / "exercises.py").open("a", encoding="utf-8") as file:
        file.write(f"\n{block('pulley =')}\n")
    answer, check = new_code_cell(block("r_fan =")), new_code_cell(block("from cogwork.checks"))
    ids = re.findall(r"^\| The \w+ \| Autograde.*`(.+)`", PAGE, re.MULTILINE)
    # What the Create Assignment panel writes.
    plain = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3}
    answer.metadata.nbgrader = plain | {"grade_id": ids[0], "solution": True}
    check.metadata.nbgrader = plain | {"grade_id": ids[1], "grade": True, "locked": True}
    check.metadata.nbgrader.points = 1
    master = nbformat.read(course.master(LESSON), 4)
    master.cells[-2:-2] = [new_markdown_cell(block("### Exercise")), answer, check]
    nbformat.write(master, course.master(LESSON))


@pytest.mark.slow
def test_a_new_lesson_is_extended_handed_out_and_graded(course, follow, cogwork):
    assert follow(block("cogwork new")) == [0]
    assert cogwork("release", "--check").code == 0
    add_the_pages_exercise(course)
    assert "cogwork release 30 --run" in cogwork("release").text
    assert follow(block("cogwork release 30 --run")) == [0]
    assert follow(block("cogwork release 30 --zip")) == [0]
    with ZipFile("belts.zip") as sent:
        assert not [name for name in sent.namelist() if re.search("exercises|_starter", name)]
        notebook = nbformat.reads(sent.read(f"lessons/{LESSON}/{LESSON}.ipynb").decode(), 4)
    assert notebook.cells[0].source.startswith("# 30 · Belt drives\n")

    answers = {
        "30-fan-speed": "omega_fan = 375",
        "30-motor-side": "def at_motor(omega, tau, n):\n    return n * omega, tau / n",
        "30-pulley": "r_fan = 0.12",
    }
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    Path("handed in/ada").mkdir(parents=True)
    nbformat.write(notebook, "handed in/ada/belts.ipynb")
    assert "Should the larger pulley" in cogwork("check", "handed in/ada/belts.ipynb").text
    assert cogwork("grade", "30", "handed in").code == 0
    with Path("grading/grades.csv").open(encoding="utf-8-sig", newline="") as table:
        (row,) = csv.DictReader(table)
    assert (float(row["score"]), float(row["max_score"])) == (3, 6)


@pytest.mark.slow
def test_a_clone_takes_an_update_that_conflicts(course, follow, cogwork, monkeypatch):
    def edit(where, minutes, remark):
        replace(where.master("02_belts"), "Allow 15", f"Allow {minutes}")
        replace(where.solutions / "02_belts/exercises.py", *remark)
        assert cogwork("release").code == 0

    assert "later Cogwork may have its own lesson 02" in cogwork("new", "02_belts").text
    assert follow("git init\ngit add .\ngit commit -m First\ngit clone . ../mine") == [0] * 4
    edit(course, 20, ("is the slower.", "turns slowly."))
    replace(course.master("02_belts"), "A workshop's", "A foundry's")
    assert follow("git commit -am Update") == [0]

    mine = Course(course.root.with_name("mine"))
    monkeypatch.chdir(mine.root)
    edit(mine, 25, ("it takes in speed.", "it loses in speed."))
    assert follow(block("git add")) == [0, 0, 1]
    assert b"<<<<<<<" in (mine.lessons / "02_belts/practice.key").read_bytes()
    assert "has a conflict from git at line" in cogwork("release").text
    text = mine.master("02_belts").read_text("utf-8")
    my_side = re.sub(r"<{7}.*?\n(.*?)={7}.*?>{7}.*?\n", r"\1", text, flags=re.DOTALL)
    mine.master("02_belts").write_text(my_side, "utf-8")
    assert follow(block("cogwork release 02")) == [0] * 4

    assert follow("git diff --quiet HEAD\ngit rev-parse HEAD^2") == [0, 0]
    released = mine.released("02_belts").read_text("utf-8")
    assert "Allow 25" in released and "A foundry's" in released
    master = mine.master("02_belts").read_text("utf-8")
    assert "turns slowly." in master and "it loses in speed." in master
    assert not [path for path, data in contents(mine.root).items() if b"<<<<<<<" in data]


def test_init_names_the_masters_that_differ(small_course, cogwork, monkeypatch, tmp_path):
    monkeypatch.setattr(init, "PACKAGE", small_course.root / "source_lib" / "cogwork")
    mine = Course(tmp_path / "mine")
    update = ["init", mine.root, "--instructor"]
    assert "differ" not in cogwork(*update).text
    replace(small_course.master("01_gears"), "# Gears", "# Better gears")
    assert "left as they are: solutions/01_gears." in cogwork(*update).text
    (mine.solutions / "01_gears").rename(tmp_path / "aside")
    assert "differ" not in cogwork(*update).text
    assert "# Better gears" in mine.master("01_gears").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("new", "message"),
    [
        ("omega_fan = 375", "cell 30-fan-speed-check: the master's own solution does not pass"),
        ("omega_fan = radius", "cell 30-fan-speed: it stops with NameError"),
    ],
)
def test_a_master_that_fails_its_run_adds_nothing(
    course, cogwork, monkeypatch, tmp_path, new, message
):
    template = shutil.copytree(new_lesson.TEMPLATE, tmp_path / "template")
    replace(template / "master.ipynb.in", "omega_fan = 150 * 40 / 100", new)
    monkeypatch.setattr(new_lesson, "TEMPLATE", template)
    result = cogwork("new", "belts")
    assert result.code == 2 and message in result.text
    assert course.lesson_names() == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["new", "gears"], "solutions/01_gears exists already"),
        (["new", "01_belts"], "already has the number 01"),
        (["release", "--run"], "Name the lessons"),
        (["release", "1", "--run", "--check"], "--check writes nothing"),
    ],
)
def test_a_refusal_changes_nothing(small_course, cogwork, arguments, message):
    before = contents(small_course.root)
    result = cogwork(*arguments)
    assert result.code == 2 and message in result.text
    assert contents(small_course.root) == before


@pytest.mark.parametrize("arguments", [["new", "belts"], ["lab", "--masters"]])
def test_a_students_copy_is_told_how_to_get_the_masters(small_course, cogwork, arguments):
    shutil.rmtree(small_course.solutions)
    small_course.config.unlink()
    result = cogwork(*arguments)
    assert result.code == 2 and "cogwork init DIR --instructor" in result.text


def test_the_masters_open_with_the_panel_that_students_lack(small_course, follow, monkeypatch):
    served = []
    monkeypatch.setattr(lab, "serve", lambda folder, *_, **more: served.append((folder, more)))
    assert follow(block("cogwork lab")) == [0]
    assert served == [(small_course.solutions, {"authoring": True})]
    assert not small_course.work.exists()
    off = lab._config(None, authoring=True)["labconfig/page_config.json"]["disabledExtensions"]
    assert not {"@jupyter/nbgrader", "@jupyter/nbgrader:create-assignment"} & set(off)
