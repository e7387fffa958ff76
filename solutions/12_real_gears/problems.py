"""The problem families of lesson 12. In each, one coupling of a chain is not ideal."""

from dataclasses import replace
from itertools import pairwise
from math import pi, sqrt

import numpy as np

from cogwork.drives import Drive, Load, Spring, Transformer, modes
from cogwork.figures import draw_train
from cogwork.problems import Problem, family
from cogwork.teaching.chains import draw_chain, number

MOTOR_TORQUE = {0: r"\tau_{m}"}
ORDINALS = {1: "first", 2: "second"}
DEVICES = {"gears": "gear pair", "rack": "rack and pinion", "screw": "screw drive"}


def device(chain, stage):
    """A stage's name, such as "belt", or "second belt" if there are two."""
    kinds = [one.kind for one in chain.stages]
    kind = kinds[stage - 1]
    name = DEVICES.get(kind, kind)
    return f"{ORDINALS[stage]} {name}" if kinds.count(kind) > 1 else name


def layout(chain):
    """The chain's layout, without its claim that both couplings are ideal."""
    return chain.layout.replace("ideal couplings", "couplings")


def marked(chain, stage, flaw):
    """The schematic, with a further line in the label of the stage that is not ideal."""
    stages = list(chain.stages)
    label = stages[stage - 1].label
    label = f"{label}\n{flaw}" if isinstance(label, str) else (label[0], f"{label[1]}\n{flaw}")
    stages[stage - 1] = replace(stages[stage - 1], label=label)
    return replace(chain, stages=stages).figure(MOTOR_TORQUE)


def sides(chain, stage):
    """The chain with only what is on the motor's side of a stage, and with only the rest."""
    near = [element for element in chain.elements if element.body < stage]
    far = [element for element in chain.elements if element.body >= stage]
    return replace(chain, elements=near), replace(chain, elements=far)


def side_steps(chain, stage, at):
    """The steps that set `inertia_near` and `inertia_far`, both as body `at` feels them."""
    steps = []
    for side, name, whose in zip(
        sides(chain, stage), ("near", "far"), ("motor", "load"), strict=True
    ):
        said, code = side.felt_step(f"inertia_{name}", "inertia", at=at)
        steps.append((f"Take the {whose}'s side of the {device(chain, stage)}. {said}", code))
    return steps


def as_drive(chain, stage):
    """The library's drive, split at a stage, with its far side on that stage's output."""
    near, far = sides(chain, stage)
    output = far.train(stage)
    load = Load(output.mass_matrix[0, 0], effort=output.constant_effort[0])
    return Drive(Load(near.train().mass_matrix[0, 0]), Transformer(output.G[0, 0]), load)


def with_flex(chain, stage, stiffness):
    """The library's train, with a spring between a stage's output and the body that it drives."""
    train, body = chain.train(), chain.bodies[stage].name
    output, meshes = type(train.parts[stage])("output"), list(train.couplings)
    meshes[stage - 1] = replace(meshes[stage - 1], second="output")
    return replace(
        train,
        parts=[*train.parts[:stage], output, *train.parts[stage:]],
        couplings=meshes,
        springs=[Spring("output", body, stiffness)],
        coordinates=["motor", body],
    )


def flex_figure(chain, stage, stiffness):
    """The schematic of `with_flex`."""
    train = with_flex(chain, stage, stiffness)
    labels = {"output": ""}
    for element in chain.of("inertia"):
        name = chain.bodies[element.body].name
        labels[name] = f"{name}\n{element.given.symbol}"
    joints = [one.label for one in chain.stages]
    joints.insert(stage, stiffness.symbol)
    labels |= zip(pairwise(train.names), joints, strict=True)
    return draw_train(train, labels, {"motor": MOTOR_TORQUE[0]}, motor="motor")


