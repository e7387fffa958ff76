"""The exercises of lesson 01: right answers, known mistakes and hints."""

from math import pi

import sympy as sp

from cogwork.checks import Choice, Equation, Exercise, Expression, Function, Mistake, Number, slips
from cogwork.drives import cascade

n, c0, e1, e2 = sp.symbols("n c_0 e_1 e_2", real=True)
q1, qd1, qd2 = sp.symbols("q_1 qdot_1 qdot_2", real=True)
dq1 = sp.Symbol(r"\delta q_1", real=True)
N1, N2, r, l2, l3 = sp.symbols("N_1 N_2 r ell_2 ell_3", positive=True)


def shaft_power(made):
    conversions = {
        "rpm for rad/s": 1,
        "lost 2π": 1 / 60,
        "minutes for seconds": 2 * pi,
        "half a turn": pi / 60,
    }
    speed = 1200 * made.pick(conversions, 2 * pi / 60)
    return made.pick({"lost sign": -2.5}, 2.5) * speed


P1_JACK, P1_JACK_MISTAKES = slips(
    shaft_power,
    {
        "rpm for rad/s": "Torque times rpm is not watts. Use rad/s.",
        "lost 2π": "Your speed is in turns a second. How many radians are there in a turn?",
        "minutes for seconds": "Your speed is in radians a minute. A watt is a joule a second.",
        "lost sign": "The motor pushes the way that the shaft turns. Does power go in or come out?",
        "half a turn": "Your power is half of what it should be. A turn is 2π radians, and a power "
        "has no ½ in it.",
    },
)


def pad_power(made):
    force = made.pick({"delivered for inward effort": 6000}, -6000)
    return force * made.pick({"mm for m": 20, "cm for mm": 0.20}, 0.020)


P2_JACK, P2_JACK_MISTAKES = slips(
    pad_power,
    {
        "delivered for inward effort": "Your sign is that of the power that the car receives. We "
        "count power into the jack, and the car pushes against the motion.",
        "mm for m": "The speed is in mm/s. Watts need m/s.",
        "cm for mm": "Your power is ten times too large. How many millimetres are there in a "
        "metre?",
    },
)

port_power = Exercise(
    "01-port-power",
    nudge=[
        "Each power is an effort times a velocity, in SI units and with both signs kept. One turn "
        "is 2π rad.",
        "Turn the rpm into rad/s, and the mm/s into m/s. Then ask whether the car's force on the "
        "pad points along the positive direction, or against it.",
        "A shaft at +600 rpm under +1 N·m takes in 62.8 W. A pad that sinks at 10 mm/s, while a "
        "load presses down with 500 N, takes in +5 W: its force and its velocity are both "
        "negative.",
    ],
    remark="Less comes out than goes in. This jack is not ideal: the rest warms its screw.",
    P1_jack=Number(P1_JACK, "W", mistakes=P1_JACK_MISTAKES),
    P2_jack=Number(
        P2_JACK,
        "W",
        mistakes=[
            *P2_JACK_MISTAKES,
            Mistake(
                "losses ignored",
                -2.5 * 1200 * 2 * pi / 60,
                "Nobody said that this jack is lossless. Use port 2's own force and speed.",
            ),
        ],
    ),
)


def measured_ratio(made):
    changes = {
        "offset dropped": (-4.25, 2.0),
        "first reading only": (1.0, 0.5),
        "readings added": (-4.25 + 1.0, 2.0 + 0.5),
    }
    at_1, at_2 = made.pick(changes, (-4.25 - 1.0, 2.0 - 0.5))
    ratio = made.pick({"ratio upside down": at_2 / at_1}, at_1 / at_2)
    return made.pick({"lost sign": -ratio}, ratio)


N_MEASURED, N_MEASURED_MISTAKES = slips(
    measured_ratio,
    {
        "lost sign": "One angle fell while the other rose. The ratio has to say so.",
        "ratio upside down": "n is the motion of port 1 for each unit of motion of port 2.",
        "offset dropped": "q₁/q₂ is the ratio only if the zeros agree. Compare the changes in the "
        "angles.",
        "first reading only": "One reading cannot tell the ratio from the offset. Use both.",
        "readings added": "Adding the two readings doubles the offset. Subtract them to be rid of "
        "it.",
    },
)

