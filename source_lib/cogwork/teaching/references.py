"""Define an answer by one reference that can make each of its slips."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from cogwork.checks import slips
from cogwork.checks.authoring.slipping import Made

NO_SLIP = Made()


def with_slips(reference: Callable[[Made], Any], hints: Mapping[str, str]) -> dict[str, Any]:
    """What `slips` returns, as the keywords of an answer: `Number(**with_slips(…), unit="kg")`."""
    right, mistakes = slips(reference, hints)
    return {"right": right, "mistakes": mistakes}


def function_with_slips(function: Callable[..., Any], hints: Mapping[str, str]) -> dict[str, Any]:
    """The same for a `Function`, whose reference takes `made` after the student's arguments."""
    return with_slips(lambda made: partial(function, made=made), hints)
