"""What the instructor is told about a rebuilt notebook."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import islice

from cogwork.course.grading.model import Standing


@dataclass
class Notes:
    """Notes in the order that they were made, each once, with the standing that each calls for."""

    said: dict[str, Standing] = field(default_factory=dict)

    def remark(self, note: str) -> None:
        """Say something that leaves the standing as it is."""
        self.said.setdefault(note, "graded")

    def mended(self, note: str) -> None:
        """Say what was repaired, where the score can still be trusted."""
        self.said.setdefault(note, "repaired")

    def doubt(self, note: str) -> None:
        """Say why a person should look."""
        self.said[note] = "review"

    @property
    def doubts(self) -> tuple[str, ...]:
        return tuple(note for note, standing in self.said.items() if standing == "review")

    @property
    def status(self) -> Standing:
        if self.doubts:
            return "review"
        return "repaired" if "repaired" in self.said.values() else "graded"


def first_few(names: Collection[str]) -> str:
    """A list that is short enough for a note.

    >>> first_few("abcde")
    'a, b, c and 2 more'
    """
    return ", ".join(islice(names, 3)) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
