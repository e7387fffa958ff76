"""The problem families of lesson 10."""

from inspect import cleandoc

import numpy as np

from cogwork.checks import Array, Number
from cogwork.figures import draw_arm
from cogwork.problems import Problem, family
from cogwork.robots import Rotor, algorithms, crba, spatial
from cogwork.teaching import trees
from cogwork.teaching.arms import Direction, random_arm
from cogwork.teaching.references import NO_SLIP, with_slips

FELT_UNIT = {"R": "kg*m**2", "P": "kg"}
REFLECTING = {
    "n for n²": "The ratio acts twice in d: once on the rotor's motion, and once on its torque.",
    "rotor left out of d": "The coordinate has to accelerate the rotor as well as the link.",
}


def ratio(draw, link):
    """A low ratio, as in a legged robot, where the rotor's smaller terms can be seen."""
    name, sign = f"n{link.number}", draw.pick(1, -1)
    if link.joint == "P":
        return draw.given(name, sign * draw.pick(25, 30, 40, 50, 60), "rad/m")
    return draw.given(name, sign * draw.pick(6, 7, 8, 9, 10, 12, 15))


def written(size, along):
    """Python for a vector of a given size, which may be 0 or 1, along a direction."""
    entries = ["0", "0", "0"]
    if size:
        entries[along.index] = "-" * (along.sign < 0) + getattr(size, "name", "1")
    return f"np.array([{', '.join(entries)}])"


def described(arm):
    """The arm in this lesson's notation, in which the links' joints are the coordinates y."""
    return arm.description.replace("$q_", "$y_")


def link_step(tree, link):
    """The solution's step to a link's axis and inertia."""
    i = link.number
    moments = ", ".join(getattr(moment, "name", "0") for moment in link.moments)
    return (
        f"Write the axis and the spatial inertia of link {i}, in its own frame.",
        f"s{i} = np.array({tree.s[i - 1].astype(int).tolist()})\n"
        f"I_link{i} = spatial.inertia(m{i}, {written(link.centre, link.centre_along)}, "
        f"np.diag([{moments}]))",
    )


def shift_step(link):
    return (
        "The frames are parallel, so the transform to link 2 only moves the origin.",
        "from cogwork.robots import spatial\n"
        f"X = spatial.transform(np.eye(3), {written(link.offset, link.offset_along)})",
    )


class Drive:
    """The motor of joint 2. It is somewhere along link 1, and its axis points any way."""

    def __init__(self, draw, arm, mass=0):
        first, second = arm.links
        self.axis = Direction(draw.pick(second.axis.index, 0, 1, 2), draw.pick(1, -1))
        self.along = Direction(first.centre_along.index, draw.pick(1, -1))
        self.distance = draw.number("b", 100, 250, "mm")
        self.n, self.J, self.mass = ratio(draw, second), draw.number("J2", 30, 90, "kg·cm²"), mass
        self.position = self.distance * self.along.vector
        self.rotor = Rotor(
            second.name,
            name="rotor2",
            inertia=self.J,
            ratio=self.n,
            axis=self.axis.vector,
            position=self.position,
            mass=mass,
        )
        rack = ", and drives the slide by a rack" * (second.joint == "P")
        self.said = (
            f"Motor 2 rides on link 1{rack}. Its rotor is a thin balanced disc, with {self.J} "
            f"about its axis, and half that about a diameter. Its centre is {self.distance} from "
            f"the origin of frame 1, along {self.along.in_frame(1)}. Relative to link 1, it turns "
            f"through $n_2\\,y_2$ about {self.axis.in_frame(1)}, with {self.n}."
        )
        self.spin = np.array([*self.axis.vector, 0, 0, 0])

    def coupling(self, made):
        """The rotor's part of h."""
        slipped = {"armature for exact": 0, "n² for n": self.n**2, "lost sign": abs(self.n)}
        return made.pick(slipped, self.n) * self.J * self.spin

    def reflected(self, made):
        """The rotor's part of d."""
        return made.pick({"n for n²": self.n, "rotor left out of d": 0}, self.n**2) * self.J

    @property
    def step(self):
        """The solution's step to the rotor's part of h."""
        return (
            "To spin up a balanced rotor takes a pure moment along its axis. That is the same "
            "about every origin, so this step does not depend on where the motor is.",
            f"axis = {written(1, self.axis)}\n"
            "h_rotor = np.concatenate([n2 * J2 * axis, np.zeros(3)])",
        )


