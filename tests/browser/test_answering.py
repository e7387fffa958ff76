"""What a reader does in a live book: type, check, stop, come back, download and load."""

import csv
import json
import random
import re
import subprocess
import sys

import nbformat
import pytest

pytestmark = pytest.mark.slow

LESSON = "00_start_here"
PAGE = f"lessons/{LESSON}/{LESSON}.html"
STUB = "T_ride = ...  # J\n# YOUR CODE HERE"
RIGHT, WRONG = "T_ride = 0.5 * 80 * (25 / 3.6) ** 2", "T_ride = 0.5 * 80 * 25**2"
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
NO_PYTHON = "Worker = class { postMessage() { window.asked = true } terminate() {} }"
TEXT = """box => box.value
    ?? [...box.querySelectorAll(".cm-line")].map(l => l.textContent).join("\\n")"""


@pytest.fixture(scope="module")
def browser(optional_module, program):
    with optional_module("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def expect(playwright):
    return playwright.expect


@pytest.fixture
def visit(browser, book_address):
    """Opens tabs of one profile. Python and MathJax are costly, so they come only on request."""
    profiles, faults = [], []

    def open_tab(page=PAGE, python=False, before="", **settings):
        if not profiles:
            profiles.append(browser.new_context(**settings))
            profiles[0].set_default_timeout(120_000)
        tab = profiles[0].new_page()
        tab.on("pageerror", lambda error: faults.append(error))
        tab.add_init_script(before if python else f"{NO_PYTHON}; {before}")
        if not python:
            tab.route("**/mathjax/**", lambda route: route.abort())
        tab.goto(page if "://" in page else book_address + page)
        if "://" not in page:
            tab.wait_for_selector("html[data-live]")
        return tab

    yield open_tab
    profiles[0].close()
    # The theme's own scripts fail where storage is refused.
    assert [error for error in faults if "/_live/" in error.stack] == []


class Box:
    """An exercise, found as a screen reader would find it."""

    def __init__(self, tab, exercise="00-energy"):
        self.element = tab.locator(f'[data-exercise="{exercise}"]')
        self.textbox = self.element.get_by_role("textbox")

    @property
    def text(self):
        return self.textbox.evaluate(TEXT)

    def press(self, name):
        self.element.get_by_role("button", name=name).click()

    def check(self, text):
        self.textbox.fill(text)
        self.press("Check")
        self.element.locator(".cogwork-verdict").wait_for()
        return self.element.locator(".cogwork-verdict").inner_text()


def reload(tab):
    tab.reload()
    tab.wait_for_selector("html[data-live]")


def download(tab, path):
    with tab.expect_download() as started:
        tab.get_by_role("button", name="Download my work").click()
    assert started.value.suggested_filename == f"{LESSON}.ipynb"
    started.value.save_as(path)
    return nbformat.read(path, as_version=4)


def load(tab, content, name="mine.ipynb"):
    with tab.expect_file_chooser() as chooser:
        tab.get_by_role("button", name="Load a notebook").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})
    return tab.locator(".live-said")


