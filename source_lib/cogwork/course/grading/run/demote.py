"""Give up root for good, then become a command. Linux only.

Run as `python -m cogwork.course.grading.run.demote UID MEMORY_BYTES COMMAND...`.
"""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path

_PR_SET_NO_NEW_PRIVS = 38


def _become(uid: int, memory: int, command: list[str]) -> None:
    import resource

    with suppress(OSError):  # If memory runs out after all, the kernel should end this process.
        Path("/proc/self/oom_score_adj").write_text("1000")
    resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    if ctypes.CDLL(None).prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0):
        sys.exit("set-user-id programs cannot be disarmed")
    os.setgroups([])
    os.setgid(uid)
    os.setuid(uid)
    os.execv(command[0], command)


if __name__ == "__main__":
    _become(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
