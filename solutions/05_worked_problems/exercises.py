"""The exercises of lesson 05: right answers, known mistakes and hints."""

from math import pi, prod, sqrt

import sympy as sp

from cogwork.checks import Choice, Exercise, Expression, Function, Mistake, Number
from cogwork.drives import cascade, reflect

RPM = 2 * pi / 60

N_FOR_N2 = "The ratio is in your answer only once. Energy goes with speed squared."
RPM_FOR_RAD = "The motor's speed is still in rpm. A turn is 2π radians, and a minute is 60 seconds."
COUNTED_TWICE = "The rotor is in your sum twice. Each body holds its kinetic energy once."
MOTOR_REFLECTED = "You reflected the rotor too, but it is on the motor's shaft already."
ROTOR_LEFT_OUT = "This is what lies beyond the motor. It has its own rotor to turn as well."
# Behind 12:1, a reflected rotor and a forgotten one agree to three figures.
ROTOR_VANISHED = (
    "The rotor has all but vanished from your sum. It is on the motor's shaft already, so add it "
    "as it is, without reflecting it."
)

N_RING, OMEGA_PINION = 126 / 36, 1450 * RPM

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
    omega_ring=Number(
        OMEGA_PINION / N_RING,
        "rad/s",
        mistakes=[
            Mistake("rpm for rad/s", 1450 / N_RING, RPM_FOR_RAD),
            Mistake(
                "lost 2π",
                1450 / 60 / N_RING,
                "This is in turns a second. How many radians make a turn?",
            ),
            Mistake(
                "times for divide",
                OMEGA_PINION * N_RING,
                "Your ring outruns its pinion. The rims share a speed, so the larger is slower.",
            ),
            Mistake(
                "external for internal mesh",
                -OMEGA_PINION / N_RING,
                "An external mesh reverses. Here both centres are on the same side of the contact.",
            ),
        ],
    ),
    tau_delivered=Number(
        2.4 * N_RING,
        "N*m",
        mistakes=[
            Mistake(
                "inward for delivered effort",
                -2.4 * N_RING,
                "This has the sign of τ₂, the load pushing back. The delivered torque is −τ₂, and "
                "it acts the way that the ring turns.",
            ),
            Mistake(
                "divide for times",
                2.4 / N_RING,
                "Your ring has less speed and less torque too. Where did the power go?",
            ),
            Mistake(
                "n² for n",
                2.4 * N_RING**2,
                "A torque crosses the mesh once. The square is for inertia, damping and stiffness.",
            ),
        ],
    ),
    P_delivered=Number(
        2.4 * OMEGA_PINION,
        "W",
        mistakes=[
            Mistake(
                "gears that gain power",
                2.4 * N_RING * OMEGA_PINION,
                "More power comes out than goes in. Pair each torque with its own shaft's speed.",
            ),
            Mistake(
                "gears that lose power",
                2.4 * OMEGA_PINION / N_RING,
                "This pairs the pinion's torque with the ring's speed. Ideal gears waste nothing.",
            ),
            Mistake("rpm for rad/s", 2.4 * 1450, "Torque times speed gives watts only in rad/s."),
        ],
    ),
    F_tooth=Number(
        2.4 / 0.018,
        "N",
        mistakes=[
            Mistake(
                "diameter for radius",
                2.4 / 0.036,
                "The force's lever arm runs from the centre to the rim. You were given diameters.",
            ),
            Mistake("mm for m", 2.4 / 18, "The torque is in N·m, so the arm must be in metres."),
            Mistake(
                "wrong port",
                2.4 / 0.063,
                "This pairs the pinion's torque with the ring's radius. Keep to one gear.",
            ),
        ],
    ),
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
    J_two_stages=Number(
        0.002 + 0.009 / 3**2 + 0.72 / 12**2,
        "kg*m**2",
        mistakes=[
            Mistake("n for n²", 0.002 + 0.009 / 3 + 0.72 / 12, N_FOR_N2),
            Mistake(
                "times for divide",
                0.002 + 0.009 * 3**2 + 0.72 * 12**2,
                "These shafts turn more slowly than the motor, so they should feel lighter.",
            ),
            Mistake("both reflected", 0.009 / 3**2 + (0.002 + 0.72) / 12**2, ROTOR_VANISHED),
            Mistake(
                "rotor counted twice",
                2 * 0.002 + 0.009 / 3**2 + 0.72 / 12**2,
                COUNTED_TWICE,
            ),
            Mistake(
                "whole ratio for every body",
                0.002 + (0.009 + 0.72) / 12**2,
                "The layshaft counts for too little. Only one mesh lies between it and the motor.",
            ),
            Mistake(
                "layshaft left out",
                0.002 + 0.72 / 12**2,
                "The layshaft spins too, and so holds kinetic energy.",
            ),
            Mistake(
                "ratios added",
                0.002 + 0.009 / 3**2 + 0.72 / 7**2,
                "The second stage slows what the first has slowed already: ratios multiply.",
            ),
            Mistake(
                "stage left out",
                0.002 + 0.009 / 3**2 + 0.72 / 4**2,
                "You brought the load as far as the layshaft. It has another mesh to cross.",
            ),
        ],
    ),
)

