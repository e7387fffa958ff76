"""The exercises of lesson 09: right answers, known mistakes and hints."""

import numpy as np
import sympy as sp

from cogwork.checks import (
    Array,
    Equation,
    Exercise,
    Expression,
    Function,
    Ladder,
    Mistake,
    Number,
    Rung,
)
from cogwork.robots import crba, project, projection, random_tree, rnea
from cogwork.teaching.references import NO_SLIP, function_with_slips, with_slips

n, n1, n2, e1, y, yd, ydd = sp.symbols("n n_1 n_2 e_1 y ydot yddot", real=True)
M11, M12, M22, C1, C2 = sp.symbols("M_11 M_12 M_22 C_1 C_2", real=True)
tau1, tau2, tauL = sp.symbols("tau_1 tau_2 tau_L", real=True)
Jm, bm, km, JL, bL, kL = sp.symbols("J_m b_m k_m J_L b_L k_L", positive=True)
J, J1, J2, m, r, g = sp.symbols("J J_1 J_2 m r g", positive=True)


def remote_matrix(made):
    first, second = (1 / n1, 1 / n2) if "ratio upside down" in made else (n1, n2)
    share = made.pick({"rotor on the wrong link": 0, "one angle not geared": 1}, second)
    share *= made.pick({"lost sign": -1}, 1)
    rows = [[1, 0], [first, 0], [int("absolute for relative angle" in made), 1], [share, second]]
    return sp.Matrix([rows[i] for i in made.pick({"links listed first": [0, 2, 1, 3]}, range(4))])


remote_motor = Exercise(
    "09-remote-motor",
    nudge=[
        "Write the four joint angles in terms of y₁ and y₂ first. What angle does the forearm "
        "make with the ground?",
        "Only rotor 2's angle has changed. The elbow's angle is measured from link 1, so the "
        "forearm's angle to the ground takes both coordinates. Each row of G is one joint's "
        "angle, differentiated by y₁ and by y₂.",
        "Take n₁ = 10 and n₂ = 20, and move at ẏ = (1, 2). The forearm turns at 3 rad/s against "
        "the ground, and Gẏ should be (1, 10, 2, 60).",
    ],
    remark="A row with two entries is a motor that turns when either joint does.",
    G_remote=Expression(
        **with_slips(
            remote_matrix,
            {
                "rotor on the wrong link": "That is the motor on link 1. Hold the elbow and raise "
                "the shoulder: the forearm turns against the ground, so this rotor must turn too.",
                "one angle not geared": "The ratio multiplies the forearm's whole angle, the "
                "shoulder's share included.",
                "lost sign": "Both angles are counter-clockwise, so each of them raises the "
                "forearm.",
                "ratio upside down": "A row is the speed of its joint for a unit of ẏ. The rotors "
                "are the fast ones.",
                "absolute for relative angle": "The elbow's own joint is still measured from link "
                "1. Only the rotor's row changes.",
                "links listed first": "The rows follow the joints: link 1, rotor 1, link 2, rotor "
                "2.",
            },
        ),
    ),
)


def braked_efforts(made):
    ratios = np.array([made.pick({"lost sign": 40}, -40), 25.0])
    ratios = 1 / ratios if "ratio upside down" in made else ratios
    brake = made.pick({"joint effort left out": 0, "sign counted twice": 1.5}, -1.5)
    back = made.pick({"reaction counted twice": 0.2, "brake's reaction counted twice": brake}, 0)
    return ratios * [0.3, 0.2] + [-back, brake * made.pick({"joint's torque geared": ratios[1]}, 1)]


