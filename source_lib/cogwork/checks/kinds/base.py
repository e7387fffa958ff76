"""What a kind of answer must be able to do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from cogwork.checks.authoring.definitions import Answer
from cogwork.checks.judging.comparing import ROUNDING_NOISE
from cogwork.checks.judging.composing import EXACT, flat
from cogwork.checks.probing.reading import Slip
from cogwork.checks.schema import Ask, FormPart, Part, Question, Seen
from cogwork.checks.verdict import Verdict

Definition = TypeVar("Definition", bound=Answer)
OwnPart = TypeVar("OwnPart", bound=Part)
OwnSeen = TypeVar("OwnSeen", bound=Seen)
Namespace = Mapping[str, Any]


class Kind(ABC, Generic[Definition, Ask, OwnPart, OwnSeen]):
    """One kind of answer, from its definition to its verdict.

    Only `observe` and `suspect` touch the student's objects, and they are given no right answer.
    A kind that needs SymPy imports it inside the method, since that takes most of a second.
    """

    name: str  # as keys store it
    definition: type[Definition]
    has_numbers = False  # whether a value, and the key's right one, are nested lists of numbers
    form_fields: tuple[str, ...] = ()  # the fields of `ask` that are safe to hand out for credit

    def owns(self, part: Question) -> bool:
        """Whether a question, or a part of a key, is of this kind."""
        return part["kind"] == self.name

    # Compiling

    @abstractmethod
    def ask(self, name: str, answer: Definition) -> Ask:
        """What is needed to evaluate the variable `name`."""

    def ask_unseen(self, name: str, answer: Definition) -> Ask | None:
        """The same for the hidden test, if this kind has one."""
        return None

    def ask_author(self, ask: Ask) -> Ask:
        """`ask` without the rules that bind only students."""
        return ask

    def complete(self, part: OwnPart, answer: Definition) -> None:
        """Add this kind's own fields to a part. Raise ValueError for a faulty definition."""

    # Probing

    def disclose(self, ask: Ask) -> Ask | None:
        """As much of `ask` as the student's process may know."""
        return ask

    @abstractmethod
    def observe(self, answer: Any, ask: Ask, namespace: Namespace) -> OwnSeen:
        """The student's answer as plain data. Raise `Slip` or `Untried` if it has no value."""

    def suspect(self, answer: Any, ask: Ask) -> Slip | None:
        """A slip that would explain the answer, should it prove wrong."""
        return None

    # Judging

    @abstractmethod
    def judge(self, part: OwnPart, seen: OwnSeen) -> Verdict:
        """The verdict on a value. May raise `Slip`, or any ordinary error if `seen` is junk."""

    # Searching

    def glance(self, answer: Any, ask: Ask, namespace: Namespace) -> OwnSeen:
        """As much of `observe` as tells a right answer from a wrong one, as quickly as may be."""
        return self.observe(answer, ask, namespace)

    def narrowed(self, part: OwnPart, value: Any) -> tuple[OwnPart, Any, list[str]]:
        """The least of the part that shows `value` wrong, the value there, and outputs right."""
        return part, value, []

    def fitting(self, part: OwnPart, seen: OwnSeen, names: Sequence[str]) -> Sequence[str]:
        """Those of the notebook's names that could have a place in the answer."""
        return names

    def likeness(self, part: OwnPart, value: Any) -> set[Any]:
        """The ways, hard to meet by chance, in which a value is like the right one."""
        if not self.has_numbers:
            return set()
        got, right = flat(value), flat(part["right"])
        if got.shape != right.shape:
            return set()
        return set(np.flatnonzero(EXACT.entries(got, right) & (abs(right) > ROUNDING_NOISE)))

    # For credit

    def shape(self, part: OwnPart) -> list[Any] | None:
        """The shape that a form key asks of the answer, if any."""
        return None

    def judge_form(self, part: FormPart[Ask], seen: OwnSeen) -> str:
        """Raise `Slip` if the answer is ill formed. Return a note on how it is read, or ""."""
        return ""

    # Showing

    def result(self, part: OwnPart) -> str:
        """The right answer as the worked solutions print it, or "" if they do not."""
        return ""

    def hints(self, part: OwnPart) -> Iterator[tuple[str, str]]:
        """The name of each way of going wrong that the author foresaw, and its hint."""
        return ((known["name"], known["hint"]) for known in part["mistakes"] if known["hint"])
