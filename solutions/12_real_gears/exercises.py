"""The exercises of lesson 12: right answers, known mistakes and hints."""

from math import pi, radians, sqrt

import sympy as sp

from cogwork import drives
from cogwork.checks import Choice, Exercise, Expression, Function, Mistake, Number, slips

n = sp.symbols("n", real=True)
alpha, mu, Jm, JL, k = sp.symbols("alpha mu J_m J_L k", positive=True)

NO_LOSS = "Your gearbox loses nothing. Some of the power turns to heat on the way."
HOLDING_SIGN = "Going up or down, the motor pushes against the weight, and n is negative."


def raising(made):
    eta = made.pick({"losses left out": 1, "wrong efficiency": 0.7}, 0.8)
    return (
        240 / made.pick({"lost sign": 30}, -30) * made.pick({"gears that gain power": eta}, 1 / eta)
    )


TAU_RAISE_RIGHT, TAU_RAISE_SLIPS = slips(
    raising,
    {
        "lost sign": HOLDING_SIGN,
        "losses left out": NO_LOSS,
        "gears that gain power": "By this answer, friction makes lifting easier. The motor pays "
        "for the heat too.",
        "wrong efficiency": "In raising, the motor's side drives.",
    },
)


def lowering(made):
    eta = made.pick({"losses left out": 1, "wrong efficiency": 0.8}, 0.7)
    factor = made.pick({"motor always drives": 1 / 0.8, "gears that gain power": 1 / eta}, eta)
    return 240 / made.pick({"lost sign": 30}, -30) * factor


TAU_LOWER_RIGHT, TAU_LOWER_SLIPS = slips(
    lowering,
    {
        "lost sign": HOLDING_SIGN,
        "losses left out": NO_LOSS,
        "gears that gain power": "The motor would receive more power than the falling weight "
        "gives up.",
        "motor always drives": "You use the law for raising. On the way down, the weight supplies "
        "the power.",
        "wrong efficiency": "In lowering, the load's side drives.",
    },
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
    tau_raise=Number(TAU_RAISE_RIGHT, "N*m", mistakes=TAU_RAISE_SLIPS),
    tau_lower=Number(TAU_LOWER_RIGHT, "N*m", mistakes=TAU_LOWER_SLIPS),
)


def gearbox_law(made):
    def input_torque(delivered, omega2, n, eta_f, eta_b):
        tests = {
            "direction from speed": omega2,
            "direction from torque": delivered,
            "motor always drives": 1,
            "wrong port": delivered * omega2 * n,
        }
        power = made.pick(tests, delivered * omega2)
        forward = power < 0 if "delivered for inward effort" in made else power > 0
        eta = made.pick({"wrong efficiency": eta_f}, eta_b)
        factor = 1 / eta_f if forward else made.pick({"gears that gain power": 1 / eta}, eta)
        return delivered / made.pick({"lost sign": abs(n)}, n) * factor

    return input_torque


INPUT_TORQUE_RIGHT, INPUT_TORQUE_SLIPS = slips(
    gearbox_law,
    {
        "direction from speed": "You look only at the speed. A motor can drive its load in either "
        "direction.",
        "direction from torque": "You look only at the torque. A hoist's has the same sign going "
        "up and going down.",
        "motor always drives": "You never use `eta_b`. When the load gives power up, it is the "
        "one that drives.",
        "delivered for inward effort": "Your two cases are exchanged. `delivered` is the torque "
        "on the load, −τ₂.",
        "wrong port": "Your choice of case changes with the sign of n. Take the torque and the "
        "speed from the same shaft.",
        "gears that gain power": "When the load drives, your motor receives more power than the "
        "load gives up.",
        "lost sign": "Friction changes the torque's size. The sign of n still counts.",
        "wrong efficiency": "When the load drives, you still use the forward efficiency.",
    },
)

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
        INPUT_TORQUE_RIGHT,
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
        mistakes=INPUT_TORQUE_SLIPS,
        also=[lambda d, w, n, f, b: (max if w > 0 else min)(d / f, d * b) / n],
    ),
)


ROTOR_FIRST = "Not all of the motor's torque enters the gearbox. The rotor takes its share first."
ROTOR_SCALED = "The efficiency acts on τ₁ = τₘ − Jₘθ̈₁, so it scales the rotor's term too."


def drum_acceleration(made, torque, factor):
    """The second hoist, when the drum receives `factor` times the ideal gear's torque."""
    factor = made.pick({"losses left out": 1}, factor)
    rotor = made.pick({"rotor left out": 0}, 0.004) * 20 ** made.pick({"n for n²": 1}, 2)
    inertia = 3 + made.pick({"ideal inertia with losses": 1}, factor) * rotor
    return (factor * 20 * torque - 100) / inertia * made.pick({"wrong port": 20}, 1)


def rising(made):
    return drum_acceleration(made, 9, made.pick({"wrong efficiency": 1 / 0.6}, 0.75))


