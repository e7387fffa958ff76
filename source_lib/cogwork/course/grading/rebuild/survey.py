"""Tell when a whole class's files are for another lesson, as last week's zip is."""

from collections.abc import Sequence
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Submission, WrongLesson
from cogwork.course.grading.rebuild.choosing import rebuild

# Once the right lesson leads by this many submissions, the rest need not be read twice.
_CLEAR_LEAD = 3


def refuse_other_lesson(lesson: Lesson, submissions: Sequence[Submission], source: Path) -> None:
    """Raise if most of the submissions hold work on another lesson, and none on this."""
    right, wrong = 0, []
    for submission in submissions:
        try:
            rebuilt = rebuild(lesson, submission)
        except WrongLesson as error:
            wrong.append(f"{submission.person.student}: {error}")
            continue
        except Exception:  # Grading reports it, and goes on with the others.
            continue
        if any(rebuilt.answers.values()):
            right += 1
        elif rebuilt.other_lessons:
            worked = ", ".join(map(lesson.called, sorted(rebuilt.other_lessons)))
            wrong.append(f"{submission.person.student}: the only work is on {worked}.")
        if right - len(wrong) >= _CLEAR_LEAD:
            return
    if 2 * len(wrong) > len(submissions):
        raise CourseError(
            f"{source} is not for {lesson.name}: {len(wrong)} of its {len(submissions)} "
            f"submissions are for another lesson ({wrong[0]}) Nothing was changed. Check the "
            "lesson's number and the file."
        )
