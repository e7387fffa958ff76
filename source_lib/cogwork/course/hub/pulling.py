"""A folder of lessons and nothing else, to be a git repository that nbgitpuller pulls."""

from collections.abc import Sequence
from pathlib import Path

from cogwork.checks.keys import KEY_FILE
from cogwork.course.authoring.handout import require_outside
from cogwork.course.authoring.masters import EXERCISES_FILE
from cogwork.course.errors import CourseError
from cogwork.course.files import replace_file
from cogwork.course.hub.parcels import Parcel
from cogwork.course.layout import Course
from cogwork.course.student.received import RECEIPT, digest, read_receipt


def link_pattern(lesson: str) -> str:
    """nbgitpuller's link to a lesson, with capitals for what only the instructor knows."""
    return (
        "HUB/hub/user-redirect/git-pull?repo=REPOSITORY_URL&branch=BRANCH"
        f"&urlpath=lab/tree/REPOSITORY_NAME/{lesson}/{lesson}.ipynb"
    )


def require_students_only(course: Course, target: Path) -> None:
    """Raise if publishing the folder would publish more than lessons."""
    require_outside(course, target)
    if target.exists() and not target.is_dir():
        raise CourseError(f"{target} is a file. Give --to a folder, new or existing.")
    private = [f"*/{EXERCISES_FILE}", f"*/*/{EXERCISES_FILE}", "assigned/*/set.json"]
    private += ["gradebook.db", "*/gradebook.db"]
    if course.root.is_relative_to(target.resolve()) or any(any(target.glob(p)) for p in private):
        raise CourseError(
            f"{target} holds masters or marks, and nbgitpuller gives students the whole "
            "repository. Give --to a folder of its own, such as ../students."
        )


def write_folder(parcels: Sequence[Parcel], target: Path) -> list[str]:
    """Add these lessons or bring them up to date, and return what the instructor should know.

    Only a file that is as an earlier run left it is ever replaced or removed.
    """
    plans = [(parcel, _changes(parcel, target / parcel.name)) for parcel in parcels]
    warnings = []
    for parcel, changes in plans:
        folder = target / parcel.name
        warnings += parcel.warnings(folder)
        if (notebook := f"{parcel.name}.ipynb") in changes and (folder / notebook).exists():
            warnings.append(
                f"{notebook} has changed. nbgitpuller will merge it line by line into each "
                "student's copy, and keep their lines where both have changed."
            )
        # The receipt goes last, so that an interrupted run can be run again.
        for name in sorted(changes, key=lambda name: name == RECEIPT):
            if (content := changes[name]) is None:
                (folder / name).unlink()
            else:
                replace_file(folder / name, content)
    return warnings


def _changes(parcel: Parcel, folder: Path) -> dict[str, bytes | None]:
    """The new content of each file that differs, or None for one that is to go."""
    receipt = read_receipt(folder)
    sent = receipt.digests if receipt else {}
    changes: dict[str, bytes | None] = {}
    for name in sorted({*parcel.files, *sent, KEY_FILE}):
        path, wanted = folder / name, parcel.files.get(name)
        found = digest(path.read_bytes()) if path.exists() else None
        if found == (None if wanted is None else digest(wanted)):
            continue
        if found not in (None, sent.get(name)) and name != RECEIPT:
            raise CourseError(
                f"Nothing was written: {path} is not as Cogwork left it, and may be someone's "
                "work. Move it away. To change a lesson, edit its master."
            )
        changes[name] = wanted
    return changes
