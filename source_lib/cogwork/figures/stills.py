"""A figure as a small PNG with alt text."""

from __future__ import annotations

from base64 import b64encode
from io import BytesIO
from typing import TYPE_CHECKING, Any

from IPython.display import display

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from PIL import Image

# Drawn finer than it is shown, to stay sharp on dense screens.
_DRAWN_DPI = 180
_SHOWN_DPI = 96


def show(figure: Figure, alt: str) -> None:
    """Display `figure` as one PNG. `alt` says what it shows, and is its plain-text form."""
    publish(png(figure), shown_width(figure), alt)


def png(figure: Figure) -> bytes:
    """Render with a palette, a third the size of full colour, and with no date or version."""
    from matplotlib.figure import Figure
    from PIL import Image

    if not isinstance(figure, Figure):
        raise TypeError(
            f"Expected a figure, but got {type(figure).__name__}. "
            "Use the first of the two things that subplots() returns; `draw` must return it."
        )
    raw = BytesIO()
    figure.savefig(raw, format="tiff", dpi=_DRAWN_DPI, facecolor="white", transparent=False)
    image = Image.open(raw).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE)
    image.putpalette(whitened(image))
    packed = BytesIO()
    image.save(packed, format="png")
    return packed.getvalue()


def whitened(image: Image.Image) -> list[int]:
    """The image's palette, with the background white again: quantizing greys it a little."""
    return [255 if level > 250 else level for level in image.getpalette() or []]


def shown_width(figure: Figure) -> int:
    """The figure's width on the page, in pixels."""
    return round(figure.get_figwidth() * _SHOWN_DPI)


def publish(picture: bytes, width: int, alt: str, richer: dict[str, Any] | None = None) -> None:
    """Display one bundle: the picture, its alt text, and any richer form that may replace them."""
    if not isinstance(alt, str) or not alt.strip():
        raise ValueError(f"The alt text is {alt!r}. Give a sentence on what the figure shows.")
    bundle = {"image/png": b64encode(picture).decode("ascii"), "text/plain": alt}
    display(bundle | (richer or {}), metadata={"image/png": {"alt": alt, "width": width}}, raw=True)
