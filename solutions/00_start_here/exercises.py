"""The exercises of lesson 00: right answers, known mistakes and hints."""

import numpy as np
import sympy as sp

from cogwork.checks import (
    Array,
    Choice,
    Equation,
    Exercise,
    Expression,
    Function,
    Mistake,
    Number,
    Written,
    slips,
)

m, beta, Fr, v = sp.symbols("m beta F_r v", positive=True)
F, vd = sp.symbols("F vdot", real=True)


def kinetic_energy(made):
    conversions = {
        "km/h for m/s": 1,
        "conversion upside down": 3.6,
        "minutes for hours": 1000 / 60,
    }
    speed = 25 * made.pick(conversions, 1000 / 3600)
    squared = made.pick(
        {"speed not squared": speed, "conversion not squared": 25 * speed}, speed**2
    )
    mass = made.pick({"weight for mass": 80 * 9.81}, 80)
    return mass * squared / made.pick({"lost half": 1}, 2)


T_RIDE, T_RIDE_MISTAKES = slips(
    kinetic_energy,
    {
        "km/h for m/s": "You left the speed in km/h. The formula gives joules only if the speed is "
        "in m/s.",
        "conversion upside down": "You converted the wrong way. 1 km/h is a crawl, much less than "
        "1 m/s.",
        "conversion not squared": "You converted after squaring. The whole speed is squared, its "
        "unit included.",
        "lost half": "The ½ has gone missing.",
        "speed not squared": "Energy goes with speed squared. Python writes a square as `**2`.",
        "minutes for hours": "Your speed is in metres a minute. How many seconds are there in an "
        "hour?",
        "weight for mass": "There is a factor of g in your answer. Kinetic energy needs the mass, "
        "not the weight.",
    },
)

energy = Exercise(
    "00-energy",
    nudge=[
        "Turn the speed into metres per second first. A kilometre is 1000 m, and an hour is 3600 "
        "s.",
        "So multiply the speed by 1000 and divide it by 3600. Put all of that in brackets before "
        "you square it.",
        "Try your method on 60 kg at 18 km/h. That is 5 m/s, and the energy is 750 J.",
    ],
    remark="Enough to lift you and the bicycle about two and a half metres.",
    T_ride=Number(
        T_RIDE,
        "J",
        mistakes=T_RIDE_MISTAKES,
        also=[1930, sp.Rational(156250, 81)],
    ),
)

SPEEDS = np.array([3.0, 6.0, 12.0])


def resisting_force(made):
    rolling = made.pick(
        {
            "rolling resistance left out": 0,
            "forces opposed": -4,
            "rolling resistance times speed": 4 * SPEEDS,
        },
        4,
    )
    beta = made.pick(
        {"coefficient squared": 0.25**2, "a half in the drag": 0.25 / 2, "drag left out": 0}, 0.25
    )
    drag = beta * SPEEDS ** made.pick({"speed not squared": 1, "power for force": 3}, 2)
    return made.pick({"sign for size": -1}, 1) * (rolling + drag)


F_RESISTING, F_RESISTING_MISTAKES = slips(
    resisting_force,
    {
        "rolling resistance left out": "The rolling resistance is missing. The tyres resist too, "
        "at every speed.",
        "speed not squared": "Your drag only doubles when the speed doubles. It goes with the "
        "square.",
        "coefficient squared": "You squared β as well. Only the speed is squared.",
        "sign for size": "The force does point backwards, but the prompt asks for its size.",
        "forces opposed": "Your two forces work against each other. The tyres and the air both "
        "resist.",
        "rolling resistance times speed": "Your rolling resistance grows with the speed. It is the "
        "same at every speed.",
        "a half in the drag": "Your drag is half of what it should be. Any ½ is inside β already.",
        "drag left out": "The drag is missing. The air resists too, and more so at higher speeds.",
        "power for force": "Your drag goes with the cube of the speed. That is its power, and not "
        "its force.",
    },
)

resistance = Exercise(
    "00-resistance",
    nudge=[
        "Add the two forces, with `speeds` in place of v. NumPy applies the formula to each entry.",
        "Build the drag first, from β and the squares of the speeds, which are `speeds**2`. The "
        "rolling resistance is the same at every speed.",
        "At 2 m/s the drag is 1 N, and the total is 5 N. Put 2 in place of `speeds`, and see "
        "whether your formula agrees.",
    ],
    remark="At a jog the tyres matter most. At racing speed, nine tenths of it is air.",
    F_resisting=Array(
        F_RESISTING,
        "N",
        mistakes=F_RESISTING_MISTAKES,
        also=[[6.25, 13, 40], sp.Matrix([6.25, 13, 40])],
    ),
)


