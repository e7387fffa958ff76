"""The problem families of lesson 02."""

from functools import cache

import sympy as sp

from cogwork.checks import Expression, Number, slips
from cogwork.drives import Load, Mesh, Shaft, Slider, Train, Transformer, drum, reflect
from cogwork.figures import draw_train
from cogwork.problems import Problem, family
from cogwork.teaching.chains import draw_chain, number
from cogwork.teaching.references import with_slips


@family("02-geared-flywheel", "A flywheel behind a gearbox", "warm-up")
def geared_flywheel(draw):
    Jm = draw.number("Jm", 2, 20, "kg·cm²")
    JL = draw.number("JL", 0.05, 2, "kg·m²")
    n = draw.whole("n", 5, 40)
    alpha = draw.number("alpha2", 2, 30, "rad/s²")
    draw.require(0.2 < JL / n**2 / Jm < 5, "that both inertias matter")

    def felt(made):
        rotor = made.pick({"rotor left out": 0, "unit of the rotor": Jm.shown}, Jm)
        return rotor + JL / made.pick({"n for n²": n, "times for divide": n**-2}, n**2)

    J, J_slips = slips(
        felt,
        {
            "n for n²": "The ratio acts twice: once on the motion, and once on the effort.",
            "times for divide": "The slow side should feel lighter from the fast side.",
            "rotor left out": "The motor has to turn its own rotor too.",
            "unit of the rotor": "The rotor's inertia is still in kg·cm².",
        },
    )
    tau, tau_slips = slips(
        lambda made: J * alpha * made.pick({"load's acceleration": 1}, n),
        {"load's acceleration": "That inertia is at the motor, which speeds up faster."},
    )

    def by_library():
        gearbox = Transformer(n)
        at_load = Load(JL) + reflect(Load(Jm), gearbox, to_port=2)
        at_motor = Load(Jm) + reflect(Load(JL), gearbox)
        return {"J_seen": at_motor.inertia, "tau_needed": at_load.inertia * alpha / n}

    parts = [Shaft("motor", Jm), Shaft("flywheel", JL)]
    train = Train(parts, [Mesh("motor", "flywheel", Transformer(n))], coordinates=["motor"])
    labels = {"motor": Jm.label, "flywheel": JL.label, ("motor", "flywheel"): n.label}

    return Problem(
        f"""
        A motor, whose rotor has {Jm}, turns a flywheel of {JL} through an ideal gearbox of
        ratio {n}.

        1. Find `J_seen`, the whole inertia that the motor feels.
        2. Find `tau_needed`, the motor's torque that speeds the **flywheel** up at {alpha}.
        """,
        figure=draw_train(train, labels, {"motor": r"\tau"}, motor="motor"),
        nudge=[
            "Carry the flywheel across the gearbox, and add it to what is there already.",
            "Torque is inertia times acceleration, with all three on one side of the gearbox.",
        ],
        solution=[
            ("An inertia divides by n² on its way to the motor.", "J_seen = Jm + JL / n**2"),
            ("The motor speeds up n times as fast.", "tau_needed = J_seen * n * alpha2"),
        ],
        confirm=by_library,
        J_seen=Number(J, "kg*m**2", mistakes=J_slips),
        tau_needed=Number(tau, "N*m", mistakes=tau_slips),
    )


@family("02-any-shaft", "A whole load, felt from any shaft", structural=True)
def any_shaft(draw):
    chain = draw_chain(draw, 2, sealed=True)
    at = draw.pick(0, 1, 2)
    elsewhere = [body for body in range(3) if body != at]
    chain.place("inertia", 0, draw.pick(1, 2))
    chain.place("damping", *sorted(draw.some(range(3), 2)))
    # A hand can turn against a few newton-metres, and a motor that is off gives none.
    n = abs(chain.ratio(to=at))
    chain.place("stiffness", draw.pick(*elsewhere), about=4 / n**2)
    chain.place("effort", draw.pick(*(body for body in elsewhere if body != 0)), about=3 / n)
    asked = {"J_felt": "inertia", "b_felt": "damping", "k_felt": "stiffness", "e0_felt": "effort"}

    def by_library():
        train = chain.train(at)
        felt = train.mass_matrix, train.damping_matrix, train.stiffness_matrix
        return dict(zip(asked, (one.item() for one in (*felt, train.constant_effort)), strict=True))

    return Problem(
        f"""
        {chain.layout}

        {chain.loads}

        With the power off, you turn **{chain.bodies[at]}** by hand, through the angle
        $q$. The torque that you need is $J\\ddot q + b\\dot q + kq + e_0$. Find `J_felt`, `b_felt`,
        `k_felt` and `e0_felt`, the last with its sign.
        """,
        figure=chain.figure(),
        nudge=[
            "Find each stage's signed ratio. Each part crosses only the stages between it and you.",
            "Inertia, damping and stiffness cross by the square of the ratio, and a constant "
            "torque by the ratio itself, with its sign.",
            "A part that moves faster than your hand feels larger than it is.",
        ],
        solution=[*chain.steps, *(chain.felt_step(*pair, at=at) for pair in asked.items())],
        confirm=by_library,
        **{name: chain.felt_answer(quantity, at=at) for name, quantity in asked.items()},
    )


