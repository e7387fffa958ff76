"""A random chain of couplings from a motor to a load, for problem families to ask about.

Body 0 is the motor, and stage i joins body i − 1 to body i. A family draws a chain, places what
it likes on the bodies, and takes its words, answers, hints and worked steps from the chain:

>>> import numpy as np
>>> chain = draw_chain(Draw(np.random.default_rng(1)), 2, end="slider")
>>> placed = chain.place("inertia", 0, 1, 2)
>>> answer = chain.felt_answer("inertia", at=1)
>>> bool(np.isclose(answer.right, chain.train(at=1).mass_matrix[0, 0]))
True
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import isclose
from typing import Any, Literal

from cogwork.checks import Mistake, Number, slips
from cogwork.checks.authoring.slipping import Made
from cogwork.drives import Mesh, Shaft, Slider, Train
from cogwork.figures import Schematic, draw_train
from cogwork.problems.draws import Draw, Given
from cogwork.teaching.references import NO_SLIP
from cogwork.teaching.stages import (
    Stage,
    draw_belt,
    draw_box,
    draw_drum,
    draw_gears,
    draw_lever,
    draw_screw,
)

Quantity = Literal["inertia", "damping", "stiffness", "effort"]
Step = tuple[str, str]

GRAVITY = 9.81
_UNREFLECTED = "load not reflected"


@dataclass(frozen=True)
class _Form:
    """How one quantity is written on one kind of body. `typical` is for a load, in SI units."""

    letter: str
    noun: str
    wording: str
    typical: tuple[float, float]
    answer_unit: str
    units: dict[str, float]  # of a data sheet, each with its size in SI units, largest first


_FORMS = {
    ("inertia", False): _Form(
        "J", "inertia", "an inertia of {}", (0.02, 0.6), "kg*m**2", {"kg·m²": 1, "kg·cm²": 1e-4}
    ),
    ("inertia", True): _Form("m", "mass", "a mass of {}", (20, 300), "kg", {"kg": 1}),
    ("damping", False): _Form(
        "b",
        "damper",
        "a damper of {} to the frame",
        (0.05, 1.5),
        "N*m*s/rad",
        {"N·m·s/rad": 1, "mN·m·s/rad": 1e-3},
    ),
    ("damping", True): _Form(
        "b", "damper", "a damper of {} to the frame", (100, 2000), "N*s/m", {"N·s/m": 1}
    ),
    ("stiffness", False): _Form(
        "k",
        "spring",
        "a spring of {} to the frame",
        (10, 300),
        "N*m/rad",
        {"N·m/rad": 1, "mN·m/rad": 1e-3},
    ),
    ("stiffness", True): _Form(
        "k", "spring", "a spring of {} to the frame", (5e3, 8e4), "N/m", {"N/mm": 1e3, "N/m": 1}
    ),
    ("effort", False): _Form(
        "tau",
        "constant torque",
        "a constant torque of {} on it, in the negative direction",
        (4, 60),
        "N*m",
        {"N·m": 1, "mN·m": 1e-3},
    ),
    ("effort", True): _Form(
        "F",
        "constant force",
        "a constant force of {} on it, in the negative direction",
        (100, 1500),
        "N",
        {"N": 1},
    ),
}


@dataclass(frozen=True)
class Body:
    """A shaft, or a body that `slides`. `name` is its part in the `Train`; as text it has "the"."""

    name: str
    slides: bool = False

    def __str__(self) -> str:
        return f"the {self.name}"

    def unit(self, quantity: Quantity) -> str:
        """The SI unit of a quantity that is felt here, for a `Number`."""
        return _FORMS[quantity, self.slides].answer_unit


@dataclass(frozen=True)
class Element:
    """An inertia, damper, spring or constant effort on a body. A weight's `given` is the mass."""

    quantity: Quantity
    body: int
    given: Given
    noun: str
    is_weight: bool = False

    def size(self, made: Made = NO_SLIP) -> float:
        """Its size in SI units. An effort is positive when it resists positive motion."""
        return self.given * (GRAVITY if self.is_weight and "mass for weight" not in made else 1)

    @property
    def code(self) -> str:
        """Its size, as Python."""
        return f"{self.given.name} * g" if self.is_weight else self.given.name


