"""The exercises of lesson 04."""

import numpy as np
import scipy.integrate
import sympy as sp

from cogwork.checks import (
    Choice,
    Equation,
    Exercise,
    Expression,
    Function,
    Mistake,
    Number,
    Rule,
    slips,
)

N = -5
J_EQ, B_EQ, K_EQ = 0.02 + 0.20 / N**2, 0.01 + 0.05 / N**2, 0.5 + 2.0 / N**2


# Not for the stiffness, where this slip gives the same number as "both reflected".


def total(motor, load, unit, *more):
    """A coefficient of the one equation. All three invite the same slips."""

    def at_motor(made):
        size = made.pick({"times for divide": 1 / abs(N), "load not reflected": 1}, abs(N))
        square = size ** made.pick({"n for n²": 1}, 2)
        own = made.pick({"rotor left out": 0, "both reflected": motor / square}, motor)
        return (own + load / square) * made.pick({"wrong port": square}, 1)

    right, mistakes = slips(
        at_motor,
        {
            "n for n²": "The load's part meets the ratio only once in your sum. Its motion and its "
            "torque must both cross the mesh.",
            "times for divide": "The load moves more slowly than the motor, so it counts for less "
            "there, not more.",
            "wrong port": "You worked out what the flap feels. The equation is in the motor's "
            "angle.",
            "both reflected": "You reflected the motor's own part too. It is on port 1 already.",
            "rotor left out": "The motor's share is missing. Its shaft has a part of its own.",
            "load not reflected": "Parts add only when they are on one shaft. Bring the load's "
            "across first.",
        },
    )
    return Number(right, unit, mistakes=[*mistakes, *more])


# Not for the stiffness, where this slip gives the same number as "both reflected".
NEGATIVE_INERTIA = Mistake(
    "n for n²",
    0.02 + 0.20 / N,
    "An inertia cannot be negative. The load meets the ratio twice, so the sign of n drops out.",
)


def mesh_ratio(made):
    return made.pick({"lost sign": -1}, 1) * made.pick({"ratio upside down": 1 / N}, N)


N_MESH, N_MESH_MISTAKES = slips(
    mesh_ratio,
    {
        "lost sign": "Gears in external mesh turn opposite ways, and n says so.",
        "ratio upside down": "n is the motor's speed over the load's, and the small gear is the "
        "fast one.",
    },
)

equivalent = Exercise(
    "04-equivalent",
    nudge=[
        "Get n from the teeth, and ask which way the flap turns. Then reflect each of the load's "
        "parts to port 1, and add the motor's own.",
        "An external mesh has n = −N₂/N₁. Inertia, damping and stiffness all cross by the same "
        "rule, with n², and only the flap's parts have to cross.",
        "With 10 teeth on the motor and 30 on the load, n = −3. A rotor of 0.1 kg·m² and a load of "
        "1.8 kg·m² then make 0.3 kg·m² at the motor.",
    ],
    remark="The flap has ten times the rotor's inertia, yet is less than a third of the total.",
    n_mesh=Number(N_MESH, mistakes=N_MESH_MISTAKES),
    J_total=total(0.02, 0.20, "kg*m**2", NEGATIVE_INERTIA),
    b_total=total(0.01, 0.05, "N*m*s/rad"),
    k_total=total(0.5, 2.0, "N*m/rad"),
)


def coefficients(made):
    """The inertia, damping and stiffness of the one equation."""
    alone = {"load left out": (0.02, 0.01, 0.5), "motor left out": (0.20, 0.05, 2.0)}
    return made.pick(alone, (J_EQ, B_EQ, K_EQ))


def natural_frequency(made):
    J, _, k = coefficients(made)
    square = made.pick({"ratio upside down": J / k}, k / J)
    omega = made.pick({"lost square root": square}, np.sqrt(square))
    return omega / made.pick({"hertz for rad/s": 2 * np.pi}, 1)