power = Exercise(
    "09-power",
    nudge=[
        "Write the power of the three torques, each times its own joint's speed. Put in q̇ = Gẏ, "
        "and collect what multiplies ẏ₁ and what multiplies ẏ₂.",
        "List τ in the order of the joints: link 1, rotor 1, link 2, rotor 2. The brake belongs "
        "to the elbow's own joint, and not to its rotor. Each entry of τ_y is then a column of G "
        "dotted with that list.",
        "At ẏ = (1, 2) the four joints turn at (1, −40, 2, 50) rad/s, and the three torques give "
        "−5 W in all. Your τ_y dotted with that ẏ must give the same.",
    ],
    remark="Motion goes out through G, and effort comes back through its transpose.",
    tau_y_braked=Array(
        **with_slips(
            braked_efforts,
            {
                "lost sign": "The shoulder's gearbox reverses. G holds the ratio with its sign.",
                "ratio upside down": "A rotor turns n times as fast as its link, so its torque "
                "counts n times as much.",
                "joint's torque geared": "The brake is on the elbow itself, and works at the "
                "elbow's speed.",
                "joint effort left out": "The brake takes power too. Every entry of τ has a row of "
                "G.",
                "sign counted twice": "The brake's torque is given with its sign already. You have "
                "it helping the motor.",
                "reaction counted twice": "Motor 2 does push back on link 1, but q₄ is measured "
                "from link 1, so τ₄ q̇₄ is the power of action and reaction together.",
                "brake's reaction counted twice": "The brake does push back on link 1. But hold "
                "the elbow and turn the shoulder: the brake does not slide, so it takes no power.",
            },
        ),
        unit="N*m",
    ),
)


def motor_equation(made):
    inertia = made.pick({"load's acceleration for motor's": 1}, n) * M11
    inertia += made.pick({"coupling left out": 0}, M12)
    return sp.Eq(inertia * ydd + C1, tau1 + made.pick({"delivered for inward effort": e1}, -e1))


def load_equation(made):
    effort = made.pick({"lost sign": -e1}, e1) * made.pick({"ratio upside down": 1 / n}, n)
    return sp.Eq((made.pick({"coupling left out": 0}, n * M12) + M22) * ydd + C2, tau2 + effort)


def combined_equation(made):
    weight = made.pick({"rows added unweighted": 1}, n)
    inertia = weight * (n * M11 + M12) + made.pick({"coupling counted once": 0}, n * M12) + M22
    weight = made.pick({"effort not crossed": 1}, weight)
    return sp.Eq(inertia * ydd + weight * C1 + C2, weight * tau1 + tau2)


eliminate = Exercise(
    "09-eliminate",
    nudge=[
        "Each row reads: that row of M times q̈, plus C, equals τ minus e. Then ask what multiple "
        "of the first row cancels the e₁ in the second.",
        "The accelerations are q̈ = (nÿ, ÿ), and each row of M meets both. Power balance, n e₁ + "
        "e₂ = 0, gives e₂. To combine the rows, work on their `.lhs` and `.rhs` separately.",
        "Take n = 2, M₁₁ = 1, M₁₂ = 3, M₂₂ = 5, C = (1, 2) and τ = (10, 26). All three of your "
        "equations should hold with ÿ = 2 and e₁ = −1.",
    ],
    remark="You weighted the rows by n and 1. Those are the entries of G.",
    motor_row=Equation(
        **with_slips(
            motor_equation,
            {
                "delivered for inward effort": "e₁ goes into the gearbox. The motor's joint "
                "receives its opposite.",
                "coupling left out": "M is not diagonal here. The first row meets both "
                "accelerations.",
                "load's acceleration for motor's": "Only the load accelerates at ÿ. Differentiate "
                "q₁ = n y twice.",
            },
        ),
    ),
    load_row=Equation(
        **with_slips(
            load_equation,
            {
                "lost sign": "The load receives −e₂, and e₂ = −n e₁. Keep both minus signs.",
                "ratio upside down": "Port 2 moves n times slower, so its effort is the larger.",
                "coupling left out": "M is symmetric, so the second row meets the motor's "
                "acceleration through M₁₂.",
            },
        ),
    ),
    one_row=Equation(
        **with_slips(
            combined_equation,
            {
                "rows added unweighted": "The gears' two efforts are not equal and opposite, so a "
                "plain sum does not cancel them. It is their powers that cancel.",
                "coupling counted once": "M₁₂ stands in both rows, and each brings its own share "
                "to the sum.",
                "effort not crossed": "Multiply the whole of the motor's row, its bias and its "
                "torque included.",
            },
        ),
        also=[sp.Eq((n * M11 + 2 * M12 + M22 / n) * ydd + C1 + C2 / n, tau1 + tau2 / n)],
    ),
)


