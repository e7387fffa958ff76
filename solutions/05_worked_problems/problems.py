"""The problem families of lesson 05: a twin for each worked problem, and a mixed one."""

from dataclasses import replace
from itertools import count
from math import ceil, floor, pi, sqrt

from cogwork.checks import Mistake, Number
from cogwork.drives import Load, Transformer, gears, reflect
from cogwork.problems import Problem, family
from cogwork.teaching.chains import GRAVITY, draw_chain, number

MOTOR_TORQUE = {0: r"\tau_{m}"}
LOST_SIGN = "The sign is wrong. Which of the couplings reverse?"
RPM_HINTS = {
    "rpm for rad/s": "The speed is still in rpm. A turn is 2π radians, and a minute is 60 seconds.",
    "lost 2π": "Your speed is in turns a second. How many radians make a turn?",
}
CROSSING_HINTS = {
    "lost sign": LOST_SIGN,
    "ratio upside down": "The ratio acts the wrong way round. Where the speed is less, the effort "
    "is greater.",
    "n² for n": "The ratio is squared in your answer. An effort crosses it only once.",
    "effort not crossed": "This is the effort that you started from. It has yet to cross over.",
}


def from_rpm(speed, made):
    return made.pick({"rpm for rad/s": speed.shown, "lost 2π": speed.shown / 60}, speed)


def crossed(effort, factor, made):
    """An effort times the factor that takes it across, with any slips of `CROSSING_HINTS`."""
    wrong = {"ratio upside down": 1 / factor, "n² for n": factor**2, "effort not crossed": 1}
    return made.pick({"lost sign": -1}, 1) * effort * made.pick(wrong, factor)


@family("05-through-a-pair", "Speed and torque through a pair", "warm-up", structural=True)
def through_a_pair(draw):
    chain = draw_chain(draw, 1)
    load, n = chain.bodies[1], chain.ratio()
    timed, gauged = draw.pick(0, 1), draw.pick(0, 1)  # the bodies whose speed and torque are known
    way = draw.pick(1, -1)
    speeds, torques = (way * 1500, way * 1500 / n), (way * 3, way * 3 * n)
    omega = draw.number("omega_known", 0.5 * speeds[timed], 2 * speeds[timed], "rpm", r"\omega")
    tau = draw.number("tau_known", 0.3 * torques[gauged], 3 * torques[gauged], "N·m", r"\tau")
    efforts = "the motor puts into the coupling", f"the coupling delivers to {load}"

    def speed(made):
        factor = n if timed else 1 / n
        factor = made.pick({"ratio upside down": 1 / factor}, factor)
        return made.pick({"lost sign": -1}, 1) * from_rpm(omega, made) * factor

    speed_hints = RPM_HINTS | {
        "lost sign": "The sign is wrong. Does this coupling reverse?",
        "ratio upside down": "Your larger wheel is the faster. The rims share one speed.",
    }
    torque_hints = CROSSING_HINTS | {
        "lost sign": "The sign is wrong. The motor drives, so on each shaft "
        "this torque acts the way that the shaft turns."
    }

    def by_library():
        coupling = chain.stages[0].transformer
        both_ways = coupling, coupling.reversed()
        return {
            "omega_other": both_ways[timed].velocity(omega),
            "tau_other": both_ways[gauged].delivered_effort(tau),
        }

    return Problem(
        f"""
        {chain.layout}

        All runs steadily, with {chain.bodies[timed]} at {omega}. The torque that
        {efforts[gauged]} is {tau}. Find, with their signs,

        1. `omega_other`, the speed of {chain.bodies[1 - timed]};
        2. `tau_other`, the torque that {efforts[1 - gauged]}.
        """,
        figure=chain.figure(),
        nudge=[
            "Find the signed ratio first. Which shaft is slower, and do they turn the same way?",
            "The power that goes in is the power that is delivered, so check that yours agree.",
        ],
        solution=[
            *chain.steps,
            (
                f"The motor's speed is $n_1$ times that of {load}.",
                f"omega_other = omega_known {'*' if timed else '/'} n1",
            ),
            (
                "No power is lost, so the delivered torque is $n_1$ times the torque put in.",
                f"tau_other = tau_known {'/' if gauged else '*'} n1",
            ),
        ],
        confirm=by_library,
        omega_other=number(speed, speed_hints, "rad/s"),
        tau_other=number(
            lambda made: crossed(tau, 1 / n if gauged else n, made), torque_hints, "N*m"
        ),
    )


