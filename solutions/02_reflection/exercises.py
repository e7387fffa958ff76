"""The exercises of lesson 02: right answers, known mistakes and hints."""

import sympy as sp

from cogwork.checks import Equation, Exercise, Expression, Function, Mistake, Number, Written
from cogwork.drives import reflect

n, c0, e1, e2 = sp.symbols("n c_0 e_1 e_2", real=True)
q1, q2, qd1, qd2 = sp.symbols("q_1 q_2 qdot_1 qdot_2", real=True)
bL, kL, bm, km, beta = sp.symbols("b_L k_L b_m k_m beta", positive=True)

push_back = Exercise(
    "02-push-back",
    nudge=[
        "What torque must the flywheel receive? That is the delivered torque, −e₂. Then lesson 01 "
        "links e₂ to e₁.",
        "The flywheel needs its inertia times its acceleration, and it pushes back on port 2 just "
        "as hard. Then solve e₂ = −n e₁ for e₁, keeping the sign of n.",
        "A flywheel of 3 kg·m² speeds up at +4 rad/s² behind n = +2. It receives +12 N·m, so "
        "e₂ = −12 N·m and e₁ = +6 N·m.",
    ],
    remark="This pair reverses, so the motor pushes backwards to speed the flywheel forwards.",
    e2_flywheel=Number(
        -2.5 * 3,
        "N*m",
        mistakes=[
            Mistake(
                "delivered for inward effort",
                2.5 * 3,
                "This is the torque delivered to the flywheel. e₂ is the flywheel pushing back on "
                "the gearbox.",
            ),
            Mistake(
                "ratio used at port 2",
                -2.5 * 3 / 4,
                "The ratio has no place here yet. Both the flywheel and e₂ belong to port 2.",
            ),
        ],
    ),
    e1_flywheel=Number(
        2.5 * 3 / -4,
        "N*m",
        mistakes=[
            Mistake(
                "lost sign",
                2.5 * 3 / 4,
                "Count the minus signs: one in e₂ = −n e₁, one in n, and one in e₂ itself.",
            ),
            Mistake(
                "times for divide",
                2.5 * 3 * -4,
                "You multiplied by n. The fast shaft of a reduction carries the smaller torque.",
            ),
            Mistake(
                "n² for n",
                2.5 * 3 / -16,
                "You divided by the ratio twice. An effort crosses the gearbox once.",
            ),
        ],
    ),
)

substitution = Exercise(
    "02-substitution",
    nudge=[
        "The damper and spring together need b q̇₂ + k q₂, and they receive −e₂. After that, each "
        "step replaces one kind of port 2 quantity.",
        "Your first `sp.Eq` says that the load receives just what it needs. For the second, use "
        "`.subs` with the effort law. For the third, use the constraint on both q₂ and q̇₂.",
        "Take n = 2, `bL` = 3 and `kL` = 5, with q̇₁ = 4 and q₁ = 6, so that q̇₂ = 2 and q₂ = 3. "
        "Your first equation should give e₂ = −21, and the other two e₁ = 10.5.",
    ],
    remark="Each coefficient met n twice: once with the effort, once with the motion.",
    load_law=Equation(
        sp.Eq(e2, -bL * qd2 - kL * q2),
        mistakes=[
            Mistake(
                "delivered for inward effort",
                sp.Eq(e2, bL * qd2 + kL * q2),
                "This load would push the gearbox further the way it is going. The load receives "
                "−e₂, not e₂.",
            ),
            Mistake(
                "spring and damper opposed",
                sp.Eq(e2, -bL * qd2 + kL * q2),
                "Your spring helps the motion while your damper resists it. Both resist.",
            ),
        ],
        also=[sp.Eq(-e2, bL * qd2 + kL * q2)],
    ),
    effort_crossed=Equation(
        sp.Eq(n * e1, bL * qd2 + kL * q2),
        mistakes=[
            Mistake(
                "lost sign",
                sp.Eq(-n * e1, bL * qd2 + kL * q2),
                "There is a minus in the load's law and another in e₂ = −n e₁. Keep both.",
            ),
            Mistake(
                "ratio upside down",
                sp.Eq(e1 / n, bL * qd2 + kL * q2),
                "You put −e₁/n for e₂. Port 2 moves n times slower, so its effort is the larger.",
            ),
        ],
    ),
    motion_crossed=Equation(
        sp.Eq(e1, (bL * qd1 + kL * q1) / n**2),
        mistakes=[
            Mistake(
                "n for n²",
                sp.Eq(e1, (bL * qd1 + kL * q1) / n),
                "You renamed the motion without scaling it. Port 2 does not move as far as port 1.",
            ),
            Mistake(
                "ratio upside down",
                sp.Eq(e1, bL * qd1 + kL * q1),
                "Your two factors of n cancel. The constraint is q₁ = n q₂: solve it for q₂.",
            ),
            Mistake(
                "lost sign",
                sp.Eq(e1, -(bL * qd1 + kL * q1) / n**2),
                "This damper would supply power. The constraint q₁ = n q₂ has no minus of its "
                "own: any sign is inside n.",
            ),
        ],
        also=[sp.Eq(n * e1, bL * qd1 / n + kL * q1 / n)],
    ),
)

