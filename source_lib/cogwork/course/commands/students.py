"""The command that lists the class, and settles who is who."""

from typing import Annotated

import typer

from cogwork.course.commands.imports import quick_imports
from cogwork.course.commands.options import GRADING, Out
from cogwork.course.errors import CourseError
from cogwork.course.grading.record.workspace import hold
from cogwork.course.terminal import say


def students(
    out: Out = GRADING,
    merge: Annotated[
        tuple[str, str] | None, typer.Option(metavar="NAME NAME", help="These two are one student.")
    ] = None,
    separate: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="This one is no one else. It also undoes a merge."),
    ] = None,
    remove: Annotated[
        str | None, typer.Option(metavar="NAME", help="Leave this one out of grading and exports.")
    ] = None,
    lesson: Annotated[
        str | None,
        typer.Option("--lesson", metavar="NAME", help="Remove only their work on this lesson."),
    ] = None,
    restore: Annotated[
        str | None, typer.Option(metavar="NAME", help="Undo --remove, with every mark.")
    ] = None,
) -> None:
    """List the class, or merge or remove a student. No mark is ever deleted.

    NAME is a student's name in grades.csv, any of their ids, or their own name.
    """
    asked = sum(option is not None for option in (merge, separate, remove, restore))
    if asked > 1:
        raise CourseError("Give one of --merge, --separate, --remove and --restore at a time.")
    if lesson is not None and remove is None:
        raise CourseError("--lesson says whose work --remove takes out. Add --remove NAME.")
    with hold(out) as space:
        with quick_imports():
            from cogwork.course.grading.export import publishing
            from cogwork.course.grading.people import deciding, register, telling
            from cogwork.course.grading.record.gradebook import opened

        with opened(space) as book:
            if merge is not None:
                say(deciding.merge(book, *merge))
            elif separate is not None:
                say(deciding.separate(book, separate))
            elif remove is not None and lesson is not None:
                say(deciding.set_aside(book, remove, publishing.meant(space, book, lesson)))
            elif remove is not None:
                say(deciding.remove(book, remove))
            elif restore is not None:
                say(deciding.restore(book, restore))
            else:
                return telling.tell_class(book)
            register.name_students(book)
        publishing.refresh(space)
