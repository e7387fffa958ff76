"""Seeded classes of 300, honest and not, on ten problems whose givens have two figures."""

import numpy as np
import pytest

from cogwork.course.grading.personal.fitting import Fit, Keys

CLASS = 300


def figures(value, count):
    return np.array([float(f"{each:.{count}g}") for each in np.ravel(value)]).squeeze().tolist()


def flywheel(a, b, c, n):
    return {"J": a + b * 100 / n**2, "tau": (a + b * 100 / n**2) * n * c}


def three_steps(a, b, c, n):
    return {"x": a * n + b, "y": b / (c + a), "z": (a * c) ** 0.5 - n / b}


def tied(a, b, c, n):
    return {"peak": a * n + b / c, "rms": (a * n + b / c) / 2**0.5}


def ratios(a, b, c, n):
    return {"ratio": n / round(a + 1), "square": n**2}


def vector(a, b, c, n):
    return {"force": [a * n / c, b + c / n, 0, *[a] * (n % 2)]}


def single(a, b, c, n):
    return {"speed": a * n / (b + c)}


FAMILIES = [flywheel, three_steps, tied, ratios, vector, single, flywheel, single, tied, flywheel]


def givens(rng):
    return [*figures(10 ** rng.uniform(0, 1, 3), 2), int(rng.integers(5, 41))]


def key(answers):
    tolerance = {"relative": 0.005, "absolute": 0.0}
    parts = [
        {"name": name, "kind": "number", "right": right, "tolerance": tolerance}
        | {"mistakes": [{"name": "doubled", "value": np.multiply(2, right).tolist()}]}
        for name, right in answers.items()
    ]
    return {"parts": parts}


def seen(answers, count=12):
    return [{"value": figures(value, count)} for value in answers.values()]


def drawn(seed):
    rng = np.random.default_rng(seed)
    draws = [[givens(rng) for _ in FAMILIES] for _ in range(CLASS)]
    rights = [{str(at): f(*seat[at]) for at, f in enumerate(FAMILIES)} for seat in draws]
    keys = Keys([{name: key(answers) for name, answers in seat.items()} for seat in rights])
    return draws, rights, keys


@pytest.fixture(scope="module")
def class_():
    return drawn(1)


def gone_wrong(rng, family, given):
    """An ordinary mistake: a factor, givens changed round or misread, or a wrong formula."""
    a, b, c, n = given
    match rng.integers(4):
        case 0:
            factor = rng.choice([-1, 0.5, 2 * np.pi, n, 9.81, 1 / n, 0.1])
            return {name: np.multiply(factor, value) for name, value in family(*given).items()}
        case 1:
            return family(*[(b, a, c), (a, c, b), (c, b, a)][rng.integers(3)], n)
        case 2:
            return family(givens(rng)[0], b, c, n)
    return {name: np.multiply(rng.lognormal(0, 0.7), v) for name, v in family(*given).items()}


@pytest.mark.slow
def test_an_honest_class_that_gets_half_wrong_has_less_than_one_false_report():
    reports = []
    for seed in range(3):
        (draws, _, keys), rng = drawn(seed), np.random.default_rng([seed, 1])
        reported = 0
        for seat in range(CLASS):
            count, skill = rng.choice([3, 4, 12]), rng.random()
            work = {
                str(at): seen(gone_wrong(rng, family, draws[seat][at]), count)
                for at, family in enumerate(FAMILIES)
                if rng.random() > skill
            }
            reported += bool(keys.fits(seat, work))
        reports.append(reported)
    assert np.mean(reports) < 1


@pytest.mark.parametrize("count", [3, 12])
def test_a_whole_copied_set_is_traced_to_its_owner(class_, count):
    _, rights, keys = class_
    for seat in range(30):
        work = {name: seen(answers, count) for name, answers in rights[seat + 100].items()}
        assert [fit.seat for fit in keys.fits(seat, work)] == [seat + 100]


@pytest.mark.parametrize(
    ("problem", "count", "least"), [("0", 12, 0.95), ("0", 4, 0.95), ("1", 3, 0.95)]
)
def test_one_copied_problem_of_several_parts_is_traced(class_, problem, count, least):
    _, rights, keys = class_
    caught = []
    for seat in range(100):
        work = {name: seen(answers) for name, answers in rights[seat].items()}
        work[problem] = seen(rights[seat + 100][problem], count)
        caught.append([fit.seat for fit in keys.fits(seat, work)] == [seat + 100])
    assert np.mean(caught) >= least


def test_problems_from_two_classmates_name_both(class_):
    _, rights, keys = class_
    fits = keys.fits(0, {"0": seen(rights[7]["0"]), "1": seen(rights[9]["1"])})
    assert sorted(fits, key=lambda fit: fit.seat) == [
        Fit(7, {"0": ["J", "tau"]}),
        Fit(9, {"1": ["x", "y", "z"]}),
    ]


@pytest.mark.parametrize("problem", ["5", "3"])
def test_one_number_or_a_common_answer_is_never_enough(class_, problem):
    _, rights, keys = class_
    assert not any(keys.fits(0, {problem: seen(seat[problem])}) for seat in rights)


def test_a_known_mistake_of_ones_own_is_no_evidence():
    work = {"p": seen({"x": 2 * np.pi, "y": 2 * np.e})}
    others = [{"p": key({"x": 2 * np.pi, "y": 2 * np.e})}, {"p": key({"x": 50.0, "y": 70.0})}]
    assert Keys([{"p": key({"x": np.pi, "y": np.e})}, *others]).fits(0, work) == []
    assert Keys([{"p": key({"x": 1.0, "y": 1.0})}, *others]).fits(0, work)[0].seat == 1


@pytest.mark.parametrize(
    "junk", [None, 3, "text", [], {}, [1, [2]], {"value": "x"}, {"value": 10**400}, {"value": []}]
)
def test_whatever_a_students_process_sends_fits_no_one(class_, junk):
    huge = [{"value": 1e308}, {"value": float("nan")}, {"value": 0}]
    assert class_[2].fits(0, {"0": junk, "6": [junk, junk], "1": huge}) == []
