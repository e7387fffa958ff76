"""The command that rewrites the exports."""

from typing import Annotated

import typer

from cogwork.course.commands.imports import quick_imports
from cogwork.course.commands.options import GRADING, Column, Fill, Out, require_sheet
from cogwork.course.grading.record.workspace import hold


def export(
    out: Out = GRADING,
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
    """Rewrite grades.csv, term.csv, the pages and the sheets from the gradebook. Runs nothing.

    Deadlines, late penalties, extensions and weights are set in term.toml, in the grading folder.
    """
    require_sheet(fill, column, out)
    with hold(out) as space:
        with quick_imports():
            from cogwork.course.grading.export.publishing import refresh

        refresh(space, lesson, fill, column)
