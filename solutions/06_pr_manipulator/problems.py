"""The problem families of lesson 06: the PR arm, and its cousins of two joints in a plane."""

import re
from functools import cache

import numpy as np
import sympy as sp

from cogwork.checks import Expression, Number
from cogwork.problems import Problem, family
from cogwork.robots import Rotor
from cogwork.teaching.arms import arm_symbols, random_arm
from cogwork.teaching.references import NO_SLIP, with_slips

SYMBOLS = arm_symbols("q1 q2 qd1 qd2 L1 l1 l2 m1 m2 I1 I2 g")
q1, q2, qd1, qd2, L1, l1, l2, m1, m2, I1, I2, g = SYMBOLS.values()
VARIABLES = {symbol.name: name for name, symbol in SYMBOLS.items()}

CARRIED = "Joint 1 has to move link 2 as well as link 1."
SPEEDS = "The joints' speeds are `qd1` and `qd2`."
VELOCITY_TERMS = (
    r"$V_i = \sum_j\sum_k\left(\frac{\partial M_{ij}}{\partial q_k} - "
    r"\frac12\,\frac{\partial M_{jk}}{\partial q_i}\right)\dot q_j\,\dot q_k$"
)


# The arm's mechanics, in closed form. A vector is a NumPy array of three expressions.


differentiated = cache(sp.diff)  # Many arms share a term, and SymPy is slow.


def cross(a, b):
    return np.array([a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)])


def turned(arm, direction, angle):
    """A direction of the arm's plane, turned about the plane's normal."""
    ahead = cross(np.eye(3, dtype=int)[arm.normal], direction.vector)
    return direction.vector * sp.cos(angle) + ahead * sp.sin(angle)


def turn_of(link, amount):
    """A joint's angle or speed about the plane's normal. A slide has none."""
    return link.axis.sign * amount if link.joint == "R" else 0


@cache
def places(arm, made=NO_SLIP, first=q1):
    """Link 1's mass centre, frame 2's origin and link 2's mass centre, with q₁ = `first`."""
    one, two = arm.links
    sense = made.pick({"transposed transform": -1, "rotation left out": 0}, 1)
    angle1 = sense * turn_of(one, first)
    angle2 = sense * turn_of(two, q2) + made.pick({"parent's turn left out": 0}, angle1)
    origin1 = one.axis.vector * (first if one.joint == "P" else 0)
    origin2 = origin1 + turned(arm, two.offset_along, angle1) * two.offset
    if two.joint == "P":
        origin2 = origin2 + turned(arm, two.axis, angle1) * q2
    centre1 = origin1 + turned(arm, one.centre_along, angle1) * l1
    start = made.pick({"origin left out": 0, "mass centre for origin": centre1}, origin2)
    return centre1, origin2, start + turned(arm, two.centre_along, angle2) * l2


@cache
def jacobian(arm, first=q1):
    """The velocity of link 2's mass centre for a unit speed of each joint."""
    (one, two), (_, origin2, centre2) = arm.links, places(arm, first=first)
    by_first = cross(one.axis.vector, centre2) if one.joint == "R" else one.axis.vector
    if two.joint == "R":
        return by_first, cross(two.axis.vector, centre2 - origin2)
    return by_first, turned(arm, two.axis, turn_of(one, first))


@cache
def speed_terms(arm):
    """A, B and C, where link 2's mass centre has the squared speed A q̇₁² + 2 B q̇₁q̇₂ + C q̇₂²."""
    by_first, by_second = jacobian(arm, first=0)  # No speed depends on q₁.
    if arm.joints != "RR":
        return by_first @ by_first, by_first @ by_second, l2**2 if arm.joints == "PR" else 1
    _, origin2, centre2 = places(arm, first=0)
    shared, alike = origin2 @ (centre2 - origin2), arm.links[0].axis.sign * arm.links[1].axis.sign
    return L1**2 + l2**2 + 2 * shared, alike * (l2**2 + shared), l2**2


