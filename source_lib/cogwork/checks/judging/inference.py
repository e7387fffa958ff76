"""What can be said of a wrong answer that no author foresaw, without giving the right one."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cogwork.checks.judging.comparing import Tolerance

Finding = tuple[str, str]  # a name, and the end of a sentence about the answer

SIGN = ("sign", "has the right size and the wrong sign. Check the positive directions.")
UNKNOWN = ("", "is not right. Go through your working step by step, with its units and signs.")
PREFIX = ("unit prefix", "is off by a power of ten. Is a milli- or a kilo- still to be converted?")
FACTORS: dict[float, Finding] = {
    2 * np.pi: ("2π", "is off by a factor of 2π. Were turns and radians mixed?"),
    30 / np.pi: ("rpm", "is off by the factor between rpm and rad/s."),
    180 / np.pi: ("degrees", "is off by the factor between degrees and radians."),
    60: ("minutes", "is off by the factor between minutes and seconds."),
    9.81: ("weight for mass", "is off by a factor of g. Were a mass and a weight mixed?"),
    1e3: PREFIX,
    1e6: PREFIX,
    100: ("per cent", "is off by a power of ten. Look for a percentage, or centimetres."),
    2: ("factor of two", "is off by a factor of two. Look for a ½, or a diameter for a radius."),
}
_KEEP_IT = "Was it left out, or did a number or another symbol take its place?"
NEARLY = Tolerance(0.02)
MAX_LISTED = 4
MAX_DECIMALS = 8


def about_numbers(got: np.ndarray, right: np.ndarray, tolerance: Tolerance) -> Finding:
    """How a number or array of the right shape is wrong."""
    if finding := _about_all(got, right, tolerance):
        return finding
    if right.ndim == 2 and tolerance.agree(got.T, right):
        return "transposed", "is transposed: its rows and columns have changed places."
    return _about_entries(tolerance.entries(got, right), tolerance.entries(-got, right))


def about_results(
    got: Sequence[np.ndarray], right: Sequence[np.ndarray], tolerance: Tolerance
) -> Finding:
    """How a function's results are wrong. What holds for only some inputs is a coincidence."""
    if len(got) > 1 and _all_equal(got) and not _all_equal(right):
        return "constant", "is the same for every input. Work it out from the arguments."
    pairs = [pair for pair in zip(got, right, strict=True) if not tolerance.agree(*pair)]
    if _is_rounded(got, right):
        return "rounded", "is rounded. Return it with all its digits, and round only to print."
    findings = {about_numbers(*pair, tolerance) for pair in pairs}
    if len(findings) == 1:
        return findings.pop()
    if pairs[0][0].size > 1:
        return _about_entries(tolerance.entries(*pairs[0]), np.zeros(pairs[0][0].shape, bool))
    return UNKNOWN


def about_expression(
    got: np.ndarray, right: np.ndarray, tolerance: Tolerance, varied: Sequence[str]
) -> Finding:
    """How an expression is wrong. Its last rows repeat the first, each with one symbol varied."""
    if finding := _about_all(got, right, tolerance):
        return finding
    if right.ndim == 3 and tolerance.agree(got.swapaxes(1, 2), right):
        return "transposed", "is transposed: its rows and columns have changed places."
    rows = dict(zip(varied, range(len(right) - len(varied), len(right)), strict=True))

    def moved_by(values: np.ndarray) -> list[str]:
        return [name for name, row in rows.items() if not tolerance.agree(values[row], values[0])]

    if extra := [name for name in moved_by(got) if name not in moved_by(right)]:
        return "extra symbol", f"depends on `{extra[0]}`, and should not."
    if missing := [name for name in moved_by(right) if name not in moved_by(got)]:
        return "missing symbol", f"does not depend on `{missing[0]}`, and should. {_KEEP_IT}"
    if right.ndim > 1:
        entries, flipped = tolerance.entries(got, right), tolerance.entries(-got, right)
        return _about_entries(entries.all(axis=0), flipped.all(axis=0))
    if tolerance.agree(abs(got), abs(right)):
        return "sign", "has the right size, but its sign is right only for some of the values."
    if not right.all() or not got.any():
        return UNKNOWN
    match moved_by(got / right):
        case []:
            return "constant factor", "is right but for a constant factor."
        case [name] if len(moved_by(right)) > 1:
            return "one symbol", f"is right but for the way it depends on `{name}`."
    if (names := moved_by(got - right)) and len(names) < len(moved_by(right)):
        return "one term", f"has a wrong or missing term. Look at the terms with `{names[0]}`."
    return UNKNOWN


def about_cases(cases: Sequence[Mapping[str, Any]], passed: Sequence[bool]) -> str:
    """A sentence on what sets the failing inputs apart, if anything does."""
    if not any(passed):
        return ""
    failed = [not ok for ok in passed]
    culprits = [
        name
        for name in cases[0]
        if failed == [isinstance(case[name], int | float) and case[name] < 0 for case in cases]
    ]
    if len(culprits) == 1:
        return f"It is right except when `{culprits[0]}` is negative."
    return f"It is right on {sum(passed)} of the {len(passed)} inputs tried."


def _all_equal(arrays: Sequence[np.ndarray]) -> bool:
    return all(np.array_equal(array, arrays[0]) for array in arrays)


def _is_rounded(got: Sequence[np.ndarray], right: Sequence[np.ndarray]) -> bool:
    """Whether every result is the right one, rounded to the same number of decimals."""
    given, wanted = (np.concatenate([np.ravel(one) for one in side]) for side in (got, right))
    return bool(given.any()) and any(
        np.allclose(given, wanted.round(decimals), rtol=1e-12, atol=0)
        for decimals in range(MAX_DECIMALS + 1)
    )


def _about_all(got: np.ndarray, right: np.ndarray, tolerance: Tolerance) -> Finding | None:
    if tolerance.agree(np.zeros_like(right), right):
        return None  # Anything small enough is a multiple of zero.
    if tolerance.agree(-got, right):
        return SIGN
    loose = Tolerance(max(tolerance.relative, 2e-3))  # the student may have rounded π
    if right.all() and loose.agree(abs(1 / got), abs(right)) and not NEARLY.agree(got, right):
        return "reciprocal", "is upside down. Check which way each ratio is defined."
    for factor, finding in FACTORS.items():
        if any(loose.agree(sign * got * factor**p, right) for sign in (1, -1) for p in (1, -1)):
            return finding
    if NEARLY.agree(got, right):
        return "near miss", "is close, but not close enough: it is out by 2% or less."
    return None


def _about_entries(agree: Any, flipped: Any) -> Finding:
    if agree.size == 1:
        return UNKNOWN
    wrong = np.argwhere(~agree)
    if len(wrong) == agree.size:
        return "", "is wrong in every entry. Work one of them by hand, and compare."
    listed = ", ".join(f"`{index.tolist()}`" for index in wrong[:MAX_LISTED])
    more = f" and {len(wrong) - MAX_LISTED} more" if len(wrong) > MAX_LISTED else ""
    where = f"{'entry' if len(wrong) == 1 else 'entries'} {listed}{more}, counting from 0"
    if flipped[~agree].all():
        return "sign", f"has the wrong sign in {where}. The rest is right."
    return "some entries", f"is wrong in {where}. The rest is right."
