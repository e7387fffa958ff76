"""The exercises of lesson 04."""

import numpy as np
import scipy.integrate
import sympy as sp

from cogwork.checks import Choice, Equation, Exercise, Expression, Function, Mistake, Number, Rule

N = -5
J_EQ, B_EQ, K_EQ = 0.02 + 0.20 / N**2, 0.01 + 0.05 / N**2, 0.5 + 2.0 / N**2


def total(motor, load, unit, *more):
    """A coefficient of the one equation. All three invite the same slips."""
    return Number(
        motor + load / N**2,
        unit,
        mistakes=[
            Mistake(
                "n for n²",
                motor + load / abs(N),
                "You divided the load's part by the ratio once. Its motion and its torque must "
                "both cross the mesh.",
            ),
            Mistake(
                "times for divide",
                motor + load * N**2,
                "The load moves more slowly than the motor, so it counts for less there, not more.",
            ),
            Mistake(
                "wrong port",
                motor * N**2 + load,
                "This is the whole drive as the flap feels it. The equation is in the motor's "
                "angle.",
            ),
            Mistake(
                "both reflected",
                (motor + load) / N**2,
                "You reflected the motor's own part too. It is on port 1 already.",
            ),
            Mistake(
                "rotor left out",
                load / N**2,
                "This is the load's share. The motor's shaft has a part of its own.",
            ),
            Mistake(
                "load not reflected",
                motor + load,
                "Parts add only when they are on one shaft. Bring the load's across first.",
            ),
            *more,
        ],
    )


# Not for the stiffness, where this slip gives the same number as "both reflected".
NEGATIVE_INERTIA = Mistake(
    "n for n²",
    0.02 + 0.20 / N,
    "An inertia cannot be negative. The load meets the ratio twice, so the sign of n drops out.",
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
    n_mesh=Number(
        N,
        mistakes=[
            Mistake("lost sign", -N, "Gears in external mesh turn opposite ways, and n says so."),
            Mistake(
                "ratio upside down",
                1 / N,
                "n is the motor's speed over the load's, and the small gear is the fast one.",
            ),
        ],
    ),
    J_total=total(0.02, 0.20, "kg*m**2", NEGATIVE_INERTIA),
    b_total=total(0.01, 0.05, "N*m*s/rad"),
    k_total=total(0.5, 2.0, "N*m/rad"),
)

OMEGA_N, ZETA = np.sqrt(K_EQ / J_EQ), B_EQ / (2 * np.sqrt(K_EQ * J_EQ))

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
    omega_natural=Number(
        OMEGA_N,
        "rad/s",
        mistakes=[
            Mistake("lost square root", OMEGA_N**2, "Stiffness over inertia is ωₙ², not ωₙ."),
            Mistake(
                "hertz for rad/s",
                OMEGA_N / (2 * np.pi),
                "This counts cycles in a second. ωₙ counts radians.",
            ),
            Mistake(
                "load left out",
                np.sqrt(0.5 / 0.02),
                "This is the motor with its gear out of mesh. In mesh, it swings the flap too.",
            ),
        ],
    ),
    zeta_drive=Number(
        ZETA,
        mistakes=[
            Mistake("lost half", 2 * ZETA, "The coefficient of the speed is 2ζωₙ. Mind the 2."),
            Mistake(
                "decay rate for damping ratio",
                ZETA * OMEGA_N,
                "This is ζωₙ, the rate of decay in 1/s. ζ itself has no unit.",
            ),
        ],
    ),
    theta2_rest=Number(
        0.2 / K_EQ / N,
        "rad",
        mistakes=[
            Mistake("wrong port", 0.2 / K_EQ, "This is the motor's angle. Map it to the flap."),
            Mistake("lost sign", 0.2 / K_EQ / -N, "The flap turns against the motor's direction."),
            Mistake("times for divide", 0.2 / K_EQ * N, "The flap turns less than the motor."),
            Mistake(
                "motor's spring left out",
                0.2 * N / 2.0,
                "Not all of the torque reaches the flap. The motor's own spring holds some back.",
            ),
        ],
    ),
)


