"""The command that starts a lesson of one's own."""

from typing import Annotated

import typer

from cogwork.course.authoring.naming import OWN_NUMBERS, name_lesson
from cogwork.course.commands.imports import quick_imports
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course
from cogwork.course.student.init import packaged_course
from cogwork.course.terminal import progress_bar, say, short


def new(
    words: Annotated[
        list[str],
        typer.Argument(metavar="NAME", help="A title, such as Belt drives, or 31_belts."),
    ],
) -> None:
    """Start a lesson of your own from a small working example. Nothing is overwritten."""
    course = Course.find()
    if not course.config.is_file():
        raise CourseError(
            f"{course.root} has no {course.config.name}, so it is a student's copy of the course. "
            "Write lessons in a clone, or in a folder from `cogwork init DIR --instructor`."
        )
    name = name_lesson(course, " ".join(words))
    with progress_bar() as progress:
        progress.add_task("Running the example", total=None)
        with quick_imports():
            from cogwork.course.authoring.new_lesson import lay_out
        lay_out(course, name)

    folder = short(course.solutions / name.folder)
    say(f"Wrote lesson {name.number:02}, {name.title}, in {folder}, and released it.")
    if name.number < OWN_NUMBERS.start:
        say(
            f"A later Cogwork may have its own lesson {name.number:02}, and two cannot share a "
            f"number. {OWN_NUMBERS[0]} to {OWN_NUMBERS[-1]} are kept for yours. For one of those, "
            f"delete {folder} and {short(course.lessons / name.folder)}, and leave the number out.",
            "yellow",
        )
    say(
        "\nIt holds an example for you to replace. Next:\n\n"
        "    cogwork lab --masters       edit the notebook and exercises.py\n"
        f"    cogwork release {name.number:02} --run    run it, check it and release it\n\n"
        "In a clone, type `python start.py` for `cogwork`."
    )
    if (guide := packaged_course().root / "docs" / "writing-a-lesson.md").is_file():
        say(f"The guide is {short(guide)}")
