"""Markdown, code and whole pages as HTML that needs no script and no network."""

import base64
import html
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Operator, String

from cogwork.checks.verdict import markup
from cogwork.course.files import PICTURES
from cogwork.course.pages.mathml import formula_html
from cogwork.course.terminal import counted

_FORMULAS = ("math_inline", "math_inline_double", "math_block", "amsmath")
_TABLE_ROW = re.compile(r"^[ >]*\|.*", re.MULTILINE)
_FORMULA_IN_ROW = re.compile(r"(?<!\\)\$[^$]+\$(?!\d)")
_SCHEMATIC = re.compile(r"(?<=\]\()data:image/svg\+xml;base64,[A-Za-z0-9+/=]+(?=\))")
# The class in page.css of each kind of Python token that is coloured.
_COLOURED = {Comment: "comment", String: "string", Keyword: "keyword", Operator.Word: "keyword"}


def markdown_html(
    text: str,
    folder: Path | None = None,
    demote: int = 0,
    attached: Mapping[str, str] | None = None,
) -> str:
    """Anyone's Markdown as safe HTML, with its headings `demote` levels lower.

    HTML in it stays text, and only links to the web stay links. A picture is inlined if it lies in
    `folder`, or if `attached` has a data URI for its address. Any other becomes its description.

    >>> markdown_html("*So* <b>bold</b> ![a gear](gear.png)")
    '<p><em>So</em> &lt;b&gt;bold&lt;/b&gt; [a gear]</p>\\n'
    """
    parser, unused = _parser(), dict(attached or {})
    tokens = parser.parse(_TABLE_ROW.sub(_escape_bars, text))
    is_dead_link = False
    for token in [each for block in tokens for each in (block, *(block.children or ()))]:
        if token.type == "link_open":
            is_dead_link = not re.match("https?://", str(token.attrs["href"]))
        if token.type.startswith("heading"):
            token.tag = f"h{min(int(token.tag[1]) + demote, 6)}"
        elif token.type in _FORMULAS:
            _replace(token, formula_html(token.content, block=token.type != "math_inline"))
        elif token.type == "image":
            address, alt = unquote(str(token.attrs["src"])), html.escape(token.content)
            # An attachment is shown once, or a short text could make a huge page.
            source = unused.pop(address, None) or _data_uri(folder, address)
            _replace(token, f'<img src="{source}" alt="{alt}">' if source else f"[{alt}]")
        elif token.type.startswith("link") and is_dead_link:
            _replace(token, "")
    return parser.renderer.render(tokens, parser.options, {})


@lru_cache(maxsize=256)
def prompt_html(prompt: str, folder: Path | None = None, demote: int = 0) -> str:
    """An instructor's Markdown, in which a drawn problem's schematic is written as an address.

    The parser refuses such an SVG, so it goes as an attachment. As an <img>, it can run no script.

    >>> prompt_html("![gears](data:image/svg+xml;base64,AAAA)")
    '<p><img src="data:image/svg+xml;base64,AAAA" alt="gears"></p>\\n'
    """
    pictures = {f"inline-{at}": uri for at, uri in enumerate(_SCHEMATIC.findall(prompt))}
    addresses = iter(pictures)
    text = _SCHEMATIC.sub(lambda _: next(addresses), prompt)
    return markdown_html(text, folder, demote, pictures)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    dollars = {"double_inline": True, "allow_labels": False, "allow_blank_lines": False}
    # The first rule reads `$ x $` and the second `90$^\circ$`. Neither reads `$5 to $6`.
    parser.use(dollarmath_plugin, allow_digits=False, **dollars)
    parser.use(dollarmath_plugin, allow_space=False, **dollars)
    parser.block.ruler.push("opens_formula", _opens_formula, {"alt": ["paragraph"]})
    return parser.use(amsmath_plugin)


def _opens_formula(state: StateBlock, line: int, _end: int, is_lookahead: bool) -> bool:
    """As in Jupyter, an opening `$$` alone on its line needs no blank line above it."""
    start = state.bMarks[line]
    if not is_lookahead or state.src[start : state.eMarks[line]].strip() != "$$":
        return False
    return state.src.count("$$", state.bMarks[state.line], start) % 2 == 0


def _escape_bars(row: re.Match[str]) -> str:
    """As in Jupyter, the bars of `$|n|$` do not end a table's cell."""
    return _FORMULA_IN_ROW.sub(lambda formula: formula[0].replace("|", r"\|"), row[0])


def _replace(token: Token, safe_html: str) -> None:
    token.type, token.content = "html_inline", safe_html


def _data_uri(folder: Path | None, address: str) -> str | None:
    if folder is None:
        return None
    path = (folder / address).resolve()
    kind = PICTURES.get(path.suffix.lower())
    if not (kind and path.is_relative_to(folder.resolve()) and path.is_file()):
        return None
    return f"data:image/{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"


@lru_cache(maxsize=1024)  # Many students give the same short answer.
def code_html(source: str) -> str:
    """Python, whole or broken, with its comments, strings and keywords marked.

    >>> code_html("n < 0  # external")
    '<pre class="code">n &lt; 0  <span class="comment"># external</span></pre>'
    """
    tokens = PythonLexer().get_tokens_unprocessed(source.strip("\n"))
    pieces = []
    for colour, run in groupby(tokens, key=lambda token: _colour(token[1])):
        text = html.escape("".join(token[2] for token in run), quote=False)
        pieces.append(f'<span class="{colour}">{text}</span>' if colour else text)
    return f'<pre class="code">{"".join(pieces)}</pre>'


@cache
def _colour(kind: Any) -> str:
    return next((colour for family, colour in _COLOURED.items() if kind in family), "")


def shortened(text: str, characters: int, lines: int = 300) -> str:
    """Text within both limits, which says so if it was cut.

    >>> shortened("abcdef", 4)
    'abcd … [2 more characters]'
    """
    kept = "\n".join(text[:characters].split("\n")[:lines])
    return text if kept == text else f"{kept} … [{len(text) - len(kept):,} more characters]"


def number(value: float) -> str:
    return f"{round(value, 2) + 0:.10g}"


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
        number=number,
        counted=counted,
    )
    return templates
