"""The exercises of lesson 10: right answers, known mistakes and hints."""

import zlib
from dataclasses import replace
from functools import partial

import numpy as np
import sympy as sp

from cogwork.checks import Array, Exercise, Expression, Function, Mistake, Number
from cogwork.robots import Body, Linkage, Robot, Tree, aba, crba, random_tree, rnea
from cogwork.robots.algorithms import velocity_pass
from cogwork.robots.spatial import cross_force, cross_motion

n, tau, alpha = sp.symbols("n tau alpha", real=True)
JL, Jm, JA, JB = sp.symbols("J_L J_m J_A J_B", positive=True)

SOLVERS = [aba, crba, rnea, Robot, Linkage]


def draw(rng, *shape, size=2.0):
    return rng.uniform(-size, size, shape).round(2)


def geared_state(rng):
    """Four branched links, then their skew, unbalanced rotors; the ratios, y, ẏ and τ."""
    links = random_tree(rng, 4).bodies
    rotors = [
        Body(
            f"rotor{i}",
            link.parent,
            axis=draw(rng, 3) + 0.005,
            position=draw(rng, 3, size=0.3),
            mass=round(rng.uniform(0.3, 0.6), 2),
            centre=draw(rng, 3, size=0.1),
            inertia=rng.uniform(0.01, 0.02, 3).round(4),
        )
        for i, link in enumerate(links)
    ]
    ratios = rng.uniform(3, 9, 4).round(1) * rng.permutation([1, -1, 1, -1])
    return Tree([*links, *rotors]), ratios, draw(rng, 4), draw(rng, 4), draw(rng, 4, size=9)


def two_roots(rng):
    """The same, with a second pair on the base, and under a gravity of its own."""
    tree, *state = geared_state(rng)
    bodies = [replace(b, parent="") if b.name in ("body1", "rotor1") else b for b in tree.bodies]
    return Tree(bodies, gravity=draw(rng, 3, size=8)), *state


def on_trees(function, arguments=tuple):
    """Listed inputs, from the states of three branched trees and then one with two roots."""

    def cases(unseen):
        rng = np.random.default_rng([zlib.crc32(function.encode()), unseen])
        return [arguments(state(rng)) for state in [geared_state] * 3 + [two_roots]]

    return {"inputs": cases(unseen=False), "unseen": cases(unseen=True)}


def pair_state(rng, sign):
    """A link and its rotor, each as (X, s, I, z); their ratio, and τ."""
    tree, ratios, y, _, efforts = geared_state(rng)
    X = tree.transforms([*y, *(ratios * y)])
    link, rotor = ((X[i], tree.s[i], tree.I[i], draw(rng, 6)) for i in (1, 5))
    return link, rotor, sign * abs(ratios[1]), efforts[1]


def both_signs(case, seed):
    """Listed inputs for a step, which is so certain to meet a ratio of each sign."""
    rng = np.random.default_rng(seed)
    return {key: [case(rng, sign) for sign in (1, -1)] for key in ("inputs", "unseen")}


def slips(reference, hints):
    """One mistake for each of the reference's named slips."""
    return [Mistake(name, partial(reference, slip=name), hint) for name, hint in hints.items()]


def rotor_terms(X_r, s_r, I_r, n, v_parent, yd, slip=None):
    speed = {"ratio left out": 1, "lost sign": abs(n), "ratio upside down": 1 / n}.get(slip, n)
    v_joint = s_r * speed * yd
    v = (X_r.T if slip == "transposed transform" else X_r) @ v_parent + v_joint
    c = cross_motion(v) @ (s_r * yd if slip == "ratio left out of c" else v_joint)
    p = (cross_motion if slip == "× for ×*" else cross_force)(v) @ I_r @ v
    return v, c, {"missing c": p, "bias force left out": I_r @ c}.get(slip, p + I_r @ c)


