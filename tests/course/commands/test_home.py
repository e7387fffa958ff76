"""The home page, made from what a student has saved."""

import os
import shutil

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_output

from cogwork.course.student.home import home_page
from cogwork.course.student.lab import hand_out

LESSON = "01_gears"


@pytest.fixture
def course(small_course):
    """A student's course, which has no masters, of three lessons."""
    shutil.rmtree(small_course.solutions)
    for name in ("00_before", "02_after"):
        folder = shutil.copytree(small_course.lessons / LESSON, small_course.lessons / name)
        (folder / f"{LESSON}.ipynb").rename(small_course.released(name))
    hand_out(small_course)
    return small_course


@pytest.fixture
def save(course, write_lesson):
    """Save a lesson with these statuses under its two checks, later than any save before."""
    times = iter(range(2_000_000_000, 2_000_000_100))

    def save(name, ratio, inertia, **answers):
        def edit(cells):
            for cell, status in [(cells[3], ratio), (cells[6], inertia)]:
                record = {"exercise": cell.id.removesuffix("-check"), "status": status}
                cell.outputs = [new_output("display_data", {}, metadata={"cogwork": record})]

        path = write_lesson(course.working_copy(name), edit, **answers)
        os.utime(path, (now := next(times), now))

    return save


def shown(course):
    return BeautifulSoup(home_page(course), "html.parser")


def counts(course):
    return [row.select("td")[-1].text.strip() for row in shown(course).select("tr")]


def way_on(course):
    link = shown(course).select_one(".button")
    return link and (link.text.split()[0], link["data-path"].partition("/")[0], link["data-cell"])


def test_the_page_follows_each_save_and_writes_nothing(course, save):
    files = sorted(course.root.rglob("*"))
    assert counts(course) == ["not begun"] * 3
    assert way_on(course) == ("Begin", "00_before", "")
    save(LESSON, "passed", "wrong")
    assert counts(course) == ["not begun", "1 of 3 done", "not begun"]
    assert way_on(course) == ("Go", LESSON, "01-inertia")
    save(LESSON, "passed", "passed", why="Energy.")
    assert counts(course)[1] == "3 of 3 done"
    assert way_on(course) == ("Begin", "02_after", "")
    save("02_after", "passed", "passed", why="Energy.")
    assert way_on(course) == ("Begin", "00_before", "")
    save("00_before", "passed", "passed", why="Energy.")
    assert way_on(course) is None
    assert sorted(course.root.rglob("*")) == files


def test_the_way_on_is_the_lesson_last_worked_on(course, save):
    save("02_after", "wrong", "untried")
    save("00_before", "passed", "slip")
    assert way_on(course) == ("Go", "00_before", "01-inertia")


def test_well_formed_is_not_called_right(course, save):
    key = course.work / LESSON / "practice.key"
    key.rename(key.with_name("form.key"))
    save(LESSON, "formed", "formed")
    page = shown(course)
    assert counts(course)[1] == "2 of 3 answered" and "for credit" in page.select("th")[1].text
    assert "may still be wrong" in page.text and not page.select(".passed")


def test_a_lost_or_damaged_notebook_spoils_only_its_own_row(course, save):
    course.working_copy("00_before").write_text('{"cells": [')
    course.working_copy(LESSON).unlink()
    save("02_after", "passed", '"><script>')
    first, second, third = counts(course)
    assert "cut short" in first and "is missing" in second and third == "1 of 3 done"
    assert "script" not in home_page(course)
