"""The slips that can be made in any pass over a tree, and the small trees that show them up.

A reference is built from the steps here, which make whichever slips are in `made`. Its exercise
lists the hints of those steps, so that a slip has one name and one hint throughout the course.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cogwork.checks import Rung
from cogwork.checks.authoring.slipping import Made
from cogwork.robots import Tree
from cogwork.robots.spatial import cross_force, cross_motion

# Different code can give the same numbers, and a hint must be true of all of it.
EITHER_WAY = {
    "chain for tree": "This works for a chain. In a tree, body i hangs from `tree.parent[i]`, "
    "which need not be i − 1.",
    "body 0 for the base": "Body 0 and its children pass nothing between them, as if it were the "
    "base. It is a body like any other: the base is −1.",
    "transposed transform": "`X[i]` takes a motion from parent to child as it stands, and its "
    "transpose takes a force back. You have one the wrong way round.",
    "transform left out": "Each body has its own frame. Carry what passes between parent and "
    "child into the other's frame before you add it.",
    "parent's transform": "You cross a joint with the parent's X. The transform between body i "
    "and its parent is `X[i]`.",
}
# A student who misreads `tree.parent` in one pass of an algorithm is apt to do so in all.
EVERY_PASS = {name: EITHER_WAY[name] for name in ("chain for tree", "body 0 for the base")}
MISSING_BODY = {
    "missing body 0": "Your loop never comes to body 0. Check its ends: a `range` includes its "
    "start, and stops short of its end.",
}
OUTWARD = EITHER_WAY | {
    "parent's motion left out": "No body gets any of its parent's motion. Store each body's, and "
    "take the bodies from first to last, so that a parent's is ready for its children.",
}
INWARD = EITHER_WAY | {
    "inward pass run outward": "You use a body's own share where its total, children included, "
    "is needed. A total is complete only if you go from the last body to the first, and it is "
    "that total that you must use and hand up.",
    "= for +=": "What a child hands up replaces its parent's own share. Add it to what is there.",
    "= for += at a branch": "Where a body has two children, one wipes out what the other handed "
    "up. Add each to the parent's running total.",
    "reaction for action": "You take a child's share off its parent's. The parent has to drive "
    "the child, so it needs that much more, not less.",
}
GRAVITY = {
    "sign of gravity": "Your robot's weight pulls it upwards. To mimic gravity, the base must "
    "accelerate against it, like a lift that makes you feel heavy.",
    "gravity left out": "Your robot is weightless. The base has to start with an acceleration.",
    "gravity typed in": "You take gravity to be 9.81 m/s² along −z. Each tree has "
    "its own, in `tree.a_gravity`.",
    "base not transformed": "The base's acceleration is in the base's frame. It needs `X[i]` "
    "like any other parent's.",
    "one root assumed": "Only body 0 gets the base's acceleration. Any body whose parent is −1 "
    "stands on the base, so test the parent, and not i.",
}
MISSING_C = {
    "missing c": "The acceleration c is missing. A moving joint on a moving body has it even "
    "when the parent and the joint do not accelerate.",
}
VELOCITY_PRODUCT = {
    "×* for ×": "In c, the thing crossed is the joint's velocity. That is a motion, so it needs "
    "`cross_motion`.",
    "cross product reversed": "c has the wrong sign. The body's velocity comes first in the "
    "product, and the joint's second.",
    "joint speed left out": "Your c is the rate of change of the axis alone. What the body "
    "carries is the joint's whole share of the velocity.",
}
BIAS_FORCE = {
    "× for ×*": "The momentum I v is a force vector, so it needs `cross_force`, not "
    "`cross_motion`.",
    "bias force left out": "The bias force is missing. A moving body carries its momentum along, "
    "and that takes a force even when a = 0.",
}


def placed(place: str, hints: Mapping[str, str]) -> dict[str, str]:
    """The same slips, made in just one pass of a whole algorithm, which asks `made.at(place)`."""
    return {f"{name} @ {place}": hint for name, hint in hints.items()}


def outward(count: int, made: Made) -> range:
    """The bodies, in the order of an outward pass."""
    return range("missing body 0" in made, count)


def inward(count: int, made: Made) -> range:
    """The bodies, in the order of an inward pass."""
    return outward(count, made)[:: 1 if "inward pass run outward" in made else -1]


def parent_of(tree: Tree, i: int, made: Made) -> int:
    """The body that body i hangs from, or −1."""
    parent = i - 1 if "chain for tree" in made else tree.parent[i]
    return -1 if parent == 0 and "body 0 for the base" in made else parent


def transform(tree: Tree, X: np.ndarray, i: int, made: Made) -> np.ndarray:
    """What takes a motion from its parent to body i."""
    parent = parent_of(tree, i, made)
    if "transform left out" in made or (parent < 0 and "base not transformed" in made):
        return np.eye(6)
    across = X[parent if parent >= 0 and "parent's transform" in made else i]
    return across.T if "transposed transform" in made else across


def base_acceleration(tree: Tree, made: Made) -> np.ndarray:
    """The acceleration of the base that mimics gravity."""
    gravity = np.array([0, 0, 0, 0, 0, -9.81]) if "gravity typed in" in made else tree.a_gravity
    return made.pick({"sign of gravity": 1, "gravity left out": 0}, -1) * gravity


def parents_motion(tree: Tree, motions: np.ndarray, i: int, made: Made) -> np.ndarray:
    """The motion of body i's parent, in its own frame. The last row of `motions` is the base's."""
    parent = parent_of(tree, i, made)
    lost = "parent's motion left out" if parent >= 0 else "one root assumed"
    return np.zeros(6) if i > 0 and lost in made else motions[parent]


def inherited(tree: Tree, X: np.ndarray, motions: np.ndarray, i: int, made: Made) -> np.ndarray:
    """The same, in the frame of body i."""
    return transform(tree, X, i, made) @ parents_motion(tree, motions, i, made)


def velocity_product(v: np.ndarray, s: np.ndarray, speed: float, made: Made) -> np.ndarray:
    """c, for a body of velocity v whose joint has the axis s."""
    cross = cross_force if "×* for ×" in made else cross_motion
    c = cross(v) @ s * (1 if "joint speed left out" in made else speed)
    return -c if "cross product reversed" in made else c


def bias_force(v: np.ndarray, I: np.ndarray, made: Made) -> np.ndarray:
    """p, for a body of velocity v and inertia I."""
    cross = cross_motion if "× for ×*" in made else cross_force
    return ("bias force left out" not in made) * cross(v) @ I @ v


def gathered(total: np.ndarray, own: np.ndarray, share: np.ndarray, made: Made) -> np.ndarray:
    """A parent's running `total`, which began as its `own`, once a child's `share` is in it."""
    kept = made.pick({"= for +=": 0, "= for += at a branch": own}, total)
    return kept - share if "reaction for action" in made else kept + share


_LINKS = [
    "axis=(0, 1, 0), mass=2, centre=(1, 1, 2), inertia=(1, 2, 2)",
    "axis=(0, 0, 1), position=(1, 2, 0), mass=1, centre=(1, 1, 1), inertia=(1, 1, 1)",
    "axis=(0, 1, 0), position=(0, 1, 1), mass=1, centre=(2, 0, 1), inertia=(1, 1, 1)",
]
_ROTOR = "axis=(0, 1, 0), mass=1, centre=(1, 0, 0), inertia=(1, 1, 1)"
_NAMES = "abc"
_QUARTER_TURN = np.pi / 2


@dataclass(frozen=True)
class _Small:
    """A small robot and its state. `special` holds further arguments of its last link."""

    parents: tuple[int, ...] = (-1,)
    gravity: tuple[float, ...] | None = (0, 0, 0)  # None is the usual gravity.
    angle: float = 0
    is_moving: bool = False
    ratio: float = 1
    special: str = ""

    def source(self, geared: bool) -> str:
        links = _LINKS[: len(self.parents)]
        links[-1] = self.special + links[-1]
        on = [f'"{_NAMES[parent]}", ' if parent >= 0 else "" for parent in self.parents]
        bodies = [f'Body("{_NAMES[i]}", {on[i]}{link})' for i, link in enumerate(links)]
        if geared:
            bodies += [f'Body("r{_NAMES[i]}", {on[i]}{_ROTOR})' for i in range(len(links))]
        gravity = "" if self.gravity is None else f", gravity={self.gravity}"
        lines = ["from cogwork.robots import Body, Tree", "small = Tree(["]
        return "\n".join([*lines, *(f"{body}," for body in bodies), f"]{gravity})"])


def _features(without: Collection[str], geared: bool) -> Iterator[tuple[str, _Small]]:
    """Each robot differs from an earlier one by the feature named."""
    small = _Small(is_moving="speed" in without, gravity=None if "gravity" in without else (0,) * 3)
    body = "link" if geared else "body"
    yield f"one {body}" + " at n = 1" * (geared and "a real ratio" not in without), small
    if geared:
        yield "a real ratio", replace(small, ratio=3)
        yield "a reversing ratio", (small := replace(small, ratio=-3))
    yield "gravity", (small := replace(small, gravity=None))
    yield "a turned joint", (small := replace(small, angle=_QUARTER_TURN))
    if "gravity" not in without:
        yield "gravity in another direction", replace(small, gravity=(3, 0, -4))
    yield f"a second {body}", (small := replace(small, parents=(-1, 0)))
    yield "speed", (small := replace(small, is_moving=True))
    yield "a slider", replace(small, special='joint="prismatic", ')
    yield "a chain of three", replace(small, parents=(-1, 0, 1))
    yield "a branch", replace(small, parents=(-1, 0, 0))
    yield "two roots", replace(small, parents=(-1, -1))


def rungs(
    names: str,
    quantities: Callable[..., Mapping[str, Any]],
    *,
    without: Collection[str] = (),
    geared: bool = False,
    is_inward: bool = False,
) -> list[Rung]:
    """The ladder of small trees, for a function whose arguments have these `names`.

    `quantities(tree, q, qd, drive)` gives each argument by name, and "q" if one is "X". `drive` is
    an effort or an acceleration for each joint. If `geared`, the tree has its links and then their
    rotors, and the ratios follow as a fifth argument. `without` names the features to leave out;
    without "speed", every tree moves.
    """
    ladder = []
    for adds, small in _features(without, geared):
        if adds in without:
            continue
        setup, count = small.source(geared), len(small.parents)
        namespace: dict[str, Any] = {}
        exec(setup, namespace)
        q = np.array([small.angle, 0, 0])
        qd, drive = small.is_moving * np.array([2.0, 3, -2]), np.array([4.0, 5, -3])
        state = [q, qd, drive, np.array([small.ratio, 2.0, 2])][: 4 if geared else 3]
        known = quantities(namespace["small"], *(values[:count] for values in state))
        arguments = ", ".join(_argument(name, known) for name in names.split())
        bodies = range(count)[:: -1 if is_inward else 1]
        ladder.append(Rung(adds, arguments, setup=setup, bodies=bodies))
    return ladder


def _argument(name: str, known: Mapping[str, Any]) -> str:
    if name == "tree":
        return "small"
    if name == "X":
        return f"small.transforms({_literal(known['q'])})"
    value = known[name]
    if not isinstance(value, np.ndarray):
        return repr(value)
    if not value.round(4).any():
        return f"np.zeros({value.shape if value.ndim > 1 else len(value)})"
    return f"np.array({_literal(value)}, float)"


def _literal(values: np.ndarray) -> str:
    if np.ndim(values):
        return f"[{', '.join(map(_literal, values))}]"
    if values and (turns := float(values) / _QUARTER_TURN).is_integer():
        return "np.pi / 2" if turns == 1 else f"{turns:g} * np.pi / 2"
    return f"{round(float(values), 4) + 0:.10g}"