def pair_terms(link, rotor, n, tau, slip=None):
    (X_i, s_i, IA, z_i), (X_r, s_r, I_r, z_r) = link, rotor
    n = abs(n) if slip == "lost sign" else n
    h_i, h_r = IA @ s_i, n * I_r @ s_r
    d = s_i @ h_i + (1 if slip == "n for n²" else n) * s_r @ h_r
    h = {
        "armature for exact": X_i.T @ h_i,
        "n² for n": X_i.T @ h_i + n * X_r.T @ h_r,
        "ratio left out": X_i.T @ h_i + X_r.T @ h_r / n,
        "frames mixed": h_i + h_r,
        "link's transform left out": h_i + X_r.T @ h_r,
        "transposed transform": X_i @ h_i + X_r @ h_r,
    }.get(slip, X_i.T @ h_i + X_r.T @ h_r)
    share = {"rotor's bias left out": 0, "effort not crossed": 1}.get(slip, n)
    applied = n * tau if slip == "effort crossed twice" else tau
    return d, h, applied - s_i @ z_i - share * s_r @ z_r


def hand_over(link, rotor, d, h, u, slip=None):
    (X_i, _, IA, z_i), (X_r, _, I_r, z_r) = link, rotor
    if slip == "transposed transform":
        X_i, X_r = X_i.T, X_r.T
    Ia, pa = X_i.T @ IA @ X_i, X_i.T @ z_i
    if slip != "rotor left out":
        Ia = Ia + (0 if slip == "rotor's inertia left out" else X_r.T @ I_r @ X_r)
        pa = pa + (0 if slip == "rotor's bias left out" else X_r.T @ z_r)
    freed, driven = np.outer(h, h) / d, h * u / d
    if slip == "transformed twice":
        freed, driven = X_i.T @ freed @ X_i, X_i.T @ driven
    freed = {"Iᴬ passed up for Iᵃ": 0, "inner for outer product": h @ h / d}.get(slip, freed)
    driven = {"joint effort left out": 0, "lost sign": -driven}.get(slip, driven)
    return Ia - freed, pa + driven


def outward(tree, X, c, d, h, u, slip=None):
    a, ydd = np.zeros((len(d) + 1, 6)), np.zeros(len(d))
    a[-1] = {"sign of gravity": 1, "gravity left out": 0}.get(slip, -1) * tree.a_gravity
    for i in range(len(d)):
        a_parent = a[i - 1 if slip == "chain for tree" else tree.parent[i]]
        a_locked = (X[i].T if slip == "transposed transform" else X[i]) @ a_parent
        a_locked = a_locked + (0 if slip == "missing c" else c[i])
        felt = {"frames mixed": a_locked, "transformed twice": X[i] @ a_parent}.get(slip, a_parent)
        ydd[i] = (u[i] - h[i] @ felt) / d[i]
        a[i] = a_locked + (0 if slip == "joint's acceleration left out" else tree.s[i] * ydd[i])
    return ydd


def inward(tree, n, y, yd, tau, slip=None):
    """X and c of every body, and d, h and u of every pair."""
    N = len(n)
    X = tree.transforms([*y, *(y if slip == "rotor's angle not geared" else n * y)])
    _, c, p = velocity_pass(tree, X, np.concatenate([yd, n * yd]))
    IA, pA = np.concatenate([tree.I, np.zeros((1, 6, 6))]), np.vstack([p, np.zeros(6)])
    d, h, u = np.zeros(N), np.zeros((N, 6)), np.zeros(N)
    for i in reversed(range(N)):
        r, parent = N + i, tree.parent[i]
        I_c = {"missing c": 0 * IA, "I for Iᴬ": tree.I}.get(slip, IA)
        link, rotor = ((X[j], tree.s[j], IA[j], pA[j] + I_c[j] @ c[j]) for j in (i, r))
        d[i], h[i], u[i] = pair_terms(link, rotor, n[i], tau[i])
        Ia, pa = hand_over(link, rotor, d[i], h[i], u[i], slip)
        if slip == "body 0 for the base" and parent == 0:
            continue
        if slip == "= for += at a branch":
            IA[parent], pA[parent] = tree.I[parent], p[parent]
        IA[parent] += Ia
        pA[parent] += pa
    return X, c, d, h, u


