"""The exercises of lesson 15."""

import numpy as np
import sympy as sp

from cogwork.checks import Choice, Exercise, Expression, Function, Mistake, Number, slips

N = -5
K_EQ = 0.5 + 2.0 / N**2


def inertia(n):
    return 0.02 + 0.20 / n**2


teeth = Exercise(
    "15-teeth",
    nudge=[
        "Work out the right-hand side first, using only the types on that side. The result "
        "becomes a double afterwards.",
        "`N1` and `N2` are both of type `int`, so their quotient is cut towards zero before it is "
        "stored. In the last line `n` is a `double`, so that division keeps its fraction.",
        "With `N1 = 2` and `N2 = 21`, the program would store −10 in `n`, where Python's `//` "
        "gives −11. It would then store 0.022 in `J`.",
    ],
    remark="The inertia is a quarter too large, and the compiler has no complaint.",
    n_compiled=Number(
        -3,
        mistakes=[
            Mistake(
                "real division assumed",
                -90 / 24,
                "This is what the author meant. Both operands are integers, and the `double` on "
                "the left comes too late.",
            ),
            Mistake(
                "rounded down",
                -4,
                "Python's `//` rounds down like this. C++ drops the fraction, whatever the sign.",
            ),
            Mistake("lost sign", 3, "The minus sign survives. Only the fraction is lost."),
        ],
    ),
    J_compiled=Number(
        inertia(-3),
        "kg*m**2",
        mistakes=[
            Mistake(
                "real division assumed",
                inertia(-90 / 24),
                "This is the true inertia. The program uses the n that it stored.",
            ),
            Mistake("rounded down", inertia(-4), "Use the n that C++ finds, not Python's `//`."),
            Mistake(
                "every division whole",
                0.02,
                "The last line divides doubles, so it keeps its fraction.",
            ),
        ],
    ),
)


def plan(made):
    roundings = {
        "count truncated": np.floor,
        "count rounded": np.round,
        "one step too many": lambda steps: np.floor(steps) + 1,
    }

    def plan_steps(start, stop, jumps, longest):
        inside = [time for time in jumps if start < time < stop]
        cuts = made.pick({"jump ignored": [], "outside jumps kept": jumps}, inside)
        ends = [start, *cuts, stop]
        lengths = np.diff(ends if "jumps unsorted" in made else sorted(set(ends)))
        counts = made.pick(roundings, np.ceil)(lengths / longest)
        counts[counts == 0] = 1
        steps = made.pick({"unequal steps": lengths - (counts - 1) * longest}, lengths / counts)
        return counts.sum() + made.pick({"times for steps": 1}, 0), steps.min()

    return plan_steps


PLAN_STEPS_RIGHT, PLAN_STEPS_SLIPS = slips(
    plan,
    {
        "jump ignored": "Your steps are equal over the whole run, so some straddle a jump. Plan "
        "each stretch by itself.",
        "jumps unsorted": "One of your stretches runs backwards. The jumps may come in any order.",
        "outside jumps kept": "Your plan reaches outside the run. Keep only the jumps strictly "
        "inside it.",
        "count truncated": "Dropping the fraction leaves too few steps, and they are longer than "
        "allowed.",
        "count rounded": "The nearest count may be too few, and then the steps are longer than "
        "allowed.",
        "one step too many": "When the longest step fits a stretch exactly, it needs no extra "
        "step.",
        "times for steps": "You counted the times at the ends of the steps. There is one step "
        "fewer.",
        "unequal steps": "You took full steps and then a remainder. Share each stretch out "
        "equally.",
    },
)

