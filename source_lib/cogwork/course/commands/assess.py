"""The commands that grade a class."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from cogwork.course.commands.imports import quick_imports
from cogwork.course.commands.options import Column, Fill, Memory, NoBrowser, Out, Port, Timeout
from cogwork.course.errors import CourseError
from cogwork.course.grading.limits import Limits
from cogwork.course.grading.record.workspace import Workspace, hold, require_usable
from cogwork.course.layout import Course
from cogwork.course.terminal import UNFINISHED, say

_OUT = Path("grading")


def grade(
    lesson: Annotated[
        str,
        typer.Argument(
            metavar="NAME", help="A lesson's folder name or number, or a problem set's name."
        ),
    ],
    submissions: Annotated[
        Path,
        typer.Argument(
            metavar="SUBMISSIONS",
            help="The zip from Canvas or Moodle, or a folder or zip of <student>/<any name>.ipynb.",
        ),
    ],
    out: Out = _OUT,
    jobs: Annotated[
        int, typer.Option(min=1, max=60, metavar="N", help="Notebooks to run at once.")
    ] = min(4, os.cpu_count() or 1),
    roster: Annotated[
        Path | None, typer.Option(metavar="CSV", help="The class list, to tell who is missing.")
    ] = None,
    fill: Fill = None,
    column: Column = None,
    timeout: Timeout = int(Limits.cell_seconds),
    memory: Memory = Limits.memory_mb,
    require_sandbox: Annotated[
        bool, typer.Option("--require-sandbox", help="Refuse to grade if there is no sandbox.")
    ] = False,
) -> None:
    """Grade a lesson or a problem set. Run again, it grades only what has changed.

    Marks given by hand are kept. Exits with 1 if any submission failed or needs review.
    """
    course = Course.find()
    require_usable(out, course, submissions)
    _require_sheet(fill, column, out)
    from cogwork.course.grading.run.runner import Runner

    folders = (course.root, course.solutions, course.assigned, course.work)
    private = [path.resolve() for path in (*folders, out, submissions, roster, fill) if path]
    # Trying the sandbox and starting workers take other processes, which run beside the imports.
    with ThreadPoolExecutor(1) as pool:
        runner = pool.submit(Runner, Limits.given(timeout, memory), private)
        pool.submit(lambda: runner.result().warm_up())
        try:
            with quick_imports():
                from cogwork.course.grading import pipeline

            name = pipeline.meant(course, lesson)
            request = pipeline.Request(
                course, name, submissions, out, jobs, roster, fill, column, require_sandbox
            )
            if pipeline.grade(request, runner.result()):
                raise typer.Exit(UNFINISHED)
        finally:
            runner.result().stop()


def mark(out: Out = _OUT, no_browser: NoBrowser = False, port: Port = None) -> None:
    """Open Formgrader to mark written answers. When it stops, every export is rewritten."""

    def announce(address: str) -> None:
        say(f"Formgrader is running at\n\n    {address}\n")
        say("Marks are saved as you give them. To stop and update the exports, press Ctrl+C here.")

    with hold(out) as space:
        from cogwork.course.grading.export.publishing import refresh
        from cogwork.course.grading.record.formgrader import serve_formgrader

        serve_formgrader(space, port, not no_browser, announce)
        refresh(space)


def export(
    out: Out = _OUT,
    fill: Fill = None,
    column: Column = None,
    lesson: Annotated[
        str | None,
        typer.Option(
            "--lesson",
            metavar="NAME",
            help="Only this lesson or problem set; --fill needs it if there are more.",
        ),
    ] = None,
) -> None:
    """Rewrite grades.csv, the pages and the filled-in sheets from the gradebook. Runs nothing."""
    _require_sheet(fill, column, out)
    with hold(out) as space:
        with quick_imports():
            from cogwork.course.grading.export.publishing import refresh

        refresh(space, lesson, fill, column)


def _require_sheet(fill: Path | None, column: str | None, out: Path) -> None:
    if column and not fill:
        raise CourseError(f"--column {column} names a column of --fill. Add --fill CSV.")
    if fill and not fill.is_file():
        raise CourseError(f"There is no file {fill}. Give --fill the CSV from Canvas or Moodle.")
    if fill and Workspace(out.resolve()).exports(fill.resolve()):
        raise CourseError(
            f"Grading writes to {fill}. Move it elsewhere, and give --fill that path."
        )
