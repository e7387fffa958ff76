"""The problem families of lesson 08. They keep to a plane, so a motion has three parts."""

from inspect import cleandoc

import numpy as np

from cogwork.checks import Array, Number
from cogwork.figures import draw_arm
from cogwork.problems import Problem, family
from cogwork.robots import algorithms, crba, rnea
from cogwork.teaching import trees
from cogwork.teaching.arms import random_arm
from cogwork.teaching.references import NO_SLIP, with_slips

IN_PLANE = [2, 3, 4]  # where ω, vx and vy are in a spatial vector
FELT_UNIT = {"R": "kg*m**2", "P": "kg"}
FREEING = {
    "Iᴬ passed up for Iᵃ": "You have welded joint 2. A free joint gives way, so less is felt.",
    "child left out": "Link 2 gives way only along its joint. It still has to be moved otherwise.",
    "coupling added": "A joint that gives way can only make the arm feel lighter.",
}


def planar_arm(draw, gravity):
    """An arm in the XY plane, whose joints feel each other, and the position of its second."""
    arm = random_arm(draw, draw.pick("RR", "RR", "RP", "PR"), normal=2, gravity=gravity)
    if arm.joints[1] == "P":
        q2 = draw.number("q2", 150, 450, "mm")
    else:
        q2 = draw.given("q2", draw.pick(-60, -30, 30, 60, 120, 150), "°")
    robot = arm.robot()
    (M11, M12), (_, M22) = crba(robot.tree, [0, q2])
    draw.require(M12**2 / M22 > 0.04 * M11, "that freeing joint 2 matters")
    return arm, robot, q2


def felt(tree, X, made):
    """d at joints 1 and 2."""
    (s1, s2), (I1, I2) = tree.s, tree.I
    h, motion = I2 @ s2, X @ s1
    d = s2 @ h
    given_way = (h @ motion) ** 2 / d
    given_way *= made.pick({"Iᴬ passed up for Iᵃ": 0, "coupling added": -1}, 1)
    child = ("child left out" not in made) * (motion @ I2 @ motion - given_way)
    return [s1 @ I1 @ s1 + child, d]


def components(*steps):
    """Python for the x and y of a sum of steps, each a given and its direction."""
    x, y = (
        " + ".join(
            "-" * (way.sign < 0) + size.name for size, way in steps if size and way.index == index
        )
        for index in (0, 1)
    )
    return f"{x or 0}, {y or 0}".replace("+ -", "- ")


def link_step(tree, link):
    """The solution's step to a link's axis and inertia."""
    i, moves = link.number, "slides along" if link.joint == "P" else "turns about"
    return (
        f"Link {i} {moves} {link.axis.in_frame(i)}, and has its mass centre at (x, y). Write its "
        "axis and its inertia for motions (ω, vx, vy).",
        f"""
        s{i} = np.array({tree.s[i - 1, IN_PLANE].astype(int).tolist()})
        x, y = {components((link.centre, link.centre_along))}
        I_link{i} = np.array([
            [I{i} + m{i} * l{i}**2, -m{i} * y, m{i} * x],
            [-m{i} * y, m{i}, 0],
            [m{i} * x, 0, m{i}],
        ])
        """,
    )


def transform_step(link, q):
    """The solution's step to X, from frame 1 to frame 2."""
    offset = (link.offset, link.offset_along)
    if link.joint == "P":
        return (
            "The slide puts the origin of frame 2 at (x, y), and X moves the origin there.",
            f"x, y = {components(offset, (q, link.axis))}\n"
            "X = np.array([[1, 0, 0], [-y, 1, 0], [x, 0, 1]])",
        )
    angle = "q2" if link.axis.sign > 0 else "-q2"
    return (
        "X moves the origin to joint 2, which is at (x, y), and then turns the axes.",
        f"""
        x, y = {components(offset)}
        cos, sin = np.cos({angle}), np.sin({angle})
        shift = np.array([[1, 0, 0], [-y, 1, 0], [x, 0, 1]])
        X = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]]) @ shift
        """,
    )


