"""The problem families of lesson 07."""

from inspect import cleandoc

import numpy as np

from cogwork.checks import Array
from cogwork.figures import draw_arm
from cogwork.problems import Problem, family
from cogwork.robots import algorithms, rnea, spatial
from cogwork.teaching import trees
from cogwork.teaching.arms import random_arm
from cogwork.teaching.references import NO_SLIP, with_slips

HALVES = {"halves swapped": "A spatial vector has its angular half first."}
TURNING = {
    "axes not turned": "Frame 2 has turned with its link, so its axes are not those of frame 1.",
    "transposed transform": "You turn the components the wrong way. If the columns of R are frame "
    "2's axes, R takes components from frame 2 to frame 1, and its transpose takes them back.",
}


def signed(draw, name, low, high, unit, symbol=""):
    sign = draw.pick(1, 1, -1)
    return draw.number(name, sign * low, sign * high, unit, symbol)


def position(draw, link):
    """A joint's position, well away from zero."""
    if link.joint == "P":
        return draw.number(f"q{link.number}", 150, 450, "mm")
    return draw.given(f"q{link.number}", draw.pick(-60, -30, 30, 60, 120, 150), "°")


def rates(draw, arm, order):
    """The joints' speeds if `order` is 1, and their accelerations if it is 2."""
    per, dots = {1: ("/s", r"\dot"), 2: ("/s²", r"\ddot")}[order]
    givens = []
    for link in arm.links:
        low, high, unit = {"R": (1, 4, "rad"), "P": (0.4, 1.5, "m")}[link.joint]
        name, symbol = f"q{'d' * order}{link.number}", f"{dots} q_{link.number}"
        givens.append(signed(draw, name, order * low, order * high, unit + per, symbol))
    return givens


def written(*steps):
    """Python for a sum of steps, each a given and the direction along which it lies."""
    entries = (
        " + ".join(
            "-" * (way.sign < 0) + size.name for size, way in steps if size and way.index == at
        )
        for at in range(3)
    )
    return f"np.array([{', '.join(entry or '0' for entry in entries)}])".replace("+ -", "- ")


def axis_of(link):
    """The six whole numbers of a joint's axis."""
    return np.roll([*link.axis.vector, 0, 0, 0], 3 if link.joint == "P" else 0)


def axes_step(arm):
    moves = ["slides along" if link.joint == "P" else "turns about" for link in arm.links]
    first, second = (link.axis.in_frame(link.number) for link in arm.links)
    return (
        f"Joint 1 {moves[0]} {first}, and joint 2 {moves[1]} {second}. That gives their axes.",
        "\n".join(f"s{link.number} = np.array({axis_of(link).tolist()})" for link in arm.links),
    )


def placement(link, q):
    """R and r, the axes and origin of frame 2 in frame 1, and the solution's step to them."""
    steps = [(link.offset, link.offset_along)]
    if link.joint == "P":
        steps.append((q, link.axis))
        R, code = np.eye(3), "R = np.eye(3)"
        said = "A slide moves the origin of frame 2 to r, and leaves its axes as they were."
    else:
        R = spatial.rotation(link.axis.vector, q)
        sines = spatial.skew(link.axis.vector).astype(int)
        entries = np.array(["0", "np.sin(q2)", "-np.sin(q2)"])[sines]
        np.fill_diagonal(entries, np.where(link.axis.vector, "1", "np.cos(q2)"))
        code = "R = np.array({})".format(str(entries.tolist()).replace("'", ""))
        said = "Seen from frame 1, frame 2 has its origin at r, and the columns of R for its axes."
    r = sum(size * along.vector for size, along in steps)
    return R, r, (said, f"r = {written(*steps)}\n{code}")


def turned(R, made):
    return made.pick({"axes not turned": np.eye(3), "transposed transform": R.T}, R)


def stacked(angular, linear, made):
    return np.concatenate([linear, angular] if "halves swapped" in made else [angular, linear])


