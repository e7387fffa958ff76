"""Wrong answers that look like something else: another slip, two slips, or a right answer."""

import pytest

from .seat import seated


@pytest.mark.parametrize(
    ("exercise", "source", "true", "false"),
    [
        ("00-energy", "T_ride = 0.5 * 80 * (25 / 3.6) * 2", "power", "½"),
        ("05-dead-heat", "load_acceleration = n * tau_m / (JL + n * Jm)", "power", "motor's"),
        ("05-two-stages", "J_two_stages = 0.09 / 3**2 + 0.72 / 12**2", "not right yet", "power"),
        ("13-matching", "load_acceleration = tau_m / (Jm + JL / n)", "`Jm`", "two slips"),
        ("13-matching", "n_matched = sp.sqrt(JL) / Jm", "brackets", "two slips"),
        ("02-hoist", "tau_lift = (0.12 + 5 / 25**2) * -50 - 180 / 25", "`0.12`", "operator"),
    ],
)
def test_of_two_stories_that_fit_the_likelier_is_told(monkeypatch, exercise, source, true, false):
    monkeypatch.setattr("cogwork.checks.judging.search.SECONDS", 60)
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
