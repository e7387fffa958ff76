"""The exercises of lesson 13: right answers, known mistakes and hints."""

import numpy as np
import sympy as sp

from cogwork.checks import Array, Choice, Exercise, Expression, Function, Mistake, Number
from cogwork.drives.sizing import best_ratio, motor_demand

n, Jm, JL, tau_m, rho = sp.symbols("n J_m J_L tau_m rho", positive=True)

ANGLE = np.radians(120)
DEGREES = "The angle is still in degrees. Convert it to radians first."
MEAN_SPEED = "You used the mean speed. The ramps are slower than that, so the cruise is faster."
TRIANGLE = "You used a triangle's top speed. This move cruises between its ramps."

move = Exercise(
    "13-move",
    nudge=[
        "The angle turned is the area under the speed's graph. Two ramps together cover as much "
        "as one ramp's time at top speed.",
        "The area is the top speed times a time: all of the cruise, and half of each ramp. Set it "
        "equal to the angle, in radians. The acceleration is the slope of one ramp.",
        "A move of 10 rad in 3 s, with ramps of 0.5 s each, has a top speed of 4 rad/s and a ramp "
        "acceleration of 8 rad/s².",
    ],
    remark="The move fixes both numbers before any motor has been chosen.",
    top_speed=Number(
        ANGLE / 0.6,
        "rad/s",
        mistakes=[
            Mistake("mean speed for top speed", ANGLE / 0.8, MEAN_SPEED),
            Mistake("degrees for radians", 120 / 0.6, DEGREES),
            Mistake(
                "triangle for trapezoid", ANGLE / 0.4, TRIANGLE + " The ramps cover ground too."
            ),
        ],
    ),
    ramp_acceleration=Number(
        ANGLE / 0.6 / 0.2,
        "rad/s**2",
        mistakes=[
            Mistake("mean speed for top speed", ANGLE / 0.8 / 0.2, MEAN_SPEED),
            Mistake("degrees for radians", 120 / 0.6 / 0.2, DEGREES),
            Mistake(
                "whole time for ramp",
                ANGLE / 0.6 / 0.8,
                "The top speed must be reached within one ramp, and not over the whole move.",
            ),
            Mistake(
                "both ramps counted",
                ANGLE / 0.6 / 0.4,
                "Only the first ramp gains speed. The second loses it again.",
            ),
        ],
    ),
)

matching = Exercise(
    "13-matching",
    nudge=[
        "Find the motor's acceleration from the inertia that it feels, and convert it to the "
        "load's. Then set the derivative with respect to n to zero: `sp.diff` and `sp.solve` can "
        "help.",
        "An inertia crosses the gearbox with the square of the ratio, and an acceleration with "
        "the ratio itself. Tidy your result into τₘ over a sum of two terms, one that grows with "
        "n and one that shrinks. The summit is where that sum is least.",
        "Try Jₘ = 2, J_L = 18 and τₘ = 13, in SI units. At n = 2 the load should accelerate at 1 "
        "rad/s². The summit should be at n = 3, with 1.083 rad/s².",
    ],
    remark="The torque has dropped out: only the two inertias decide.",
    load_acceleration=Expression(
        n * tau_m / (n**2 * Jm + JL),
        mistakes=[
            Mistake(
                "wrong port",
                tau_m / (Jm + JL / n**2),
                "This is the motor's acceleration. The load is n times slower.",
            ),
            Mistake(
                "rotor left out",
                n * tau_m / JL,
                "By this answer more ratio is always better. The rotor needs torque too.",
            ),
            Mistake(
                "n for n²",
                tau_m / (n * Jm + JL),
                "An inertia crosses the gearbox with the square of the ratio.",
            ),
            Mistake(
                "effort not crossed",
                tau_m / (n**2 * Jm + JL),
                "This is the inertia felt at the load, so the torque must be carried there too.",
            ),
            Mistake(
                "times for divide",
                n * tau_m / (Jm + JL / n**2),
                "You multiplied the motor's acceleration by n. The load is the slower shaft.",
            ),
        ],
        also=[tau_m / (n * Jm + JL / n)],
    ),
    n_matched=Expression(
        sp.sqrt(JL / Jm),
        mistakes=[
            Mistake("lost square root", JL / Jm, "The derivative vanishes when n² has this value."),
            Mistake(
                "ratio upside down",
                sp.sqrt(Jm / JL),
                "By this answer a heavier load wants less reduction. Remember that θ₁ = n θ₂.",
            ),
        ],
    ),
)

