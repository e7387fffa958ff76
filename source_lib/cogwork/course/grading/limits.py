"""What one submission may use."""

from dataclasses import dataclass

MB = 10**6  # for what is handed in, as a file manager counts
MIB = 2**20  # for what a running notebook uses
MAX_REPLY_BYTES = 16 * MIB
KEPT_OUTPUT = 5000  # characters of each cell's output


@dataclass(frozen=True)
class Limits:
    """Seconds count while a notebook computes or sleeps, not while it waits for a busy processor.

    However busy the machine, a cell is stopped after `patience` times its limit by the clock.
    The limit on output is for each cell.
    """

    cell_seconds: float = 30
    total_seconds: float = 300
    patience: float = 20
    memory_mb: int = 2048
    output_mb: int = 10
    scratch_mb: int = 256
    processes: int = 64

    @classmethod
    def given(cls, timeout: float, memory_mb: int) -> "Limits":
        """The limits that go with a command's --timeout and --memory."""
        return cls(timeout, max(cls.total_seconds, 10 * timeout), memory_mb=memory_mb)
