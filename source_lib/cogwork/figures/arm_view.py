"""Where a robot's parts fall on the page: its pose, the view of it, and the scale.

A place or direction on the page is a complex number, x + iy in pixels, with y running down.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from cogwork.robots import Body, Robot, poses

_ROOM = 430, 270  # pixels across and up, for an arm of up to three links
_LONGEST_LINK = 190
_APART = 60  # pixels, beyond which two points are no clearer for being further apart
# Poses to try: the angles that the turning joints take in rotation, and a slide's travel in links.
_POSES = [((0.5, 0.75), 0.8), ((0.5, 0.75), 1.5), ((0.75, 1.1), 0.45)]
_AZIMUTHS = np.radians([-60, -30, 30, 60, 120, 150, 210, 240])
_ELEVATION = np.radians(24)


@dataclass(frozen=True)
class Part:
    """A body on the page. `seat` is where its origin is when its joint is at zero.

    `axis` is its joint's, in the page's axes: right, down and into the page. `bars` run from its
    origin to these ends. `zero` is the direction of the first bar when the joint is at zero.
    """

    body: Body
    is_rotor: bool
    q: float
    origin: complex
    seat: complex
    centre: complex
    axis: np.ndarray
    bars: list[complex]
    zero: complex
    depth: float

    @property
    def along(self) -> complex:
        """The direction of its axis on the page."""
        return unit(complex(*self.axis[:2]))

    @property
    def end_on(self) -> bool:
        """Whether its axis points nearly at the reader, or away."""
        return bool(abs(self.axis[2]) > 0.97)


@dataclass(frozen=True)
class View:
    """A robot on the page. `camera` takes a vector in the base's axes to the page's axes."""

    parts: dict[str, Part]
    camera: np.ndarray
    is_planar: bool


def unit(z: complex) -> complex:
    """The direction of z, or rightwards if it has none."""
    return z / abs(z) if abs(z) > 1e-9 else 1 + 0j


def view_of(robot: Robot, y: ArrayLike | None) -> View:
    """The robot at y, or else in the clearest of a few poses, from the clearest side."""
    tree, rotors = robot.tree, _rotors(robot)
    if not len(tree):
        return View({}, _oblique_cameras(np.array(robot.gravity))[0], is_planar=False)
    lengths = [np.linalg.norm(v) for body in tree.bodies for v in (body.position, body.centre)]
    reach = float(max(lengths)) or 1.0
    bars = _bars(robot, rotors, reach)
    is_link = np.array([name not in rotors for name in tree.names])
    # Every point to be drawn, as its body's number and its place in that body.
    local = [[np.zeros(3), body.centre, *bars[body.name]] for body in tree.bodies]
    owner = np.repeat(np.arange(len(tree)), [len(points) for points in local])
    first = np.searchsorted(owner, np.arange(len(tree) + 1))
    directions = tree.s[:, :3] + tree.s[:, 3:]
    slides = tree.s[:, 3:].any(axis=1)
    room = np.multiply(_ROOM, np.clip(np.sqrt(is_link.sum() / 3), 1, 2))

    tried, cameras = [], None
    for q in _poses(robot, y, reach):
        T = poses(tree, q)
        points = np.einsum("pij,pj->pi", T[owner, :3, :3], np.concatenate(local)) + T[owner, :3, 3]
        axes = np.einsum("bij,bj->bi", T[:, :3, :3], directions)
        seats = T[:, :3, 3] - axes * (q * slides)[:, None]
        points = np.vstack([points, seats])
        if cameras is None:
            cameras = _cameras(np.array(robot.gravity), points, axes[is_link], slides[is_link])
        seen = points @ cameras.transpose(0, 2, 1)
        spans = np.maximum(np.ptp(seen[..., :2], axis=1), 1e-9 * reach)
        scales = np.minimum((room / spans).min(axis=1), _LONGEST_LINK / reach)
        seen *= scales[:, None, None]
        clear = _clearness(seen, axes[is_link] @ cameras.transpose(0, 2, 1))
        best = int(clear.round(6).argmax())
        tried.append((clear[best] - 0.01 * len(tried), q, T, axes, seen[best], cameras[best]))
    _, q, T, axes, seen, camera = max(tried, key=lambda one: one[0])

    page, parts = (seen[:, 0] + 1j * seen[:, 1]).tolist(), {}
    for i, body in enumerate(tree.bodies):
        origin, centre, *ends = page[first[i] : first[i + 1]]
        carrier = T[tree.parent[i], :3, :3] if body.parent else np.eye(3)
        zero = camera @ carrier @ _at_zero(body, bars[body.name][0]) if ends else np.zeros(3)
        places = origin, page[first[-1] + i], centre, camera @ axes[i], ends, complex(*zero[:2])
        depth = seen[first[i] : first[i + 1], 2].mean()
        parts[body.name] = Part(body, body.name in rotors, q[i], *places, depth)
    return View(parts, camera, is_planar=cameras is not None and len(cameras) == 1)


def _at_zero(body: Body, vector: np.ndarray) -> np.ndarray:
    return body.orientation @ vector if any(body.rotation) else vector


def _rotors(robot: Robot) -> set[str]:
    """The geared bodies that carry nothing, and spin about their mass centres."""
    carriers = {body.parent for body in robot.bodies} | {frame.body for frame in robot.frames}
    geared = {gear.joint for gear in robot.gears} - carriers
    return {
        body.name
        for body in robot.bodies
        if body.name in geared and body.joint == "revolute" and _on_axis(body, body.centre)
    }


def _on_axis(body: Body, point: ArrayLike) -> bool:
    return bool(abs(body.direction @ point) >= 0.999 * np.linalg.norm(point))


def _bars(robot: Robot, rotors: set[str], reach: float) -> dict[str, list[np.ndarray]]:
    """Each body's outline, as the ends of bars from its origin, in its own frame."""
    ends: dict[str, list[np.ndarray]] = {name: [] for name in robot.tree.names}
    carried = [(body.parent, body.position) for body in robot.bodies]
    for name, position in carried + [(frame.body, frame.position) for frame in robot.frames]:
        if name in ends and np.linalg.norm(position) > 0.01 * reach:
            ends[name].append(np.array(position))
    carriers = {body.parent for body in robot.bodies if body.name not in rotors}
    for body in robot.bodies:
        if body.name in rotors:
            continue
        own, centre = ends[body.name], np.array(body.centre)
        own.sort(key=lambda end: -(end @ end))
        nearest = [np.clip(centre @ end / (end @ end), 0, 1) * end for end in own] or [np.zeros(3)]
        if min(np.linalg.norm(centre - point) for point in nearest) > 0.04 * reach:
            own.append(centre * (1 if own or body.joint == "prismatic" else 1.5))
        if not own and body.joint == "revolute" and body.name not in carriers:
            # A stub, since a body with no length would not be seen to turn.
            across = np.eye(3)[np.abs(body.direction).argmin()]
            own.append(0.4 * reach * (across - (across @ body.direction) * body.direction))
    return ends


