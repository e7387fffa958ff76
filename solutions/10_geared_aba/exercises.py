"""The exercises of lesson 10: right answers, known mistakes and hints."""

import zlib
from dataclasses import replace
from functools import cache

import numpy as np
import sympy as sp

from cogwork.checks import Array, Exercise, Expression, Function, Ladder, Number, Rung
from cogwork.robots import Body, Linkage, Robot, Tree, aba, crba, random_tree, rnea
from cogwork.robots.algorithms import velocity_pass
from cogwork.teaching import trees
from cogwork.teaching.references import NO_SLIP, function_with_slips, with_slips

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
    bodies = [replace(b, parent="") if b.name in ("body2", "rotor2") else b for b in tree.bodies]
    return Tree(bodies, gravity=draw(rng, 3, size=8)), *state


def on_trees(function, names, arguments=tuple, without=()):
    """Listed inputs, from the states of three branched trees and then one with two roots."""

    def cases(unseen):
        rng = np.random.default_rng([zlib.crc32(function.encode()), unseen])
        return [arguments(state(rng)) for state in [geared_state] * 3 + [two_roots]]

    def quantities(tree, y, yd, tau, n):
        known = dict(zip(names.split(), arguments((tree, n, y, yd, tau)), strict=True))
        return known | {"q": np.concatenate([y, n * y])}

    rungs = trees.rungs(names, quantities, without=without, geared=True)
    return {"inputs": Ladder(cases(unseen=False), rungs), "unseen": cases(unseen=True)}


def pair_state(rng, sign):
    """A link and its rotor, each as (X, s, I, z); their ratio, and τ."""
    tree, ratios, y, _, efforts = geared_state(rng)
    X = tree.transforms([*y, *(ratios * y)])
    link, rotor = ((X[i], tree.s[i], tree.I[i], draw(rng, 6)) for i in (1, 5))
    return link, rotor, sign * abs(ratios[1]), efforts[1]


def both_signs(case, seed, rungs):
    """Listed inputs for a step, which is so certain to meet a ratio of each sign."""
    rng = np.random.default_rng(seed)
    inputs, unseen = ([case(rng, sign) for sign in (1, -1)] for _ in range(2))
    return {"inputs": Ladder(inputs, rungs), "unseen": unseen}


STEP_SETUP = """from cogwork.robots import spatial
e, Xs = np.eye(6), spatial.transform(np.eye(3), [1, 2, 0])"""


def step_rungs(template, start, changes):
    """A ladder for one step, each rung of which changes some fields of the `template`."""
    rungs = []
    for adds, change in changes.items():
        start = start | change
        rungs.append(Rung(adds, template.format(**start), setup=STEP_SETUP))
    return rungs


RATIOS = {"a real ratio": {"n": 3.0}, "a reversing ratio": {"n": -3.0}}
PAIR = "({X_i}, e[2], 5 * e, {z_i}), ({X_r}, e[2], 2 * e, {z_r})"
PLAIN_PAIR = {"X_i": "e", "X_r": "e", "z_i": "np.zeros(6)", "z_r": "np.zeros(6)", "n": 1.0}
PAIR_FEATURES = {
    "the link's z": {"z_i": "np.ones(6)"},
    "the rotor's z": {"z_r": "np.full(6, 4.0)"},
    "a transform for the link": {"X_i": "Xs"},
    "a transform for the rotor": {"X_r": "Xs"},
}
ROTOR_RUNGS = step_rungs(
    "{X}, e[2], np.diag([1.0, 2, 3, 4, 4, 4]), {n}, {v}, 2.0",
    {"X": "e", "n": 1.0, "v": "np.zeros(6)"},
    {
        "a still parent and n = 1": {},
        **RATIOS,
        "a moving parent": {"v": "e[0]"},
        "a transform": {"X": "Xs"},
    },
)
PAIR_RUNGS = step_rungs(PAIR + ", {n}, 10.0", PLAIN_PAIR, {"n = 1": {}, **RATIOS, **PAIR_FEATURES})
HAND_OVER_RUNGS = step_rungs(
    PAIR + ", 7.0, 7 * e[2], {u}",
    PLAIN_PAIR | {"u": 0.0},
    {"inertia alone": {}, "an effort u": {"u": 3.0}, **PAIR_FEATURES},
)


