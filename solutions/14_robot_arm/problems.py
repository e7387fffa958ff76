"""The problem families of lesson 14. Joint 1 of an arm moves, while joint 2 is braked."""

from inspect import cleandoc

import numpy as np
from scipy.interpolate import BPoly
from scipy.optimize import brentq

from cogwork.checks import Array, Number
from cogwork.figures import draw_arm
from cogwork.problems import Problem, family
from cogwork.robots import Rotor, spatial
from cogwork.teaching.arms import random_arm
from cogwork.teaching.references import NO_SLIP, with_slips

RPM = np.pi / 30
NEEDING = {
    "gravity left out": "The joint has to hold the links up, as well as accelerate them.",
    "sign of gravity": "The drive opposes the moment of the weights. See which way that turns "
    "the joint.",
    "inertia left out": "That only holds the arm still. It is accelerating too.",
    "parallel axis left out": "The links turn about joint 1, and not about their mass centres.",
    "child left out": "Joint 2 is braked, so joint 1 moves link 2 as well.",
}


class Shoulder:
    """The first joint of an arm in a vertical plane, with the second braked."""

    def __init__(self, draw):
        self.arm = arm = random_arm(draw, draw.pick("RR", "RP"), normal=2)
        first, second = arm.links
        steps = [(second.offset, second.offset_along.vector)]
        if second.joint == "P":
            self.y2 = draw.number("y2", 150, 450, "mm")
            steps += [(self.y2, second.axis.vector), (second.centre, second.centre_along.vector)]
        else:
            self.y2 = draw.given("y2", draw.pick(-90, 90), "°")
            turned = spatial.rotation(second.axis.vector, self.y2) @ second.centre_along.vector
            steps.append((second.centre, turned.round().astype(int)))
        self.steps = [[(first.centre, first.centre_along.vector)], steps]
        self.centres = [sum(size * way for size, way in steps) for steps in self.steps]
        self.Jm = draw.number("Jm", 2, 8, "kg·cm²")
        self.said = arm.description.replace("$q_", "$y_") + (
            f"\n\nJoint 2 is braked at {self.y2}, and its motor is counted in the links. The motor "
            f"of joint 1 is on the base. Its rotor has {self.Jm}, and turns through $n\\,y_1$ "
            "behind ideal gears."
        )

    def need(self, y, ydd):
        """The reference for the generalized force on joint 1, for the links alone."""
        arm, axis = self.arm, self.arm.links[0].axis.vector
        gravity = spatial.rotation(axis, -y) @ arm.down.vector * arm.g
        masses, centres = np.array([link.mass for link in arm.links]), np.array(self.centres)
        holding = -masses * (centres @ spatial.skew(gravity) @ axis)
        spins = np.array([link.moments[2] for link in arm.links])
        swings = masses * (centres**2).sum(axis=1)

        def needed(made):
            inertias = spins + ("parallel axis left out" not in made) * swings
            weights = made.pick({"gravity left out": 0, "sign of gravity": -1}, 1) * holding
            each = ("inertia left out" not in made) * inertias * ydd + weights
            return each[0] if "child left out" in made else each.sum()

        return needed

    def geared(self, n):
        """The library's model."""
        return self.arm.robot().with_rotors(Rotor("link1", name="rotor", inertia=self.Jm, ratio=n))

    def by_library(self, robot, y, yd, ydd):
        return robot.inverse_dynamics([y, self.y2], [yd, 0], [ydd, 0])[0]

    def solution(self, answer):
        """The solution's steps from `y1` and `ydd1` to the links' generalized force."""
        down, sign = self.arm.down, self.arm.links[0].axis.sign
        angle = "y1" if sign > 0 else "-y1"
        # A weight's lever arm is the distance that lies across gravity.
        lever = [
            f"Sx * np.sin({angle}) + Sy * np.cos({angle})",
            f"Sx * np.cos({angle}) - Sy * np.sin({angle})",
        ][down.index]
        opposed = sign * down.sign * (1, -1)[down.index]
        return [
            (
                "Find both mass centres in frame 1.",
                "\n".join(f"cx{i}, cy{i} = {written(self.steps[i - 1])}" for i in (1, 2)),
            ),
            (
                "The links turn about joint 1 as one body. Add their inertias, and their masses' "
                "moments.",
                "J_links = I1 + m1 * (cx1**2 + cy1**2) + I2 + m2 * (cx2**2 + cy2**2)\n"
                "Sx, Sy = m1 * cx1 + m2 * cx2, m1 * cy1 + m2 * cy2",
            ),
            (
                f"Turn those moments into frame 0. Gravity acts along {down.in_frame(0)}, so its "
                f"lever arms lie along ${'YX'[down.index]}_0$, and the drive opposes their torque.",
                f"holding = {'-' * (opposed < 0)}g * ({lever})",
            ),
            ("Add what accelerates the links.", f"{answer} = J_links * ydd1 + holding"),
        ]


def written(steps):
    """Python for the x and y of a sum of steps, each a given and a vector along an axis."""
    x, y = (
        " + ".join("-" * int(way[at] < 0) + size.name for size, way in steps if size and way[at])
        for at in (0, 1)
    )
    return f"{x or 0}, {y or 0}".replace("+ -", "- ")


