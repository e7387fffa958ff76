"""The problem families of lesson 09."""

from dataclasses import dataclass
from functools import cache, cached_property
from inspect import cleandoc
from itertools import pairwise

import numpy as np
import sympy as sp

from cogwork.checks import Array, Expression, Number
from cogwork.figures import draw_arm
from cogwork.problems import Problem, family
from cogwork.robots import BASE, Body, Robot, Rotor, crba, rnea
from cogwork.teaching.references import NO_SLIP, with_slips

# The bodies of a three-link arm are numbered from the base, which is 0.
NAMES = [BASE, "link1", "link2", "link3"]
SAID = ["the base", "link 1", "link 2", "link 3"]
TURN = np.tril(np.ones((4, 3), int), -1)  # row k: body k's angle to the ground, in terms of y
LINK_ROWS = np.eye(3, dtype=int)
LAYOUT = (
    "The joints' angles $y_1$, $y_2$ and $y_3$ are each measured from the body before, and each "
    "rotor's angle from the body that carries its motor. All axes are parallel, all angles and "
    "torques count counter-clockwise, and the gears and belts are ideal."
)


@dataclass(frozen=True)
class Motor:
    """Motor `number` sits on the body `mount`, and turns the body `target` relative to that."""

    number: int
    mount: int
    target: int

    @property
    def span(self):
        """The angle that it drives, in terms of y."""
        return TURN[self.target] - TURN[self.mount]

    @property
    def over_ground(self):
        """Which of the six joints, link and rotor by turns, add to its rotor's angle."""
        return np.column_stack([TURN[self.mount], LINK_ROWS[self.number - 1]]).ravel().tolist()

    @property
    def said(self):
        k, mount, target = self.number, SAID[self.mount], SAID[self.target]
        belt = ", and drives through a belt" * (self.target - self.mount > 1)
        return (
            f"- **Motor {k}** is on {mount}{belt}. Its rotor turns $n_{k}$ times the angle "
            f"through which {target} turns relative to {mount}."
        )

    @property
    def step(self):
        """The solution's step to its rotor's row of G."""
        k, sign = self.number, "-" * (self.target < self.mount)
        angle = " + ".join(f"y_{j + 1}" for j in np.flatnonzero(self.span))
        row = ", ".join(f"{sign}n{k}" if entry else "0" for entry in self.span)
        return (
            f"Relative to {SAID[self.mount]}, {SAID[self.target]} turns through ${sign}{angle}$. "
            f"That gives the row of rotor {k}.",
            f"rotor{k} = [{row}]",
        )


def random_motors(draw):
    """A motor for each joint: on any body before it, or on its own link and pushing back."""
    mounts = [draw.pick(*range(k + 1)) for k in (1, 2, 3)]
    motors = tuple(Motor(k, on, k - 1 if on == k else k) for k, on in enumerate(mounts, start=1))
    draw.require(mounts != [0, 1, 2], "that a motor is not where the lesson has it")
    return motors


def geared_arm(motors, ratios):
    """The library's model. Its sizes only serve the schematic."""
    rod = {"mass": 1, "centre": (0.25, 0, 0), "inertia": (0, 0.02, 0.02)}
    links = [
        Body(name, parent, position=(0.5 if parent else 0, 0, 0), **rod)
        for parent, name in pairwise(NAMES)
    ]
    rotors = [
        Rotor(
            {NAMES[j + 1]: n * motor.span[j] for j in np.flatnonzero(motor.span)},
            inertia=0.001,
            name=f"rotor{motor.number}",
            mount=NAMES[motor.mount],
            axis=(0, 0, 1),
            position=(0.13 * motor.number - (0 if motor.mount else 0.6), 0, 0),
        )
        for motor, n in zip(motors, ratios, strict=True)
    ]
    return Robot(links, gravity=(0, 0, 0)).with_rotors(*rotors)


