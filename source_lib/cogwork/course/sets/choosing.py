"""Which families a set is drawn from."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from cogwork.checks.authoring.compiling import DefinitionError
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course
from cogwork.course.sets.store import Item
from cogwork.problems.families import LEVELS, PROBLEMS_FILE, Family, load_families

USUAL_COUNT = 5


def families_of(course: Course, lessons: Iterable[str]) -> list[Family]:
    """The families of these lessons, in order."""
    try:
        return [family for name in lessons for family in load_families(course.solutions / name)]
    except DefinitionError as error:
        raise CourseError(str(error)) from None


def read_picks(picks: Iterable[str], known: Sequence[str]) -> dict[str, float | None]:
    """Each FAMILY or FAMILY=POINTS, by the id of a `known` family. Its number may be left out.

    >>> read_picks(["hoist=2.5", "02-fan"], ["02-fan", "03-hoist"])
    {'03-hoist': 2.5, '02-fan': None}
    """
    picked: dict[str, float | None] = {}
    for pick in picks:
        name, equals, points = (text.strip() for text in pick.partition("="))
        fits = [id for id in known if name.lower() in (id, id[3:])]
        if len(fits) != 1:
            raise CourseError(
                f"--pick {name} must name one family. Choose from: {', '.join(fits or known)}."
            )
        if fits[0] in picked:
            raise CourseError(
                f"{fits[0]} is picked twice. A family cannot repeat in a set, since its answers "
                "would have the same names. Pick it once."
            )
        picked[fits[0]] = _points(pick, points) if equals else None
    return picked


def _points(pick: str, text: str) -> float:
    try:
        points = float(text)
    except ValueError:
        points = math.nan
    if not 0 < points < math.inf:
        raise CourseError(f"--pick {pick} needs points above zero, such as =3 or =2.5.")
    return int(points) if points.is_integer() else points


def choose(families: Sequence[Family], count: int | None, picks: Iterable[str]) -> list[Item]:
    """The picked families in their order, then others until there are `count`."""
    if not families:
        raise CourseError(
            f"Those lessons have no problem families: none has a {PROBLEMS_FILE} in solutions/. "
            "`cogwork assign --list` shows the lessons that have."
        )
    known = {family.id: family for family in families}
    picked = read_picks(picks, list(known))
    count = count or len(picked) or min(USUAL_COUNT, len(families))
    if count > len(families):
        raise CourseError(
            f"You asked for {count} problems, and those lessons have {len(families)} families. "
            "A family cannot repeat in a set, since its answers would have the same names. "
            "Ask for fewer, or name more lessons."
        )
    if count < len(picked):
        raise CourseError(f"You picked {len(picked)} families for {count} problems. Drop a flag.")
    chosen = [known[id] for id in picked]
    while len(chosen) < count:
        chosen.append(_most_unlike(chosen, families))
    added = sorted(chosen[len(picked) :], key=lambda one: (one.id[:2], LEVELS.index(one.level)))
    ordered = [*chosen[: len(picked)], *added]
    return [Item(family.id, picked.get(family.id) or family.points) for family in ordered]


def _most_unlike(chosen: Sequence[Family], families: Sequence[Family]) -> Family:
    """One of the least used lesson; then a structural one; then one of the least used level."""
    lessons = Counter(int(family.id[:2]) for family in chosen)
    levels = Counter(family.level for family in chosen)

    def likeness(family: Family) -> tuple[float, ...]:
        lesson = int(family.id[:2])
        gap = min((abs(lesson - other) for other in lessons), default=0)
        return lessons[lesson], not family.structural, levels[family.level], -gap

    return min((family for family in families if family not in chosen), key=likeness)
