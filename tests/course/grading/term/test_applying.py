"""What the rules do to a record and to a total."""

import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest

from cogwork.course.grading.export.table import write_totals
from cogwork.course.grading.model import Delivery, Mark, Person, Record
from cogwork.course.grading.record.entry import Result
from cogwork.course.grading.term.applying import ruled_records, untimed
from cogwork.course.grading.term.totals import about_totals, totals

ONE = "01_gears"
ZONE = 'time_zone = "America/New_York"; '
LATE = '[late]; penalty = "10%"; per = "day"; '
# New York's clocks go back an hour early on 1 November 2026.
DUE = '[lesson.1]; due = "2026-10-31 23:59"; '
ADA = '[[student]]; name = "ada"; lesson = "01"; '
NOW = datetime(2026, 11, 2, tzinfo=UTC)


def record(student="ada", points=(2, 3, 5), lesson=ONE, status="graded", **more):
    marks = tuple(Mark(id, each) for id, each in zip("abc", points, strict=False))
    return Record(Person(student), lesson, 10, status, marks, **more)


@pytest.fixture
def ruled(rules, graded):
    def apply(text, *records):
        stored = Result(Person("ada"), "repaired", ("Tidied.",))
        return ruled_records(rules(text), graded[ONE], records, lambda _: stored)

    return apply


@pytest.mark.parametrize(
    ("text", "delivery", "score"),
    [
        (DUE, Delivery(at="2026-10-31T23:59:59"), 10),
        (DUE, Delivery(at="2026-11-01T04:00:00Z"), 9),
        (DUE, Delivery(at="2026-11-01T23:59:00-05:00"), 9),  # The day has 25 hours.
        (DUE, Delivery(at="2026-11-02T00:00"), 8),
        (DUE, Delivery(at="2026-10-31T12:00", hours_late=50), 10),
        (DUE, Delivery(at="2027-01-01T12:00"), 0),
        ('cap = "25%"; ' + DUE, Delivery(at="2027-01-01T12:00"), 7.5),
        ('grace = "1 hour"; ' + DUE, Delivery(at="2026-11-01T00:59"), 10),
        ('grace = "1 day"; ' + DUE, Delivery(at="2026-11-02T00:59"), 8),
        ("", Delivery(hours_late=24), 9),
        ("", Delivery(at="2026-11-02T00:00", hours_late=24.5), 8),
        (ADA + 'extension = "1 day"', Delivery(hours_late=24.5), 9),
        (DUE + ADA + 'extension = "1 day"', Delivery(at="2026-11-01T23:59"), 10),
        (DUE + ADA + 'extension = "24 hours"', Delivery(at="2026-11-01T23:59"), 9),
        (DUE + ADA + 'due = "2026-11-03 12:00"', Delivery(hours_late=63), 9),
        (ADA + 'due = "2026-11-03 12:00"', Delivery(at="2026-11-03T12:00"), 10),
        (ADA + 'late_by = "3 days"', Delivery(), 7),
        (ADA + 'late_by = "0 days"', Delivery(hours_late=99), 10),
        (DUE + ADA + 'handed_in = "2026-11-02 09:00"', Delivery(), 8),
        (
            '[[student]]; name = "ada"; extension = "9 days"; ' + ADA + 'extension = "1 day"',
            Delivery(hours_late=60),
            8,
        ),
    ],
)
def test_the_late_penalty(ruled, text, delivery, score):
    (got,) = ruled(ZONE + LATE + text, record(late=True, delivery=delivery))
    assert (got.score, got.late, got.status) == (score, score < 10, "graded")
    assert len(got.adjustments) == (score < 10)


@pytest.mark.parametrize(
    ("text", "delivery", "mend"),
    [
        (DUE, Delivery(), "late_by"),
        (DUE + ADA + 'extension = "1 week"', Delivery(), "late_by"),
        (ADA + 'due = "2026-11-03 12:00"', Delivery(hours_late=5), "its due"),
        (ADA + 'handed_in = "2026-11-03 12:00"', Delivery(), "its due"),
    ],
)
def test_lateness_of_unknown_length_is_flagged_and_not_guessed(ruled, text, delivery, mend):
    (got,) = ruled(ZONE + LATE + text, record(late=True, delivery=delivery))
    assert (got.score, got.status) == (10, "review") and mend in got.notes[0]


def test_work_with_no_time_is_said_to_be_taken_as_on_time(rules):
    work = [record(), record("zoe", delivery=Delivery(at="2026-10-01T09:00"))]
    work.append(replace(record(), person=Person("jo2", platform="moodle")))  # with no worksheet
    (note,) = untimed(rules(ZONE + LATE + DUE), ONE, work)
    assert "2 submissions taken to be on time" in note


def test_with_no_rules_a_record_is_as_it_was(ruled):
    work = [record(late=True), record("zoe", late=True, delivery=Delivery(hours_late=0.001))]
    assert ruled("", *work) == work


def test_a_group_shares_an_extension_but_not_an_excuse(ruled):
    late = Delivery(hours_late=30)
    work = [record(name, delivery=late, stored_as="team") for name in ("ada", "zoe")]
    work.append(record("jo2", delivery=late))
    assert [r.score for r in ruled(LATE + ADA + 'extension = "1 day"', *work)] == [9, 9, 8]
    assert [r.score for r in ruled(LATE + ADA + "excused = true", *work)] == [10, 8, 8]


