"""The exercises of lesson 08: right answers, known mistakes and hints."""

from dataclasses import replace

import numpy as np
import sympy as sp

from cogwork.checks import Array, Exercise, Expression, Function, Mistake, Number
from cogwork.robots import Tree, aba, algorithms, crba, random_tree, rnea
from cogwork.robots.geared_aba import geared_aba
from cogwork.robots.spatial import cross_force, cross_motion

WHOLE_ALGORITHMS = [aba, crba, rnea, geared_aba]


def slips(reference, hints):
    """The known mistakes of a reference that takes a slip's name and returns a function."""
    return [Mistake(name, reference(name), hint) for name, hint in hints.items()]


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
        -3 * 0.4 * 2 / 0.64,
        "rad/s**2",
        mistakes=[
            Mistake("lost sign", 3 * 0.4 * 2 / 0.64, "Does the rod's foot lead the cart, or lag?"),
            Mistake(
                "point mass for rigid body",
                -2 / 0.4,
                "That would leave the mass centre at rest, as for a bob on a string. A rod also "
                "resists turning: use J.",
            ),
            Mistake(
                "parallel axis counted twice",
                -3 * 0.4 * 2 / (0.64 + 3 * 0.4**2),
                "J is about the hinge already, so it needs no m₂ℓ² added.",
            ),
        ],
    ),
    m_felt=Number(
        5 - (3 * 0.4) ** 2 / 0.64,
        "kg",
        mistakes=[
            Mistake("joint locked", 5, "That is the mass with the hinge welded. Keep the θ̈ term."),
            Mistake(
                "child left out",
                2,
                "That is the cart alone. The hinge must push on the rod to set it turning.",
            ),
            Mistake(
                "lost sign",
                5 + (3 * 0.4) ** 2 / 0.64,
                "This is more than cart and rod together. Carry the sign of θ̈ into F.",
            ),
            Mistake(
                "force for inertia",
                2 * (5 - (3 * 0.4) ** 2 / 0.64),
                "That is the force. The mass felt is the force for each unit of acceleration.",
            ),
        ],
    ),
)

m1, m2, l, J, g = sp.symbols("m_1 m_2 l J g", positive=True)
theta, thetad, tau = sp.symbols("theta thetadot tau", real=True)
coupling = m2 * l * sp.cos(theta)
whirl = -m2 * l * sp.sin(theta) * thetad**2
weight = m2 * g * l * sp.sin(theta)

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
        m1 + m2 - coupling**2 / J,
        mistakes=[
            Mistake("joint locked", m1 + m2, "θ̈ depends on ẍ, so its term adds to the mass too."),
            Mistake(
                "lost sign",
                m1 + m2 + coupling**2 / J,
                "Freeing a hinge cannot make the cart heavier. Check the sign of ẍ in your θ̈.",
            ),
            Mistake(
                "coupling not squared",
                m1 + m2 - coupling / J,
                "The coupling acts twice: the cart swings the rod, and the rod pushes back.",
            ),
        ],
    ),
    p_A=Expression(
        whirl + coupling * (tau - weight) / J,
        mistakes=[
            Mistake(
                "joint effort left out",
                whirl - coupling * weight / J,
                "The hinge's motor swings the rod, and the cart feels that. Keep τ in θ̈.",
            ),
            Mistake(
                "gravity left out",
                whirl + coupling * tau / J,
                "Gravity does not push along the track, but it does swing the rod.",
            ),
            Mistake(
                "sign of gravity",
                whirl + coupling * (tau + weight) / J,
                "The weight's term changes sign when it crosses to the side of τ.",
            ),
            Mistake(
                "velocity terms left out",
                coupling * (tau - weight) / J,
                "A whirling rod pulls on its hinge. Keep the θ̇² term of the cart's equation.",
            ),
            Mistake(
                "lost sign",
                -whirl - coupling * (tau - weight) / J,
                "The bias is the force that you supply to keep ẍ at zero, not the force on you.",
            ),
        ],
    ),
)

rigid, column = 4 * np.eye(2), np.array([1.6, 1.2])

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
        rigid - np.outer(column, column) / 1.25,
        "kg",
        mistakes=[
            Mistake(
                "joint locked", rigid, "That is the block of Iᴬ. Take off what the hinge frees."
            ),
            Mistake(
                "lost sign",
                rigid + np.outer(column, column) / 1.25,
                "A free joint takes inertia away. Yours adds some.",
            ),
            Mistake("d left out", rigid - np.outer(column, column), "Divide hhᵀ by d."),
            Mistake(
                "off-diagonal left out",
                rigid - np.diag(column**2) / 1.25,
                "hhᵀ is a full matrix. It has entries where the rigid body has none.",
            ),
        ],
    ),
)