N_HANDLE = -270 / 60
K_HANDLE = 45e3 / N_HANDLE**2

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
    k_handle=Number(
        K_HANDLE,
        "N/m",
        mistakes=[
            Mistake("mm for m", K_HANDLE / 1000, "This is in N/mm. A metre takes far more force."),
            Mistake(
                "n for n²",
                45e3 / 4.5,
                "The lever scales the force and the travel, and stiffness is one over the other.",
            ),
            Mistake(
                "ratio upside down",
                45e3 * 4.5**2,
                "This time your hand has the long arm, so the spring should feel softer.",
            ),
            Mistake(
                "negative stiffness",
                -K_HANDLE,
                "A negative stiffness would pull the handle on. The sign of n is squared away.",
            ),
        ],
    ),
    F_handle=Number(
        K_HANDLE * 0.02 - 120 / N_HANDLE,
        "N",
        mistakes=[
            Mistake(
                "preload left out",
                K_HANDLE * 0.02,
                "The spring pushes even when the lever is level, and you must hold that too.",
            ),
            Mistake(
                "constant load divided by n²",
                K_HANDLE * 0.02 + 120 / N_HANDLE**2,
                "The 120 N does not depend on the motion, so it meets the ratio only once.",
            ),
            Mistake(
                "preload's sign",
                K_HANDLE * 0.02 + 120 / N_HANDLE,
                "Your two terms work against each other. Lifting the handle squeezes further a "
                "spring that is squeezed already.",
            ),
            Mistake(
                "lost sign",
                -K_HANDLE * 0.02 + 120 / N_HANDLE,
                "This is the handle's push on your hand. F₁ is your hand's force on the handle.",
            ),
            Mistake(
                "mm for m",
                K_HANDLE * 20 - 120 / N_HANDLE,
                "A stiffness in N/m needs the travel in metres.",
            ),
        ],
    ),
)


def at_load(of_motor, of_load, unit):
    """A coefficient as the load's shaft feels it, through n = -4."""
    return Number(
        of_load + of_motor * 4**2,
        unit,
        mistakes=[
            Mistake(
                "wrong port",
                of_motor + of_load / 4**2,
                "This is the motor's view. The equation that you want is in θ₂.",
            ),
            Mistake("n for n²", of_load + of_motor * 4, N_FOR_N2),
            Mistake(
                "divide for times",
                of_load + of_motor / 4**2,
                "The motor's parts move faster than the load, so from here they count for more.",
            ),
            Mistake(
                "both reflected",
                (of_load + of_motor) * 4**2,
                "You reflected the load's own part too, but it is on this shaft already.",
            ),
        ],
    )


K_AT_LOAD = 2.5 + 0.2 * 4**2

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
    theta2_rest=Number(
        -4 * 0.3 / K_AT_LOAD,
        "rad",
        mistakes=[
            Mistake(
                "lost sign",
                4 * 0.3 / K_AT_LOAD,
                "The mesh is external. Which way does a positive motor torque turn the load?",
            ),
            Mistake(
                "effort not crossed",
                0.3 / K_AT_LOAD,
                "The stiffness is at port 2, but your torque is still at port 1.",
            ),
            Mistake(
                "n² for n",
                16 * 0.3 / K_AT_LOAD,
                "This is the motor's angle, as if the torque were multiplied by n². A torque "
                "meets the ratio once.",
            ),
            Mistake(
                "divide for times",
                0.3 / -4 / K_AT_LOAD,
                "The slow shaft of a reduction carries the larger torque.",
            ),
            Mistake(
                "motor's spring left out",
                -4 * 0.3 / 2.5,
                "The motor's spring winds up too, and takes a share of the torque.",
            ),
        ],
    ),
)