def mass_entries(arm, made=NO_SLIP):
    """M₁₁, M₁₂ and M₂₂."""
    (A, B, C), (spin1, spin2) = speed_terms(arm), (turn_of(link, 1) for link in arm.links)
    moment1, moment2 = made.pick({"rotation left out": (0, 0)}, (I1, I2))
    inherited = made.pick({"parent's spin left out": 0}, spin1)
    own = m1 * l1**2 + moment1 if spin1 else m1
    carried = made.pick({"carried mass left out": 0}, m2 * A)
    share = made.pick({"coupling left out": 0, "coupling doubled": 2, "coupling's sign": -1}, 1)
    coupling = share * (m2 * B + moment2 * inherited * spin2)
    return own + carried + moment2 * inherited**2, coupling, m2 * C + moment2 * spin2**2


def slopes(arm):
    """The derivatives of M₁₁ and M₁₂ by q₂. All the other derivatives of M are zero."""
    return [m2 * differentiated(term, q2) for term in speed_terms(arm)[:2]]


def velocity_efforts(arm, made=NO_SLIP):
    slope11, slope12 = slopes(arm)
    mixed = made.pick({"Coriolis terms left out": 0}, qd1 * qd2)
    V1, V2 = slope11 * mixed + slope12 * qd2**2, -slope11 * qd1**2 / 2
    V2 = made.pick({"∂T/∂q left out": slope12 * mixed, "lost half": 2 * V2 - slope12 * mixed}, V2)
    return np.array([V1, V2]) * made.pick({"velocity terms left out": 0, "lost sign": -1}, 1)


def heights(arm):
    centre1, _, centre2 = places(arm)
    return -arm.down.vector @ centre1, -arm.down.vector @ centre2


@cache
def rises(arm):
    """How fast link 1's mass centre rises with q₁, and link 2's with q₁ and with q₂."""
    one, up = arm.links[0], -arm.down.vector
    own = cross(one.axis.vector, places(arm)[0]) if one.joint == "R" else one.axis.vector
    return [up @ velocity for velocity in (own, *jacobian(arm))]


def holding_efforts(arm, made=NO_SLIP):
    own, carried, second = rises(arm)
    carried = made.pick({"carried mass left out": 0}, carried)
    gravity = made.pick({"sign of gravity": -g}, g)
    return [gravity * (m1 * own + m2 * carried), gravity * m2 * second]


# The same by the lesson's seven steps, with rotation matrices and derivatives, to confirm it.


def by_frames(arm):
    """The two mass centres, and the two links' angular velocities."""
    R, origin, omega, centres, omegas = np.eye(3, dtype=int), 0, 0, [], []
    for link, q, qd in zip(arm.links, (q1, q2), (qd1, qd2), strict=True):
        axis = link.axis.vector
        origin = origin + R @ link.offset_along.vector * link.offset
        if link.joint == "P":
            origin, omega = origin + R @ axis * q, omega + 0 * axis
        else:
            K = np.cross(np.eye(3, dtype=int), axis)
            R = R @ (np.outer(axis, axis) + K * sp.sin(q) - K @ K * sp.cos(q))
            omega = omega + axis * qd
        centres.append(origin + R @ link.centre_along.vector * link.centre)
        omegas.append(omega)
    return centres, omegas


def derivative(vector, variable):
    return np.array([differentiated(entry, variable) for entry in vector])


def rate(vector):
    """Its time derivative, when neither joint accelerates."""
    return derivative(vector, q1) * qd1 + derivative(vector, q2) * qd2


# The words and the Python of the worked solutions.


@cache
def code(expression, module="sp"):
    """An expression as a student would type it."""
    text = re.sub(r"\w+_\d", lambda found: VARIABLES[found[0]], str(expression))
    return re.sub(r"(sin|cos)\(", rf"{module}.\1(", text)


def column(vector):
    return f"sp.Matrix([{', '.join(map(code, vector))}])"


