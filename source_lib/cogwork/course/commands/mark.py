"""The command that opens Formgrader."""

from cogwork.course.commands.options import GRADING, NoBrowser, Out, Port
from cogwork.course.grading.record.workspace import hold
from cogwork.course.terminal import say


def mark(out: Out = GRADING, no_browser: NoBrowser = False, port: Port = None) -> None:
    """Open Formgrader at the first unmarked answer. When it stops, every export is rewritten."""

    def announce(address: str) -> None:
        say(f"Formgrader is running at\n\n    {address}\n")
        say("Marks are saved as you give them. To stop and update the exports, press Ctrl+C here.")

    with hold(out) as space:
        from cogwork.course.grading.export.publishing import refresh
        from cogwork.course.grading.record.formgrader import serve_formgrader

        serve_formgrader(space, port, not no_browser, announce)
        refresh(space)