@family("08-felt-at-root", "How heavy does the arm feel?", structural=True)
def felt_at_root(draw):
    arm, robot, q2 = planar_arm(draw, gravity=False)
    tree, second = robot.tree, arm.links[1]
    (s1, s2), (I1, I2), X = tree.s, tree.I, tree.transforms([0, q2])[1]

    def unit_force(made):
        h = (I2 @ s2)[IN_PLANE]
        if "parallel axis left out" in made and second.joint == "R":
            h[0] = second.moments[2] * second.axis.sign
        if "coupling left out" in made:
            h *= abs(s2[IN_PLANE])
        return h * made.pick({"axis's sign lost": second.axis.sign}, 1)

    def braked(made):
        motion = s1 if "transform left out" in made else X @ s1
        own, child = s1 @ I1 @ s1, motion @ I2 @ motion
        return ("= for +=" not in made) * own + ("child left out" not in made) * child

    def by_mass_matrix():
        M, rest = crba(tree, [0, q2]), [0, 0]
        # The force that a unit of acceleration takes is the momentum at a unit of speed.
        v, _, _ = algorithms.velocity_pass(tree, tree.transforms(rest), np.array([0, 1]))
        momentum = (tree.I[1] @ v[1])[IN_PLANE]
        return {"h_child": momentum, "d_braked": M[0, 0], "d_free": 1 / np.linalg.inv(M)[0, 0]}

    own_joint = {
        "parallel axis left out": "The moment of inertia is given about the mass centre, and you "
        "need it about the origin.",
        "coupling left out": "The mass centre is off the joint's axis, so the force has a part "
        "that is not along that axis.",
        "axis's sign lost": "Look at the direction in which joint 2 counts as positive.",
    }
    welded = {
        "child left out": "With the brake on, link 2 moves with link 1, and you feel them both.",
        "= for +=": "Link 1's own inertia is missing. What link 2 hands up is added to it.",
        "transform left out": trees.EITHER_WAY["transform left out"],
    }
    questions = f"""
        The arm is at rest at $q_1 = 0$ and {q2}. Gravity plays no part, and the joints have no
        friction. In the plane, write a motion as $(\\omega, v_x, v_y)$ and a force as
        $(\\tau, F_x, F_y)$, with $\\omega$ and $\\tau$ about $+Z$.

        1. `h_child`: the three signed numbers of $\\mathbf h = \\mathbf I^A\\mathbf s$ for
           joint 2, in frame 2 and SI units.
        2. `d_braked`: the inertia felt at joint 1, $\\tau_1/\\ddot q_1$, with joint 2 braked.
        3. `d_free`: the same with joint 2 free, and its motor off.
        """
    opening = (
        "A worker guides this arm by hand, by pushing on its first joint. "
        "How much lighter does it feel when the brake on the second is released?"
    )
    unit = FELT_UNIT[arm.joints[0]]
    return Problem(
        "\n\n".join([opening, arm.description, cleandoc(questions)]),
        figure=draw_arm(robot, [0, q2], labels=arm.labels),
        nudge=[
            "Write each link's inertia and axis in its own frame, and the transform between them.",
            "A braked joint hands up all of its link's inertia. A free one hands up less.",
        ],
        solution=[
            link_step(tree, second),
            ("Nothing hangs from link 2.", "h_child = I_link2 @ s2\nd_child = s2 @ h_child"),
            link_step(tree, arm.links[0]),
            transform_step(second, q2),
            (
                "A braked joint hands up the whole inertia.",
                "d_braked = s1 @ (I_link1 + X.T @ I_link2 @ X) @ s1",
            ),
            (
                "A free joint gives way along its axis.",
                "Ia = I_link2 - np.outer(h_child, h_child) / d_child\n"
                "d_free = s1 @ (I_link1 + X.T @ Ia @ X) @ s1",
            ),
        ],
        confirm=by_mass_matrix,
        h_child=Array(**with_slips(unit_force, own_joint)),
        d_braked=Number(**with_slips(braked, welded), unit=unit),
        d_free=Number(**with_slips(lambda made: felt(tree, X, made)[0], FREEING), unit=unit),
    )


