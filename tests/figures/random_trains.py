"""Seeded trains of every shape, for the tests of their schematics."""

import random

from cogwork.drives import (
    Differential,
    HarmonicDrive,
    Mesh,
    Planetary,
    Shaft,
    Slider,
    Spring,
    Train,
    Transformer,
    belt,
    cascade,
    drum,
    gears,
    lever,
    screw,
)


def random_stage(rng, kind):
    """A transformer whose port 1 is of that kind."""
    a, b = rng.sample(range(12, 90), 2)
    converters = [drum(a / 1000), screw(b / 1000, hand=rng.choice(["right", "left"]))]
    if kind == "slider":
        bar = lever(a / 100, b / 100, side=rng.choice(["same", "opposite"]))
        return rng.choice([bar, bar, *(one.reversed() for one in converters)])
    pairs = [gears(a, b), gears(30, 30), gears(a, b, internal=True), Transformer(-a)]
    pairs += [
        belt(a / 1000, b / 1000, crossed=rng.random() < 0.5),
        cascade(gears(a, b), gears(b, 40)),
    ]
    return rng.choice([*pairs, *converters, rng.choice(pairs).reversed()])


def random_train(seed, most=4):
    rng = random.Random(seed)
    parts, couplings, springs, held = [], [], [], []

    def part(kind):
        sizes = [rng.choice([0.02, 1.5, 40]) * (rng.random() < p) for p in (0.7, 0.2, 0.2, 0.15)]
        parts.append((Shaft if kind == "shaft" else Slider)(f"{kind} {len(parts)}", *sizes))
        return parts[-1].name

    coordinates = [part(rng.choice(["shaft", "shaft", "shaft", "slider"]))]
    for _ in range(rng.randint(0, most)):
        moving = [one for one in parts if one.name not in held]
        at, roll = moving[-1] if rng.random() < 0.7 else rng.choice(moving), rng.random()
        if roll < 0.12:
            coordinates.append(part(at.kind))
            springs.append(Spring(at.name, coordinates[-1], *rng.choice([(9, 0), (0, 2), (9, 2)])))
        elif roll < 0.3 and at.kind == "shaft":
            members = [at.name, part("shaft"), part("shaft")]
            rng.choice([held, coordinates]).append(members[-1])
            rng.shuffle(members)
            sets = [Planetary(*members, (20, 60)), HarmonicDrive(*members, (100, 102))]
            couplings.append(rng.choice([*sets, Differential(*members)]))
        else:
            stage = random_stage(rng, at.kind)
            couplings.append(Mesh(at.name, part(stage.ports[1]), stage))
    alike = [one.name for one in parts if one.kind == parts[0].kind]
    if len(alike) > 1 and rng.random() < 0.15:
        springs.append(Spring(*rng.sample(alike, 2), 5))
    if rng.random() < 0.05:
        coordinates.append(part("shaft"))
    return Train(parts, couplings, springs=springs, held=held, coordinates=coordinates)
