"""The exercises of lesson 06: right answers, known mistakes and hints."""

import numpy as np
import sympy as sp

from cogwork.checks import Exercise, Expression, Function, Mistake, Number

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
    camera=Expression(
        column(a * cos, b, q1 - a * sin),
        mistakes=[
            Mistake(
                "transposed transform",
                column(a * cos, b, q1 + a * sin),
                "Your camera leans forwards as q₂ grows. In the picture, X₂ leans back.",
            ),
            Mistake("origin left out", column(a * cos, b, -a * sin), NOT_MOVED),
            Mistake(
                "rotation left out",
                column(a, b, q1),
                "The camera turns with link 2. Bring its components into frame 0 before adding.",
            ),
            Mistake(
                "origin rotated",
                TURN * column(a, b, q1),
                "You turned the origin too. It is in frame 0 already: turn first, and then add.",
            ),
        ],
    ),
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
    v_camera=Expression(
        column(-a * sin * qd2, 0, qd1 - a * cos * qd2),
        mistakes=[
            Mistake(
                "chain rule missed",
                column(-a * sin, 0, qd1 - a * cos),
                "The angle depends on time, so each derivative by q₂ brings a factor q̇₂.",
            ),
            Mistake(
                "rotation left out",
                column(0, 0, qd1),
                "This is the slide alone. The camera is off the joint's axis, so it swings too.",
            ),
            Mistake(
                "parent's motion left out",
                column(-a * sin * qd2, 0, -a * cos * qd2),
                "This is the swing alone. The camera also rides along the rail.",
            ),
            Mistake(
                "transposed transform",
                column(-a * sin * qd2, 0, qd1 + a * cos * qd2),
                "At q₂ = 0 the camera is above the joint. Which way does a counter-clockwise "
                "turn move it?",
            ),
        ],
    ),
)

SLIDING, SPINNING = (m1 + m2) * qd1**2 / 2, Iyy2 * qd2**2 / 2
CARRIED = "The slide has to move link 2 as well as the carriage."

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
    T_arm=Expression(
        SLIDING + SPINNING,
        mistakes=[
            Mistake("carried mass left out", m1 * qd1**2 / 2 + SPINNING, CARRIED),
            Mistake(
                "rotation left out",
                SLIDING,
                "A body that spins about its mass centre has energy, even if that centre is still.",
            ),
            Mistake(
                "wrong axis",
                SLIDING + Izz2 * qd2**2 / 2,
                "Multiply out ωᵀIω. Which moment meets the one component of ω that is not zero?",
            ),
            Mistake(
                "every moment summed",
                SLIDING + (Ixx2 + Iyy2 + Izz2) * qd2**2 / 2,
                "Each moment is multiplied by the square of the spin about its own axis only.",
            ),
            Mistake(
                "carriage turned",
                SLIDING + (Iyy1 + Iyy2) * qd2**2 / 2,
                "Link 1 only slides, so its inertia tensor stores no energy.",
            ),
            Mistake("lost half", 2 * (SLIDING + SPINNING), "Each term of T has a factor ½."),
        ],
    ),
    M_arm=Expression(
        sp.diag(m1 + m2, Iyy2),
        mistakes=[
            Mistake(
                "half left in",
                sp.diag(m1 + m2, Iyy2) / 2,
                "The ½ is part of the formula ½ q̇ᵀMq̇, and not part of M.",
            ),
            Mistake("carried mass left out", sp.diag(m1, Iyy2), CARRIED),
        ],
    ),
)

RISE = g * sp.sin(alpha)
U_RAMP = (m1 * (q1 - l1) + m2 * q1) * RISE
WRONG_PART = "Try α = 0. On a level rail, sliding must not change any height."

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
    U_ramp=Expression(
        U_RAMP,
        mistakes=[
            Mistake("sign of gravity", -U_RAMP, "Sliding uphill must raise the potential energy."),
            Mistake("cosine for sine", U_RAMP * sp.cot(alpha), WRONG_PART),
            Mistake(
                "offset dropped",
                (m1 + m2) * q1 * RISE,
                "This would give the right efforts, but U is to be zero for a mass at frame 0's "
                "origin. Link 1's mass centre is not at the joint.",
            ),
            Mistake("carried mass left out", m1 * (q1 - l1) * RISE, CARRIED),
        ],
    ),
    tau_g_ramp=Expression(
        column((m1 + m2) * RISE, 0),
        mistakes=[
            Mistake(
                "sign of gravity",
                column(-(m1 + m2) * RISE, 0),
                "This is gravity's own pull. τ_g is what the joints supply to hold against it.",
            ),
            Mistake("carried mass left out", column(m1 * RISE, 0), CARRIED),
            Mistake("cosine for sine", column((m1 + m2) * g * sp.cos(alpha), 0), WRONG_PART),
        ],
    ),
)


def velocity_terms(first=1.0, second=0.5, pairs=lambda qd: np.outer(qd, qd)):
    """The sum for V, with these weights on its two derivatives and these products of speeds."""

    def V(dM, qd):
        bracket = first * np.asarray(dM) - second * np.einsum("jki->ijk", dM)
        return np.einsum("ijk,jk->i", bracket, pairs(qd))

    return V