OMEGA_NATURAL, OMEGA_NATURAL_MISTAKES = slips(
    natural_frequency,
    {
        "lost square root": "Stiffness over inertia is ωₙ², not ωₙ.",
        "hertz for rad/s": "You count cycles in a second. ωₙ counts radians.",
        "load left out": "You used the motor's own coefficients, as if its gear were out of mesh. "
        "In mesh, it swings the flap too.",
        "motor left out": "You used the flap's own coefficients. The motor's rotor and spring "
        "swing with it.",
        "ratio upside down": "You put the inertia over the stiffness. A stiffer spring should "
        "swing faster.",
    },
)


def damping_ratio(made):
    J, b, k = coefficients(made)
    omega = made.pick(
        {"decay rate for damping ratio": 1, "lost square root": k / J}, np.sqrt(k / J)
    )
    return b / made.pick({"inertia left out": 1}, J) / (made.pick({"lost half": 1}, 2) * omega)


ZETA_DRIVE, ZETA_DRIVE_MISTAKES = slips(
    damping_ratio,
    {
        "lost half": "The coefficient of the speed is 2ζωₙ. Mind the 2.",
        "decay rate for damping ratio": "You have yet to divide by ωₙ. A rate of decay is in 1/s, "
        "and ζ itself has no unit.",
        "inertia left out": "Divide the equation by its inertia before you match the coefficient "
        "of the speed.",
        "lost square root": "You divided by ωₙ². The coefficient of the speed holds ωₙ only once.",
        "load left out": "You used the motor's own coefficients. Use those of the one equation, "
        "which count the flap too.",
        "motor left out": "You used the flap's own coefficients. Use those of the one equation, "
        "which count the motor too.",
    },
)


def resting_angle(made):
    springs = {"motor's spring left out": 2.0 / N**2, "load's spring left out": 0.5}
    motor = 0.2 / made.pick(springs, K_EQ)
    n = made.pick({"lost sign": -N}, N)
    return motor / made.pick({"wrong port": 1, "times for divide": 1 / n, "n² for n": n**2}, n)


THETA2_REST, THETA2_REST_MISTAKES = slips(
    resting_angle,
    {
        "wrong port": "You stopped at the motor's angle. Map it to the flap.",
        "lost sign": "The flap turns against the motor's direction.",
        "times for divide": "The flap turns less than the motor.",
        "motor's spring left out": "Not all of the torque reaches the flap. The motor's own spring "
        "holds some back.",
        "load's spring left out": "The flap's spring is missing. It winds up too, and takes a "
        "share of the torque.",
        "n² for n": "An angle meets the ratio only once, and keeps its sign.",
    },
)

predict = Exercise(
    "04-predict",
    nudge=[
        "Divide the equation by its inertia, and match it to the standard form term by term. At "
        "rest only the spring's term is left, and that gives the motor's angle.",
        "After dividing, the coefficient of the angle is ωₙ² and that of the speed is 2ζωₙ, so "
        "find ωₙ first. For the flap, map the motor's angle of rest back through n, sign included.",
        "A drive with equivalent J = 2, b = 4 and k = 50 has ωₙ = 5 rad/s and ζ = 0.2. Under 30 "
        "N·m its motor rests at 0.6 rad, and behind n = −2 its load rests at −0.3 rad.",
    ],
    remark="So expect a slow swing, barely damped, about a small negative angle.",
    omega_natural=Number(OMEGA_NATURAL, "rad/s", mistakes=OMEGA_NATURAL_MISTAKES),
    zeta_drive=Number(ZETA_DRIVE, mistakes=ZETA_DRIVE_MISTAKES),
    theta2_rest=Number(THETA2_REST, "rad", mistakes=THETA2_REST_MISTAKES),
)


