"""What an author writes in a lesson's problems.py."""

import re
import runpy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol, get_args

from cogwork.checks.authoring.compiling import DefinitionError
from cogwork.checks.authoring.definitions import Answer
from cogwork.problems.draws import Draw

PROBLEMS_FILE = "problems.py"

Level = Literal["warm-up", "standard", "examination"]
LEVELS: tuple[Level, ...] = get_args(Level)


class Picture(Protocol):
    """A drawing, such as `cogwork.figures` makes of a machine."""

    @property
    def svg(self) -> str: ...

    @property
    def alt(self) -> str: ...


class Problem:
    """One drawn problem. Each further keyword is a variable that the student sets, judged in order.

    `prompt` is Markdown. It states every given, and names each answer in backticks; the answers'
    units are added for you. `nudge` is the steps of help, as for an `Exercise`.
    `solution` lists the steps of the worked solution. Each is a sentence, and Python that uses the
    givens by name, with `np` and `sp`. The last steps set the answers.
    `confirm` returns each answer by an independent route, such as the library. Only tests call it.
    """

    def __init__(
        self,
        prompt: str,
        /,
        *,
        figure: Picture | None = None,
        nudge: str | Sequence[str],
        solution: Sequence[tuple[str, str]],
        confirm: Callable[[], Mapping[str, Any]] | None = None,
        **answers: Answer,
    ) -> None:
        self.prompt, self.figure, self.nudge = prompt, figure, nudge
        self.solution, self.confirm, self.answers = solution, confirm, answers


@dataclass(frozen=True)
class Family:
    """A way of drawing problems. Every draw has the same answers' names, and the same symbols."""

    id: str
    title: str
    level: Level
    structural: bool
    symbols: Mapping[str, Any]
    make: Callable[[Draw], Problem]

    @property
    def points(self) -> int:
        """What it is worth, unless the instructor says otherwise."""
        return 1 + LEVELS.index(self.level)


def family(
    id: str,
    title: str,
    level: Level = "standard",
    *,
    structural: bool = False,
    symbols: Mapping[str, Any] | None = None,
) -> Callable[[Callable[[Draw], Problem]], Family]:
    """Make a family of the function below, which takes a `Draw` and returns a `Problem`.

    `level` is "warm-up", "standard" or "examination". `structural` says that the machine itself
    varies, and not only its numbers. `symbols` has the SymPy symbols that any draw may use, by the
    names of the variables in which students get them.
    """
    if not re.fullmatch(r"\d\d(-[a-z0-9]+)+", id):
        raise DefinitionError(f"{id!r} must look like 02-felt-inertia")
    if level not in LEVELS:
        raise DefinitionError(f"{id} has the level {level!r}. Give one of {', '.join(LEVELS)}.")
    return lambda make: Family(id, title, level, structural, symbols or {}, make)


def load_families(folder: Path) -> list[Family]:
    """The families in a lesson's folder, in order. A lesson need not have any."""
    if not (path := folder / PROBLEMS_FILE).is_file():
        return []
    try:
        values = runpy.run_path(str(path)).values()
    except Exception as error:
        raise DefinitionError(f"{folder.name}, {path.name} does not run: {error!r}") from error
    families = [value for value in values if isinstance(value, Family)]
    ids = [one.id for one in families]
    if odd := [id for id in ids if ids.count(id) > 1 or id[:2] != folder.name[:2]]:
        raise DefinitionError(f"{odd[0]} must be unique, and begin with {folder.name[:2]}-")
    return families
