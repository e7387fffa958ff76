"""The exercises of lesson 13: right answers, known mistakes and hints."""

import numpy as np
import sympy as sp

from cogwork.checks import Array, Choice, Exercise, Expression, Function, Mistake, Number, slips
from cogwork.drives.sizing import best_ratio, motor_demand

n, Jm, JL, tau_m, rho = sp.symbols("n J_m J_L tau_m rho", positive=True)

DEGREES = "The angle is still in degrees. Convert it to radians first."
MEAN_SPEED = "The ramps are slower than the cruise, so the top speed is above the mean speed."


def cruising_speed(made):
    angle = made.pick({"degrees for radians": 120}, np.radians(120))
    return angle / made.pick({"mean speed for top speed": 0.8, "triangle for trapezoid": 0.4}, 0.6)


TOP_SPEED_RIGHT, TOP_SPEED_SLIPS = slips(
    cruising_speed,
    {
        "mean speed for top speed": MEAN_SPEED,
        "degrees for radians": DEGREES,
        "triangle for trapezoid": "At this speed the table would go too far. The area under the "
        "graph is the whole of the cruise, and half of each ramp.",
    },
)


def ramp_slope(made):
    return cruising_speed(made) / made.pick(
        {"whole time for ramp": 0.8, "both ramps counted": 0.4}, 0.2
    )


RAMP_ACCELERATION_RIGHT, RAMP_ACCELERATION_SLIPS = slips(
    ramp_slope,
    {
        "mean speed for top speed": "One ramp at this rate reaches only the move's mean speed. It "
        "must reach the top speed.",
        "degrees for radians": DEGREES,
        "whole time for ramp": "At this rate, reaching top speed takes the whole move. It must "
        "take one ramp.",
        "both ramps counted": "At this rate, reaching top speed takes twice as long as the first "
        "ramp lasts.",
    },
)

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
    top_speed=Number(TOP_SPEED_RIGHT, "rad/s", mistakes=TOP_SPEED_SLIPS),
    ramp_acceleration=Number(RAMP_ACCELERATION_RIGHT, "rad/s**2", mistakes=RAMP_ACCELERATION_SLIPS),
)


def acceleration_of_load(made):
    rotor = made.pick({"rotor left out": 0}, Jm)
    powers = {"wrong port": 2, "effort not crossed": 0, "times for divide": 3}
    if "n for n²" in made:
        return tau_m * n ** (made.pick(powers, 1) - 1) / (n * rotor + JL)
    return tau_m * n ** made.pick(powers, 1) / (n**2 * rotor + JL)


LOAD_ACCELERATION_RIGHT, LOAD_ACCELERATION_SLIPS = slips(
    acceleration_of_load,
    {
        "wrong port": "You have the motor's acceleration. The load is n times slower.",
        "rotor left out": "By this answer more ratio is always better. The rotor needs torque too.",
        "n for n²": "An inertia crosses the gearbox with the square of the ratio.",
        "effort not crossed": "Your inertia is the one felt at the load, so the torque must be "
        "carried there too.",
        "times for divide": "You multiplied the motor's acceleration by n. The load is the slower "
        "shaft.",
    },
)


def matched_ratio(made):
    square = made.pick({"ratio upside down": Jm / JL}, JL / Jm)
    return square if "lost square root" in made else sp.sqrt(square)


N_MATCHED_RIGHT, N_MATCHED_SLIPS = slips(
    matched_ratio,
    {
        "lost square root": "Setting the derivative to zero gives n², and not yet n.",
        "ratio upside down": "By this answer a heavier load wants less reduction. Remember that "
        "θ₁ = n θ₂.",
    },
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
        LOAD_ACCELERATION_RIGHT, mistakes=LOAD_ACCELERATION_SLIPS, also=[tau_m / (n * Jm + JL / n)]
    ),
    n_matched=Expression(N_MATCHED_RIGHT, mistakes=N_MATCHED_SLIPS),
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


def hoist_ratio(made):
    inertia = made.pick({"load's inertia left out": 0}, 2 * 15)
    weight = made.pick({"weight left out": 0, "weight's sign lost": -90}, 90)
    return (abs(inertia + weight) / ROTOR) ** made.pick({"lost square root": 1}, 0.5)


