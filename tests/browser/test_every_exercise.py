"""In the book's own pages, every right answer passes, and a mistake gets the notebook's hint."""

import pytest

from cogwork.checks.keys import PRACTICE_FILE, read_key
from cogwork.checks.posed import solution_code

from ..checks.seat import COURSE
from ..inpage.cases import cases_of

pytestmark = pytest.mark.slow
PATIENCE = 120_000  # milliseconds, for a busy machine


@pytest.fixture(scope="module")
def tab(optional_module, program):
    """One tab for all lessons, so that Python is downloaded and compiled once."""
    with optional_module("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page(reduced_motion="reduce")
        page.set_default_timeout(PATIENCE)
        # To typeset a lesson takes longer than to check it. A route would turn the cache off.
        devtools = page.context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.setBlockedURLs", {"urls": ["*mathjax*"]})
        yield page
        browser.close()


def checked(box, source):
    """Type an answer, press Check, and return the verdict's status and its card."""
    box.get_by_role("textbox").fill(source)
    box.get_by_role("button", name="Check", exact=True).click()
    box.and_(box.page.locator(':not([data-status=""])')).wait_for()
    return box.get_attribute("data-status"), box.locator(".cogwork-verdict").inner_text()


def words(text):
    return " ".join(text.replace("`", "").split())


@pytest.mark.parametrize("lesson", COURSE.released_names())
def test_each_exercise_is_judged_as_in_the_notebook(lesson, book_address, tab):
    tab.goto(f"{book_address}lessons/{lesson}/{lesson}.html")
    for case in cases_of(lesson):
        box = tab.locator(f'[data-exercise="{case.exercise}"]')
        status, card = checked(box, case.wrong)
        assert status == "wrong", (case.exercise, card)
        assert words(card).startswith(words(f"✗ Not yet. {case.verdict['message']}")), case.exercise
        status, card = checked(box, case.right)
        assert status == "passed", (case.exercise, card)
    if (bank := COURSE.lessons / lesson / PRACTICE_FILE).exists():
        solve_one_of_each(read_key(bank)["families"], tab.locator(".live-practice"))


def solve_one_of_each(families, practice):
    """Deal a problem of each family, and see its worked solution pass."""
    deal = practice.get_by_role("button", name="Another problem")
    box = practice.locator("[data-exercise]")
    deal.click()  # The choice of kinds comes with the first problem.
    for family, draws in families.items():
        practice.get_by_role("combobox").select_option(family[3:])
        last = box.element_handle()
        deal.click()
        last.wait_for_element_state("hidden")
        posed = draws[int(box.get_attribute("data-exercise").rpartition("-")[2])]
        status, card = checked(box, solution_code(posed))
        assert status == "passed", (family, card)
        practice.get_by_role("button", name="worked solution").click()
        practice.get_by_role("heading", name="Worked solution").wait_for()


def test_the_line_at_fault_is_found_and_a_lacking_package_explained(book_address, tab):
    tab.goto(f"{book_address}lessons/00_start_here/00_start_here.html")
    box = tab.locator('[data-exercise="00-energy"]')
    for source, said in [
        ("v = 25 / 3.6\nT_ride = 0.5 * 80 * v**3", "In line 2, at"),
        ("T_ride = 40 * (25 / 3.6)^2", "is written with ^"),
        ("from scipy import optimize\nT_ride = 1", "needs SciPy"),
        ("from cogwork.figures import subplots\nT_ride = 1", "needs Matplotlib"),
        ("T_ride = float(input())", "cannot ask for input()"),
        ("def f(n):\n    return f(n + 1)\nT_ride = f(0)", "RecursionError in line 3"),
    ]:
        assert said in checked(box, source)[1]
