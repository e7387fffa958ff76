"""The problem families of lesson 11."""

from itertools import accumulate
from operator import mul

import numpy as np

from cogwork.checks import Array, Number, slips
from cogwork.drives import Differential, HarmonicDrive, Mesh, Planetary, Shaft, Train, gears
from cogwork.figures import draw_train
from cogwork.problems import Problem, family

MEMBERS = ("sun", "carrier", "ring")
POSITIVE = "Every shaft is positive counter-clockwise, seen from the left."
WILLIS = r"$N_s\omega_s + N_r\omega_r - (N_s + N_r)\,\omega_c = 0$"
WILLIS_SLIPS = {
    "sun and ring swapped": "In Willis's equation, each gear's speed goes with its own teeth.",
    "carrier's sign lost": "Lock the set, so that all three speeds are equal. Does your equation "
    "still hold?",
}
IN_TEETH = {"sun": "Ns", "carrier": "-(Ns + Nr)", "ring": "Nr"}


def planetary_teeth(draw):
    """The sun's teeth and the ring's. Three planets fit evenly only if the sum divides by 3."""
    Ns = draw.whole("Ns", 16, 36)
    planet = draw.pick(*(teeth for teeth in range(14, 32) if (Ns + teeth) % 3 == 0))
    return Ns, draw.given("Nr", Ns + 2 * planet)


def willis(Ns, Nr, made=()):
    """Each member's coefficient in Willis's equation."""
    sun, ring = (Nr, Ns) if "sun and ring swapped" in made else (Ns, Nr)
    carrier = Ns + Nr if "carrier's sign lost" in made else -(Ns + Nr)
    return {"sun": sun, "carrier": carrier, "ring": ring}


def coefficients_in_python(members, formulas):
    return "\n".join(f"c_{member.replace(' ', '_')} = {formulas[member]}" for member in members)


@family("11-hold-one-member", "Hold one member of a planetary", "warm-up", structural=True)
def hold_one_member(draw):
    driven, output, held = draw.some(MEMBERS, 3)
    Ns, Nr = planetary_teeth(draw)
    measured, asked = draw.some([driven, output], 2)
    speed = draw.number("omega", 20, 300, "rad/s", rf"\omega_{{{measured[0]}}}")

    def ratio(made):
        # With the carrier held, swapping sun and ring is the same as turning the ratio over.
        c = willis(Ns, Nr, () if held == "carrier" else made)
        n = -c[output] / c[driven]
        if held != "carrier" and "carrier taken as held" in made:
            n = -Nr / Ns
        return made.pick({"ratio upside down": 1 / n, "lost sign": -n}, n)

    n, n_slips = slips(
        ratio,
        {
            "sun and ring swapped": WILLIS_SLIPS["sun and ring swapped"],
            "carrier taken as held": "That is the sun's speed over the ring's when the carrier is "
            f"held. Here it is the {held} that stands still.",
            "ratio upside down": f"The ratio is the {driven}'s speed over the {output}'s.",
            "lost sign": "Mind the sign when you move a term across Willis's equation.",
        },
    )
    power = -1 if measured == driven else 1
    other, other_slips = slips(
        lambda made: speed * made.pick({"ratio upside down": 1 / n, "lost sign": -n}, n) ** power,
        {
            "ratio upside down": f"The {driven}'s speed is the ratio times the {output}'s.",
            "lost sign": f"The sign of the ratio says whether the {asked} turns the same way.",
        },
    )
    train = Train(
        [Shaft(name) for name in (driven, output, held)],
        [Planetary(*MEMBERS, teeth=(int(Ns), int(Nr)))],
        held=[held],
        coordinates=[measured],
    )

    def by_library():
        speeds = train.speeds({measured: speed})
        return {"n_set": speeds[driven] / speeds[output], "omega_other": speeds[asked]}

    labels = {driven: "motor", output: "output", held: "", ("sun", "ring"): (Ns.label, Nr.label)}
    return Problem(
        f"""
        A planetary has {Ns} teeth on its sun and {Nr} on its ring. The **{held}** is held. A motor
        turns the **{driven}**, and the **{output}** is the output. {POSITIVE}

        1. Find `n_set`, the signed ratio of the {driven}'s speed to the {output}'s.
        2. The {measured} turns at {speed}. Find `omega_other`, the signed speed of the {asked}.
        """,
        figure=draw_train(train, labels, motor=driven),
        nudge=[
            "One equation ties the three speeds. What do you know of the held member's?",
            "Put that speed to zero in Willis's equation, and two terms are left.",
        ],
        solution=[
            (
                f"Willis's equation is {WILLIS}. The {held} stands still, which leaves two terms.",
                coefficients_in_python([driven, output], IN_TEETH),
            ),
            ("Those two terms add to zero.", f"n_set = -c_{output} / c_{driven}"),
            (
                f"The {driven}'s speed is that ratio times the {output}'s.",
                f"omega_other = omega {'/' if measured == driven else '*'} n_set",
            ),
        ],
        confirm=by_library,
        n_set=Number(n, mistakes=n_slips),
        omega_other=Number(other, "rad/s", mistakes=other_slips),
    )