N_HOIST_RIGHT, N_HOIST_SLIPS = slips(
    hoist_ratio,
    {
        "weight left out": WEIGHT_LEFT_OUT,
        "load's inertia left out": "The load needs torque to speed up, as well as to hold its "
        "weight.",
        "weight's sign lost": "On the way up, the weight and the inertia both resist. Their "
        "torques add.",
        "lost square root": "Balancing the two terms gives n², and not yet n.",
    },
)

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
    n_hoist=Number(N_HOIST_RIGHT, mistakes=N_HOIST_SLIPS),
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


def heating_torque(made):
    def rms_torque(torques, durations):
        times = np.ones(len(torques)) if "durations ignored" in made else np.asarray(durations)
        weights = times if "total for mean" in made else times / times.sum()
        if "mean for RMS" in made:
            return weights @ np.abs(torques)
        if "signed mean for RMS" in made:
            return weights @ torques
        return (weights @ np.square(torques)) ** made.pick({"lost square root": 1}, 0.5)

    return rms_torque


RMS_TORQUE_RIGHT, RMS_TORQUE_SLIPS = slips(
    heating_torque,
    {
        "durations ignored": UNWEIGHTED,
        "lost square root": "Your result is in (N·m)². One step is left.",
        "mean for RMS": "You take the torques' sizes as they are. Twice the torque makes four "
        "times the heat.",
        "signed mean for RMS": "In your mean, braking undoes the heat of speeding up. Both heat "
        "the winding.",
        "total for mean": "You added up the heat of a cycle, but did not spread it over the "
        "cycle's time.",
    },
)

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
        RMS_TORQUE_RIGHT,
        inputs=draw_phases,
        unit="N*m",
        forbid=[motor_demand],
        mistakes=RMS_TORQUE_SLIPS,
    ),
)

HOLDING = "The drum is still in the last phase, but the weight hangs on it and there is no brake."


def phase_torques(made):
    signs = np.array([1, 0, made.pick({"acceleration's sign lost": 1}, -1), 0])
    inertia = (
        made.pick({"rotor left out": 0, "load's acceleration for motor's": ROTOR}, 60 * ROTOR)
        + 30 / 60
    )
    slowing = made.pick({"weight's sign lost": -1}, 1)
    held = np.array([1, 1, slowing, made.pick({"holding torque left out": 0}, 1)])
    return inertia * signs + made.pick({"weight left out": 0}, 90 / 60) * held


TAU_PHASES_RIGHT, TAU_PHASES_SLIPS = slips(
    phase_torques,
    {
        "holding torque left out": HOLDING,
        "rotor left out": "The rotor's share is missing. It must speed up and slow down too.",
        "acceleration's sign lost": "While the drum slows, the inertias help to lift the weight.",
        "weight's sign lost": "Only the acceleration reverses as the drum slows. The weight pulls "
        "as before.",
        "weight left out": "The weight needs torque in every phase.",
        "load's acceleration for motor's": "The rotor accelerates n times as fast as the drum.",
    },
)


def cycle_rms(made):
    times = np.array(made.pick({"durations ignored": [1, 1, 1, 1]}, [0.2, 0.5, 0.2, 1.1]))
    phases = slice(made.pick({"dwell left out": 3}, 4))
    return rms(phase_torques(made)[phases], times[phases])


TAU_RMS_RIGHT, TAU_RMS_SLIPS = slips(
    cycle_rms,
    {
        "holding torque left out": HOLDING,
        "dwell left out": "You averaged over the move alone. The wait is part of the cycle.",
        "durations ignored": UNWEIGHTED,
    },
)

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
    tau_phases=Array(TAU_PHASES_RIGHT, "N*m", mistakes=TAU_PHASES_SLIPS),
    tau_rms=Number(
        TAU_RMS_RIGHT,
        "N*m",
        mistakes=[
            *TAU_RMS_SLIPS,
            Mistake("mean for RMS", 1.5, "This is the mean torque. Heat goes with its square."),
        ],
    ),
)

NO_DROOP = "You kept the stall torque at every speed. The line's fall acts as one more damper."