def prompt(opening, arm, *paragraphs):
    """A prompt: a sentence about the machine, its description, and what is asked."""
    kinds = [{"R": "revolute", "P": "prismatic"}[joint] for joint in arm.joints]
    joints = f"a {kinds[0]} joint and then a {kinds[1]} one"
    joints = f"two {kinds[0]} joints" if kinds[0] == kinds[1] else joints
    return "\n\n".join([opening.format(joints=joints), arm.description, *paragraphs])


def centre_steps(arm, name1, name2):
    """The steps that place the mass centres. One with no name is left out."""
    (one, two), (centre1, origin2, centre2) = arm.links, places(arm)
    moved = {"R": "is turned by $q_1$", "P": "slides without turning"}[one.joint]
    own = {"RR": "both joints turn", "PR": "joint 2 turns", "RP": "joint 1 turns"}
    first = (
        f"Frame 1 {moved}, and link 1's mass centre is along {one.centre_along.in_frame(1)}.",
        f"{name1} = {column(centre1)}",
    )
    second = (
        f"Go to the origin of frame 2, and then along {two.centre_along.in_frame(2)}, which "
        f"{own.get(arm.joints, 'neither joint turns')}.",
        f"origin2 = {column(origin2)}\n{name2} = origin2 + {column(centre2 - origin2)}",
    )
    return [first, second] if name1 else [second]


def velocity_step(name, centre):
    said = "Frame 0 stands still, so differentiate the position by the chain rule."
    return said, f"{name} = {centre}.jacobian([q1, q2]) * sp.Matrix([qd1, qd2])"


def squared_speeds(arm):
    A, B, C = speed_terms(arm)
    first = l1**2 * qd1**2 if arm.joints[0] == "R" else qd1**2
    return first, A * qd1**2 + 2 * B * qd1 * qd2 + C * qd2**2


def velocity_answer(arm):
    def velocity(made):
        by_first, by_second = jacobian(arm)
        speed1 = made.pick({"parent's motion left out": 0, "chain rule missed": 1}, qd1)
        speed2 = made.pick({"joint 2's motion left out": 0, "chain rule missed": 1}, qd2)
        return list(by_first * speed1 + by_second * speed2)

    hints = {
        "parent's motion left out": "Your velocity has no q̇₁. Joint 1 carries link 2 along too.",
        "joint 2's motion left out": "Your velocity has no q̇₂. Joint 2 moves this point too.",
        "chain rule missed": "Each coordinate depends on time, so a derivative by it brings its "
        "speed as a factor.",
    }
    return Expression(**with_slips(velocity, hints))


def symbols(names):
    return {name: SYMBOLS[name] for name in names.split()}


@family(
    "06-place-the-centres",
    "Place the mass centres",
    "warm-up",
    structural=True,
    symbols=symbols("q1 q2 qd1 qd2 L1 l1 l2"),
)
def place_the_centres(draw):
    joints = draw.pick("PR", "PR", "RP", "RP", "RR", "RR", "PP")
    arm = random_arm(draw, joints, symbolic=True, detail="geometry", gravity=False)
    turning = {
        "transposed transform": "Your turns go the wrong way. Use the right-hand rule about each "
        "axis as it is given, sign included.",
        "rotation left out": "Nothing in your answer turns. Bring a link's components into frame 0 "
        "before you add them.",
    }
    adding = {
        "parent's turn left out": "Your last length ignores q₁. When link 1 turns, it turns link 2 "
        "with it.",
        "origin left out": "This is measured from the origin of frame 2. Add where that origin is.",
        "mass centre for origin": "You started from link 1's mass centre. Start from the origin of "
        "frame 2.",
    }

    nudge = [
        "Write each point in its own link's frame, where it is constant. Turn it into frame 0, "
        "and add that frame's origin.",
        "Test each position with both joints at zero, and then with a quarter turn.",
    ]
    if joints == "PP":
        turning = {}
        nudge = [
            "Every frame stays parallel to frame 0. Add the slides and the lengths that lead from "
            "its origin to each point.",
            "Test each position with both joints at zero, and then with one of them moved.",
        ]

    def confirm():
        (first, second), _ = by_frames(arm)
        return {"centre1": first, "centre2": second, "velocity2": rate(second)}

    return Problem(
        prompt(
            "An arm that sorts parcels has {joints}.",
            arm,
            f"Give each vector by its three components in frame 0. {SPEEDS}",
            "1. Find `centre1` and `centre2`, the positions of the two mass centres.\n"
            "2. Find `velocity2`, the velocity of link 2's mass centre.",
        ),
        figure=arm.figure(),
        nudge=[
            *nudge,
            "For the velocity, differentiate by each coordinate, and multiply by its speed.",
        ],
        solution=[*centre_steps(arm, "centre1", "centre2"), velocity_step("velocity2", "centre2")],
        confirm=confirm,
        centre1=Expression(**with_slips(lambda made: places(arm, made)[0], turning)),
        centre2=Expression(**with_slips(lambda made: places(arm, made)[2], turning | adding)),
        velocity2=velocity_answer(arm),
    )


