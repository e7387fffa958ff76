"""A line of a schematic's text: typeset as SVG, measured, and spelled out for alt text.

Words are upright. A lone letter, a Greek letter, and anything with a subscript are symbols.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from typing import NamedTuple

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho"
_GREEK += " varsigma sigma tau upsilon phi chi psi omega"
_COMMANDS = {name: chr(0x3B1 + at) for at, name in enumerate(_GREEK.split())}
_COMMANDS |= {name.title(): letter.upper() for name, letter in _COMMANDS.items()}
_COMMANDS |= {"ell": "ℓ", "cdot": "·", "times": "×", "varphi": "φ", ",": " "}
_ACCENTS = {"dot": "\u0307", "ddot": "\u0308", "hat": "\u0302", "bar": "\u0304"}

_LETTER = r"A-Za-zΑ-ωℓ"
_SYMBOL = rf"[{_LETTER}][\u0300-\u030f]?"
_TOKEN = re.compile(
    r"(?P<mark>[_^])\{(?P<script>(?:[^{}]|\{[^{}]*\})*)\}"
    rf"|(?<=(?<![^\W\d_])[{_LETTER}])(?P<bare_mark>[_^])(?P<bare>\d+|[^\W_](?![^\W_]))"
    r"|\\(?:text|mathrm)\{(?P<upright>[^{}]*)\}"
    r"|(?P<number>\d+(?:\.\d+)?(?:e[-−+]?\d+)?)"
    r"(?P<unit> (?:[^\W_]+[·/][^\s_^]+|[mNsgWJVA])(?![\w^]))?"
    rf"|(?P<symbol>[Α-ωℓ][\u0300-\u030f]?|(?![aA] [a-z]{{2}}){_SYMBOL}(?![^\W\d_]|['’-][a-z]{{2}}))"
    r"|(?P<sign>[=+−])"
    r"|(?P<word>[^\W\d_]+(?:['’·/_][^\W\d_]+)*|.)"
)
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class _Run(NamedTuple):
    text: str
    face: str  # "s" for a symbol, "n" for a number, "" for words: the classes of the style sheet
    level: int  # 1 below the line, -1 above it


@lru_cache(maxsize=1024)
def typeset(line: str) -> str:
    """The content of an SVG `text` element.

    >>> typeset("<b> J_{L}").replace("tspan", "t")
    '&lt;<t class="s">b</t>&gt; <t class="s">J</t><t class="s i" dy="4">L</t>'
    """
    spans, level = [], 0
    for run in _runs(line):
        classes = f"{run.face} i".strip() if run.level else run.face
        options = f' class="{classes}"' if classes else ""
        options += f' dy="{4 * (run.level - level)}"' if run.level != level else ""
        text = escape(run.text, quote=False)
        spans.append(f"<tspan{options}>{text}</tspan>" if options else text)
        level = run.level
    return "".join(spans)


@lru_cache(maxsize=1024)
def width(line: str, size: float = 15) -> float:
    """How wide the line is in pixels, erring on the wide side, since the reader's fonts vary."""
    ems = sum(
        _ems(character, run.face) * (0.72 if run.level else 1)
        for run in _runs(line)
        for character in run.text
    )
    return ems * size


@lru_cache(maxsize=1024)
def wrapped(label: str, room: float = 150) -> str:
    """The label with its long lines broken after commas, or else between words.

    >>> wrapped("the heavy flywheel, J_{L} = 2 kg·m²").splitlines()
    ['the heavy flywheel,', 'J_{L} = 2 kg·m²']
    """
    lines = []
    for line in label.splitlines():
        for clause in _filled(re.split(r"(?<=[,;:]) (?![^{]*\})", line), room):
            # An equation stays whole, and a number keeps its unit.
            words = re.split(r"(?<![=\d]) (?!=|[^{]*\})", clause)
            lines += _filled(words, 1.2 * room)
    return "\n".join(lines)


def _filled(pieces: list[str], room: float) -> list[str]:
    lines = pieces[:1]
    for piece in pieces[1:]:
        longer = f"{lines[-1]} {piece}"
        lines[-1:] = [longer] if width(longer) <= room else [lines[-1], piece]
    return lines


def spelled(label: str) -> str:
    r"""The label as plain text, on one line.

    >>> spelled(r"\tau_{m} = 2 N·m, J_{\text{drum}}")
    'τ_m = 2 N·m, J_drum'
    """
    text, level = "", 0
    for run in _runs(", ".join(label.splitlines())):
        text += ("" if run.level in (0, level) else "_" if run.level > 0 else "^") + run.text
        level = run.level
    return text


def printable(text: str) -> str:
    """The text with a space for each character that XML forbids."""
    return _NOT_IN_XML.sub(" ", text)


@lru_cache(maxsize=1024)
def _runs(line: str) -> tuple[_Run, ...]:
    line = re.sub(r"\$([^$]+)\$", r"\1", printable(line))
    line = re.sub(r"\\([A-Za-z]+|,)", lambda found: _COMMANDS.get(found[1], found[0]), line)
    line = re.sub(
        r"\\(d?dot|hat|bar)(?:\{(.)\}| ?(\w))",
        lambda found: (found[2] or found[3]) + _ACCENTS[found[1]],
        line,
    )
    runs: list[_Run] = []
    for run in _split(line, 0):
        if runs and runs[-1].level == run.level and (runs[-1].face == run.face or run.text == " "):
            runs[-1] = runs[-1]._replace(text=runs[-1].text + run.text)
        else:
            runs.append(run)
    return tuple(runs)


def _split(line: str, level: int) -> Iterator[_Run]:
    for token in _TOKEN.finditer(line):
        if mark := token["mark"] or token["bare_mark"]:
            yield from _split(token["script"] or token["bare"] or "", 1 if mark == "_" else -1)
        elif token["symbol"]:
            yield _Run(token["symbol"], "s", level)
        elif token["number"] or token["sign"]:
            yield _Run(token["number"] or token["sign"], "n", level)
            if token["unit"]:
                yield _Run(token["unit"], "", level)
        else:
            yield _Run(token["word"] or token["upright"] or "", "", level)


def _ems(character: str, face: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.3
    if character in " .,:;'·!|ijltfI/()²³":
        return 0.45 if face == "s" else 0.35
    if character in "mwMW@%—…":
        return 1.1 if face else 0.95
    if character.isupper() or character in "=+−×<>ω":
        return 0.9 if face else 0.75
    return 0.7 if face == "s" else 0.64 if face else 0.57
