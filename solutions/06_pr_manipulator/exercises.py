"""The exercises of lesson 06: right answers, known mistakes and hints."""

import numpy as np
import sympy as sp

from cogwork.checks import Exercise, Expression, Function, Mistake, Number, slips

q1, q2, qd1, qd2 = sp.symbols("q_1 q_2 qdot_1 qdot_2", real=True)
qdd1, qdd2, alpha = sp.symbols("qddot_1 qddot_2 alpha", real=True)
m1, m2, l1, l2, a, b, g = sp.symbols("m_1 m_2 ell_1 ell_2 a b g", positive=True)
Ixx2, Iyy2, Izz2, Iyy1 = sp.symbols("I_xx2 I_yy2 I_zz2 I_yy1", positive=True)
sin, cos = sp.sin(q2), sp.cos(q2)


def column(*entries):
    return sp.Matrix(entries)


def symmetric(M11, M12, M22):
    return sp.Matrix([[M11, M12], [M12, M22]])


TURN = sp.Matrix([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])

frames = Exercise(
    "06-frames",
    nudge=[
        "Take X₂ in the picture. How much of it points up, along X₀, and how much to the right, "
        "along Z₀? That is the first column. Do the same for Y₂ and Z₂.",
        "The joint turns about Y, so Y₂ never moves. Each of the other two axes is one sine and "
        "one cosine, with signs from the picture. For the origin, ask which joint can move it.",
        "At q₂ = 0 your matrix should be the identity. At q₂ = 30°, Z₂ is (0.5, 0, 0.866) in "
        "frame 0, and X₂ must be at right angles to it.",
    ],
    remark="The minus sign is below the diagonal, because a turn about Y takes Z towards X.",
    R2=Expression(
        TURN,
        mistakes=[
            Mistake(
                "transposed transform",
                TURN.T,
                "This turns the other way, or has the axes in its rows. For a small positive q₂, "
                "Z₂ tips upwards: the third column must show that.",
            ),
            Mistake(
                "wrong axis",
                sp.Matrix([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]),
                "This is a turn about Z. Which of link 2's axes stays where it is?",
            ),
            Mistake(
                "lost sign",
                sp.Matrix([[cos, 0, sin], [0, 1, 0], [sin, 0, cos]]),
                "Your X₂ and Z₂ are not at right angles. As Z₂ tips up, which way does X₂ lean?",
            ),
        ],
        also=[sp.rot_ccw_axis2(q2), TURN.tolist()],
    ),
    o2=Expression(
        column(0, 0, q1),
        mistakes=[
            Mistake(
                "wrong axis",
                column(q1, 0, 0),
                "The first component is along X₀, which points up here. The rail is along Z₀.",
            ),
            Mistake(
                "mass centre for origin",
                column(0, 0, q1 - l1),
                "That is link 1's mass centre. Frame 2 has its origin on the revolute joint.",
            ),
        ],
    ),
)

NOT_MOVED = "This is measured from the joint. Frame 0 stays behind on the rail: add the origin."


def camera_position(made):
    turn = made.pick({"transposed transform": TURN.T, "rotation left out": sp.eye(3)}, TURN)
    origin = column(0, 0, made.pick({"origin left out": 0}, q1))
    return turn * column(a, b, 0) + made.pick({"origin rotated": turn * origin}, origin)


CAMERA_RIGHT, CAMERA_SLIPS = slips(
    camera_position,
    {
        "transposed transform": "Your camera leans forwards as q₂ grows. In the picture, X₂ leans "
        "back.",
        "origin left out": NOT_MOVED,
        "rotation left out": "The camera turns with link 2. Bring its components into frame 0 "
        "before adding.",
        "origin rotated": "You turned the origin too. It is in frame 0 already: turn first, and "
        "then add.",
    },
)

