"""The exercises of lesson 03: right answers, known mistakes and hints."""

from math import pi, prod

import sympy as sp

from cogwork.checks import Exercise, Expression, Function, Mistake, Number, slips
from cogwork.drives import cascade, reflect

theta = sp.symbols("theta", real=True)
l1, l2, m, r, Jw, ra, rb, g = sp.symbols("ell_1 ell_2 m r J_w r_a r_b g", positive=True)


def ring_ratio(made):
    sign = made.pick({"external for internal mesh": -1}, 1)
    return sign * made.pick({"ratio upside down": 18 / 63}, 63 / 18)


N_RING, N_RING_MISTAKES = slips(
    ring_ratio,
    {
        "external for internal mesh": "The minus belongs to gears that touch between their "
        "centres. Here the contact is to the right of both.",
        "ratio upside down": "n is the speed of port 1 over that of port 2. The gear with fewer "
        "teeth is the faster.",
    },
)


def ring_speed(made):
    conversions = {"rpm for rad/s": 1, "lost 2π": 1 / 60, "minutes for seconds": 2 * pi}
    pinion = 1400 * made.pick(conversions, 2 * pi / 60)
    n = ring_ratio(made)
    return pinion / made.pick(
        {"times for divide": 1 / n, "wrong port": 1, "n² for n": n * abs(n)}, n
    )


OMEGA_RING, OMEGA_RING_MISTAKES = slips(
    ring_speed,
    {
        "rpm for rad/s": "Your speed is in turns a minute. Convert it.",
        "lost 2π": "Your speed is in turns a second, and each turn is 2π radians.",
        "times for divide": "Your ring outruns the pinion. Solve ω₁ = n ω₂ for ω₂.",
        "external for internal mesh": "The direction follows from the sign of n, with no further "
        "minus.",
        "minutes for seconds": "Your speed is in radians a minute. Convert the time as well.",
        "wrong port": "Your speed is the pinion's. It has yet to cross the mesh.",
        "n² for n": "A speed meets the ratio only once.",
    },
)

ring = Exercise(
    "03-ring",
    nudge=[
        "At the black dot, which way does each gear's rim move when its own angle grows? Set the "
        "two velocities equal. One turn is 2π radians.",
        "Each rim moves at its radius times its angular speed, and the teeth can stand in for the "
        "radii. Solve for ω₁/ω₂, which is n, and then use it on the pinion's speed in rad/s.",
        "A pinion of 20 teeth at 600 rpm, or 62.8 rad/s, turns a ring of 80 teeth at 15.7 rad/s. "
        "That is only the size: read the sign from the picture.",
    ],
    remark="The contact is on the same side of both centres, so the gears turn together.",
    n_ring=Number(N_RING, mistakes=N_RING_MISTAKES),
    omega_ring=Number(OMEGA_RING, "rad/s", mistakes=OMEGA_RING_MISTAKES),
)


def idler_ratio(made):
    first = made.pick({"first mesh left out": -1}, -31 / 16)
    second = made.pick({"one stage upside down": -31 / 38, "second mesh left out": -1}, -38 / 31)
    n = made.pick({"ratios added": first + second}, first * second)
    return made.pick({"lost sign": -1}, 1) * made.pick({"ratio upside down": 1 / n}, n)


N_IDLER, N_IDLER_MISTAKES = slips(
    idler_ratio,
    {
        "lost sign": "Count the meshes: each external one reverses.",
        "ratio upside down": "n is the speed of port 1 over that of port 2, and the small gear is "
        "the faster.",
        "ratios added": "The second mesh scales a speed that the first has scaled already, so "
        "ratios in cascade multiply.",
        "one stage upside down": "In the second mesh the idler is on the motor's side, so it is "
        "port 1 there.",
        "first mesh left out": "The first gear's teeth are not in your ratio. It runs all the way "
        "from the first gear to the last.",
        "second mesh left out": "The last gear's teeth are not in your ratio. It runs all the way "
        "from the first gear to the last.",
    },
)

