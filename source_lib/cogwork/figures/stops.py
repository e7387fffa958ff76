"""The few values at which a slider stops in the book, where each needs a frame of its own."""

import math
import re
from collections.abc import Iterable, Iterator

from cogwork.figures.sliders import Slider

_DECADES = [(1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8), (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1,)]
_CITATION = re.compile(r"\[[^\]]*\]\([^)]*\)|(?:exercise|lesson) [\d.]+|[_^]\{?-?\d+", re.I)
_NUMBER = re.compile(r"(?<![\w.:/,])(-?\d+(?:,\d{3})*(?:\.\d+)?)(?:/([1-9]\d*)(?![\d.]))?")


def numbers_in(text: str) -> list[float]:
    """The numbers that a paragraph of Markdown mentions, in order.

    >>> numbers_in("Try 2:1, then 1/4 or $x_3 = -0.5$, as in [lesson 13](13.ipynb).")
    [2.0, 0.25, -0.5]
    """
    found = _NUMBER.findall(_CITATION.sub(" ", text.replace("\N{MINUS SIGN}", "-")))
    return [float(top.replace(",", "")) / int(bottom or 1) for top, bottom in found]


def stops(slider: Slider, most: int, mentioned: Iterable[float] = ()) -> list[float]:
    """Up to `most` round values, the ends, the start, and those `mentioned` that are in range.

    >>> stops(Slider("ratio", 14, 130, 100, step=1), 3, [91, 0.5])
    [14, 50, 91, 100, 130]
    """
    given = (slider.low, slider.high, slider.value, slider.step or 1)
    # As in the notebook, where a range under 100 with no step is cut into fractions.
    whole = not slider.log and all(isinstance(number, int) for number in given)
    whole = whole and (slider.step is not None or slider.high - slider.low >= 100)

    def allowed(values: Iterable[float]) -> set[float]:
        tidy = (float(f"{value:.12g}") for value in values)
        inside = {value for value in tidy if slider.low <= value <= slider.high}
        return {int(value) for value in inside if value.is_integer()} if whole else inside

    rounds = next((grid for grid in map(allowed, _grids(slider)) if len(grid) <= most), set())
    ends = {slider.value, slider.low, slider.high}
    more = rounds | allowed(each for each in mentioned if _on_a_step(slider, each))
    values = ends | {each for each in more if not any(math.isclose(each, end) for end in ends)}
    return sorted(values if whole else map(float, values))


def _on_a_step(slider: Slider, value: float) -> bool:
    if slider.log or slider.step is None:
        return True
    steps = (value - slider.low) / slider.step
    return math.isclose(steps, round(steps), abs_tol=1e-6)


def _grids(slider: Slider) -> Iterator[list[float]]:
    """Ever coarser lists of round values, which cover the slider's range."""
    low, high = slider.low, slider.high
    if slider.log:
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for decade in _DECADES:
            yield [digits * 10.0**power for power in powers for digits in decade]
        return
    unit = slider.step or 10.0 ** math.floor(math.log10(high - low) - 2)
    origin = 0 if _on_a_step(slider, 0) else low
    finest = max(0, math.floor(math.log10((high - low) / unit)) - 2)
    for power in range(finest, finest + 4):
        for digits in (1, 2, 2.5, 5) if power else (1, 2, 5):
            gap = unit * digits * 10**power
            first, last = math.floor((low - origin) / gap), math.ceil((high - origin) / gap)
            yield [round(origin + gap * count, 12) for count in range(first, last + 1)]