TIMES_FOR_DIVIDE = (
    "That is the rule for going from port 2 to port 1. This part sits on port 1, which moves n "
    "times as far as port 2."
)

by_energy = Exercise(
    "02-by-energy",
    nudge=[
        "Write the power and the energy with port 1's motion, where the parts really are, and then "
        "use the constraint. Compare each with the same formula for a part on port 2.",
        "On port 1 the damper dissipates b q̇₁² and the spring stores ½ k q₁², with the motor's b "
        "and k. Put the constraint in with brackets round it, so that all of it is squared.",
        "With n = 3, `bm` = 2 and q̇₂ = 5, `P_damper` should be 450. With `km` = 4 and q₂ = 2, "
        "`U_spring` should be 72. Your parts on port 2 must give the same two numbers.",
    ],
    remark="Towards the slow side, everything is multiplied.",
    P_damper=Expression(
        bm * (n * qd2) ** 2,
        mistakes=[
            Mistake("ratio upside down", bm * (qd2 / n) ** 2, TIMES_FOR_DIVIDE),
            Mistake(
                "a half in the power",
                bm * (n * qd2) ** 2 / 2,
                "A damper's power is effort times velocity. The ½ belongs to stored energies.",
            ),
            Mistake("n for n²", bm * n * qd2**2, "The whole velocity is squared, n included."),
        ],
    ),
    U_spring=Expression(
        km * (n * q2) ** 2 / 2,
        mistakes=[
            Mistake("ratio upside down", km * (q2 / n) ** 2 / 2, TIMES_FOR_DIVIDE),
            Mistake(
                "lost half",
                km * (n * q2) ** 2,
                "A spring's effort grows from zero as it winds, so it stores half of effort times "
                "displacement.",
            ),
            Mistake("n for n²", km * n * q2**2 / 2, "The whole twist is squared, n included."),
        ],
    ),
    b_at_2=Expression(
        bm * n**2,
        mistakes=[
            Mistake("divide for times", bm / n**2, TIMES_FOR_DIVIDE),
            Mistake(
                "doubled damping",
                2 * bm * n**2,
                "The power is b q̇², with no ½ to undo when you read off b.",
            ),
        ],
    ),
    k_at_2=Expression(
        km * n**2,
        mistakes=[
            Mistake("divide for times", km / n**2, TIMES_FOR_DIVIDE),
            Mistake(
                "half left in",
                km * n**2 / 2,
                "The ½ is part of the formula ½ k q², and not part of the stiffness.",
            ),
        ],
    ),
)

back_drive = Exercise(
    "02-back-drive",
    nudge=[
        "Your hand is at port 2. Which of the two bodies is across the gearbox from it?",
        "The link is on your side, so it counts as it is. The rotor turns faster than your hand "
        "does: reflect it from port 1 to port 2, and then add.",
        "Try a link of 0.5 kg·m² with a rotor of 0.002 kg·m² behind 10:1. Your hand should feel "
        "0.7 kg·m².",
    ],
    remark="Over two thirds of what your hand feels is a rotor that would fit in your palm.",
    J_by_hand=Number(
        0.35 + 1.2e-4 * 80**2,
        "kg*m**2",
        mistakes=[
            Mistake(
                "n for n²",
                0.35 + 1.2e-4 * 80,
                "The rotor is multiplied by n only. Energy goes with speed squared.",
            ),
            Mistake(
                "divide for times",
                0.35 + 1.2e-4 / 80**2,
                "The rotor has all but vanished from your sum. It spins 80 times faster than "
                "your hand turns the link, so it counts for more, not less.",
            ),
            Mistake(
                "link left out",
                1.2e-4 * 80**2,
                "This is the rotor's share. Your hand has to move the link as well.",
            ),
            Mistake(
                "wrong port",
                1.2e-4 + 0.35 / 80**2,
                "This is what the motor feels. Your hand is on the other side of the gearbox.",
            ),
            Mistake(
                "both reflected",
                (0.35 + 1.2e-4) * 80**2,
                "You reflected the link too, but it is on your side of the gearbox already.",
            ),
        ],
    ),
)

J_HOIST, N_HOIST = 0.012 + 5 / 25**2, -25

