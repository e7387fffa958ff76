"""The exercises of lesson 07: right answers, known mistakes and hints.

Each reference takes a `slip`: the name of a known mistake, which it then makes.
"""

import zlib
from dataclasses import replace
from functools import partial

import numpy as np

from cogwork.checks import Array, Exercise, Function, Mistake, Number
from cogwork.robots import Tree, algorithms, crba, random_tree, rnea, spatial
from cogwork.robots.spatial import cross_force, cross_motion


def slips(reference, hints):
    return [Mistake(name, partial(reference, slip=name), hint) for name, hint in hints.items()]


def draw(rng, *shape):
    """Numbers of either sign, clear of zero."""
    return (rng.uniform(0.3, 2, shape) * rng.choice([-1, 1], shape)).round(2)


SWAPPED = "Both halves are right, but the angular half comes first."

wheel = Exercise(
    "07-wheel",
    nudge=[
        "Rolling fixes the size of ω, and the right-hand rule its sign. Then step from the hub, "
        "whose velocity you know, to the origin.",
        "The point on the road is at rest, so the size of ω is the hub's speed over the radius. "
        "Then v_O is the hub's velocity plus ω × r, where r leads from the hub to the origin.",
        "Try your method on the first wheel, whose hub is at (1, 0.5, 0) and moves at 2 m/s. "
        "There ω × r should be (−2, 4, 0), which makes v_O = (0, 4, 0).",
    ],
    remark="No part of the real wheel is that fast. The sheet is, because it reaches further.",
    v_wheel=Array(
        [0, 0, -20, 16, -14, 0],
        mistakes=[
            Mistake(
                "centre's velocity for origin's",
                [0, 0, -20, 6, 0, 0],
                "This is the hub's velocity. Extend the wheel until it covers the origin: how "
                "does that point of it move?",
            ),
            Mistake(
                "lever arm reversed",
                [0, 0, -20, -4, 14, 0],
                "The step goes from the hub to the origin, which is minus the hub's position.",
            ),
            Mistake(
                "lost sign",
                [0, 0, 20, -4, 14, 0],
                "A wheel that rolls to the right turns clockwise. Which way along z is that?",
            ),
            Mistake(
                "hub held still",
                [0, 0, -20, 10, -14, 0],
                "This wheel spins on the spot. The hub's own velocity is shared by every point.",
            ),
            Mistake("halves swapped", [16, -14, 0, 0, 0, -20], SWAPPED),
        ],
    ),
)

HAND, PUSH = np.array([0.25, 0, 0.04]), np.array([30, -80, 20])
MOMENT = np.cross(HAND, PUSH)

spanner = Exercise(
    "07-spanner",
    nudge=[
        "`np.cross` gives the moment. For the power, write the spanner's motion as six numbers "
        "too, and pair them off.",
        "The moment is r × F, and comes first in the six. The bolt is at the origin, so its "
        "velocity is the spanner's v_O. You never need the velocity of the hand.",
        "A force of (0, −10, 0) N at (0.2, 0, 0.1) m has the moment (1, 0, −2) N·m. On this "
        "moving spanner it would deliver 4 W.",
    ],
    remark="The moments about x and y only try to bend the bolt, and do no work.",
    f_hand=Array(
        [*MOMENT, *PUSH],
        mistakes=[
            Mistake(
                "lever arm reversed",
                [*-MOMENT, *PUSH],
                "Your moment points the wrong way. In a cross product the order matters, and the "
                "lever arm comes first.",
            ),
            Mistake("halves swapped", [*PUSH, *MOMENT], SWAPPED),
            Mistake(
                "moment left out",
                [0, 0, 0, *PUSH],
                "This force acts along a line through the origin, and could not turn the bolt.",
            ),
            Mistake(
                "useful moment only",
                [0, 0, MOMENT[2], *PUSH],
                "This is the moment that turns the bolt. The hand also has moments about x and y.",
            ),
        ],
    ),
    P_hand=Number(
        -2 * MOMENT[2] + 0.1 * PUSH[0],
        "W",
        mistakes=[
            Mistake(
                "linear half left out",
                -2 * MOMENT[2],
                "This is the moment's power. The bolt moves too, so the force also does work.",
            ),
            Mistake(
                "lost sign",
                2 * MOMENT[2] + 0.1 * PUSH[0],
                "The hand turns the spanner the way it is going, so that term must be positive.",
            ),
            Mistake(
                "halves swapped",
                -2 * PUSH[2] + 0.1 * MOMENT[0],
                "Moment goes with angular velocity, and force with linear velocity.",
            ),
        ],
    ),
)


