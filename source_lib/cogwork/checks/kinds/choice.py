"""One or several letters among some options."""

import re
from typing import Any, TypedDict

from cogwork.checks.authoring.definitions import Choice
from cogwork.checks.judging.findings import hinted, known, wrong
from cogwork.checks.kinds.base import Kind, Namespace
from cogwork.checks.probing.reading import Slip, Untried
from cogwork.checks.schema import Part, Seen
from cogwork.checks.verdict import Verdict


class ChoiceAsk(TypedDict):
    options: str


ChoicePart = Part[ChoiceAsk, str]


class ChoiceKind(Kind[Choice, ChoiceAsk, ChoicePart, Seen]):
    name = "choice"
    definition = Choice
    form_fields = ("options",)

    def ask(self, name: str, answer: Choice) -> ChoiceAsk:
        return {"options": answer.options}

    def complete(self, part: ChoicePart, answer: Choice) -> None:
        covered = set(part["right"]) | {mistake["value"] for mistake in part["mistakes"]}
        if unhinted := sorted(set(answer.options) - covered):
            raise ValueError(f"option {unhinted[0]!r} is wrong, and has no hint")

    def observe(self, answer: Any, ask: ChoiceAsk, namespace: Namespace) -> Seen:
        return {"value": read_choice(answer, ask["options"])}

    def judge(self, part: ChoicePart, seen: Seen) -> Verdict:
        got, right = seen["value"], part["right"]
        if len(right) == 1 and len(got) > 1:
            raise Slip("several options", "must be just one of the options.")
        if verdict := known(part, lambda value: got == value):
            return verdict
        for mistake in part["mistakes"]:
            if mistake["value"] in set(got) - set(right):
                return hinted(part, mistake)
        return wrong(part, ("incomplete", "holds only true options, but not all of them."))


def read_choice(value: Any, options: str) -> str:
    """The chosen letters, in order.

    >>> read_choice("(C) and a", "abcd"), read_choice(["b"], "abcd")
    ('ac', 'b')
    """
    if value is ...:
        raise Untried
    items = value if isinstance(value, list | tuple | set | frozenset) else [value]
    if all(isinstance(item, str) for item in items):
        letters = set(re.sub(r"\band\b|[\s,;.()&+]", "", " ".join(items).lower()))
        if letters and letters <= set(options):
            return "".join(sorted(letters))
    listed = ", ".join(f'`"{option}"`' for option in options)
    raise Slip("not an option", f"must be chosen from {listed}, with the quotes.")
