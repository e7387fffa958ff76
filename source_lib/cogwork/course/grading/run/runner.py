"""Start and stop the workers in which notebooks run."""

import math
import threading
from collections.abc import Iterable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from cogwork.checks.keys import Data
from cogwork.course.errors import Ungradable
from cogwork.course.grading.limits import Limits
from cogwork.course.grading.run.sandbox import Sandbox
from cogwork.course.grading.run.session import Fault, Session, printable

_START_SECONDS = 120
_MAX_SPARES = 6


class Runner:
    """Gives each notebook a fresh process. Several threads may share one.

    `unconfined` is "" if there is a sandbox, and otherwise says why not. The sandbox hides the
    home folder, and the paths in `hidden`. `deadline` is the `time.monotonic()` at which every
    notebook is stopped, with the points that it has by then.
    """

    def __init__(
        self,
        limits: Limits | None = None,
        hidden: Iterable[Path] = (),
        sandbox: type[Sandbox] = Sandbox,
        deadline: float = math.inf,
    ) -> None:
        self.limits, self.deadline = limits or Limits(), deadline
        self._sandbox = sandbox(self.limits, hidden)
        self.unconfined = self._sandbox.unconfined
        self.stopped, self._is_warming = False, True
        self._lock = threading.Lock()
        self._sessions: set[Session] = set()
        self._spares: list[Session] = []

    def warm_up(self) -> None:
        """Start spare workers on an idle processor, until `stop_warming` is called.

        A sandbox ends with the thread that started it, so this thread must outlive the spares.
        """
        with suppress(CancelledError, Ungradable):
            while self._is_warming and len(self._spares) < _MAX_SPARES:
                self._spares.append(self._greet(self._start(), {"do": "warm"}))

    def stop_warming(self) -> None:
        """Start no more spares, since every processor is about to be busy."""
        self._is_warming = False

    def open(self, setting: Data) -> Session:
        """A worker that is ready for cells. `setting` has the lesson's folder, files and names."""
        with self._lock:
            spare = self._spares.pop() if self._spares else None
        start = {"do": "start", "limits": asdict(self.limits), "confined": not self.unconfined}
        return self._greet(spare or self._start(), start | setting)

    def _start(self) -> Session:
        with self._lock:
            if self.stopped:
                raise CancelledError
            try:
                session = Session(self._sandbox, self.limits)
            except OSError as error:
                raise Ungradable(f"Python could not be started ({error}). Try again.") from None
            self._sessions.add(session)
        return session

    def _greet(self, session: Session, request: Data) -> Session:
        try:
            session.ask(request, _START_SECONDS)
        except BaseException as error:
            self.close(session)
            if not isinstance(error, Fault):
                raise
            said = session.last_words.decode(errors="replace").strip().rpartition("\n")[2]
            cause = printable(said) or f"it {error.text}"
            raise Ungradable(f"Python could not be started ({cause}). Try again.") from None
        return session

    def close(self, session: Session) -> None:
        session.close()
        with self._lock:
            self._sessions.discard(session)

    def stop(self) -> None:
        """Kill every worker, and start no more."""
        with self._lock:
            self.stopped = True
            for session in self._sessions:
                session.kill()
        while self._spares:
            self.close(self._spares.pop())
