"""Compile the simpler inputs on which a wrong function is tried, with their right results."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from cogwork.checks.authoring.definitions import Function, Ladder, Rung
from cogwork.checks.judging.composing import digest, flat
from cogwork.checks.judging.shrinking import simplified
from cogwork.checks.probing.packing import pack, rounded
from cogwork.checks.schema import Part, Plain, Seen, Simplification, StoredLadder, StoredRung

SIMPLIFIED_CASES = 2
NEARLY_ZERO = 1e-12
DUST = 1e-12

Evaluate = Callable[[list[Any]], Seen]  # what the reference gives for one packed case


def ladder_of(part: Part, answer: Function, evaluate: Evaluate) -> StoredLadder:
    """The author's rungs, and the first practice cases with each argument made plain in turn."""
    rungs = answer.inputs.rungs if isinstance(answer.inputs, Ladder) else ()
    return {
        "rungs": [_stored(rung, evaluate) for rung in rungs],
        "simplifications": list(_simplifications(part, evaluate)),
    }


def _stored(rung: Rung, evaluate: Evaluate) -> StoredRung:
    # The input is made by running the very text that the student is shown.
    namespace: dict[str, Any] = {"np": np}
    try:
        exec(rung.setup, namespace)
        case = pack(eval(f"[{rung.arguments}]", namespace))
    except Exception as error:
        raise ValueError(f"the rung {rung.adds!r} does not run: {error!r}") from error
    if "value" not in (seen := evaluate(case)):
        raise ValueError(f"on the rung {rung.adds!r}, the right answer {seen['slip']['text']}")
    return {
        "adds": rung.adds,
        "setup": rung.setup,
        "arguments": rung.arguments,
        "bodies": list(rung.bodies),
        "case": case,
        "right": [_tidy(output) for output in seen["value"][0]],
    }


def _simplifications(part: Part, evaluate: Evaluate) -> Iterator[Simplification]:
    cases = part["ask"]["cases"][:SIMPLIFIED_CASES]
    for place, plain in _ways(cases[0]):
        digests = [
            _digests(evaluate(simplified(case, place, plain)), right)
            if (place, plain) in _ways(case) and not _changes_branch(case, place, plain, evaluate)
            else []
            for case, right in zip(cases, part["right"], strict=False)
        ]
        if any(any(output) for outputs in digests for output in outputs):
            yield {"place": place, "plain": plain, "digests": digests}


def _changes_branch(case: list[Any], place: list[int], plain: Plain, evaluate: Evaluate) -> bool:
    """Whether making a number plain takes the reference across a jump, as at a change of sign.

    A function that is right on the other branch tells nothing of the terms with that number.
    """
    at, number = place[0], case[place[0]]
    if isinstance(number, dict):
        return False
    if plain == "one" and number > 0:
        return False
    near, beyond = (
        flat(evaluate([*case[:at], value, *case[at + 1 :]]).get("value", []))
        for value in (NEARLY_ZERO * number, NEARLY_ZERO if plain == "one" else 0)
    )
    return near.shape != beyond.shape or not np.allclose(near, beyond, rtol=1e-4, atol=1e-6)


def _ways(case: list[Any]) -> list[tuple[list[int], Plain]]:
    """Where the packed arguments hold numbers, and what those may be set to."""
    ways: list[tuple[list[int], Plain]] = []
    for at, argument in enumerate(case):
        match argument:
            case {"tuple": members}:
                ways += [([at, *place], plain) for place, plain in _ways(members)]
            case {"array": values} if np.ndim(values) > 1:
                is_square = np.shape(values)[-1] == np.shape(values)[-2]
                ways += [([at], "zero"), ([at], "identity" if is_square else "one")]
            case {"array": _} | int() | float() if not isinstance(argument, bool):
                ways += [([at], "zero"), ([at], "one")]
    return ways


def _digests(seen: Seen, usual: list[Any]) -> list[list[float]]:
    """A digest of each output, or nothing where the reference fails or changes its shape."""
    outputs = seen["value"][0] if "value" in seen else []
    if [np.shape(output) for output in outputs] != [np.shape(output) for output in usual]:
        return []
    return [_tidy(digest(np.ravel(output))) for output in outputs]


def _tidy(values: Any) -> Any:
    """Without the dust that rounding leaves for a zero, which differs between machines."""
    return rounded(np.where(np.abs(values) < DUST, 0.0, values).tolist())
