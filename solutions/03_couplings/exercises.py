"""The exercises of lesson 03: right answers, known mistakes and hints."""

from math import pi, prod

import sympy as sp

from cogwork.checks import Exercise, Expression, Function, Mistake, Number
from cogwork.drives import cascade, reflect

theta = sp.symbols("theta", real=True)
l1, l2, m, r, Jw, ra, rb, g = sp.symbols("ell_1 ell_2 m r J_w r_a r_b g", positive=True)

OMEGA_PINION = 1400 * 2 * pi / 60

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
    n_ring=Number(
        63 / 18,
        mistakes=[
            Mistake(
                "external for internal mesh",
                -63 / 18,
                "The minus belongs to gears that touch between their centres. Here the contact "
                "is to the right of both.",
            ),
            Mistake(
                "ratio upside down",
                18 / 63,
                "n is the speed of port 1 over that of port 2. The gear with fewer teeth is the "
                "faster.",
            ),
        ],
    ),
    omega_ring=Number(
        OMEGA_PINION * 18 / 63,
        "rad/s",
        mistakes=[
            Mistake("rpm for rad/s", 1400 * 18 / 63, "This is in turns a minute. Convert it."),
            Mistake(
                "lost 2π",
                1400 / 60 * 18 / 63,
                "This is in turns a second, and each turn is 2π radians.",
            ),
            Mistake(
                "times for divide",
                OMEGA_PINION * 63 / 18,
                "Your ring outruns the pinion. Solve ω₁ = n ω₂ for ω₂.",
            ),
            Mistake(
                "external for internal mesh",
                -OMEGA_PINION * 18 / 63,
                "The size is right. The direction follows from the sign of n, with no further "
                "minus.",
            ),
        ],
    ),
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
    n_idler=Number(
        38 / 16,
        mistakes=[
            Mistake("lost sign", -38 / 16, "Count the meshes: each external one reverses."),
            Mistake(
                "ratio upside down",
                16 / 38,
                "n is the speed of port 1 over that of port 2, and the small gear is the faster.",
            ),
            Mistake(
                "ratios added",
                -31 / 16 - 38 / 31,
                "The second mesh scales a speed that the first has scaled already, so ratios in "
                "cascade multiply.",
            ),
            Mistake(
                "one stage upside down",
                31 / 16 * 31 / 38,
                "In the second mesh the idler is on the motor's side, so it is port 1 there.",
            ),
        ],
    ),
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
    n_rocker=Number(
        -25 / 40,
        mistakes=[
            Mistake(
                "lost sign",
                25 / 40,
                "Upwards is positive at both ports. What does one end do when the other rises?",
            ),
            Mistake(
                "ratio upside down",
                -40 / 25,
                "That is the pattern for gears, which share a rim speed. A lever's arms share "
                "an angle, so the longer arm moves further.",
            ),
        ],
    ),
    k_rocker=Number(
        30e3 * (40 / 25) ** 2,
        "N/m",
        mistakes=[
            Mistake(
                "n for n²",
                30e3 * 40 / 25,
                "The arms come in twice: the spring is squeezed further, and its force has the "
                "longer arm.",
            ),
            Mistake(
                "times for divide",
                30e3 * (25 / 40) ** 2,
                "The spring moves further than the rod does, so it must feel stiffer, not softer.",
            ),
            Mistake("mm for m", 30 * (40 / 25) ** 2, "This is in N/mm. The answer is in N/m."),
            Mistake(
                "negative stiffness",
                -30e3 * (40 / 25) ** 2,
                "A spring resists from either side of the pivot. The sign of n is squared too.",
            ),
        ],
    ),
)