def first_pass(slip=None):
    def pass_one(tree, X, qd):
        v, c, p = np.zeros((3, len(tree) + 1, 6))
        for i, parent in enumerate(tree.parent):
            v_joint = tree.s[i] * qd[i]
            carry = {"transposed transform": X[i].T, "transform left out": np.eye(6)}
            source = i - 1 if slip == "chain for tree" else parent
            v[i] = carry.get(slip, X[i]) @ v[source] + v_joint
            c[i] = (cross_force if slip == "×* for ×" else cross_motion)(v[i]) @ v_joint
            c[i] *= {"cross product reversed": -1, "missing c": 0}.get(slip, 1)
            p[i] = (cross_motion if slip == "× for ×*" else cross_force)(v[i]) @ tree.I[i] @ v[i]
        return v[:-1], c[:-1], p[:-1]

    return pass_one


def one_joint(slip=None):
    def free_joint(IA, pA, s, c, tau):
        h = IA @ s
        d = s @ h
        u = tau - {"bias left out of u": 0, "sign of the bias": -1}.get(slip, 1) * s @ pA
        freed = {"inner for outer product": h @ h, "elementwise for outer product": h * h}
        Ia = IA - freed.get(slip, np.outer(h, h)) / d
        of_c = {"missing c": 0, "Iᴬ for Iᵃ in the bias": IA @ c}.get(slip, Ia @ c)
        pa = pA + of_c + (0 if slip == "joint effort left out" else h * u / d)
        return h, d, u, Ia, pa

    return free_joint


def second_pass(slip=None):
    def pass_two(tree, X, c, p, tau):
        IA, pA = np.array(tree.I), np.array(p)
        h, (d, u) = np.zeros((len(tree), 6)), np.zeros((2, len(tree)))
        order = range(len(tree))
        for i in order if slip == "inward pass run outward" else reversed(order):
            h[i], d[i], u[i], Ia, pa = one_joint(slip)(IA[i], pA[i], tree.s[i], c[i], tau[i])
            parent = i - 1 if slip == "chain for tree" else tree.parent[i]
            if parent < 0 or (parent == 0 and slip == "body 0 for the base"):
                continue
            Ia = IA[i] if slip == "Iᴬ passed up for Iᵃ" else Ia
            pa = pA[i] if slip == "pᴬ passed up for pᵃ" else pa
            back = {"transposed transform": X[i], "transform left out": np.eye(6)}.get(slip, X[i].T)
            if slip == "= for +=":
                IA[parent], pA[parent] = 0, 0
            if slip == "= for += at a branch":
                IA[parent], pA[parent] = tree.I[parent], p[parent]
            if slip == "= for += in the inertia":
                IA[parent] = tree.I[parent]
            if slip == "= for += in the bias":
                pA[parent] = p[parent]
            IA[parent] += back @ Ia @ back.T
            pA[parent] += pa if slip == "bias not transformed" else back @ pa
        return h, d, u

    return pass_two


def third_pass(slip=None):
    def pass_three(tree, X, c, h, d, u):
        a, qdd = np.zeros((len(tree) + 1, 6)), np.zeros(len(tree))
        a[-1] = {"sign of gravity": 1, "gravity left out": 0}.get(slip, -1) * tree.a_gravity
        for i, parent in enumerate(tree.parent):
            carry = X[i].T if slip == "transposed transform" else X[i]
            source = i - 1 if slip == "chain for tree" else parent
            a[i] = carry @ a[source] + (0 if slip == "missing c" else c[i])
            qdd[i] = (u[i] - h[i] @ a[i]) / d[i]
            if slip != "joint's acceleration left out":
                a[i] += tree.s[i] * qdd[i]
        return qdd

    return pass_three


def whole(slip=None):
    def accelerations(tree, q, qd, tau, f_ext):
        X = tree.transforms(q)
        v, c, p = first_pass()(tree, X, qd)
        p -= {"sign of the outside force": -1, "outside force left out": 0}.get(slip, 1) * f_ext
        if slip == "bias overwritten":
            p = -f_ext
        if slip == "v for c":
            c = v
        return third_pass()(tree, X, c, *second_pass()(tree, X, c, p, tau))

    return accelerations


def braking(slip=None):
    def felt_at_root(tree, q, braked):
        X, IA = tree.transforms(q), np.array(tree.I)
        for i in reversed(range(1, len(tree))):
            locked = {
                "brakes ignored": False,
                "joint locked": True,
                "brakes the wrong way round": i not in braked,
            }.get(slip, i in braked)
            if locked and slip == "child left out":
                continue
            h = IA[i] @ tree.s[i]
            handed = IA[i] if locked else IA[i] - np.outer(h, h) / (tree.s[i] @ h)
            if locked and slip == "I passed up for Iᴬ":
                handed = tree.I[i]
            IA[tree.parent[i]] += X[i].T @ handed @ X[i]
        return tree.s[0] @ IA[0] @ tree.s[0]

    return felt_at_root


