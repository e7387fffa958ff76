"""The problem families of lesson 04."""

from math import pi, sqrt

from cogwork.drives import Drive, Load, Transformer
from cogwork.problems import Problem, family
from cogwork.teaching.chains import draw_chain, number

MOTOR_TORQUE = {0: r"\tau_{m}"}


def sprung_chain(draw, stages, springs, dampers):
    """A chain that swings slowly and settles, with springs and dampers on the bodies listed."""
    chain = draw_chain(draw, stages, end=draw.pick("shaft", "slider"))
    chain.place("inertia", *range(stages + 1))
    chain.place("stiffness", *springs, about=chain.felt("inertia") * draw.rng.uniform(5, 25) ** 2)
    critical = 2 * sqrt(chain.felt("stiffness") * chain.felt("inertia"))
    chain.place("damping", *dampers, about=draw.rng.uniform(0.05, 0.25) * critical)
    return chain


def usual_swing(chain):
    """An angle of the motor, at most a turn, that moves the load by 3 cm or half a radian."""
    return min(abs(chain.ratio()) * (0.03 if chain.bodies[-1].slides else 0.5), 2 * pi)


def mapped_back(chain, at, at_motor, per=""):
    """A motion of the motor as that of body `at`. `per` is the end of its unit."""
    n, body = chain.ratio(to=at), chain.bodies[at]
    wrong = {"lost sign": -n, "times for divide": 1 / n, "n² for n": n**2, "wrong port": 1}
    return number(
        lambda made: at_motor / made.pick(wrong, n),
        {
            "lost sign": "The sign is wrong. Count the couplings that "
            f"reverse between the motor and {body}.",
            "times for divide": f"The ratio is the motor's speed over that of {body}, and you "
            "have multiplied by it.",
            "n² for n": "The ratio is squared in your answer. A motion crosses it only once.",
            "wrong port": f"This is the motor's motion. It has yet to be mapped back to {body}.",
        },
        ("m" if body.slides else "rad") + per,
    )


@family("04-how-it-rings", "How a drive rings", "warm-up", structural=True)
def how_it_rings(draw):
    places = [0], [1], [0, 1]
    chain = sprung_chain(draw, 1, springs=draw.pick(*places), dampers=draw.pick(*places))
    J, k = chain.felt("inertia"), chain.felt("stiffness")

    def frequency(made):
        square = made.pick({"fraction upside down": J / k}, k / J)
        root = made.pick({"lost square root": square}, sqrt(square))
        return root / made.pick({"hertz for rad/s": 2 * pi}, 1)

    omega = number(
        frequency,
        {
            "lost square root": "Stiffness over inertia is the square of the frequency.",
            "hertz for rad/s": "This counts cycles in a second. Give radians in a second.",
            "fraction upside down": "Yours falls as the spring stiffens. A stiffer drive rings "
            "faster.",
        },
        "rad/s",
    )

    def damping_ratio(made):
        decay = chain.felt("damping", made) / (made.pick({"lost half": 1}, 2) * J)
        return decay / made.pick({"decay rate for damping ratio": 1}, omega.right)

    zeta = number(
        damping_ratio,
        {
            "lost half": "Yours is twice too large. The speed's coefficient is 2ζωₙ.",
            "decay rate for damping ratio": "This is ζωₙ, the rate of decay. A damping ratio has "
            "no unit.",
        }
        | chain.felt_hints("damping"),
    )

    def by_library():
        train = chain.train()
        matrices = train.mass_matrix, train.damping_matrix, train.stiffness_matrix
        whole = Load(*(matrix[0, 0] for matrix in matrices))
        drive = Drive(whole, Transformer(1), Load())
        return {
            "J_eq": whole.inertia,
            "k_eq": whole.stiffness,
            "omega_swing": drive.natural_frequency,
            "zeta_swing": drive.damping_ratio,
        }

    return Problem(
        f"""
        {chain.layout}

        {chain.loads}

        The motor is off. You turn its shaft a little, and let go.

        1. Find `J_eq` and `k_eq`, the equivalent inertia and stiffness at the motor.
        2. Find the drive's natural frequency `omega_swing` and its damping ratio `zeta_swing`.
        """,
        figure=chain.figure(),
        nudge=[
            "Put every part on the motor's shaft. What is left is one mass-spring-damper.",
            "Inertia, damping and stiffness all cross the coupling by the square of its ratio.",
            "Divide the equation by the inertia, and compare it with θ̈ + 2ζωₙθ̇ + ωₙ²θ = 0.",
        ],
        solution=[
            *chain.steps,
            chain.felt_step("J_eq", "inertia"),
            chain.felt_step("k_eq", "stiffness"),
            chain.felt_step("b_eq", "damping"),
            (
                r"""Divide the equation by the inertia, and compare it with
                $\ddot\theta + 2\zeta\omega_n\dot\theta + \omega_n^2\theta = 0$.""",
                """
                omega_swing = np.sqrt(k_eq / J_eq)
                zeta_swing = b_eq / (2 * J_eq * omega_swing)
                """,
            ),
        ],
        confirm=by_library,
        J_eq=chain.felt_answer("inertia"),
        k_eq=chain.felt_answer("stiffness"),
        omega_swing=omega,
        zeta_swing=zeta,
    )