flatness = Exercise(
    "13-flatness",
    nudge=[
        "At the matched ratio the rotor's term and the load's are equal. What does multiplying n "
        "by ρ do to each? Setting the result to 1.1 gives a quadratic.",
        "Call each term 1 at the match. Scale each by what ρ does to it, add them, and divide by "
        "their sum at the match. For the second part, multiply your equation through by ρ, and "
        "choose between its two roots.",
        "Your `penalty` should be 1 at ρ = 1, 1.667 at ρ = 3 and 1.45 at ρ = 0.4. So `rho_lowest` "
        "lies between 0.4 and 1.",
    ],
    remark="A third less ratio, and so a third less motor speed, costs under a tenth more torque.",
    penalty=Expression(
        (rho + 1 / rho) / 2,
        mistakes=[
            Mistake("lost half", rho + 1 / rho, "At ρ = 1 the penalty must be exactly 1."),
            Mistake(
                "acceleration for torque",
                2 / (rho + 1 / rho),
                "This is the share of the best acceleration that a fixed torque gives. A wrong "
                "ratio needs more torque, so the penalty is above 1.",
            ),
            Mistake(
                "n² for n",
                (rho**2 + rho**-2) / 2,
                "For a given motion of the load, each term of the torque holds the ratio once.",
            ),
            Mistake(
                "inertia for torque",
                (1 + rho**-2) / 2,
                "This is how the inertia at the motor changes. Its acceleration changes too.",
            ),
        ],
        also=[(rho**2 + 1) / (2 * rho)],
    ),
    rho_lowest=Number(
        1.1 - 0.21**0.5,
        mistakes=[
            Mistake("other root", 1.1 + 0.21**0.5, "This is the highest ρ. There is another root."),
            Mistake(
                "proportion assumed",
                1 / 1.1,
                "The load's term does grow by 10% here, but the rotor's shrinks nearly as much.",
            ),
        ],
    ),
)

# The hoist's rotor needs n times the first of these torques, and its load the second over n.
ROTOR, LIFT = 5e-4 * 15, 2 * 15 + 90
N_BARE = (2 / 5e-4) ** 0.5
WEIGHT_LEFT_OUT = "You matched the inertias alone. The weight's torque also shrinks as n grows."

weight = Exercise(
    "13-weight",
    nudge=[
        "Write the motor's torque as one term that grows with n and one that shrinks. Which of "
        "them does the weight join?",
        "The drum must be delivered J_L θ̈₂ + τ_L, which the motor feels divided by n. The rotor "
        "needs n Jₘ θ̈₂ besides. The product of these two terms is fixed, so their sum is least "
        "when they are equal.",
        "At n = 50, the rotor's term is 0.375 N·m and the load's is 2.4 N·m. They are far from "
        "equal, so the best ratio is higher, and needs less than their 2.775 N·m.",
    ],
    remark="Twice the ratio that matches the inertias.",
    n_hoist=Number(
        (LIFT / ROTOR) ** 0.5,
        mistakes=[
            Mistake("weight left out", N_BARE, WEIGHT_LEFT_OUT),
            Mistake(
                "load's inertia left out",
                (90 / ROTOR) ** 0.5,
                "The load needs torque to speed up, as well as to hold its weight.",
            ),
            Mistake(
                "weight's sign lost",
                (60 / ROTOR) ** 0.5,
                "On the way up, the weight and the inertia both resist. Their torques add.",
            ),
            Mistake("lost square root", LIFT / ROTOR, "The two terms balance when n² is this."),
        ],
    ),
    tau_hoist=Number(
        2 * (LIFT * ROTOR) ** 0.5,
        "N*m",
        mistakes=[
            Mistake(
                "rotor left out",
                (LIFT * ROTOR) ** 0.5,
                "This is one of the two terms. The motor must drive both its rotor and the load.",
            ),
            Mistake("weight left out", ROTOR * N_BARE + LIFT / N_BARE, WEIGHT_LEFT_OUT),
        ],
    ),
)


def rms(torques, durations):
    return np.average(np.square(torques), weights=durations) ** 0.5


def draw_phases(rng):
    size = rng.integers(3, 7)
    return rng.uniform(-6, 6, size).round(1), rng.uniform(0.1, 1.5, size).round(2)


UNWEIGHTED = "You count every phase alike. A long phase makes more heat than a short one."

