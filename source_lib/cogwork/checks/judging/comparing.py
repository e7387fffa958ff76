"""When two arrays count as equal."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

NEGLIGIBLE = 1e-12  # A right value this small, alone or beside its neighbours, is a rounded zero.
ROUNDING_NOISE = 1e-9  # What a student's arithmetic may leave in the place of such a zero.


@dataclass(frozen=True)
class Tolerance:
    """How far an entry may lie from the right one."""

    relative: float
    absolute: float = 0.0

    def entries(self, got: ArrayLike, right: ArrayLike) -> np.ndarray:
        """Which entries agree. NaN never does."""
        return np.abs(np.subtract(got, right)) <= self.slack(right)

    def slack(self, right: ArrayLike) -> np.ndarray:
        """How far each entry may be out."""
        size = np.abs(right)
        scale = largest if (largest := size.max()) > NEGLIGIBLE else 1.0
        # Only a zero gets the wide floor, or a small entry could hide behind a large neighbour.
        is_zero = size <= NEGLIGIBLE * max(scale, 1.0)
        floor = np.maximum(np.where(is_zero, ROUNDING_NOISE, NEGLIGIBLE) * scale, self.absolute)
        return self.relative * size + floor

    def agree(self, got: ArrayLike, right: ArrayLike) -> bool:
        """Whether the shapes and all entries agree."""
        return np.shape(got) == np.shape(right) and bool(self.entries(got, right).all())
