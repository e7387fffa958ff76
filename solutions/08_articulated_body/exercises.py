"""The exercises of lesson 08: right answers, known mistakes and hints."""

from dataclasses import replace

import numpy as np
import sympy as sp

from cogwork.checks import Array, Exercise, Expression, Function, Ladder, Number, Rung
from cogwork.robots import Tree, aba, algorithms, crba, random_tree, rnea
from cogwork.robots.geared_aba import geared_aba
from cogwork.teaching import trees
from cogwork.teaching.references import NO_SLIP, function_with_slips, with_slips

WHOLE_ALGORITHMS = [aba, crba, rnea, geared_aba]


def rod_acceleration(made):
    inertias = {
        "point mass for rigid body": 3 * 0.4**2,
        "parallel axis counted twice": 0.64 + 3 * 0.4**2,
    }
    return made.pick({"lost sign": 1}, -1) * 3 * 0.4 * 2 / made.pick(inertias, 0.64)


def felt_mass(made):
    freed = made.pick({"joint locked": 0, "lost sign": -1}, 1) * (3 * 0.4) ** 2 / 0.64
    mass = made.pick({"child left out": 2}, 5 - freed)
    return mass * made.pick({"force for inertia": 2}, 1)


push_cart = Exercise(
    "08-push-cart",
    nudge=[
        "At θ = 0 and at rest, every sine vanishes. The hinge's equation then has one unknown. "
        "Take its value, sign and all, to the cart's equation.",
        "With τ = 0, the hinge's equation is 0 = m₂ℓẍ + Jθ̈. Solve it for θ̈, find F from the "
        "cart's equation, and divide by ẍ.",
        "Try your method on the bob, for which J = m₂ℓ² = 0.48 kg·m². It should give θ̈ = −5 "
        "rad/s², and the 2 kg of the cart alone.",
    ],
    remark="The rod's foot lags behind, so only a quarter of the rod's mass is felt.",
    thetadd_rod=Number(
        **with_slips(
            rod_acceleration,
            {
                "lost sign": "Does the rod's foot lead the cart, or lag?",
                "point mass for rigid body": "That would leave the mass centre at rest, as for a "
                "bob on a string. A rod also resists turning: use J.",
                "parallel axis counted twice": "J is about the hinge already, so it needs no m₂ℓ² "
                "added.",
            },
        ),
        unit="rad/s**2",
    ),
    m_felt=Number(
        **with_slips(
            felt_mass,
            {
                "joint locked": "That is the mass with the hinge welded. Keep the θ̈ term.",
                "child left out": "That is the cart alone. The hinge must push on the rod to set "
                "it turning.",
                "lost sign": "This is more than cart and rod together. Carry the sign of θ̈ into F.",
                "force for inertia": "That is the force. The mass felt is the force for each unit "
                "of acceleration.",
            },
        ),
        unit="kg",
    ),
)

m1, m2, l, J, g = sp.symbols("m_1 m_2 l J g", positive=True)
theta, thetad, tau = sp.symbols("theta thetadot tau", real=True)
coupling = m2 * l * sp.cos(theta)
whirl = -m2 * l * sp.sin(theta) * thetad**2
weight = m2 * g * l * sp.sin(theta)


def articulated_mass(made):
    freed = coupling ** made.pick({"coupling not squared": 1}, 2) / J
    locked = made.pick({"child's mass left out": m1}, m1 + m2)
    return locked + made.pick({"joint locked": 0, "lost sign": 1}, -1) * freed


def articulated_bias(made):
    swing = made.pick({"joint effort left out": 0}, tau)
    swing += made.pick({"gravity left out": 0, "sign of gravity": 1}, -1) * weight
    pull = made.pick({"velocity terms left out": 0, "sign of velocity terms": -whirl}, whirl)
    return made.pick({"lost sign": -1}, 1) * (pull + coupling * swing / J)


