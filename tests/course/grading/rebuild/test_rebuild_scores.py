"""Each slip, taken all the way to its score."""

import pytest

from cogwork.course.grading.rebuild.choosing import rebuild

from ..lesson_runner import LessonRunner as Runner
from ..slips import SLIPS, Editor, hand_in

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def runner(lesson):
    runner = Runner(lesson)
    yield runner
    runner.stop()


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_costs_only_the_answers_that_are_wrong(lesson, worked, runner, name):
    damage, _, _, loses = SLIPS[name]
    damage(edit := Editor(worked()))
    verdicts = runner.run(rebuild(lesson, hand_in(edit.notebook)).notebook).verdicts
    passed = {exercise for exercise, verdict in verdicts.items() if verdict.status == "passed"}
    assert passed == {task.id for task in lesson.tasks.values() if not task.written} - loses