@family("07-carried-velocity", "The velocity of a link", "warm-up", structural=True)
def carried_velocity(draw):
    joints = draw.pick("RR", "RR", "RP", "PR")
    arm = random_arm(draw, joints, planar=False, detail="geometry", gravity=False)
    first, second = arm.links
    q2, (qd1, qd2) = position(draw, second), rates(draw, arm, 1)
    R, r, placing = placement(second, q2)
    v1, centre = axis_of(first) * qd1, second.centre * second.centre_along.vector

    def carried(made):
        step = made.pick({"origin not moved": 0, "velocity's step reversed": -1}, 1) * r
        back = turned(R, made).T
        return stacked(back @ v1[:3], back @ (v1[3:] + spatial.skew(v1[:3]) @ step), made)

    from_parent = carried(NO_SLIP)
    draw.require(not np.allclose(from_parent, v1), "that the change of frame matters")

    def whole(made):
        parent = made.pick({"parent's motion left out": 0, "transform left out": v1}, from_parent)
        return parent + axis_of(second) * made.pick({"axis for joint's velocity": 1}, qd2)

    v2 = whole(NO_SLIP)

    def at_centre(made):
        sign = made.pick({"origin's velocity for centre's": 0, "lever arm reversed": -1}, 1)
        return v2[3:] + sign * spatial.skew(v2[:3]) @ centre

    def by_library():
        tree = arm.tree()
        X = tree.transforms([0, q2])
        v, _, _ = algorithms.velocity_pass(tree, X, np.array([qd1, qd2]))
        there = spatial.transform(np.eye(3), tree.bodies[1].centre) @ v[1]
        return {"v_carried": X[1] @ v[0], "v_link2": v[1], "v_centre": there[3:]}

    moving = {
        "origin not moved": "The linear half belongs to the origin, and frame 2 has another one.",
        "velocity's step reversed": "A step r through a body adds ω × r. Yours goes the other way.",
    }
    adding = {
        "parent's motion left out": "Link 2 rides on link 1, so it has that link's motion too.",
        "transform left out": trees.EITHER_WAY["transform left out"],
        "axis for joint's velocity": "The axis is what a unit of the joint's speed adds. Scale it.",
    }
    stepping = {
        "origin's velocity for centre's": "That is the velocity at frame 2's origin. The link "
        "turns, so its mass centre has another.",
        "lever arm reversed": "A step r from the origin adds ω × r. Yours goes the other way.",
    }
    questions = f"""
        At one instant $q_1 = 0$ and {q2}, and the joints move at {qd1} and {qd2}.
        Give each answer **in frame 2**, with its signs. Angular velocities are in rad/s.

        1. `v_carried`: the spatial velocity of link 1, six numbers with the angular half first.
        2. `v_link2`: the spatial velocity of link 2.
        3. `v_centre`: the ordinary velocity of link 2's mass centre over the ground, three numbers.
        """
    opening = "An arm carries a camera, at the mass centre of its second link. How does it move?"
    return Problem(
        "\n\n".join([opening, arm.description, cleandoc(questions)]),
        figure=draw_arm(arm.robot(), [0, q2]),
        nudge=[
            "Write link 1's spatial velocity in its own frame. Then see where frame 2 is.",
            "Move the origin, and then turn the axes. Velocities in one frame add.",
        ],
        solution=[
            axes_step(arm),
            ("The base is at rest, so link 1 has only its joint's velocity.", "v1 = s1 * qd1"),
            placing,
            (
                "Move the origin to r, and then turn the axes.",
                "v_carried = np.concatenate([R.T @ v1[:3], R.T @ (v1[3:] + np.cross(v1[:3], r))])",
            ),
            ("Joint 2 adds its own velocity.", "v_link2 = v_carried + s2 * qd2"),
            (
                "The step from the origin to the mass centre adds ω × that step.",
                f"centre = {written((second.centre, second.centre_along))}\n"
                "v_centre = v_link2[3:] + np.cross(v_link2[:3], centre)",
            ),
        ],
        confirm=by_library,
        v_carried=Array(**with_slips(carried, moving | TURNING | HALVES)),
        v_link2=Array(**with_slips(whole, adding)),
        v_centre=Array(**with_slips(at_centre, stepping), unit="m/s"),
    )


