"""The exercises of lesson 05: right answers, known mistakes and hints."""

from math import pi, prod, sqrt

import sympy as sp

from cogwork.checks import Choice, Exercise, Expression, Function, Mistake, Number, slips
from cogwork.drives import cascade, reflect

N_FOR_N2 = "The ratio is in your answer only once. Energy goes with speed squared."
RPM_FOR_RAD = "The motor's speed is still in rpm. A turn is 2π radians, and a minute is 60 seconds."
PER_MINUTE = "Your speed is for a minute, and not for a second. Convert the time as well."
COUNTED_TWICE = "The rotor is in your sum twice. Each body holds its kinetic energy once."
MOTOR_REFLECTED = "You reflected the rotor too, but it is on the motor's shaft already."
# Behind 12:1, a reflected rotor and a forgotten one agree to three figures.
ROTOR_VANISHED = (
    "The rotor has all but vanished from your sum. It is on the motor's shaft already, so add it "
    "as it is, without reflecting it."
)


def from_rpm(rpm, made):
    conversions = {"rpm for rad/s": 1, "lost 2π": 1 / 60, "minutes for seconds": 2 * pi}
    return rpm * made.pick(conversions, 2 * pi / 60)


N_RING = 126 / 36


def ring_speed(made):
    n = made.pick({"external for internal mesh": -N_RING}, N_RING)
    return from_rpm(1450, made) / made.pick({"times for divide": 1 / n, "wrong port": 1}, n)


OMEGA_RING, OMEGA_RING_MISTAKES = slips(
    ring_speed,
    {
        "rpm for rad/s": RPM_FOR_RAD,
        "lost 2π": "Your speed is in turns a second. How many radians make a turn?",
        "times for divide": "Your ring outruns its pinion. The rims share a speed, so the larger "
        "is slower.",
        "external for internal mesh": "An external mesh reverses. Here both centres are on the "
        "same side of the contact.",
        "minutes for seconds": PER_MINUTE,
        "wrong port": "Your speed is the pinion's. It has yet to cross the mesh.",
    },
)


def delivered_torque(made):
    n = made.pick({"divide for times": 1 / N_RING, "effort not crossed": 1}, N_RING)
    sign = made.pick({"inward for delivered effort": -1}, 1)
    return sign * 2.4 * n ** made.pick({"n² for n": 2}, 1)


TAU_DELIVERED, TAU_DELIVERED_MISTAKES = slips(
    delivered_torque,
    {
        "inward for delivered effort": "This has the sign of τ₂, the load pushing back. The "
        "delivered torque is −τ₂, and it acts the way that the ring turns.",
        "divide for times": "Your ring has less speed and less torque too. Where did the power go?",
        "n² for n": "A torque crosses the mesh once. The square is for inertia, damping and "
        "stiffness.",
        "effort not crossed": "Your torque is the pinion's. It has yet to cross the mesh.",
    },
)


def delivered_power(made):
    gain = made.pick({"gears that gain power": N_RING, "gears that lose power": 1 / N_RING}, 1)
    return made.pick({"inward for delivered effort": -2.4}, 2.4) * from_rpm(1450, made) * gain


P_DELIVERED, P_DELIVERED_MISTAKES = slips(
    delivered_power,
    {
        "gears that gain power": "More power comes out than goes in. Pair each torque with its own "
        "shaft's speed.",
        "gears that lose power": "This pairs the pinion's torque with the ring's speed. Ideal "
        "gears waste nothing.",
        "rpm for rad/s": "Torque times speed gives watts only in rad/s.",
        "lost 2π": "Your speed is in turns a second. Torque times speed gives watts only in rad/s.",
        "inward for delivered effort": "Your sign is that of the power into port 2. The load "
        "receives the opposite.",
    },
)


def tooth_force(made):
    torque = made.pick({"ring's torque at the pinion": 2.4 * N_RING}, 2.4)
    diameter = made.pick({"wrong port": 126}, 36) / made.pick({"mm for m": 1}, 1000)
    radius = diameter / made.pick({"diameter for radius": 1}, 2)
    return made.pick({"times for divide": torque * radius}, torque / radius)