@cache
def schematic(motors):
    return draw_arm(geared_arm(motors, [1, 1, 1]), [0.7, -0.6, -0.6])


def rotor_rows(motors, ratios, made):
    """The rotors' rows of G."""
    rows = []
    for motor, n in zip(motors, ratios, strict=True):
        own = LINK_ROWS[motor.number - 1]
        spans = {
            "mount ignored": own,
            "absolute for relative angle": TURN[motor.number],
            "lost sign": abs(motor.span),
        }
        rows.append(made.pick(spans, motor.span) * made.pick({"ratio upside down": 1 / n}, n))
    return np.array(rows)


def constraint_step(matrix):
    return (
        "Each link's row says that its joint is a coordinate.",
        f"G_mounted = {matrix}([[1, 0, 0], rotor1, [0, 1, 0], rotor2, [0, 0, 1], rotor3])",
    )


MOUNTING = {
    "mount ignored": "Each of your rotors turns just n times its own joint's angle. See which "
    "angle each one really follows.",
    "absolute for relative angle": "Your rotors follow the links' angles to the ground. Each "
    "follows an angle that is measured from the body that carries its motor.",
    "lost sign": "When a link turns counter-clockwise on the body before it, that body turns "
    "clockwise relative to the link.",
}


def mounting_hints(motors):
    """MOUNTING, less a lost sign where that gives the same rows as one of the other slips."""
    unsigned = [abs(motor.span) for motor in motors]
    if np.array_equal(unsigned, LINK_ROWS) or np.array_equal(unsigned, TURN[1:]):
        return {name: hint for name, hint in MOUNTING.items() if name != "lost sign"}
    return MOUNTING


@family("09-mounted-motors", "Motors, wherever they fit", "warm-up", structural=True)
def mounted_motors(draw):
    motors = random_motors(draw)
    sizes = draw.some([6, 8, 9, 10, 12, 15, 16, 20, 25, 30, 40, 50], 3)
    ratios = [draw.given(f"n{k}", draw.pick(1, -1) * sizes[k - 1]) for k in (1, 2, 3)]
    torques = [draw.number(f"tau_m{k}", 0.2, 2, "N·m") for k in (1, 2, 3)]

    def constraint(made):
        rotors = rotor_rows(motors, ratios, made)
        if "links listed first" in made:
            return np.vstack([LINK_ROWS, rotors])
        return np.hstack([LINK_ROWS, rotors]).reshape(6, 3)

    rows = rotor_rows(motors, ratios, NO_SLIP)

    def generalized(made):
        if "effort not crossed" in made:
            return list(torques)
        if "reaction counted twice" in made:
            return (rows - [TURN[motor.mount] for motor in motors]).T @ torques
        return made.pick({"one rotor a joint": np.diag(np.diag(rows))}, rows).T @ torques

    def by_library():
        robot = geared_arm(motors, ratios)
        applied = {f"rotor{k}": torque for k, torque in enumerate(torques, start=1)}
        return {
            "G_mounted": robot.G[[0, 3, 1, 4, 2, 5]],
            "tau_general": robot.generalized_force(applied),
        }

    layout = {
        "ratio upside down": "A rotor turns n times as far as the angle that it drives.",
        "links listed first": "The rows are right, but not in the order that was asked for.",
    }
    crossing = {
        "effort not crossed": "Those are the torques on the rotors. Each has to cross its gears.",
        "one rotor a joint": "A motor does work on every coordinate that turns its rotor.",
        "reaction counted twice": "A motor acts between its rotor and its stator, so its push "
        "back on the mount is counted already.",
    }
    n1, n2, n3 = ratios
    questions = f"""
        The ratios are {n1}, {n2} and {n3}. Give both answers with their signs.

        1. `G_mounted`: the 6 × 3 constraint matrix, with its rows in the order link 1, rotor 1,
           link 2, rotor 2, link 3, rotor 3.
        2. `tau_general`: the generalized force on $y_1$, $y_2$ and $y_3$ when the motors put
           {torques[0]}, {torques[1]} and {torques[2]} on their rotors.
        """
    opening = "A designer has put the motors of a three-link arm wherever there was room."
    return Problem(
        "\n\n".join([opening, LAYOUT, "\n".join(m.said for m in motors), cleandoc(questions)]),
        figure=schematic(motors),
        nudge=[
            "Write each of the six angles in terms of the three coordinates.",
            "The angle between two bodies is the sum of the joints' angles between them. The "
            "generalized force does the same work as the motors.",
        ],
        solution=[
            *(motor.step for motor in motors),
            constraint_step("np.array"),
            (
                "The motors act at the rotors' joints, and the transpose of G brings them back.",
                "tau_general = G_mounted.T @ [0, tau_m1, 0, tau_m2, 0, tau_m3]",
            ),
        ],
        confirm=by_library,
        G_mounted=Array(**with_slips(constraint, mounting_hints(motors) | layout)),
        tau_general=Array(**with_slips(generalized, crossing), unit="N*m"),
    )