def pair_step(d, h):
    """The solution's step to the second pair's d and h, under these names."""
    return (
        "In d the ratio is squared. In h, which is in the parent's frame, it keeps its sign.",
        f"{d} = s2 @ I_link2 @ s2 + n2**2 * J2\n{h} = X.T @ I_link2 @ s2 + h_rotor",
    )


@family("10-link-and-rotor", "A link and its rotor", "warm-up", structural=True)
def link_and_rotor(draw):
    arm = random_arm(draw, draw.pick("RR", "RR", "RP", "PR"), planar=False, gravity=False)
    second, drive = arm.links[1], Drive(draw, arm)
    robot = arm.robot().with_rotors(drive.rotor)
    s, I = robot.tree.s[1], robot.tree.I[1]
    X = spatial.transform(np.eye(3), second.offset * second.offset_along.vector)

    def felt(made):
        at_centre = second.moments[second.axis.index] if second.joint == "R" else second.mass
        return made.pick({"parallel axis left out": at_centre}, s @ I @ s) + drive.reflected(made)

    def combined(made):
        back = made.pick({"link's transform left out": np.eye(6)}, X.T)
        return back @ I @ s + drive.coupling(made)

    def by_momentum():
        # The force for a unit of acceleration, from rest, is the momentum at a unit of speed.
        tree = robot.tree
        transforms = tree.transforms([0, 0, 0])
        v, _, _ = algorithms.velocity_pass(tree, transforms, robot.G @ [0, 1])
        momentum = sum(transforms[i].T @ tree.I[i] @ v[i] for i in (1, 2))
        return {"d_pair": robot.mass_matrix([0, 0])[1, 1], "h_pair": momentum}

    own = {"parallel axis left out": "Link 2 turns about its joint, and not about its mass centre."}
    combining = {
        "armature for exact": "The rotor is missing from h. Speeding it up takes a moment, which "
        "link 1 has to supply.",
        "n² for n": "The parent feels the rotor's torque itself, so the ratio acts only once in h.",
        "lost sign": "In h the ratio keeps its sign.",
        "link's transform left out": "h is in the parent's frame. Bring link 2's part back to the "
        "origin of frame 1.",
    }
    questions = """
        The arm is at $y_1 = y_2 = 0$, and the gears are ideal. Take link 2 and its rotor as a pair.

        1. `d_pair`: its $d$, the inertia that the generalized force on $y_2$ meets.
        2. `h_pair`: its $\\mathbf h$, **in frame 1**: six signed numbers in SI units, with the
           moment first.
        """
    opening = (
        "The inward pass of the geared ABA starts at this arm's last joint. What does it find?"
    )
    return Problem(
        "\n\n".join([opening, described(arm), drive.said, cleandoc(questions)]),
        figure=draw_arm(robot, [0, 0], labels=arm.labels),
        nudge=[
            "Hold link 1 still, and ask what force each of the two bodies needs for a unit of ÿ.",
            "h adds those forces in frame 1. d adds their parts along each body's own axis, with "
            "the rotor's weighted by the ratio.",
        ],
        solution=[
            shift_step(second),
            link_step(robot.tree, second),
            drive.step,
            pair_step(d="d_pair", h="h_pair"),
        ],
        confirm=by_momentum,
        d_pair=Number(**with_slips(felt, REFLECTING | own), unit=FELT_UNIT[second.joint]),
        h_pair=Array(**with_slips(combined, combining), digits=4),
    )


