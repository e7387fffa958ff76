"""The exercises of lesson 07: right answers, known mistakes and hints."""

import zlib
from dataclasses import replace

import numpy as np

from cogwork.checks import Array, Exercise, Function, Ladder, Number, Rung
from cogwork.robots import Tree, algorithms, crba, random_tree, rnea, spatial
from cogwork.robots.spatial import cross_force, cross_motion
from cogwork.teaching import trees
from cogwork.teaching.references import NO_SLIP, function_with_slips, with_slips


def draw(rng, *shape):
    """Numbers of either sign, clear of zero."""
    return (rng.uniform(0.3, 2, shape) * rng.choice([-1, 1], shape)).round(2)


SWAPPED = "The angular half comes first."


def halves(angular, linear, made):
    return np.r_[linear, angular] if "halves swapped" in made else np.r_[angular, linear]


def wheel_velocity(made):
    omega = [0, 0, made.pick({"lost sign": 20}, -20)]
    way = made.pick({"lever arm reversed": -1, "centre's velocity for origin's": 0}, 1)
    hub = [made.pick({"hub held still": 0}, 6), 0, 0]
    return halves(omega, hub + way * np.cross(omega, [0.7, 0.5, 0]), made)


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
        **with_slips(
            wheel_velocity,
            {
                "centre's velocity for origin's": "This is the hub's velocity. Extend the wheel "
                "until it covers the origin: how does that point of it move?",
                "lever arm reversed": "The step goes from the hub to the origin, which is minus "
                "the hub's position.",
                "lost sign": "A wheel that rolls to the right turns clockwise. Which way along z "
                "is that?",
                "hub held still": "This wheel spins on the spot. The hub's own velocity is shared "
                "by every point.",
                "halves swapped": SWAPPED,
            },
        ),
    ),
)

HAND, PUSH = np.array([0.25, 0, 0.04]), np.array([30, -80, 20])
MOMENT = np.cross(HAND, PUSH)


def hand_force(made):
    moment = MOMENT * made.pick({"lever arm reversed": -1, "moment left out": 0}, 1)
    return halves(moment * made.pick({"useful moment only": [0, 0, 1]}, 1), PUSH, made)


def hand_power(made):
    turning, sliding = (PUSH, MOMENT) if "halves swapped" in made else (MOMENT, PUSH)
    speed = made.pick({"linear half left out": 0}, 0.1)
    return made.pick({"lost sign": 2}, -2) * turning[2] + speed * sliding[0]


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
        **with_slips(
            hand_force,
            {
                "lever arm reversed": "Your moment points the wrong way. In a cross product the "
                "order matters, and the lever arm comes first.",
                "halves swapped": SWAPPED,
                "moment left out": "This force acts along a line through the origin, and could not "
                "turn the bolt.",
                "useful moment only": "This is the moment that turns the bolt. The hand also has "
                "moments about x and y.",
            },
        ),
    ),
    P_hand=Number(
        **with_slips(
            hand_power,
            {
                "linear half left out": "This is the moment's power. The bolt moves too, so the "
                "force also does work.",
                "lost sign": "The hand turns the spanner the way it is going, so that term must be "
                "positive.",
                "halves swapped": "Moment goes with angular velocity, and force with linear "
                "velocity.",
            },
        ),
        unit="W",
    ),
)


def change_frame(R, r, v, f, made=NO_SLIP):
    E = made.pick({"transposed transform": R, "axes not turned": np.eye(3)}, R.T)
    r = made.pick({"lever arm reversed": -r, "origin not moved": 0 * r}, r)
    r = E.T @ r if "turned before moving" in made else r
    step = -r if "velocity's step reversed" in made else r
    v_B = np.r_[E @ v[:3], E @ (v[3:] + np.cross(v[:3], step))]
    if "X for X*" in made:
        return v_B, np.r_[E @ f[:3], E @ (f[3:] + np.cross(f[:3], r))]
    arm = made.pick({"moment's arm reversed": r, "moment not moved": 0 * r}, -r)
    return v_B, np.r_[E @ (f[:3] + np.cross(arm, f[3:])), E @ f[3:]]