def state_rates(y, tau, J, b, k):
    return np.array([y[1], (tau - b * y[1] - k * y[0]) / J])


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
        state_rates,
        inputs=[
            (np.array([0.3, -1.2]), 0.2, 0.04, 0.03, 0.9),
            (np.array([-0.7, 2.5]), -1.1, 0.6, 0.25, 4.0),
        ],
        unseen=[
            (np.array([1.4, 0.6]), 3.0, 2.2, 0.8, 7.5),
            (np.array([-0.2, -3.1]), 0.0, 0.015, 0.07, 0.0),
        ],
        mistakes=[
            Mistake(
                "inertia left out",
                lambda y, tau, J, b, k: [y[1], tau - b * y[1] - k * y[0]],
                "Your second entry is the net torque. The solver needs the acceleration.",
            ),
            Mistake(
                "lost sign",
                lambda y, tau, J, b, k: [y[1], (tau + b * y[1] + k * y[0]) / J],
                "Your spring and damper help the motion. They change sign as they change sides.",
            ),
            Mistake(
                "state swapped",
                lambda y, tau, J, b, k: [y[1], (tau - b * y[0] - k * y[1]) / J],
                "The damper feels the speed, `y[1]`, and the spring feels the angle, `y[0]`.",
            ),
            Mistake(
                "state for its rate",
                lambda y, tau, J, b, k: [y[0], (tau - b * y[1] - k * y[0]) / J],
                "Your first entry is the angle itself. It should be how fast the angle changes.",
            ),
            Mistake(
                "rates swapped",
                lambda y, tau, J, b, k: state_rates(y, tau, J, b, k)[::-1],
                "Keep the state's order: the angle's rate first, then the speed's.",
            ),
        ],
        also=[lambda y, tau, J, b, k: (y[1], tau / J - b / J * y[1] - k / J * y[0])],
    ),
)

ALPHA_1 = (0.2 - B_EQ * -0.8 - K_EQ * 0.5) / J_EQ
DELIVERED = (0.20 * ALPHA_1 + 0.05 * -0.8 + 2.0 * 0.5) / N

map_back = Exercise(
    "04-map-back",
    nudge=[
        "The one equation gives the motor's acceleration. Convert all of the motion to port 2, and "
        "ask the flap's own inertia, damper and spring what they need.",
        "The angle, the speed and the acceleration are each divided by n, sign included. Multiply "
        "each by the flap's own coefficient from the table, not the equivalent one, and add.",
        "In the one equation, the damping and the stiffness leave a net torque of −0.0804 N·m. At "
        "that instant the flap is at −0.1 rad, and turning at +0.16 rad/s.",
    ],
    remark="Far from n times the motor's torque: the motor's own parts take their share first.",
    alpha_flap=Number(
        ALPHA_1 / N,
        "rad/s**2",
        mistakes=[
            Mistake("wrong port", ALPHA_1, "This is the motor's acceleration. Map it to the flap."),
            Mistake("lost sign", ALPHA_1 / -N, "Accelerations cross by n, sign included."),
            Mistake(
                "spring and damper left out",
                0.2 / J_EQ / N,
                "The torque has springs and dampers to overcome as well as inertia.",
            ),
        ],
    ),
    tau_delivered=Number(
        DELIVERED,
        "N*m",
        mistakes=[
            Mistake(
                "motor's torque for port's",
                N * 0.2,
                "Only the torque that enters the mesh is multiplied by n. The rotor, its damper "
                "and its spring are served first.",
            ),
            Mistake(
                "inward for delivered effort",
                -DELIVERED,
                "This is e₂, the flap pushing back on the gears. The flap receives the opposite.",
            ),
            Mistake(
                "inertia left out",
                (0.05 * -0.8 + 2.0 * 0.5) / N,
                "This serves the flap's spring and damper. The flap is accelerating as well.",
            ),
            Mistake(
                "spring and damper left out",
                0.20 * ALPHA_1 / N,
                "This is the net torque on the flap. The gears must also supply what its spring "
                "and damper take.",
            ),
            Mistake(
                "rotor left out",
                N * (0.2 - 0.01 * -0.8 - 0.5 * 0.5),
                "You took off the motor's spring and damper, but its rotor is accelerating too.",
            ),
            Mistake(
                "effort not crossed",
                DELIVERED / N,
                "This is e₁, the torque into the small gear. It has yet to cross the mesh.",
            ),
        ],
    ),
)

theta_inf, sigma, omega_d = sp.symbols("theta_infty sigma omega_d", positive=True)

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
        -sigma * theta_inf / omega_d,
        mistakes=[
            Mistake(
                "product rule missed",
                sp.Integer(0),
                "The exponential has a slope at u = 0 as well, and the sine must cancel it.",
            ),
            Mistake(
                "lost sign",
                sigma * theta_inf / omega_d,
                "Count the minus signs: one comes down from the exponent, and one is in A.",
            ),
            Mistake(
                "chain rule missed",
                -sigma * theta_inf,
                "Differentiating the sine brings out its frequency. B must be an angle.",
            ),
        ],
        also=[-theta_inf * (sigma / omega_d)],
    ),
)