two_readings = Exercise(
    "01-two-readings",
    nudge=[
        "Put each reading into q₁ = n q₂ + c₀. Subtracting one equation from the other removes c₀.",
        "What is left says that the change in q₁ is n times the change in q₂, both taken in the "
        "same order. Once you have n, put it back into either reading.",
        "Another box reads q₁ = 5 at q₂ = 1, and q₁ = 1 at q₂ = 3. Your method should give it "
        "n = −2 and c₀ = 7.",
    ],
    remark="Two readings fix the box's motion for good.",
    n_measured=Number(N_MEASURED, mistakes=N_MEASURED_MISTAKES),
    c0_measured=Number(
        1.0 + 3.5 * 0.5,
        "rad",
        mistakes=[
            Mistake(
                "lost sign",
                1.0 - 3.5 * 0.5,
                "You take away n q₂, and n is negative. Try your offset on the other reading.",
            ),
            Mistake(
                "offset measured at port 2",
                0.5 + 1.0 / 3.5,
                "This is q₂ where q₁ is zero. The offset is q₁ where q₂ is zero.",
            ),
            Mistake("first reading for offset", 1.0, "At the first reading q₂ is not zero."),
        ],
    ),
)


def mesh_power(made):
    ratio = made.pick({"ratio upside down": N2 / N1, "ratio left out": 1}, N1 / N2)
    speed_2 = made.pick({"lost sign": 1}, -1) * ratio * qd1
    return made.pick({"port 1 left out": 0}, e1 * qd1) + e2 * speed_2


P_MESH, P_MESH_MISTAKES = slips(
    mesh_power,
    {
        "lost sign": "The two inward powers add, but the gears turn opposite ways. Keep the minus "
        "that the constraint gives you.",
        "ratio upside down": "In your sum the gear with more teeth turns faster. Solve for q̇₂ "
        "again.",
        "port 1 left out": "The power into port 1 is missing. The total has a term for each port.",
        "ratio left out": "Your two gears turn equally fast. The constraint brings the numbers of "
        "teeth with it.",
    },
)

power_balance = Exercise(
    "01-power-balance",
    nudge=[
        "Solve the constraint for q̇₂ and put it into the sum of the two powers. The factor that "
        "multiplies q̇₁ must vanish.",
        "Start from `e1 * qd1 + e2 * qd2`, and replace `qd2` with `.subs`, keeping the sign that "
        "the constraint gives. Then `sp.factor` takes q̇₁ outside.",
        "With N₁ = 10, N₂ = 30 and q̇₁ = 6, the second gear has q̇₂ = −2. For e₁ = 5 and e₂ = 4, "
        "`P_mesh` should then be 22. Those torques do not balance, so they should fail your "
        "`mesh_law`.",
    ],
    remark="The two inward torques have the same sign, and the bigger gear has the bigger one.",
    P_mesh=Expression(
        P_MESH,
        mistakes=P_MESH_MISTAKES,
        also=[e1 * qd1 + e2 * (-N1 * qd1 / N2)],
    ),
    mesh_law=Equation(
        sp.Eq(e2, N2 / N1 * e1),
        mistakes=[
            Mistake(
                "delivered for inward effort",
                sp.Eq(e2, -N2 / N1 * e1),
                "This holds for the delivered torque. The speeds have opposite signs already: "
                "what must the inward torques do, for the powers to cancel?",
            ),
            Mistake(
                "ratio upside down",
                sp.Eq(e2, N1 / N2 * e1),
                "Your slower gear has the smaller torque too, so the powers cannot cancel.",
            ),
            Mistake(
                "common factor kept",
                sp.Eq((e1 - N1 / N2 * e2) * qd1, 0),
                "True, but this also holds at rest, whatever the torques are. It must hold in "
                "every motion: what does that let you cancel?",
            ),
        ],
        also=[sp.Eq(e1 / N1, e2 / N2), sp.Eq(e1 - e2 * N1 / N2, 0)],
    ),
)

BACKWARDS = (
    "Running backwards changes the sign of both velocities at once. Work out both powers in (c) "
    "and in (d), and add them."
)

