"""The exercises of lesson 11: right answers, known mistakes and hints."""

import numpy as np
import sympy as sp

from cogwork import drives
from cogwork.checks import Array, Equation, Exercise, Function, Mistake, Number, slips

ws, wp, wr, wc = sp.symbols("omega_s omega_p omega_r omega_c", real=True)
Ns, Np, Nr = sp.symbols("N_s N_p N_r", positive=True)

N_LAY, N_IDLER, N_OUT = 56 / 16, 56 / 16 * 33 / 18, 56 / 16 * 45 / 18


def compound_ratio(made):
    size = made.pick({"layshaft taken for an idler": 45 / 16, "stage left out": -N_IDLER}, N_OUT)
    n = made.pick({"lost sign": size}, -size)
    return 1 / n if "ratio upside down" in made else n


N_TRAIN_RIGHT, N_TRAIN_SLIPS = slips(
    compound_ratio,
    {
        "lost sign": "Count the external meshes. Each one reverses.",
        "ratio upside down": "n is the motor's speed over the output's, and the motor is the "
        "faster.",
        "layshaft taken for an idler": "The layshaft is driven by 56 teeth and drives with 18. "
        "They do not cancel.",
        "stage left out": "Your ratio reaches only the idler. There is one more mesh.",
    },
)


def compound_inertia(made):
    others = {
        "whole ratio for every body": [N_OUT] * 3,
        "one stage for every body": [N_LAY, 33 / 18, 45 / 33],
    }
    ratios = np.array(made.pick(others, [N_LAY, N_IDLER, N_OUT]))
    shafts = [3e-3, made.pick({"idler left out": 0}, 2e-3), 0.04]
    return made.pick({"rotor left out": 0}, 2e-4) + sum(
        shafts / ratios ** made.pick({"n for n²": 1}, 2)
    )


J_TRAIN_RIGHT, J_TRAIN_SLIPS = slips(
    compound_inertia,
    {
        "n for n²": "Energy goes with speed squared.",
        "idler left out": "The idler does not change the ratio, but it spins, and so it holds "
        "energy.",
        "whole ratio for every body": "Each shaft crosses only the meshes between itself and the "
        "motor.",
        "one stage for every body": "You carried each shaft across one mesh. Carry it all the way "
        "to the motor.",
        "rotor left out": "The motor has to turn its own shaft as well.",
    },
)

compound = Exercise(
    "11-compound",
    nudge=[
        "Walk from the motor to the output, and write each shaft's speed as a fraction of the "
        "motor's. The same fractions, squared, weigh the inertias.",
        "Each external mesh multiplies the speed by −(driving teeth)/(driven teeth), and the two "
        "gears on the layshaft share one speed. Weigh each of the four inertias by its own "
        "shaft's fraction, squared, and add them up.",
        "Try a smaller train: 10 teeth drive 30 on a layshaft, whose 12 drive an output of 24. "
        "Its ratio is +6. With 1 kg·m² on each of its three shafts, the motor feels 1.139 kg·m².",
    ],
    remark="The idler's teeth cancel from the ratio, but not from the inertia.",
    n_train=Number(N_TRAIN_RIGHT, mistakes=N_TRAIN_SLIPS),
    J_train=Number(J_TRAIN_RIGHT, "kg*m**2", mistakes=J_TRAIN_SLIPS),
)

AXLE_MOVES = "This holds only while the planet's axle stands still. Take ω_c from every speed."