@family("02-preload", "A spring that is wound at zero", structural=True)
def preload(draw):
    chain = draw_chain(draw, 1, sealed=True)
    at, read = draw.pick(0, 1), draw.pick(0, 1)
    far = 1 - at
    hand, sprung = chain.bodies[at], chain.bodies[far]
    sign = draw.pick(1, -1)
    z = draw.number("z", 0.2 * sign, 1.2 * sign, "rad")
    # The hand's angle with the spring slack, for the offset as it was read.
    n = chain.ratio(at=at, to=far)
    slack = z if read == at else -n * z
    # Both are sized so that the hand feels a few newton-metres.
    k = chain.put("stiffness", far, 1.5 * n**2 / abs(slack), spread=1.8)
    wound = abs(k / n**2 * slack * chain.ratio(at=at))
    tau = chain.put("effort", 1, wound * draw.pick(0.4, 2.5), spread=1.5)

    def holding(made):
        misread = z if read == far else -n * z
        offsets = {"preload left out": 0, "offset's sign": -slack}
        offset = made.pick(offsets | {"offset at the wrong port": misread}, slack)
        stiffness = made.pick({"preload from the load's stiffness": k}, k / n**2)
        crossed = made.pick({"constant load divided by n²": n**2}, n) if at == 0 else 1
        way = made.pick({"constant load left out": 0, "constant load's sign": -1}, 1)
        return made.pick({"lost sign": -1}, 1) * (way * tau / crossed - stiffness * offset)

    def resting(made):
        return -holding(made) / made.pick({"load not reflected": k}, k / n**2)

    def by_library():
        ratio = chain.stages[0].transformer.ratio
        box = Transformer(ratio, z) if read == 0 else Transformer(1 / ratio, z).reversed()
        parts = chain.train().parts
        names = [part.name for part in parts]
        train = Train(parts, [Mesh(*names, box)], coordinates=[hand.name])
        K, e0 = train.stiffness_matrix.item(), train.constant_effort.item()
        return {"k_hand": K, "tau_zero": e0, "q_rest": -e0 / K}

    return Problem(
        f"""
        {chain.layout}

        A spring of {k} ties {sprung} to the frame, and is slack when {sprung}'s angle is zero.
        A constant torque of {tau} acts on {chain.bodies[1]}, in the negative direction. The
        zeros disagree: when {chain.bodies[1 - read]}'s angle is zero, {chain.bodies[read]}'s is
        {z}. With the power off, you hold **{hand}**. Find:

        1. `k_hand`, the stiffness that you feel;
        2. `tau_zero`, the signed torque with which you hold {hand} still at its own zero;
        3. `q_rest`, the signed angle at which it would stay with no torque from you.
        """,
        figure=chain.figure(),
        nudge=[
            "Write the constraint with its offset. Where is your shaft when the spring is slack?",
            "You feel a spring that is slack at that angle, and a constant torque. Write the "
            "torque that you need at any angle q, and then set q, or the torque, to zero.",
        ],
        solution=[
            *chain.steps,
            chain.felt_step("k_hand", "stiffness", at=at),
            (
                f"The spring is slack when {sprung} is at zero. Find {hand}'s angle then."
                + ("" if read == at else f" From its own zero, {sprung} must turn back by $z$."),
                "q_slack = z" if read == at else f"q_slack = -z {'*' if at == 0 else '/'} n1",
            ),
            (
                "The constant torque is on your shaft already."
                if at == 1
                else "The constant torque crosses by the ratio once, with its sign.",
                "e0 = tau1" if at == 1 else "e0 = tau1 / n1",
            ),
            (
                r"At the angle $q$ you need the torque $k\,(q - q_\text{slack}) + e_0$, where $k$ "
                "is the stiffness that you feel. Set $q$ to zero.",
                "tau_zero = k_hand * (0 - q_slack) + e0",
            ),
            ("Set that torque to zero instead.", "q_rest = q_slack - e0 / k_hand"),
        ],
        confirm=by_library,
        k_hand=chain.felt_answer("stiffness", at=at),
        tau_zero=number(
            holding,
            {
                "preload left out": "The spring hardly counts in your sum. It is wound when your "
                "shaft is at zero.",
                "constant load left out": "The constant torque counts for little or nothing.",
                "lost sign": "That is the torque of the shaft on your hand. Give yours on it.",
                "offset's sign": "The spring's term has the wrong sign. Which way is it wound?",
                "constant load's sign": "The constant torque's term has the wrong sign. Which way "
                "does it turn your shaft?",
                "offset at the wrong port": "You have the two shafts' readings the wrong way "
                "round. Which of them is at zero when the reading is taken?",
                "preload from the load's stiffness": "You pair the spring's own stiffness with an "
                "angle of the other shaft.",
                "constant load divided by n²": "A constant load meets the ratio only once.",
            },
            "N*m",
        ),
        q_rest=number(
            resting,
            {
                "preload left out": "The offset is missing. The spring is not slack at your zero.",
                "constant load left out": "There the spring is slack, or nearly so. It has to hold "
                "the constant torque.",
                "lost sign": "Let go at zero, and the shaft moves against the torque that held it.",
                "load not reflected": "Use the stiffness that is felt at your shaft.",
            },
            "rad",
        ),
    )