def rates_of_state(made):
    def state_rates(y, tau, J, b, k):
        theta, omega = made.pick({"state swapped": y[::-1]}, y)
        damper = b * omega * made.pick({"damper's sign": -1, "damper left out": 0}, 1)
        spring = k * theta * made.pick({"spring's sign": -1, "spring left out": 0}, 1)
        resisting = made.pick({"lost sign": -1}, 1) * (damper + spring)
        torque = made.pick({"torque left out": 0}, tau)
        accelerations = {
            "inertia left out": torque - resisting,
            "lost brackets": torque - damper - spring / J,
            "only the torque divided": torque / J - resisting,
        }
        rates = [
            made.pick({"state for its rate": y[0]}, y[1]),
            made.pick(accelerations, (torque - resisting) / J),
        ]
        return np.array(made.pick({"rates swapped": rates[::-1]}, rates))

    return state_rates


STATE_RATES, STATE_RATES_MISTAKES = slips(
    rates_of_state,
    {
        "inertia left out": "You give the net torque. The solver needs the acceleration.",
        "lost sign": "Your spring and damper help the motion. They change sign as they change "
        "sides.",
        "state swapped": "The damper feels the speed, `y[1]`, and the spring feels the angle, "
        "`y[0]`.",
        "state for its rate": "You give the angle itself, where the solver needs how fast the "
        "angle changes.",
        "rates swapped": "Keep the state's order: the angle's rate first, then the speed's.",
        "damper's sign": "Your damper helps the motion. Its torque opposes the speed.",
        "spring's sign": "Your spring pushes away from rest. Its torque opposes the angle.",
        "damper left out": "Your result does not depend on `b`. The damper takes some of the "
        "torque.",
        "spring left out": "Your result does not depend on `k`. The spring takes some of the "
        "torque.",
        "torque left out": "Your result does not depend on `tau`. The motor's torque is what "
        "drives the motion.",
        "lost brackets": "Only the spring's torque is divided by `J`. All of the net torque must "
        "be.",
        "only the torque divided": "Only `tau` is divided by `J`. All of the net torque must be.",
    },
)

rates = Exercise(
    "04-rates",
    nudge=[
        "The rate of the angle is already in the state. For the rate of the speed, solve the one "
        "equation for the acceleration.",
        "Unpack the state with `theta, omega = y`. Whatever the damper and the spring leave of "
        "`tau` accelerates the inertia. Return the two rates in the order of the state.",
        "`state_rates(np.array([1.0, 2.0]), 20, 4, 3, 2)` should return the entries 2 and 3. On "
        "the way, the net torque is 12.",
    ],
    state_rates=Function(
        STATE_RATES,
        inputs=[
            (np.array([0.3, -1.2]), 0.2, 0.04, 0.03, 0.9),
            (np.array([-0.7, 2.5]), -1.1, 0.6, 0.25, 4.0),
        ],
        unseen=[
            (np.array([1.4, 0.6]), 3.0, 2.2, 0.8, 7.5),
            (np.array([-0.2, -3.1]), 0.0, 0.015, 0.07, 0.0),
        ],
        mistakes=STATE_RATES_MISTAKES,
        also=[lambda y, tau, J, b, k: (y[1], tau / J - b / J * y[1] - k / J * y[0])],
    ),
)


def motor_acceleration(made):
    J, b, k = made.pick({"load left out": (0.02, 0.01, 0.5)}, (J_EQ, B_EQ, K_EQ))
    damper = b * made.pick({"speed's sign lost": 0.8, "damper left out": 0}, -0.8)
    resisting = made.pick({"spring and damper left out": 0}, damper + k * 0.5)
    return (made.pick({"torque left out": 0}, 0.2) - resisting) / J


def flap_acceleration(made):
    n = made.pick({"lost sign": -N}, N)
    return motor_acceleration(made) / made.pick({"wrong port": 1, "times for divide": 1 / n}, n)


ALPHA_FLAP, ALPHA_FLAP_MISTAKES = slips(
    flap_acceleration,
    {
        "wrong port": "You stopped at the motor's acceleration. Map it to the flap.",
        "lost sign": "Accelerations cross by n, sign included.",
        "spring and damper left out": "The torque has springs and dampers to overcome as well as "
        "inertia.",
        "times for divide": "You multiplied by n. The flap accelerates less than the motor does.",
        "load left out": "You used the motor's own coefficients. The one equation has the "
        "equivalent ones.",
        "speed's sign lost": "The damping torque has the wrong sign. The motor is turning "
        "backwards at this instant.",
        "damper left out": "The damping is missing. The shafts are moving, so it takes part.",
        "torque left out": "The motor's torque is missing from your equation.",
    },
)


