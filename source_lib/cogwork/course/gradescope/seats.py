"""Whose draw a submission is graded on. Only the platform's word counts, never the notebook's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cogwork.checks.seating import plain_id
from cogwork.course.errors import Ungradable

_MEND = "Ask your instructor to put that address in your row of the set's roster."


@dataclass(frozen=True)
class Seats:
    """A personal set's roster, without its names. `owners` has the seat of each student's id.

    `by_id` has the seat for every login, number and address that only one student has, as
    `plain_id` writes it.
    """

    owners: Mapping[str, int]
    by_id: Mapping[str, int]

    def without_address(self) -> list[str]:
        """The students for whom the roster has no e-mail address."""
        addressed = {seat for id, seat in self.by_id.items() if "@" in id}
        return [id for id, seat in self.owners.items() if seat not in addressed]

    def owner(self, users: Sequence[Mapping[str, Any]]) -> str:
        """The roster's id for the `users` of submission_metadata.json, or Ungradable.

        Students read these messages, so none names a classmate.
        """
        if not users:
            raise Ungradable(
                "Gradescope names no student for this submission, so there are no problems to "
                "grade it on. To try the autograder, upload for a student on the set's roster."
            )
        if len(users) > 1:
            raise Ungradable(
                "Each student has problems of their own, so a group cannot hand in together. "
                "Hand in your own notebook, with no group members."
            )
        email, number = (plain_id(str(users[0].get(field) or "")) for field in ("email", "sid"))
        seats = {self.by_id.get(id) for id in (email, number) if id}
        # A name is no clue, since users can change their own. Nor is a login, to someone whom the
        # roster gives another address.
        login = self.by_id.get(email.partition("@")[0])
        if email not in self.by_id and login in map(self.owners.get, self.without_address()):
            seats.add(login)
        found = [id for id, seat in self.owners.items() if seat in seats]
        who = f"{email or 'Your account'}{f' (student id {number})' if number else ''}"
        if not found:
            raise Ungradable(f"{who} is not on the roster of this problem set. {_MEND}")
        if len(found) > 1:
            raise Ungradable(
                f"{who} fits {len(found)} students on the roster of this problem set. Ask your "
                "instructor to check your address and student id, there and on Gradescope."
            )
        return found[0]
