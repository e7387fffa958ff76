"""Search for the small edits that would make a wrong answer right.

The student is told where to look, and never what to write.
"""

import ast
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from cogwork.checks.judging import placing
from cogwork.checks.judging.clues import Clues, has_working
from cogwork.checks.judging.comparing import Tolerance
from cogwork.checks.judging.composing import EXACT, flat, is_round, typed_to
from cogwork.checks.judging.edits import MAKING_UP, RANKS, Edit, Fault, applied
from cogwork.checks.judging.judge import judge_part
from cogwork.checks.kinds import kind_of
from cogwork.checks.pace import SLOWNESS
from cogwork.checks.schema import KnownMistake, Part, Seen
from cogwork.checks.verdict import Verdict

SECONDS = 1.0 * SLOWNESS
_SHARE_FOR_SINGLES = 0.75
MAX_LEADS = 4
MAX_PAIRED = 70
# These bring in a new value, so there are many of them, and one may fit by chance.
_FREE = {Fault.NUMBER, Fault.NAME, Fault.FACTOR, Fault.TERM}

Attempt = Callable[[Part, str], Seen]


class Search:
    """One wrong answer's search. `attempt` gives what a probe for a part sees of some source.

    `numbers` and `names` are what may have been meant. `settled` are variables already right.
    """

    def __init__(
        self,
        part: Part,
        seen: Seen,
        attempt: Attempt,
        numbers: Sequence[float],
        names: Sequence[str],
        settled: Collection[str],
    ) -> None:
        self._began = time.monotonic()
        self._whole, self._attempt, self._kind = part, attempt, kind_of(part)
        self._part, value, right_outputs = self._kind.narrowed(part, seen["value"])
        self._clues = Clues(
            numbers, self._kind.fitting(part, seen, names), {*settled, *right_outputs}
        )
        self._tolerance = Tolerance(EXACT.relative, part["tolerance"]["absolute"])
        self._right = flat(self._part["right"]) if self._kind.has_numbers else np.zeros(0)
        self._likeness = self._kind.likeness(self._part, value)

    def simpler(self, source: str) -> Verdict | None:
        """The verdict if one plain edit mends the cell, which is likelier than any two slips."""

        def is_plain(edit: Edit) -> bool:
            if edit.fault is Fault.TERM:
                return False  # It can undo two slips at once, as a/(a + b) − 1 is −b/(a + b).
            # Several right values at once vouch even for an edit that brings in a variable.
            is_vouched = isinstance(edit.brings, str) and edit.brings and self._right.size > 1
            is_firm = edit.fault not in _FREE | MAKING_UP
            return bool(is_firm or is_vouched or self._clues.is_miscopy(source, edit))

        edits = filter(is_plain, self._clues.edits(source))
        tried = self._tried(source, edits, _SHARE_FOR_SINGLES / 2, ())
        repairs = [edit for edit, seen in tried if self._is_right(applied(source, edit), seen)]
        return (
            placing.one_slip(self._part["name"], source, _likeliest(repairs)) if repairs else None
        )

    def verdict(self, source: str) -> Verdict | None:
        """Where the cell goes wrong, if an edit or two mend it."""
        name, edits = self._part["name"], self._clues.edits(source)
        if not has_working(ast.parse(source)):
            copied = [edit for edit in edits if self._is_miscopy_of_right(source, edit)]
            return placing.one_slip(name, source, copied) if copied else None

        for copies in self._clues.repeated_miscopies(source, edits):
            mended = applied(source, *copies)
            if self._is_right(mended, self._attempt(self._part, mended)):
                return placing.repeated(name, source, copies[0])

        repairs: list[Edit] = []
        gains: dict[Edit, int] = {}
        for edit, seen in self._tried(source, edits, _SHARE_FOR_SINGLES, repairs):
            if self._is_right(applied(source, edit), seen):
                repairs.append(edit)
            elif "value" in seen:
                gains[edit] = self._gain(seen)
        if repairs:
            return placing.one_slip(name, source, self._believed(source, repairs))

        miscopies = [edit for edit in gains if self._clues.is_miscopy(source, edit)]
        # Any other edit can reach a known mistake by chance, or by hiding the real slip.
        for edit in miscopies[:MAX_LEADS]:
            if mistake := self._mistake_in(applied(source, edit)):
                return placing.slip_and_mistake(name, source, edit, mistake)
        if self._kind.has_numbers and is_round(self._right):
            return None  # Some two edits reach it whatever the slip.
        most = max(gains.values(), default=0)
        nearer = _likeliest([edit for edit, gain in gains.items() if gain == most > 0])
        return self._from_leads(source, [*miscopies, *nearer]) or self._pair(source, gains)

    def _believed(self, source: str, repairs: list[Edit]) -> list[Edit]:
        """Among round numbers, unlike edits can mend one answer. The givens may tell which."""
        miscopies = [edit for edit in repairs if self._clues.is_miscopy(source, edit)]
        likeliest = _likeliest(repairs)
        rivals = [e for e in repairs if e not in likeliest and self._is_rival(source, e, likeliest)]
        return miscopies or [*likeliest, *rivals]

    def _is_rival(self, source: str, edit: Edit, repairs: Sequence[Edit]) -> bool:
        """Whether another number or name is as likely a repair as those found."""
        return edit.fault in (Fault.NUMBER, Fault.NAME) and (
            self._clues.is_wanted(source, edit) or any(one.fault is Fault.EXTRA for one in repairs)
        )

    def _tried(
        self, source: str, edits: Iterable[Edit], share: float, repairs: Sequence[Edit]
    ) -> Iterator[tuple[Edit, Seen]]:
        """What each edit gives. Once there are `repairs`, only their rivals are tried."""
        for edit in edits:
            if self._is_late(share):
                return
            best = min((RANKS[one.fault] for one in repairs), default=len(RANKS))
            if (
                edit.fault not in _FREE
                or RANKS[edit.fault] <= best
                or self._is_rival(source, edit, repairs)
            ):
                yield edit, self._attempt(self._part, applied(source, edit))

    def _is_late(self, share: float = 1) -> bool:
        return time.monotonic() - self._began > share * SECONDS

    def _from_leads(self, source: str, leads: list[Edit]) -> Verdict | None:
        """Make an edit that is right on its own evidence, and search again from there."""
        for lead in leads[:MAX_LEADS]:
            half_mended = applied(source, lead)
            repairs: list[Edit] = []
            for edit, seen in self._tried(half_mended, self._clues.edits(half_mended), 1, repairs):
                is_fair = edit.fault not in MAKING_UP or self._clues.is_wanted(half_mended, edit)
                if is_fair and self._is_right(applied(half_mended, edit), seen):
                    repairs.append(edit)
            if not repairs:
                continue
            # The author knows what such a slip means. One number would fit it too easily.
            if self._right.size > 1 and (mistake := self._mistake_in(half_mended)):
                return placing.slip_and_mistake(self._part["name"], source, lead, mistake)
            return placing.two_slips(self._part["name"], source, lead, _likeliest(repairs))
        return None

    def _pair(self, source: str, usable: Iterable[Edit]) -> Verdict | None:
        edits = [edit for edit in usable if edit.fault not in _FREE][:MAX_PAIRED]
        for one, other in combinations(edits, 2):
            if self._is_late():
                break
            if one.end <= other.start or other.end <= one.start:
                both = applied(source, one, other)
                if self._is_right(both, self._attempt(self._part, both)):
                    return placing.pair(self._part["name"], source, one, other)
        return None

    def _is_right(self, source: str, seen: Seen) -> bool:
        if "value" not in seen:
            return False
        if not self._kind.has_numbers:
            return judge_part(self._part, seen).passed
        return self._agrees(seen, self._right) and self._agrees(
            self._in_full(source, seen), self._whole["right"]
        )

    def _is_miscopy_of_right(self, source: str, edit: Edit) -> bool:
        if not self._kind.has_numbers or not self._clues.is_slip_of_pen(source, edit):
            return False
        got = flat(self._attempt(self._part, applied(source, edit)).get("value", []))
        return got.size == self._right.size and all(
            typed_to(one, at_least=3).agree(one, right)
            for one, right in zip(got, self._right, strict=True)
        )

    def _mistake_in(self, source: str) -> KnownMistake | None:
        seen = self._attempt(self._whole, source)
        known = self._whole["mistakes"] if self._kind.has_numbers else []
        return next((one for one in known if self._agrees(seen, one["value"])), None)

    def _in_full(self, source: str, seen: Seen) -> Seen:
        return seen if self._part is self._whole else self._attempt(self._whole, source)

    def _agrees(self, seen: Seen, value: object) -> bool:
        return "value" in seen and self._tolerance.agree(flat(seen["value"]), flat(value))

    def _gain(self, seen: Seen) -> int:
        """In how many more ways the answer is like the right one, if it is in none less so."""
        now, before = self._kind.likeness(self._part, seen["value"]), self._likeness
        return 0 if before - now else len(now - before)


def _likeliest(edits: list[Edit]) -> list[Edit]:
    """The edits that are not free, or failing those the free ones of the likeliest kind."""
    edits = sorted(edits, key=lambda edit: RANKS[edit.fault])
    firm = [edit for edit in edits if edit.fault not in _FREE]
    return firm or [edit for edit in edits if edit.fault is edits[0].fault]