centres = Exercise(
    "06-centres",
    nudge=[
        "Write each point in its own link's frame first, where it is constant. Then turn it by "
        "that frame's rotation matrix, and add that frame's origin.",
        "Frame 1 is not turned, and its origin is on the revolute joint, as frame 2's is. For the "
        "camera, start at that joint, and go a along X₂ and b along Y₂: those axes are columns of "
        "`R2`.",
        "With q₁ = 2, q₂ = 90°, a = 0.3 and b = 0.1, the camera should be at (0, 0.1, 1.7).",
    ],
    remark="Neither mass centre depends on q₂. Remember that when the energies come.",
    c1=Expression(
        column(0, 0, q1 - l1),
        mistakes=[
            Mistake(
                "offset's sign",
                column(0, 0, q1 + l1),
                "This is ahead of the joint. The mass centre trails it, towards frame 0.",
            ),
            Mistake("origin left out", column(0, 0, -l1), NOT_MOVED),
        ],
    ),
    c2=Expression(
        column(0, 0, q1),
        mistakes=[
            Mistake("origin left out", column(0, 0, 0), NOT_MOVED),
            Mistake(
                "offset counted twice",
                column(0, 0, q1 + l1),
                "q₁ already reaches the joint. ℓ₁ only says where link 1's own mass is.",
            ),
        ],
    ),
    camera=Expression(CAMERA_RIGHT, mistakes=CAMERA_SLIPS),
)


def camera_velocity(made):
    turn = made.pick({"transposed transform": TURN.T, "rotation left out": sp.eye(3)}, TURN)
    swing = (turn * column(a, b, 0)).diff(q2) * made.pick({"chain rule missed": 1}, qd2)
    return swing + column(0, 0, made.pick({"parent's motion left out": 0}, qd1))


V_CAMERA_RIGHT, V_CAMERA_SLIPS = slips(
    camera_velocity,
    {
        "chain rule missed": "The angle depends on time, so each derivative by q₂ brings a factor "
        "q̇₂.",
        "rotation left out": "The swing is missing. The camera is off the joint's axis, so joint "
        "2 moves it too.",
        "parent's motion left out": "The slide is missing. The camera also rides along the rail.",
        "transposed transform": "At q₂ = 0 the camera is above the joint. Which way does a "
        "counter-clockwise turn move it?",
    },
)

velocities = Exercise(
    "06-velocities",
    nudge=[
        "Differentiate each position by the chain rule. For the angular velocity, ask which axis "
        "link 2 turns about, and how fast.",
        "As for the boom, a position's `.jacobian([q1, q2])` times the column of speeds is its "
        "velocity. For ω, curl your right hand with the arrow of q₂, and see where your thumb "
        "points.",
        "Take a = 0.5, q̇₁ = 3 and q̇₂ = 2. The camera's velocity should be (0, 0, 2) at q₂ = 0, "
        "and (−1, 0, 3) at q₂ = 90°.",
    ],
    remark="The camera feels both joints. The mass centres feel only the slide.",
    v1=Expression(
        column(0, 0, qd1),
        mistakes=[
            Mistake(
                "constant not differentiated",
                column(0, 0, qd1 - l1),
                "ℓ₁ is a constant length, so it has no rate of change.",
            ),
            Mistake(
                "carriage turned",
                column(-l1 * qd2, 0, qd1),
                "Link 1 does not turn. Joint 2 moves only what lies beyond it.",
            ),
        ],
    ),
    v2=Expression(
        column(0, 0, qd1),
        mistakes=[
            Mistake(
                "parent's motion left out",
                column(0, 0, 0),
                "That is its velocity relative to the carriage, which carries it along.",
            ),
            Mistake(
                "wrong frame",
                TURN.T * column(0, 0, qd1),
                "These are its components in frame 2. Give them in frame 0.",
            ),
        ],
    ),
    omega2=Expression(
        column(0, qd2, 0),
        mistakes=[
            Mistake(
                "wrong axis",
                column(0, 0, qd2),
                "Many books put every joint on a Z axis. This one is not: look at the picture.",
            ),
            Mistake(
                "lost sign",
                column(0, -qd2, 0),
                "Curl your right hand with the arrow of q₂. Your thumb points out of the page.",
            ),
            Mistake(
                "slide taken for a turn",
                column(0, qd2, qd1),
                "q̇₁ is in metres per second. Sliding adds no angular velocity.",
            ),
        ],
    ),
    v_camera=Expression(V_CAMERA_RIGHT, mistakes=V_CAMERA_SLIPS),
)