def notebook_with(repository, answers, lesson=LESSON):
    notebook = json.loads((repository / "lessons" / lesson / f"{lesson}.ipynb").read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    return notebook


def test_a_sitting_from_the_first_mistake_to_the_grade(visit, expect, repository, tmp_path):
    tab = visit(python=True)
    box = Box(tab)
    assert "Not yet" in box.check(WRONG)
    expect(box.element.locator("details[open]")).to_have_count(0)
    assert "Not yet" in box.check(WRONG + " + 1")
    expect(box.element.locator("details[open]")).to_have_count(1)

    box.textbox.fill(f'print("<b>hi</b>")\n{RIGHT}')
    expect(box.element).to_contain_text("Old verdict")
    box.textbox.press("Shift+Enter")
    expect(box.element).to_contain_text("✓ Right.")
    expect(box.element.locator(".live-printed pre")).to_have_text("<b>hi</b>")
    expect(box.element).not_to_contain_text("Old verdict")

    choice = Box(tab, "00-twice-the-power")
    choice.textbox.fill("while True: pass")
    choice.textbox.press("Control+Enter")
    expect(choice.element).to_contain_text("endless loop")
    choice.press("Stop")
    expect(choice.element).to_contain_text("Stopped")
    assert choice.text == "while True: pass"
    assert "Not yet" in choice.check('speed_gain = "a"')
    function = "def power_needed(v, wind):\n    return (4 + 0.25 * (v + wind) ** 2) * v"
    assert "Right" in Box(tab, "00-headwind").check(function)
    written = Box(tab, "00-climb")
    written.check("The hill's pull is the same at any speed.")
    expect(written.element.get_by_role("listitem").first).to_be_visible()

    reload(tab)
    expect(box.element).to_contain_text("✓ Right.")
    other = visit("docs/students.html")
    expect(other.locator(".bd-docs-nav").get_by_role("link", name="Start here")).to_contain_text(
        "2 of 6 right"
    )

    saved = download(tab, tmp_path / "in" / "ada" / "work.ipynb")
    nbformat.validate(saved)
    assert "The hill's pull is the same at any speed." in [cell.source for cell in saved.cells]
    command = [sys.executable, "-m", "cogwork", "grade", "00", tmp_path / "in"]
    done = subprocess.run(
        [*command, "--out", tmp_path / "out"], cwd=repository, capture_output=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    (grades,) = (tmp_path / "out").rglob("grades.csv")
    (row,) = csv.DictReader(grades.read_text("utf-8-sig").splitlines())
    assert (row["score"], row["status"]) == ("2", "graded")


def test_another_problem_is_dealt_kept_checked_and_solved(visit, expect):
    tab = visit("lessons/02_reflection/02_reflection.html", python=True)
    practice = tab.locator(".live-practice")
    practice.get_by_role("button", name="Another problem").click()
    practice.get_by_role("combobox").select_option("warm-up")
    first = practice.locator("[data-exercise]").element_handle()
    practice.get_by_role("button", name="Another problem").click()
    first.wait_for_element_state("hidden")
    box = Box(tab, practice.locator("[data-exercise]").get_attribute("data-exercise"))
    attempt = box.text.replace("...", "12345")
    box.textbox.fill(attempt)

    reload(tab)
    expect(practice.get_by_role("heading")).to_contain_text("(warm-up)")
    assert box.text == attempt
    assert re.match("✗|✎", box.check(attempt))
    practice.get_by_role("button", name="worked solution").click()
    expect(practice.get_by_role("heading", name="Worked solution")).to_be_visible()
    expect(practice.locator(".math:not(:has(mjx-container))")).to_have_count(0)


def test_reading_loads_no_editor_and_the_editor_comes_without_losing_a_key(visit, expect):
    tab, held = visit(), []
    fetched = tab.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
    assert [name for name in fetched if re.search(r"_live/(editor|worker)", name)] == []

    tab.route("**/_live/editor*", lambda route: held.append(route))
    box = Box(tab)
    box.textbox.focus()
    assert not tab.evaluate("window.asked")
    box.textbox.evaluate("area => area.setSelectionRange(9, 12)")
    tab.keyboard.type("1234")
    assert tab.evaluate("window.asked")
    tab.keyboard.press("Shift+ArrowLeft")
    held[0].continue_()
    expect(box.element.locator(".cm-content")).to_be_focused()
    tab.keyboard.type("56")
    assert box.text == STUB.replace("...", "12356")
    expect(box.textbox).to_have_accessible_name(re.compile("Exercise 0.1"))
    tab.keyboard.press("Tab")
    expect(box.element.get_by_role("button", name="Check")).to_be_focused()


def test_typing_and_a_click_that_come_before_the_script_are_kept(visit, expect):
    tab, held = visit(), []
    Box(tab).textbox.fill(WRONG)
    tab.route("**/_live/main.js*", lambda route: held.append(route))
    tab.reload(wait_until="commit")
    Box(tab).textbox.fill(RIGHT)
    Box(tab).press("Check")
    held[0].continue_()
    expect(Box(tab).element.get_by_role("button", name="Stop")).to_be_visible()
    assert Box(tab).text == RIGHT
    Box(tab).press("Undo")
    assert Box(tab).text == WRONG


def test_starting_again_can_be_undone_even_after_a_reload(visit):
    tab = visit(**PHONE)
    box = Box(tab)
    box.textbox.fill(RIGHT + " # " + "wide" * 40)
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    box.textbox.fill(RIGHT)
    box.press("Start again")
    assert box.text == STUB
    reload(tab)
    box.press("Undo")
    assert box.text == RIGHT


def test_tabs_and_the_front_page_share_answers_and_another_book_does_not(
    visit, expect, book_address
):
    front = visit("index.html")
    shown = front.locator("[data-exercise]")
    exercise, lesson = shown.get_attribute("data-exercise"), shown.get_attribute("data-lesson")
    tab = visit(f"lessons/{lesson}/{lesson}.html")
    ids = tab.locator("[data-exercise]").evaluate_all("all => all.map(e => e.dataset.exercise)")
    second = next(each for each in ids if each != exercise)
    Box(front, exercise).textbox.fill("x = 1")
    Box(tab, second).textbox.fill("y = 2")
    expect(Box(tab, exercise).textbox).to_have_value("x = 1")
    reload(tab)
    assert [Box(tab, each).text for each in (exercise, second)] == ["x = 1", "y = 2"]

    def as_the_book(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace("/second/", "/")))

    front.route("**/second/**", as_the_book)
    front.goto(book_address + "second/index.html")
    front.wait_for_selector("html[data-live]")
    assert Box(front, exercise).text != "x = 1"
    Box(front, exercise).textbox.fill("x = 3")
    reload(tab)
    assert Box(tab, exercise).text == "x = 1"


def storing(entries):
    """A script that puts lesson 00's entries in storage, once."""
    key = f'`cogwork:${{location.pathname.split("lessons/")[0]}}:{LESSON}:${{id}}`'
    return (
        f"for (const [id, text] of {json.dumps([*entries.items()])}) localStorage[{key}] ??= text"
    )


def test_answers_stored_in_format_1_are_read(visit, expect, repository):
    stored = json.loads((repository / "tests/stored/book_format_1.json").read_bytes())
    tab = visit(before=storing(stored))
    expect(tab.locator(".live-tally").first).to_have_text("1 of 6 right.")
    box = Box(tab)
    assert box.text == 'print("hi")\nT_ride = 1929'
    expect(box.element).to_contain_text("✓ Right.")
    box.press("Undo")
    assert box.text == "T_ride = 25000"
    expect(tab.locator(".live-tally").first).to_have_text("0 of 6 right.")


def test_what_cannot_be_read_is_shown_and_never_destroyed(visit, expect):
    stored = {
        "00-energy": '{"format": 1, "source": "T_ride = <b>19',
        "00-power": '{"format": 2, "source": "from a later book"}',
        "00-newton": '{"format": 1, "source": ["odd"]}',
    }
    tab = visit(before=storing(stored))
    for exercise in stored:
        Box(tab, exercise).textbox.fill("new = 1")
    reload(tab)
    for exercise, text in stored.items():
        assert Box(tab, exercise).text == "new = 1"
        expect(Box(tab, exercise).element.locator("details pre")).to_have_text(text)


@pytest.mark.parametrize(
    "breakage",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied') }})",
        "Storage.prototype.setItem = () => { throw new Error('full') }",
    ],
)
def test_work_that_cannot_be_stored_is_said_to_be_and_downloads(visit, expect, breakage, tmp_path):
    tab = visit(before=breakage)
    expect(tab.locator("#your-work")).to_contain_text("cannot store")
    Box(tab).textbox.fill(RIGHT)
    expect(Box(tab).element.get_by_role("alert")).to_contain_text("cannot store")
    assert RIGHT in [cell.source for cell in download(tab, tmp_path / "a.ipynb").cells]


