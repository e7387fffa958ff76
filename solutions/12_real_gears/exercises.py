"""The exercises of lesson 12: right answers, known mistakes and hints."""

from functools import partial
from math import pi, radians, sqrt

import sympy as sp

from cogwork import drives
from cogwork.checks import Choice, Exercise, Expression, Function, Mistake, Number

n = sp.symbols("n", real=True)
alpha, mu, Jm, JL, k = sp.symbols("alpha mu J_m J_L k", positive=True)

NO_LOSS = "This is the ideal gearbox's answer. Some of the power turns to heat on the way."
HOLDING_SIGN = (
    "The size is right. Going up or down, the motor pushes against the weight, and n is negative."
)

up_and_down = Exercise(
    "12-up-and-down",
    nudge=[
        "Find the ideal torque first. Then ask which side supplies the power, and so whether the "
        "motor's side sees more power than the drum's, or less.",
        "The ideal torque is τ_L/n, up or down, and friction changes only its size. In raising, "
        "the drum gets just the fraction η_f of the motor's power. In lowering, the motor gets "
        "just the fraction η_b of the weight's.",
        "Try n = +10, τ_L = 100 N·m, η_f = 0.5 and η_b = 0.4. The ideal torque is 10 N·m, raising "
        "takes 20 N·m, and lowering takes 4 N·m.",
    ],
    remark="One sign for both: on the way down the motor is a brake, and friction helps it.",
    tau_raise=Number(
        240 / -30 / 0.8,
        "N*m",
        mistakes=[
            Mistake("lost sign", 240 / 30 / 0.8, HOLDING_SIGN),
            Mistake("losses left out", 240 / -30, NO_LOSS),
            Mistake(
                "gears that gain power",
                240 / -30 * 0.8,
                "By this answer, friction makes lifting easier. The motor pays for the heat too.",
            ),
            Mistake("wrong efficiency", 240 / -30 / 0.7, "In raising, the motor's side drives."),
        ],
    ),
    tau_lower=Number(
        240 / -30 * 0.7,
        "N*m",
        mistakes=[
            Mistake("lost sign", 240 / 30 * 0.7, HOLDING_SIGN),
            Mistake("losses left out", 240 / -30, NO_LOSS),
            Mistake(
                "gears that gain power",
                240 / -30 / 0.7,
                "The motor would receive more power than the falling weight gives up.",
            ),
            Mistake(
                "motor always drives",
                240 / -30 / 0.8,
                "This is the torque for raising. On the way down, the weight supplies the power.",
            ),
            Mistake("wrong efficiency", 240 / -30 * 0.8, "In lowering, the load's side drives."),
        ],
    ),
)


def input_torque(delivered, omega2, n, eta_f, eta_b, slip=None):
    forward = {
        "speed": omega2 > 0,
        "torque": delivered > 0,
        "always": True,
        "swapped": delivered * omega2 < 0,
        "motor's speed": delivered * omega2 * n > 0,
    }.get(slip, delivered * omega2 > 0)
    backward = 1 / eta_b if slip == "divide" else eta_b
    return delivered / (abs(n) if slip == "size" else n) * (1 / eta_f if forward else backward)


def slips(reference, *rows):
    """The mistakes that `reference` makes when told to, from rows of name, switch and hint."""
    return [Mistake(name, partial(reference, slip=slip), hint) for name, slip, hint in rows]


