"""The problem families of lesson 13."""

from dataclasses import replace
from math import sqrt

import numpy as np

from cogwork.drives import (
    Drive,
    Load,
    Profile,
    Transformer,
    best_ratio,
    motor_demand,
    state_space,
    trapezoid,
)
from cogwork.problems import Problem, family
from cogwork.teaching.chains import draw_chain, number

MOTOR_TORQUE = {0: r"\tau_{m}"}


def any_machine(draw, stages):
    """A chain that ends in a shaft, in a level slide or in a lift."""
    end, lifting = draw.pick(("shaft", False), ("slider", False), ("slider", True))
    return draw_chain(draw, stages, end=end, lifting=lifting)


def burden(chain, about):
    """Give the load a constant effort, `about` so much at the motor, unless it has its weight."""
    if not chain.lifting:
        chain.place("effort", -1, about=about)
    return chain.of("effort")[0].noun


def loads(chain):
    """The words for what is on the chain, with a sentence of its own for a constant effort."""
    [effort] = chain.of("effort")
    if effort.is_weight:
        return chain.loads
    inertias = replace(chain, elements=chain.of("inertia")).loads
    acts = f"acts on {chain.bodies[-1]}, in the negative direction"
    return f"{inertias} A {effort.noun} of {effort.given} {acts}."


def as_load(chain, at):
    """The library's sum of all that is on the chain, as body `at` feels it."""
    train = chain.train(at)
    return Load(train.mass_matrix[0, 0], effort=train.constant_effort[0])


@family("13-best-gearbox", "The best gearbox for a machine", structural=True)
def best_gearbox(draw):
    chain = any_machine(draw, 2)
    chain.place("inertia", 1, 2)
    load, n, J = chain.bodies[-1], abs(chain.ratio()), chain.felt("inertia")
    a = draw.number("a", *((1.5, 5, "m/s²") if load.slides else (10, 60, "rad/s²")))
    pull = burden(chain, about=J * n * a)
    beyond, held = replace(chain, elements=list(chain.elements)), abs(chain.felt("effort"))
    Jm = chain.put("inertia", 0, J / 12, spread=2.5)
    draw.require(Jm > 2e-6, "that so small a rotor is made")

    def needed(made):
        constant = made.pick({f"{pull} left out": 0, f"{pull}'s sign lost": -held}, held)
        return abs(made.pick({"load's inertia left out": 0}, J) * n * a + constant)

    tau = number(
        needed,
        {
            f"{pull} left out": f"The gearbox has to overcome the {pull} as well.",
            f"{pull}'s sign lost": f"In your sum the {pull} helps. It acts against this motion.",
            "load's inertia left out": "This torque keeps the speed steady. None of it accelerates "
            "the load.",
        },
        "N*m",
    )

    def ratio(made):
        alpha = a * made.pick({"load's acceleration for motor's": 1}, n)
        square = made.pick({f"{pull} left out": J / Jm}, tau.right / (Jm * alpha))
        return square ** made.pick({"lost square root": 1, "ratio upside down": -0.5}, 0.5)

    best = number(
        ratio,
        {
            f"{pull} left out": f"This matches the bare inertias. The {pull} moves the best ratio.",
            "load's acceleration for motor's": f"You used the acceleration of {load}. The "
            "gearbox's output has another.",
            "lost square root": "This is the square of the best ratio.",
            "ratio upside down": "Give the rotor's speed over that of the gearbox's output.",
        },
    )
    least = number(
        lambda made: (
            made.pick({"rotor left out": 1}, 2)
            * tau.right
            / made.pick({"times for divide": 1 / best.right, "n² for n": best.right**2}, best.right)
        ),
        {
            "rotor left out": "This is only one of two equal shares: the rotor's and the load's.",
            "times for divide": "A reduction should lower the torque that the load asks for.",
            "n² for n": "The ratio is squared in your answer. A torque crosses it only once.",
        },
        "N*m",
    )

    def by_library():
        driven, rotor = as_load(beyond, 0), Load(Jm)
        start = Profile([1], [a * beyond.train(-1).G[0, 0]])
        ratio = best_ratio(rotor, driven, start)
        return {
            "J_driven": driven.inertia,
            "tau_driven": motor_demand(Drive(Load(), Transformer(1), driven), start).peak_torque,
            "n_best": ratio,
            "tau_least": motor_demand(Drive(rotor, Transformer(ratio), driven), start).peak_torque,
        }

    return Problem(
        f"""
        {chain.layout}

        {loads(chain)}

        You will add an ideal, massless gearbox between the rotor and the rest of the drive. Choose
        it so that {load} accelerates in its positive direction at {a} with the least motor
        torque. Give sizes, without signs.

        1. Find `J_driven`, the inertia that the gearbox's output will feel, and `tau_driven`, the
           torque that it must deliver.
        2. Find `n_best`, the gearbox's best ratio, and `tau_least`, the motor's torque with it.
        """,
        figure=chain.figure(),
        nudge=[
            "Bring all but the rotor to the gearbox's output, and find how fast that accelerates.",
            "The motor's torque has two shares. The rotor's grows with the ratio, and the load's "
            "shrinks.",
            "Their product is fixed, so their sum is least when they are equal.",
        ],
        solution=[
            *chain.steps,
            (
                "The gearbox's output will take the motor's place, at the head of the chain.",
                "alpha = abs(n1 * n2) * a",
            ),
            (
                "Bring each inertia to the gearbox's output. Divide it by the square of the ratio "
                "that it crosses.",
                beyond.felt_step("J_driven", "inertia")[1],
            ),
            (
                f"Bring the {pull} there too. Divide it by the ratio itself.",
                beyond.felt_step("tau_constant", "effort")[1],
            ),
            (
                f"The {pull} acts against the motion, so the two sizes add.",
                "tau_driven = J_driven * alpha + abs(tau_constant)",
            ),
            (
                "With a ratio $n$, the rotor's share of the motor's torque grows as $n$ and the "
                "load's shrinks as $1/n$. The sum is least when they are equal.",
                """
                n_best = np.sqrt(tau_driven / (J0 * alpha))
                tau_least = n_best * J0 * alpha + tau_driven / n_best
                """,
            ),
        ],
        confirm=by_library,
        J_driven=beyond.felt_answer("inertia"),
        tau_driven=tau,
        n_best=best,
        tau_least=least,
    )