SIXES = "np.arange(1.0, 7), np.array([2.0, 0, 1, 0, 3, 1])"
QUARTER_TURN = "np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])"
FRAMES = [
    Rung("two frames that coincide", f"np.eye(3), np.zeros(3), {SIXES}"),
    Rung("turned axes", f"{QUARTER_TURN}, np.zeros(3), {SIXES}"),
    Rung("a moved origin", f"np.eye(3), np.array([1.0, 0, 0]), {SIXES}"),
    Rung("a turn and a move at once", f"{QUARTER_TURN}, np.array([1.0, 0, 0]), {SIXES}"),
]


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
        **function_with_slips(
            change_frame,
            {
                "transposed transform": "`R` takes components from B's axes to A's. You are going "
                "the other way.",
                "axes not turned": "The origin has moved, but the components are still along A's "
                "axes.",
                "lever arm reversed": "You stepped from B to A. `r` leads from A's origin to B's.",
                "velocity's step reversed": "For the velocity, recall the "
                "wheel: in the cross product, does ω or the step come first?",
                "origin not moved": "Your velocity takes no account of `r`. A turning body has "
                "another velocity at another point.",
                "turned before moving": "`r` is in A's axes, and you cross it with a vector in "
                "B's. Move the origin first.",
                "X for X*": "You treat the force like a motion. A push is the same wherever you "
                "report it: the moment is what changes.",
                "moment's arm reversed": "A lever arm runs from the new origin to the place where "
                "the force acts, here A's origin. Is that `r`?",
                "moment not moved": "Your moment is still about A's "
                "origin. About another point, the push adds a moment of its own.",
            },
        ),
        inputs=Ladder(
            lambda rng: (
                spatial.roll_pitch_yaw(*draw(rng, 3)),
                draw(rng, 3),
                draw(rng, 6),
                draw(rng, 6),
            ),
            FRAMES,
        ),
        returns=["v_B", "f_B"],
        forbid=[spatial.transform, spatial.force_transform],
    ),
)


def momentum(m, r_c, I_c, v, made=NO_SLIP):
    step = r_c * made.pick({"origin's velocity for centre's": 0, "lever arm reversed": -1}, 1)
    v_c = v[3:] + np.cross(v[:3], step)
    arm = r_c * made.pick({"moment left out": 0, "moment's arm reversed": -1}, 1)
    carried = made.pick(
        {"mass left out of the moment": v_c, "moment of origin's velocity": m * v[3:]}, m * v_c
    )
    return halves(
        ("spin left out" not in made) * I_c @ v[:3] + np.cross(arm, carried), m * v_c, made
    )


SLIDING, SPINNING = "np.array([0.0, 0, 0, 0, 3, 0])", "np.array([0.0, 0, 1, 0, 3, 0])"
MOMENTA = [
    Rung("a centred body that slides", f"2.0, np.zeros(3), np.eye(3), {SLIDING}"),
    Rung("spin", f"2.0, np.zeros(3), np.diag([3.0, 4, 5]), {SPINNING}"),
    Rung("an offset centre", f"2.0, np.array([2.0, 0, 0]), np.eye(3), {SLIDING}"),
    Rung("spin and an offset at once", f"2.0, np.array([2.0, 0, 0]), np.eye(3), {SPINNING}"),
]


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
        **function_with_slips(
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
                "mass left out of the moment": "You take the moment of a velocity. It is the "
                "linear momentum that has a moment about the origin.",
                "moment of origin's velocity": "The moment is that of the whole linear momentum, "
                "which goes with the mass centre's velocity, and not with `v[3:]`.",
            },
        ),
        inputs=Ladder(
            lambda rng: (round(rng.uniform(2, 5), 1), draw(rng, 3), tensor(rng), draw(rng, 6)),
            MOMENTA,
        ),
        forbid=[spatial.inertia],
        also=[lambda m, r_c, I_c, v: spatial.inertia(m, r_c, I_c) @ v],
    ),
)


def force_rate(v, f, made=NO_SLIP):
    sign = -1 if "lost sign" in made else 1
    if "× for ×*" in made:
        return sign * cross_motion(v) @ f
    turning = np.cross(v[:3], f[:3]) * ("moment not turned" not in made)
    sliding = np.cross(v[3:], f[3:]) * made.pick(
        {"sliding left out": 0, "lever arm reversed": -1}, 1
    )
    push = np.cross(v[:3], f[3:]) * ("push not turned" not in made)
    return sign * halves(turning + sliding, push, made)


TURNING = "np.array([0.0, 0, 2, 0, 0, 0])"
CARRIED = [
    Rung("a moment that is turned", f"{TURNING}, np.array([1.0, 0, 0, 0, 0, 0])"),
    Rung("a push that is turned", f"{TURNING}, np.array([0.0, 0, 0, 5, 0, 0])"),
    Rung("a moment that slides", f"{SLIDING}, np.array([1.0, 0, 0, 0, 0, 0])"),
    Rung("a push that slides", f"{SLIDING}, np.array([0.0, 0, 0, 5, 0, 0])"),
]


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
        **function_with_slips(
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
                "push not turned": "The push is an arrow too, and turns with the body.",
                "halves swapped": SWAPPED,
            },
        ),
        inputs=Ladder(lambda rng: (draw(rng, 6), draw(rng, 6)), CARRIED),
        forbid=[cross_force],
        also=[lambda v, f: -cross_motion(v).T @ f],
    ),
)