hoist = Exercise(
    "02-hoist",
    nudge=[
        "Work at the motor. You need the inertia felt there, the motor's own acceleration with its "
        "sign, and the weight's torque as felt there.",
        "Reflect the drum's inertia and add the rotor's, then multiply by the motor's "
        "acceleration, which is n times the drum's. The weight's torque comes on top, and crosses "
        "the gearbox only once.",
        "Try n = −2, a rotor of 1 kg·m², a drum of 8 kg·m², a weight's torque of 10 N·m and +3 "
        "rad/s² at the drum. The motor feels 3 kg·m², accelerates at −6 rad/s² and must produce "
        "−23 N·m.",
    ],
    remark="Negative, because this gearbox reverses: the motor lifts by turning backwards.",
    tau_lift=Number(
        J_HOIST * N_HOIST * 2 + 180 / N_HOIST,
        "N*m",
        mistakes=[
            Mistake(
                "constant load divided by n²",
                J_HOIST * N_HOIST * 2 + 180 / N_HOIST**2,
                "You divided the weight's torque by n². It does not depend on the motion, so it "
                "meets the ratio only once.",
            ),
            Mistake(
                "lost sign",
                J_HOIST * 25 * 2 + 180 / 25,
                "The size is right. Which way must the motor turn to lift, when n is negative?",
            ),
            Mistake(
                "weight's sign lost",
                J_HOIST * N_HOIST * 2 + 180 / 25,
                "Your two terms work against each other, as if the weight helped to lift itself. "
                "Divide its torque by n, sign included.",
            ),
            Mistake(
                "acceleration's sign lost",
                J_HOIST * 25 * 2 + 180 / N_HOIST,
                "By this answer, speeding up is easier than holding still. The motor's "
                "acceleration has the sign of n.",
            ),
            Mistake(
                "load's acceleration for motor's",
                J_HOIST * 2 + 180 / N_HOIST,
                "You used the drum's acceleration with the inertia felt at the motor. The motor "
                "speeds up n times as fast.",
            ),
            Mistake(
                "rotor left out",
                (5 * 2 + 180) / N_HOIST,
                "This is the torque that goes into the gearbox. The motor must also speed up its "
                "own rotor, and n times as fast as the drum.",
            ),
            Mistake(
                "rotor's sign lost",
                0.012 * 25 * 2 + (5 * 2 + 180) / N_HOIST,
                "By this answer, a heavier rotor would make the lift easier. The rotor's "
                "acceleration has the sign of n.",
            ),
            Mistake(
                "weight left out",
                J_HOIST * N_HOIST * 2,
                "This speeds up the inertias. The motor must also hold the weight against gravity.",
            ),
            Mistake(
                "load's inertia left out",
                0.012 * N_HOIST * 2 + 180 / N_HOIST,
                "This holds the weight and speeds up the rotor. The drum and the weight have to "
                "speed up too.",
            ),
        ],
    ),
)

offset = Exercise(
    "02-offset",
    nudge=[
        "Solve q₁ = n q₂ + c₀ for q₂. The spring needs k q₂, and that effort then crosses the "
        "transformer.",
        "Take c₀ across the equals sign first, and only then divide by n. What the spring needs is "
        "the delivered effort −e₂, and the effort law turns that into e₁.",
        "With n = 2, c₀ = 1 and `kL` = 12, the position q₁ = 7 means q₂ = 3. The spring needs 36 "
        "there, and `e1_spring` should be 18.",
    ],
    remark="The motor feels a spring that is slack at q₁ = c₀.",
    e1_spring=Expression(
        kL * (q1 - c0) / n**2,
        mistakes=[
            Mistake(
                "offset dropped",
                kL * q1 / n**2,
                "This holds only if both ports read zero together. Here the spring is wound "
                "when q₁ = 0.",
            ),
            Mistake(
                "offset's sign",
                kL * (q1 + c0) / n**2,
                "The spring is slack at q₂ = 0. What is q₁ there? Your effort should vanish at "
                "that point.",
            ),
            Mistake(
                "offset measured at port 2",
                kL * (q1 / n - c0) / n,
                "c₀ is measured at port 1, as q₁ is. Take it away before you divide by n.",
            ),
            Mistake(
                "n for n²",
                kL * (q1 - c0) / n,
                "This is the effort that the spring receives. It has yet to cross to port 1.",
            ),
        ],
        also=[kL / n**2 * q1 - kL * c0 / n**2],
    ),
)


def felt_at_motor(J, b, k, e0, n, c0):
    return J / n**2, b / n**2, k / n**2, e0 / n - k * c0 / n**2


def with_constant(constant):
    """The right function, but for its constant effort."""
    return lambda J, b, k, e0, n, c0: (J / n**2, b / n**2, k / n**2, constant(k, e0, n, c0))


