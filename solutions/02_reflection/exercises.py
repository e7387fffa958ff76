"""The exercises of lesson 02: right answers, known mistakes and hints."""

import sympy as sp

from cogwork.checks import Equation, Exercise, Expression, Function, Mistake, Number, Written, slips
from cogwork.drives import reflect

n, c0, e1, e2 = sp.symbols("n c_0 e_1 e_2", real=True)
q1, q2, qd1, qd2 = sp.symbols("q_1 q_2 qdot_1 qdot_2", real=True)
bL, kL, bm, km, beta = sp.symbols("b_L k_L b_m k_m beta", positive=True)


def flywheel_effort(made):
    needed = 2.5 * 3 / made.pick({"ratio used at port 2": 4, "inertia reflected": 4**2}, 1)
    return made.pick({"delivered for inward effort": needed}, -needed)


E2_FLYWHEEL, E2_FLYWHEEL_MISTAKES = slips(
    flywheel_effort,
    {
        "delivered for inward effort": "Your sign is that of the torque delivered to the flywheel. "
        "e₂ is the flywheel pushing back on the gearbox.",
        "ratio used at port 2": "The ratio has no place here yet. Both the flywheel and e₂ belong "
        "to port 2.",
        "inertia reflected": "You divided by n², but nothing crosses the gearbox yet. Both the "
        "flywheel and e₂ belong to port 2.",
    },
)


def motor_effort(made):
    ratio = made.pick(
        {"times for divide": 1 / -4, "n² for n": -(4**2), "effort not crossed": -1}, -4
    )
    return made.pick({"lost sign": -1}, 1) * 2.5 * 3 / ratio


E1_FLYWHEEL, E1_FLYWHEEL_MISTAKES = slips(
    motor_effort,
    {
        "lost sign": "Count the minus signs: one in e₂ = −n e₁, one in n, and one in e₂ itself.",
        "times for divide": "You multiplied by n. The fast shaft of a reduction carries the "
        "smaller torque.",
        "n² for n": "You divided by the ratio twice. An effort crosses the gearbox once.",
        "effort not crossed": "Your torque has not met the ratio. The two ports carry torques of "
        "different sizes.",
    },
)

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
    e2_flywheel=Number(E2_FLYWHEEL, "N*m", mistakes=E2_FLYWHEEL_MISTAKES),
    e1_flywheel=Number(E1_FLYWHEEL, "N*m", mistakes=E1_FLYWHEEL_MISTAKES),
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


def squared_at_1(motion, made):
    """The square of port 1's motion, from that of port 2."""
    ratio = made.pick({"ratio upside down": 1 / n, "motion not crossed": 1}, n)
    return ratio ** made.pick({"n for n²": 1}, 2) * motion**2


def damper_power(made):
    return bm * squared_at_1(qd2, made) / made.pick({"a half in the power": 2}, 1)


P_DAMPER, P_DAMPER_MISTAKES = slips(
    damper_power,
    {
        "ratio upside down": TIMES_FOR_DIVIDE,
        "a half in the power": "A damper's power is effort times velocity. The ½ belongs to stored "
        "energies.",
        "n for n²": "The whole velocity is squared, n included.",
        "motion not crossed": "The ratio is missing. The damper sits on port 1, and moves at port "
        "1's speed.",
    },
)


def spring_energy(made):
    return km * squared_at_1(q2, made) / made.pick({"lost half": 1}, 2)


U_SPRING, U_SPRING_MISTAKES = slips(
    spring_energy,
    {
        "ratio upside down": TIMES_FOR_DIVIDE,
        "lost half": "A spring's effort grows from zero as it winds, so it stores half of effort "
        "times displacement.",
        "n for n²": "The whole twist is squared, n included.",
        "motion not crossed": "The ratio is missing. The spring sits on port 1, and is wound by "
        "port 1's angle.",
    },
)


def gain_to_2(made):
    return made.pick({"divide for times": 1 / n}, n) ** made.pick({"n for n²": 1}, 2)


def damping_at_2(made):
    return bm * gain_to_2(made) * made.pick({"doubled damping": 2}, 1)


B_AT_2, B_AT_2_MISTAKES = slips(
    damping_at_2,
    {
        "divide for times": TIMES_FOR_DIVIDE,
        "doubled damping": "The power is b q̇², with no ½ to undo when you read off b.",
        "n for n²": "The ratio is in your answer only once. The power goes with the velocity "
        "squared.",
    },
)


def stiffness_at_2(made):
    return km * gain_to_2(made) / made.pick({"half left in": 2}, 1)


K_AT_2, K_AT_2_MISTAKES = slips(
    stiffness_at_2,
    {
        "divide for times": TIMES_FOR_DIVIDE,
        "half left in": "The ½ is part of the formula ½ k q², and not part of the stiffness.",
        "n for n²": "The ratio is in your answer only once. The energy goes with the twist "
        "squared.",
    },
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
    P_damper=Expression(P_DAMPER, mistakes=P_DAMPER_MISTAKES),
    U_spring=Expression(U_SPRING, mistakes=U_SPRING_MISTAKES),
    b_at_2=Expression(B_AT_2, mistakes=B_AT_2_MISTAKES),
    k_at_2=Expression(K_AT_2, mistakes=K_AT_2_MISTAKES),
)