@family("10-geared-passes", "In and out through two pairs", "examination", structural=True)
def geared_passes(draw):
    arm = random_arm(draw, draw.pick("RR", "RP", "PR"), normal=2)
    first, second = arm.links
    n1, J1 = ratio(draw, first), draw.number("J1", 30, 90, "kg·cm²")
    drive = Drive(draw, arm, mass=draw.number("mr", 1.2, 2.5, "kg"))
    tau1, tau2 = (
        draw.number(f"tau{link.number}", *{"R": (5, 30, "N·m"), "P": (30, 150, "N")}[link.joint])
        for link in arm.links
    )
    on_base = Rotor(first.name, name="rotor1", inertia=J1, ratio=n1, axis=(0, 0, 1))
    robot = arm.robot().with_rotors(on_base, drive.rotor)
    tree = robot.tree
    (s1, s2, _, _), (I1, I2, _, Ir) = tree.s, tree.I
    _, X, _, Xr = tree.transforms([0, 0, 0, 0])
    h_link, passenger = X.T @ I2 @ s2, Xr.T @ Ir @ Xr
    locked = X.T @ I2 @ X
    given_way = (h_link @ s1) ** 2 / (s2 @ I2 @ s2)
    draw.require(given_way > 0.02 * s1 @ locked @ s1, "that the links feel each other")

    def inward(made):
        """h and d of each pair. On the base, rotor 1's moment meets no acceleration."""
        h2, d2 = h_link + drive.coupling(made), s2 @ I2 @ s2 + drive.reflected(made)
        Ia = locked + ("rotor's inertia left out" not in made) * passenger
        h1 = (I1 + Ia - ("Iᴬ passed up for Iᵃ" not in made) * np.outer(h2, h2) / d2) @ s1
        reflected = made.pick({"n for n²": n1, "rotor left out of d": 0}, n1**2) * J1
        return h1, s1 @ h1 + reflected, h2, d2

    h1, d1, h2, d2 = inward(NO_SLIP)

    def spare(made):
        handed = h_link + drive.coupling(made)
        sign = made.pick({"joint effort left out": 0, "sign of the bias": -1}, 1)
        return tau1 - sign * s1 @ handed * tau2 / d2

    def accelerations(made):
        base = trees.base_acceleration(tree, made)
        ydd1 = (spare(NO_SLIP) - h1 @ base) / d1
        parent = base + ("joint's acceleration left out" not in made) * s1 * ydd1
        return [ydd1, (tau2 - h2 @ parent) / d2]

    def by_projection():
        rest = [0, 0]
        M = robot.G.T @ crba(tree, [0, 0, 0, 0]) @ robot.G
        return {
            "d_pairs": [M[0, 0] - M[0, 1] ** 2 / M[1, 1], M[1, 1]],
            "u_root": tau1 - M[0, 1] / M[1, 1] * tau2,
            "ydd_pairs": np.linalg.solve(M, [tau1, tau2] - robot.inverse_dynamics(*[rest] * 3)),
        }

    coupling = {
        "armature for exact": "Rotor 2 is missing from its pair's h. Speeding it up takes a "
        "moment, which link 1 has to supply.",
    }
    handing = {
        "rotor's inertia left out": "Rotor 2 is a passenger on link 1. Its own mass and inertia "
        "are handed over too.",
        "Iᴬ passed up for Iᵃ": "You have locked joint 2. It gives way, so link 1 feels less.",
    }
    biases = {
        "joint effort left out": "Motor 2 accelerates its pair, and link 1 feels that as a bias.",
        "sign of the bias": "The bias is what link 1 must supply, so it comes off the effort.",
    }
    outward = {
        **{name: trees.GRAVITY[name] for name in ("sign of gravity", "gravity left out")},
        "joint's acceleration left out": "The second pair rides on the whole of link 1's "
        "acceleration, with joint 1's part included.",
    }
    questions = f"""
        That disc's mass, {drive.mass}, is not counted in link 1's. Motor 1 is on the base. Its
        balanced rotor has {J1}, and turns through $n_1\\,y_1$ about $+Z_0$, with {n1}.
        The gears are ideal.

        The arm is at rest at $y_1 = y_2 = 0$ when the **generalized** forces {tau1} and {tau2}
        begin to act. Give each answer with its signs, in SI units, and joint 1's number first.

        1. `d_pairs`: the $d$ of each pair.
        2. `u_root`: the $u$ of the first pair. Leave gravity out until the last pass.
        3. `ydd_pairs`: the two accelerations $\\ddot y$.
        """
    opening = "The brakes of a geared arm have just let go. How does it start to move?"
    return Problem(
        "\n\n".join([opening, described(arm), drive.said, cleandoc(questions)]),
        figure=draw_arm(robot, [0, 0], labels=arm.labels),
        nudge=[
            "Free the second pair, hand it over to link 1, free the first pair, and go back out.",
            "At rest there is no c and no bias force, except for what motor 2 hands over.",
        ],
        solution=[
            shift_step(second),
            link_step(tree, second),
            drive.step,
            pair_step(d="d2", h="h2"),
            (
                "Hand over the link and the rotor, less what gives way. At rest, the pair's u is "
                "just its generalized force.",
                f"""
                disc = J2 * (np.eye(3) + np.outer(axis, axis)) / 2
                I_rotor = spatial.inertia(mr, {written(drive.distance, drive.along)}, disc)
                Ia = X.T @ I_link2 @ X + I_rotor - np.outer(h2, h2) / d2
                pa = h2 * tau2 / d2
                """,
            ),
            link_step(tree, first),
            (
                "Free the first pair. The base does not turn, so rotor 1 matters only in d.",
                """
                h1 = (I_link1 + Ia) @ s1
                d_pairs = [s1 @ h1 + n1**2 * J1, d2]
                u_root = tau1 - s1 @ pa
                """,
            ),
            (
                "Go back out, from a base that accelerates against gravity.",
                f"""
                a_base = np.concatenate([np.zeros(3), -{written(arm.g, arm.down)}])
                ydd1 = (u_root - h1 @ a_base) / d_pairs[0]
                a1 = a_base + s1 * ydd1
                ydd_pairs = [ydd1, (tau2 - h2 @ a1) / d2]
                """,
            ),
        ],
        confirm=by_projection,
        d_pairs=Array(
            **with_slips(lambda made: inward(made)[1::2], REFLECTING | handing), digits=4
        ),
        u_root=Number(
            **with_slips(spare, biases | coupling),
            unit={"R": "N*m", "P": "N"}[first.joint],
            digits=4,
        ),
        ydd_pairs=Array(**with_slips(accelerations, outward)),
    )