def test_any_answers_come_back_from_their_download(visit, expect, tmp_path):
    dice = random.Random(14)
    pieces = ["\n", "\n\n", "    ", "\t", '"', "\\", "</textarea>", "&amp;", "ω²", "🚲", "$&", "x"]
    answers = {
        exercise: "a" + "".join(dice.choices(pieces, k=12))
        for exercise in ["00-energy", "00-power", "00-headwind", "00-climb"]
    }
    tab = visit()
    for exercise, text in answers.items():
        Box(tab, exercise).textbox.fill(text)
    saved = download(tab, tmp_path / "a.ipynb")
    assert {cell.id: cell.source for cell in saved.cells if cell.id in answers} == answers
    tab.evaluate("localStorage.clear()")
    reload(tab)
    expect(load(tab, (tmp_path / "a.ipynb").read_bytes())).to_have_text(
        "Loaded 4 answers from mine.ipynb. Press Check on each to count it."
    )
    assert {exercise: Box(tab, exercise).text for exercise in answers} == answers


def test_a_notebook_loads_however_it_was_saved(visit, expect, repository):
    plain = notebook_with(repository, {"00-energy": ["v = 7\r\n", "T_ride = v  # é"]})
    colab = json.loads(json.dumps(plain)) | {"nbformat_minor": 0}
    for number, cell in enumerate(colab["cells"]):
        del cell["id"]
        cell["metadata"]["id"] = f"Xy{number}"
    pasted = notebook_with(repository, {})
    pasted["cells"] += [c | {"id": "copy"} for c in plain["cells"] if c["id"] == "00-energy"]
    files = [json.dumps(each).encode() for each in (plain, colab, pasted)]
    files += [json.dumps(plain, ensure_ascii=False).encode(way) for way in ("utf-8-sig", "utf-16")]
    tab = visit()
    for number, content in enumerate(files):
        expect(load(tab, content, f"{number}.ipynb")).to_contain_text(f"1 answer from {number}")
        assert Box(tab).text == "v = 7\nT_ride = v  # é"
        Box(tab).press("Start again")
    plain["cells"].append({"cell_type": "code", "metadata": {}, "source": "helper = 1"})
    expect(load(tab, json.dumps(plain).encode())).to_contain_text("Left out 1 added cell")


