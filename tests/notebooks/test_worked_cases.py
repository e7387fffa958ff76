"""The cases that lessons work by hand, held against the library."""

import nbformat
import numpy as np
import pytest

from cogwork.drives import Drive, Efficiency, Load, Transformer, simulate_efficiency
from cogwork.robots import Body, Tree, rnea, spatial


@pytest.fixture
def text_of(course):
    def text(cell_id):
        cells = nbformat.read(course.master(course.lesson(cell_id[:2])), 4).cells
        source = next(cell.source for cell in cells if cell.id == cell_id)
        return source.replace(r"\mathbf{", "").replace("{-}", "-").replace("}", "")

    return text


def written(vector):
    halves = np.reshape(np.round(vector, 9) + 0.0, (2, 3))
    return "({};\\ {})".format(*(", ".join(f"{entry:g}" for entry in half) for half in halves))


def test_the_door(text_of):
    v, f = np.array([0, 0, 2, 0, 0, 0]), np.array([0, 0, 9, 0, 10, 0])
    for R in (np.eye(3), np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])):
        X = spatial.transform(R, [0.9, 0, 0])
        row = f"${written(X @ v)}$ | ${written(np.linalg.solve(X.T, f))}$"
        assert row in text_of("07-frames-by-hand")
    assert written(spatial.inertia(12, [0.5, 0, 0], np.eye(3)) @ v) in text_of("07-inertia-by-hand")
    carried = spatial.cross_motion([0, 0, 0, 3, 0, 0]) @ [0, 0, 1, 0, 0, 0]
    assert written(carried) in text_of("07-cross-by-hand")


def test_the_level_arm(text_of):
    slide = Body("slide", joint="prismatic", axis=(0, 0, 1), mass=3, centre=(0, 0, -0.2))
    link = Body("link", "slide", axis=(0, 1, 0), mass=2, centre=(0, 0, 0.4))
    arm = Tree([slide, link], gravity=(-9.81, 0, 0))
    v = np.cumsum(arm.s * [[1], [2]], axis=0)
    a = -arm.a_gravity + [np.zeros(6), spatial.cross_motion(v[1]) @ arm.s[1] * 2]
    net = [arm.I[i] @ a[i] + spatial.cross_force(v[i]) @ arm.I[i] @ v[i] for i in (0, 1)]
    for carriage, turning in (v, a, net, (net[0] + net[1], net[1])):
        assert f"${written(carriage)}$ | ${written(turning)}$" in text_of("07-tree-by-hand")
    assert rnea(arm, [0, 0], [1, 2], [0, 0]) == pytest.approx([-3.2, 7.848])


def test_the_winch(text_of):
    winch = Drive(Load(inertia=0.01), Transformer(10), Load(inertia=1.2, effort=40.0))
    run = simulate_efficiency(winch, Efficiency(forward=0.8, backward=0.5), 1.0, until=1)
    assert f"accelerates at ${run.load_velocity[-1]:.2f}$" in text_of("12-sticking-by-hand")