CARRIED = "The slide has to move link 2 as well as the carriage."


def moving_mass(made):
    return made.pick({"carried mass left out": m1, "carriage left out": m2}, m1 + m2)


def kinetic_energy(made):
    moments = {
        "rotation left out": 0,
        "wrong axis": Izz2,
        "X axis for Y": Ixx2,
        "every moment summed": Ixx2 + Iyy2 + Izz2,
    }
    moment = made.pick(moments, Iyy2) + made.pick({"carriage turned": Iyy1}, 0)
    twice = moving_mass(made) * qd1**2 + moment * qd2 ** made.pick({"speed not squared": 1}, 2)
    return twice if "lost half" in made else twice / 2


T_ARM_RIGHT, T_ARM_SLIPS = slips(
    kinetic_energy,
    {
        "carried mass left out": "Your T has no energy for the travel of m₂. Link 2's mass centre "
        "rides along the rail too.",
        "rotation left out": "Your T has no term in q̇₂. A body that spins about its mass centre "
        "has energy, even if that centre is still.",
        "wrong axis": "Multiply out ωᵀIω. Which moment meets the one component of ω that is not "
        "zero?",
        "every moment summed": "Each moment is multiplied by the square of the spin about its own "
        "axis only.",
        "carriage turned": "Link 1 only slides, so its inertia tensor stores no energy.",
        "lost half": "Both of your terms are twice too large. Each energy has a factor ½.",
        "carriage left out": "Your T has no energy for the travel of m₁. The carriage moves too.",
        "X axis for Y": "Your moment is the one about X. Which axis does link 2 turn about?",
        "speed not squared": "Your T is linear in q̇₂. In ωᵀIω the spin comes in twice.",
    },
)


def balanced_mass_matrix(made):
    M = sp.diag(moving_mass(made), made.pick({"wrong axis": Izz2}, Iyy2))
    return M * made.pick({"half left in": sp.S.Half, "half undone twice": 2}, 1)


M_ARM_RIGHT, M_ARM_SLIPS = slips(
    balanced_mass_matrix,
    {
        "half left in": "The ½ is part of the formula ½ q̇ᵀMq̇, and not part of M.",
        "carried mass left out": CARRIED,
        "wrong axis": "M₂₂ holds the moment about Z. Which axis does link 2 turn about?",
        "half undone twice": "Your M is twice too large. Differentiating twice already removes "
        "the ½ of T.",
    },
)

kinetic = Exercise(
    "06-kinetic",
    nudge=[
        "There are four terms: a translation and a rotation for each link. One is zero. Then "
        "differentiate T twice by the velocities.",
        "Put the last exercise's velocities into ½ m vᵀv + ½ ωᵀIω, one link at a time. With a "
        "diagonal I, each moment meets only the square of the spin about its own axis.",
        "Take m₁ = 3, m₂ = 1, all six moments equal to 0.5, and q̇ = (2, 4). Both your T and ½ "
        "q̇ᵀMq̇ should come to 12 J.",
    ],
    remark="Diagonal and constant: this arm is two separate machines.",
    T_arm=Expression(T_ARM_RIGHT, mistakes=T_ARM_SLIPS),
    M_arm=Expression(M_ARM_RIGHT, mistakes=M_ARM_SLIPS),
)

WRONG_PART = "Try α = 0. On a level rail, sliding must not change any height."


