"""A term.toml of format 1, which is never regenerated, on the gradebook of format 1.

Ada has 5 of 15: 1 for exercise 2.1, 2 for 2.7, and 2 elsewhere. Bob's file was empty. The rules
void 2.1 and double 2.7, for 6 of 16, and she is one day late, which costs 1.6.
"""

import csv
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from nbgrader.api import Gradebook

from cogwork.course.cli import main
from cogwork.course.grading.export import exports
from cogwork.course.grading.record.gradebook import opened
from cogwork.course.grading.record.workspace import Workspace

HERE = Path(__file__).parent
RULES = (HERE / "term_format_1/term.toml").read_text(encoding="utf-8")
LESSON = "02_reflection"


@pytest.fixture
def out(tmp_path, monkeypatch, repository):
    monkeypatch.chdir(repository)
    out = tmp_path / "grading"
    out.mkdir()
    (out / ".cogwork-lock").touch()
    with closing(sqlite3.connect(out / "gradebook.db")) as db:
        db.executescript((HERE / "format_1/gradebook.sql").read_text(encoding="utf-8"))
    return out


def export(out, *more):
    with pytest.raises(SystemExit) as stop:
        main(["export", "--out", str(out), *map(str, more)])
    return stop.value.code


def rows(path, key="student"):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_stored_rules_reach_every_export(out, tmp_path, encoding):
    newline = "\n" if encoding == "utf-8" else "\r\n"
    (out / "term.toml").write_text(RULES, encoding=encoding, newline=newline)
    sheet = tmp_path / "canvas.csv"
    sheet.write_text(
        "Student,ID,SIS User ID,SIS Login ID,Section,Reflection (7)\n"
        "Points Possible,,,,,80\nAda,11,,ada,A,\n"
    )
    assert export(out, "--fill", sheet) == 0
    ada = rows(out / "grades.csv")["ada"]
    assert (ada["score"], ada["max_score"], ada["late"]) == ("4.4", "16", "yes")
    assert "1 day late" in ada["note"] and "(-1.6)" in ada["note"] and "void" in ada["note"]
    assert rows(out / f"upload/{LESSON}.csv", "ID")["11"]["Reflection (7)"] == "22"
    page = BeautifulSoup((out / f"feedback/ada/{LESSON}.html").read_bytes(), "html.parser").text
    assert "4.4 of 16" in page and "4 of 4" in page
    ada, bob = map(rows(out / "term.csv").get, ("ada", "bob"))
    assert (ada["total %"], bob["total %"], bob["missing"]) == ("27.5", "0", LESSON)


def test_changed_rules_reach_the_lessons_that_were_not_asked_for(out):
    page = out / f"feedback/ada/{LESSON}.html"
    for rules, is_rewritten in ((RULES, True), (RULES, False), ("", True), ("", False)):
        (out / "term.toml").write_text(rules, encoding="utf-8")
        with opened(Workspace(out)) as book:
            exports.export(Workspace(out), book, [])
        assert page.exists() == is_rewritten
        page.unlink(missing_ok=True)


def test_a_starter_appears_and_a_slip_changes_no_file(out, capsys):
    assert export(out) == 0 and "term.toml" in capsys.readouterr().out
    totals = rows(out / "term.csv")
    assert (totals["ada"]["total %"], totals["bob"]["total %"]) == ("33.33", "")
    assert "# penalty" in (out / "term.toml").read_text(encoding="utf-8")
    (out / "term.toml").write_text(RULES.replace('"10%"', "10"), encoding="utf-8")
    files = [path for path in out.rglob("*.*") if path.suffix in (".csv", ".html", ".toml")]
    before = [path.read_bytes() for path in files]
    assert export(out) == 2 and "line 6: penalty = 10" in capsys.readouterr().err
    assert [path.read_bytes() for path in files] == before


def test_a_score_changed_by_hand_shows_with_its_reason(out):
    with Gradebook(f"sqlite:///{out / 'gradebook.db'}", "cogwork") as book:
        book.find_grade("02-fan-check", LESSON, LESSON, "ada").manual_score = 0.5
        book.find_comment("02-fan", LESSON, LESSON, "ada").manual_comment = "=Right\nmethod"
        book.db.commit()
    assert export(out) == 0
    note = rows(out / "grades.csv")["ada"]["note"]
    assert note == 'Exercise 02-fan changed by hand from 0 to 0.5: "=Right method".'
