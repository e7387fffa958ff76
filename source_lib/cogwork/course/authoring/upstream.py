"""Where a course has come apart from the one in the installed package."""

from pathlib import Path

from cogwork.course.files import course_files
from cogwork.course.layout import Course
from cogwork.course.student.init import packaged_course


def differing(course: Course) -> list[str]:
    """The masters' folders, and the settings, that hold a file unlike the package's."""
    packaged = packaged_course()
    found = [
        f"solutions/{name}"
        for name in packaged.master_names()
        if any(
            _differ(packaged.solutions / name / path, course.solutions / name / path)
            for path in course_files(packaged.solutions / name)
        )
    ]
    return found + [course.config.name] * _differ(packaged.config, course.config)


def _differ(theirs: Path, ours: Path) -> bool:
    # By lines, since git may change their endings.
    return ours.is_file() and theirs.read_bytes().splitlines() != ours.read_bytes().splitlines()