def change_frame(R, r, v, f, slip=None):
    E = {"transposed transform": R, "axes not turned": np.eye(3)}.get(slip, R.T)
    r = {"lever arm reversed": -r, "origin not moved": 0 * r, "turned before moving": R @ r}.get(
        slip, r
    )
    step = -r if slip == "velocity's step reversed" else r
    v_B = np.r_[E @ v[:3], E @ (v[3:] + np.cross(v[:3], step))]
    if slip == "X for X*":
        return v_B, np.r_[E @ f[:3], E @ (f[3:] + np.cross(f[:3], r))]
    arm = r if slip == "moment's arm reversed" else -r
    return v_B, np.r_[E @ (f[:3] + np.cross(arm, f[3:])), E @ f[3:]]


frames = Exercise(
    "07-change-frame",
    nudge=[
        "In each vector, one half is the same at every point. Correct the other with a cross "
        "product, still in A's axes. Then turn all four halves.",
        "ω and F are the halves that stay. For the linear velocity, take the step r through the "
        "body, as on the wheel. For the moment, stand at B's origin: F acts at A's origin, so "
        "what is its lever arm from where you stand?",
        "Let `r = np.array([1, 0, 0])`, `v = np.array([0, 0, 2, 0, 0, 0])` and "
        "`f = np.array([0, 0, 0, 0, 3, 0])`. Then `change_frame(np.eye(3), r, v, f)` should "
        "return (0, 0, 2, 0, 2, 0) and (0, 0, −3, 0, 3, 0). With the quarter turn "
        "`spatial.roll_pitch_yaw(0, 0, np.pi / 2)` for R, they become (0, 0, 2, 2, 0, 0) and "
        "(0, 0, −3, 3, 0, 0).",
    ],
    remark="Try `v @ f` before and after: the power has not changed.",
    change_frame=Function(
        change_frame,
        inputs=lambda rng: (
            spatial.roll_pitch_yaw(*draw(rng, 3)),
            draw(rng, 3),
            draw(rng, 6),
            draw(rng, 6),
        ),
        returns=["v_B", "f_B"],
        forbid=[spatial.transform, spatial.force_transform],
        mistakes=slips(
            change_frame,
            {
                "transposed transform": "`R` takes components from B's axes to A's. You are going "
                "the other way.",
                "axes not turned": "The origin has moved, but the components are still along A's "
                "axes.",
                "lever arm reversed": "You stepped from B to A. `r` leads from A's origin to B's.",
                "velocity's step reversed": "Your force is right. For the velocity, recall the "
                "wheel: in the cross product, does ω or the step come first?",
                "origin not moved": "You never use `r`. A turning body has another velocity at "
                "another point.",
                "turned before moving": "`r` is in A's axes, and you cross it with a vector in "
                "B's. Move the origin first.",
                "X for X*": "You treat the force like a motion. A push is the same wherever you "
                "report it: the moment is what changes.",
                "moment's arm reversed": "A lever arm runs from the new origin to the place where "
                "the force acts, here A's origin. Is that `r`?",
            },
        ),
    ),
)


def momentum(m, r_c, I_c, v, slip=None):
    step = {"origin's velocity for centre's": 0 * r_c, "lever arm reversed": -r_c}.get(slip, r_c)
    linear = m * (v[3:] + np.cross(v[:3], step))
    arm = {"moment left out": 0 * r_c, "moment's arm reversed": -r_c}.get(slip, r_c)
    angular = (slip != "spin left out") * I_c @ v[:3] + np.cross(arm, linear)
    return np.r_[linear, angular] if slip == "halves swapped" else np.r_[angular, linear]