LEAST_RATIO = sqrt(0.22 / (0.011 - 0.004))
WHOLE_TEETH = "A wheel has a whole number of teeth."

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
            Mistake(
                "n for n²",
                LEAST_RATIO**2,
                "This is the factor by which the inertia must shrink. That factor is not |n|.",
            ),
            Mistake(
                "ratio upside down",
                1 / LEAST_RATIO,
                "This would speed the load up, and make it feel heavier.",
            ),
            Mistake(
                "rotor left out",
                sqrt(0.22 / 0.011),
                "You gave the whole limit to the load. The rotor uses some of it.",
            ),
            Mistake("both reflected", sqrt((0.22 + 0.004) / 0.011), MOTOR_REFLECTED),
            Mistake("rotor counted twice", sqrt(0.22 / (0.011 - 2 * 0.004)), COUNTED_TWICE),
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
    v_belt=Number(
        1400 * RPM / 12 * 0.08,
        "m/s",
        mistakes=[
            Mistake("rpm for rad/s", 1400 / 12 * 0.08, RPM_FOR_RAD),
            Mistake("diameter for radius", 1400 * RPM / 12 * 0.16, "In v = rω, r is the radius."),
            Mistake("mm for m", 1400 * RPM / 12 * 80, "That is faster than sound. Use metres."),
            Mistake("lost 2π", 1400 / 60 / 12 * 0.08, "v = rω needs radians, and not turns."),
            Mistake(
                "ratio upside down",
                1400 * RPM * 12 * 0.08,
                "Behind a reduction, the drum turns more slowly than the motor.",
            ),
        ],
    ),
    J_conveyor=Number(
        0.0015 + (0.1 + 90 * 0.08**2) / 12**2,
        "kg*m**2",
        mistakes=[
            Mistake(
                "diameter for radius",
                0.0015 + (0.1 + 90 * 0.16**2) / 12**2,
                "The parcels move as if they sat on the drum's rim, one radius from its axis.",
            ),
            Mistake(
                "mm for m",
                0.0015 + (0.1 + 90 * 80**2) / 12**2,
                "An inertia in kg·m² needs the radius in metres.",
            ),
            Mistake("n for n²", 0.0015 + (0.1 + 90 * 0.08**2) / 12, N_FOR_N2),
            Mistake("both reflected", (0.0015 + 0.1 + 90 * 0.08**2) / 12**2, ROTOR_VANISHED),
            Mistake(
                "drum left out",
                0.0015 + 90 * 0.08**2 / 12**2,
                "The drums spin too, and so hold kinetic energy.",
            ),
            Mistake(
                "drums counted twice",
                0.0015 + (2 * 0.1 + 90 * 0.08**2) / 12**2,
                "The inertia that you were given is for both drums together.",
            ),
            Mistake(
                "mass left out",
                0.0015 + 0.1 / 12**2,
                "The belt and its parcels do not spin, but they move, and so hold kinetic energy.",
            ),
        ],
    ),
)


def per_metre(lead=0.010, belt=2, turn=2 * pi):
    """The motor's angle for a metre of the head's travel."""
    return belt * turn / lead


def raising_torque(n, spinning=3e-4 + 4e-4 / 2**2, weight=80 * 9.81):
    return (spinning + 80 / n**2) * n * 4 + weight / n


N_HEAD = per_metre()

milling_head = Exercise(
    "05-milling-head",
    nudge=[
        "The lead is the pitch times the number of starts. Then you need three things at the "
        "motor: the inertia, the acceleration and the weight's torque.",
        "The screw's ratio is 2π over its lead, and the belt's multiplies it. The screw's inertia "
        "crosses only the belt, while the head's mass and weight cross both stages. The motor "
        "accelerates n times as fast as the head.",
        "Test your ratio's formula on a 3:1 belt and a single start of 4 mm, which give 4712 "
        "rad/m. In the real machine, the inertia at the motor should come to about 0.000451 kg·m².",
    ],
    remark="Now split your answer into its four shares, and see which is largest.",
    n_head=Number(
        N_HEAD,
        "rad/m",
        mistakes=[
            Mistake(
                "pitch for lead",
                per_metre(lead=0.005),
                "A screw with two starts advances two pitches in one turn.",
            ),
            Mistake("lost 2π", per_metre(turn=1), "This is in turns a metre. We need radians."),
            Mistake("mm for m", per_metre(lead=10), "This is in radians a millimetre."),
            Mistake(
                "ratio upside down",
                1 / N_HEAD,
                "This is the travel for one radian. n is port 1's motion over port 2's.",
            ),
            Mistake(
                "stage left out",
                per_metre(belt=1),
                "This is the screw's own ratio. The belt makes the motor turn further still.",
            ),
        ],
    ),
    tau_raise=Number(
        raising_torque(N_HEAD),
        "N*m",
        mistakes=[
            Mistake(
                "weight left out",
                raising_torque(N_HEAD, weight=0),
                "This would do on a level slide. Here the motor carries the weight too, and a "
                "weight is divided by n only once.",
            ),
            Mistake(
                "weight's sign lost",
                raising_torque(N_HEAD, weight=-80 * 9.81),
                "In your sum, the weight helps to raise the head.",
            ),
            Mistake("rotor left out", raising_torque(N_HEAD, spinning=4e-4 / 4), ROTOR_LEFT_OUT),
            Mistake("both reflected", raising_torque(N_HEAD, spinning=7e-4 / 4), MOTOR_REFLECTED),
            Mistake(
                "rotor counted twice",
                raising_torque(N_HEAD, spinning=2 * 3e-4 + 4e-4 / 4),
                "Your inertia is too large. Did you bring the screw across the belt before you "
                "added it, and count the rotor only once?",
            ),
            Mistake(
                "n for n²",
                raising_torque(N_HEAD, spinning=3e-4 + 4e-4 / 2),
                "The screw's inertia crosses the belt, and so meets the belt's ratio twice.",
            ),
            Mistake(
                "screw left out",
                raising_torque(N_HEAD, spinning=3e-4),
                "The screw spins too, and so holds kinetic energy.",
            ),
            Mistake(
                "spinning parts left out",
                raising_torque(N_HEAD, spinning=0),
                "This is what the head alone needs. The rotor and the screw must speed up too.",
            ),
            Mistake(
                "mass left out",
                raising_torque(N_HEAD) - 80 * 4 / N_HEAD,
                "You carry the head's weight, but its mass must be accelerated as well.",
            ),
        ],
    ),
)