@family(
    "06-mass-matrix",
    "From kinetic energy to the mass matrix",
    structural=True,
    symbols=symbols("q1 q2 qd1 qd2 L1 l1 l2 m1 m2 I1 I2"),
)
def mass_matrix(draw):
    arm = random_arm(draw, draw.pick("PR", "RP", "RR"), symbolic=True, gravity=False)
    spin1 = turn_of(arm.links[0], qd1)
    spin2 = spin1 + turn_of(arm.links[1], qd2)
    hints = {
        "carried mass left out": f"The term in q̇₁² lacks m₂. {CARRIED}",
        "coupling left out": "Nothing in your answer couples the joints. Add the velocities that "
        "they give before you square: there is a cross term.",
        "rotation left out": "The links are not point masses. One that turns also spins about its "
        "own mass centre.",
        "parent's spin left out": "Link 2 inherits the angular velocity of link 1.",
    }
    of_matrix = {
        "coupling doubled": "The q̇₁q̇₂ term of q̇ᵀMq̇ is shared between M₁₂ and M₂₁.",
        "coupling's sign": "M₁₂ has the wrong sign. Do positive speeds of the two joints move link "
        "2 the same way, or against each other?",
        "half left in": "The ½ is part of the formula ½ q̇ᵀMq̇, and not part of M.",
    }

    def energy(made):
        M11, M12, M22 = mass_entries(arm, made)
        twice = M11 * qd1**2 + 2 * M12 * qd1 * qd2 + M22 * qd2**2
        return twice if "lost half" in made else twice / 2

    def matrix(made):
        M11, M12, M22 = mass_entries(arm, made)
        return np.array([[M11, M12], [M12, M22]]) * made.pick({"half left in": sp.S.Half}, 1)

    def confirm():
        centres, omegas = by_frames(arm)
        Jv = [np.array([derivative(centre, q) for q in (q1, q2)]) for centre in centres]
        Jw = [np.array([derivative(omega, qd) for qd in (qd1, qd2)]) for omega in omegas]
        M = sum(J @ J.T * size for J, size in zip(Jv + Jw, (m1, m2, I1, I2), strict=True))
        qd = np.array([qd1, qd2])
        return {"v_link2": qd @ Jv[1], "T_links": qd @ M @ qd / 2, "M_links": M}

    M11, M12, M22 = map(code, mass_entries(arm))
    squared1, squared2 = map(code, squared_speeds(arm))
    spins = {
        "RR": "Link 2 inherits link 1's, and joint 2 adds its own.",
        "RP": "Link 2 inherits link 1's, and its slide adds none.",
        "PR": "Link 1 only slides, so all of link 2's comes from joint 2.",
    }
    return Problem(
        prompt(
            "An arm that loads a press has {joints}. How does each joint feel the other?",
            arm,
            SPEEDS,
            "1. Find `v_link2`, the velocity of link 2's mass centre, as three components in "
            "frame 0.\n2. Find `T_links`, the kinetic energy of both links together.\n"
            "3. Find `M_links`, the 2 × 2 mass matrix.",
        ),
        figure=arm.figure(),
        nudge=[
            "Place each mass centre in frame 0, and differentiate. Each link has one energy for "
            "the travel of that centre, and another for spinning about it.",
            "A link's angular velocity is its parent's, plus what its own joint adds if that "
            "turns. Then differentiate T twice by the speeds, with `sp.hessian`.",
        ],
        solution=[
            *centre_steps(arm, "", "place2"),
            velocity_step("v_link2", "place2"),
            (
                "Square and add each mass centre's components of velocity, using sin² + cos² = 1.",
                f"squared1 = {squared1}\nsquared2 = {squared2}",
            ),
            (
                f"Find each link's spin about ${'XYZ'[arm.normal]}$. {spins[arm.joints]} "
                "Then add the four energies.",
                f"spin1, spin2 = {code(spin1)}, {code(spin2)}\n"
                "T_links = (m1*squared1 + I1*spin1**2 + m2*squared2 + I2*spin2**2) / 2",
            ),
            (
                r"Read $M$ from $2T = M_{11}\dot q_1^2 + 2M_{12}\dot q_1\dot q_2 + "
                r"M_{22}\dot q_2^2$.",
                f"M11 = {M11}\nM12 = {M12}\nM22 = {M22}\n"
                "M_links = sp.Matrix([[M11, M12], [M12, M22]])",
            ),
        ],
        confirm=confirm,
        v_link2=velocity_answer(arm),
        T_links=Expression(
            **with_slips(energy, hints | {"lost half": "Each energy has a factor ½."})
        ),
        M_links=Expression(**with_slips(matrix, hints | of_matrix)),
    )


