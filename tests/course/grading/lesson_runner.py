"""Run a notebook as it stands, with no rebuild."""

from cogwork.course.grading.model import Rebuilt
from cogwork.course.grading.run.runner import Runner
from cogwork.course.grading.run.running import run


class LessonRunner(Runner):
    def __init__(self, lesson, limits=None, hidden=()):
        super().__init__(limits, [*hidden, lesson.folder.parent.parent])
        self.lesson = lesson

    def run(self, notebook, **facts):
        return run(self, self.lesson, Rebuilt(notebook, {}, "graded", **facts))