def rise(made):
    """The potential energy that a unit of mass gains in a unit of travel along the rail."""
    slope = made.pick({"cosine for sine": sp.cos(alpha)}, sp.sin(alpha))
    return made.pick({"sign of gravity": -g, "gravity left out": 0}, g) * slope


def potential_energy(made):
    centre = made.pick({"offset dropped": q1, "offset's sign": q1 + l1}, q1 - l1)
    return (m1 * centre + made.pick({"carried mass left out": 0}, m2) * q1) * rise(made)


U_RAMP_RIGHT, U_RAMP_SLIPS = slips(
    potential_energy,
    {
        "sign of gravity": "Sliding uphill must raise the potential energy.",
        "cosine for sine": WRONG_PART,
        "offset dropped": "U is to be zero for a mass at frame 0's origin, and link 1's mass "
        "centre is not at the joint.",
        "carried mass left out": CARRIED,
        "offset's sign": "Your link 1 has its mass centre ahead of the joint. It trails it.",
    },
)


def holding_efforts(made):
    return column(moving_mass(made) * rise(made), 0)


TAU_G_RAMP_RIGHT, TAU_G_RAMP_SLIPS = slips(
    holding_efforts,
    {
        "sign of gravity": "Your sign is that of gravity's own pull. τ_g is what the joints "
        "supply to hold against it.",
        "carried mass left out": CARRIED,
        "cosine for sine": WRONG_PART,
    },
)

potential = Exercise(
    "06-potential",
    nudge=[
        "A point's height is the dot product of its position with the upward unit vector. Add "
        "mass × g × height over the links, and differentiate by each coordinate.",
        "In frame 0 the mass centres are still at your `c1` and `c2`, since that frame tilts with "
        "the rail. Dot each with (cos α, 0, sin α). Which coordinates are left in U?",
        "With m₁ = 3, m₂ = 1, ℓ₁ = 0.5, q₁ = 2, g = 10 and α = 30°, U should be 32.5 J. At α = 0 "
        "it should vanish.",
    ],
    remark="ℓ₁ is in U, but only in a constant, which the derivative removes.",
    U_ramp=Expression(U_RAMP_RIGHT, mistakes=U_RAMP_SLIPS),
    tau_g_ramp=Expression(TAU_G_RAMP_RIGHT, mistakes=TAU_G_RAMP_SLIPS),
)


def slopes_and_speeds(rng):
    size = int(rng.integers(2, 5))
    half = rng.uniform(-1, 1, (size, size, size))
    return (half + half.transpose(1, 0, 2)).round(2), rng.uniform(-2, 2, size).round(2)


def velocity_terms(made):
    first = made.pick({"indices out of order": 0.5}, 1)
    weights = {"lost half": 1, "∂T/∂q left out": 0, "lost sign": -0.5, "indices out of order": 0}
    second = made.pick(weights, 0.5)

    def V(dM, qd):
        bracket = first * np.asarray(dM) - second * np.einsum("jki->ijk", dM)
        pairs = np.diag(np.square(qd)) if "Coriolis terms left out" in made else np.outer(qd, qd)
        terms = bracket * pairs
        return terms[:, -1, -1] if "= for +=" in made else terms.sum(axis=(1, 2))

    return V


VELOCITY_EFFORTS_RIGHT, VELOCITY_EFFORTS_SLIPS = slips(
    velocity_terms,
    {
        "lost half": "The second derivative comes from ∂T/∂q, and keeps the ½ of T.",
        "∂T/∂q left out": "You have only the first derivative, from Ṁq̇. Lagrange's equation also "
        "takes away ∂T/∂q.",
        "lost sign": "∂T/∂q is taken away in Lagrange's equation, and you add it.",
        "indices out of order": "Your two derivatives give the same sum. The index that you "
        "differentiate by comes last: k in the first, and i in the second.",
        "Coriolis terms left out": "You have only the squared speeds. The sum takes every pair j, "
        "k.",
        "= for +=": "Only the last term of each sum survives. Add to V[i] instead of replacing it.",
    },
)

