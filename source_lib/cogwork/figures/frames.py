"""Draw a lesson's slider figures at every stop, for the book, in a process of its own.

`python -m cogwork.figures.frames OUT` reads the lesson's cells as JSON, each with its `source`
and the `text` around it. It writes the frames into OUT, and describes them in `figures.json`.
"""

import json
import math
import multiprocessing
import random
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from io import BytesIO
from itertools import product
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
from PIL import Image

from cogwork import figures
from cogwork.figures.sliders import Slider
from cogwork.figures.stills import whitened
from cogwork.figures.stops import numbers_in, stops

Place = tuple[int, ...]  # the number of each slider's stop
Frame = tuple[bytes, str]  # a picture, and its titles

_DPI = 144
_ROUND_STOPS = 16
_STRIP_STOPS = 15
_ROUND_FRAMES = 64
_MOST_FRAMES = 300
_STRAY_PIXELS = 0.002  # the share of a picture by which strips may differ from a true drawing
_draw_at: Callable[[Place], Figure]  # A forked worker inherits it; a lesson's code has no pickle.


def record(
    draw: Callable[..., Figure], sliders: dict[str, Slider], text: str, folder: Path
) -> dict[str, Any]:
    """Write a figure's frames into `folder`, each named for its place, and describe them.

    The sliders stop at the numbers that `text` mentions too. With `strips`, each slider moves
    only its own upright strip of the picture, and so was drawn with the others at their starts.
    """
    mentioned = numbers_in(text)
    strips = None
    if len(sliders) > 2:
        grid = [stops(slider, _STRIP_STOPS, mentioned) for slider in sliders.values()]
        start = _prepare(draw, sliders, grid)
        moves = [(which, stop) for which, values in enumerate(grid) for stop in range(len(values))]
        frames = _draw_all([_moved(start, *move) for move in moves])
        strips = _strips(frames, start, grid)
    if strips is None:
        most = min(_ROUND_STOPS, int(_ROUND_FRAMES ** (1 / len(sliders))))
        for extra in (mentioned, []):
            grid = [stops(slider, most, extra) for slider in sliders.values()]
            if (count := math.prod(map(len, grid))) <= _MOST_FRAMES:
                break
        else:
            raise ValueError(
                f"its sliders need {count} frames, and the limit is {_MOST_FRAMES}. Use fewer"
            )
        start = _prepare(draw, sliders, grid)
        frames = _draw_all(list(product(*(range(len(values)) for values in grid))))
    folder.mkdir()
    titles = {}
    for place, (picture, title) in frames.items():
        name = "-".join(map(str, place))
        (folder / f"{name}.webp").write_bytes(picture)
        titles[name] = title
    described = [
        {"label": slider.label, "stops": values, "start": stop}
        for slider, values, stop in zip(sliders.values(), grid, start, strict=True)
    ]
    return {"sliders": described, "strips": strips, "titles": {} if strips else titles}


def _prepare(
    draw: Callable[..., Figure], sliders: dict[str, Slider], grid: list[list[float]]
) -> Place:
    """Set what the workers draw, and return the still's place."""
    global _draw_at

    def draw_at(place: Place) -> Figure:
        chosen = zip(sliders, grid, place, strict=True)
        return draw(**{name: values[stop] for name, values, stop in chosen})

    _draw_at = draw_at
    return tuple(row.index(each.value) for row, each in zip(grid, sliders.values(), strict=True))


def _moved(place: Place, which: int, stop: int) -> Place:
    return (*place[:which], stop, *place[which + 1 :])


def _draw_all(places: Sequence[Place]) -> dict[Place, Frame]:
    first, *rest = dict.fromkeys(places)
    frames = {first: _frame(first)}  # Before the fork, so that fonts load once.
    if sys.platform != "linux":  # Only there is a fork safe.
        return frames | {place: _frame(place) for place in rest}
    workers = min(8, multiprocessing.cpu_count())
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        return frames | dict(zip(rest, pool.map(_frame, rest), strict=True))


def _frame(place: Place) -> Frame:
    figure = _draw_at(place)
    raw, packed = BytesIO(), BytesIO()
    figure.savefig(raw, format="tiff", dpi=_DPI, facecolor="white", transparent=False)
    image = Image.open(raw).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE)
    image.putpalette(whitened(image))
    image.save(packed, format="webp", lossless=True, method=1, quality=25)
    titles = [figure.get_suptitle(), *(axes.get_title() for axes in figure.axes)]
    return packed.getvalue(), ". ".join(filter(None, titles)).replace("$", "").replace("\\", "")


def _strips(
    frames: dict[Place, Frame], start: Place, grid: list[list[float]]
) -> list[tuple[float, float]] | None:
    """The left and right edge of each slider's strip, as fractions of the picture's width.

    None unless strips, put side by side, match true drawings with all the sliders moved.
    """

    def pixels(frame: Frame) -> Any:
        return np.asarray(Image.open(BytesIO(frame[0])).convert("L"), dtype=np.int16)

    def differs(one: Any, other: Any) -> Any:
        return abs(one - other) > 16

    still = pixels(frames[start])
    changes = np.zeros((len(grid), still.shape[1]))
    for place, frame in frames.items():
        if (picture := pixels(frame)).shape != still.shape:
            return None
        changes[np.not_equal(place, start)] += differs(picture, still).sum(axis=0)
    owners = np.where(changes.max(axis=0) > 0.01 * changes.max(), changes.argmax(axis=0), -1)
    columns = [np.flatnonzero(owners == which) for which in range(len(grid))]
    if not all(map(len, columns)):
        return None
    edges = [(int(owned[0]), int(owned[-1]) + 1) for owned in columns]

    choose = random.Random(0).randrange
    trials = [tuple(choose(len(values)) for values in grid) for _ in range(4)]
    trials += [tuple(0 for _ in grid), tuple(len(values) - 1 for values in grid)]
    for place, frame in _draw_all(trials).items():
        joined, true = still.copy(), pixels(frame)
        for which, (left, right) in enumerate(edges):
            alone = pixels(frames[_moved(start, which, place[which])])
            joined[:, left:right] = alone[:, left:right]
        if true.shape != still.shape or differs(joined, true).mean() > _STRAY_PIXELS:
            return None
    return [(left / still.shape[1], right / still.shape[1]) for left, right in edges]


def main(out: Path, cells: list[dict[str, str]]) -> None:
    """Run the cells as a notebook does, with `explore` recording and nothing else drawn."""
    calls: list[tuple[Callable[..., Figure], str, dict[str, Slider]]] = []
    vars(figures)["explore"] = lambda draw, alt, /, **sliders: calls.append((draw, alt, sliders))
    for name in ("show", "animate", "animate_robot"):
        vars(figures)[name] = lambda *_, **__: None
    shell = InteractiveShell.instance(
        user_module=ModuleType("lesson")
    )  # It would replace __main__.
    found: list[dict[str, Any]] = []
    for number, cell in enumerate(cells):
        result = shell.run_cell(cell["source"], silent=True)
        if error := result.error_before_exec or result.error_in_exec:
            found.append({"cell": number, "error": f"{type(error).__name__}: {error}"})
        while calls:
            draw, alt, sliders = calls.pop(0)
            folder = out / f"frames-{len(found)}"
            try:
                described = record(draw, sliders, cell["text"], folder)
                found.append({"cell": number, "alt": alt, "folder": folder.name, **described})
            except Exception as error:
                found.append({"cell": number, "error": f"{type(error).__name__}: {error}"})
    (out / "figures.json").write_text(json.dumps(found), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), json.load(sys.stdin))