@family("12-dip-and-peak", "The two notes of an elastic drive", structural=True)
def dip_and_peak(draw):
    chain = draw_chain(draw, 2, end=draw.pick("shaft", "slider"))
    chain.place("inertia", 0, 1, 2)
    stage = draw.pick(1, 2)
    body, (near, far) = chain.bodies[stage], sides(chain, stage)
    J_near, J_far = near.felt("inertia", at=stage), far.felt("inertia", at=stage)
    unit, size = ("N/mm", 1e3) if body.slides else ("N·m/rad", 1)
    k = draw.number("k", *(J_far * (2 * pi * hertz) ** 2 / size for hertz in (12, 60)), unit)

    def in_hertz(square, made):
        root = made.pick({"lost square root": square}, sqrt(square))
        return root / made.pick({"rad/s for hertz": 1}, 2 * pi)

    both = k / J_near + k / J_far
    dips = {"peak for dip": both, "wrong side clamped": k / J_near}
    peaks = {"inertias added": k / (J_near + J_far), "dip for peak": k / J_far}
    frequency_hints = {
        "rad/s for hertz": "This is in radians a second. Give cycles a second.",
        "lost square root": "Stiffness over inertia is the square of an angular frequency.",
    }
    dip_hints = frequency_hints | {
        "peak for dip": "This is the resonance. At the dip the motor hardly moves.",
        "wrong side clamped": "At the dip it is the motor's side that stands still.",
    }
    peak_hints = frequency_hints | {
        "inertias added": "The two sides do not swing together. They swing against each other, "
        "and each helps to wind the spring.",
        "dip for peak": "This is the note with the motor clamped. At the peak, both sides swing.",
    }

    def by_modes():
        free = with_flex(chain, stage, k)
        clamped = replace(free, held=["motor"], coordinates=[body.name])
        masses = replace(free, coordinates=["output", body.name]).mass_matrix
        return {
            "inertia_near": masses[0, 0],
            "inertia_far": masses[1, 1],
            "f_dip": modes(clamped)[0].frequency / (2 * pi),
            "f_peak": modes(free)[1].frequency / (2 * pi),
        }

    return Problem(
        f"""
        {layout(chain)}

        {chain.loads}

        The **{device(chain, stage)}** flexes, and all else is ideal. Model it as rigid, but driving
        {body} through a spring of {k}, with no damping. You shake the motor with a sinusoidal
        torque, and measure its acceleration.

        1. Find the {"mass" if body.slides else "inertia"} that the spring feels at each end:
           `inertia_near` on the motor's side, and `inertia_far` on the load's.
        2. Find the frequencies of the antiresonance, `f_dip`, and of the resonance, `f_peak`.
        """,
        figure=flex_figure(chain, stage, k),
        nudge=[
            "The spring cuts the drive into two rigid parts. Bring each to its end of the spring.",
            "At the antiresonance the motor stands still, as if it were clamped.",
            "At the resonance both ends are free. Write the equation of the spring's stretch.",
        ],
        solution=[
            *chain.steps,
            *side_steps(chain, stage, at=stage),
            (
                "At the antiresonance the motor stands still, and the load's side swings alone.",
                "f_dip = np.sqrt(k / inertia_far) / (2 * np.pi)",
            ),
            (
                "At the resonance the spring accelerates both of its ends, in opposite directions.",
                "f_peak = np.sqrt(k / inertia_near + k / inertia_far) / (2 * np.pi)",
            ),
        ],
        confirm=by_modes,
        inertia_near=near.felt_answer("inertia", at=stage),
        inertia_far=far.felt_answer("inertia", at=stage),
        f_dip=number(lambda made: in_hertz(made.pick(dips, k / J_far), made), dip_hints, "Hz"),
        f_peak=number(lambda made: in_hertz(made.pick(peaks, both), made), peak_hints, "Hz"),
    )