@family(
    "06-gravity-and-speed",
    "The efforts of gravity and of speed",
    "examination",
    structural=True,
    symbols=SYMBOLS,
)
def gravity_and_speed(draw):
    arm = random_arm(draw, draw.pick("PR", "RP", "RR"), symbolic=True)
    height1, height2 = heights(arm)

    def potential(made):
        first = made.pick({"link 1 left out": 0}, m1 * height1)
        second = made.pick({"carried mass left out": 0}, m2 * height2)
        return made.pick({"sign of gravity": -g}, g) * (first + second)

    def confirm():
        # Newton's law for each mass, projected on the joints. In a plane, spin adds nothing to V.
        centres, _ = by_frames(arm)
        U, tau_g, V = 0, 0, 0
        for mass, centre in zip((m1, m2), centres, strict=True):
            J = np.array([derivative(centre, q) for q in (q1, q2)])
            weight = arm.down.vector * (mass * g)
            U, tau_g = U - weight @ centre, tau_g - J @ weight
            V = V + J @ rate(np.array([qd1, qd2]) @ J) * mass
        return {"U_links": U, "tau_g_links": tau_g, "V_links": V}

    M11, M12, M22 = map(code, mass_entries(arm))
    return Problem(
        prompt(
            "An arm that stacks crates has {joints}. Even when neither joint accelerates, each "
            "must be given an effort.",
            arm,
            rf"Its equations of motion are $\tau = M\ddot q + V + \tau_g$, where each $\tau_i$ is "
            f"applied at joint $i$, and is positive along $q_i$. {SPEEDS}",
            "1. Find `U_links`, the potential energy, measuring heights from frame 0's origin.\n"
            "2. Find the two entries of `tau_g_links`, the efforts that hold the arm against "
            "gravity.\n3. Find the two entries of `V_links`, the Coriolis and centrifugal efforts.",
        ),
        figure=arm.figure(),
        nudge=[
            "Place both mass centres in frame 0. Their heights give U, and their velocities M.",
            "A height is measured against gravity. Differentiate U by each coordinate for τ_g.",
            "Find which entries of M change with which coordinate. Only those derivatives enter V.",
        ],
        solution=[
            *centre_steps(arm, "place1", "place2"),
            (
                f"Gravity acts along {arm.down.in_frame(0)}, and heights are measured against it.",
                f"height1 = {code(height1)}\nheight2 = {code(height2)}\n"
                "U_links = m1*g*height1 + m2*g*height2",
            ),
            (
                "Each holding effort is the slope of $U$ along its coordinate.",
                "tau_g_links = sp.Matrix([U_links.diff(q1), U_links.diff(q2)])",
            ),
            (
                "Differentiate the positions, add the energies of travel and spin, and read off "
                "$M$.",
                f"M11 = {M11}\nM12 = {M12}\nM22 = {M22}",
            ),
            (
                f"The velocity terms are {VELOCITY_TERMS}. Nothing in $M$ changes with $q_1$, and "
                "$M_{22}$ is constant. So only two derivatives are left, and those of $M_{12}$ "
                "cancel in $V_2$.",
                "slope11, slope12 = sp.diff(M11, q2), sp.diff(M12, q2)\n"
                "V_links = sp.Matrix([slope11*qd1*qd2 + slope12*qd2**2, -slope11*qd1**2/2])",
            ),
        ],
        confirm=confirm,
        U_links=Expression(
            **with_slips(
                potential,
                {
                    "sign of gravity": "Your U has the opposite sign. It grows as a mass rises.",
                    "link 1 left out": "Your U has no m₁. Link 1's mass centre has a height too.",
                    "carried mass left out": "Your U has no m₂. Both links have weight.",
                },
            )
        ),
        tau_g_links=Expression(
            **with_slips(
                lambda made: holding_efforts(arm, made),
                {
                    "sign of gravity": "Your sign is that of gravity's own pull. τ_g is what the "
                    "joints supply to hold against it.",
                    "carried mass left out": "Joint 1 has to hold link 2 up as well as link 1.",
                },
            )
        ),
        V_links=Expression(
            **with_slips(
                lambda made: velocity_efforts(arm, made),
                {
                    "velocity terms left out": "V vanishes when M is constant. Does any entry of "
                    "M change with q₂?",
                    "lost sign": "Your V has the opposite sign. It is what the joints supply, on "
                    "the same side of the equation as M q̈.",
                    "∂T/∂q left out": "Your V is Ṁq̇ alone. Take away ∂T/∂q.",
                    "lost half": "Look at V₂. The second derivative in the sum has a ½.",
                    "Coriolis terms left out": "You have only the squared speeds. The sum takes "
                    "every pair j, k.",
                },
            )
        ),
    )


