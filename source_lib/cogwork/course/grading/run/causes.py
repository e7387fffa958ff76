"""Follow what failed here, but would have worked for the student, to the answers that it spoils."""

from collections.abc import Iterable, Mapping

from cogwork.course.grading.rebuild.bindings import ANY_NAME, read_code

# Errors that say more about the machine than about the code: a missing package or file, no
# network, no keyboard, an unknown magic.
MACHINE_ERRORS = {"ImportError", "OSError", "SubprocessError", "UsageError", "NoKeyboard"}


class Causes:
    """The names that may lack the value that they had for the student, each with the reason.

    >>> causes = Causes()
    >>> causes.ran("import pandas as pd\\nx = pd.NA\\ny = 2", {"pd": "pandas is missing"})
    >>> causes.of(["x"]), causes.of(["y"])
    ('pandas is missing', '')
    """

    def __init__(self) -> None:
        self._by_name: dict[str, str] = {}

    def of(self, names: Iterable[str]) -> str:
        """Why one of the names is in doubt, or "" if none is."""
        return next((self._by_name[name] for name in sorted(names) if name in self._by_name), "")

    def first(self) -> str:
        """The earliest reason that still holds, or ""."""
        return next(iter(self._by_name.values()), "")

    def ran(self, source: str, failed: Mapping[str, str]) -> None:
        """Take in a cell. `failed` has the names that it could not set, each with the reason."""
        left = dict(failed)
        for statement in read_code(source).statements if failed or self._by_name else ():
            own = next((failed[name] for name in sorted(statement.sets) if name in failed), "")
            cause = self.of(statement.reads) or own
            for name in statement.sets - {ANY_NAME}:
                self._by_name.pop(name, None)
                left.pop(name, None)
            if cause:
                self._by_name |= dict.fromkeys(statement.sets | statement.alters, cause)
        self._by_name = left | self._by_name