@family("12-across-the-gap", "A run-up across the gap", structural=True)
def across_the_gap(draw):
    chain = draw_chain(draw, 2, end=draw.pick("shaft", "slider"))
    chain.place("inertia", 0, 1, 2)
    toothed = [i for i, one in enumerate(chain.stages, 1) if one.kind in ("gears", "rack", "screw")]
    draw.require(toothed, "that some coupling has flanks")
    stage = draw.pick(*toothed)
    body, (near, far) = chain.bodies[stage], sides(chain, stage)
    J_near, J_far = near.felt("inertia", at=stage), far.felt("inertia", at=stage)
    n = chain.ratio(to=stage)
    gap = draw.number("gap", *((0.05, 0.4, "mm") if body.slides else (0.2, 1.2, "°")), r"\Delta")
    usual = chain.felt("inertia") * abs(chain.ratio()) * (3 if chain.bodies[-1].slides else 40)
    tau = draw.number("tau_m", 0.5 * usual, 2 * usual, "N·m")
    start, share, crossing = draw.pick(
        ("in the middle of the play", 0.5, ("It has half of the play to cross.", "gap / 2")),
        ("with the whole play yet to be crossed", 1, ("It has the whole play to cross.", "gap")),
    )
    unconverted = "mm for m" if body.slides else "degrees for radians"

    def closing(made):
        part = made.pick({"half gap for whole": 0.5, "whole gap for half": 1}, share)
        travel = part * made.pick({unconverted: gap.shown}, gap)
        inertia = J_near + made.pick({"load moves in the gap": J_far}, 0)
        square = 2 * made.pick({"effort not crossed": 1}, abs(n)) * tau * travel / inertia
        return sqrt(square) * made.pick({"wrong port": abs(n)}, 1)

    speed_unit = "m/s" if body.slides else "rad/s"
    v = number(
        closing,
        {
            "half gap for whole": "You crossed half of the play. Where does the run-up start?",
            "whole gap for half": "You crossed the whole play. Where does the run-up start?",
            unconverted: "The play is not yet in SI units.",
            "load moves in the gap": "In the gap nothing pushes the load, so only the motor's "
            "side speeds up.",
            "effort not crossed": "The torque acts on the rotor, and has to cross to where the "
            "play is measured.",
            "wrong port": f"This is the motor's speed. Give it as measured at {body}.",
        },
        speed_unit,
    )
    before, kept = J_near * v.right**2 / 2, J_near / (J_near + J_far)
    shared = number(
        lambda made: (
            v.right * made.pick({"energy kept": sqrt(kept), "sides swapped": 1 - kept}, kept)
        ),
        {
            "energy kept": "You kept the kinetic energy. A collision keeps only the momentum.",
            "sides swapped": "The momentum before the blow is all on the motor's side.",
        },
        speed_unit,
    )
    heat = number(
        lambda made: (
            before
            * made.pick({"all energy lost": 1, "kept for lost": kept}, 1 - kept)
            * made.pick({"lost half": 2}, 1)
        ),
        {
            "all energy lost": "This is all the energy before the blow. Both sides then move on.",
            "kept for lost": "This is the kinetic energy that is left. The heat is the rest.",
            "lost half": "Yours is twice too large. Kinetic energy has a half in it.",
        },
        "J",
    )

    def by_impulse():
        drive, whole = as_drive(chain, stage), chain.train().mass_matrix[0, 0]
        in_flight = near.train().efforts({"motor": tau}).acceleration[body.name]
        impulse = tau * sqrt(2 * share * gap / abs(in_flight))
        return {
            "inertia_near": drive.motor.inertia * drive.coupling.ratio**2,
            "speed_strike": abs(drive.coupling.velocity(impulse / drive.motor.inertia)),
            "speed_shared": abs(drive.coupling.velocity(impulse / whole)),
            "heat_made": impulse**2 / (2 * drive.motor.inertia) - impulse**2 / (2 * whole),
        }

    return Problem(
        f"""
        {layout(chain)}

        {chain.loads}

        The **{device(chain, stage)}** has backlash, and all else is ideal. From
        flank to flank the play is {gap}, measured at {body}. The flanks are very stiff. All is at
        rest, {start}, when the motor starts to produce a constant {tau} on its rotor.

        1. Find `inertia_near`, the {"mass" if body.slides else "inertia"} of all that moves before
           the flanks strike, as it is felt at {body}.
        2. Find `speed_strike`, the size of the speed at which they strike, measured there too.
        3. Treat the blow as one instant's inelastic collision. Find `speed_shared`, the size of
           the speed of {body} just after it, and `heat_made`, the energy that it dissipates.
        """,
        figure=marked(chain, stage, f"play {gap.symbol}"),
        nudge=[
            f"The play cuts the drive into two rigid parts. Bring both to {body}.",
            "In the gap, all the motor's work becomes kinetic energy on the motor's side.",
            "The collision keeps the momentum. The heat is the kinetic energy that goes missing.",
        ],
        solution=[
            *chain.steps,
            *side_steps(chain, stage, at=stage),
            (
                f"The motor's side sets off alone. {crossing[0]} The work becomes kinetic energy.",
                f"""
                work = abs({chain.ratio_code(0, stage)} * tau_m) * {crossing[1]}
                speed_strike = np.sqrt(2 * work / inertia_near)
                """,
            ),
            (
                "Both sides are reckoned at one place, so the collision keeps their momentum.",
                "speed_shared = inertia_near * speed_strike / (inertia_near + inertia_far)",
            ),
            (
                "The kinetic energy that goes missing is the heat.",
                "heat_made = work - (inertia_near + inertia_far) * speed_shared**2 / 2",
            ),
        ],
        confirm=by_impulse,
        inertia_near=near.felt_answer("inertia", at=stage),
        speed_strike=v,
        speed_shared=shared,
        heat_made=heat,
    )


