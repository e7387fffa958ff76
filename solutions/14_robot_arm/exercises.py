"""The exercises of lesson 14: right answers, known mistakes and hints."""

from pathlib import Path

import numpy as np

from cogwork.checks import Choice, Design, Exercise, Function, Ladder, Limit, Mistake, Number, Rung
from cogwork.robots import Rotor, load_urdf
from cogwork.teaching.references import NO_SLIP, function_with_slips, with_slips

LINKS = load_urdf(Path(__file__).with_name("six_joint_arm.urdf"))
LARGE, MEDIUM = (3e-4, 1.4, 0.7, 400), (1e-4, 0.5, 0.25, 500)
SMALL, TINY = (2e-5, 0.12, 0.06, 600), (1.2e-5, 0.038, 0.019, 800)
INERTIA, PEAK, RMS, SPEED = np.array([LARGE, LARGE, MEDIUM, SMALL, SMALL, TINY]).T


def move(start, end, t_f, t, made=NO_SLIP):
    sigma = made.pick({"time not scaled": t}, t / t_f)
    shape = np.polynomial.Polynomial([0, 0, 0, 10, -15, 6])
    travel = made.pick({"end for travel": end, "travel reversed": start - end}, end - start)
    rate = made.pick({"chain rule missed": 1, "times for divide": t_f}, 1 / t_f)
    y = travel * shape(sigma) + made.pick({"start left out": 0}, start)
    yd = travel * shape.deriv()(sigma) * rate + made.pick({"start kept in the speed": start}, 0)
    ydd = travel * shape.deriv(2)(sigma) * made.pick({"time not squared": rate}, rate**2)
    return y, yd, ydd


MOVES = [
    Rung("a unit move in unit time", "np.zeros(6), np.ones(6), 1.0, 0.25"),
    Rung("a longer travel", "np.zeros(6), np.full(6, 4.0), 1.0, 0.25"),
    Rung("a start away from zero", "np.ones(6), np.full(6, 4.0), 1.0, 0.25"),
    Rung("a longer time", "np.ones(6), np.full(6, 4.0), 2.0, 0.5"),
]


def move_case(rng):
    start, end = rng.uniform(-2, 2, (2, 6)).round(2)
    t_f = round(rng.uniform(1.2, 2.5), 2)
    return start, end, t_f, round(t_f * (1 - rng.uniform(0.05, 0.9)), 2)


def ratio_window(tau_links, ydd, Jm, tau_rms, made=NO_SLIP):
    rotor = Jm * ydd
    load = made.pick({"mean before square": np.mean(tau_links) ** 2}, np.mean(tau_links**2))
    in_phase = np.sqrt(load * np.mean(rotor**2))
    product = made.pick({"RMS values added": in_phase}, np.mean(tau_links * rotor))
    cross = made.pick({"cross term left out": 0, "cross term halved": 1, "lost sign": -2}, 2)
    middle = made.pick({"limit not squared": tau_rms}, tau_rms**2) - cross * product
    root = np.sqrt(middle**2 - 4 * load * np.mean(rotor**2))
    squares = np.array([middle - root, middle + root]) / (2 * np.mean(rotor**2))
    ends = squares if "lost square root" in made else np.sqrt(squares)
    return tuple(ends[::-1] if "ends swapped" in made else ends)


def window_by_roots(tau_links, ydd, Jm, tau_rms):
    square = sum(
        np.polymul([Jm * a, 0, b], [Jm * a, 0, b]) for a, b in zip(ydd, tau_links, strict=True)
    )
    return tuple(np.sort(np.roots(square / len(ydd) - [0, 0, tau_rms**2, 0, 0]).real)[2:])


def window_case(rng):
    ydd = (rng.uniform(2, 9, 8) * rng.choice([-1, 1], 8)).round(1)
    tau_links = (rng.uniform(-3, 3) * ydd + rng.uniform(15, 30, 8)).round(1)
    return tau_links, ydd, round(rng.uniform(1e-4, 3e-4), 5), round(rng.uniform(0.8, 1.2), 2)


def speed_up(torque, holding, peak, made=NO_SLIP):
    moving = made.pick({"holding torque counted twice": torque}, torque - holding)
    rooms = {
        "gravity scaled": peak * np.abs(moving / torque),
        "holding torque left out": peak + 0 * holding,
        "lost sign": peak - np.abs(holding),
        "limit by the total's sign": peak - np.sign(torque) * holding,
        "one direction only": np.where(moving > 0, peak - holding, np.inf),
    }
    room = made.pick(rooms, peak - np.sign(moving) * holding)
    square = made.pick({"best case for worst": np.max}, np.min)(room / np.abs(moving))
    square = max(1, square) if "never slower" in made else square
    return square if "lost square root" in made else np.sqrt(square)