any_angle = Exercise(
    "08-any-angle",
    nudge=[
        "Solve the hinge's equation for θ̈, and put that into the cart's. Whatever multiplies ẍ "
        "is the mass, and all the rest is the bias.",
        "Give the coupling m₂ℓ cos θ a name, since it stands in both equations. Your θ̈ has one "
        "part in ẍ and one without, and the cart's equation multiplies both by that coupling. Do "
        "not lose its own term in θ̇².",
        "Take m₁ = 2, m₂ = 3, ℓ = 1, J = 4, g = 10, θ = 60°, θ̇ = 2 and τ = 1. You should find a "
        "mass of 4.44 kg, and a bias of −19.8 N.",
    ],
    remark="The mass depends on position alone. Speed, gravity and the motor are all in the bias.",
    m_A=Expression(
        **with_slips(
            articulated_mass,
            {
                "joint locked": "θ̈ depends on ẍ, so its term adds to the mass too.",
                "lost sign": "Freeing a hinge cannot make the cart heavier. Check the sign of ẍ in "
                "your θ̈.",
                "coupling not squared": "The coupling acts twice: the cart swings the rod, and the "
                "rod pushes back.",
                "child's mass left out": "With the hinge locked you would push both bodies. Start "
                "from the whole of the cart's term in ẍ.",
            },
        ),
    ),
    p_A=Expression(
        **with_slips(
            articulated_bias,
            {
                "joint effort left out": "The hinge's motor swings the rod, and the cart feels "
                "that. Keep τ in θ̈.",
                "gravity left out": "Gravity does not push along the track, but it does swing the "
                "rod.",
                "sign of gravity": "The weight's term changes sign when it crosses to the side of "
                "τ.",
                "velocity terms left out": "A whirling rod pulls on its hinge. Keep the θ̇² term "
                "of the cart's equation.",
                "lost sign": "The bias is the force that you supply to keep ẍ at zero, not the "
                "force on you.",
                "sign of velocity terms": "The θ̇² term is on the same side as ẍ already, and "
                "keeps its sign.",
            },
        ),
    ),
)

OUTER_PRODUCT = {
    "inner for outer product": "For a flat array, `h @ h.T` is a single number. You need the "
    "outer product, which is a matrix.",
    "elementwise for outer product": "For a flat array, `h * h.T` is a row of squares. You need "
    "the outer product, which is a matrix.",
}

rigid, column = 4 * np.eye(2), np.array([1.6, 1.2])


def freed_block(made):
    products = {
        "off-diagonal left out": np.diag(column**2),
        "inner for outer product": 1.25**2 + column @ column,
        "elementwise for outer product": column**2,
    }
    freed = made.pick(products, np.outer(column, column)) / made.pick({"d left out": 1}, 1.25)
    return rigid + made.pick({"joint locked": 0, "lost sign": 1}, -1) * freed


free_hinge = Exercise(
    "08-free-hinge",
    nudge=[
        "With this s, h is one column of the matrix and d is one entry. hhᵀ is the matrix whose "
        "entry (j, k) is hⱼ times hₖ.",
        "Here h is the first column of Iᴬ, and d is its first entry. The block needs only the "
        "last two entries of h: form their four products, divide by d, and take the result from "
        "the block of Iᴬ.",
        "Try a smaller case. If Iᴬ has the rows (2, 1) and (1, 3), and s = (1, 0), then h = "
        "(2, 1) and d = 2, and Iᵃ has the rows (0, 0) and (0, 2.5).",
    ],
    remark="Accelerate the hinge along x, and you must push along y too. No point mass does that.",
    felt_block=Array(
        **with_slips(
            freed_block,
            {
                "joint locked": "That is the block of Iᴬ. Take off what the hinge frees.",
                "lost sign": "A free joint takes inertia away. Yours adds some.",
                "d left out": "Divide hhᵀ by d.",
                "off-diagonal left out": "hhᵀ is a full matrix. It has entries where the rigid "
                "body has none.",
                **OUTER_PRODUCT,
            },
        ),
        unit="kg",
    ),
)


def first_pass(tree, X, qd, made=NO_SLIP):
    v, c, p = np.zeros((3, len(tree) + 1, 6))
    for i in trees.outward(len(tree), made):
        v[i] = trees.inherited(tree, X, v, i, made) + tree.s[i] * qd[i]
        c[i] = 0 if "missing c" in made else trees.velocity_product(v[i], tree.s[i], qd[i], made)
        p[i] = trees.bias_force(v[i], tree.I[i], made)
    return v[:-1], c[:-1], p[:-1]


