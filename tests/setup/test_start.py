"""start.py, with real venv, pip and uv, on a stand-in course that needs no network."""

import ast
import json
import os
import runpy
import shutil
import signal
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

PYPROJECT = """\
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]

[project]
name = "cogwork"
version = "1"
dependencies = []
optional-dependencies = { fast = ["numba"], book = ["sphinx"], test = ["pytest"] }
"""

BACKEND = """\
import os, socket, tomllib, zipfile

def build_editable(folder, config_settings=None, metadata_directory=None):
    if "BUILD_FAILS" in os.environ:
        raise SystemExit("No space left on device")
    if "BUILD_WAITS" in os.environ:
        socket.create_connection(("127.0.0.1", int(os.environ["BUILD_WAITS"]))).recv(1)
    name, info = "cogwork-1-py3-none-any.whl", "cogwork-1.dist-info/"
    metadata = "Metadata-Version: 2.1\\nName: cogwork\\nVersion: 1\\nProvides-Extra: fast\\n"
    metadata += "Provides-Extra: book\\nProvides-Extra: test\\n"
    for extra, package in [("fast", "numba"), ("book", "sphinx"), ("test", "pytest")]:
        metadata += f"Requires-Dist: {package}; extra == '{extra}'\\n"
    with open("pyproject.toml", "rb") as file:
        for package in tomllib.load(file)["project"]["dependencies"]:
            metadata += f"Requires-Dist: {package}\\n"
    with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
        wheel.writestr("cogwork.pth", os.path.abspath("source_lib"))
        wheel.writestr(info + "METADATA", metadata)
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr(info + "RECORD", "")
    return name
"""

COGWORK = """\
import json, os, sys

if __name__ == "__main__":
    seen = dict(arguments=sys.argv[1:], cwd=os.getcwd(), file=__file__, prefix=sys.prefix)
    print(json.dumps(seen | {"kernels": os.environ["JUPYTER_PATH"].split(os.pathsep)}))
    sys.exit(3 if "fail" in sys.argv else 0)
"""


PINS = "source_lib/cogwork/constraints.txt"


def publish(index, name, version, files=None, tag="py3-none-any"):
    """Put a wheel on a package index that is a folder."""
    folder, info = index / name, f"{name}-{version}.dist-info/"
    folder.mkdir(parents=True, exist_ok=True)
    files = (files or {f"{name}.py": ""}) | {
        info + "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        info + "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
    }
    with zipfile.ZipFile(folder / f"{name}-{version}-{tag}.whl", "w") as wheel:
        for path, content in files.items():
            wheel.writestr(path, content)
        wheel.writestr(
            info + "RECORD", "".join(f"{path},,\n" for path in [*files, info + "RECORD"])
        )
    links = [f'<a href="{path.name}">{path.name}</a>' for path in folder.glob(f"{name}-*")]
    (folder / "index.html").write_text("<!DOCTYPE html>" + "".join(links))


def installed(course, name):
    """The versions of a package in the course's .venv."""
    return [path.stem.split("-")[1] for path in course.glob(f".venv/**/{name}-*.dist-info")]


def require(course, *names):
    (course / "pyproject.toml").write_text(PYPROJECT.replace("ies = []", f"ies = {list(names)}"))


@pytest.fixture
def index(tmp_path, monkeypatch):
    """The only index that pip is configured to use. It has no uv, unless `with_uv` adds it."""
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    folder = tmp_path / "index"
    publish(folder, "hatchling", "1")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", folder.as_uri())
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "cache"))
    return folder


@pytest.fixture
def with_uv(index, optional_module):
    program = optional_module("uv").find_uv_bin()
    main = f"import subprocess, sys; sys.exit(subprocess.call([{program!r}, *sys.argv[1:]]))"
    publish(index, "uv", "1", {"uv/__init__.py": "", "uv/__main__.py": main})


@pytest.fixture
def course(repository, tmp_path, index):
    folder = tmp_path.resolve() / "my 100% course"
    (folder / "source_lib" / "cogwork").mkdir(parents=True)
    (folder / PINS).write_text("gears==1\nnumba==1\n")
    shutil.copy(repository / "start.py", folder)
    (folder / "pyproject.toml").write_text(PYPROJECT)
    (folder / "backend.py").write_text(BACKEND)
    (folder / "source_lib" / "cogwork.py").write_text(COGWORK)
    return folder


def start(course, *arguments, cwd=None, after="pass", **variables):
    """Run the course's start.py, after a statement that may change the Python it runs in."""
    code = f"import runpy, sys; {after}; runpy.run_path(sys.argv.pop(1), run_name='__main__')"
    return subprocess.run(
        [sys.executable, "-I", "-c", code, course / "start.py", *arguments],
        cwd=cwd or course,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=300,
    )


def seen(done):
    """What the stand-in cogwork saw."""
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def refusal(done):
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def test_an_old_python_is_named(course):
    message = refusal(start(course, after="sys.version_info = (3, 10, 13)"))
    assert "needs Python 3.11 or newer, and this is Python 3.10" in message