@cache
def as_function(term):
    """A term as a function of numbers, one for each of SYMBOLS."""
    return sp.lambdify([*SYMBOLS.values()], term, "math", docstring_limit=0)


def state_of(draw, link):
    """A joint's position, speed and acceleration."""
    turns = [(20, 70, "°"), (2, 5, "rad/s"), (4, 15, "rad/s²")]
    slides = [(100, 400, "mm"), (0.4, 1.5, "m/s"), (2, 8, "m/s²")]
    signs = [draw.pick(1, -1) if link.joint == "R" else 1, draw.pick(1, -1), draw.pick(1, -1)]
    names, i = [("q", "q"), ("qd", r"\dot q"), ("qdd", r"\ddot q")], link.number
    return [
        draw.number(f"{name}{i}", sign * low, sign * high, unit, f"{symbol}_{i}")
        for (name, symbol), sign, (low, high, unit) in zip(
            names, signs, turns if link.joint == "R" else slides, strict=True
        )
    ]


def drive_of(draw, link):
    """A joint's drive: its ratio, its rotor's inertia, its description, and the ratio's Python."""
    i, sign = link.number, draw.pick(1, -1)
    minus = "-" if sign < 0 else ""
    if link.joint == "P":
        p = draw.given("p", draw.pick(10, 16, 20, 25, 32), "mm")
        J = draw.number(f"Jm{i}", 0.3, 2, "kg·cm²")
        way = "increases" if sign > 0 else "decreases"
        said = f"a screw of lead {p}, which lies along the slide. A positive turn {way} $q_{i}$"
        n, working = sign * 2 * np.pi / p, f"{minus}2 * np.pi / p"
    else:
        Nm = draw.whole("Nm", 14, 22)
        NL = draw.whole("NL", 80, 150)
        J = draw.number(f"Jm{i}", 20, 90, "kg·cm²")
        gear = "an internal" if sign > 0 else "an external"
        said = (
            f"a pinion of {Nm} teeth, which meshes with {gear} gear of {NL} teeth on link {i}. "
            f"The motor's angle is positive the same way round as $q_{i}$"
        )
        n, working = sign * NL / Nm, f"{minus}NL / Nm"
    mount = "the ground" if i == 1 else "link 1"
    return (
        n,
        J,
        f"- **Motor {i}**, on {mount}, turns {said}. All that turns with its shaft has {J}.",
        working,
    )