who_drives = Exercise(
    "12-who-drives",
    nudge=[
        "The load receives the power `delivered * omega2`. What does its sign tell you?",
        "Start from the ideal torque, `delivered / n`. If the load receives power, the motor's "
        "side drives, and needs a torque of greater size than that. If the load gives power up, "
        "the other efficiency applies, and the size is smaller.",
        "`input_torque(10, 1, 4, 0.5, 0.4)` should return 5. With `omega2` changed to −1, it "
        "should return 1. With `delivered` then changed to −10 as well, it should return −5.",
    ],
    remark="The sign of the power decides, and neither the torque's nor the speed's alone.",
    input_torque=Function(
        input_torque,
        inputs=[
            (60.0, 2.0, 12.0, 0.9, 0.85),
            (60.0, -2.0, -12.0, 0.9, 0.85),
            (-35.0, -0.5, -8.0, 0.75, 0.6),
            (-20.0, -1.0, 5.0, 0.8, 0.7),
            (-35.0, 1.5, 8.0, 0.75, 0.6),
            (0.3, 0.2, 4.0, 0.7, 0.5),
        ],
        unseen=[
            (14.0, 3.0, -50.0, 0.65, 0.45),
            (9.0, -0.2, -3.5, 0.95, 0.93),
            (-80.0, -4.0, 25.0, 0.7, 0.55),
            (-0.4, 0.1, 0.5, 0.85, 0.8),
        ],
        forbid=[drives],
        unit="N*m",
        mistakes=slips(
            input_torque,
            (
                "direction from speed",
                "speed",
                "You look only at the speed. A motor can drive its load in either direction.",
            ),
            (
                "direction from torque",
                "torque",
                "You look only at the torque. A hoist's has the same sign going up and going down.",
            ),
            (
                "motor always drives",
                "always",
                "You never use `eta_b`. When the load gives power up, it is the one that drives.",
            ),
            (
                "delivered for inward effort",
                "swapped",
                "Your two cases are exchanged. `delivered` is the torque on the load, −τ₂.",
            ),
            (
                "wrong port",
                "motor's speed",
                "Your choice of case changes with the sign of n. Take the torque and the speed "
                "from the same shaft.",
            ),
            (
                "gears that gain power",
                "divide",
                "When the load drives, your motor receives more power than the load gives up.",
            ),
            (
                "lost sign",
                "size",
                "Friction changes the torque's size. The sign of n still counts.",
            ),
        ),
        also=[lambda d, w, n, f, b: (max if w > 0 else min)(d / f, d * b) / n],
    ),
)

J_ROTOR = 0.004 * 20**2


def drum_acceleration(torque, factor, rotor=J_ROTOR):
    """The second hoist, when the drum receives `factor` times the ideal gear's torque."""
    return (factor * 20 * torque - 100) / (3 + factor * rotor)


def hoist_slips(torque, factor):
    return [
        Mistake("losses left out", drum_acceleration(torque, 1), NO_LOSS),
        Mistake(
            "rotor left out",
            drum_acceleration(torque, factor, rotor=0),
            "Not all of the motor's torque enters the gearbox. The rotor takes its share first.",
        ),
        Mistake(
            "ideal inertia with losses",
            (factor * 20 * torque - 100) / (3 + J_ROTOR),
            "The efficiency acts on τ₁ = τₘ − Jₘθ̈₁, so it scales the rotor's term too.",
        ),
        Mistake(
            "wrong port",
            20 * drum_acceleration(torque, factor),
            "This is the motor's acceleration. The drum is across the gearbox from it.",
        ),
    ]


let_go = Exercise(
    "12-let-go",
    nudge=[
        "Write Newton's law for the rotor and for the drum, and join them by the gearbox's law. "
        "Try each direction of motion, and keep it only if the acceleration agrees with it.",
        "The rotor takes its share first, so the gearbox takes in τ₁ = τₘ − Jₘ n θ̈₂. The drum "
        "must be delivered J_L θ̈₂ + τ_L. Set that equal to η_f n τ₁ if the weight rises, or to n "
        "τ₁/η_b if it falls, and solve for θ̈₂.",
        "Try n = 2, Jₘ = 1, J_L = 2, τ_L = 10 and τₘ = 1 in SI units, with both efficiencies 0.5. "
        "Rising needs 0.5 × 2 (1 − 2θ̈₂) = 2θ̈₂ + 10, but that gives θ̈₂ = −2.25, which is no "
        "rise. Falling needs 2 (1 − 2θ̈₂)/0.5 = 2θ̈₂ + 10, and that gives θ̈₂ = −0.6, which "
        "agrees.",
    ],
    remark="With losses, even the inertia that the drive seems to have depends on who drives.",
    qdd_strong=Number(
        drum_acceleration(9, 0.75),
        "rad/s**2",
        mistakes=[
            *hoist_slips(9, 0.75),
            Mistake(
                "wrong efficiency",
                drum_acceleration(9, 1 / 0.6),
                "You used the law for a load that drives, but found that the weight rises.",
            ),
        ],
    ),
    qdd_weak=Number(
        drum_acceleration(2, 1 / 0.6),
        "rad/s**2",
        mistakes=[
            *hoist_slips(2, 1 / 0.6),
            Mistake(
                "motor always drives",
                drum_acceleration(2, 0.75),
                "You used the law for a motor that drives, but found that the weight falls.",
            ),
            Mistake(
                "gears that gain power",
                drum_acceleration(2, 0.6),
                "Your weight falls faster than with no friction. It is the motor's side that "
                "receives only the fraction `eta_b`.",
            ),
        ],
    ),
    in_between=Choice(
        "b",
        "abc",
        mistakes=[
            Mistake(
                "losses left out",
                "a",
                "An ideal hoist would rise. Does enough torque reach the drum through this one?",
            ),
            Mistake(
                "motor always drives",
                "c",
                "Too weak to raise it, yes. But if the weight fell, friction would change sides.",
            ),
        ],
    ),
)

