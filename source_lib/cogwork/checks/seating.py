"""How a student's id leads to their own problems, in a file that lists no id.

A seat is the number of one draw of a whole set. The file is a zip, so that one seat can be read
without the others. It has each seat's prompts and the form of its answers, and no answer.
"""

import hashlib
import io
import unicodedata
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from cogwork.checks.keys import KEY_FORMAT, BadKey, decode, encode
from cogwork.checks.schema import Seat

NO_ID = "..."  # what the notebook has until the student enters theirs

_INDEX = "index"


class NoSeat(LookupError):
    """An id that leads to no problems. The message is for the student."""


def plain_id(student_id: str) -> str:
    """An id as it is compared.

    >>> plain_id(" JDoe7 ")
    'jdoe7'
    """
    return " ".join(unicodedata.normalize("NFKC", student_id).casefold().split())


def late_code(salt: str, student_id: str, seat: int) -> str:
    """What leads this id, and no other, to a seat that was spare when the file was written."""
    return _hashed(f"{salt} {seat}", student_id)[:6]


def seats_bytes(number: str, salt: str, by_id: Mapping[str, int], seats: Iterable[Seat]) -> bytes:
    """The file for the set of this number, given every seat in order."""
    entries = {str(at): encode(seat) for at, seat in enumerate(seats)}
    index = {
        "format": KEY_FORMAT,
        "number": number,
        "salt": salt,
        "taken": dict(sorted((_hashed(salt, id), seat) for id, seat in by_id.items())),
        "spare": sorted(set(range(len(entries))) - set(by_id.values())),
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in ({_INDEX: encode(index)} | entries).items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return file.getvalue()


def read_seat(path: Path, number: str, student_id: str, code: str = "") -> Seat:
    """The student's problems in the set of this number. Raises NoSeat or BadKey."""
    try:
        with zipfile.ZipFile(path) as archive:
            index = decode(archive.read(_INDEX).decode())
            if index["format"] != KEY_FORMAT:
                raise BadKey("it was written by a newer Cogwork")
            if index["number"] != number:
                raise BadKey("it belongs to another set")
            return decode(archive.read(str(_seat_in(index, student_id, code))).decode())
    except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise BadKey(f"cannot read {path.name} in {path.resolve().parent.name}: {error}") from None


def _seat_in(index: Mapping[str, Any], student_id: str, code: str) -> int:
    if plain_id(student_id) in ("", NO_ID):
        raise NoSeat('Enter your id first: write it between the quotes of student_id = "...".')
    if (seat := index["taken"].get(_hashed(index["salt"], student_id))) is not None:
        return int(seat)
    if not plain_id(code):
        raise NoSeat(
            f"The id {student_id!r} is not on the class list. Check how you typed it. "
            "If you joined the class late, ask your instructor for a late code."
        )
    for seat in index["spare"]:
        if late_code(index["salt"], student_id, seat) == plain_id(code):
            return int(seat)
    raise NoSeat(
        f"The late code {code!r} does not go with the id {student_id!r}. "
        "Type both as your instructor sent them."
    )


def _hashed(salt: str, student_id: str) -> str:
    return hashlib.sha256(f"{salt}\n{plain_id(student_id)}".encode(errors="replace")).hexdigest()