idler = Exercise(
    "03-idler",
    nudge=[
        "There are two meshes in cascade. The idler is port 2 of the first and port 1 of the "
        "second.",
        "Write each mesh's ratio by itself. An external mesh has n = −N₂/N₁, where N₁ belongs to "
        "the gear nearer port 1. Then join the two as you did in exercise 1.9.",
        "Follow gears of 10, 20 and 50 teeth by hand. If the first turns at +10 rad/s, the idler "
        "turns at −5 rad/s. How fast does the last one turn, and which way?",
    ],
    remark="The idler's size cancels. It is there to change the direction, or to bridge a gap.",
    n_idler=Number(N_IDLER, mistakes=N_IDLER_MISTAKES),
)


def rocker_ratio(made):
    return made.pick({"lost sign": 1}, -1) * made.pick({"ratio upside down": 40 / 25}, 25 / 40)


N_ROCKER, N_ROCKER_MISTAKES = slips(
    rocker_ratio,
    {
        "lost sign": "Upwards is positive at both ports. What does one end do when the other "
        "rises?",
        "ratio upside down": "That is the pattern for gears, which share a rim speed. A lever's "
        "arms share an angle, so the longer arm moves further.",
    },
)


def rocker_stiffness(made):
    spring = made.pick({"mm for m": 30}, 30e3)
    n = made.pick({"times for divide": 40 / 25, "load not reflected": 1}, 25 / 40)
    return made.pick({"negative stiffness": -1}, 1) * spring / n ** made.pick({"n for n²": 1}, 2)


K_ROCKER, K_ROCKER_MISTAKES = slips(
    rocker_stiffness,
    {
        "n for n²": "The arms come in twice: the spring is squeezed further, and its force has the "
        "longer arm.",
        "times for divide": "The spring moves further than the rod does, so it must feel stiffer, "
        "not softer.",
        "mm for m": "Your stiffness is in N/mm. The answer is in N/m.",
        "negative stiffness": "A spring resists from either side of the pivot. The sign of n is "
        "squared too.",
        "load not reflected": "Your stiffness is the spring's own. The rod feels it through the "
        "lever.",
    },
)

rocker = Exercise(
    "03-rocker",
    nudge=[
        "Turn the right-hand lever through a small positive θ. How far does each port move, and "
        "which way? Then reflect the spring as in lesson 02.",
        "Each port moves by its arm times θ, with a minus if it goes down, and n is x₁/x₂. Put the "
        "stiffness in N/m before you reflect it.",
        "Try ℓ₁ = 10 mm, ℓ₂ = 30 mm and a spring of 2 N/mm. Moving the rod by 1 mm squeezes the "
        "spring by 3 mm, with 6 N, and takes 18 N at the rod. So the rod feels 18,000 N/m.",
    ],
    remark="With |n| below 1 the lever magnifies the motion, and the spring feels stiffer.",
    n_rocker=Number(N_ROCKER, mistakes=N_ROCKER_MISTAKES),
    k_rocker=Number(K_ROCKER, "N/m", mistakes=K_ROCKER_MISTAKES),
)

TILTS = {theta: (-1.0, 1.0)}


def exact_ratio(made):
    rod = l1 / sp.cos(theta) ** 2
    pin = l2 * made.pick(
        {"arc for height": 1, "position for derivative": sp.sin(theta)}, sp.cos(theta)
    )
    ratios = {
        "displacements for velocities": l1 / (l2 * sp.cos(theta)),
        "small-angle ratio": l1 / l2,
    }
    n = made.pick(ratios, rod / pin)
    return made.pick({"ratio upside down": 1 / n}, n)


N_EXACT, N_EXACT_MISTAKES = slips(
    exact_ratio,
    {
        "displacements for velocities": "You compare x₁ with x₂. Power balance needs the ratio of "
        "the velocities, and the two agree only if the ratio is constant.",
        "arc for height": "Your pin rises by ℓ₂θ. That is its arc, not its height.",
        "small-angle ratio": "Your ratio is a constant, as it is with the lever level. "
        "Differentiate the two exact heights.",
        "ratio upside down": "n is the velocity of port 1, the rod, over that of port 2.",
        "position for derivative": "You divide the rod's velocity by the pin's height. "
        "Differentiate both heights.",
    },
)

