"""Whether wrong answers are right for another seat, by more than chance.

Among hundreds of seats, one wrong number often fits someone. So each fit is given the chance that
an honest mistake would come as close, and a seat is reported only if its fits together would
hardly ever arise in a whole class.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import comb
from typing import Any

import numpy as np

from cogwork.checks.judging.comparing import ROUNDING_NOISE
from cogwork.checks.schema import ExerciseKey, Part

# How many honest students of a class may be reported, on average, if all of them go wrong.
_FALSE_REPORTS = 0.2
_LEAST_CLASS = 50  # A smaller class is held to the standard of one this size.
# How crowded answers are about a value is told by the seats within this share of it.
_NEARBY = 0.25
# Answers come from short lists of givens, so an exact match is never taken for rarer than this in
# a class too small to show how rare it is.
_UNMEASURED = 2e-3
_SAMPLE = 300  # the seats that are compared with all others, to see how often two agree
_FLUKES = 3  # pairs of seats that may agree without showing that a problem's parts go together
_PARTLY = 10  # how much less a fit tells if it leaves some of a problem's wrong answers out
_EXACT = 1e-9


@dataclass(frozen=True)
class Fit:
    """Another seat, and the names of the answers that are right for it, by exercise."""

    seat: int
    answers: Mapping[str, list[str]]


class Keys:
    """Every seat's right answers as arrays. `seats` has each seat's keys, by exercise."""

    def __init__(self, seats: Sequence[Mapping[str, ExerciseKey]]) -> None:
        self._count = len(seats)
        self._problems = {name: _Problem([seat[name] for seat in seats]) for name in seats[0]}

    def fits(self, seat: int, seen: Mapping[str, Any]) -> list[Fit]:
        """The other seats that a student's work fits. `seen` has the probe's list by exercise."""
        weighed = {
            exercise: self._problems[exercise].weigh(seat, wrong)
            for exercise in seen
            if (wrong := unexplained(self._problems[exercise].keys[seat], seen[exercise]))
        }
        limit, found = _FALSE_REPORTS / max(self._count, _LEAST_CLASS) ** 2, []
        while weighed:
            chances = np.sort([chance for chance, _ in weighed.values()], axis=0)
            # Any few of the wrong problems might have been the ones to fit.
            ways = [[float(comb(len(weighed), few + 1))] for few in range(len(weighed))]
            together = np.where(chances < 1, chances.cumprod(axis=0) * ways, 1).min(axis=0)
            if together[other := int(together.argmin())] > limit:
                break
            answers = {
                exercise: names
                for exercise, (_, fitting) in weighed.items()
                if (names := [name for name, seats in fitting.items() if seats[other]])
            }
            found.append(Fit(other, answers))
            weighed = {name: each for name, each in weighed.items() if name not in answers}
        return found


def unexplained(key: ExerciseKey, seen: Any) -> dict[str, np.ndarray]:
    """By name, the numbers and formulas that are neither right nor one of this key's mistakes."""
    found = {}
    for part, one in zip(key["parts"], seen if isinstance(seen, list) else (), strict=False):
        try:
            got = np.array(one["value"], dtype=float).ravel()
        except (ArithmeticError, LookupError, TypeError, ValueError):
            continue  # The student's process sent it, so it may be anything.
        if part["kind"] == "choice" or not got.size or not np.isfinite(got).all():
            continue
        own = _Answers(part, [part["right"], *(known["value"] for known in part["mistakes"])])
        if (own.gaps(got) > own.relative).all():
            found[part["name"]] = got
    return found


class _Answers:
    """Several values of one variable. A value's size may vary with the machine."""

    def __init__(self, part: Part, values: Sequence[Any]) -> None:
        self.relative = max(part["tolerance"]["relative"], _EXACT)
        self.rows = [np.array(value, dtype=float).ravel() for value in values]
        self._tables = {}
        for size in {row.size for row in self.rows}:
            table = np.array([r if r.size == size else np.full(size, np.nan) for r in self.rows])
            largest = np.abs(table).max(axis=1, keepdims=True)
            zero = ROUNDING_NOISE * np.where(largest > 0, largest, 1)
            floor = np.maximum(zero, part["tolerance"]["absolute"]) / self.relative
            self._tables[size] = table, np.abs(table) + floor

    def gaps(self, got: np.ndarray) -> np.ndarray:
        """How far `got` is from each value, as a share of it, at the entry that is furthest."""
        if got.size not in self._tables:
            return np.full(len(self.rows), np.inf)
        table, sizes = self._tables[got.size]
        with np.errstate(over="ignore"):
            return np.nan_to_num((np.abs(table - got) / sizes).max(axis=1), nan=np.inf)


