"""A lesson's practice problems, drawn ahead so that students need none of its families."""

import hashlib
import zlib
from contextlib import suppress
from pathlib import Path
from typing import cast

from cogwork.checks import keys
from cogwork.checks.authoring.compiling import DefinitionError
from cogwork.checks.schema import Bank, Posed
from cogwork.course.errors import CourseError
from cogwork.problems.families import PROBLEMS_FILE, Family, load_families
from cogwork.problems.posing import pose

DRAWS = 40  # of each family
_COMPARED = 2


def bank_file(folder: Path) -> bytes | None:
    """What the lesson's file of practice problems should hold, or None if it has no families.

    To draw them all is slow, so the file stays if its families and their first draws are the same.
    """
    try:
        if not (families := load_families(folder)):
            return None
        source = (folder / PROBLEMS_FILE).read_bytes().replace(b"\r\n", b"\n")
        made_by = hashlib.sha256(source).hexdigest()
        with suppress(keys.BadKey):
            old = cast(Bank, keys.read_key(folder / keys.PRACTICE_FILE))
            if old["made_by"] == made_by and all(
                _alike(old["families"][one.id][:_COMPARED], _draws(one, _COMPARED))
                for one in families
            ):
                return (folder / keys.PRACTICE_FILE).read_bytes()
        drawn = {one.id: _draws(one, DRAWS) for one in families}
    except DefinitionError as error:
        raise CourseError(f"{folder.name}, {PROBLEMS_FILE}: {error}") from None
    bank: Bank = {"format": keys.KEY_FORMAT, "made_by": made_by, "families": drawn}
    return keys.key_bytes(bank)


def _alike(stored: list[Posed], fresh: list[Posed]) -> bool:
    """Schematics are compared by their alt text: rounding moves their lines between machines."""

    def undrawn(posed: Posed) -> dict[str, object]:
        figure = posed.get("figure")
        return {**posed, "figure": figure and figure["alt"]}

    return keys.same(list(map(undrawn, stored)), list(map(undrawn, fresh)))


def _draws(family: Family, count: int) -> list[Posed]:
    return [pose(family, [zlib.crc32(family.id.encode()), number]) for number in range(count)]