@family("04-start-and-finish", "How a step starts, and where it ends", structural=True)
def start_and_finish(draw):
    chain = sprung_chain(draw, 2, springs=draw.some(range(3), 2), dampers=draw.some(range(3), 1))
    at = draw.pick(1, 2, 2)
    body, n = chain.bodies[at], chain.ratio_code(0, at)
    usual = draw.pick(1, -1) * chain.felt("stiffness") * usual_swing(chain)
    tau = draw.number("tau_m", 0.5 * usual, 1.5 * usual, "N·m")

    def by_library():
        train = chain.train()
        stiffness = train.stiffness_matrix[0, 0]
        return {
            "J_eq": train.mass_matrix[0, 0],
            "qdd_first": train.efforts({"motor": tau}).acceleration[body.name],
            "k_eq": stiffness,
            "q_final": train.G[at, 0] * tau / stiffness,
        }

    return Problem(
        f"""
        {chain.layout}

        {chain.loads}

        All is at rest at zero. Then the motor is switched on, and from that instant it produces
        {tau} on its rotor.

        1. Find `J_eq`, the equivalent inertia at the motor, and `qdd_first`, the signed
           acceleration of **{body}** at that first instant.
        2. Find `k_eq`, the equivalent stiffness at the motor, and `q_final`, the signed
           {"position" if body.slides else "angle"} at which **{body}** comes to rest.
        """,
        figure=chain.figure(MOTOR_TORQUE),
        nudge=[
            "Write one equation at the motor. Which of its terms are zero at the start, and which "
            "at the end?",
            "At first only the inertia resists, and at last only the springs do.",
            "Both of those give the motor's motion. Map each back through the signed ratio.",
        ],
        solution=[
            *chain.steps,
            chain.felt_step("J_eq", "inertia"),
            (
                f"""At first nothing has moved, so only the inertia resists. The motor's
                acceleration maps back to {body} by one over the ratio.""",
                f"qdd_first = tau_m / J_eq / {n}",
            ),
            chain.felt_step("k_eq", "stiffness"),
            (
                "At rest again, only the springs resist. The motor's angle maps back likewise.",
                f"q_final = tau_m / k_eq / {n}",
            ),
        ],
        confirm=by_library,
        J_eq=chain.felt_answer("inertia"),
        qdd_first=mapped_back(chain, at, tau / chain.felt("inertia"), "/s**2"),
        k_eq=chain.felt_answer("stiffness"),
        q_final=mapped_back(chain, at, tau / chain.felt("stiffness")),
    )


