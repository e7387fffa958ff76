"""Stock nbgrader, set up for this course. `cogwork release` and `cogwork grade` read it too."""

import secrets
from pathlib import Path

c = get_config()  # noqa: F821

c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "cogwork"
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "lessons"

# Every other file beside a master is copied to students. exercises.py and problems.py hold the
# answers, and the patterns take in an editor's backups of them.
c.CourseDirectory.ignore = [
    "*exercises*.py*",
    "*problems*.py*",
    ".*",
    "__pycache__",
    "*.pyc",
    "Thumbs.db",
    "desktop.ini",
    "feedback",
]

# On a hub, stock `release_assignment` would send the key, and `release_feedback` not our pages.
c.ExchangeFactory.release_assignment = "cogwork.course.hub.plugins.ReleaseAssignment"
c.ExchangeFactory.release_feedback = "cogwork.course.hub.plugins.ReleaseFeedback"

# The stock stub raises, which would stop "Run All" before the check could say "not tried yet".
c.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE"}
c.ClearSolutions.text_stub = "*Double-click here and write your answer.*"

# Anything on stderr, such as a NumPy warning, would cost a right answer its points.
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = ".*"
# `nbgrader validate` does not apply IgnorePattern, so its kernel must not warn at all.
c.Execute.extra_arguments = [
    "--IPKernelApp.exec_lines=__import__('warnings').simplefilter('ignore')"
]

# A skipped test cell raises nothing, and so would pass. No notebook can carry this tag.
c.Execute.skip_cells_with_tag = secrets.token_hex()

# Seconds a cell. The first import of SymPy and Matplotlib is slow on a busy machine.
c.Execute.timeout = 120

# Put back a test cell that was deleted.
c.OverwriteCells.add_missing_cells = True

# Report an error in any cell, not only in test cells.
c.Validator.validate_all = True