whole_load = Exercise(
    "02-whole-load",
    nudge=[
        "Put the whole load through the general law, expand, and collect the terms in q̈₁, q̇₁ and "
        "q₁. What is left over is the constant.",
        "Take the four terms one at a time. The spring is that of exercise 2.6, and splits into a "
        "part with q₁ and a part without. The constant e₀ crosses as the hoist's weight did.",
        "`felt_at_motor(8, 12, 20, 6, -2, 1)` should return `(2, 3, 5, -8)`. Of that last number, "
        "−3 comes from `e0` and the rest from the spring.",
    ],
    remark="This is the heart of the library's `reflect`.",
    felt_at_motor=Function(
        felt_at_motor,
        inputs=[(2.0, 0.6, 9.0, 5.0, 4.0, 0.0), (0.7, 1.5, 30.0, 12.0, -2.5, 0.4)],
        unseen=[(3.1, 0.2, 55.0, -8.0, -7.0, -1.3), (0.04, 2.2, 1.7, 0.9, 0.3, 2.0)],
        returns=["J1", "b1", "k1", "e01"],
        forbid=[reflect],
        mistakes=[
            Mistake(
                "constant load divided by n²",
                with_constant(lambda k, e0, n, c0: (e0 - k * c0) / n**2),
                "You divide `e0` by n². It does not depend on the motion, so it meets the ratio "
                "only once.",
            ),
            Mistake(
                "preload left out",
                with_constant(lambda k, e0, n, c0: e0 / n),
                "You never use `c0`. With an offset, the spring adds a constant effort of its own.",
            ),
            Mistake(
                "offset's sign",
                with_constant(lambda k, e0, n, c0: e0 / n + k * c0 / n**2),
                "The preload has the wrong sign. With `e0 = 0`, the whole effort must vanish at "
                "rest at q₁ = c₀.",
            ),
            Mistake(
                "lost sign",
                with_constant(lambda k, e0, n, c0: e0 / abs(n) - k * c0 / n**2),
                "A constant effort keeps the sign of n: reverse the gears, and it pulls the "
                "motor the other way.",
            ),
            Mistake(
                "preload from the load's stiffness",
                with_constant(lambda k, e0, n, c0: e0 / n - k * c0),
                "c₀ is a displacement of port 1, so it acts through the stiffness felt at port 1.",
            ),
        ],
        also=[lambda J, b, k, e0, n, c0: [J / n / n, b / n / n, k / n / n, (e0 - k * c0 / n) / n]],
    ),
)

fan = Exercise(
    "02-fan",
    nudge=[
        "No shortcut fits, so go back to the general law. Remember that |a/b| = |a|/|b|.",
        "Put q̇₁/n for q̇₂ in both places, inside the bars too, and then carry the torque across "
        "to port 1. Gather every n in front of q̇₁|q̇₁|, and watch which of them keep their sign.",
        "With β = 3, n = −2 and q̇₁ = +4, the fan turns at −2 and needs a torque of −12, so "
        "e₁ = +6. Your β₁ q̇₁|q̇₁| should give that, and the same again for n = +2.",
    ],
    remark="Two factors from the speed and one from the effort; and drag resists either way.",
    beta_at_1=Expression(
        beta / abs(n) ** 3,
        mistakes=[
            Mistake(
                "n² for every load",
                beta / n**2,
                "n² is the rule for a load that is linear in the motion. Count the factors here: "
                "the speed comes in twice, and the effort must cross as well.",
            ),
            Mistake(
                "drag that drives",
                beta / n**3,
                "Right for positive n. With a reversing gear this coefficient is negative, and "
                "the air would drive the fan. Look at what happens inside the |…|.",
            ),
            Mistake(
                "effort not crossed",
                beta / (n * abs(n)),
                "You converted the speed, but this is still the torque on the fan's own shaft.",
            ),
            Mistake(
                "ratio upside down",
                beta * abs(n) ** 3,
                "A reduction turns the fan more slowly than the motor, so it should be easier.",
            ),
        ],
        also=[beta / (n**2 * sp.Abs(n)), beta * sp.sign(n) / n**3, beta / sp.sqrt(n**6)],
    ),
)

why_squared = Written(
    "02-why-squared",
    nudge=[
        "Compare the two shafts' accelerations as well as their torques. Then try your classmate's "
        "formula on an external mesh.",
        "An inertia is a torque divided by an acceleration, both measured on the same shaft. On "
        "which shaft has your classmate measured each?",
        "Put a load of 12 kg·m² behind n = −2, and turn the motor at 4 rad/s. The real load holds "
        "24 J. How much would your classmate's inertia hold, at the motor's speed?",
    ],
    checklist=[
        "Do you say which part of the argument is sound?",
        "Do you name what else the gearbox changes, and what that does to the result?",
        "Do you give a ratio for which the formula is impossible, and say what law it would break?",
    ],
)
