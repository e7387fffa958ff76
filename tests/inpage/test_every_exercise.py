"""With no IPython, SciPy, Matplotlib or control, every exercise is judged as in the notebook."""

import pytest

from cogwork.checks.keys import KEY_FILE, PRACTICE_FILE, read_key
from cogwork.checks.posed import solution_code

from ..checks.seat import COURSE
from .cases import cases_of

pytestmark = pytest.mark.slow
LESSONS = COURSE.released_names()


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_reader_can_start_at_any_exercise_and_gets_the_notebooks_verdict(lesson, check):
    for case in reversed(cases_of(lesson)):
        wrong = check(case.exercise, case.wrong)
        assert wrong["text"] == f"✗ Not yet. {case.verdict['message']}", case.exercise
        assert wrong["mistake"] == case.verdict["mistake"]
        right = check(case.exercise, case.right)
        assert right["status"] == "passed", (case.exercise, right)


def test_only_a_formula_imports_sympy(new_python, unpacked):
    with new_python() as ask:
        for lesson in LESSONS:
            for exercise, key in read_key(COURSE.lessons / lesson / KEY_FILE)["exercises"].items():
                if not {"expression", "equation"} & {part["kind"] for part in key["parts"]}:
                    ask(unpacked(lesson), do="prepare", exercise=exercise)
                    source = "\n".join(f"{part['name']} = np.sqrt(2)" for part in key["parts"])
                    reply = ask(unpacked(lesson), do="check", exercise=exercise, source=source)
                    assert not reply["has_sympy"], exercise
        assert ask(unpacked("00"), do="prepare", exercise="00-power")["has_sympy"]


@pytest.mark.parametrize(
    "lesson", [n for n in LESSONS if (COURSE.lessons / n / PRACTICE_FILE).exists()]
)
def test_a_problem_of_each_family_is_dealt_solved_and_passed(lesson, ask, unpacked, check):
    for family, draws in read_key(COURSE.lessons / lesson / PRACTICE_FILE)["families"].items():
        dealt = ask(unpacked(lesson), do="problem", kind=family[3:])
        posed = draws[int(dealt["exercise"].rpartition("-")[2])]
        worked = ask(unpacked(lesson), do="solution", exercise=dealt["exercise"])["html"]
        assert "$" not in dealt["html"] + worked, family
        assert ("<img" in dealt["html"]) == bool(posed["figure"])
        assert worked.count("<pre>") == len(posed["solution"]) + bool(posed["givens"])
        assert check(dealt["exercise"], dealt["source"])["status"] == "untried"
        assert check(dealt["exercise"], solution_code(posed))["status"] == "passed", family
