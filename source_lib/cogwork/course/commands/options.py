"""Options that several commands have."""

from pathlib import Path
from typing import Annotated

import typer

NoBrowser = Annotated[
    bool, typer.Option("--no-browser", help="Print the address, but open no browser.")
]
Port = Annotated[
    int | None,
    typer.Option(min=1, max=65535, help="Port to use.", show_default="first free from 8888"),
]
Out = Annotated[
    Path, typer.Option(metavar="DIR", help="The folder of grades, feedback and the gradebook.")
]
Fill = Annotated[
    Path | None,
    typer.Option(
        metavar="CSV",
        help="A Canvas gradebook or Moodle worksheet. From now on, a copy is kept filled in.",
    ),
]
Column = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The column of --fill that takes the scores, if in doubt."),
]
Timeout = Annotated[
    int,
    typer.Option(
        min=1,
        max=86_400,
        metavar="SECONDS",
        help="How long one cell may run; a notebook gets at least ten times that.",
    ),
]
Memory = Annotated[
    int, typer.Option(min=256, max=2**20, metavar="MB", help="The memory one notebook may use.")
]
