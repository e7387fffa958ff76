"""Where each picture goes. A train runs from left to right, and its branches step up or down.

Every piece is drawn on its own, and then slid in from the right along its axis until it nearly
touches what is already there. So nothing overlaps, whatever the labels say.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cogwork.figures.schematic import INK, TINT, Box, Sketch, text_box
from cogwork.figures.style import GREY
from cogwork.figures.train_links import (
    DRUM,
    FIXED,
    belt,
    drum_face,
    gear_row,
    rack_outline,
    upright_screw,
)
from cogwork.figures.train_parts import pieces, rod, weight
from cogwork.figures.train_sets import GEAR_SETS, gear_set, port_label
from cogwork.figures.train_tree import RACK, SCREWS, Link, Node

_GAP = 10
_STRETCHY = ("external mesh", "open belt", "crossed belt")


class _Limb(NamedTuple):
    """A part and all beyond it, but for its own rod: that is at y = 0, from `start` to `end`."""

    sketch: Sketch
    kind: str
    start: float
    end: float


def lay_out(starts: Sequence[Node]) -> Sketch:
    """The trees that begin at `starts`, one below another."""
    whole = Sketch()
    for node in starts:
        limb, tree = _limb(node, 1), Sketch()
        is_capped = node.links and node.has_body
        rod(tree, limb.kind, limb.start - (0 if is_capped else 22), limb.end, 0)
        tree.add(limb.sketch)
        whole.add(tree, -tree.box.left, whole.box.bottom + 2 * _GAP - tree.box.top)
    return whole


def hangs(link: Link) -> bool:
    """Whether the link is a drum, rack or screw that lifts a weight, with nothing beyond."""
    load = link.ends[1].node
    can_lift = link.kind in ("drum", RACK, *SCREWS)
    return can_lift and load.is_hanging and not (load.links or load.is_held)


def _limb(node: Node, way: int) -> _Limb:
    sketch, places = Sketch(), [0.0]

    def append(piece: Sketch) -> None:
        places.append(max(places[-1], _clearance(sketch, piece)))
        sketch.add(piece, places[-1])
        # No later label may reach back across the rod.
        sketch.shapes.append(Box(-1e6, -4, places[-1], 4))

    for piece in pieces(node):
        append(piece)
    links = sorted(node.links, key=lambda link: link.kind not in _STRETCHY)
    for at, link in enumerate(links):
        side = way if at % 2 == 0 else -way
        append(_linked(link, side) if link is links[-1] else _branch(link, side))
    sketch.shapes = [box for box in sketch.shapes if box.left > -1e6]
    is_bare_end = not (links or node.has_body or node.is_repeat)
    return _Limb(sketch, node.kind, places[1], places[-1] + (24 if is_bare_end else 0))


def _branch(link: Link, way: int) -> Sketch:
    """A link that leaves room for its part's rod to carry on past it."""
    if link.kind in _STRETCHY:
        return _linked(link, way, is_branch=True)
    sketch, beyond = Sketch(), _linked(link, way)
    x, y = max(0, -beyond.box.left) + 2 * _GAP, way * _depth(beyond, way)
    sketch.line([(0, 0), (0, y), (x, y)], GREY, pen=4)
    sketch.shapes[-1:] = [Box.around([(-3, 0), (3, y)]), Box(0, y - 3, x, y + 3)]
    sketch.circle((0, 0), 5, GREY, GREY)
    sketch.add(beyond, x, y)
    return sketch


def _depth(sketch: Sketch, way: int) -> float:
    """How far a sketch must step aside to clear the axis that it is on."""
    return 2 * _GAP + (-sketch.box.top if way > 0 else sketch.box.bottom)