@family("06-size-the-motors", "Drive an arm by a screw and a gear", "examination", structural=True)
def size_the_motors(draw):
    arm = random_arm(draw, draw.pick("PR", "RP"))
    q, qd, qdd = zip(*(state_of(draw, link) for link in arm.links), strict=True)
    n, J, drives, ratios = zip(*(drive_of(draw, link) for link in arm.links), strict=True)

    general = arm.in_symbols()
    terms = [*mass_entries(general), *velocity_efforts(general), *holding_efforts(general)]
    values = [draw.givens.get(name, 0) for name in SYMBOLS]
    M11, M12, M22, *bias = (as_function(term)(*values) for term in terms)

    def effort(i, made=NO_SLIP):
        coupled = made.pick({"coupling left out": 0}, M12) * qdd[1 - i]
        V = made.pick({"velocity terms left out": 0}, bias[i])
        tau_g = made.pick({"gravity left out": 0, "sign of gravity": -1}, 1) * bias[2 + i]
        return (M11, M22)[i] * qdd[i] + coupled + V + tau_g

    def effort_answer(i):
        hints = {
            "coupling left out": "The other joint is accelerating too, and this one feels that "
            "through M₁₂.",
            "velocity terms left out": "The arm is moving, and M changes as it does. Include V.",
            "gravity left out": "This joint also holds the arm against gravity.",
            "sign of gravity": "Your gravity term has the wrong sign. τ_g holds against the pull.",
        }
        unit = "N" if arm.joints[i] == "P" else "N*m"
        return Number(**with_slips(lambda made: effort(i, made), hints), unit=unit)

    def torque_answer(i):
        def torque(made):
            ratio = n[i] * made.pick({"lost sign": -1}, 1)
            if arm.joints[i] == "P" and "lost 2π" in made:
                ratio /= 2 * np.pi
            rotor = made.pick({"rotor left out": 0, "unit of the rotor": J[i].shown}, J[i])
            at_motor = effort(i) / ratio + rotor * ratio * qdd[i]
            return at_motor * ratio if "wrong port" in made else at_motor

        hints = {
            "lost sign": "Your sign is wrong. Which way does a positive turn of this motor move "
            "its joint?",
            "lost 2π": "The lead is the travel in one turn, and the ratio is in radians per metre.",
            "rotor left out": "The rotor's share is missing, or far too small. The motor speeds "
            "its own shaft up, n times as fast as the joint.",
            "unit of the rotor": "The shaft's inertia is still in kg·cm².",
            "wrong port": "You have an effort at the joint. Carry it across the coupling.",
        }
        return Number(**with_slips(torque, hints), unit="N*m")

    # Each shaft has inertia only about its own axis. The links' figures hold the rest.
    shafts = [
        Rotor(link.name, name=f"motor{link.number}", ratio=ratio, inertia=Jm * link.axis.vector**2)
        for link, ratio, Jm in zip(arm.links, n, J, strict=True)
    ]
    robot = arm.robot().with_rotors(*shafts)

    def confirm():
        bare = robot.without_rotors().inverse_dynamics(q, qd, qdd)
        torques = robot.motor_torques(robot.inverse_dynamics(q, qd, qdd))
        names = ["effort1", "effort2", "tau_motor1", "tau_motor2"]
        return dict(zip(names, [*bare, *torques], strict=True))

    square = " Motor 2's shaft is square to joint 1's axis, so turning link 1 does not spin it."
    height1, height2 = (code(height, "np") for height in heights(general))
    names = ["M11", "M12", "M22", "V1", "V2", "tau_g1", "tau_g2"]
    lines = [f"{name} = {code(term, 'np')}" for name, term in zip(names, terms, strict=True)]
    return Problem(
        prompt(
            "An arm on a packing line has {joints}. One motor drives it through a screw, and the "
            "other through a pair of gears.",
            arm,
            "The drives are ideal, and the links' masses and inertias already include them. Only "
            "the spin of each motor's shaft about its own axis is left out. The **bare arm** is "
            "the two links without that spin." + square * (arm.joints == "RP"),
            "\n".join(drives),
            f"At one instant {q[0]}, {qd[0]} and {qdd[0]}, while {q[1]}, {qd[1]} and {qdd[1]}. "
            "The picture shows a general pose, and not this one.",
            "1. Find `effort1` and `effort2`, the efforts that the bare arm needs at its joints, "
            "signed along $q_1$ and $q_2$.\n2. Find `tau_motor1` and `tau_motor2`, each motor's "
            "torque on its own shaft, signed along that shaft's positive turn.",
        ),
        figure=arm.figure(robot, {"motor1": J[0].label, "motor2": J[1].label}),
        nudge=[
            "Find the bare arm's equations of motion in symbols, and then put the numbers in.",
            "Each n is a motor's speed over its joint's, with its sign: radians per metre for the "
            "screw, and negative for an external mesh.",
            "A joint's effort reaches its motor divided by n, and the shaft accelerates at n q̈.",
        ],
        solution=[
            (
                "Place the mass centres, differentiate, and read $M$ from the kinetic energy.",
                "\n".join(lines[:3]),
            ),
            (
                f"The velocity terms are {VELOCITY_TERMS}, and $M$ changes only with $q_2$.",
                "\n".join(lines[3:5]),
            ),
            (
                f"Gravity acts along {arm.down.in_frame(0)}. Measure the mass centres' heights "
                "against it, for the potential energy.",
                f"U = m1*g*({height1}) + m2*g*({height2})",
            ),
            (
                "Each holding effort is the derivative of $U$ by its coordinate.",
                "\n".join(lines[5:]),
            ),
            (
                "Add the three kinds of term.",
                "effort1 = M11*qdd1 + M12*qdd2 + V1 + tau_g1\n"
                "effort2 = M12*qdd1 + M22*qdd2 + V2 + tau_g2",
            ),
            (
                "A ratio is a motor's speed over its joint's. An external mesh reverses and an "
                "internal one does not, and a screw turns by 2π in one lead.",
                f"n1 = {ratios[0]}\nn2 = {ratios[1]}",
            ),
            (
                "A motor supplies its joint's effort through the ratio, and speeds up its shaft.",
                "tau_motor1 = effort1/n1 + Jm1*n1*qdd1\ntau_motor2 = effort2/n2 + Jm2*n2*qdd2",
            ),
        ],
        confirm=confirm,
        effort1=effort_answer(0),
        effort2=effort_answer(1),
        tau_motor1=torque_answer(0),
        tau_motor2=torque_answer(1),
    )