def geared_aba(tree, n, y, yd, tau, slip=None):
    N = len(n)
    if slip == "armature for exact":
        links, J = Tree(tree.bodies[:N]), np.einsum("bi,bij,bj->b", tree.s, tree.I, tree.s)[N:]
        return np.linalg.solve(crba(links, y) + np.diag(n**2 * J), tau - rnea(links, y, yd, 0 * y))
    if slip == "rotor on the wrong link":
        moved = [replace(b, parent=tree.names[i]) for i, b in enumerate(tree.bodies[N:])]
        return by_projection(Tree([*tree.bodies[:N], *moved]), n, y, yd, tau)
    n = abs(n) if slip == "lost sign" else n
    tau = n * tau if slip == "effort crossed twice" else tau
    X, c, d, h, u = inward(tree, n, y, yd, tau, slip)
    return outward(tree, X, c, d, h, u, slip if slip == "sign of gravity" else None)


def by_projection(tree, n, y, yd, tau):
    """Lesson 09's dense method, which the recursion must agree with."""
    G = np.vstack([np.eye(len(n)), np.diag(n)])
    C = rnea(tree, G @ y, G @ yd, np.zeros(len(tree)))
    return list(np.linalg.solve(G.T @ crba(tree, G @ y) @ G, tau - G.T @ C))


def rotor_case(rng, sign):
    _, (X, s, I, _), ratio, _ = pair_state(rng, sign)
    return X, s, I, ratio, draw(rng, 6), round(rng.uniform(0.5, 2), 2)


def hand_over_case(rng, sign):
    link, rotor, ratio, effort = pair_state(rng, sign)
    return link, rotor, *pair_terms(link, rotor, ratio, effort)


def outward_case(state):
    return state[0], *(terms.round(6) for terms in inward(*state))


loose_rotor = Exercise(
    "10-loose-rotor",
    nudge=[
        "For the first, think of a disc alone on a fixed axle. For the second, ask what power the "
        "motor gives when the shoulder turns at 1 rad/s.",
        "With no gear, rotor 1 feels only its motor's torque and its own inertia, which is given "
        "at the top of the lesson. For the second, dot the first column of G with the four "
        "joints' torques.",
        "Try other numbers: 0.1 N·m on a rotor of 0.02 kg·m², with a ratio of 10. Loose, it "
        "accelerates at 5 rad/s². Geared, it turns at 10 rad/s when its joint turns at 1, and so "
        "gives 1 W.",
    ],
    remark="In a free tree the rotor races away, and none of its torque reaches the link.",
    qdd_loose=Number(
        0.5 / 0.001,
        "rad/s**2",
        mistakes=[
            Mistake(
                "gear in a free tree",
                0.5 / (50**2 * 0.001),
                "You reflected the rotor's inertia. The free tree has no gear to reflect it by.",
            ),
            Mistake(
                "torque for acceleration",
                0.5,
                "This is the torque on the rotor. What acceleration does it cause?",
            ),
            Mistake(
                "wrong port",
                50 * 0.5 / 0.001,
                "The rotor receives the motor's own torque, which has crossed no gear.",
            ),
            Mistake(
                "joint's acceleration for rotor's",
                0.5 / 0.001 / 50,
                "You divided by the ratio, but it is the rotor's own acceleration that is wanted.",
            ),
        ],
    ),
    tau_shoulder=Number(
        50 * 0.5,
        "N*m",
        mistakes=[
            Mistake("divide for times", 0.5 / 50, "The slow side carries the larger torque."),
            Mistake("n² for n", 0.5 * 50**2, "An effort crosses the gearbox once."),
            Mistake(
                "both motors counted",
                50 * 0.6,
                "Motor 2 does no work when only the shoulder turns: its rotor is still, relative "
                "to its stator.",
            ),
        ],
    ),
)

