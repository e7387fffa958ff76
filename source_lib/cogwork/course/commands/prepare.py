"""The commands that lay a course out and hand it out."""

from pathlib import Path
from typing import Annotated

import typer

from cogwork.course.commands.imports import quick_imports
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course
from cogwork.course.terminal import UNFINISHED, counted, progress_bar, say


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the course goes.")],
    instructor: Annotated[
        bool, typer.Option("--instructor", help="Add the masters and nbgrader's configuration.")
    ] = False,
) -> None:
    """Lay the course out in DIR. Files already there are left as they are."""
    from cogwork.course.authoring.upstream import differing
    from cogwork.course.student.init import init as lay_out

    count = len(lay_out(folder.expanduser(), instructor))
    if count:
        say(f"Wrote {counted(count, 'file')} to {folder}. Run `cogwork lab` there.")
    else:
        say(f"{folder} already has the course. Nothing was changed.")
    if instructor and (kept := differing(Course(folder.expanduser()))):
        say(
            f"These differ from this Cogwork's, and were left as they are: {', '.join(kept)}. "
            "To take Cogwork's version of one, move it out of the course, run this command "
            "again, and then `cogwork release`."
        )


def release(
    lessons: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LESSON]...", help="Folder names or numbers.", show_default="all"),
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Compare only; write nothing.")] = False,
    run: Annotated[
        bool, typer.Option("--run", help="First renew the outputs stored in these masters.")
    ] = False,
    zip_file: Annotated[
        Path | None,
        typer.Option(
            "--zip", metavar="FILE", help="Also write these lessons as a zip for students."
        ),
    ] = None,
    for_credit: Annotated[
        bool,
        typer.Option("--for-credit", help="Put no answers in the zip: checks judge only the form."),
    ] = False,
    solutions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the worked solutions as an HTML page."),
    ] = None,
) -> None:
    """Make the students' lessons/ from the masters in solutions/.

    Each master is run, and must pass its own checks.
    With --check, exits with 1 if anything is out of date.
    """
    if for_credit and not zip_file:
        raise CourseError("--for-credit applies to the zip. Add --zip FILE.")
    if check and (zip_file or solutions):
        raise CourseError("--check writes nothing. Leave it out to use --zip or --solutions.")
    if check and run:
        raise CourseError("--check writes nothing. Leave it out to use --run.")
    if run and not lessons:
        raise CourseError(
            "--run replaces a master's stored outputs. Name the lessons that you changed, "
            "as in `cogwork release 30 --run`."
        )
    if zip_file and solutions and zip_file.resolve() == solutions.resolve():
        raise CourseError(
            f"--zip and --solutions are both {zip_file}. Give each a file of its own."
        )
    with quick_imports():
        from cogwork.course.authoring.release import release as make
        from cogwork.course.grading.run.runner import Runner

    course = Course.find()
    names = course.lessons_meant(lessons) if lessons else None
    with progress_bar() as progress:
        progress.add_task("Comparing" if check else "Releasing", total=None)
        changed = make(course, names, check=check, runner=Runner(hidden=[course.root]), run=run)
    for change in changed:
        say(f"Would have {change}" if check else str(change))
    if not changed:
        say("The lessons are up to date.")
    elif check:
        say("Run `cogwork release` to bring them up to date.")
        raise typer.Exit(UNFINISHED)

    names = names or course.master_names()
    if zip_file:
        from cogwork.course.authoring.handout import write_zip

        write_zip(course, names, zip_file, for_credit=for_credit)
        purpose = "credit" if for_credit else "practice"
        say(f"Wrote {zip_file}, with {counted(len(names), 'lesson')} for {purpose}.")
    if solutions:
        from cogwork.course.pages.worked import write_solutions

        write_solutions(course, names, solutions)
        say(f"Wrote {solutions}, with the solutions of {counted(len(names), 'lesson')}.")
