"""The problem families of lesson 01."""

from math import pi
from typing import Any, NamedTuple

import sympy as sp

from cogwork.checks import Expression
from cogwork.drives import Transformer, cascade
from cogwork.figures import draw_cascade
from cogwork.problems import Problem, family
from cogwork.teaching.chains import draw_chain, number
from cogwork.teaching.references import NO_SLIP, with_slips


@family("01-turned-arrow", "Signs through a cascade", "warm-up", structural=True)
def turned_arrow(draw):
    chain = draw_chain(draw, 2, sealed=True)
    ends = {1: chain.bodies[0], 2: chain.bodies[-1]}
    turned, known = draw.pick(1, 2), draw.pick(1, 2)
    other = 3 - known
    # The motor drives, so power goes in at port 1 and comes out at port 2.
    way = draw.pick(1, -1)
    speeds, torques = {1: (600, 3000), 2: (40, 300)}[known], {1: (0.5, 6), 2: (-8, -80)}[known]
    speed = draw.number("qd", *(way * size for size in speeds), "rpm", rf"\dot q_{known}")
    torque = draw.number("e", *(way * size for size in torques), "N·m", f"e_{known}")
    inward = other == 1 or draw.pick(True, False)

    def ratio(made):
        n1, n2 = (stage.ratio(made) for stage in chain.stages)
        return -made.pick({"ratios added": n1 + n2}, chain.ratio(made))

    def faster(made):
        """The speed of the other port over that of the known one."""
        power = made.pick({"times for divide": -1, "n² for n": 2}, 1) * (1 if other == 1 else -1)
        n = ratio(made)
        return n / abs(n) * abs(n) ** power

    def speed_there(made):
        units = {"rpm for rad/s": 1, "lost 2π": 1 / 60, "minutes for seconds": 2 * pi}
        return speed.shown * made.pick(units, pi / 30) * faster(made)

    def by_library():
        stages = [stage.transformer for stage in chain.stages]
        stages.insert(0 if turned == 1 else 2, Transformer(-1))
        whole = cascade(*stages)
        onward = whole if known == 1 else whole.reversed()
        return {
            "n_whole": whole.ratio,
            "qd_other": onward.velocity(speed),
            "e_other": onward.effort(torque) if inward else onward.delivered_effort(torque),
        }

    wanted = f"**into** port {other}" if inward else "**delivered** to the load"
    scale, shrink = ("*", "/") if other == 1 else ("/", "*")
    return Problem(
        f"""
        {chain.layout} Port 1 is at the motor, and port 2 at {ends[2]}.

        The picture shows those positive directions as arrows, before any is turned. Now the arrow
        of **port {turned}** is turned round, so that clockwise is positive there. With the arrows
        as they are now, port {known} turns at {speed}, and the torque into it is {torque}.
        Find, with their signs:

        1. `n_whole`, the ratio $\\dot q_1/\\dot q_2$;
        2. `qd_other`, the speed of port {other};
        3. `e_other`, the torque {wanted}.
        """,
        figure=chain.figure(),
        nudge=[
            "Write each stage's signed ratio with the arrows as drawn. Only then turn the arrow.",
            "Ratios in cascade multiply, and turning one arrow changes the sign. Then use "
            "q̇₁ = n q̇₂ and e₂ = −n e₁.",
            "Test your answers: the powers into the two ports must add up to zero.",
        ],
        solution=[
            *chain.steps,
            ("Ratios multiply, and the turned arrow changes the sign.", "n_whole = -n1 * n2"),
            (r"The speeds obey $\dot q_1 = n \dot q_2$.", f"qd_other = qd {scale} n_whole"),
            (
                "The inward torques obey $e_2 = -n e_1$."
                + ("" if inward else " The load receives $-e_2$."),
                f"e_other = {'-' if inward else ''}e {shrink} n_whole",
            ),
        ],
        confirm=by_library,
        n_whole=number(
            ratio,
            chain.ratio_hints()
            | {
                "lost sign": "Count the reversals: a stage may make one, and so does an arrow.",
                "ratios added": "The second stage scales a speed that the first has scaled "
                "already, so ratios multiply.",
            },
        ),
        qd_other=number(
            speed_there,
            {
                "lost sign": "The signs follow from q̇₁ = n q̇₂, with no further minus.",
                "times for divide": "Your ratio acts the wrong way round. Port 1's speed is n "
                "times port 2's.",
                "rpm for rad/s": "Your speed is in turns a minute. Convert it.",
                "lost 2π": "Your speed is in turns a second, and each turn is 2π radians.",
                "minutes for seconds": "Your speed is in radians a minute. Convert the time too.",
            },
            "rad/s",
        ),
        e_other=number(
            lambda made: (-1 if inward else 1) * torque / faster(made),
            {
                "lost sign": "The sign is wrong. Both torques act into the ports, so e₂ = −n e₁."
                if inward
                else "The sign is wrong. The inward torques obey e₂ = −n e₁, and the load "
                "receives −e₂.",
                "times for divide": "The slower port has the larger torque.",
                "n² for n": "A torque meets the ratio only once.",
            },
            "N*m",
        ),
    )


