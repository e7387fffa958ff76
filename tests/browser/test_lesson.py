"""A student's first minutes in lesson 02, in a real browser."""

import re

import nbformat
import pytest

pytestmark = pytest.mark.slow

NOTEBOOK = "02_reflection/02_reflection.ipynb"
EXERCISE = "02-back-drive"
WRONG = "J_by_hand = 0.35 + 1.2e-4 * 80"
HINT = "Energy goes with speed squared"
RIGHT = "J_by_hand = 0.35 + 1.2e-4 * 80**2"


def test_a_hint_a_pass_and_a_slider(page, playwright, lab_address, repository):
    expect = playwright.expect
    cells = nbformat.read(repository / "lessons" / NOTEBOOK, 4).cells
    ids = [cell.id for cell in cells]
    answer, check = ids.index(EXERCISE), ids.index(f"{EXERCISE}-check")
    slider = next(i for i, cell in enumerate(cells) if "slider" in cell.metadata.get("tags", []))

    def shown(index):
        return page.locator(".jp-Notebook .jp-Cell").nth(index)

    def run(index):
        prompt = shown(index).locator(".jp-InputPrompt").first
        before = prompt.inner_text()
        prompt.click()
        page.keyboard.press("Control+Enter")
        expect(prompt).not_to_have_text(before)
        expect(prompt).to_have_text(re.compile(r"\[\d+\]"))

    def attempt(source):
        shown(answer).locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.insert_text(source)
        run(answer)
        run(check)
        return shown(check).locator(".cogwork-verdict")

    assert page.request.get(lab_address.partition("lab?")[0] + "api/contents").status == 403
    home = lab_address.partition("lab?")[0] + "cogwork/home"
    assert "/login" in page.request.get(home, max_redirects=0).headers["location"]
    page.goto(lab_address.replace("lab?", f"lab/workspaces/lesson/tree/{NOTEBOOK}?"))
    expect(page.get_by_text("Python 3 (Cogwork) | Idle")).to_be_visible()
    expect(page.get_by_role("menuitem", name="Nbgrader")).to_have_count(0)

    run(ids.index("02-setup"))
    expect(attempt(WRONG)).to_contain_text(HINT)
    expect(shown(check)).not_to_contain_text("Traceback")
    expect(shown(check).locator(".jp-OutputArea-output")).to_have_count(1)
    expect(attempt(RIGHT)).to_contain_text("Right.")

    # A folded cell has no prompt to click, so come down to it from the text above.
    expect(shown(slider).locator(".jp-InputPlaceholder")).to_contain_text("Run to draw")
    shown(slider - 1).locator(".jp-InputPrompt").first.click()
    page.keyboard.press("Shift+Enter")
    expect(shown(slider)).to_have_class(re.compile("jp-mod-active"))
    page.keyboard.press("Control+Enter")
    picture = shown(slider).locator(".jupyter-widgets img").first
    before = picture.get_attribute("src")
    shown(slider).locator(".noUi-base").first.click(position={"x": 15, "y": 2})
    expect(picture).not_to_have_attribute("src", before)
    expect(page.locator(".jp-Dialog, .Toastify__toast")).to_have_count(0)