def tensor(rng):
    products = draw(rng, 3, 3) / 100
    return np.diag(rng.uniform(0.3, 0.5, 3).round(2)) + products + products.T


spatial_momentum = Exercise(
    "07-momentum",
    nudge=[
        "Use the wheel's rule to get from the origin to the mass centre, and the spanner's rule "
        "to get back.",
        "Do the linear half first: `v[3:]` is the velocity at the origin, so step by `r_c` to "
        "find v_c. Then treat m v_c as a push that acts at `r_c`. The angular half has two parts: "
        "that push's moment, and the spin.",
        "`momentum(2, np.array([3, 0, 0]), np.eye(3), np.array([0, 0, 1, 0, 1, 0]))` should "
        "return (0, 0, 25, 0, 8, 0). The centre moves at 4 m/s, and of the 25 only 1 is spin.",
    ],
    remark="Out to the mass centre as a motion, back to the origin as a force.",
    momentum=Function(
        momentum,
        inputs=lambda rng: (round(rng.uniform(2, 5), 1), draw(rng, 3), tensor(rng), draw(rng, 6)),
        forbid=[spatial.inertia],
        also=[lambda m, r_c, I_c, v: spatial.inertia(m, r_c, I_c) @ v],
        mistakes=slips(
            momentum,
            {
                "origin's velocity for centre's": "`v[3:]` belongs to the point at the origin. "
                "Linear momentum needs the velocity of the mass centre.",
                "lever arm reversed": "The step from the origin to the mass centre adds ω × r, in "
                "that order.",
                "moment left out": "Your angular momentum is about the mass centre. About the "
                "origin, the linear momentum has a moment too.",
                "moment's arm reversed": "As for the spanner, the lever arm comes first in the "
                "cross product.",
                "spin left out": "You never use `I_c`. The body also spins about its mass centre.",
                "halves swapped": SWAPPED,
            },
        ),
    ),
)

MOTION_CROSS = "Momentum is a force vector, so it needs `cross_force`, not `cross_motion`."


def force_rate(v, f, slip=None):
    if slip == "× for ×*":
        return cross_motion(v) @ f
    turning = np.cross(v[:3], f[:3]) * (slip != "moment not turned")
    sliding = np.cross(v[3:], f[3:]) * {"sliding left out": 0, "lever arm reversed": -1}.get(
        slip, 1
    )
    rate = np.r_[turning + sliding, np.cross(v[:3], f[3:])]
    return -rate if slip == "lost sign" else rate


carried_force = Exercise(
    "07-carried-force",
    nudge=[
        "Take the two pictures in turn. Turning acts on both halves. After sliding for a time dt, "
        "the force acts at the point v_O dt: what moment has it gained?",
        "Turning changes each half at the rate ω × that half, just as for a motion. Sliding "
        "leaves the push F as it is, so only one half gains a term. Find it by the spanner's "
        "rule, with v_O dt for the lever arm, and divide by dt.",
        "Let `f = np.array([1, 0, 0, 0, 5, 0])`. Turning alone, "
        "`force_rate(np.array([0, 0, 2, 0, 0, 0]), f)`, should give (0, 2, 0, −10, 0, 0). Sliding "
        "alone, with the velocity (0, 0, 0, 3, 0, 0), should give (0, 0, 15, 0, 0, 0).",
    ],
    remark="Three cross products again, but the extra one has moved to the top.",
    force_rate=Function(
        force_rate,
        inputs=lambda rng: (draw(rng, 6), draw(rng, 6)),
        forbid=[cross_force],
        also=[lambda v, f: -cross_motion(v).T @ f],
        mistakes=slips(
            force_rate,
            {
                "× for ×*": "This is the rule for a motion. Sliding a force sideways leaves the "
                "push as it is, and changes its moment.",
                "moment not turned": "The moment is an arrow too, and turns with the body.",
                "sliding left out": "You turn both halves, but the force's line also moves away "
                "from the origin, and gains a lever arm.",
                "lever arm reversed": "The sliding term has the wrong sign. The new lever arm, "
                "v_O dt, comes first in the moment.",
                "lost sign": "Every term is reversed. The body's velocity comes first in each "
                "cross product.",
            },
        ),
    ),
)