@family("13-switched-on", "A motor runs up along its line", structural=True)
def switched_on(draw):
    chain = draw_chain(draw, 2, end=draw.pick("shaft", "slider"))
    chain.place("inertia", 0, 1, 2)
    load, n, J = chain.bodies[-1], chain.ratio(), chain.felt("inertia")
    fastest = min(4500, abs(n) * (20 if load.slides else 600))  # in rpm
    omega0 = draw.number("omega0", 0.6 * fastest, fastest, "rpm")
    stall = draw.number("tau_stall", J * omega0 / 0.25, J * omega0 / 0.04, "N·m")
    rated = draw.given("V_rated", draw.pick(24, 48, 60), "V")
    supply = draw.given("V_supply", rated * draw.pick(0.5, 0.75), "V")
    slope = stall / omega0
    chain.place("damping", *draw.some(range(3), 2), about=0.2 * slope)
    b = chain.felt("damping")

    def damping(made):
        wrong = {
            "damper left out": slope,
            "torque's fall left out": b,
            "rpm for rad/s": b + stall / omega0.shown,
            "slope scaled by the voltage": b + slope * supply / rated,
        }
        return made.pick(wrong, b + slope)

    damping_hints = {
        "torque's fall left out": "The motor's torque falls as it speeds up, like one more damper.",
        "damper left out": "The machine's own dampers resist as well as the motor's line.",
        "rpm for rad/s": "The no-load speed is still in rpm.",
        "slope scaled by the voltage": "A lower voltage gives a parallel line, of the same slope.",
    }

    def speed(made):
        torque = stall * made.pick({"rated voltage assumed": 1}, supply / rated)
        return torque / damping(made) / made.pick({"wrong port": 1, "lost sign": -n}, n)

    speed_hints = damping_hints | {
        "rated voltage assumed": "The motor does not get its rated voltage.",
        "wrong port": f"This is the motor's speed. Map it back to {load}.",
        "lost sign": "The sign is wrong. Count the couplings that reverse.",
    }
    time_hints = {
        "torque's fall left out": damping_hints["torque's fall left out"],
        "damper left out": damping_hints["damper left out"],
        "rate for time": "This is a rate, in 1/s. Give a time.",
    }

    def by_state_space():
        train = chain.train()
        A, B, C, _ = state_space(train, ["motor"], speeds=[load.name])
        # The line's two ends, at this voltage, as feedback from the motor's speed.
        fall, at_rest = np.polyfit([0, omega0 * supply / rated], [stall * supply / rated, 0], 1)
        pole = A[1, 1] + B[1, 0] * fall
        return {
            "J_eq": 1 / B[1, 0],
            "b_eq": -A[1, 1] / B[1, 0],
            "speed_settled": -C[0, 1] * B[1, 0] * at_rest / pole,
            "t_constant": -1 / pole,
        }

    return Problem(
        f"""
        {chain.layout}

        {chain.loads}

        At {rated}, the motor's torque falls along a straight line from {stall} at rest to nothing
        at {omega0}. You switch it on at {supply}, and it turns in its positive direction.

        1. Find `J_eq` and `b_eq`, the inertia and the damping that the motor feels. Count the
           rotor in `J_eq`. In `b_eq` count only the two dampers, and not the fall of the motor's
           torque with speed.
        2. Find `speed_settled`, the signed speed that **{load}** tends to, and `t_constant`, the
           time constant with which it does so.
        """,
        figure=chain.figure(MOTOR_TORQUE),
        nudge=[
            "Write one equation at the motor, with the torque-speed line as its torque.",
            "The stall torque and the no-load speed both go with the voltage, so the slope stays.",
            "Move the line's slope to the other side of the equation: it is one more damper.",
        ],
        solution=[
            *chain.steps,
            chain.felt_step("J_eq", "inertia"),
            chain.felt_step("b_eq", "damping"),
            (
                "The line's slope is the same at any voltage, and acts as one more damper.",
                "b_all = b_eq + tau_stall / omega0",
            ),
            (
                "The speed settles when that damping takes the whole stall torque of this voltage.",
                """
                omega_motor = tau_stall * (V_supply / V_rated) / b_all
                speed_settled = omega_motor / (n1 * n2)
                """,
            ),
            ("The time constant is the inertia over the damping.", "t_constant = J_eq / b_all"),
        ],
        confirm=by_state_space,
        J_eq=chain.felt_answer("inertia"),
        b_eq=chain.felt_answer("damping"),
        speed_settled=number(speed, speed_hints, "m/s" if load.slides else "rad/s"),
        t_constant=number(
            lambda made: (J / damping(made)) ** made.pick({"rate for time": -1}, 1), time_hints, "s"
        ),
    )


