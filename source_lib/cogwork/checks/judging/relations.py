"""Which of a key's known relations an equation states, found outside the student's process.

Each relation has a block of points: some that satisfy it, then the same ones moved off it.
"""

import numpy as np

from cogwork.checks.judging import formulas
from cogwork.checks.judging.formulas import Points

POINTS_PER_RELATION = 4
# Places on both sides of a point, as shares of the step that moves it off its relation.
_AROUND = np.outer([-1, 1], np.linspace(0.5, 1, 8)).reshape(-1, 1, 1)


def examine(steps: list, points: Points, tolerance: float) -> tuple[list[int], dict[str, str]]:
    """The blocks on which the formula is zero, by number, and the symbols that it depends on."""
    spellings = formulas.symbols_in(steps)

    def residual(*columns: np.ndarray) -> list[np.ndarray]:
        return [formulas.calculate(steps, dict(zip(spellings, columns, strict=True)))]

    with np.errstate(all="ignore"):
        # An equation with its sides divided may have a pole where a known mistake is tried.
        table = formulas.tabulate(residual, spellings, points, allow_poles=True)
        on, off = _halves(np.abs(np.array(table["value"], dtype=float)))
        columns = map(_halves, formulas.columns_for(list(spellings), points))
        (around,) = residual(*(start + _AROUND * (end - start) for start, end in columns))
        # A steep or erratic formula is also small beside `off`. Only a root is least on both sides.
        is_root = ~(np.abs(around) <= on + np.zeros_like(_AROUND)).any(axis=0)
        holds = (on < _allowance(points, tolerance) * off) & np.isfinite(off) & is_root
    return np.flatnonzero(holds.all(axis=1)).tolist(), table["uses"]


def _halves(values: np.ndarray) -> np.ndarray:
    """Values on the relations and values off them, each with a row a block."""
    return np.moveaxis(values.reshape(*values.shape[:-1], -1, 2, POINTS_PER_RELATION), -2, 0)


def _allowance(points: Points, tolerance: float) -> np.ndarray:
    """The residual allowed at each point on a relation, as a share of that at the point beside it.

    The two differ by a step in one symbol, so the share is the error in that symbol over the step.
    """
    on, off = _halves(np.array(list(points.values())))
    step = np.abs(off - on).max(axis=0)
    size = np.abs(on * (off != on)).max(axis=(0, 2))[:, None]
    share = np.where(size > 0, np.minimum(3 * size / step, 10), 10) * tolerance
    return np.maximum(share, 1e-10)  # The key's points have twelve figures.