def delivered_torque(made):
    alpha = motor_acceleration(made)
    inertial = made.pick({"inertia left out": 0}, 0.20 * alpha / N)
    mapped_by = made.pick({"motion not crossed": 1}, N)
    resisting = (0.05 * made.pick({"speed's sign lost": 0.8}, -0.8) + 2.0 * 0.5) / mapped_by
    needed = inertial + made.pick({"spring and damper left out @ flap": 0}, resisting)
    sign = made.pick({"inward for delivered effort": -1}, 1)
    return sign * needed / made.pick({"effort not crossed": N}, 1)


TAU_DELIVERED, TAU_DELIVERED_MISTAKES = slips(
    delivered_torque,
    {
        "inward for delivered effort": "Your sign is that of e₂, the flap pushing back on the "
        "gears. The flap receives the opposite.",
        "inertia left out": "The flap's inertia is missing. It is accelerating, and that takes "
        "torque as well.",
        "effort not crossed": "You give e₁, the torque into the small gear. It has yet to cross "
        "the mesh.",
        "spring and damper left out @ flap": "You count only the net torque on the flap. The gears "
        "must also supply what its spring and damper take.",
        "motion not crossed": "You gave the flap's spring and damper the motor's angle and speed. "
        "Map those to the flap first.",
    },
)

map_back = Exercise(
    "04-map-back",
    nudge=[
        "The one equation gives the motor's acceleration. Convert all of the motion to port 2, and "
        "ask the flap's own inertia, damper and spring what they need.",
        "The angle, the speed and the acceleration are each divided by n, sign included. Multiply "
        "each by the flap's own coefficient from the table, not the equivalent one, and add.",
        "Try n = −2, with J, b and k all 1 on the motor, and 8, 4 and 12 on the flap. At θ₁ = 1 "
        "rad and ω₁ = −2 rad/s, under 9 N·m, the motor accelerates at 3 rad/s² and the flap at "
        "−1.5 rad/s². The gears deliver −14 N·m.",
    ],
    remark="Far from n times the motor's torque: the motor's own parts take their share first.",
    alpha_flap=Number(ALPHA_FLAP, "rad/s**2", mistakes=ALPHA_FLAP_MISTAKES),
    tau_delivered=Number(
        TAU_DELIVERED,
        "N*m",
        mistakes=[
            *TAU_DELIVERED_MISTAKES,
            Mistake(
                "motor's torque for port's",
                N * 0.2,
                "Only the torque that enters the mesh is multiplied by n. The rotor, its damper "
                "and its spring are served first.",
            ),
            Mistake(
                "rotor left out",
                N * (0.2 - 0.01 * -0.8 - 0.5 * 0.5),
                "You took off the motor's spring and damper, but its rotor is accelerating too.",
            ),
        ],
    ),
)

theta_inf, sigma, omega_d = sp.symbols("theta_infty sigma omega_d", positive=True)


def sine_coefficient(made):
    A = made.pick({"lost sign": theta_inf}, -theta_inf)
    frequency = made.pick({"chain rule missed": 1, "times for divide": 1 / omega_d}, omega_d)
    return made.pick({"exponent's chain rule missed": 1}, sigma) * A / frequency


B_SIN, B_SIN_MISTAKES = slips(
    sine_coefficient,
    {
        "lost sign": "Count the minus signs: one comes down from the exponent, and one is in A.",
        "chain rule missed": "Differentiating the sine brings out its frequency. B must be an "
        "angle.",
        "times for divide": "You multiplied by the frequency. It stands beside B in the "
        "derivative, so divide to leave B alone.",
        "exponent's chain rule missed": "Differentiating the exponential brings down its rate. B "
        "must be an angle.",
    },
)

