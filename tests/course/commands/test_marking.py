"""`cogwork mark` and the feedback page, in a real browser that has no network."""

import base64
import io
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook
from PIL import Image

from cogwork.course.authoring.sources import read_lesson

LESSON = "01_gears"
NAME = "Zoë <img src=x onerror=document.title='ran'> 李"
DEFINITIONS = """
from cogwork.checks import Exercise, Number, Written
ratio = Exercise("01-ratio", nudge="Count.", ratio=Number(4))
inertia = Exercise("01-inertia", nudge="Think.", inertia=Number(16))
why = Written("01-why", nudge="Think.", checklist=["Do you square the ratio?"])
"""
PATIENCE = 120  # seconds, for a busy machine

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name == "nt", reason="The tests stop the server with a signal."),
]


@pytest.fixture
def graded(small_course, cogwork):
    """Only Zoë has written an answer, and she has pasted a picture into it."""
    master = nbformat.read(small_course.master(LESSON), 4)
    for cell in master.cells[2], master.cells[5]:
        cell.source = f"{cell.id[3:]} = ...\n{cell.source}"
    master.cells[7].source += "\n\nWhy is it $J/n^2$?"
    master.cells[8].source = "Energy.\n\n**Rubric.** All points for the square."
    fixed = {"grade": False, "solution": False, "locked": True, "task": False, "schema_version": 3}
    last = new_code_cell('from cogwork.checks import checklist\n\nchecklist("01-why")')
    last.update(id="01-why-checklist", metadata={"nbgrader": fixed})
    last.metadata.nbgrader.grade_id = last.id
    master.cells.append(last)
    nbformat.write(master, small_course.master(LESSON))
    small_course.master(LESSON).with_name("exercises.py").write_text(DEFINITIONS)
    Image.new("RGB", (120, 40), "teal").save(picture := io.BytesIO(), "png")

    data = base64.b64encode(picture.getvalue()).decode()

    def hand_in(folder, **answers):
        notebook = read_lesson(small_course, LESSON).blank
        for cell in notebook.cells:
            cell.source = answers.get(cell.id[3:], cell.source)
            if "attachment:" in cell.source:
                cell.attachments = {"my working.png": {"image/png": data}}
        Path("in", folder).mkdir(parents=True)
        nbformat.write(notebook, Path("in", folder, "work.ipynb"))

    why = "As $\\frac{1}{2} J \\omega^2$ shows: ![working](attachment:my working.png)"
    hand_in(f"{NAME}_7_assignsubmission_file", ratio="ratio = 2^2", inertia="inertia = 15", why=why)
    hand_in("Al Ash_8_assignsubmission_file", ratio="ratio = 4")
    hand_in("bellbo", ratio="ratio = 4")
    Path("roster.csv").write_text('id,name\nbellbo,"Bell, Bo"\n')
    assert cogwork("grade", "1", "in", "--roster", "roster.csv").code == 0


@contextmanager
def marking(**streams):
    command = [sys.executable, "-m", "cogwork", "mark", "--no-browser"]
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests may run under `nohup`.
    with subprocess.Popen(command, **streams) as process:
        signal.signal(signal.SIGHUP, inherited)
        try:
            yield process
        finally:
            process.kill()


def address_in(lines):
    return next(found[0] for line in lines if (found := re.search(r"http://127[\w.:/?=]+", line)))


def her_page():
    (path,) = Path("grading/feedback").glob("zo*/*")
    return path.resolve()


def test_an_answer_is_marked_and_handed_back(graded, program, optional_module):
    playwright = optional_module("playwright.sync_api")
    playwright.expect.set_options(timeout=PATIENCE * 1000)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with marking(**streams) as server, playwright.sync_playwright() as driver:
        address, outside, errors = address_in(server.stdout), [], []
        browser = driver.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: errors.append(error))
        elsewhere = re.compile(r"^(?!http://127\.0\.0\.1:|file:)")
        page.route(elsewhere, lambda route: (outside.append(route.request.url), route.abort()))

        page.goto(address)
        playwright.expect(page.locator('[id="01-why"]')).to_be_focused()
        assert NAME in page.inner_text("nav") and page.title() != "ran"
        assert page.locator("math msup").count() == 2 and "$" not in page.inner_text("#notebook")
        assert page.locator("#notebook img").evaluate("img => img.naturalWidth") == 120
        given = {"01-why": "2", "01-why-comment": "**Good**, but $n^2$ is missing. <b>x</b>"}
        given |= {"01-ratio-check": "0.5", "01-ratio-comment": "Only the *sign* for a power."}
        for field, value in given.items():
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(f'[id="{field}"]', value)
                page.locator(f'[id="{field}"]').blur()

        page.locator(".breadcrumb a").nth(2).click()
        playwright.expect(page.get_by_role("link", name=NAME)).to_be_visible()
        page.goto(address)  # Nothing is left to mark.
        page.wait_for_url("**/formgrader/gradebook")
        page.goto(page.url.replace("gradebook", f"manage_submissions/{LESSON}"))
        row = page.get_by_role("row").filter(has_text=NAME)
        row.locator(".generate-feedback a").click()
        playwright.expect(page.locator(".modal")).to_contain_text("The pages are in")
        page.reload()
        row.locator(".autograde a").click()
        playwright.expect(page.locator(".modal")).to_contain_text("Use `cogwork grade`")
        page.goto(page.url.replace(f"submissions/{LESSON}", "students"))
        playwright.expect(page.get_by_role("link", name=NAME, exact=True)).to_be_visible()
        playwright.expect(page.get_by_role("link", name="Bell, Bo", exact=True)).to_be_visible()

        page.goto(her_page().as_uri())
        assert page.inner_text(".total") == "2.5 of 6 points"
        assert page.locator(".answer img").evaluate("img => img.naturalWidth") == 120
        assert page.locator(".remark msup").bounding_box()["width"] > 0
        assert page.inner_text(".remark strong") == "Good" and not page.locator(".remark b").count()
        assert "Not right" not in page.inner_text('[id="01-ratio"]')
        browser.close()
        assert (outside, errors) == ([], [])
        server.send_signal(signal.SIGINT)
        said, _ = server.communicate(timeout=PATIENCE)
    assert server.returncode == 0 and not re.search("(?i)exchange|error|unwritable", said), said
    assert "^ for **" in Path(f"grading/reports/{LESSON}.html").read_text("utf-8")


@pytest.mark.parametrize("sent", ["SIGHUP", "SIGTERM"])
def test_closing_the_terminal_updates_the_exports(graded, sent):
    ours, theirs = os.openpty()
    with marking(stdin=theirs, stdout=theirs, stderr=theirs) as server:
        os.close(theirs)
        with os.fdopen(ours, encoding="utf-8") as terminal:
            port = urlsplit(address_in(terminal)).port
            with Gradebook("sqlite:///grading/gradebook.db") as book:
                book.find_grade("01-why", LESSON, LESSON, her_page().parent.name).manual_score = 2.5
                book.db.commit()
        server.send_signal(getattr(signal, sent))
        assert server.wait(PATIENCE) == 0
    assert ",2.5,6," in Path("grading/grades.csv").read_text("utf-8")
    assert "<b>2.5</b> of 6" in her_page().read_text("utf-8")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))
