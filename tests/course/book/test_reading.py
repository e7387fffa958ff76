"""The front page of a changed course, and how a lesson's sliders get their frames."""

import shutil

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from cogwork.course.book import controls, pages
from cogwork.course.layout import Course

TITLES = {"00_start_here": "00 · Start here", "02_reflection": "02 · Reflection: what is felt"}
FIGURE = """
from cogwork.figures import Slider, explore, subplots
def draw(k):
    figure, axes = subplots(figsize=(2, 1), layout=None)
    axes.set_title(f"{open('data.txt').read()} {%s}")
    return figure
explore(draw, "A plot.", k=Slider("<k> (N/m)", 1, 2, 2, step=1))
"""


def front_page(root, source, titles=TITLES, **options):
    pages.write(Course(root), titles, source, **options)
    return (source / "index.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "has_box"),
    [({"live": True}, True), ({}, False), ({"live": True, "form_only": ["02_reflection"]}, False)],
)
def test_the_front_page_has_a_box_only_where_it_can_give_hints(
    repository, tmp_path, options, has_box
):
    page = front_page(repository, tmp_path, **options)
    assert ('data-exercise="02-back-drive"' in page) == has_box
    assert "clone" not in page and "docs/instructors.md" in page


def test_the_front_page_lists_the_lessons_that_the_course_has(repository, tmp_path):
    titles = {"00_start_here": "00 · Start here", "16_cams": "16 · Cams: lift and dwell"}
    page = front_page(repository, tmp_path, titles, live=True)
    assert "[16 · Cams: lift and dwell](lessons/16_cams/16_cams.ipynb)" in page
    assert [path for path in tmp_path.rglob("*.md") if b"](lessons/02" in path.read_bytes()] == []
    assert "(../lessons/02" not in (tmp_path / "docs" / "schedule.md").read_text("utf-8")


def test_an_instructors_own_readme_is_the_front_page(tmp_path):
    (tmp_path / "README.md").write_bytes("# ME 301\r\n\r\nWelcome.\r\n".encode("utf-8-sig"))
    (tmp_path / "source").mkdir()
    assert front_page(tmp_path, tmp_path / "source").startswith("# ME 301\n\nWelcome.")


@pytest.fixture
def add(tmp_path, monkeypatch):
    """`add(title)` is the controls' HTML for a figure with that title, or None."""
    monkeypatch.setattr(controls, "get_cachedir", lambda: tmp_path / "cache")
    (tmp_path / "lessons" / "01_a").mkdir(parents=True)
    (tmp_path / "lessons" / "01_a" / "data.txt").write_text("old")

    def run(title):
        shutil.rmtree(tmp_path / "site", ignore_errors=True)
        still = new_output("display_data", {"image/png": "", "text/plain": "A plot."})
        answer = new_code_cell("secret = 42", metadata={"tags": ["answer"]})
        page = new_notebook(cells=[answer, new_code_cell(FIGURE % title, outputs=[still])])
        controls.add(Course(tmp_path), "01_a", page, tmp_path / "site")
        first, *added = page.cells[1].outputs
        assert first == still
        return added[0].data["text/html"] if added else None

    return run


@pytest.mark.slow
def test_frames_are_kept_until_what_they_show_changes(add, tmp_path, monkeypatch):
    first = add("k * 7")
    assert "old 14" in first and "&lt;k&gt;" in first and 'aria-valuetext="2 N/m"' in first
    with monkeypatch.context() as patch:
        patch.delattr(controls, "_draw")
        assert add("k * 7") == first
    assert len(list(tmp_path.glob("site/**/*.webp"))) == 2
    (kept,) = tmp_path.glob("cache/*/*")
    kept.write_bytes(kept.read_bytes()[:100])
    assert add("k * 7") == first
    (tmp_path / "lessons" / "01_a" / "data.txt").write_text("new")
    assert "new 14" in add("k * 7")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("title", "reason"),
    [("secret", "NameError"), ("1 / (k - 2)", "ZeroDivision"), ("__import__('os')._exit(3)", "3")],
)
def test_a_figure_that_fails_or_needs_an_answer_keeps_its_still(add, capsys, title, reason):
    assert add(title) is None
    said = capsys.readouterr().err
    assert said.startswith("01_a: a figure keeps its still.") and reason in said