def slopes_and_speeds(rng):
    size = int(rng.integers(2, 5))
    half = rng.uniform(-1, 1, (size, size, size))
    return (half + half.transpose(1, 0, 2)).round(2), rng.uniform(-2, 2, size).round(2)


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
        velocity_terms(),
        inputs=slopes_and_speeds,
        mistakes=[
            Mistake(
                "lost half",
                velocity_terms(second=1),
                "The second derivative comes from ∂T/∂q, and keeps the ½ of T.",
            ),
            Mistake(
                "∂T/∂q left out",
                velocity_terms(second=0),
                "This is Ṁq̇ alone. Lagrange's equation also takes away ∂T/∂q.",
            ),
            Mistake(
                "lost sign",
                velocity_terms(second=-0.5),
                "∂T/∂q is taken away in Lagrange's equation, and you add it.",
            ),
            Mistake(
                "indices out of order",
                velocity_terms(first=0.5, second=0),
                "Your two derivatives give the same sum. The index that you differentiate by "
                "comes last: k in the first, and i in the second.",
            ),
            Mistake(
                "Coriolis terms left out",
                velocity_terms(pairs=lambda qd: np.diag(np.square(qd))),
                "You have only the squared speeds. The sum takes every pair j, k.",
            ),
            Mistake(
                "= for +=",
                lambda dM, qd: (dM[:, -1, -1] - dM[-1, -1, :] / 2) * qd[-1] ** 2,
                "Only the last term of each sum survives. Add to V[i] instead of replacing it.",
            ),
        ],
        also=[lambda dM, qd: list(dM @ qd @ qd - qd @ (qd @ dM) / 2)],
    ),
)

SLOPE = np.radians(20)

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
    tau_ramp=Expression(
        column((m1 + m2) * (qdd1 + RISE), Iyy2 * qdd2),
        mistakes=[
            Mistake(
                "sign of gravity",
                column((m1 + m2) * (qdd1 - RISE), Iyy2 * qdd2),
                "Try q̈ = 0. To stay still on an uphill rail, the slide must push forwards.",
            ),
            Mistake(
                "gravity left out",
                column((m1 + m2) * qdd1, Iyy2 * qdd2),
                "This is right on a level rail. Keep the tilt α.",
            ),
            Mistake(
                "carried mass left out", column(m1 * qdd1 + (m1 + m2) * RISE, Iyy2 * qdd2), CARRIED
            ),
        ],
    ),
    force_slide=Number(
        6 * (-1.5 + 9.81 * np.sin(SLOPE)),
        "N",
        mistakes=[
            Mistake(
                "degrees for radians",
                6 * (-1.5 + 9.81 * np.sin(20)),
                "Python's sine takes radians, and you gave it degrees.",
            ),
            Mistake(
                "acceleration's sign lost",
                6 * (1.5 + 9.81 * np.sin(SLOPE)),
                "The carriage is slowing down at this moment, so q̈₁ is negative.",
            ),
            Mistake("gravity left out", 6 * -1.5, "The slide also holds the arm on the slope."),
            Mistake("carried mass left out", 4 * (-1.5 + 9.81 * np.sin(SLOPE)), CARRIED),
        ],
    ),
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