RATIOS = sp.symbols("n_1:4", real=True)
INERTIAS = sp.symbols("J_1:4", positive=True)
TORQUES = sp.symbols("tau_m1:4", real=True)
tau_brake, tau_work = sp.symbols("tau_b tau_w", real=True)
SYMBOLS = {
    symbol.name.replace("n_", "n").replace("J_", "J"): symbol
    for symbol in (*RATIOS, *INERTIAS, *TORQUES, tau_brake, tau_work)
}


@cache
def spin_matrix(motors):
    """The answer for the rotors' share of M_y. It is slow to make, and there are few."""

    def share(made):
        relative = rotor_rows(motors, RATIOS, made)
        carried = np.array([TURN[motor.mount] for motor in motors])
        spins = relative + ("mount's motion left out" not in made) * carried
        weighted = np.array(INERTIAS)[:, None]
        M = spins.T @ (weighted * spins)
        if "coupling left out" in made:
            M = np.diag(np.diag(M))
        return sp.ImmutableMatrix(M) / made.pick({"half left in": 2}, 1)

    hints = mounting_hints(motors) | {
        "mount's motion left out": "A rotor's energy comes from its speed over the ground, and "
        "the body that carries it turns too.",
        "coupling left out": "A rotor whose speed depends on two coordinates couples them, off "
        "the diagonal.",
        "half left in": "The kinetic energy is half of ẏᵀMẏ, so the half is not part of M.",
    }
    return Expression(**with_slips(share, hints))


@cache
def by_energy_and_work(motors):
    """The rotors' M_y from their energy, and each body's speed, by following the prompt."""
    yd = sp.symbols("yd1:4")
    speeds = [0, yd[0], yd[0] + yd[1], sum(yd)]
    relative = [RATIOS[m.number - 1] * (speeds[m.target] - speeds[m.mount]) for m in motors]
    energy = sum(
        J * (speeds[motor.mount] + spin) ** 2 / 2
        for motor, J, spin in zip(motors, INERTIAS, relative, strict=True)
    )
    power = sum(torque * spin for torque, spin in zip(TORQUES, relative, strict=True))
    return sp.hessian(energy, yd), power, speeds, yd


