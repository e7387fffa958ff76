"""The key to one drawn answer. A class needs thousands, so it is made with no trial judging."""

from dataclasses import replace
from typing import Any

import numpy as np

from cogwork.checks.authoring.compiling import pairs_of, part_of
from cogwork.checks.authoring.definitions import Answer, Choice, Expression, Number
from cogwork.checks.judging.comparing import Tolerance
from cogwork.checks.judging.composing import flat
from cogwork.checks.kinds import kind_defined_by, kind_of
from cogwork.checks.schema import Part
from cogwork.problems.draws import Rejected

_SAME = Tolerance(1e-9)
_MARGIN = 3  # tolerances between any two answers, so that neither can be rounded to the other
_RANGE = (0.6, 2.4)


def keyed(name: str, answer: Answer, symbols: list[Any]) -> Part:
    """The answer's part of a key, without the mistakes that change nothing on this machine.

    Raises Rejected if a mistake could be taken for the right answer, or for another mistake.
    """
    kind = kind_defined_by(answer)
    if kind.name not in ("number", "expression", "choice"):
        raise ValueError(f"{name} is a {kind.name}. Ask for a number, array, expression or choice.")
    if isinstance(answer, Expression):
        # All draws share their points, so that an answer can be tried on a classmate's key.
        answer = replace(answer, ranges=dict.fromkeys(symbols, _RANGE) | dict(answer.ranges))
        ask = kind.ask(name, replace(answer, mistakes=()))
    else:
        ask = kind.ask(name, answer)
    part = part_of(name, answer, ask, answer.mistakes, _glance)
    if isinstance(answer, Choice):
        return part

    right = flat(part["right"])
    values = [flat(mistake["value"]) for mistake in part["mistakes"]]
    kept = [at for at, value in enumerate(values) if not _SAME.agree(value, right)]
    part["mistakes"] = [part["mistakes"][at] for at in kept]
    _require_apart(part)
    if isinstance(answer, Number):
        part["pairs"] = pairs_of(part, [answer.mistakes[at] for at in kept], _glance)
    return part


def _glance(part: Part, answer: Any) -> Any:
    with np.errstate(all="ignore"):
        return kind_of(part).glance(answer, part["ask"], {})


def _require_apart(part: Part) -> None:
    tolerance = part["tolerance"]
    near = Tolerance(_MARGIN * tolerance["relative"], _MARGIN * tolerance["absolute"])
    known = [("the right answer", "", flat(part["right"]))]
    known += [(repr(one["name"]), one["hint"], flat(one["value"])) for one in part["mistakes"]]
    values = np.array([value for _, _, value in known])
    slack = np.array([near.slack(value) for value in values])
    is_near = (abs(values[:, None] - values) <= slack[:, None]).all(axis=2)
    for first, second in np.argwhere(np.triu(is_near, 1)):
        (one, hint, _), (other, other_hint, _) = known[first], known[second]
        if hint != other_hint:
            raise Rejected(f"for {part['name']}, {other} collides with {one}")