def tempo(adds, torque, holding, peak):
    return Rung(adds, ", ".join(f"np.array({values}, float)" for values in (torque, holding, peak)))


TEMPOS = [
    tempo("one weightless sample", [[2]], [[0]], [8]),
    tempo("a negative torque", [[-2]], [[0]], [8]),
    tempo("a holding torque", [[3]], [[1]], [9]),
    tempo("motion against the holding torque", [[-1]], [[1]], [7]),
    tempo("a total of the holding torque's sign", [[1]], [[3]], [5]),
    tempo("two samples", [[2], [-1]], [[1], [1]], [7]),
    tempo("two motors", [[2, 2], [-1, 1]], [[1, 0], [1, 0]], [17, 8]),
    tempo("a torque over its limit", [[8]], [[0]], [2]),
]


def speed_up_case(rng, sign, share=(0.6, 0.9), held=(0.1, 0.3)):
    """Three motors. The sample that binds has the given sign, and opposes its holding torque.

    `share` is the range of that sample's moving torque, and `held` of its holding torque, as
    fractions of the peak.
    """
    peak = rng.uniform(0.5, 2, 3).round(1)
    holding = peak * rng.uniform(-0.3, 0.3, (5, 3))
    moving = peak * rng.uniform(0.05, 0.2, (5, 3)) * rng.choice([-1, 1], (5, 3))
    row, motor = rng.integers(5), rng.integers(3)
    holding[row, motor] = -sign * peak[motor] * rng.uniform(*held)
    moving[row, motor] = sign * peak[motor] * rng.uniform(*share)
    return (holding + moving).round(3), holding.round(3), peak


def speed_up_cases(seed):
    rng = np.random.default_rng(seed)
    within_limits = [speed_up_case(rng, sign) for sign in (-1, 1, -1, 1)]
    too_fast_already = speed_up_case(rng, -1, share=(1.6, 2.2))
    mostly_held = speed_up_case(rng, 1, share=(0.4, 0.45), held=(0.5, 0.6))
    return [*within_limits, too_fast_already, mostly_held]


def packing_cycle():
    """y, ẏ and ÿ every 0.025 s: out in 1 s, a wait of 0.75 s, back, and another wait."""
    pick = np.array([0.5, 0.0, 0.6, -1.5, -0.4, -2.5])
    place = np.array([2.9, 1.1, -0.7, 1.5, 1.0, 2.5])
    times = np.minimum(0.025 * np.arange(70), 1.0)
    return [move(*ends, 1.0, t) for ends in [(pick, place), (place, pick)] for t in times]


def motor_limits(states):
    """The 18 limits. With balanced rotors, τ_j = a_j + Σ_k b_jk n_k + J_j ÿ_j n_j², exactly."""
    _, yd, ydd = np.transpose(states, (1, 0, 2))
    unit = np.eye(6, dtype=int)

    def forces(ratios):
        parts = zip(LINKS.coordinates, INERTIA, ratios, strict=True)
        arm = LINKS.with_rotors(*(Rotor(joint, inertia=J, ratio=n) for joint, J, n in parts))
        return np.array([arm.inverse_dynamics(*state) for state in states])

    # Reversing one ratio changes only the terms that are linear in it.
    at_one = forces(np.ones(6))
    linear = np.array([(at_one - forces(1 - 2 * row)) / 2 for row in unit])
    square = INERTIA * ydd
    constant = at_one - linear.sum(axis=0) - square

    for j, joint in enumerate(LINKS.coordinates):
        own = tuple(unit[j])
        torque = {tuple(-unit[j]): constant[:, j], own: square[:, j]}
        # A joint feels its own rotor and those further out.
        torque |= {tuple(unit[k] - unit[j]): linear[k, :, j] for k in range(j, 6)}
        hint = (
            f"A higher ratio eases the {joint}'s load, but its own rotor then takes more torque. "
            "Which side of the valley are you on?"
        )
        too_fast = f"The {joint}'s motor turns n times as fast as its joint. Lower that ratio."
        yield Limit(f"{joint}, peak torque", torque, PEAK[j], "peak", "N·m", hint)
        yield Limit(f"{joint}, RMS torque", torque, RMS[j], "rms", "N·m", hint)
        yield Limit(
            f"{joint}, speed", {own: np.abs(yd[:, j]).max()}, SPEED[j], "peak", "rad/s", too_fast
        )