FORCES_INWARD = {
    **trees.INWARD,
    "child left out": "Each of your joints moves only its own body. It must also supply what "
    "that body passes on to its children, so read τ once they have been added in.",
    "last body for base": "The force meant for the base lands in row −1, which is the last "
    "body. A body on the base has no parent to add to.",
}


def velocities(tree, X, qd, made=NO_SLIP):
    v = np.zeros((len(tree) + 1, 6))
    for i in trees.outward(len(tree), made):
        joint = tree.s[i] * (1 if "axis for joint's velocity" in made else qd[i])
        joint = X[i] @ joint if "joint in parent's frame" in made else joint
        v[i] = trees.inherited(tree, X, v, i, made) + joint
    return v[:-1]


def accelerations(tree, X, v, qd, qdd, made=NO_SLIP):
    c, a = np.zeros((2, len(tree) + 1, 6))
    a[-1] = trees.base_acceleration(tree, made)
    rates = made.pick({"joint's acceleration left out": 0 * qdd, "speed for acceleration": qd}, qdd)
    for i in trees.outward(len(tree), made):
        c[i] = trees.velocity_product(v[i], tree.s[i], qd[i], made)
        a[i] = trees.inherited(tree, X, a, i, made) + tree.s[i] * rates[i]
        a[i] += 0 if "missing c" in made else c[i]
    return c[:-1], a[:-1]


def efforts(tree, X, v, a, made=NO_SLIP):
    f_net = np.array([I @ a[i] + trees.bias_force(v[i], I, made) for i, I in enumerate(tree.I)])
    f, order = f_net.copy(), trees.inward(len(tree), made)
    for i in () if "child left out" in made else order:
        parent = trees.parent_of(tree, i, made)
        if parent >= 0 or "last body for base" in made:
            passed = trees.transform(tree, X, i, made).T @ f[i]
            f[parent] = trees.gathered(f[parent], f_net[parent], passed, made)
    tau = np.array([tree.s[i] @ f[i] if i in order else 0 for i in range(len(tree))])
    return f if "net forces overwritten" in made else f_net, tau


def inverse_dynamics(tree, q, qd, qdd, made=NO_SLIP):
    X, outward = tree.transforms(q), made.at("outward")
    v = velocities(tree, X, qd, outward)
    _, a = accelerations(tree, X, v, qd, qdd, outward)
    return efforts(tree, X, v, a, made.at("inward"))[1]


def two_roots(rng):
    """A small tree with two bodies on the base, under a gravity of its own."""
    first, second, third = random_tree(rng, 3, branched=False).bodies
    gravity = 4 * abs(draw(rng, 3)) * [1, -1, 1]
    return Tree([first, replace(second, parent=""), third], gravity=gravity)


def quantities(tree, q, qd, qdd):
    """Every quantity of one motion of the tree, by name."""
    X = tree.transforms(q)
    v = velocities(tree, X, qd)
    _, a = accelerations(tree, X, v, qd, qdd)
    return {"tree": tree, "q": q, "qd": qd, "qdd": qdd, "X": X, "v": v, "a": a}


def motion(rng, tree):
    return quantities(tree, *draw(rng, 3, len(tree)))


