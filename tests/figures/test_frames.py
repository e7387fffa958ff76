"""The stops of a slider in the book, and the frames drawn at them."""

import random

import pytest
from matplotlib.figure import Figure
from PIL import Image

from cogwork.figures import Slider
from cogwork.figures.frames import record
from cogwork.figures.stops import stops


def test_stops_are_few_in_range_and_include_the_still_and_the_ends():
    draw = random.Random(14)
    for _ in range(300):
        log = draw.random() < 0.4
        low = 10 ** draw.uniform(-4, 4) * (1 if log else draw.choice([-1, 0, 1]))
        high = low + 10 ** draw.uniform(-3, 6)
        step = draw.choice([None, (high - low) / draw.randint(1, 500)])
        slider = Slider("x", low, high, draw.uniform(low, high), step, log)
        found = stops(slider, 12, [2 * abs(high) + 1])
        assert found == sorted(set(found)) and len(found) <= 15
        assert (found[0], found[-1]) == (low, high) and slider.value in found


def test_whole_numbers_stay_whole_and_on_their_steps():
    found = stops(Slider("odd teeth", 11, 19, 13, step=2), 16, [14, 15.5])
    assert repr(found) == "[11, 13, 15, 17, 19]"


def bars(heights):
    figure = Figure(figsize=(1, 0.5))
    axes = figure.add_axes((0, 0, 1, 1), ylim=(0, 3))
    axes.set_axis_off()
    axes.bar(range(3), heights, color="black")
    return figure


SWITCHES = {name: Slider(name, 0, 1, 0, step=1) for name in "abc"}


def test_sliders_that_each_move_their_own_bar_need_no_frame_for_each_combination(tmp_path):
    figure = record(lambda a, b, c: bars([a, b, c]), SWITCHES, "", tmp_path / "f")
    for (left, right), middle in zip(figure["strips"], [1 / 6, 1 / 2, 5 / 6], strict=True):
        assert left < middle < right < left + 1 / 3
    assert len(list(tmp_path.glob("f/*"))) == 4


def test_sliders_that_act_together_are_drawn_together(tmp_path):
    figure = record(lambda a, b, c: bars([a, b, c + 2 * a * b]), SWITCHES, "", tmp_path / "f")
    assert figure["strips"] is None
    for name, shade in [("1-1-1", 0), ("1-0-1", 255)]:
        with Image.open(tmp_path / "f" / f"{name}.webp") as image:
            assert image.convert("L").getpixel((120, 10)) == pytest.approx(shade, abs=8)
