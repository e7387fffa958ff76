"""CSV as spreadsheets save it, read so that single cells can be changed and all else kept."""

import codecs
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.grading.limits import MB

MAX_BYTES = 20 * MB
MAX_ROWS = 50_000

_RESAVE = 'Save it as "CSV UTF-8" and give that file.'
_MARKED = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# What other code pages look like when read as Windows-1252: a long run of accents, a capital or a
# symbol inside a word, or a byte that it leaves undefined.
_GARBLED = re.compile(r"[À-ÿ]{4}|[a-z][À-ÖØ-ÞŠŽŒŸ‘‚„†‡ˆ‰‹›˜ƒ¤¦¨¬¯¸]|[a-z][³¹¿¡][a-z]|\ufffd")


@dataclass(frozen=True)
class Cell:
    """`text` is trimmed and composed. `start` and `end` span the cell, quotes and all."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Line:
    """A row with a letter or digit in it, with its number as a spreadsheet shows it."""

    number: int
    cells: tuple[Cell, ...]

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]

    def at(self, column: int) -> str:
        return self.cells[column].text if column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    path: Path
    source: str
    encoding: str
    delimiter: str
    lines: tuple[Line, ...]

    def with_cells(self, changes: Mapping[tuple[Line, int], str]) -> bytes:
        """The file's own bytes, but for new text, free of quotes, in each (line, column)."""
        pieces, done = [], 0
        for (line, column), text in sorted(
            changes.items(), key=lambda c: (c[0][0].number, c[0][1])
        ):
            missing = column + 1 - len(line.cells)
            cell = line.cells[-1 if missing > 0 else column]
            quoted = [self.source.startswith('"', c.start) for c in line.cells]
            always = all(q for q, c in zip(quoted, line.cells, strict=True) if c.text)
            if always or self.delimiter in text or (missing <= 0 and quoted[column]):
                text = f'"{text}"'
            kept = self.source[done : cell.end if missing > 0 else cell.start]
            pieces += [kept, self.delimiter * missing, text]
            done = cell.end
        return "".join([*pieces, self.source[done:]]).encode(self.encoding)


def read_sheet(path: Path) -> Sheet:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise CourseError(f"{path} cannot be read ({error.strerror}). Give a CSV file.") from error
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path} is a workbook or a zip, not a CSV file. {_RESAVE}")
    if len(content) > MAX_BYTES:
        raise CourseError(f"{path} is past the limit of {MAX_BYTES // MB} MB for a CSV file.")
    source, encoding = _decoded(path, content)
    head = re.match(r'\ufeff*("?sep=(.)"?[,;\t]*(\r\n|\n|\r))?', source, re.IGNORECASE)
    assert head
    readings = {mark: list(_lines(path, source, head.end(), mark)) for mark in head[2] or "\t;,|"}
    delimiter = max(readings, key=lambda mark: _evenness(source, readings[mark]))
    lines = readings[delimiter]
    if not lines:
        raise CourseError(f"{path} is empty. Give a CSV file with one row for each student.")
    for line in lines:
        if _has_stray_quote(source, line):
            raise CourseError(
                f"{path}, row {line.number}, has a quote that is not closed. Mend it."
            )
    return Sheet(path, source, encoding, delimiter, tuple(lines))


def number(text: str) -> float | None:
    """A number with either decimal mark, or None if it is not one or could be either of two.

    >>> [number(text) for text in ("7,5", "7.50", "1.000,00", "1,000", "EX")]
    [7.5, 7.5, 1000.0, None, None]
    """
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        return None
    if re.fullmatch(r"\d([.,]\d+)?[eE][+-]\d\d", text):
        return float(text.replace(",", "."))
    match = re.fullmatch(r"(-?\d+|\d{1,3}(?:[.,\s]\d{3})+)(?:[.,](\d+))?", text)
    return float(re.sub(r"[.,\s]", "", match[1]) + "." + (match[2] or "0")) if match else None


def _decoded(path: Path, content: bytes) -> tuple[str, str]:
    """The text, with any byte-order mark still in it, so that it encodes to the same bytes."""
    encoding = next((name for mark, name in _MARKED.items() if content.startswith(mark)), "")
    if not encoding and content.count(0) > len(content) // 10:
        encoding = "utf-16-le" if content[1::2].count(0) > content[::2].count(0) else "utf-16-be"
    try:
        source = content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise CourseError(f"{path} is damaged, or is not text. {_RESAVE}") from error
        source, encoding = content.decode("cp1252", "replace"), "cp1252"
        if odd := _GARBLED.search(source):
            near = source[max(odd.start() - 8, 0) : odd.end() + 8]
            raise CourseError(
                f"{path} is in an encoding that cannot be told for sure (at {near!r}). {_RESAVE}"
            ) from error
    if re.search(r"[\0-\x08]|^%PDF|^\{\\rtf", source):
        raise CourseError(f"{path} is not a CSV file. {_RESAVE}")
    return source, encoding or "utf-8"


def _lines(path: Path, source: str, position: int, delimiter: str) -> Iterator[Line]:
    """The csv module does not say where a cell lies in the file, which changing one needs."""
    mark = re.escape(delimiter)
    field = re.compile(
        rf'(?P<cell> *"(?P<quoted>(?:[^"]++|"")*+)" *|[^{mark}\r\n]*)(?P<end>{mark}|\r*\n|\r|\Z)'
    )
    cells: list[Cell] = []
    row = 1
    while position < len(source) or cells:
        match = field.match(source, position)
        assert match
        text = match["cell"] if match["quoted"] is None else match["quoted"].replace('""', '"')
        cells.append(Cell(_tidied(text), *match.span("cell")))
        position = match.end()
        if match["end"] != delimiter:
            if any(re.search(r"[^\W_]", cell.text) for cell in cells):
                yield Line(row, tuple(cells))
            cells, row = [], row + 1
            if row > MAX_ROWS + 1:
                raise CourseError(f"{path} is past the limit of {MAX_ROWS} rows for a CSV file.")


def _tidied(text: str) -> str:
    """Without padding, or the ="007" and '007 that keep leading zeros in a spreadsheet."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text))
    text = " ".join(text.strip("\x1a").split())
    guarded = re.fullmatch(r"""="(.*)"|'([\d=+@-].*)""", text)
    return guarded[1] or guarded[2] or "" if guarded else text


def _has_stray_quote(source: str, line: Line) -> bool:
    raws = (source[cell.start : cell.end] for cell in line.cells)
    return any(raw.startswith('"') and raw.count('"') % 2 for raw in raws)


def _evenness(source: str, lines: list[Line]) -> int:
    """How many rows a delimiter splits cleanly into the same number of cells."""
    split = (line for line in lines if len(line.cells) > 1 and not _has_stray_quote(source, line))
    return max(Counter(len(line.cells) for line in split).values(), default=0)
