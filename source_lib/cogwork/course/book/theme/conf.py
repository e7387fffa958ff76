"""Sphinx's settings for the book."""

import inspect
import sys
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parent))  # for sections.py

project = html_title = "Cogwork"
author = "the Cogwork authors"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx-mathjax-offline", "sections"]
exclude_patterns = ["**/.*"]
# Pygments does not know the Wolfram Language's primes, but colours the rest of such a program.
suppress_warnings = ["misc.highlighting_failure"]

nb_execution_mode = "off"
nb_merge_streams = True
myst_enable_extensions = ["dollarmath", "amsmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4

default_role = "code"
autodoc_default_options = {"members": True, "undoc-members": True}
autodoc_member_order = "groupwise"
autodoc_preserve_defaults = True
autodoc_typehints = "none"
add_module_names = False
toc_object_entries_show_parents = "hide"

html_theme = "sphinx_book_theme"
html_static_path = ["static"]
html_css_files = ["book.css"]
html_js_files = [(name, {"defer": "defer"}) for name in ("controls.js", "reading.js")]
templates_path = ["templates"]
html_favicon = "static/gear.svg"
html_copy_source = False
html_show_copyright = False
html_domain_indices = False
html_context = {"default_mode": "auto"}
html_theme_options = {
    "navbar_persistent": [],
    "use_download_button": False,
    "use_fullscreen_button": False,
    "search_bar_text": "Search the book",
    "footer_content_items": [],
}


def _skip_fields(_app: Any, owner: str, _name: str, member: Any, *_: Any) -> bool | None:
    """A dataclass's fields are in its signature already."""
    is_code = inspect.isroutine(member) or isinstance(member, property)
    return True if owner == "class" and not is_code else None


def _add_constants(_app: Any, kind: str, _name: str, module: Any, _: Any, lines: list[str]) -> None:
    """autodoc passes over a constant that a package has only imported."""
    if kind == "module":
        for name in filter(str.isupper, module.__all__):
            lines += ["", f".. py:data:: {name}", f"   :value: {getattr(module, name)!r}", ""]


def _load_exercises(app: Any, _page: str, _template: str, context: dict[str, Any], _: Any) -> None:
    """A browser refuses a module on file://, with an error, so it is not asked to there."""
    address = "./" + context["pathto"]("_live/main.js", 1)
    load = f'document.addEventListener("readystatechange", () => import("{address}"))'
    app.add_js_file(None, body=f'if (location.protocol != "file:") {load}')


def setup(app: Any) -> None:
    if Path(app.srcdir, ".live").exists():
        app.add_css_file("live.css")
        app.connect("html-page-context", _load_exercises)
    app.connect("autodoc-process-docstring", _add_constants)
    app.connect("autodoc-skip-member", _skip_fields)
