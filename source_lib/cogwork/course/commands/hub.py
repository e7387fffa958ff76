"""The command that hands out and collects on a JupyterHub."""

import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cogwork.course.commands.imports import quick_imports
from cogwork.course.commands.options import GRADING, Out
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course
from cogwork.course.terminal import UNFINISHED, counted, say, short


class Action(StrEnum):
    RELEASE = "release"
    COLLECT = "collect"
    FEEDBACK = "feedback"
    FOLDER = "folder"


def hub(
    action: Annotated[Action, typer.Argument(metavar="ACTION", help="One of the four above.")],
    given: Annotated[
        list[str],
        typer.Argument(metavar="NAME...", help="Lessons' folder names or numbers, or sets' names."),
    ],
    for_credit: Annotated[
        bool | None,
        typer.Option(
            "--for-credit/--for-practice",
            help="For credit, no answers are sent: checks judge only the form.",
            show_default="as last sent, or else for practice",
        ),
    ] = None,
    to: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where `folder` writes the lessons.")
    ] = None,
    out: Out = GRADING,
) -> None:
    """Hand out and collect on a JupyterHub.

    release: put lessons in nbgrader's exchange, for students to fetch.
    collect: bring each student's latest submission into submitted/.
    feedback: send the graded pages back. Exits with 1 if anyone needs a look.
    folder: write a students-only folder, for nbgitpuller to pull.
    """
    if (action is Action.FOLDER) != (to is not None):
        raise CourseError("`folder` needs --to DIR, and no other action takes it.")
    if for_credit is not None and action not in (Action.RELEASE, Action.FOLDER):
        raise CourseError("--for-credit and --for-practice apply to `release` and `folder`.")
    course = Course.find()
    with quick_imports():
        from cogwork.course.grading.pipeline import meant

    names = list(dict.fromkeys(meant(course, name) for name in given))
    if to is not None:
        _folder(course, names, for_credit, to.expanduser())
    elif action is Action.RELEASE:
        _release(course, names, for_credit)
    elif action is Action.COLLECT:
        _collect(course, names)
    else:
        _feedback(course, names, out)


def _release(course: Course, names: list[str], for_credit: bool | None) -> None:
    from cogwork.course.hub.exchange import Exchange
    from cogwork.course.hub.parcels import parcel_of

    exchange = Exchange.of(course)
    for parcel in [parcel_of(course, name, for_credit, exchange.outbound) for name in names]:
        earlier = exchange.outbound / parcel.name
        warnings = parcel.warnings(earlier)
        if earlier.exists():
            warnings.append("It replaces an earlier release. Copies already fetched do not change.")
        exchange.release(parcel)
        fetch = ["fetch_assignment", parcel.name, "--course", exchange.coursedir.course_id]
        say(f"Released {parcel.name} for {parcel.purpose}, to {exchange.root}.")
        say(f"Students use Assignment List, or: nbgrader {shlex.join(fetch)}")
        _warn(warnings)


def _collect(course: Course, names: list[str]) -> None:
    from cogwork.course.hub.exchange import Exchange
    from cogwork.course.hub.parcels import folder_name

    exchange = Exchange.of(course)
    for name in names:
        count = exchange.collect(folder_name(course, name))
        say(f"{counted(count, 'student')} handed in {name}.")
        if count:
            say(f"Next: {shlex.join(['cogwork', 'grade', name, str(short(exchange.submitted))])}")


def _feedback(course: Course, names: list[str], out: Path) -> None:
    from cogwork.course.hub.exchange import Exchange
    from cogwork.course.hub.feedback import send_feedback
    from cogwork.course.hub.parcels import folder_name

    exchange, needs_a_look = Exchange.of(course), False
    for name in names:
        sent = send_feedback(exchange, out, name, folder_name(course, name))
        say(f"Released feedback on {name} to {counted(len(sent.users), 'student')}.")
        _warn(sent.warnings)
        needs_a_look |= bool(sent.warnings)
    if needs_a_look:
        raise typer.Exit(UNFINISHED)


def _folder(course: Course, names: list[str], for_credit: bool | None, target: Path) -> None:
    from cogwork.course.hub.parcels import parcel_of
    from cogwork.course.hub.pulling import link_pattern, require_students_only, write_folder

    require_students_only(course, target)
    parcels = [parcel_of(course, name, for_credit, target) for name in names]
    warnings = write_folder(parcels, target)
    for parcel in parcels:
        say(f"{target / parcel.name} is up to date, for {parcel.purpose}.")
    _warn(warnings)
    if (target / ".git").exists():
        say(f"Commit and push {target}.")
    else:
        say(f"Make {target} a git repository of its own, without the course, and push it.")
    say("Then give students this link, with your own values for the capitals:")
    for parcel in parcels:
        say(f"  {link_pattern(parcel.name)}")


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        say(f"  {warning}", "yellow")
