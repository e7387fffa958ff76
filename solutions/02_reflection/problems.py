"""The problem families of lesson 02."""

from cogwork.checks import Number, slips
from cogwork.drives import Load, Transformer, reflect
from cogwork.problems import Problem, family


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

    return Problem(
        f"""
        A motor, whose rotor has {Jm}, turns a flywheel of {JL} through an ideal gearbox of
        ratio {n}.

        1. Find `J_seen`, the whole inertia that the motor feels.
        2. Find `tau_needed`, the motor's torque that speeds the **flywheel** up at {alpha}.
        """,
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