@family("10-armature-misses", "What armature misses", structural=True)
def armature_misses(draw):
    # No length matters here, so the arm's are left as symbols, and never mentioned.
    arm = random_arm(draw, "RRR", planar=False, symbolic=True, detail="geometry", gravity=False)
    axis = Direction(draw.pick(0, 1, 2), draw.pick(1, -1))
    n, Jm = ratio(draw, arm.links[2]), draw.number("J3", 10, 60, "kg·cm²")
    yd, ydd = [], []
    for i in (1, 2, 3):
        way, push = draw.pick(1, -1), draw.pick(1, -1)
        yd.append(draw.number(f"yd{i}", 2 * way, 8 * way, "rad/s", f"\\dot y_{i}"))
        ydd.append(draw.number(f"ydd{i}", 10 * push, 60 * push, "rad/s²", f"\\ddot y_{i}"))
    e1, e2, _ = (link.axis.vector for link in arm.links)
    omega = e1 * yd[0] + e2 * yd[1]

    def geared(ratio):
        motor = Rotor("link3", name="rotor3", inertia=Jm, ratio=ratio, axis=axis.vector)
        return arm.robot().with_rotors(motor)

    def turning(made):
        sign = made.pick({"missing c": 0, "cross product reversed": -1}, 1)
        parent = ("parent's motion left out" not in made) * e1 * ydd[0]
        return parent + e2 * ydd[1] + sign * spatial.skew(e1 * yd[0]) @ e2 * yd[1]

    def moment(made):
        sign = made.pick({"gyroscopic torque left out": 0, "cross product reversed": -1}, 1)
        speeding = ("coupling left out" not in made) * axis.vector * ydd[2]
        size = made.pick({"ratio left out": 1, "n² for n": n**2}, n) * Jm
        return size * (speeding + sign * spatial.skew(omega) @ axis.vector * yd[2])

    alpha, spun = turning(NO_SLIP), moment(NO_SLIP)

    def missed(made):
        carried = ("parent's motion left out" not in made) * axis.vector @ alpha
        reflected = ("reflected inertia counted" in made) * n * ydd[2]
        sign = made.pick({"reaction for action": -1}, 1)
        return [sign * e1 @ spun, sign * e2 @ spun, n * Jm * (carried + reflected)]

    def by_reversing_the_ratio():
        # The terms in nJ are those that change sign with n.
        odd = {"moment_spin": 0, "tau_missed": 0}
        for sign in (1, -1):
            robot, rest = geared(sign * n), [0, 0, 0]
            tree, qdd = robot.tree, robot.G @ ydd
            X, a = tree.transforms([0, 0, 0, 0]), np.zeros((5, 6))
            _, c, p = algorithms.velocity_pass(tree, X, robot.G @ yd)
            for i, parent in enumerate(tree.parent):
                a[i] = X[i] @ a[parent] + tree.s[i] * qdd[i] + c[i]
            odd["moment_spin"] += sign * (tree.I[3] @ a[3] + p[3])[:3] / 2
            odd["tau_missed"] += sign * robot.inverse_dynamics(rest, yd, ydd) / 2
        return odd | {"alpha_carrier": a[1, :3]}

    carrying = {
        "missing c": "Joint 1 swings the axis of joint 2 round, and that is an acceleration too.",
        "cross product reversed": "A carried vector changes at ω × itself, in that order.",
        "parent's motion left out": "Link 2 rides on link 1, and shares its acceleration.",
    }
    spinning = {
        "gyroscopic torque left out": "Link 2 swings the rotor's axis round, so the momentum of "
        "the spin changes its direction.",
        "coupling left out": "The rotor is also being sped up.",
        "cross product reversed": carrying["cross product reversed"],
        "ratio left out": "The rotor turns n times as fast as its joint.",
        "n² for n": "This is the moment on the rotor itself, so the ratio acts only once.",
    }
    sharing = {
        "parent's motion left out": "Joint 3 is affected too: its rotor shares link 2's "
        "acceleration.",
        "reflected inertia counted": "Armature has the reflected inertia already.",
        "reaction for action": "Joints 1 and 2 must supply the moment on the rotor, and not its "
        "opposite.",
    }
    first, second, third = (link.axis.in_frame(0) for link in arm.links)
    return Problem(
        f"""
        A simulator treats the last motor of this three-joint arm by armature. What does it miss?

        All three joints are hinges, and are passing through zero, where every link's frame is
        parallel to the base's right-handed frame 0. There the joints turn about {first}, {second}
        and {third}, in order from the base, each by the right-hand rule. They have {yd[0]}, {yd[1]}
        and {yd[2]}, with {ydd[0]}, {ydd[1]} and {ydd[2]}.

        Motor 3 rides on link 2. Its rotor is a balanced disc with {Jm}. Relative to link 2 it turns
        through $n_3\\,y_3$, with {n}, about an axis that now lies along {axis.in_frame(0)}.
        The simulator counts the rotor as a passenger on link 2, and adds $n_3^2 J_3$ to joint 3.
        So it lacks only the terms in $n_3 J_3$. Each answer is three signed numbers.

        1. `alpha_carrier`: the angular acceleration of link 2, along $X_0$, $Y_0$ and $Z_0$.
        2. `moment_spin`: the moment that must act **on the rotor** because it spins on link 2,
           beyond what it needs as a passenger, along the same axes.
        3. `tau_missed`: for each joint, the exact generalized force less the simulator's.
        """,
        figure=draw_arm(geared(n), [0, 0, 0]),
        nudge=[
            "Find how link 2 moves. Then write the angular momentum of the rotor's spin on it.",
            "That momentum changes in size and in direction. Each joint before the motor supplies "
            "the part of that change along its own axis.",
        ],
        solution=[
            (
                "Write the axes of the first two joints, and of the rotor.",
                f"e1, e2 = {', '.join(written(1, link.axis) for link in arm.links[:2])}\n"
                f"axis = {written(1, axis)}",
            ),
            (
                "Link 2 turns with both joints, and joint 1 carries the axis of joint 2 along.",
                "omega = e1 * yd1 + e2 * yd2\n"
                "alpha_carrier = e1 * ydd1 + e2 * ydd2 + np.cross(e1 * yd1, e2 * yd2)",
            ),
            (
                "The momentum of the spin grows along the axis, and is swung round by link 2.",
                "moment_spin = n3 * J3 * (axis * ydd3 + np.cross(omega, axis * yd3))",
            ),
            (
                "Joints 1 and 2 supply that moment. Joint 3 supplies the ratio times the torque "
                "along the rotor's axis, of which armature lacks the part due to link 2.",
                "tau_missed = [e1 @ moment_spin, e2 @ moment_spin, n3 * J3 * axis @ alpha_carrier]",
            ),
        ],
        confirm=by_reversing_the_ratio,
        alpha_carrier=Array(**with_slips(turning, carrying), unit="rad/s**2"),
        moment_spin=Array(**with_slips(moment, spinning), unit="N*m"),
        tau_missed=Array(**with_slips(missed, sharing), unit="N*m"),
    )