@family("05-coasting", "The inertia of a coasting drive", "warm-up", structural=True)
def coasting(draw):
    chain = draw_chain(draw, 2)
    chain.place("inertia", 0, 1, 2)
    at, timed = draw.some(range(3), 2)
    usual = 1500 / abs(chain.ratio(to=timed))
    omega = draw.number("omega", 0.5 * usual, 2 * usual, "rpm")
    J, n = chain.felt("inertia", at=at), chain.ratio(at=at, to=timed)

    def energy(made):
        speed = from_rpm(omega, made) * made.pick({"wrong port": 1, "ratio upside down": 1 / n}, n)
        return made.pick({"lost half": 1}, 0.5) * J * speed**2

    hints = RPM_HINTS | {
        "wrong port": f"That inertia is felt at {chain.bodies[at]}, and you paired it with the "
        f"speed of {chain.bodies[timed]}.",
        "ratio upside down": "The speed has crossed the wrong way. Which shaft is the faster?",
        "lost half": "Yours is twice too large. Kinetic energy has a half in it.",
    }

    def by_library():
        speeds = chain.train(timed).speeds({chain.bodies[timed].name: omega})
        each = [e.given * speeds[chain.bodies[e.body].name] ** 2 / 2 for e in chain.of("inertia")]
        return {"J_felt": chain.train(at).mass_matrix[0, 0], "T_stored": sum(each)}

    return Problem(
        f"""
        {chain.layout}

        {chain.loads}

        The motor is off and the drive coasts, with {chain.bodies[timed]} at {omega}. A brake on
        **{chain.bodies[at]}** is to stop it.

        1. Find `J_felt`, the whole inertia that the brake feels there.
        2. Find `T_stored`, the kinetic energy that the brake must take away.
        """,
        figure=chain.figure(),
        nudge=[
            "Carry each inertia across only the couplings that lie between it and the brake.",
            "A faster shaft feels heavier than it is, and a slower one lighter.",
            "The inertia at the brake goes with the speed at the brake.",
        ],
        solution=[
            *chain.steps,
            chain.felt_step("J_felt", "inertia", at=at),
            (
                f"That inertia turns with {chain.bodies[at]}, so find the speed there.",
                f"""
                omega_brake = omega {"*" if at < timed else "/"} {chain.ratio_code(at, timed)}
                T_stored = J_felt * omega_brake**2 / 2
                """,
            ),
        ],
        confirm=by_library,
        J_felt=chain.felt_answer("inertia", at=at),
        T_stored=number(energy, hints, "J"),
    )


