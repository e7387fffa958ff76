"""The problem families of lesson 03."""

from math import pi

from cogwork.drives import cascade
from cogwork.problems import Problem, family
from cogwork.teaching.chains import draw_chain, number


@family("03-mixed-chain", "The ratio of a mixed chain", "warm-up", structural=True)
def mixed_chain(draw):
    chain = draw_chain(draw, 3, end="slider")
    slider, at = chain.bodies[-1], draw.pick(0, 1, 2)
    way = draw.pick(1, -1)
    rpm = way * draw.rng.uniform(900, 3000) / abs(chain.ratio(to=at))
    omega = draw.given("omega", float(f"{rpm:.2g}"), "rpm")

    def speed(made):
        turning = omega.shown * made.pick({"rpm for rad/s": 1, "lost 2π @ speed": 1 / 60}, pi / 30)
        n = chain.ratio(made, at=made.pick({"whole ratio for every body": 0}, at))
        return turning / made.pick({"times for divide": 1 / n}, n)

    return Problem(
        f"""
        {chain.layout}

        Find, with their signs:

        1. `n_chain`, the ratio of the whole chain: the motor's speed over {slider}'s;
        2. `v_chain`, {slider}'s velocity when **{chain.bodies[at]}** turns at {omega}.
        """,
        figure=chain.figure(),
        nudge=[
            "Write each stage's signed ratio by itself. What do its two sides share?",
            "Ratios in cascade multiply. A speed crosses only the stages between its shaft and "
            f"{slider}, and must be in rad/s first.",
        ],
        solution=[
            *chain.steps,
            ("Ratios in cascade multiply.", "n_chain = n1 * n2 * n3"),
            (
                f"Divide the speed by the ratio from {chain.bodies[at]} to {slider}.",
                f"v_chain = omega / {chain.ratio_code(at)}",
            ),
        ],
        confirm=lambda: {
            "n_chain": cascade(*(stage.transformer for stage in chain.stages)).ratio,
            "v_chain": chain.train(at).speeds({chain.bodies[at].name: omega})[slider.name],
        },
        n_chain=chain.ratio_answer(),
        v_chain=number(
            speed,
            {
                "lost sign": "Count the stages that reverse between the two bodies, and keep the "
                "sign of the shaft's speed.",
                "times for divide": "Check the units: the ratio is in radians per metre.",
                "whole ratio for every body": "That speed is not the motor's, so it does not cross "
                "the whole chain.",
                "rpm for rad/s": "The shaft's speed is still in turns a minute. Convert it.",
                "lost 2π @ speed": "The shaft's speed lacks a 2π. Each turn is 2π radians.",
            },
            "m/s",
        ),
    )


@family("03-mass-as-inertia", "A mass seen as an inertia", structural=True)
def mass_as_inertia(draw):
    chain = draw_chain(draw, 3, end="slider")
    slider, at = chain.bodies[-1], draw.pick(0, 1, 2)
    [mass] = chain.place("inertia", -1)
    J_mass, mass_step = (
        chain.felt_answer("inertia", at=at),
        chain.felt_step("J_mass", "inertia", at=at),
    )
    mass_alone = chain.train(at)
    chain.place("inertia", 0, draw.pick(1, 2), about=mass / chain.ratio() ** 2)

    return Problem(
        f"""
        {chain.layout}

        {chain.loads} Find:

        1. `J_mass`, the inertia that {slider}'s mass alone feels like at **{chain.bodies[at]}**;
        2. `J_whole`, the whole inertia that is felt there;
        3. `m_whole`, the whole mass that you feel if you push **{slider}**, with the motor off.
        """,
        figure=chain.figure(),
        nudge=[
            "Write each stage's ratio. Each body crosses only the stages between it and you.",
            "Write the kinetic energy of every body with one speed. With a shaft's it is ½ J ω², "
            "and with the slider's it is ½ m v².",
        ],
        solution=[
            *chain.steps,
            mass_step,
            chain.felt_step("J_whole", "inertia", at=at),
            (
                f"The energy is the same from anywhere, so carry that inertia on to {slider}.",
                f"m_whole = J_whole * {chain.ratio_code(at)}**2",
            ),
        ],
        confirm=lambda: {
            "J_mass": mass_alone.mass_matrix.item(),
            "J_whole": chain.train(at).mass_matrix.item(),
            "m_whole": chain.train(-1).mass_matrix.item(),
        },
        J_mass=J_mass,
        J_whole=chain.felt_answer("inertia", at=at),
        m_whole=chain.felt_answer("inertia", at=-1),
    )