def inertia_by_hand(made):
    square = 80 ** made.pick({"n for n²": 1}, 2)
    gain = made.pick({"divide for times": 1 / square}, square)
    link = made.pick({"link left out": 0, "both reflected": 0.35 * gain}, 0.35)
    return (link + 1.2e-4 * gain) / made.pick({"wrong port": square}, 1)


J_BY_HAND, J_BY_HAND_MISTAKES = slips(
    inertia_by_hand,
    {
        "n for n²": "The ratio is in your answer only once. Energy goes with speed squared.",
        "divide for times": "The rotor has all but vanished from your sum. It spins 80 times "
        "faster than your hand turns the link, so it counts for more, not less.",
        "link left out": "The link is missing. Your hand has to move it as well as the rotor.",
        "wrong port": "You worked out what the motor feels. Your hand is on the other side of the "
        "gearbox.",
        "both reflected": "You reflected the link too, but it is on your side of the gearbox "
        "already.",
    },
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
    J_by_hand=Number(J_BY_HAND, "kg*m**2", mistakes=J_BY_HAND_MISTAKES),
)


def lifting_torque(made):
    n = made.pick({"lost sign": 25}, -25)
    rotor = made.pick({"rotor left out": 0, "rotor's sign lost": -0.012}, 0.012)
    loads = {"load's inertia left out": 0, "n for n²": 5 / abs(n), "load not reflected": 5}
    inertia = rotor + made.pick(loads, 5 / n**2)
    accelerations = {"acceleration's sign lost": -2 * n, "load's acceleration for motor's": 2}
    weights = {
        "constant load divided by n²": 180 / n**2,
        "weight's sign lost": -180 / n,
        "weight left out": 0,
        "effort not crossed": -180,
    }
    return inertia * made.pick(accelerations, 2 * n) + made.pick(weights, 180 / n)


TAU_LIFT, TAU_LIFT_MISTAKES = slips(
    lifting_torque,
    {
        "constant load divided by n²": "You divided the weight's torque by n². It does not depend "
        "on the motion, so it meets the ratio only once.",
        "lost sign": "The whole torque has the wrong sign. Which way must the motor turn to lift, "
        "when n is negative?",
        "weight's sign lost": "Your two terms work against each other, as if the weight helped to "
        "lift itself. Divide its torque by n, sign included.",
        "acceleration's sign lost": "By this answer, speeding up is easier than holding still. The "
        "motor's acceleration has the sign of n.",
        "load's acceleration for motor's": "You used the drum's acceleration with the inertia felt "
        "at the motor. The motor speeds up n times as fast.",
        "rotor left out": "The rotor is missing. The motor must speed that up too, and n times as "
        "fast as the drum.",
        "rotor's sign lost": "By this answer, a heavier rotor would make the lift easier. The "
        "rotor's acceleration has the sign of n.",
        "weight left out": "The weight is missing. The motor must hold it against gravity, as well "
        "as speed up the inertias.",
        "load's inertia left out": "The load's inertia is missing, or nearly so. The drum and the "
        "weight have to speed up too, and their inertia is divided by n², no more.",
        "n for n²": "The drum's inertia has met the ratio once too seldom. It is divided by n² "
        "before it goes with the motor's acceleration.",
        "load not reflected": "You added the drum's inertia straight to the rotor's, but the two "
        "turn at different speeds.",
        "effort not crossed": "The weight's torque is still the one at the drum. It has to cross "
        "the gearbox too.",
    },
)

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
    tau_lift=Number(TAU_LIFT, "N*m", mistakes=TAU_LIFT_MISTAKES),
)


def spring_effort(made):
    ratio = made.pick({"ratio upside down": 1 / n}, n)
    offset = made.pick({"offset dropped": 0, "offset's sign": -c0}, c0)
    twist = made.pick({"offset measured at port 2": q1 / ratio - offset}, (q1 - offset) / ratio)
    needed = made.pick({"lost sign": -1}, 1) * kL * twist
    return needed / made.pick({"n for n²": 1, "times for divide": 1 / ratio}, ratio)


