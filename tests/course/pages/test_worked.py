"""The page of worked solutions."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from cogwork.checks.keys import read_key
from cogwork.course.authoring import masters
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course
from cogwork.course.pages.worked import write_solutions

COURSE = Course(Path(__file__).parents[3])


def solutions(names, folder, course=COURSE):
    write_solutions(course, names, folder / "solutions.html")
    return BeautifulSoup((folder / "solutions.html").read_text("utf-8"), "html.parser")


@pytest.mark.slow
@pytest.mark.parametrize("name", COURSE.master_names())
def test_every_lesson_is_drawn_whole_and_keeps_its_secrets(name, tmp_path):
    page, cells = solutions([name], tmp_path), nbformat.read(COURSE.master(name), 4).cells
    assert page("math")
    assert page.select("code.latex") == []
    assert [math for math in page("math") if re.search(r"[\\&]", math.text)] == []

    pictures = sum(cell.source.count("![") for cell in cells if cell.cell_type == "markdown")
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    pictures += sum("image/png" in output.get("data", {}) for output in outputs)
    assert [img["src"][:11] for img in page("img")] == ["data:image/"] * pictures
    assert not page(["script", "link", "iframe"])

    answers = [cell.id for cell in cells if masters.role(cell) in ("answer", "written")]
    assert [section["id"] for section in page.select(".solution")] == answers
    blobs = [blob[:40] for blob in map(masters.unseen_blob, cells) if blob]
    for secret in ["### BEGIN", "### END", "Rubric", "unseen=", 'checklist("', *blobs]:
        assert secret not in page.text

    for code in page(["pre", "code"]):
        code.decompose()
    assert "$" not in page.main.text


def test_a_solution_has_its_reasons_its_unit_and_its_value(tmp_path):
    page = solutions(["2"], tmp_path)
    hoist = page.find(id="02-hoist").text
    assert "# The weight's torque is divided by n once" in hoist
    assert "180 / -25  # N·m" in hoist
    assert "tau_lift comes to −8.2 N·m" in hoist
    assert "..." not in hoist
    assert "energy from nothing" in page.find(id="02-why-squared").text
    assert "One point for" not in page.text
    assert 'check("' not in page.text


def test_only_the_chosen_lessons_are_there_in_order(tmp_path):
    page = solutions(["2", "00", "02_reflection"], tmp_path)
    assert [article["id"] for article in page("article")] == ["00_start_here", "02_reflection"]


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(COURSE.solutions / "02_reflection", tmp_path / "solutions/02_reflection")
    return Course(tmp_path)


def test_a_rubric_that_would_be_printed_is_refused(copy, tmp_path):
    master = copy.master("02_reflection")
    master.write_text(master.read_text("utf-8").replace("**Rubric", "**Marks"), "utf-8")
    with pytest.raises(CourseError, match="no rubric"):
        solutions(["2"], tmp_path, copy)
    assert not (tmp_path / "solutions.html").exists()


@pytest.mark.parametrize(
    ("target", "reason"), [("marks.csv", "end in .html"), ("lessons/s.html", "handed out")]
)
def test_a_dangerous_target_is_refused(copy, target, reason):
    with pytest.raises(CourseError, match=reason):
        write_solutions(copy, ["2"], copy.root / target)
    assert not (copy.root / target).exists()


def test_each_symbolic_answer_is_typeset(tmp_path):
    page = solutions(["2"], tmp_path)
    keys = read_key(COURSE.lessons / "02_reflection" / "practice.key")["exercises"]
    parts = [part for key in keys.values() for part in key["parts"]]
    symbolic = [part["name"] for part in parts if part["kind"] in ("expression", "equation")]
    assert symbolic and [p.code.text for p in page.select(".result:has(math)")] == symbolic