closed_form = Exercise(
    "04-closed-form",
    nudge=[
        "Both the angle and its derivative are zero at u = 0. The derivative needs the product "
        "rule, since the exponential changes too.",
        "Put u = 0 in the angle first: the sine vanishes, which leaves an equation for A alone. In "
        "the derivative two terms survive at u = 0, one from the exponential's slope and one from "
        "the sine's.",
        "Take `theta_inf` = 2, `sigma` = 3 and `omega_d` = 4. With your A and B, the angle should "
        "be 0 at u = 0, and about 1.88 at u = 0.5.",
    ],
    A_cos=Expression(
        -theta_inf,
        mistakes=[
            Mistake(
                "lost sign", theta_inf, "Put u = 0: your motor starts at twice its rest angle."
            ),
            Mistake(
                "steady state left out",
                sp.Integer(0),
                "It is the whole angle that starts at zero, the constant term included.",
            ),
        ],
    ),
    B_sin=Expression(
        B_SIN,
        mistakes=[
            *B_SIN_MISTAKES,
            Mistake(
                "product rule missed",
                sp.Integer(0),
                "The exponential has a slope at u = 0 as well, and the sine must cancel it.",
            ),
        ],
        also=[-theta_inf * (sigma / omega_d)],
    ),
)


def runge_kutta(made):
    times = made.pick(
        {
            "time not advanced": (0, 0, 0),
            "last slope at half time": (0.5, 0.5, 0.5),
            "middle slopes at the end": (1, 1, 1),
        },
        (0.5, 0.5, 1),
    )
    reach = made.pick(
        {"last trial at half step": (0.5, 0.5, 0.5), "middle trials at full step": (1, 1, 1)},
        (0.5, 0.5, 1),
    )
    weights = made.pick(
        {"equal weights": (1, 1, 1, 1), "Euler's method": (1, 0, 0, 0)}, (1, 2, 2, 1)
    )
    divisor = made.pick({"weights not divided": 1, "divided by four": 4}, sum(weights))
    follows = made.pick(
        {"first slope reused": (0, 0, 0), "last trial follows second slope": (0, 1, 1)}, (0, 1, 2)
    )

    def rk4_step(f, t, y, dt):
        slopes, trial = [f(t, y)], y
        for when, how_far, which in zip(times, reach, follows, strict=True):
            start = made.pick({"trials chained": trial}, y)
            trial = start + how_far * made.pick({"trials without the step": 1}, dt) * slopes[which]
            slopes.append(f(t + when * dt, trial))
        mean = np.dot(weights, slopes) / divisor
        return made.pick({"change for state": 0}, y) + made.pick({"step left out": 1}, dt) * mean

    return rk4_step


RK4_STEP, RK4_STEP_MISTAKES = slips(
    runge_kutta,
    {
        "time not advanced": "All four of your slopes are taken at the time t. When the torque "
        "varies, each trial needs its own time.",
        "equal weights": "You took a plain average. The two slopes from the middle count for more.",
        "first slope reused": "All your trials follow the first slope. Each should follow the one "
        "just found.",
        "last slope at half time": "Your last slope is taken at the time of the middle of the "
        "step. It belongs at the end.",
        "last trial at half step": "Your last trial state goes only half way. It belongs at the "
        "end of the step.",
        "middle trials at full step": "Your middle trial states go the whole way. They belong half "
        "way through the step.",
        "Euler's method": "Only the first slope counts in your result. That is Euler's method.",
        "change for state": "You return the change during the step. Return the new state.",
        "middle slopes at the end": "Your middle slopes are taken at the time of the end of the "
        "step. They belong half way.",
        "last trial follows second slope": "Your last trial follows the second slope. Each should "
        "follow the one just found.",
        "trials chained": "Each of your trials sets out from the one before. Every trial sets out "
        "from `y`.",
        "trials without the step": "Your trial states do not depend on `dt`. A slope moves the "
        "state only when multiplied by a time.",
        "step left out": "You add the mean slope itself to the state. Follow it for the time `dt`.",
        "weights not divided": "You add the weighted slopes, but never divide. The weights must "
        "come to 1.",
        "divided by four": "You divide by the number of slopes. Divide by the sum of their "
        "weights.",
    },
)

