"""What confined code can reach, tried on temporary files and a loopback listener."""

import shutil
import socket
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from cogwork.course.grading.model import ADDED
from cogwork.course.grading.run import obstacles, sandbox

from ..lesson_runner import LessonRunner as Runner

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has bubblewrap.")


@pytest.fixture
def confined(lesson, lacking):
    """`confined(source, hidden)` is all that a student's cell shows."""
    if why := Runner(lesson).unconfined:
        lacking(f"This test needs the sandbox: {why}")

    def run(source, hidden=()):
        runner = Runner(lesson, hidden=hidden)
        assert runner.unconfined == ""
        cell = new_code_cell("import os\n" + source, metadata={"tags": [ADDED]})
        outputs = runner.run(new_notebook(cells=[cell])).notebook.cells[0].outputs
        return "".join(output.get("text") or output.evalue for output in outputs).strip()

    return run


def files(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("x")
    return [str(folder / name) for name in names]


def readable(paths):
    return f"print([p for p in {paths!r} if os.path.isfile(p) and open(p).read()])"


def test_the_course_the_class_and_home_are_out_of_sight(confined, tmp_path, monkeypatch, lesson):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    paths = files(tmp_path, "grading/gradebook.db", "class/ann/a.ipynb", "home/notes.txt")
    assert confined(readable([*paths, str(lesson.folder / "exercises.py")])) == "[]"


def test_secrets_among_installed_packages_are_masked(confined, tmp_path, monkeypatch):
    """The packages lie in the course, which lies at home, and are reached through a link."""
    home, link = tmp_path / "home", tmp_path / "link"
    packages = home / "course/.venv/packages"
    inside = ["library.py", "cogwork/_course/solutions/m.ipynb", "out/gradebook.db", "class.zip"]
    paths = files(packages, *inside) + files(home, "course/.git/HEAD", "notes.txt")
    link.symlink_to(packages)
    paths += [str(link / name) for name in inside]
    sites = sandbox._sites()
    monkeypatch.setattr(sandbox, "_sites", lambda: [*sites, link])
    monkeypatch.setenv("HOME", str(home))
    hidden = [home / "course", packages / "out", packages / "class.zip", home / "not yet made"]
    seen = confined(readable(paths), hidden)
    assert seen == str([str(packages / "library.py"), str(link / "library.py")])


def test_python_stays_visible_inside_a_hidden_folder(confined):
    hidden = [Path(sys.prefix), Path(sys.prefix).parent, Path(sys.base_prefix).parent]
    assert confined("import numpy; print(numpy.add(1, 2))", hidden) == "3"


def test_only_scratch_space_is_writable(confined, tmp_path, monkeypatch):
    sites = sandbox._sites()
    monkeypatch.setattr(sandbox, "_sites", lambda: [*sites, tmp_path])
    source = f"""print([p for p in ('.', '/', '/dev', '/usr') if os.access(p, os.W_OK)])
open({str(tmp_path / "new")!r}, 'w')"""
    shown = confined(source)
    assert shown.startswith("['.']")
    assert "Read-only file system" in shown
    assert not list(tmp_path.iterdir())


def test_there_is_no_network(confined):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        socket.create_connection(address).close()
        assert "Refused" in confined(f"import socket; socket.create_connection({address!r})")


def test_the_environment_is_emptied(confined, monkeypatch):
    monkeypatch.setenv("INSTRUCTORS_OWN", "x")
    assert confined("print(os.getenv('INSTRUCTORS_OWN'), os.getenv('OMP_NUM_THREADS'))") == "None 1"


@pytest.mark.parametrize(
    ("said", "cause", "mend"),
    [
        ("bwrap: setting up uid map: Permission denied", "AppArmor", "sysctl"),
        ("bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted", "AppArmor", "sysctl"),
        ("bwrap: No permissions to create new namespace, likely because", "Docker", "seccomp"),
        ("bwrap: Creating new namespace failed: Operation not permitted", "Docker", "seccomp"),
        ("bwrap: pivot_root: Operation not permitted", "Docker", "seccomp"),
        ("bwrap: Unknown option --size", "too old", "conda install"),
        ("ModuleNotFoundError: No module named numpy", "Python does not run", "environment"),
    ],
)
def test_a_bubblewrap_that_fails_is_explained(lesson, tmp_path, monkeypatch, said, cause, mend):
    fake = tmp_path / "bwrap"
    fake.write_text(f"#!/bin/sh\necho '{said}' >&2\nexit 1\n")
    fake.chmod(0o755)
    monkeypatch.setattr(shutil, "which", lambda *_, **__: str(fake))
    monkeypatch.setattr(obstacles, "_switched_off", lambda: "")
    why = Runner(lesson).unconfined
    assert said in why and cause in why and mend in why
    assert sum(other in why for other in ("AppArmor refuses", "Docker", "too old")) <= 1


def test_a_kernel_without_user_namespaces_is_named(monkeypatch):
    monkeypatch.setattr(obstacles, "_switched_off", lambda: "user.max_user_namespaces")
    why = obstacles.explain("bwrap", "bwrap: Creating new namespace failed: nesting depth")
    assert "sysctl user.max_user_namespaces=" in why and "Docker" not in why
