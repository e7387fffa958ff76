"""An animation as one animated PNG, which plays in any browser with no script."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np

from cogwork.figures.stills import publish, shown_width, whitened

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from PIL import Image

MAX_FRAMES = 500
_DPI = 110


def animate(
    figure: Figure,
    update: Callable[[Any], object],
    frames: Iterable[Any],
    alt: str,
    fps: float = 20,
) -> None:
    """Call `update(frame)` to change `figure` for each of `frames`, and play the results in a loop.

    Moving the figure's lines with `set_data` is many times quicker than drawing it anew.
    """
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    frames = list(frames)
    if not 1 <= len(frames) <= MAX_FRAMES:
        raise ValueError(f"There are {len(frames)} frames. Give 1 to {MAX_FRAMES}.")
    if not 0 < fps <= 100:
        raise ValueError(f"fps is {fps}. Give up to 100 frames a second.")
    figure.set_dpi(_DPI)
    canvas = FigureCanvasAgg(figure)
    pictures = []
    for frame in frames:
        update(frame)
        canvas.draw()
        figure.set_layout_engine("none")  # Laid out once, so that the axes hold still.
        pictures.append(Image.fromarray(np.array(canvas.buffer_rgba())).convert("RGB"))
    publish(_pack(pictures, fps), shown_width(figure), alt)


def _pack(pictures: list[Image.Image], fps: float) -> bytes:
    """An animated PNG has one palette, so take it from frames all along the way."""
    from PIL import Image

    sample = np.vstack([np.array(p) for p in pictures[:: max(len(pictures) // 4, 1)]])
    palette = Image.fromarray(sample).quantize(48, Image.Quantize.FASTOCTREE)
    first, *rest = (p.quantize(palette=palette, dither=Image.Dither.NONE) for p in pictures)
    for picture in (first, *rest):
        picture.putpalette(whitened(palette))
    packed = BytesIO()
    first.save(packed, format="png", save_all=True, append_images=rest, duration=1000 / fps)
    return packed.getvalue()