@dataclass
class Chain:
    """Bodies, the stages between them, and the elements placed so far. -1 is the last body."""

    draw: Draw
    bodies: list[Body]
    stages: list[Stage]
    lifting: bool = False
    elements: list[Element] = field(default_factory=list)

    def place(self, quantity: Quantity, *bodies: int, about: float | None = None) -> list[Given]:
        """Put an element on each of these bodies, so that all count for much the same.

        Each is felt at the motor as roughly `about`, in SI units. Without that, the outermost has
        a size that is usual for a load. The givens are named J0, m2, b1, k2, tau1, F2 and so on.
        In a lifting chain a mass brings its weight with it, as an "effort".
        """
        indices = [at % len(self.bodies) for at in bodies]
        power = 1 if quantity == "effort" else 2
        if about is None:
            low, high = _FORMS[quantity, self.bodies[max(indices)].slides].typical
            usual = low * (high / low) ** self.draw.rng.uniform()
            about = usual / abs(self.ratio(to=max(indices))) ** power
        return [
            self.put(quantity, at, about * abs(self.ratio(to=at)) ** power, spread=1.8)
            for at in indices
        ]

    def put(self, quantity: Quantity, at: int, size: float, spread: float = 1.0) -> Given:
        """Put one element on a body. It has `size`, to two figures, within a factor of `spread`."""
        at %= len(self.bodies)
        body = self.bodies[at]
        form = _FORMS[quantity, body.slides]
        fitting = [unit for unit, factor in form.units.items() if size >= 0.05 * factor]
        unit = fitting[0] if fitting else list(form.units)[-1]
        shown = size / form.units[unit]
        given = self.draw.number(f"{form.letter}{at}", shown / spread, shown * spread, unit)
        self.elements.append(Element(quantity, at, given, form.noun))
        if quantity == "inertia" and body.slides and self.lifting:
            if "g" not in self.draw.givens:
                self.draw.given("g", GRAVITY, "m/s²")
            self.elements.append(Element("effort", at, given, "weight", is_weight=True))
        return given

    def of(self, quantity: Quantity) -> list[Element]:
        """The elements of one quantity, from the motor outwards."""
        return sorted((e for e in self.elements if e.quantity == quantity), key=lambda e: e.body)

    @property
    def layout(self) -> str:
        """One line for the prompt: the machine, its stages and its positive directions."""
        directions = ["Every shaft is positive counter-clockwise, seen from the same side."]
        if sliders := [str(body) for body in self.bodies if body.slides]:
            verb = "moves" if len(sliders) == 1 else "move"
            way = "vertically, and up is positive" if self.lifting else "horizontally"
            directions.append(f"{listed(sliders).capitalize()} {verb} {way}.")
        count = ["one ideal coupling", *(f"{n} ideal couplings" for n in ("two", "three", "four"))]
        opening = f"A motor drives a {self.bodies[-1].name} through {count[len(self.stages) - 1]}."
        return " ".join([opening, *directions, *(stage.wording for stage in self.stages)])

    @property
    def loads(self) -> str:
        """One line for the prompt: what has been placed on each body, and that nothing else is."""
        sentences = []
        for at, body in enumerate(self.bodies):
            here = [e for e in self.elements if e.body == at and not e.is_weight]
            here.sort(key=lambda e: e.quantity == "effort")  # its wording ends in a clause
            if has := [_FORMS[e.quantity, body.slides].wording.format(e.given) for e in here]:
                sentences.append(f"{str(body).capitalize()} has {listed(has)}.")
        if self.of("stiffness"):
            springs = "The spring is" if len(self.of("stiffness")) == 1 else "The springs are"
            sentences.append(f"{springs} slack when the motor's angle is zero.")
        sentences.append(f"{'All else' if self.of('inertia') else 'Every part'} is massless.")
        if "g" in self.draw.givens:
            sentences.append(f"Take {self.draw.givens['g']}.")
        return " ".join(sentences)

    def ratio(self, made: Made = NO_SLIP, *, at: int = 0, to: int = -1) -> float:
        """The speed of body `at` over that of body `to`, with any slips of `ratio_hints`."""
        n = 1.0
        for i in self._crossed(at, to):
            here = made.at(f"stage {i}")
            n *= self.stages[i - 1].ratio(here) ** here.pick({"one stage upside down": -1}, 1)
        if at % len(self.bodies) > to % len(self.bodies):
            n = 1 / n
        return made.pick({"lost sign": -1}, 1) * made.pick({"ratio upside down": 1 / n}, n)

    def stage_hints(self, *, at: int = 0, to: int = -1) -> dict[str, str]:
        """The slips within the stages between two bodies. They suit any answer that uses them."""
        crossed, hints = self._crossed(at, to), self._device_hints(at, to)
        for i in crossed if len(crossed) > 1 else ():
            first, second = self.bodies[i - 1 : i + 1]
            hints[f"one stage upside down @ stage {i}"] = (
                f"The ratio between {first} and {second} is upside down. Which of them moves "
                "further?"
                if first.slides == second.slides
                else f"The ratio between {first} and {second} is upside down. From a shaft to a "
                "slider it is in radians per metre."
            )
        return hints

    def ratio_hints(self, *, at: int = 0, to: int = -1) -> dict[str, str]:
        """Those, and the slips in the signed ratio as a whole."""
        return {
            "lost sign": "The sign is wrong. Go through the stages one at a time, and count those "
            "that reverse.",
            "ratio upside down": f"The ratio is upside down. It is the speed of {self.bodies[at]} "
            f"over that of {self.bodies[to]}.",
        } | self.stage_hints(at=at, to=to)

    def ratio_answer(self, *, at: int = 0, to: int = -1) -> Number:
        """The signed `ratio` as an answer, with its unit and its mistakes."""
        units = {(False, True): "rad/m", (True, False): "m/rad"}
        unit = units.get((self.bodies[at].slides, self.bodies[to].slides), "")
        hints = self.ratio_hints(at=at, to=to)
        return number(lambda made: self.ratio(made, at=at, to=to), hints, unit)

    @property
    def steps(self) -> list[Step]:
        """The steps of the worked solution that set each stage's signed ratio: n1, n2 and so on."""
        return [(s.reason, f"n{i} = {s.formula}") for i, s in enumerate(self.stages, start=1)]

    def ratio_code(self, at: int = 0, to: int = -1) -> str:
        """The product of the ratios between two bodies, as Python, bracketed if it needs to be."""
        names = [f"n{i}" for i in self._crossed(at, to)]
        return f"({' * '.join(names)})" if len(names) > 1 else "".join(names) or "1"

    def felt(self, quantity: Quantity, made: Made = NO_SLIP, *, at: int = 0) -> float:
        """All of a quantity as body `at` feels it, with any slips of `felt_hints`.

        The "effort" is what must be applied there to hold the weights and constant efforts.
        """
        if quantity == "effort":
            power = made.pick({"constant load divided by n²": 2}, 1)
        else:
            power = made.pick({"n for n²": 1, f"{_UNREFLECTED} @ {quantity}": 0}, 2)
        total = 0.0
        for element in self.of(quantity):
            if self._left_out(element) in made:
                continue
            # A slip in the ratio as a whole would be made again for every element.
            n = self.ratio(Made(made - {"lost sign", "ratio upside down"}), at=at, to=element.body)
            n = n if quantity == "effort" else abs(n)
            total += element.size(made) / made.pick({"times for divide": 1 / n}, n) ** power
        return -total if quantity == "effort" and "lost sign" in made else total

    def felt_hints(self, quantity: Quantity, *, at: int = 0) -> dict[str, str]:
        """The slips in bringing a quantity to body `at`."""
        elements, hints = self.of(quantity), {}
        for e in elements if len(elements) > 1 else ():
            hints[self._left_out(e)] = (
                f"The {e.noun} {'of' if e.quantity == 'inertia' or e.is_weight else 'on'} "
                f"{self.bodies[e.body]} counts for little or nothing in your sum. Is it there"
                + ("?" if e.body == at % len(self.bodies) else ", with its ratio the right way up?")
            )
        if quantity == "effort":
            hints["lost sign"] = (
                "The sign is wrong. You must oppose the load, so count the stages that reverse "
                "between it and you."
            )
            hints["constant load divided by n²"] = "A constant load meets the ratio only once."
            hints["mass for weight"] = "A weight is a force, in newtons. You used the kilograms."
        else:
            hints["n for n²"] = "The ratio acts twice: once on the motion, and once on the effort."
        if elements and quantity in ("damping", "stiffness"):
            hints[f"{_UNREFLECTED} @ {quantity}"] = (
                f"A {elements[0].noun} is reflected too, just as an inertia is. You have taken it "
                f"as if it were on {self.bodies[at]}."
            )
        hints["times for divide"] = (
            "Your ratios act the wrong way round. What moves little, for a given motion of "
            f"{self.bodies[at]}, counts for little there."
        )
        spanned = [at % len(self.bodies), *(e.body for e in elements)]
        low, high = min(spanned), max(spanned)
        if len(elements) == 1 and high - low < 3:
            return hints | self.stage_hints(at=low, to=high)
        # Slips are keyed in pairs too, so a longer list would be slow to draw.
        return hints | self._device_hints(low, high)

    def felt_answer(self, quantity: Quantity, *, at: int = 0) -> Number:
        """`felt` as an answer, with its unit and its mistakes, for what is placed so far."""
        so_far = replace(self, elements=list(self.elements))
        hints, unit = self.felt_hints(quantity, at=at), self.bodies[at].unit(quantity)
        return number(lambda made: so_far.felt(quantity, made, at=at), hints, unit)

    def felt_step(self, name: str, quantity: Quantity, *, at: int = 0) -> Step:
        """The step, after `steps`, that sets the variable `name` to `felt`."""
        at %= len(self.bodies)
        power, by = ("", "ratio") if quantity == "effort" else ("**2", "square of the ratio")
        terms, ways = [], {}
        for e in self.of(quantity):
            crossing = f" {'/' if e.body > at else '*'} {self.ratio_code(at, e.body)}{power}"
            terms.append(e.code + (crossing if e.body != at else ""))
            if e.body > at:
                ways["in"] = f"Going towards the motor, divide by the {by} crossed."
            elif e.body < at:
                ways["out"] = f"Going away from the motor, multiply by the {by} crossed."
        nouns = listed(list(dict.fromkeys(e.noun for e in self.of(quantity))))
        what = f"{'each' if len(terms) > 1 else 'the'} {nouns}"
        said = [f"Bring {what} to {self.bodies[at]}.", *ways.values()]
        if quantity == "effort":
            said.append(
                "The result is the effort needed to hold the load. The load acts in the negative "
                "direction, so holding it counts as positive on its own body"
                + (", and the signed ratio gives the sign from there." if ways else ".")
            )
        return " ".join(said), f"{name} = {' + '.join(terms)}"

    def train(self, at: int = 0) -> Train:
        """The library's model, with body `at` as its coordinate."""
        parts = []
        for i, body in enumerate(self.bodies):
            sizes: dict[str, Any] = {}
            for e in (e for e in self.elements if e.body == i):
                sizes[e.quantity] = sizes.get(e.quantity, 0.0) + e.size()
            parts.append((Slider if body.slides else Shaft)(body.name, **sizes))
        meshes = [
            Mesh(first.name, second.name, stage.transformer)
            for first, second, stage in zip(self.bodies, self.bodies[1:], self.stages, strict=False)
        ]
        return Train(parts, meshes, coordinates=[self.bodies[at].name])

    def figure(self, efforts: Mapping[int, str] | None = None) -> Schematic:
        """The schematic. `efforts` labels an arrow on any body, by its index: {0: r"\\tau_{m}"}."""
        names = [body.name for body in self.bodies]
        labels: dict[Any, Any] = {name: name for name in names}
        arrows = {names[at]: text for at, text in (efforts or {}).items()}
        for e in self.elements:
            if e.quantity == "effort":
                # A body has one arrow, and the drawing points it the way that its load acts.
                arrows[names[e.body]] = f"{e.given.symbol} g" if e.is_weight else e.given.symbol
            else:
                label = labels[names[e.body]]
                labels[names[e.body]] += (", " if "\n" in label else "\n") + e.given.symbol
        labels |= zip(pairwise(names), (stage.label for stage in self.stages), strict=True)
        hanging = names[-1:] if self.lifting else []
        racks = [names[i] for i, stage in enumerate(self.stages, 1) if stage.kind == "rack"]
        return draw_train(
            self.train(), labels, arrows, motor=names[0], hanging=hanging, racks=racks
        )

    def _crossed(self, at: int, to: int) -> range:
        low, high = sorted((at % len(self.bodies), to % len(self.bodies)))
        return range(low + 1, high + 1)

    def _device_hints(self, at: int, to: int) -> dict[str, str]:
        stages = [self.stages[i - 1] for i in self._crossed(at, to)]
        return {name: hint for stage in stages for name, hint in stage.hints.items()}

    def _left_out(self, element: Element) -> str:
        rotor = element.quantity == "inertia" and element.body == 0
        return f"{'rotor' if rotor else element.noun} left out @ body {element.body}"


