"""Put a finished book in its folder, and remove nothing but what an earlier book put there."""

import shutil
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from cogwork.checks.keys import FORM_FILE
from cogwork.course.errors import CourseError

_RECORD = ".cogwork-book"


def require_free(out: Path) -> None:
    """Raise unless `out` is new, is empty or holds an earlier book."""
    if out.exists() and not out.is_dir():
        raise CourseError(f"{out} is a file. Give --out a new or empty folder.")
    if out.exists() and any(out.iterdir()) and not (out / _RECORD).is_file():
        raise CourseError(
            f"{out} holds files that are not a book, and was left alone. "
            "Give --out a new or empty folder."
        )


def publish(site: Path, out: Path) -> None:
    """Make `out` hold the files of `site`, and whatever its owner has added."""
    require_free(out)
    record = out / _RECORD
    old = _recorded(out)
    new = _files(site)
    present = _files(out)
    if theirs := sorted((new & present) - old):
        raise CourseError(f"The book would overwrite your {out / theirs[0]}. Move that file.")
    out.mkdir(parents=True, exist_ok=True)
    # Recorded first, so that the next build can clear up after an interrupted one.
    record.write_text("\n".join(sorted(old | new)), "utf-8")
    for name in (old & present) - new:
        (out / name).unlink()
        with suppress(OSError):  # The folder still holds something.
            (out / name).parent.rmdir()
    # Hidden files come first, so an interrupted copy no longer claims to be up to date.
    for name in sorted(new):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(site / name, out / name)
    record.write_text("\n".join(sorted(new)), "utf-8")
    # Without it, GitHub Pages drops _static and _live. Not recorded: it may be the owner's.
    (out / ".nojekyll").touch()


def is_whole(out: Path) -> bool:
    """Whether `out` holds a book, and every file of it."""
    recorded = _recorded(out)
    return bool(recorded) and recorded <= _files(out)


def form_only(out: Path) -> set[str]:
    """The lessons that the book in `out` has for credit."""
    found = set()
    for path in out.glob("lessons/*/*.zip"):
        with suppress(BadZipFile), ZipFile(path) as archive:
            if f"lessons/{path.stem}/{FORM_FILE}" in archive.namelist():
                found.add(path.stem)
    return found


def _recorded(out: Path) -> set[str]:
    record = out / _RECORD
    return set(record.read_text("utf-8", "replace").splitlines()) if record.exists() else set()


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