push_rod = Exercise(
    "03-push-rod",
    nudge=[
        "Each height is a side of a right-angled triangle. Which side keeps its length in each? "
        "Then n is dx₁/dθ over dx₂/dθ; `sp.diff` will differentiate for you.",
        "For the rod, ℓ₁ is the base of the triangle. For the pin, ℓ₂ is the hypotenuse. Write "
        "both heights, and differentiate each before you divide.",
        "With ℓ₁ = 2, ℓ₂ = 5 and θ = π/3, `x1_exact` should be about 3.46, and `n_exact` should be "
        "3.2.",
    ],
    remark="At θ = 0 this is ℓ₁/ℓ₂ again.",
    x1_exact=Expression(
        l1 * sp.tan(theta),
        ranges=TILTS,
        mistakes=[
            Mistake(
                "sine for tangent",
                l1 * sp.sin(theta),
                "That is a point fixed on the lever. The rod slides along it, and ℓ₁ is the "
                "base of the triangle, not its hypotenuse.",
            ),
            Mistake(
                "arc for height",
                l1 * theta,
                "This is the small-angle model. Use the triangle that the rod makes with the bar.",
            ),
        ],
    ),
    n_exact=Expression(
        N_EXACT,
        ranges=TILTS,
        mistakes=N_EXACT_MISTAKES,
        also=[l1 * (1 + sp.tan(theta) ** 2) / (l2 * sp.cos(theta)), l1 / l2 * sp.sec(theta) ** 3],
    ),
)


def belt_torque(made):
    size = made.pick({"ratio upside down": 90 / 225, "effort not crossed": 1}, 225 / 90)
    n = made.pick({"lost sign": 1}, -1) * size ** made.pick({"n² for n": 2}, 1)
    return -n * 6


TAU2_BELT, TAU2_BELT_MISTAKES = slips(
    belt_torque,
    {
        "lost sign": "Your sign is that of the delivered torque, or of τ₂ for an open belt. Find "
        "the sign of n first, and then use τ₂ = −n τ₁.",
        "ratio upside down": "The same belt pulls on both pulleys, so the larger one has the "
        "larger torque.",
        "n² for n": "An effort crosses the coupling once. The square is for inertia and its kin.",
        "effort not crossed": "Your torque has not met the ratio. Pulleys of different sizes carry "
        "different torques.",
    },
)


def belt_pull(made):
    diameter = made.pick({"wrong port": 225}, 90) / made.pick({"mm for m": 1}, 1000)
    radius = diameter / made.pick({"diameter for radius": 1}, 2)
    return made.pick({"times for divide": 6 * radius}, 6 / radius)


PULL_BELT, PULL_BELT_MISTAKES = slips(
    belt_pull,
    {
        "diameter for radius": "Your pull is half of what it should be. The whole difference in "
        "tension acts at the pulley's radius, and you were given diameters.",
        "mm for m": "The torque is in N·m, so the radius must be in metres.",
        "wrong port": "You paired the torque on one pulley with the radius of the other.",
        "times for divide": "You multiplied the torque by a length. A torque is a force times its "
        "arm, so solve that for the force.",
    },
)

crossed_belt = Exercise(
    "03-crossed-belt",
    nudge=[
        "Follow one strand in the picture to find the sign of n. For the tensions, balance the "
        "torques on pulley 1 alone.",
        "A strand runs from the top of one pulley to the bottom of the other, so those two points "
        "move together. With n in hand, use τ₂ = −n τ₁. The tensions act at pulley 1's radius, in "
        "metres.",
        "An open belt on diameters of 100 mm and 300 mm, with τ₁ = +2 N·m, has τ₂ = −6 N·m, and "
        "tensions that differ by 40 N. Which of these would crossing it change?",
    ],
    remark="The load turns backwards and is driven backwards, so it pushes back forwards.",
    tau2_belt=Number(TAU2_BELT, "N*m", mistakes=TAU2_BELT_MISTAKES),
    pull_belt=Number(PULL_BELT, "N", mistakes=PULL_BELT_MISTAKES),
)


