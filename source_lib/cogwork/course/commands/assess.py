"""The commands that grade a class."""

import gc
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cogwork.course.commands.options import Column, Fill, NoBrowser, Out, Port
from cogwork.course.errors import CourseError
from cogwork.course.grading.limits import Limits
from cogwork.course.grading.record.workspace import Workspace, hold, require_usable
from cogwork.course.layout import Course
from cogwork.course.terminal import UNFINISHED, counted, progress_bar, say

if TYPE_CHECKING:
    from cogwork.course.grading.batch import Batch
    from cogwork.course.grading.export.exports import Exported
    from cogwork.course.grading.model import Submission
    from cogwork.course.grading.record.gradebook import Book

_OUT = Path("grading")
_UNCONFINED = "Grading is unconfined: {}. The students' code runs with your own rights."


@contextmanager
def _uncollected() -> Iterator[None]:
    """Imports make many objects and no garbage, and searching them for it costs a second."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def grade(
    lesson: Annotated[str, typer.Argument(metavar="LESSON", help="A folder name or its number.")],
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
    timeout: Annotated[
        int,
        typer.Option(
            min=1,
            max=86_400,
            metavar="SECONDS",
            help="How long one cell may run; a notebook gets at least ten times that.",
        ),
    ] = int(Limits.cell_seconds),
    memory: Annotated[
        int, typer.Option(min=256, max=2**20, metavar="MB", help="The memory one notebook may use.")
    ] = Limits.memory_mb,
) -> None:
    """Grade one lesson for a class. Run again, it grades only what has changed.

    Marks given by hand are kept. Exits with 1 if any submission failed or needs review.
    """
    course = Course.find()
    name = course.lesson(lesson)
    limits = Limits(
        cell_seconds=timeout,
        total_seconds=max(Limits.total_seconds, 10 * timeout),
        memory_mb=memory,
    )
    require_usable(out, course, submissions)
    _require_sheet(fill, column, out)

    with _uncollected():
        from cogwork.course.grading.batch import Batch
        from cogwork.course.grading.collect.intake import collect
        from cogwork.course.grading.export import summary
        from cogwork.course.grading.lesson import read_lesson
        from cogwork.course.grading.platforms.roster import read_roster
        from cogwork.course.grading.record.gradebook import Book
        from cogwork.course.grading.run.running import Runner

    enrolled = read_roster(roster) if roster else None
    with ExitStack() as stack:
        handed_in = stack.enter_context(collect(submissions))
        current = read_lesson(course, name)
        space = stack.enter_context(hold(out, create=True))
        private = [course.solutions, course.work, space.root, submissions, roster, fill]
        runner = Runner(current, limits, hidden=[path.resolve() for path in private if path])
        stack.callback(runner.stop)
        if runner.unconfined:
            say(_UNCONFINED.format(runner.unconfined.rstrip(".")), "yellow", stderr=True)
        book = stack.enter_context(closing(Book(space)))
        space.take_lesson(course, name)
        unchanged = _run(Batch(space, book, current, runner, limits), handed_in, jobs)
        exported = _export(space, book, [name], fill, column)

    records = exported.records[name]
    if unchanged:
        say(f"{counted(unchanged, 'submission')} had not changed since the last run.")
    needs_a_look = summary.tell_results(name, records)
    here = {submission.person.student for submission in handed_in}
    if earlier := sum(record.person.student not in here for record in records):
        say(f"{counted(earlier, 'result')} from earlier runs kept: not in {submissions}.")
    if enrolled is not None:
        summary.tell_roster(enrolled, records)
    summary.tell_files(space, exported)
    if needs_a_look:
        raise typer.Exit(UNFINISHED)


def mark(out: Out = _OUT, no_browser: NoBrowser = False, port: Port = None) -> None:
    """Open Formgrader to mark written answers. When it stops, every export is rewritten."""

    def announce(address: str) -> None:
        say(f"Formgrader is running at\n\n    {address}\n")
        say("Marks are saved as you give them. To stop and update the exports, press Ctrl+C here.")

    with hold(out) as space:
        from cogwork.course.grading.record.formgrader import serve_formgrader

        serve_formgrader(space, port, not no_browser, announce)
        _refresh(space)


def export(
    out: Out = _OUT,
    fill: Fill = None,
    column: Column = None,
    lesson: Annotated[
        str | None,
        typer.Option(
            "--lesson",
            metavar="LESSON",
            help="Only this lesson; --fill needs it if there are more.",
        ),
    ] = None,
) -> None:
    """Rewrite grades.csv, the pages and the filled-in sheets from the gradebook. Runs nothing."""
    _require_sheet(fill, column, out)
    with hold(out) as space:
        _refresh(space, Course(space.root).lesson(lesson) if lesson else None, fill, column)


def _require_sheet(fill: Path | None, column: str | None, out: Path) -> None:
    if column and not fill:
        raise CourseError(f"--column {column} names a column of --fill. Add --fill CSV.")
    if fill and not fill.is_file():
        raise CourseError(f"There is no file {fill}. Give --fill the CSV from Canvas or Moodle.")
    if fill and Workspace(out.resolve()).exports(fill.resolve()):
        raise CourseError(
            f"Grading writes to {fill}. Move it elsewhere, and give --fill that path."
        )


def _run(batch: "Batch", submissions: list["Submission"], jobs: int) -> int:
    total = len(submissions)
    with progress_bar() as progress:
        task = progress.add_task("Grading", total=total)

        def advance() -> None:
            progress.advance(task)
            done = int(progress.tasks[0].completed)
            # A log gets ten lines at most in place of the bar.
            if progress.disable and 10 * done // total > 10 * (done - 1) // total:
                say(f"{done} of {total} done", stderr=True)

        return batch.grade(submissions, jobs, advance)


def _export(
    space: Workspace, book: "Book", lessons: list[str], fill: Path | None, column: str | None
) -> "Exported":
    from cogwork.course.grading.export import exports

    with progress_bar() as progress:
        progress.add_task("Exporting", total=None)
        try:
            if fill:
                exports.keep_sheet(book, lessons[0], fill, column)
        except CourseError as error:
            exports.export(space, book, lessons)
            raise CourseError(
                f"{error}\nThe grades are saved. To try again, use `cogwork export --fill`."
            ) from error
        return exports.export(space, book, lessons)


def _refresh(
    space: Workspace, lesson: str | None = None, fill: Path | None = None, column: str | None = None
) -> None:
    from cogwork.course.grading.export import summary
    from cogwork.course.grading.record.gradebook import Book

    with closing(Book(space)) as book:
        lessons = [name for name in book.lesson_names() if lesson in (None, name)]
        if not lessons:
            raise CourseError(
                f"{lesson or 'Every lesson'} is still to be graded. Run `cogwork grade`."
            )
        if fill and len(lessons) > 1:
            raise CourseError(f"Say with --lesson which {fill} is for: {', '.join(lessons)}.")
        exported = _export(space, book, lessons, fill, column)
    for name, records in exported.records.items():
        summary.tell_results(name, records)
    summary.tell_files(space, exported)