class _Problem:
    """One problem's keys, by seat."""

    def __init__(self, keys: Sequence[ExerciseKey]) -> None:
        self.keys = keys
        self._kinds = {part["name"]: part["kind"] for part in keys[0]["parts"]}
        self._answers, self._agreement = cache(self._read_answers), cache(self._count_agreement)

    def weigh(
        self, seat: int, wrong: Mapping[str, np.ndarray]
    ) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """For each seat, the chance of fitting it so well; and for each answer, whom it fits."""
        count = len(self.keys)
        chances, finest, fitting = np.ones(count), np.ones(count), {}
        nearby = {}
        rarest = min(_UNMEASURED, 2 / count**2)
        for name, got in wrong.items():
            answers = self._answers(name)
            gaps, widest = answers.gaps(got), 2 * answers.relative
            fitting[name] = fits = (gaps <= answers.relative) & (np.arange(count) != seat)
            widths = np.clip(2 * np.minimum(gaps, widest), min(_last_place(got), widest), widest)
            # The entries of an array are seldom all free of one another.
            free = min(2, len(set(np.abs(got)) - {0})) if self._kinds[name] == "number" else 1
            nearby[name] = (gaps <= _NEARBY) | fits
            alone = nearby[name].mean() * (widths / (2 * _NEARBY)) ** free
            alone = np.maximum(alone, max(rarest**free, self._agreement((name,))[1]))
            chances[fits] *= alone[fits]
            finest[fits] = np.minimum(finest, widths / widest)[fits]
        # One part may follow from another, and then a single mistake makes both fit.
        fitted = np.sum([*fitting.values()], axis=0)
        for other in np.flatnonzero(fitted > 1):
            names = tuple(name for name in wrong if fitting[name][other])
            near = np.array([nearby[name] for name in names])
            crowding = max(1, near.all(axis=0).mean() / near.mean(axis=1).prod())
            close, exact = self._agreement(names)
            chances[other] = max(chances[other] * crowding, close * finest[other], exact)
        # A copy seldom fits in some of its wrong parts and not in the rest, and chance often does.
        chances[fitted < len(wrong)] *= _PARTLY * len(wrong)
        return np.minimum(chances, 1), fitting

    def _read_answers(self, name: str) -> _Answers:
        parts = [part for key in self.keys for part in key["parts"] if part["name"] == name]
        return _Answers(parts[0], [part["right"] for part in parts])

    def _count_agreement(self, names: tuple[str, ...]) -> tuple[float, float]:
        """The share of pairs of seats that agree on these answers: within tolerance; exactly."""
        tables, count = [self._answers(name) for name in names], len(self.keys)
        sample, close, exact = range(min(count, _SAMPLE)), 0, 0
        for seat in sample:
            gaps = np.array([table.gaps(table.rows[seat])[seat + 1 :] for table in tables])
            close += (gaps <= [[table.relative] for table in tables]).all(axis=0).sum()
            exact += (gaps <= _EXACT).all(axis=0).sum()
        pairs = max(1, sum(count - seat - 1 for seat in sample))
        return max(0, close - _FLUKES) / pairs, exact / pairs


def _last_place(got: np.ndarray) -> float:
    """The share of a value that rounding to the figures which it shows could hide.

    >>> [round(_last_place(np.array([value])), 6) for value in (0.25, 1250.0, 1 / 3)]
    [0.04, 0.008, 0.0]
    """
    if not (largest := np.abs(got).max()):
        return 1.0
    mantissa = f"{largest:.11e}".partition("e")[0]
    return float(10.0 ** (2 - len(mantissa.rstrip("0"))) / float(mantissa))