rk4 = Exercise(
    "04-rk4",
    nudge=[
        "Each trial state is the starting y, plus the time gone by times the slope found just "
        "before. Each call of f needs the trial's time as well.",
        "Write a line for each row of the table. The first slope is `f(t, y)`, and the second is "
        "`f(t + dt / 2, y + dt / 2 * first)`. At the end, follow the weighted mean from `y` for "
        "the whole of `dt`.",
        "`rk4_step(lambda t, y: t + y, 0, np.array([1.0]), 2)` should return an array that holds "
        "11. Its four slopes are 1, 3, 5 and 13.",
    ],
    remark="Now put it to work in the cell below.",
    rk4_step=Function(
        RK4_STEP,
        inputs=[
            (Rule("t, y", "np.array([y[1], np.sin(3 * t) - 4 * y[0]])"), 0.2, np.ones(2), 0.5),
            (Rule("t, y", "t**2 - y * np.abs(y)"), 1.0, np.array([0.4, -1.5]), 0.25),
            (Rule("t, y", "np.exp(t) - t * y"), -0.9, np.array([-0.6]), 0.4),
        ],
        unseen=[
            (Rule("t, y", "np.array([y[1], t - 9 * np.sin(y[0])])"), 0.7, np.ones(2) / 2, 0.3),
            (Rule("t, y", "np.cos(t * y[::-1]) - y"), -0.4, np.array([1.0, -2.0, 0.3]), 0.6),
        ],
        forbid=[scipy.integrate],
        mistakes=RK4_STEP_MISTAKES,
    ),
)

jump = Exercise(
    "04-jump",
    nudge=[
        "Take the step that ends at 0.1 s. Which of its slopes see the torque, and what speed does "
        "the motor have after it? What speed should it have?",
        "The motor should still be at rest at 0.1 s. Write out the weighted mean for that step, "
        "with zero for each slope that sees no torque. What power of Δt is in the speed that "
        "results?",
        "An error that goes with Δt⁴ is divided by 16 when Δt is halved, one that goes with Δt² by "
        "4, and so on. Whatever false speed the bad step leaves is carried through every later "
        "step, so the error in the angle goes with the same power of Δt.",
    ],
    remark="One bad step is enough: nothing later takes its error back.",
    error_on_halving=Choice(
        "c",
        "abcd",
        mistakes=[
            Mistake(
                "smoothness assumed",
                "a",
                "That needs a smooth torque within every step, ends included. Look at the last "
                "slope of the step that ends at 0.1 s.",
            ),
            Mistake(
                "speed's error overlooked",
                "b",
                "The false slope is an acceleration of fixed size. How does the speed that it "
                "adds depend on Δt? The angle inherits that error.",
            ),
            Mistake(
                "no convergence",
                "d",
                "The false slope stays the same size, but it acts for less time in a shorter step.",
            ),
        ],
    ),
)

theta2, omega2, alpha1, alpha2, F = sp.symbols(
    "theta_2 thetadot_2 thetaddot_1 thetaddot_2 F", real=True
)
Jm, bm, km, JL, bL, kL, r1, r2 = sp.symbols("J_m b_m k_m J_L b_L k_L r_1 r_2", positive=True)
NEEDED = JL * alpha2 + bL * omega2 + kL * theta2

