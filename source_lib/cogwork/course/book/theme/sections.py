"""A Sphinx extension that lists the book's sections, with their text, for static/search.js.

Sphinx's own search ranks whole pages, and must fetch a page to quote it, which file:// forbids.
"""

import copy
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

_NOT_TEXT = (
    ".headerlink, .downloads, .cell_output, .toctree-wrapper, div.math, summary, script, "
    "p.written, [class^=live-]"
)
_RECAPS = {"summary", "another-problem"}


def sections(page: str, body: str) -> Iterator[dict[str, Any]]:
    """Each section of a page. An exercise is also part of the section that sets it."""
    soup = BeautifulSoup(body, "html.parser")
    for tag in soup.select(_NOT_TEXT):
        tag.extract()
    for section in soup.select("section[id], dl.py:has(> dt[id])"):
        own = copy.copy(section)
        for inner in own.select("section:not([id^=exercise-]), dl.py"):
            inner.extract()
        head = own.select_one("h1, h2, h3, h4, h5, h6, dt")
        if head is None or soup.h1 is None:
            continue
        anchor = str(section.get("id") or head["id"])
        code = " ".join(_text(block.extract()) for block in own.select("pre"))
        blocks = own.select("p, li:not(:has(p)), tr")
        yield {
            "address": f"{page}.html#{anchor}",
            "page": _text(soup.h1),
            "heading": anchor.rpartition(".")[2] if head.name == "dt" else _text(head),
            "kind": _kind(page, anchor, head),
            "defined": [_text(term) for term in own.select("strong")],
            "paragraphs": [_text(block) for block in blocks if not block.find_parent("tr")],
            "code": code,
        }


def _kind(page: str, anchor: str, head: Tag) -> str:
    if page.startswith("reference/"):
        return "reference"
    if not page.startswith("lessons/"):
        return "guide"
    if anchor.startswith("exercise-") or anchor in _RECAPS:
        return "aside"
    return "opening" if head.name == "h1" else "lesson"


def _text(tag: Tag) -> str:
    parts = tag.select("th, td") if tag.name == "tr" else [tag]
    return " · ".join(" ".join(part.get_text().split()) for part in parts)


def setup(app: Any) -> None:
    found: list[dict[str, Any]] = []

    def collect(_app: Any, page: str, _template: str, context: dict[str, Any], _: Any) -> None:
        if page == "search":
            context["has_maths_elements"] = True  # An excerpt may hold a formula.
        else:
            found.extend(sections(page, context.get("body", "")))

    def write(*_: Any) -> None:
        script = f"const SECTIONS = {json.dumps(found, ensure_ascii=False)};\n"
        Path(app.outdir, "sections.js").write_text(script, "utf-8")

    app.connect("html-page-context", collect, priority=100)
    app.connect("build-finished", write)