def drive_matrix(made):
    load = made.pick({"extra sign": -1}, 1) * made.pick({"ratio upside down": n}, 1 / n)
    return sp.Matrix([1 / load, 1] if "wrong port" in made else [1, load])


def drive_inertia(made):
    ratio = made.pick({"n for n²": n}, n**2)
    return sp.Matrix([(Jm + JL / ratio) * made.pick({"wrong port": ratio}, 1)])


def drive_bias(made):
    load = (bL * yd + kL * y) / made.pick({"n for n²": n}, n**2)
    weight = made.pick({"weight's sign lost": -tauL, "weight left out": 0}, tauL)
    weight /= made.pick({"constant load divided by n²": n**2}, n)
    return sp.Matrix([bm * yd + km * y + load + weight])


part_one = Exercise(
    "09-part-one",
    nudge=[
        "Solve the constraint for the load's angle. M is diagonal, and C lists what each shaft's "
        "damper, spring and weight need, written with y and ẏ.",
        "G lists how fast each shaft turns when ẏ = 1. In the load's entry of C, its damper and "
        "spring feel its own speed and angle, so convert those first. Then form GᵀMG and GᵀC.",
        "Take n = 2, Jm = bm = km = 1, JL = bL = 8, kL = 4 and τ_L = 6. At y = 1 and ẏ = 2, the "
        "two shafts need C = (3, 16), and you should find M_y = 3 and C_y = 11.",
    ],
    remark="All of lesson 02's table has come out of two matrix products.",
    G_drive=Expression(
        **with_slips(
            drive_matrix,
            {
                "wrong port": "That takes the load's angle for y.",
                "ratio upside down": "The constraint is q₁ = n q₂, and y is q₁. Solve it for q₂.",
                "extra sign": "The constraint has no minus of its own: any sign is inside n.",
            },
        ),
    ),
    M_drive=Expression(
        **with_slips(
            drive_inertia,
            {
                "n for n²": "G stands on both sides of M.",
                "wrong port": "This is the inertia felt at the load. Here y is the motor's angle.",
            },
        ),
        also=[Jm + JL / n**2],
    ),
    C_drive=Expression(
        **with_slips(
            drive_bias,
            {
                "n for n²": "The load's damper and spring feel the load's own motion. Convert that "
                "before you multiply by Gᵀ.",
                "constant load divided by n²": "The weight does not depend on the motion, so it "
                "meets G only once.",
                "weight's sign lost": "C is what the shafts need, on the left of the equation. The "
                "weight adds to that.",
                "weight left out": "The load's shaft needs the constant torque as well.",
            },
        ),
        also=[drive_bias(NO_SLIP)[0]],
    ),
)


def rotors_matrix(made, *spins):
    """The mass matrix of the two rotors, from the weights of the speeds in each one's spin."""
    first, second = (sp.Matrix(spin) for spin in spins)
    M = J1 * first * first.T + J2 * second * second.T
    M = sp.diag(*M.diagonal()) if "coupling left out" in made else M
    return M / made.pick({"half left in": 2}, 1)


def free_rotors(made):
    first = [int("shoulder's rotor carried" in made), 1, 0, 0]
    carriers = {"rotor on the wrong link": [0, 0, 0], "rotor on the driven link": [1, 0, 1]}
    return rotors_matrix(made, first, [*made.pick(carriers, [1, 0, 0]), 1])