def one_joint(IA, pA, s, c, tau, made=NO_SLIP):
    h = IA @ s
    d = s @ h
    u = tau - made.pick({"bias left out of u": 0, "sign of the bias": -1}, 1) * s @ pA
    products = {"inner for outer product": h @ h, "elementwise for outer product": h * h}
    freed = made.pick(products, np.outer(h, h)) / made.pick({"d left out": 1}, d)
    Ia = IA + made.pick({"lost sign": 1}, -1) * freed
    of_c = made.pick({"missing c": 0, "Iᴬ for Iᵃ in the bias": IA @ c}, Ia @ c)
    driving = made.pick({"joint effort left out": 0, "τ for u": tau}, u)
    return h, d, u, Ia, made.pick({"own bias left out": 0}, pA) + of_c + h * driving / d


def second_pass(tree, X, c, p, tau, made=NO_SLIP):
    IA, pA = np.array(tree.I), np.array(p)
    h, (d, u) = np.zeros((len(tree), 6)), np.zeros((2, len(tree)))
    for i in trees.inward(len(tree), made):
        h[i], d[i], u[i], Ia, pa = one_joint(IA[i], pA[i], tree.s[i], c[i], tau[i], made)
        if (parent := trees.parent_of(tree, i, made)) < 0:
            continue
        across = trees.transform(tree, X, i, made)
        Ia = across.T @ made.pick({"Iᴬ passed up for Iᵃ": IA[i]}, Ia) @ across
        pa = made.pick({"pᴬ passed up for pᵃ": pA[i]}, pa)
        pa = pa if "bias not transformed" in made else across.T @ pa
        inertia = made.pick({"= for += in the inertia": tree.I}, IA)[parent]
        bias = made.pick({"= for += in the bias": p}, pA)[parent]
        IA[parent] = trees.gathered(inertia, tree.I[parent], Ia, made)
        pA[parent] = trees.gathered(bias, p[parent], pa, made)
    return h, d, u


def third_pass(tree, X, c, h, d, u, made=NO_SLIP):
    a, qdd = np.zeros((len(tree) + 1, 6)), np.zeros(len(tree))
    a[-1] = trees.base_acceleration(tree, made)
    for i in trees.outward(len(tree), made):
        inherited = trees.inherited(tree, X, a, i, made)
        a[i] = inherited + (0 if "missing c" in made else c[i])
        felt = made.pick({"c added too late": inherited}, a[i])
        qdd[i] = (u[i] + made.pick({"lost sign": 1}, -1) * h[i] @ felt) / d[i]
        if "joint's acceleration left out" not in made:
            a[i] += tree.s[i] * qdd[i]
    return qdd


def whole(tree, q, qd, tau, f_ext, made=NO_SLIP):
    X = tree.transforms(q)
    v, c, p = first_pass(tree, X, qd, made.at("one"))
    if "outside force transformed" in made:
        f_ext = np.einsum("bji,bj->bi", X, f_ext)
    f_ext = f_ext * made.pick({"sign of the outside force": -1, "outside force left out": 0}, 1)
    if "outside force on its own joint" in made:
        tau, f_ext = tau + (tree.s * f_ext).sum(axis=1), 0 * f_ext
    p = made.pick({"bias overwritten": 0}, p) - f_ext
    c = made.pick({"v for c": v}, c)
    h, d, u = second_pass(tree, X, c, p, tau, made.at("two"))
    return third_pass(tree, X, c, h, d, u, made.at("three"))


def felt_at_root(tree, q, braked, made=NO_SLIP):
    X, IA = tree.transforms(q), np.array(tree.I)
    for i in trees.inward(len(tree), made):
        brakes = {"brakes ignored": False, "joint locked": True}
        locked = made.pick(brakes, (i in braked) != ("brakes the wrong way round" in made))
        parent = trees.parent_of(tree, i, made)
        if parent < 0 or (locked and "child left out" in made):
            continue
        h = IA[i] @ tree.s[i]
        handed = IA[i] if locked else IA[i] - np.outer(h, h) / (tree.s[i] @ h)
        if locked and "I passed up for Iᴬ" in made:
            handed = tree.I[i]
        across = trees.transform(tree, X, i, made)
        IA[parent] = trees.gathered(IA[parent], tree.I[parent], across.T @ handed @ across, made)
    return tree.s[0] @ IA[0] @ tree.s[0]