jump = Exercise(
    "15-jump",
    nudge=[
        "List the ends of the stretches in order: the start, the jumps that lie within the run, "
        "and the stop. Each stretch then needs a whole number of steps of its own.",
        "`np.diff` turns the sorted ends into the stretches' lengths. Divide each length by "
        "`longest`, and round up for its number of steps. A stretch's own step is its length over "
        "that number.",
        "`plan_steps(0.0, 1.0, [2.0, 0.3], 0.25)` should return 5 and 0.15. The stretch up to 0.3 "
        "takes two steps, the rest takes three, and the jump at 2 is ignored.",
    ],
    remark="A loop that counts these steps lands on every jump, and on the end.",
    plan_steps=Function(
        PLAN_STEPS_RIGHT,
        inputs=[
            (0.0, 2.0, [0.1], 0.03),
            (0.0, 1.0, [0.72, 0.23], 0.1),
            (0.5, 3.0, [0.1, 1.3, 4.0], 0.25),
            (0.0, 2.0, [0.0, 0.5, 2.0], 0.25),
            (-3.0, -0.5, [-1.25, 0.25, -4.0], 0.5),
            (2.0, 9.0, [3.25, 1.75, 8.5], 1.0),
            (0.0, 2.0, [0.9], 1.0),  # The shortest step is in the longer stretch.
        ],
        unseen=[
            (1.0, 2.3, [], 0.4),
            (-1.0, 4.0, [3.1, 5.5, -0.45, 0.62], 0.3),
            (0.0, 1.5, [0.0, 1.0, 1.5], 0.125),
        ],
        returns=["steps", "shortest"],
        mistakes=PLAN_STEPS_SLIPS,
    ),
)

bug = Exercise(
    "15-bug",
    nudge=[
        "How many arrays hold a state here? Follow y through one very short step, in which the "
        "two slopes are nearly equal, and add up how far it moves.",
        "After each line, write down what `y` and `trial` hold, and what the method wants them to "
        "hold. Then compare how far `y` moves in one step with `dt` times the slope. The whole "
        "motion runs faster or slower by that factor.",
        "Take one entry that starts at 10, a slope that is always 2, and `dt = 1`. A right step "
        "has its trial at 11, and ends at 12. Now copy the five lines into Python, with "
        "`y = [10.0]`, and print `y` after each.",
    ],
    remark="It even settles at the right angle, so a test of the steady state would pass it.",
    faulty_line=Choice(
        "b",
        "abcde",
        mistakes=[
            Mistake("first slope blamed", "a", "The method does begin with the slope at `y`."),
            Mistake(
                "half step blamed",
                "c",
                "Half a step along the first slope is right. Ask what else this line changes, "
                "and which line made that so.",
            ),
            Mistake(
                "second slope blamed", "d", "`trial` does hold the midpoint when this line runs."
            ),
            Mistake(
                "full step blamed",
                "e",
                "This line is right if `y` still holds the old state. Does it?",
            ),
        ],
    ),
    omega_faulty=Number(
        1.5 * 4.55,
        "rad/s",
        mistakes=[
            Mistake(
                "short steps trusted",
                4.55,
                "Shorter steps cure a method's error, but not this. Each step goes too far by "
                "the same proportion.",
            ),
            Mistake(
                "ratio upside down",
                4.55 / 1.5,
                "The state gets ahead of the clock. Does that make the swing slower or faster?",
            ),
            Mistake(
                "one rate scaled",
                4.55 * 1.5**0.5,
                "Both the angle and the speed move too far, so the whole motion is speeded up.",
            ),
            Mistake("middle trials at full step", 2 * 4.55, "The trial goes only half of a step."),
        ],
    ),
)


def draw_shafts(rng):
    root = rng.uniform(-2, 2, (3, 3)).round(1)
    state, tau = rng.uniform(-2, 2, 6).round(2), round(rng.uniform(-4, 4), 1)
    return state, tau, rng.uniform(0.2, 3, 3).round(2), (root @ root.T).round(2)


def shafts(made):
    def three_shafts(y, tau, J, K):
        torque = made.pick({"lost sign": K}, -K) @ made.pick({"slice from one": y[1:4]}, y[:3])
        torque[made.pick({"index from one": 2, "every shaft driven": slice(3)}, 1)] += tau
        rates = [y[3:], torque / J]
        return np.concatenate(rates[::-1] if "rates swapped" in made else rates)

    return three_shafts