@family("04-what-is-delivered", "What the last coupling delivers", "examination", structural=True)
def what_is_delivered(draw):
    chain = sprung_chain(draw, 2, springs=draw.some(range(3), 2), dampers=draw.some(range(3), 2))
    load, n = chain.bodies[-1], chain.ratio()
    J, b, k = (chain.felt(quantity) for quantity in ("inertia", "damping", "stiffness"))
    swing = usual_swing(chain)
    angle, speed, torque = (draw.pick(1, -1) * swing * size for size in (1, sqrt(k / J), k))
    theta = draw.number("theta_m", 0.3 * angle, 0.8 * angle, "rad")
    omega = draw.number("omega_m", 0.5 * speed, speed, "rad/s")
    tau = draw.number("tau_m", 0.7 * torque, 1.5 * torque, "N·m")

    def acceleration(made):
        damper = made.pick({"damper left out": 0, "damper's sign": -1}, 1) * b * omega
        spring = made.pick({"spring left out": 0, "spring's sign": -1}, 1) * k * theta
        return (tau - damper - spring) / J

    alpha = number(
        acceleration,
        {
            "damper left out": "The drive is moving, so the dampers take a share of the torque.",
            "spring left out": "The drive is away from zero, so the springs take a share.",
            "damper's sign": "Your dampers help the motion along. They must oppose it.",
            "spring's sign": "Your springs push away from zero. They must pull towards it.",
        },
        "rad/s**2",
    )
    draw.require(abs(J * alpha.right) > 0.2 * abs(tau), "that the torques do not nearly cancel")

    # Each of the load's own parts, with the motion that it resists.
    own = [element for element in chain.elements if element.body == 2]
    motion = {"inertia": alpha.right / n, "damping": omega / n, "stiffness": theta / n}
    motion_code = {"inertia": "qdd_load", "damping": "omega_m / n", "stiffness": "theta_m / n"}

    def delivered(made):
        needed = sum(e.given * motion[e.quantity] for e in own if f"{e.noun} left out" not in made)
        size = made.pick({"motor's torque for port's": n * tau, "wrong port": needed / n}, needed)
        return made.pick({"inward for delivered effort": -1}, 1) * size

    left_out = {
        f"{e.noun} left out": f"The coupling must supply all that {load} needs, and its "
        f"{e.noun} is missing from your sum."
        for e in own
        if len(own) > 1
    }
    effort = number(
        delivered,
        {
            "motor's torque for port's": "You sent the motor's whole torque through. The parts on "
            "the way take their share first.",
            "wrong port": f"This is what {load} needs as the motor feels it. Give it at {load}.",
            "inward for delivered effort": f"This has the sign of {load} pushing back on the "
            "coupling. The delivered effort is the opposite.",
        }
        | left_out,
        load.unit("effort"),
    )

    def by_library():
        train, state = (
            chain.train(),
            {"displacements": {"motor": theta}, "speeds": {"motor": omega}},
        )
        now = train.efforts({"motor": tau}, **state)
        return {
            "J_eq": train.mass_matrix[0, 0],
            "alpha_motor": now.acceleration["motor"],
            "qdd_load": now.acceleration[load.name],
            "e_delivered": -now.couplings[-1][load.name],
        }

    return Problem(
        f"""
        {chain.layout}

        {chain.loads}

        At one instant the motor is at {theta}, turns at {omega} and produces {tau} on its rotor.

        1. Find `J_eq`, the equivalent inertia at the motor.
        2. Find the accelerations of the motor, `alpha_motor`, and of {load}, `qdd_load`.
        3. Find `e_delivered`, the {"force" if load.slides else "torque"} that the second coupling
           **delivers** to {load}.

        Give the last three with their signs.
        """,
        figure=chain.figure(MOTOR_TORQUE),
        nudge=[
            "Reduce the drive to one equation at the motor, and put this instant's state into it.",
            "Map the angle, the speed and the acceleration back to the load.",
            "Now take the load alone. The coupling delivers whatever the load's own parts need.",
        ],
        solution=[
            *chain.steps,
            chain.felt_step("J_eq", "inertia"),
            chain.felt_step("b_eq", "damping"),
            chain.felt_step("k_eq", "stiffness"),
            (
                "The torque that the dampers and the springs leave over accelerates the drive.",
                "alpha_motor = (tau_m - b_eq * omega_m - k_eq * theta_m) / J_eq",
            ),
            (
                f"Every motion maps back to {load} by one over the whole ratio.",
                "n = n1 * n2\nqdd_load = alpha_motor / n",
            ),
            (
                f"Take {load} alone. The coupling delivers what its own parts need.",
                "e_delivered = " + " + ".join(f"{e.code} * {motion_code[e.quantity]}" for e in own),
            ),
        ],
        confirm=by_library,
        J_eq=chain.felt_answer("inertia"),
        alpha_motor=alpha,
        qdd_load=mapped_back(chain, 2, alpha.right, "/s**2"),
        e_delivered=effort,
    )
