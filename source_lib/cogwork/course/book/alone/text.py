"""A lesson's text with its pictures inside it, and no link to a file that is not there.

A PNG in a data URI is the one form that all three hosts show. Colab shows neither attachments nor
SVG, and VS Code's Markdown refuses SVG in a data URI.
"""

import base64
import posixpath
import re
from collections.abc import Collection
from importlib import import_module
from io import BytesIO
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from nbformat import NotebookNode

from cogwork.course.errors import CourseError
from cogwork.course.files import PICTURES
from cogwork.course.grading.rebuild.alone import LINK, TAG_SOURCE
from cogwork.course.layout import Course

_ZOOM = 4 / 3  # Markdown cannot set a width, so a finer picture would be shown too large.
_COLOURS = 128


def require_address(address: str) -> None:
    """Raise unless this is "" or could be the address of a book's folder."""
    if address and not re.fullmatch(r"https?://[^\s/?#]+(/[^\s?#]*)?", address):
        raise CourseError(
            f"{address!r} is not the address of a book. Give the whole address of its front "
            "page's folder, from https:// on, with no spaces, ? or #."
        )


def standing_alone(
    cell: NotebookNode, course: Course, name: str, in_book: Collection[str], address: str
) -> str:
    """The source of a Markdown cell of lesson `name`."""

    def picture(target: str) -> str:
        scheme, _, attached = unquote(target).partition(":")
        if scheme == "attachment" and attached in cell.get("attachments", {}):
            kind, data = next(iter(cell.attachments[attached].items()))
            return _data_uri(base64.b64decode(data), kind.removeprefix("image/"), attached)
        path = course.lessons / name / unquote(target)
        if urlsplit(target).scheme or path.suffix.lower() not in PICTURES or not path.is_file():
            return target
        return _data_uri(path.read_bytes(), PICTURES[path.suffix.lower()], f"{name}/{target}")

    def link(found: re.Match[str]) -> str:
        text, target, title = found["text"], found["target"], found["title"]
        if found["picture"]:
            return f"![{text}]({picture(target)}{title})"
        if not target.startswith("../"):  # The set-up cell writes the lesson's own files.
            return found[0]
        page = _page_of(posixpath.normpath(f"lessons/{name}/{target}"), in_book)
        return f"[{text}]({_folder(address)}/{page}{title})" if address and page else text

    linked = LINK.sub(link, cell.source)
    return TAG_SOURCE.sub(lambda found: f"{found['start']}{picture(found['target'])}", linked)


def _folder(address: str) -> str:
    return quote(address.removesuffix("/index.html").rstrip("/"), safe=":/%@[]")


def _page_of(target: str, in_book: Collection[str]) -> str:
    """The book's page for a path from the course's root, or "".

    >>> _page_of("docs/students.md#start", []), _page_of("lessons/01_a/01_a.ipynb", ["02_b"])
    ('docs/students.html', '')
    """
    path = target.partition("#")[0]  # The book spells its anchors otherwise than Jupyter.
    lessons = {f"lessons/{name}/{name}.ipynb" for name in in_book}
    if path in lessons or re.fullmatch(r"docs/[^/]+\.md", path):
        return f"{posixpath.splitext(path)[0]}.html"
    return "index.html" if path == "README.md" else ""


def _data_uri(content: bytes, kind: str, name: str) -> str:
    if kind == "svg+xml":
        content, kind = _as_png(content, name), "png"
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def _as_png(svg: bytes, name: str) -> bytes:
    import matplotlib
    from bs4 import UnicodeDammit
    from PIL import Image

    resvg = import_module("resvg_py")  # Only the book's extra has it, and `build` checks for it.
    try:
        drawn = resvg.svg_to_bytes(
            UnicodeDammit(svg, user_encodings=["utf-8"]).unicode_markup,
            zoom=_ZOOM,
            dpi=96,
            background="white",
            # With Matplotlib's fonts, a machine that has none still draws the labels.
            font_dirs=[str(Path(matplotlib.get_data_path(), "fonts", "ttf"))],
            font_family="DejaVu Sans",
            sans_serif_family="DejaVu Sans",
            serif_family="DejaVu Serif",
            monospace_family="DejaVu Sans Mono",
        )
    except ValueError as error:
        raise CourseError(f"{name} cannot be drawn: {error}. Save it again as SVG.") from None
    packed = BytesIO()
    image = Image.open(BytesIO(drawn)).convert("RGB")
    image.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE).save(packed, "png")
    return packed.getvalue()
