"""Schematics of robots: true to the model, legible, and never failing."""

from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from cogwork.figures import draw_arm
from cogwork.figures.arm_pen import ArmPen
from cogwork.figures.arm_view import view_of
from cogwork.figures.schematic import Sketch
from cogwork.problems import Draw
from cogwork.robots import BASE, Body, Gear, Robot, Rotor, Tree, load_urdf, poses, random_tree
from cogwork.teaching.arms import random_arm

SIX_JOINTS = Path(__file__).parents[2] / "solutions/14_robot_arm/six_joint_arm.urdf"


def geared(robot, mount=None):
    axis = None if mount is None else (0, 1, 0)
    return robot.with_rotors(
        *(Rotor(name, inertia=1e-4, ratio=73, mount=mount, axis=axis) for name in robot.coordinates)
    )


def sample(seed):
    if seed % 3 == 0:
        robot = Robot(random_tree(seed, 1 + seed % 7).bodies)
    else:
        draw = Draw(np.random.default_rng(seed))
        robot = random_arm(draw, 2 + seed % 2, planar=seed % 3 == 1).robot()
    return [robot, robot.tree, geared(robot), geared(robot, BASE)][seed % 4]


AWKWARD = {
    "no bodies": Tree([]),
    "no lengths": Tree(
        [Body("a"), Body("b", "a", axis=(1, 0, 0)), Body("c", "b", joint="prismatic")]
    ),
    "no gravity": Tree([Body("wheel")], gravity=(0, 0, 0)),
    "a slide along gravity": Tree([Body("lift", joint="prismatic", mass=1)]),
    "tiny and far away": Tree([Body("a", position=(1e3, 0, 0), mass=1, centre=(1e-6, 0, 0))]),
    "bases far apart": Tree([Body("a", centre=(1, 0, 0)), Body("b", position=(1e6, 0, 0))]),
    "geared fingers": Robot(
        [Body("left", joint="prismatic"), Body("right", joint="prismatic")],
        [Gear("right", {"left": -1})],
    ),
    "forty bodies": random_tree(0, 40),
    "six motors": geared(load_urdf(SIX_JOINTS)),
}


def texts(figure):
    nodes = ElementTree.fromstring(figure.svg).iterfind(".//{*}text")
    return ["".join(node.itertext()) for node in nodes]


@pytest.mark.parametrize(
    "robot", [*map(sample, range(24)), *AWKWARD.values()], ids=[*range(24), *AWKWARD]
)
def test_every_label_is_written_apart_from_the_others_and_within_the_frame(robot, monkeypatch):
    sketches, framed = [], Sketch.framed
    monkeypatch.setattr(Sketch, "framed", lambda s, *more: sketches.append(s) or framed(s, *more))
    names = [body.name for body in robot.bodies]
    labels = {name: f"part {i} kg" for i, name in enumerate(names)}
    lengths = {"offsets": dict.fromkeys(names[1:3], "L"), "centres": dict.fromkeys(names[:2], "c")}
    figure = draw_arm(robot, labels=labels, **lengths)

    assert set(labels.values()) <= set(texts(figure))
    assert "nan" not in figure.svg
    x, y, wide, high = map(float, ElementTree.fromstring(figure.svg).get("viewBox").split())
    assert max(wide, high) < 1800
    boxes = sketches[0].texts
    assert all(x < b.left < b.right < x + wide and y < b.top < b.bottom < y + high for b in boxes)
    assert not any(one.meets(other) for one, other in combinations(boxes, 2))
    assert draw_arm(robot, labels=labels, **lengths) == figure


@pytest.mark.parametrize("seed", range(12))
def test_the_page_is_an_unmirrored_view_of_the_librarys_kinematics(seed):
    robot = Robot((model := sample(seed)).bodies, gravity=model.gravity)
    q = np.random.default_rng(seed).normal(size=len(robot.bodies))
    view, T = view_of(robot, q), poses(robot.tree, q)
    assert np.allclose(view.camera @ view.camera.T, np.eye(3))
    assert np.linalg.det(view.camera) > 0
    right, down, _ = view.camera @ robot.gravity
    assert abs(right) < 1e-9
    assert down > -1e-9

    drawn, true = [], []
    for body, pose in zip(robot.bodies, T, strict=True):
        part = view.parts[body.name]
        assert np.allclose(part.axis, view.camera @ pose[:3, :3] @ body.direction)
        drawn += [part.origin - view.base, part.centre - view.base]
        true += [complex(*view.camera[:2] @ pose[:3] @ [*p, 1]) for p in [(0, 0, 0), body.centre]]
    assert np.allclose(np.divide(drawn, np.abs(drawn).max()), np.divide(true, np.abs(true).max()))


@pytest.mark.parametrize("q", [0, 0.8, -1], ids=["at zero", "measured", "negative"])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_turn_about_an_axis_out_of_the_page_is_counter_clockwise(sign, q, monkeypatch):
    angles, turn = [], ArmPen.turn
    monkeypatch.setattr(ArmPen, "turn", lambda *given: angles.append(given[4]) or turn(*given))
    rod = Tree([Body("rod", axis=(0, 0, sign), centre=(1, 0, 0))], gravity=(0, -9.81, 0))
    assert "Z0 points out of the page." in texts(draw_arm(rod, [q]))
    assert np.sign(angles).tolist() == [-sign]  # The page's angles are clockwise.


@pytest.mark.parametrize("depth", [0.6, -0.6])
def test_a_ring_follows_the_right_hand_rule(depth, monkeypatch):
    paths = []
    monkeypatch.setattr(ArmPen, "arrow", lambda pen, points, colour: paths.append(points))
    ArmPen().ring(0, np.array([0.8, 0, depth]), 20, "black")
    start, middle, after = (paths[0][at] for at in (0, 7, 8))
    # With a thumb to the right, the fingers come down on the near side, where the ring is whole.
    assert (after - middle).imag > 0
    assert np.sign(middle.real) == np.sign(depth) == -np.sign(start.real)


def test_only_an_arm_that_keeps_to_a_plane_is_seen_from_the_side():
    def arm(axis):
        return Tree([Body("a"), Body("b", "a", axis=axis, position=(1, 0, 0), centre=(1, 0, 0))])

    assert draw_arm(arm((0, 0, -1))).alt.startswith("A side view")
    assert draw_arm(arm((0, 1, 0))).alt.startswith("An oblique view")


def test_the_words_tell_the_machine_and_no_ratio():
    links = [Body("cart", joint="prismatic", axis=(1, 0, 0)), Body("pole", "cart", axis=(0, -1, 0))]
    figure = draw_arm(geared(Robot(links)))
    assert "cart, on the base, slides by y_1 along its +X axis" in figure.alt
    assert "pole, on cart, turns by y_2 about its −Y axis" in figure.alt
    assert "on cart, drives pole" in texts(figure)
    assert "73" not in figure.alt + "".join(texts(figure))


def test_markup_in_a_name_stays_text():
    name = "<script>&amp;</script>"
    assert name in texts(draw_arm(Tree([Body(name)])))


def test_bad_input_is_named():
    arm = Tree([Body("elbow")])
    with pytest.raises(ValueError, match="Did you mean 'elbow'"):
        draw_arm(arm, labels={"elbo": "m"})
    with pytest.raises(ValueError, match="y is a sequence of 2"):
        draw_arm(arm, [0, 0])
    with pytest.raises(TypeError, match="Give a Robot or a Tree"):
        draw_arm([Body("elbow")])