@family("09-projected-arm", "Project three rotors", "examination", structural=True, symbols=SYMBOLS)
def projected_arm(draw):
    motors = random_motors(draw)
    braked, worked = draw.pick(1, 2, 3), draw.pick(1, 2, 3)

    def generalized(made):
        rows = rotor_rows(motors, RATIOS, made)
        if "reaction counted twice" in made:
            rows = rows - [TURN[motor.mount] for motor in motors]
        brake = made.pick({"joint effort left out": 0}, tau_brake) * LINK_ROWS[braked - 1]
        reach = made.pick({"outside torque on its own joint": LINK_ROWS[worked - 1]}, TURN[worked])
        return sp.ImmutableMatrix(rows.T @ TORQUES + brake + tau_work * reach)

    def by_definition():
        M, power, speeds, yd = by_energy_and_work(motors)
        power += tau_brake * (speeds[braked] - speeds[braked - 1]) + tau_work * speeds[worked]
        return {"M_spin": M, "tau_projected": sp.Matrix([power.diff(speed) for speed in yd])}

    hints = mounting_hints(motors) | {
        "reaction counted twice": "A motor acts between its rotor and its stator, so its push "
        "back on the mount is counted already.",
        "joint effort left out": "The brake does work too, whenever its joint turns.",
        "outside torque on its own joint": "The workpiece pushes from outside the arm, so it does "
        "work through every joint that turns its link.",
    }
    questions = f"""
        The rotors have the inertias $J_1$, $J_2$ and $J_3$ about their axes. Count their masses
        with the bodies that carry them, so that only their spin is left. The motors put
        $\\tau_{{m1}}$, $\\tau_{{m2}}$ and $\\tau_{{m3}}$ on their rotors. A brake fixed to
        {SAID[braked - 1]} puts the torque $\\tau_b$ on link {braked}, and a workpiece
        that stands on the ground puts the torque $\\tau_w$ on link {worked}.

        1. `M_spin`: the rotors' share of $M_y = G^\\top M G$, as a 3 × 3 `sp.Matrix`.
        2. `tau_projected`: the generalized force $G^\\top\\tau$ of all five torques, as a column of
           three, with its signs.
        """
    opening = "What do the motors of this three-link arm add to its equation of motion?"
    over_ground = [motor.over_ground for motor in motors]
    at_links = [
        " + ".join(["tau_b"] * (k == braked) + ["tau_w"] * (k <= worked)) or "0" for k in (1, 2, 3)
    ]
    applied = ", ".join(f"{at_link}, tau_m{k}" for k, at_link in enumerate(at_links, start=1))
    return Problem(
        "\n\n".join([opening, LAYOUT, "\n".join(m.said for m in motors), cleandoc(questions)]),
        figure=schematic(motors),
        nudge=[
            "Write G first. Then write the rotors' kinetic energy, and the power of the torques.",
            "A rotor's speed over the ground is its mount's plus its own.",
        ],
        solution=[
            *(motor.step for motor in motors),
            constraint_step("sp.Matrix"),
            (
                "Over the ground, a rotor turns with its own joint and with every joint between "
                "its mount and the base. Each row below adds those up, and their energy gives M.",
                f"spins = sp.Matrix({over_ground})\nM_free = spins.T * sp.diag(J1, J2, J3) * spins",
            ),
            ("Project it.", "M_spin = (G_mounted.T * M_free * G_mounted).expand()"),
            (
                f"The brake works through joint {braked} alone. The workpiece works through every "
                f"joint between link {worked} and the base.",
                f"tau_projected = G_mounted.T * sp.Matrix([{applied}])",
            ),
        ],
        confirm=by_definition,
        M_spin=spin_matrix(motors),
        tau_projected=Expression(**with_slips(generalized, hints)),
    )


y = sp.Symbol("y")


@dataclass(frozen=True)
class Stroke:
    """How a ram follows a shaft. Its `place` is in units of r, and the rest is for the solution."""

    name: str
    place: sp.Expr
    slope: str
    curvature: str

    @cached_property
    def at(self):
        """A function from the shaft's angle to the place and its first two derivatives."""
        return sp.lambdify(y, [self.place.diff(y, order) for order in range(3)])

    @cached_property
    def tex(self):
        return sp.latex(sp.Symbol("r") * self.place)