THREE_SHAFTS_RIGHT, THREE_SHAFTS_SLIPS = slips(
    shafts,
    {
        "index from one": "Your motor drives the last shaft. MATLAB's `torque(2)` is the second "
        "entry.",
        "slice from one": "Your three angles skip the first, and take in a speed. Python counts "
        "from 0.",
        "every shaft driven": "You added the motor's torque to all three shafts. It acts on just "
        "one.",
        "lost sign": "Your springs push the shafts further from rest.",
        "rates swapped": "Keep the state's order: the angles' rates first, then the speeds'.",
    },
)

port = Exercise(
    "15-port",
    nudge=[
        "Write out which entries each index picks, in words: 'the first three'. Then say that in "
        "Python, and ask of each product whether it is a matrix product.",
        "MATLAB's entry `i` is Python's `i - 1`, and its range `a:b` is the slice `a - 1 : b`. In "
        "NumPy the matrix product is `@`, and `/` works entry by entry. `np.concatenate` joins "
        "arrays end to end.",
        "`three_shafts(np.arange(1.0, 7.0), 10.0, np.array([1.0, 2.0, 3.0]), np.ones((3, 3)))` "
        "should return [4, 5, 6, −6, 2, −2].",
    ],
    three_shafts=Function(THREE_SHAFTS_RIGHT, inputs=draw_shafts, mistakes=THREE_SHAFTS_SLIPS),
)


def absolute_tolerance(made):
    size = made.pick({"largest size for smallest": 4}, 0.2) * made.pick(
        {"micrometres for metres": 1}, 1e-6
    )
    return size * made.pick({"default kept": 1e-3, "size for tolerance": 1}, 1e-5)


ABS_TOL_NEEDED_RIGHT, ABS_TOL_NEEDED_SLIPS = slips(
    absolute_tolerance,
    {
        "micrometres for metres": "`AbsTol` has the state's unit: the metre.",
        "largest size for smallest": "The relative term must still be the larger at the smallest "
        "position of interest.",
        "default kept": "You are a hundred times too high. Is the new `RelTol` in your product, "
        "and is the size in metres?",
        "size for tolerance": "You allow an error as large as the position itself.",
    },
)

tolerance = Exercise(
    "15-tolerance",
    nudge=[
        "Work out both terms at the given size, in metres, and see which is the larger. They "
        "change places where they are equal.",
        "A micrometre is 10⁻⁶ m. For the first part, divide the larger of RelTol × |y| and AbsTol "
        "by the position. For the second, RelTol's term shrinks with the position, so where is it "
        "hardest for that term to stay the larger?",
        "With the defaults and the stage at 50 µm, the two terms are 5 × 10⁻⁸ m and 10⁻⁶ m, so "
        "the fraction allowed is 0.02. The default RelTol is in charge only from 1 mm upwards.",
    ],
    remark="A relative tolerance survives a change of unit. An absolute one must be converted.",
    share_allowed=Number(
        1e-6 / 4e-6,
        mistakes=[
            Mistake(
                "absolute tolerance overlooked",
                1e-3,
                "This is `RelTol`. At so small a size, is its term the larger of the two?",
            ),
            Mistake("per cent for fraction", 25, "Give a fraction of the position, not per cent."),
            Mistake(
                "error for fraction",
                1e-6,
                "This is the error allowed, in metres. Compare it with the position.",
            ),
        ],
    ),
    abs_tol_needed=Number(ABS_TOL_NEEDED_RIGHT, "m", mistakes=ABS_TOL_NEEDED_SLIPS),
)

s = sp.Symbol("s", real=True)
Jeq, beq, keq = sp.symbols("J_eq b_eq k_eq", positive=True)


def transfer_function(made):
    signals = {
        "intended wiring": s,
        "wrong signal": 1,
        "damper left out": 0,
        "tapped before the gain": Jeq * s**2,
    }
    return 1 / (Jeq * s**2 + made.pick({"lost sign": -beq}, beq) * made.pick(signals, s**2) + keq)


