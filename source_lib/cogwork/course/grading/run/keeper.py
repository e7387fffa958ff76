"""Where there is no sandbox, stands between grader and worker so that no process outlives them.

Run as `python -m cogwork.course.grading.run.keeper GRADER_PID COMMAND...`.
"""

import ctypes
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import psutil

# Holds the worker's scratch folder, and so marks every process that it starts.
MARK = "COGWORK_SCRATCH"
_PR_SET_CHILD_SUBREAPER = 36


def descendants(root: psutil.Process) -> list[psutil.Process]:
    try:
        return root.children(recursive=True)
    except psutil.Error:
        return []


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def kill_descendants(root: psutil.Process, mark: str) -> None:
    """Kill all below `root`. Only on Linux do orphans stay there; elsewhere the mark finds them."""
    for _ in range(500):
        found = descendants(root)
        if sys.platform != "linux":
            everyone = psutil.process_iter(["environ"])
            found += [p for p in everyone if (p.info["environ"] or {}).get(MARK) == mark]
        living = [p for p in found if p.pid not in (root.pid, os.getpid()) and is_alive(p)]
        if not living:
            return
        for process in living:
            with suppress(psutil.Error):
                process.kill()
        time.sleep(0.005)


def _keep(grader: psutil.Process, command: list[str]) -> int:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    worker = subprocess.Popen(command, stdin=0, stdout=1, stderr=2)
    while worker.poll() is None and is_alive(grader):
        with suppress(subprocess.TimeoutExpired):
            worker.wait(0.2)
    kill_descendants(psutil.Process(), os.environ[MARK])
    if not is_alive(grader):
        shutil.rmtree(os.environ[MARK], ignore_errors=True)
    code = worker.wait()
    return 128 - code if code < 0 else code


if __name__ == "__main__":
    sys.exit(_keep(psutil.Process(int(sys.argv[1])), sys.argv[2:]))
