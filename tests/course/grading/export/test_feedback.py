"""The page that goes back to a student."""

import random
from decimal import Decimal

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from cogwork.checks.verdict import Status, Verdict
from cogwork.course.grading.export.feedback import feedback_notebook, feedback_page
from cogwork.course.grading.model import Adjustment, Delivery, Mark, Person, Record

MARKUP = '<script>alert("x")</script><img src=x>'
UNTRIED = Verdict(Status.UNTRIED, advice="Write `x`, run that cell, then run this one.")


@pytest.fixture
def page(lesson):
    def make(*marks, answers=None, attached=None, name="Zoë", status="graded", **rest):
        record = Record(Person("zoe", name), lesson.name, 15, status, marks, **rest)
        text = feedback_page(lesson, record, answers or {}, attached)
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

    def make(*marks, answers=None, attached=None, name="Zoë", status="graded", **rest):
        record = Record(Person("zoe", name), lesson.name, 15, status, marks, **rest)
        made = nbformat.reads(
            feedback_notebook(lesson, record, answers or {}, attached).decode(), 4
        )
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


def test_all_or_nothing_is_explained_with_the_parts_that_were_right(page, notebook, lesson):
    task = next(task for task in lesson.tasks.values() if len(task.key["parts"]) == 2)
    first, second = (part["name"] for part in task.key["parts"])
    mark = Mark(task.id, 0, Verdict(Status.WRONG, "Look.", right=(first,), advice="Run it again."))
    for form in page, notebook:
        shown = form(mark, answers={task.id: "x = 1"}).text
        assert f"Right: {first}. Wrong or missing: {second}." in shown
        assert "all or nothing" in shown and "each of its 2 answers" in shown
        assert "so far" not in shown and "Run it again" not in shown


def test_a_pass_does_not_lead_on_through_the_lesson(page):
    assert "Read on" not in page(Mark("02-hoist", 2, Verdict(Status.PASSED, "Read on."))).text


@pytest.mark.parametrize(
    ("status", "automatic", "points"),
    [(Status.WRONG, 0, 2), (Status.WRONG, 0, 0.5), (Status.UNTRIED, 0, 1), (Status.PASSED, 2, 0)],
)
def test_a_changed_score_has_its_reason_and_not_the_checks_verdict(
    page, notebook, status, automatic, points
):
    mark = Mark("02-hoist", points, Verdict(status, "Look."), "As agreed.", True, automatic)
    for form in page, notebook:
        shown = form(mark, answers={"02-hoist": "x = 1"}).text
        assert f"The check gave {automatic}, and your marker made that {points}." in shown
        assert "As agreed." in shown
        assert not any(word in shown for word in ("Not right", "Right.", "Not fin", "or nothing"))


def test_a_confirmed_score_keeps_its_verdict(page):
    shown = page(Mark("02-hoist", 0, Verdict(Status.WRONG), "", True, 0)).text
    assert "Not right" in shown and "by hand" not in shown


def test_a_written_answer_that_loses_points_gets_the_checklist(page):
    shown = page(Mark("02-why-squared", 0.5, by_hand=True), answers={"02-why-squared": "No."}).text
    assert "1.5 short" in shown and "no comment" in shown
    assert "which part of the argument is sound" in shown


def test_the_group_and_the_rules_are_shown_and_the_total_adds_up(page, notebook):
    draw = random.Random(0)
    for _ in range(20):
        rules = tuple(Adjustment(draw.uniform(-1, 1), f"{MARKUP} {at}") for at in range(3))
        given = {"adjustments": rules, "delivery": Delivery(group=MARKUP)}
        shown = page(Mark("02-why-squared", draw.uniform(0, 2)), **given)
        cells = shown.select(".reckoning td + td")
        *steps, total = (Decimal(cell.text.replace("−", "-")) for cell in cells)
        assert len(steps) == 4 and sum(steps) == total == Decimal(shown.select_one(".total b").text)
    for form in shown, notebook(**given):
        assert form.text.count('alert("x")') == 4 and not form(["script", "img"])


@pytest.mark.parametrize(
    "link",
    [
        "![it](attachment:my photo.png)",
        "![it](attachment:my%20photo.png)",
        '<img src="attachment:my photo.png" width=300 onerror="x">',
        "![it](data:image/png;base64,{})",
    ],
)
def test_a_pasted_picture_is_shown_in_both_forms(page, lesson, link):
    data = "QUJD" * 10_000  # longer than an answer's text may be
    answers = {"02-why-squared": f"See {link.format(data)} and the end."}
    attached = {"02-why-squared": {"my photo.png": {"image/png": [data[:8] + "\n", data[8:]]}}}
    mark = Mark("02-why-squared", None)
    shown = page(mark, answers=answers, attached=attached).select_one(".answer")
    assert shown.img.attrs.keys() == {"src", "alt"} and "the end" in shown.text
    assert shown.img["src"] == f"data:image/png;base64,{data}"
    record = Record(Person("zoe"), lesson.name, 15, "graded", (mark,))
    made = nbformat.reads(feedback_notebook(lesson, record, answers, attached).decode(), 4)
    (cell,) = (cell for cell in made.cells if "attachments" in cell)
    ((name, bundle),) = cell.attachments.items()
    assert f"](attachment:{name})" in cell.source and bundle == {"image/png": data}


@pytest.mark.parametrize("bundle", [{"text/html": "PGI+"}, {"image/png": 7}, None, []])
def test_an_attachment_that_is_no_picture_is_only_described(page, bundle):
    shown = page(
        Mark("02-why-squared", None),
        answers={"02-why-squared": "![it](attachment:a)"},
        attached={"02-why-squared": {"a": bundle}},
    ).select_one(".answer")
    assert shown.text.strip() == "[it]" and not shown.img


def test_a_rule_that_only_explains_has_no_figure(page):
    shown = page(Mark("02-hoist", 2, Verdict(Status.PASSED)), adjustments=(Adjustment(0, "Void."),))
    assert [cell.text for cell in shown.select(".reckoning td")] == ["Void.", ""]
