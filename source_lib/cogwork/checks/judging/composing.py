"""Explain an answer by two slips at once, if just one pair of slips gives its value."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from cogwork.checks.judging.comparing import Tolerance
from cogwork.checks.judging.inference import FACTORS, SIGN
from cogwork.checks.schema import KnownMistake, Part, Seen
from cogwork.checks.verdict import Status, Verdict

DIGEST_SIZE = 6
MAX_CHANCE = 0.01
_NEIGHBOURHOOD = 0.1  # of a number's size, on either side of it
EXACT = Tolerance(1e-6)


def flat(value: Any) -> np.ndarray:
    """Nested lists of numbers, of any shapes, as one vector."""
    try:
        return np.ravel(np.array(value, dtype=float))
    except ValueError:
        return np.concatenate([flat(item) for item in value])


def digest(values: np.ndarray) -> np.ndarray:
    """A few numbers that stand for a long vector, so that a key can hold one for every pair."""
    if values.size <= DIGEST_SIZE:
        return values
    turns = np.outer(np.sqrt(np.arange(2, DIGEST_SIZE + 2) + 0.5), np.arange(values.size))
    return np.cos(turns) @ values


def two_slips(part: Part, value: Any) -> Verdict | None:
    """The verdict that names both slips, if the evidence singles them out."""
    got, mistakes = flat(value), part["mistakes"]
    if not got.any() or got.size != flat(part["right"]).size:
        return None
    short = digest(got)
    for tolerance in _tolerances(got, rounded_to=3):
        pairs = [p["of"] for p in part.get("pairs", ()) if tolerance.agree(short, p["digest"])]
        if len(pairs) == 1 and _chance_of_a_pair(part, short, tolerance) < MAX_CHANCE:
            return both(part, *(mistakes[index] for index in pairs[0]))
    if _is_coincidence(got, flat(part["right"])):
        return None
    for tolerance in _tolerances(got, rounded_to=4):
        found = {
            (first["name"], second["name"]): (first, second)
            for first, second, values in _guesses(part)
            if tolerance.agree(got, values)
        }
        if len(found) == 1:
            return both(part, *found.popitem()[1])
    return None


def both(part: Part, first: KnownMistake, second: KnownMistake) -> Verdict:
    """The verdict on two slips. It counts as the first in the class report."""
    message = f"`{part['name']}` has two slips.\n1. {first['hint']}\n2. {second['hint']}"
    return Verdict(Status.WRONG, message, first["name"], first["hint"], "", part["name"], 2)


def _chance_of_a_pair(part: Part, got: np.ndarray, tolerance: Tolerance) -> float:
    """How often a number near this one, and rounded as it is, would fit some pair by luck."""
    near = sum(Tolerance(_NEIGHBOURHOOD).agree(pair["digest"], got) for pair in part["pairs"])
    return near * tolerance.absolute / (_NEIGHBOURHOOD * abs(got).max())


def _is_coincidence(got: np.ndarray, right: np.ndarray) -> bool:
    """Among round numbers, or with a slipped decimal point, some pair of slips always fits."""
    if got.size > 1:
        return False
    decades = np.log10(abs(got / right))
    return is_round(got) or bool(abs(decades - decades.round()) < 1e-4)


def is_round(values: np.ndarray) -> bool:
    """Zero, or one round number, is too easily reached by chance."""
    return not values.any() or (
        values.size == 1 and EXACT.agree(values[0], float(f"{values[0]:.3g}"))
    )


def typed_to(number: float, at_least: int) -> Tolerance:
    """What may have been rounded to `number`, if it was typed with `at_least` so many figures.

    >>> typed_to(2.89, 3).agree(2.89, 2.894), typed_to(2.9, 3).agree(2.9, 2.894)
    (True, False)
    """
    figures = next((f for f in range(1, 7) if float(f"{number:.{f}g}") == number), 0)
    if figures < at_least:
        return EXACT
    return Tolerance(0, 0.51 * 10 ** (np.floor(np.log10(abs(number))) + 1 - figures))


def is_firm(part: Part, seen: Seen, verdict: Verdict) -> bool:
    """False if one number was explained by known mistakes that give only something near it."""
    if not isinstance(got := seen.get("value"), float):
        return True
    if verdict.slips > 1:
        return typed_to(got, 1) is EXACT
    known = [one for one in part["mistakes"] if verdict.message == one["hint"]]
    return not known or any(typed_to(got, 1).agree(got, one["value"]) for one in known)


def needs_working(part: Part, seen: Seen, verdict: Verdict) -> bool:
    """Whether a known mistake was named on one round number, which other slips may give too."""
    if not isinstance(got := seen.get("value"), float) or not verdict.hint:
        return False
    is_sign_alone = Tolerance(**part["tolerance"]).agree(-got, part["right"])
    return is_round(flat(got)) and not is_sign_alone


def _tolerances(got: np.ndarray, rounded_to: int) -> Iterator[Tolerance]:
    """An exact match, and then, for a number typed with enough figures, a match to all of them."""
    yield EXACT
    if got.size == 1:
        yield typed_to(got[0], rounded_to)


def _guesses(part: Part) -> Iterator[tuple[KnownMistake, KnownMistake, np.ndarray]]:
    """Slips in different terms add, those in different factors multiply, and any loses a sign."""
    right = flat(part["right"])
    known = [(one, flat(one["value"])) for one in part["mistakes"]]
    known = [(one, values) for one, values in known if values.size == right.size and values.any()]
    # One number is too little evidence: many other slips give the same one.
    for (first, one), (second, other) in combinations(known if right.size > 1 else [], 2):
        if first["hint"] != second["hint"] and not EXACT.agree(one + other, 2 * right):
            yield first, second, one + other - right
            yield first, second, np.divide(one * other, right, where=right != 0, out=one + other)
    has_sign_slip = any(EXACT.agree(-values, right) for _, values in known)
    general = {} if has_sign_slip else {-1.0: SIGN}
    general |= {f**p: finding for f, finding in FACTORS.items() for p in (1, -1) if f != 2}
    for mistake, values in known:
        for factor, (name, text) in general.items():
            also: KnownMistake = {"name": name, "hint": f"With that mended, it {text}", "value": 0}
            yield mistake, also, factor * values