every_motion = Exercise(
    "01-every-motion",
    nudge=[
        "For each row find q̇₁, then add the two powers. Do not use the effort law.",
        "Give the table three more columns, each with its sign: q̇₁, e₁q̇₁ and e₂q̇₂. A row counts "
        "if the last two add to zero, for whatever reason.",
        "Try a fifth row, with q̇₂ = −2, e₁ = 3 and e₂ = −10. It has q̇₁ = −8, and powers of −24 W "
        "and +20 W. The total is −4 W, so it does not balance.",
    ],
    remark="One of these balances its power and yet breaks the effort law. Read on.",
    balanced=Choice(
        "ac",
        "abcd",
        mistakes=[
            Mistake(
                "effort law for power balance",
                "c",
                "You tested the effort law. Test the powers: how much does a port take in while "
                "it stands still?",
            ),
            Mistake(
                "sizes not compared",
                "b",
                "In (b) one power is positive and one negative. Are they the same size?",
            ),
            Mistake("effort reversed with motion", "ad", BACKWARDS),
            Mistake("delivered for inward effort", "d", BACKWARDS),
            Mistake("backward motion left out", "a", BACKWARDS),
            Mistake(
                "signs only",
                "abc",
                "Opposite signs are not enough. The two powers must be the same size too.",
            ),
        ],
    ),
)


def handle_torque(made):
    ratio = made.pick(
        {"times for divide": 1 / -8, "n² for n": -(8**2), "effort not crossed": -1}, -8
    )
    e2 = made.pick({"lost sign": 240}, -240)
    return -e2 / ratio


E1_HANDLE, E1_HANDLE_MISTAKES = slips(
    handle_torque,
    {
        "lost sign": "There is a minus in the law, one in n and one in e₂. The direction of the "
        "motion does not come into it.",
        "times for divide": "This winch would make the job harder. The fast port has the smaller "
        "effort.",
        "n² for n": "An effort meets the ratio only once.",
        "effort not crossed": "Your torque has not met the ratio. The handle and the drum carry "
        "torques of different sizes.",
    },
)


def handle_power(made):
    torque = made.pick({"gears that gain power": -240}, -30)
    speed = -0.5 * made.pick({"load's speed for motor's": 1, "divide for times": 1 / -8}, -8)
    return made.pick({"lost sign": -1}, 1) * torque * speed


P1_HANDLE, P1_HANDLE_MISTAKES = slips(
    handle_power,
    {
        "lost sign": "The boat is losing height, and the box can keep none of that energy. Which "
        "way does it cross port 1?",
        "load's speed for motor's": "Your speed is the drum's. The torque and the speed must both "
        "be port 1's.",
        "gears that gain power": "Your torque is the drum's. Gears multiply torque, never power.",
        "divide for times": "Your power has shrunk by n² on its way through the box. The handle "
        "turns faster than the drum: q̇₁ = n q̇₂.",
    },
)

lowering = Exercise(
    "01-lowering",
    nudge=[
        "The boat's torque acts on the box, so it is e₂ as it stands. Find e₁ from the effort law, "
        "and q̇₁ from the constraint.",
        "Solve e₂ = −n e₁ for e₁, and put in each number in brackets, with its sign. The power "
        "into port 1 is e₁q̇₁, and both of those have signs too.",
        "A winch with n = −5 and e₂ = −50 N·m lifts at q̇₂ = +0.4 rad/s. It has e₁ = −10 N·m and "
        "q̇₁ = −2 rad/s, so +20 W goes into port 1. Which of these would change if it lowered "
        "instead?",
    ],
    remark="You push just as you would to lift, but the boat does the work and your arm takes it.",
    e1_handle=Number(E1_HANDLE, "N*m", mistakes=E1_HANDLE_MISTAKES),
    P1_handle=Number(P1_HANDLE, "W", mistakes=P1_HANDLE_MISTAKES),
)


def yoke_shift(made):
    slopes = {"position for derivative": sp.sin(q1), "constant ratio assumed": 1}
    slope = made.pick({"derivative's sign": -1}, 1) * r * made.pick(slopes, sp.cos(q1))
    return slope * made.pick({"displacement left out": 1}, dq1)


DQ2_YOKE, DQ2_YOKE_MISTAKES = slips(
    yoke_shift,
    {
        "position for derivative": "r sin q₁ is where the yoke is. You need how fast that changes "
        "with q₁.",
        "displacement left out": "You give the travel for each radian. The crank turns by only "
        "δq₁.",
        "constant ratio assumed": "You follow the pin round its circle. Only part of that motion "
        "is upwards.",
        "derivative's sign": "The sign is reversed. At q₁ = 0, does a small positive turn raise "
        "the yoke or lower it?",
    },
)