SLOPE = sp.tan(alpha)

screw = Exercise(
    "12-screw",
    nudge=[
        "Sliding down reverses the friction and nothing else. The load now does the work F_L p in "
        "a turn, and the push takes in 2πr F.",
        "Write the two balances of force again with −μ in place of μ, and divide one by the other "
        "to get F/F_L. The efficiency is the work out over the work in, and p/(2πr) is tan α. For "
        "the lock, ask which μ brings F down to zero.",
        "With μ = 0, `eta_back` should be 1. With α = 0.5 rad and μ = 0.1, it should be 0.775. "
        "With your `mu_lock` in place of μ, it should be zero.",
    ],
    remark="A shallow thread with enough friction cannot be driven backwards by any load.",
    eta_back=Expression(
        (SLOPE - mu) / (SLOPE * (1 + mu * SLOPE)),
        ranges={alpha: (0.3, 0.7), mu: (0.05, 0.25)},
        mistakes=[
            Mistake(
                "wrong efficiency",
                SLOPE * (1 - mu * SLOPE) / (SLOPE + mu),
                "This is the way up. On the way down, the friction points up the ramp.",
            ),
            Mistake(
                "gears that gain power",
                SLOPE * (1 + mu * SLOPE) / (SLOPE - mu),
                "This is more than 1. Input and output have changed places: the load drives.",
            ),
            Mistake(
                "friction half reversed",
                (SLOPE - mu) / (SLOPE * (1 - mu * SLOPE)),
                "The friction appears in both balances of force. Reverse it in both.",
            ),
            Mistake(
                "force for work",
                (SLOPE - mu) / (1 + mu * SLOPE),
                "This is a ratio of forces. The two move through different distances.",
            ),
        ],
        also=[sp.tan(alpha - sp.atan(mu)) / SLOPE],
    ),
    mu_lock=Expression(
        SLOPE,
        ranges={alpha: (0.3, 0.7)},
        mistakes=[
            Mistake(
                "jams going up",
                1 / SLOPE,
                "With this much friction the nut cannot be pushed up. Look at the way down.",
            ),
            Mistake(
                "sine for tangent",
                sp.sin(alpha),
                "The normal force is less than the whole load. Set your efficiency to zero.",
            ),
        ],
    ),
)

two_notes = Exercise(
    "12-two-notes",
    nudge=[
        "With the motor held, only one body moves. With both free, find each acceleration from "
        "the spring's torque kδ, and combine them into δ̈ = −ω²δ.",
        "With the motor clamped, δ = −θ₂, and the load's equation is that of a mass on a spring. "
        "With it free, δ̈ = θ̈₁/n − θ̈₂. Take each acceleration from its own equation of motion, "
        "with τ_mesh = kδ and τₘ = 0.",
        "Try k = 36, J_L = 4, Jₘ = 0.25 and n = −3, in SI units. The held note should be 3 rad/s, "
        "and the free one 5 rad/s.",
    ],
    remark="The free note is always the higher: both ends of the spring give way.",
    omega_held=Expression(
        sp.sqrt(k / JL),
        mistakes=[
            Mistake("lost square root", k / JL, "This is the square of the frequency."),
            Mistake(
                "wrong port",
                sp.sqrt(k * n**2 / JL),
                "The spring and the load are on the same side of the gear. Neither is reflected.",
            ),
            Mistake(
                "held rotor counted",
                sp.sqrt(k / (JL + n**2 * Jm)),
                "The rotor is held still, so its inertia plays no part.",
            ),
        ],
    ),
    omega_free=Expression(
        sp.sqrt(k / JL + k / (n**2 * Jm)),
        mistakes=[
            Mistake("lost square root", k / JL + k / (n**2 * Jm), "This is the frequency squared."),
            Mistake(
                "inertias added",
                sp.sqrt(k / (JL + n**2 * Jm)),
                "Inertias add when they move together. These swing against each other.",
            ),
            Mistake(
                "rotor not reflected",
                sp.sqrt(k / JL + k / Jm),
                "The spring is on the load's side, and feels the rotor through the gear.",
            ),
            Mistake(
                "divide for times",
                sp.sqrt(k / JL + k * n**2 / Jm),
                "The rotor turns n times faster than the spring's end, so it feels heavier there.",
            ),
        ],
        also=[sp.sqrt(k * (JL + n**2 * Jm) / (Jm * JL)) / sp.Abs(n)],
    ),
)

