"""Wrong answers that look like something else: another slip, two slips, or a right answer."""

import ast

import pytest

from cogwork.checks.judging import placing
from cogwork.checks.judging.edits import Fault, applied, edits_of
from cogwork.checks.judging.moves import moves_of

from .seat import seated


@pytest.fixture
def unhurried(monkeypatch):
    monkeypatch.setattr("cogwork.checks.judging.search.SECONDS", 60)


@pytest.mark.parametrize(
    ("exercise", "source", "true", "false"),
    [
        ("00-energy", "T_ride = 0.5 * 80 * (25 / 3.6) * 2", "power", "½"),
        ("05-dead-heat", "load_acceleration = n * tau_m / (JL + n * Jm)", "power", "motor's"),
        ("05-two-stages", "J_two_stages = 0.09 / 3**2 + 0.72 / 12**2", "is not right.", "power"),
        ("13-matching", "load_acceleration = tau_m / (Jm + JL / n)", "`Jm`", "two slips"),
        ("13-matching", "n_matched = sp.sqrt(JL) / Jm", "brackets", "two slips"),
        ("02-hoist", "tau_lift = (0.12 + 5 / 25**2) * -50 - 180 / 25", "`0.12`", "operator"),
    ],
)
def test_of_two_stories_that_fit_the_likelier_is_told(unhurried, exercise, source, true, false):
    with seated(exercise[:2]) as seat:
        message = seat.attempt(exercise, source)["message"]
    assert true in message and false not in message


def test_a_number_that_is_only_near_a_known_mistake_is_not_said_to_be_it():
    with seated("02") as seat:
        # With n for n², it is 0.35 + 1.2e-4 * 80 = 0.3596.
        on_it, near = (seat.attempt("02-back-drive", f"J_by_hand = {J}") for J in (0.3596, 0.3587))
    assert on_it["mistake"] == near["mistake"] == "n for n²"
    assert near["message"].endswith(on_it["message"]) and "cannot show" in near["message"]
    assert "cannot show" not in on_it["message"]


def test_the_shortest_step_need_not_be_in_the_shortest_stretch():
    source = """def plan_steps(start, stop, jumps, longest):
    lengths = np.diff([start, *sorted(t for t in jumps if start < t < stop), stop])
    counts = np.ceil(lengths / longest)
    return counts.sum(), lengths.min() / counts[lengths.argmin()]"""
    with seated("15") as seat:
        assert seat.attempt("15-jump", source)["status"] == "wrong"


def test_a_term_that_makes_up_for_two_slips_is_not_said_to_be_missing(unhurried):
    # With its own arm and no minus, the share is e1 more than the right one.
    with seated("01") as seat:
        both = seat.attempt("01-three-ports", "e2_beam = e1 * l2 / (l2 + l3)")["message"]
        other = seat.attempt("01-three-ports", "e2_beam = l2 - e1 * l3 / (l2 + l3)")["message"]
    assert "Which end" in both and "must cancel" in both and "term" not in both
    assert "take out a term" in other and "hide another slip" in other


def test_a_round_number_without_working_does_not_prove_a_known_mistake():
    # The other answers show their working, which says nothing of the one that is typed in.
    right = "J_at_load = 0.15 + 16 * 0.005\nb_at_load = 0.088\nk_at_load = 2.5 + 16 * 0.2\n"
    with seated("05") as seat:
        typed, worked, signed = (
            seat.attempt("05-load-side", right + line)
            for line in ("b_at_load = 0.052", "b_at_load = 0.04 + 4 * 0.003", "theta2_rest = 0.211")
        )
    assert typed["mistake"] == worked["mistake"] == "n for n²"
    assert "cannot show" in typed["message"] and "only once" in typed["message"]
    assert "cannot show" not in worked["message"] + signed["message"]


def test_a_number_miscopied_twice_is_one_slip(unhurried):
    source = """rotor = 5e-4 * 40**2
closing_speed = np.sqrt(2 * (40 * 0.6 / rotor) * np.radians(0.5))
heat = 0.5 * rotor * 4.2 / (rotor + 4.2) * closing_speed**2"""
    with seated("12") as seat:
        verdict = seat.attempt("12-clunk", source)
    assert verdict["mistake"] == "wrong number" and "Check `4.2`" in verdict["message"]


PASS_ONE = """def pass_one(tree, X, qd):
    v, c, p = np.zeros((3, len(tree), 6))
    for i, lam in enumerate(tree.parent):
        vJ = tree.s[i] * qd[i]
        v[i] = vJ if lam == -1 else X[i] @ v[i - 1] + vJ
        c[i] = cross_motion(vJ) @ v[i]
        p[i] = cross_force(v[i]) @ tree.I[i] @ v[i]
    return v, c, p"""


@pytest.mark.slow
def test_a_second_slip_that_the_author_knows_is_told_in_the_authors_words(unhurried):
    with seated("08") as seat:
        _, first, second = seat.attempt("08-pass-one", PASS_ONE)["message"].split("\n")
    assert "line 5, at `i - 1`" in first
    assert "velocity comes first" in second and "assignment" not in second


def edit_of(source, fault, line):
    edits = [*edits_of(source), *moves_of(source)]
    return next(edit for edit in edits if (edit.fault, edit.line) == (fault, line))


def test_a_second_slip_is_placed_on_the_line_where_the_student_sees_it():
    source = "def f(x):\n    y = 2 * x\n    x = x - 1\n    return y"
    move = edit_of(source, Fault.PLACE, 2)
    sign = edit_of(applied(source, move), Fault.SIGN, 2)
    assert "2. In line 3, at `x - 1`" in placing.two_slips("f", source, move, [sign]).message


def test_every_line_that_could_hold_the_slip_is_named_and_a_sign_is_called_a_sign():
    source = "a[0] = x\nb = a\nc = b\nd = c"
    repairs = [edit_of(source, Fault.SIGN, line) for line in (1, 2, 3, 4)]
    verdict = placing.one_slip("d", source, [*repairs, edit_of(source, Fault.UPDATE, 1)])
    assert verdict.message.endswith("In line 1, 2, 3 or 4, change a sign.")


def test_the_factors_of_a_cross_product_can_be_swapped():
    source = "c = skew(a) @ b"
    swaps = [applied(source, edit) for edit in edits_of(source) if edit.fault is Fault.ORDER]
    assert "c = skew(b) @ a" in [ast.unparse(ast.parse(swap)) for swap in swaps]