def test_an_old_python_can_parse_it(course):
    tree = ast.parse((course / "start.py").read_bytes(), feature_version=(3, 4))
    for node in ast.walk(tree):
        assert not isinstance(node, ast.JoinedStr | ast.Starred | ast.AnnAssign)
        assert not any(getattr(node, field, None) for field in ["annotation", "returns", "cause"])


@pytest.mark.parametrize("module", ["venv", "ensurepip"])
def test_a_python_without_venv_is_told_what_to_install(course, module):
    message = refusal(start(course, after=f"sys.modules['{module}'] = None"))
    assert f"sudo apt install python3.{sys.version_info.minor}-venv" in message


def test_a_folder_that_is_no_venv_is_left_alone(course):
    (course / ".venv").mkdir()
    (course / ".venv" / "notes.txt").write_text("mine")
    assert "is not a virtual environment" in refusal(start(course))
    assert (course / ".venv" / "notes.txt").read_text() == "mine"


def test_a_missing_or_damaged_pyproject_is_named(course):
    (course / "pyproject.toml").write_text("<<<<<<< HEAD")
    assert "pyproject.toml is damaged" in refusal(start(course))
    (course / "pyproject.toml").unlink()
    assert "pyproject.toml is missing" in refusal(start(course))


def test_a_copy_without_tests_points_to_check(course):
    assert "python start.py check" in refusal(start(course, "test"))


@pytest.mark.slow
def test_it_installs_once_and_hands_over(course):
    away = course.parent
    first = seen(start(course, cwd=away, JUPYTER_PATH="theirs"))
    assert first["arguments"] == ["lab"]
    assert (Path(first["cwd"]), Path(first["prefix"])) == (course, course / ".venv")
    assert first["kernels"] == [str(course / ".venv" / "share" / "jupyter"), "theirs"]

    # Neither a student's file nor PYTHONPATH may stand in for a library.
    (course / "json.py").write_text("raise SystemExit('shadowed')")
    again = start(course, "check", "a b.ipynb", PYTHONPATH=str(course))
    assert seen(again)["arguments"] == ["check", "a b.ipynb"]
    assert again.stderr == ""
    assert start(course, "fail").returncode == 3

    for name in ["02", "handed in"]:
        (away / name).mkdir()
    graded = seen(start(course, "grade", "02", "handed in", "--out=marks", cwd=away))
    paths = [str(away / "handed in"), "--out", str(away / "marks")]
    assert (graded["arguments"], Path(graded["cwd"])) == (["grade", "02", *paths], course)
    assert Path(seen(start(course, "init", "new", cwd=away))["cwd"]) == away


@pytest.mark.slow
def test_new_requirements_are_installed_even_after_a_failure(course):
    seen(start(course))
    (course / ".venv" / "kept").touch()
    require(course, "pip")
    message = refusal(start(course, BUILD_FAILS="1"))
    assert "No space left" in message and "The install failed" in message
    again = start(course)
    assert "requirements have changed" in again.stderr
    assert seen(again)["arguments"] == ["lab"]
    assert (course / ".venv" / "kept").exists()


@pytest.mark.slow
def test_uv_installs_the_pins_from_the_index_that_pip_is_given(course, index, with_uv, tmp_path):
    for version in "12":
        publish(index, "gears", version)
    publish(tmp_path / "other", "gears", "1", {"gears.py": "", "intruder.py": ""})
    publish(tmp_path / "extra", "belts", "1")
    require(course, "gears", "belts")
    done = start(
        course,
        PIP_EXTRA_INDEX_URL=(tmp_path / "extra").as_uri(),
        UV_INDEX=(tmp_path / "other").as_uri(),
    )
    assert seen(done)["arguments"] == ["lab"]
    assert installed(course, "gears") == installed(course, "belts") == ["1"]
    assert next(course.glob(".venv/**/gears-*/INSTALLER")).read_text().strip() == "uv"
    assert not any(course.rglob("intruder.py"))
    assert "gears" not in done.stdout + done.stderr

    # A setting that uv has no variable for.
    (course / PINS).write_text("gears==2\n")
    done = start(course, PIP_NO_INDEX="1", PIP_FIND_LINKS=(index / "gears").as_uri())
    assert "your pip setting `no-index`" in done.stderr
    assert next(course.glob(".venv/**/gears-2*/INSTALLER")).read_text().strip() == "pip"

    # New pins alone do not stop a start that cannot fetch them.
    (course / PINS).write_text("gears==3\n")
    done = start(course, PIP_INDEX_URL=(tmp_path / "offline").as_uri())
    assert seen(done)["arguments"] == ["lab"]
    assert "The update failed" in done.stderr and installed(course, "gears") == ["2"]