@family("13-all-day", "Peak and RMS torque over a cycle", "examination", structural=True)
def all_day(draw):
    chain = any_machine(draw, 2)
    chain.place("inertia", 0, 1, 2)
    load, n, J = chain.bodies[-1], abs(chain.ratio()), chain.felt("inertia")
    time = draw.number("t_move", 0.4, 0.8, "s")
    ramp = draw.number("t_ramp", 0.15 * time, 0.35 * time, "s")
    dwell = draw.number("t_dwell", 0.5 * time, 2 * time, "s")
    if load.slides:
        farthest = 1000 * min(400 / n, 0.6) * (time - ramp)
        step = draw.number("step", 0.6 * farthest, farthest, "mm", "h" if chain.lifting else "x")
    else:
        step = draw.given("step", draw.pick(60, 90, 120, 180), "°", r"\theta")
    braked = draw.pick(True, False)
    unconverted = "mm for m" if load.slides else "degrees for radians"

    def acceleration(made):
        wrong = {"mean speed for top speed": time, "both ramps counted": time - 2 * ramp}
        top = made.pick({unconverted: step.shown}, step) / made.pick(wrong, time - ramp)
        return top / made.pick({"whole time for ramp": time}, ramp)

    a = number(
        acceleration,
        {
            "mean speed for top speed": "The ramps are slower than the cruise, so the top speed "
            "is above the mean.",
            "both ramps counted": "Each ramp covers half of what a cruise would in the same time.",
            "whole time for ramp": "The top speed is reached within one ramp.",
            unconverted: "The step is not yet in SI units.",
        },
        "m/s**2" if load.slides else "rad/s**2",
    )
    inertial = J * n * a.right
    pull = burden(chain, about=0.5 * inertial)
    held = abs(chain.felt("effort"))

    peaks = {
        f"{pull} left out": inertial,
        f"{pull}'s sign lost": abs(inertial - held),
        "inertia left out": held,
    }
    peak_hints = {
        f"{pull} left out": f"The motor has to overcome the {pull} as well.",
        f"{pull}'s sign lost": f"This is the ramp in which the {pull} helps. Try the other.",
        "inertia left out": "This is the torque of the cruise. A ramp needs more.",
    }

    def rms(made):
        holds = made.pick({"holding torque left out": False, "brake left out": True}, not braked)
        torques = np.abs([held + inertial, held, held - inertial, held if holds else 0])
        times = [ramp, time - 2 * ramp, ramp, made.pick({"dwell left out": 0}, dwell)]
        weights = made.pick({"durations ignored": None}, times)
        if "mean for RMS" in made:
            return np.average(torques, weights=weights)
        return np.average(torques**2, weights=weights) ** made.pick({"lost square root": 1}, 0.5)

    rms_hints = {
        "holding torque left out": f"With no brake, the motor holds the {pull} while it waits.",
        "brake left out": "While the brake holds, the motor gives no torque.",
        "dwell left out": "The wait is part of the cycle, and counts in the mean.",
        "durations ignored": "A long phase heats more than a short one. Weight each by its time.",
        "mean for RMS": "This is the mean size of the torque. Heat goes with its square.",
        "lost square root": "This is the mean square. Take its root.",
    }

    def by_library():
        drive = Drive(Load(), Transformer(chain.train(-1).G[0, 0]), as_load(chain, -1))
        profile = trapezoid(step, time, ramp=ramp, dwell=0 if braked else dwell)
        demand = motor_demand(drive, profile)
        return {
            "a_ramp": profile.accelerations[0],
            "J_eq": drive.equivalent.inertia,
            "tau_peak": demand.peak_torque,
            "tau_heating": demand.rms_torque * sqrt(profile.duration / (time + dwell)),
        }

    waiting = (
        f"the motor is off, and a brake keeps {load} still"
        if braked
        else f"there is no brake, so the motor keeps {load} still"
    )
    return Problem(
        f"""
        {chain.layout}

        {loads(chain)}

        In each cycle {load} advances by {step} in its positive direction, from rest to rest, in
        {time}. Its speed is a trapezoid, with two ramps of {ramp} each. Then it waits for {dwell}.
        During the wait {waiting}. Give sizes, without signs.

        1. Find `a_ramp`, the acceleration of {load} in a ramp.
        2. Find `J_eq`, the whole inertia that the motor feels.
        3. Find the motor's greatest torque, `tau_peak`, and its RMS torque over the cycle,
           `tau_heating`.
        """,
        figure=chain.figure(MOTOR_TORQUE),
        nudge=[
            "Sketch the speed against time. Its area is the step. Then take the phases in turn.",
            "The constant load is there in every phase of the move. The inertia adds to it in one "
            "ramp, and takes from it in the other.",
            "Weight each torque's square by its time, divide by the cycle time, and take the root.",
        ],
        solution=[
            (
                "The area under the trapezoid is the step. The two ramps cover as much as one "
                "ramp's time at top speed.",
                "top_speed = step / (t_move - t_ramp)\na_ramp = top_speed / t_ramp",
            ),
            *chain.steps,
            chain.felt_step("J_eq", "inertia"),
            chain.felt_step("tau_constant", "effort"),
            (
                f"Count torque the way that the motor turns. The cruise needs only the {pull}'s "
                "share, and the ramps add and subtract the inertia's.",
                """
                cruise = abs(tau_constant)
                speeding = cruise + J_eq * abs(n1 * n2) * a_ramp
                slowing = cruise - J_eq * abs(n1 * n2) * a_ramp
                tau_peak = speeding
                """,
            ),
            (
                f"During the wait {waiting}. Weight each phase's square by its time.",
                f"""
                moving = (speeding**2 + slowing**2) * t_ramp + cruise**2 * (t_move - 2 * t_ramp)
                waiting = {"0" if braked else "cruise**2 * t_dwell"}
                tau_heating = np.sqrt((moving + waiting) / (t_move + t_dwell))
                """,
            ),
        ],
        confirm=by_library,
        a_ramp=a,
        J_eq=chain.felt_answer("inertia"),
        tau_peak=number(lambda made: made.pick(peaks, inertial + held), peak_hints, "N*m"),
        tau_heating=number(rms, rms_hints, "N*m"),
    )
