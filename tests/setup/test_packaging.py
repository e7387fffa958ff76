"""What the builds carry, and that an installed package is a whole course. These need PyPI."""

import csv
import json
import re
import shutil
import socket
import subprocess
import sys
import tarfile
import threading
import urllib.request
import zipfile

import pytest

pytestmark = pytest.mark.slow

SOURCES = ["source_lib", "lessons", "solutions", "nbgrader_config.py"]
SOURCES += ["pyproject.toml", "hatch_build.py", "README.md", "LICENSE", "docs"]
LITTER = [
    "solutions/02_litter/__pycache__/exercises.pyc",
    "lessons/02_litter/.ipynb_checkpoints/draft.ipynb",
    "work/litter.ipynb",
    "class of 2030/litter.ipynb",
]


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=1200)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def course_in(folder):
    """The contents of every file of the course in a folder, by name."""
    patterns = ["lessons/**/*", "solutions/**/*", "nbgrader_config.py"]
    paths = [path for pattern in patterns for path in folder.glob(pattern) if path.is_file()]
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    return {name: files[name] for name in files if not re.search(r"/\.|__pycache__", name)}


@pytest.fixture(scope="module")
def checkout(repository, tmp_path_factory):
    """A copy of the sources, with what using them leaves behind."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in SOURCES:
        copy = shutil.copytree if (repository / name).is_dir() else shutil.copy
        copy(repository / name, folder / name)
    for name in LITTER:
        (folder / name).parent.mkdir(parents=True)
        (folder / name).touch()
    return folder


@pytest.fixture(scope="module")
def built(checkout, tmp_path_factory, optional_module):
    """A folder with the sdist, and the wheel built from that sdist."""
    optional_module("build")
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, checkout)
    return folder


@pytest.fixture(scope="module")
def scripts(built, tmp_path_factory):
    """The programs of a new virtual environment that has the wheel, without extras."""
    venv = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", venv)
    folder = venv / ("Scripts" if sys.platform == "win32" else "bin")
    run(folder / "python", "-m", "pip", "install", "--no-compile", *built.glob("*.whl"))
    return folder


def test_the_wheel_carries_the_course_and_nothing_else(repository, built):
    prefix = "cogwork/_course/"
    with zipfile.ZipFile(*built.glob("*.whl")) as wheel:
        carried = {name.removeprefix(prefix) for name in wheel.namelist() if prefix in name}
    docs = {f"docs/{path.name}" for path in repository.glob("docs/[!.]*")}
    assert carried == {*course_in(repository), "README.md", *docs}


def test_the_wheel_built_from_the_sdist_carries_the_pins(repository, built):
    name = "cogwork/constraints.txt"
    with zipfile.ZipFile(*built.glob("*.whl")) as wheel:
        assert wheel.read(name) == (repository / "source_lib" / name).read_bytes()


def test_the_wheel_carries_all_that_a_live_book_is_made_from(repository, built):
    web = "cogwork/course/book/web"
    wanted = {f"{web}/{path.name}" for path in (repository / "source_lib" / web).glob("[!.]*.*")}
    with zipfile.ZipFile(*built.glob("*.whl")) as wheel:
        assert {f"{web}/package-lock.json", f"{web}/wheels.txt"} < wanted <= set(wheel.namelist())


def test_the_sdist_carries_no_students_work(built):
    with tarfile.open(*built.glob("*.tar.gz")) as sdist:
        assert [name for name in sdist.getnames() if "litter" in name] == []


@pytest.mark.parametrize("editable", [False, True], ids=["wheel", "editable"])
def test_a_students_copy_builds(checkout, tmp_path, editable, optional_module):
    build, isolation = optional_module("build"), optional_module("build.env")
    withheld = shutil.ignore_patterns("solutions", "nbgrader_config.py")
    copy = shutil.copytree(checkout, tmp_path / "copy", ignore=withheld)
    kind = "editable" if editable else "wheel"
    with isolation.DefaultIsolatedEnv() as environment:
        builder = build.ProjectBuilder.from_isolated_env(environment, copy)
        environment.install(builder.build_system_requires)
        environment.install(builder.get_requires_for_build(kind))
        with zipfile.ZipFile(builder.build(kind, tmp_path)) as wheel:
            carried = {name.split("/")[2] for name in wheel.namelist() if "/_course/" in name}
    assert carried == (set() if editable else {"lessons", "README.md", "docs"})


def lessons_in_lab(cogwork, course):
    """Start `cogwork lab`, and ask the server what it has to show."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [cogwork, "lab", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, text=True) as lab:
        watchdog = threading.Timer(300, lab.kill)
        watchdog.start()
        try:
            token = next(filter(None, (re.search(r"token=\w+", line) for line in lab.stdout)), None)
            assert token, "cogwork lab printed no address"
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"http://127.0.0.1:{port}/api/contents?{token[0]}") as reply:
                return {entry["name"] for entry in json.load(reply)["content"]}
        finally:
            lab.terminate()
            lab.wait()
            watchdog.cancel()


@pytest.mark.parametrize("source", ["wheel", "git URL"])
def test_an_installed_package_is_a_whole_course(
    source, repository, checkout, built, scripts, program, tmp_path
):
    (target,) = built.glob("*.whl")
    if source == "git URL":
        remote = shutil.copytree(checkout, tmp_path / "remote")
        git = [program("git"), "-c", "user.name=Test", "-c", "user.email=test@example.org"]
        for step in ["init", "add .", "commit --no-gpg-sign --no-verify -m Test"]:
            run(*git, *step.split(), cwd=remote)
        target = f"git+{remote.as_uri()}"
    # The dependencies are the same either way, so they are installed once.
    run(scripts / "python", "-m", "pip", "install", "--force-reinstall", "--no-deps", target)

    cogwork, course = scripts / "cogwork", tmp_path / "far away"
    run(cogwork, "init", course, "--instructor", cwd=tmp_path)
    assert course_in(course) == course_in(repository)

    (master,) = course.glob("solutions/02_*/02_*.ipynb")
    assert master.stem in lessons_in_lab(cogwork, course)

    (course / "handed in" / "ada").mkdir(parents=True)
    shutil.copy(master, course / "handed in" / "ada")
    run(cogwork, "grade", "02", "handed in", cwd=course)
    with (course / "grading" / "grades.csv").open(encoding="utf-8-sig", newline="") as table:
        (row,) = csv.DictReader(table)
    cells = json.loads(master.read_bytes())["cells"]
    marks = [cell["metadata"].get("nbgrader", {}) for cell in cells]
    automatic = sum(mark["points"] for mark in marks if mark.get("grade") and not mark["solution"])
    assert row["student"] == "ada"
    assert float(row["score"]) == automatic > 0

    run(cogwork, "new", "Packaging trial", cwd=course)
    assert list(course.glob("lessons/*_packaging_trial/belt.svg"))