F_TOOTH, F_TOOTH_MISTAKES = slips(
    tooth_force,
    {
        "diameter for radius": "The force's lever arm runs from the centre to the rim. You were "
        "given diameters.",
        "mm for m": "The torque is in N·m, so the arm must be in metres.",
        "wrong port": "This pairs the pinion's torque with the ring's radius. Keep to one gear.",
        "ring's torque at the pinion": "This pairs the ring's torque with the pinion's radius. "
        "Keep to one gear.",
        "times for divide": "You multiplied the torque by a length. A torque is a force times its "
        "arm, so solve that for the force.",
    },
)

ring_gear = Exercise(
    "05-ring-gear",
    nudge=[
        "Convert to SI first. At the contact both rims move the same way at the same speed, and "
        "the tooth force acts at the radius.",
        "Find n from the two diameters, with its sign. The speed is divided by n, and the "
        "delivered torque is −τ₂. For the power and the force, keep to one gear: its own torque, "
        "speed and radius.",
        "Try a 40 mm pinion in an 80 mm ring, at +600 rpm under +3 N·m. The ring turns at 31.4 "
        "rad/s and delivers 6 N·m, which is 188 W, and the force between the teeth is 150 N.",
    ],
    remark="The ring gains in torque exactly what it gives up in speed.",
    omega_ring=Number(OMEGA_RING, "rad/s", mistakes=OMEGA_RING_MISTAKES),
    tau_delivered=Number(TAU_DELIVERED, "N*m", mistakes=TAU_DELIVERED_MISTAKES),
    P_delivered=Number(P_DELIVERED, "W", mistakes=P_DELIVERED_MISTAKES),
    F_tooth=Number(F_TOOTH, "N", mistakes=F_TOOTH_MISTAKES),
)


def gearbox_inertia(made):
    power = made.pick({"n for n²": 1}, 2) * made.pick({"times for divide": -1}, 1)
    whole = made.pick({"ratios added": 3 + 4, "stage left out": 4}, 3 * 4)
    to_layshaft = made.pick(
        {"whole ratio for every body": whole, "middle body not reflected": 1}, 3
    )
    rotor = made.pick(
        {"both reflected": 0.002 / whole**power, "rotor counted twice": 2 * 0.002}, 0.002
    )
    layshaft = made.pick({"layshaft left out": 0}, 0.009)
    return rotor + layshaft / to_layshaft**power + 0.72 / whole**power


J_TWO_STAGES, J_TWO_STAGES_MISTAKES = slips(
    gearbox_inertia,
    {
        "n for n²": N_FOR_N2,
        "times for divide": "These shafts turn more slowly than the motor, so they should feel "
        "lighter.",
        "both reflected": ROTOR_VANISHED,
        "rotor counted twice": COUNTED_TWICE,
        "whole ratio for every body": "The layshaft counts for too little. Only one mesh lies "
        "between it and the motor.",
        "layshaft left out": "The layshaft spins too, and so holds kinetic energy.",
        "ratios added": "The second stage slows what the first has slowed already: ratios "
        "multiply.",
        "stage left out": "You brought the load as far as the layshaft. It has another mesh to "
        "cross.",
        "middle body not reflected": "You added the layshaft straight to the rotor, but the two "
        "turn at different speeds.",
    },
)

two_stages = Exercise(
    "05-two-stages",
    nudge=[
        "Let the motor turn at 1 rad/s. How fast does each of the three shafts turn, and how much "
        "kinetic energy does each hold?",
        "The layshaft is slowed by the first mesh, and the load by both. Add the three energies, "
        "and find the one inertia that would hold as much at the motor's speed.",
        "With stages of 2:1 and 5:1, the speeds have the sizes 1, 0.5 and 0.1 rad/s. Inertias of "
        "1, 8 and 300 kg·m², from the motor outwards, then feel like 6 kg·m² in all.",
    ],
    remark="The layshaft has an eightieth of the load's inertia, yet counts for a fifth as much.",
    J_two_stages=Number(J_TWO_STAGES, "kg*m**2", mistakes=J_TWO_STAGES_MISTAKES),
)


N_HANDLE = -270 / 60


def handle_stiffness(made):
    spring = made.pick({"mm for m": 45}, 45e3)
    size = made.pick(
        {"ratio upside down": 1 / abs(N_HANDLE), "load not reflected": 1}, abs(N_HANDLE)
    )
    return made.pick({"negative stiffness": -1}, 1) * spring / size ** made.pick({"n for n²": 1}, 2)


