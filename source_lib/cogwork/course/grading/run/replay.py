"""One notebook's worker, which is replaced and brought up to date whenever a cell kills it."""

import time

from cogwork.checks.keys import Data
from cogwork.course.grading.run.runner import Runner
from cogwork.course.grading.run.session import Fault, Session


class OutOfTime(Exception):
    """The notebook has used all its time. The message says so."""


class Replay:
    """Sends requests to a worker. `doubts` tells of trouble that may have cost any point."""

    def __init__(self, runner: Runner, setting: Data) -> None:
        self._runner, self._setting, self._limits = runner, setting, runner.limits
        self._session: Session | None = None
        self._spent = 0.0  # by workers that are gone
        self._history: list[Data] = []
        self.doubts: list[str] = []

    def ask(self, request: Data) -> Data:
        """The reply. Raises Fault if the worker is lost, or OutOfTime."""
        while self._session is None:
            self._catch_up()
        return self._send(self._session, request)

    def run(self, request: Data) -> Data:
        """As `ask`, for a request that any later worker must repeat."""
        reply = self.ask(request)
        self._history.append(request)
        return reply

    def close(self) -> None:
        if self._session:
            self._spent += self._session.seconds
            self._runner.close(self._session)
            self._session = None

    def _catch_up(self) -> None:
        """Start a worker and repeat the history. A request that now fails is dropped from it."""
        self.require_time()
        self._session = session = self._runner.open(self._setting)
        for index, request in enumerate(self._history):
            try:
                self._send(session, request)
            except Fault as fault:
                self.doubts.append(f"When run a second time, a cell {fault.text}")
                del self._history[index]
                return

    def _send(self, session: Session, request: Data) -> Data:
        self.require_time()
        try:
            return session.ask(request, self._limits.cell_seconds, self._runner.deadline)
        except Fault:
            self.close()
            raise

    def require_time(self) -> None:
        current = self._session.seconds if self._session else 0
        if self._spent + current > (most := self._limits.total_seconds):
            raise OutOfTime(f"The notebook was stopped after {most:g} s in all.")
        if time.monotonic() > self._runner.deadline:
            raise OutOfTime("The notebook was stopped when the time for grading ran out.")