MISWIRED_RIGHT, MISWIRED_SLIPS = slips(
    transfer_function,
    {
        "intended wiring": "Your damper's gain gets the speed, as it should. In their diagram it "
        "does not.",
        "wrong signal": "You fed the damper with the angle. Which signal goes into the first "
        "integrator?",
        "damper left out": "The damper's gain still reaches the sum, although with the wrong "
        "signal.",
        "lost sign": "The sum subtracts this term, so it is added on the other side of the "
        "equation.",
        "tapped before the gain": "You fed the damper with the net torque. The wire branches "
        "after the inertia's gain.",
    },
)

wire = Exercise(
    "15-miswired",
    nudge=[
        "Write what the sum block puts out, with each gain times the signal that really feeds it. "
        "Set that equal to the inertia times the acceleration, and turn each derivative into s.",
        "The first integrator's input is `alpha`, so that is what the b_eq gain now multiplies. "
        "Write `alpha` as s² θ₁ wherever it appears. Collect the terms in θ₁ on one side, and "
        "solve for θ₁/τₘ.",
        "Try J_eq = 2, b_eq = 1 and k_eq = 8. Your transfer function should be 0.125 at s = 0, "
        "and 0.05 at s = 2.",
    ],
    remark="The damper has become extra inertia, and the drive rings for ever.",
    miswired=Expression(MISWIRED_RIGHT, mistakes=MISWIRED_SLIPS),
)


def runaway_gain(made):
    size = abs(N) ** made.pick({"wrong port": 0, "n² for n": 2, "times for divide": -1}, 1) * K_EQ
    return -size if "lost sign" in made else size


GAIN_RUNAWAY_RIGHT, GAIN_RUNAWAY_SLIPS = slips(
    runaway_gain,
    {
        "lost sign": "That would hold for gears that do not reverse. Keep the sign of n.",
        "wrong port": "The controller measures the flap's angle, not the motor's.",
        "n² for n": "Only the angle crosses the mesh here. The controller's torque is on the "
        "rotor.",
        "times for divide": "The flap turns less than the motor.",
    },
)


def held_angle(made):
    n = made.pick({"lost sign": -N}, N)
    flap = -10 * 0.3 / (n * K_EQ + made.pick({"loop left open": 0}, -10))
    return n * flap if "wrong port" in made else flap


THETA2_HELD_RIGHT, THETA2_HELD_SLIPS = slips(
    held_angle,
    {
        "lost sign": "Both the gain and the ratio are negative. Keep both signs.",
        "wrong port": "You have the motor's angle. Map it to the flap.",
        "loop left open": "The torque falls as the flap nears its target. The angle is on both "
        "sides.",
    },
)

loop = Exercise(
    "15-loop",
    nudge=[
        "Write the flap's angle in terms of the motor's, with its sign, and move the controller's "
        "term to the left of the equation. What has become of the stiffness? For the second part, "
        "set every derivative to zero.",
        "With θ₂ = θ₁/n, the controller's term in θ₁ is one more spring beside k_eq. The flap "
        "runs away once their total stiffness is negative. At rest, k_eq θ₁ equals the "
        "controller's torque.",
        "Try K_p = −4 N·m/rad and θ_ref = 0.1 rad. The motor then feels a total stiffness of 1.38 "
        "N·m/rad, and the flap settles at 0.058 rad.",
    ],
    remark="One lost sign in a ratio turns a controller into a machine for running away.",
    gain_runaway=Number(
        GAIN_RUNAWAY_RIGHT,
        "N*m/rad",
        mistakes=[
            *GAIN_RUNAWAY_SLIPS,
            Mistake(
                "springs left out",
                0,
                "A small gain of the wrong sign does push the wrong way, but the springs still "
                "win. When do they stop winning?",
            ),
        ],
    ),
    theta2_held=Number(
        THETA2_HELD_RIGHT,
        "rad",
        mistakes=[
            *THETA2_HELD_SLIPS,
            Mistake(
                "target assumed",
                0.3,
                "With no error this controller gives no torque, and the springs need some.",
            ),
        ],
    ),
)