def rotor_terms(X_r, s_r, I_r, n, v_parent, yd, made=NO_SLIP):
    n = abs(n) if "lost sign" in made else n
    speed = made.pick({"ratio left out": 1, "ratio upside down": 1 / n}, n) * yd
    X_r = made.pick({"transposed transform": X_r.T, "transform left out": np.eye(6)}, X_r)
    v = X_r @ v_parent + s_r * speed
    carrier = made.pick({"parent's frame in c": v_parent}, v)
    c = trees.velocity_product(carrier, s_r, made.pick({"ratio left out of c": yd}, speed), made)
    return v, c, trees.bias_force(v, I_r, made) + ("missing c" not in made) * I_r @ c


def pair_terms(link, rotor, n, tau, made=NO_SLIP):
    (X_i, s_i, IA, z_i), (X_r, s_r, I_r, z_r) = link, rotor
    n = abs(n) if "lost sign" in made else n
    h_i, h_r = IA @ s_i, I_r @ s_r
    d = s_i @ h_i + made.pick({"n for n²": n, "rotor left out of d": 0}, n**2) * s_r @ h_r
    X_r = made.pick({"frames mixed": np.eye(6), "link's transform for rotor's": X_i}, X_r)
    X_i = np.eye(6) if made & {"frames mixed", "link's transform left out"} else X_i
    if "transposed transform" in made:
        X_i, X_r = X_i.T, X_r.T
    in_h = made.pick({"armature for exact": 0, "n² for n": n**2, "ratio left out": 1}, n)
    in_u = made.pick({"rotor's bias left out": 0, "effort not crossed": 1}, n)
    bias = made.pick({"sign of the bias": -1}, 1) * (s_i @ z_i + in_u * s_r @ z_r)
    applied = made.pick({"effort crossed twice": n}, 1) * tau
    return d, X_i.T @ h_i + in_h * X_r.T @ h_r, applied - bias


def hand_over(link, rotor, d, h, u, made=NO_SLIP):
    (X_i, _, IA, z_i), (X_r, _, I_r, z_r) = link, rotor
    X_r = made.pick({"link's transform for rotor's": X_i}, X_r)
    if "transposed transform" in made:
        X_i, X_r = X_i.T, X_r.T
    if "transform left out" in made:
        X_i = X_r = np.eye(6)
    Ia, pa = X_i.T @ IA @ X_i, X_i.T @ z_i
    if "rotor left out" not in made:
        Ia = Ia + made.pick({"rotor's inertia left out": 0}, X_r.T @ I_r @ X_r)
        pa = pa + made.pick({"rotor's bias left out": 0}, X_r.T @ z_r)
    h = X_i.T @ h if "transformed twice" in made else h
    products = {"inner for outer product": h @ h, "elementwise for outer product": h * h}
    freed = made.pick({"Iᴬ passed up for Iᵃ": 0, **products}, np.outer(h, h))
    driven = made.pick({"joint effort left out": 0, "lost sign": -u}, u)
    return Ia - freed / d, pa + h * driven / d


def outward(tree, X, c, d, h, u, made=NO_SLIP):
    a, ydd = np.zeros((len(d) + 1, 6)), np.zeros(len(d))
    a[-1] = trees.base_acceleration(tree, made)
    for i in trees.outward(len(d), made):
        a_parent = trees.parents_motion(tree, a, i, made)
        inherited = trees.inherited(tree, X, a, i, made)
        a[i] = inherited + (0 if "missing c" in made else c[i])
        felt = made.pick({"frames mixed": a[i], "transformed twice": inherited}, a_parent)
        ydd[i] = (u[i] - h[i] @ felt) / d[i]
        a[i] += 0 if "joint's acceleration left out" in made else tree.s[i] * ydd[i]
    return ydd


@cache
def moving(tree, q, qd):
    """X, c and p. Every pair of slips asks for them, and few slips change them."""
    X = tree.transforms(q)
    return X, *velocity_pass(tree, X, qd)[1:]


