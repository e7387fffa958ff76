"""A schematic as SVG text, and the pen that draws one in the lessons' style."""

import math
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal, NamedTuple

from cogwork.figures.lettering import printable, typeset, width
from cogwork.figures.style import ACCENT, COUPLING, GREY, LOAD, MOTOR

INK = "#222222"
WHITE = "#FFFFFF"
# The pale fill that goes with each colour.
TINT = {MOTOR: "#D6E8F3", LOAD: "#F8E5D6", COUPLING: "#D6EFE9", ACCENT: "#F7EAF1", GREY: "#E7E7E7"}
TINT[INK] = TINT[GREY]
LINE_HEIGHT = 20

_MARGIN = 18
_STYLE = (
    'text{font-family:"Helvetica Neue",Arial,"Liberation Sans",sans-serif;stroke:none}'
    '.s{font:italic 110% Georgia,"DejaVu Serif",serif}'
    '.n{font-family:Cambria,"DejaVu Serif","Times New Roman",serif}.i{font-size:75%}'
)

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]


@dataclass(frozen=True, repr=False)
class Schematic:
    """A drawing: `svg` is its SVG text, and `alt` says what it shows. A notebook displays it."""

    svg: str
    alt: str

    def __repr__(self) -> str:
        return self.alt

    def _repr_html_(self) -> str:
        # As an image it has alt text, and its style sheet cannot reach the page.
        source = f"data:image/svg+xml;base64,{b64encode(self.svg.encode()).decode()}"
        return f'<img src="{source}" alt="{escape(self.alt)}" style="max-width:100%">'