def steady_power(made):
    rolling = made.pick({"rolling resistance left out": 0, "forces opposed": -Fr}, Fr)
    drag = made.pick(
        {
            "drag left out": 0,
            "lost brackets @ drag": beta * v,
            "coefficient squared": (beta * v) ** 2,
        },
        beta * v**2,
    )
    force = made.pick({"lost sign": -1}, 1) * (rolling + drag)
    return force * made.pick({"force for power": 1, "divide for times": 1 / v}, v)


P_STEADY, P_STEADY_MISTAKES = slips(
    steady_power,
    {
        "force for power": "You stopped at a force, in newtons. Power also depends on how fast it "
        "moves.",
        "rolling resistance left out": "The rolling resistance is missing. The tyres take some "
        "power too.",
        "forces opposed": "Your two forces work against each other. The tyres and the air both "
        "resist.",
        "drag left out": "The drag is missing. The air takes some power too.",
        "lost brackets @ drag": "The air's share is short of a factor of v. The drag goes with the "
        "square of the speed, and needs the speed once more to become a power.",
        "coefficient squared": "You squared β as well. Only the speed is squared.",
        "lost sign": "The sign is reversed. The rider pushes the way that the bicycle moves, and "
        "so supplies power.",
        "divide for times": "You divided the force by the speed. The same force takes more power "
        "when it moves faster.",
    },
)

power = Exercise(
    "00-power",
    nudge=[
        "At a steady speed the driving force just balances the two that resist. Multiply all of it "
        "by the speed.",
        "Write the total resisting force as in exercise 0.2, but with the symbols in place of the "
        "numbers. Put it in brackets before you multiply.",
        "Try some numbers: `P_steady.subs({Fr: 3, beta: 2, v: 5})` should give 265.",
    ],
    remark="Multiply it out, and look at the exponent of v in the air's share.",
    P_steady=Expression(
        P_STEADY,
        mistakes=[
            *P_STEADY_MISTAKES,
            Mistake(
                "lost brackets",
                Fr + beta * v**3,
                "You are adding a force to a power. Both forces act on the moving bicycle.",
            ),
        ],
        also=[Fr * v + beta * v**3],
    ),
)

newton = Exercise(
    "00-newton",
    nudge=[
        "Mass times acceleration is the sum of the forces. Take each force's sign from its arrow "
        "in the picture.",
        "Put mass times acceleration on one side of `sp.Eq`. On the other goes a term for each of "
        "the three forces: plus if it points forwards, and minus if it points backwards.",
        "Take m = 80 kg, v = 10 m/s, β = 0.25 kg/m and a rolling resistance of 4 N. With F = 69 N, "
        "your equation should give an acceleration of 0.5 m/s².",
    ],
    remark="Move a term across, or divide both sides by m, and it will still pass.",
    newton_law=Equation(
        sp.Eq(m * vd, F - Fr - beta * v**2),
        mistakes=[
            Mistake(
                "resistance that drives",
                sp.Eq(m * vd, F + Fr + beta * v**2),
                "Your tyres and the air push the bicycle along. Which way do their arrows point?",
            ),
            Mistake(
                "drag that drives",
                sp.Eq(m * vd, F - Fr + beta * v**2),
                "Your drag helps the rider. A minus in front of a sum needs brackets.",
            ),
            Mistake(
                "rolling resistance left out",
                sp.Eq(m * vd, F - beta * v**2),
                "The picture shows three forces, and you have two.",
            ),
            Mistake(
                "drag left out",
                sp.Eq(m * vd, F - Fr),
                "The air is missing from your equation. It resists as well as the tyres.",
            ),
            Mistake(
                "speed not squared",
                sp.Eq(m * vd, F - Fr - beta * v),
                "Your drag only doubles when the speed doubles. It goes with the square.",
            ),
            Mistake(
                "resistance left out",
                sp.Eq(F, m * vd),
                "Newton's law needs the sum of all the forces. Here F is only the one that drives.",
            ),
            Mistake(
                "inertia left out",
                sp.Eq(F, Fr + beta * v**2),
                "This holds only at a steady speed. Any force left over accelerates the mass.",
            ),
        ],
        also=[sp.Eq(vd, (F - Fr - beta * v**2) / m), sp.Eq(F, m * vd + Fr + beta * v**2)],
    ),
)