def two_roots(rng, size):
    """A tree with two bodies on the base, under a gravity of its own."""
    bodies = list(random_tree(rng, size, branched=False).bodies)
    bodies[2] = replace(bodies[2], parent="")
    return Tree(bodies, gravity=rng.uniform(-8, 8, 3).round(2))


def worked_case(seed, size, draw_tree=random_tree):
    """The quantities of a spatial tree."""
    rng = np.random.default_rng(seed)
    tree = draw_tree(rng, size)
    q, qd, tau = rng.uniform(-2, 2, (3, size)).round(2)
    return quantities(tree, q, qd, tau, rng.uniform(-5, 5, (size, 6)).round(1))


def quantities(tree, q, qd, tau, f_ext=0):
    """Every quantity of the algorithm, by name."""
    X, f_ext = tree.transforms(q), f_ext + np.zeros((len(tree), 6))
    _, c, p = (part.round(3) for part in algorithms.velocity_pass(tree, X, qd))
    h, d, u = (part.round(4) for part in algorithms.inertia_pass(tree, X, c, p, tau))
    given = {"tree": tree, "q": q, "qd": qd, "tau": tau, "f_ext": f_ext}
    return given | {"X": X, "c": c, "p": p, "h": h, "d": d, "u": u}


CASES = [worked_case(seed, size) for seed, size in [(1, 4), (2, 5), (3, 3), (4, 6)]]
TWO_ROOTS = [worked_case(seed, 4, two_roots) for seed in (5, 6)]


def tried_on(names, further=(), **ladder):
    def arguments(*cases):
        return [tuple(case[name] for name in names.split()) for case in cases]

    rungs = [*trees.rungs(names, quantities, **ladder), *further]
    return {
        "inputs": Ladder(arguments(*CASES[:2], TWO_ROOTS[0]), rungs),
        "unseen": arguments(*CASES[2:], TWO_ROOTS[1]),
    }


def joint_case(rng):
    tree, i = random_tree(rng, 3), rng.integers(3)
    pA, c = rng.uniform(-3, 3, (2, 6)).round(2)
    return tree.I.sum(axis=0).round(4), pA, np.array(tree.s[i]), c, round(rng.uniform(-5, 5), 2)


pass_one = Exercise(
    "08-pass-one",
    nudge=[
        "Loop over `enumerate(tree.parent)`. Find the joint's own velocity s q̇ first: both v and "
        "c use it. A parent of −1 is the base, which is at rest.",
        "Make three arrays of zeros, with a row of six for each body. Find v first, bringing the "
        "parent's across with `X[i]`. In c, that v carries a motion, and in p it carries the "
        "momentum I v, which is a force vector.",
        'Let `two = Tree([Body("a"), Body("b", "a", position=(1, 0, 0), '
        "mass=2, centre=(1, 0, 0))])`. Then "
        "`pass_one(two, two.transforms([0, 0]), np.array([1, 2]))` should give `v[1]` = "
        "(0, 0, 3, 0, 1, 0), `c[1]` = (0, 0, 0, 2, 0, 0) and `p[1]` = (0, 0, 0, −24, 0, 0).",
    ],
    remark="Nothing here needed an acceleration, which is why this pass can go first.",
    pass_one=Function(
        **function_with_slips(
            first_pass,
            {
                **trees.OUTWARD,
                **trees.MISSING_BODY,
                **trees.VELOCITY_PRODUCT,
                **trees.BIAS_FORCE,
                "missing c": "Your c is zero. Cross the body's whole velocity with the joint's: a "
                "motion crossed with itself gives nothing.",
            },
        ),
        **tried_on("tree X qd", without=["speed", "gravity"]),
        returns=["v", "c", "p"],
        absolute=1e-9,
        forbid=[algorithms.velocity_pass, *WHOLE_ALGORITHMS],
    ),
)