def tried_on(function, names, **ladder):
    """These quantities, from three spatial, branched trees and then one with two roots."""

    def cases(unseen):
        rng = np.random.default_rng([zlib.crc32(function.encode()), unseen])
        motions = [motion(rng, random_tree(rng, 4)) for _ in range(3)]
        motions.append(motion(rng, two_roots(rng)))
        return [tuple(known[name] for name in names.split()) for known in motions]

    rungs = trees.rungs(names, quantities, **ladder)
    return {"inputs": Ladder(cases(unseen=False), rungs), "unseen": cases(unseen=True)}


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
        **function_with_slips(
            velocities,
            {
                **trees.OUTWARD,
                **trees.MISSING_BODY,
                "joint in parent's frame": "`tree.s[i]` is in the frame of body i already. Only "
                "the parent's velocity needs the transform.",
                "axis for joint's velocity": "You never use `qd`. `tree.s[i]` is the velocity for "
                "a unit of the joint's speed.",
            },
        ),
        **tried_on("velocities", "tree X qd", without=["speed", "gravity"]),
        absolute=1e-9,
        forbid=[algorithms],
        also=[lambda tree, X, qd: algorithms.velocity_pass(tree, X, qd)[0]],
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
        **function_with_slips(
            accelerations,
            {
                **trees.OUTWARD,
                **trees.MISSING_BODY,
                **trees.GRAVITY,
                **trees.MISSING_C,
                **trees.VELOCITY_PRODUCT,
                "joint's acceleration left out": "You never use `qdd`. The joint adds an "
                "acceleration of its own.",
                "speed for acceleration": "The joint's own share of a has `qd` where its "
                "acceleration belongs.",
            },
        ),
        **tried_on("accelerations", "tree X v qd qdd"),
        returns=["c", "a"],
        absolute=1e-9,
        forbid=[algorithms],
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
        "should give `f_net[1]` = (0, 0.68, 0, 1.2, 0, −7.2) and `tau` = (1.8, 0.68). The slide "
        "gives the carriage 3 N and the link −1.2 N.",
    ],
    remark="The five other components of each joint's force are what its bearings carry.",
    efforts=Function(
        **function_with_slips(
            efforts,
            {
                **trees.BIAS_FORCE,
                **FORCES_INWARD,
                **trees.MISSING_BODY,
                "net forces overwritten": "The inward pass has "
                "changed `f_net`. Let it work on `f_net.copy()`.",
            },
        ),
        **tried_on("efforts", "tree X v a", is_inward=True),
        returns=["f_net", "tau"],
        absolute=1e-9,
        forbid=[algorithms],
    ),
)


def arm_efforts(made):
    """Lesson 06's closed form, at the exercise's state."""
    m1, m2, l2, Iyy2, q2, qdd1, qdd2 = 3, 2, 0.4, 0.05, 0.6, 1.5, -2
    g = made.pick({"sign of gravity": -9.81, "gravity left out": 0}, 9.81)
    qd2 = made.pick({"velocity terms left out": 0}, 3)
    M12 = -m2 * l2 * np.sin(q2)
    return [
        (m1 + m2) * qdd1 + M12 * qdd2 - m2 * l2 * np.cos(q2) * qd2**2,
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
        **function_with_slips(
            inverse_dynamics,
            {
                **trees.GRAVITY,
                **trees.MISSING_C,
                **trees.VELOCITY_PRODUCT,
                **trees.BIAS_FORCE,
                **trees.EVERY_PASS,
                **trees.placed("outward", trees.OUTWARD),
                **trees.placed("inward", FORCES_INWARD | trees.MISSING_BODY),
            },
        ),
        **tried_on("inverse_dynamics", "tree q qd qdd", is_inward=True),
        absolute=1e-9,
        forbid=[algorithms],
        also=[rnea],
    ),
    tau_arm=Array(
        **with_slips(
            arm_efforts,
            {
                "sign of gravity": trees.GRAVITY["sign of gravity"],
                "gravity left out": "The hinge must also hold the link up. In `arm`, gravity is "
                "along −x.",
                "velocity terms left out": "The swinging link pulls on the slide. Did you pass in "
                "the velocities?",
            },
        ),
    ),
)


def mass_and_bias(tree, q, qd, made=NO_SLIP):
    rest = np.zeros(len(tree))
    C, tau_g = rnea(tree, q, qd, rest), rnea(tree, q, rest, rest)
    left_in = {"bias left in M": C, "gravity left in M": tau_g, "V left in M": C - tau_g}
    left_in |= {"V taken from M": tau_g - C, "bias taken at rest": C - tau_g}
    # M is symmetric, so a student may as well stack its columns as rows.
    M = crba(tree, q) + made.pick(left_in, rest)[:, None]
    M = M + made.pick(trees.placed("rows", left_in), rest)
    if "bias taken at rest" in made.at("rows"):
        return M, tau_g
    return M, made.pick({"gravity left out": C - tau_g, "velocity terms left out": tau_g}, C)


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
        **function_with_slips(
            mass_and_bias,
            {
                **SPOILT_COLUMNS,
                **trees.placed("rows", SPOILT_COLUMNS),
                "gravity left out": "This is V alone. The bias C includes gravity's efforts.",
                "velocity terms left out": "This is gravity's share alone. C depends on the "
                "velocities too.",
            },
        ),
        **tried_on("mass_and_bias", "tree q qd"),
        returns=["M", "C"],
        absolute=1e-9,
        forbid=[crba],
    ),
)
