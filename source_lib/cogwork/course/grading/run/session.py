"""The grader's end of one worker: asks, waits, watches the limits, and leaves nothing behind."""

import json
import math
import os
import queue
import re
import secrets
import shutil
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

from cogwork.checks.keys import Data
from cogwork.course.grading.limits import MAX_REPLY_BYTES, MIB, Limits
from cogwork.course.grading.run.keeper import descendants, kill_descendants
from cogwork.course.grading.run.sandbox import Sandbox
from cogwork.course.terminal import CONTROL

_UNPRINTABLE = re.compile(rf"\x1b\[[\d;]*m|{CONTROL.pattern}|[\ud800-\udfff]")
# A look at the processes costs more than most cells do, and a briefer cell passes no usual limit.
_BRIEF_SECONDS = 0.01
_KILLED = (-9, 128 + 9)
_BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Fault(Exception):
    """The worker is lost. `text` finishes a sentence that begins "The cell"."""

    def __init__(self, name: str, text: str) -> None:
        super().__init__(text)
        self.name, self.text = name, text


def printable(untrusted: Any, limit: int = 500) -> str:
    """Text from a worker, short and fit for a terminal or a file."""
    if not isinstance(untrusted, str):
        return ""
    return _UNPRINTABLE.sub("", untrusted[:limit]) + ("…" if len(untrusted) > limit else "")


class Session:
    """One worker. `seconds` is the time that it has spent computing or asleep."""

    def __init__(self, sandbox: Sandbox, limits: Limits) -> None:
        self._sandbox, self._limits = sandbox, limits
        self._scratch = Path(tempfile.mkdtemp(prefix="cogwork-")) if sandbox.needs_scratch else None
        try:
            self._process = sandbox.start(self._scratch)
        except OSError:
            self._remove_scratch()
            raise
        self._root = psutil.Process(self._process.pid)
        self.seconds, self.last_words = 0.0, b""
        self._cpu: dict[int, float] = {}
        self._printed = 0
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        # Threads, since Windows cannot wait on a pipe, and a worker may stop reading at any time.
        self._threads = [
            threading.Thread(target=self._talk, args=(self._process.stdin, self._process.stdout)),
            threading.Thread(target=self._drain, args=(self._process.stderr,)),
        ]
        for thread in self._threads:
            thread.daemon = True
            thread.start()

    def ask(self, request: Data, seconds: float, until: float = math.inf) -> Data:
        """The reply, or a Fault. The limits are checked while waiting, and after.

        `until` is the `time.monotonic()` past which nothing is waited for.
        """
        request_id, self._printed = secrets.token_hex(8), 0
        self._requests.put(json.dumps({"id": request_id, **request}).encode() + b"\n")
        deadline, waited, sent = self.seconds + seconds, 0.0, time.monotonic()
        while True:
            began = time.monotonic()
            with suppress(queue.Empty):
                line = self._replies.get(timeout=self._sandbox.look_seconds)
                break
            passed = min(time.monotonic() - began, 1)  # More, and the machine was asleep.
            waited += passed
            self._look_at_processes(passed)
            self._look_at_writing()
            if self._process.poll() is not None and self._replies.empty():
                raise self._death()
            if self.seconds > deadline:
                raise Fault("time limit", f"ran for over {seconds:g} s. Does a loop never end?")
            if waited > seconds * self._limits.patience:
                raise Fault("time limit", "did not end in time on a busy machine.")
            if time.monotonic() > until:
                raise Fault("time limit", "was still running when the time for grading ran out.")
        reply = self._read(line, request_id)
        if time.monotonic() - sent > _BRIEF_SECONDS:
            self._look_at_processes(0)
        self._look_at_writing()
        return reply

    def kill(self) -> None:
        """End the worker and all that it started. Any thread may call this."""
        if self._process.poll() is None or sys.platform != "linux":
            kill_descendants(self._root, str(self._scratch))
            self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._requests.put(b"")
        for thread in self._threads:
            thread.join(2)
        self._remove_scratch()

    def _remove_scratch(self) -> None:
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _talk(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        with suppress(OSError), requests, replies:
            while request := self._requests.get():
                requests.write(request)
                requests.flush()
                self._replies.put(replies.readline(MAX_REPLY_BYTES))
        self._replies.put(b"")

    def _drain(self, printed: Any) -> None:
        with suppress(OSError), printed:
            while chunk := printed.read1(MIB):
                self._printed += len(chunk)
                self.last_words = (self.last_words + chunk)[-1000:]

    def _read(self, line: bytes, request_id: str) -> Data:
        if not line:
            raise self._death()
        if len(line) == MAX_REPLY_BYTES:
            raise Fault("output limit", f"gave an answer of over {MAX_REPLY_BYTES // MIB} MB.")
        try:
            reply = json.loads(line)
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict) or reply.get("id") != request_id:
            raise Fault("crash", "wrote to the grader's own channel.")
        if "fault" in reply:
            raise self._excess("memory" if reply["fault"] == "memory" else "output")
        return reply

    def _death(self) -> Fault:
        for _ in range(100):
            if self._process.poll() is not None:
                break
            time.sleep(0.02)
        code = self._process.returncode
        if code in _KILLED:
            text = "was killed, perhaps because the machine ran out of memory."
            return Fault("crash", text)
        if code is not None and 0 <= code <= 128:
            return Fault("exit", "made Python exit.")
        return Fault("crash", "crashed Python.")

    def _excess(self, what: str) -> Fault:
        limits = self._limits
        texts = {
            "memory": f"needed over {limits.memory_mb} MB of memory.",
            "output": f"printed over {limits.output_mb} MB of output.",
            "disk": f"wrote over {limits.scratch_mb} MB of files.",
            "process": f"started over {limits.processes} processes.",
        }
        return Fault(f"{what} limit", texts[what])

    def _look_at_processes(self, passed: float) -> None:
        """Bring `seconds` up to date, and raise if they are too many or too large."""
        family, limits = descendants(self._root), self._limits
        if len(family) > limits.processes + 2:  # the worker, and bubblewrap's own
            raise self._excess("process")
        computed, busy, memory = 0.0, False, []
        for process in family:
            with suppress(psutil.Error), process.oneshot():
                cpu = sum(process.cpu_times()[:2])
                used = max(cpu - self._cpu.get(process.pid, 0), 0)
                self._cpu[process.pid], computed = cpu, computed + used
                # A status tells only of the main thread, and on Windows it tells nothing.
                busy |= used > 0 and (os.name == "nt" or process.num_threads() > 1)
                busy |= os.name != "nt" and process.status() in _BUSY
                memory.append(process.memory_info().rss)
        self.seconds += computed if busy else max(computed, passed)
        if sum(memory) > limits.memory_mb * MIB:
            with self._sandbox.as_worker():
                unshared = _unshared(family)
            if unshared > limits.memory_mb * MIB:
                raise self._excess("memory")

    def _look_at_writing(self) -> None:
        limits = self._limits
        if self._printed > limits.output_mb * MIB:
            raise self._excess("output")
        if self._scratch and _size(self._scratch) > limits.scratch_mb * MIB:
            raise self._excess("disk")


def _unshared(family: list[psutil.Process]) -> int:
    """Their memory, counting once the pages that a fork shares. This is slower to find."""
    total = 0
    for process in family:
        with suppress(psutil.Error):
            size = process.memory_info().rss
            with suppress(psutil.Error, AttributeError):
                size = process.memory_full_info().pss
            total += size
    return total


def _size(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += max(Path(parent, name).lstat().st_size, 4096)
    return total
