"""Workings as a student would write them, and the slips that each must be told of."""

from math import cos, pi, radians, sin, sqrt
from pathlib import Path

import pytest
import sympy as sp

from cogwork.checks.judging.judge import judge_part
from cogwork.checks.keys import KEY_FILE, read_key
from cogwork.checks.probing.probe import probe, question

SOLUTIONS = Path(__file__).resolve().parents[2] / "solutions"
m1, m2, l2, Iyy2, Izz2 = sp.symbols("m_1 m_2 ell_2 I_yy2 I_zz2", positive=True)
q2, qd1, qd2 = sp.symbols("q_2 qdot_1 qdot_2", real=True)
SIN, COS, N_SCREW = sin(radians(0.6)), cos(radians(0.6)), 2 * pi / 0.02
AT_SLIDE, AT_JOINT = 12 - 2.4 * SIN - 5.4 * COS, -1.2 * SIN + 0.92 + 5.886 * COS
CROSS_TERM = -2 * m2 * l2 * sp.sin(q2)


def unsigned_and_divided(delivered, omega2, n, eta_f, eta_b):
    return delivered / abs(n) / (eta_f if delivered * omega2 > 0 else eta_b)


CASES = [
    ("06-drives", "tau_screw", AT_SLIDE / N_SCREW + 2e-4 * N_SCREW, ["calculator in degrees"]),
    ("06-drives", "tau_pinion", round(AT_JOINT / -5 - 0.04, 2), ["calculator in degrees"]),
    ("06-drives", "tau_pinion", AT_JOINT / 5 + 0.04, ["calculator in degrees", "lost sign"]),
    ("06-kinetic", "T_arm", m2 * qd1**2 / 2 + Iyy2 * qd2**2 / 2, ["carriage left out"]),
    (
        "06-kinetic",
        "T_arm",
        (m1 * qd1**2 + Izz2 * qd2**2) / 2,
        ["carried mass left out", "wrong axis"],
    ),
    (
        "06-offset-z",
        "M_z",
        [[m1 + m2, CROSS_TERM], [CROSS_TERM, Iyy2 + m2 * l2]],
        ["coupling doubled", "length not squared"],
    ),
    ("11-held", "n_low", 69 / 21 + 69 / 15, ["carrier's motion left out", "ratios added"]),
    (
        "11-elastic",
        "omega_ringing",
        sqrt(300 / 0.02 + 300 / 0.254) / (2 * pi),
        ["n for n²", "hertz for rad/s"],
    ),
    ("12-up-and-down", "tau_lower", 240 / 30 * 0.8, ["lost sign", "wrong efficiency"]),
    ("12-who-drives", "input_torque", unsigned_and_divided, ["lost sign", "gears that gain power"]),
    (
        "12-identify",
        "J_link",
        80 * 1.5e-4 * (21 / 12) ** 2,
        ["n for n²", "rotor counted with load"],
    ),
    ("13-move", "top_speed", 120 / 0.8, ["degrees for radians", "mean speed for top speed"]),
    ("13-weight", "n_hoist", 30 / 7.5e-3, ["weight left out", "lost square root"]),
    ("15-loop", "gain_runaway", -25 * 0.58, ["lost sign", "n² for n"]),
]


@pytest.mark.parametrize(("exercise", "name", "answer", "made"), CASES)
def test_each_slip_is_named_and_no_other(exercise, name, answer, made):
    (path,) = SOLUTIONS.glob(f"{exercise[:2]}_*/{KEY_FILE}")
    (part,) = (p for p in read_key(path)["exercises"][exercise]["parts"] if p["name"] == name)
    verdict = judge_part(part, probe(question(part), {name: answer}))
    assert {one["name"] for one in part["mistakes"] if one["hint"] in verdict.message} == set(made)
