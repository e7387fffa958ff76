"""Slips in the robot lessons, made by editing the masters' own solutions as a student might."""

import re
from functools import cache

import nbformat
import numpy as np
import pytest

from cogwork.checks.judging.findings import is_unexplained
from cogwork.checks.judging.judge import judge_part
from cogwork.checks.judging.shrinking import simplest
from cogwork.checks.keys import KEY_FILE, read_key
from cogwork.checks.probing.packing import pack
from cogwork.checks.probing.probe import probe, question
from cogwork.teaching import trees

from .seat import COURSE

IMPORTS = """
import numpy as np
from cogwork.robots import algorithms, spatial
from cogwork.robots.algorithms import velocity_pass
from cogwork.robots.spatial import cross_force, cross_motion
"""
OUTWARD = ["07-velocities", "07-accelerations", "08-pass-one", "08-pass-three", "10-outward"]
INWARD = ["07-efforts", "08-pass-two", "08-brakes"]
WHOLE = ["07-rnea", "08-assemble", "10-geared-aba"]
WITH_GRAVITY = ["07-accelerations", "08-pass-three", "10-outward", *WHOLE]


@cache
def lesson(number):
    name = COURSE.lesson(number)
    cells = {cell.id: cell.source for cell in nbformat.read(COURSE.master(name), 4).cells}
    return read_key(COURSE.solutions / name / KEY_FILE)["exercises"], cells


def part_of(exercise, at=0):
    return lesson(exercise[:2])[0][exercise]["parts"][at]


def edited(exercise, *edits):
    """The variables left by the master's function, with each (old, new) replaced in it."""
    source = lesson(exercise[:2])[1][exercise].partition("\ntau_arm")[0]
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    namespace = {}
    exec(IMPORTS + source, namespace)
    return namespace


def verdict_on(part, namespace):
    return judge_part(part, probe(question(part) | {"forbid": []}, namespace))


TYPED = ("-tree.a_gravity", "np.array([0, 0, 0, 0, 0, 9.81])")
ABOVE_0 = ("parent >= 0", "parent > 0")
CHAIN = ("tree.parent[i]", "(i - 1)")
CHAIN_LOOP = ("enumerate(tree.parent)", "enumerate(range(-1, len(tree) - 1))")
FALLS_UP = ("-tree.a_gravity", "tree.a_gravity")


@pytest.mark.parametrize(
    ("exercise", "edit", "mistake"),
    [
        *(
            (exercise, TYPED, "gravity typed in")
            for exercise in WITH_GRAVITY
            if exercise != "08-assemble"
        ),
        ("08-pass-three", ("parent >= 0", "i > 0"), "one root assumed"),
        ("07-accelerations", ("parent >= 0", "i > 0"), "one root assumed"),
        ("07-velocities", ABOVE_0, "body 0 for the base"),
        ("08-pass-one", ABOVE_0, "body 0 for the base"),
        ("08-pass-two", ABOVE_0, "body 0 for the base"),
        ("08-pass-three", ABOVE_0, "body 0 for the base"),
        ("10-geared-aba", ABOVE_0, "body 0 for the base"),
        ("10-geared-aba", CHAIN, "chain for tree"),
        ("10-geared-aba", ("a[tree.parent[i]]", "a[i - 1]"), "chain for tree"),
        ("10-geared-aba", ("N + i, tree.parent[i]", "N + i, i - 1"), "chain for tree"),
        ("08-brakes", CHAIN, "chain for tree"),
        ("07-rnea", CHAIN_LOOP, "chain for tree"),
        (
            "07-efforts",
            ("reversed(range(len(tree)))", "range(len(tree) - 1, 0, -1)"),
            "missing body 0",
        ),
        ("07-velocities", ("X[i] @", "X[parent] @"), "parent's transform"),
        ("08-brakes", ("X[i].T @ handed @ X[i]", "X[i] @ handed @ X[i].T"), "transposed transform"),
    ],
)
def test_a_tree_slip_is_named_wherever_it_is_made(exercise, edit, mistake):
    assert verdict_on(part_of(exercise), edited(exercise, edit)).mistake == mistake


@pytest.mark.parametrize(
    ("exercises", "shared"),
    [
        (OUTWARD, trees.OUTWARD | trees.MISSING_BODY),
        (INWARD, trees.INWARD),
        (WHOLE, trees.OUTWARD | trees.INWARD),
        (WITH_GRAVITY, trees.GRAVITY | trees.MISSING_C),
    ],
)
def test_a_shared_slip_has_its_one_hint_in_every_exercise(exercises, shared):
    for exercise in exercises:
        known = {(one["name"], one["hint"]) for one in part_of(exercise)["mistakes"]}
        assert set(shared.items()) <= known, exercise