def yoke_work(made):
    at_crank = made.pick({"port 1 left out": 0}, e1) * made.pick({"displacement left out": 1}, dq1)
    at_slider = made.pick(
        {"delivered for inward effort": -e2, "port 2 left out": 0}, e2
    ) * yoke_shift(made)
    return at_crank + at_slider


DW_YOKE, DW_YOKE_MISTAKES = slips(
    yoke_work,
    {
        "delivered for inward effort": "Both efforts act on the mechanism, along their own arrows, "
        "so their works add.",
        "port 1 left out": "The torque on the crank does work as well.",
        "port 2 left out": "The force on the slider does work as well.",
        "position for derivative": "The slider's force works through its small shift δq₂, and you "
        "have its height there.",
        "displacement left out": "You give the work for each radian. The crank turns by only δq₁.",
    },
)


def yoke_torque(made):
    slope = r * made.pick(
        {"position for derivative": sp.sin(q1), "constant ratio assumed": 1}, sp.cos(q1)
    )
    return made.pick({"lost sign": e2}, -e2) * made.pick({"ratio upside down": 1 / slope}, slope)


E1_YOKE, E1_YOKE_MISTAKES = slips(
    yoke_torque,
    {
        "lost sign": "The two works must cancel, not be equal. Set their sum to zero.",
        "ratio upside down": "Look at the units: a force divided by a length is not a torque.",
        "position for derivative": "r sin q₁ is where the yoke is. The torque depends on how fast "
        "that changes with q₁.",
        "constant ratio assumed": "Your torque is the same at every angle. The force's arm changes "
        "as the crank turns.",
    },
)

virtual_work = Exercise(
    "01-virtual-work",
    nudge=[
        "A small change in q₂ is the derivative dq₂/dq₁ times the small change in q₁. Then follow "
        "the lesson's proof.",
        "Differentiate the height with `sp.diff`, and multiply by `dq1`. Put that shift into "
        "δW = e₁ δq₁ + e₂ δq₂, and find the e₁ that makes the sum zero.",
        "With r = 0.2 m and q₁ = π/3, a turn of δq₁ = 0.01 rad lifts the slider by 0.001 m. "
        "Holding e₂ = −50 N there takes e₁ = +5 N·m.",
    ],
    remark="At the top of the stroke the crank holds any force with no torque at all.",
    dq2_yoke=Expression(
        DQ2_YOKE,
        mistakes=DQ2_YOKE_MISTAKES,
        also=[sp.diff(r * sp.sin(q1), q1) * dq1],
    ),
    dW_yoke=Expression(DW_YOKE, mistakes=DW_YOKE_MISTAKES),
    e1_yoke=Expression(E1_YOKE, mistakes=E1_YOKE_MISTAKES),
)


def converse_power(made):
    ratio = made.pick({"ratio upside down": 1 / n}, n)
    effort_2 = made.pick({"lost sign": 1}, -1) * ratio * e1
    return made.pick({"port 1 left out": 0}, e1 * qd1) + effort_2 * qd2


P_CONVERSE, P_CONVERSE_MISTAKES = slips(
    converse_power,
    {
        "lost sign": "The powers add, and the effort law brings a minus with it.",
        "ratio upside down": "You divided e₁ by n to get e₂. Read the effort law again.",
        "port 1 left out": "The power into port 1 is missing. The total has a term for each port.",
    },
)