def inward(tree, n, y, yd, tau, made=NO_SLIP):
    """X and c of every body, and d, h and u of every pair."""
    N = len(n)
    q = (*y, *made.pick({"rotor's angle not geared": y}, n * y))
    X, c, p = moving(tree, q, (*yd, *made.pick({"rotor's speed not geared": yd}, n * yd)))
    IA, pA = np.array(tree.I), np.array(p)
    d, h, u = np.zeros(N), np.zeros((N, 6)), np.zeros(N)
    for i in trees.inward(N, made):
        r, parent = N + i, trees.parent_of(tree, i, made)
        I_c = made.pick({"missing c": 0 * IA, "I for Iᴬ": tree.I}, IA)
        c_r = c[i if "link's c for rotor's" in made else r]
        link = X[i], tree.s[i], IA[i], pA[i] + I_c[i] @ c[i]
        rotor = X[r], tree.s[r], IA[r], pA[r] + I_c[r] @ c_r
        d[i], h[i], u[i] = pair_terms(link, rotor, n[i], tau[i])
        if parent >= 0:
            Ia, pa = hand_over(link, rotor, d[i], h[i], u[i], made)
            IA[parent] = trees.gathered(IA[parent], tree.I[parent], Ia, made)
            pA[parent] = trees.gathered(pA[parent], p[parent], pa, made)
    return X, c, d, h, u


def geared_aba(tree, n, y, yd, tau, made=NO_SLIP):
    N = len(n)
    n = abs(n) if "lost sign @ ratio" in made else n
    tau = n * tau if "effort crossed twice" in made else tau
    if "armature for exact" in made:
        links = Tree(tree.bodies[:N], tree.gravity)
        J = np.einsum("bi,bij,bj->b", tree.s, tree.I, tree.s)[N:]
        return np.linalg.solve(crba(links, y) + np.diag(n**2 * J), tau - rnea(links, y, yd, 0 * y))
    if "rotor on the wrong link" in made:
        moved = [replace(b, parent=tree.names[i]) for i, b in enumerate(tree.bodies[N:])]
        return by_projection(Tree([*tree.bodies[:N], *moved], tree.gravity), n, y, yd, tau)
    return outward(tree, *inward(tree, n, y, yd, tau, made.at("inward")), made.at("outward"))


def by_projection(tree, n, y, yd, tau):
    """Lesson 09's dense method, which the recursion must agree with."""
    G = np.vstack([np.eye(len(n)), np.diag(n)])
    C = rnea(tree, G @ y, G @ yd, np.zeros(len(tree)))
    return list(np.linalg.solve(G.T @ crba(tree, G @ y) @ G, tau - G.T @ C))


def rotor_case(rng, sign):
    _, (X, s, I, _), ratio, _ = pair_state(rng, sign)
    return X, s, I, ratio, draw(rng, 6), -sign * round(rng.uniform(0.5, 2), 2)


def hand_over_case(rng, sign):
    link, rotor, ratio, effort = pair_state(rng, sign)
    d, h, u = pair_terms(link, rotor, ratio, effort)
    return link, rotor, d, h, sign * abs(u)


def outward_case(state):
    return state[0], *(terms.round(6) for terms in inward(*state))


def loose_acceleration(made):
    torque = made.pick({"wrong port": 50}, 1) * 0.5
    inertia = made.pick({"gear in a free tree": 50**2 * 0.001, "torque for acceleration": 1}, 0.001)
    return torque / inertia / made.pick({"joint's acceleration for rotor's": 50}, 1)


def shoulder_effort(made):
    ratio = made.pick({"divide for times": 1 / 50, "n² for n": 50**2}, 50)
    reaction = made.pick({"reaction counted twice": -0.1, "elbow's torque added": 0.1}, 0)
    return ratio * made.pick({"both motors counted": 0.5 + 0.1}, 0.5) + reaction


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
        **with_slips(
            loose_acceleration,
            {
                "gear in a free tree": "You reflected the rotor's inertia. The free tree has no "
                "gear to reflect it by.",
                "torque for acceleration": "This is the torque on the rotor. What acceleration "
                "does it cause?",
                "wrong port": "The rotor receives the motor's own torque, which has crossed no "
                "gear.",
                "joint's acceleration for rotor's": "You divided by the ratio, but it is the "
                "rotor's own acceleration that is wanted.",
            },
        ),
        unit="rad/s**2",
    ),
    tau_shoulder=Number(
        **with_slips(
            shoulder_effort,
            {
                "divide for times": "The slow side carries the larger torque.",
                "n² for n": "An effort crosses the gearbox once.",
                "both motors counted": "Motor 2 does no work when only the shoulder turns: its "
                "rotor is still, relative to its stator.",
                "reaction counted twice": "Motor 2 does push back on link 1. But its rotor's angle "
                "is measured from link 1, so action and reaction do no work when only the shoulder "
                "turns.",
                "elbow's torque added": "Rotor 2 rides on link 1, but its joint does not turn when "
                "only the shoulder does. What is its entry in the first column of G?",
            },
        ),
        unit="N*m",
        # The answer is exact in two figures, and a wrong method comes within 0.4% of it.
        digits=4,
    ),
)