QDD_STRONG_RIGHT, QDD_STRONG_SLIPS = slips(
    rising,
    {
        "wrong efficiency": "You used the law for a load that drives, but found that the weight "
        "rises.",
        "losses left out": NO_LOSS,
        "rotor left out": ROTOR_FIRST,
        "ideal inertia with losses": ROTOR_SCALED,
        "n for n²": "The rotor's inertia crosses the gearbox with the square of the ratio.",
        "wrong port": "You have the motor's acceleration. The drum is across the gearbox from it.",
    },
)


def falling(made):
    factor = made.pick({"motor always drives": 0.75, "gears that gain power": 0.6}, 1 / 0.6)
    return drum_acceleration(made, 2, factor)


QDD_WEAK_RIGHT, QDD_WEAK_SLIPS = slips(
    falling,
    {
        "motor always drives": "You used the law for a motor that drives, but found that the "
        "weight falls.",
        "gears that gain power": "Your weight falls faster than with no friction. It is the "
        "motor's side that receives only the fraction `eta_b`.",
        "losses left out": NO_LOSS,
        "rotor left out": ROTOR_FIRST,
        "ideal inertia with losses": ROTOR_SCALED,
        "n for n²": "The rotor's inertia crosses the gearbox with the square of the ratio.",
        "wrong port": "You have the motor's acceleration. The drum is across the gearbox from it.",
    },
)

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
    qdd_strong=Number(QDD_STRONG_RIGHT, "rad/s**2", mistakes=QDD_STRONG_SLIPS),
    qdd_weak=Number(QDD_WEAK_RIGHT, "rad/s**2", mistakes=QDD_WEAK_SLIPS),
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


def backward_efficiency(made):
    upward = made.pick({"friction half reversed": -mu}, mu)
    eta = (SLOPE - mu) / (1 + upward * SLOPE) / made.pick({"force for work": 1}, SLOPE)
    return 1 / eta if "gears that gain power" in made else eta


ETA_BACK_RIGHT, ETA_BACK_SLIPS = slips(
    backward_efficiency,
    {
        "gears that gain power": "Input and output have changed places: the load drives.",
        "friction half reversed": "The friction appears in both balances of force. Reverse it in "
        "both.",
        "force for work": "You have a ratio of forces. The two move through different distances.",
    },
)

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
        ETA_BACK_RIGHT,
        ranges={alpha: (0.3, 0.7), mu: (0.05, 0.25)},
        mistakes=[
            *ETA_BACK_SLIPS,
            Mistake(
                "wrong efficiency",
                SLOPE * (1 - mu * SLOPE) / (SLOPE + mu),
                "This is the way up. On the way down, the friction points up the ramp.",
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


def note(made, square):
    return square if "lost square root" in made else sp.sqrt(square)


def held_note(made):
    inertia = JL + made.pick({"held rotor counted": n**2 * Jm}, 0)
    return note(made, made.pick({"wrong port": k * n**2}, k) / inertia)


OMEGA_HELD_RIGHT, OMEGA_HELD_SLIPS = slips(
    held_note,
    {
        "lost square root": "You have the square of a frequency.",
        "wrong port": "The spring and the load are on the same side of the gear. Neither is "
        "reflected.",
        "held rotor counted": "The rotor is held still, so its inertia plays no part.",
    },
)


def free_note(made):
    rotor = made.pick({"rotor not reflected": Jm, "divide for times": Jm / n**2}, n**2 * Jm)
    return note(made, made.pick({"inertias added": k / (JL + rotor)}, k / JL + k / rotor))


OMEGA_FREE_RIGHT, OMEGA_FREE_SLIPS = slips(
    free_note,
    {
        "lost square root": "You have the square of a frequency.",
        "inertias added": "Inertias add when they move together. These swing against each other.",
        "rotor not reflected": "The spring is on the load's side, and feels the rotor through the "
        "gear.",
        "divide for times": "The rotor turns n times faster than the spring's end, so it feels "
        "heavier there.",
    },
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
    omega_held=Expression(OMEGA_HELD_RIGHT, mistakes=OMEGA_HELD_SLIPS),
    omega_free=Expression(
        OMEGA_FREE_RIGHT,
        mistakes=OMEGA_FREE_SLIPS,
        also=[sp.sqrt(k * (JL + n**2 * Jm) / (Jm * JL)) / sp.Abs(n)],
    ),
)


def link_inertia(made):
    rotor = 1.5e-4 * 80 ** made.pick({"wrong port": 0, "n for n²": 1}, 2)
    whole = rotor * (21 / 12) ** made.pick({"square left out": 1}, 2)
    return whole if "rotor counted with load" in made else whole - rotor


J_LINK_RIGHT, J_LINK_SLIPS = slips(
    link_inertia,
    {
        "wrong port": "Your inertia is on the motor's side. Give it on the load's.",
        "square left out": "Inertia goes with 1/ω², not 1/ω.",
        "rotor counted with load": "Your inertia at the joint still has the rotor's share in it.",
        "n for n²": "The rotor's inertia crosses the gearbox with the square of the ratio.",
    },
)


def gearbox_stiffness(made):
    omega = made.pick({"peak for dip": 21}, 12) * made.pick({"hertz for rad/s": 1}, 2 * pi)
    return link_inertia(made) * omega**2


K_GEARBOX_RIGHT, K_GEARBOX_SLIPS = slips(
    gearbox_stiffness,
    {
        "hertz for rad/s": "The dip is given in hertz. Convert it.",
        "peak for dip": "The link rings alone on the spring when the motor stands still. Is that "
        "the peak?",
        "wrong port": "Your stiffness is on the motor's side. Give it on the load's.",
    },
)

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
    J_link=Number(J_LINK_RIGHT, "kg*m**2", mistakes=J_LINK_SLIPS),
    k_gearbox=Number(K_GEARBOX_RIGHT, "N*m/rad", mistakes=K_GEARBOX_SLIPS),
)


def contact_law(made):
    def contact_torque(delta, delta_dot, k, b, gap):
        edge = made.pick({"whole gap for half": gap}, gap / 2)
        if abs(delta) <= edge:
            return made.pick({"damping in the gap": b * delta_dot}, 0.0)
        side = 1 if delta > 0 else -1
        flank = made.pick({"gap counted as squeeze": 0, "offset's sign": edge}, side * edge)
        torque = k * (delta - flank) + made.pick({"damper left out": 0}, b) * delta_dot
        tests = {
            "contact that pulls": 1,
            "one flank only": torque,
            "lets go too soon": side * delta_dot,
        }
        return 0.0 if made.pick(tests, side * torque) < 0 else torque

    return contact_torque


CONTACT_TORQUE_RIGHT, CONTACT_TORQUE_SLIPS = slips(
    contact_law,
    {
        "contact that pulls": "When the teeth part quickly, your damper glues them together. They "
        "can only push.",
        "whole gap for half": "`gap` is the whole play, from flank to flank, and δ counts from "
        "the middle.",
        "gap counted as squeeze": "Your spring is wound when the teeth first touch. It should be "
        "slack.",
        "offset's sign": "The contact behind begins at a negative δ. Measure its squeeze from "
        "there.",
        "damping in the gap": "Teeth that do not touch pass no torque at any speed.",
        "damper left out": "In contact, the damper acts beside the spring.",
        "one flank only": "You never return a negative torque. On the flank behind, a push is "
        "negative.",
        "lets go too soon": "Teeth that part slowly still push. Test the torque's sign.",
    },
)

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
        CONTACT_TORQUE_RIGHT,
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
        mistakes=CONTACT_TORQUE_SLIPS,
        also=[
            lambda x, v, k, b, gap: (
                (x > gap / 2) * max(0, k * (x - gap / 2) + b * v)
                + (x < -gap / 2) * min(0, k * (x + gap / 2) + b * v)
            )
        ],
    ),
)