K_HANDLE, K_HANDLE_MISTAKES = slips(
    handle_stiffness,
    {
        "mm for m": "Your stiffness is in N/mm. A metre takes far more force.",
        "n for n²": "The lever scales the force and the travel, and stiffness is one over the "
        "other.",
        "ratio upside down": "This time your hand has the long arm, so the spring should feel "
        "softer.",
        "negative stiffness": "A negative stiffness would pull the handle on. The sign of n is "
        "squared away.",
        "load not reflected": "Your stiffness is the spring's own. Your hand feels it through the "
        "lever.",
    },
)


def handle_force(made):
    n = made.pick({"ratio upside down": 1 / N_HANDLE}, N_HANDLE)
    stiffness = 45e3 / abs(n) ** made.pick({"n for n²": 1}, 2)
    travel = made.pick({"mm for m": 20, "stiffness left out": 0}, 0.020)
    preloads = {
        "preload left out": 0,
        "constant load divided by n²": 120 / n**2,
        "effort not crossed": 120,
        "times for divide": -120 * n,
    }
    preload = made.pick({"preload's sign": -1}, 1) * made.pick(preloads, -120 / n)
    return made.pick({"lost sign": -1}, 1) * (stiffness * travel + preload)


F_HANDLE, F_HANDLE_MISTAKES = slips(
    handle_force,
    {
        "preload left out": "The spring pushes even when the lever is level, and you must hold "
        "that too.",
        "constant load divided by n²": "The 120 N does not depend on the motion, so it meets the "
        "ratio only once.",
        "preload's sign": "Your two terms work against each other. Lifting the handle squeezes "
        "further a spring that is squeezed already.",
        "lost sign": "Your sign is that of the handle's push on your hand. F₁ is your hand's force "
        "on the handle.",
        "mm for m": "A stiffness in N/m needs the travel in metres.",
        "effort not crossed": "The 120 N acts at the spring's end. It has to cross the lever to "
        "reach your hand.",
        "times for divide": "You multiplied the 120 N by the ratio. Your hand has the long arm, "
        "and so the smaller force.",
        "stiffness left out": "You hold only the preload. Lifting the handle squeezes the spring "
        "further.",
        "ratio upside down": "Your lever makes the spring harder to hold. Your hand has the long "
        "arm, and so the smaller force.",
        "n for n²": "The stiffness meets the ratio twice: the lever scales both the travel and the "
        "force.",
    },
)

handle = Exercise(
    "05-handle",
    nudge=[
        "When the handle rises, the spring's end falls. The spring's force has a part that grows "
        "with the motion and a constant part, and they cross by different rules.",
        "Find the signed n from the arms, and reflect the stiffness in N/m. For the constant part, "
        "ask what signed force would hold the spring's own end level, and divide that by n. Your "
        "hand supplies both parts.",
        "Try ℓ₁ = 200 mm, ℓ₂ = 100 mm and a spring of 8 N/mm that pushes up with 30 N. The handle "
        "feels 2000 N/m. It takes +15 N to hold it level, and +35 N at x₁ = +10 mm.",
    ],
    remark="One spring, two rules: n² for its stiffness and n for its preload.",
    k_handle=Number(K_HANDLE, "N/m", mistakes=K_HANDLE_MISTAKES),
    F_handle=Number(F_HANDLE, "N", mistakes=F_HANDLE_MISTAKES),
)


def at_load(of_motor, of_load, unit):
    """A coefficient as the load's shaft feels it, through n = -4."""

    def felt_at_load(made):
        size = made.pick({"divide for times": 1 / 4, "motor not reflected": 1}, 4)
        square = size ** made.pick({"n for n²": 1}, 2)
        own = made.pick({"both reflected": of_load * square, "load left out": 0}, of_load)
        return (own + of_motor * square) / made.pick({"wrong port": square}, 1)

    right, mistakes = slips(
        felt_at_load,
        {
            "wrong port": "You worked out the motor's view. The equation that you want is in θ₂.",
            "n for n²": N_FOR_N2,
            "divide for times": "The motor's parts move faster than the load, so from here they "
            "count for more.",
            "both reflected": "You reflected the load's own part too, but it is on this shaft "
            "already.",
            "motor not reflected": "Parts add only when they are on one shaft. Bring the motor's "
            "across first.",
            "load left out": "The load's share is missing. Its shaft has a part of its own.",
        },
    )
    return Number(right, unit, mistakes=mistakes)