JOINT_SLIPS = {
    "missing c": "Your pᵃ has no term in c. The body has that acceleration even when its parent "
    "has none, and it takes a force.",
    "Iᴬ for Iᵃ in the bias": "You multiply c by Iᴬ. The joint gives way under c as under any other "
    "acceleration, so c meets the smaller inertia.",
    "joint effort left out": "Your pᵃ has no term in u. What accelerates the joint pushes back on "
    "the parent.",
    "τ for u": "In pᵃ you have the whole of τ accelerating the joint. Only what the bias leaves "
    "of it does that.",
    "own bias left out": "Your pᵃ has lost pᴬ. The body needs that force whatever its joint does.",
    "bias left out of u": "Not all of τ is left to accelerate the joint. The bias force takes its "
    "share first.",
    "sign of the bias": "The bias is force that the body needs, so its share comes off τ.",
    "lost sign": "A free joint takes inertia away. Your Iᵃ adds some.",
    "d left out": "In Iᵃ, the product hhᵀ has yet to be divided by something.",
    **OUTER_PRODUCT,
}
ONE_AXIS = "np.eye(6) + 1, {}, np.eye(6)[0], {}, {}"
JOINTS = [
    Rung("inertia alone", ONE_AXIS.format("np.zeros(6)", "np.zeros(6)", 0.0)),
    Rung("a joint effort", ONE_AXIS.format("np.zeros(6)", "np.zeros(6)", 5.0)),
    Rung("a bias force", ONE_AXIS.format("np.ones(6)", "np.zeros(6)", 5.0)),
    Rung("an acceleration c", ONE_AXIS.format("np.ones(6)", "np.eye(6)[1]", 5.0)),
]

free_joint = Exercise(
    "08-free-joint",
    nudge=[
        "Five lines, in the order returned. d and u are plain numbers, h and pᵃ have six entries, "
        "and Iᵃ is 6 × 6. Look up `np.outer`.",
        "Step 2 gives h, d and u, and the box of step 3 the other two. For flat arrays, sᵀh is "
        "`s @ h`, but hhᵀ needs `np.outer`. Find Iᵃ before pᵃ, because it is Iᵃ that multiplies c.",
        "With `e = np.eye(6)`, `free_joint(e + 1, np.ones(6), e[0], e[1], 5)` should give h = "
        "(2, 1, 1, 1, 1, 1), d = 2, u = 4 and pᵃ = (5, 4.5, 3.5, 3.5, 3.5, 3.5). `Ia[1, 1]` "
        "should be 1.5.",
    ],
    remark="This is the only step of the algorithm that inverse dynamics has no match for.",
    free_joint=Function(
        **function_with_slips(one_joint, JOINT_SLIPS),
        inputs=Ladder(joint_case, JOINTS),
        returns=["h", "d", "u", "Ia", "pa"],
        absolute=1e-9,
        forbid=[algorithms.inertia_pass, *WHOLE_ALGORITHMS],
    ),
)

pass_two = Exercise(
    "08-pass-two",
    nudge=[
        "Start from copies of `tree.I` and `p`, and count i down. Free joint i, store h, d and u, "
        "and add to the parent's totals unless the parent is the base.",
        "Loop over `reversed(range(len(tree)))`, and give `free_joint` the running totals of body "
        "i, which by then include its children. Step 4 carries the Iᵃ and pᵃ that it returns into "
        "the parent's frame. Add them with `+=`, for a parent may have other children.",
        'Let `two = Tree([Body("a", inertia=(1, 1, 1)), Body("b", "a", position=(1, 0, 0), '
        "mass=1, centre=(1, 0, 0), inertia=(1, 1, 1))])` and `ones = np.ones((2, 6))`. Then "
        "`pass_two(two, two.transforms([0, 0]), ones, ones, np.array([8, 3]))` should give d = "
        "(1.5, 2) and u = (1.5, 2).",
    ],
    remark="Each body was visited once, and no matrix was inverted.",
    pass_two=Function(
        **function_with_slips(
            second_pass,
            {
                **trees.INWARD,
                **trees.MISSING_BODY,
                "Iᴬ passed up for Iᵃ": "You hand the parent the whole of Iᴬ, as if the joint were "
                "welded. It feels only what gets through the joint.",
                "pᴬ passed up for pᵃ": "The parent gets the bias from before the joint was freed.",
                "bias not transformed": "Your pᵃ is still in the child's frame when you add it.",
                "= for += in the inertia": "Each child wipes out the inertia that its sibling "
                "handed up. Add to the parent's running total.",
                "= for += in the bias": "Each child wipes out the "
                "bias that its sibling handed up. Add to the parent's running total.",
                **JOINT_SLIPS,
            },
        ),
        **tried_on("tree X c p tau", without=["gravity"], is_inward=True),
        returns=["h", "d", "u"],
        absolute=1e-9,
        forbid=[algorithms.inertia_pass, *WHOLE_ALGORITHMS],
    ),
)