@pytest.mark.parametrize(
    ("exercise", "edit", "other"),
    [
        ("08-pass-three", CHAIN_LOOP, "chain for tree"),
        ("07-accelerations", ("cross_motion", "cross_force"), "×* for ×"),
        ("10-geared-aba", ABOVE_0, "body 0 for the base"),
    ],
)
def test_two_tree_slips_are_both_named(exercise, edit, other):
    message = verdict_on(part_of(exercise), edited(exercise, FALLS_UP, edit)).message
    assert trees.GRAVITY["sign of gravity"] in message
    assert (trees.INWARD | trees.VELOCITY_PRODUCT)[other] in message


def test_handing_up_only_the_childs_own_force_is_not_blamed_on_the_loop():
    own_only = edited("07-efforts", ("X[i].T @ f[i]", "X[i].T @ f_net[i]"))
    message = verdict_on(part_of("07-efforts"), own_only).message
    assert "own share where its total" in message and "Start from the last" not in message


def test_a_speed_up_that_never_slows_down_is_refused():
    right = edited("14-speed-up")["speed_up"]
    never_slower = {"speed_up": lambda torque, holding, peak: max(1, right(torque, holding, peak))}
    assert verdict_on(part_of("14-speed-up"), never_slower).mistake == "never slower"


@pytest.mark.parametrize(
    ("count", "passes"), [(432, True), (432.0, True), (430, False), (433, False)]
)
def test_a_count_is_exact(count, passes):
    assert verdict_on(part_of("08-count"), {"per_shift": count}).passed == passes


def test_a_rounded_mistake_in_a_count_is_still_named():
    part = part_of("08-count", 2)
    assert verdict_on(part, {"growth_solve": 85.3}).mistake == "constant kept"
    assert not verdict_on(part, {"growth_solve": 511}).passed


def test_a_wrong_method_that_comes_close_is_refused():
    part = part_of("10-loose-rotor", 1)
    assert verdict_on(part, {"tau_shoulder": 50 * 0.5 - 0.1}).mistake == "reaction counted twice"
    assert not verdict_on(part, {"tau_shoulder": 25.1}).passed
    for honest in (25, 25.0, 0.5 / 0.02, 24.999, np.float32(50) * np.float32(0.5)):
        assert verdict_on(part, {"tau_shoulder": honest}).passed


@pytest.mark.parametrize(
    ("exercise", "edit", "feature", "said"),
    [
        (
            "08-pass-one",
            ("X[i] @ v_parent", "X[i] @ v_parent / 2"),
            "a second body",
            "`v` for body 1",
        ),
        ("08-pass-two", ("Ia @ c[i]", "Ia @ c[i - 1]"), "speed", "`u` for body 0"),
        ("08-pass-three", ("a[parent] if", "a[0] if"), "a chain of three", "result for body 2"),
        ("08-assemble", ("p - f_ext", "p - f_ext[0]"), "an outside force on a child", "body 0"),
        ("08-brakes", ("handed = IA[i]\n", "handed = 2 * IA[i]\n"), "a brake", "the result"),
        ("08-free-joint", ("Ia @ c", "Ia @ c / d"), "an acceleration c", "`pa`"),
        ("10-geared-aba", ("n[i] * s[r] @ h_r", "s[r] @ h_r"), "a real ratio", "the result"),
    ],
)
def test_an_unforeseen_bug_gets_a_feature_a_body_and_an_input(exercise, edit, feature, said):
    part, namespace = part_of(exercise), edited(exercise, edit)
    assert is_unexplained(verdict_on(part, namespace))
    verdict = simplest(part, lambda ask: probe(ask, namespace))
    assert verdict.mistake == f"fails with {feature}" and f"{said} should be" in verdict.message

    # Pasted under the master's own function, the input gives the value that was promised.
    *setup, call = re.findall(r"^`([^`]*)`$", verdict.message, re.MULTILINE)
    master = edited(exercise)
    exec("\n".join(setup), master)
    result = eval(call, master)
    outputs = result if part["ask"]["returns"] else [result]
    values = np.concatenate([np.ravel(output) for output in outputs])
    promised = re.search(r"should be \(?(.*?)\)?, and yours", verdict.message)[1]
    for number in promised.replace("−", "-").split(", "):
        assert np.isclose(values, float(number), rtol=1e-3).any()


@pytest.mark.parametrize("exercise", [*OUTWARD, *INWARD, *WHOLE])
def test_the_masters_function_is_right_on_every_rung_as_it_is_shown(exercise):
    part, master = part_of(exercise), edited(exercise)
    assert len(part["ladder"]["rungs"]) >= 7
    for rung in part["ladder"]["rungs"]:
        exec(rung["setup"], master)
        case = pack(eval(f"[{rung['arguments']}]", master))
        on_rung = part | {"ask": part["ask"] | {"cases": [case]}, "right": [rung["right"]]}
        assert verdict_on(on_rung, master).passed, rung["adds"]
