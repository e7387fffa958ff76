"""Pictures of what sits on one shaft or slider, each drawn about a point on its axis.

Axes run across the page. A shaft is positive counter-clockwise seen from the left, and a slider to
the right, so that the nut of a right-hand screw travels as `drives.screw` says.
"""

from collections.abc import Callable

from cogwork.figures.lettering import wrapped
from cogwork.figures.schematic import INK, TINT, WHITE, Anchor, Box, Point, Sketch, short, text_box
from cogwork.figures.style import GREY
from cogwork.figures.train_tree import Node


def rod(sketch: Sketch, kind: str, start: float, end: float, y: float) -> None:
    """A length of shaft, or the rod or rope of a slider."""
    if kind == "shaft":
        sketch.rect(Box(start, y - 4, end, y + 4), GREY, "#D9D9D9", corner=1, pen=1.2)
    else:
        sketch.line([(start, y), (end, y)], INK, pen=2.4)


def write(
    sketch: Sketch, at: Point, side: int, label: str, colour: str, anchor: Anchor = "middle"
) -> None:
    """A label just above a point (`side` is -1), level with it (0) or just below it (1)."""
    label = wrapped(label)
    half = text_box((0, 0), label).bottom + 3
    sketch.text((at[0], at[1] + side * half), label, colour, anchor)


def pieces(node: Node) -> list[Sketch]:
    """All that is drawn on a part, from left to right."""
    if node.is_repeat:
        return [_pointer(node)]
    if node.is_held and not node.links:
        return [_wall(node)]
    if not node.has_body:
        arrow = _arrow(node)
        write(arrow, (0, arrow.box.top), -1, node.label, node.colour)
        return [arrow]
    if node.is_held:
        return [_body(node)]
    return [_body(node), _arrow(node)] if node.links else [_arrow(node), _body(node)]


def weight(node: Node) -> Sketch:
    """A slider that is positive upwards: a block 40 high, whose top is at the origin."""
    sketch, colour = Sketch(), node.colour
    sketch.rect(Box(-26, 0, 26, 40), colour, _fill(node))
    _grounded_below(sketch, node, 40)
    sketch.arrow((40, 38), (40, 2), colour)
    write(sketch, (50, 20), 0, node.label, colour, "start")
    if node.sense:
        ends = [(-40, 20 + 18 * node.sense), (-40, 20 - 18 * node.sense)]
        ink = INK if node.sense < 0 else colour
        sketch.arrow(ends[0], ends[1], ink)
        write(sketch, (-50, 33), -1, node.effort, ink, "end")
    return sketch


def spring(sketch: Sketch, start: Point, colour: str, is_coil: bool, down: bool = False) -> None:
    """A spring 60 long, which runs right or `down`: a coil for a shaft, a zigzag for a slider."""
    xy = _pairs(down)
    if is_coil:
        turn = 0 if down else 1
        out = f"a{xy(7, 10)} 0 0 {turn} {xy(14, 0)}"
        d = f"l{xy(9.5, 0)}" + f"a{xy(2.5, 10)} 0 0 {turn} {xy(-5, 0)}".join([out] * 4)
    else:
        d = f"l{xy(9.5, 0)} {xy(3, -8)} " + f"{xy(7, 16)} {xy(7, -16)} " * 2
        d += f"{xy(7, 16)} {xy(3, -8)}"
    sketch.path(f"M{short(start[0])},{short(start[1])}{d}l{xy(9.5, 0)}", _span(start, down), colour)


def damper(sketch: Sketch, start: Point, colour: str, down: bool = False) -> None:
    """A damper 60 long, which runs right or `down`."""
    xy = _pairs(down)
    d = f"M{short(start[0])},{short(start[1])}l{xy(19, 0)}m{xy(22, -8)}"
    d += f"l{xy(-22, 0)} {xy(0, 16)} {xy(22, 0)}m{xy(-10, -13)}l{xy(0, 10)}m{xy(0, -5)}l{xy(29, 0)}"
    sketch.path(d, _span(start, down), colour)


def _pairs(down: bool) -> Callable[[float, float], str]:
    return lambda along, across: f"{across},{along}" if down else f"{along},{across}"


def _span(start: Point, down: bool) -> Box:
    return (Box(-10, 0, 10, 60) if down else Box(0, -10, 60, 10)).moved(*start)


