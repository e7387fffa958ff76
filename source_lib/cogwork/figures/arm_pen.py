"""The marks of an arm's schematic, which slant, and the search for room to label them.

A place or direction on the page is a complex number, x + iy in pixels, with y running down.
"""

from cmath import phase, rect
from collections.abc import Sequence
from itertools import count, pairwise

import numpy as np

from cogwork.figures.arm_view import unit
from cogwork.figures.schematic import INK, TINT, WHITE, Box, Point, Sketch, short, text_box
from cogwork.figures.style import GREY

_AROUND = np.exp(2j * np.pi * np.arange(16) / 16)
_GAPS = np.array([3, 10, 20, 34, 50, 70])  # from a thing to its label
_NEEDS_LEADER = 15
_STEP = 7  # between the discs that stand for a line


def _xy(z: complex) -> Point:
    return z.real, z.imag


class ArmPen:
    """Draws on `sketch`, and keeps the room taken as discs, since a slanting bar fills no box."""

    def __init__(self) -> None:
        self.sketch = Sketch()
        self._centres: list[complex] = []
        self._radii: list[float] = []

    def take(self, points: Sequence[complex], radius: float) -> None:
        """Keep labels off the line through the points."""
        self._centres.append(points[0])
        for start, end in pairwise(points):
            steps = 1 + int(abs(end - start) / max(_STEP, radius))
            self._centres += [start + (end - start) * k / steps for k in range(1, steps + 1)]
        self._radii += [radius] * (len(self._centres) - len(self._radii))

    def crowding(self, *lines: tuple[complex, complex]) -> np.ndarray:
        """For each line, how much of what is drawn lies on it or near."""
        starts, ends = np.array(lines).T[..., None]
        along = starts + (ends - starts) * np.linspace(0, 1, 6)
        gaps = np.abs(along[..., None] - np.array(self._centres)) - self._radii
        return np.clip(14 - gaps.min(axis=2, initial=14), 0, None).sum(axis=1)

    def line(
        self, points: Sequence[complex], colour: str, fill: str = "", pen: float = 0, dash: str = ""
    ) -> None:
        """Straight lines through the points, or a polygon if there is a `fill`."""
        self.sketch.line([*map(_xy, points)], colour, fill, pen, dash)
        self.take([*points, points[0]] if fill else points, 3)

    def arrow(self, points: Sequence[complex], colour: str, pen: float = 0) -> None:
        """An arrow along the points."""
        *shaft, tip = points
        while len(shaft) > 1 and abs(tip - shaft[-1]) < 7:
            shaft.pop()
        towards = unit(tip - shaft[-1])
        self.line([*shaft, tip - 7 * towards], colour, pen=pen)
        self.sketch.arrowhead(_xy(tip), _xy(towards), colour)
        self.take([tip - 3 * towards], 5)

    def circle(self, at: complex, radius: float, colour: str, fill: str = "") -> None:
        """A disc, in its colour's tint unless `fill` is given."""
        self.sketch.circle(_xy(at), radius, colour, fill)
        self.take([at], radius + 1)

    def bars(self, origin: complex, ends: Sequence[complex], width: float, colour: str) -> None:
        """One body made of round-ended bars: a thick line in its tint, on a thicker one."""
        start, points = f"M{short(origin.real)},{short(origin.imag)}", [origin, *ends]
        d = "".join(f"{start} {short(end.real)},{short(end.imag)}Z" for end in ends)
        corner = (1 + 1j) * (width / 2 + 2)
        box = Box.around(_xy(point + side) for point in points for side in (corner, -corner))
        self.sketch.path(d, box, colour, pen=width + 1.6)
        self.sketch.path(d, None, TINT[colour], pen=width - 1.6)
        for end in ends:
            self.take([origin, end], width / 2 + 2)

    def block(self, start: complex, end: complex, width: float, colour: str) -> None:
        """A rectangle about the line from `start` to `end`."""
        side = 0.5j * width * unit(end - start)
        corners = [start + side, end + side, end - side, start - side]
        self.line(corners, colour, TINT[colour], pen=1.2 if colour == GREY else 0)
        self.take([start, end], min(width, abs(end - start)) / 2)

    def drum(self, at: complex, axis: np.ndarray, radius: float, long: float, colour: str) -> None:
        """A cylinder about `axis`, which is in the page's axes, with its nearer face showing."""
        away = axis if axis[2] > 0 else -axis
        half = complex(*away[:2]) * long / 2
        rim = [rect(radius, angle) for angle in np.linspace(-np.pi / 2, 1.5 * np.pi, 17)]
        rim = [unit(half) * complex(z.real * away[2], z.imag) for z in rim]
        outline = [at + half + z for z in rim[:9]] + [at - half + z for z in rim[8:]]
        self.line(outline, colour, TINT[colour])
        self.sketch.line([_xy(at - half + z) for z in rim[:9]], colour)
        self.take([at], min(radius, long))

    def turn(
        self, at: complex, radius: float, start: complex, angle: float, colour: str
    ) -> complex:
        """A curved arrow from the direction `start`, clockwise by `angle`. Returns its middle."""
        steps = 2 * (2 + int(abs(angle) * 3))
        arc = [at + rect(radius, phase(start) + angle * k / steps) for k in range(steps + 1)]
        self.arrow(arc, colour)
        return arc[steps // 2]

    def ring(self, at: complex, axis: np.ndarray, radius: float, colour: str) -> None:
        """An arrow that turns about `axis` by the right-hand rule, broken where it goes behind."""
        along = unit(complex(*axis[:2]))
        squash = -np.copysign(max(abs(axis[2]), 0.4), axis[2])
        angles = np.linspace(0.65, 2 * np.pi - 0.65, 19)
        ellipse = squash * np.cos(angles) - 1j * np.sin(angles)
        self.arrow((at + radius * along * ellipse).tolist(), colour)

    def mass_centre(self, at: complex, radius: float) -> None:
        """A quartered disc."""
        r = f"{radius:g}"
        self.circle(at, radius, INK, WHITE)
        quarters = f"h{r}a{r},{r} 0 0 0 -{r},-{r}v{2 * radius:g}a{r},{r} 0 0 1 -{r},-{r}Z"
        self.sketch.path(f"M{short(at.real)},{short(at.imag)}{quarters}", None, "none", INK)

    def ground(self, at: complex, beyond: complex, half: float = 26) -> None:
        """A fixed surface through `at`, hatched on the side `beyond`."""
        ends = [at + 1j * half * beyond, at - 1j * half * beyond]
        self.sketch.ground(*map(_xy, ends))
        self.take([end + 3 * beyond for end in ends], 5)

    def label(
        self, text: str, at: complex, clear: float, prefer: complex, colour: str, size: float = 15
    ) -> None:
        """Text in the nearest free room, over `clear` from `at`, and best in the way `prefer`."""
        if not text.strip():
            return
        box = text_box((0, 0), text, size=size)
        wide, high = box.right, box.bottom
        ways = _AROUND * unit(prefer)
        # From the middle of the text to its edge, each way.
        edge = 1 / np.maximum(np.abs(ways.real) / wide, np.abs(ways.imag) / high)
        for further in count(0, 90):
            gaps = (_GAPS + further)[:, None]
            places = (at + ways * (clear + gaps + edge)).ravel()
            if (free := self._is_free(places, wide, high)).any():
                break
        cost = (gaps + 7 * np.abs(_AROUND - 1)).ravel()
        best = int(np.where(free, cost.round(6), np.inf).argmin())
        gap, way = gaps[best // len(ways), 0], ways[best % len(ways)]
        if gap > _NEEDS_LEADER:
            self.line([at + way * clear, at + way * (clear + gap - 2)], GREY, pen=0.8)
        self.sketch.text(_xy(places[best]), text, colour, size=size)

    def _is_free(self, places: np.ndarray, wide: float, high: float) -> np.ndarray:
        x, y, centres = places.real[:, None], places.imag[:, None], np.array(self._centres)
        dx = np.maximum(np.abs(x - centres.real) - wide, 0)
        dy = np.maximum(np.abs(y - centres.imag) - high + 2, 0)
        off_shapes = (dx * dx + dy * dy >= np.square(self._radii)).all(axis=1)
        left, top, right, bottom = np.reshape(self.sketch.texts, (-1, 4)).T
        beside = (x + wide + 5 < left) | (x - wide - 5 > right)
        return off_shapes & (beside | (y + high < top) | (y - high > bottom)).all(axis=1)