@family("14-one-instant", "A motor, part way through a move", structural=True)
def one_instant(draw):
    shoulder = Shoulder(draw)
    n = draw.given("n", draw.pick(50, 80, 100, 120, 160))
    start = draw.given("y_start", draw.pick(-45, -30, -15, 15, 30), "°")
    end = draw.given("y_end", start.shown + draw.pick(1, -1) * draw.pick(60, 75, 90, 120), "°")
    t_f = draw.given("t_f", draw.pick(0.8, 1, 1.2, 1.5), "s")
    t = draw.given("t", t_f * draw.pick(0.2, 0.25, 0.3, 0.7, 0.75, 0.8), "s")
    sigma, travel = t / t_f, end - start
    y = start + travel * (10 * sigma**3 - 15 * sigma**4 + 6 * sigma**5)
    yd = travel * 30 * sigma**2 * (1 - sigma) ** 2 / t_f
    ydd = travel * 60 * sigma * (1 - sigma) * (1 - 2 * sigma) / t_f**2

    def speed(made):
        joint = yd * made.pick({"chain rule missed": t_f}, 1)
        joint *= made.pick({"end for travel": end / travel}, 1)
        turns = made.pick({"wrong port": 1, "ratio upside down": 1 / n}, n)
        return joint * turns / made.pick({"rad/s for rpm": 1}, RPM)

    needed = shoulder.need(y, ydd)
    links = needed(NO_SLIP)
    draw.require(abs(n * yd) < 6000 * RPM, "that a motor can turn so fast")

    def torque(made):
        spun = made.pick({"rotor left out": 0, "joint's acceleration for rotor's": 1}, n)
        own = links / n + spun * shoulder.Jm * ydd
        return own * made.pick({"effort not crossed": n}, 1)

    def by_library():
        move = BPoly.from_derivatives([0, t_f], [[start, 0, 0], [end, 0, 0]])
        state = [float(move(t, order)) for order in range(3)]
        robot = shoulder.geared(n)
        return {
            "rpm_now": n * state[1] / RPM,
            "tau_arm": shoulder.by_library(shoulder.arm.robot(), *state),
            "tau_now": shoulder.by_library(robot, *state) / n,
        }

    moving = {
        "chain rule missed": "Each derivative by t brings a factor of one over the move's time.",
        "end for travel": "The polynomial is scaled by the travel, from the start to the end.",
        "wrong port": "That is the joint's speed. The motor turns faster.",
        "ratio upside down": "The motor turns faster than its joint, and not more slowly.",
        "rad/s for rpm": "That speed is still in rad/s.",
    }
    # Behind so high a ratio these two can hardly be told apart, so they share a hint.
    crossing = dict.fromkeys(
        ["rotor left out", "joint's acceleration for rotor's"],
        "The motor must also speed up its own rotor, n times as fast as the joint.",
    ) | {"effort not crossed": "That is the generalized force. The motor is behind the gears."}
    questions = f"""
        The ratio is {n}. Joint 1 goes from {start} to {end} in {t_f}, along the smooth
        polynomial $10\\sigma^3 - 15\\sigma^4 + 6\\sigma^5$, with $\\sigma = t/t_f$.
        Find these at {t}, with their signs.

        1. `rpm_now`: the motor's speed, $n\\,\\dot y_1$.
        2. `tau_arm`: the generalized force on $y_1$ that the links need, without the rotor.
        3. `tau_now`: the torque that the motor puts on its rotor.
        """
    opening = "An arm swings from one pose to the next. What is asked of the motor on the way?"
    return Problem(
        "\n\n".join([opening, shoulder.said, cleandoc(questions)]),
        figure=draw_arm(shoulder.geared(n), [y, shoulder.y2], labels=shoulder.arm.labels),
        nudge=[
            "Find the joint's position, speed and acceleration first. The two links move as one.",
            "The links' need is divided by the ratio, and the rotor's own is added to it.",
        ],
        solution=[
            (
                "Differentiate the move twice.",
                """
                sigma, travel = t / t_f, y_end - y_start
                y1 = y_start + travel * (10 * sigma**3 - 15 * sigma**4 + 6 * sigma**5)
                yd1 = travel * (30 * sigma**2 - 60 * sigma**3 + 30 * sigma**4) / t_f
                ydd1 = travel * (60 * sigma - 180 * sigma**2 + 120 * sigma**3) / t_f**2
                """,
            ),
            ("The motor turns n times as fast.", "rpm_now = n * yd1 * 60 / (2 * np.pi)"),
            *shoulder.solution("tau_arm"),
            (
                "The motor gives the links' share through the gears, and speeds up its own rotor.",
                "tau_now = tau_arm / n + n * Jm * ydd1",
            ),
        ],
        confirm=by_library,
        rpm_now=Number(**with_slips(speed, moving), unit="rpm"),
        tau_arm=Number(**with_slips(needed, NEEDING), unit="N*m"),
        tau_now=Number(**with_slips(torque, crossing), unit="N*m"),
    )


