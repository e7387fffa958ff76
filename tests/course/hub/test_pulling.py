"""`cogwork hub folder`, and nbgitpuller on a repository in a temporary folder."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from cogwork.course.authoring.release import release

GEARS, BELTS = "01_gears", "02_belts"


@pytest.fixture
def target(tmp_path):
    return tmp_path / "students"


def content(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_lessons_are_added_and_mended_around_what_is_not_ours(course, cogwork, target):
    said = cogwork("hub", "folder", "1", "--for-credit", "--to", target).text
    assert "HUB/hub/user-redirect/git-pull?repo=REPOSITORY_URL" in said and "http" not in said
    ours = {".as-sent.json", "01_gears.ipynb", "form.key", "teeth.csv"}
    assert set(content(target)) == {f"{GEARS}/{name}" for name in ours}
    for name in ("README.md", f"{GEARS}/notes.md"):
        (target / name).write_text("Mine")
    before = content(target)

    cogwork("hub", "folder", "1", "2", "--to", target)
    assert before.items() <= content(target).items()
    assert [path.parent.name for path in target.glob("*/practice.key")] == [BELTS]

    (course.solutions / GEARS / "teeth.csv").unlink()
    release(course, [GEARS])
    (target / GEARS / "form.key").write_bytes(before[f"{GEARS}/form.key"].replace(b"\n", b"\r\n"))
    assert cogwork("hub", "folder", "1", "--for-practice", "--to", target).code == 0
    assert set(content(target / GEARS)) == {
        *(".as-sent.json", "01_gears.ipynb", "practice.key", "notes.md")
    }
    assert "history" in cogwork("hub", "folder", "2", "--for-credit", "--to", target).text
    assert not (target / BELTS / "practice.key").exists()


@pytest.mark.parametrize("name", ["02_belts.ipynb", "practice.key"])
def test_a_file_that_is_not_ours_stops_every_lesson(course, cogwork, target, name):
    (target / BELTS).mkdir(parents=True)
    (target / BELTS / name).write_text("Mine")
    result = cogwork("hub", "folder", "1", "2", "--for-credit", "--to", target)
    assert result.code == 2 and name in result.text
    assert content(target) == {f"{BELTS}/{name}": b"Mine"}


@pytest.mark.parametrize("place", [".", "..", "lessons", "solutions/x", "nbgrader_config.py"])
def test_the_course_itself_is_no_folder_for_students(course, cogwork, place):
    before = content(course.root.parent)
    assert cogwork("hub", "folder", "1", "--to", place).code == 2
    assert content(course.root.parent) == before


@pytest.mark.slow
def test_nbgitpuller_brings_each_week_and_keeps_the_answers(
    course, cogwork, target, tmp_path, monkeypatch, program, optional_module
):
    optional_module("nbgitpuller")
    settings = tmp_path / "gitconfig"
    settings.write_text("[user]\nname = Test\nemail = test@example.org\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    home = tmp_path / "home"
    home.mkdir()

    def publish_and_pull(*lessons):
        assert cogwork("hub", "folder", *lessons, "--to", target).code == 0
        for step in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "A week"]):
            subprocess.run([program("git"), *step], cwd=target, check=True)
        puller = Path(sys.executable).with_name("gitpuller" + ".exe" * (os.name == "nt"))
        subprocess.run([puller, target.as_uri(), "main", "lessons"], cwd=home, check=True)

    publish_and_pull("1", "--for-credit")
    path = home / "lessons" / GEARS / f"{GEARS}.ipynb"
    notebook = nbformat.read(path, 4)
    notebook.cells[2].source = "ratio = 4"
    nbformat.write(notebook, path)
    publish_and_pull("1", "2", "--for-practice")
    monkeypatch.chdir(home)
    assert "In all: 1 passed, 0 wrong, 1 not tried" in cogwork("check").text