carried = Exercise(
    "10-carried",
    nudge=[
        "Relative to the ground the link accelerates at α + ÿ. What does the rotor do? Each needs "
        "its inertia times that, and the rotor's need crosses the gear.",
        "The rotor has the parent's α as well as its own nÿ, and α is not geared up. Write τ as "
        "the link's need plus n times the rotor's, and gather the terms in ÿ on one side.",
        "Take JL = 2, Jm = 0.5, τ = 28 and α = 2. You should find ÿ = 2 for n = 4, and ÿ = 6.5 "
        "for n = −2.",
    ],
    remark="The rotor comes in twice: with n² beside ÿ, and with n beside α.",
    ydd_carried=Expression(
        (tau - (JL + n * Jm) * alpha) / (JL + n**2 * Jm),
        mistakes=[
            Mistake(
                "armature for exact",
                (tau - JL * alpha) / (JL + n**2 * Jm),
                "Your rotor accelerates at nÿ alone. It rides on the parent, and so has α too.",
            ),
            Mistake(
                "n² for n",
                tau / (JL + n**2 * Jm) - alpha,
                "You geared up α along with ÿ. With the joint locked, the rotor turns just as "
                "fast as the parent.",
            ),
            Mistake(
                "effort not crossed",
                (tau - (JL + Jm) * alpha) / (JL + n * Jm),
                "The torque that the rotor needs must cross the gear before it adds to the link's.",
            ),
            Mistake(
                "ratio left out",
                (tau - (JL + Jm) * alpha) / (JL + n**2 * Jm),
                "All of the rotor's torque crosses the gear, including the part that is due to α.",
            ),
            Mistake(
                "lost sign",
                (tau + (JL + n * Jm) * alpha) / (JL + n**2 * Jm),
                "Try τ = 0 with no rotor. When the parent speeds up, does a free link run ahead "
                "of it, or fall behind?",
            ),
            Mistake(
                "parent's motion left out",
                tau / (JL + n**2 * Jm),
                "This holds on a fixed base. ÿ is relative to a parent that is itself speeding up.",
            ),
        ],
    ),
)

LOST_SIGN = "Right for a positive ratio only. A reversing gear spins the rotor the other way."
CROSSED_TWICE = "`tau` is the generalized force, so the ratio is in it already."
MISSING_C = "A body has the acceleration c even when its parent and its joint have none."
GRAVITY = "Your robot falls upwards. Gravity is mimicked by a base that accelerates against it."

rotor_step = Exercise(
    "10-rotor-terms",
    nudge=[
        "Treat the rotor as any body of lesson 08's first pass. How fast does its own joint turn? "
        "Then put a = c into f = I a + p.",
        "The rotor's joint adds the velocity n s ẏ, and both v and c use it. With the parent's "
        "acceleration and ÿ at zero, equation (1) leaves only c. So z has two terms: one for that "
        "acceleration, and the rotor's own bias force.",
        "With `e = np.eye(6)`, `rotor_terms(e, e[2], np.diag([1, 1, 3, 1, 1, 1]), -5, e[0], 2)` "
        "should give v = (1, 0, −10, 0, 0, 0), c = (0, 10, 0, 0, 0, 0) and z = "
        "(0, 30, 0, 0, 0, 0).",
    ],
    remark="The rotor's gyroscopic torque is inside `z_r`.",
    rotor_terms=Function(
        rotor_terms,
        **both_signs(rotor_case, 1),
        returns=["v_r", "c_r", "z_r"],
        forbid=[velocity_pass, *SOLVERS],
        mistakes=slips(
            rotor_terms,
            {
                "ratio left out": "`yd` is the link's joint speed. The rotor's joint is faster.",
                "lost sign": LOST_SIGN,
                "ratio upside down": "The rotor is port 1, and turns n times as fast as the joint.",
                "transposed transform": "X carries a motion from parent to child as it stands.",
                "ratio left out of c": "c needs the same joint velocity as v does, ratio included.",
                "× for ×*": "I v is a momentum, which is a force vector and takes `cross_force`.",
                "missing c": MISSING_C,
                "bias force left out": "A moving body needs a force even when a = 0. Add its p.",
            },
        ),
    ),
)