def wheels(made):
    return Jw * made.pick(
        {"wheels left out": 0, "wheels miscounted": 1, "driven wheels only": 2}, 4
    )


def axle_inertia(made):
    mass = made.pick({"half left in": m / 2, "mass left out": 0}, m)
    arm = made.pick({"ratio upside down": 1 / r}, r)
    return mass * arm ** made.pick({"n for n²": 1}, 2) + wheels(made)


J_AXLE, J_AXLE_MISTAKES = slips(
    axle_inertia,
    {
        "wheels left out": "m covers the wheels' travel along the road, but they also spin.",
        "n for n²": "Check the units: a mass times one length is not an inertia.",
        "ratio upside down": "For a wheel n is 1/r, not r. A larger wheel moves the cart further "
        "in a turn.",
        "wheels miscounted": "Driven or not, every wheel has to spin.",
        "driven wheels only": "The road turns the wheels of the other axle, and the motor pays for "
        "that too.",
        "half left in": "½ m r² is the inertia of a solid disc. All of this mass moves at the "
        "rim's speed.",
        "mass left out": "The cart's mass is missing. The axle cannot turn without moving it.",
    },
)


def pushed_mass(made):
    arm = made.pick({"ratio upside down": 1 / r, "wheels not reflected": 1}, r)
    return made.pick({"mass left out": 0}, m) + wheels(made) / arm ** made.pick({"n for n²": 1}, 2)


M_PUSHED, M_PUSHED_MISTAKES = slips(
    pushed_mass,
    {
        "wheels left out": "Your push has to spin the wheels up as well.",
        "ratio upside down": "Check the units: what must be done to kg·m² to leave kilograms?",
        "n for n²": "Energy goes with speed squared, r included.",
        "wheels miscounted": "Driven or not, every wheel has to spin.",
        "driven wheels only": "You count two wheels. The road spins all of them, whichever are "
        "driven.",
        "mass left out": "The cart's own mass is missing. You push that along, besides spinning "
        "the wheels.",
        "wheels not reflected": "You add an inertia to a mass. Bring the wheels' inertia to the "
        "cart's motion first.",
    },
)

cart = Exercise(
    "03-cart",
    nudge=[
        "Write the whole kinetic energy: the cart moving along, plus four wheels spinning. Express "
        "it once with the axle's speed alone, and once with the cart's.",
        "Rolling ties the two speeds together: v = rω. Bring the energy to the form ½ (…) ω², and "
        "the bracket is the inertia. In the form ½ (…) v², it is the mass.",
        "With m = 10, r = 0.5 and `Jw` = 0.25, a cart at 2 m/s has its wheels at 4 rad/s, and "
        "holds 28 J in all. Both of your answers should give that energy.",
    ],
    remark="One energy, read in two units.",
    J_axle=Expression(J_AXLE, mistakes=J_AXLE_MISTAKES),
    m_pushed=Expression(
        M_PUSHED,
        mistakes=M_PUSHED_MISTAKES,
        also=[(m * r**2 + 4 * Jw) / r**2],
    ),
)


def bed_ratio(made):
    starts = made.pick({"pitch for lead": 1, "divided by the starts": 1 / 4}, 4)
    lead = starts * made.pick({"mm for m": 2}, 0.002)
    n = made.pick({"lost 2π": 1, "degrees for radians": 360}, 2 * pi) / lead
    return made.pick({"ratio upside down": 1 / n}, n)


N_BED, N_BED_MISTAKES = slips(
    bed_ratio,
    {
        "pitch for lead": "The next crest belongs to another thread. In one turn the nut passes a "
        "crest of every start.",
        "lost 2π": "You count turns, and θ is in radians.",
        "mm for m": "Your lead is in millimetres. Put it in metres.",
        "ratio upside down": "You give travel over angle. n is port 1's motion over port 2's.",
        "divided by the starts": "You divided the pitch by the number of starts. More starts carry "
        "the nut further in a turn.",
        "degrees for radians": "You count degrees, and θ is in radians.",
    },
)


