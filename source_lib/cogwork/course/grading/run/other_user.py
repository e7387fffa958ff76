"""Confinement for a container in which the grader is root, and bubblewrap cannot start."""

import json
import os
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from cogwork.course.files import PACKAGE
from cogwork.course.grading.limits import MIB, Limits
from cogwork.course.grading.run.sandbox import PYTHON, Sandbox

_SPARE_UIDS = range(61_000, 65_000)  # No system hands these out, and every container has them.
_TRIAL = """
import json, os, sys
hidden, sealed = json.loads(sys.argv[1])
for path in hidden:
    if any(os.access(path, way) for way in (os.R_OK, os.W_OK, os.X_OK)):
        sys.exit(f"{path} is open to other users")
for path in sealed:
    if os.access(path, os.W_OK):
        sys.exit(f"{path} can be changed by other users")
"""


class OtherUser(Sandbox):
    """Runs each worker as a user with no account and no files, below a keeper that stays root.

    Only their permissions hide the `hidden` paths, so those are tried as that user. If that fails,
    `unconfined` says why, and no worker starts. The network is not closed.
    """

    look_seconds = 0.05  # A container has little memory to spare for an overshoot.

    def __init__(self, limits: Limits, hidden: Iterable[Path]) -> None:
        import pwd

        taken = {account.pw_uid for account in pwd.getpwall()}
        self._uid = next(uid for uid in _SPARE_UIDS if uid not in taken)
        self._private = list(hidden)
        super().__init__(limits, self._private)

    @property
    def needs_scratch(self) -> bool:
        return True

    def start(self, scratch: Path | None) -> subprocess.Popen[bytes]:
        if self.unconfined or scratch is None:
            raise PermissionError(self.unconfined)
        os.chown(scratch, self._uid, self._uid)
        return super().start(scratch)

    @contextmanager
    def as_worker(self) -> Iterator[None]:
        """In Docker, even root may not see which pages another user's processes share."""
        os.setegid(self._uid)
        os.seteuid(self._uid)
        try:
            yield
        finally:
            os.seteuid(0)
            os.setegid(0)

    def _confine_kept(self, command: list[str]) -> list[str]:
        demote = [*PYTHON, "-m", "cogwork.course.grading.run.demote"]
        return [*demote, str(self._uid), str(self._limits.memory_mb * MIB), *command]

    def _try_confining(self) -> str:
        if os.geteuid() != 0:
            return "only root can run code as another user"
        sealed = [PACKAGE, sys.prefix, sys.base_prefix, *site.getsitepackages()]
        paths = json.dumps([self._private, sealed], default=str)
        trial = self._confine_kept([*PYTHON, "-c", _TRIAL, paths])
        tried = subprocess.run(trial, capture_output=True, cwd="/", env=self._environment("/"))
        said = tried.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return (said or "Python does not start as another user") if tried.returncode else ""