OUTWARD = {
    "transposed transform": "`X[i]` already takes a motion from the parent to the child. It "
    "needs no transpose.",
    "transform left out": "The parent's motion is in the parent's frame. Bring it into the "
    "child's before you add to it.",
    "chain for tree": "This works for a chain. In a tree, body i hangs from "
    "`tree.parent[i]`, which need not be i − 1.",
}
GRAVITY = {
    "sign of gravity": "Your robot's weight pulls it upwards. To mimic gravity, the base must "
    "accelerate against it.",
    "gravity left out": "Your robot is weightless. The base has to start with an acceleration.",
}
BODY_FORCE = {
    "× for ×*": MOTION_CROSS,
    "bias force left out": "I a is not the whole force. A moving body carries its momentum "
    "along, and that takes a force too.",
}
INWARD = {
    "= for += at a branch": "Where a body has two children, one child's force overwrites the "
    "other's. Add each to what is there.",
    "= for +=": "A child's force replaces its parent's. Add it to what is there.",
    "child left out": "Each of your joints moves only its own body. It must also supply what "
    "that body passes on to its children.",
    "transposed transform": "`X[i]` takes motions outward. What takes forces inward?",
    "reaction for action": "The parent pushes the child with f, so its own joint must supply "
    "that much more, not less.",
    "last body for base": "The force meant for the base lands in row −1, which is the last "
    "body. A body on the base has no parent to add to.",
    "inward pass run outward": "You pass a body's force to its parent before its own children "
    "have added theirs. Start from the last body.",
}
MISSING_C = "A joint's axis is carried by a moving body, which adds the acceleration c."


def inherited(tree, X, motions, i, slip):
    """The parent's motion in the frame of body i. The last row of `motions` is the base's."""
    parent = i - 1 if slip == "chain for tree" else tree.parent[i]
    across = {"transposed transform": X[i].T, "transform left out": np.eye(6)}.get(slip, X[i])
    return across @ motions[parent]


def velocities(tree, X, qd, slip=None):
    v = np.zeros((len(tree) + 1, 6))
    for i in range(len(tree)):
        v[i] = tree.s[i] * qd[i]
        if slip == "joint in parent's frame":
            v[i] = X[i] @ v[i]
        if slip != "parent's motion left out":
            v[i] += inherited(tree, X, v, i, slip)
    return v[:-1]


def accelerations(tree, X, v, qd, qdd, slip=None):
    cross = cross_force if slip == "×* for ×" else cross_motion
    rates = np.ones(len(tree)) if slip == "joint speed left out" else qd
    c = np.array([cross(v[i]) @ tree.s[i] * rates[i] for i in range(len(tree))])
    c *= -1 if slip == "cross product reversed" else 1
    a = np.zeros((len(tree) + 1, 6))
    a[-1] = tree.a_gravity * {"sign of gravity": 1, "gravity left out": 0}.get(slip, -1)
    for i in range(len(tree)):
        a[i] = inherited(tree, X, a, i, slip) + tree.s[i] * qdd[i] + (slip != "missing c") * c[i]
        if slip == "base not transformed" and tree.parent[i] < 0:
            a[i] += a[-1] - X[i] @ a[-1]
    return c, a[:-1]


