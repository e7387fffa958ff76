"""The command that sets problems for credit."""

from pathlib import Path
from typing import Annotated

import typer

from cogwork.course.commands.imports import quick_imports
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course
from cogwork.course.terminal import progress_bar


def assign(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Any name for the set, such as midterm.")
    ] = None,
    lessons: Annotated[
        list[str] | None, typer.Argument(metavar="LESSON...", help="Folder names or numbers.")
    ] = None,
    problems: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="How many problems.", show_default="5, or as picked"),
    ] = None,
    pick: Annotated[
        list[str] | None,
        typer.Option(metavar="FAMILY[=POINTS]", help="A family to use. Repeat it for each."),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="The class. Each student gets problems of their own."),
    ] = None,
    zip_file: Annotated[
        Path | None, typer.Option("--zip", metavar="FILE", help="Write the zip for the class.")
    ] = None,
    solved: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each student's worked notebook.")
    ] = None,
    paper: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the problems as HTML to print.")
    ] = None,
    paper_solutions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the same with worked solutions.")
    ] = None,
    list_only: Annotated[
        bool, typer.Option("--list", help="List the lessons' families, and assign nothing.")
    ] = False,
) -> None:
    """Draw a set of problems for credit, store it in assigned/, and write it out for students.

    Assigning again changes no one's problems. Do so to add late students, or to change points.
    """
    with quick_imports():
        from cogwork.course.grading.platforms.roster import read_roster
        from cogwork.course.sets import store, telling
        from cogwork.course.sets.assigning import make_set
        from cogwork.course.sets.outputs import Outputs

    course = Course.find()
    if list_only:
        return telling.list_families(course, name, lessons or [])
    if name is None:
        raise CourseError("Name the set and its lessons, as in `cogwork assign midterm 2 3`.")
    outputs = Outputs(zip_file, solved, paper, paper_solutions)
    outputs.require_free(course)
    listed = read_roster(roster) if roster else None
    before = store.read_set(course, name) if store.stored_name(course, name) else None
    with progress_bar() as bar:
        task = bar.add_task("Drawing", total=None)
        made = make_set(
            course,
            name,
            lessons or [],
            problems,
            pick or [],
            listed,
            lambda done, total: bar.update(task, completed=done, total=total),
        )
    telling.tell_set(before, made, listed)
    outputs.write(course, made)
    telling.tell_backup(course)