pass_three = Exercise(
    "08-pass-three",
    nudge=[
        "Keep every body's acceleration, for its children will need it. For each body find a′, "
        "then q̈, then a. The base's acceleration is not zero.",
        "a′ is the parent's acceleration, brought across by `X[i]`, plus c. For every body whose "
        "parent is −1, use `-tree.a_gravity` as the parent's. The box of step 2 then gives q̈, "
        "and what you store for the children includes s q̈.",
        'Let `lift = Tree([Body("a", joint="prismatic"), Body("b", "a", joint="prismatic")])` and '
        "`X = lift.transforms([0, 0])`. Then `pass_three(lift, X, np.ones((2, 6)), "
        "lift.s, np.array([1, 2]), np.array([20, 30]))` should return (9.19, 4.5). On the way, "
        "the first body's a′ ends in 10.81.",
    ],
    remark="Each joint needed one division, where the mass matrix needs a whole solve.",
    pass_three=Function(
        **function_with_slips(
            third_pass,
            {
                **trees.OUTWARD,
                **trees.MISSING_BODY,
                **trees.GRAVITY,
                **trees.MISSING_C,
                "joint's acceleration left out": "A joint's children never learn "
                "of its acceleration. Add the joint's own part before going on.",
                "c added too late": "You find q̈ before c is in a′. The joint answers to all that "
                "its body would do if it were locked.",
                "lost sign": "Accelerating the body by a′ uses up part of u, so that term comes "
                "off.",
            },
        ),
        **tried_on("tree X c h d u"),
        forbid=[algorithms.acceleration_pass, *WHOLE_ALGORITHMS],
    ),
)


def varied(names, features, **changes):
    """Some of the small trees again, each under a new name, with these quantities changed."""
    rungs = trees.rungs(names, lambda *state: quantities(*state) | changes)
    return [replace(rung, adds=features[rung.adds]) for rung in rungs if rung.adds in features]


PUSH = [1.0, 2, 0, 0, 3, 1]
PUSHED = [
    *varied("tree q qd tau f_ext", {"one body": "an outside force"}, f_ext=np.array([PUSH])),
    *varied(
        "tree q qd tau f_ext",
        {"speed": "an outside force on a child"},
        f_ext=np.outer([0, 1], PUSH),
    ),
]

assemble = Exercise(
    "08-assemble",
    nudge=[
        "Find X, and run the passes in order. For the outside force, write Newton's law for one "
        "body, f + f_ext = Ia + p, and bring it back to the form f = Ia + bias.",
        "Pass one gives v, c and p, pass two turns c, p and τ into h, d and u, and pass three "
        "finishes. Only p needs changing, between the first two. If the world helps to push a "
        "body, must its joint supply more, or less?",
        'Let `lift = Tree([Body("a", joint="prismatic", mass=2)])`, a mass on an upright slide, '
        "and `push = np.array([[0, 0, 0, 0, 0, 6]])`. Then "
        "`accelerations(lift, [0], [0], [4], push)` should return one acceleration, −4.81.",
    ],
    remark="That is the articulated-body algorithm, whole.",
    accelerations=Function(
        **function_with_slips(
            whole,
            {
                **trees.GRAVITY,
                **trees.placed("one", trees.VELOCITY_PRODUCT),
                "× for ×* @ one": trees.BIAS_FORCE["× for ×*"],
                **trees.EVERY_PASS,
                **trees.placed("two", trees.INWARD),
                **trees.placed("three", trees.OUTWARD | trees.MISSING_C),
                "sign of the outside force": "The bias is what the joints must supply. A push "
                "from outside does some of that work for them.",
                "outside force left out": "The outside forces have no effect. `f_ext` must reach "
                "the bias before pass two.",
                "bias overwritten": "Your bias is the outside force alone, without pass one's. A "
                "body needs both.",
                "v for c": "You hand on v where c is wanted. Pass one returns v, c and p, in that "
                "order.",
                "outside force transformed": "Each row of `f_ext` is in its own body's frame "
                "already, as the bias is.",
                "outside force on its own joint": "You give each outside force to its own joint "
                "alone. What that joint does not give way to reaches the parent.",
            },
        ),
        **tried_on("tree q qd tau f_ext", PUSHED),
        forbid=WHOLE_ALGORITHMS,
    ),
)