def test_a_wrong_file_gets_a_message_and_other_work_a_question(visit, expect, repository, tmp_path):
    tab = visit()
    Box(tab).textbox.fill(WRONG)
    for content, message in [
        (json.dumps(notebook_with(repository, {}, "02_reflection")).encode(), "of lesson 02"),
        (b'{"cells": [null, 3, {"cell_type": "code"}]}', "none of this lesson's exercises"),
        (b"", "not a notebook"),
        (b'{"cells": 3}', "not a notebook"),
        (b"PK\3\4\xff", "not a notebook"),
    ]:
        expect(load(tab, content)).to_contain_text(message)
    (tmp_path / "big.ipynb").write_bytes(bytes(31 * 2**20))
    tab.locator("#your-work input").set_input_files(tmp_path / "big.ipynb")
    expect(tab.locator(".live-said")).to_contain_text("too large")

    theirs = notebook_with(repository, {"00-energy": RIGHT, "00-power": "P_steady = v"})
    for choice, message, energy, has_power in [
        ("Cancel", "Nothing was loaded", WRONG, False),
        ("Keep", "Kept this page's answer to 0.1", WRONG, True),
        ("Replace", "Loaded 2 answers", RIGHT, True),
    ]:
        said = load(tab, json.dumps(theirs).encode())
        tab.get_by_role("dialog").get_by_role("button", name=choice).click()
        expect(said).to_contain_text(message)
        assert Box(tab).text == energy
        assert (Box(tab, "00-power").text == "P_steady = v") == has_power
    Box(tab).press("Undo")
    assert Box(tab).text == WRONG


def test_only_a_page_opened_as_a_file_says_how_to_serve_it(visit, expect, book):
    expect(Box(visit((book / PAGE).as_uri())).element.get_by_text("book --serve")).to_be_visible()
    expect(Box(visit()).element.get_by_text("book --serve")).to_be_hidden()
