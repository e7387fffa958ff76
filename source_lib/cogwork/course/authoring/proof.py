"""Prove a lesson by grading its master: the worked solutions must earn every point."""

from nbformat import NotebookNode

from cogwork.course.authoring import masters
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Rebuilt, Ungradable
from cogwork.course.grading.run.runner import Runner
from cogwork.course.grading.run.running import run


def faults(runner: Runner, lesson: Lesson, master: NotebookNode) -> list[str]:
    """Each exercise whose solution in the master does not pass its own check."""
    try:
        ran = run(runner, lesson, Rebuilt(master, {}, "graded"))
    except Ungradable as error:
        return [f"{lesson.name}: the master does not run. {error}"]
    return [
        f"{lesson.name}, exercise {lesson.tasks[exercise].title.partition(':')[0]} ({exercise}): "
        f"the master's own solution does not pass. Make it agree with {masters.EXERCISES_FILE}. "
        f"The check says: {verdict.body} {ran.causes.get(exercise, '')}".replace("\n", " ").strip()
        for exercise, verdict in ran.verdicts.items()
        if not verdict.passed
    ]