def shift_cost(made):
    products = made.pick({"one product for two": 1, "three products for two": 3}, 2)
    return products * 6 ** made.pick({"entries for operations": 2}, 3)


def aba_growth(made):
    growth = (240 / 30) ** made.pick({"square for linear cost": 2}, 1)
    return made.pick({"passes counted again": 3}, 1) * growth


def solve_growth(made):
    growth = (240 / 30) ** made.pick({"entries for operations": 2}, 3)
    return growth / made.pick({"constant kept": 6}, 1)


count = Exercise(
    "08-count",
    nudge=[
        "How many entries has a product of two 6 × 6 matrices, and how many multiplications make "
        "one entry? For the growth, ask what power of the number of bodies each cost holds.",
        "Each entry of a product is a row times a column, and three matrices are multiplied two "
        "at a time. For each growth, divide the cost at 240 links by the cost at 30: any constant "
        "factor cancels.",
        "One product of two 3 × 3 matrices takes 27 multiplications. From 10 bodies to 20, the "
        "ABA's work doubles, while the solve goes from about 167 multiplications to about 1,333.",
    ],
    remark="Moving the inertia to the parent's frame is over half the work of the algorithm.",
    per_shift=Number(
        **with_slips(
            shift_cost,
            {
                "one product for two": "Three matrices make two products.",
                "three products for two": "A transpose costs no multiplication.",
                "entries for operations": "Each entry is a sum of several products.",
            },
        ),
        digits=9,
    ),
    growth_aba=Number(
        **with_slips(
            aba_growth,
            {
                "square for linear cost": "An articulated inertia is 6 × 6 however many bodies it "
                "stands for, so the work for each body stays the same.",
                "passes counted again": "The short chain has three passes too.",
            },
        ),
        digits=9,
    ),
    growth_solve=Number(
        **with_slips(
            solve_growth,
            {
                "entries for operations": "That is how the size of M grows. Eliminating each "
                "unknown sweeps over all of it.",
                "constant kept": "The sixth is in both costs, and cancels.",
            },
        ),
        digits=4,  # Enough to refuse any other whole number, and to know a rounded sixth.
    ),
)

BRAKES = [[1], [2, 3], [2], [1, 4, 5]]
BRAKE_CASES = [(case["tree"], case["q"], on) for case, on in zip(CASES, BRAKES, strict=True)]

BRAKED = [
    *trees.rungs(
        "tree q braked",
        lambda *state: quantities(*state) | {"braked": []},
        without=["speed", "gravity", "two roots"],
    ),
    *varied(
        "tree q braked",
        {"a second body": "a brake", "a chain of three": "a braked parent"},
        braked=[1],
    ),
]

brakes = Exercise(
    "08-brakes",
    nudge=[
        "Only the inertias of pass two matter. Go back to the derivation, and set q̈ = 0 in place "
        "of solving for it: what does the parent feel then?",
        "With q̈ = 0 the body's acceleration is just a′, so nothing is taken off its Iᴬ. Sweep "
        "inward as in pass two, choosing at each joint what to hand up. What you feel at the end "
        "is joint 0's d.",
        "Try the mast and its arms. `felt_at_root(mobile.tree, np.ones(5), [])` should return "
        "0.552. With `[1]` braked it should be 0.565, and with `[1, 2]` it should be 0.656.",
    ],
    remark="With every brake on, this is the corner entry of M. With none, it is d of the root.",
    felt_at_root=Function(
        **function_with_slips(
            felt_at_root,
            {
                **trees.INWARD,
                "brakes ignored": "Every joint of yours is free. A braked one gives no way.",
                "joint locked": "Every joint of yours is locked. Those not listed still give way.",
                "brakes the wrong way round": "You free the listed joints, and lock the others.",
                "child left out": "You skip a braked body. Its parent now has to carry all of it.",
                "I passed up for Iᴬ": "A braked body hands up its own inertia, but you lose what "
                "its children handed to it.",
            },
        ),
        inputs=Ladder(BRAKE_CASES[:2], BRAKED),
        unseen=[*BRAKE_CASES[2:], (*BRAKE_CASES[1][:2], [])],
        forbid=WHOLE_ALGORITHMS,
    ),
)
