"""One build of the book, read from file:// in a real browser."""

import html
import json
import re
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from cogwork.course.layout import Course

pytestmark = pytest.mark.slow

PATIENCE = 120_000  # milliseconds, for a busy machine
PHONE = {"width": 375, "height": 700}
SURVEY = """async () => {
    await window.MathJax?.startup?.promise;
    const all = selector => [...document.querySelectorAll(selector)];
    const prose = document.querySelector("article").cloneNode(true);
    prose.querySelectorAll("pre, code, .math").forEach(each => each.remove());
    return {
        formulas: all("article .math").length,
        faults: [
            ...all(".math:not(:has(mjx-container)), mjx-merror, mjx-mtext[style*=red]")
                .map(each => "not typeset: " + each.textContent),
            ...(prose.textContent.match(/\\$.{0,40}/g) ?? []).map(text => "raw TeX: " + text),
            ...all("article img").filter(each => !each.naturalWidth || each.alt.length < 10)
                .map(each => "no picture or no alt text: " + each.src),
            ...(document.documentElement.scrollWidth > innerWidth ? ["scrolls sideways"] : []),
        ],
    };
}"""


@pytest.fixture(scope="module")
def course(repository):
    return Course(repository)


@pytest.fixture(scope="module")
def book(repository, tmp_path_factory, optional_module):
    optional_module("myst_nb")
    out = tmp_path_factory.mktemp("book") / "my book"
    command = [sys.executable, "-m", "cogwork", "book", "--out", out]
    done = subprocess.run(command, cwd=repository, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return out


@pytest.fixture(scope="module")
def reader(optional_module, program, book):
    """Opens a tab, in which a console error or a request outside the book fails the test."""

    @contextmanager
    def open_tab(**settings):
        tab = browser.new_page(**settings)
        tab.set_default_timeout(PATIENCE)
        faults = []

        def stop(route):
            faults.append(f"{tab.url} asks for {route.request.url}")
            route.abort()

        tab.route(re.compile("^(?!file:)"), stop)
        tab.on("pageerror", lambda error: faults.append(f"{tab.url}: {error}"))
        tab.on("console", lambda said: said.type == "error" and faults.append(said.text))
        yield tab
        tab.close()
        assert faults == []

    with optional_module("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program("chromium"))
        yield open_tab
        browser.close()


def page_of(book, name):
    return book / "lessons" / name / f"{name}.html"


def cells_of(path):
    return json.loads(path.read_bytes())["cells"]


def test_every_page_is_typeset_and_fits_a_phone(book, course, reader):
    lessons = [page_of(book, name) for name in course.master_names()]
    others = [book / "index.html", *book.glob("docs/*.html"), *book.glob("reference/*.html")]
    surveys = {}
    with reader(viewport=PHONE) as tab:
        for path in lessons + others:
            tab.goto(path.as_uri())
            surveys[path] = tab.evaluate(SURVEY)
    assert {path.name: found["faults"] for path, found in surveys.items() if found["faults"]} == {}
    assert all(surveys[path]["formulas"] for path in [*lessons, book / "docs" / "formulas.html"])


def test_the_menu_of_a_phone_leads_to_a_lesson(book, reader):
    with reader(viewport=PHONE, color_scheme="dark") as tab:
        tab.goto((book / "index.html").as_uri())
        assert tab.get_attribute("html", "data-theme") == "dark"
        tab.locator(".primary-toggle:visible").click()
        tab.locator(".bd-docs-nav").get_by_text("Reflection").click()
        tab.wait_for_url("**/02_reflection.html")


def test_search_finds_a_term(book, reader):
    with reader() as tab:
        tab.goto((book / "index.html").as_uri())
        tab.locator(".search-button__button:visible").first.click()
        tab.locator("input[name=q]:visible").fill("backlash")
        tab.keyboard.press("Enter")
        tab.wait_for_url("**/search.html?*")
        tab.locator("ul.search a[href*='12_real_gears']").first.click()
        tab.wait_for_url("**/12_real_gears.html*")


def test_every_figure_and_exercise_is_there_and_animations_keep_their_frames(book, course):
    for name in course.master_names():
        cells = cells_of(course.master(name))
        page = BeautifulSoup(page_of(book, name).read_bytes(), "html.parser")
        outputs = [output for cell in cells for output in cell.get("outputs", ())]
        pictures = [each for each in outputs if "image/png" in each.get("data", ())]
        alts = [each["metadata"]["image/png"]["alt"] for each in pictures]
        assert [image["alt"] for image in page.select("img.plot")] == alts
        answers = sum(cell["metadata"].get("nbgrader", {}).get("solution", 0) for cell in cells)
        assert len(page.select(".tag_answer, p.written")) == answers
        animations = sum("animation" in cell["metadata"].get("tags", ()) for cell in cells)
        shown = [page_of(book, name).parent / i["src"] for i in page.select(".tag_animation img")]
        assert len(shown) == animations
        for path in shown:
            with Image.open(path) as image:
                assert image.n_frames > 1


@pytest.mark.parametrize(
    "package", ["drives", "robots", "robots.algorithms", "robots.spatial", "figures", "checks"]
)
def test_the_reference_has_every_public_name(book, package):
    page = (book / "reference" / f"{package}.html").read_text("utf-8")
    names = set(import_module(f"cogwork.{package}").__all__) - {"algorithms", "spatial"}
    assert {name for name in names if f'id="cogwork.{package}.{name}"' not in page} == set()


def test_a_lessons_download_is_a_course_that_checks_it(book, course, tmp_path):
    for name in course.master_names():
        folder = page_of(book, name).parent
        alone = [cell["id"] for cell in cells_of(folder / f"{name}.ipynb")]
        assert alone[1:] == [cell["id"] for cell in cells_of(course.released(name))]
        with ZipFile(folder / f"{name}.zip") as archive:
            held = set(archive.namelist())
        files = {f"lessons/{name}/{path.name}" for path in (course.lessons / name).glob("[!._]*")}
        assert {"start.py", *files} <= held
    with ZipFile(book / "lessons" / "02_reflection" / "02_reflection.zip") as archive:
        archive.extractall(tmp_path)
    code = "from cogwork.checks import check; J_by_hand = 0.35 + 1.2e-4 * 80**2; "
    code += "check('02-back-drive')"
    folder = tmp_path / "lessons" / "02_reflection"
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True)
    assert done.returncode == 0 and b"Right" in done.stdout, done.stderr


def squeezed(text):
    """Text without whatever a page or JSON may add to it."""
    return re.sub(r"\\n|[\s\\\"']", "", text)


def secrets_of(master):
    """The lines of a master's solutions, rubrics, hidden tests, verdicts and remarks."""
    for cell in cells_of(master):
        marks = cell["metadata"].get("nbgrader", {})
        if marks.get("solution") or marks.get("grade"):
            yield from "".join(cell["source"]).splitlines()
        for output in cell.get("outputs", ()):
            if "cogwork-verdict" in "".join(output.get("data", {}).get("text/html", "")):
                yield from "".join(output["data"]["text/plain"]).splitlines()


def test_no_solution_leaks(book, course):
    names = course.master_names()
    # A line that students are given anyway, such as an import, is no secret.
    given = [course.released(name) for name in names] + list(course.root.glob("docs/*.md"))
    given += course.root.glob("source_lib/**/*.py")
    public = squeezed("".join(path.read_text("utf-8") for path in given))
    lines = {squeezed(line) for name in names for line in secrets_of(course.master(name))}
    secrets = {line for line in lines if len(line) > 20 and line not in public}
    assert len(secrets) > 100

    texts = {}
    for path in book.rglob("*"):
        if path.suffix == ".zip":
            with ZipFile(path) as archive:
                assert not [n for n in archive.namelist() if re.search(r"^solutions|/exercises", n)]
                held = [archive.read(n) for n in archive.namelist() if n.startswith("lessons/")]
            texts[path] = b"".join(held).decode(errors="replace")
        elif path.suffix == ".html":
            texts[path] = html.unescape(re.sub(r"<[^>]*>", "", path.read_text("utf-8")))
        elif path.is_file() and path.suffix != ".png" and "_static" not in path.parts:
            texts[path] = path.read_text("utf-8", "replace")
    texts = {path: squeezed(text) for path, text in texts.items()}
    assert [(path, line) for path in texts for line in secrets if line in texts[path]] == []
    assert not list(book.glob("_sources/**/*"))
    for name in names:
        assert not re.findall(r"check\(\d\d-|BEGINSOLUTION", texts[page_of(book, name)])
        assert b"cogwork-verdict" not in page_of(book, name).read_bytes()