@family("01-three-dials", "Offsets through a cascade", structural=True)
def three_dials(draw):
    chain = draw_chain(draw, 2, sealed=True)
    # Each offset is read on the dial before its stage or on the one after, with the other at zero.
    after = [draw.pick(False, True), draw.pick(False, True)]
    signs = [draw.pick(1, -1) for _ in range(3)]
    readings = [draw.number(f"z{i}", 0.4 * signs[i], 3 * signs[i], "rad") for i in (1, 2)]
    first, last = draw.pick((0, 2), (2, 0))
    known = draw.pick(1, 2)
    q = draw.number("q", 2 * signs[0], 12 * signs[0], "rad", f"q_{known}")

    def offset(made):
        ratios, offsets = [stage.ratio(made) for stage in chain.stages], []
        for i, (n, z, is_after) in enumerate(zip(ratios, readings, after, strict=True), start=1):
            here = made.at(f"stage {i}")
            c = here.pick({"offset measured at port 2": z}, -n * z) if is_after else z
            offsets.append(here.pick({"offset's sign": -c}, c))
        c = offsets[0] + made.pick({"offsets added": 1}, ratios[0]) * offsets[1]
        if first == 2:
            c /= made.pick({"offset not scaled": -1}, -chain.ratio())
        return made.pick({"lost sign": -c}, c)

    def reading(made):
        n, c0 = chain.ratio(at=first, to=last), offset(NO_SLIP)
        read = made.pick({"reading's sign": -q}, q)
        c0 *= made.pick({"offset dropped": 0, "offset's sign": -1}, 1)
        n = made.pick({"times for divide": 1 / n}, n)
        if known == 2:
            return made.pick({"offset scaled": n * (read + c0)}, n * read + c0)
        return made.pick({"offset not scaled": read / n - c0}, (read - c0) / n)

    def by_library():
        stages = [
            Transformer(1 / stage.transformer.ratio, z).reversed()
            if is_after
            else Transformer(stage.transformer.ratio, z)
            for stage, z, is_after in zip(chain.stages, readings, after, strict=True)
        ]
        whole = cascade(*stages) if first == 0 else cascade(*stages).reversed()
        q_other = (whole if known == 1 else whole.reversed()).displacement(q)
        return {"n_dials": whole.ratio, "c0_dials": whole.offset, "q_other": q_other}

    facts, steps, stage_hints = [], [], {}
    for i, (z, is_after) in enumerate(zip(readings, after, strict=True), start=1):
        before, behind = chain.bodies[i - 1 : i + 1]
        read, zero = (behind, before) if is_after else (before, behind)
        facts.append(f"When {zero}'s dial reads zero, {read}'s reads {z}.")
        said = f"Stage {i}'s offset is what {before} reads with {behind} at zero."
        about = f"Look again at the reading of {read} with {zero} at zero."
        stage_hints[f"offset's sign @ stage {i}"] = f"{about} Its term has the wrong sign."
        if is_after:
            said += f" We are told the reverse: $0 = n_{i} z_{i} + c_{i}$."
            stage_hints[f"offset measured at port 2 @ stage {i}"] = (
                f"{about} That reading is not the stage's offset. Put it into the constraint."
            )
        steps.append((said, f"c{i} = -n{i} * z{i}" if is_after else f"c{i} = z{i}"))
    joined = "Put the second stage's constraint into the first's."
    if first == 0:
        steps.append((joined, "n_dials = n1 * n2\nc0_dials = c1 + n1 * c2"))
    else:
        joined += f" Port 1 is at the far end, so solve the result for {chain.bodies[2]}'s angle."
        steps.append((joined, "n_dials = 1 / (n1 * n2)\nc0_dials = -(c1 + n1 * c2) / (n1 * n2)"))
    used = "n_dials * q + c0_dials" if known == 2 else "(q - c0_dials) / n_dials"

    return Problem(
        f"""
        {chain.layout}

        Each shaft has a dial that shows its angle. {" ".join(facts)} Call {chain.bodies[first]}
        **port 1** and {chain.bodies[last]} **port 2**, so that $q_1 = n\\,q_2 + c_0$. Find, with
        their signs:

        1. `n_dials` and `c0_dials`, the ratio $n$ and the offset $c_0$;
        2. `q_other`, the reading $q_{3 - known}$ when {q}.
        """,
        figure=chain.figure(),
        nudge=[
            "Write each stage as one angle = ratio × the next angle + offset.",
            "Put each pair of readings into its stage's constraint to find that offset. Then "
            "eliminate the middle shaft, and solve for q₁.",
        ],
        solution=[*chain.steps, *steps, ("Now use $q_1 = n q_2 + c_0$.", f"q_other = {used}")],
        confirm=by_library,
        n_dials=chain.ratio_answer(at=first, to=last),
        c0_dials=number(
            offset,
            {
                "lost sign": "The sign is wrong. Test it: c₀ is what port 1 reads "
                "when port 2 reads zero.",
                "offsets added": "The two offsets are angles of different shafts. One must cross "
                "a stage before they can be added.",
                "offset not scaled": "Your offset is an angle of the motor, and port 1 is at the "
                "other end. Solving for q₁ divides every term.",
            }
            | stage_hints,
            "rad",
        ),
        q_other=number(
            reading,
            {
                "offset dropped": "The offset is missing. The two dials do not read zero together.",
                "offset's sign": "The offset has the wrong sign in q₁ = n q₂ + c₀.",
                "reading's sign": "The term with the given reading has the wrong sign. Keep the "
                "signs of both that reading and n.",
                "times for divide": "Your ratio acts the wrong way round. It multiplies q₂.",
                "offset scaled": "The offset is an angle of port 1 already. Only q₂ meets n.",
                "offset not scaled": "Take the offset from q₁ first, and divide what is left.",
            },
            "rad",
        ),
    )