def bed_torque(made):
    weight = 6.5 * made.pick({"mass for weight": 1}, 9.81)
    force = made.pick({"lost sign": weight}, -weight)
    n = bed_ratio(made)
    return -force / made.pick({"times for divide": 1 / n, "n² for n": n**2}, n)


TAU_BED, TAU_BED_MISTAKES = slips(
    bed_torque,
    {
        "lost sign": "F is the bed's force on the nut. It points down, against positive x.",
        "mass for weight": "The nut carries a force, in newtons. You used the kilograms.",
        "pitch for lead": "One turn lifts the bed by the lead, and this screw has more than one "
        "start.",
        "lost 2π": "You give the work done in one turn. Torque is work per radian.",
        "mm for m": "Your torque is in N·mm. Put the lead in metres.",
        "times for divide": "You multiplied the force by n. The screw turns far for a little "
        "travel, so its torque is small.",
        "n² for n": "A weight does not depend on the motion, so it meets the ratio only once.",
    },
)

printer_bed = Exercise(
    "03-printer-bed",
    nudge=[
        "How far does the nut travel in one turn? F is the force that the bed puts on the nut: "
        "which way does it point?",
        "The lead is the pitch times the number of starts, and n is the angle of one turn over "
        "that travel, in metres. Then use τ = −F/n, with F in newtons and with its sign.",
        "A screw with three starts and a pitch of 4 mm has a lead of 12 mm, and n = 524 rad/m. "
        "Holding 10 kg on it takes 0.187 N·m.",
    ],
    remark="The torque is positive, the lifting direction, though nothing moves.",
    n_bed=Number(N_BED, "rad/m", mistakes=N_BED_MISTAKES),
    tau_bed=Number(TAU_BED, "N*m", mistakes=TAU_BED_MISTAKES),
)


def chain_inertia(made):
    def inertia_at_motor(inertias, ratios):
        total = made.pick({"rotor left out": 0}, inertias[0])
        for i in range(1, made.pick({"last body left out": len(ratios)}, len(inertias))):
            crossed = {
                "stage left out": ratios[i - 1 : i],
                "whole ratio for every body": ratios,
                "one stage too few": ratios[: i - 1],
                "stages from the far end": ratios[-i:],
            }
            stages = made.pick(crossed, ratios[:i])
            n = made.pick({"ratios added": sum(stages) or 1}, prod(stages))
            square = made.pick({"n for n²": n, "n for n² @ size": abs(n)}, n**2)
            total += inertias[i] / made.pick({"times for divide": 1 / square}, square)
        return total

    return inertia_at_motor


INERTIA_AT_MOTOR, INERTIA_AT_MOTOR_MISTAKES = slips(
    chain_inertia,
    {
        "stage left out": "Each body crosses only its own stage. It must cross every stage between "
        "it and the motor.",
        "whole ratio for every body": "Only the last body is behind all the stages. One in the "
        "middle crosses fewer.",
        "n for n²": "You divide by the ratio once. Energy goes with speed squared.",
        "times for divide": "You multiply by the ratio. A body that moves slowly counts for less.",
        "rotor left out": "The first inertia is the motor's own. It crosses no stage, but it still "
        "counts.",
        "n for n² @ size": "You divide by the size of the ratio once. Energy goes with speed "
        "squared.",
        "ratios added": "You add the stages' ratios. Each stage slows what the last has slowed "
        "already, so they multiply.",
        "one stage too few": "Each body misses the stage just before it. Bring the ratio up to "
        "date before you add the body.",
        "stages from the far end": "Your bodies cross the last stages of the chain. A body crosses "
        "those between it and the motor.",
        "last body left out": "The last body is missing. `inertias` is one longer than `ratios`.",
    },
)