def holding_effort(made):
    arm = made.pick({"wrong lever arm": 0.4, "wrong joint": 0.2}, 0.6)
    return made.pick({"lost sign": 1}, -1) * 3 * made.pick({"mass for weight": 1}, 9.81) * arm


def holding_torque(made):
    power = made.pick({"times for divide": 1, "n² for n": -2}, -1)
    return made.pick({"lost sign": -1}, 1) * holding_effort(NO_SLIP) * (-80) ** power


hold = Exercise(
    "14-hold",
    nudge=[
        "Find the payload's lever arm about the elbow. Which way does its weight turn that joint? "
        "The drive must do the opposite, and the generalized force is n times the motor's torque.",
        "The weight's moment is m g times the level distance from the elbow, which the drawing "
        "gives. The elbow's positive direction is clockwise as drawn: would a falling payload "
        "turn it that way? Keep the sign of n when you cross to the motor.",
        "A mass of 2 kg, held 0.5 m out on the same side, would need a generalized force of −9.81 "
        "N·m. With n = +10, the motor would give −0.981 N·m.",
    ],
    remark="This motor can hold only 0.25 N·m without overheating, and the forearm has weight too.",
    tau_payload=Number(
        **with_slips(
            holding_effort,
            {
                "lost sign": "This is the weight's own moment. The drive opposes it.",
                "mass for weight": "A moment needs a force. Turn kg into N.",
                "wrong lever arm": "The payload lies beyond the bend joint.",
                "wrong joint": "This is about the bend. Measure from the elbow.",
            },
        ),
        unit="N*m",
    ),
    tau_motor=Number(
        **with_slips(
            holding_torque,
            {
                "lost sign": "This gearbox reverses. Keep the signs of τ and of n.",
                "times for divide": "The fast side carries the smaller torque.",
                "n² for n": "An effort crosses the gearbox once.",
            },
        ),
        unit="N*m",
    ),
)

smooth_move = Exercise(
    "14-move",
    nudge=[
        "Differentiate the polynomial by σ. Each derivative by t also brings a factor dσ/dt.",
        "`start` is constant, so ẏ is the travel, `end - start`, times the polynomial's slope, "
        "times dσ/dt = 1/t_f. Differentiate once more in the same way for ÿ.",
        "`move(np.ones(6), np.full(6, 4.0), 2.0, 0.5)` should return y = 1.311, ẏ = 1.582 and ÿ = "
        "4.219, for each of the six joints.",
    ],
    remark="Halve the time, and the speeds double while the accelerations quadruple.",
    move=Function(
        **function_with_slips(
            move,
            {
                "time not scaled": "The polynomial takes σ, the fraction of the move that is done.",
                "end for travel": "The polynomial scales the travel, which is a difference.",
                "start left out": "At t = 0 your arm is at zero. It should be at `start`.",
                "chain rule missed": "You differentiated by σ. A speed is a derivative by t.",
                "time not squared": "An acceleration is two derivatives, and each brings 1/t_f.",
                "travel reversed": "Your arm sets off away from `end`. Check the order of the "
                "difference.",
                "times for divide": "A longer move is slower. What is dσ/dt?",
                "start kept in the speed": "`start` is a constant, so it has no part in a "
                "derivative.",
            },
        ),
        inputs=Ladder(move_case, MOVES),
        returns=["y", "yd", "ydd"],
    ),
)


def highest_ratio(made):
    motor = 3000 * made.pick({"rpm for rad/s": 1, "lost 2π": 1 / 60}, np.pi / 30)
    travel = made.pick({"end for travel": 1.3, "start's sign lost": 1.3 - 0.5}, 1.3 + 0.5)
    slope = made.pick({"mean speed for top speed": 1}, 15 / 8)
    joint = slope * travel / made.pick({"chain rule missed": 1}, 0.8)
    return joint / motor if "ratio upside down" in made else motor / joint


ceiling = Exercise(
    "14-ceiling",
    nudge=[
        "The move is symmetric, so where is it fastest? Find the joint's speed there, and put the "
        "motor's limit in the same unit.",
        "Put σ = ½ into your ẏ from Exercise 14.2, with the whole travel from start to end. The "
        "motor turns n times as fast as that, and 1 rpm is 2π/60 rad/s.",
        "A move of 1 rad in 1 s has a top speed of 1.875 rad/s. A motor limited to 600 rpm, which "
        "is 62.8 rad/s, would allow it a ratio of 33.5.",
    ],
    remark="Speed sets a ceiling on the ratio, and it takes no dynamics to find it.",
    n_ceiling=Number(
        **with_slips(
            highest_ratio,
            {
                "mean speed for top speed": "Starting and ending at rest, the joint must beat its "
                "mean speed on the way.",
                "rpm for rad/s": "The two speeds need the same unit.",
                "lost 2π": "You have the motor in turns a second, and the joint in radians a "
                "second.",
                "end for travel": "The joint does not start from zero.",
                "chain rule missed": "The joint's top speed is a fifth too low. It is the travel, "
                "times this polynomial's own slope at the midpoint, times dσ/dt.",
                "ratio upside down": "n is the motor's speed over the joint's.",
                "start's sign lost": "The joint starts on the other side of zero, so it has "
                "further to go.",
            },
        ),
    ),
)