def efforts(tree, X, v, a, slip=None):
    cross = cross_motion if slip == "× for ×*" else cross_force
    bias = np.array([cross(v[i]) @ tree.I[i] @ v[i] for i in range(len(tree))])
    f_net = np.matmul(tree.I, a[:, :, None])[:, :, 0] + (slip != "bias force left out") * bias
    f = f_net.copy()
    for i in range(len(tree))[:: 1 if slip == "inward pass run outward" else -1]:
        parent = i - 1 if slip == "chain for tree" else tree.parent[i]
        if (parent < 0 and slip != "last body for base") or slip == "child left out":
            continue
        passed = (X[i] if slip == "transposed transform" else X[i].T) @ f[i]
        kept = {"= for += at a branch": f_net[parent], "= for +=": 0}.get(slip, f[parent])
        f[parent] = kept + (-passed if slip == "reaction for action" else passed)
    return f if slip == "net forces overwritten" else f_net, (tree.s * f).sum(axis=1)


def inverse_dynamics(tree, q, qd, qdd, slip=None):
    X = tree.transforms(q)
    outward = None if slip == "transposed transform" else slip
    v = velocities(tree, X, qd, outward)
    _, a = accelerations(tree, X, v, qd, qdd, outward)
    return efforts(tree, X, v, a, slip)[1]


def two_roots(rng):
    """A small tree with two bodies on the base, under a gravity of its own."""
    first, second, third = random_tree(rng, 3, branched=False).bodies
    return Tree([first, replace(second, parent=""), third], gravity=4 * draw(rng, 3))


def motion(rng, tree):
    """Every quantity of one motion of the tree, by name."""
    q, qd, qdd = draw(rng, 3, len(tree))
    X = tree.transforms(q)
    v = velocities(tree, X, qd)
    _, a = accelerations(tree, X, v, qd, qdd)
    return {"tree": tree, "q": q, "qd": qd, "qdd": qdd, "X": X, "v": v, "a": a}


def tried_on(function, names):
    """These quantities, from three spatial, branched trees and then one with two roots."""

    def cases(unseen):
        rng = np.random.default_rng([zlib.crc32(function.encode()), unseen])
        motions = [motion(rng, random_tree(rng, 4)) for _ in range(3)]
        motions.append(motion(rng, two_roots(rng)))
        return [tuple(known[name] for name in names.split()) for known in motions]

    return {"inputs": cases(unseen=False), "unseen": cases(unseen=True)}


outward_velocities = Exercise(
    "07-velocities",
    nudge=[
        "Start with `np.zeros((len(tree), 6))` and fill the rows in order. A body whose parent is "
        "−1 inherits nothing.",
        "Loop with `for i, parent in enumerate(tree.parent)`: a parent's row is always ready "
        "before its children need it. `X[i] @` brings that row into body i's frame. The joint's "
        "share, s q̇, is in that frame already.",
        "Stand the link upright, with `X = arm.transforms([0, np.pi / 2])`. Then "
        "`velocities(arm, X, np.array([2, 3]))` should have the rows (0, 0, 0, 0, 0, 2) and "
        "(0, 3, 0, −2, 0, 0). The link's own x now points backwards, hence the −2.",
    ],
    remark="One line in a loop, for any tree and any joints.",
    velocities=Function(
        velocities,
        **tried_on("velocities", "tree X qd"),
        absolute=1e-9,
        forbid=[algorithms],
        also=[lambda tree, X, qd: algorithms.velocity_pass(tree, X, qd)[0]],
        mistakes=slips(
            velocities,
            OUTWARD
            | {
                "parent's motion left out": "This is each body's velocity relative to its parent. "
                "The parent is moving too.",
                "joint in parent's frame": "`tree.s[i]` is in the frame of body i already. Only "
                "the parent's velocity needs the transform.",
            },
        ),
    ),
)