@family("12-lossy-lift", "A lift with a lossy coupling", "examination", structural=True)
def lossy_lift(draw):
    chain = draw_chain(draw, 2, end="slider", lifting=True)
    chain.place("inertia", 0, 1, 2)
    stage, load = draw.pick(1, 2), chain.bodies[-1]
    near, far = sides(chain, stage)
    # A screw slides on its thread, and so loses far more than a coupling that rolls.
    slides = chain.stages[stage - 1].kind == "screw"
    eta_f = draw.number("eta_f", *((0.7, 0.85) if slides else (0.9, 0.95)))
    least, most = (0.75, 0.9) if slides else (0.92, 0.95)
    eta_b = draw.number("eta_b", least * eta_f, most * eta_f)
    n, ideal = chain.ratio(), chain.felt("effort")
    raising, rises = draw.pick(True, False), draw.pick(True, False)
    low, high = (1.3 / eta_f, 1.9 / eta_f) if rises else (0.2 * eta_b, 0.6 * eta_b)
    tau = draw.number("tau_m", low * ideal, high * ideal, "N·m")

    def factor(motor_drives, made):
        """The torque into the lossy coupling, over what an ideal one would take."""
        forward, backward = (eta_b, eta_f) if "wrong efficiency" in made else (eta_f, eta_b)
        if "wrong side drives" in made:
            motor_drives = not motor_drives
        right = 1 / forward if motor_drives else backward
        return made.pick({"losses left out": 1, "gears that gain power": 1 / right}, right)

    loss_hints = {
        "losses left out": "This is what an ideal coupling would give.",
        "wrong efficiency": "You used the other efficiency. Which way does the power flow?",
        "wrong side drives": "This law is for the opposite motion. The motor drives while the "
        "weight rises, and the weight drives while it falls.",
        "gears that gain power": "Your coupling gives out more power than it takes in. The "
        "efficiency is on the wrong side.",
    }

    def acceleration(made):
        kappa = factor(rises, made)
        burden = made.pick({"ideal inertia with losses": 1}, kappa) * far.felt("inertia")
        alpha = (tau - kappa * ideal) / (near.felt("inertia") + burden)
        return alpha / made.pick({"wrong port": 1, "lost sign": -n}, n)

    acceleration_hints = loss_hints | {
        "ideal inertia with losses": "The effort that accelerates the far side passes through the "
        "lossy coupling too, and not only the weight.",
        "wrong port": f"This is the motor's acceleration. Map it back to {load}.",
        "lost sign": f"The sign is wrong. Does {load} rise or fall?",
    }

    def by_two_bodies():
        drive, train = as_drive(chain, stage), chain.train()
        ratio, beyond, lift = drive.coupling.ratio, drive.load, train.G[-1, 0]
        gains = {1: ratio * eta_f, -1: ratio / eta_b}  # effort out for torque in, up and down
        agreeing = []
        for way, gain in gains.items():
            # Newton's law on each side, in the motor's acceleration and the torque put in.
            laws = [[drive.motor.inertia, 1], [beyond.inertia / ratio, -gain]]
            alpha, _ = np.linalg.solve(laws, [tau, -beyond.effort])
            agreeing += [alpha * lift] if way * alpha * lift > 0 else []
        (a_start,) = agreeing
        return {
            "tau_ideal": train.constant_effort[0],
            "tau_steady": beyond.effort / gains[1 if raising else -1],
            "a_start": a_start,
        }

    laws = {
        True: ("the motor drives, and must supply the loss as well", "{} / eta_f"),
        False: ("the weight drives, and only part of its power reaches the motor", "{} * eta_b"),
    }
    lossy = laws[rises][1].format
    return Problem(
        f"""
        {layout(chain)}

        {chain.loads}

        The **{device(chain, stage)}** has friction, with the forward efficiency {eta_f} and the
        backward efficiency {eta_b}. All else is ideal. Find, with their signs,

        1. `tau_ideal`, the motor's torque that would hold {load} if there were no friction;
        2. `tau_steady`, its torque with the friction, while {load}
           {"rises" if raising else "descends"} at a steady speed;
        3. `a_start`, the acceleration of {load} if it is released from rest while the motor
           produces {tau} on its rotor.
        """,
        figure=marked(chain, stage, f"losses {eta_f.symbol}, {eta_b.symbol}"),
        nudge=[
            "For each motion, ask which side drives. The power shrinks on its way from that side.",
            "From rest, suppose one direction, use its law, and see if the acceleration agrees.",
            "All that the far side needs, for its weight and for its inertia, passes through the "
            "lossy coupling. What the near side needs does not.",
        ],
        solution=[
            *chain.steps,
            chain.felt_step("tau_ideal", "effort"),
            (
                f"While {load} {'rises' if raising else 'descends'}, {laws[raising][0]}.",
                f"tau_steady = {laws[raising][1].format('tau_ideal')}",
            ),
            *side_steps(chain, stage, at=0),
            (
                f"""Suppose that {load} {"rises" if rises else "falls"}. Then {laws[rises][0]}.
                That law covers all that the load's side needs, its inertia included.""",
                f"""
                net = tau_m - {lossy("tau_ideal")}
                alpha_motor = net / (inertia_near + {lossy("inertia_far")})
                """,
            ),
            (
                f"Map back. The result is {'positive' if rises else 'negative'}, as was supposed.",
                "a_start = alpha_motor / (n1 * n2)",
            ),
        ],
        confirm=by_two_bodies,
        tau_ideal=chain.felt_answer("effort"),
        tau_steady=number(lambda made: ideal * factor(raising, made), loss_hints, "N*m"),
        a_start=number(acceleration, acceleration_hints, "m/s**2"),
    )
