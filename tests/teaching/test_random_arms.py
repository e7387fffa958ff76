"""Random arms: the words, the givens and the library's model tell of one machine."""

import re

import numpy as np
import pytest

from cogwork.problems import Draw
from cogwork.robots import crba, poses
from cogwork.teaching.arms import arm_symbols, random_arm


def drawn(seed, *joints, **options):
    draw = Draw(np.random.default_rng(seed))
    return draw, random_arm(draw, *joints, **options)


def vectors_in(text):
    named = re.findall(r"\$([+-])([XYZ])_\d\$", text)
    return [int(f"{sign}1") * np.eye(3)["XYZ".index(axis)] for sign, axis in named]


@pytest.mark.parametrize("planar", [True, False])
def test_the_description_states_the_model(planar):
    for seed in range(30):
        draw, arm = drawn(seed, 2 + seed % 2, planar=planar)
        tree, (opening, _, *items) = arm.tree(), arm.description.splitlines()
        assert all(f"{given}" in arm.description for given in draw.givens.values())
        assert np.allclose(tree.gravity, 9.81 * vectors_in(opening)[0])
        for i, (body, item) in enumerate(zip(tree.bodies, items, strict=True), start=1):
            axis, *offset, centre = vectors_in(item)
            assert ("turns" in item) == (body.joint == "revolute")
            assert np.allclose(body.axis, axis)
            assert np.allclose(body.position, draw.givens[f"L{i - 1}"] * offset[0] if offset else 0)
            assert np.allclose(body.centre, draw.givens[f"l{i}"] * centre)


def test_a_planar_arm_keeps_to_its_plane_and_every_motion_has_inertia():
    for seed in range(30):
        draw, arm = drawn(seed, 2)
        q = draw.rng.normal(size=2)
        assert np.allclose(poses(arm.tree(), q)[:, arm.normal, 3], 0)
        assert np.linalg.eigvalsh(crba(arm.tree(), q)).min() > 1e-3


def test_symbols_take_the_values_given():
    draw, arm = drawn(0, "RR", symbolic=True)
    assert not draw.givens
    assert arm.robot({arm_symbols("m2")["m2"]: 7}).bodies[1].mass == 7


def test_unknown_joints_are_refused():
    with pytest.raises(ValueError, match="each R or P"):
        drawn(0, "RS")


def test_an_arm_in_symbols_is_the_same_machine():
    draw, arm = drawn(3, 3, planar=False)
    values = {arm_symbols(name)[name]: given for name, given in draw.givens.items()}
    assert "kg" not in arm.in_symbols().description
    assert arm.in_symbols().tree(values) == arm.tree()