def geared_rotors(made):
    first, second = (1 / n1, 1 / n2) if "ratio upside down" in made else (n1, n2)
    return rotors_matrix(made, [first, 0], [int("armature for exact" not in made), second])


rotors = Exercise(
    "09-rotors",
    nudge=[
        "Kinetic energy needs each rotor's spin against the ground. Expand the squares, and match "
        "them with ½ q̇ᵀMq̇, in which each off-diagonal entry appears twice.",
        "Rotor 1 is on the base, but rotor 2 rides on link 1, whose speed adds to its own. Write "
        "T, and `sp.hessian(T, [qd1, qd2, qd3, qd4])` gives M. Project that with the first G of "
        "this lesson.",
        "Take J₁ = 1, J₂ = 2, n₁ = 2, n₂ = 3 and ẏ = (1, 2), so that q̇ = (1, 2, 2, 6). Both ½ "
        "q̇ᵀMq̇ and ½ ẏᵀM_y ẏ should come to 51 J.",
    ],
    remark="One rotor shows up three ways: as J, as nJ and as n²J.",
    M_rotors=Expression(
        **with_slips(
            free_rotors,
            {
                "rotor on the wrong link": "This has both stators on the ground. Rotor 2 turns "
                "even when q̇₄ = 0, if the link that carries it does.",
                "rotor on the driven link": "Motor 2 drives link 2, but it rides on link 1.",
                "shoulder's rotor carried": "Motor 1 is bolted to the base, so nothing adds to its "
                "spin.",
                "coupling left out": "The square of a sum has a cross term, which belongs off the "
                "diagonal.",
                "half left in": "The ½ is part of the formula ½ q̇ᵀMq̇, and not part of M.",
            },
        ),
    ),
    M_rotors_y=Expression(
        **with_slips(
            geared_rotors,
            {
                "armature for exact": "That is lesson 02's rule at each joint, and it holds for "
                "stators that stand still. Multiply out GᵀMG with the whole of your M.",
                "coupling left out": "Look off the diagonal. M links q̇₁ with q̇₄, so it links the "
                "two coordinates too.",
                "ratio upside down": "Here y holds the links' angles, and the rotors move faster "
                "than those.",
            },
        ),
    ),
)


def delivered(made):
    spin_up = made.pick({"armature for exact": 0, "rotor on the driven link": 15 - 2}, 15)
    spin_up += made.pick({"rotor's sign lost": 12}, -12) * -2
    spent = made.pick({"rotor left out": 0, "rotor's need added": -0.004}, 0.004) * spin_up
    ratio = made.pick({"effort not crossed": -1}, -12)
    return made.pick({"inward for delivered effort": -1}, 1) * ratio * (0.4 - spent)


map_back = Exercise(
    "09-map-back",
    nudge=[
        "Row 4 of the free tree's equation is Newton's law for rotor 2 alone. It gives the gears' "
        "torque on the rotor, and the second row of Gᵀτ_c = 0 carries that to the elbow.",
        "J₂ times the rotor's acceleration against the ground equals the motor's torque plus the "
        "gears'. That acceleration is link 1's plus the rotor's own, n₂ÿ₂. The gears' torque on "
        "the elbow is then −n₂ times their torque on the rotor.",
        "The rotor accelerates at 39 rad/s² against the ground. If it had no inertia, the gearbox "
        "would deliver −4.8 N·m, so ask how much of the motor's torque is left.",
    ],
    remark="The projection hid this torque, and one row of the free tree brought it back.",
    tau_teeth=Number(
        **with_slips(
            delivered,
            {
                "rotor left out": "Not all of the motor's torque reaches the gears. Some speeds up "
                "the rotor.",
                "armature for exact": "You used the rotor's acceleration relative to link 1, which "
                "is accelerating too.",
                "inward for delivered effort": "Mind the sign. We want the torque on link 2, "
                "from a gearbox that reverses.",
                "rotor's sign lost": "The rotor's acceleration on link 1 is n₂ÿ₂, with the signs "
                "of both.",
                "rotor on the driven link": "Motor 2 drives link 2, but it rides on link 1.",
                "effort not crossed": "This is the gears' torque on the rotor. It has yet to cross "
                "to the elbow.",
                "rotor's need added": "What speeds up the rotor never reaches the gears, so it "
                "comes off the motor's torque.",
            },
        ),
        unit="N*m",
    ),
)