class Box(NamedTuple):
    """An upright rectangle, in pixels. As everywhere in SVG, y runs down the page."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Iterable[Point]) -> "Box":
        """The smallest box that holds the points."""
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    def moved(self, dx: float, dy: float) -> "Box":
        """The same box, further right and down."""
        return Box(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def meets(self, other: "Box", gap: float = 0) -> bool:
        """Whether the two overlap, or come closer than `gap`."""
        return (
            self.left < other.right + gap
            and other.left < self.right + gap
            and self.top < other.bottom + gap
            and other.top < self.bottom + gap
        )


def short(number: float) -> str:
    """A coordinate to a tenth of a pixel."""
    return f"{round(number * 10) / 10:.7g}"


def text_box(at: Point, label: str, anchor: Anchor = "middle", size: float = 15) -> Box:
    """The room that `Sketch.text` takes."""
    lines = label.splitlines() or [""]
    wide, high = max(width(line, size) for line in lines), LINE_HEIGHT * len(lines)
    left = at[0] - wide * {"start": 0, "middle": 0.5, "end": 1}[anchor]
    return Box(left, at[1] - high / 2, left + wide, at[1] + high / 2)


class Sketch:
    """Marks in the order drawn, with the room that they take: `shapes` and `texts` are boxes.

    Draw anywhere, since `framed` fits the frame to what was drawn.

    >>> sketch = Sketch()
    >>> sketch.arrow((0, 0), (40, 0), MOTOR)
    >>> sketch.text((20, -16), "F_{1}", MOTOR)
    >>> sketch.framed("A force to the right.")
    A force to the right.
    """

    def __init__(self) -> None:
        self.marks: list[str] = []
        self.shapes: list[Box] = []
        self.texts: list[Box] = []

    @property
    def box(self) -> Box:
        """The room that everything takes."""
        boxes = self.shapes + self.texts or [Box(0, 0, 0, 0)]
        left, top, right, bottom = zip(*boxes, strict=True)
        return Box(min(left), min(top), max(right), max(bottom))

    def path(
        self, d: str, box: Box | None, colour: str, fill: str = "", pen: float = 0, dash: str = ""
    ) -> None:
        """Any SVG path, which stays within `box`, or within other marks if that is None.

        `pen` is the line's width if not the usual 1.6, and `dash` a pattern such as "4 3".
        """
        self._mark(f'path d="{d}"', box, colour, fill, pen, dash)

    def line(
        self, points: Sequence[Point], colour: str, fill: str = "", pen: float = 0, dash: str = ""
    ) -> None:
        """Straight lines through the points. With a `fill` they close, as a polygon."""
        d = "M" + " ".join(f"{short(x)},{short(y)}" for x, y in points) + ("Z" if fill else "")
        self.path(d, Box.around(points), colour, fill, pen, dash)

    def rect(self, box: Box, colour: str, fill: str = "", corner: int = 3, pen: float = 0) -> None:
        """A rectangle with round corners, filled with its colour's tint unless `fill` is given."""
        size = f'width="{short(box.right - box.left)}" height="{short(box.bottom - box.top)}"'
        shape = f'rect x="{short(box.left)}" y="{short(box.top)}" {size} rx="{corner}"'
        self._mark(shape, box, colour, fill or TINT[colour], pen)

    def circle(
        self, at: Point, radius: float, colour: str, fill: str = "", pen: float = 0, dash: str = ""
    ) -> None:
        """A circle, filled with its colour's tint unless `fill` is given, such as "none"."""
        x, y = at
        shape = f'circle cx="{short(x)}" cy="{short(y)}" r="{short(radius)}"'
        box = Box(x - radius, y - radius, x + radius, y + radius)
        self._mark(shape, box, colour, fill or TINT[colour], pen, dash)

    def arrowhead(self, tip: Point, towards: Point, colour: str) -> None:
        """The head of an arrow that points along the vector `towards`."""
        (x, y), length = tip, math.hypot(*towards)
        u, v = towards[0] / length, towards[1] / length
        barbs = [(x - 9 * u + side * v, y - 9 * v - side * u) for side in (3.4, -3.4)]
        self.line([tip, *barbs], "none", fill=colour)

    def arrow(self, tail: Point, tip: Point, colour: str, pen: float = 0) -> None:
        """A straight arrow."""
        dx, dy = tip[0] - tail[0], tip[1] - tail[1]
        back = 7 / math.hypot(dx, dy)
        self.line([tail, (tip[0] - back * dx, tip[1] - back * dy)], colour, pen=pen)
        self.arrowhead(tip, (dx, dy), colour)

    def ground(self, start: Point, end: Point) -> None:
        """A fixed surface, hatched on the right of one who walks from `start` to `end`."""
        length = math.dist(start, end)
        u, v = (end[0] - start[0]) / length, (end[1] - start[1]) / length
        back = f"{short(-6 * (u + v))},{short(6 * (u - v))}"
        onward = f"{short(13 * u + 6 * v)},{short(13 * v - 6 * u)}"
        first = f"M{short(start[0] + 7 * u)},{short(start[1] + 7 * v)}"
        hatch = first + f"m{onward}".join([f"l{back}"] * max(1, int(length / 7)))
        behind = [(x - 6 * v, y + 6 * u) for x, y in (start, end)]
        self.path(hatch, Box.around([start, end, *behind]), GREY, pen=1)
        self.line([start, end], INK)

    def text(
        self, at: Point, label: str, colour: str = INK, anchor: Anchor = "middle", size: float = 15
    ) -> None:
        r"""A label of one or more lines, whose middle is at the height of `at`.

        It is plain text, in which `J_{L}`, `\tau_{m}` and `J_{\text{drum}}` are typeset.
        """
        if not label.strip():
            return
        box = text_box(at, label, anchor, size)
        self.texts.append(box)
        options = "" if anchor == "middle" else f' text-anchor="{anchor}"'
        options += "" if size == 15 else f' font-size="{size:g}"'
        for row, line in enumerate(label.splitlines()):
            place = f'x="{short(at[0])}" y="{short(box.top + 14 + LINE_HEIGHT * row)}"'
            self.marks.append(f'<text {place} fill="{colour}"{options}>{typeset(line)}</text>')

    def is_free(self, box: Box, gap: float = 2) -> bool:
        """Whether nothing drawn so far comes within `gap` of the box."""
        return not any(box.meets(taken, gap) for taken in self.texts + self.shapes)

    def add(self, other: "Sketch", dx: float = 0, dy: float = 0) -> None:
        """Draw another sketch on this one, with its origin at (dx, dy)."""
        shift = f'<g transform="translate({short(dx)} {short(dy)})">'
        self.marks += [shift, *other.marks, "</g>"] if dx or dy else other.marks
        self.shapes += [box.moved(dx, dy) for box in other.shapes]
        self.texts += [box.moved(dx, dy) for box in other.texts]

    def framed(self, alt: str, caption: str = "") -> Schematic:
        """The finished drawing, on a white card that suits any theme, over a grey `caption`."""
        whole, box, alt = Sketch(), self.box, printable(alt)
        whole.add(self)
        below = box.bottom + 10 + LINE_HEIGHT * len(caption.splitlines()) / 2
        whole.text(((box.left + box.right) / 2, below), caption, GREY, size=13)
        box = whole.box
        x, y = math.floor(box.left) - _MARGIN, math.floor(box.top) - _MARGIN
        w, h = math.ceil(box.right) + _MARGIN - x, math.ceil(box.bottom) + _MARGIN - y
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{w}" height="{h}" '
            f'viewBox="{x} {y} {w} {h}" role="img">'
            f"<title>{escape(alt.partition('. ')[0], quote=False)}</title><style>{_STYLE}</style>"
            f'<rect x="{x + 0.5}" y="{y + 0.5}" width="{w - 1}" height="{h - 1}" rx="10" '
            f'fill="{WHITE}" stroke="#DDDDDD"/>'
            '<g fill="none" stroke-width="1.6" stroke-linejoin="round" font-size="15" '
            f'text-anchor="middle">{"".join(whole.marks)}</g></svg>'
        )
        return Schematic(svg, alt)

    def _mark(
        self, shape: str, box: Box | None, colour: str, fill: str, pen: float, dash: str = ""
    ) -> None:
        shape += "" if colour == "none" else f' stroke="{colour}"'
        shape += f' fill="{fill}"' if fill not in ("", "none") else ""
        shape += f' stroke-width="{pen:g}"' if pen else ""
        shape += f' stroke-dasharray="{dash}"' if dash else ""
        self.marks.append(f"<{shape}/>")
        if box is not None:
            self.shapes.append(box)
