"""Draw seats from the instructor's secret, on every core."""

import hmac
import os
import secrets
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context

import psutil

from cogwork.checks.authoring.compiling import DefinitionError
from cogwork.checks.schema import Posed
from cogwork.course.errors import CourseError
from cogwork.course.files import drafting
from cogwork.course.layout import Course
from cogwork.course.sets.choosing import families_of
from cogwork.course.sets.store import ProblemSet, seat_file, write_seat
from cogwork.problems.families import Family
from cogwork.problems.posing import pose

SECRET_FILE = "secret.txt"

_WORTH_A_POOL = 200  # problems; fewer are drawn before its processes would have started


def secret_of(course: Course) -> bytes:
    """The course's secret, made on first use. Only new seats need it."""
    path = course.assigned / SECRET_FILE
    if not path.exists():
        with drafting(path) as draft:
            draft.touch(mode=0o600)
            draft.write_text(f"{secrets.token_hex(32)}\n", encoding="ascii")
    if not (secret := path.read_bytes().strip()):
        raise CourseError(f"{path} is empty. Restore it, or delete it and a new one is made.")
    return secret


def draw_seats(
    course: Course, problem_set: ProblemSet, seats: range, progress: Callable[[int, int], None]
) -> None:
    """Draw and store these seats. Any that an interrupted run has left are kept."""
    waiting = [seat for seat in seats if not _is_drawn(problem_set, seat)]
    if not waiting:
        return
    wanted = tuple(item.family for item in problem_set.items)
    _families.cache_clear()
    _families(course, wanted)
    draw = partial(_draw_seat, course, secret_of(course), problem_set.name, wanted)
    first = problem_set.problems(0) if waiting[0] else None
    progress(0, len(waiting))
    drawn = _each(draw, waiting, len(waiting) * len(wanted) >= _WORTH_A_POOL)
    for done, (seat, problems) in enumerate(zip(waiting, drawn, strict=True), 1):
        first = first or problems
        _require_alike(problem_set, first, problems)
        write_seat(problem_set.folder, seat, problems)
        progress(done, len(waiting))


def _is_drawn(problem_set: ProblemSet, seat: int) -> bool:
    try:
        return seat_file(problem_set.folder, seat).exists() and bool(problem_set.problems(seat))
    except CourseError:
        return False


def _each(
    draw: Callable[[int], list[Posed]], seats: list[int], in_pool: bool
) -> Iterator[list[Posed]]:
    if not in_pool or _cores() == 1:
        yield from map(draw, seats)
        return
    # Ctrl+C reaches every process, and only this one should answer it.
    deaf = (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(_cores(), get_context("spawn"), signal.signal, deaf)
    try:
        yield from pool.map(draw, seats)
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    process = psutil.Process()
    usable = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count()
    return min(usable or 1, 8)


@cache
def _families(course: Course, wanted: tuple[str, ...]) -> list[Family]:
    lessons = [name for name in course.master_names() if name[:2] in {id[:2] for id in wanted}]
    known = {family.id: family for family in families_of(course, lessons)}
    if gone := [id for id in wanted if id not in known]:
        raise CourseError(
            f"New seats cannot be drawn: the family {gone[0]} is no longer in solutions/. "
            "Put it back, or give the new students a set of another name."
        )
    return [known[id] for id in wanted]


def _draw_seat(
    course: Course, secret: bytes, name: str, wanted: tuple[str, ...], seat: int
) -> list[Posed]:
    try:
        return [
            pose(family, list(hmac.digest(secret, f"{name}/{seat}/{family.id}".encode(), "sha256")))
            for family in _families(course, wanted)
        ]
    except DefinitionError as error:
        raise CourseError(f"Nothing was assigned: {error}") from None


def _require_alike(problem_set: ProblemSet, first: Sequence[Posed], other: Sequence[Posed]) -> None:
    """The class has one notebook, so every seat must fit its answer cells and symbols."""

    def form(posed: Posed) -> tuple[list[str], list[str]]:
        return [part["name"] for part in posed["key"]["parts"]], posed["symbols"]

    for one, another in zip(first, other, strict=True):
        if form(one) != form(another):
            raise CourseError(
                f"New seats cannot be drawn: {one['family']} now has other answers or symbols than "
                f"in {seat_file(problem_set.folder, 0)}. Make the family give the same names in "
                "every draw, or assign a set of another name."
            )