coriolis = Exercise(
    "06-velocity-terms",
    nudge=[
        "Use three nested loops, over i, j and k, and add to V[i]. In each derivative, the last "
        "index of dM is the coordinate that you differentiate by.",
        "Start from `np.zeros(len(qd))`. The first derivative in the bracket is `dM[i, j, k]`. "
        "The second is of the entry (j, k), by coordinate i: in what order do its indices go?",
        "For the boom, set `dM = np.zeros((2, 2, 2))` and `dM[1, 1, 0] = 4`. Then "
        "`velocity_efforts(dM, np.array([1, 3]))` should return (−18, 12).",
    ],
    remark="M alone decides V: there is no new physics in it.",
    velocity_efforts=Function(
        VELOCITY_EFFORTS_RIGHT,
        inputs=slopes_and_speeds,
        mistakes=VELOCITY_EFFORTS_SLIPS,
        also=[lambda dM, qd: list(dM @ qd @ qd - qd @ (qd @ dM) / 2)],
    ),
)


def ramp_efforts(made):
    return column(
        made.pick({"carried mass left out": m1}, m1 + m2) * qdd1 + (m1 + m2) * rise(made),
        Iyy2 * qdd2,
    )


TAU_RAMP_RIGHT, TAU_RAMP_SLIPS = slips(
    ramp_efforts,
    {
        "sign of gravity": "Try q̈ = 0. To stay still on an uphill rail, the slide must push "
        "forwards.",
        "gravity left out": "Gravity is missing, as on a level rail. Keep the tilt α.",
        "carried mass left out": CARRIED,
        "cosine for sine": WRONG_PART,
    },
)


def slide_force(made):
    angle = made.pick({"degrees for radians": 20}, np.radians(20))
    slope = made.pick({"cosine for sine": np.cos}, np.sin)(angle)
    gravity = made.pick({"gravity left out": 0, "sign of gravity": -9.81}, 9.81)
    rates = {
        "acceleration's sign lost": 1.5,
        "coefficient for acceleration": -0.75,
        "speed for acceleration": 0.25,
    }
    return made.pick({"carried mass left out": 4}, 6) * (made.pick(rates, -1.5) + gravity * slope)


FORCE_SLIDE_RIGHT, FORCE_SLIDE_SLIPS = slips(
    slide_force,
    {
        "degrees for radians": "Python's sine takes radians, and you gave it degrees.",
        "acceleration's sign lost": "The carriage is slowing down at this moment, so q̈₁ is "
        "negative.",
        "gravity left out": "The slide also holds the arm on the slope.",
        "carried mass left out": CARRIED,
        "cosine for sine": WRONG_PART,
        "sign of gravity": "Your gravity helps the arm uphill. The slide must push against it.",
        "coefficient for acceleration": "Your q̈₁ is half its true size. Differentiating t² twice "
        "gives 2.",
        "speed for acceleration": "You have the carriage's speed where its acceleration belongs.",
    },
)

motion = Exercise(
    "06-equations",
    nudge=[
        "Multiply M by the column of accelerations, and add V and τ_g. For the numbers, "
        "differentiate the planned motion twice, and give the sine its angle in radians.",
        "You have M from step 4 and τ_g from step 5. For V, ask whether any entry of M changes "
        "with q. Then put t = 0.5 into the two accelerations, keeping their signs.",
        "With these numbers, just holding the arm still on the slope takes 20.1 N at the slide. "
        "At t = 0.5 s the carriage is slowing down, so should it need more than that, or less?",
    ],
    remark="The slide is braking, and yet it pushes uphill: gravity alone would brake it too hard.",
    tau_ramp=Expression(TAU_RAMP_RIGHT, mistakes=TAU_RAMP_SLIPS),
    force_slide=Number(FORCE_SLIDE_RIGHT, "N", mistakes=FORCE_SLIDE_SLIPS),
    torque_joint=Number(
        0.05 * 12 * 0.5,
        "N*m",
        mistakes=[
            Mistake(
                "speed for acceleration",
                0.05 * 6 * 0.5**2,
                "You differentiated q₂ once. Inertia resists acceleration, not speed.",
            ),
            Mistake(
                "mass for inertia",
                2 * 12 * 0.5,
                "A turning joint feels a moment of inertia, not a mass.",
            ),
        ],
    ),
)