@family("11-layshafts-and-idlers", "Layshafts and idlers", structural=True)
def layshafts_and_idlers(draw):
    middle = draw.some(["idler", "layshaft", draw.pick("idler", "layshaft")], 3)
    kinds = ["motor", *middle, "output"]
    names = ["motor", *(f"{kind} {i}" for i, kind in enumerate(middle, start=1)), "output"]
    # Mesh i joins shaft i to shaft i + 1. At most one is internal, and never an idler's.
    internal = draw.pick(None, *(i for i in range(4) if "idler" not in kinds[i : i + 2]))
    asked = draw.pick(0, 4)

    driving, driven = [draw.whole("N0", 14, 22)], []
    for i, kind in enumerate(kinds[1:], start=1):
        low, high = (24, 36) if kind == "idler" else (42, 64)
        driven.append(draw.whole(f"N{i}a" if kind == "layshaft" else f"N{i}", low, high))
        if kind != "output":
            driving.append(driven[-1] if kind == "idler" else draw.whole(f"N{i}b", 16, 26))

    def ratios(made=()):
        """The signed ratio of each mesh."""
        sense = [1 if i == internal else -1 for i in range(4)]
        if "lost sign" in made:
            sense[0] *= -1
        return [s * big / small for s, big, small in zip(sense, driven, driving, strict=True)]

    # Each inertia is sized so that it matters at the motor. An idler, being one gear, is lighter
    # than any layshaft.
    to_motor = [1, *accumulate(ratios(), mul)]
    heaviest_idler = max(0.6 * to_motor[i] ** 2 for i in range(5) if kinds[i] == "idler")

    def inertias(kind, n):
        """The least and the greatest inertia of a shaft, in kg·cm²."""
        if kind == "layshaft":
            least = max(0.4 * n**2, 1.1 * heaviest_idler)
            return least, 1.3 * least
        return 0.45 * n**2, (0.6 if kind == "idler" else 1.2) * n**2

    J = [draw.number(f"J{i}", *inertias(kinds[i], n), "kg·cm²") for i, n in enumerate(to_motor)]
    draw.require(abs(to_motor[-1]) < 40, "that the output's inertia is a sensible one")

    def whole_ratio(made):
        n = np.prod(ratios(made))
        if "layshaft taken for an idler" in made:
            n = np.sign(n) * driven[-1] / driving[0]
        return made.pick({"ratio upside down": 1 / n}, n)

    def felt(made):
        n = made.pick({"one stage for every body": [1, *ratios()]}, to_motor)
        power = made.pick({"n for n²": 1}, 2)
        counted = [i for i in range(5) if kinds[i] != "idler" or "idler left out" not in made]
        at = 4 - asked if "felt at the other end" in made else asked
        return sum(J[i] * abs(to_motor[at] / n[i]) ** power for i in counted)

    n, n_slips = slips(
        whole_ratio,
        {
            "lost sign": "Count the external meshes. Each one reverses.",
            "ratio upside down": "The ratio is the motor's speed over the output's.",
            "layshaft taken for an idler": "Only an idler's teeth cancel. A layshaft is driven by "
            "one gear, and drives with another.",
        },
    )
    J_felt, J_slips = slips(
        felt,
        {
            "n for n²": "Energy goes with speed squared.",
            "idler left out": "An idler spins, and so it holds energy.",
            "one stage for every body": "You carried each shaft across one mesh. Carry it across "
            "every mesh on the way.",
            "felt at the other end": f"That is felt at the {names[4 - asked]}.",
        },
    )
    meshes = [
        Mesh(names[i], names[i + 1], gears(driving[i], driven[i], internal=i == internal))
        for i in range(4)
    ]
    train = Train(list(map(Shaft, names, J)), meshes, coordinates=[names[asked]])

    def by_library():
        speeds = train.speeds({names[asked]: 1})
        return {"n_whole": speeds["motor"] / speeds["output"], "J_felt": train.mass_matrix[0, 0]}

    def told(i):
        """The line of the prompt about shaft i."""
        if kinds[i] == "motor":
            return f"- The motor has {J[i]}. It drives with a pinion of {driving[i]} teeth."
        if kinds[i] == "idler":
            return f"- Idler {i} has {J[i]}. It is one gear, of {driving[i]} teeth."
        gear = "a **ring**" if internal == i - 1 else "a gear"
        by = f"has {J[i]}. It is driven through {gear} of {driven[i - 1]} teeth"
        if kinds[i] == "output":
            return f"- The output {by}."
        return f"- Layshaft {i} {by}, and drives with a gear of {driving[i]}."

    labels = {name: f"{name}\n{inertia.symbol}" for name, inertia in zip(names, J, strict=True)}
    labels |= {(names[i], names[i + 1]): (driving[i].label, driven[i].label) for i in range(4)}
    steps = [
        f"n{i + 1} = {'-' * (i != internal)}{driven[i].name} / {driving[i].name}"
        + f" * n{i}" * (i > 0)
        for i in range(4)
    ]
    at_motor = "J0 + J1 / n1**2 + J2 / n2**2 + J3 / n3**2 + J4 / n4**2"
    return Problem(
        "\n\n".join(
            [
                "A mixer's drive has five parallel shafts, each of which drives the next. "
                "The gears are ideal, and a mesh is external unless it has a ring. Each inertia "
                f"includes all that is fixed to its shaft. {POSITIVE}",
                "\n".join(map(told, range(5))),
                "1. Find `n_whole`, the signed ratio of the motor's speed to the output's.\n"
                f"2. Find `J_felt`, the whole train's inertia as felt at the **{names[asked]}**.",
            ]
        ),
        figure=draw_train(train, labels, motor="motor"),
        nudge=[
            "Go one mesh at a time, and note how fast each shaft turns beside the motor.",
            "Each inertia counts by the square of its speed over that of the shaft in question.",
        ],
        solution=[
            (
                "Find the motor's speed over each shaft's. A mesh multiplies it by the driven "
                "teeth over the driving teeth, and an external mesh changes its sign.",
                "\n".join([*steps, "n_whole = n4"]),
            ),
            (
                "Each inertia divides by the square of its own ratio on its way to the motor."
                + " Their sum multiplies by $n^2$ on its way to the output." * (asked == 4),
                f"J_felt = ({at_motor}) * n4**2" if asked == 4 else f"J_felt = {at_motor}",
            ),
        ],
        confirm=by_library,
        n_whole=Number(n, mistakes=n_slips),
        J_felt=Number(J_felt, "kg*m**2", mistakes=J_slips),
    )