def resting_angle(made):
    n = made.pick({"lost sign": 4}, -4)
    torque = 0.3 * made.pick(
        {"effort not crossed": 1, "n² for n": n**2, "divide for times": 1 / n}, n
    )
    of_motor = made.pick({"motor's spring left out": 0, "motor not reflected": 0.2}, 0.2 * n**2)
    return torque / (2.5 + of_motor)


THETA2_REST, THETA2_REST_MISTAKES = slips(
    resting_angle,
    {
        "lost sign": "The mesh is external. Which way does a positive motor torque turn the load?",
        "effort not crossed": "The stiffness is at port 2, but your torque is still at port 1.",
        "n² for n": "You give the motor's angle, as if the torque were multiplied by n². A torque "
        "meets the ratio once.",
        "divide for times": "The slow shaft of a reduction carries the larger torque.",
        "motor's spring left out": "The motor's spring winds up too, and takes a share of the "
        "torque.",
        "motor not reflected": "You added the two stiffnesses as they are. Bring the motor's to "
        "port 2 first.",
    },
)

load_side = Exercise(
    "05-load-side",
    nudge=[
        "Bring the motor's three parts to port 2, and its torque as well. At rest, only the "
        "springs resist.",
        "From port 1 to port 2, the motor's parts are multiplied by n², and the load's stay as "
        "they are. The torque meets the ratio only once, so the sign of n matters there.",
        "With n = −3, springs of 1 N·m/rad on the motor and 6 N·m/rad on the load make 15 N·m/rad "
        "at the load. A motor torque of +2 N·m arrives as −6 N·m, and the load rests at −0.4 rad.",
    ],
    remark="Divide your equation by n, put θ₂ = θ₁/n, and the motor's equation comes back.",
    J_at_load=at_load(0.005, 0.15, "kg*m**2"),
    b_at_load=at_load(0.003, 0.04, "N*m*s/rad"),
    k_at_load=at_load(0.2, 2.5, "N*m/rad"),
    theta2_rest=Number(THETA2_REST, "rad", mistakes=THETA2_REST_MISTAKES),
)


WHOLE_TEETH = "A wheel has a whole number of teeth."


def smallest_ratio(made):
    rotors = {
        "rotor left out": 0,
        "both reflected": 0,
        "rotor counted twice": 2 * 0.004,
        "rotor added to the limit": -0.004,
    }
    spare = 0.011 - made.pick(rotors, 0.004)
    square = made.pick({"both reflected": 0.22 + 0.004}, 0.22) / spare
    n = made.pick({"n for n²": square}, sqrt(square))
    return made.pick({"ratio upside down": 1 / n}, n)


LEAST_RATIO, LEAST_RATIO_MISTAKES = slips(
    smallest_ratio,
    {
        "n for n²": "You give the factor by which the inertia must shrink. That factor is not |n|.",
        "ratio upside down": "This would speed the load up, and make it feel heavier.",
        "rotor left out": "You gave the whole limit to the load. The rotor uses some of it.",
        "both reflected": MOTOR_REFLECTED,
        "rotor counted twice": COUNTED_TWICE,
        "rotor added to the limit": "You added the rotor to the limit. It uses some of the limit "
        "up, and leaves less for the load.",
    },
)

choose_wheel = Exercise(
    "05-choose-wheel",
    nudge=[
        "How much of the limit is left for the load, once the rotor has had its share? Try your "
        "number of teeth in the total afterwards.",
        "Set the load's reflected inertia equal to what is left, and solve for |n|. Turn that into "
        "teeth without rounding the ratio, and then ask which neighbouring whole number keeps "
        "within the limit.",
        "With a limit of 0.05, a rotor of 0.02 and a load of 0.3 kg·m², the least ratio is 3.16. A "
        "pinion of 14 teeth then asks for 44.3 teeth, and the smallest wheel that will do has 45.",
    ],
    remark="A limit decides which way to round; the nearest whole number may be on the wrong side.",
    least_ratio=Number(
        LEAST_RATIO,
        mistakes=[
            *LEAST_RATIO_MISTAKES,
            Mistake(
                "wheel's ratio for the limit",
                96 / 17,
                "This is the ratio of a real pair of gears. Give the ratio that meets the limit "
                "exactly, before any rounding to whole teeth.",
            ),
        ],
    ),
    wheel_teeth=Number(
        96,
        digits=6,
        mistakes=[
            Mistake(
                "rounded the wrong way",
                95,
                "Work out the total inertia with this wheel: it is just over the limit.",
            ),
            Mistake(
                "ratio rounded first",
                6 * 17,
                "This meets the limit, but a smaller wheel does too. The teeth must be a whole "
                "number; the ratio need not be.",
            ),
            Mistake("part of a tooth", 17 * LEAST_RATIO, WHOLE_TEETH),
            # Teeth are compared exactly, so the same slip to three figures needs its own entry.
            Mistake("part of a tooth, rounded", round(17 * LEAST_RATIO, 1), WHOLE_TEETH),
        ],
    ),
)

