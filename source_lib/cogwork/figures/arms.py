"""A labelled schematic of any robot, drawn from its model."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from cogwork.figures.arm_pen import ArmPen
from cogwork.figures.arm_view import Part, View, unit, view_of
from cogwork.figures.arm_words import alt_text, axis_name, caption, drives
from cogwork.figures.schematic import INK, TINT, WHITE, Schematic
from cogwork.figures.style import ACCENT, COUPLING, GREY, LOAD, MOTOR
from cogwork.robots import Robot, Tree

_SMALL = 4  # links or rotors: an arm of no more has room for every label
_SAME_PLACE = 12  # pixels
_CENTRE_LINE = "9 3 2 3"


def draw_arm(
    robot: Robot | Tree,
    y: ArrayLike | None = None,
    labels: Mapping[str, str] | None = None,
    *,
    offsets: Mapping[str, str] | None = None,
    centres: Mapping[str, str] | None = None,
    coordinate: str = "",
) -> Schematic:
    r"""A schematic of the robot: from the side if it moves in a plane, and otherwise oblique.

    `y` is the pose, with one position a coordinate. Without it, one is found that shows the joints
    apart. The three mappings have text by a body's name, in which `m_{1}` and `\ell_{2}` are
    typeset. `labels` go at mass centres and rotors. `offsets` mark the distance from the parent's
    origin to the body's joint, and `centres` that from the body's origin to its mass centre.
    The coordinates are numbered from 1. Their letter is `coordinate`, or else q, or y if there
    are gears. No mass, length or ratio is written unless a label has it.

    >>> from cogwork.robots import Body
    >>> pendulum = Tree([Body("rod", axis=(0, 1, 0), mass=2, centre=(0, 0, -0.4))])
    >>> draw_arm(pendulum, labels={"rod": "m = 2 kg"}).alt[:77]
    'A side view of an arm of 1 link. The body rod (m = 2 kg), on the base, turns '
    """
    if isinstance(robot, Tree):
        robot = Robot(robot.bodies, gravity=robot.gravity)
    if not isinstance(robot, Robot):
        raise TypeError(f"draw_arm got {robot!r:.80}. Give a Robot or a Tree.")
    labels, offsets, centres = (_by_body(robot, texts) for texts in (labels, offsets, centres))
    letter = coordinate or ("y" if robot.gears else "q")
    symbols = {name: f"{letter}_{{{i}}}" for i, name in enumerate(robot.coordinates, start=1)}
    view = view_of(robot, y)

    drawing = _Drawing(robot, view)
    drawing.machine()
    drawing.directions(symbols)
    drawing.dimensions(offsets, centres)
    drawing.write(labels)
    drawing.key()
    notes = caption(view, has_centres=any(map(_has_centre, drawing.links)))
    return drawing.pen.sketch.framed(alt_text(robot, view, symbols, labels), notes)


def _by_body(robot: Robot, texts: Mapping[str, str] | None) -> dict[str, str]:
    for name in texts or {}:
        robot.tree.index(name)  # refuses a name that is no body's
    return {name: str(text) for name, text in (texts or {}).items()}


def _has_centre(link: Part) -> bool:
    return bool(link.body.mass or any(link.body.centre))


def _slides(link: Part) -> bool:
    return link.body.joint == "prismatic"


class _Drawing:
    """One schematic in the making. Labels wait until every line that they must avoid is drawn."""

    def __init__(self, robot: Robot, view: View) -> None:
        self.robot, self.view, self.pen = robot, view, ArmPen()
        self.links = [part for part in view.parts.values() if not part.is_rotor]
        self.rotors = [part for part in view.parts.values() if part.is_rotor]
        self.is_small = len(self.links) <= _SMALL
        self.width = 22 if self.is_small else 15
        names = (link.body.name for link in self.links)
        self.colours = dict(zip(names, cycle([COUPLING, LOAD, ACCENT]), strict=False))
        self.waiting: list[tuple[str, complex, float, complex, str]] = []
        self.discs: dict[str, tuple[complex, float]] = {}  # each rotor's place and radius

    def machine(self) -> None:
        """The supports, links, rotors, joints and mass centres, from the back to the front."""
        for part in self.view.parts.values():
            if not part.body.parent:
                self._support(part)
        ordered = self.links
        if not self.view.is_planar:
            ordered = sorted(ordered, key=lambda link: -link.depth)
        for link in ordered:
            self._link(link)
        self._rotors()
        for link in ordered:
            self._joint(link)
        for link in filter(_has_centre, ordered):
            self.pen.mass_centre(link.centre, 8 if self.is_small else 5)

    def directions(self, symbols: Mapping[str, str]) -> None:
        """An arrow for each joint's positive direction, with its coordinate."""
        for link in self.links:
            name = link.body.name
            colour = self.colours[name]
            if _slides(link):
                at, clear, way = self._travel(link, colour)
            elif link.end_on:
                at, clear, way = self._angle(link, colour)
            else:
                at, clear, way = self._spin(link, colour)
            text = symbols.get(name, "")
            self.waiting.append(
                (text if self.is_small else f"{name} {text}", at, clear, way, colour)
            )
        for rotor in filter(self._is_labelled, self.rotors):
            at, radius = self.discs[rotor.body.name]
            if rotor.end_on:
                self._curl(rotor, radius + 9, MOTOR)
            else:
                self.pen.ring(at - 16 * rotor.along, rotor.axis, radius + 4, MOTOR)

    def dimensions(self, offsets: Mapping[str, str], centres: Mapping[str, str]) -> None:
        """The lengths that were asked for, each on the side with more room."""
        parts = self.view.parts
        spans = [(parts[name].origin, parts[name].centre, text) for name, text in centres.items()]
        for name, text in offsets.items():
            parent = parts.get(parts[name].body.parent)
            spans.append((parent.origin if parent else 0j, parts[name].seat, text))
        for start, end, text in spans:
            if abs(end - start) > 1:
                shift = self._beside(start, end)
                middle = (start + end) / 2 + shift
                for point in (start, end):
                    self.pen.line([point + 12 * unit(shift), point + 1.15 * shift], GREY, pen=0.8)
                    self.pen.arrow([middle, point + shift], GREY, pen=1)
                self.waiting.append((text, middle, 3, shift, INK))

    def write(self, labels: Mapping[str, str]) -> None:
        """Every label, those first that most need to be near what they name."""
        if self.is_small:
            for number, link in enumerate(self.links, start=1):
                self._own_axis(link, number)
        for waiting in self.waiting:
            self.pen.label(*waiting)
        for link in self.links:
            across = 1j * unit(link.centre - link.origin)
            self.pen.label(labels.get(link.body.name, ""), link.centre, 12, across, INK)
        for link in self.links if self.is_small else ():
            name, end = link.body.name, (link.bars or [link.origin])[0]
            at, across = 0.25 * link.origin + 0.75 * end, -1j * unit(end - link.origin)
            self.pen.label(name, at, 13, across, self.colours[name])
        for rotor in self.rotors:
            name = rotor.body.name
            lines = [name, drives(self.robot, rotor)] * self._is_labelled(rotor)
            text = "\n".join(filter(None, [*lines, labels.get(name)]))
            self.pen.label(text, *self.discs[name], 1j, MOTOR, size=13)

    def key(self) -> None:
        """The base's axes to the left of the machine, and gravity to its right."""
        pen, box, camera = self.pen, self.pen.sketch.box, self.view.camera
        middle = 1j * (box.top + box.bottom) / 2
        ways = [complex(*column[:2]) for column in camera.T]
        corner = box.left - 30 - max(18, *(62 * way.real for way in ways)) + middle
        tips = [corner + 42 * way for way in ways]
        for tip in tips:
            if abs(tip - corner) > 9:
                pen.arrow([corner, tip], INK, pen=1.4)
        for tip, depth in zip(tips, camera[2], strict=True):
            if abs(tip - corner) <= 9:
                self._end_of_arrow(corner, depth, INK)
        for letter, tip in zip("XYZ", tips, strict=True):
            end_on = abs(tip - corner) <= 9
            way = -sum(ways) if end_on else tip - corner
            pen.label(f"{letter}_{{0}}", tip, 8 if end_on else 2, way, INK)
        if size := np.linalg.norm(self.robot.gravity):
            x, y, depth = camera @ self.robot.gravity / size
            at = box.right + 34 + middle
            if abs(complex(x, y)) > 0.1:
                pen.arrow([at - 24 * unit(complex(x, y)), at + 24 * unit(complex(x, y))], GREY)
            else:
                self._end_of_arrow(at, depth, GREY)
            pen.label("g", at, 6, 1, GREY)

    def _end_of_arrow(self, at: complex, depth: float, colour: str) -> None:
        """A cross for an arrow that goes into the page, and a dot for one that comes out."""
        self.pen.circle(at, 7, colour, WHITE)
        if depth < 0:
            self.pen.circle(at, 1.4, colour, colour)
        else:
            for arm in (4.5 + 4.5j, 4.5 - 4.5j):
                self.pen.line([at - arm, at + arm], colour, pen=1.2)

    def _rail(self, link: Part) -> tuple[complex, complex]:
        """Its ends: first the one that is fixed."""
        way = unit(link.origin - link.seat) if abs(link.origin - link.seat) > 1 else link.along
        driven = any(abs(rotor.origin - link.seat) < _SAME_PLACE for rotor in self.rotors)
        behind = [((point - link.seat) / way).real - 36 for point in [link.origin, *link.bars]]
        start = min(-56 * driven, 0, *behind) if not link.body.parent else min(0, behind[0])
        return link.seat + start * way, link.origin + 50 * way

    def _support(self, part: Part) -> None:
        if _slides(part):
            start, end = self._rail(part)
            self.pen.ground(start, unit(start - end))
            return
        others = (link for link in self.links if not link.body.parent)
        if part.is_rotor and any(abs(link.seat - part.seat) < _SAME_PLACE for link in others):
            return
        # The pedestal stands under the joint, unless the arm is in the way.
        taken = [unit(end - part.origin) for end in part.bars] + [unit(part.zero)] * bool(part.bars)
        for child in self.links:
            if child.body.parent == part.body.name and abs(child.origin - child.seat) > 1:
                taken.append(unit(child.origin - part.origin))
        ways = [1j, -1j, -1, 1] if part.end_on else [part.along, -part.along]
        ways.sort(key=lambda way: -way.imag)
        way = min(ways, key=lambda way: max([0.45, *((one / way).real for one in taken)]))
        foot = part.origin + 36 * way
        corners = [
            part.origin + 6j * way,
            foot + 16j * way,
            foot - 16j * way,
            part.origin - 6j * way,
        ]
        self.pen.line(corners, GREY, TINT[GREY], pen=1.2)
        self.pen.ground(foot, way)

    def _link(self, link: Part) -> None:
        colour = self.colours[link.body.name]
        if _slides(link):
            self.pen.block(*self._rail(link), 7, GREY)
        if link.bars:
            self.pen.bars(link.origin, link.bars, self.width, colour)
        if _slides(link):
            half = 1.25 * self.width * link.along
            self.pen.block(link.origin - half, link.origin + half, 1.5 * self.width, colour)

    def _joint(self, link: Part) -> None:
        if _slides(link):
            if link.body.parent:
                self.pen.circle(link.seat, 2.5, GREY, GREY)
        elif link.end_on:
            self.pen.circle(link.origin, 0.23 * self.width, INK, WHITE)
        else:
            size = 0.55 * self.width, 1.5 * self.width
            self.pen.drum(link.origin, link.axis, *size, self.colours[link.body.name])

    def _rotors(self) -> None:
        for count, rotor in enumerate(self.rotors):
            # Rotors that share a place are nested, or set one behind another on their axis.
            earlier = sum(abs(r.origin - rotor.origin) < _SAME_PLACE for r in self.rotors[:count])
            radius = 0.8 * self.width
            if rotor.end_on:
                self.discs[rotor.body.name] = rotor.origin, radius + 6 * earlier
            else:
                back = (1.2 * self.width + 14 * earlier) * complex(*rotor.axis[:2])
                self.discs[rotor.body.name] = rotor.origin - back, radius
        for gear in self.robot.gears:
            for leader in gear.follows:
                ends = [self.view.parts[name].seat for name in (gear.joint, leader)]
                if abs(ends[0] - ends[1]) > _SAME_PLACE:
                    self.pen.line(ends, MOTOR, dash="5 4")
        for rotor in reversed(self.rotors):
            at, radius = self.discs[rotor.body.name]
            if rotor.end_on:
                self.pen.circle(at, radius, MOTOR)
                self.pen.circle(at, 2, MOTOR, MOTOR)
            else:
                self.pen.line([at, rotor.origin], MOTOR, pen=3)
                self.pen.drum(at, rotor.axis, radius, 0.5 * self.width, MOTOR)

    def _is_labelled(self, rotor: Part) -> bool:
        """Among many rotors, one that sits at the joint which it drives needs no words."""
        leaders = (g.follows for g in self.robot.gears if g.joint == rotor.body.name)
        driven = [self.view.parts[name].body for name in next(leaders)]
        place = rotor.body.parent, rotor.body.position
        return len(self.rotors) <= _SMALL or [(b.parent, b.position) for b in driven] != [place]

    def _beside(self, start: complex, end: complex) -> complex:
        """The shift that takes a line to free room alongside."""
        shifts = [1j * unit(end - start) * gap for gap in (30, -30, 50, -50, 72, -72)]
        crowding = self.pen.crowding(*((start + shift, end + shift) for shift in shifts))
        return shifts[int((crowding + 0.4 * np.abs(shifts)).round(6).argmin())]

    def _travel(self, link: Part, colour: str) -> tuple[complex, float, complex]:
        start, end = link.seat, link.origin
        is_measured = link.q > 0 and abs(end - start) > 24
        if not is_measured:
            start, end = end - 20 * link.along, end + 20 * link.along
        shift = self._beside(start, end)
        for point in (start, end) if is_measured else ():
            self.pen.line([point + 6 * unit(shift), point + 1.15 * shift], GREY, pen=0.8)
        self.pen.arrow([start + shift, end + shift], colour)
        return (start + end) / 2 + shift, 3, shift

    def _angle(self, link: Part, colour: str) -> tuple[complex, float, complex]:
        length = abs(link.bars[0] - link.origin) if link.bars else 0
        if not (self.is_small and 0.4 < link.q < 3 and length > 55):
            middle = self._curl(link, 1.3 * self.width + 12 * bool(self.rotors), colour)
            return middle, 3, middle - link.origin
        radius, zero = min(0.85 * length, 72), unit(link.zero)
        self.pen.line(
            [link.origin + 14 * zero, link.origin + (radius + 22) * zero], GREY, "", 1, "5 4"
        )
        angle = np.copysign(link.q - (self.width / 2 + 1) / radius, link.axis[2])
        middle = self.pen.turn(link.origin, radius, zero, angle, colour)
        return middle, 3, middle - link.origin

    def _curl(self, part: Part, radius: float, colour: str) -> complex:
        """A short curved arrow round a joint that is seen end on, where there is most room."""
        ways = np.exp(1j * np.pi * np.arange(-2, 6) / 4)
        chords = (part.origin + radius * way * np.array([0.9 - 0.6j, 0.9 + 0.6j]) for way in ways)
        way = ways[self.pen.crowding(*chords).round(6).argmin()]
        angle = np.copysign(1.5, part.axis[2])
        return self.pen.turn(part.origin, radius, way * np.exp(-0.5j * angle), angle, colour)

    def _spin(self, link: Part, colour: str) -> tuple[complex, float, complex]:
        """The joint's axis, with an arrow round it, where there is most room."""
        shifts = [gap * self.width * link.along for gap in (2, -2, 3, -3)]
        side = 14j * link.along
        lines = ((link.origin + shift - side, link.origin + shift + side) for shift in shifts)
        shift = shifts[int((self.pen.crowding(*lines) + 0.5 * np.abs(shifts)).round(6).argmin())]
        at = link.origin + shift
        self.pen.line([link.origin, at + 18 * unit(shift)], GREY, pen=1, dash=_CENTRE_LINE)
        self.pen.ring(at, link.axis, 0.8 * self.width, colour)
        return at, 0.8 * self.width + 2, shift

    def _own_axis(self, link: Part, number: int) -> None:
        """Past the tip of a last link, the axis of its own frame along which it lies."""
        body = link.body
        is_last = all(other.body.parent != body.name for other in self.links)
        if is_last and len(link.bars) == 1 and (name := axis_name(body.centre)):
            way, colour = unit(link.centre - link.origin), self.colours[body.name]
            if abs(way - unit(link.bars[0] - link.origin)) < 0.01:
                tip = link.bars[0] + 42 * way
                self.pen.arrow([link.bars[0] + 12 * way, tip], colour, pen=1.2)
                self.waiting.append((f"{name.lstrip('+')}_{{{number}}}", tip, 2, way, colour))
