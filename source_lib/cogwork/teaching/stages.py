"""One drawn coupling of a chain: its givens, its words, and its ratio under the usual slips."""

from collections.abc import Callable
from dataclasses import dataclass
from math import pi

from cogwork.checks.authoring.slipping import Made
from cogwork.drives import Transformer, belt, drum, gears, lever, screw
from cogwork.problems import Draw


@dataclass(frozen=True)
class Stage:
    """A coupling between two bodies.

    `wording` is its sentence for the prompt, and `ratio(made)` its signed ratio with any of the
    slips in `hints`. `reason` and `formula` are its step of the worked solution. `label` is for
    the schematic: one text, or one for each port.
    """

    kind: str
    transformer: Transformer
    wording: str
    ratio: Callable[[Made], float]
    hints: dict[str, str]
    reason: str
    formula: str
    label: str | tuple[str, str]


def draw_box(draw: Draw, i: int, first: str, second: str) -> Stage:
    """Stage `i`: a sealed gearbox. It may reverse, and now and then it speeds `second` up."""
    reverses, reduces = draw.pick(False, True), draw.pick(True, True, True, False)
    size = draw.number(f"R{i}", *((2.2, 7) if reduces else (1.4, 2.4)))
    sign, way = (-1, "opposite") if reverses else (1, "same")
    n = sign * size if reduces else sign / size
    motion = f"once for every {size.text} turns of" if reduces else f"{size.text} times as fast as"
    return Stage(
        "box",
        Transformer(n),
        f"A sealed gearbox turns {second} {motion} {first}, in the {way} direction.",
        lambda made: n,
        {},
        f"A ratio is the speed of {first} over that of {second}, "
        + ("and this one reverses." if reverses else "and these two turn in the same direction."),
        f"{_minus(sign)}{size.name}" if reduces else f"{sign} / {size.name}",
        (f"{size.text} : 1" if reduces else f"1 : {size.text}") + "\nreversing" * reverses,
    )


def draw_gears(draw: Draw, i: int, first: str, second: str, rings: bool = True) -> Stage:
    """Stage `i`: a mesh that slows `second` down. With `rings`, it may be an internal one."""
    internal = rings and draw.pick(False, True)
    a = draw.whole(f"N{i}a", 14, 30)
    b = draw.whole(f"N{i}b", int(a * (2.4 if internal else 1.5)), int(a * 4.5))
    sign, mate = (1, "inside a ring") if internal else (-1, "with an external gear")
    return Stage(
        "gears",
        gears(int(a), int(b), internal=internal),
        f"A pinion of {a} teeth on {first} meshes {mate} of {b} teeth on {second}.",
        lambda made: sign * b / a,
        {},
        "An internal mesh keeps the direction, and the gear with more teeth is the slower."
        if internal
        else "An external mesh reverses, and the gear with more teeth is the slower.",
        f"{_minus(sign)}{b.name} / {a.name}",
        (a.label, b.label),
    )


def draw_belt(draw: Draw, i: int, first: str, second: str) -> Stage:
    """Stage `i`: an open or crossed belt, whose pulleys are given by radius or by diameter."""
    crossed = draw.pick(False, True)
    letter, size, least = draw.pick(("r", "radius", 12), ("d", "diameter", 24))
    a = draw.number(f"{letter}{i}a", least, 2.5 * least, "mm")
    b = draw.number(f"{letter}{i}b", 1.4 * a.shown, 3.6 * a.shown, "mm")
    sign, strap = (-1, "A crossed belt") if crossed else (1, "An open belt")
    to_radius = 1 if size == "radius" else 0.5
    return Stage(
        "belt",
        belt(a * to_radius, b * to_radius, crossed=crossed),
        f"{strap} joins a pulley of {size} {a} on {first} to one of {size} {b} on {second}.",
        lambda made: sign * b / a,
        {},
        f"{strap} {'reverses' if crossed else 'keeps the direction'}, and the larger pulley is "
        "the slower.",
        f"{_minus(sign)}{b.name} / {a.name}",
        (a.label, b.label),
    )