heat = Exercise(
    "13-rms",
    nudge=[
        "A phase makes heat in proportion to its torque squared times its duration. Add these, "
        "and ask what steady torque would make as much in the same total time.",
        "`torques**2 * durations` holds the heat of each phase, and `np.sum` adds them up. A "
        "steady torque τ makes τ² times the total time. Set the two equal, and solve for τ.",
        "`rms_torque(np.array([4.0, -1.0]), np.array([1.0, 4.0]))` should return 2.",
    ],
    remark="Root of the mean of the square: read the name backwards for the recipe.",
    rms_torque=Function(
        rms,
        inputs=draw_phases,
        unit="N*m",
        forbid=[motor_demand],
        mistakes=[
            Mistake(
                "durations ignored", lambda tau, dt: np.mean(np.square(tau)) ** 0.5, UNWEIGHTED
            ),
            Mistake(
                "lost square root",
                lambda tau, dt: rms(tau, dt) ** 2,
                "This is the mean square, in (N·m)². One step is left.",
            ),
            Mistake(
                "mean for RMS",
                lambda tau, dt: np.average(np.abs(tau), weights=dt),
                "This is the mean size. Twice the torque makes four times the heat.",
            ),
            Mistake(
                "signed mean for RMS",
                lambda tau, dt: np.average(tau, weights=dt),
                "In your mean, braking undoes the heat of speeding up. Both heat the winding.",
            ),
            Mistake(
                "total for mean",
                lambda tau, dt: np.dot(np.square(tau), dt) ** 0.5,
                "You added up the heat of a cycle, but did not spread it over the cycle's time.",
            ),
        ],
    ),
)

TIMES, SIGNS = [0.2, 0.5, 0.2, 1.1], np.array([1, 0, -1, 0])
TORQUES = (60 * ROTOR + 30 / 60) * SIGNS + 90 / 60
HOLDING = "The drum is still in the last phase, but the weight hangs on it and there is no brake."

cycle = Exercise(
    "13-cycle",
    nudge=[
        "The weight's share is the same in all four phases. The inertias' share follows the "
        "acceleration, sign included.",
        "List the drum's four accelerations first: it loses its speed in the same time as it "
        "gained it. Put each into τₘ = n Jₘ θ̈₂ + (J_L θ̈₂ + τ_L)/n. For the RMS, weigh each "
        "square by its phase's duration, the wait's included.",
        "The same cycle with n = 30 would need 4.225, 3, 1.775 and 3 N·m, whose RMS is 3.05 N·m.",
    ],
    remark="Half of this motor's heat comes from standing still. A brake would take that away.",
    tau_phases=Array(
        TORQUES,
        "N*m",
        mistakes=[
            Mistake("holding torque left out", TORQUES * [1, 1, 1, 0], HOLDING),
            Mistake(
                "rotor left out",
                (30 * SIGNS + 90) / 60,
                "These torques go into the gearbox. The rotor must speed up and slow down too.",
            ),
            Mistake(
                "acceleration's sign lost",
                TORQUES[[0, 1, 0, 3]],
                "While the drum slows, the inertias help to lift the weight.",
            ),
            Mistake(
                "weight's sign lost",
                TORQUES * [1, 1, 0, 1] - TORQUES[0] * np.array([0, 0, 1, 0]),
                "Only the acceleration reverses as the drum slows. The weight pulls as before.",
            ),
            Mistake("weight left out", TORQUES - 1.5, "The weight needs torque in every phase."),
        ],
    ),
    tau_rms=Number(
        rms(TORQUES, TIMES),
        "N*m",
        mistakes=[
            Mistake("holding torque left out", rms(TORQUES * [1, 1, 1, 0], TIMES), HOLDING),
            Mistake(
                "dwell left out",
                rms(TORQUES[:3], TIMES[:3]),
                "You averaged over the move alone. The wait is part of the cycle.",
            ),
            Mistake("durations ignored", rms(TORQUES, [1, 1, 1, 1]), UNWEIGHTED),
            Mistake("mean for RMS", 1.5, "This is the mean torque. Heat goes with its square."),
        ],
    ),
)

J_EQ, B_EQ, DROOP = 0.002 + 1.6 / 20**2, 0.001 + 0.8 / 20**2, 6 / 300
NO_DROOP = "You kept the stall torque at every speed. The line's fall acts as one more damper."

run_up = Exercise(
    "13-run-up",
    nudge=[
        "Put the motor's line on the right of J ω̇ + b ω = τ, with J and b as the motor feels "
        "them, and collect the terms in ω.",
        "Moved to the left, the line's term in ω is one more damper, of τ_stall/ω₀. The speed is "
        "final when ω̇ = 0, and the time constant is the inertia over all the damping. Remember "
        "that this ω is the motor's.",
        "The motor feels J = 0.006 kg·m² and b = 0.003 N·m·s/rad, before you add the line. For "
        "practice, 2ω̇ + ω = 12 (1 − ω/4) settles at ω = 3, with a time constant of 0.5.",
    ],
    remark="The motor's own line damps this drive far more than its friction does.",
    final_speed=Number(
        6 / (B_EQ + DROOP) / 20,
        "rad/s",
        mistakes=[
            Mistake(
                "wrong port", 6 / (B_EQ + DROOP), "This is the motor's speed. Give the load's."
            ),
            Mistake("torque's fall left out", 6 / B_EQ / 20, NO_DROOP),
            Mistake(
                "damper left out",
                300 / 20,
                "At its no-load speed the motor has no torque left, and the dampers need some.",
            ),
            Mistake(
                "n for n²",
                6 / (0.001 + 0.8 / 20 + DROOP) / 20,
                "Damping crosses the gearbox as inertia does, with the square of the ratio.",
            ),
        ],
    ),
    time_constant=Number(
        J_EQ / (B_EQ + DROOP),
        "s",
        mistakes=[
            Mistake("torque's fall left out", J_EQ / B_EQ, NO_DROOP),
            Mistake("damper left out", J_EQ / DROOP, "The two real dampers act as well."),
            Mistake(
                "rate for time",
                (B_EQ + DROOP) / J_EQ,
                "This is a rate, in 1/s. More inertia should make the time longer.",
            ),
            Mistake("rotor left out", 0.004 / (B_EQ + DROOP), "The rotor has to speed up too."),
        ],
    ),
)