any_chain = Exercise(
    "03-any-chain",
    nudge=[
        "Walk out from the motor, keeping the ratio from the motor to the body that you have "
        "reached. Or start at the far end: reflect through one stage, add a body, and repeat.",
        "Keep two variables: a total that starts as the rotor's inertia, and a ratio that starts "
        "as 1. At each stage, bring the ratio up to date first, and then add the next body as the "
        "motor feels it.",
        "`inertia_at_motor([1, 8, 108], [-2, 3])` should return 6. The three bodies count for 1, 2 "
        "and 3.",
    ],
    remark="Every body counts by the square of its speed, relative to the motor's.",
    inertia_at_motor=Function(
        INERTIA_AT_MOTOR,
        inputs=[
            ([0.02, 0.9], [-3.0]),
            ([0.001, 0.03, 40.0], [-4.0, 12.5]),
            ([0.5, 0.2, 3.0, 70.0], [0.5, -6.0, 2.5]),
        ],
        unseen=[
            ([0.003, 0.05, 0.4, 9.0, 600.0], [2.5, -3.0, -1.5, 20.0]),
            ([0.0002, 0.0, 85.0], [-1.6, 314.0]),
            ([1.3, 0.7], [0.4]),
        ],
        unit="kg*m**2",
        forbid=[reflect, cascade],
        mistakes=INERTIA_AT_MOTOR_MISTAKES,
    ),
)


def feed_torque(made):
    gears = made.pick({"lost sign": 1}, -1) * made.pick({"ratio upside down": 22 / 55}, 55 / 22)
    n = gears * made.pick({"lost 2π": 1}, 2 * pi) / made.pick({"mm for m": 16}, 0.016)
    rotor = made.pick({"rotor left out": 0, "spinning parts left out": 0}, 2e-4)
    screws = {
        "whole ratio for every body": 5e-4 / n**2,
        "middle body not reflected": 5e-4,
        "spinning parts left out": 0,
        "n for n²": 5e-4 / abs(gears),
    }
    inertia = (
        rotor + made.pick(screws, 5e-4 / gears**2) + made.pick({"mass left out": 0}, 350 / n**2)
    )
    acceleration = 3 * made.pick({"load's acceleration for motor's": 1}, n)
    cuts = {"constant load divided by n²": 400 / n**2, "constant load's sign": -400 / n}
    return inertia * acceleration + made.pick(cuts, 400 / n)


TAU_FEED, TAU_FEED_MISTAKES = slips(
    feed_torque,
    {
        "lost sign": "The whole torque has the wrong sign. The belt kept the direction: do the "
        "gears?",
        "whole ratio for every body": "The screw's inertia has all but vanished from your sum. It "
        "turns with the second gear, so it crosses the gears and nothing else.",
        "middle body not reflected": "You added the screw straight to the rotor, but the two turn "
        "at different speeds.",
        "rotor left out": "The motor must speed up its rotor.",
        "spinning parts left out": "Nothing spins in your sum. The rotor and the screw must be "
        "speeded up as well as the table.",
        "load's acceleration for motor's": "The inertia has all but vanished from your sum. It "
        "goes with the motor's acceleration, in rad/s², not the table's.",
        "constant load divided by n²": "The cutting force is missing from your sum, or nearly so. "
        "It reaches the motor divided by n, not by n².",
        "constant load's sign": "Your cut helps the table along. It resists, so both terms have "
        "the same sign.",
        "lost 2π": "The lead is the travel in one turn, and the ratio is in radians per metre.",
        "ratio upside down": "Your gears speed the screw up. The gear with fewer teeth is the "
        "faster.",
        "mm for m": "The lead is still in millimetres. The ratio must be in radians per metre.",
        "n for n²": "The screw's inertia crosses the gears, and so meets their ratio twice.",
        "mass left out": "The table's mass is missing, or nearly so. It has to be accelerated too.",
    },
)