def speed(ratios, body, held):
    """The speed of `body` when that of `held` is 1."""
    return prod(ratios[:held]) / prod(ratios[:body])


def felt(speed=speed, of_inertia=lambda v: v**2, of_effort=lambda v: v):
    """What the hand feels, by the right rules or with one of them changed."""

    def felt_by_hand(inertias, efforts, ratios, held):
        speeds = [speed(ratios, body, held) for body in range(len(inertias))]
        return (
            sum(J * of_inertia(v) for J, v in zip(inertias, speeds, strict=True)),
            sum(e * of_effort(v) for e, v in zip(efforts, speeds, strict=True)),
        )

    return felt_by_hand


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
        felt(),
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
        mistakes=[
            Mistake(
                "wrong port",
                felt(speed=lambda ratios, body, held: speed(ratios, body, 0)),
                "This is what the motor feels. Your hand is on body `held`.",
            ),
            Mistake(
                "ratio upside down",
                felt(speed=lambda ratios, body, held: speed(ratios, held, body)),
                "A body that moves faster than your hand should count for more, not less.",
            ),
            Mistake(
                "divide for times",
                felt(speed=lambda ratios, *pair: speed(ratios, max(pair), min(pair))),
                "You divide on both sides of your hand. Towards the motor, each stage is crossed "
                "the other way.",
            ),
            Mistake(
                "rotor left out",
                felt(speed=lambda ratios, body, held: speed(ratios, body, held) * (body >= held)),
                "The motor is off, but it is still in mesh. The bodies on its side move too.",
            ),
            Mistake("n for n²", felt(of_inertia=lambda v: v), N_FOR_N2),
            Mistake(
                "constant load divided by n²",
                felt(of_effort=lambda v: v**2),
                "A constant load does not depend on the motion, so it meets each ratio only once.",
            ),
            Mistake(
                "lost sign",
                felt(of_effort=abs),
                "Across a stage that reverses, a constant load pulls your hand the other way.",
            ),
            Mistake(
                "times for divide",
                felt(of_effort=lambda v: 1 / v),
                "Your efforts cross each stage the wrong way. Count the power: a load that moves "
                "more slowly than your hand takes less effort to hold.",
            ),
            Mistake(
                "effort not crossed",
                felt(of_effort=lambda v: 1),
                "Efforts add only when they are on one body. Bring each to your hand first.",
            ),
        ],
    ),
)

n, na, nb, Jm, JL, tau = sp.symbols("n n_a n_b J_m J_L tau_m", positive=True)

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
        n * tau / (JL + n**2 * Jm),
        mistakes=[
            Mistake(
                "wrong port",
                tau / (Jm + JL / n**2),
                "This is the motor's acceleration. The load's is smaller by the ratio.",
            ),
            Mistake("rotor left out", n * tau / JL, "Some of the torque speeds up the rotor."),
            Mistake("n for n²", tau / (n * Jm + JL), N_FOR_N2),
            Mistake(
                "effort not crossed",
                tau / (JL + n**2 * Jm),
                "The inertia is at port 2, but your torque is still at port 1.",
            ),
        ],
        also=[tau / (Jm + JL / n**2) / n],
    ),
    J_hidden=Expression(
        Jm * na * nb,
        mistakes=[
            Mistake(
                "ratio upside down",
                Jm / (na * nb),
                "Large reductions suit a heavy load, yet yours gets lighter as they grow.",
            ),
            Mistake(
                "n for n²",
                Jm * sp.sqrt(na * nb),
                "One inertia is compared with another through two factors of a ratio, not one.",
            ),
            Mistake(
                "optimum taken as midway",
                Jm * ((na + nb) / 2) ** 2,
                "The acceleration is not symmetric about its peak. Set the two values equal.",
            ),
        ],
        also=[Jm * (na * nb**2 - nb * na**2) / (nb - na)],
    ),
)