choose = Exercise(
    "13-choose",
    nudge=[
        "For each pair find the peak torque, the RMS torque and the top speed. The hardest "
        "instant for the line is the end of the first ramp, when the motor is at top speed and "
        "still speeding up.",
        "Find the table's top speed and ramp acceleration as in Exercise 13.1. The peak torque is "
        "n Jₘ + J_L/n times that acceleration, and only the two ramps make heat. Compare the peak "
        "with its rating, and also with τ_stall (1 − ω₁/ω₀) at the motor's top speed.",
        "Try a pair that is not on the list: motor C at 30. It needs a peak of 5.71 N·m and an "
        "RMS of 2.95 N·m, and at its top speed of 118 rad/s the line allows 15.9 N·m. So it fails "
        "on heat alone.",
    ],
    remark="B at 80 is the smaller, with 3% to spare on heat. C at 50 has 15%, and is safer.",
    pairs_that_pass=Choice(
        "ce",
        "abcdef",
        mistakes=[
            Mistake(
                "peak torque alone",
                "a",
                "The peak rating is one test of three. Check the heat and the line as well.",
            ),
            Mistake(
                "heat ignored",
                "b",
                "A pair that can make one move may not keep it up all day. Compare each RMS "
                "torque with the continuous rating.",
            ),
            Mistake(
                "torque's fall left out",
                "d",
                "Staying below the no-load speed is not enough. How much torque is left at top "
                "speed?",
            ),
            Mistake(
                "line tested at RMS torque",
                "f",
                "The line is a limit at every instant. Test the ramp's torque at top speed, "
                "the rotor's share included.",
            ),
        ],
    ),
)


def coolest(size=rms, power=0.5):
    """The right function, unless it is given another measure of size or another power."""

    def coolest_ratio(Jm, accelerations, load_torques, durations):
        rotor_torques = Jm * np.asarray(accelerations)
        return (size(load_torques, durations) / size(rotor_torques, durations)) ** power

    return coolest_ratio


def draw_cycle(rng):
    accelerations, durations = draw_phases(rng)
    loads = rng.uniform(1, 5) * accelerations + rng.uniform(-30, 60, len(durations))
    return round(rng.uniform(2e-4, 2e-3), 5), accelerations, loads.round(1), durations


coolest_ratio = Exercise(
    "13-coolest",
    nudge=[
        "Square the motor's torque and take its mean. Of the three terms, one grows with n, one "
        "shrinks, and one does not hold n at all.",
        "Write the motor's torque as n A + B/n, where A is `Jm * accelerations` and B is "
        "`load_torques`. Weigh each mean by `durations`. The term in n² and the term in 1/n² have "
        "a fixed product, so their sum is least when they are equal.",
        "`coolest_ratio(0.5, np.array([4, 0]), np.array([6, 4]), np.array([1, 4]))` should return "
        "2.236.",
    ],
    remark="For a bare inertia this is inertia matching again, whatever the move.",
    coolest_ratio=Function(
        coolest(),
        inputs=draw_cycle,
        digits=4,
        forbid=[best_ratio, motor_demand],
        mistakes=[
            Mistake(
                "lost square root",
                coolest(power=1),
                "You return n². Balancing a term in n² against one in 1/n² gives n⁴.",
            ),
            Mistake("fourth root left out", coolest(power=2), "You return n⁴. Take its root."),
            Mistake(
                "ratio upside down",
                coolest(power=-0.5),
                "By this answer a heavier load wants less reduction.",
            ),
            Mistake("durations ignored", coolest(lambda x, dt: np.linalg.norm(x)), UNWEIGHTED),
            Mistake(
                "peak for RMS",
                coolest(lambda x, dt: np.abs(x).max()),
                "You balanced the largest torques. Heat comes from every phase.",
            ),
            Mistake(
                "mean for RMS",
                coolest(lambda x, dt: np.dot(np.abs(x), dt)),
                "You balanced the mean sizes of the torques. Heat goes with their squares.",
            ),
        ],
    ),
)