@family("03-lever-and-spring", "A spring behind a lever", structural=True)
def lever_and_spring(draw):
    chain = draw_chain(draw, 2, end="lever")
    _, rod, end = chain.bodies
    [k] = chain.place("stiffness", 2)
    k_rod, rod_step = (
        chain.felt_answer("stiffness", at=1),
        chain.felt_step("k_rod", "stiffness", at=1),
    )
    spring_alone = chain.train(1)
    chain.place("stiffness", draw.pick(0, 1), about=k / chain.ratio() ** 2)
    moved, way = draw.pick(1, 2), draw.pick(1, -1)
    arm = draw.givens["l2a" if moved == 1 else "l2b"].shown
    x = draw.number("x", 0.02 * way * arm, 0.07 * way * arm, "mm")  # so the angle stays small

    def torque(made):
        angle = made.pick({"mm for m": x.shown}, x) * chain.ratio(to=moved)
        wrong = {"wrong port": x * chain.ratio(to=3 - moved), "motion not crossed": x}
        return made.pick({"lost sign": -1}, 1) * chain.felt("stiffness") * made.pick(wrong, angle)

    def by_library():
        # The motor's torque must do the work that the springs take at the body that is moved.
        there = chain.train(moved)
        force = there.stiffness_matrix.item() * x
        return {
            "k_rod": spring_alone.stiffness_matrix.item(),
            "k_motor": chain.train().stiffness_matrix.item(),
            "tau_spring": force / there.G[0, 0],
        }

    return Problem(
        f"""
        {chain.layout}

        {chain.loads} Find:

        1. `k_rod`, the stiffness that {end}'s spring alone feels like at {rod};
        2. `k_motor`, the whole stiffness that the motor feels;
        3. `tau_spring`, the motor's signed torque that holds **{chain.bodies[moved]}** at {x}
           from where the springs are slack.
        """,
        figure=chain.figure(),
        nudge=[
            "Write the ratio of each stage. On a lever, the longer arm moves further.",
            "A stiffness crosses by the square of the ratio. For the torque, find the motor's "
            "angle first, with its sign.",
        ],
        solution=[
            *chain.steps,
            rod_step,
            chain.felt_step("k_motor", "stiffness"),
            (
                "Find the motor's angle, and wind the whole stiffness by it.",
                f"theta = x * {chain.ratio_code(0, moved)}\ntau_spring = k_motor * theta",
            ),
        ],
        confirm=by_library,
        k_rod=k_rod,
        k_motor=chain.felt_answer("stiffness"),
        tau_spring=number(
            torque,
            {
                "lost sign": "The motor pushes the way that it has turned. Which way is that?",
                "wrong port": "That displacement belongs to the other end of the lever.",
                "motion not crossed": "You pair a stiffness at the motor with a slider's travel. "
                "Find the motor's angle.",
                "mm for m": "Your torque is in N·mm. Put the displacement in metres.",
            },
            "N*m",
        ),
    )


@family("03-hold-and-lift", "Hold a load, and move it", "examination", structural=True)
def hold_and_lift(draw):
    chain = draw_chain(draw, 3, end="slider", lifting=True)
    chain.place("inertia", 0, draw.pick(1, 2), 3)
    platform, at = chain.bodies[-1], draw.pick(0, 1, 2)
    shaft = chain.bodies[at]
    way = draw.pick(1, 1, -1)
    a = draw.number("a", 0.8 * way, 4 * way, "m/s²")
    n, J, hold = chain.ratio(at=at), chain.felt("inertia", at=at), chain.felt("effort", at=at)
    draw.require(abs(J * n * a / hold + 1) > 0.2, "that the two torques do not cancel")

    def torque(made):
        speeding = {"load's acceleration for motor's": 1, "acceleration's sign lost": -n}
        weight = made.pick({"weight left out": 0, "mass for weight": hold / 9.81}, hold)
        inertia = made.pick({"spinning parts left out": hold / 9.81 / n}, J)
        return made.pick({"lost sign": -1}, 1) * (inertia * a * made.pick(speeding, n) + weight)

    def by_library():
        # The acceleration is linear in the torque, so two trials give the whole line.
        train = chain.train(at)
        free, pushed = (train.efforts({shaft.name: e}).acceleration for e in (0.0, 1.0))
        gain = pushed[platform.name] - free[platform.name]
        return {
            "tau_hold": -free[platform.name] / gain,
            "J_shaft": 1 / (pushed[shaft.name] - free[shaft.name]),
            "tau_move": (a - free[platform.name]) / gain,
        }

    driver = (
        "The motor applies a torque to its own shaft."
        if at == 0
        else f"The motor is switched off and turns freely, and a torque is applied to **{shaft}**."
    )
    return Problem(
        f"""
        {chain.layout}

        {chain.loads} {driver} Find:

        1. `tau_hold`, the signed torque that holds {platform} still;
        2. `J_shaft`, the whole inertia that is felt where the torque acts;
        3. `tau_move`, the signed torque that gives {platform} the acceleration {a}.
        """,
        figure=chain.figure({at: r"\tau"}),
        nudge=[
            "Work at the shaft where the torque acts. Begin with each stage's signed ratio.",
            "The weight crosses by the ratio once, with its sign, and each inertia by its square.",
            "The torque holds the weight, and also gives the whole inertia the acceleration of "
            "that shaft.",
        ],
        solution=[
            *chain.steps,
            chain.felt_step("tau_hold", "effort", at=at),
            chain.felt_step("J_shaft", "inertia", at=at),
            (
                f"Find the acceleration of {shaft}. The weight must still be held.",
                f"alpha = a * {chain.ratio_code(at)}\ntau_move = J_shaft * alpha + tau_hold",
            ),
        ],
        confirm=by_library,
        tau_hold=chain.felt_answer("effort", at=at),
        J_shaft=chain.felt_answer("inertia", at=at),
        tau_move=number(
            torque,
            {
                "weight left out": "The weight hardly counts in your sum. It must still be held.",
                "spinning parts left out": "Nothing spins in your sum. The shafts speed up too.",
                "lost sign": "The whole torque has the wrong sign. Count the stages that reverse.",
                "acceleration's sign lost": "The inertia's term has the wrong sign. The shaft's "
                "acceleration is the platform's times the signed ratio.",
                "load's acceleration for motor's": "The inertia has all but vanished from your "
                "sum. It goes with the shaft's acceleration, in rad/s².",
                "mass for weight": "A weight is a force, in newtons. You used the kilograms.",
            },
            "N*m",
        ),
    )