TILTS = {theta: (-1.0, 1.0)}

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
        l1 / (l2 * sp.cos(theta) ** 3),
        ranges=TILTS,
        mistakes=[
            Mistake(
                "displacements for velocities",
                l1 / (l2 * sp.cos(theta)),
                "This is x₁/x₂. Power balance needs the ratio of the velocities, and the two "
                "agree only if the ratio is constant.",
            ),
            Mistake(
                "arc for height",
                l1 / (l2 * sp.cos(theta) ** 2),
                "Your rod is right, but your pin rises by ℓ₂θ. That is its arc, not its height.",
            ),
            Mistake(
                "small-angle ratio",
                l1 / l2,
                "This holds with the lever level. Differentiate the two exact heights.",
            ),
            Mistake(
                "ratio upside down",
                l2 * sp.cos(theta) ** 3 / l1,
                "n is the velocity of port 1, the rod, over that of port 2.",
            ),
        ],
        also=[l1 * (1 + sp.tan(theta) ** 2) / (l2 * sp.cos(theta)), l1 / l2 * sp.sec(theta) ** 3],
    ),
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
    tau2_belt=Number(
        6 * 225 / 90,
        "N*m",
        mistakes=[
            Mistake(
                "lost sign",
                -6 * 225 / 90,
                "This is either the delivered torque, or τ₂ for an open belt. Find the sign of "
                "n first, and then use τ₂ = −n τ₁.",
            ),
            Mistake(
                "ratio upside down",
                6 * 90 / 225,
                "The same belt pulls on both pulleys, so the larger one has the larger torque.",
            ),
            Mistake(
                "n² for n",
                6 * (225 / 90) ** 2,
                "An effort crosses the coupling once. The square is for inertia and its kin.",
            ),
        ],
    ),
    pull_belt=Number(
        6 / 0.045,
        "N",
        mistakes=[
            Mistake(
                "diameter for radius",
                6 / 0.090,
                "The belt's arm about the shaft is the pulley's radius. You were given diameters.",
            ),
            Mistake("mm for m", 6 / 45, "The torque is in N·m, so the radius must be in metres."),
            Mistake(
                "wrong port",
                6 / 0.1125,
                "You paired the torque on one pulley with the radius of the other.",
            ),
        ],
    ),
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
    J_axle=Expression(
        m * r**2 + 4 * Jw,
        mistakes=[
            Mistake(
                "wheels left out",
                m * r**2,
                "m covers the wheels' travel along the road, but they also spin.",
            ),
            Mistake(
                "n for n²",
                m * r + 4 * Jw,
                "Check the units: a mass times one length is not an inertia.",
            ),
            Mistake(
                "ratio upside down",
                m / r**2 + 4 * Jw,
                "For a wheel n is 1/r, not r. A larger wheel moves the cart further in a turn.",
            ),
            Mistake("wheels miscounted", m * r**2 + Jw, "Driven or not, every wheel has to spin."),
            Mistake(
                "driven wheels only",
                m * r**2 + 2 * Jw,
                "The road turns the wheels of the other axle, and the motor pays for that too.",
            ),
            Mistake(
                "half left in",
                m * r**2 / 2 + 4 * Jw,
                "½ m r² is the inertia of a solid disc. All of this mass moves at the rim's speed.",
            ),
        ],
    ),
    m_pushed=Expression(
        m + 4 * Jw / r**2,
        mistakes=[
            Mistake("wheels left out", m, "Your push has to spin the wheels up as well."),
            Mistake(
                "ratio upside down",
                m + 4 * Jw * r**2,
                "Check the units: what must be done to kg·m² to leave kilograms?",
            ),
            Mistake("n for n²", m + 4 * Jw / r, "Energy goes with speed squared, r included."),
            Mistake("wheels miscounted", m + Jw / r**2, "Driven or not, every wheel has to spin."),
        ],
        also=[(m * r**2 + 4 * Jw) / r**2],
    ),
)

BED_WEIGHT = 6.5 * 9.81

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
    n_bed=Number(
        2 * pi / 0.008,
        "rad/m",
        mistakes=[
            Mistake(
                "pitch for lead",
                2 * pi / 0.002,
                "The next crest belongs to another thread. In one turn the nut passes a crest "
                "of every start.",
            ),
            Mistake("lost 2π", 1 / 0.008, "This is turns per metre, and θ is in radians."),
            Mistake("mm for m", 2 * pi / 8, "This is per millimetre. Put the lead in metres."),
            Mistake(
                "ratio upside down",
                0.008 / (2 * pi),
                "This is travel per radian. n is port 1's motion over port 2's.",
            ),
        ],
    ),
    tau_bed=Number(
        BED_WEIGHT * 0.008 / (2 * pi),
        "N*m",
        mistakes=[
            Mistake(
                "lost sign",
                -BED_WEIGHT * 0.008 / (2 * pi),
                "F is the bed's force on the nut. It points down, against positive x.",
            ),
            Mistake(
                "mass for weight",
                6.5 * 0.008 / (2 * pi),
                "The nut carries a force, in newtons. You used the kilograms.",
            ),
            Mistake(
                "pitch for lead",
                BED_WEIGHT * 0.002 / (2 * pi),
                "One turn lifts the bed by the lead, and this screw has more than one start.",
            ),
            Mistake(
                "lost 2π",
                BED_WEIGHT * 0.008,
                "This is the work done in one turn. Torque is work per radian.",
            ),
        ],
    ),
)


def inertia_at_motor(inertias, ratios):
    return sum(J / prod(ratios[:i]) ** 2 for i, J in enumerate(inertias))


def dividing_by(divisor):
    """The right sum, but for what each body beyond the motor is divided by."""
    return lambda inertias, ratios: (
        inertias[0] + sum(J / divisor(ratios, i) for i, J in enumerate(inertias) if i)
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
        inertia_at_motor,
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
        mistakes=[
            Mistake(
                "stage left out",
                dividing_by(lambda ratios, i: ratios[i - 1] ** 2),
                "Each body crosses only its own stage. It must cross every stage between it and "
                "the motor.",
            ),
            Mistake(
                "whole ratio for every body",
                dividing_by(lambda ratios, i: prod(ratios) ** 2),
                "Only the last body is behind all the stages. One in the middle crosses fewer.",
            ),
            Mistake(
                "n for n²",
                dividing_by(lambda ratios, i: prod(ratios[:i])),
                "You divide by the ratio once. Energy goes with speed squared.",
            ),
            Mistake(
                "times for divide",
                dividing_by(lambda ratios, i: prod(ratios[:i]) ** -2),
                "You multiply by the squared ratio. A body that moves slowly counts for less.",
            ),
            Mistake(
                "rotor left out",
                lambda inertias, ratios: inertia_at_motor(inertias, ratios) - inertias[0],
                "The first inertia is the motor's own. It crosses no stage, but it still counts.",
            ),
        ],
    ),
)