heavy_cut = Exercise(
    "03-heavy-cut",
    nudge=[
        "Work at the motor. Find the whole ratio with its sign, then the inertia felt there, the "
        "motor's acceleration, and the cutting force as felt there.",
        "The screw's inertia crosses the gears alone, and the table's mass crosses both stages. "
        "The motor accelerates n times as fast as the table, with n the whole ratio. The force "
        "that overcomes the cut crosses by that n only once.",
        "Try gears of n = −2 and a screw of 50 rad/m, with a rotor of 0.01 kg·m², a screw of 0.08 "
        "kg·m² and a table of 100 kg. The motor feels 0.04 kg·m². Giving that table +2 m/s² "
        "against a cut of 300 N takes −11 N·m.",
    ],
    remark="Over four fifths of this torque goes on acceleration, and the rest on cutting.",
    tau_feed=Number(TAU_FEED, "N*m", mistakes=TAU_FEED_MISTAKES),
)

DRUMS = {ra: (2.0, 3.0), rb: (0.5, 1.5)}


def rise_per_radian(made):
    taken_in = ra - made.pick({"radii added": -rb, "small drum left out": 0}, rb)
    return taken_in / made.pick({"lost half": 1, "doubled for halved": sp.S.Half}, 2)


def windlass_ratio(made):
    n = made.pick({"lost sign": -1}, 1) / rise_per_radian(made)
    return made.pick({"ratio upside down": 1 / n}, n)


N_WINDLASS, N_WINDLASS_MISTAKES = slips(
    windlass_ratio,
    {
        "lost half": "You raised the load by all the rope taken in. The loop has two sides, and "
        "both must shorten.",
        "radii added": "Only one drum takes rope in. The other pays it out.",
        "ratio upside down": "You give travel per radian. n is port 1's motion over port 2's.",
        "lost sign": "With positive θ the large drum takes in more than the small one pays out.",
        "small drum left out": "The small drum is missing. It pays rope out while the large one "
        "takes it in.",
        "doubled for halved": "Your load rises by twice the rope taken in. The two sides of the "
        "loop share that length.",
    },
)


def windlass_torque(made):
    weight = made.pick({"mass for weight": m}, m * g)
    force = made.pick({"lost sign": weight}, -weight)
    n = 1 / rise_per_radian(made)
    return -force / made.pick({"times for divide": 1 / n}, n)


TAU_WINDLASS, TAU_WINDLASS_MISTAKES = slips(
    windlass_torque,
    {
        "lost sign": "The weight acts against positive x, so the force into port 2 is negative.",
        "lost half": "Two strands hold the pulley up, and they share the weight.",
        "times for divide": "Check the units: a torque is a force times a length.",
        "mass for weight": "The rope carries a force, and you used the mass.",
        "radii added": "The two strands pull the shaft opposite ways round, so their torques do "
        "not add.",
        "small drum left out": "The small drum is missing. Its strand pulls on the shaft too.",
        "doubled for halved": "You doubled the weight. Two strands hold the pulley up, and they "
        "share it.",
    },
)

windlass = Exercise(
    "03-windlass",
    nudge=[
        "Turn the shaft through θ. By how much does the hanging loop of rope get shorter? How many "
        "strands share that shortening?",
        "Each drum moves a length of rope equal to its radius times θ, one taking in and the other "
        "paying out. Turn what is left into the rise x, and n is θ/x. Then use τ = −F/n, as for "
        "the drum.",
        "With radii of 0.3 m and 0.2 m, a turn of 1 rad shortens the loop by 0.1 m, and lifts the "
        "mass by 0.05 m. Holding a weight of 100 N takes +5 N·m.",
    ],
    remark="Make the drums nearly equal, and the ratio is as large as you please.",
    n_windlass=Expression(
        N_WINDLASS,
        ranges=DRUMS,
        mistakes=N_WINDLASS_MISTAKES,
    ),
    tau_windlass=Expression(
        TAU_WINDLASS,
        ranges=DRUMS,
        mistakes=TAU_WINDLASS_MISTAKES,
        also=[m * g / 2 * ra - m * g / 2 * rb],
    ),
)
