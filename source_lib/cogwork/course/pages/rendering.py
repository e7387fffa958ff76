"""Markdown, code and whole pages as HTML that needs no script and no network."""

import base64
import html
import keyword
import re
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markdown_it.token import Token

from cogwork.checks.verdict import markup
from cogwork.course.files import PICTURES
from cogwork.course.pages.mathml import formula_html
from cogwork.course.terminal import counted

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_CODE_OR_MATHS = re.compile(
    r"```.*?```|``[^\n]+?``|`[^`\n]+`|\\[\\$]"
    r"|\$\$(?P<block>.+?)\$\$"
    r"|(?P<bare>\\begin\{(?P<name>align\*?)\}.+?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:\\.|[^$\\\n]|\n(?!\n))+)\$(?!\d)",
    re.DOTALL,
)
_PLACE = re.compile("\ue000([0-9]+)\ue001")
_PYTHON = re.compile(
    r"(?P<comment>#[^\n]*)"
    r"""|(?P<string>"{3}.*?"{3}|"[^"\n]*"|'[^'\n]*')"""
    rf"|\b(?P<keyword>{'|'.join(keyword.kwlist)})\b|[<>&]",
    re.DOTALL,
)


def markdown_html(text: str, folder: Path | None = None, demote: int = 0) -> str:
    """Anyone's Markdown as safe HTML, with its headings `demote` levels lower.

    HTML in it stays text, and only links to the web stay links. Pictures that lie in `folder`
    are inlined; any other gives way to its description.

    >>> markdown_html("*So* <b>bold</b> ![a gear](gear.png)")
    '<p><em>So</em> &lt;b&gt;bold&lt;/b&gt; [a gear]</p>\\n'
    """
    formulas: list[re.Match[str]] = []

    # As in Jupyter, formulas are set aside first, or Markdown would read their * and _.
    def set_aside(found: re.Match[str]) -> str:
        if not found.lastgroup:
            return found[0]
        formulas.append(found)
        return f"\ue000{len(formulas) - 1}\ue001"

    def put_back(text: str, drawn: bool) -> str:
        def one(place: re.Match[str]) -> str:
            if len(place[1]) > 9 or int(place[1]) >= len(formulas):
                return ""
            found = formulas[int(place[1])]
            return _formula(found) if drawn else html.escape(found[0])

        return _PLACE.sub(one, text)

    # The marks of a place must not come from the writer, as themselves or as entities.
    text = re.sub("\ue000|&#0*57344;|&#[xX]0*[eE]000;", "", text)
    tokens = _MARKDOWN.parse(_CODE_OR_MATHS.sub(set_aside, text))
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = f"h{min(int(token.tag[1]) + demote, 6)}"
        is_dead_link = False
        for child in token.children or ():
            if child.type == "link_open":
                is_dead_link = not re.match("https?://", str(child.attrs["href"]))
            if child.type == "text":
                _replace(child, put_back(html.escape(child.content), drawn=True))
            elif child.type == "image":
                _replace(child, _picture(child, folder))
            elif child.type.startswith("link") and is_dead_link:
                _replace(child, "")
    # What is left stood in code or in an attribute.
    return put_back(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}), drawn=False)


def _formula(found: re.Match[str]) -> str:
    latex = found["block"] or found["bare"] or found["inline"]
    unquoted = re.sub(r"\n *> ", "\n", latex)
    return formula_html(unquoted, block=not found["inline"])


def _replace(token: Token, safe_html: str) -> None:
    token.type, token.content = "html_inline", safe_html


def _picture(token: Token, folder: Path | None) -> str:
    description = html.escape(token.content)
    if folder is not None:
        path = (folder / unquote(str(token.attrs["src"]))).resolve()
        kind = PICTURES.get(path.suffix.lower())
        if kind and path.is_relative_to(folder.resolve()) and path.is_file():
            data = base64.b64encode(path.read_bytes()).decode()
            return f'<img src="data:image/{kind};base64,{data}" alt="{description}">'
    return f"[{description}]"


def code_html(source: str) -> str:
    """Python, whole or broken, with its comments, strings and keywords marked.

    >>> code_html("n < 0  # external")
    '<pre class="code">n &lt; 0  <span class="comment"># external</span></pre>'
    """

    def mark(found: re.Match[str]) -> str:
        text = html.escape(found[0])
        return f'<span class="{found.lastgroup}">{text}</span>' if found.lastgroup else text

    return f'<pre class="code">{_PYTHON.sub(mark, source.strip(chr(10)))}</pre>'


def shortened(text: str, characters: int, lines: int = 300) -> str:
    """Text within both limits, which says so if it was cut.

    >>> shortened("abcdef", 4)
    'abcd … [2 more characters]'
    """
    kept = "\n".join(text[:characters].split("\n")[:lines])
    return text if kept == text else f"{kept} … [{len(text) - len(kept):,} more characters]"


def page(template: str, **values: Any) -> str:
    """A whole page from templates/. Values are escaped, unless the template says `safe`."""
    text = _templates().get_template(template).render(values)
    # JSON can hold half a surrogate pair, which UTF-8 cannot.
    return text.encode(errors="replace").decode()


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("cogwork.course.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(
        shortened=shortened,
        hint=markup,
        number=lambda value: f"{round(value, 2):g}",
        counted=counted,
    )
    return templates
