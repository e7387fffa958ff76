"""A student asks for another problem, in a real browser."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell

pytestmark = pytest.mark.slow


def test_a_problem_its_check_and_its_solution(page, playwright, lab_address, lab_course):
    expect, cells = playwright.expect, page.locator(".jp-Notebook .jp-Cell")
    folder = lab_course.work / "02_reflection"
    notebook = nbformat.read(folder / "02_reflection.ipynb", 4)
    notebook.cells = [cell for cell in notebook.cells if "problem = another_problem" in cell.source]
    notebook.cells[0].source = notebook.cells[0].source.replace('"02"', '"02", "any-shaft"')
    notebook.cells += [new_code_cell("problem.check()"), new_code_cell("problem.solution()")]
    nbformat.write(notebook, folder / "practice.ipynb")

    page.goto(
        lab_address.replace("lab?", "lab/workspaces/practice/tree/02_reflection/practice.ipynb?")
    )
    expect(page.get_by_text("Python 3 (Cogwork) | Idle")).to_be_visible()
    page.locator(".lm-MenuBar-item").get_by_text("Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()

    posed, checked, solved = (cells.nth(at).locator(".jp-OutputArea") for at in range(3))
    expect(solved).to_contain_text("=")
    expect(checked).to_contain_text("Not tried")
    expect(posed.locator("img")).not_to_have_js_property("naturalWidth", 0)
    expect(posed.locator("mjx-container").first).to_be_visible()
    expect(posed).not_to_contain_text("$")
