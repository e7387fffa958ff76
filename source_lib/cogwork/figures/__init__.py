"""Plots in the course's style, shown as stills, with sliders or as animations.

>>> figure, axes = subplots()
>>> _ = axes.plot([0, 1], [0, 5], color=MOTOR)
>>> show(figure, "The motor speeds up steadily.")  # doctest: +SKIP
"""

from typing import TYPE_CHECKING

from cogwork.figures.animation import animate
from cogwork.figures.robots import animate_robot, draw_robot
from cogwork.figures.schematic import Schematic
from cogwork.figures.sliders import Slider, explore
from cogwork.figures.stills import show
from cogwork.figures.style import ACCENT, COUPLING, GREY, LOAD, MOTOR, subplots
from cogwork.figures.trains import draw_cascade, draw_train

if TYPE_CHECKING:
    from cogwork.figures.arms import draw_arm

__all__ = [
    "ACCENT",
    "COUPLING",
    "GREY",
    "LOAD",
    "MOTOR",
    "Schematic",
    "Slider",
    "animate",
    "animate_robot",
    "draw_arm",
    "draw_cascade",
    "draw_robot",
    "draw_train",
    "explore",
    "show",
    "subplots",
]


def __getattr__(name: str) -> object:
    """`draw_arm` needs all of `cogwork.robots`, which a lesson on drives should not wait for."""
    if name != "draw_arm":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from cogwork.figures.arms import draw_arm

    return draw_arm


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
