"""The marks of an arm's schematic, which slant, and the search for room to label them.

A place or direction on the page is a complex number, x + iy in pixels, with y running down.
"""

from cmath import phase, rect
from collections.abc import Sequence
from itertools import count

import numpy as np

from cogwork.figures.arm_view import unit
from cogwork.figures.room import Room
from cogwork.figures.schematic import INK, TINT, WHITE, Box, Point, Sketch, short, text_box
from cogwork.figures.style import GREY

# Where a label may go, best first: its gap from what it names, and its turn from the best way.
_PLACES = sorted(
    ((gap, rect(1, k * np.pi / 6)) for gap in (5, 14, 28, 48, 72) for k in range(-5, 7)),
    key=lambda place: round(place[0] + 8 * abs(place[1] - 1), 6),
)
_NEEDS_LEADER = 15
_RIM = [rect(1, (k - 3) * np.pi / 6) for k in range(13)]
_RING = [rect(1, 0.65 + k * (2 * np.pi - 1.3) / 14) for k in range(15)]


def _xy(z: complex) -> Point:
    return z.real, z.imag


class ArmPen:
    """Draws on `sketch`, and notes in `room` where labels cannot go."""

    def __init__(self) -> None:
        self.sketch, self.room = Sketch(), Room()

    def line(
        self, points: Sequence[complex], colour: str, fill: str = "", pen: float = 0, dash: str = ""
    ) -> None:
        """Straight lines through the points, or a polygon if there is a `fill`.

        A polygon takes no room, which is for its caller to take.
        """
        d = "M" + " ".join([f"{z.real:.1f},{z.imag:.1f}" for z in points]) + "Z" * bool(fill)
        xs, ys = [z.real for z in points], [z.imag for z in points]
        self.sketch.path(d, Box(min(xs), min(ys), max(xs), max(ys)), colour, fill, pen, dash)
        if not fill:
            self.room.take_line([*points[:-1:2], points[-1]], 0.5)

    def arrow(self, points: Sequence[complex], colour: str, pen: float = 0) -> None:
        """An arrow along the points."""
        *shaft, tip = points
        while len(shaft) > 1 and abs(tip - shaft[-1]) < 7:
            shaft.pop()
        towards = unit(tip - shaft[-1])
        self.line([*shaft, tip - 7 * towards], colour, pen=pen)
        self.sketch.arrowhead(_xy(tip), _xy(towards), colour)
        self.room.take_box(tip - 5 * towards, 3, 3)

    def circle(self, at: complex, radius: float, colour: str, fill: str = "") -> None:
        """A disc, in its colour's tint unless `fill` is given."""
        self.sketch.circle(_xy(at), radius, colour, fill)
        self.room.take_box(at, 0.85 * radius, 0.85 * radius)

    def bars(self, origin: complex, ends: Sequence[complex], width: float, colour: str) -> None:
        """One body made of round-ended bars: a thick line in its tint, on a thicker one."""
        start, points = f"M{short(origin.real)},{short(origin.imag)}", [origin, *ends]
        d = "".join(f"{start} {short(end.real)},{short(end.imag)}Z" for end in ends)
        corner = (1 + 1j) * (width / 2 + 2)
        box = Box.around(_xy(point + side) for point in points for side in (corner, -corner))
        self.sketch.path(d, box, colour, pen=width + 1.6)
        self.sketch.path(d, None, TINT[colour], pen=width - 1.6)
        for end in ends:
            self.room.take_line([origin, end], width / 2)

    def block(self, start: complex, end: complex, width: float, colour: str) -> None:
        """A rectangle about the line from `start` to `end`."""
        side = 0.5j * width * unit(end - start)
        corners = [start + side, end + side, end - side, start - side]
        self.line(corners, colour, TINT[colour], pen=1.2 if colour == GREY else 0)
        self.room.take_line([start, end], width / 2)

    def drum(self, at: complex, axis: np.ndarray, radius: float, long: float, colour: str) -> None:
        """A cylinder about `axis`, which is in the page's axes, with its nearer face showing."""
        away = (axis if axis[2] > 0 else -axis).tolist()
        half = complex(*away[:2]) * long / 2
        long_way = radius * unit(half)
        rim = [long_way * complex(z.real * away[2], z.imag) for z in _RIM]
        outline = [at + half + z for z in rim[:7]] + [at - half + z for z in rim[6:]]
        self.line(outline, colour, TINT[colour])
        self.line([at - half + z for z in rim[:7]], colour)
        self.room.take_line([at - half, at + half], radius)

    def turn(
        self, at: complex, radius: float, start: complex, angle: float, colour: str
    ) -> complex:
        """A curved arrow from the direction `start`, clockwise by `angle`. Returns its middle."""
        steps = 2 * (2 + int(abs(angle) * 2))
        arc = [at + rect(radius, phase(start) + angle * k / steps) for k in range(steps + 1)]
        self.arrow(arc, colour)
        return arc[steps // 2]

    def ring(self, at: complex, axis: np.ndarray, radius: float, colour: str) -> None:
        """An arrow that turns about `axis` by the right-hand rule, broken where it goes behind."""
        along = unit(complex(*axis[:2]))
        squash = -np.copysign(max(abs(axis[2]), 0.4), axis[2])
        self.arrow([at + radius * along * complex(squash * z.real, -z.imag) for z in _RING], colour)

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
        self.room.take_line([end + 3 * beyond for end in ends], 4)

    def break_for(self, text: str, at: complex, way: complex, most: float, colour: str) -> float:
        """Write text in a break of a line that runs this `way`, and return half the break's length.

        If that would be over `most`, or the room is taken, write nothing and return 0.
        """
        box = text_box((0, 0), text)
        half = 3 + 1 / max(abs(way.real) / box.right, abs(way.imag) / box.bottom)
        if half > most or not self.room.is_free(at, box.right, box.bottom - 3):
            return 0
        self._write(text, at, box, colour, 15)
        return half

    def label(
        self, text: str, at: complex, clear: float, prefer: complex, colour: str, size: float = 15
    ) -> None:
        """Text in the nearest free room, over `clear` from `at`, and best in the way `prefer`."""
        if not text.strip():
            return
        box = text_box((0, 0), text, size=size)
        wide, high = box.right, box.bottom
        prefer = unit(prefer)
        for gap, turn in (
            (gap + further, turn) for further in count(0, 90) for gap, turn in _PLACES
        ):
            way = turn * prefer
            edge = 1 / max(abs(way.real) / wide, abs(way.imag) / high)
            place = at + way * (clear + gap + edge)
            if self.room.is_free(place, wide, high - 3):
                break
        if gap > _NEEDS_LEADER:
            self.line([at + way * clear, at + way * (clear + gap - 2)], GREY, pen=0.8)
        self._write(text, place, box, colour, size)

    def _write(self, text: str, at: complex, box: Box, colour: str, size: float) -> None:
        self.sketch.text(_xy(at), text, colour, size=size)
        self.room.take_box(at, box.right + 3, box.bottom + 3)