willis = Exercise(
    "11-willis",
    nudge=[
        "Seen from the carrier, a gear's speed is its own less ω_c. In a mesh, both gears pass "
        "the same number of teeth each second: what is left to decide is the sign.",
        "Seen from the carrier, the sun passes teeth at a rate that goes with N_s (ω_s − ω_c). "
        "Write the like for the planet and the ring, and ask of each mesh whether it reverses. "
        "The planet's term is then in both equations, so you can eliminate it.",
        "Take N_s = 20, N_p = 10 and N_r = 40. All three equations should hold for ω_s = 5, ω_p = "
        "−7, ω_r = −1 and ω_c = 1. They should also hold when all four speeds are equal.",
    ],
    remark="The planet has dropped out, as an idler should.",
    sun_mesh=Equation(
        sp.Eq(Ns * (ws - wc), -Np * (wp - wc)),
        mistakes=[
            Mistake("carrier's motion left out", sp.Eq(Ns * ws, -Np * wp), AXLE_MOVES),
            Mistake(
                "lost sign",
                sp.Eq(Ns * (ws - wc), Np * (wp - wc)),
                "Sun and planet mesh externally. Seen from the carrier, they turn opposite ways.",
            ),
            Mistake(
                "ratio upside down",
                sp.Eq(Np * (ws - wc), -Ns * (wp - wc)),
                "Teeth passed each second go with a gear's speed times its own number of teeth.",
            ),
            Mistake(
                "relative for absolute speed",
                sp.Eq(Ns * (ws - wc), -Np * wp),
                "ω_p is measured from the ground, like the others. It too must lose ω_c.",
            ),
        ],
        also=[sp.Eq((ws - wc) / (wp - wc), -Np / Ns), sp.Eq(Ns * ws + Np * wp, (Ns + Np) * wc)],
    ),
    ring_mesh=Equation(
        sp.Eq(Nr * (wr - wc), Np * (wp - wc)),
        mistakes=[
            Mistake("carrier's motion left out", sp.Eq(Nr * wr, Np * wp), AXLE_MOVES),
            Mistake(
                "external for internal mesh",
                sp.Eq(Nr * (wr - wc), -Np * (wp - wc)),
                "The planet runs inside the ring, and an internal mesh does not reverse.",
            ),
            Mistake(
                "ratio upside down",
                sp.Eq(Np * (wr - wc), Nr * (wp - wc)),
                "Seen from the carrier, the small planet must turn faster than the large ring.",
            ),
        ],
    ),
    willis=Equation(
        sp.Eq(Ns * (ws - wc), -Nr * (wr - wc)),
        mistakes=[
            Mistake("carrier's motion left out", sp.Eq(Ns * ws, -Nr * wr), AXLE_MOVES),
            Mistake(
                "lost sign",
                sp.Eq(Ns * (ws - wc), Nr * (wr - wc)),
                "From sun to ring there is one external mesh and one internal: one reversal.",
            ),
            Mistake(
                "ratio upside down",
                sp.Eq(Nr * (ws - wc), -Ns * (wr - wc)),
                "Each number of teeth stays with its own gear's speed.",
            ),
        ],
        also=[sp.Eq((ws - wc) / (wr - wc), -Nr / Ns), sp.Eq(wc, (Ns * ws + Nr * wr) / (Ns + Nr))],
    ),
)


def low_gear(made):
    teeth = np.array([69 / 21, 69 / 15]) ** made.pick({"sun and ring swapped": -1}, 1)
    stages = made.pick({"carrier's motion left out": 0}, 1) + teeth
    n = stages.sum() if "ratios added" in made else stages.prod()
    return 1 / n if "ratio upside down" in made else n


N_LOW_RIGHT, N_LOW_SLIPS = slips(
    low_gear,
    {
        "carrier's motion left out": "N_r/N_s is the size of the ratio with the carrier held. "
        "Here the ring is held.",
        "ratios added": "The second stage slows what the first has slowed already: ratios "
        "multiply.",
        "ratio upside down": "n is the motor's speed over the chuck's, and the motor is the "
        "faster.",
        "sun and ring swapped": "This holds the suns and drives the rings. Here the rings are "
        "held.",
    },
)