E1_SPRING, E1_SPRING_MISTAKES = slips(
    spring_effort,
    {
        "offset dropped": "The offset is missing, as if both ports read zero together. Here the "
        "spring is wound when q₁ = 0.",
        "offset's sign": "The spring is slack at q₂ = 0. What is q₁ there? Your effort should "
        "vanish at that point.",
        "offset measured at port 2": "c₀ is measured at port 1, as q₁ is. Take it away before you "
        "divide by n.",
        "n for n²": "The ratio is in your answer only once. The twist crosses to port 2, and the "
        "spring's effort must cross back to port 1.",
        "lost sign": "Your sign is that of the spring pushing back. e₁ is the effort that winds "
        "it.",
        "ratio upside down": "You multiplied by n². Port 2 moves n times less than port 1, so its "
        "spring feels softer there.",
        "times for divide": "Your two factors of n cancel. Both the twist and the effort are "
        "divided by it.",
    },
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
        E1_SPRING,
        mistakes=E1_SPRING_MISTAKES,
        also=[kL / n**2 * q1 - kL * c0 / n**2],
    ),
)


def reflection(made):
    def felt_at_motor(J, b, k, e0, n, c0):
        square = made.pick({"n for n²": n, "times for divide": n**-2}, n**2)
        constants = {
            "constant load divided by n²": e0 / square,
            "lost sign": e0 / abs(n),
            "effort not crossed": e0,
            "constant load multiplied": e0 * n,
            "constant load left out": 0,
            "delivered for inward effort": -e0 / n,
        }
        stiffness = made.pick(
            {"preload from the load's stiffness": k, "preload not crossed": k / n}, k / square
        )
        preload = stiffness * made.pick({"preload left out": 0, "offset's sign": c0}, -c0)
        return J / square, b / square, k / square, made.pick(constants, e0 / n) + preload

    return felt_at_motor


FELT_AT_MOTOR, FELT_AT_MOTOR_MISTAKES = slips(
    reflection,
    {
        "constant load divided by n²": "You divide `e0` by n². It does not depend on the motion, "
        "so it meets the ratio only once.",
        "preload left out": "You never use `c0`. With an offset, the spring adds a constant effort "
        "of its own.",
        "offset's sign": "The preload has the wrong sign. With `e0 = 0`, the whole effort must "
        "vanish at rest at q₁ = c₀.",
        "lost sign": "A constant effort keeps the sign of n: reverse the gears, and it pulls the "
        "motor the other way.",
        "preload from the load's stiffness": "c₀ is a displacement of port 1, so it acts through "
        "the stiffness felt at port 1.",
        "n for n²": "You divide the coefficients by n once. The motion crosses the transformer, "
        "and so does the effort.",
        "times for divide": "You multiply the coefficients by n². A load that moves more slowly "
        "than the motor counts for less there.",
        "effort not crossed": "`e0` is still the effort at port 2. It has to cross to port 1 as "
        "well.",
        "constant load multiplied": "You multiply `e0` by n. The fast port of a reduction carries "
        "the smaller effort.",
        "constant load left out": "Your result does not depend on `e0`. The motor must supply that "
        "effort too.",
        "delivered for inward effort": "`e0` has the wrong sign. It is what the load needs, so "
        "with n = 1 the motor supplies just that.",
        "preload not crossed": "The preload meets the ratio only once. The offset crosses to port "
        "2, and the spring's effort must cross back.",
    },
)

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
        FELT_AT_MOTOR,
        inputs=[
            (2.0, 0.6, 9.0, 5.0, 4.0, 0.0),
            (0.7, 1.5, 30.0, 12.0, -2.5, 0.4),
            (1.2, 0.3, 8.0, -3.0, 0.5, -0.6),
        ],
        unseen=[(3.1, 0.2, 55.0, -8.0, -7.0, -1.3), (0.04, 2.2, 1.7, 0.9, 0.3, 2.0)],
        returns=["J1", "b1", "k1", "e01"],
        forbid=[reflect],
        mistakes=FELT_AT_MOTOR_MISTAKES,
        also=[lambda J, b, k, e0, n, c0: [J / n / n, b / n / n, k / n / n, (e0 - k * c0 / n) / n]],
    ),
)


def fan_coefficient(made):
    ratio = made.pick({"ratio upside down": 1 / n}, n)
    of_speed = made.pick(
        {"drag that drives": ratio**2, "n² for every load": ratio}, ratio * abs(ratio)
    )
    of_effort = made.pick({"effort not crossed": 1}, ratio)
    return made.pick({"lost sign": -1}, 1) * beta / (of_speed * of_effort)


BETA_AT_1, BETA_AT_1_MISTAKES = slips(
    fan_coefficient,
    {
        "n² for every load": "n² is the rule for a load that is linear in the motion. Count the "
        "factors here: the speed comes in twice, and the effort must cross as well.",
        "drag that drives": "With a reversing gear your coefficient changes sign, and the air "
        "would drive the fan. Look at what happens inside the |…|.",
        "effort not crossed": "You converted the speed, but this is still the torque on the fan's "
        "own shaft.",
        "ratio upside down": "A reduction turns the fan more slowly than the motor, so it should "
        "be easier.",
        "lost sign": "The sign is reversed. e₁ is the torque that drives the fan, so it acts the "
        "way that the motor turns.",
    },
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
        BETA_AT_1,
        mistakes=BETA_AT_1_MISTAKES,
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