data_sheets = Exercise(
    "05-data-sheets",
    nudge=[
        "Work out the power on each side of each gearbox, in watts.",
        "Multiply each speed in rpm by 2π/60, and then each speed by its own torque. For every "
        "row, ask whether friction could explain the difference between the two powers.",
        "A gearbox that takes 2 N·m at 900 rpm receives 188 W. With its output at 20 rad/s, it "
        "could deliver 9 N·m, but never 10 N·m.",
    ],
    remark="Gears may trade speed for torque either way, and may waste power. They never make it.",
    impossible=Choice(
        "bc",
        "abcd",
        mistakes=[
            Mistake(
                "rpm for rad/s",
                "b",
                "That one is impossible, but so is another. Put every speed in rad/s first.",
            ),
            Mistake(
                "gears that gain power",
                "c",
                "That one is impossible, but you have let another put out more than it takes in. "
                "Torque may grow only as much as speed falls.",
            ),
            Mistake(
                "loss taken for impossible",
                "a",
                "Claim (a) puts out less power than it takes in. Real gears do: they get warm.",
            ),
            Mistake(
                "speed taken for power",
                "d",
                "Gears may raise the speed, as a bicycle's do, if the torque falls to match.",
            ),
        ],
    ),
)


def drum_radius(made):
    return made.pick({"diameter for radius": 160}, 80) / made.pick({"mm for m": 1}, 1000)


def belt_speed(made):
    n = made.pick({"ratio upside down": 1 / 12, "stage left out": 1, "n² for n": 12**2}, 12)
    return from_rpm(1400, made) / n * drum_radius(made)


V_BELT, V_BELT_MISTAKES = slips(
    belt_speed,
    {
        "rpm for rad/s": RPM_FOR_RAD,
        "diameter for radius": "In v = rω, r is the radius.",
        "mm for m": "The drum's size is still in millimetres. Use metres.",
        "lost 2π": "v = rω needs radians, and not turns.",
        "ratio upside down": "Behind a reduction, the drum turns more slowly than the motor.",
        "minutes for seconds": PER_MINUTE,
        "stage left out": "Your drum turns as fast as the motor. The gearbox lies between them.",
        "n² for n": "A speed meets the ratio only once.",
    },
)


def conveyor_inertia(made):
    square = made.pick({"n for n²": 12, "times for divide": 12**-2, "stage left out": 1}, 12**2)
    drums = made.pick({"drum left out": 0, "drums counted twice": 2 * 0.1}, 0.1)
    mass = made.pick({"mass left out": 0, "mass taken for a disc": 90 / 2}, 90)
    belt = mass * drum_radius(made) ** made.pick({"radius not squared": 1}, 2)
    rotor = made.pick({"both reflected": 0.0015 / square}, 0.0015)
    return rotor + (drums + belt) / square


J_CONVEYOR, J_CONVEYOR_MISTAKES = slips(
    conveyor_inertia,
    {
        "diameter for radius": "The parcels move as if they sat on the drum's rim, one radius from "
        "its axis.",
        "mm for m": "An inertia in kg·m² needs the radius in metres.",
        "n for n²": N_FOR_N2,
        "both reflected": ROTOR_VANISHED,
        "drum left out": "The drums spin too, and so hold kinetic energy.",
        "drums counted twice": "The inertia that you were given is for both drums together.",
        "mass left out": "The belt and its parcels do not spin, but they move, and so hold kinetic "
        "energy.",
        "mass taken for a disc": "Your belt counts for half. ½ m r² is for a solid disc, and all "
        "of this mass moves at the rim's speed.",
        "radius not squared": "Check the units: a mass times one length is not an inertia.",
        "times for divide": "The drums and the belt move more slowly than the motor, so they "
        "should feel lighter.",
        "stage left out": "You brought the belt as far as the drum's shaft. It has the gearbox to "
        "cross too, and so have the drums.",
    },
)