held = Exercise(
    "11-held",
    nudge=[
        "Put ω_r = 0 in Willis's equation and solve for ω_s/ω_c. The stages' ratios multiply. "
        "When the ring turns with the carrier, put ω_r = ω_c instead.",
        "Take one stage at a time, with its sun as input and its carrier as output. The first "
        "carrier's speed is the second sun's. In high gear only the second stage changes: find "
        "its new ratio, and multiply as before.",
        "A stage with a sun of 20 teeth and a held ring of 60 has ω_s/ω_c = +4. Two such stages "
        "in a row give +16.",
    ],
    remark="Two members joined lock the whole stage, which then turns as one piece.",
    n_low=Number(N_LOW_RIGHT, mistakes=N_LOW_SLIPS),
    n_high=Number(
        1 + 69 / 21,
        mistakes=[
            Mistake(
                "wrong stage locked",
                1 + 69 / 15,
                "The switch acts on the second stage. The first works as before.",
            ),
            Mistake(
                "stage left out",
                1,
                "That is the second stage alone. The first still has its ring held.",
            ),
        ],
    ),
)

SUN_RPM = (108 * 2000 - 78 * 1500) / 30
TAU_SUN, TAU_RING = -120 * 30 / 108, -120 * 78 / 108
INWARD = "Your sign is for what the shaft receives. The torque into the gears opposes it."
SWAPPED = "The planet pushes equally on sun and ring. Which of them has the longer lever arm?"
HALVED = "The planet shares out its force equally, but the sun and the ring differ in radius."


def sun_torque(made):
    shares = {
        "sun and ring swapped": 78 / 108,
        "torque halved": 1 / 2,
        "all power through one port": 2000 / SUN_RPM,
        "carrier's motion left out": 30 / 78,
    }
    return made.pick({"delivered for inward effort": 120}, -120) * made.pick(shares, 30 / 108)


TAU_SUN_RIGHT, TAU_SUN_SLIPS = slips(
    sun_torque,
    {
        "delivered for inward effort": INWARD,
        "sun and ring swapped": SWAPPED,
        "torque halved": HALVED,
        "all power through one port": "This sends all the engine's power to the sun, but the ring "
        "is turning too.",
        "carrier's motion left out": "N_s/N_r compares the sun with the ring. The torque you know "
        "is the carrier's.",
    },
)


def ring_torque(made):
    shares = {"sun and ring swapped": 30 / 108, "all power through one port": 2000 / 1500}
    return made.pick({"delivered for inward effort": 120}, -120) * made.pick(shares, 78 / 108)


TAU_RING_RIGHT, TAU_RING_SLIPS = slips(
    ring_torque,
    {
        "delivered for inward effort": INWARD,
        "sun and ring swapped": SWAPPED,
        "all power through one port": "This sends all the engine's power to the ring, but the sun "
        "is turning too.",
    },
)

split = Exercise(
    "11-split",
    nudge=[
        "The three powers add to zero in every motion that Willis allows. Try the motion with the "
        "ring still, then the one with the sun still. The real speeds matter only for the share.",
        "A still ring takes no power, so then τ_sun ω_s + τ_carrier ω_c = 0, and Willis gives "
        "ω_s/ω_c. Do the same with the sun still. For the share, the generator receives the power "
        "−τ_sun ω_s, at the sun's real speed.",
        "Your two torques and the engine's should add to zero. At the speeds given, the sun turns "
        "at +3300 rpm.",
    ],
    remark="The teeth fix how the torque divides. The speeds decide how the power does.",
    tau_sun=Number(TAU_SUN_RIGHT, "N*m", mistakes=TAU_SUN_SLIPS),
    tau_ring=Number(TAU_RING_RIGHT, "N*m", mistakes=TAU_RING_SLIPS),
    generator_share=Number(
        -TAU_SUN * SUN_RPM / (120 * 2000),
        mistakes=[
            Mistake(
                "torque taken for power",
                30 / 108,
                "This is the sun's share of the torque. Power needs its speed as well.",
            ),
            Mistake(
                "wrong port",
                -TAU_RING * 1500 / (120 * 2000),
                "This is what goes to the wheels. The generator is on the sun.",
            ),
        ],
    ),
)