two_shafts = Exercise(
    "04-two-shafts",
    nudge=[
        "Which way does the arrow F turn the large gear, compared with θ₂? For the constraint, the "
        "two teeth in contact move up or down together.",
        "Model `flap_law` on the motor's equation: the shaft's own three terms on one side, and "
        "the moment of F on the other. For `rolling`, write how far the contact rises on each "
        "gear, with its sign, and differentiate twice.",
        "With r₁ = 0.1 m and r₂ = 0.3 m, `rolling` should turn +6 rad/s² at the motor into −2 "
        "rad/s² at the flap. On those gears, with the flap still, its spring slack and "
        "`JL` = 0.5, `flap_law` should turn F = +20 N into −12 rad/s².",
    ],
    remark="Three equations for two accelerations and a force, and no n in sight.",
    flap_law=Equation(
        sp.Eq(NEEDED, -r2 * F),
        mistakes=[
            Mistake(
                "lost sign",
                sp.Eq(NEEDED, r2 * F),
                "The force is reversed on this gear, but so is the side on which it acts. Does "
                "pushing its left edge up turn it counter-clockwise?",
            ),
            Mistake(
                "wrong radius",
                sp.Eq(NEEDED, -r1 * F),
                "The force's arm about the flap's shaft is the radius of the flap's gear.",
            ),
            Mistake(
                "spring and damper left out",
                sp.Eq(JL * alpha2, -r2 * F),
                "The flap's spring and damper put torques on this shaft too.",
            ),
        ],
        also=[sp.Eq(JL * alpha2, -r2 * F - bL * omega2 - kL * theta2)],
    ),
    rolling=Equation(
        sp.Eq(r1 * alpha1 + r2 * alpha2, 0),
        mistakes=[
            Mistake(
                "lost sign",
                sp.Eq(r1 * alpha1, r2 * alpha2),
                "Your gears turn the same way. Positive θ₁ lifts the point of contact; what does "
                "positive θ₂ do to it?",
            ),
            Mistake(
                "ratio upside down",
                sp.Eq(r2 * alpha1, -r1 * alpha2),
                "Each rim travels its own radius times its own angle.",
            ),
        ],
        also=[sp.Eq(alpha1, -r2 / r1 * alpha2)],
    ),
)


def total_heat(made):
    torque = made.pick({"old torque": 0.2}, 0.5)
    angle = torque / made.pick({"load left out": 0.5}, K_EQ)
    springs = made.pick(
        {"stored energy left out": 0, "load's spring left out": 0.5}, torque / angle
    )
    stored = springs * angle**2 / 2
    return torque * angle + made.pick({"stored energy added": stored}, -stored)


HEAT_IN_ALL, HEAT_IN_ALL_MISTAKES = slips(
    total_heat,
    {
        "stored energy left out": "You count all of the motor's work as heat. Some is still in the "
        "springs.",
        "load's spring left out": "The flap's spring is wound at the end, as well as the motor's.",
        "old torque": "You used the text's step of 0.2 N·m. Yours is a larger step.",
        "load left out": "You used the motor's own stiffness. The flap's spring holds the motor "
        "back as well.",
        "stored energy added": "You have more heat than the motor did work. What the springs store "
        "comes out of that work.",
    },
)


def flap_heat(made):
    flap = 0.05 / made.pick(
        {"load not reflected": 1, "n for n²": abs(N), "times for divide": N**-2}, N**2
    )
    both = 0.01 + made.pick({"share of the motor's damping": 0}, flap)
    return total_heat(made) * flap / both


HEAT_AT_FLAP, HEAT_AT_FLAP_MISTAKES = slips(
    flap_heat,
    {
        "load not reflected": "You shared the heat as if both dampers turned at one speed.",
        "n for n²": "The dampers do not share equally. A damper's power goes with speed squared.",
        "share of the motor's damping": "You compared the flap's damper with the motor's. Its "
        "share is out of both.",
        "times for divide": "Your flap's damper takes nearly all of the heat. It turns more slowly "
        "than the motor's, so it counts for less.",
        "stored energy left out": "You share out all of the motor's work. Some is still in the "
        "springs.",
    },
)