OTHER_AXIS = "Your offset lies along the other axis. Where is the mass centre at q₂ = 0?"
M_HINTS = {
    "offset along the wrong axis": OTHER_AXIS,
    "coupling's sign": "M₁₂ has the wrong sign. When the mass centre is above the joint, does "
    "a positive q̇₂ move it forwards or back?",
    "coupling doubled": "The q̇₁q̇₂ term of q̇ᵀMq̇ is shared between M₁₂ and M₂₁.",
    "coupling left out": "Add the sliding and swinging velocities before you square: there is "
    "a cross term.",
    "parallel-axis term left out": "The mass centre now travels round the joint, which adds "
    "to M₂₂.",
    "rotation left out": "Link 2 is not a point mass. It still spins about its own mass centre.",
    "length not squared": "Check the units of M₂₂. A moment of inertia is a mass times a "
    "length squared.",
    "carried mass left out": CARRIED,
}
V_HINTS = {
    "velocity terms left out": "V vanishes when M is constant. Does any entry of M now change "
    "with q₂?",
    "offset along the wrong axis": OTHER_AXIS,
    "lost sign": "V is what the joints supply. To keep the mass on its circle, the slide must "
    "pull it towards the joint.",
    "∂T/∂q left out": "Your V₂ is that of Ṁq̇ alone. Take away ∂T/∂q, and watch that entry.",
    "lost half": "Look at V₂. The second derivative in the sum has a ½, and comes in twice.",
    "speed not squared": "Every term of V is a product of two velocities.",
}
TAU_G_HINTS = {
    "offset along the wrong axis": OTHER_AXIS,
    "sign of gravity": "Your sign is that of gravity's own torque. τ_g holds against it: it "
    "is positive where a growing q₂ lifts the mass.",
    "gravity left out": "A level rail takes gravity out of the slide's equation only. Does "
    "the mass centre's height change with q₂?",
}


def offset_answers(height, reach, turned):
    """M, V and τ_g for a mass centre at this height and reach from the joint, with their slips.

    `turned` is the height and the reach along the other axis of frame 2.
    """

    def coupling(made):
        return m2 * made.pick({"offset along the wrong axis": turned[1]}, reach).diff(q2)

    def mass_matrix(made):
        share = made.pick({"coupling doubled": 2, "coupling left out": 0}, 1)
        M12 = made.pick({"coupling's sign": -share}, share) * coupling(made)
        orbit = m2 * made.pick({"parallel-axis term left out": 0, "length not squared": l2}, l2**2)
        return symmetric(moving_mass(made), M12, made.pick({"rotation left out": 0}, Iyy2) + orbit)

    def velocity_efforts(made):
        uncancelled = made.pick({"∂T/∂q left out": 1, "lost half": -1}, 0) * qd1 * qd2
        speeds = column(made.pick({"speed not squared": qd2}, qd2**2), uncancelled)
        sign = made.pick({"velocity terms left out": 0, "lost sign": -1}, 1)
        return sign * coupling(made).diff(q2) * speeds

    def holding(made):
        gravity = made.pick({"sign of gravity": -g, "gravity left out": 0}, g)
        U = m2 * gravity * made.pick({"offset along the wrong axis": turned[0]}, height)
        return column(0, U.diff(q2))

    M, M_slips = slips(mass_matrix, M_HINTS)
    V, V_slips = slips(velocity_efforts, V_HINTS)
    tau_g, tau_g_slips = slips(holding, TAU_G_HINTS)
    unsimplified = symmetric(m1 + m2, M[0, 1], Iyy2 + m2 * (height**2 + reach**2))
    return (
        Expression(M, mistakes=M_slips, also=[unsimplified]),
        Expression(V, mistakes=V_slips),
        Expression(tau_g, mistakes=tau_g_slips),
    )