STROKES = [
    Stroke("a Scotch yoke", sp.cos(y), "-r * np.sin(angle)", "-r * np.cos(angle)"),
    Stroke(
        "a slotted arm",
        sp.tan(y),
        "r / np.cos(angle)**2",
        "2 * r * np.tan(angle) / np.cos(angle)**2",
    ),
    Stroke(
        "a cam with two lobes",
        1 - sp.cos(2 * y),
        "2 * r * np.sin(2 * angle)",
        "4 * r * np.cos(2 * angle)",
    ),
    Stroke(
        "a cam with three lobes",
        1 + sp.sin(3 * y),
        "3 * r * np.cos(3 * angle)",
        "-9 * r * np.sin(3 * angle)",
    ),
    Stroke("the parabolic flank of a cam", y**2, "2 * r * angle", "2 * r"),
]
# By the way in which the ram's position counts: that direction, and its weight's part in C.
SLIDES = {
    "to the right along a level guide": ((1, 0, 0), 0),
    "straight up": ((0, 1, 0), 1),
    "straight down": ((0, -1, 0), -1),
}


def press(way, J, Jm, m):
    """A shaft, a ram and a rotor. The ram's joint is left free, as no gear can tie it."""
    shaft = Body("shaft", inertia=(J, J, J))
    ram = Body("ram", joint="prismatic", axis=way, position=0.3 * np.array(way), mass=m)
    rotor = Rotor("shaft", name="rotor", inertia=Jm, ratio=1, position=(-0.2, 0, 0))
    return Robot([shaft, ram], gravity=(0, -9.81, 0)).with_rotors(rotor)


@cache
def press_schematic(way):
    labels = {"shaft": "J_{s}", "rotor": "J_{m}", "ram": "m, moved by the shaft"}
    return draw_arm(press(way, 1, 1, 1), [0.5, 0], labels, coordinate="q")


