"""What the instructor chose, and how the container's time and memory are shared out."""

from dataclasses import dataclass

from cogwork.course.grading.limits import Limits

# For the grader, its keeper and the platform's own processes, while a notebook runs.
_RESERVED_MB = 208
_PLATFORM_MB = 96


@dataclass(frozen=True)
class Settings:
    """`minutes` and `container_mb` are as the assignment has them. The defaults are Gradescope's.

    >>> usual = Settings()
    >>> usual.limits.memory_mb, usual.seconds_to_run, usual.seconds_to_live
    (560, 510.0, 570)
    """

    hide_until_due: bool = False
    cell_seconds: float = Limits.cell_seconds
    minutes: float = 10
    container_mb: int = 768

    @property
    def limits(self) -> Limits:
        return Limits.given(self.cell_seconds, self.container_mb - _RESERVED_MB)

    @property
    def grader_mb(self) -> int:
        """What the grader may use alone, to read a large notebook."""
        return self.container_mb - _PLATFORM_MB

    @property
    def seconds_to_run(self) -> float:
        """By the clock. The notebook is then stopped, and keeps the points that it has."""
        return 51.0 * self.minutes

    @property
    def seconds_to_live(self) -> int:
        """By the clock. The grader is then killed, before the platform would discard its work."""
        return round(57 * self.minutes)
