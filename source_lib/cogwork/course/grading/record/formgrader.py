"""Open nbgrader's Formgrader on a grading folder."""

import os
import signal
from collections.abc import Callable
from contextlib import chdir

from jupyter_server.serverapp import ServerApp

from cogwork.course.grading.record import marking
from cogwork.course.grading.record.database import connect
from cogwork.course.grading.record.workspace import Workspace
from cogwork.course.student.lab import serve


def serve_formgrader(
    space: Workspace, port: int | None, browser: bool, announce: Callable[[str], None]
) -> None:
    """Run until it is stopped. `announce` is given the address of the first unmarked answer."""
    connect(space.database).close()  # Refuse a newer gradebook before any mark is given in it.

    def started(address: str) -> None:
        marking.fit(ServerApp.instance().web_app, space)
        # Windows has no such signal, and `nohup` asks that it be ignored.
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, _terminal_closed)
        announce(address)

    settings = {
        "CourseDirectory": {"root": str(space.root)},
        "ExchangeFactory": {"list": f"{marking.__name__}.{marking.NoExchange.__name__}"},
    }
    # nbgrader_config.py in the current folder outranks all other settings, and is read again
    # for every page.
    with chdir(space.root):
        serve(space.root, port, browser, started, page=marking.FIRST_PAGE, nbgrader=settings)
    try:
        os.write(1, b"\n")
    except OSError:  # The terminal or pipe has gone, and the exports are still to be written.
        _discard_output()


def _terminal_closed(*_: object) -> None:
    """Stop as Jupyter does for SIGTERM. Writing to the terminal would now be an error."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # The shell sends one, and so does the system.
    _discard_output()
    signal.raise_signal(signal.SIGTERM)


def _discard_output() -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for output in (1, 2):
        os.dup2(nowhere, output)
