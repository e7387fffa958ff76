"""The home page, Run All, a restart and a saved control, in real JupyterLab."""

import re

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from cogwork.course.authoring import masters

pytestmark = pytest.mark.slow

IDLE = "Python 3 (Cogwork) | Idle"
RED = '[data-mime-type="application/vnd.jupyter.stderr"]'


class Lesson:
    """A lesson's notebook in a tab of JupyterLab. Its cells are known by their ids."""

    def __init__(self, page, expect, course, number):
        self.page, self.expect = page, expect
        self.name = course.lesson(number)
        self.file = course.working_copy(self.name)
        self.cells = nbformat.read(self.file, 4).cells
        self.panel = page.locator(".jp-NotebookPanel:visible")

    def __getitem__(self, name):
        return self.panel.locator(".jp-Cell").nth([cell.id for cell in self.cells].index(name))

    def tagged(self, *tags):
        return [cell.id for cell in self.cells if {*tags} & {*cell.metadata.get("tags", ())}]

    def wait_for_python(self):
        self.expect(self.panel).to_be_visible()
        self.expect(self.page.get_by_text(IDLE)).to_be_visible()

    def write(self, name, source):
        self[name].locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+A")
        self.page.keyboard.insert_text(source)

    def run(self, name):
        prompt = self[name].locator(".jp-InputPrompt").first
        before = prompt.inner_text()
        prompt.click()
        self.page.keyboard.press("Control+Enter")
        self.expect(prompt).not_to_have_text(before)
        self.expect(prompt).to_have_text(re.compile(r"\[\d+\]"))
        return self[name].locator(".jp-OutputArea")


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


@pytest.fixture
def home(page, lab_address, request):
    """The home page, in a workspace with nothing else open."""
    page.goto(lab_address.replace("lab?", f"lab/workspaces/{request.node.name}?"))
    return page.locator("#cogwork-home")


def test_the_home_page_follows_a_sitting_that_has_a_restart(page, playwright, lab_course, home):
    expect = playwright.expect
    lesson = Lesson(page, expect, lab_course, "00")
    expect(home.get_by_role("heading", name="Hand in")).to_be_visible()
    expect(home.get_by_role("row")).to_have_count(len(lab_course.released_names()))
    expect(page.locator(".jp-Launcher")).to_have_count(0)
    row = home.get_by_role("row").first
    expect(row).to_contain_text("not begun")
    row.get_by_role("link", name="Start here").click()
    lesson.wait_for_python()

    # Above the right answer to 0.4, one answer is wrong, one crashes and one is skipped.
    lesson.write("00-energy", "T_ride = 0.5 * 80 * 25**2")
    lesson.write("00-resistance", "F_resisting = 4 + drag")
    lesson.write("00-newton", "newton_law = sp.Eq(m * vd, F - Fr - beta * v**2)")
    choose(page, "Run", "Run All Cells")
    expect(lesson["00-tally"]).to_contain_text("1 of 6 right.")
    expect(lesson["00-tally"]).to_contain_text("Not tried yet: 0.3, 0.5, 0.6.")
    expect(lesson["00-energy-check"]).to_contain_text("✗ Not yet.")
    expect(lesson["00-resistance"].locator(RED)).to_contain_text("NameError")
    expect(lesson.panel.locator(RED)).to_have_count(1)

    choose(page, "Kernel", "Restart Kernel…")
    with page.expect_response(re.compile("/restart")):
        page.locator(".jp-Dialog .jp-mod-accept").click()
    lesson.wait_for_python()
    expect(lesson.run("00-newton")).to_contain_text("NameError")
    verdict = lesson.run("00-newton-check")
    expect(verdict).to_contain_text("restarted")
    choose(page, *re.search(r"choose (\w+) > (.+) from the menu", verdict.inner_text()).groups())
    expect(lesson.run("00-newton-check")).to_contain_text("✓ Right.")

    # The student has not saved.
    page.get_by_role("tab", name="Home").click()
    expect(row).to_contain_text("1 of 7 done")
    expect(row.get_by_role("link", name=re.compile(r"0\.1.*not right yet"))).to_be_visible()
    home.get_by_role("link", name="Go on with 00").click()
    expect(lesson["00-energy"]).to_be_in_viewport()


def test_an_untouched_lesson_runs_to_its_end_and_its_controls_reopen_as_stills(
    page, playwright, lab_course, lab_folder, home
):
    expect = playwright.expect
    lesson = Lesson(page, expect, lab_course, "04")
    home.get_by_role("link", name="A geared drive").click()
    lesson.wait_for_python()
    choose(page, "Run", "Run All Cells")
    checks = [cell.id for cell in lesson.cells if masters.role(cell) == "test"]
    expect(lesson["04-tally"]).to_contain_text(f"0 of {len(checks)} right.")
    for name in checks:
        expect(lesson[name].locator(".jp-OutputArea-output")).to_have_text([re.compile("^○")])
    expect(lesson.panel.locator(RED)).to_have_count(0)
    for name in lesson.tagged(*masters.DRAWING_TAGS):
        expect(lesson[name].locator(".jp-OutputArea img").first).to_be_visible()
    controls = lesson.tagged("slider")
    assert controls
    for name in controls:
        expect(lesson[name].locator(".noUi-base").first).to_be_visible()

    with page.expect_response(lambda reply: "/checkpoints" in reply.url):
        choose(page, "File", "Save Notebook")
    saved = lesson.file.read_text("utf-8")
    assert "image/png" in saved and masters.WIDGET_VIEW not in saved
    # Another program, or an earlier Cogwork, leaves the widget in the file.
    notebook = nbformat.reads(saved, 4)
    (cell,) = (cell for cell in notebook.cells if cell.id == controls[0])
    cell.outputs[-1].data[masters.WIDGET_VIEW] = {"model_id": "gone", "version_major": 2}
    nbformat.write(notebook, lesson.file)
    # JupyterLab tries only the widgets of a notebook that it trusts.
    NotebookNotary(data_dir=str(lab_folder / "data")).sign(nbformat.read(lesson.file, 4))

    with page.expect_response(lambda reply: reply.request.method == "DELETE"):
        choose(page, "Kernel", "Shut Down Kernel")
    page.reload()
    expect(page.locator('[title^="Notebook trusted"]')).to_be_visible()
    for name in controls:
        expect(lesson[name].locator(".jp-RenderedImage img")).to_be_visible()
    expect(page.get_by_text("Error displaying widget")).to_have_count(0)