harmonic = Exercise(
    "11-harmonic",
    nudge=[
        "Put ω_f = 0 in the mesh's equation. For the torque, gather that equation into one "
        "coefficient for each speed: the three torques are in the same proportion.",
        "Move every term of the mesh's equation to one side, and collect ω_w, ω_f and ω_r. Scale "
        "all three coefficients until the wave generator's equals the motor's torque. Which of "
        "the other two belongs to the member that the housing holds?",
        "Try splines of 50 and 52 teeth, with the flexspline held. The ratio is +26, and +1 N·m "
        "into the wave generator goes with +25 N·m into the flexspline and −26 N·m into the "
        "circular spline.",
    ],
    remark="The housing takes nearly as much torque as the load does. Bolt it down well.",
    n_harmonic=Number(
        81,
        mistakes=[
            Mistake(
                "wrong member held",
                -80,
                "This holds the circular spline. Here the flexspline is held.",
            ),
            Mistake(
                "wrong spline's teeth",
                80,
                "Close, but the output is now the circular spline. Whose teeth multiply ω_r?",
            ),
            Mistake("lost sign", -81, "Check the sign of N_r − N_f. Which spline has more teeth?"),
            Mistake("one tooth for two", 162, "The two splines differ by two teeth, not one."),
        ],
    ),
    tau_housing=Number(
        40,
        "N*m",
        mistakes=[
            Mistake(
                "delivered for inward effort",
                -40,
                "This is what the housing receives. The question asks what it applies.",
            ),
            Mistake(
                "motor's torque left out",
                40.5,
                "This balances the load alone. With the motor's, the three torques add to zero.",
            ),
            Mistake("wrong port", -40.5, "This is the load's torque, into the circular spline."),
            Mistake(
                "no power taken for no torque",
                0,
                "A held member takes no power because it has no speed. It still takes torque.",
            ),
        ],
    ),
)

ice = Exercise(
    "11-ice",
    nudge=[
        "Read the torques from the coefficients of the constraint. What does that say about the "
        "two wheels? A brake adds to the torque that its wheel can resist.",
        "The two wheels have equal coefficients, so their shafts always carry equal torques. Find "
        "the most that wheel a's shaft can carry, without the brake and then with it. How much of "
        "each shaft's torque reaches the road?",
        "Say that the ice takes only 10 N·m, and the brake drags with 100 N·m. Each shaft then "
        "carries 110 N·m, and the road receives 120 N·m in all.",
    ],
    remark="Braking the spinning wheel sends torque to the other. Traction control does just this.",
    tau_road=Number(
        80,
        "N*m",
        mistakes=[
            Mistake(
                "differential taken as locked",
                940,
                "This needs a solid axle. Can a differential give its wheels different torques?",
            ),
            Mistake("one wheel left out", 40, "The wheel on tarmac pushes too. How hard?"),
            Mistake(
                "larger grip for smaller",
                1800,
                "Equal torques, yes. But the wheel on ice spins long before it takes this much.",
            ),
        ],
    ),
    tau_road_braked=Number(
        330,
        "N*m",
        mistakes=[
            Mistake(
                "brake's torque taken as drive",
                580,
                "This is what the cage supplies. The brake's part never reaches the road.",
            ),
            Mistake("one wheel left out", 290, "The wheel on ice still pushes a little."),
            Mistake(
                "brake left out",
                80,
                "The braked wheel's shaft now carries more torque. What does the other carry?",
            ),
        ],
    ),
)


def train(rows, inertias, free):
    return np.array(rows, dtype=float), np.array(inertias), free


def planets(sun, planet, count):
    """A row for every mesh. The columns are sun, ring, carrier and then the planets."""
    ring, own = sun + 2 * planet, planet * np.eye(count)
    return [[sun, 0, -sun - planet, *p] for p in own] + [[0, ring, planet - ring, *-p] for p in own]


def train_reduction(made):
    def reduce_train(A, inertias, free):
        free = made.pick({"coordinates out of order": sorted(free)}, free)
        rest = [i for i in range(len(inertias)) if i not in free]
        G = np.zeros((len(inertias), len(free)))
        G[free] = np.eye(len(free))
        G[rest] = (
            made.pick({"lost sign": 1}, -1) * np.linalg.lstsq(A[:, rest], A[:, free], rcond=None)[0]
        )
        G = made.pick({"rows out of order": G[free + rest]}, G)
        M_y = made.pick({"inertia left out": G.T @ G}, G.T @ np.diag(inertias) @ G)
        return G, made.pick({"coupling left out": np.diag(np.diag(M_y))}, M_y)

    return reduce_train