def test_of_pips_settings_uv_gets_those_that_pip_would_obey(course, monkeypatch):
    listing = [
        ":env:.cert='/etc/our ca.pem'",
        ":env:.index-url='file:///env'",
        "download.proxy='unused'",
        "global.constraint='theirs.txt'",
        r"global.find-links='\nfile:///a\nfile:///b'",
        "global.index-url='file:///global'",
        "global.timeout='5'",
        "install.timeout='60'",
    ]
    script = runpy.run_path(course / "start.py")
    answer = subprocess.CompletedProcess([], 0, "\n".join(listing).encode())
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: answer)
    variables = script["uv_environment"]()
    assert variables["SSL_CERT_FILE"] == "/etc/our ca.pem"
    assert variables["UV_INDEX_URL"] == "file:///env"
    assert variables["UV_FIND_LINKS"] == "file:///a,file:///b"
    assert variables["UV_HTTP_TIMEOUT"] == "60"
    assert variables["UV_CONSTRAINT"] == f"theirs.txt {PINS}"


@pytest.mark.slow
def test_a_pin_without_a_wheel_gives_way_and_says_so(course, index, with_uv):
    publish(index, "gears", "1", tag="cp27-none-any")
    publish(index, "gears", "2")
    require(course, "gears")
    done = start(course)
    assert seen(done)["arguments"] == ["lab"]
    assert "tested versions are not to be had" in done.stderr
    assert installed(course, "gears") == ["2"]


@pytest.mark.slow
def test_numba_waits_for_a_later_start_with_a_lesson_that_uses_it(course, index, with_uv, tmp_path):
    publish(index, "numba", "1")
    lesson = course / "lessons" / "14_arm" / "14_arm.ipynb"
    lesson.parent.mkdir(parents=True)
    lesson.write_text("robot.compile()")
    seen(start(course))
    (course / "work").mkdir()
    offline = start(course, PIP_INDEX_URL=(tmp_path / "offline").as_uri())
    assert seen(offline)["arguments"] == ["lab"]
    lesson.write_text("robot.mass_matrix(y)")
    assert start(course).stderr == ""
    assert installed(course, "numba") == []

    lesson.write_text("robot.compile()")
    seen(start(course))
    assert installed(course, "numba") == ["1"]
    assert start(course).stderr == ""


@pytest.mark.slow
def test_numba_without_a_wheel_is_tried_once_and_then_on_request(course, index):
    (index / "numba").mkdir()
    (index / "numba" / "numba-1.tar.gz").write_text("A source release, which must not be tried.")
    publish(index, "numba", "1", tag="cp27-none-any")
    done = start(course, "grade")
    assert seen(done)["arguments"] == ["grade"]
    assert "Numba was not installed" in done.stderr and "tar.gz" not in done.stderr
    assert start(course, "grade").stderr == ""

    publish(index, "numba", "1")
    assert start(course, "numba").returncode == 0
    assert installed(course, "numba") == ["1"]


@pytest.mark.slow
def test_each_tool_is_installed_once_and_only_for_its_command(course, index, with_uv):
    for name in ["solutions", "tests"]:
        (course / name).mkdir()
    for name in ["numba", "pytest"]:
        publish(index, name, "1")
    assert "book were not installed" in refusal(start(course, "book"))
    assert start(course).stderr == ""

    publish(index, "sphinx", "1")
    assert seen(start(course, "book"))["arguments"] == ["book"]
    assert [installed(course, name) for name in ["sphinx", "numba", "pytest"]] == [["1"], [], []]
    assert start(course, "book").stderr == ""

    assert start(course, "test").returncode == 0
    assert installed(course, "numba") == installed(course, "pytest") == ["1"]
    assert any(course.glob(".venv/**/numba.*.pyc"))  # Never imported, so compiled ahead.
    assert start(course, "test").stderr == start(course, "grade").stderr == ""


@pytest.mark.slow
def test_a_copied_folder_runs_its_own_code(course):
    seen(start(course))
    copy = shutil.copytree(course, course.with_name("copy"), symlinks=True)
    done = start(copy)
    assert "moved or copied" in done.stderr
    assert Path(seen(done)["file"]) == copy / "source_lib" / "cogwork.py"
    assert Path(seen(start(course))["file"]) == course / "source_lib" / "cogwork.py"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Sends Ctrl+C to a POSIX process group.")
def test_an_install_is_not_disturbed_and_an_interrupted_one_is_redone(course):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(300)
        first = subprocess.Popen(
            [sys.executable, course / "start.py"],
            env=os.environ | {"BUILD_WAITS": str(server.getsockname()[1])},
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        with server.accept()[0]:
            second = start(course)
            os.killpg(first.pid, signal.SIGINT)
            message = first.communicate(timeout=60)[1]
    assert "Another start.py is installing" in refusal(second)
    assert first.returncode == 130
    assert "The install was interrupted" in message
    again = start(course)
    assert "did not finish" in again.stderr
    assert seen(again)["arguments"] == ["lab"]
