"""The command that makes the course into a web site."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from cogwork.course.layout import Course
from cogwork.course.terminal import progress_bar, say


def book(
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="A new or empty folder, or an earlier book.", show_default="book"
        ),
    ] = None,
    serve: Annotated[
        bool,
        typer.Option(
            "--serve", help="Build it if it is out of date, and serve it to this computer."
        ),
    ] = False,
    for_credit: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LESSON",
            help="Publish this lesson with checks that see only an answer's form. Repeat for more.",
        ),
    ] = None,
    address: Annotated[
        str,
        typer.Option(
            metavar="URL", help="Where the book will be published, for notebooks that link to it."
        ),
    ] = "",
) -> None:
    """Build the course as a static web site, where its exercises can be answered."""
    from cogwork.course.book.build import build, is_current

    course = Course.find()
    out = out.expanduser() if out else course.root / "book"
    if not (serve and is_current(course, out, for_credit or [], address)):
        warnings: list[str] = []
        with progress_bar() as progress:
            progress.add_task("Building the book", total=None)
            front_page = build(course, out, for_credit or [], address, warnings.append)
        say(f"Wrote the book. Open {front_page.resolve().as_uri()}")
        if not (serve or warnings):
            say("To answer its exercises, put it on a web host, or add --serve to this command.")
        for warning in warnings:
            say(warning, "yellow", stderr=True)
    if serve:
        _serve(out)


def _serve(out: Path) -> None:
    from cogwork.course.book import serving

    try:
        server = serving.server(out, serving.PORT)
    except OSError:
        server = serving.server(out, 0)
        busy = f"Port {serving.PORT} is in use, so answers that were saved there will not show."
        say(busy, "yellow", stderr=True)
    with server, suppress(KeyboardInterrupt):
        say(f"Serving the book at http://127.0.0.1:{server.server_port}/ until you press Ctrl+C.")
        server.serve_forever()