@family("05-sprung-lever", "A motor holds a sprung lever", structural=True)
def sprung_lever(draw):
    chain = draw_chain(draw, 2, end="lever")
    rod, tip = chain.bodies[1:]
    chain.place("stiffness", *draw.pick([2], [1, 2]))
    k, way = chain.felt("stiffness", at=1), draw.pick(1, -1)
    x = draw.number("x", 4 * way, 12 * way, "mm")
    chain.place("effort", 2, about=0.6 * abs(k * x / chain.ratio(to=1)))
    preload = chain.felt("effort", at=1)
    draw.require(abs(k * x + preload) > 0.2 * abs(k * x), "that the forces do not nearly cancel")

    def force(made):
        lever = chain.ratio(at=1)
        wrong = {
            "preload left out": 0,
            "preload's sign": -1,
            "constant load divided by n²": 1 / lever,
            "effort not crossed": lever,
        }
        springs = k * made.pick({"mm for m": x.shown, "stiffness left out": 0}, x)
        return made.pick({"lost sign": -1}, 1) * (springs + made.pick(wrong, 1) * preload)

    F = number(
        force,
        {
            "preload left out": f"The constant force on {tip} has to be held as well.",
            "stiffness left out": f"This holds {rod} at zero. Elsewhere a spring resists too.",
            "preload's sign": "The constant force acts the wrong way in your sum. Does the lever "
            "reverse it?",
            "constant load divided by n²": "A constant force meets the ratio only once.",
            "effort not crossed": f"The constant force acts on {tip}, and has to cross the lever.",
            "mm for m": "The displacement is still in millimetres, and the stiffness in N/m.",
            "lost sign": f"This is the force with which {rod} pushes back.",
        },
        "N",
    )

    def by_library():
        at_rod, at_motor = chain.train(1), chain.train()
        theta = x * at_rod.G[0, 0]
        return {
            "k_rod": at_rod.stiffness_matrix[0, 0],
            "F_rod": at_rod.stiffness_matrix[0, 0] * x + at_rod.constant_effort[0],
            "tau_hold": at_motor.stiffness_matrix[0, 0] * theta + at_motor.constant_effort[0],
        }

    return Problem(
        f"""
        {chain.layout}

        {chain.loads}

        The motor holds {rod} still at {x}.

        1. Find `k_rod`, the whole stiffness felt at {rod}.
        2. Find `F_rod`, the signed force that the {chain.stages[0].kind} delivers to {rod}.
        3. Find `tau_hold`, the motor's signed torque.
        """,
        figure=chain.figure(MOTOR_TORQUE),
        nudge=[
            "Bring everything across the lever first, and leave the motor until last.",
            "A stiffness crosses by the square of the ratio. A constant force crosses by the "
            "ratio itself, sign included.",
        ],
        solution=[
            *chain.steps,
            chain.felt_step("k_rod", "stiffness", at=1),
            chain.felt_step("F_constant", "effort", at=1),
            ("The coupling must hold both.", "F_rod = k_rod * x + F_constant"),
            ("It delivers $n_1$ times the motor's torque.", "tau_hold = F_rod / n1"),
        ],
        confirm=by_library,
        k_rod=chain.felt_answer("stiffness", at=1),
        F_rod=F,
        tau_hold=number(
            lambda made: crossed(F.right, 1 / chain.stages[0].ratio(made), made),
            CROSSING_HINTS | chain.stage_hints(to=1),
            "N*m",
        ),
    )


@family("05-at-the-sensor", "One equation, at the sensor", structural=True)
def at_the_sensor(draw):
    chain = draw_chain(draw, 2, end=draw.pick("shaft", "slider"))
    chain.place("inertia", 0, 1, 2)
    rate = draw.rng.uniform(5, 25)  # roughly the natural frequency
    chain.place("damping", *draw.some(range(3), 2), about=0.2 * chain.felt("inertia") * rate)
    chain.place("stiffness", *draw.some(range(3), 2), about=chain.felt("inertia") * rate**2)
    at = draw.pick(1, 2)
    body, n = chain.bodies[at], chain.ratio(to=at)
    tau = draw.number("tau_m", 0.5 * chain.felt("stiffness"), 2 * chain.felt("stiffness"), "N·m")
    q, J, e = ("x", "m", "F") if body.slides else (r"\theta", "J", r"\tau")

    def by_library():
        train = chain.train(at)
        return {
            "inertia_there": train.mass_matrix[0, 0],
            "damping_there": train.damping_matrix[0, 0],
            "stiffness_there": train.stiffness_matrix[0, 0],
            "effort_there": train.G[0, 0] * tau,
        }

    return Problem(
        rf"""
        {chain.layout}

        {chain.loads}

        The motor produces {tau} on its rotor. A sensor reads the
        {"position" if body.slides else "angle"} ${q}$ of **{body}**, so you want the whole drive
        as it is felt there: ${J}\ddot {q} + b\dot {q} + k{q} = {e}$.

        1. Find ${J}$, $b$ and $k$, as `inertia_there`, `damping_there` and `stiffness_there`.
        2. Find ${e}$, with its sign, as `effort_there`.
        """,
        figure=chain.figure(MOTOR_TORQUE),
        nudge=[
            "Carry each part across only the couplings that lie between it and the sensor.",
            "Going away from the motor, a part is multiplied by the square of the ratio.",
            "The motor's torque has to cross as well, and it meets the signed ratio once.",
        ],
        solution=[
            *chain.steps,
            chain.felt_step("inertia_there", "inertia", at=at),
            chain.felt_step("damping_there", "damping", at=at),
            chain.felt_step("stiffness_there", "stiffness", at=at),
            (
                "The motor's torque crosses by the ratio itself, sign included.",
                f"effort_there = {chain.ratio_code(0, at)} * tau_m",
            ),
        ],
        confirm=by_library,
        inertia_there=chain.felt_answer("inertia", at=at),
        damping_there=chain.felt_answer("damping", at=at),
        stiffness_there=chain.felt_answer("stiffness", at=at),
        effort_there=number(
            lambda made: crossed(tau, n, made), CROSSING_HINTS, body.unit("effort")
        ),
    )


