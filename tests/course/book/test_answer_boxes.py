"""The HTML in which a reader answers. tests/browser/test_answering.py uses it."""

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cogwork.course.book import answering
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course


def test_a_stub_and_a_title_stay_text_in_one_block_of_html():
    stub = '\nx = "</textarea>"  # {a} &amp; $b$\n\n    y = ...'
    cells = [
        new_markdown_cell('### Exercise 1.1: "A" <b> {c}\n\nFind x.'),
        new_code_cell(stub, id="01-x", metadata={"nbgrader": {"solution": True}}),
    ]
    markup = answering.of_lesson(new_notebook(cells=cells), "01_a")["01-x"]
    (box,) = BeautifulSoup(markup, "html.parser").select('[data-exercise="01-x"] textarea')
    assert box.text == "\n" + stub  # A browser drops the first line break.
    assert box["aria-label"] == 'Your answer to Exercise 1.1: "A" <b> {c}'
    assert "\n" not in markup


@pytest.mark.parametrize(("root", "start"), [("", "lessons/"), ("../", "../lessons/")])
def test_an_exercise_on_another_page_leads_to_its_lesson(repository, root, start):
    markup = answering.markup(Course(repository), "00_start_here", "00-energy", root)
    assert f'href="{start}00_start_here/00_start_here.html#your-work"' in markup


def test_an_unknown_exercise_is_named(repository):
    with pytest.raises(CourseError, match="no exercise 00-gone. It has 00-energy"):
        answering.markup(Course(repository), "00_start_here", "00-gone", "")