outward_accelerations = Exercise(
    "07-accelerations",
    nudge=[
        "The loop has the shape of the last one. The product rule on s q̇ gives two terms, and "
        "the base now has something to hand on.",
        "The joint's share s q̇ is a motion, and body i carries it, so c is its rate of change by "
        'the rule of "Carried along". Which of the two cross products is for motions? For the '
        "base, ask which way a lift must accelerate to make you feel your weight.",
        "Let `X = arm.transforms([0, np.pi / 2])`, `qd = np.array([2, 3])` and "
        "`v = velocities(arm, X, qd)`. Then `accelerations(arm, X, v, qd, np.array([1, 4]))` "
        "should give `c[1]` = (0, 0, 0, 0, 0, −6), `a[0]` = (0, 0, 0, 9.81, 0, 1) and `a[1]` = "
        "(0, 4, 0, −1, 0, 3.81).",
    ],
    remark="Every Coriolis and centrifugal acceleration in the robot comes from that one c.",
    accelerations=Function(
        accelerations,
        **tried_on("accelerations", "tree X v qd qdd"),
        returns=["c", "a"],
        absolute=1e-9,
        forbid=[algorithms],
        mistakes=slips(
            accelerations,
            OUTWARD
            | GRAVITY
            | {
                "missing c": "Your c is right, but it never reaches a. " + MISSING_C,
                "joint speed left out": "Your c is the rate of change of the axis alone. What "
                "the body carries is the joint's whole share of the velocity.",
                "×* for ×": "A joint's axis is a motion vector, so it needs `cross_motion`.",
                "cross product reversed": "c has the wrong sign. The carrier's velocity comes "
                "first, and what it carries second.",
                "base not transformed": "The base's acceleration is in the base's frame. It "
                "needs `X[i]` like any other parent's.",
            },
        ),
    ),
)

inward_forces = Exercise(
    "07-efforts",
    nudge=[
        "Copy the net forces, and run through the bodies from last to first. By the time you "
        "reach a body, all its children have added their forces to it.",
        "Use two loops. The first fills `f_net` from the boxed law of Newton and Euler. The "
        "second, over `reversed(range(len(tree)))`, reads off τ and adds the body's whole force "
        "to its parent's, unless that is the base: `X[i]` takes motion out, so what brings force "
        "back?",
        "Let `X = arm.transforms([0, np.pi / 2])`, "
        "`v = np.array([[0, 0, 0, 0, 0, 2], [0, 3, 0, -2, 0, 0]])` and "
        "`a = np.array([[0, 0, 0, 0, 0, 1], [0, 4, 0, -1, 0, -6]])`. Then `efforts(arm, X, v, a)` "
        "should give `f_net[1]` = (0, 0.68, 0, 1.2, 0, −7.2) and `tau` = (1.8, 0.68). Of the 1.8 "
        "N, 3 are for the carriage and −1.2 for the link.",
    ],
    remark="The five other components of each joint's force are what its bearings carry.",
    efforts=Function(
        efforts,
        **tried_on("efforts", "tree X v a"),
        returns=["f_net", "tau"],
        absolute=1e-9,
        forbid=[algorithms],
        mistakes=slips(
            efforts,
            BODY_FORCE
            | INWARD
            | {
                "chain for tree": OUTWARD["chain for tree"],
                "net forces overwritten": "Your efforts are right, but the inward pass has "
                "changed `f_net`. Let it work on `f_net.copy()`.",
            },
        ),
    ),
)


def arm_efforts(g=9.81, centrifugal=1):
    """Lesson 06's closed form, at the exercise's state."""
    m1, m2, l2, Iyy2, q2, qd2, qdd1, qdd2 = 3, 2, 0.4, 0.05, 0.6, 3, 1.5, -2
    M12 = -m2 * l2 * np.sin(q2)
    return [
        (m1 + m2) * qdd1 + M12 * qdd2 - centrifugal * m2 * l2 * np.cos(q2) * qd2**2,
        M12 * qdd1 + (Iyy2 + m2 * l2**2) * qdd2 + m2 * g * l2 * np.cos(q2),
    ]


