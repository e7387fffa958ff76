"""Student zips: what they hold, and one week's on top of another's."""

import os
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest

from cogwork.course.authoring.handout import write_zip
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course
from cogwork.course.student.lab import hand_out

FIRST, SECOND = "00_start_here", "02_reflection"


@pytest.fixture(scope="module")
def course(repository):
    return Course(repository)


@pytest.fixture(scope="module")
def zips(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("zips")
    for name, lesson in [("first", "0"), ("practice", "2"), ("credit", "2")]:
        write_zip(course, [lesson], folder / f"{name}.zip", for_credit=name == "credit")
    return {path.stem: path for path in folder.iterdir()}


def unpack(archive, folder):
    shutil.unpack_archive(archive, folder)
    return Course(folder)


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def keys_in(folder):
    return sorted(path.name for path in folder.glob("*.key"))


def run(*command, cwd, **variables):
    options = {"capture_output": True, "encoding": "utf-8", "env": os.environ | variables}
    return subprocess.run([sys.executable, *command], cwd=cwd, **options)


def test_a_zip_holds_its_lessons_and_the_program_only(zips, tmp_path):
    student = unpack(zips["credit"], tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {
        *("start.py", "pyproject.toml", "hatch_build.py", "README.md", "LICENSE"),
        *("lessons", "source_lib"),
    }
    assert (tmp_path / "source_lib" / "cogwork" / "constraints.txt").is_file()
    assert student.released_names() == [SECOND]
    assert not {"exercises.py", "problems.py", "practice.key", "__pycache__"} & {
        path.name for path in tmp_path.rglob("*")
    }
    assert keys_in(student.lessons / SECOND) == ["another.key", "form.key"]


def test_the_same_lessons_give_the_same_bytes(course, zips, tmp_path):
    target = shutil.copy(zips["practice"], tmp_path / "again.zip")
    assert write_zip(course, [FIRST, "00"], target) == [FIRST]
    assert target.read_bytes() == zips["first"].read_bytes()


def test_another_file_is_not_overwritten(course, tmp_path):
    with zipfile.ZipFile(target := tmp_path / "submissions.zip", "w") as archive:
        archive.writestr("ada/mine.ipynb", "{}")
    with pytest.raises(CourseError, match="not a zip of lessons"):
        write_zip(course, [FIRST], target)
    with pytest.raises(CourseError, match="no lesson"):
        write_zip(course, [], tmp_path / "empty.zip")


def test_a_lesson_that_is_out_of_date_is_refused(course, tmp_path):
    for name in ("lessons", "solutions"):
        shutil.copytree(course.root / name / FIRST, tmp_path / name / FIRST)
    shutil.copy(course.config, tmp_path)
    (tmp_path / "solutions" / FIRST / "map.svg").write_text("<svg/>")
    with pytest.raises(CourseError, match="map.svg is out of date"):
        write_zip(Course(tmp_path), [FIRST], tmp_path / "week.zip")
    with pytest.raises(CourseError, match="inside lessons/"):
        write_zip(Course(tmp_path), [FIRST], tmp_path / "lessons" / FIRST / "week.zip")
    assert not list(tmp_path.rglob("*.zip"))


def test_the_practice_key_reaches_work_that_was_done_for_credit(zips, tmp_path):
    hand_out(student := unpack(zips["credit"], tmp_path))
    student.working_copy(SECOND).write_text("my work")
    (result,) = hand_out(unpack(zips["practice"], tmp_path))
    assert result.restored == (student.work / SECOND / "practice.key",) and not result.outdated
    assert student.working_copy(SECOND).read_text() == "my work"


def test_an_earlier_practice_key_does_not_judge_a_lesson_sent_for_credit(zips, tmp_path):
    unpack(zips["practice"], tmp_path)
    hand_out(student := unpack(zips["credit"], tmp_path))
    assert keys_in(student.work / SECOND) == ["another.key", "form.key"]


@pytest.mark.parametrize("packed", [True, False], ids=["zip", "folder"])
def test_add_does_what_unpacking_would_and_takes_no_work(zips, tmp_path, packed):
    for name in ("added", "unpacked"):
        hand_out(student := unpack(zips["first"], tmp_path / name))
        student.working_copy(FIRST).write_text("my work")
    unpack(zips["credit"], tmp_path / "unpacked")
    source = shutil.copy(zips["credit"], tmp_path / "week 2.zip")
    with zipfile.ZipFile(source, "a") as archive:
        archive.writestr(f"work/{FIRST}/{FIRST}.ipynb", "not mine")
        if packed:
            archive.writestr(f"lessons/../work/{FIRST}/{FIRST}.ipynb", "not mine")
    source = source if packed else unpack(source, tmp_path / "week 2").root
    assert SECOND in run("start.py", "add", source, cwd=tmp_path / "added").stderr
    assert contents(tmp_path / "added") == contents(tmp_path / "unpacked")


@pytest.mark.parametrize("wrong", ["missing.zip", "LICENSE", "lessons"])
def test_add_refuses_what_is_no_handout(zips, tmp_path, wrong):
    before = contents(unpack(zips["first"], tmp_path).root)
    done = run("start.py", "add", wrong, cwd=tmp_path)
    assert done.returncode == 1 and wrong in done.stderr and "Traceback" not in done.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize("second", ["week 2", "week 1/week 2"])
def test_a_second_folder_points_to_the_first(zips, tmp_path, second):
    hand_out(first := unpack(zips["first"], tmp_path.resolve() / "week 1"))
    folder = unpack(zips["credit"], tmp_path / second).root
    code = "import start; start.mention_earlier_folder()"
    assert f"work seems to be in {first.root}," in run("-c", code, cwd=folder).stderr
    assert run("-c", code, cwd=first.root).stderr == ""


@pytest.mark.slow
def test_a_course_laid_out_from_a_wheel_writes_the_same_zip(
    course, zips, tmp_path, optional_module
):
    optional_module("build")
    built = run("-m", "build", "--wheel", "--outdir", tmp_path, cwd=course.root)
    assert built.returncode == 0, built.stderr
    shutil.unpack_archive(*tmp_path.glob("*.whl"), tmp_path / "site", "zip")
    code = (
        "from pathlib import Path; from cogwork.course import layout\n"
        "from cogwork.course.authoring import handout; from cogwork.course.student import init\n"
        "init.init(Path('course'), instructor=True); print(handout.__file__)\n"
        "handout.write_zip(layout.Course(Path('course').resolve()), ['0'], Path('week.zip'))"
    )
    done = run("-c", code, cwd=tmp_path, PYTHONPATH=str(tmp_path / "site"))
    assert done.returncode == 0 and str(tmp_path / "site") in done.stdout, done.stderr
    assert (tmp_path / "week.zip").read_bytes() == zips["first"].read_bytes()


@pytest.mark.slow
def test_two_weeks_run_by_start_py(course, zips, tmp_path):
    """This installs the course for real, and needs PyPI."""
    hand_out(student := unpack(zips["first"], tmp_path / "my course"))
    mine = nbformat.read(student.working_copy(FIRST), 4)
    mine.cells.append(nbformat.v4.new_markdown_cell("My notes."))
    nbformat.write(mine, student.working_copy(FIRST))
    done = run("start.py", "check", "0", cwd=student.root, PIP_COMPILE="0")
    assert done.returncode == 1 and "0 passed, 0 wrong" in done.stdout, done.stdout + done.stderr

    before = contents(student.work / FIRST)
    hand_out(unpack(zips["credit"], student.root))
    master = nbformat.read(course.master(SECOND), 4)
    answers = {cell.id: cell.source for cell in master.cells}
    mine = nbformat.read(student.working_copy(SECOND), 4)
    for cell in mine.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = answers[cell.id]
    nbformat.write(mine, student.working_copy(SECOND))
    done = run("start.py", "check", "2", cwd=student.root)
    assert done.returncode == 0 and "Installing" not in done.stderr, done.stdout + done.stderr
    assert "0 passed, 8 formed, 0 wrong, 0 not tried, 1 written" in done.stdout
    assert contents(student.work / FIRST) == before