def offset_answers(height, reach, turned):
    """M, V and τ_g for a mass centre at this height and reach from the joint, with their slips.

    `turned` is the height and the reach along the other axis of frame 2.
    """

    def terms(height, reach):
        M12 = m2 * reach.diff(q2)
        M = symmetric(m1 + m2, M12, Iyy2 + m2 * l2**2)
        return M, column(M12.diff(q2) * qd2**2, 0), column(0, m2 * g * height.diff(q2))

    (M, V, tau_g), other = terms(height, reach), terms(*turned)
    axis = "This belongs to an offset along the other axis. Where is the mass centre at q₂ = 0?"
    M_answer = Expression(
        M,
        mistakes=[
            Mistake("offset along the wrong axis", other[0], axis),
            Mistake(
                "coupling's sign",
                symmetric(M[0, 0], -M[0, 1], M[1, 1]),
                "M₁₂ has the wrong sign. When the mass centre is above the joint, does a "
                "positive q̇₂ move it forwards or back?",
            ),
            Mistake(
                "coupling doubled",
                symmetric(M[0, 0], 2 * M[0, 1], M[1, 1]),
                "The q̇₁q̇₂ term of q̇ᵀMq̇ is shared between M₁₂ and M₂₁.",
            ),
            Mistake(
                "coupling left out",
                symmetric(M[0, 0], 0, M[1, 1]),
                "Add the sliding and swinging velocities before you square: there is a cross term.",
            ),
            Mistake(
                "parallel-axis term left out",
                symmetric(M[0, 0], M[0, 1], Iyy2),
                "The mass centre now travels round the joint, which adds to M₂₂.",
            ),
            Mistake(
                "rotation left out",
                symmetric(M[0, 0], M[0, 1], m2 * l2**2),
                "Link 2 is not a point mass. It still spins about its own mass centre.",
            ),
        ],
        also=[symmetric(m1 + m2, M[0, 1], Iyy2 + m2 * (height**2 + reach**2))],
    )
    V_answer = Expression(
        V,
        mistakes=[
            Mistake(
                "velocity terms left out",
                column(0, 0),
                "V vanishes when M is constant. Does any entry of M now change with q₂?",
            ),
            Mistake("offset along the wrong axis", other[1], axis),
            Mistake(
                "lost sign",
                -V,
                "V is what the joints supply. To keep the mass on its circle, the slide must "
                "pull it towards the joint.",
            ),
            Mistake(
                "∂T/∂q left out",
                V + column(0, M[0, 1].diff(q2) * qd1 * qd2),
                "This is Ṁq̇ alone. Take away ∂T/∂q, and watch the second entry.",
            ),
            Mistake(
                "lost half",
                V - column(0, M[0, 1].diff(q2) * qd1 * qd2),
                "Look at V₂. The second derivative in the sum has a ½, and comes in twice.",
            ),
            Mistake(
                "speed not squared", V / qd2, "Every term of V is a product of two velocities."
            ),
        ],
    )
    tau_g_answer = Expression(
        tau_g,
        mistakes=[
            Mistake("offset along the wrong axis", other[2], axis),
            Mistake(
                "sign of gravity",
                -tau_g,
                "This is gravity's own torque. τ_g holds against it: it is positive where a "
                "growing q₂ lifts the mass.",
            ),
            Mistake(
                "gravity left out",
                column(0, 0),
                "A level rail takes gravity out of the slide's equation only. Does the mass "
                "centre's height change with q₂?",
            ),
        ],
    )
    return M_answer, V_answer, tau_g_answer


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
COUPLING, SWING = -2 * 0.3 * np.sin(0.6), -2 * 0.3 * np.cos(0.6) * 3**2
WEIGHT, INERTIA = 2 * 9.81 * 0.3 * np.cos(0.6), 0.05 + 2 * 0.3**2
ROTOR = "This is the torque into the coupling. The motor must also speed up its own rotor."
ROTOR_SPEED = "The rotor accelerates n times as fast as its joint, sign included."


def screw_torque(n=N_SCREW, rotor=J_SCREW, coupling=COUPLING, swing=SWING):
    return rotor * n * 2 + (6 * 2 + coupling * 4 + swing) / n


def pinion_torque(n=N_GEAR, rotor=J_PINION, coupling=COUPLING, weight=WEIGHT):
    return rotor * n * 4 + (coupling * 2 + INERTIA * 4 + weight) / n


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
        6 + J_SCREW * N_SCREW**2,
        "kg",
        mistakes=[
            Mistake("n for n²", 6 + J_SCREW * N_SCREW, "Energy goes with speed squared."),
            Mistake(
                "lost 2π",
                6 + J_SCREW / 0.02**2,
                "The lead is the travel in one turn, and the ratio is in radians per metre.",
            ),
            Mistake(
                "divide for times",
                6 + J_SCREW / N_SCREW**2,
                "The screw has vanished from your sum. It is on the fast side of the coupling.",
            ),
            Mistake(
                "link left out", J_SCREW * N_SCREW**2, "This is the screw's share. Add the links."
            ),
            Mistake("carried mass left out", 4 + J_SCREW * N_SCREW**2, CARRIED),
        ],
    ),
    tau_screw=Number(
        screw_torque(),
        "N*m",
        mistakes=[
            Mistake("rotor left out", screw_torque(rotor=0), ROTOR),
            Mistake(
                "load's acceleration for motor's",
                screw_torque(rotor=J_SCREW / N_SCREW),
                ROTOR_SPEED,
            ),
            Mistake(
                "velocity terms left out",
                screw_torque(swing=0),
                "Link 2 is swinging, and its mass tugs at the carriage. Include V₁.",
            ),
            Mistake(
                "coupling left out",
                screw_torque(coupling=0),
                "Joint 2 is accelerating too, and the slide feels that through M₁₂.",
            ),
            Mistake(
                "wrong port",
                screw_torque() * N_SCREW,
                "This is a force at the slide, in newtons. Carry it across the screw.",
            ),
        ],
    ),
    tau_pinion=Number(
        pinion_torque(),
        "N*m",
        mistakes=[
            Mistake(
                "lost sign",
                pinion_torque(n=-N_GEAR),
                "An external mesh reverses. Which way must the motor push to lift the link?",
            ),
            Mistake("rotor left out", pinion_torque(rotor=0), ROTOR),
            Mistake("rotor's sign lost", pinion_torque(rotor=-J_PINION), ROTOR_SPEED),
            Mistake(
                "gravity left out",
                pinion_torque(weight=0),
                "This motor also holds link 2 up against its weight.",
            ),
            Mistake(
                "coupling left out",
                pinion_torque(coupling=0),
                "The carriage is accelerating too, and joint 2 feels that through M₂₁.",
            ),
            Mistake(
                "wrong port",
                pinion_torque() * N_GEAR,
                "This is a torque at the joint. Carry it across the gears.",
            ),
        ],
    ),
)
