"""Master notebooks: their form, and the faults that make one unfit to release."""

from cogwork.course.authoring.masters.faults import output_problems, problems
from cogwork.course.authoring.masters.form import (
    DRAWING_TAGS,
    EXERCISES_FILE,
    check_source,
    checklist_source,
    is_answer,
    lesson_title,
    prompts,
    read_master,
    role,
    unseen_blob,
)

__all__ = [
    "DRAWING_TAGS",
    "EXERCISES_FILE",
    "check_source",
    "checklist_source",
    "is_answer",
    "lesson_title",
    "output_problems",
    "problems",
    "prompts",
    "read_master",
    "role",
    "unseen_blob",
]
