"""Another problem, in a student's own notebook."""

import pytest

from cogwork.checks import practice
from cogwork.checks.keys import PRACTICE_FILE, read_key
from cogwork.checks.posed import solution_code

from .seat import seated

DEAL = 'from cogwork.checks import another_problem\nproblem = another_problem("02", "{}")'


@pytest.fixture(scope="module")
def seat():
    with seated("02") as seat:
        yield seat


@pytest.fixture(scope="module")
def bank(seat):
    return read_key(seat.folder / PRACTICE_FILE)["families"]


@pytest.fixture(autouse=True)
def restarted():
    practice._undealt.clear()


def deal(seat, bank, kind=""):
    """Run the cell, and find in the bank the problem that it showed."""
    opening, *figures, rest = (shown.data for shown in seat.run(DEAL.format(kind)))
    page = f"{opening['text/markdown']}\n\n{rest['text/markdown']}"
    everything = (posed for draws in bank.values() for posed in draws)
    posed = next(p for p in everything if all(part in page for part in p["prompt"].split("\n\n")))
    assert "data:" not in page  # VS Code would print an SVG's address as text.
    drawn = [figure["text/plain"] for figure in figures if "<img src=" in figure["text/html"]]
    assert drawn == ([posed["figure"]["alt"]] if posed["figure"] else [])
    return posed


def said(seat, source="problem.check()"):
    (shown,) = seat.run(source)
    assert "cogwork" not in shown.metadata  # which the home page and the grader would read
    return shown.data["text/plain"]


def test_each_family_is_dealt_in_turn_and_its_solution_passes(seat, bank):
    for family in bank:
        posed = deal(seat, bank)
        assert posed["family"] == family
        assert said(seat).startswith("○ Not tried yet")
        seat.run(solution_code(posed))
        assert said(seat).startswith("✓ Right")
        assert posed["solution"][-1][1] in said(seat, "problem.solution()")


def test_no_problem_comes_twice_until_all_have_come(seat, bank):
    family, draws = next(iter(bank.items()))
    dealt = [deal(seat, bank, family[3:])["prompt"] for _ in range(len(draws) + 1)]
    assert sorted(dealt[:-1]) == sorted(posed["prompt"] for posed in draws)


def test_a_known_mistake_gets_its_hint_and_is_forgotten_with_its_problem(seat, bank):
    part = deal(seat, bank, "geared-flywheel")["key"]["parts"][0]
    mistake = part["mistakes"][0]
    seat.run(f"{part['name']} = {mistake['value']}")
    assert mistake["hint"] in said(seat)
    deal(seat, bank, "geared-flywheel")
    assert said(seat).startswith("○ Not tried yet")


def test_a_level_may_be_asked_for_and_an_unknown_kind_is_told_the_known_ones(seat, bank):
    assert deal(seat, bank, "warm-up")["level"] == "warm-up"
    error = seat.shell.run_cell(DEAL.format("hard")).error_in_exec
    assert "'geared-flywheel'" in str(error) and "'warm-up'" in str(error)