@family("07-force-inward", "A pull, carried to the base", structural=True)
def force_inward(draw):
    joints = draw.pick("RR", "RR", "RP", "PR")
    arm = random_arm(draw, joints, planar=False, detail="geometry", gravity=False)
    second = arm.links[1]
    q2 = position(draw, second)
    Fx, Fy, Fz = pull = [signed(draw, f"F{axis}", 20, 150, "N") for axis in "xyz"]
    R, r, placing = placement(second, q2)
    centre = second.centre * second.centre_along.vector
    s1, s2 = map(axis_of, arm.links)

    def through_second(made):
        force = made.pick({"sign of the outside force": 1}, -1) * np.array(pull)
        lever = made.pick({"moment left out": 0, "lever arm reversed": -1}, 1) * centre
        return stacked(spatial.skew(lever) @ force, force, made)

    f2 = through_second(NO_SLIP)

    def through_first(made):
        moment, force = turned(R, made) @ f2[:3], turned(R, made) @ f2[3:]
        lever = made.pick({"moment not moved": 0, "moment's arm reversed": -1}, 1) * r
        sign = made.pick({"reaction for action": -1}, 1)
        return sign * np.concatenate([moment + spatial.skew(lever) @ force, force])

    f1 = through_first(NO_SLIP)

    def efforts(made):
        half = 3 if "halves swapped" in made else 0
        on_first = f2 if "transform left out" in made else f1
        return [np.roll(s1, half) @ on_first, np.roll(s2, half) @ f2]

    def by_library():
        tree, rest = arm.tree(), [0, 0]
        outside = spatial.transform(np.eye(3), tree.bodies[1].centre).T @ [0, 0, 0, *pull]
        return {
            "f_joint2": -outside,
            "f_joint1": tree.transforms([0, q2])[1].T @ -outside,
            "tau_held": rnea(tree, [0, q2], rest, rest, {second.name: outside}),
        }

    holding = {
        "sign of the outside force": "That is the tether's force on link 2. The joint resists it.",
        "moment left out": "The tether does not pull at the origin, so it has a moment there.",
        "lever arm reversed": "A moment is r × F, with r from the origin to where the force acts.",
    }
    carrying = {
        "moment not moved": "Frame 1 has another origin, about which the force has another moment.",
        "moment's arm reversed": "The force's new lever arm runs from frame 1's origin to frame "
        "2's. Yours goes the other way.",
        "reaction for action": "The base must supply what link 1 passes on, and not its opposite.",
    }
    picking = {
        "halves swapped": "A hinge's effort is a moment, and a slide's is a force.",
        "transform left out": "Each joint's effort comes from the force through that joint, in "
        "its own link's frame.",
    }
    questions = f"""
        The arm holds still at $q_1 = 0$ and {q2}. The tether pulls on link 2 at its mass centre.
        In the axes of **frame 2**, that pull has {Fx}, {Fy} and {Fz}.
        Give each answer with its signs, in N·m and N.

        1. `f_joint2`: the spatial force that link 1 puts **on link 2**, in frame 2. It has six
           numbers, with the moment first.
        2. `f_joint1`: the spatial force that the base puts **on link 1**, in frame 1.
        3. `tau_held`: the efforts applied at joints 1 and 2, positive along $q_1$ and $q_2$.
        """
    opening = (
        "An arm on a space station, where nothing has weight, holds a taut tether. "
        "What do its bearings carry, and what is left for its motors?"
    )
    return Problem(
        "\n\n".join([opening, arm.description, cleandoc(questions)]),
        figure=draw_arm(arm.robot(), [0, q2]),
        nudge=[
            "Nothing accelerates, so the forces on each link add up to zero. Start at the tip.",
            "To go inward, turn the axes and then move the origin. A joint's effort is the part "
            "of its force that lies along its axis.",
        ],
        solution=[
            (
                "Joint 2 cancels the tether's pull, and its moment about the origin of frame 2.",
                f"centre = {written((second.centre, second.centre_along))}\n"
                "pull = np.array([Fx, Fy, Fz])\n"
                "f_joint2 = -np.concatenate([np.cross(centre, pull), pull])",
            ),
            placing,
            (
                "Link 1 needs nothing for itself. Turn that force into its axes, and add the "
                "moment that it has from acting at r.",
                "moment, force = R @ f_joint2[:3], R @ f_joint2[3:]\n"
                "f_joint1 = np.concatenate([moment + np.cross(r, force), force])",
            ),
            axes_step(arm),
            (
                "Each motor gives the part along its axis, and the bearings take the rest.",
                "tau_held = [s1 @ f_joint1, s2 @ f_joint2]",
            ),
        ],
        confirm=by_library,
        f_joint2=Array(**with_slips(through_second, holding | HALVES)),
        f_joint1=Array(**with_slips(through_first, carrying | TURNING)),
        tau_held=Array(**with_slips(efforts, picking)),
    )


def net_force_step(link):
    """The solution's step from a link's v and a to its net force."""
    i = link.number
    return (
        f"Link {i} needs its inertia times its acceleration, and the force that carries its "
        "momentum along.",
        f"I{i} = spatial.inertia(m{i}, {written((link.centre, link.centre_along))}, "
        f"np.diag([Ixx{i}, Iyy{i}, Izz{i}]))\n"
        f"f_net{i} = I{i} @ a_link{i} + spatial.cross_force(v{i}) @ I{i} @ v{i}",
    )