def two_roots(rng, size):
    """A tree with two bodies on the base, under a gravity of its own."""
    first, second, *rest = random_tree(rng, size, branched=False).bodies
    return Tree([first, replace(second, parent=""), *rest], gravity=rng.uniform(-8, 8, 3).round(2))


def worked_case(seed, size, draw_tree=random_tree):
    """Every quantity of the algorithm, by name, for a spatial tree."""
    rng = np.random.default_rng(seed)
    tree = draw_tree(rng, size)
    q, qd, tau = rng.uniform(-2, 2, (3, size)).round(2)
    X, f_ext = tree.transforms(q), rng.uniform(-5, 5, (size, 6)).round(1)
    _, c, p = (part.round(3) for part in algorithms.velocity_pass(tree, X, qd))
    h, d, u = (part.round(4) for part in algorithms.inertia_pass(tree, X, c, p, tau))
    given = {"tree": tree, "q": q, "qd": qd, "tau": tau, "f_ext": f_ext}
    return given | {"X": X, "c": c, "p": p, "h": h, "d": d, "u": u}


CASES = [worked_case(seed, size) for seed, size in [(1, 4), (2, 5), (3, 3), (4, 6)]]
TWO_ROOTS = [worked_case(seed, 3, two_roots) for seed in (5, 6)]


def tried_on(names):
    def arguments(*cases):
        return [tuple(case[name] for name in names.split()) for case in cases]

    return {
        "inputs": arguments(*CASES[:2], TWO_ROOTS[0]),
        "unseen": arguments(*CASES[2:], TWO_ROOTS[1]),
    }


def joint_case(rng):
    tree, i = random_tree(rng, 3), rng.integers(3)
    pA, c = rng.uniform(-3, 3, (2, 6)).round(2)
    return tree.I.sum(axis=0).round(4), pA, np.array(tree.s[i]), c, round(rng.uniform(1, 5), 2)


CHAIN = "You take body i − 1 for the parent. On a branched tree, ask `tree.parent[i]`."
OUTWARD = "`X[i]` already carries a motion from parent to child. Its transpose is for forces."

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
        first_pass(),
        **tried_on("tree X qd"),
        returns=["v", "c", "p"],
        absolute=1e-9,
        forbid=[algorithms.velocity_pass, *WHOLE_ALGORITHMS],
        mistakes=slips(
            first_pass,
            {
                "transposed transform": OUTWARD,
                "transform left out": "The parent's velocity is in the parent's frame. Carry it "
                "into the child's before you add to it.",
                "chain for tree": CHAIN,
                "×* for ×": "In c, the thing crossed is s q̇, a motion. ×* is for forces.",
                "cross product reversed": "Your c has the wrong sign. The body's velocity comes "
                "first in the product, and the joint's second.",
                "missing c": "Your c is zero. Cross the body's whole velocity with the joint's: a "
                "motion crossed with itself gives nothing.",
                "× for ×*": "In p, the thing crossed is the momentum Iv, which is a force vector.",
            },
        ),
    ),
)