conveyor = Exercise(
    "05-conveyor",
    nudge=[
        "Find one ratio from the motor's angle to the belt's travel, in rad/m. It serves for both "
        "questions.",
        "The gearbox and the drum are in cascade, and a drum has n = 1/r, with r its radius in "
        "metres. The drums' inertia crosses the gearbox alone, the mass crosses both stages, and "
        "the rotor crosses none.",
        "With 5:1 and drums of diameter 200 mm, the ratio is 50 rad/m, so 600 rpm gives 1.26 m/s. "
        "A rotor of 0.01 kg·m², drums of 0.5 kg·m² and a mass of 75 kg then make 0.06 kg·m² at the "
        "motor.",
    ],
    remark="To the motor, those ninety kilograms are less than three of its own rotors.",
    v_belt=Number(V_BELT, "m/s", mistakes=V_BELT_MISTAKES),
    J_conveyor=Number(J_CONVEYOR, "kg*m**2", mistakes=J_CONVEYOR_MISTAKES),
)


def head_ratio(made):
    starts = made.pick({"pitch for lead": 1}, 2)
    lead = starts * made.pick({"mm for m": 5}, 0.005)
    belt = made.pick({"stage left out": 1, "belt upside down": 1 / 2}, 2)
    n = made.pick({"lost sign": -1}, 1) * belt * made.pick({"lost 2π": 1}, 2 * pi) / lead
    return made.pick({"ratio upside down": 1 / n}, n)


N_HEAD, N_HEAD_MISTAKES = slips(
    head_ratio,
    {
        "pitch for lead": "A screw with two starts advances two pitches in one turn.",
        "lost 2π": "You count turns. We need radians.",
        "mm for m": "Your lead is in millimetres. Put it in metres.",
        "ratio upside down": "You give travel over angle. n is port 1's motion over port 2's.",
        "stage left out": "You give the screw's own ratio. The belt makes the motor turn further "
        "still.",
        "belt upside down": "Your belt speeds the screw up. In a reduction, the motor turns "
        "further than the screw.",
        "lost sign": "An open belt keeps the direction, and positive turning raises the head.",
    },
)


def raising_torque(made):
    n = head_ratio(made)
    rotors = {
        "rotor left out": 0,
        "spinning parts left out": 0,
        "both reflected": 3e-4 / 2**2,
        "rotor counted twice": 2 * 3e-4,
    }
    screws = {"screw left out": 0, "spinning parts left out": 0, "n for n²": 4e-4 / 2}
    head = made.pick({"mass left out": 0}, 80 / n**2)
    inertia = made.pick(rotors, 3e-4) + made.pick(screws, 4e-4 / 2**2) + head
    g = made.pick({"weight left out": 0, "weight's sign lost": -9.81, "mass for weight": 1}, 9.81)
    return inertia * 4 * made.pick({"load's acceleration for motor's": 1}, n) + 80 * g / n


TAU_RAISE, TAU_RAISE_MISTAKES = slips(
    raising_torque,
    {
        "weight left out": "The weight is missing, or nearly so, as on a level slide. Here the "
        "motor carries it too, and a weight is divided by n only once.",
        "weight's sign lost": "In your sum, the weight helps to raise the head.",
        "rotor left out": "The rotor is missing. The motor has that to turn as well.",
        "both reflected": MOTOR_REFLECTED,
        "rotor counted twice": "Your inertia is too large. Did you bring the screw across the belt "
        "before you added it, and count the rotor only once?",
        "n for n²": "The screw's inertia crosses the belt, and so meets the belt's ratio twice.",
        "screw left out": "The screw spins too, and so holds kinetic energy.",
        "spinning parts left out": "Nothing spins in your sum. The rotor and the screw must speed "
        "up as well as the head.",
        "mass left out": "The head's mass must be accelerated, besides being held up.",
        "mass for weight": "The head's weight is a force, in newtons. You used the kilograms.",
        "load's acceleration for motor's": "The inertia has all but vanished from your sum. It "
        "goes with the motor's acceleration, in rad/s², not the head's.",
        "pitch for lead": "Your ratio is twice what it should be. A screw with two starts advances "
        "two pitches in one turn.",
        "lost 2π": "Your ratio is in turns a metre. A torque needs it in radians.",
    },
)