@family("08-three-passes", "The three passes, by hand", "examination", structural=True)
def three_passes(draw):
    arm, robot, q2 = planar_arm(draw, gravity=True)
    qd, tau = [], []
    for link in arm.links:
        i, way, push = link.number, draw.pick(1, -1), draw.pick(1, -1)
        if link.joint == "R":
            qd.append(draw.number(f"qd{i}", 2 * way, 5 * way, "rad/s", f"\\dot q_{i}"))
            tau.append(draw.number(f"tau{i}", 3 * push, 15 * push, "N·m"))
        else:
            qd.append(draw.number(f"qd{i}", 0.5 * way, 2 * way, "m/s", f"\\dot q_{i}"))
            tau.append(draw.number(f"tau{i}", 15 * push, 80 * push, "N"))
    tree = robot.tree
    (s1, s2), (I1, I2), X = tree.s, tree.I, tree.transforms([0, q2])[1]
    v2 = X @ s1 * qd[0] + s2 * qd[1]
    c2 = trees.velocity_product(v2, s2, qd[1], NO_SLIP)
    p1, p2 = trees.bias_force(s1 * qd[0], I1, NO_SLIP), trees.bias_force(v2, I2, NO_SLIP)
    (d1, d2), h2 = felt(tree, X, NO_SLIP), I2 @ s2
    Ia = I2 - np.outer(h2, h2) / d2
    h1 = (I1 + X.T @ Ia @ X) @ s1

    def spare(made):
        kept = "bias force left out" not in made
        u2 = tau[1] - kept * s2 @ p2
        carried = made.pick({"missing c": 0 * Ia, "Iᴬ for Iᵃ in the bias": I2}, Ia) @ c2
        pa = kept * p2 + carried + ("joint effort left out" not in made) * h2 * u2 / d2
        return [tau[0] - s1 @ (kept * p1 + X.T @ pa), u2]

    u1, u2 = spare(NO_SLIP)

    def accelerations(made):
        base = trees.base_acceleration(tree, made)
        qdd1 = (u1 - h1 @ base) / d1
        parent = base + ("joint's acceleration left out" not in made) * s1 * qdd1
        return [qdd1, (u2 - h2 @ (X @ parent + ("missing c" not in made) * c2)) / d2]

    def by_mass_matrix():
        q, rest = [0, q2], [0, 0]
        M, left = crba(tree, q), tau - rnea(tree, q, qd, rest)
        # u leaves gravity out, and joint 2's leaves out c as well.
        weightless = left + rnea(tree, q, rest, rest)
        _, _, p = algorithms.velocity_pass(tree, tree.transforms(q), np.array(qd))
        return {
            "d_both": [M[0, 0] - M[0, 1] ** 2 / M[1, 1], M[1, 1]],
            "u_both": [weightless[0] - M[0, 1] / M[1, 1] * weightless[1], tau[1] - s2 @ p[1]],
            "qdd_both": np.linalg.solve(M, left),
        }

    biases = {
        "bias force left out": trees.BIAS_FORCE["bias force left out"],
        # Under a slide these two come to the same, so one hint has to be true of both.
        **dict.fromkeys(
            ["missing c", "Iᴬ for Iᵃ in the bias"],
            "Look at c in the bias that link 2 hands up. It must be there, and meet the inertia "
            "that is left once joint 2 is free.",
        ),
        "joint effort left out": "What is left of joint 2's effort accelerates link 2, and link 1 "
        "feels that. It belongs in the bias that is handed up.",
    }
    outward = {
        **{name: trees.GRAVITY[name] for name in ("sign of gravity", "gravity left out")},
        "joint's acceleration left out": "Link 2 rides on the whole of link 1's acceleration, "
        "with joint 1's part included.",
    }
    questions = f"""
        Now $q_1 = 0$ and {q2}, with {qd[0]} and {qd[1]}. The motors apply {tau[0]} and {tau[1]},
        positive along $q_1$ and $q_2$, and there is no friction. Each answer is two signed
        numbers in SI units, joint 1's first.

        1. `d_both`: each joint's $d$.
        2. `u_both`: each joint's $u = \\tau - \\mathbf s^\\top\\mathbf p^A$. Leave gravity out
           until the last pass.
        3. `qdd_both`: the joints' accelerations.
        """
    opening = "A simulator has brought an arm to this state. What accelerations will the ABA find?"
    return Problem(
        "\n\n".join([opening, arm.description, cleandoc(questions)]),
        figure=draw_arm(robot, [0, q2], labels=arm.labels),
        nudge=[
            "Go outward for v, c and p, inward for h, d and u, and outward again. The arm keeps "
            "to a plane, so three of every six numbers are zero.",
            "Link 2 hands up both an inertia and a bias force. The bias force has three terms.",
        ],
        solution=[
            *(link_step(tree, link) for link in arm.links),
            transform_step(arm.links[1], q2),
            (
                "Pass one. In the plane, v× is the matrix below, and v×* is minus its transpose. "
                "Joint 1 stands on the base, so it has no c.",
                """
                def cross(v):
                    return np.array([[0, 0, 0], [v[2], 0, -v[0]], [-v[1], v[0], 0]])

                v1 = s1 * qd1
                v2 = X @ v1 + s2 * qd2
                c2 = cross(v2) @ s2 * qd2
                p1, p2 = -cross(v1).T @ I_link1 @ v1, -cross(v2).T @ I_link2 @ v2
                """,
            ),
            (
                "Pass two. Free joint 2.",
                """
                h2 = I_link2 @ s2
                d2, u2 = s2 @ h2, tau2 - s2 @ p2
                Ia = I_link2 - np.outer(h2, h2) / d2
                pa = p2 + Ia @ c2 + h2 * u2 / d2
                """,
            ),
            (
                "Link 1 adds what it is handed to what it has of its own.",
                """
                h1 = (I_link1 + X.T @ Ia @ X) @ s1
                d1, u1 = s1 @ h1, tau1 - s1 @ (p1 + X.T @ pa)
                d_both, u_both = [d1, d2], [u1, u2]
                """,
            ),
            (
                "Pass three starts from a base that accelerates against gravity.",
                f"""
                a_base = -np.array([0, {components((arm.g, arm.down))}])
                qdd1 = (u1 - h1 @ a_base) / d1
                a_prime = X @ (a_base + s1 * qdd1) + c2
                qdd_both = [qdd1, (u2 - h2 @ a_prime) / d2]
                """,
            ),
        ],
        confirm=by_mass_matrix,
        d_both=Array(**with_slips(lambda made: felt(tree, X, made), FREEING)),
        u_both=Array(**with_slips(spare, biases)),
        qdd_both=Array(**with_slips(accelerations, outward | trees.MISSING_C)),
    )