def carried_acceleration(made):
    crossed = made.pick({"effort not crossed": 1}, n)
    share = made.pick(
        {"armature for exact": 0, "n² for n": n * crossed, "ratio left out": 1}, crossed
    )
    sign = made.pick({"lost sign": 1, "parent's motion left out": 0}, -1)
    return (tau + sign * (JL + share * Jm) * alpha) / (JL + n * crossed * Jm)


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
        **with_slips(
            carried_acceleration,
            {
                "armature for exact": "Your rotor accelerates at nÿ alone. It rides on the parent, "
                "and so has α too.",
                "n² for n": "You geared up α along with ÿ. With the joint locked, the rotor turns "
                "just as fast as the parent.",
                "effort not crossed": "The torque that the rotor needs must cross the gear before "
                "it adds to the link's.",
                "ratio left out": "All of the rotor's torque crosses the gear, including the part "
                "that is due to α.",
                "lost sign": "Try τ = 0 with no rotor. When the parent speeds up, does a free link "
                "run ahead of it, or fall behind?",
                "parent's motion left out": "This holds on a fixed base. ÿ is relative to a parent "
                "that is itself speeding up.",
            },
        ),
    ),
)

FRAMES = {
    "transposed transform": "X takes a motion from parent to child as it stands, and its "
    "transpose takes a force back. You have one the wrong way round.",
    "transform left out": trees.EITHER_WAY["transform left out"],
}
LINKS_TRANSFORM = "The rotor has a frame of its own. You take its share across with the link's X."
LOST_SIGN = (
    "That would do for a positive ratio only. A reversing gear spins the rotor the other way."
)
CROSSED_TWICE = "`tau` is the generalized force, so the ratio is in it already."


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
        **function_with_slips(
            rotor_terms,
            {
                **FRAMES,
                **trees.VELOCITY_PRODUCT,
                **trees.BIAS_FORCE,
                **trees.MISSING_C,
                "ratio left out": "`yd` is the link's joint speed. The rotor's joint is faster.",
                "lost sign": LOST_SIGN,
                "ratio upside down": "The rotor is port 1, and turns n times as fast as the joint.",
                "ratio left out of c": "c needs the same joint velocity as v does, ratio included.",
                "parent's frame in c": "In c you cross the parent's velocity, which is in the "
                "parent's frame, with a vector in the rotor's.",
            },
        ),
        **both_signs(rotor_case, 1, ROTOR_RUNGS),
        returns=["v_r", "c_r", "z_r"],
        forbid=[velocity_pass, *SOLVERS],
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
        **function_with_slips(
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
                "link's transform for rotor's": LINKS_TRANSFORM,
                "rotor left out of d": "Your d is the link's alone. The joint must also speed up "
                "the rotor.",
                "sign of the bias": "Each z is force that a body needs, so its share comes off τ.",
            },
        ),
        **both_signs(pair_state, 2, PAIR_RUNGS),
        returns=["d", "h", "u"],
        forbid=SOLVERS,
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
        **function_with_slips(
            hand_over,
            {
                **FRAMES,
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
                "link's transform for rotor's": LINKS_TRANSFORM,
                "elementwise for outer product": "`h * h` is six squares. For h hᵀ, use "
                "`np.outer`.",
            },
        ),
        **both_signs(hand_over_case, 3, HAND_OVER_RUNGS),
        returns=["Ia", "pa"],
        forbid=SOLVERS,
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
        **function_with_slips(
            outward,
            {
                **trees.OUTWARD,
                **trees.MISSING_BODY,
                **trees.GRAVITY,
                **trees.MISSING_C,
                "frames mixed": "That is lesson 08's formula. Here h is in the parent's frame, and "
                "c is in u already.",
                "transformed twice": "This h is in the parent's frame already, so it meets the "
                "parent's acceleration with no X.",
                "joint's acceleration left out": "A link's children also feel its own joint's ÿ.",
            },
        ),
        **on_trees(
            "outward", "tree X c d h u", outward_case, ["a real ratio", "a reversing ratio"]
        ),
        forbid=SOLVERS,
    ),
)

