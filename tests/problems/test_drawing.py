"""What a family's author can rely on."""

import re

import numpy as np
import pytest

from cogwork.checks import Function, Mistake, Number
from cogwork.checks.authoring.compiling import DefinitionError
from cogwork.checks.keys import PRACTICE_FILE, decode
from cogwork.checks.posed import solution_code, worked_solution
from cogwork.course.authoring import banks
from cogwork.problems import Draw, Problem, family
from cogwork.problems.families import load_families
from cogwork.problems.posing import pose


def problem_of(answer):
    return Problem("Find `x`.", nudge="Think.", solution=[("So.", "x = 1")], x=answer)


@pytest.mark.parametrize(
    ("size", "unit", "in_si", "text"),
    [
        (40, "mm", 0.04, "40 mm"),
        (1500, "rpm", 50 * np.pi, "1500 rpm"),
        (-30, "°", -np.pi / 6, "−30°"),
        (2.5, "kg·cm²", 2.5e-4, "2.5 kg·cm²"),
        (85, "%", 0.85, "85%"),
        (1.2e-5, "kg·m²", 1.2e-5, "1.2 × 10⁻⁵ kg·m²"),
    ],
)
def test_a_given_is_printed_in_its_unit_and_reckoned_in_si(size, unit, in_si, text):
    given, names = Draw(np.random.default_rng(0)).given("a", size, unit), {"np": np}
    exec(given.line, names)
    assert (given, names["a"]) == pytest.approx((in_si, in_si), rel=1e-12)
    assert f"{given}" == f"$a$ = {text}"


def test_drawn_numbers_have_two_figures_and_keep_to_their_range():
    sizes = [Draw(np.random.default_rng(seed)).number("a", 0.5, 80) for seed in range(300)]
    assert all(0.5 <= size <= 80 and float(f"{size:.2g}") == size for size in sizes)
    assert min(sizes) < 0.6 and max(sizes) > 65


def test_colliding_mistakes_are_drawn_again_and_an_idle_one_is_left_out():
    @family("01-square", "A square")
    def square(draw):
        n = draw.whole("n", 2, 3)
        wrong = {"doubled": 2 * n, "cubed": n**3, "four n": 4 * n, "sign": (-n) ** 2}
        mistakes = [Mistake(name, value + n, f"{name}?") for name, value in wrong.items()]
        return problem_of(Number(n**2 + n, mistakes=mistakes))

    for seed in range(10):  # With n = 2, "cubed" and "four n" are both 10.
        (part,) = pose(square, [seed])["key"]["parts"]
        assert part["right"] == 12
        assert [one["name"] for one in part["mistakes"]] == ["doubled", "cubed", "four n"]


@pytest.mark.parametrize("number", [int, np.float64])
def test_a_draw_on_which_a_mistake_divides_by_zero_is_drawn_again(number):
    @family("01-share", "A share")
    def share(draw):
        n = number(draw.whole("n", 2, 3))
        return problem_of(Number(12 / (n + 1), mistakes=[Mistake("sign", 12 / (n - 2), "Sign?")]))

    assert {pose(share, [seed])["key"]["parts"][0]["right"] for seed in range(10)} == {3}


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda draw: problem_of(Number(1 / 0)), "In 300, it raised ZeroDivisionError"),
        (lambda draw: draw.require(False, "that it turns"), "In 300, that it turns does not hold"),
        (lambda draw: draw.number("a", 1, 2, "furlongz"), "furlongz"),
        (lambda draw: [draw.whole("a", 1, 2) for _ in "ab"], "a Python name of its own"),
        (lambda draw: problem_of(Function(abs, inputs=[(1,)])), "x is a function"),
    ],
)
def test_a_faulty_family_is_named_with_its_fault(make, said):
    with pytest.raises(DefinitionError, match=f"01-faulty.*{said}"):
        pose(family("01-faulty", "Faulty")(make), [0])


@pytest.fixture
def documented(repository, tmp_path):
    """A lesson's folder that has the example of the authors' page."""
    page = (repository / "docs" / "writing-a-problem.md").read_text("utf-8")
    (folder := tmp_path / "02_lesson").mkdir()
    source = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    (folder / "problems.py").write_text(source, "utf-8")
    return folder


def test_the_documented_example_is_solved_by_its_solution(documented):
    (fan,) = load_families(documented)
    posed, names = pose(fan, [3]), {}
    exec(solution_code(posed), names)
    assert names["J_fan_felt"] == pytest.approx(posed["key"]["parts"][0]["right"])
    assert "Give `J_fan_felt` in kg·m²" in posed["prompt"]
    assert re.search(r"`J_fan_felt` = [\d.].* kg·m²", worked_solution(posed))


def test_a_bank_is_kept_until_its_families_change(documented, monkeypatch):
    monkeypatch.setattr(banks, "DRAWS", 3)
    (documented / PRACTICE_FILE).write_bytes(first := banks.bank_file(documented))
    monkeypatch.setattr(banks, "DRAWS", 4)
    assert banks.bank_file(documented) == first
    with (documented / "problems.py").open("a") as file:
        file.write("# A change.\n")
    assert len(decode(banks.bank_file(documented).decode())["families"]["02-fan"]) == 4
