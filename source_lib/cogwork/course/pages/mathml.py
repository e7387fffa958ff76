"""LaTeX to MathML that browsers draw unaided, and that can hold nothing but mathematics."""

import html
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

MAX_FORMULA = 10_000

# A macro can double its length at each step.
_MACRO = re.compile(r"\\(?:(?:re)?new(?:command|environment)|[egx]?def|let|Declare\w+)(?![a-zA-Z])")
_TAG = re.compile(
    "m(?:ath|row|i|n|o|text|space|frac|sqrt|root|sub|sup|subsup|under|over|underover"
    "|table|tr|td|style|padded|phantom|enclose)"
)
_ATTRIBUTE = re.compile(
    "accent|columnalign|display|displaystyle|fence|form|linethickness|[lr]space|mathvariant"
    "|m(?:in|ax)size|movablelimits|notation|scriptlevel|stretchy|width"
)
_WORD_OR_SMALL_SIZE = re.compile(r"[a-z-]{1,30}|-?\d(?:\.\d+)?[a-z]{0,2}")
_ALPHABETS = {"bold", "bold-italic", "double-struck", "script", "fraktur", "sans-serif"}


@lru_cache(maxsize=4096)  # A class's prompts differ, but share most of their formulas.
def formula_html(latex: str, block: bool = False) -> str:
    r"""A formula as MathML or, if it does not convert, as its source.

    >>> formula_html("n < 0")
    '<math display="inline"><mrow><mi>n</mi><mo>&lt;</mo><mn>0</mn></mrow></math>'
    >>> formula_html(r"\unheard")
    '<code class="latex">\\unheard</code>'
    """
    if len(latex) <= MAX_FORMULA and not _MACRO.search(latex):
        with suppress(Exception):  # latex2mathml's errors have no common base
            known = re.sub(r"(\\(?:begin|end))\{aligned\}", r"\1{align*}", latex)
            math = _written(convert_to_element(known, display="block" if block else "inline"))
            return f'<span class="formula">{math}</span>' if block else math
    return f'<code class="latex">{html.escape(latex)}</code>'


def _written(element: Element) -> str:
    """latex2mathml copies text, links and styles through as they are, so write the tree afresh."""
    tag = element.tag if _TAG.fullmatch(element.tag) else "mrow"
    text = html.unescape(element.text or "")
    if tag == "mi" and re.fullmatch(r"\\.+", text):
        raise ValueError(f"{text} is not a known command")
    if (alphabet := element.get("mathvariant", "")) in _ALPHABETS:
        text = "".join(_letter(character, alphabet) for character in text)
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.items()
        if _ATTRIBUTE.fullmatch(name) and _WORD_OR_SMALL_SIZE.fullmatch(value)
    )
    if tag in ("mi", "mo") and re.fullmatch("[A-Za-z]{2,}", text):
        attributes += ' class="function"'
    _set_spacing(element)
    children = "".join(map(_written, element))
    return f"<{tag}{attributes}>{html.escape(text)}{children}</{tag}>"


def _set_spacing(row: Element) -> None:
    """Browsers space the - of n = -4, a slash and a bar as they would a plus. TeX does not."""
    follows_operator = False
    for child in row:
        sign = html.unescape(child.text or "") if child.tag == "mo" else ""
        if sign in ("/", "|") or (sign in ("−", "+", "±") and follows_operator):
            child.attrib.update(lspace="0", rspace="0")
        if child.tag != "mspace":
            follows_operator = bool(sign) and sign in "=≈≠<>≤≥,([×·⋅"


def _letter(character: str, alphabet: str) -> str:
    """Chromium ignores mathvariant, but Unicode has these alphabets."""
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    style = alphabet.upper().replace("BOLD-", "BOLD ")
    for spelling in (f"MATHEMATICAL {style} {name}", f"{style} {name}"):
        with suppress(KeyError):
            return unicodedata.lookup(spelling)
    return character