e1, e2, qd1, qd2 = sp.symbols("e_1 e_2 qdot_1 qdot_2", real=True)
delta_q1, delta_q2, na, nb, ca, cb = sp.symbols("δq_1 δq_2 n_a n_b c_a c_b", real=True)
N1, N2, N3, N4 = sp.symbols("N_1 N_2 N_3 N_4", positive=True)
PROOF_SYMBOLS = {
    **{"e1": e1, "e2": e2, "qd1": qd1, "qd2": qd2, "delta_q1": delta_q1, "delta_q2": delta_q2},
    **{"na": na, "nb": nb, "ca": ca, "cb": cb, "N1": N1, "N2": N2, "N3": N3, "N4": N4},
}
q1, qi, q2 = sp.symbols("q_1 q_i q_2", real=True)


class Constraint(NamedTuple):
    """An equation between the angles x and y, and dx/dy from it, as a formula and as Python."""

    left: Any
    right: Any
    ratio: Any
    code: str


def constraints(x, y, *names):
    """The ways in which a stage's constraint may be written, with the symbols of these names."""
    n, c, Nx, Ny = (PROOF_SYMBOLS[name] for name in names)
    box, _, teeth_x, teeth_y = names
    return [
        Constraint(x, n * y + c, n, box),
        Constraint(x + n * y, c, -n, f"-{box}"),
        Constraint(y, n * x + c, 1 / n, f"1 / {box}"),
        Constraint(y + n * x, c, -1 / n, f"-1 / {box}"),
        Constraint(Nx * x, Ny * y + c, Ny / Nx, f"{teeth_y} / {teeth_x}"),
        Constraint(Nx * x + Ny * y, c, -Ny / Nx, f"-{teeth_y} / {teeth_x}"),
    ]


STAGE_A = constraints(q1, qi, "na", "ca", "N1", "N2")
STAGE_B = constraints(qi, q2, "nb", "cb", "N3", "N4")
TWO_STAGES = draw_cascade(
    Transformer(na),
    Transformer(nb),
    labels=["stage a", "stage b"],
    ends=("port 1\nq_{1}, e_{1}", "port 2\nq_{2}, e_{2}"),
)


