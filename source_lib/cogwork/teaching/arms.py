"""Random arms that can be solved by hand, for problem families.

All of an arm's frames are parallel when q = 0, and every axis and offset lies along X, Y or Z.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import sympy as sp

from cogwork.figures import draw_arm
from cogwork.figures.schematic import Schematic
from cogwork.problems import Draw
from cogwork.problems.draws import Given
from cogwork.robots import BASE, Body, Robot, Tree

Detail = Literal["geometry", "masses", "inertias"]

_AXES = "XYZ"
_JOINTS = {"R": "revolute", "P": "prismatic"}
# By a size's name without its link's number: SymPy's name for it, a stand-in, a range and a unit.
_SIZES = {
    "L": ("L_", 0.5, 300, 800, "mm"),
    "l": ("ell_", 0.3, 100, 280, "mm"),
    "m": ("m_", 2.0, 1.5, 12, "kg"),
    "I": ("I_", 0.1, 0.02, 0.3, "kg·m²"),
    **{f"I{twice}": (f"I_{twice}", 0.1, 0.06, 0.12, "kg·m²") for twice in ("xx", "yy", "zz")},
}
_MOTIONS = {"q": "q", "qd": "qdot", "qdd": "qddot"}
_SYMBOLS = {"g": sp.Symbol("g", positive=True)} | {
    f"{stem}{i}": sp.Symbol(f"{_MOTIONS[stem]}_{i}", real=True)
    if stem in _MOTIONS
    else sp.Symbol(f"{_SIZES[stem][0]}{i}", positive=True)
    for stem in [*_MOTIONS, *_SIZES]
    for i in (1, 2, 3)
}
_TYPICAL = {_SYMBOLS[f"{stem}{i}"]: _SIZES[stem][1] for stem in _SIZES for i in (1, 2, 3)}
_TYPICAL[_SYMBOLS["g"]] = 9.81


@dataclass(frozen=True)
class Direction:
    """One way along an axis: `index` is 0, 1 or 2 for X, Y or Z, and `sign` is 1 or −1."""

    index: int
    sign: int = 1

    @property
    def vector(self) -> np.ndarray:
        """Its three components, as whole numbers."""
        return self.sign * np.eye(3, dtype=int)[self.index]

    def in_frame(self, frame: int) -> str:
        """As a prompt writes it.

        >>> Direction(2, -1).in_frame(1)
        '$-Z_1$'
        """
        return f"${'+' if self.sign > 0 else '-'}{_AXES[self.index]}_{frame}$"


@dataclass(frozen=True)
class Link:
    """Link `number`, from 1, and the joint that carries it. Each size is a given, a symbol or 0.

    `joint` is "R" or "P". At q = 0 the link's origin is `offset` along `offset_along` from its
    parent's, and its mass centre is `centre` along `centre_along` from there. `moments` are about
    that centre and along X, Y and Z; a planar arm has only the one that is normal to its plane.
    """

    number: int
    joint: str
    axis: Direction
    offset: Any
    offset_along: Direction
    centre: Any
    centre_along: Direction
    mass: Any
    moments: tuple[Any, ...]

    @property
    def name(self) -> str:
        """Its body's name in the library's model."""
        return f"link{self.number}"


@dataclass(frozen=True)
class Arm:
    """A chain of links. Gravity, of size `g`, acts along `down`; `g` is 0 if it plays no part.

    `normal` is the index of the axis that is normal to a planar arm's plane, or else None.
    """

    links: tuple[Link, ...]
    down: Direction
    g: Any
    normal: int | None

    @property
    def joints(self) -> str:
        """The joints' letters, such as "RP"."""
        return "".join(link.joint for link in self.links)

    def in_symbols(self) -> "Arm":
        """The same machine, with each given replaced by the symbol of its name."""

        def symbol(size: Any) -> Any:
            return _SYMBOLS[size.name] if isinstance(size, Given) else size

        links = []
        for link in self.links:
            sizes = {name: symbol(getattr(link, name)) for name in ("offset", "centre", "mass")}
            links.append(replace(link, **sizes, moments=tuple(map(symbol, link.moments))))
        return replace(self, links=tuple(links), g=symbol(self.g))

    def tree(self, values: Mapping[Any, float] | None = None) -> Tree:
        """The library's model. A symbol takes its number from `values`, or else a typical one."""

        def size(given: Any) -> float:
            if not isinstance(given, sp.Symbol):
                return float(given)
            return (values or {}).get(given, _TYPICAL[given])

        bodies: list[Body] = []
        for link in self.links:
            body = Body(
                link.name,
                bodies[-1].name if bodies else BASE,
                joint=_JOINTS[link.joint],
                axis=link.axis.vector,
                position=size(link.offset) * link.offset_along.vector,
                mass=size(link.mass),
                centre=size(link.centre) * link.centre_along.vector,
                inertia=[size(moment) for moment in link.moments],
            )
            bodies.append(body)
        return Tree(bodies, size(self.g) * self.down.vector)

    def robot(self, values: Mapping[Any, float] | None = None) -> Robot:
        """The same as a `Robot`, to which `with_rotors` adds motors."""
        tree = self.tree(values)
        return Robot(tree.bodies, gravity=tree.gravity)

    @property
    def labels(self) -> dict[str, str]:
        """What `draw_arm` is to write at each mass centre."""
        return {
            link.name: getattr(link.mass, "label", f"m_{{{link.number}}}")
            for link in self.links
            if link.mass
        }

    def figure(
        self, robot: Robot | None = None, labels: Mapping[str, str] | None = None
    ) -> Schematic:
        """Its schematic, with masses and lengths. `robot` may be this arm with rotors to label."""
        offsets = {link.name: f"L_{{{link.number - 1}}}" for link in self.links if link.offset}
        centres = {link.name: f"\\ell_{{{link.number}}}" for link in self.links if link.centre}
        marks = self.labels | dict(labels or {})
        return draw_arm(
            robot or self.tree(), None, marks, offsets=offsets, centres=centres, coordinate="q"
        )

    @property
    def description(self) -> str:
        """Markdown that fixes the arm and states its givens: a paragraph, and an item a link.

        It has several lines, so join it to the rest of a prompt with "\\n\\n".
        """
        opening = [
            "Frame 0 is fixed to the ground, and frame $i$ to link $i$.",
            "All are right-handed, and they are parallel when every joint is at zero.",
        ]
        if "R" in self.joints:
            opening.append("A turn is positive by the right-hand rule about the direction given.")
        if self.g:
            opening.append(f"Gravity, {_said(self.g)}, acts along {self.down.in_frame(0)}.")
        items = [f"- {_joint_said(link)} {self._mass_said(link)}" for link in self.links]
        return "\n".join([" ".join(opening), "", *items])

    def _mass_said(self, link: Link) -> str:
        i = link.number
        place = f"at the origin of frame {i}"
        if link.centre:
            place = f"{_said(link.centre)} from the origin of frame {i}, along "
            place += link.centre_along.in_frame(i)
        if not link.mass:
            return f"The link's mass centre is {place}."
        mass = f"The link's mass is {_said(link.mass)}, and its mass centre is {place}."
        if not any(link.moments):
            return mass
        if self.normal is not None:
            about = f"about that centre, parallel to ${_AXES[self.normal]}_{i}$"
            return f"{mass} Its moment of inertia {about}, is {_said(link.moments[self.normal])}."
        xx, yy, zz = map(_said, link.moments)
        return (
            f"{mass} Its inertia tensor about that centre is diagonal in frame {i}, "
            f"with {xx}, {yy} and {zz}."
        )


