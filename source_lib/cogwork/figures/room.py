"""The room taken on a page by slanting marks, which boxes would overstate.

A place on the page is a complex number, x + iy in pixels, with y running down.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

_CELL = 4  # pixels
_LEFT = 512  # cells to the left of x = 0


class Room:
    """A grid of cells. Each row is one integer, with a bit set for each cell that is taken.

    >>> room = Room()
    >>> room.take_line([0, 100 + 100j], 3)
    >>> room.is_free(50 + 50j, 10, 10), room.is_free(80 + 20j, 10, 10)
    (False, True)
    """

    def __init__(self) -> None:
        self._rows: dict[int, int] = defaultdict(int)

    def take_box(self, at: complex, wide: float, high: float) -> None:
        """Take all that is within `wide` of `at` across the page, and within `high` up or down."""
        cells = _cells(at.real - wide, at.real + wide)
        for row in _rows(at.imag - high, at.imag + high):
            self._rows[row] |= cells

    def take_line(self, points: Sequence[complex], radius: float) -> None:
        """Take all that is within about `radius` of the line through the points."""
        for start, end in pairwise(points):
            run = end - start
            # A row of boxes, close enough that their corners stand little proud of a slant.
            steps = 1 + int(min(abs(run.real), abs(run.imag)) / 10)
            step = run / steps
            trimmed = radius * (0.7 if steps > 1 else 1)
            wide, high = abs(step.real) / 2 + trimmed, abs(step.imag) / 2 + trimmed
            for k in range(steps):
                self.take_box(start + (k + 0.5) * step, wide, high)

    def is_free(self, at: complex, wide: float, high: float) -> bool:
        """Whether `take_box` would take only free cells."""
        cells, rows = _cells(at.real - wide, at.real + wide), self._rows
        return not any(rows[row] & cells for row in _rows(at.imag - high, at.imag + high))

    def crowding(self, start: complex, end: complex) -> int:
        """At how many of five places along a line something is close by."""
        places = (start + (end - start) * share for share in (0.05, 0.3, 0.5, 0.7, 0.95))
        return sum(not self.is_free(place, 5, 5) for place in places)


def _rows(top: float, bottom: float) -> range:
    return range(int(top // _CELL), int(bottom // _CELL) + 1)


def _cells(left: float, right: float) -> int:
    first = int(left // _CELL)
    return ((2 << int(right // _CELL) - first) - 1) << max(first + _LEFT, 0)