@family(
    "01-effort-law", "Prove the effort law", "examination", structural=True, symbols=PROOF_SYMBOLS
)
def effort_law(draw):
    a, b = draw.pick(*STAGE_A), draw.pick(*STAGE_B)
    method, motion, total, stem, tex = draw.pick(
        ("power balance", "velocity", "power", "qd", r"\dot q"),
        ("virtual work", "shift", "virtual work", "delta_q", r"\delta q"),
    )
    kept, sought = draw.pick(1, 2), draw.pick(1, 2)
    gone, given = 3 - kept, 3 - sought
    free, e = PROOF_SYMBOLS[f"{stem}{kept}"], {1: e1, 2: e2}

    def ratio(made, port):
        """The motion of this port over that of the other."""
        n = a.ratio ** made.pick({"one stage upside down @ a": -1}, 1)
        n *= b.ratio ** made.pick({"one stage upside down @ b": -1}, 1)
        n = made.pick({"lost sign": -n, "ratio upside down": 1 / n}, n)
        return n if port == 1 else 1 / n

    def work(made):
        there = e[gone] * made.pick({"ratio left out": 1}, ratio(made, gone)) * free
        return made.pick({"port left out": 0}, e[kept] * free) + there

    def by_library():
        slopes = [(c.left - c.right, x, y) for c, x, y in ((a, q1, qi), (b, qi, q2))]
        whole = cascade(*(Transformer(-f.coeff(y) / f.coeff(x)) for f, x, y in slopes))
        onward = {1: whole, 2: whole.reversed()}
        moved = onward[kept].velocity(free)
        return {
            "other_motion": moved,
            "balance": e[kept] * free + e[gone] * moved,
            "other_effort": onward[given].effort(e[given]),
        }

    upside_down = {
        f"one stage upside down @ {stage}": f"Stage {stage} is upside down. Differentiate its "
        "constraint as it is written, and see which angle each symbol multiplies."
        for stage in "ab"
    }
    over = {1: "*", 2: "/"}
    laws = [f"${sp.latex(stage.left)} = {sp.latex(stage.right)}$" for stage in (a, b)]
    return Problem(
        f"""
        Two massless, frictionless stages are in cascade. Stage $a$ ties port 1 to a middle shaft,
        by {laws[0]}. Stage $b$ ties that shaft to port 2, by {laws[1]}. Only the three angles
        vary. The efforts $e_1$ and $e_2$ act **into** the ports, each positive along its angle.

        Prove the law of the efforts by **{method}**, in three signed expressions.

        1. `other_motion`: port {gone}'s {motion} ${tex}_{gone}$, in terms of ${tex}_{kept}$.
        2. `balance`: the total {total} of the two efforts, with no ${tex}_{gone}$ in it.
        3. `other_effort`: the $e_{sought}$ that makes it zero for every ${tex}_{kept}$, in terms
           of $e_{given}$.
        """,
        figure=TWO_STAGES,
        nudge=[
            "Differentiate both constraints, and eliminate the middle shaft.",
            f"Each port's {total} is its effort times its {motion}. Add the two, and take the "
            f"{motion} that is left outside a bracket. It is the bracket that must vanish.",
        ],
        solution=[
            (
                f"Differentiate each constraint, and the constants drop out. That gives "
                f"${tex}_1/{tex}_i$ and ${tex}_i/{tex}_2$, whose product is ${tex}_1/{tex}_2$.",
                f"ratio_a = {a.code}\nratio_b = {b.code}\nratio = ratio_a * ratio_b",
            ),
            (f"Solve for port {gone}.", f"other_motion = {stem}{kept} {over[gone]} ratio"),
            (
                f"The {total} counts into both ports, so the two terms add.",
                f"balance = e{kept} * {stem}{kept} + e{gone} * other_motion",
            ),
            (
                f"We may choose ${tex}_{kept}$ as we please, so what multiplies it must vanish.",
                f"other_effort = -e{given} {over[given]} ratio",
            ),
        ],
        confirm=by_library,
        other_motion=Expression(
            **with_slips(
                lambda made: ratio(made, gone) * free,
                {
                    "lost sign": "A term changes its sign when it crosses the equals sign.",
                    "ratio upside down": "Your ratio is upside down. Which port is asked for?",
                }
                | upside_down,
            )
        ),
        balance=Expression(
            **with_slips(
                work,
                {
                    "lost sign": "Both efforts act into the box, so their terms add. Any minus "
                    "comes from the constraints.",
                    "ratio left out": f"Port {gone}'s effort goes with port {gone}'s {motion}.",
                    "port left out": f"Port {kept}'s term is missing. The total has both.",
                    "ratio upside down": f"Port {gone}'s {motion} has its ratio upside down.",
                },
            )
        ),
        other_effort=Expression(
            **with_slips(
                lambda made: -e[given] * ratio(made, given),
                {
                    "lost sign": "With that sign the two terms are equal. They must cancel.",
                    "ratio upside down": "The port that moves further has the smaller effort.",
                }
                | upside_down,
            )
        ),
    )