def test_a_void_exercise_stops_asking_for_attention(ruled):
    notes = ("Tidied.", "1.10: Title: it timed out.")
    doubted = record(points=(2, 1.5, None), status="review", notes=notes)
    also = replace(doubted, notes=(*notes, "1.1: Title: it timed out."))
    first, second = ruled('[lesson.1]; void = "1.10"; points.b = 6', doubted, also)
    assert (first.score, first.max_score, first.unmarked) == (5, 8, 0)
    assert (first.status, first.notes, second.status) == ("repaired", ("Tidied.",), "review")


def total(rules, *work):
    by_lesson = {ONE: [], "02_gears": []} | {each.lesson: [each] for each in work}
    return totals(rules, by_lesson, [Person("ada")], NOW)[0]


def test_work_that_could_not_be_graded_is_no_zero_until_the_instructor_says_so(rules):
    work = record(points=(), status="failed"), record(lesson="02_gears")
    got = total(rules(""), *work)
    assert (got.percent, got.status) == (None, "no total") and "50.00" in got.waiting[-1]
    assert total(rules(ADA + "missing = true"), *work).percent == 50
    assert total(rules(ADA + "excused = true"), *work).percent == 100


def test_unmarked_and_doubted_work_makes_a_total_provisional(rules):
    got = total(rules(""), record(points=(2, 3, None)), record(lesson="02_gears", status="review"))
    assert (got.percent, got.status, len(got.waiting)) == (75, "provisional", 2)


def test_work_is_not_missing_until_its_deadline(rules):
    work = record(lesson="02_gears")
    assert total(rules(ZONE + DUE), work).missing == [ONE]
    got = total(rules(ZONE + DUE + ADA + 'extension = "1 week"'), work)
    assert (got.percent, got.missing, got.status) == (100, [], "provisional")


def test_a_name_stays_text_in_the_table_of_totals(rules, tmp_path):
    absent = totals(rules(""), {ONE: []}, [Person("@zoë", "=1+1")], NOW)
    write_totals(tmp_path, absent, [ONE])
    row = (tmp_path / "term.csv").read_text(encoding="utf-8-sig").splitlines()[1]
    assert row == "'@zoë,'=1+1,,0,complete,01_gears,,,,0"


def test_lessons_to_come_and_lessons_with_no_weight_are_named(rules):
    read = rules('[lesson.6]; weight = 30; void = "6.1"; [lesson."quiz 1"]; [lesson.1]; weight = 5')
    to_come, unweighted = about_totals(read, [ONE, "02_gears"])
    assert to_come.endswith(": 06_cams, Quiz 1.") and unweighted.endswith(": 02_gears.")


@pytest.mark.parametrize("seed", range(200))
def test_a_total_agrees_with_brute_force(rules, graded, seed):
    """The reference counts late periods one by one, and tries every way to drop lessons."""
    pick, due = random.Random(seed).choice, datetime(2026, 6, 1, 12, tzinfo=UTC)
    drop, rate, cap, grace = pick([0, 1, 2, 5]), pick([1, 15]), pick([30, 100]), pick([0, 90])
    per, period = pick([("day", 1440), ("hour", 60)])
    text = f'time_zone = "UTC"; drop_lowest = {drop}; [late]; per = "{per}"; '
    text += f'penalty = "{rate}%"; cap = "{cap}%"; grace = "{grace} minutes"; '
    work, counting, droppable = {}, {}, []
    for name in graded:
        weight, is_kept, is_excused = pick([0, 0.5, 1, 3, 20]), pick([0, 0, 1]), pick([0, 0, 0, 1])
        void, b, extension = pick([[], ["a"], ["a", "c"]]), pick([3, 1, 7.5]), pick([0, 0, 25])
        text += f"[lesson.{name}]; due = {due.isoformat()}; weight = {weight}; void = {void}; "
        text += f"points.b = {b}; never_drop = {str(bool(is_kept)).lower()}; "
        text += f'[[student]]; name = "ada"; lesson = "{name}"; extension = "{extension} hours"; '
        text += "excused = true; " * is_excused
        shares = [pick([0, 0.5, 1, 1.25]) for _ in "abc"]
        late = pick([-5, 0, 1, 60, 90, 91, 1440, 1441, 1501, 5000])
        at = (due + timedelta(minutes=late)).isoformat()
        delivery = pick([Delivery(at=at), Delivery(hours_late=max(late, 0) / 60)])
        points = [share * worth for share, worth in zip(shares, (2, 3, 5), strict=True)]
        work[name] = [record("ada", points, name, delivery=delivery)] * pick([0, 1, 1, 1])

        worths = [0 if id in void else worth for id, worth in zip("abc", (2, b, 5), strict=True)]
        percent = 100 * sum(s * w for s, w in zip(shares, worths, strict=True)) / sum(worths)
        if late - 60 * extension > grace:
            lost = sum(rate for _ in range(60 * extension, late, period))
            percent = max(0, percent - min(lost, cap))
        if weight and not is_excused:
            counting[name] = (weight, percent if work[name] else 0)
            droppable += [name] * (not is_kept)

    def mean(dropped):
        kept = [part for name, part in counting.items() if name not in dropped]
        return sum(w * p for w, p in kept) / sum(w for w, _ in kept)

    ways = [way for n in range(drop + 1) for way in combinations(droppable, n)]
    best = max((mean(way) for way in ways if len(way) < len(counting)), default=None)
    read = rules(text)
    done = {name: ruled_records(read, graded[name], work[name], lambda _: None) for name in graded}
    (got,) = totals(read, done, [Person("ada")], NOW)
    assert got.percent == pytest.approx(best)
    if counting:
        assert tuple(got.dropped) in ways and mean(got.dropped) == pytest.approx(best)