SLOPE, CURVE = r * sp.cos(y), -r * sp.sin(y) * yd**2


def yoke_curve(made):
    curve = CURVE / made.pick({"chain rule missed": yd}, 1)
    return sp.Matrix([0, made.pick({"lost sign": -1}, 1) * curve])


def yoke_equation(made):
    curve = m * CURVE * made.pick({"missing MĠẏ": 0, "sign of MĠẏ": -1}, 1)
    curve *= made.pick({"MĠẏ not projected": 1}, SLOPE)
    weight = m * g * made.pick({"sign of gravity": -1, "weight left out": 0}, 1)
    weight *= made.pick({"effort not crossed": 1}, SLOPE)
    return sp.Eq((J + m * SLOPE**2) * ydd + curve + weight, tau1)


yoke = Exercise(
    "09-yoke",
    nudge=[
        "Differentiate r sin y twice with respect to time. Put both accelerations into the free "
        "equations, and add the rows with the weights in G.",
        "The slider's acceleration has a part in ÿ and a part in ẏ². The first shows its entry of "
        "G, and the second is its entry of Ġẏ. The whole force that the slider needs, weight "
        "included, crosses to the crank by that entry of G.",
        "Take J = 1, m = 2, r = 0.5, g = 10, y = 30°, ẏ = 2 and ÿ = 4. The slider should "
        "accelerate at 0.732 m/s², and your law should ask for τ₁ = 13.3 N·m.",
    ],
    remark="The new term is ½ (dM_y/dy) ẏ²: just what Lagrange gives for a varying inertia.",
    G_yoke=Expression(
        sp.Matrix([1, SLOPE]),
        mistakes=[
            Mistake(
                "position for derivative",
                sp.Matrix([y, r * sp.sin(y)]),
                "This is γ. G is its slope.",
            ),
            Mistake(
                "constant ratio assumed",
                sp.Matrix([1, r]),
                "That holds only at y = 0. At the top of its stroke the slider stands still.",
            ),
        ],
    ),
    Gd_yd_yoke=Expression(
        **with_slips(
            yoke_curve,
            {
                "chain rule missed": "Ġ is a rate in time, so it holds one ẏ before you multiply "
                "it by another.",
                "lost sign": "At the top of its stroke, which way is the slider accelerating?",
            },
        ),
    ),
    yoke_law=Equation(
        **with_slips(
            yoke_equation,
            {
                "missing MĠẏ": "Your slider needs no force to go to and fro at a steady crank "
                "speed. Put the whole of q̈ into the free equations.",
                "MĠẏ not projected": "The term in ẏ² is still a force on the slider. It must cross "
                "to the crank.",
                "sign of MĠẏ": "The term in ẏ² has the wrong sign. It comes from Mq̈, and stays on "
                "that side.",
                "sign of gravity": "At y = 0 it takes a positive torque to hold the slider up.",
                "weight left out": "The slider's weight is in C, and has to be projected too.",
                "effort not crossed": "The weight is a force on the slider. It must cross to the "
                "crank.",
            },
        ),
    ),
)


