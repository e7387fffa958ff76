"""The page that goes back to a student."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from cogwork.checks.verdict import Status, Verdict
from cogwork.course.grading.export.feedback import feedback_notebook, feedback_page
from cogwork.course.grading.model import Mark, Person, Record

MARKUP = '<script>alert("x")</script><img src=x>'
UNTRIED = Verdict(Status.UNTRIED, advice="Write `x`, run that cell, then run this one.")


@pytest.fixture
def page(lesson):
    def make(*marks, answers=None, name="Zoë", status="graded", **rest):
        record = Record(Person("zoe", name), lesson.name, 15, status, marks, **rest)
        text = feedback_page(lesson, record, answers or {})
        return BeautifulSoup(text.encode(), "html.parser")

    return make


def test_points_answers_and_hints_stand_by_their_exercise(page):
    shown = page(
        Mark("02-hoist", 0.5, Verdict(Status.WRONG, "Look at `n`."), "Nearly.", by_hand=True),
        Mark("02-fan", 2, Verdict(Status.PASSED)),
        Mark("02-why-squared", None),
        answers={"02-hoist": "tau_lift = 3", "02-why-squared": "It is *$n^2$*."},
        late=True,
    )
    assert shown.select_one(".total").text == "2.5 of 15 points so far"
    assert "late" in shown.header.text
    hoist, written = shown.find(id="02-hoist").text, shown.find(id="02-why-squared")
    for text in ("hoist's gearbox", "tau_lift = 3", "0.5 of 2", "Look at n.", "Nearly.", "by hand"):
        assert text in hoist
    assert "Right." in shown.find(id="02-fan").text
    assert "waits for marking" in written.text
    assert written.select(".answer em math msup")


def test_a_marked_answer_does_not_wait(page):
    shown = page(Mark("02-why-squared", 0, by_hand=True), answers={"02-why-squared": "No."}).main
    assert "0 of 2" in shown.text
    assert not any(word in shown.text for word in ("wait", "so far", "Handed in late"))


def test_an_untried_exercise_gets_its_nudge(page, lesson):
    shown = page(Mark("02-hoist", 0, UNTRIED)).text
    assert lesson.tasks["02-hoist"].key["nudge"].replace("`", "") in shown
    assert "run that cell" not in shown


def test_nothing_is_given_away(page, lesson):
    marks = [Mark(id, 0, None if task.written else UNTRIED) for id, task in lesson.tasks.items()]
    shown = page(*marks, status="review", notes=("The same file as Noor's.",))
    assert len(shown.select(".exercise")) == len(lesson.tasks)
    secrets = ["unseen", "HIDDEN", "Rubric", "One point for", "energy from nothing", "180 / -25"]
    secrets += ["8.2", "The slope is the same every time", "Noor"]
    secrets += [task.key["remark"] for task in lesson.tasks.values() if task.key["remark"]]
    assert [secret for secret in secrets if secret in shown.main.text] == []
    assert not shown.select("script, link, [src], code.latex")


def test_a_failed_record_says_why_and_has_no_score(page):
    shown = page(status="failed", notes=(f"{MARKUP}.ipynb is empty.",))
    assert f"{MARKUP}.ipynb is empty." in shown.text
    assert not shown.select(".total, .exercise, script")


def test_everyones_text_stays_text(page):
    shown = page(
        Mark("02-hoist", 0, Verdict(Status.SLIP, MARKUP), MARKUP),
        Mark("02-why-squared", None),
        answers={"02-hoist": MARKUP + "\ud800", "02-why-squared": MARKUP + " ![a](hoist.svg)"},
        name=MARKUP,
    )
    assert shown.text.count(MARKUP) == 5
    assert not shown(["script", "img"])


def test_a_page_is_bounded(page):
    long = "word " * 10**6
    shown = page(
        Mark("02-hoist", 0, Verdict(Status.SLIP, long), long),
        Mark("02-why-squared", None),
        answers={"02-hoist": long, "02-why-squared": long},
        name=long,
    )
    assert len(str(shown)) < 60_000
    assert shown.text.count("more characters]") == 5


@pytest.fixture
def notebook(lesson):
    """The feedback notebook, as a viewer that allows any HTML would show it."""

    def make(*marks, answers=None, name="Zoë", status="graded", **rest):
        record = Record(Person("zoe", name), lesson.name, 15, status, marks, **rest)
        made = nbformat.reads(feedback_notebook(lesson, record, answers or {}).decode(), 4)
        nbformat.validate(made)
        assert {cell.cell_type for cell in made.cells} == {"markdown"}
        cells = (MarkdownIt().render(cell.source) for cell in made.cells)
        return BeautifulSoup("".join(cells), "html.parser")

    return make


def test_the_notebook_says_what_the_page_says(notebook):
    shown = notebook(
        Mark("02-hoist", 0, Verdict(Status.WRONG, "Look at `n**2`, *twice*."), "**Nearly.**"),
        Mark("02-fan", 2, Verdict(Status.PASSED)),
        Mark("02-why-squared", None),
        answers={"02-hoist": "tau_lift = 3\n```\n# no heading", "02-why-squared": "```Unclosed"},
    )
    for text in ("Zoë", "2 of 15", "(0 of 2)", "Look at n**2, *twice*.", "waits for marking"):
        assert text in shown.text
    assert shown.pre.text == "tau_lift = 3\n```\n# no heading\n"
    assert "Nearly." in [bold.text for bold in shown("strong")]


def test_nobodys_text_is_html_in_the_notebook(notebook):
    shown = notebook(
        Mark("02-hoist", 0, Verdict(Status.SLIP, MARKUP), MARKUP),
        Mark("02-why-squared", None),
        answers={"02-hoist": MARKUP + "\ud800", "02-why-squared": MARKUP},
        name=MARKUP,
    )
    assert shown.text.count('alert("x")') == 5
    assert not shown(["script", "img"])
    assert "is empty" in notebook(status="failed", notes=("a.ipynb is empty.",)).text
