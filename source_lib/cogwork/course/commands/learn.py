"""A student's commands."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Table

from cogwork.course.commands.imports import quick_imports
from cogwork.course.commands.options import Memory, NoBrowser, Port, Timeout
from cogwork.course.errors import CourseError
from cogwork.course.grading.limits import Limits
from cogwork.course.layout import Course
from cogwork.course.terminal import REFUSED, UNFINISHED, explain, plain, progress_bar, say, short

if TYPE_CHECKING:
    from cogwork.course.student.progress import Progress

_COLOURS = {
    "passed": "green",
    "formed": "blue",
    "wrong": "red",
    "not tried": "dim",
    "written": "cyan",
}


def lab(
    no_browser: NoBrowser = False,
    port: Port = None,
    masters: Annotated[
        bool, typer.Option("--masters", help="For authors: open solutions/ instead, to edit.")
    ] = False,
) -> None:
    """Copy new lessons into work/ and open JupyterLab at the home page. No work is overwritten."""
    from cogwork.course.student.lab import hand_out, serve

    def announce(address: str) -> None:
        say(f"JupyterLab is running at\n\n    {address}\n")
        say("Leave this window open. To stop, save your work and press Ctrl+C here.")

    course = Course.find()
    if masters:
        if not course.master_names():
            raise CourseError(
                f"There are no masters in {course.solutions}. "
                "`cogwork init DIR --instructor` lays out a course that has them."
            )
        serve(course.solutions, port, not no_browser, announce, authoring=True)
        return
    for handout in hand_out(course):
        folder = short(course.work / handout.lesson)
        if handout.new:
            say(f"Copied {folder}")
        for path in handout.restored:
            say(f"Restored {short(path)}")
        if handout.outdated:
            say(
                f"{handout.lesson} has changed since you got it. Your copy is untouched. For the "
                f"new one, rename {folder} to {handout.lesson}_old and run this command again.",
                "yellow",
            )

    serve(course.work, port, not no_browser, announce, course)


def check(
    notebooks: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NOTEBOOK]...",
            help="Notebooks, folders or lesson numbers.",
            show_default="all of work/; on a hub, the lessons here",
        ),
    ] = None,
    timeout: Timeout = int(Limits.cell_seconds),
    memory: Memory = Limits.memory_mb,
) -> None:
    """Run your saved notebooks as the grader will, and show how each exercise stands.

    In a lesson for credit, "formed" is an answer of the right form, which is judged when graded.
    Exits with 1 while any exercise is wrong or not tried, and with 2 if a notebook is unreadable.
    """
    with quick_imports():
        from cogwork.course.grading.run.runner import Runner
        from cogwork.course.student.progress import find_notebooks, progress

    paths = find_notebooks(notebooks or [])
    runner = Runner(Limits.given(timeout, memory))
    tallies: dict[Path, Counter[str]] = {}
    unreadable = False
    for done, path in enumerate(paths):
        say(str(short(path)), "bold")
        try:
            with progress_bar() as bar:
                bar.add_task("Running", total=len(paths), completed=done)
                found = progress(runner, path)
        except (CourseError, OSError) as error:
            say(f"  {explain(error)}\n", "red")
            unreadable = True
            continue
        _show(found)
        if found.lines:
            tallies[path] = Counter(line.status for line in found.lines)
    total = sum(tallies.values(), Counter[str]())
    if len(tallies) > 1:
        width = max(len(path.stem) for path in tallies)
        for path, counts in tallies.items():
            say(f"{path.stem:<{width}}  {_tally(counts)}")
        say(f"In all: {_tally(total)}", "bold")
    if unreadable:
        raise typer.Exit(REFUSED)
    if total["wrong"] or total["not tried"]:
        raise typer.Exit(UNFINISHED)


def _show(found: "Progress") -> None:
    if not found.lines:
        say("  No exercises.\n")
        return
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    table.add_column(no_wrap=True, min_width=9)
    table.add_column(overflow="fold")
    for line in found.lines:
        table.add_row(plain(line.status, _COLOURS[line.status]), plain(line.title))
        if line.hint:
            table.add_row("", plain(line.hint, "italic"))
    Console().print(table)
    for warning in found.warnings:
        say(f"  {warning}", "yellow")
    say(f"  {_tally(Counter(line.status for line in found.lines))}\n")


def _tally(counts: Counter[str]) -> str:
    shown = [status for status in _COLOURS if counts[status] or status not in ("formed", "written")]
    return ", ".join(f"{counts[status]} {status}" for status in shown)