pair_step = Exercise(
    "10-pair-terms",
    nudge=[
        "Substitute (1) into (2), and that into (3). Collect what multiplies ÿ, what multiplies "
        "the parent's acceleration, and the rest. As I is symmetric, sᵀ I X a = (Xᵀ I s)ᵀ a.",
        "For the link, (1) and (2) give f = IᴬX a + z + Iᴬs ÿ, where a is the parent's "
        "acceleration. The rotor's is alike, with n s for s. Equation (3) multiplies all of the "
        "rotor's by n once more: count the factors of n in each term.",
        "Let `e = np.eye(6)`, `link = (e, e[2], 5 * e, e[2])` and "
        "`rotor = (e, e[2], 2 * e, 4 * e[2])`. Then `pair_terms(link, rotor, -3, 10)` should give "
        "d = 23, h = (0, 0, −1, 0, 0, 0) and u = 21. This is the case of one axis, so it does not "
        "test your transforms.",
    ],
    remark="Two bodies, and just one d, one h and one u.",
    pair_terms=Function(
        pair_terms,
        **both_signs(pair_state, 2),
        returns=["d", "h", "u"],
        forbid=SOLVERS,
        mistakes=slips(
            pair_terms,
            {
                "n for n²": "In d the ratio comes in twice: with the motion, and with the effort.",
                "lost sign": LOST_SIGN,
                "armature for exact": "Your h is the link's alone. The parent's acceleration "
                "reaches the rotor too.",
                "n² for n": "The parent's acceleration is not geared up. In h, only the effort "
                "crosses the gear.",
                "ratio left out": "The rotor's share of h is an effort, and must cross the gear.",
                "frames mixed": "You add forces that are in two frames. Take each to the parent's.",
                "link's transform left out": "The link's share of h is still in its own frame, "
                "as in lesson 08. Here it must reach the parent's.",
                "transposed transform": "A force goes from child to parent by Xᵀ.",
                "rotor's bias left out": "Part of τ is spent on the rotor's z as well.",
                "effort not crossed": "The rotor's z takes a torque at the rotor, which must cross "
                "the gear before you take it from τ.",
                "effort crossed twice": CROSSED_TWICE,
            },
        ),
    ),
)

hand_over_step = Exercise(
    "10-hand-over",
    nudge=[
        "Expand the sum with (1) and (2). What multiplies ÿ is something that you have met. Then "
        "replace ÿ by (u − hᵀa)/d, and sort the terms into those with a and those without.",
        "The sum has three parts: the two bodies' inertias, in the parent's frame, times a; their "
        "two z, in that frame too; and h ÿ. This h needs no transform. Putting (4) into h ÿ gives "
        "one term for Iᵃ and one for pᵃ.",
        "Let `e = np.eye(6)`, `link = (e, e[2], 5 * e, e[2])` and "
        "`rotor = (e, e[2], 2 * e, 4 * e[2])`. Then `hand_over(link, rotor, 4, 2 * e[2], 6)` "
        "should give an Iᵃ with the diagonal (7, 7, 6, 7, 7, 7), and pᵃ = (0, 0, 8, 0, 0, 0). "
        "This does not test your transforms.",
    ],
    remark="One coordinate is freed, so one outer product is taken away.",
    hand_over=Function(
        hand_over,
        **both_signs(hand_over_case, 3),
        returns=["Ia", "pa"],
        forbid=SOLVERS,
        mistakes=slips(
            hand_over,
            {
                "transposed transform": "Motions go out by X, and forces come back by Xᵀ.",
                "rotor left out": "The parent carries the rotor's bearings, and feels that body.",
                "rotor's inertia left out": "Even with the joint locked, the parent must "
                "accelerate the rotor as well as the link.",
                "rotor's bias left out": "The rotor needs its z too, and the parent supplies it.",
                "transformed twice": "This h is in the parent's frame already, and needs no X.",
                "Iᴬ passed up for Iᵃ": "This is the pair with its joint locked. A joint that gives "
                "way makes it feel lighter.",
                "inner for outer product": "`h @ h` is a number. For h hᵀ, use `np.outer`.",
                "joint effort left out": "ÿ has a part u/d, and the parent feels it.",
                "lost sign": "Check the sign with which u/d enters ÿ, and so the force.",
            },
        ),
    ),
)

