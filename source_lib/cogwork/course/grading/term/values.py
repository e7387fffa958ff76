"""Read one value of term.toml. A value that could mean two things is refused."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, tzinfo
from difflib import get_close_matches
from zoneinfo import ZoneInfo, available_timezones

from cogwork.course.grading.term.rules import Amount, Span

FORMAT = 1
LARGEST = 10_000

_NUMBER = r"(\d{1,4}(?:\.\d+)?)"
_UNITS = {"week": (7, 0), "day": (1, 0), "hour": (0, 60), "minute": (0, 1)}
_LENGTH = rf"{_NUMBER} *({'|'.join(_UNITS)})s?"
_TIME = r"2\d\d\d-\d\d-\d\d[ T]\d\d:\d\d(:\d\d(\.\d+)?)? ?(Z|[+-]\d\d:\d\d)?"


class BadValue(Exception):
    """The message says what is wrong, and its mend."""


def nearest(given: str, known: Iterable[str]) -> str:
    """
    >>> nearest("Penalti", ["per", "penalty"]), nearest("x", ["per"])
    (' Did you mean "penalty"?', '')
    """
    spelled = {name.casefold(): name for name in known}
    close = get_close_matches(given.casefold(), spelled, 1)
    return f' Did you mean "{spelled[close[0]]}"?' if close else ""


def format_number(value: object) -> int:
    if type(value) is int and value > FORMAT:
        raise BadValue(f"This Cogwork reads format {FORMAT}. Update it to read format {value}.")
    if type(value) is not int or value != FORMAT:
        raise BadValue(f"Write format = {FORMAT}.")
    return value


def zone(value: object) -> tzinfo:
    if value == "UTC":
        return UTC
    # An abbreviation such as EST knows nothing of daylight saving.
    places = {name for name in available_timezones() if "/" in name}
    if str(value) not in places:
        raise BadValue(
            'Name the time zone by its region and city, as in "America/New_York", or write "UTC".'
            + nearest(str(value), sorted(places))
        )
    return ZoneInfo(str(value))


def moment(value: object, zone: tzinfo) -> datetime:
    """The time in UTC. One with no offset is on the clocks of `zone`."""
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        raise BadValue(f'Give the time of day too, as in "{text} 23:59".')
    if not re.fullmatch(_TIME, text):
        raise BadValue('Write year-month-day and a 24-hour time, as in "2026-10-05 23:59".')
    try:
        time = datetime.fromisoformat(re.sub(" (?=[Z+-])", "", text))
    except ValueError as error:
        raise BadValue(f"There is no such time: {error}. The order is year-month-day.") from None
    if time.tzinfo:
        return time.astimezone(UTC)
    first, second = (time.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    if first.timestamp() > second.timestamp():
        raise BadValue(f"The clocks of {zone} skip this time. Choose one an hour later.")
    if first.timestamp() < second.timestamp():
        either = " or ".join(f'"{each.isoformat(" ", "minutes")}"' for each in (first, second))
        raise BadValue(f"The clocks of {zone} show this time twice. Write {either}.")
    return first.astimezone(UTC)


def span(value: object) -> Span:
    """
    >>> span("1 week, 2 days 3 hours")
    Span(days=9.0, minutes=180.0)
    """
    text = str(value).strip().lower()
    if not re.fullmatch(f"({_LENGTH},? *){{1,4}}", text):
        raise BadValue('Give a length of time with its unit: "2 days", "36 hours" or "15 minutes".')
    parts = [(float(number), *_UNITS[unit]) for number, unit in re.findall(_LENGTH, text)]
    return Span(sum(n * days for n, days, _ in parts), sum(n * mins for n, _, mins in parts))


def amount(value: object) -> Amount:
    text = str(value).strip().lower()
    if re.fullmatch(_NUMBER, text):
        percent = float(text) * (100 if float(text) < 1 else 1)
        raise BadValue(f'{text} could mean two things. Write "{percent:g}%" or "{text} points".')
    match = re.fullmatch(f"{_NUMBER} *(%|points?)", text)
    if not match or (match[2] == "%" and float(match[1]) > 100):
        raise BadValue('Write a share from "0%" to "100%", or points, as in "2 points".')
    return Amount(float(match[1]), match[2] == "%")


def period(value: object) -> str:
    if value not in ("day", "hour"):
        raise BadValue('Write per = "day" or per = "hour".')
    return str(value)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= LARGEST


def weight(value: object) -> float:
    if not _is_number(value):
        raise BadValue(
            f"Write a number from 0 to {LARGEST}, with no quotes or %. Weights count against one "
            "another: for shares of 20% and 80%, write 20 and 80."
        )
    return float(str(value))


def points(value: object) -> float:
    if not _is_number(value) or not value:
        raise BadValue(
            f"Write the points as a number above 0 and up to {LARGEST}, with no quotes. "
            "To leave an exercise out, list it under void."
        )
    return float(str(value))


def count(value: object) -> int:
    if type(value) is not int or value < 0:
        raise BadValue("Write a whole number of lessons, with no quotes, as in 1.")
    return value


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise BadValue("Write true or false, with no quotes.")
    return value


def name(value: object) -> str:
    # As a number, exercise 2.10 would be exercise 2.1.
    if type(value) not in (str, int) or not str(value).strip():
        raise BadValue('Write one name, id or number in quotes, as in "2.4" or "Ada Lovelace".')
    return str(value).strip()


def names(value: object) -> list[str]:
    return [name(each) for each in (value if isinstance(value, list) else [value])]
