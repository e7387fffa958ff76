"""`cogwork lab` in a temporary course, the book on a server, and a real browser."""

import os
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from urllib.parse import quote

import pytest
from filelock import FileLock

from cogwork.course.book import serving
from cogwork.course.layout import Course
from cogwork.course.student.init import init

PATIENCE = 120  # seconds, for a busy machine


@pytest.fixture(scope="session")
def lab_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture
def lab_course(lab_folder, lab_address):
    """The course that the server serves. Tests share it, so each works in a lesson of its own."""
    return Course(lab_folder / "course")


@pytest.fixture(scope="session")
def lab_address(lab_folder):
    """The address that `cogwork lab` prints, despite unhelpful Jupyter settings."""
    init(lab_folder / "course")
    (lab_folder / "config").mkdir()
    (lab_folder / "config" / "jupyter_server_config.py").write_text(
        "c.IdentityProvider.token = ''\nc.ServerApp.root_dir = '..'\n"
    )
    # Keep every cell in the page, so that a test can find those out of view.
    settings = lab_folder / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    folders = {
        "JUPYTER_CONFIG_DIR": str(lab_folder / "config"),
        "JUPYTER_DATA_DIR": str(lab_folder / "data"),
        "IPYTHONDIR": str(lab_folder / "ipython"),
    }
    log = lab_folder / "lab.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", "cogwork", "lab", "--no-browser"],
            cwd=lab_folder / "course",
            env=os.environ | folders,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(r"(http://127\.0\.0\.1:\S+)\s", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield found[1]
    finally:
        server.terminate()
        server.wait(PATIENCE)


@pytest.fixture
def playwright(optional_module):
    module = optional_module("playwright.sync_api")
    module.expect.set_options(timeout=PATIENCE * 1000)
    return module


@pytest.fixture
def page(playwright, program, lab_address):
    """A browser tab. A request that would leave the server is stopped, and fails the test."""
    origin = lab_address.partition("lab?")[0]
    outside = []

    def stop(route):
        outside.append(route.request.url)
        route.abort()

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program("chromium"))
        tab = browser.new_page(viewport={"width": 1200, "height": 1000})
        tab.set_default_timeout(PATIENCE * 1000)
        tab.route(re.compile(f"^(?!{re.escape(origin)})"), stop)
        yield tab
        token = {"token": lab_address.partition("token=")[2]}
        for session in tab.request.get(f"{origin}api/sessions", params=token).json():
            tab.request.delete(f"{origin}api/sessions/{session['id']}", params=token)
        browser.close()
    assert outside == []


@pytest.fixture(scope="session")
def book(repository, tmp_path_factory, optional_module, program):
    """The folder of the whole live book. It is built once a run, for all of xdist's workers."""
    optional_module("myst_nb")
    program("npm")
    run = tmp_path_factory.getbasetemp()
    run = run.parent if "PYTEST_XDIST_WORKER" in os.environ else run
    out = run / "published" / "my book"
    with FileLock(run / "book.lock"):
        if not out.exists():
            command = [sys.executable, "-m", "cogwork", "book", "--out", out]
            done = subprocess.run(command, cwd=repository, capture_output=True, text=True)
            assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return out


@pytest.fixture(scope="session")
def serve():
    """`with serve(folder) as address` serves it under a sub-path, which ends in a slash."""

    @contextmanager
    def served(folder):
        with serving.server(folder.parent, port=0) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}/{quote(folder.name)}/"
            finally:
                server.shutdown()

    return served


@pytest.fixture(scope="session")
def book_address(book, serve):
    """Where the live book is served: its front page is at `book_address + "index.html"`."""
    with serve(book) as address:
        yield address