def phase_shifter(draw):
    """A harmonic drive: its description, constraint, coefficients as Python, and model."""
    Nf = draw.given("Nf", draw.pick(60, 80, 100, 120, 160))
    Nr = draw.given("Nr", Nf + 2)
    c = {"wave generator": Nr - Nf, "flexspline": Nf, "circular spline": -Nr}
    return (
        "A printing press shifts one roller against another through a harmonic drive. Its "
        f"flexspline has {Nf} teeth and its circular spline {Nr}.",
        r"$(N_r - N_f)\,\omega_w + N_f\omega_f - N_r\omega_r = 0$",
        c,
        dict(zip(c, ["Nr - Nf", "Nf", "-Nr"], strict=True)),
        HarmonicDrive(*c, teeth=(Nf, Nr)),
    )


def axle():
    """A differential, told as `phase_shifter` tells a harmonic drive."""
    c = {"cage": -2, "left wheel": 1, "right wheel": 1}
    return (
        "On a test rig, a differential joins a cage to a left wheel and a right wheel.",
        r"$\omega_\text{left} + \omega_\text{right} - 2\,\omega_\text{cage} = 0$",
        c,
        c,
        Differential(*c),
    )


@family("11-three-ports", "Three shafts share a torque", structural=True)
def three_ports(draw):
    is_harmonic = draw.pick(True, False)
    machine, constraint, c, formulas, coupling = phase_shifter(draw) if is_harmonic else axle()
    unknown = draw.pick(*c)
    a, b = (port for port in c if port != unknown)
    loaded = draw.pick(*c)
    first, second = (port for port in c if port != loaded)

    def sized(name, port, symbol, unit, usual, at_generator):
        low, high = at_generator if port == "wave generator" else usual
        return draw.number(name, low, high, unit, rf"{symbol}_{{\text{{{port.split()[0]}}}}}")

    speed_a = sized("omega1", a, r"\omega", "rad/s", (2, 9), (60, 300))
    speed_b = sized("omega2", b, r"\omega", "rad/s", (2, 9), (60, 300))
    tau = sized("tau", loaded, r"\tau", "N·m", (20, 150), (0.3, 2))

    def third_speed(made):
        terms = c[a] * speed_a * (f"speed left out @ {a}" not in made)
        terms += c[b] * speed_b * (f"speed left out @ {b}" not in made)
        return made.pick({"lost sign": 1}, -1) * terms / c[unknown]

    speed, speed_slips = slips(
        third_speed,
        {"lost sign": "Mind the sign when you move a term across the constraint."}
        | {
            f"speed left out @ {port}": f"That would be so with the {port} held, but it turns too."
            for port in (a, b)
        },
    )
    speeds = {a: speed_a, b: speed_b, unknown: speed}
    draw.require(0.5 < abs(speed) < 400, "that the third shaft turns at a sensible speed")

    def torque_into(port):
        def torque(made):
            share = made.pick({"ratio upside down": c[loaded] / c[port]}, c[port] / c[loaded])
            share = made.pick({"all power through one port": -speeds[loaded] / speeds[port]}, share)
            return made.pick({"delivered for inward effort": -1}, 1) * share * tau

        right, mistakes = slips(
            torque,
            {
                "delivered for inward effort": "Your sign is for what the shaft receives. The "
                "torque into the gears opposes it.",
                "ratio upside down": "The larger coefficient goes with the larger torque.",
                "all power through one port": f"This balances the {loaded}'s power with the "
                f"{port}'s alone, but the third shaft carries power too.",
            },
        )
        return Number(right, "N*m", mistakes=mistakes)

    train = Train(list(map(Shaft, c)), [coupling], coordinates=[a, b])

    def by_power_balance():
        # The three powers add to zero in each of two independent motions.
        motions = [train.speeds({a: 1.0, b: 0.0}), train.speeds({a: 0.0, b: 1.0})]
        rows = [[motion[first], motion[second]] for motion in motions]
        torques = np.linalg.solve(rows, [-tau * motion[loaded] for motion in motions])
        third = train.speeds({a: speed_a, b: speed_b})[unknown]
        return {"omega_third": third, "tau_first": torques[0], "tau_second": torques[1]}

    def of(port):
        return f"c_{port.replace(' ', '_')}"

    labels = {a: f"{a}\n{speed_a.label}", b: f"{b}\n{speed_b.label}"}
    return Problem(
        f"""
        {machine} None of the three shafts is held. The {a} turns steadily at {speed_a}, and the
        {b} at {speed_b}. The torque **into** the gears at the {loaded} is {tau}. The gears are
        ideal. {POSITIVE}

        1. Find `omega_third`, the signed speed of the {unknown}.
        2. Find `tau_first`, the signed torque **into** the gears at the {first}.
        3. Find `tau_second`, the signed torque **into** the gears at the {second}.
        """,
        figure=draw_train(train, labels, {loaded: tau.label}),
        nudge=[
            "Write the one constraint that ties the three speeds. It answers all three questions.",
            "The three powers add to zero in every motion that the constraint allows.",
            "So the torques are in the proportion of the constraint's coefficients.",
        ],
        solution=[
            (f"The constraint is {constraint}.", coefficients_in_python(c, formulas)),
            (
                f"Solve it for the speed of the {unknown}.",
                f"omega_third = -({of(a)} * omega1 + {of(b)} * omega2) / {of(unknown)}",
            ),
            (
                "The torques into the gears are in the proportion of the coefficients.",
                f"tau_first = tau * {of(first)} / {of(loaded)}\n"
                f"tau_second = tau * {of(second)} / {of(loaded)}",
            ),
        ],
        confirm=by_power_balance,
        omega_third=Number(speed, "rad/s", mistakes=speed_slips),
        tau_first=torque_into(first),
        tau_second=torque_into(second),
    )