@family("05-lighter-load", "The gears that make a load feel light enough", structural=True)
def lighter_load(draw):
    chain = draw_chain(draw, 2, end=draw.pick("shaft", "slider"))
    chain.place("inertia", 1, 2)
    beyond = replace(chain, elements=list(chain.elements))
    J = beyond.felt("inertia")
    allowed = J / draw.rng.uniform(2, 3.8) ** 2
    rotor = chain.put("inertia", 0, 0.6 * allowed, spread=1.5)
    draw.require(rotor > 2e-6, "that so small a rotor is made")
    pinion = draw.whole("N_pinion", 14, 20)

    # Each way to set the limit: its words, what it leaves for the load, and that as Python.
    rule = draw.pick("load", "total", "multiple")
    if rule == "multiple":
        limit = max(2, round(allowed / rotor))
        times = "twice" if limit == 2 else f"{limit} times"
        demand = (
            f"the inertia that it feels, not counting the rotor, must be at most {times} the "
            "rotor's own"
        )
        room, room_code = limit * rotor, f"{limit} * J0"
    else:
        shown = (allowed + (rotor if rule == "total" else 0)) * rotor.shown / rotor
        limit = draw.number("J_max", shown, shown, rotor.unit)
        counted = "counting" if rule == "total" else "not counting"
        demand = f"the inertia that it feels, {counted} the rotor, must be at most {limit}"
        room, room_code = (limit - rotor, "J_max - J0") if rule == "total" else (limit, "J_max")

    def ratio(made):
        square = (J + made.pick({"rotor reflected": rotor}, 0)) / (
            room + made.pick({"rotor left out": rotor if rule == "total" else 0}, 0)
        )
        return square ** made.pick({"n for n²": 1, "ratio upside down": -0.5}, 0.5)

    n = number(
        ratio,
        {
            "n for n²": "This is the factor by which the inertia must fall. A ratio acts twice.",
            "ratio upside down": "This ratio would make the load feel heavier. Give the motor's "
            "speed over that of the new wheel.",
            "rotor left out": "The limit includes the rotor, which leaves less for the load.",
            "rotor reflected": "The rotor stays on the motor's side, so the new gears do not "
            "make it feel any lighter.",
        },
    )
    exact = n.right * pinion
    draw.require(0.2 < exact % 1 < 0.8, "that rounding the ratio cannot change the wheel")
    teeth = [
        Mistake("rounded the wrong way", floor(exact), "With this wheel the limit is just missed."),
        Mistake("ratio rounded first", ceil(n.right) * pinion, "A ratio need not be whole."),
    ]

    def by_trying_wheels():
        load = Load(beyond.train().mass_matrix[0, 0])
        spare = {"load": limit, "total": limit - rotor, "multiple": limit * rotor}[rule]
        wheels = (N for N in count(1) if reflect(load, gears(int(pinion), N)).inertia <= spare)
        return {
            "J_load": load.inertia,
            "n_least": sqrt(reflect(load, Transformer(sqrt(spare))).inertia),
            "N_wheel": next(wheels),
        }

    return Problem(
        f"""
        {chain.layout}

        {chain.loads}

        The motor's controller cannot cope: {demand}. So you will add a pair of ideal, massless
        gears between the rotor and the rest of the drive. Its pinion, on the rotor, has
        {pinion} teeth.

        1. Find `J_load`, the inertia that the motor feels now, **without** its own rotor.
        2. Find `n_least`, the size of the least ratio that the new pair may have.
        3. Find `N_wheel`, the number of teeth on the smallest wheel that will do.
        """,
        figure=chain.figure(),
        nudge=[
            "Reflect the load as it stands. Then find the most that it may feel like at the motor.",
            "The new pair divides the load's inertia by its ratio squared, and leaves the rotor's.",
            "Teeth come in whole numbers. Which way must you round to stay within the limit?",
        ],
        solution=[
            *chain.steps,
            beyond.felt_step("J_load", "inertia"),
            ("This is the most that the load may feel like.", f"J_allowed = {room_code}"),
            (
                "The new pair divides the load's inertia by the square of its ratio.",
                "n_least = np.sqrt(J_load / J_allowed)",
            ),
            (
                "A smaller wheel would miss the limit, so round up.",
                "N_wheel = np.ceil(n_least * N_pinion)",
            ),
        ],
        confirm=by_trying_wheels,
        J_load=beyond.felt_answer("inertia"),
        n_least=n,
        N_wheel=Number(ceil(exact), mistakes=teeth),
    )