whole_algorithm = Exercise(
    "07-rnea",
    nudge=[
        "Get X from `tree.transforms(q)`. Then each step supplies what the next one needs: "
        "velocities, accelerations, efforts.",
        "Two of your steps return a pair, so unpack them: you need only a from `accelerations`, "
        "and only τ from `efforts`. Gravity is in a already, so add nothing for it. For "
        "`tau_arm`, call your function on `arm` with the three given vectors.",
        "With `rest = np.zeros(2)`, `inverse_dynamics(arm, rest, rest, rest)` should return "
        "(0, 7.848): the hinge holds up the level link. Give it the speeds (0, 3) instead, and "
        "the slide's entry should become −7.2.",
    ],
    remark="You have written the recursive Newton–Euler algorithm.",
    inverse_dynamics=Function(
        inverse_dynamics,
        **tried_on("inverse_dynamics", "tree q qd qdd"),
        absolute=1e-9,
        forbid=[algorithms],
        also=[rnea],
        mistakes=slips(
            inverse_dynamics,
            GRAVITY
            | BODY_FORCE
            | INWARD
            | {
                "missing c": MISSING_C,
                "chain for tree": OUTWARD["chain for tree"],
            },
        ),
    ),
    tau_arm=Array(
        arm_efforts(),
        mistakes=[
            Mistake("sign of gravity", arm_efforts(g=-9.81), GRAVITY["sign of gravity"]),
            Mistake(
                "gravity left out",
                arm_efforts(g=0),
                "The hinge must also hold the link up. In `arm`, gravity is along −x.",
            ),
            Mistake(
                "velocity terms left out",
                arm_efforts(centrifugal=0),
                "The swinging link pulls on the slide. Did you pass in the velocities?",
            ),
        ],
    ),
)


def mass_and_bias(tree, q, qd, slip=None):
    rest = np.zeros(len(tree))
    C, tau_g = rnea(tree, q, qd, rest), rnea(tree, q, rest, rest)
    left_in = {"bias left in M": C, "gravity left in M": tau_g, "V left in M": C - tau_g}
    left_in["V taken from M"] = tau_g - C
    if slip == "bias taken at rest":
        return crba(tree, q) + (C - tau_g)[:, None], tau_g
    M = crba(tree, q) + left_in.get(slip, rest)[:, None]
    return M, {"gravity left out": C - tau_g, "velocity terms left out": tau_g}.get(slip, C)


def in_rows(tree, q, qd, slip):
    """The same slip, by someone who stacks the columns of the symmetric M as rows."""
    M, C = mass_and_bias(tree, q, qd, slip)
    return M.T, C


SPOILT_COLUMNS = {
    "bias left in M": "Each of your columns holds C as well. A unit acceleration needs a column "
    "of M on top of the bias.",
    "gravity left in M": "Stopping the robot removes V, but its weight is still in every column.",
    "V left in M": "You took the weight out of each column, but not the velocity terms.",
    "bias taken at rest": "Your C belongs to a robot at rest, so V ends up in the columns of M. "
    "Which argument should be zero, and which should stay?",
    "V taken from M": "You take the moving robot's bias from the efforts of a robot at rest. "
    "Use the same velocities in both calls.",
}

equation_of_motion = Exercise(
    "07-mass-and-bias",
    nudge=[
        "τ = M q̈ + C, and you may choose q̈. Which choice leaves only C? Which adds just one "
        "column of M to it?",
        "With q̈ = 0, the box returns C. With a 1 for joint j and 0 for the rest, which is row j "
        "of `np.eye(len(tree))`, M q̈ is column j of M. The box returns more than that column, "
        "though: what must you take off?",
        "`mass_and_bias(arm, np.array([0, np.pi / 2]), np.array([0, 3]))` should give M the rows "
        "(5, −0.8) and (−0.8, 0.37), and C = (0, 0). With the link level, at q = (0, 0), M should "
        "be diagonal and C = (−7.2, 7.848).",
    ],
    remark="One call for C and one for each column: the whole equation of motion.",
    mass_and_bias=Function(
        mass_and_bias,
        **tried_on("mass_and_bias", "tree q qd"),
        returns=["M", "C"],
        absolute=1e-9,
        forbid=[crba],
        mistakes=[
            *slips(mass_and_bias, SPOILT_COLUMNS),
            *slips(in_rows, SPOILT_COLUMNS),
            *slips(
                mass_and_bias,
                {
                    "gravity left out": "This is V alone. The bias C includes gravity's efforts.",
                    "velocity terms left out": "This is gravity's share alone. C depends on "
                    "the velocities too.",
                },
            ),
        ],
    ),
)