REDUCE_TRAIN_RIGHT, REDUCE_TRAIN_SLIPS = slips(
    train_reduction,
    {
        "lost sign": "A G should be zero, and yours is not. Mind the sign when you move a term "
        "across.",
        "rows out of order": "You stacked the free shafts on top. Row i of G must belong to shaft "
        "i.",
        "coordinates out of order": "`free` need not be in rising order. Column j of G belongs to "
        "shaft `free[j]`.",
        "coupling left out": "A shaft that moves with two coordinates couples them. Keep the "
        "whole of GᵀMG.",
        "inertia left out": "This gives every shaft an inertia of 1. M belongs between Gᵀ and G.",
    },
)

reduction = Exercise(
    "11-reduce",
    nudge=[
        "Split the columns: A_free ẏ + A_rest q̇_rest = 0. Solve for q̇_rest, and put those rows "
        "of G at the places `rest`. The rows at the places `free` are an identity matrix.",
        "Let `rest` list the columns that are not in `free`, and start G as zeros, with a row for "
        "each shaft and a column for each coordinate. `A[:, rest]` picks out A_rest, and "
        "`np.linalg.lstsq` takes a whole matrix as its right-hand side. For M_y, `np.diag` makes "
        "M from the inertias.",
        "`reduce_train(np.array([[1.0, 2.0]]), np.array([3.0, 8.0]), [0])` should return G = "
        "[[1], [−0.5]] and M_y = [[5]]. With `[1]` for `free`, it should return G = [[−2], [1]] "
        "and M_y = [[20]].",
    ],
    remark="Those few lines reduce any train that has constant ratios.",
    reduce_train=Function(
        REDUCE_TRAIN_RIGHT,
        inputs=[
            train([[12, 48]], [0.5, 8.0], [0]),
            train([[-2, 1, 1]], [0.4, 1.1, 1.3], [1, 2]),
            train(planets(30, 24, 3), [0.2, 1.5, 0.9, 0.1, 0.1, 0.1], [2, 0]),
        ],
        unseen=[
            train([[17, 51, 0, 0], [0, 20, 44, 0], [0, 0, 15, -70]], [0.1, 0.7, 2.0, 9.0], [3]),
            train(planets(18, 27, 2), [0.3, 2.5, 1.2, 0.2, 0.2], [1, 2]),
            train([[2, 100, -102], [0, 0, 1]], [0.01, 3.0, 5.0], [1]),
        ],
        returns=["G", "M_y"],
        absolute=1e-9,
        forbid=[drives.Train],
        mistakes=REDUCE_TRAIN_SLIPS,
        also=[
            lambda A, inertias, free: [x.tolist() for x in REDUCE_TRAIN_RIGHT(A, inertias, free)]
        ],
    ),
)

CARRIER, PLANET = 20 / 90, -20 / 50  # speeds, for a sun speed of 1


def planetary_inertia(made):
    spins = {
        "spin left out": 0,
        "relative for absolute speed": PLANET - CARRIER,
        "planets fixed to the carrier": CARRIER,
        "carrier's motion left out": -20 / 25,
    }
    planet = made.pick(spins, PLANET)
    mass = made.pick({"orbit left out": 0}, 0.12)
    count = made.pick({"planets miscounted": 1}, 3)
    return 2e-5 + (9e-4 + count * mass * 0.045**2) * CARRIER**2 + count * 4.7e-5 * planet**2


J_AT_SUN, PLANET_MISTAKES = slips(
    planetary_inertia,
    {
        "orbit left out": "The planets spin, but their centres also travel round with the carrier.",
        "spin left out": "The planets' centres travel round, but each planet also spins.",
        "relative for absolute speed": "You used the planet's spin on its pin. Kinetic energy "
        "needs it from the ground.",
        "planets fixed to the carrier": "A planet does not turn at the carrier's speed. Find ω_p "
        "from one of its meshes.",
        "carrier's motion left out": "−N_s/N_p is the planet's speed only while its axle stands "
        "still.",
        "planets miscounted": "There are three planets.",
    },
)