def projected_dynamics(M, C, tau, G, Gd_yd, made=NO_SLIP):
    extra = made.pick({"acceleration for effort": Gd_yd}, M @ Gd_yd)
    extra = extra * made.pick({"missing MĠẏ": 0, "sign of MĠẏ": -1}, 1)
    M_y = G.T @ made.pick({"armature for exact": np.diag(np.diag(M))}, M) @ G
    C_y = G.T @ (C + extra)
    tau_y = made.pick({"lost sign": np.abs(G)}, G).T @ tau
    net = tau_y + made.pick({"sign of the bias": 1, "bias left out": 0}, -1) * C_y
    if "constraint imposed afterwards" in made:
        return M_y, C_y, tau_y, np.linalg.pinv(G) @ (np.linalg.solve(M, tau - C) - Gd_yd)
    if "coupling left out" in made:
        return M_y, C_y, tau_y, net / np.diag(M_y)
    return M_y, C_y, tau_y, np.linalg.solve(M_y, net)


def draw_terms(rng):
    size = int(rng.uniform(4, 6))
    q, qd, tau, Gd_yd = rng.uniform(-2, 2, (4, size)).round(2)
    tree, G = random_tree(rng, size), rng.uniform(-3, 3, (size, size - 2)).round(1)
    return crba(tree, q).round(3), rnea(tree, q, qd, np.zeros(size)).round(3), tau, G, Gd_yd


PROJECTION_SLIPS = {
    "missing MĠẏ": "That would do for constant ratios only. The joints accelerate by Ġẏ even when "
    "ÿ = 0, and that takes effort.",
    "sign of MĠẏ": "The term in Ġẏ comes from Mq̈, so it stands on the same side as C.",
    "acceleration for effort": "Ġẏ is an acceleration and C is an effort. What turns the one into "
    "the other?",
    "sign of the bias": "The bias changes sign as it crosses to the side of τ.",
    "bias left out": "You solve for ÿ as if all of τ_y went to accelerate. The bias takes its "
    "share first.",
    "coupling left out": "The coordinates are coupled, so solve the system with `np.linalg.solve`.",
    "constraint imposed afterwards": "You found how the free tree would accelerate, and then "
    "fitted ÿ to that. The gears' efforts change the motion: project first, and solve last.",
}


def small_projection(adds, M, C="np.zeros(3)", Gd_yd="np.zeros(3)"):
    G = "np.array([[1.0, 0], [-2, 0], [0, 1]])"
    return Rung(adds, f"{M}, {C}, np.array([1.0, 2, 3]), {G}, {Gd_yd}")


COUPLED = "np.eye(3) + 1"
PROJECTIONS = [
    small_projection("a diagonal M", "np.diag([1.0, 2, 3])"),
    small_projection("coupled joints", COUPLED),
    small_projection("a bias", COUPLED, "np.ones(3)"),
    small_projection("a varying ratio", COUPLED, "np.ones(3)", "np.array([0.0, 1, 0])"),
]

write_projection = Exercise(
    "09-projection",
    nudge=[
        "Put q̈ = Gÿ + Ġẏ into Mq̈ + C = τ + τ_c, and multiply by Gᵀ. Whatever on the left has no "
        "ÿ in it is the new bias.",
        "Gᵀτ_c vanishes, and Mq̈ splits in two: one part with ÿ, and one that joins C. Everything "
        "is multiplied by `G.T` from the left. Solve for ÿ last, with `np.linalg.solve`.",
        "Let `M = np.array([[2, 1], [1, 3]])` and `G = np.array([[2], [1]])`. Then "
        "`projected_dynamics(M, np.array([1, 2]), np.array([10, 19]), G, np.array([0, 1]))` "
        "should give arrays that hold 15, 9, 39 and 2.",
    ],
    remark="These four lines serve for any gears, screws, belts and cams at once.",
    projected_dynamics=Function(
        **function_with_slips(
            projected_dynamics,
            {
                **PROJECTION_SLIPS,
                "armature for exact": "Project all of M, and not just its diagonal.",
                "lost sign": "A reversing gear reverses the torque. Keep the signs in G.",
            },
        ),
        inputs=Ladder(draw_terms, PROJECTIONS),
        returns=["M_y", "C_y", "tau_y", "ydd"],
        forbid=[project, projection],
    ),
)


