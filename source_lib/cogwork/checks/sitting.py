"""What the checks have found since Python started."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cogwork.checks.schema import Seat
from cogwork.checks.verdict import Status


@dataclass(frozen=True)
class Checked:
    """How a check ended. `answers` has each variable's value then, and the cell that had set it."""

    status: Status
    answers: Mapping[str, tuple[Any, str | None]]


last_checks: dict[str, Checked] = {}  # by exercise
own_problems: dict[str, Seat] = {}  # by the number of each set that the student has signed in to