def headwind_power(made):
    def power_needed(v, wind):
        air = v + made.pick({"wind left out": 0, "wind's sign": -wind}, wind)
        squares = {
            "speeds squared apart": v**2 + (air - v) ** 2,
            "speed not squared": air,
            "wind's drag only": wind**2,
        }
        force = made.pick({"rolling resistance left out": 0}, 4) + 0.25 * made.pick(squares, air**2)
        return force * made.pick({"air speed for road speed": air, "force for power": 1}, v)

    return power_needed


POWER_NEEDED, POWER_NEEDED_MISTAKES = slips(
    headwind_power,
    {
        "wind left out": "Your result does not depend on `wind`. Drag depends on the speed through "
        "the air.",
        "wind's sign": "Your wind is behind you. A headwind makes the air meet you faster.",
        "air speed for road speed": "By this, standing still in a wind would take power. The "
        "driving force moves only as fast as the bicycle does.",
        "speeds squared apart": "The air meets you at one speed. Find that first, and then square "
        "it.",
        "force for power": "You stopped at the driving force. One more step makes it a power.",
        "speed not squared": "Your drag only doubles when the air's speed doubles. It goes with "
        "the square.",
        "wind's drag only": "By this there is no drag on a calm day. Your own speed counts as well "
        "as the wind's.",
        "rolling resistance left out": "The rolling resistance is missing. The tyres resist in any "
        "wind.",
    },
)

headwind = Exercise(
    "00-headwind",
    nudge=[
        "There are two speeds now. The drag depends on how fast the air meets you, and the power "
        "on how fast you cover the road.",
        "First find how fast the air meets you: does a headwind make that more than `v`, or less? "
        "Use it for the drag, add the rolling resistance, and only then turn the force into a "
        "power.",
        "`power_needed(2, 8)` should return 58. On the way, the total resisting force is 29 N.",
    ],
    remark="At 8 m/s, a breeze of 4 m/s doubles the power that you need.",
    power_needed=Function(
        POWER_NEEDED,
        inputs=[(8.0, 0.0), (6.0, 3.0)],
        unseen=[(4.5, 7.2), (11.3, 1.6)],
        unit="W",
        mistakes=POWER_NEEDED_MISTAKES,
        also=[lambda v, wind: 4 * v + v * (v + wind) * (v + wind) / 4],
    ),
)

twice_the_power = Exercise(
    "00-twice-the-power",
    nudge=[
        "Keep only the air's share of the power. By what factor must v grow to double it?",
        "The air's share is the drag times the speed, so count the factors of v in it. If the "
        "speed is multiplied by x, what is the power multiplied by?",
        "Going 10% faster takes about 33% more power. Find where that comes from, and then try "
        "each of the four choices in the same way.",
    ],
    remark="The cube root of 2 is 1.26. Was that your guess?",
    speed_gain=Choice(
        "b",
        "abcd",
        mistakes=[
            Mistake(
                "fourth power for cube",
                "a",
                "That is the fourth root of 2. Count the factors of v in the power again.",
            ),
            Mistake(
                "force for power",
                "c",
                "That speed doubles the drag force. But you must also push it faster.",
            ),
            Mistake(
                "resistance taken as constant",
                "d",
                "That would hold if the resistance stayed the same. Drag grows with the speed.",
            ),
        ],
        also=["B", "(b)"],
    ),
)

climb = Written(
    "00-climb",
    nudge=[
        "Which force resists most on a slow, steep climb? Does it change when you go faster?",
        "Sketch the bicycle on the slope, and mark every force along the road. Then write the "
        "power as in exercise 0.3, and ask which of its factors can change much.",
        "On a road that rises 1 m in every 10 m ridden, the weight of 80 kg pulls back with about "
        "78 N. The drag is 1 N at 2 m/s, and 4 N at 4 m/s. Work out the power at each speed, and "
        "compare.",
    ],
    checklist=[
        "Do you name the force that matters most, and say how it depends on speed?",
        "Do you use force times speed to reach the conclusion?",
    ],
)