BIAS_SLIPS = {
    "missing c": "Your pᵃ has no term in c. The body has that acceleration even when its parent "
    "has none, and it takes a force.",
    "Iᴬ for Iᵃ in the bias": "You multiply c by Iᴬ. The joint gives way under c as under any other "
    "acceleration, so c meets the smaller inertia.",
    "joint effort left out": "Your pᵃ has no term in u. What accelerates the joint pushes back on "
    "the parent.",
}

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
        one_joint(),
        inputs=joint_case,
        returns=["h", "d", "u", "Ia", "pa"],
        absolute=1e-9,
        forbid=[algorithms.inertia_pass, *WHOLE_ALGORITHMS],
        mistakes=slips(
            one_joint,
            {
                "bias left out of u": "Not all of τ is left to accelerate the joint. The bias "
                "force takes its share first.",
                "sign of the bias": "The bias is force that the body needs, so its share comes "
                "off τ.",
                "inner for outer product": "For a flat array, `h @ h.T` is a single number. You "
                "need the 6 × 6 outer product.",
                "elementwise for outer product": "For a flat array, `h * h.T` is six squares. You "
                "need the 6 × 6 outer product.",
                **BIAS_SLIPS,
            },
        ),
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
        second_pass(),
        **tried_on("tree X c p tau"),
        returns=["h", "d", "u"],
        absolute=1e-9,
        forbid=[algorithms.inertia_pass, *WHOLE_ALGORITHMS],
        mistakes=slips(
            second_pass,
            {
                "inward pass run outward": "You free each joint before its children have been "
                "added in. Start at the last body, and keep each parent's totals.",
                "chain for tree": CHAIN,
                "Iᴬ passed up for Iᵃ": "You hand the parent the whole of Iᴬ, as if the joint were "
                "welded. It feels only what gets through the joint.",
                "pᴬ passed up for pᵃ": "The inertias are right, but the parent gets the bias from "
                "before the joint was freed.",
                "transposed transform": "Forces travel from child to parent by the transpose of "
                "`X[i]`. You have the two the other way round.",
                "transform left out": "Iᵃ and pᵃ are in the child's frame. Carry them into the "
                "parent's before you add.",
                "bias not transformed": "The inertias are right, but pᵃ is still in the child's "
                "frame when you add it.",
                "= for +=": "You overwrite the parent's totals, and so lose its own inertia.",
                "= for += at a branch": "Each child wipes out what its sibling handed up. Add to "
                "the parent's running totals.",
                "= for += in the inertia": "Each child wipes out the inertia that its sibling "
                "handed up. Add to the parent's running total.",
                "= for += in the bias": "The inertias are right, but each child wipes out the "
                "bias that its sibling handed up. Add to the parent's running total.",
                "body 0 for the base": "Body 0 gets nothing from its children. It is a body like "
                "any other: the base is −1.",
                **BIAS_SLIPS,
            },
        ),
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
        third_pass(),
        **tried_on("tree X c h d u"),
        forbid=[algorithms.acceleration_pass, *WHOLE_ALGORITHMS],
        mistakes=slips(
            third_pass,
            {
                "sign of gravity": "Your robot falls upwards. The base must accelerate against "
                "gravity, like a lift that makes you feel heavy.",
                "gravity left out": "Your robot is weightless. Gravity enters only here, as the "
                "acceleration of the base.",
                "transposed transform": OUTWARD,
                "chain for tree": CHAIN,
                "missing c": "Your a′ lacks c. A moving joint on a moving parent accelerates its "
                "body even when q̈ is zero.",
                "joint's acceleration left out": "The first joint is right, but its children never "
                "learn of its acceleration. Add the joint's own part before going on.",
            },
        ),
    ),
)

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
        whole(),
        **tried_on("tree q qd tau f_ext"),
        forbid=WHOLE_ALGORITHMS,
        mistakes=slips(
            whole,
            {
                "sign of the outside force": "The bias is what the joints must supply. A push "
                "from outside does some of that work for them.",
                "outside force left out": "Right for a robot that nothing touches, but `f_ext` "
                "must reach the bias before pass two.",
                "bias overwritten": "The outside force has replaced the bias of pass one. A body "
                "needs both.",
                "v for c": "You hand on v where c is wanted. Pass one returns v, c and p, in that "
                "order.",
            },
        ),
    ),
)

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
        2 * 6**3,
        digits=9,
        mistakes=[
            Mistake("one product for two", 6**3, "Three matrices make two products."),
            Mistake("three products for two", 3 * 6**3, "A transpose costs no multiplication."),
            Mistake("entries for operations", 2 * 6**2, "Each entry is a sum of several products."),
        ],
    ),
    growth_aba=Number(
        240 / 30,
        digits=9,
        mistakes=[
            Mistake(
                "square for linear cost",
                (240 / 30) ** 2,
                "An articulated inertia is 6 × 6 however many bodies it stands for, so the work "
                "for each body stays the same.",
            ),
            Mistake("passes counted again", 3 * 240 / 30, "The short chain has three passes too."),
        ],
    ),
    growth_solve=Number(
        (240 / 30) ** 3,
        digits=9,
        mistakes=[
            Mistake(
                "entries for operations",
                (240 / 30) ** 2,
                "That is how the size of M grows. Eliminating each unknown sweeps over all of it.",
            ),
            Mistake(
                "constant kept", (240 / 30) ** 3 / 6, "The sixth is in both costs, and cancels."
            ),
        ],
    ),
)

BRAKES = [[1], [2, 3], [2], [1, 4, 5]]
BRAKE_CASES = [(case["tree"], case["q"], on) for case, on in zip(CASES, BRAKES, strict=True)]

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
        braking(),
        inputs=BRAKE_CASES[:2],
        unseen=[*BRAKE_CASES[2:], (*BRAKE_CASES[1][:2], [])],
        forbid=WHOLE_ALGORITHMS,
        mistakes=slips(
            braking,
            {
                "brakes ignored": "Every joint of yours is free. A braked one gives no way.",
                "joint locked": "Every joint of yours is locked. Those not listed still give way.",
                "brakes the wrong way round": "You free the listed joints, and lock the others.",
                "child left out": "You skip a braked body. Its parent now has to carry all of it.",
                "I passed up for Iᴬ": "A braked body hands up its own inertia, but you lose what "
                "its children handed to it.",
            },
        ),
    ),
)