@family("05-whole-axis", "A hoist or a machine's axis", "examination", structural=True)
def whole_axis(draw):
    chain = draw_chain(draw, 3, end="slider", lifting=draw.pick(True, False))
    chain.place("inertia", 0, draw.pick(1, 2), 3)
    load, n, J = chain.bodies[-1], chain.ratio(), chain.felt("inertia")
    way, change = draw.pick(1, -1), draw.pick(1, -1)
    usual = min(250 / abs(n), 1.2)
    v = draw.number("v", 0.4 * way * usual, way * usual, "m/s")
    a = draw.number("a", 0.8 * change, 3 * change, "m/s²")
    if not chain.lifting:
        chain.place("effort", 3, about=abs(J * n * a))
    held, burden = chain.felt("effort"), chain.of("effort")[0].noun

    def torque(made):
        alpha = made.pick({"inertia left out": 0}, n * a)
        steady = made.pick({f"{burden} left out": 0, f"{burden}'s sign lost": -held}, held)
        if chain.lifting and "mass for weight" in made:
            steady /= GRAVITY
        return made.pick({"lost sign": -1}, 1) * (J * alpha + steady)

    tau = number(
        torque,
        {
            "inertia left out": "This torque keeps the speed steady. None of it accelerates "
            "anything.",
            f"{burden} left out": f"The motor has to hold the {burden} as well.",
            f"{burden}'s sign lost": f"In your sum the {burden} and the acceleration have the "
            "wrong signs for each other. Take both through the same signed ratio.",
            "mass for weight": "A weight is a force, in newtons. You used the kilograms.",
            "lost sign": LOST_SIGN,
        },
        "N*m",
    )
    draw.require(abs(tau.right) > 0.25 * abs(held), "that the torques do not nearly cancel")
    power = number(
        lambda made: (
            tau.right
            * v
            * made.pick({"wrong port": 1, "rpm for rad/s": n * 30 / pi, "lost sign": -n}, n)
        ),
        {
            "wrong port": f"You paired the motor's torque with the speed of {load}.",
            "rpm for rad/s": "Power in watts needs the speed in rad/s.",
            "lost sign": "The sign is wrong. The motor supplies power when "
            "its torque acts the way that it turns.",
        },
        "W",
    )

    def by_power_balance():
        train = chain.train(-1)
        power = (train.mass_matrix[0, 0] * a + train.constant_effort[0]) * v
        return {
            "n_axis": train.G[0, 0],
            "J_axis": chain.train().mass_matrix[0, 0],
            "tau_axis": power / train.speeds({load.name: v})["motor"],
            "P_motor": power,
        }

    return Problem(
        f"""
        {chain.layout}

        {chain.loads}

        At one instant {load} has the velocity {v} and the acceleration {a}. Nothing has friction.

        1. Find `n_axis`, the signed ratio of the motor's speed to that of {load}.
        2. Find `J_axis`, the whole inertia that the motor feels.
        3. Find `tau_axis`, the signed torque that the motor produces on its rotor.
        4. Find `P_motor`, the power that it supplies, which is negative if it is braking.
        """,
        figure=chain.figure(MOTOR_TORQUE),
        nudge=[
            "Convert to SI, find each coupling's signed ratio, and bring everything to the motor.",
            "The torque has two shares: one accelerates the inertia, and one holds the constant "
            "load. Each has its own sign.",
            "The motor's speed and acceleration are the load's, times the whole ratio.",
        ],
        solution=[
            *chain.steps,
            ("Ratios in a chain multiply.", "n_axis = n1 * n2 * n3"),
            chain.felt_step("J_axis", "inertia"),
            chain.felt_step("tau_constant", "effort"),
            (
                f"The motor accelerates the inertia, at its own rate, and holds the {burden}.",
                "tau_axis = J_axis * n_axis * a + tau_constant",
            ),
            ("Its power is its torque times its own speed.", "P_motor = tau_axis * n_axis * v"),
        ],
        confirm=by_power_balance,
        n_axis=chain.ratio_answer(),
        J_axis=chain.felt_answer("inertia"),
        tau_axis=tau,
        P_motor=power,
    )
