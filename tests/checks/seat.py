"""A student's seat: a lesson run in IPython as far as an exercise, where answers can be tried."""

import os
from contextlib import contextmanager
from pathlib import Path

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from cogwork.checks.keys import KEY_FILE, read_key
from cogwork.course.authoring import masters
from cogwork.course.layout import Course

COURSE = Course(Path(__file__).resolve().parents[2])


class Seat:
    """`solutions` has the master's answers, and `keys` the practice keys, both by exercise."""

    def __init__(self, shell, name):
        self.shell, self.folder = shell, COURSE.solutions / name
        self.cells = [
            c for c in nbformat.read(COURSE.master(name), 4).cells if c.cell_type == "code"
        ]
        self.keys = read_key(self.folder / KEY_FILE)["exercises"]
        self.solutions = {
            cell.id: "\n".join(line for line in cell.source.split("\n") if "###" not in line)
            for cell in self.cells
            if masters.role(cell) == "answer"
        }
        self._before, self._history = {}, {}
        for cell in self.cells:
            self._before[cell.id] = dict(shell.user_ns)
            self._history[cell.id] = list(shell.user_ns["_ih"])
            is_drawing = masters.DRAWING_TAGS & set(cell.metadata.get("tags", ()))
            is_check = masters.role(cell) == "test" or "checklist" in cell.id
            if not (is_drawing or is_check or masters.is_aside(cell)):
                self.run(cell.source)

    def go_to(self, exercise):
        """Put the variables and history back as they were just above the exercise's cell."""
        self.shell.user_ns.clear()
        self.shell.user_ns.update(self._before[exercise])
        self.shell.user_ns["_ih"][:] = self._history[exercise]

    def run(self, source):
        """Run a cell, and return what it displayed."""
        with capture_output() as shown:
            self.shell.run_cell(source, store_history=True)
        return shown.outputs

    def check(self, exercise):
        """The record of the verdict: its status, message and mistake."""
        (shown,) = self.run(masters.check_source(exercise))
        return shown.metadata["cogwork"]

    def attempt(self, exercise, source):
        """The verdict on `source` as the exercise's cell."""
        self.go_to(exercise)
        self.run(source)
        return self.check(exercise)


@contextmanager
def seated(lesson):
    """A seat in the lesson of that number or name."""
    name, before = COURSE.lesson(lesson), Path.cwd()
    os.chdir(COURSE.solutions / name)
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    try:
        yield Seat(shell, name)
    finally:
        os.chdir(before)
        shell.restore_sys_module_state()
        shell.cleanup()
        InteractiveShell.clear_instance()