@family("14-ratio-window", "Which gearboxes would do?", "examination", structural=True)
def ratio_window(draw):
    shoulder = Shoulder(draw)
    Jm = shoulder.Jm
    y = draw.given("y1", draw.pick(-60, -30, 30, 60), "°")
    # The hardest instant is one at which the arm accelerates against its weight.
    way = np.sign(shoulder.need(y, 0)(NO_SLIP))
    draw.require(way, "that the weights have a moment")
    ydd = draw.number("ydd1", 5 * way, 20 * way, "rad/s²", r"\ddot y_1")
    top = draw.number("yd_top", 1.5, 3.5, "rad/s", r"|\dot y_1|")
    needed = shoulder.need(y, ydd)
    links = needed(NO_SLIP)
    least = 2 * np.sqrt(links * Jm * ydd)
    peak = draw.number("tau_peak", 1.1 * least, 1.5 * least, "N·m")
    fastest = draw.given("omega_max", draw.pick(3000, 4000, 4500, 5000, 6000), "rpm")

    def ceiling(made):
        limit = made.pick({"rpm for rad/s": fastest.shown, "lost 2π": fastest.shown / 60}, fastest)
        return top / limit if "ratio upside down" in made else limit / top

    def window(made):
        spread = np.sqrt(peak**2 - least**2)
        low, high = (np.array([-spread, spread]) + peak) / (2 * Jm * abs(ydd))
        if "rotor left out" in made:
            low, high = abs(links) / peak, fastest / top
        limits = {"speed limit left out": high, "upper torque limit left out": fastest / top}
        ends = [low, made.pick(limits, min(high, fastest / top))]
        return ends[::-1] if "ends swapped" in made else ends

    low, high = window(NO_SLIP)
    draw.require(25 < low < high / 1.2 and high < 320, "that there is a window of real gearboxes")

    def by_search():
        def motor(n):
            return shoulder.by_library(shoulder.geared(n), y, 0, ydd) / n

        # With a balanced rotor, three runs fix the generalized force at every ratio.
        trials = np.array([10.0, 100, 300])
        parabola = np.polyfit(trials, [n * motor(n) for n in trials], 2)

        def excess(n):
            return max(abs(np.polyval(parabola, n)) / n / peak, n * top / fastest) - 1

        inside = (low + high) / 2
        return {
            "tau_hardest": parabola[-1],
            "n_speed": brentq(lambda n: n * top - fastest, 1, 1e4),
            "n_ends": [brentq(excess, 1, inside), brentq(excess, inside, 1e4)],
        }

    capping = {
        "rpm for rad/s": "The motor's limit is still in rpm, while the joint's speed is in rad/s.",
        "lost 2π": "A revolution is 2π radians.",
        "ratio upside down": "The ratio is the motor's speed over the joint's.",
    }
    closing = {
        "rotor left out": "The motor must speed up its own rotor too, and that share of its torque "
        "grows with the ratio.",
        "speed limit left out": "At your highest ratio the motor would turn too fast.",
        "upper torque limit left out": "At your highest ratio the rotor takes too much of the "
        "motor's torque.",
        "ends swapped": "Give the lower end first.",
    }
    questions = f"""
        Only the hardest instant of the job limits the torque. It has {y} and {ydd}. Later the
        joint reaches its top speed, {top}.
        The motor can give {peak} either way, at any speed up to {fastest}.
        The job has long waits on the brake, so heat sets no limit. Do not round the ratios.

        1. `tau_hardest`: the signed generalized force on $y_1$ that the links need at the hardest
           instant, without the rotor.
        2. `n_speed`: the highest positive ratio that the motor's speed allows.
        3. `n_ends`: the lowest and the highest positive ratio that meet **both** limits.
        """
    opening = "The motor for this arm's first joint has been bought. Which gearboxes would do?"
    return Problem(
        "\n\n".join([opening, shoulder.said, cleandoc(questions)]),
        figure=draw_arm(shoulder.geared(100), [y, shoulder.y2], labels=shoulder.arm.labels),
        nudge=[
            "Write the motor's torque at the hardest instant as a function of the ratio.",
            "Set it equal to the limit, to get a quadratic. Speed may close the window sooner.",
        ],
        solution=[
            *shoulder.solution("tau_hardest"),
            ("The motor turns n times as fast as the joint.", "n_speed = omega_max / yd_top"),
            (
                "The motor's torque has the size load / n + rotor × n, since both parts have one "
                "sign. It meets the limit at the two roots of a quadratic.",
                """
                load, rotor = abs(tau_hardest), Jm * abs(ydd1)
                spread = np.sqrt(tau_peak**2 - 4 * load * rotor)
                n_low, n_high = (tau_peak - spread) / (2 * rotor), (tau_peak + spread) / (2 * rotor)
                """,
            ),
            (
                "The window ends at whichever limit comes first.",
                "n_ends = [n_low, min(n_high, n_speed)]",
            ),
        ],
        confirm=by_search,
        tau_hardest=Number(**with_slips(needed, NEEDING), unit="N*m"),
        n_speed=Number(**with_slips(ceiling, capping)),
        n_ends=Array(**with_slips(window, closing)),
    )