ROTOR = 1.5e-4 * 80**2
LINK = ROTOR * ((21 / 12) ** 2 - 1)

identify = Exercise(
    "12-identify",
    nudge=[
        "Which of your two frequencies is the dip, and which the peak? Divide one by the other, "
        "and the stiffness cancels.",
        "At the dip the motor hardly moves, so that is the held note of Exercise 12.5, and the "
        "peak is the free one. Write (peak/dip)² in symbols, and solve it for J_L. The dip, in "
        "rad/s, then gives k.",
        "On the load's side, the rotor feels like 0.96 kg·m². Put your two answers back into the "
        "formulas of Exercise 12.5: they should give 75.4 rad/s and 131.9 rad/s.",
    ],
    remark="You have weighed the link and measured the gearbox from the motor's end alone.",
    J_link=Number(
        LINK,
        "kg*m**2",
        mistakes=[
            Mistake("wrong port", LINK / 80**2, "This is the link as the motor feels it."),
            Mistake("square left out", ROTOR * (21 / 12 - 1), "Inertia goes with 1/ω², not 1/ω."),
            Mistake(
                "rotor counted with load",
                LINK + ROTOR,
                "This is the whole inertia at the joint, with the rotor's share in it.",
            ),
        ],
    ),
    k_gearbox=Number(
        LINK * (2 * pi * 12) ** 2,
        "N*m/rad",
        mistakes=[
            Mistake("hertz for rad/s", LINK * 12**2, "The dip is given in hertz. Convert it."),
            Mistake(
                "peak for dip",
                LINK * (2 * pi * 21) ** 2,
                "The link rings alone on the spring when the motor stands still. Is that the peak?",
            ),
            Mistake(
                "wrong port",
                LINK * (2 * pi * 12 / 80) ** 2,
                "This is the stiffness as the motor feels it. Give it at the load's side.",
            ),
        ],
    ),
)


def contact_torque(delta, delta_dot, k, b, gap, slip=None):
    edge = gap if slip == "whole" else gap / 2
    if abs(delta) <= edge:
        return b * delta_dot if slip == "drag" else 0.0
    side = 1 if delta > 0 else -1
    squeeze = {"centre": delta, "edge": delta - edge}.get(slip, delta - side * edge)
    torque = k * squeeze + (0 if slip == "undamped" else b * delta_dot)
    pulls = {
        "pulls": False,
        "positive": torque < 0,
        "parting": side * delta_dot < 0,
    }.get(slip, side * torque < 0)
    return 0.0 if pulls else torque


