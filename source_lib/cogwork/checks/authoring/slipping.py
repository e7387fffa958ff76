"""Known mistakes that come from one reference, and so can be made two at a time."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from cogwork.checks.authoring.definitions import Mistake

_AT = " @ "


class Made(frozenset[str]):
    """The names of the slips that a reference is to make: none, one or two."""

    def pick(self, options: Mapping[str, Any], right: Any) -> Any:
        """The option of a slip that is being made, or else `right`."""
        return next((option for name, option in options.items() if name in self), right)

    def at(self, place: str) -> "Made":
        """The slips to make in one place: those named "slip @ place", and those with no place.

        >>> Made(["lost sign @ inward"]).at("inward") == {"lost sign"}
        True
        """
        return Made(slip.removesuffix(_AT + place) for slip in self)


@dataclass(frozen=True)
class Slipped(Mistake):
    """A mistake that its `reference` can make together with another."""

    reference: Callable[[Made], Any]
    slip: str  # its name, with any place


def slips(reference: Callable[[Made], Any], hints: Mapping[str, str]) -> tuple[Any, list[Mistake]]:
    """The right answer, and a mistake for each hint, from a reference that can make slips.

    `reference(made)` returns the answer with the slips named in `made`. Ask `"name" in made`, or
    use `made.pick({"name": wrong}, right)`. An answer with any two of them is told of both. One
    mistake that can be made in several places is listed for each as "name @ place".

    >>> def felt(made):
    ...     return made.pick({"rotor left out": 0}, 1) + 32 / made.pick({"n for n²": 4}, 4**2)
    >>> right, mistakes = slips(felt, {"n for n²": "Square it.", "rotor left out": "Add it."})
    >>> right, [mistake.answer for mistake in mistakes]
    (3.0, [9.0, 2.0])
    """
    known = [
        Slipped(slip.partition(_AT)[0], reference(Made([slip])), hint, reference, slip)
        for slip, hint in hints.items()
    ]
    return reference(Made()), [*known]