@family("07-newton-euler", "Out and back along an arm", "examination", structural=True)
def newton_euler(draw):
    arm = random_arm(draw, draw.pick("RR", "RR", "RP", "PR"), planar=False)
    first, second = arm.links
    (qd1, qd2), (qdd1, qdd2) = rates(draw, arm, 1), rates(draw, arm, 2)
    robot = arm.robot()
    (s1, s2), (I1, I2) = robot.tree.s, robot.tree.I
    offset = (second.offset, second.offset_along)
    X = spatial.transform(np.eye(3), second.offset * second.offset_along.vector)
    v1 = s1 * qd1
    v2 = X @ v1 + s2 * qd2
    a1 = trees.base_acceleration(robot.tree, NO_SLIP) + s1 * qdd1

    def acceleration(made):
        parent = trees.base_acceleration(robot.tree, made) + s1 * qdd1
        c = ("missing c" not in made) * trees.velocity_product(v2, s2, qd2, made)
        return (parent if "transform left out" in made else X @ parent) + s2 * qdd2 + c

    a2 = acceleration(NO_SLIP)

    def net_force(made):
        sign = made.pick({"sign of the bias": -1}, 1)
        return I2 @ a2 + sign * trees.bias_force(v2, I2, made)

    f2, own = net_force(NO_SLIP), I1 @ a1 + trees.bias_force(v1, I1, NO_SLIP)

    def efforts(made):
        share = ("child left out" not in made) * X.T @ f2
        return [s1 @ trees.gathered(own, own, share, made), s2 @ f2]

    def by_library():
        rest, qd, qdd = [0, 0], [qd1, qd2], [qdd1, qdd2]
        tree = robot.tree
        transforms = tree.transforms(rest)
        _, c, p = algorithms.velocity_pass(tree, transforms, np.array(qd))
        a = -tree.a_gravity
        for i in range(2):
            a = transforms[i] @ a + tree.s[i] * qdd[i] + c[i]
        tau = robot.mass_matrix(rest) @ qdd + rnea(tree, rest, qd, rest)
        return {"a_link2": a, "f_net2": tree.I[1] @ a + p[1], "tau_both": tau}

    outward = {
        **{name: trees.GRAVITY[name] for name in ("sign of gravity", "gravity left out")},
        **trees.MISSING_C,
        "cross product reversed": trees.VELOCITY_PRODUCT["cross product reversed"],
        "transform left out": trees.EITHER_WAY["transform left out"],
    }
    own_need = trees.BIAS_FORCE | {
        "sign of the bias": "The force that carries the momentum along is added to I a.",
    }
    inward = {
        "child left out": "Joint 1 has to drive link 2 as well as its own link.",
        "= for +=": "Joint 1 has to drive its own link as well as link 2.",
        "reaction for action": trees.INWARD["reaction for action"],
    }
    questions = f"""
        The arm is passing through $q_1 = q_2 = 0$ with {qd1}, {qd2}, {qdd1} and {qdd2}.
        Stand in for gravity by accelerating the base against it. Give each answer with its signs,
        in SI units, and each spatial vector in frame 2 with its angular half first.

        1. `a_link2`: the spatial acceleration of link 2, with the base's included.
        2. `f_net2`: the net spatial force on link 2 that goes with that acceleration.
        3. `tau_both`: the efforts applied at joints 1 and 2, positive along $q_1$ and $q_2$.
        """
    opening = "A controller keeps this arm on its path. What efforts must it ask for just now?"
    return Problem(
        "\n\n".join([opening, arm.description, cleandoc(questions)]),
        figure=draw_arm(robot, [0, 0], labels=arm.labels),
        nudge=[
            "Pass the motion outward, and then the forces inward. All the frames are parallel.",
            "Link 2's acceleration has three parts: its parent's, its joint's, and c. Its net "
            "force has two.",
        ],
        solution=[
            axes_step(arm),
            (
                "Link 1 has its joint's motion, on a base that accelerates against gravity.",
                f"gravity = {written((arm.g, arm.down))}\nv1 = s1 * qd1\n"
                "a_link1 = np.concatenate([np.zeros(3), -gravity]) + s1 * qdd1",
            ),
            (
                "The frames are parallel, so X only moves the origin.",
                f"from cogwork.robots import spatial\nr = {written(offset)}\n"
                "X = spatial.transform(np.eye(3), r)",
            ),
            (
                "Link 2 adds its joint's motion, and carries that joint's axis along.",
                "v2 = X @ v1 + s2 * qd2\nc2 = spatial.cross_motion(v2) @ s2 * qd2\n"
                "a_link2 = X @ a_link1 + s2 * qdd2 + c2",
            ),
            net_force_step(second),
            net_force_step(first),
            (
                "Joint 2 drives link 2, and joint 1 drives both links.",
                "f1 = f_net1 + X.T @ f_net2\ntau_both = [s1 @ f1, s2 @ f_net2]",
            ),
        ],
        confirm=by_library,
        a_link2=Array(**with_slips(acceleration, outward)),
        f_net2=Array(**with_slips(net_force, own_need)),
        tau_both=Array(**with_slips(efforts, inward)),
    )
