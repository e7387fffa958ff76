"""The capstone's key passes exactly the designs that the arm's own dynamics allow."""

import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest

from cogwork.checks.judging.judge import judge_part
from cogwork.checks.keys import KEY_FILE, read_key
from cogwork.checks.probing.probe import probe, question

FOLDER = Path(__file__).parents[2] / "solutions" / "14_robot_arm"
LIMITS = [
    [1.4, 1.4, 0.5, 0.12, 0.12, 0.038],
    [0.7, 0.7, 0.25, 0.06, 0.06, 0.019],
    [400, 400, 500, 600, 600, 800],
]
LOWEST, HIGHEST = np.array([[59, 92, 92, 56, 67, 31], [88, 193, 205, 106, 228, 70]])


@pytest.fixture(scope="module")
def lesson():
    """What the notebook's given cells define: the arm and the job as a student has them."""
    names = {}
    wanted = {"setup", "load", "motors", "cycle", "torques", "usage", "sweep", "packing"}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(FOLDER)
        for cell in nbformat.read("14_robot_arm.ipynb", as_version=4).cells:
            if cell.id.removeprefix("14-") in wanted:
                exec(cell.source, names)
    return names


@pytest.fixture(scope="module")
def verdict():
    (part,) = read_key(FOLDER / KEY_FILE)["exercises"]["14-design"]["parts"]
    return lambda ratios: judge_part(part, probe(question(part), {"my_ratios": ratios}))


def shares_of_limits(lesson, ratios):
    """By `Robot.inverse_dynamics`, with none of the key's algebra."""
    arm, job = lesson["geared"](ratios), lesson["PACKING"]
    forces = [arm.inverse_dynamics(*state) for state in zip(*job, strict=True)]
    torques = np.array([arm.motor_torques(tau) for tau in forces])
    demands = abs(torques).max(0), np.sqrt((torques**2).mean(0)), abs(job[1]).max(0) * ratios
    shares = np.array(demands) / LIMITS
    return {
        f"{joint}, {kind}": shares[row, column]
        for row, kind in enumerate(["peak torque", "RMS torque", "speed"])
        for column, joint in enumerate(arm.coordinates)
    }


def test_the_arm_has_the_drawings_size_and_weight(lesson):
    links, zero = lesson["LINKS"], np.zeros(6)
    assert links.forward_kinematics(zero)["payload"][:3, 3] == pytest.approx([0.6, 0, 0.8])
    moment = 9.81 * (3 * 0.04 + 2 * 0.27 + 1 * 0.44 + 0.5 * 0.53 + 3 * 0.6)
    assert links.inverse_dynamics(zero, zero, zero)[:3] == pytest.approx([0, -moment, -moment])


@pytest.mark.slow
def test_random_designs_pass_just_when_they_meet_the_limits(lesson, verdict):
    logs = np.random.default_rng(14).uniform(np.log(0.9 * LOWEST), np.log(1.1 * HIGHEST), (60, 6))
    passes = 0
    for ratios in np.exp(logs):
        shares, result = shares_of_limits(lesson, ratios), verdict(ratios)
        broken = {name for name, share in shares.items() if share > 1}
        assert result.passed == (not broken), ratios
        assert {name for name in shares if name in result.message} == broken
        passes += result.passed
    assert 10 <= passes <= 50


@pytest.mark.slow
@pytest.mark.parametrize("joint", range(6))
@pytest.mark.parametrize("beyond", [0.8 * LOWEST, 1.2 * HIGHEST], ids=["low", "high"])
def test_the_keys_edge_is_the_true_edge(lesson, verdict, joint, beyond):
    inside = np.sqrt(LOWEST * HIGHEST)
    outside = np.where(np.arange(6) == joint, beyond, inside)
    for _ in range(30):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if verdict(middle).passed else (inside, middle)
    assert max(shares_of_limits(lesson, inside).values()) == pytest.approx(1, abs=1e-7)


def test_the_windows_are_wide_but_no_one_ratio_serves(verdict):
    assert verdict(LOWEST + 1).passed and verdict(HIGHEST - 1).passed
    assert not any(verdict([n] * 6).passed for n in range(10, 400))


@pytest.mark.slow
def test_the_sweep_is_the_same_without_numba(lesson, monkeypatch):
    ratios, usages = lesson["sweep"](lesson["LOADING"])
    monkeypatch.setitem(sys.modules, "numba", None)
    fewer, readable = lesson["sweep"](lesson["LOADING"])
    assert len(fewer) == 25
    assert readable == pytest.approx(usages[np.isin(ratios, fewer)], rel=1e-8)
