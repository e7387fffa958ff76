"""The class report."""

from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from cogwork.checks.verdict import Status, Verdict
from cogwork.course.grading.export.report import class_report
from cogwork.course.grading.model import Mark, Person, Record

RIGHT = Verdict(Status.PASSED)


def record(*marks, status="graded"):
    return Record(Person("ndoe17", "Noor Doe"), "02_reflection", 15, status, marks)


def report(lesson, records):
    return BeautifulSoup(class_report(lesson, records), "html.parser")


def made(lesson, exercise, name):
    known = [
        mistake for part in lesson.tasks[exercise].key["parts"] for mistake in part["mistakes"]
    ]
    hint = next(mistake["hint"] for mistake in known if mistake["name"] == name)
    return Mark(exercise, 0, Verdict(Status.WRONG, hint, name, hint))


def rows(section):
    return [[cell.text.strip() for cell in row("td")] for row in section("tr") if row.td]


def test_failed_rows_and_other_lessons_are_not_scores(lesson):
    records = [record(Mark("02-hoist", points, RIGHT)) for points in (2, 4, 4, 9, 15)]
    records += [record(status="failed"), replace(record(), lesson="03_couplings")]
    page = report(lesson, records)
    assert "Median 4 of 15; quartiles 4 and 9." in page.text
    assert "1 could not be graded" in page.text
    assert [bar.text for bar in page("rect")] == [
        "From 2 to under 3: 1 student",
        "From 4 to under 5: 2 students",
        "From 9 to under 10: 1 student",
        "From 15 to under 16: 1 student",
    ]


@pytest.mark.parametrize("points", [-1, 0, 14.5, 1000])
def test_any_score_has_a_bar(lesson, points):
    assert len(report(lesson, [record(Mark("02-hoist", points, RIGHT))])("rect")) == 1


@pytest.mark.parametrize("records", [[], [record(status="failed")]])
def test_a_class_with_no_score_has_no_chart(lesson, records):
    page = report(lesson, records)
    assert "0 submissions scored" in page.text
    assert not page.svg


def test_pass_rates_and_written_answers(lesson):
    records = [record(Mark("02-hoist", 2, RIGHT), Mark("02-why-squared", p)) for p in (1, 2, None)]
    records += [record(Mark("02-hoist", 0, Verdict(Status.UNTRIED))), record(status="failed")]
    rates = {row[0][:3]: row[-1] for row in rows(report(lesson, records).find(id="exercises"))}
    assert (rates["2.5"], rates["2.9"]) == ("75%", "mean 1.5 of 2; 1 to mark")


def test_named_mistakes_are_ranked_by_students_and_not_by_answers(lesson):
    twice = [made(lesson, exercise, "n for n²") for exercise in ("02-back-drive", "02-offset")]
    once = made(lesson, "02-hoist", "lost sign")
    first, second = report(lesson, [record(*twice)] * 2 + [record(once)] * 3).select("#named li")
    assert (first.h3.text, first.span.text) == ("lost sign", "3 students")
    assert (second.h3.text, second.span.text) == ("n for n²", "2 students")
    assert f"2.5 (3) {once.verdict.message}" in first.text
    assert [place.text for place in second("b")] == ["2.4", "2.6"]


@pytest.mark.parametrize("is_format_1", [False, True])
def test_an_inferred_mistake_is_not_taken_for_the_authors_of_that_name(lesson, is_format_1):
    named = made(lesson, "02-hoist", "lost sign").verdict
    verdicts = [named, Verdict(Status.WRONG, "`tau_lift` is negative.", "lost sign")]
    if is_format_1:
        stored = [{"status": "wrong", "message": v.message, "mistake": v.mistake} for v in verdicts]
        verdicts = map(Verdict.from_stored, stored)
    page = report(lesson, [record(Mark("02-hoist", 0, verdict)) for verdict in verdicts])
    assert [item.span.text for item in page.select("#named li")] == ["1 student"]
    assert rows(page.find(id="unforeseen"))[0][:2] == ["lost sign", "1"]


def test_slips_and_unforeseen_errors_stand_apart(lesson):
    verdicts = [Verdict(Status.SLIP, "", "decimal comma"), Verdict(Status.WRONG, "", "sign")]
    verdicts += [Verdict(Status.WRONG)] * 2
    page = report(lesson, [record(Mark("02-hoist", 0, verdict)) for verdict in verdicts])
    assert not page.select("#named li")
    assert rows(page.find(id="slips")) == [["decimal comma", "1", "2.5\xa0(1)"]]
    unforeseen = [row[:2] for row in rows(page.find(id="unforeseen"))]
    assert unforeseen == [["no pattern found", "2"], ["sign", "1"]]


def test_nobody_is_named_or_quoted(lesson):
    named = made(lesson, "02-hoist", "lost sign").verdict
    verdicts = [Verdict(Status.SLIP, "Noor", name) for name in ("noor", "<script>", "Noor Doe")]
    verdicts += [replace(named, message=f"Noor {named.message}"), Verdict(Status.WRONG, "Noor")]
    records = [replace(record(Mark("02-hoist", 0, v, "Noor")), notes=("Noor",)) for v in verdicts]
    text = class_report(lesson, records).lower()
    assert "5 submissions" in text
    assert not any(word in text for word in ("noor", "ndoe17", "<script", "://"))


def test_every_kind_of_slip_is_named_however_rare(lesson):
    names = ["^ for **", "== for Eq", "SymPy units", "None", "too long", "time limit", "input"]
    records = [record(Mark("02-hoist", 0, Verdict(Status.SLIP, "", name))) for name in names]
    records = [replace(each, person=Person("al", "Al Long")) for each in records]
    shown = report(lesson, records).find(id="slips").text
    assert all(name in shown for name in names) and "other" not in shown


def test_an_unmarked_answer_is_in_no_mean_and_no_median(lesson):
    blank, waiting = Mark("02-why-squared", 0, automatic=0), Mark("02-why-squared", None)
    page = report(lesson, [record(Mark("02-hoist", 2, RIGHT), m) for m in (blank, waiting)])
    rates = {row[0][:3]: row[-1] for row in rows(page.find(id="exercises"))}
    assert rates["2.9"] == "1 to mark; 1 left blank"
    assert "Median 2 of 13;" in page.text and "Left out until marked: 2.9." in page.text


def test_a_groups_work_counts_once(lesson):
    work = record(made(lesson, "02-hoist", "lost sign"))
    members = [replace(work, person=Person(name), stored_as="a") for name in "abc"]
    page = report(lesson, [*members, work])
    assert "2 submissions scored" in page.text
    assert page.select_one("#named li span").text == "2 students"
