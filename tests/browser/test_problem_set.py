"""A student enters their id in a problem set, in a real browser."""

import shutil
import zipfile

import pytest

from cogwork.course.grading.platforms.roster import read_roster
from cogwork.course.layout import Course
from cogwork.course.sets.assigning import make_set
from cogwork.course.sets.handing import write_set_zip

pytestmark = pytest.mark.slow

FAMILY = """
from types import SimpleNamespace
from cogwork.checks import Number
from cogwork.problems import Problem, family

@family("01-speed", "A speed")
def speed(draw):
    n = draw.whole("n", 3, 900)
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="60" height="60"><circle r="50"/></svg>'
    return Problem(
        f"A gearbox has {n}.\\n\\nFind `speed`.", figure=SimpleNamespace(svg=svg, alt="A gear"),
        nudge="Think.", solution=[("So.", "speed = n")], speed=Number(n),
    )
"""


@pytest.fixture
def notebook(tmp_path, lab_course):
    course = Course(tmp_path)
    (course.solutions / "01_gears").mkdir(parents=True)
    (course.solutions / "01_gears" / "problems.py").write_text(FAMILY)
    (tmp_path / "class.csv").write_text("id\njdoe7\n")
    made = make_set(course, "quiz", ["1"], roster=read_roster(tmp_path / "class.csv"))
    write_set_zip(made, tmp_path / "quiz.zip")
    zipfile.ZipFile(tmp_path / "quiz.zip").extractall(tmp_path / "sent")
    shutil.copytree(tmp_path / "sent/lessons/50_quiz", lab_course.work / "50_quiz")
    return "50_quiz/50_quiz.ipynb"


def test_a_mistyped_id_and_then_the_right_one(notebook, page, playwright, lab_address):
    expect, cells = playwright.expect, page.locator(".jp-Notebook .jp-Cell")

    def run_all_as(student_id):
        cells.nth(1).locator(".cm-line").first.click()
        page.keyboard.press("Home")
        page.keyboard.press("Shift+End")
        page.keyboard.insert_text(f'student_id = "{student_id}"')
        page.locator(".lm-MenuBar-item").get_by_text("Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()

    page.goto(lab_address.replace("lab?", f"lab/workspaces/quiz/tree/{notebook}?"))
    expect(page.get_by_text("Python 3 (Cogwork) | Idle")).to_be_visible()
    run_all_as("jdoe8")
    expect(cells.nth(1)).to_contain_text("is not on the class list")
    expect(cells.nth(1)).not_to_contain_text("Traceback")
    run_all_as("jdoe7")
    expect(cells.nth(1)).to_contain_text("Hello, jdoe7.")
    expect(cells.last).to_contain_text("Not tried yet: 1.")
    expect(page.get_by_alt_text("A gear")).to_have_js_property("naturalWidth", 60)