def draw_drum(draw: Draw, i: int, first: str, second: str, rack: bool = False) -> Stage:
    """Stage `i`: a hoist's drum, or a pinion and `rack`, given by radius or by diameter."""
    letter, size, radii = draw.pick(("r", "radius", 1), ("d", "diameter", 2))
    low, high = (12, 40) if rack else (30, 90)
    a = draw.number(f"{letter}{i}", low * radii, high * radii, "mm")

    def ratio(made: Made) -> float:
        length = made.pick({"mm for m": a.shown}, a)
        return made.pick({"diameter for radius": 1}, radii) / length

    wheel = "pinion" if rack else "drum"
    device = (
        f"A pinion of pitch {size} {a} on {first} drives a rack on {second}."
        if rack
        else f"A drum of {size} {a} on {first} lifts {second} by a taut cable."
    )
    return Stage(
        "rack" if rack else "drum",
        drum(a / radii),
        f"{device} A positive turn moves {second} in its positive direction.",
        ratio,
        {
            "diameter for radius": f"The {wheel}'s rim moves by its radius in each radian, and "
            "you were given its diameter.",
            "mm for m": f"The {wheel}'s {size} is still in millimetres. Put it in metres.",
        },
        f"In each radian, {second} travels one radius of the {wheel}.",
        f"{radii} / {a.name}",
        a.label,
    )


def draw_screw(draw: Draw, i: int, first: str, second: str) -> Stage:
    """Stage `i`: a screw of either hand, given by its lead or by its pitch and starts."""
    left, starts = draw.pick(False, True), draw.pick(1, 1, 1, 2, 3, 4)
    if starts == 1:
        p = draw.given(f"p{i}", draw.pick(8, 10, 12, 16, 20, 25, 32, 40), "mm")
        thread, lead, travel = f"a lead of {p}", p.name, "one lead"
    else:
        p = draw.given(f"pitch{i}", draw.pick(3, 4, 5, 6, 8, 10), "mm")
        count = draw.given(f"starts{i}", starts)
        thread = f"{count.text} starts and a pitch of {p.text}"
        lead, travel = f"({count.name} * {p.name})", "one lead, which is a pitch for each start"
    sign, hand = (-1, "left") if left else (1, "right")

    def ratio(made: Made) -> float:
        length = made.pick({"pitch for lead": 1}, starts) * made.pick({"mm for m": p.shown}, p)
        return sign * made.pick({"lost 2π": 1}, 2 * pi) / length

    return Stage(
        "screw",
        screw(starts * p, hand="left" if left else "right"),
        f"{first.capitalize()} has a {hand}-hand thread with {thread}, and its nut carries "
        f"{second}. Positive travel is the way that a positive turn sends a right-hand nut.",
        ratio,
        {
            "pitch for lead": "One turn moves the nut by the lead, and this screw has more than "
            "one start.",
            "lost 2π": "The lead is the travel in one turn, and a ratio counts radians.",
            "mm for m": "The screw's lead is still in millimetres. Put it in metres.",
        },
        f"In 2π radians the nut travels {travel}."
        + (" A left-hand thread sends it backwards." if left else ""),
        f"{_minus(sign)}2 * np.pi / {lead}",
        p.label if starts == 1 else f"{starts} starts\npitch {p.text}",
    )


def draw_lever(draw: Draw, i: int, first: str, second: str) -> Stage:
    """Stage `i`: a lever at small angles, with its ports on one side of the pivot or on both."""
    opposite = draw.pick(False, True)
    a = draw.number(f"l{i}a", 60, 180, "mm", rf"\ell_{{{i}a}}")
    low, high = draw.pick((1.4, 3.0), (0.3, 0.7))
    b = draw.number(f"l{i}b", low * a.shown, high * a.shown, "mm", rf"\ell_{{{i}b}}")
    sign, side = (-1, "the opposite side") if opposite else (1, "the same side")
    return Stage(
        "lever",
        lever(float(a), float(b), side="opposite" if opposite else "same"),
        f"{first.capitalize()} is pinned to a lever {a} from its pivot, and {second} {b} from it, "
        f"on {side}. The lever's angle stays small. The positive direction is the same for {first} "
        f"as for {second}.",
        lambda made: sign * a / b,
        {},
        "The lever's arms share an angle, so the longer arm moves further."
        + (" On opposite sides of the pivot they move opposite ways." if opposite else ""),
        f"{_minus(sign)}{a.name} / {b.name}",
        (a.label, b.label),
    )


def _minus(sign: int) -> str:
    return "-" if sign < 0 else ""
