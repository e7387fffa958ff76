"""A problem set stays as it was assigned. These copies of format 1 are never regenerated."""

import shutil
from pathlib import Path

import pytest

from cogwork.checks.judging.judge import judge
from cogwork.checks.probing.probe import probe, question
from cogwork.checks.seating import NoSeat, read_seat
from cogwork.course.layout import Course
from cogwork.course.sets.store import read_set

FOLDER = Path(__file__).parent / "set_format_1"
# Ada's prompt: a motor, 6.9:1 to the countershaft, and -2.3:1 to a turntable.
FELT = {
    "J_felt": 4.5e-4 * 6.9**2 + 0.24 / 2.3**2,
    "b_felt": 0.42e-3 * 6.9**2 + 0.079 / 2.3**2,
    "k_felt": 34 / 2.3**2,
    "e0_felt": -11 / 2.3,
}


@pytest.mark.parametrize(
    ("answers", "status"), [(FELT, "passed"), (FELT | {"e0_felt": 11 / 2.3}, "wrong")]
)
def test_a_stored_set_still_seats_and_judges(tmp_path, answers, status):
    course = Course(tmp_path)
    shutil.copytree(FOLDER / "quiz", course.assigned / "quiz")
    quiz = read_set(course, "quiz")
    assert (quiz.seat_of("Ada"), quiz.seat_of("bob"), quiz.seat_of("cy")) == (0, 1, None)
    assert quiz.points == {"50-02-any-shaft": 2}
    key = quiz.key(0)["exercises"]["50-02-any-shaft"]
    assert judge(key, [probe(question(part), answers) for part in key["parts"]]).status == status


def test_a_stored_handout_still_gives_each_id_its_problems():
    ada, bob = (str(read_seat(FOLDER / "seats.key", "50", id)) for id in ("ada", "bob"))
    assert "every 6.9 turns" in ada and "every 6.9 turns" not in bob
    with pytest.raises(NoSeat):
        read_seat(FOLDER / "seats.key", "50", "cy")