def random_arm(
    draw: Draw,
    joints: int | str = 2,
    *,
    planar: bool = True,
    normal: int | None = None,
    symbolic: bool = False,
    detail: Detail = "inertias",
    gravity: bool = True,
) -> Arm:
    """An arm of two or three joints. `joints` is how many, or their letters, such as "RP".

    A planar arm moves in the plane normal to the axis `normal` (0, 1 or 2, or else drawn), and
    gravity lies in that plane. Otherwise the joints' axes are any of X, Y and Z.
    `detail` is how much is given: the "geometry", the "masses" too, or the "inertias" as well.

    The sizes are givens of `draw`, or if `symbolic` the symbols of `arm_symbols`. They are `L1`,
    from frame 1's origin to frame 2's; `l1`, from frame 1's origin to link 1's mass centre; `m1`;
    `I1`, or `Ixx1`, `Iyy1` and `Izz1` if not planar; and so on, and `g`. A joint that follows a
    slide may have no offset, and then that `L` is not given.

    >>> arm = random_arm(Draw(np.random.default_rng(1)), "RP", symbolic=True)
    >>> arm.tree(), arm.links[1].mass, arm.labels
    (<Tree of link1, link2>, m_2, {'link1': 'm_{1}', 'link2': 'm_{2}'})
    """
    if isinstance(joints, int):
        joints = "".join(draw.pick("R", "R", "P") for _ in range(joints))
    if len(joints) not in (2, 3) or set(joints) - set(_JOINTS):
        raise ValueError(f"the joints are {joints!r}. Give two or three, each R or P.")
    if not planar:
        normal = None
    elif normal is None:
        normal = draw.pick(0, 1, 2)
    in_plane = [index for index in range(3) if index != normal]

    def direction(indices: list[int], onward: Direction | None = None) -> Direction:
        """Along one of these axes, but never back against `onward`, which would fold the arm."""
        index = draw.pick(*indices)
        return onward if onward and onward.index == index else Direction(index, draw.pick(1, 1, -1))

    def size(stem: str, number: int) -> Any:
        if symbolic:
            return _SYMBOLS[f"{stem}{number}"]
        symbol = {"l": f"\\ell_{{{number}}}"}.get(stem, f"{stem[0]}_{{{stem[1:]}{number}}}")
        return draw.number(f"{stem}{number}", *_SIZES[stem][2:], symbol)

    links: list[Link] = []
    for number, joint in enumerate(joints, start=1):
        parent = links[-1] if links else None
        choices = [normal] if joint == "R" and normal is not None else in_plane
        if parent and joint == parent.joint and (joint == "P" or (number == 2 and not planar)):
            # Two slides in line are one slide, and two parallel turns keep to a plane.
            choices = [index for index in choices if index != parent.axis.index]
        has_offset = parent is not None and (parent.joint == "R" or draw.pick(True, False))
        offset = size("L", number - 1) if has_offset else 0
        if parent and parent.joint == "R":
            # A link that turns runs from its joint, through its mass centre, to the next joint.
            offset_along = parent.centre_along
        else:
            offset_along = direction([i for i in in_plane if not parent or i != parent.axis.index])
        onward = offset_along if has_offset else None
        axis = direction(choices, onward if joint == "P" else None)
        centre_along = direction([i for i in in_plane if joint == "P" or i != axis.index], onward)
        centre = size("l", number)
        mass = 0 if detail == "geometry" else size("m", number)
        moments: list[Any] = [0, 0, 0]
        if detail == "inertias" and normal is not None:
            moments[normal] = size("I", number)
        elif detail == "inertias":
            moments = [size(stem, number) for stem in ("Ixx", "Iyy", "Izz")]
        where = (offset, offset_along, centre, centre_along)
        links.append(Link(number, joint, axis, *where, mass, tuple(moments)))

    g = 0 if not gravity else _SYMBOLS["g"] if symbolic else draw.given("g", 9.81, "m/s²")
    down = Direction(draw.pick(*in_plane), draw.pick(-1, -1, 1))
    return Arm(tuple(links), down, g, normal)