J_GEAR, J_DISH = 5e-4 * 40**2, 2.4


def work_in_gap(made):
    play = made.pick({"degrees for radians": 0.5}, radians(0.5))
    torque = made.pick({"effort not crossed": 0.6}, 40 * 0.6)
    return torque * play / made.pick({"half gap for whole": 2}, 1)


def striking_speed(made):
    inertia = J_GEAR + made.pick({"load moves in the gap": J_DISH}, 0)
    return sqrt(2 * work_in_gap(made) / inertia) * made.pick({"wrong port": 40}, 1)


CLOSING_SPEED_RIGHT, CLOSING_SPEED_SLIPS = slips(
    striking_speed,
    {
        "wrong port": "You have the rotor's speed, across the gear from δ̇.",
        "half gap for whole": "Your rotor strikes with half the energy that it should. It starts "
        "against the flank behind, and its kinetic energy has a ½.",
        "load moves in the gap": "Until the teeth meet, the motor has only its own rotor to speed "
        "up.",
        "degrees for radians": "The play is given in degrees.",
        "effort not crossed": "The play is an angle of the load, so carry the motor's torque to "
        "that side.",
    },
)


def heat_made(made):
    lost = made.pick({"all energy lost": J_GEAR + J_DISH, "kept for lost": J_GEAR}, J_DISH)
    return work_in_gap(made) * lost / (J_GEAR + J_DISH)


HEAT_RIGHT, HEAT_SLIPS = slips(
    heat_made,
    {
        "all energy lost": "You count all that the rotor brings to the blow. Some must stay, to "
        "carry the angular momentum.",
        "kept for lost": "You have the share that survives the blow as kinetic energy. How much "
        "does not?",
        "half gap for whole": "The rotor gathers energy across the whole play.",
    },
)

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
    closing_speed=Number(CLOSING_SPEED_RIGHT, "rad/s", mistakes=CLOSING_SPEED_SLIPS),
    heat=Number(HEAT_RIGHT, "J", mistakes=HEAT_SLIPS),
)