def cam_robot(tree, n, r, y, yd, tau, made=NO_SLIP):
    angle = y[0] - y[1]
    q = np.array([y[0], n * y[0], r * np.sin(angle), y[1]])
    slope = r * np.cos(angle)
    G = np.array([[1, 0], [n, 0], [slope, slope if "lost sign @ cam" in made else -slope], [0, 1]])
    rate = yd[0] - yd[1]
    squared = made.pick({"cross term left out": yd @ yd, "chain rule missed": rate}, rate**2)
    Gd_yd = np.array([0, 0, made.pick({"sign of Ġẏ": r}, -r) * np.sin(angle) * squared, 0])
    qd = G @ made.pick({"velocity terms left out": 0 * yd, "position for speed": y}, yd)
    C = rnea(tree, q, qd, made.pick({"MĠẏ counted twice": Gd_yd}, np.zeros(4)))
    return q, G, Gd_yd, projected_dynamics(crba(tree, q), C, tau, G, Gd_yd, made)[-1]


def draw_cam_robot(rng, middle):
    n, r = round(rng.uniform(-6, -2), 1), round(rng.uniform(0.2, 0.5), 2)
    y = (middle + rng.uniform(-0.15, 0.15, 2)).round(2)
    yd = (np.sign(middle) * rng.uniform(0.5, 3, 2)).round(2)
    return random_tree(rng, 4), n, r, y, yd, rng.uniform(-3, 3, 4).round(2)


def cam_robots(seed):
    """Poses in which each coordinate, and the cam's sine and cosine, take both signs."""
    rng = np.random.default_rng(seed)
    return [draw_cam_robot(rng, y) for y in [(0.6, -0.35), (-1.4, 0.9), (-0.5, 0.4), (1.5, -0.8)]]


whole_robot = Exercise(
    "09-whole-robot",
    nudge=[
        "Only the third joint has a varying ratio. Differentiate its position twice in time: what "
        "has no ÿ in it is its entry of Ġẏ. The tree needs all four positions and speeds.",
        "Treat y₁ − y₂ as the yoke's angle, with the rate ẏ₁ − ẏ₂. Once you have q and G, q̇ is "
        "Gẏ, and `rnea` with no acceleration gives C. The rest is the last exercise.",
        "Borrow the arm's four joints: `cam_robot(arm.tree, 2, 0.5, np.array([1, 0.5]), "
        "np.array([3, 1]), np.ones(4))`. The third entry of q should be 0.240, that row of G "
        "(0.439, −0.439), and that entry of Ġẏ −0.959. Then ÿ should be (11.09, 462.7).",
    ],
    remark="You have written the heart of the library's `Linkage`.",
    cam_robot=Function(
        **function_with_slips(
            cam_robot,
            {
                "lost sign @ cam": "y₂ enters the cam's angle with a minus, and so does its slope.",
                "cross term left out": "Each entry in the cam's row of G changes with both "
                "coordinates, so Ġẏ has a term in ẏ₁ẏ₂.",
                "chain rule missed": "Ġ is a rate in time, so it holds the speeds once before you "
                "multiply it by ẏ.",
                "sign of Ġẏ": "Your Ġẏ has the wrong sign. What is the derivative of a cosine?",
                "velocity terms left out": "Your C is for a tree at rest. Give `rnea` q̇.",
                "position for speed": "The speeds that you give `rnea` are made from y, and not ẏ.",
                "MĠẏ counted twice": "Given Ġẏ as its acceleration, `rnea` has included MĠẏ "
                "already.",
                **PROJECTION_SLIPS,
            },
        ),
        inputs=cam_robots(1),
        unseen=cam_robots(2),
        returns=["q", "G", "Gd_yd", "ydd"],
        forbid=[project, projection],
    ),
)