@family("11-two-motors", "Two motors on one planetary", "examination", structural=True)
def two_motors(draw):
    geared, direct, output = draw.some(MEMBERS, 3)
    internal, powered = draw.pick(True, False), draw.pick(0, 1)
    Ns, Nr = planetary_teeth(draw)
    N1, N2 = draw.whole("N1", 16, 24), draw.whole("N2", 40, 64)
    J1, Jg = draw.number("J1", 2, 8, "kg·cm²"), draw.number("Jg", 15, 50, "kg·cm²")
    J2, JL = draw.number("J2", 8, 30, "kg·cm²"), draw.number("JL", 10, 60, "kg·cm²")
    tau = draw.number("tau", 0.2, 2, "N·m", rf"\tau_{{{powered + 1}}}")

    def motion(made):
        c, n = willis(Ns, Nr, made), N2 / N1 if internal else -N2 / N1
        n = made.pick({"lost sign": -n, "ratio upside down": 1 / n}, n)
        load = [-c[geared] / n / c[output], -c[direct] / c[output]]
        return np.array([[1, 0], [0, 1], [1 / n, 0], load])

    G, G_slips = slips(
        motion,
        WILLIS_SLIPS
        | {
            "lost sign": "An external mesh reverses, and an internal one does not.",
            "ratio upside down": "The larger gear of a pair is the slower.",
        },
    )

    def inertia(made):
        rotors = made.pick({"rotor left out": [0, 0]}, [J1, J2])
        M = G.T @ np.diag([*rotors, made.pick({"gear left out": 0}, Jg), JL]) @ G
        return M * made.pick({"coupling left out": np.eye(2), "coupling doubled": 2 - np.eye(2)}, 1)

    M, M_slips = slips(
        inertia,
        {
            "coupling left out": "A shaft that moves with two coordinates couples them.",
            "coupling doubled": "The energy's cross term is shared between two entries.",
            "rotor left out": "Each motor has to turn its own rotor too.",
            "gear left out": f"The {geared}'s shaft turns with motor 1, and holds energy too.",
        },
    )

    def accelerations(made):
        torques = tau * np.eye(2)[made.pick({"wrong motor": 1 - powered}, powered)]
        return np.linalg.solve(M * made.pick({"other motor held": np.eye(2)}, 1), torques)

    alpha, alpha_slips = slips(
        accelerations,
        {
            "other motor held": "The idle motor is free to turn, and the coupling term moves it.",
            "wrong motor": f"The torque is motor {powered + 1}'s.",
        },
    )
    shafts = {geared: "gear", direct: "motor 2", output: "load"}
    train = Train(
        [Shaft("motor 1", J1), Shaft("motor 2", J2), Shaft("gear", Jg), Shaft("load", JL)],
        [
            Mesh("motor 1", "gear", gears(N1, N2, internal=internal)),
            Planetary(*(shafts[member] for member in MEMBERS), teeth=(Ns, Nr)),
        ],
        coordinates=["motor 1", "motor 2"],
    )

    def by_library():
        found = train.efforts({train.coordinates[powered]: tau}).acceleration
        alphas = [found[name] for name in train.coordinates]
        return {"G_train": train.G, "M_train": train.mass_matrix, "alpha_motors": alphas}

    labels = {
        "motor 1": f"motor 1, {J1.symbol}",
        "motor 2": f"motor 2, {J2.symbol}",
        "gear": Jg.symbol,
        "load": f"load, {JL.symbol}",
        ("motor 1", "gear"): (N1.label, N2.label),
        (shafts["sun"], shafts["ring"]): (Ns.label, Nr.label),
    }
    mesh = "internal" if internal else "external"
    return Problem(
        rf"""
        Two motors share a load through a planetary, with {Ns} teeth on its sun and {Nr} on its
        ring. Motor 1 has a pinion of {N1} teeth, in **{mesh}** mesh with a gear of {N2} that is
        fixed to the **{geared}**. Motor 2 turns the **{direct}** directly, and the load is on the
        **{output}**. {POSITIVE}

        With all that is fixed to them, motor 1 has {J1}, motor 2 has {J2}, the {geared}'s shaft
        has {Jg} and the load has {JL}. The gears are ideal, and the planets are massless. The
        coordinates $y$ are the angles of motor 1 and motor 2, in that order.

        1. Find the 4 × 2 matrix `G_train` in $\dot q = G\dot y$. The rows are for motor 1, motor 2,
           the {geared} and the load, in that order.
        2. Find the 2 × 2 inertia matrix `M_train` in these coordinates.
        3. Motor {powered + 1} gives {tau}. Motor {2 - powered} turns freely, with
           $\tau_{2 - powered} = 0$, and nothing resists the load. Find `alpha_motors`, the two
           signed accelerations $\ddot y$.
        """,
        figure=draw_train(
            train, labels, {train.coordinates[powered]: tau.symbol}, motor=train.coordinates
        ),
        nudge=[
            "Write each shaft's speed in terms of the two motors' speeds.",
            "The gear pair gives one row of G. Willis's equation gives the load's.",
            "Project the diagonal of inertias with G, and solve the two equations of motion.",
        ],
        solution=[
            (
                f"The mesh is {mesh}. This is the {geared}'s speed for a unit speed of motor 1.",
                f"gear_speed = {'' if internal else '-'}N1 / N2",
            ),
            (f"Willis's equation is {WILLIS}.", coefficients_in_python(MEMBERS, IN_TEETH)),
            (
                f"Solved for the {output}'s speed, it gives the last row.",
                f"load = [-c_{geared} * gear_speed / c_{output}, -c_{direct} / c_{output}]\n"
                "G_train = np.array([[1, 0], [0, 1], [gear_speed, 0], load])",
            ),
            (
                r"Project the four inertias: $M_y = G^\top M G$.",
                "M_train = G_train.T @ np.diag([J1, J2, Jg, JL]) @ G_train",
            ),
            (
                r"Each torque acts on its own coordinate, so $M_y\ddot y = (\tau_1, \tau_2)$. "
                rf"Here $\tau_{2 - powered} = 0$.",
                f"alpha_motors = np.linalg.solve(M_train, {['[tau, 0]', '[0, tau]'][powered]})",
            ),
        ],
        confirm=by_library,
        G_train=Array(G, mistakes=G_slips),
        M_train=Array(M, "kg*m**2", mistakes=M_slips),
        alpha_motors=Array(alpha, "rad/s**2", mistakes=alpha_slips),
    )