@family("09-varying-ratio", "A ram whose ratio varies", structural=True)
def varying_ratio(draw):
    stroke, direction = draw.pick(*STROKES), draw.pick(*SLIDES)
    way, lifted = SLIDES[direction]
    Jm, J = draw.number("Jm", 3, 9, "kg·cm²"), draw.number("Js", 0.01, 0.04, "kg·m²")
    n = draw.given("n", draw.pick(1, -1) * draw.pick(5, 6, 8, 9, 10, 12))
    m, r = draw.number("m", 4, 15, "kg"), draw.number("r", 40, 90, "mm")
    angle = draw.given("angle", draw.pick(20, 25, 35, 40, 50), "°", "y")
    speed = draw.number("speed", 6, 16, "rad/s", r"\dot y")
    torque, g = draw.number("torque", 0.4, 2, "N·m", r"\tau_m"), draw.given("g", 9.81, "m/s²")
    _, slope, curvature = (r * term for term in stroke.at(angle))
    if has_damper := draw.pick(True, False):
        b = draw.number("b", 30, 120, "N·s/m")
        load, load_code = b * slope * speed, "b * G_ram[1] * speed"
        load_said = f"A damper of {b} joins the ram to the frame."
    else:
        load, load_code = draw.number("F", 30, 150, "N"), "F"
        load_said = f"The workpiece pushes on the ram with {load}, towards lower $q_2$."

    def constraint(made):
        return [1, slope, made.pick({"ratio upside down": 1 / n}, n)]

    def steady(made):
        rate = made.pick({"chain rule missed": speed, "constant ratio assumed": 0}, speed**2)
        return curvature * rate

    def acceleration(made):
        inertia = J + made.pick({"n for n²": n, "rotor left out": 0}, n**2) * Jm + m * slope**2
        weight = made.pick({"weight left out": 0, "sign of gravity": -1}, 1) * lifted * m * g
        swung = made.pick({"missing MĠẏ": 0, "sign of MĠẏ": -1}, 1) * m * steady(NO_SLIP)
        drive = made.pick({"effort not crossed": 1}, n) * torque
        return (drive - slope * (weight + load + swung)) / inertia

    unloaded = n * torque / (J + n**2 * Jm + m * slope**2)
    draw.require(abs(acceleration(NO_SLIP) / unloaded) > 0.2, "that the efforts do not cancel")

    def by_library():
        step = 1e-4
        before, now, after = (r * stroke.at(angle + k * step)[0] for k in (-1, 0, 1))
        G = np.array([1, (after - before) / (2 * step), n])
        Gd_yd = np.array([0, (after - 2 * now + before) / step**2 * speed**2, 0])
        tree, q = press(way, J, Jm, m).tree, [0, 0, 0]
        push = -b * G[1] * speed if has_damper else -load
        needed = G @ (rnea(tree, q, G * speed, Gd_yd) - [0, push, torque])
        return {"G_ram": G, "ram_steady": Gd_yd[1], "ydd_shaft": -needed / (G @ crba(tree, q) @ G)}

    differentiating = {
        "chain rule missed": "G changes at its slope times ẏ, and that is then multiplied by ẏ.",
        "constant ratio assumed": "The ram's entry of G changes as the shaft turns.",
    }
    projecting = {
        "missing MĠẏ": "The ram accelerates even when the shaft does not, and that takes a force.",
        "sign of MĠẏ": "The force that the ram needs for Ġẏ is part of the bias, like its load.",
        "weight left out": "The ram's guide is not level, so its weight does work.",
        "sign of gravity": "See which way the ram's position counts. Its weight acts downwards.",
        "n for n²": "G stands on both sides of M, so the ratio acts twice on the rotor's inertia.",
        "rotor left out": "The motor has to speed up its own rotor too.",
        "effort not crossed": "The motor's torque acts on the rotor. Bring it to the shaft.",
    }
    return Problem(
        f"""
        In a small press, a motor turns a shaft through ideal gears, and the shaft moves a ram by
        {stroke.name}. How fast does the shaft gain speed?

        The shaft's angle is the coordinate, $q_1 = y$, in radians. The ram's position, positive
        {direction}, is $q_2 = {stroke.tex}$, with {r}. The rotor turns through $q_3 = n\\,y$,
        with {n}. Angles and torques count counter-clockwise, and the ram never loses contact.

        The balanced shaft has {J}, the rotor {Jm}, and the ram {m}. Take {g}.
        {load_said} Nothing else resists. At one instant {angle} and {speed}, and the motor puts
        {torque} on its rotor. Give each answer with its signs.

        1. `G_ram`: the three entries of $G$, in SI units.
        2. `ram_steady`: the ram's entry of $\\dot G\\dot y$.
        3. `ydd_shaft`: the shaft's acceleration $\\ddot y$.
        """,
        figure=press_schematic(way),
        nudge=[
            "Differentiate the constraint twice. Then write the three bodies' laws as if free.",
            "Multiply those laws by the transpose of G, with q̈ = Gÿ + Ġẏ in them.",
        ],
        solution=[
            ("G is the slope of q against y.", f"G_ram = np.array([1, {stroke.slope}, n])"),
            (
                "Only the ram's entry changes, at its own slope times the shaft's speed.",
                f"ram_steady = {stroke.curvature} * speed**2",
            ),
            ("Project the three inertias.", "M_y = Js + n**2 * Jm + m * G_ram[1]**2"),
            (
                f"The ram needs a force for its load, {'for its weight, ' * abs(lifted)}and for "
                "the acceleration that it has at a steady speed of the shaft. Project that.",
                f"C_y = G_ram[1] * ({load_code}{['', ' + m * g', ' - m * g'][lifted]}"
                " + m * ram_steady)",
            ),
            ("The motor's torque counts n times.", "ydd_shaft = (n * torque - C_y) / M_y"),
        ],
        confirm=by_library,
        G_ram=Array(
            **with_slips(constraint, {"ratio upside down": "The rotor turns n times as far as y."})
        ),
        ram_steady=Number(**with_slips(steady, differentiating), unit="m/s**2"),
        ydd_shaft=Number(**with_slips(acceleration, projecting), unit="rad/s**2"),
    )