converse = Exercise(
    "01-converse",
    nudge=[
        "Start from the sum of the two powers, and this time replace an effort. Which factor can "
        "you choose as you please?",
        "Replace e₂ in e₁q̇₁ + e₂q̇₂, and leave both velocities as they are. `sp.factor` then "
        "shows two factors, and the prompt says which quantity may take any value.",
        "With n = 3, e₁ = 2, q̇₁ = 10 and q̇₂ = 1, `P_converse` should be 14, so no lossless box "
        "moves like that. Which q̇₁ would make it zero? Would another e₁ change your answer?",
    ],
    remark="A lossless box that multiplies effort must pay for it in motion.",
    P_converse=Expression(
        P_CONVERSE,
        mistakes=[
            *P_CONVERSE_MISTAKES,
            Mistake(
                "conclusion assumed",
                sp.Integer(0),
                "The total will be zero, but first write it out. Do not use the constraint: "
                "that is what you are proving.",
            ),
        ],
        also=[e1 * qd1 - n * e1 * qd2],
    ),
    must_vanish=Equation(
        sp.Eq(qd1 - n * qd2, 0),
        mistakes=[
            Mistake(
                "wrong factor",
                sp.Eq(e1, 0),
                "That is a box with no load on it. The balance must hold whatever e₁ is.",
            ),
            Mistake(
                "lost sign",
                sp.Eq(qd1 + n * qd2, 0),
                "Put this back into your total power. Does it give zero?",
            ),
            Mistake(
                "common factor kept",
                sp.Eq(e1 * (qd1 - n * qd2), 0),
                "This is the whole power, with both its factors. Which of them may you choose "
                "freely? It is the other that has to vanish.",
            ),
        ],
        also=[sp.Eq(qd2, qd1 / n)],
    ),
)


def swapped_offset(made):
    offset = made.pick({"offset's sign": c0}, -c0)
    return offset / made.pick({"offset not scaled": 1, "times for divide": 1 / n}, n)


C0_SWAPPED, C0_SWAPPED_MISTAKES = slips(
    swapped_offset,
    {
        "offset's sign": "c₀ has to cross the equals sign.",
        "offset not scaled": "The new offset is measured at the other shaft. Divide the whole "
        "equation.",
        "times for divide": "You multiplied the offset by n. To leave q₂ alone, divide the whole "
        "equation by it.",
    },
)

reversal = Exercise(
    "01-reversal",
    nudge=[
        "Start from q₁ = n q₂ + c₀ each time. Rearrange it until the new port 1's displacement "
        "stands alone on the left, and read off the two coefficients.",
        "Give the new readings names of their own. With the arrow turned, q₁′ = −q₁ and q₂ stays "
        "as it was. With the ports exchanged, q₁′ is the old q₂, and q₂′ is the old q₁.",
        "With n = 2 and c₀ = 6, the reading q₂ = 1 goes with q₁ = 8. So your flipped constraint "
        "should turn 1 at port 2 into −8 at port 1, and your swapped one should turn 8 into 1.",
    ],
    remark="One machine, three descriptions. A ratio means nothing without its ports and arrows.",
    n_flipped=Expression(
        -n,
        mistakes=[
            Mistake("lost sign", n, "The same motion now reads with the other sign at port 1."),
            Mistake("ratio upside down", -1 / n, "Turning an arrow changes no sizes."),
        ],
    ),
    c0_flipped=Expression(
        -c0,
        mistakes=[
            Mistake("offset's sign", c0, "The offset is measured along port 1's arrow too."),
            Mistake("offset measured at port 2", -c0 / n, "The offset still belongs to port 1."),
        ],
    ),
    n_swapped=Expression(
        1 / n,
        mistakes=[
            Mistake(
                "extra sign",
                -1 / n,
                "No arrow has turned. Shafts that went the same way still do.",
            ),
            Mistake(
                "flip for swap",
                -n,
                "That turns an arrow round. From its other end, a reduction speeds things up.",
            ),
        ],
    ),
    c0_swapped=Expression(C0_SWAPPED, mistakes=C0_SWAPPED_MISTAKES),
)


def cascaded(made):
    def two_stages(na, ca, nb, cb, e1):
        n = made.pick({"ratios added": na + nb, "one stage upside down": na / nb}, na * nb)
        offsets = {
            "offsets added": ca + cb,
            "stages swapped": nb * ca + cb,
            "offset through both stages": n * cb + ca,
            "offset divided": cb / na + ca,
            "offset dropped": na * cb,
        }
        gain = made.pick({"divide for times": 1 / n, "n² for n": n**2, "stage left out": nb}, n)
        sign = made.pick({"delivered for inward effort": 1}, -1)
        return n, made.pick(offsets, na * cb + ca), sign * gain * e1

    return two_stages


