"""CSV as spreadsheets save it, read so that single cells can be changed and all else kept."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.files import decode
from cogwork.course.grading.limits import MB

MAX_BYTES = 20 * MB
MAX_ROWS = 50_000

_RESAVE = 'Save it as "CSV UTF-8" and give that file.'
# Excel's way to name the delimiter, on a line above the table.
_SEP_LINE = re.compile(r'(?:"?sep=([^"\r\n])"?[,;\t]*(?:\r\n|\n|\r))?', re.IGNORECASE)
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")

# A Moodle worksheet can hold a whole essay, with its pictures, in one cell.
csv.field_size_limit(MAX_BYTES)


@dataclass(frozen=True, eq=False)
class Line:
    """A row with a letter or digit in it, with its number as a spreadsheet shows it.

    `cells` are its values as saved, and `texts` the same values tidied for matching.
    """

    number: int
    cells: list[str]
    texts: list[str]

    def at(self, column: int) -> str:
        return self.texts[column] if column < len(self.texts) else ""


@dataclass(frozen=True)
class Sheet:
    """`rows` has the text of every row as saved, and `preamble` the bytes before the first."""

    path: Path
    encoding: str
    delimiter: str
    preamble: bytes
    rows: tuple[str, ...]
    lines: tuple[Line, ...]

    def rewritten(self, cells: Mapping[Line, Sequence[str]], quote_all: bool = False) -> bytes:
        """The file, with new cells in each of those lines."""
        rows = list(self.rows)
        for line, values in cells.items():
            old, new = rows[line.number - 1], io.StringIO()
            csv.writer(
                new,
                delimiter=self.delimiter,
                quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL,
            ).writerow(values)
            line_end = old[len(old.rstrip("\r\n")) :]
            rows[line.number - 1] = new.getvalue().removesuffix("\r\n") + line_end
        return self.preamble + "".join(rows).encode(self.encoding)

    def refuse_misfits(self, header: Line, below: Sequence[Line]) -> None:
        for line in below:
            if any(line.texts[len(header.cells) :]):
                raise CourseError(
                    f"{self.path}, row {line.number}, has {len(line.cells)} cells under "
                    f"{len(header.cells)} headings. Put quotes round text that has "
                    f"{self.delimiter!r}."
                )

    def encoding_notes(self) -> list[str]:
        """A warning, with examples to judge by, if the encoding is a guess."""
        guessed = [text for line in self.lines for text in line.texts if not text.isascii()]
        if self.encoding.startswith("utf") or not guessed:
            return []
        examples = ", ".join(f'"{text:.40}"' for text in list(dict.fromkeys(guessed))[:3])
        return [
            f"{self.path} is not UTF-8, so it was read as {self.encoding}, which gives {examples}. "
            'If any name is misspelt, save the file as "CSV UTF-8" and give it again.'
        ]


def read_sheet(path: Path) -> Sheet:
    return parse_sheet(path, sheet_bytes(path))


def sheet_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise CourseError(f"{path} cannot be read ({error.strerror}). Give a CSV file.") from error
    if len(content) > MAX_BYTES:
        raise CourseError(f"{path} is past the limit of {MAX_BYTES // MB} MB for a CSV file.")
    return content


def parse_sheet(path: Path, content: bytes) -> Sheet:
    """The sheet that `content` holds. `path` only names it in messages."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path} is a workbook or a zip, not a CSV file. {_RESAVE}")
    text, encoding = decode(content)
    if re.search(r"[\0-\x08]|^%PDF|^\{\\rtf", text):
        raise CourseError(f"{path} is not a CSV file, or is in an unusual encoding. {_RESAVE}")
    sep_line = _SEP_LINE.match(text)
    assert sep_line
    table = text[sep_line.end() :]
    readings = {mark: list(_rows(path, table, mark)) for mark in sep_line[1] or "\t;,|"}
    delimiter = max(readings, key=lambda mark: _evenness(readings[mark]))
    lines = tuple(
        Line(number, _as_saved(path, number, row, cells, delimiter), [*map(_tidied, cells)])
        for number, (row, cells) in enumerate(readings[delimiter], 1)
        if _LETTER_OR_DIGIT.search(row)
    )
    if not lines:
        raise CourseError(f"{path} is empty. Give a CSV file with one row for each student.")
    preamble = content[: len(content) - len(table.encode(encoding))]
    rows = tuple(row for row, _ in readings[delimiter])
    return Sheet(path, encoding, delimiter, preamble, rows, lines)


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


def _rows(path: Path, table: str, delimiter: str) -> Iterator[tuple[str, list[str]]]:
    """Each row's text and its cells, forgiving any spaces typed round quotes."""
    lines, start = io.StringIO(table, newline=""), 0
    for number, cells in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True)):
        if number >= MAX_ROWS:
            raise CourseError(f"{path} is past the limit of {MAX_ROWS} rows for a CSV file.")
        yield table[start : lines.tell()], cells
        start = lines.tell()


def _as_saved(path: Path, number: int, row: str, cells: list[str], delimiter: str) -> list[str]:
    """A row's values with their leading spaces, or else `cells` if its quotes are irregular."""
    with suppress(csv.Error):
        exact = list(csv.reader(io.StringIO(row, newline=""), delimiter=delimiter, strict=True))
        if [*map(len, exact)] == [len(cells)]:
            return exact[0]
    # An open quote takes in the rows below it, and their students would vanish.
    if row.count('"') % 2 or re.search(r"[\r\n]", row.rstrip("\r\n")):
        raise CourseError(f"{path}, row {number}, has a quote that is not closed. Mend it.")
    return cells


def _tidied(text: str) -> str:
    """Without padding, or the ="007" and '007 that keep leading zeros in a spreadsheet."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text))
    text = " ".join(text.strip("\x1a").split())
    guarded = re.fullmatch(r"""="(.*)"|'([\d=+@-].*)""", text)
    return guarded[1] or guarded[2] or "" if guarded else text


def _evenness(rows: list[tuple[str, list[str]]]) -> int:
    """How many rows a delimiter splits into the same number of cells."""
    widths = (len(cells) for row, cells in rows if cells[1:] and _LETTER_OR_DIGIT.search(row))
    return max(Counter(widths).values(), default=0)