# A pair crosses to its parent by two transforms, so the slip with one has no single form.
PAIRS_INWARD = {name: hint for name, hint in trees.INWARD.items() if name != "parent's transform"}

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
        **function_with_slips(
            geared_aba,
            {
                **trees.GRAVITY,
                **trees.EVERY_PASS,
                **trees.placed("inward", PAIRS_INWARD),
                **trees.placed("outward", trees.OUTWARD | trees.MISSING_C),
                "armature for exact": "This is the armature approximation. The rotors must be "
                "bodies, with their share of h, u and the hand-over.",
                "rotor on the wrong link": "A rotor rides on the parent of the link it drives.",
                "lost sign @ ratio": LOST_SIGN,
                "rotor's angle not geared": "An unbalanced rotor's angle matters, and is geared "
                "just as its speed is.",
                "effort crossed twice": CROSSED_TWICE,
                "missing c @ inward": "You use p where z belongs. " + trees.MISSING_C["missing c"],
                "I for Iᴬ": "A link's z needs its articulated inertia, children included. Form it "
                "in the inward pass.",
                "Iᴬ passed up for Iᵃ": "You hand over each pair with its joint locked.",
                "rotor's speed not geared": "You give each rotor its link's joint speed. It turns "
                "n times as fast.",
                "link's c for rotor's": "The rotor's z is made with the link's c. Each body has "
                "its own.",
            },
        ),
        **on_trees("geared_aba", "tree n y yd tau"),
        forbid=SOLVERS,
        also=[by_projection],
    ),
)


def gyroscopic_moment(made):
    ratio = made.pick({"n² for n": 120**2, "ratio left out": 1, "armature for exact": 0}, -120)
    return made.pick({"lost sign": -1}, 1) * np.cross([0, 0, 2], [0, 4e-4 * ratio * 1.5, 0])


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
        **with_slips(
            gyroscopic_moment,
            {
                "lost sign": "Check the sign of n and the order of the cross product. The moment "
                "on the rotor is wanted, not its reaction.",
                "n² for n": "Momentum goes with speed, not its square.",
                "ratio left out": "The rotor spins faster than the joint.",
                "armature for exact": "The speeds are steady, but the direction of the angular "
                "momentum is not.",
            },
        ),
        unit="N*m",
        absolute=1e-9,
    ),
)


def worst_ratio(made):
    square = made.pick({"ratio upside down": Jm / JL}, JL / Jm)
    return square if "lost square root" in made else sp.sqrt(square)


def worst_error(made):
    torque = made.pick({"ratio left out": Jm}, sp.sqrt(Jm * JL))
    d = made.pick({"rotor left out": JL, "torque for acceleration": 1}, 2 * JL)
    return made.pick({"lost sign": -1}, 1) * torque / d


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
        **with_slips(
            worst_ratio,
            {
                "lost square root": "This is n². Look again at where the slope is zero.",
                "ratio upside down": "A lighter rotor should need a higher ratio before it counts.",
            },
        ),
    ),
    error_worst=Expression(
        **with_slips(
            worst_error,
            {
                "rotor left out": "The missing torque acts on the whole of d, reflected rotor "
                "included.",
                "torque for acceleration": "This is the missing torque for a unit of α. What "
                "acceleration does it cause?",
                "lost sign": "The size is wanted, which is positive.",
                "ratio left out": "The torque that the rotor needs for α must cross the gear, and "
                "so carries a factor n.",
            },
        ),
    ),
)


def wrist_inertia(made):
    first, second = (JB, JA) if "rotors swapped" in made else (JA, JB)
    coupling = first + made.pick({"lost sign": 1}, -1) * second
    coupling *= made.pick({"armature for exact": 0, "coupling doubled": 2}, 1)
    shared = sp.Matrix([[JA + JB, coupling], [coupling, JA + JB]])
    D = made.pick({"one rotor a joint": sp.diag(first, second)}, shared)
    return made.pick({"n for n²": n}, n**2) * D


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
        **with_slips(
            wrist_inertia,
            {
                "armature for exact": "Look off the diagonal. The squared speeds also hold "
                "products ẏ₁ẏ₂.",
                "one rotor a joint": "Neither rotor belongs to one joint. Move either joint, and "
                "both spin.",
                "n for n²": "Energy goes with speed squared, ratio included.",
                "coupling doubled": "The term in ẏ₁ẏ₂ is shared between two entries of the matrix.",
                "lost sign": "Rotor B turns backwards when the wrist rolls, and its cross term "
                "shows it.",
                "rotors swapped": "It is rotor A that follows the sum of the two joints, and B "
                "their difference.",
            },
        ),
    ),
)
