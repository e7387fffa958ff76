"""The errors that commands show without a traceback."""


class CourseError(Exception):
    """A user's slip. The message names the thing, the value and the mend."""


class Ungradable(Exception):
    """A submission that can get no score. The message gives the cause, for the instructor."""