def draw_chain(
    draw: Draw,
    stages: int,
    *,
    end: Literal["shaft", "slider", "lever"] = "shaft",
    lifting: bool = False,
    sealed: bool = False,
) -> Chain:
    """A chain of one to four `stages`, with nothing on it yet. Gears and belts come first.

    To `end` in a "slider", the last stage is a rack or a screw. To end in a "lever", the last two
    are one of those and a lever. If it is `lifting`, the sliders move vertically, and a "slider"
    may hang from a drum instead: a cable cannot push, so it needs a weight to keep it taut.
    If it is `sealed`, shafts are joined only as lesson 01 joins them: by a box or an external mesh.
    """
    turning = stages - ["shaft", "slider", "lever"].index(end)
    if turning < 0 or not 1 <= stages <= 4:
        raise ValueError(f"no chain of {stages} stages ends in a {end}")
    device = draw.pick("screw", "screw", "rack", "drum" if end == "slider" and lifting else "rack")
    if end == "shaft":
        last = draw.pick("turntable", "roller", "spindle")
    else:
        last = {"screw": "screw", "rack": "pinion shaft", "drum": "drum shaft"}[device]
    between = {2: ["countershaft"]}.get(turning, ["second shaft", "third shaft", "fourth shaft"])
    bodies = [
        Body(name) for name in ["motor", *between[: max(turning - 1, 0)], last][: turning + 1]
    ]
    if end == "slider":
        bodies.append(Body("platform" if lifting else draw.pick("table", "carriage"), slides=True))
    elif end == "lever":
        bodies += [Body("push rod", slides=True), Body(draw.pick("ram", "plunger"), slides=True)]

    drawn = []
    for i in range(1, stages + 1):
        ends = (i, "the motor's shaft" if i == 1 else str(bodies[i - 1]), str(bodies[i]))
        if i <= turning and sealed:
            boxed = draw.pick(True, True, False)
            drawn.append(draw_box(draw, *ends) if boxed else draw_gears(draw, *ends, rings=False))
        elif i <= turning:
            drawn.append(draw.pick(draw_gears, draw_belt)(draw, *ends))
        elif i > turning + 1:
            drawn.append(draw_lever(draw, *ends))
        elif device == "screw":
            drawn.append(draw_screw(draw, *ends))
        else:
            drawn.append(draw_drum(draw, *ends, rack=device == "rack"))
    return Chain(draw, bodies, drawn, lifting)


def number(reference: Callable[[Made], float], hints: Mapping[str, str], unit: str = "") -> Number:
    """A `Number` from `slips`, without the mistakes that cannot be told from one another.

    Several slips make the same term of a sum vanish, on every draw of one layout, so drawing again
    would only lose that layout. A slip named "… left out" is kept: its hint is true of them all.
    """
    right, mistakes = slips(reference, hints)

    def is_telling(one: Mistake) -> bool:
        return one.name.endswith("left out") or not any(
            other.hint != one.hint and isclose(other.answer, one.answer, rel_tol=0.02)
            for other in mistakes
            if not isclose(other.answer, right)
        )

    return Number(right, unit, mistakes=list(filter(is_telling, mistakes)))


def listed(items: Sequence[str]) -> str:
    """The items as a sentence lists them.

    >>> listed(["a"]), listed(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