TWO_STAGES, TWO_STAGES_MISTAKES = slips(
    cascaded,
    {
        "ratios added": "The second stage slows a motion that the first has slowed already. "
        "Substitute one constraint into the other.",
        "offsets added": "`cb` is measured on the middle shaft. It has to cross stage a to reach "
        "port 1.",
        "stages swapped": "You scaled the wrong offset. `ca` is at port 1 already.",
        "delivered for inward effort": "Each stage brings a minus, and so does the joint: stage b "
        "receives the opposite of the effort on stage a.",
        "divide for times": "Your slow end has the smaller effort, so power is going missing.",
        "one stage upside down": "You divide one ratio by the other. Both are defined the same way "
        "round, from port 1's side.",
        "offset through both stages": "`cb` is measured on the middle shaft, so it has only stage "
        "a to cross.",
        "offset divided": "You divide `cb` by a ratio. Put the second constraint into the first, "
        "and multiply out.",
        "offset dropped": "Your offset does not depend on `ca`. Stage a has an offset of its own.",
        "n² for n": "An effort meets each ratio only once.",
        "stage left out": "Your effort crosses stage b alone. It starts at port 1, and has stage a "
        "to cross first.",
    },
)

two_in_cascade = Exercise(
    "01-cascade",
    nudge=[
        "Put the second constraint into the first. For the efforts, go one stage at a time, and "
        "change the sign where the stages meet.",
        "Multiply out: whatever multiplies q₂ is the ratio, and the rest is the offset. Stage a's "
        "effort law gives the effort on its far port, and stage b's port 1 receives the opposite "
        "of that.",
        "`two_stages(2, 1, 3, 4, 5)` should return `(6, 9, -30)`. On the way, the effort on stage "
        "a from the middle shaft is −10.",
    ],
    remark="Two ideal transformers make one, with the same effort law as ever.",
    two_stages=Function(
        TWO_STAGES,
        inputs=[
            (3.0, 0.0, 5.0, 0.0, 2.0),
            (-4.0, 0.3, 2.5, 0.7, 1.5),
            (1.5, -0.8, -6.0, -0.2, -2.5),
        ],
        unseen=[(-6.0, -1.1, -0.4, 0.9, -3.0), (0.2, 2.0, -7.0, -0.6, 11.0)],
        returns=["n", "c0", "e2"],
        forbid=[cascade],
        mistakes=TWO_STAGES_MISTAKES,
        also=[lambda na, ca, nb, cb, e1: [nb * na, ca + cb * na, -nb * (na * e1)]],
    ),
)


def share(near, far):
    """The force at the end that is `near` from port 1."""

    def force(made):
        arm = made.pick({"arms swapped": near}, far)
        span = made.pick({"pivot at port 1": near + far - arm}, near + far)
        parts = {"equal shares": sp.S.Half, "ratio upside down": span / arm}
        return made.pick({"delivered for inward effort": e1}, -e1) * made.pick(parts, arm / span)

    right, mistakes = slips(
        force,
        {
            "arms swapped": "Slide port 1 right up to this end. Which end should then carry all "
            "the force?",
            "delivered for inward effort": "If all three forces push upwards, the beam flies away. "
            "The works must cancel.",
            "equal shares": "The ends share equally only if port 1 is in the middle. Raise one end "
            "and hold the other: how far does port 1 rise?",
            "pivot at port 1": "When only this end moves, the beam turns about the other end, not "
            "about port 1.",
            "ratio upside down": "Your end carries more than the whole force. It moves further "
            "than port 1 does, so its force is the smaller.",
        },
    )
    return Expression(right, mistakes=mistakes, also=[-e1 * (1 - near / (near + far))])


three_ports = Exercise(
    "01-three-ports",
    nudge=[
        "Hold port 3 and raise port 2 by δq₂; similar triangles give δq₁. That is one allowed "
        "motion, and its work must be zero. Then find a second.",
        "With port 3 held, the beam turns about its right end, and each point rises in proportion "
        "to its distance from there. Port 3 does no work, which leaves e₂ as the only unknown in "
        "δW = 0.",
        "With ℓ₂ = 1 m and ℓ₃ = 3 m, raising port 2 alone by 4 mm lifts port 1 by 3 mm. For "
        "e₁ = +8 N, `e2_beam` should come to −6 N, and the three forces should add to zero.",
    ],
    remark="Two free motions give two effort laws. A car's differential shares torque this way.",
    e2_beam=share(l2, l3),
    e3_beam=share(l3, l2),
)
