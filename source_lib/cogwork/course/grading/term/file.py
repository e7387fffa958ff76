"""term.toml in the grading folder: its starter, and its rules."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.files import decode, replace_file
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Person
from cogwork.course.grading.term.reading import Slips, read_rules
from cogwork.course.grading.term.rules import Rules
from cogwork.course.layout import Course
from cogwork.course.sets import store
from cogwork.course.terminal import counted, short

RULES_FILE = "term.toml"
MAX_BYTES, MAX_SLIPS = 1_000_000, 30

_NOT_EXPORTED = (
    "Every grade and mark is saved, but no export was rewritten. Mend the file, and run "
    "`cogwork export`."
)


def load_rules(out: Path, graded: Mapping[str, Lesson], people: Iterable[Person]) -> Rules:
    """The folder's rules. If it has no file of them, it gets a starter that sets none."""
    path = out / RULES_FILE
    if not path.exists() and not path.is_symlink():
        replace_file(path, Path(__file__).with_name("starter.toml").read_bytes())
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{short(path)} is over 1 MB, the limit for rules. {_NOT_EXPORTED}")
    try:
        return read_rules(decode(path.read_bytes())[0], graded, _in_course(out), people)
    except Slips as slips:
        heading = f"{short(path)} has {counted(len(slips.told), 'slip')}."
        more = ["The rest are not shown."] * (len(slips.told) > MAX_SLIPS)
        told = (heading, *slips.told[:MAX_SLIPS], *more, _NOT_EXPORTED)
        raise CourseError("\n".join(told)) from None


@contextmanager
def taking_effect(out: Path, rules: Rules) -> Iterator[bool]:
    """Yield whether any export may have been written under other rules. Rewrite them all if so."""
    stamp, now = out / f".{RULES_FILE}.sha256", b""
    if rules != Rules():
        now = hashlib.sha256((out / RULES_FILE).read_bytes()).hexdigest().encode()
    are_new = now != (stamp.read_bytes() if stamp.exists() else b"")
    if are_new:
        replace_file(stamp, b"unfinished")
    yield are_new
    if are_new:
        replace_file(stamp, now)


def misplaced(out: Path) -> list[str]:
    """Notes on files that were probably meant to be the rules."""
    strays = (out / f"{RULES_FILE}.txt", out / "term.txt", out.parent / RULES_FILE)
    return [
        f"{short(stray)} is not read. The term's rules are those in {short(out / RULES_FILE)}."
        for stray in strays
        if stray.is_file()
    ]


def _in_course(out: Path) -> set[str]:
    """The lessons and problem sets of the course around the folder, or else the current one."""
    for start in (out.parent, Path.cwd()):
        with suppress(CourseError):
            course = Course.find(start)
            return {*course.lesson_names(), *store.names(course)}
    return set()