q1, q2, q3, qd1, qd2, qd3, na, nb = sp.symbols(
    "q_1 q_2 q_3 qdot_1 qdot_2 qdot_3 n_a n_b", real=True
)
Ja, Jb, kL, m, r, g = sp.symbols("J_a J_b k_L m r g", positive=True)
ENERGY_SYMBOLS = {
    **{"q1": q1, "q2": q2, "q3": q3, "qd1": qd1, "qd2": qd2, "qd3": qd3, "na": na, "nb": nb},
    **{"Ja": Ja, "Jb": Jb, "kL": kL, "m": m, "r": r, "g": g},
}
SHAFTS = (1, 2, 3)
# Each shaft's speed over shaft 3's.
SPEEDS = {1: na * nb, 2: nb, 3: sp.S.One}
RATIO_CODE = {(1, 2): "na", (2, 3): "nb", (1, 3): "(na * nb)"}
MESHES = [Mesh("1", "2", Transformer(na)), Mesh("2", "3", Transformer(nb))]


@cache
def three_shafts(on_a, on_b, sprung, wound):
    """The schematic, with each part on the shaft of that number."""
    inertias, parts, labels = {on_a: Ja, on_b: Jb}, [], {("1", "2"): "n_{a}", ("2", "3"): "n_{b}"}
    for i in SHAFTS:
        parts.append(Shaft(str(i), inertias.get(i, 0), stiffness=kL if i == sprung else 0))
        carried = [symbol for on, symbol in ((on_a, "J_{a}"), (on_b, "J_{b}")) if on == i]
        labels[str(i)] = ", ".join([f"shaft {i}", *carried, *["k_{L}"] * (i == sprung)])
    hoist = Mesh(str(wound), "mass", drum(r))
    train = Train([*parts, Slider("mass", m)], [*MESHES, hoist], coordinates=["1"])
    return draw_train(train, labels | {"mass": "m", (str(wound), "mass"): "r"}, hanging="mass")


@cache
def speeds_by_library(at):
    """Each shaft's speed when shaft `at` has unit speed."""
    return Train([Shaft(str(i)) for i in SHAFTS], MESHES, coordinates=[str(at)]).G