def _arrow(node: Node) -> Sketch:
    """The positive direction, and the effort. One arrow serves for both if they agree."""
    sketch = Sketch()
    against = node.sense < 0
    if node.kind == "shaft":
        turning(sketch, (0, 0), 1, node.colour)
        if against:
            turning(sketch, (30, 0), -1, INK)
    else:
        sketch.arrow((-18, -14), (18, -14), node.colour)
        if node.sense:
            sketch.arrow(
                (-18 * node.sense, 14), (18 * node.sense, 14), INK if against else node.colour
            )
    x = 30 if against and node.kind == "shaft" else 0
    write(sketch, (x, sketch.box.bottom), 1, node.effort, INK if against else node.colour)
    return sketch


def turning(sketch: Sketch, at: Point, sense: int, colour: str) -> None:
    """An arrow round a shaft. Its gap is where it passes behind."""
    x, y = at
    d = f"M{short(x + 8.2)},{short(y + 10 * sense)}a9,24 0 1 {int(sense > 0)} -13,{-30.4 * sense:g}"
    sketch.path(d, Box(-10, -27, 10, 27).moved(x, y), colour, pen=1.8)
    sketch.arrowhead((x + 0.4, y - 27.5 * sense), (0.6, -0.8 * sense), colour)


def _body(node: Node) -> Sketch:
    sketch, colour = Sketch(), node.colour
    if node.is_motor:
        half = 28
        sketch.rect(Box(-39, -21, 39, 21), colour, "#99C7E0")
        sketch.rect(Box(-33, -half, 33, half), colour, corner=5)
        sketch.path("M-25,-18h50" + "m-50,9h50" * 4, None, colour, pen=0.9)
    elif node.kind == "slider":
        half = 22
        sketch.rect(Box(-28, -half, 28, half), colour, _fill(node))
    else:
        half, wide = (36, 11) if "inertia" in node.has else (10, 6)
        sketch.rect(Box(-wide, -half, wide, half), colour)
    write(sketch, (0, -half), -1, node.label, colour)
    if node.is_held:
        sketch.ground((-28, half), (28, half))
        write(sketch, (0, half + 6), 1, "held", GREY)
    elif node.kind == "shaft":
        _grounded_below(sketch, node, half)
    else:
        _grounded_beside(sketch, node, half)
    return sketch


def _fill(slider: Node) -> str:
    """A block with no mass is left hollow."""
    return TINT[slider.colour] if "inertia" in slider.has else WHITE


def _grounded_below(sketch: Sketch, node: Node, top: float) -> None:
    elements = [name for name in ("stiffness", "damping") if name in node.has]
    if not elements:
        return
    xs = [0]
    if len(elements) == 2:
        xs = [-15, 15]
        sketch.path(f"M0,{top}v6m-15,0h30", None, node.colour)
        top += 6
    for x, element in zip(xs, elements, strict=True):
        if element == "stiffness":
            spring(sketch, (x, top), node.colour, node.kind == "shaft", down=True)
        else:
            damper(sketch, (x, top), node.colour, down=True)
    sketch.ground((xs[0] - 18, top + 60), (xs[-1] + 18, top + 60))


def _grounded_beside(sketch: Sketch, node: Node, top: float) -> None:
    """A slider's spring and damper act along it, from a bracket beneath."""
    y = 22
    if "stiffness" in node.has:
        spring(sketch, (0, y := y + 25), node.colour, is_coil=False)
    if "damping" in node.has:
        damper(sketch, (0, y := y + 25), node.colour)
    if y > 22:
        sketch.line([(0, top), (0, y + 2)], node.colour, pen=3)
        sketch.ground((60, y + 15), (60, 32))


def _wall(node: Node) -> Sketch:
    sketch = Sketch()
    sketch.ground((0, 21), (0, -21))
    says_so = "held" in node.label or "fixed" in node.label
    write(
        sketch, (14, 0), 0, node.label if says_so else f"{node.label}\nheld".strip(), GREY, "start"
    )
    return sketch


def _pointer(node: Node) -> Sketch:
    """A block that names a part drawn elsewhere."""
    sketch, label = Sketch(), wrapped(f"joined to\n{node.label}")
    text = text_box((8, 0), label, "start")
    sketch.rect(Box(0, text.top - 4, text.right + 8, text.bottom + 4), GREY, WHITE, corner=8)
    sketch.text((text.right / 2 + 4, 0), label, GREY)
    return sketch