def _linked(link: Link, way: int, is_branch: bool = False) -> Sketch:
    """A link, entered at the origin, and all that lies beyond it."""
    if link.kind in GEAR_SETS:
        return _gear_set(link)
    if hangs(link):
        return _jack(link) if link.kind in SCREWS else _hoist(link)
    glyph, row = Sketch(), _with_idlers(link)
    limb = _limb(row[-1].ends[1].node, way)
    reach = _depth(limb.sketch, way) if is_branch else 0
    if link.kind == "external mesh":
        x, y = gear_row(glyph, row, way, reach)
    elif link.kind in _STRETCHY:
        x, y = belt(glyph, link, way, reach)
    else:
        x, y = FIXED[link.kind](glyph, link, way)
    return _joined(glyph, x, [(y, limb)])


def _with_idlers(link: Link) -> list[Link]:
    """The link, and the further meshes of any gear that does nothing but pass the motion on."""
    row = [link]
    while len((node := row[-1].ends[1].node).links) == 1:
        onward = node.links[0]
        is_one_gear = row[-1].ends[1].size == onward.ends[0].size
        is_bare = set(node.has) <= {"inertia"} and not (node.sense or node.is_held or node.is_motor)
        if not (link.kind == onward.kind == "external mesh" and is_one_gear and is_bare):
            break
        row.append(onward)
    return row


def _hoist(link: Link) -> Sketch:
    sketch, load = Sketch(), weight(link.ends[1].node)
    drop = DRUM + 2 * _GAP - load.box.top
    x, colour = DRUM, link.ends[1].node.colour
    if link.kind == RACK:
        x += 6
        sketch.line([(v, u) for u, v in rack_outline(-DRUM, drop)], colour, TINT[colour])
    else:
        sketch.line([(x, 0), (x, drop)], INK, pen=2.4)
    drum_face(sketch, link, 0)
    sketch.add(load, x, drop)
    return sketch


def _jack(link: Link) -> Sketch:
    """An upright screw, with the weight on a bracket from its nut."""
    sketch, load = Sketch(), weight(link.ends[1].node)
    left, foot = upright_screw(sketch, link)
    top = foot - 46
    x = _clearance(sketch, load, top)
    sketch.add(load, x, top)
    sketch.rect(Box(left, foot - 6, x + 30, foot), link.ends[1].node.colour, corner=1)
    return sketch


def _gear_set(link: Link) -> Sketch:
    ends = link.ends[1:]
    limbs = [_limb(end.node, -1 if end is ends[0] else 1) for end in ends]
    ys, floor = [], 0.0
    for end, limb in zip(ends, limbs, strict=True):
        box, half = limb.sketch.box, text_box((0, 0), port_label(end)).bottom
        ys.append(floor + max(half, -box.top))
        floor = ys[-1] + max(half, box.bottom) + _GAP
    ys = [y - (ys[0] + ys[-1]) / 2 for y in ys]
    glyph = Sketch()
    return _joined(glyph, gear_set(glyph, link, ys), list(zip(ys, limbs, strict=True)))


def _joined(glyph: Sketch, x: float, limbs: Sequence[tuple[float, _Limb]]) -> Sketch:
    """A coupling, with a limb at each height at which a rod leaves it from `x`."""
    whole = Sketch()
    shifts = [max(x, _clearance(glyph, limb.sketch, y)) for y, limb in limbs]
    for shift, (y, limb) in zip(shifts, limbs, strict=True):
        rod(whole, limb.kind, x, shift + limb.end, y)
    whole.add(glyph)
    for shift, (y, limb) in zip(shifts, limbs, strict=True):
        whole.add(limb.sketch, shift, y)
    return whole


def _clearance(fixed: Sketch, moving: Sketch, y: float = 0) -> float:
    """How far to the right `moving` must be, at the height `y`, to be clear of `fixed`."""
    others = moving.shapes + moving.texts
    return _GAP + max(
        (
            right - other.left
            for _, top, right, bottom in fixed.shapes + fixed.texts
            for other in others
            if top - y - 3 < other.bottom and other.top < bottom - y + 3
        ),
        default=0,
    )
