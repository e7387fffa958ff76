"""A design: any positive numbers pass if they keep every limited quantity in bounds."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypedDict, cast

import numpy as np

from cogwork.checks.authoring.definitions import Design, Limit, Number
from cogwork.checks.judging.comparing import Tolerance
from cogwork.checks.judging.findings import wrong
from cogwork.checks.kinds.number import NumberAsk, NumberKind, NumberPart
from cogwork.checks.probing.packing import rounded
from cogwork.checks.schema import Part, Question
from cogwork.checks.verdict import Status, Verdict

MAX_LISTED = 4
_MEASURES = {"peak": lambda x: np.abs(x).max(), "rms": lambda x: np.sqrt(np.mean(np.square(x)))}


class StoredLimit(TypedDict):
    """A `Limit`, with a row of `powers` and a row of `samples` for each of its terms."""

    name: str
    powers: list[list[int]]
    samples: list[list[float]]
    most: float
    measure: str
    unit: str
    hint: str


class DesignPart(Part[NumberAsk, float | list[Any]]):
    limits: list[StoredLimit]


class DesignKind(NumberKind):
    """Stored, asked and observed as a number. Only a part with limits is judged as a design."""

    definition = Design
    has_numbers = False  # The key's design is only one of many.

    def owns(self, part: Question) -> bool:
        return "limits" in part

    def complete(self, part: NumberPart, answer: Number) -> None:
        size = np.size(part["right"])
        limits = [_compile_limit(limit, size) for limit in cast(Design, answer).limits]
        cast(DesignPart, part)["limits"] = limits

    def compare(self, part: NumberPart, got: np.ndarray, tolerance: Tolerance) -> Verdict:
        verdict = _against_limits(cast(DesignPart, part), np.atleast_1d(got))
        for mistake in part["mistakes"]:
            if not verdict.passed and tolerance.agree(got, mistake["value"]):
                name, hint = mistake["name"], mistake["hint"]
                return replace(
                    verdict, message=f"{verdict.message}\n{hint}", mistake=name, hint=hint
                )
        return verdict

    def hints(self, part: NumberPart) -> Iterator[tuple[str, str]]:
        yield from super().hints(part)
        yield from ((limit["name"], limit["hint"]) for limit in cast(DesignPart, part)["limits"])


def _compile_limit(limit: Limit, size: int) -> StoredLimit:
    if limit.measure not in _MEASURES:
        raise ValueError(f"{limit.name}: measure is {limit.measure!r}; give 'peak' or 'rms'")
    if not limit.terms or any(len(powers) != size for powers in limit.terms):
        raise ValueError(f"{limit.name}: each term needs {size} powers, one for each number")
    samples = np.array(np.broadcast_arrays(*map(np.atleast_1d, limit.terms.values())), dtype=float)
    return {
        "name": limit.name,
        "powers": np.array(list(limit.terms), dtype=int).tolist(),
        "samples": rounded(samples.tolist()),
        "most": float(limit.most),
        "measure": limit.measure,
        "unit": limit.unit,
        "hint": limit.hint,
    }


def _against_limits(part: DesignPart, design: np.ndarray) -> Verdict:
    """A pass, or an account of every broken limit, named after the one that is most exceeded."""
    if not (design > 0).all():
        return wrong(part, ("not positive", "must hold only positive numbers."))
    shares = [(_value(limit, design) / limit["most"], limit) for limit in part["limits"]]
    broken = sorted((s for s in shares if not s[0] <= 1), key=lambda share: -share[0])
    if not broken:
        return Verdict(Status.PASSED)
    lines = [f"breaks {len(broken)} of the {len(shares)} limits."]
    for share, limit in broken[:MAX_LISTED]:
        most, unit = limit["most"], f" {limit['unit']}".rstrip()
        lines.append(
            f"{limit['name']}: {share * most:.4g}{unit}, over the limit of {most:g}{unit}."
        )
    if len(broken) > MAX_LISTED:
        lines.append(f"Also: {'; '.join(limit['name'] for _, limit in broken[MAX_LISTED:])}.")
    worst = broken[0][1]
    text = "\n".join([*lines, worst["hint"]]).strip()
    return replace(wrong(part, (worst["name"], text)), hint=worst["hint"])


def _value(limit: StoredLimit, design: np.ndarray) -> float:
    samples = np.prod(design ** np.array(limit["powers"]), axis=1) @ np.array(limit["samples"])
    return float(_MEASURES[limit["measure"]](samples))