outward_step = Exercise(
    "10-outward",
    nudge=[
        "Keep an array of the links' accelerations, with a spare last row for the base. At each "
        "link, equation (4) gives ÿ, and then (1) gives what its children need.",
        "Loop over the `len(d)` links only, with `-tree.a_gravity` in the base's row. In (4), h "
        "meets the parent's acceleration as it stands, with no X and no c. Those two come in "
        "afterwards, when you find the link's own acceleration.",
        'Let `lift = Tree([Body("a", joint="prismatic"), Body("b", "a", joint="prismatic"), '
        'Body("ra"), Body("rb", "a")])` and `X = lift.transforms(np.zeros(4))`. Then '
        "`outward(lift, X, np.ones((4, 6)), np.array([1, 2]), lift.s[:2], np.array([20, 30]))` "
        "should return (10.19, 4.5).",
    ],
    remark="The rotors never appear: nothing hangs from them.",
    outward=Function(
        outward,
        **on_trees("outward", outward_case),
        forbid=SOLVERS,
        mistakes=slips(
            outward,
            {
                "sign of gravity": GRAVITY,
                "gravity left out": "Your base is at rest, so nothing has weight. Use "
                "`tree.a_gravity`.",
                "frames mixed": "That is lesson 08's formula. Here h is in the parent's frame, and "
                "c is in u already.",
                "transformed twice": "This h is in the parent's frame already, so it meets the "
                "parent's acceleration with no X.",
                "missing c": MISSING_C,
                "chain for tree": "The parent of link i need not be i − 1. Use `tree.parent`.",
                "transposed transform": "X carries a motion from parent to child as it stands.",
                "joint's acceleration left out": "A link's children also feel its own joint's ÿ.",
            },
        ),
    ),
)

whole = Exercise(
    "10-geared-aba",
    nudge=[
        "Spread y and ẏ over all the joints, and run `velocity_pass`. Going inward, form z from "
        "the Iᴬ and pᴬ gathered so far, find d, h and u, and add the hand-over to the parent.",
        "`np.concatenate([y, n * y])` gives q, and the speeds go likewise. Start Iᴬ and pᴬ from "
        "copies of `tree.I` and p, and count i down over the N links, pairing each with body N + "
        "i. Form each z inside that loop, once the link's children have been added in.",
        "Run the cell that makes `opening`, below the check, and print d and u inside "
        "`geared_aba(*opening)`. They should be d = (4.807, 2.833) and u = (23.38, 4.760). The "
        "elbow's pair comes second and has no children, so if only the first entries are wrong, "
        "look at the hand-over.",
    ],
    remark="That is the exact dynamics of a geared robot, at a cost in proportion to its joints.",
    geared_aba=Function(
        geared_aba,
        **on_trees("geared_aba"),
        forbid=SOLVERS,
        mistakes=slips(
            geared_aba,
            {
                "armature for exact": "This is the armature approximation. The rotors must be "
                "bodies, with their share of h, u and the hand-over.",
                "rotor on the wrong link": "A rotor rides on the parent of the link it drives.",
                "lost sign": LOST_SIGN,
                "rotor's angle not geared": "An unbalanced rotor's angle matters, and is geared "
                "just as its speed is.",
                "effort crossed twice": CROSSED_TWICE,
                "missing c": "You use p where z belongs. " + MISSING_C,
                "I for Iᴬ": "A link's z needs its articulated inertia, children included. Form it "
                "in the inward pass.",
                "Iᴬ passed up for Iᵃ": "You hand over each pair with its joint locked.",
                "= for += at a branch": "A link with two children keeps only one of them. Add each "
                "hand-over to what is there.",
                "body 0 for the base": "Link 0 receives nothing from its children. It is a "
                "moving link like any other: the base is −1.",
                "sign of gravity": GRAVITY,
            },
        ),
        also=[by_projection],
    ),
)

GYROSCOPIC = np.cross([0, 0, 2], [0, 4e-4 * -120 * 1.5, 0])

gyroscope = Exercise(
    "10-gyroscope",
    nudge=[
        "Write the rotor's angular momentum as a vector. It is steady in the waist's frame, which "
        "turns. How fast does such a vector change?",
        "The rotor spins at n times the shoulder's speed, sign included, and its momentum along y "
        "is Jm times that. A vector carried by a frame that turns at ω changes at ω × that "
        "vector, and that rate is the moment needed.",
        "A wheel with 3 N·m·s of angular momentum along +x is swung at +2 rad/s about z. The tip "
        "of that vector moves towards +y, so the wheel needs the moment (0, 6, 0) N·m.",
    ],
    remark="It is square to both axes. The bearings supply it, and pass its reaction inward.",
    moment_on_rotor=Array(
        GYROSCOPIC,
        "N*m",
        absolute=1e-9,
        mistakes=[
            Mistake(
                "lost sign",
                -GYROSCOPIC,
                "Check the sign of n and the order of the cross product. The moment on the rotor "
                "is wanted, not its reaction.",
            ),
            Mistake("n² for n", GYROSCOPIC * -120, "Momentum goes with speed, not its square."),
            Mistake("ratio left out", GYROSCOPIC / -120, "The rotor spins faster than the joint."),
            Mistake(
                "armature for exact",
                np.zeros(3),
                "The speeds are steady, but the direction of the angular momentum is not.",
            ),
        ],
    ),
)