def arm_symbols(names: str) -> dict[str, sp.Symbol]:
    """The symbols with these variables, for a family's `symbols=`.

    There are the sizes of `random_arm`, and `q1`, `qd1`, `qdd1` and so on.

    >>> arm_symbols("q1 qd2 l1 Iyy2 g")
    {'q1': q_1, 'qd2': qdot_2, 'l1': ell_1, 'Iyy2': I_yy2, 'g': g}
    """
    return {name: _SYMBOLS[name] for name in names.split()}


def _said(size: Any) -> str:
    if not isinstance(size, sp.Symbol):
        return f"{size}"
    stem, _, below = size.name.replace("ell", "\\ell").partition("_")
    return f"${stem}_{{{below}}}$" if below else f"${stem}$"


def _joint_said(link: Link) -> str:
    i, parent = link.number, link.number - 1
    place = f"at the origin of frame {parent}"
    if link.offset:
        place = f"{_said(link.offset)} from the origin of frame {parent}, along "
        place += link.offset_along.in_frame(parent)
    axis = link.axis.in_frame(parent)
    if link.joint == "R":
        moves, origin = f"turns by $q_{i}$ about", f"Its joint, the origin of frame {i},"
    else:
        moves, origin = f"slides by $q_{i}$ along", f"When $q_{i} = 0$, the origin of frame {i}"
    return f"**Link {i}** {moves} {axis}. {origin} is {place}."