heat = Exercise(
    "04-heat",
    nudge=[
        "You need no simulation. A constant torque does work equal to torque times angle; what is "
        "still stored at the end? Then write both dampers' powers with the motor's speed.",
        "At the end nothing moves, and the equivalent stiffness gives both the motor's angle and "
        "the energy in the springs. The rest of the work is heat. The dampers share it in "
        "proportion to their damping as the motor feels it.",
        "With an equivalent stiffness of 2 N·m/rad, a step of 6 N·m does 18 J of work, and 9 J "
        "becomes heat. With n = −2, and dampings of 3 on the motor and 4 on the flap, the flap's "
        "damper makes 2.25 J of that.",
    ],
    remark="Half of the work is lost, however weak the dampers. They set only how long it takes.",
    heat_in_all=Number(HEAT_IN_ALL, "J", mistakes=HEAT_IN_ALL_MISTAKES),
    heat_at_flap=Number(HEAT_AT_FLAP, "J", mistakes=HEAT_AT_FLAP_MISTAKES),
)

n, s = sp.symbols("n s", real=True)
OF_MOTOR, OF_LOAD = Jm * s**2 + bm * s + km, JL * s**2 + bL * s + kL


def transfer_to_flap(made):
    load = OF_LOAD / made.pick(
        {"n for n²": n, "load not reflected": 1, "load multiplied": n**-2}, n**2
    )
    to_motor = 1 / (made.pick({"motor left out": 0}, OF_MOTOR) + load)
    last_block = made.pick({"wrong port": 1, "times for divide": n}, 1 / n)
    return made.pick({"sign counted twice": -1}, 1) * to_motor * last_block


TO_FLAP, TO_FLAP_MISTAKES = slips(
    transfer_to_flap,
    {
        "wrong port": "You stop at the motor's angle. One block is left.",
        "sign counted twice": "The minus in the diagram's last block is inside n already.",
        "times for divide": "θ₁ = n θ₂, and you want θ₂.",
        "n for n²": "The load's three coefficients each meet the ratio twice on their way to port "
        "1.",
        "load not reflected": "You added the flap's coefficients straight to the motor's. Bring "
        "them to port 1 first.",
        "load multiplied": "You multiplied the flap's coefficients by n². They count for less at "
        "the motor, not more.",
        "motor left out": "The motor's own inertia, damping and stiffness are missing.",
    },
)


def furthest_ratio(made):
    square = made.pick({"inertias matched": JL / Jm, "dampers matched": bL / bm}, kL / km)
    n = made.pick({"lost square root": square}, sp.sqrt(square))
    return made.pick({"ratio upside down": 1 / n}, n)


N_FURTHEST, N_FURTHEST_MISTAKES = slips(
    furthest_ratio,
    {
        "inertias matched": "Matching the inertias gives the briskest start. Once the flap is at "
        "rest, inertia plays no part.",
        "lost square root": "Your condition is on n². One step is left.",
        "ratio upside down": "A stiffer spring on the flap should call for more reduction, not "
        "less.",
        "dampers matched": "Once the flap is at rest, damping plays no part.",
    },
)

best_ratio = Exercise(
    "04-best-ratio",
    nudge=[
        "Write out the three equivalent coefficients, and add the last block of the diagram. Then "
        "put s = 0, and find where the derivative with respect to n vanishes.",
        "Each equivalent coefficient is the motor's plus the flap's over n², and θ₂ = θ₁/n. At "
        "s = 0, write your result as 1 over a sum of two terms. The flap opens furthest where that "
        "sum is least in size.",
        "With n = −2, s = 2, the motor's three coefficients all 1 and the flap's all 4, `to_flap` "
        "should be −1/28. With `km` = 1 and `kL` = 9, the flap opens equally far at |n| = 1 and at "
        "|n| = 9, and `n_furthest` should lie between them.",
    ],
    remark="At that ratio the two springs feel equally stiff, from either shaft.",
    to_flap=Expression(
        TO_FLAP,
        mistakes=TO_FLAP_MISTAKES,
        also=[n / (n**2 * OF_MOTOR + OF_LOAD)],
    ),
    n_furthest=Expression(
        N_FURTHEST,
        mistakes=N_FURTHEST_MISTAKES,
        also=[sp.sqrt(kL * km) / km],
    ),
)