coupling = Exercise(
    "14-coupling",
    nudge=[
        "The motion of every link is given. Only one body moves differently. Which way does the "
        "Newton–Euler algorithm pass the force that it needs?",
        "The body that moves differently is the elbow's rotor: which link does it ride on? Cut "
        "the arm at each of the other joints in turn. That joint supplies what everything beyond "
        "the cut needs, so ask whether this rotor is part of it.",
        "Picture a turntable that carries a motor, with its axis upright, and a lamp on a hinge. "
        "Both the turntable and the hinge are held still while the rotor speeds up. Which of the "
        "two, if either, needs a different torque from before?",
    ],
    remark="A rotor is felt by its own joint, and by every joint that carries it.",
    joints_changed=Choice(
        "c",
        "abcd",
        mistakes=[
            Mistake(
                "armature for exact",
                "a",
                "Armature would say so. But the rotor's housing takes a reaction, and something "
                "carries that housing.",
            ),
            Mistake(
                "forces passed outward",
                "b",
                "The wrist's bodies move just as before, so they need the same forces as before.",
            ),
            Mistake(
                "every joint coupled",
                "d",
                "The motion is given, so a joint supplies only what the bodies beyond it and its "
                "own rotor need. Is the elbow's rotor beyond them all?",
            ),
        ],
    ),
)

RUNS = np.polynomial.Polynomial([28, 0.004, 9e-4])


def torque_at_250(made):
    guesses = {"line for parabola": 3 * RUNS(150) - 2 * RUNS(100), "rotor left out": RUNS(0)}
    return made.pick(guesses, RUNS(250)) / made.pick({"effort not crossed": 1}, 250)


def joint_acceleration(made):
    coefficient = made.pick({"lost half": 2}, 1) * 9e-4
    return (
        coefficient / made.pick({"inertia left out": 1}, 3e-4) * made.pick({"wrong port": 250}, 1)
    )


three_runs = Exercise(
    "14-three-runs",
    nudge=[
        "Three values fix a parabola. Which term of the dynamics goes with n²? And remember that "
        "the runs give the generalized force, on the joint's side of the gearbox.",
        "Fit τ = a + b n + c n², by hand or with `np.polyfit`, which returns c first. The term in "
        "n² is the reflected inertia, n² Jₘ, times the joint's acceleration. The motor's torque "
        "is τ/n.",
        "Your parabola should give a generalized force of 28 N·m at n = 0, and 64.8 N·m at n = "
        "200.",
    ],
    remark="Three runs give a joint's torque at every ratio, with no approximation.",
    tau_at_250=Number(
        **with_slips(
            torque_at_250,
            {
                "effort not crossed": "This is the generalized force. The motor is on the other "
                "side of the gearbox.",
                "line for parabola": "The three values do not lie on a line. The rotor's share "
                "grows faster.",
                "rotor left out": "This serves the links alone. The motor must also accelerate its "
                "own rotor.",
            },
        ),
        unit="N*m",
    ),
    ydd_joint=Number(
        **with_slips(
            joint_acceleration,
            {
                "lost half": "A second difference is twice the coefficient of n², times the step "
                "squared.",
                "wrong port": "This is the rotor's acceleration at 250:1. The joint's is wanted.",
                "inertia left out": "This is the coefficient of n², which is an inertia times an "
                "acceleration.",
            },
        ),
        unit="rad/s**2",
    ),
)