def at_motor(made, rotor, load):
    return rotor + load / 20 ** made.pick({"n for n²": 1}, 2)


def damping(made):
    """The two dampers and the fall of the motor's line, which cannot both be left out."""
    dampers, fall = at_motor(made, 0.001, 0.8), 6 / 300
    return made.pick({"damper left out": fall, "torque's fall left out": dampers}, dampers + fall)


def settled_speed(made):
    return 6 / damping(made) / made.pick({"wrong port": 1}, 20)


FINAL_SPEED_RIGHT, FINAL_SPEED_SLIPS = slips(
    settled_speed,
    {
        "wrong port": "You have the motor's speed. Give the load's.",
        "torque's fall left out": NO_DROOP,
        "damper left out": "At its no-load speed the motor has no torque left, and the dampers "
        "need some.",
        "n for n²": "Damping crosses the gearbox as inertia does, with the square of the ratio.",
    },
)


def settling_time(made):
    time = at_motor(made, made.pick({"rotor left out": 0}, 0.002), 1.6) / damping(made)
    return 1 / time if "rate for time" in made else time


TIME_CONSTANT_RIGHT, TIME_CONSTANT_SLIPS = slips(
    settling_time,
    {
        "torque's fall left out": NO_DROOP,
        "damper left out": "The two real dampers act as well.",
        "rate for time": "You have a rate, in 1/s. More inertia should make the time longer.",
        "rotor left out": "The rotor has to speed up too.",
    },
)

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
    final_speed=Number(FINAL_SPEED_RIGHT, "rad/s", mistakes=FINAL_SPEED_SLIPS),
    time_constant=Number(TIME_CONSTANT_RIGHT, "s", mistakes=TIME_CONSTANT_SLIPS),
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
                "Pair a is within its peak rating, but that is one test of three. Work out its "
                "heat, and its line at top speed.",
            ),
            Mistake(
                "heat ignored",
                "b",
                "Pair b can make one move, but can it keep that up all day? Compare its RMS "
                "torque with the continuous rating.",
            ),
            Mistake(
                "torque's fall left out",
                "d",
                "Pair d runs very near its no-load speed. How much torque does the line leave it "
                "there?",
            ),
            Mistake(
                "line tested at RMS torque",
                "f",
                "Look again at pair f at the end of the first ramp. The line must allow the whole "
                "of the ramp's torque at top speed, the rotor's share included.",
            ),
        ],
    ),
)


def draw_cycle(rng):
    accelerations, durations = draw_phases(rng)
    loads = rng.uniform(1, 5) * accelerations + rng.uniform(-30, 60, len(durations))
    return round(rng.uniform(2e-4, 2e-3), 5), accelerations, loads.round(1), durations


def coolest(made):
    power = made.pick({"lost square root": 1, "fourth root left out": 2}, 0.5)

    def size(torques, durations):
        weights = np.ones(len(torques)) if "durations ignored" in made else durations
        others = {"peak for RMS": np.abs(torques).max(), "mean for RMS": np.abs(torques) @ weights}
        return made.pick(others, rms(torques, weights))

    def coolest_ratio(Jm, accelerations, load_torques, durations):
        rotor_torques = Jm * np.asarray(accelerations)
        ratio = (size(load_torques, durations) / size(rotor_torques, durations)) ** power
        return 1 / ratio if "ratio upside down" in made else ratio

    return coolest_ratio


COOLEST_RATIO_RIGHT, COOLEST_RATIO_SLIPS = slips(
    coolest,
    {
        "lost square root": "You return n². Balancing a term in n² against one in 1/n² gives n⁴.",
        "fourth root left out": "You return n⁴. Take its root.",
        "ratio upside down": "By this answer a heavier load wants less reduction.",
        "durations ignored": UNWEIGHTED,
        "peak for RMS": "You balanced the largest torques. Heat comes from every phase.",
        "mean for RMS": "You balanced the mean sizes of the torques. Heat goes with their squares.",
    },
)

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
        COOLEST_RATIO_RIGHT,
        inputs=draw_cycle,
        digits=4,
        forbid=[best_ratio, motor_demand],
        mistakes=COOLEST_RATIO_SLIPS,
    ),
)