ALONG_Z, ALONG_X = (l2 * sin, l2 * cos), (l2 * cos, -l2 * sin)

M_z, V_z, tau_g_z = offset_answers(*ALONG_Z, turned=ALONG_X)
offset_z = Exercise(
    "06-offset-z",
    nudge=[
        "Only step 2 changes: the mass centre is at (0, 0, ℓ₂) in frame 2. Carry it into frame 0, "
        "and repeat steps 3 to 6.",
        "The mass centre is ℓ₂ sin q₂ above the rail, and q₁ + ℓ₂ cos q₂ along it. Differentiate "
        "both in time, square and add: the cross term in q̇₁q̇₂ is the coupling. Link 2 still "
        "spins too.",
        "Take m₂ = 2, ℓ₂ = 0.5, Iyy2 = 0.1, g = 10, q₂ = 30° and q̇₂ = 2. You should find M₁₂ = "
        "−0.5, M₂₂ = 0.6 and V₁ = −3.46, and a holding torque of 8.66 N·m.",
    ],
    remark="One length has coupled the joints, and brought in both V and gravity.",
    M_z=M_z,
    V_z=V_z,
    tau_g_z=tau_g_z,
)

M_x, V_x, tau_g_x = offset_answers(*ALONG_X, turned=ALONG_Z)
offset_x = Exercise(
    "06-offset-x",
    nudge=[
        "Start again from (ℓ₂, 0, 0) in frame 2. Or ask at what angle Z₂ would point where X₂ "
        "points now.",
        "X₂ is a quarter turn ahead of Z₂. So this arm at q₂ is the last one at another angle: "
        "put that angle into your three answers, and simplify the sines and cosines.",
        "Take m₂ = 2, ℓ₂ = 0.5, g = 10, q₂ = 30° and q̇₂ = 2. You should find M₁₂ = −0.866 and V₁ "
        "= 2, and a holding torque of −5 N·m.",
    ],
    remark="The same arm, with its angle measured from the upright.",
    M_x=M_x,
    V_x=V_x,
    tau_g_x=tau_g_x,
)

N_SCREW, N_GEAR, J_SCREW, J_PINION = 2 * np.pi / 0.02, -90 / 18, 1e-4, 2e-3
ROTOR = "The rotor's share is missing. The motor must also speed up its own rotor."
IN_DEGREES = "Your sine and cosine take q₂ as degrees, but it is in radians. Check the mode."
ROTOR_SPEED = "The rotor accelerates n times as fast as its joint, sign included."


def mass_at_slide(made):
    n = made.pick({"lost 2π": 1 / 0.02}, N_SCREW)
    links = made.pick({"link left out": 0, "carried mass left out": 4}, 6)
    return links + J_SCREW * n ** made.pick({"n for n²": 1}, 2)


MASS_FELT_RIGHT, MASS_FELT_SLIPS = slips(
    mass_at_slide,
    {
        "n for n²": "Energy goes with speed squared.",
        "lost 2π": "The lead is the travel in one turn, and the ratio is in radians per metre.",
        "link left out": "You have only the screw's share. Add the links.",
        "carried mass left out": CARRIED,
    },
)