window = Exercise(
    "14-window",
    nudge=[
        "Square the motor's torque, and average each of the three terms over the samples. Set "
        "that to the limit squared and multiply by n²: it is a quadratic in n².",
        "With A for `Jm * ydd` and B for `tau_links`, the mean square is n² mean(A²) + 2 mean(AB) "
        "+ mean(B²)/n². Solve your quadratic by the formula, or with `np.roots`. Its roots are "
        "values of n², so take their square roots, and sort them.",
        "`ratio_window(np.array([6.0, -6.0]), np.array([2.0, -2.0]), 0.5, 5.0)` should return 2 "
        "and 3. Here the torque's size is always 6/n + n, so you can check it by hand.",
    ],
    remark="The geometric mean of the two ends is the ratio at which the motor runs coolest.",
    ratio_window=Function(
        **function_with_slips(
            ratio_window,
            {
                "cross term left out": "The links and the rotor accelerate together, so the "
                "product of their torques does not average to zero.",
                "cross term halved": "The square of a sum holds the product of its parts twice.",
                "mean before square": "Square each sample first, and then take the mean.",
                "lost square root": "These solve the quadratic, whose unknown is n².",
                "ends swapped": "Return the lower ratio first.",
                "RMS values added": "RMS values add only if the two torques rise and fall in step. "
                "Add the torques at each sample, and square that.",
                "lost sign": "The cross term has the wrong sign. It changes side with the limit.",
                "limit not squared": "You set a mean square equal to the limit, which is its root.",
            },
        ),
        inputs=window_case,
        returns=["n_low", "n_high"],
        digits=4,
        also=[window_by_roots],
    ),
)

PACKING = packing_cycle()
TOP_SPEEDS = np.abs([yd for _, yd, _ in PACKING]).max(axis=0)

design = Exercise(
    "14-design",
    nudge=[
        "Take one joint at a time. Its top speed gives a ceiling. Come down from there until both "
        "torques are within their limits, and then check all six together.",
        "`usage(ratios, PACKING)` has a column for each joint, and rows for peak torque, RMS "
        "torque and speed. If a speed is over 100%, lower that joint's ratio. If a torque is "
        "over, try a higher ratio; if that is worse, the rotor has taken over, so go lower.",
        "At 50:1 the waist uses 56% of its top speed. That usage is proportional to n, so the "
        "waist's ratio must stay below about 89. The other five ceilings follow in the same way.",
    ],
    remark="All eighteen limits are met. How much margin does your tightest one have?",
    my_ratios=Design(
        [70, 150, 140, 75, 140, 42],
        limits=list(motor_limits(PACKING)),
        mistakes=[
            Mistake(
                "one ratio for all",
                [120] * 6,
                "One ratio served the first job. Here the six windows have no ratio in common.",
            ),
            Mistake(
                "starting values",
                [50] * 6,
                "These are the bench's starting values. Move each into its own joint's window.",
            ),
            Mistake(
                "highest ratios",
                np.floor(SPEED / TOP_SPEEDS),
                "The highest ratio that speed allows is not always safe: a light load leaves the "
                "motor working mostly on its own rotor.",
            ),
            Mistake(
                "inertias matched",
                np.sqrt(np.diag(LINKS.mass_matrix(PACKING[0][0])) / INERTIA).round(),
                "Matching inertias knows nothing of gravity, or of a motor's top speed.",
            ),
        ],
        also=[[60, 130, 120, 60, 110, 35], [80.5, 180, 190, 100, 200, 50]],
    ),
)

faster = Exercise(
    "14-speed-up",
    nudge=[
        "At the same pose, speeds grow by κ. What happens to accelerations, to products of two "
        "speeds, and to weight? Then ask which limit, upper or lower, each sample is heading for.",
        "Split each torque into `holding`, which stays as it is, and the rest, which grows by κ². "
        "For each entry, find the κ² at which their sum reaches +`peak` or −`peak`, whichever the "
        "growing part points to. The tightest entry decides.",
        "`speed_up(np.array([[2.0], [-1.0]]), np.array([[1.0], [1.0]]), np.array([7.0]))` should "
        "return 2, set by the second sample. With a peak of 1.5 it should return 0.7071: that arm "
        "must slow down.",
    ],
    remark="One run and one static calculation give the torques at every tempo.",
    speed_up=Function(
        **function_with_slips(
            speed_up,
            {
                "gravity scaled": "The arm weighs the same at any tempo. Scale only the rest.",
                "holding torque left out": "Gravity does not grow, but it still counts towards "
                "the motor's limit.",
                "lost sign": "Where the motion's torque opposes the holding torque, there is more "
                "room, not less.",
                "limit by the total's sign": "You pick each sample's limit by the sign of its "
                "whole torque. It is the part that grows that decides where it is heading.",
                "one direction only": "The limit holds for negative torques too.",
                "best case for worst": "Every motor must keep its limit at every sample.",
                "lost square root": "Accelerations, and products of speeds, grow with the "
                "square of κ.",
                "never slower": "If a torque is over its limit already, the arm must slow down: "
                "κ may be below 1.",
                "holding torque counted twice": "`torque` includes the holding torque. Only the "
                "rest of it grows.",
            },
        ),
        inputs=Ladder(speed_up_cases(1), TEMPOS),
        unseen=speed_up_cases(2),
        digits=4,
    ),
)
