"""What a student calls in a set of problems that are their own."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from cogwork.checks.keys import SEATS_FILE, BadKey
from cogwork.checks.notebook import SIGN_IN_FIRST, NotPassed, key_files, show, show_markdown
from cogwork.checks.posed import statement
from cogwork.checks.schema import Seat
from cogwork.checks.seating import NoSeat, read_seat
from cogwork.checks.sitting import last_checks, own_problems
from cogwork.checks.verdict import card, markup


def sign_in(number: str, student_id: str, late_code: str = "") -> None:
    """Find your own problems in the set of this number, such as "50", or say why there are none.

    `late_code` is for a student who joined the class after the set was handed out.
    """
    if _is_grading():
        return
    number, student_id = str(number), "" if student_id is ... else str(student_id).strip()
    earlier = own_problems.pop(number, {})
    paths = _seat_files(number, sys._getframe(1).f_globals)
    try:
        seat = own_problems[number] = find_seat(paths, number, student_id, str(late_code))
    except (NoSeat, BadKey) as error:
        raise NotPassed(str(error)) from None
    for exercise in seat if seat != earlier else ():
        last_checks.pop(exercise, None)
    count = "Your problem is" if len(seat) == 1 else f"Your {len(seat)} problems are"
    hello, text = (
        f"Hello, {student_id}.",
        f"{count} below. To show all, choose Run > Run All Cells.",
    )
    show(f"{hello} {text}", card(markup(hello), markup(text)))


def show_problem(exercise: str) -> None:
    """Show your own prompt and schematic for an exercise. `sign_in` must have been run."""
    if _is_grading():
        return
    if (seat := own_problems.get(str(exercise)[:2])) is None:
        raise NotPassed(SIGN_IN_FIRST)
    if exercise not in seat:
        raise NotPassed(f"This set has no exercise {exercise!r}. It has {', '.join(seat)}.")
    show_markdown(statement(seat[exercise]["prompt"], seat[exercise]["figure"]))


def find_seat(paths: Iterable[Path], number: str, student_id: str, late_code: str) -> Seat:
    """The student's problems, from the first file that has them. Raises NoSeat or BadKey."""
    unknown, trouble = None, f"no {SEATS_FILE} is here"
    for path in paths:
        try:
            return read_seat(path, number, student_id, late_code)
        except NoSeat as error:
            unknown = error
        except BadKey as error:
            trouble = str(error)
    raise unknown or BadKey(
        f"Cannot find your problems: {trouble}. Keep the notebook in its own folder. If that file "
        "is lost or damaged, delete it and `cogwork lab` will restore it. "
        "On a hub, fetch it with `--replace`, or follow your link again."
    )


def _seat_files(number: str, namespace: Mapping[str, Any]) -> Iterator[Path]:
    for path in key_files(number, namespace, [SEATS_FILE]):
        yield path
        # A later zip may list more students. It reaches lessons/, and never replaces this copy.
        folder = path.resolve().parent
        if (newer := folder.parent.parent / "lessons" / folder.name / SEATS_FILE).is_file():
            yield newer


def _is_grading() -> bool:
    """The grader takes a student's problems from the roster, whatever id the notebook has."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    return bool(os.environ.get("NBGRADER_EXECUTION") or getattr(shell, "is_grading", False))