def bare_efforts(made):
    """What the arm needs at the slide and at the revolute joint, before any drive is fitted."""
    angle = made.pick({"calculator in degrees": np.radians(0.6)}, 0.6)
    M12 = made.pick({"coupling left out": 0}, -2 * 0.3 * np.sin(angle))
    M22 = 0.05 + made.pick({"parallel-axis term left out": 0}, 2 * 0.3**2)
    V1 = made.pick({"velocity terms left out": 0}, -2 * 0.3 * np.cos(angle) * 3**2)
    weight = made.pick({"gravity left out": 0}, 2 * 9.81 * 0.3 * np.cos(angle))
    return 6 * 2 + M12 * 4 + V1, M12 * 2 + M22 * 4 + weight


def motor_torque(made, n, J, acceleration, effort):
    gearing = {"rotor left out": 0, "load's acceleration for motor's": 1, "rotor's sign lost": -n}
    torque = J * made.pick(gearing, n) * acceleration + effort / n
    return torque * n if "wrong port" in made else torque


def screw_torque(made):
    n = made.pick({"lost 2π": 1 / 0.02}, N_SCREW)
    return motor_torque(made, n, J_SCREW, 2, bare_efforts(made)[0])


TAU_SCREW_RIGHT, TAU_SCREW_SLIPS = slips(
    screw_torque,
    {
        "rotor left out": ROTOR,
        "load's acceleration for motor's": ROTOR_SPEED,
        "velocity terms left out": "Link 2 is swinging, and its mass tugs at the carriage. "
        "Include V₁.",
        "coupling left out": "Joint 2 is accelerating too, and the slide feels that through M₁₂.",
        "wrong port": "You have a force at the slide, in newtons. Carry it across the screw.",
        "calculator in degrees": IN_DEGREES,
        "lost 2π": "The lead is the travel in one turn, and the ratio is in radians per metre.",
    },
)


def pinion_torque(made):
    n = made.pick({"lost sign": -N_GEAR}, N_GEAR)
    return motor_torque(made, n, J_PINION, 4, bare_efforts(made)[1])


TAU_PINION_RIGHT, TAU_PINION_SLIPS = slips(
    pinion_torque,
    {
        "lost sign": "An external mesh reverses. Which way must the motor push to lift the link?",
        "rotor left out": ROTOR,
        "rotor's sign lost": ROTOR_SPEED,
        "gravity left out": "This motor also holds link 2 up against its weight.",
        "coupling left out": "The carriage is accelerating too, and joint 2 feels that through "
        "M₂₁.",
        "wrong port": "You have a torque at the joint. Carry it across the gears.",
        "calculator in degrees": IN_DEGREES,
        "parallel-axis term left out": "Link 2's mass centre travels round the joint, which adds "
        "to M₂₂.",
    },
)

drives = Exercise(
    "06-drives",
    nudge=[
        "Find each signed ratio as in lesson 03, and the efforts that the bare arm needs. Each "
        "motor supplies its joint's effort through the ratio, and accelerates its own rotor too.",
        "Each n is the motor's speed over its joint's: radians per metre for the screw, and "
        "negative for an external mesh. A joint's effort reaches its motor divided by n, and the "
        "rotor accelerates at n q̈.",
        "Before any drive is fitted, Mq̈ + V + τ_g at this instant is 6.19 N at the slide and "
        "5.10 N·m at the revolute joint. Get those first.",
    ],
    remark="A screw that you could lift with a finger feels heavier than the whole arm.",
    mass_felt=Number(
        MASS_FELT_RIGHT,
        "kg",
        mistakes=[
            *MASS_FELT_SLIPS,
            Mistake(
                "divide for times",
                6 + J_SCREW / N_SCREW**2,
                "The screw has vanished from your sum. It is on the fast side of the coupling.",
            ),
        ],
    ),
    tau_screw=Number(TAU_SCREW_RIGHT, "N*m", mistakes=TAU_SCREW_SLIPS),
    tau_pinion=Number(TAU_PINION_RIGHT, "N*m", mistakes=TAU_PINION_SLIPS),
)
