"""Students keep the keys that they were given. These copies of format 1 are never regenerated."""

import sys
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType

import pytest
import sympy as sp

from cogwork import drives, robots
from cogwork.checks.judging.judge import judge, judge_unseen
from cogwork.checks.keys import decode, read_key
from cogwork.checks.probing.forbidding import resolve
from cogwork.checks.probing.packing import unpack
from cogwork.checks.probing.probe import probe, question
from cogwork.robots import Tree

FOLDER = Path(__file__).parent / "format_1"
n, c0, q1, k = sp.symbols("n c_0 q_1 k_L")


def reflected(J, b, k, e0, n, c0):
    return J / n**2, b / n**2, k / n**2, e0 / n - k * c0 / n**2


@pytest.mark.parametrize(
    ("exercise", "answers", "outcome"),
    [
        ("02-back-drive", {"J_by_hand": 1.118}, ("passed", "")),
        ("02-back-drive", {"J_by_hand": 0.3596}, ("wrong", "n for n²")),
        ("02-offset", {"e1_spring": k * (q1 - c0) / n**2}, ("passed", "")),
        ("02-whole-load", {"felt_at_motor": reflected}, ("passed", "")),
    ],
)
def test_a_stored_key_still_judges(exercise, answers, outcome):
    key = read_key(FOLDER / "02.key")["exercises"][exercise]
    verdict = judge(key, [probe(question(part), answers) for part in key["parts"]])
    assert (verdict.status, verdict.mistake) == outcome


@pytest.mark.parametrize(
    ("function", "passes"), [(reflected, True), (lambda *given: reflected(*given[:5], 0), False)]
)
def test_a_stored_hidden_test_still_judges(function, passes):
    unseen = decode((FOLDER / "02_unseen.txt").read_text(encoding="ascii"))
    seen = [probe(question(part), {"felt_at_motor": function}) for part in unseen["parts"]]
    assert judge_unseen(unseen, seen).passed == passes


def test_the_robots_in_a_stored_key_still_load():
    exercises = read_key(FOLDER / "08.key")["exercises"].values()
    cases = [
        case for e in exercises for part in e["parts"] for case in part["ask"].get("cases", ())
    ]
    trees = [value for case in cases for value in unpack(case) if isinstance(value, Tree)]
    assert trees and all(tree.I.shape == (len(tree), 6, 6) for tree in trees)


def move(function, home, monkeypatch):
    """The function as it would be if the module `home` defined it, and its old file were gone."""
    module = ModuleType(home)
    vars(module).update(function.__globals__, __name__=home)
    moved = FunctionType(function.__code__, vars(module), argdefs=function.__defaults__)
    moved.__kwdefaults__ = function.__kwdefaults__
    setattr(module, function.__name__, moved)
    for name, user in list(sys.modules.items()):
        if name.startswith("cogwork.") and vars(user).get(function.__name__) is function:
            monkeypatch.setattr(user, function.__name__, moved)
    if function.__module__ != "cogwork.robots.algorithms":  # That module is itself public.
        monkeypatch.delitem(sys.modules, function.__module__)
        package, _, file = function.__module__.rpartition(".")
        monkeypatch.delattr(sys.modules[package], file)
    monkeypatch.setitem(sys.modules, home, module)
    return moved


@pytest.mark.parametrize("moves", [False, True])
@pytest.mark.parametrize(
    ("file", "exercise", "routine", "home"),
    [
        ("02.key", "02-whole-load", drives.reflect, "cogwork.drives.elsewhere"),
        ("02.key", "02-whole-load", drives.reflect, "cogwork.robots.elsewhere"),
        ("08.key", "08-assemble", robots.aba, "cogwork.robots.elsewhere"),
        ("08.key", "08-assemble", robots.geared_aba.geared_aba, "cogwork.robots.elsewhere"),
    ],
)
def test_a_stored_key_forbids_a_routine_wherever_it_is_defined(
    file, exercise, routine, home, moves, monkeypatch
):
    routine = move(routine, home, monkeypatch) if moves else routine

    def borrower(*_):
        with suppress(Exception):
            routine(*[None] * routine.__code__.co_argcount)
        return 1

    key = read_key(FOLDER / file)["exercises"][exercise]
    verdict = judge(key, [probe(question(part), {part["name"]: borrower}) for part in key["parts"]])
    assert verdict.mistake == "library call" and f"`{routine.__name__}`" in verdict.message


# Every name of ours by which the lessons' first keys forbid something.
FORBIDDEN = """
drives drives.load.reflect drives.projection.project drives.sizing.best_ratio
drives.sizing.motor_demand drives.train.Train drives.transformer.cascade robots.algorithms
robots.algorithms.aba robots.algorithms.acceleration_pass robots.algorithms.crba
robots.algorithms.inertia_pass robots.algorithms.rnea robots.algorithms.velocity_pass
robots.geared_aba.geared_aba robots.projection robots.projection.Linkage robots.robot.Robot
robots.spatial.cross_force robots.spatial.force_transform robots.spatial.inertia
robots.spatial.transform
"""


@pytest.mark.parametrize("name", FORBIDDEN.split())
def test_every_stored_forbidden_name_still_stands_for_something(name):
    assert {item.__name__.split(".")[-1] for item in resolve(f"cogwork.{name}")} == {
        name.split(".")[-1]
    }