N_GEARS, N_SCREW = -55 / 22, 2 * pi / 0.016
N_FEED = N_GEARS * N_SCREW


def feed_torque(n=N_FEED, rotor=2e-4, screw=5e-4 / N_GEARS**2, cut=400):
    """The motor's torque; `screw` is that body's inertia as the motor feels it."""
    return (rotor + screw + 350 / n**2) * n * 3 + cut / n


heavy_cut = Exercise(
    "03-heavy-cut",
    nudge=[
        "Work at the motor. Find the whole ratio with its sign, then the inertia felt there, the "
        "motor's acceleration, and the cutting force as felt there.",
        "The screw's inertia crosses the gears alone, and the table's mass crosses both stages. "
        "The motor accelerates n times as fast as the table, with n the whole ratio. The force "
        "that overcomes the cut crosses by that n only once.",
        "On the way you should find a whole ratio of about −982 rad/m, and an inertia at the motor "
        "of about 0.000643 kg·m².",
    ],
    remark="Over four fifths of this torque goes on acceleration, and the rest on cutting.",
    tau_feed=Number(
        feed_torque(),
        "N*m",
        mistakes=[
            Mistake(
                "lost sign",
                -feed_torque(),
                "The size is right. The belt kept the direction: do the gears?",
            ),
            Mistake(
                "whole ratio for every body",
                feed_torque(screw=5e-4 / N_FEED**2),
                "The screw's inertia has all but vanished from your sum. It turns with the "
                "second gear, so it crosses the gears and nothing else.",
            ),
            Mistake(
                "middle body not reflected",
                feed_torque(screw=5e-4),
                "You added the screw straight to the rotor, but the two turn at different speeds.",
            ),
            Mistake("rotor left out", feed_torque(rotor=0), "The motor must speed up its rotor."),
            Mistake(
                "spinning parts left out",
                feed_torque(rotor=0, screw=0),
                "This would drive the table and the cut. The rotor and the screw must be "
                "speeded up as well.",
            ),
            Mistake(
                "load's acceleration for motor's",
                (feed_torque() - 400 / N_FEED) / N_FEED + 400 / N_FEED,
                "This is about what the cut alone needs. The inertia at the motor goes "
                "with the motor's acceleration, in rad/s², not the table's.",
            ),
            Mistake(
                "constant load divided by n²",
                feed_torque(cut=400 / N_FEED),
                "The cutting force is missing from your sum, or nearly so. It reaches the "
                "motor divided by n, not by n².",
            ),
            Mistake(
                "constant load's sign",
                feed_torque(cut=-400),
                "Your cut helps the table along. It resists, so both terms have the same sign.",
            ),
            Mistake(
                "lost 2π",
                feed_torque(n=N_GEARS / 0.016),
                "The lead is the travel in one turn, and the ratio is in radians per metre.",
            ),
        ],
    ),
)

DRUMS = {ra: (2.0, 3.0), rb: (0.5, 1.5)}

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
        2 / (ra - rb),
        ranges=DRUMS,
        mistakes=[
            Mistake(
                "lost half",
                1 / (ra - rb),
                "You raised the load by all the rope taken in. The loop has two sides, and both "
                "must shorten.",
            ),
            Mistake(
                "radii added",
                2 / (ra + rb),
                "Only one drum takes rope in. The other pays it out.",
            ),
            Mistake(
                "ratio upside down",
                (ra - rb) / 2,
                "This is travel per radian. n is port 1's motion over port 2's.",
            ),
            Mistake(
                "lost sign",
                2 / (rb - ra),
                "With positive θ the large drum takes in more than the small one pays out.",
            ),
        ],
    ),
    tau_windlass=Expression(
        m * g * (ra - rb) / 2,
        ranges=DRUMS,
        mistakes=[
            Mistake(
                "lost sign",
                -m * g * (ra - rb) / 2,
                "The weight acts against positive x, so the force into port 2 is negative.",
            ),
            Mistake(
                "lost half",
                m * g * (ra - rb),
                "Two strands hold the pulley up, and they share the weight.",
            ),
            Mistake(
                "times for divide",
                2 * m * g / (ra - rb),
                "Check the units: a torque is a force times a length.",
            ),
        ],
        also=[m * g / 2 * ra - m * g / 2 * rb],
    ),
)
