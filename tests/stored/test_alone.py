"""A notebook alone stays readable. This copy of format 1, shortened, is never regenerated."""

from pathlib import Path

from nbformat.v4 import new_markdown_cell, new_notebook

from cogwork.course.grading.rebuild.alone import parse_work, restore_text

STORED = Path(__file__).parent / "alone_format_1" / "notebook.json"
TEXT = "# Gears\n\n![Two gears](gears.svg)\n\nSee [lesson 00](../00_start/00_start.ipynb)."


def test_a_stored_notebook_loses_its_set_up_and_regains_its_text():
    notebook = parse_work(STORED.read_bytes(), "mine.ipynb")
    restore_text(new_notebook(cells=[new_markdown_cell(TEXT)]), notebook)
    assert [(cell.id, cell.source) for cell in notebook.cells] == [("01-title", TEXT)]