@family(
    "02-count-energy", "Reflect by energy", "examination", structural=True, symbols=ENERGY_SYMBOLS
)
def count_energy(draw):
    at, sprung, wound = (draw.pick(*SHAFTS) for _ in range(3))
    on_a, on_b = draw.some(SHAFTS, 2)
    draw.require(not at == sprung == wound, "that the spring or the weight crosses a stage")
    q, qd = ENERGY_SYMBOLS[f"q{at}"], ENERGY_SYMBOLS[f"qd{at}"]

    def speed(made, shaft):
        """This shaft's speed over that of the one asked about."""
        return (SPEEDS[shaft] / SPEEDS[at]) ** made.pick({"times for divide": -1}, 1)

    def inertia(made):
        power = made.pick({"n for n²": 1}, 2)
        hanging = made.pick({"mass left out": 0}, m * r**2)
        parts = ((Ja, on_a), (Jb, on_b), (hanging, wound))
        return sum(size * speed(made, shaft) ** power for size, shaft in parts)

    def kinetic(made):
        return inertia(made) * qd**2 / made.pick({"lost half": 1}, 2)

    def stiffness(made):
        return kL * speed(made, sprung) ** made.pick({"n for n²": 1}, 2)

    def weight(made):
        way = made.pick({"weight left out": 0, "weight's sign lost": -1}, 1)
        power = made.pick({"constant load divided by n²": 2}, 1)
        return way * m * g * r * speed(made, wound) ** power

    def potential(made):
        return stiffness(made) * q**2 / made.pick({"lost half": 1}, 2) + weight(made) * q

    def by_library():
        G = dict(zip(SHAFTS, speeds_by_library(at), strict=True))
        spins = Ja * (G[on_a] * qd) ** 2 + Jb * (G[on_b] * qd) ** 2
        height = r * G[wound] * q
        T = (spins + m * height.xreplace({q: qd}) ** 2) / 2
        U = kL * (G[sprung] * q) ** 2 / 2 + m * g * height
        # Central differences are exact for a quadratic.
        slope = (U.xreplace({q: q + 1}) - U.xreplace({q: q - 1})) / 2
        return {"T_all": T, "U_all": U, "J_same": 2 * T.xreplace({qd: 1}), "e_still": slope}

    def factor(shaft):
        if shaft == at:
            return "1"
        return f"1 / {RATIO_CODE[at, shaft]}" if shaft > at else RATIO_CODE[shaft, at].strip("()")

    squared = {"n for n²": "Energy goes with the motion squared, and so with the ratio squared."}
    crossing = {
        "times for divide": f"Your ratios act the wrong way round. Solve the constraints for each "
        f"shaft's motion in terms of shaft {at}'s."
    }
    no_mass = {"mass left out": "The hanging mass is missing. It moves too."}
    weight_hints = {
        "weight's sign lost": "The weight's term has the wrong sign. The mass rises as its drum "
        "turns the positive way.",
        "constant load divided by n²": "A height goes with the angle, not with its square, so the "
        "weight meets the ratio only once.",
    }
    return Problem(
        f"""
        Two ideal gearboxes tie three shafts together, by $q_1 = n_a q_2$ and $q_2 = n_b q_3$.
        Shaft {on_a} carries a flywheel of inertia $J_a$, and shaft {on_b} one of $J_b$. A spring
        $k_L$, slack at zero, ties shaft {sprung} to the frame. A mass $m$ hangs from a drum on
        shaft {wound}, and rises by $r\\,q_{wound}$. Gravity is $g$, and all else is massless.

        Find how it all feels from **shaft {at}**, by energy. Use no motion of another shaft.

        1. `T_all`: the kinetic energy, in terms of $\\dot q_{at}$.
        2. `U_all`: the potential energy, in terms of $q_{at}$. Take it as zero at $q_{at} = 0$.
        3. `J_same`: the one inertia on shaft {at} that would hold the same kinetic energy.
        4. `e_still`: the signed torque on shaft {at} that holds it still at $q_{at}$.
        """,
        figure=three_shafts(on_a, on_b, sprung, wound),
        nudge=[
            "Write each part's energy with the motion of its own shaft. Then use the constraints.",
            "Compare your energies with ½ J q̇² and with ½ k q² + e₀ q. A load with that potential "
            "energy needs the torque k q + e₀ to hold it.",
        ],
        solution=[
            (
                f"Each loaded shaft moves by some multiple $s$ of shaft {at}'s motion.",
                "\n".join(f"s{i} = {factor(i)}" for i in sorted({on_a, on_b, sprung, wound})),
            ),
            (
                "The flywheels spin, and the mass moves at $r$ times its drum's speed.",
                f"T_all = (Ja * (s{on_a} * qd{at})**2 + Jb * (s{on_b} * qd{at})**2"
                f" + m * (r * s{wound} * qd{at})**2) / 2",
            ),
            (
                "The spring is wound by its own shaft's angle, and the mass rises.",
                f"U_all = kL * (s{sprung} * q{at})**2 / 2 + m * g * r * s{wound} * q{at}",
            ),
            (
                "One inertia would hold half its size times the speed squared.",
                f"J_same = sp.expand(2 * T_all / qd{at}**2)",
            ),
            (
                "In a small turn, the work of your torque is the gain in potential energy.",
                f"e_still = U_all.diff(q{at})",
            ),
        ],
        confirm=by_library,
        T_all=Expression(
            **with_slips(
                kinetic,
                squared | crossing | no_mass | {"lost half": "A kinetic energy has a half in it."},
            )
        ),
        U_all=Expression(
            **with_slips(
                potential,
                crossing
                | weight_hints
                | {
                    "lost half": "A spring's energy has a half in it.",
                    "weight left out": "The mass changes its height, and that stores energy too.",
                },
            )
        ),
        J_same=Expression(
            **with_slips(
                lambda made: inertia(made) / made.pick({"half left in": 2}, 1),
                squared | {"half left in": "The half belongs to the energy, not to the inertia."},
            )
        ),
        e_still=Expression(
            **with_slips(
                lambda made: made.pick({"lost sign": -1}, 1) * (stiffness(made) * q + weight(made)),
                weight_hints | {"lost sign": "That is the load's torque on the shaft. Give yours."},
            )
        ),
    )