def runge_kutta(times=(0.5, 0.5, 1), weights=(1, 2, 2, 1), reach=(0.5, 0.5, 1), follows=-1):
    """One step of RK4, or of a method that differs from it in one respect."""

    def rk4_step(f, t, y, dt):
        slopes = [f(t, y)]
        for when, how_far in zip(times, reach, strict=True):
            slopes.append(f(t + when * dt, y + how_far * dt * slopes[follows]))
        return y + dt * np.average(slopes, axis=0, weights=weights)

    return rk4_step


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
        runge_kutta(),
        inputs=[
            (Rule("t, y", "np.array([y[1], np.sin(3 * t) - 4 * y[0]])"), 0.2, np.ones(2), 0.5),
            (Rule("t, y", "t**2 - y * np.abs(y)"), 1.0, np.array([0.4, -1.5]), 0.25),
        ],
        unseen=[
            (Rule("t, y", "np.array([y[1], t - 9 * np.sin(y[0])])"), 0.7, np.ones(2) / 2, 0.3),
            (Rule("t, y", "np.cos(t * y[::-1]) - y"), -0.4, np.array([1.0, -2.0, 0.3]), 0.6),
        ],
        forbid=[scipy.integrate],
        mistakes=[
            Mistake(
                "time not advanced",
                runge_kutta(times=(0, 0, 0)),
                "All four of your slopes are taken at the time t. When the torque varies, each "
                "trial needs its own time.",
            ),
            Mistake(
                "equal weights",
                runge_kutta(weights=(1, 1, 1, 1)),
                "You took a plain average. The two slopes from the middle count for more.",
            ),
            Mistake(
                "first slope reused",
                runge_kutta(follows=0),
                "All your trials follow the first slope. Each should follow the one just found.",
            ),
            Mistake(
                "last slope at half time",
                runge_kutta(times=(0.5, 0.5, 0.5)),
                "Your last trial state is at the end of the step, but its time is in the middle.",
            ),
            Mistake(
                "last trial at half step",
                runge_kutta(reach=(0.5, 0.5, 0.5)),
                "Your last trial state goes only half way. It belongs at the end of the step.",
            ),
            Mistake(
                "middle trials at full step",
                runge_kutta(reach=(1, 1, 1)),
                "Your middle trial states go the whole way, in only half of the time.",
            ),
            Mistake(
                "Euler's method",
                runge_kutta(weights=(1, 0, 0, 0)),
                "Only the first slope counts in your result. That is Euler's method.",
            ),
            Mistake(
                "change for state",
                lambda f, t, y, dt: runge_kutta()(f, t, y, dt) - y,
                "This is the change during the step. Return the new state.",
            ),
        ],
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
        "Say that the torque gives an acceleration of 12 rad/s². With Δt = 0.1 s, that step leaves "
        "the motor with a false speed of 0.2 rad/s. Work it out for Δt = 0.05 s, and compare.",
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

WORK = 0.5 * 0.5 / K_EQ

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
    heat_in_all=Number(
        WORK / 2,
        "J",
        mistakes=[
            Mistake(
                "stored energy left out",
                WORK,
                "This is all of the motor's work. Some is still in the springs.",
            ),
            Mistake(
                "load's spring left out",
                WORK - 0.5 * (0.5 / K_EQ) ** 2 / 2,
                "The flap's spring is wound at the end, as well as the motor's.",
            ),
            Mistake(
                "old torque",
                0.2**2 / K_EQ / 2,
                "This is the heat after the text's step of 0.2 N·m. Yours is a larger step.",
            ),
        ],
    ),
    heat_at_flap=Number(
        WORK / 2 * (0.05 / N**2) / B_EQ,
        "J",
        mistakes=[
            Mistake(
                "load not reflected",
                WORK / 2 * 0.05 / 0.06,
                "You shared the heat as if both dampers turned at one speed.",
            ),
            Mistake(
                "n for n²",
                WORK / 2 * 0.01 / 0.02,
                "The dampers do not share equally. A damper's power goes with speed squared.",
            ),
            Mistake(
                "share of the motor's damping",
                WORK / 2 * (0.05 / N**2) / 0.01,
                "You compared the flap's damper with the motor's. Its share is out of both.",
            ),
        ],
    ),
)

n, s = sp.symbols("n s", real=True)
OF_MOTOR, OF_LOAD = Jm * s**2 + bm * s + km, JL * s**2 + bL * s + kL
TO_MOTOR = 1 / (OF_MOTOR + OF_LOAD / n**2)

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
        TO_MOTOR / n,
        mistakes=[
            Mistake("wrong port", TO_MOTOR, "This ends at the motor's angle. One block is left."),
            Mistake(
                "sign counted twice",
                -TO_MOTOR / n,
                "The minus in the diagram's last block is inside n already.",
            ),
            Mistake("times for divide", TO_MOTOR * n, "θ₁ = n θ₂, and you want θ₂."),
            Mistake(
                "n for n²",
                1 / (n * OF_MOTOR + OF_LOAD),
                "The load's three coefficients each meet the ratio twice on their way to port 1.",
            ),
        ],
        also=[n / (n**2 * OF_MOTOR + OF_LOAD)],
    ),
    n_furthest=Expression(
        sp.sqrt(kL / km),
        mistakes=[
            Mistake(
                "inertias matched",
                sp.sqrt(JL / Jm),
                "This gives the briskest start. Once the flap is at rest, inertia plays no part.",
            ),
            Mistake("lost square root", kL / km, "Your condition is on n². One step is left."),
            Mistake(
                "ratio upside down",
                sp.sqrt(km / kL),
                "A stiffer spring on the flap should call for more reduction, not less.",
            ),
        ],
        also=[sp.sqrt(kL * km) / km],
    ),
)