milling_head = Exercise(
    "05-milling-head",
    nudge=[
        "The lead is the pitch times the number of starts. Then you need three things at the "
        "motor: the inertia, the acceleration and the weight's torque.",
        "The screw's ratio is 2π over its lead, and the belt's multiplies it. The screw's inertia "
        "crosses only the belt, while the head's mass and weight cross both stages. The motor "
        "accelerates n times as fast as the head.",
        "A 3:1 belt and a single start of 4 mm give 4712 rad/m. For the torque, try a 3:1 belt and "
        "a whole ratio of 100 rad/m, with a rotor of 0.01 kg·m², a screw of 0.09 kg·m² and a head "
        "of 200 kg. The motor feels 0.04 kg·m², and raising that head at 2 m/s² takes 27.6 N·m.",
    ],
    remark="Now split your answer into its four shares, and see which is largest.",
    n_head=Number(N_HEAD, "rad/m", mistakes=N_HEAD_MISTAKES),
    tau_raise=Number(TAU_RAISE, "N*m", mistakes=TAU_RAISE_MISTAKES),
)


def speed(ratios, body, held):
    """The speed of `body` when that of `held` is 1."""
    return prod(ratios[:held]) / prod(ratios[:body])


def felt(made):
    def speed_of(ratios, body, held):
        speeds = {
            "wrong port": speed(ratios, body, 0),
            "ratio upside down": speed(ratios, held, body),
            "divide for times": speed(ratios, max(body, held), min(body, held)),
        }
        left_out = {
            "rotor left out": body < held,
            "far side left out": body > held,
            "held body left out": body == held,
        }
        is_missing = any(where for name, where in left_out.items() if name in made)
        return 0 if is_missing else made.pick(speeds, speed(ratios, body, held))

    def felt_by_hand(inertias, efforts, ratios, held):
        J = e0 = 0
        for body, (inertia, effort) in enumerate(zip(inertias, efforts, strict=True)):
            if v := speed_of(ratios, body, held):
                shares = {
                    "constant load divided by n²": v**2,
                    "lost sign": abs(v),
                    "times for divide": 1 / v,
                    "effort not crossed": 1,
                }
                J += inertia * made.pick({"n for n²": v}, v**2)
                e0 += effort * made.pick(shares, v)
        return J, made.pick({"load's effort for hand's": -e0}, e0)

    return felt_by_hand


FELT_BY_HAND, FELT_BY_HAND_MISTAKES = slips(
    felt,
    {
        "wrong port": "You work out what the motor feels. Your hand is on body `held`.",
        "ratio upside down": "A body that moves faster than your hand should count for more, not "
        "less.",
        "divide for times": "You divide on both sides of your hand. Towards the motor, each stage "
        "is crossed the other way.",
        "rotor left out": "The motor is off, but it is still in mesh. The bodies on its side move "
        "too.",
        "n for n²": N_FOR_N2,
        "constant load divided by n²": "A constant load does not depend on the motion, so it meets "
        "each ratio only once.",
        "lost sign": "Across a stage that reverses, a constant load pulls your hand the other way.",
        "times for divide": "Your efforts cross each stage the wrong way. Count the power: a load "
        "that moves more slowly than your hand takes less effort to hold.",
        "effort not crossed": "Efforts add only when they are on one body. Bring each to your hand "
        "first.",
        "far side left out": "The bodies beyond your hand are missing. They move with it too.",
        "held body left out": "The body in your hand is missing. It crosses no stage, but it still "
        "counts.",
        "load's effort for hand's": "Your effort has the opposite sign. `efforts[i]` is already "
        "what it takes to hold body `i`, so it needs no further minus.",
    },
)