worst = Exercise(
    "10-worst-ratio",
    nudge=[
        "Subtract the two values of ÿ: τ drops out. Differentiate what is left by n.",
        "The two values share their d, and their h differ by n Jm. So the error is a fraction "
        "with n above and n² below. Set the top of its derivative to zero, and put that n back in.",
        "With JL = 4 and Jm = 1, the error is 0.2 of α at n = 1, and 0.2 again at n = 4. Your "
        "worst ratio should lie between those, with a larger error.",
    ],
    remark="It is the ratio at which rotor and link feel equally heavy, as in lesson 02.",
    n_worst=Expression(
        sp.sqrt(JL / Jm),
        mistakes=[
            Mistake(
                "lost square root", JL / Jm, "This is n². Look again at where the slope is zero."
            ),
            Mistake(
                "ratio upside down",
                sp.sqrt(Jm / JL),
                "A lighter rotor should need a higher ratio before it counts.",
            ),
        ],
    ),
    error_worst=Expression(
        sp.sqrt(Jm / JL) / 2,
        mistakes=[
            Mistake(
                "rotor left out",
                sp.sqrt(Jm / JL),
                "The missing torque acts on the whole of d, reflected rotor included.",
            ),
            Mistake(
                "torque for acceleration",
                sp.sqrt(Jm * JL),
                "This is the missing torque for a unit of α. What acceleration does it cause?",
            ),
            Mistake("lost sign", -sp.sqrt(Jm / JL) / 2, "The size is wanted, which is positive."),
        ],
    ),
)

SHARED = sp.Matrix([[JA + JB, JA - JB], [JA - JB, JA + JB]])

differential = Exercise(
    "10-differential",
    nudge=[
        "Write the kinetic energy of both rotors in ẏ₁ and ẏ₂, and match it to ½ ẏᵀ D ẏ. Or write "
        "the two rows of G, and project.",
        "Each rotor's row of G is its angle differentiated by y₁ and by y₂. Stack the two rows, "
        "and form GᵀJG, where J has the rotors' inertias down its diagonal.",
        "Take n = 2, JA = 3, JB = 1 and ẏ = (2, 1). The rotors spin at 6 and 2 rad/s, so ½ ẏᵀ D ẏ "
        "should come to 56 J.",
    ],
    remark="Unequal rotors couple the joints at order n², which no diagonal can stand in for.",
    D_rotors=Expression(
        n**2 * SHARED,
        mistakes=[
            Mistake(
                "armature for exact",
                n**2 * (JA + JB) * sp.eye(2),
                "The diagonal is right. The squared speeds also hold products ẏ₁ẏ₂.",
            ),
            Mistake(
                "one rotor a joint",
                n**2 * sp.diag(JA, JB),
                "Neither rotor belongs to one joint. Move either joint, and both spin.",
            ),
            Mistake("n for n²", n * SHARED, "Energy goes with speed squared, ratio included."),
            Mistake(
                "coupling doubled",
                n**2 * (2 * SHARED - (JA + JB) * sp.eye(2)),
                "The term in ẏ₁ẏ₂ is shared between two entries of the matrix.",
            ),
            Mistake(
                "lost sign",
                n**2 * (JA + JB) * sp.ones(2),
                "Rotor B turns backwards when the wrist rolls, and its cross term shows it.",
            ),
            Mistake(
                "rotors swapped",
                n**2 * SHARED.subs({JA: JB, JB: JA}, simultaneous=True),
                "It is rotor A that follows the sum of the two joints, and B their difference.",
            ),
        ],
    ),
)
