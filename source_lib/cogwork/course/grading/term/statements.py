"""TOML, read one statement at a time: each setting keeps its line, and one slip hides no other."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

MAX_STATEMENT_LINES = 200

Keys = tuple[str | int, ...]

# What a line that is not TOML may hold, and the mend. The first that fits is given.
_MENDS = (
    ("[“”„‘’«»]", 'Retype the curly quotes as straight ones ("), in a plain text editor.'),
    (r"[^\S \t]|[\u200b\ufeff]", "It has an invisible character. Type the line afresh."),
    (r"^\s*\[", 'Write a heading as [late], [lesson.02], [lesson."quiz 1"] or [[student]].'),
    (r"^[^=]*$", "Write a setting as name = value, and begin a comment with #."),
    (r"^\s*\w+ +\w+\s*=", "A setting's name has no spaces: join its words with _."),
    (r"=\s*(#|$)", "Give a value after the =, or begin the line with #."),
    (r"(?i)=\s*(true|false|yes|no)\s*(#|$)", "Write true or false, in lower case."),
    (r"=\s*\d+,\d+\s*(#|$)", "Write a decimal with a point, as in 1.5."),
    (r"=\s*\[", 'Write a list as ["2.4", "2.5"].'),
    (r"=\s*\{", 'Write it on one line, as { "2.7" = 4, "2.8" = 1 }.'),
    (r"=\s*\d+[-/.]\d+[-/.]\d", 'Write a time in quotes, year first: "2026-10-05 23:59".'),
    ("", 'Put the value between one pair of straight quotes, as in "10%" or "2 days".'),
)


@dataclass(frozen=True)
class Setting:
    """`keys` lead from the top of the file to `value`. A heading's value is an empty table.

    The key of a [[block]] is followed by the number of its heading's line.
    """

    keys: Keys
    value: Any
    line: int


@dataclass(frozen=True, order=True)
class Slip:
    """What is wrong with a line, and its mend."""

    line: int
    message: str


def settings_in(lines: list[str]) -> tuple[list[Setting], list[Slip]]:
    """Every setting that can be read, and a slip for each statement that cannot.

    >>> settings_in(["[late]", "per = 'day'"])[0][-1]
    Setting(keys=('late', 'per'), value='day', line=2)
    """
    settings, slips, start = [], [], 0
    heading: Keys | None = ()
    while start < len(lines):
        line, is_heading = start + 1, lines[start].lstrip().startswith("[")
        table, length = _statement(lines[start : start + MAX_STATEMENT_LINES])
        if table is None:
            mend = next(mend for sign, mend in _MENDS if re.search(sign, lines[start]))
            slips.append(Slip(line, f"This cannot be read. {mend}"))
            heading = None if is_heading else heading
        elif is_heading:
            ((heading, value),) = _leaves((), table)
            heading += (line,) * isinstance(value, list)
            settings.append(Setting(heading, {}, line))
        elif table and heading is not None:
            settings += [Setting(keys, value, line) for keys, value in _leaves(heading, table)]
        start += length
    return settings, slips


def _statement(lines: list[str]) -> tuple[dict[str, Any] | None, int]:
    """The first statement, or None if it is not TOML, and how many lines to pass over."""
    for length in range(1, len(lines) + 1):
        try:
            table = tomllib.loads("\n".join(lines[:length]) + "\n")
            list(_leaves((), table))  # Too deep a nest is refused here, by its line.
            return table, length
        except (ValueError, RecursionError) as error:
            if "at end of document" not in str(error):
                break
    # The rest of a broken list is no new slip.
    length = 1
    while length < len(lines) and re.fullmatch(r"""\s*["'“\d\]}][^=]*""", lines[length]):
        length += 1
    return None, length


def _leaves(keys: Keys, value: Any) -> Iterator[tuple[Keys, Any]]:
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _leaves((*keys, key), inner)
    else:
        yield keys, value