any_chain = Exercise(
    "05-any-chain",
    nudge=[
        "Move your hand at unit speed, and find every body's speed, on both sides of it. Then "
        "count the kinetic energy, and the power that the constant loads take.",
        "It is easier to give body 0 a speed of 1, walk outwards dividing by each ratio, and then "
        "scale all the speeds so that body `held` has 1. Energy goes with the square of each "
        "speed, and power with the speed itself, sign included.",
        "`felt_by_hand([1, 5, 18], [1, 7, 9], [-2, 3], 1)` should return `(11, 8)`. The three "
        "speeds are −2, 1 and 1/3.",
    ],
    remark="Lesson 09 calls this column of speeds G, and finds the same two sums for any machine.",
    felt_by_hand=Function(
        FELT_BY_HAND,
        inputs=[
            ([0.01, 0.9], [0.2, 6.0], [-3.0], 1),
            ([0.004, 0.05, 30.0], [0.0, 1.5, 290.0], [-2.5, 40.0], 0),
            ([0.002, 0.03, 0.4, 9.0], [0.1, -0.8, 5.0, 12.0], [-4.0, 1.5, -2.5], 2),
        ],
        unseen=[
            ([0.3, 0.2, 1.1, 7.0, 55.0], [1.0, 0.0, -4.0, 9.0, 70.0], [0.5, -3.0, 2.2, -9.0], 1),
            ([0.0005, 0.002, 60.0], [0.03, -0.1, 590.0], [-1.6, 314.0], 2),
            ([0.07, 0.5, 2.0, 6.0], [-0.4, 2.0, 0.0, 25.0], [2.0, -0.8, -3.5], 3),
        ],
        returns=["J", "e0"],
        forbid=[reflect, cascade],
        mistakes=FELT_BY_HAND_MISTAKES,
    ),
)

n, na, nb, Jm, JL, tau = sp.symbols("n n_a n_b J_m J_L tau_m", positive=True)


def acceleration_of_load(made):
    gains = {"rotor left out": 0, "rotor not reflected": 1, "divide for times": n**-2}
    inertia = made.pick({"n for n²": n * JL}, JL) + Jm * made.pick(gains, n**2)
    torque = tau * made.pick(
        {"effort not crossed": 1, "wrong port": n**2, "torque divided": 1 / n}, n
    )
    return torque / inertia


LOAD_ACCELERATION, LOAD_ACCELERATION_MISTAKES = slips(
    acceleration_of_load,
    {
        "wrong port": "You give the motor's acceleration. The load's is smaller by the ratio.",
        "rotor left out": "Some of the torque speeds up the rotor.",
        "n for n²": N_FOR_N2,
        "effort not crossed": "The inertia is at port 2, but your torque is still at port 1.",
        "rotor not reflected": "You added the rotor straight to the load, but the two turn at "
        "different speeds.",
        "divide for times": "The rotor turns faster than the load, so from port 2 it counts for "
        "more, not less.",
        "torque divided": "You divided the torque by n. The slow shaft of a reduction carries the "
        "larger torque.",
    },
)


def hidden_inertia(made):
    square = made.pick({"optimum taken as midway": ((na + nb) / 2) ** 2}, na * nb)
    gain = made.pick({"n for n²": sp.sqrt(square)}, square)
    return made.pick({"lost sign": -Jm}, Jm) * made.pick({"ratio upside down": 1 / gain}, gain)


J_HIDDEN, J_HIDDEN_MISTAKES = slips(
    hidden_inertia,
    {
        "ratio upside down": "Large reductions suit a heavy load, yet yours gets lighter as they "
        "grow.",
        "n for n²": "One inertia is compared with another through two factors of a ratio, not one.",
        "optimum taken as midway": "The acceleration is not symmetric about its peak. Set the two "
        "values equal.",
        "lost sign": "An inertia cannot be negative. Cancel the difference of the ratios in the "
        "same order on both sides.",
    },
)

dead_heat = Exercise(
    "05-dead-heat",
    nudge=[
        "Write Newton's law at one port, with everything brought to it. Then set the results for "
        "the two ratios equal, and cancel the factor that is their difference.",
        "At port 2, the rotor's inertia has met the ratio twice, and the motor's torque once. For "
        "the second part, cross-multiply, and gather the terms with `JL` on one side.",
        "With `Jm` = 2, `JL` = 24 and `tau_m` = 10, the load accelerates at 0.625 rad/s² with "
        "n = 2, and again with n = 6. So those two ratios should make `J_hidden` give back that "
        "load.",
    ],
    remark="The best ratio lies between the two, at their geometric mean.",
    load_acceleration=Expression(
        LOAD_ACCELERATION,
        mistakes=LOAD_ACCELERATION_MISTAKES,
        also=[tau / (Jm + JL / n**2) / n],
    ),
    J_hidden=Expression(
        J_HIDDEN,
        mistakes=J_HIDDEN_MISTAKES,
        also=[Jm * (na * nb**2 - nb * na**2) / (nb - na)],
    ),
)
