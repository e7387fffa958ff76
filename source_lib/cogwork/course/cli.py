"""The `cogwork` command."""

import os
import sys

import typer

from cogwork.course.commands import (
    assess,
    assign,
    export,
    gradescope,
    hub,
    learn,
    mark,
    new,
    prepare,
    publish,
    students,
)
from cogwork.course.errors import CourseError
from cogwork.course.terminal import INTERRUPTED, REFUSED, explain, name_what_cannot_be_shown, say

__all__ = ["main"]

app = typer.Typer(
    help="Cogwork: a Jupyter course on geared mechanisms, with graded checks.",
    epilog="Exit codes: 0 all is well; 1 something needs attention; 2 bad input; 130 interrupted.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    learn.lab,
    learn.check,
    prepare.init,
    prepare.release,
    assign.assign,
    assess.grade,
    mark.mark,
    export.export,
    students.students,
    gradescope.gradescope,
    hub.hub,
    new.new,
    publish.book,
):
    app.command()(command)


def main(arguments: list[str] | None = None) -> None:
    """Run the command line. A user's slip gets a message and exit code 2, never a traceback."""
    name_what_cannot_be_shown()
    try:
        if arguments is None:
            _restart_in_utf8()
        app(arguments, prog_name="cogwork")
    except (CourseError, OSError) as error:
        say(f"Error: {explain(error)}", "red", stderr=True)
        sys.exit(REFUSED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _restart_in_utf8() -> None:
    """In a locale such as C, Python cannot name a file Zoë unless it was started in UTF-8 mode."""
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        # The option holds even under `python -I`. The variable reaches kernels and Jupyter too.
        command = [sys.executable, "-X", "utf8", *sys.orig_argv[1:]]
        os.execve(sys.executable, command, os.environ | {"PYTHONUTF8": "1"})