def _poses(robot: Robot, y: ArrayLike | None, reach: float) -> list[np.ndarray]:
    if y is not None:
        return [robot.joint_positions(y)]
    joints = [robot.bodies[robot.tree.index(name)].joint for name in robot.coordinates]
    return [
        robot.joint_positions(
            [
                angles[i % 2] if kind == "revolute" else travel * reach
                for i, kind in enumerate(joints)
            ]
        )
        for angles, travel in (_POSES if "prismatic" in joints else _POSES[:1])
    ]


def _cameras(
    gravity: np.ndarray, points: np.ndarray, axes: np.ndarray, slides: np.ndarray
) -> np.ndarray:
    """The one side view of an arm that keeps to a plane, or else some oblique views."""
    normals = [*axes[~slides][:1]]
    if not normals:
        pairs = combinations([*axes[:2], gravity, *np.eye(3)], 2)
        normals = [_cross(one, other) for one, other in pairs]
    for normal in normals:
        if (size := np.linalg.norm(normal)) < 1e-6:
            continue
        normal = normal / size
        moves_in_plane = np.abs(np.abs(axes @ normal) - ~slides).max(initial=0) < 1e-6
        if moves_in_plane and np.ptp(points @ normal) <= 0.15 * np.ptp(points, axis=0).max():
            return _side_camera(gravity, normal)[None]
    return _oblique_cameras(gravity)


def _side_camera(gravity: np.ndarray, normal: np.ndarray) -> np.ndarray:
    down = gravity - (gravity @ normal) * normal
    if np.linalg.norm(down) <= 1e-6 * np.linalg.norm(gravity):
        down = -np.eye(3)[np.abs(normal).argmax() - 1]
        down -= (down @ normal) * normal
    down /= np.linalg.norm(down)
    right = _cross(down, normal)
    right *= np.sign(right[np.abs(right).argmax()])
    return np.array([right, down, _cross(right, down)])


def _oblique_cameras(gravity: np.ndarray) -> np.ndarray:
    up = -gravity / np.linalg.norm(gravity) if np.linalg.norm(gravity) else np.eye(3)[2]
    east = np.eye(3)[np.abs(up).argmin()]
    east = (east - (east @ up) * up) / np.sqrt(1 - (east @ up) ** 2)
    north, (cos, sin) = _cross(up, east), (np.cos(_AZIMUTHS)[:, None], np.sin(_AZIMUTHS)[:, None])
    right, towards = cos * north - sin * east, cos * east + sin * north
    down = np.sin(_ELEVATION) * towards - np.cos(_ELEVATION) * up
    into = -np.cos(_ELEVATION) * towards - np.sin(_ELEVATION) * up
    return np.stack([right, down, into], axis=1)


def _clearness(points: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """For each view, how well it keeps the points apart, and how little it foreshortens an axis."""
    flat = points[:, :: 1 + points.shape[1] // 100, :2] @ [1, 1j]
    apart = np.sqrt(np.minimum(np.abs(flat[:, :, None] - flat[:, None]) / _APART, 1))
    return apart.mean(axis=(1, 2)) - 0.3 * np.abs(axes[..., 2]).max(axis=1, initial=0.8)


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    # Ten times as quick as np.cross, on one pair.
    return a[[1, 2, 0]] * b[[2, 0, 1]] - a[[2, 0, 1]] * b[[1, 2, 0]]
