"""Each slip in term.toml gets its line and its mend."""

import random
import re
from pathlib import Path

import pytest

from cogwork.course.grading import term
from cogwork.course.grading.term.reading import Slips, read_rules
from cogwork.course.grading.term.rules import Rules

ZONE = 'time_zone = "America/New_York"; '
LATE = '[late]; per = "day"; '
ADA = '[[student]]; name = "ada"; '
STARTER = (
    Path(term.__file__).with_name("starter.toml").read_text(encoding="utf-8").replace("; ", ", ")
)


@pytest.mark.parametrize(
    ("text", "line", "mend"),
    [
        (LATE + "penalty = 10", 4, '"10%" or "10 points"'),
        (LATE + "penalty = 0.1", 4, '"10%" or "0.1 points"'),
        (LATE + "penalty = 10%", 4, "straight quotes"),
        (LATE + "penalty = “10%”", 4, "curly quotes"),
        (LATE + 'penalty\u00a0= "10%"', 4, "invisible"),
        (LATE + 'penalty = "110%"', 4, '"100%"'),
        (LATE + 'penalty = "-10%"', 4, '"0%"'),
        (LATE + 'penalti = "10%"', 4, 'Did you mean "penalty"'),
        (LATE + 'penalty = "1%"; grace = 15', 5, "its unit"),
        (LATE + 'penalty = "1%"; per = "hour"', 5, "already set on line 3"),
        ('[late]; penalty = "1%"', 3, 'per = "day"'),
        ('[late]; penalty = "1%"; per = "week"', 4, 'per = "hour"'),
        ("[late]; drop_lowest = 1", 3, "belongs at the top"),
        ("[late]; weight = 1", 3, "[lesson.02]"),
        ("late = 10", 2, "[late]"),
        ("drop lowest = 1", 2, "no spaces"),
        ("drop_lowest: 1", 2, "name = value"),
        ("drop_lowest = true", 2, "whole number"),
        ("drop_lowest = " + "[" * 5000, 2, "cannot be read"),
        ("a." * 1500 + "a = 1", 2, "cannot be read"),
        ('time_zone = "EST"', 2, "region and city"),
        ('time_zone = "Europe/Pariss"', 2, 'Did you mean "Europe/Paris"'),
        ('[lesson.1]; due = "2026-10-05 23:59"', 3, "time_zone ="),
        (ZONE + '[lesson.1]; due = "05/10/2026 23:59"', 4, "year-month-day"),
        (ZONE + '[lesson.1]; due = "2026-10-05 11:59 pm"', 4, "24-hour"),
        (ZONE + '[lesson.1]; due = "2026-25-10 23:59"', 4, "no such time"),
        (ZONE + "[lesson.1]; due = 10/05/2026", 4, "year first"),
        (ZONE + "[lesson.1]; due = 2026-10-05", 4, '"2026-10-05 23:59"'),
        (ZONE + '[lesson.1]; due = "2026-03-08 02:30"', 4, "skip this time"),
        (ZONE + '[lesson.1]; due = "2026-11-01 01:30"', 4, '"2026-11-01 01:30-05:00"'),
        ("[lessons.1]; weight = 1; never_drop = true", 2, "[lesson.NAME]"),
        ("[lesson 1]; weight = 1", 2, "[lesson.02]"),
        ("[lesson.01_gear]; weight = 1; never_drop = true", 2, 'Did you mean "01_gears"'),
        ("[lesson.9]; weight = 1", 2, "06_cams"),
        ('[lesson.1]; weight = "20%"', 3, "write 20"),
        ("[lesson.1]; weight = nan", 3, "from 0"),
        ("[lesson.1]; weight = 1,5", 3, "with a point"),
        ("[lesson.1]; weight = 1; [lesson.01_gears]; weight = 2", 5, "line 3"),
        ("[lesson.1]; never_drop = True", 3, "lower case"),
        ("[lesson.1]; void = [1.10]", 3, "in quotes"),
        ('[lesson.1]; void = ["2.1"]', 3, '"1.1" or "a"'),
        ('[lesson.1]; void = [;   "1.1";   "1.2"; ]', 3, "Write a list"),
        ('[lesson.1]; void = ["a", "b", "c"]', 3, "weight = 0"),
        ("[lesson.1]; points = 4", 3, '{ "2.7" = 4 }'),
        ("[lesson.1]; points = { a = 0 }", 3, "under void"),
        ('[lesson.1]; void = "a"; points = { "1.1" = 3 }', 4, "is void"),
        ('[student]; name = "ada"; excused = true', 2, "two brackets"),
        ("[[student]]; excused = true", 2, "Say who"),
        ('[[student]]; name = "Ada Lovelac"; excused = true', 3, 'mean "Ada Lovelace"'),
        ('[[student]]; name = "Jo Li"; excused = true', 3, 'student = "Jo Li" or student = "jo2"'),
        ('[[student]]; name = "Ada"', 2, "what this student gets"),
        (ADA + 'late_by = "1 day"', 4, "for one lesson"),
        (ADA + 'lesson = "7"; excused = true', 4, "no lesson"),
        (ADA + 'excused = true; name = "zoe"', 5, "heading of its own"),
        (ADA + "excused = true; [[student]]; name = 11; excused = false", 7, "Line 4"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_slip_is_told_once_with_its_line_and_mend(rules, text, line, mend):
    with pytest.raises(Slips) as caught:
        rules(text)
    (told,) = caught.value.told
    assert told.startswith(f"line {line}: ") and mend in told.partition("\n")[2]


def test_every_slip_is_told_at_once(rules):
    with pytest.raises(Slips) as caught:
        rules('drop = 1; [late]; penalty = 10%; per = "days"; [lesson.1]; void = ["x", "y"]')
    assert [told.split(":")[0] for told in caught.value.told] == [f"line {n}" for n in "24577"]


@pytest.mark.parametrize(("top", "mend"), [("", "format = 1"), ("format = 2\n", "Update")])
def test_the_format_is_required_and_a_later_one_refused(rules, top, mend):
    with pytest.raises(Slips, match=mend):
        rules("drop_lowest = 1", top)


@pytest.mark.parametrize(
    ("who", "student"),
    [
        *((f"name = {n}", "ada") for n in ('"Lovelace, Ada"', '"AL@uni.edu"', '"s007"', "11")),
        ('name = "zoe nunez"', "zoe"),
        ('student = "Jo Li"', "Jo Li"),
        ('name = "12"', "jo2"),
    ],
)
def test_a_student_is_found_by_any_id_or_name(rules, who, student):
    assert list(rules(f"[[student]]; {who}; excused = true").students) == [(student, "")]


def test_other_ways_to_write_toml_mean_the_same(rules):
    plain = ZONE + '[lesson.1]; due = "2026-10-05 23:59"; void = ["a"]; points = { c = 1 }'
    other = "lesson.01.due = 2026-10-06T03:59:00Z; lesson.1.void = [; '1.1', # why; ]; "
    assert rules(other + ZONE + "[lesson.01_Gears.points]; 1.10 = 1") == rules(plain)


def test_the_starter_sets_nothing_until_its_lines_are_uncommented(rules):
    assert rules(STARTER, top="") == Rules()
    text = re.sub(r"(?m)^# (?=\[|\w+ = )", "", STARTER).replace("2.4", "2.1").replace("2.7", "2.2")
    read = rules(text, top="")
    assert (read.drop_lowest, read.late.per, read.lessons["02_gears"].void) == (1, "day", {"a"})


def test_any_damage_gives_rules_or_slips_on_lines_of_the_file(graded, repository):
    sample = (repository / "tests/stored/term_format_1/term.toml").read_text(encoding="utf-8")
    chance, refused = random.Random(13), 0
    for _ in range(150):
        text = re.sub("time_zone.*", 'time_zone = "UTC"', sample)
        for _ in range(chance.randint(1, 4)):
            at, scrap = chance.randrange(len(text)), chance.choice([*'[]{}=."\n#0', "{}", "[]"])
            text = text[:at] + scrap + text[at + chance.choice([0, 1, 9]) :]
        try:
            read_rules(text, graded, [], [])
        except Slips as slips:
            refused += 1
            for told in slips.told:
                number, quoted = re.match(r"line (\d+): (.*)", told).groups()
                assert quoted in text.split("\n")[int(number) - 1]
    assert refused