planet_inertia = Exercise(
    "11-planet-inertia",
    nudge=[
        "Give the sun a speed of 1, and find ω_c and then ω_p. A planet's kinetic energy has two "
        "parts: its centre's motion, and its spin as seen from the ground.",
        "Willis's equation with ω_r = 0 gives ω_c, and the sun's mesh from Exercise 11.2 then "
        "gives ω_p. Add up ½ J ω² for the sun, the carrier and every planet, and ½ m v² for every "
        "planet's centre. The total is ½ `J_at_sun` ω_s².",
        "With the sun at 1 rad/s, you should find ω_c = 0.222 rad/s and ω_p = −0.4 rad/s. Each "
        "planet's centre then moves at 0.01 m/s.",
    ],
    remark="The planets make up nearly half of it, more by their orbit than by their spin.",
    J_at_sun=Number(J_AT_SUN, "kg*m**2", mistakes=PLANET_MISTAKES),
)


def stiffness(made):
    n = made.pick({"ratio upside down": -1 / 6, "spring not reflected": 1}, -6)
    twist = [1, made.pick({"lost sign": n}, -n)]
    K = 300 * np.outer(twist, twist)
    return np.diag(np.diag(K)) if "coupling left out" in made else K


K_Y_RIGHT, K_Y_SLIPS = slips(
    stiffness,
    {
        "lost sign": "With n negative, turning motor and load the same way winds the spring from "
        "both ends. Check the sign off the diagonal.",
        "ratio upside down": "The hub is on the fast side of the gearbox: it turns further than "
        "the load.",
        "spring not reflected": "The spring ends at the hub, and the hub's angle is not the "
        "load's.",
        "coupling left out": "This ties each body to the ground. The square of the twist has a "
        "cross term.",
    },
)


def ringing(made):
    load = 1.5 / made.pick({"load not reflected": 1, "n for n²": 6, "load left out": np.inf}, 6**2)
    far = load + (0 if "hub left out" in made and load else 0.004)
    others = {"motor held": 1 / far, "load held": 1 / 0.02, "inertias added": 1 / (0.02 + far)}
    omega = np.sqrt(300 * made.pick(others, 1 / 0.02 + 1 / far))
    return omega / made.pick({"hertz for rad/s": 2 * np.pi}, 1)


OMEGA_RINGING_RIGHT, OMEGA_RINGING_SLIPS = slips(
    ringing,
    {
        "motor held": "Your motor is clamped. Here both ends swing.",
        "inertias added": "Inertias add when they move together. In this mode they swing against "
        "each other.",
        "load not reflected": "The spring feels the load through the gearbox.",
        "n for n²": "Energy goes with speed squared.",
        "hub left out": "The hub swings with the load.",
        "load left out": "The gearbox is rigid, so the hub cannot swing without the load.",
        "load held": "Your load is clamped. Here both ends swing.",
        "hertz for rad/s": "Your frequency is in hertz.",
    },
)

elastic = Exercise(
    "11-elastic",
    nudge=[
        "Write the spring's twist with θ_m and θ_L, square it, and compare ½ k (twist)² with ½ yᵀ "
        "K_y y. For the frequency, reflect the load to the hub: two inertias and a spring remain.",
        "The hub's angle is n θ_L, and the twist is the motor's angle less the hub's. The cross "
        "term of its square is shared equally by the two entries off the diagonal. For the "
        "frequency, the spring's torque accelerates both ends, so ω² = k/J₁ + k/J₂.",
        "With k = 10 N·m/rad and n = +2, the matrix would be [[10, −20], [−20, 40]]. In the real "
        "train, the hub and the load together feel like 0.0457 kg·m² at the hub.",
    ],
    remark="On the fast side, a spring counts n² times over at the load.",
    K_y=Array(K_Y_RIGHT, "N*m/rad", mistakes=K_Y_SLIPS),
    omega_ringing=Number(OMEGA_RINGING_RIGHT, "rad/s", mistakes=OMEGA_RINGING_SLIPS),
)
