"""A verdict, and how it reads as text and as HTML."""

import html
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any


class Status(StrEnum):
    """How an attempt ended."""

    PASSED = "passed"
    WRONG = "wrong"
    SLIP = "slip"
    UNTRIED = "untried"
    FORMED = "formed"


# A mark and a word say what the colour says, for readers who cannot tell the colours apart.
HEADINGS = {
    Status.PASSED: ("✓ Right.", "#009e73"),
    Status.WRONG: ("✗ Not yet.", "#d55e00"),
    Status.SLIP: ("✎ A slip of form.", "#e69f00"),
    Status.UNTRIED: ("○ Not tried yet.", "#888888"),
    Status.FORMED: ("◇ Well formed; not judged.", "#0072b2"),
}
ADVICE_COLOUR = "#56b4e9"
_OFFERS = ("Stuck? Show a nudge", "Show the next step", "Show something to test against")
_FORMAT_1_ADVICE = re.compile(r"\n?^(Write `.*, run that cell, then run this one\.)$", re.MULTILINE)
# What a message held for the notebook alone, in verdicts that were stored without `right`.
_EARLIER_RIGHT = re.compile(r"Right so far: (`.*`)\.\n?")
_EARLIER_WORDING = {
    " Mend that cell and run it again.": "",
    " Mend it and run it again.": "",
    "is not right yet.": "is not right.",
    "Try this in a new cell:": "This call shows it:",
}


@dataclass(frozen=True)
class Verdict:
    """The outcome of a check.

    `message` is what the student is told, in the notebook and on the feedback page, so it
    reads as well after the work is handed in.
    `mistake` is the short name of what went wrong, if that is known.
    `hint` is the author's hint, if the message holds one. It is None in a verdict stored before
    hints were recorded.
    `advice` says what to run next. Only the notebook shows it, after the message.
    `subject` is the answer that the message names as the one at fault, if it names one.
    `slips` is 2 if the message explains the answer by two known mistakes at once.
    `right` names the answers that are right, in an exercise that is not right as a whole.
    """

    status: Status
    message: str = ""
    mistake: str = ""
    hint: str | None = ""
    advice: str = ""
    subject: str = ""
    slips: int = 1
    right: tuple[str, ...] = ()

    @classmethod
    def from_stored(cls, data: Mapping[str, Any]) -> "Verdict":
        """The verdict that `asdict` stored, or one of format 1, which has only the first fields."""
        values = {field.name: data[field.name] for field in fields(cls) if field.name in data}
        values["status"] = Status(data["status"])
        if "hint" not in data:
            values["hint"] = None
            if advice := _FORMAT_1_ADVICE.search(data["message"]):
                values["message"] = data["message"].replace(advice[0], "").lstrip("\n")
                values["advice"] = advice[1]
        if "right" not in data:
            if found := _EARLIER_RIGHT.match(values["message"]):
                values["message"] = values["message"][found.end() :]
                values["right"] = re.findall(r"\w+", found[1])
            for earlier, now in _EARLIER_WORDING.items():
                values["message"] = values["message"].replace(earlier, now)
        values["right"] = tuple(values.get("right", ()))
        return cls(**values)

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED

    @property
    def accepted(self) -> bool:
        """Whether the check lets it by: it is right, or well formed where no more is judged."""
        return self.status in (Status.PASSED, Status.FORMED)

    @property
    def body(self) -> str:
        """All that the notebook shows after the heading."""
        so_far = f"Right so far: {listed(self.right)}." if self.right else ""
        return "\n".join(filter(None, [so_far, self.message, self.advice]))

    def gave(self, hint: str) -> bool:
        """Whether this is the author's hint that the student got."""
        return hint in self.message if self.hint is None else hint == self.hint

    def text(self) -> str:
        return f"{HEADINGS[self.status][0]} {self.body}".rstrip()

    def html(self, steps: Sequence[str] = (), unfolded: int = 0) -> str:
        """The card, with the steps of help under any verdict but a pass."""
        heading, colour = HEADINGS[self.status]
        offered = "" if self.passed else folded(steps, unfolded)
        return card(heading, markup(self.body) + offered, colour)


def listed(names: Sequence[str]) -> str:
    """Variables' names, marked as code."""
    return ", ".join(f"`{name}`" for name in names)


def folded(steps: Sequence[str], unfolded: int = 0) -> str:
    """Steps of help, each folded inside the one before. The first `unfolded` are open."""
    page = ""
    for number, step in reversed(list(enumerate(steps))):
        page = (
            f'<details style="margin-top:.3em"{" open" * (number < unfolded)}>'
            f'<summary style="cursor:pointer;opacity:.8">{_OFFERS[min(number, 2)]}</summary>'
            f"{markup(step)}{page}</details>"
        )
    return page


def markup(text: str) -> str:
    """Text as HTML, in which backticks mark code and nothing else is special.

    >>> markup("`n < 0`")
    '<code>n &lt; 0</code>'
    """
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", html.escape(text)).replace("\n", "<br>")


def card(heading: str, body: str, colour: str = ADVICE_COLOUR) -> str:
    """A box whose tint is translucent and whose text is the page's, so that any theme suits it."""
    return (
        f'<div class="cogwork-verdict" style="border-left:4px solid {colour};background:{colour}1f;'
        f'padding:.5em .8em;border-radius:3px;line-height:1.5"><b>{heading}</b> {body}</div>'
    )