contact = Exercise(
    "12-contact",
    nudge=[
        "There are three cases: in the gap, ahead and behind. In each contact, find how far the "
        "teeth are squeezed, and then ask which sign of torque would be a pull.",
        "The flanks are at δ = +Δ/2 and δ = −Δ/2, and the squeeze is δ less the place of the "
        "flank that is touched. Add the spring's torque to the damper's. Ahead, only a positive "
        "sum is a push; behind, only a negative one.",
        "`contact_torque(3, 1, 10, 2, 4)` should return 12. With `delta` changed to −3, it should "
        "return −8. With `delta_dot` then raised to 6, the teeth would pull, so it should return "
        "0.",
    ],
    remark="Teeth that part quickly let go before the spring has quite relaxed.",
    contact_torque=Function(
        contact_torque,
        inputs=[
            (delta, rate, 2000.0, 5.0, 0.02)
            for delta, rate in [
                (0.014, 0.3),
                (0.004, 0.5),
                (-0.016, -0.2),
                (0.025, -0.4),
                (0.011, -0.9),
                (-0.012, 1.5),
                # Just short of each side, and closing fast enough for a damper to be felt.
                (0.0099, 0.6),
                (-0.0099, -0.7),
            ]
        ],
        unseen=[
            (delta, rate, 7500.0, 12.0, 0.006)
            for delta, rate in [
                (0.005, 0.2),
                (-0.002, -0.7),
                (-0.008, 0.6),
                (0.0035, -1.0),
                (-0.004, 2.0),
                (-0.0045, 0.0),
            ]
        ],
        forbid=[drives],
        unit="N*m",
        absolute=1e-9,
        mistakes=slips(
            contact_torque,
            (
                "contact that pulls",
                "pulls",
                "When the teeth part quickly, your damper glues them together. They can only push.",
            ),
            (
                "whole gap for half",
                "whole",
                "`gap` is the whole play, from flank to flank, and δ counts from the middle.",
            ),
            (
                "gap counted as squeeze",
                "centre",
                "Your spring is wound when the teeth first touch. It should be slack.",
            ),
            (
                "offset's sign",
                "edge",
                "The contact ahead is right. The one behind begins at a negative δ.",
            ),
            ("damping in the gap", "drag", "Teeth that do not touch pass no torque at any speed."),
            ("damper left out", "undamped", "In contact, the damper acts beside the spring."),
            (
                "one flank only",
                "positive",
                "You never return a negative torque. On the flank behind, a push is negative.",
            ),
            (
                "lets go too soon",
                "parting",
                "Teeth that part slowly still push. Test the torque's sign.",
            ),
        ),
        also=[
            lambda x, v, k, b, gap: (
                (x > gap / 2) * max(0, k * (x - gap / 2) + b * v)
                + (x < -gap / 2) * min(0, k * (x + gap / 2) + b * v)
            )
        ],
    ),
)

PLAY, PUSH, J_GEAR, J_DISH = radians(0.5), 40 * 0.6, 5e-4 * 40**2, 2.4
SPEED = sqrt(2 * PUSH * PLAY / J_GEAR)
ENERGY = PUSH * PLAY

clunk = Exercise(
    "12-clunk",
    nudge=[
        "Reflect the rotor and its torque to the load's side. In the gap it moves alone. "
        "Afterwards, compare the real drive with a rigid one that has the same angular momentum.",
        "In the gap, the work of the torque n τₘ across the whole play becomes the rotor's "
        "kinetic energy. Treat all the rattling as one inelastic collision, a blow after which "
        "both bodies share one speed: the motor's later work only speeds up the pair. The mesh "
        "pushes them equally and oppositely, so the blow keeps their total angular momentum, the "
        "sum of J ω, and the kinetic energy that goes missing is the heat.",
        "Try a case that is already on the load's side: 9 N·m pushes a rotor of 2 kg·m² across 1 "
        "rad, so it strikes with 9 J, at 3 rad/s. With a load of 4 kg·m², the shared speed is 2 × "
        "3/(2 + 4) = 1 rad/s. The pair then holds 3 J, so 6 J has become heat.",
    ],
    remark="Neither k nor b came into it. In a stiff mesh they only set how fast the heat is made.",
    closing_speed=Number(
        SPEED,
        "rad/s",
        mistakes=[
            Mistake("wrong port", 40 * SPEED, "This is the rotor's speed, across the gear from δ̇."),
            Mistake(
                "half gap for whole",
                SPEED / sqrt(2),
                "The tooth starts against the flank behind, and not in the middle.",
            ),
            Mistake(
                "load moves in the gap",
                sqrt(2 * ENERGY / (J_GEAR + J_DISH)),
                "Until the teeth meet, the motor has only its own rotor to speed up.",
            ),
            Mistake("degrees for radians", sqrt(PUSH / J_GEAR), "The play is given in degrees."),
        ],
    ),
    heat=Number(
        ENERGY * J_DISH / (J_GEAR + J_DISH),
        "J",
        mistakes=[
            Mistake(
                "all energy lost",
                ENERGY,
                "This is all that the rotor brings to the blow. Some must stay, to carry the "
                "angular momentum.",
            ),
            Mistake(
                "kept for lost",
                ENERGY * J_GEAR / (J_GEAR + J_DISH),
                "This much survives the blow as kinetic energy. How much does not?",
            ),
            Mistake(
                "half gap for whole",
                ENERGY / 2 * J_DISH / (J_GEAR + J_DISH),
                "The rotor gathers energy across the whole play.",
            ),
        ],
    ),
)
