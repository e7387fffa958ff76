"""The pins, the cache, the server, and a book of one lesson built with and without npm."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.client import HTTPConnection
from pathlib import Path
from zipfile import ZipFile

import pytest

from cogwork.checks import keys
from cogwork.course.authoring.handout import write_handout
from cogwork.course.book import build, destination, runtime, serving, supplies
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course
from cogwork.course.student.init import copy_missing

LESSON = "00_start_here"


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "cogwork" / "book"


@pytest.fixture
def course(repository, tmp_path):
    root = tmp_path / "course"
    root.mkdir()
    for part in [f"lessons/{LESSON}", f"solutions/{LESSON}", "nbgrader_config.py"]:
        copy_missing(repository / part, root / part)
    # Its links lead to lessons that this course lacks.
    for path in root.glob("*/*/*.ipynb"):
        path.write_bytes(re.sub(rb"\]\(\.\./[^)]*\)", b"]", path.read_bytes()))
    return Course(root)


def test_every_npm_package_is_pinned_by_its_digest_and_names_no_host():
    text = (supplies.WEB / "package-lock.json").read_text("utf-8")
    packages = json.loads(text)["packages"]
    wanted = json.loads((supplies.WEB / "package.json").read_bytes())["dependencies"]
    assert "://" not in text
    assert packages.pop("")["dependencies"] == wanted
    assert {name: packages[f"node_modules/{name}"]["version"] for name in wanted} == wanted
    assert all(each["integrity"].startswith("sha512-") for each in packages.values())


def test_the_page_has_the_notebooks_sympy(repository):
    lines = (supplies.WEB / "wheels.txt").read_text("utf-8").splitlines()[1:]
    assert all(re.fullmatch(r"[\w-]+==[\w.]+ --hash=sha256:\w{64}", line) for line in lines)
    (sympy,) = [line.split()[0] for line in lines if line.startswith("sympy==")]
    assert sympy in (repository / "source_lib/cogwork/constraints.txt").read_text("utf-8").split()


def test_a_students_zip_has_none_of_the_books_scripts(tmp_path):
    write_handout({}, tmp_path / "week.zip")
    with ZipFile(tmp_path / "week.zip") as archive:
        assert "source_lib/cogwork/course/book/build.py" in archive.namelist()
        assert [name for name in archive.namelist() if "/web/" in name] == []


def test_without_node_nothing_is_written(tmp_path, empty_cache, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "Install Node.js" in runtime.write(tmp_path / "site")
    assert not (tmp_path / "site").exists()


@pytest.mark.skipif(os.name == "nt", reason="The stand-in for npm is a shell script.")
def test_a_failed_fetch_is_quoted_and_is_not_kept(tmp_path, empty_cache, monkeypatch):
    npm = tmp_path / "npm"
    npm.write_text("#!/bin/sh\n: >half-done\necho 'network is down' >&2\nexit 1\n")
    npm.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(supplies.Unavailable, match="(?s)npm could not fetch.*network is down"):
        supplies.node_modules()
    assert [path for path in empty_cache.iterdir() if path.is_dir()] == []
    npm.write_text("#!/bin/sh\n: >node_modules\n")
    fetched = supplies.node_modules()
    npm.unlink()
    assert supplies.node_modules() == fetched and fetched.exists()


def test_a_cache_that_cannot_be_written_is_named(tmp_path, empty_cache):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(supplies.Unavailable, match="XDG_CACHE_HOME"):
        supplies.wheels()


def test_pages_ask_for_a_changed_script_by_a_new_address(tmp_path):
    (tmp_path / "_live").mkdir()
    page, seen = tmp_path / "a.html", []
    page.write_text('<script src="_static/../_live/main.js"></script><p>_live/main.js</p>')
    for script in ["one", "two", "one"]:
        (tmp_path / "_live" / "main.js").write_text(script)
        runtime.stamp(tmp_path)
        seen += re.findall(r'main\.js\?v=(\w+)"></script><p>_live/main\.js</p>', page.read_text())
    assert seen[0] == seen[2] != seen[1]


def test_github_pages_is_told_to_keep_every_folder(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "index.html").touch()
    destination.publish(tmp_path / "site", tmp_path / "out")
    assert (tmp_path / "out" / ".nojekyll").is_file()
    (tmp_path / "out" / ".nojekyll").write_text("the owner's")
    destination.publish(tmp_path / "site", tmp_path / "out")
    assert (tmp_path / "out" / ".nojekyll").read_text() == "the owner's"


def test_the_server_is_on_loopback_and_knows_a_script_whatever_the_system_says(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("mimetypes.guess_type", lambda *_, **__: ("text/plain", None))
    (tmp_path / "main.js").write_text("1")
    with serving.server(tmp_path, port=0) as server:
        threading.Thread(target=server.handle_request).start()
        client = HTTPConnection(*server.server_address)
        client.request("GET", "/main.js?v=1")
        assert client.getresponse().getheader("Content-Type") == "text/javascript"
        assert server.server_address[0] == "127.0.0.1"
        client.close()


def test_an_unknown_lesson_for_credit_is_refused_before_any_work(course, tmp_path):
    with pytest.raises(CourseError, match="99"):
        build.build(course, tmp_path / "book", ["99"])
    assert not (tmp_path / "book").exists()


def everything_in(name, content):
    """A file, and all that it holds as a zip, at any depth."""
    yield name, content
    if name.endswith(".zip"):
        with ZipFile(io.BytesIO(content)) as archive:
            for inner in archive.namelist():
                yield from everything_in(f"{name}/{inner}", archive.read(inner))


def key_holders(course, out):
    key = (course.lessons / LESSON / keys.KEY_FILE).read_bytes()
    paths = [path for path in out.rglob("*") if path.is_file()]
    files = [each for path in paths for each in everything_in(path.name, path.read_bytes())]
    names = {keys.KEY_FILE, keys.PRACTICE_FILE}
    return {name for name, content in files if Path(name).name in names or key in content}


def loads_the_runtime(out):
    return any(b"/_live/" in page.read_bytes() for page in out.rglob("*.html"))


@pytest.mark.slow
def test_a_book_for_credit_is_served_as_it_is_and_then_replaced_without_npm(
    course, tmp_path, optional_module, program, monkeypatch
):
    optional_module("myst_nb")
    program("npm")
    out, said = tmp_path / "book", []
    build.build(course, out, ["0"], warn=said.append)
    assert said == [] and (out / "lessons" / LESSON / "lesson.zip").is_file()
    assert key_holders(course, out) == set() and loads_the_runtime(out)
    with ZipFile(supplies.libraries()["cogwork"]) as library:
        parts = {name.split("/")[1] for name in library.namelist()}
    assert "checks" in parts and not parts & {"course", "teaching", "problems", "_course"}
    licences = (out / "_live" / "licences.txt").read_text("utf-8")
    assert all(word in licences for word in ["Mozilla", "NumPy Dev", "SymPy Dev", "Haverbeke"])

    command = [sys.executable, "-u", "-m", "cogwork", "book", "--out", out, "--serve"]
    with subprocess.Popen(
        [*command, "--for-credit", LESSON], cwd=course.root, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            port = re.match(r"Serving .*127\.0\.0\.1:(\d+)/", server.stdout.readline())[1]
            client = HTTPConnection("127.0.0.1", int(port))
            client.request("GET", "/")
            assert b"_live/main.js?v=" in client.getresponse().read()
        finally:
            server.terminate()
    assert not build.is_current(course, out, [], "")
    (course.root / "README.md").write_text("# Changed\n")
    assert not build.is_current(course, out, [LESSON], "")
    (course.root / "README.md").unlink()
    assert build.is_current(course, out, [LESSON], "")
    shutil.rmtree(out / "_static")
    assert not build.is_current(course, out, [LESSON], "")

    monkeypatch.setenv("PATH", "")
    build.build(course, out, warn=said.append)
    assert "Install Node.js" in said[0] and f"--for-credit {LESSON}" in said[1]
    assert key_holders(course, out) and not build.is_current(course, out, [], "")
    assert not (out / "_live").exists() and not list(out.rglob("lesson.zip"))
    assert not loads_the_runtime(out)
