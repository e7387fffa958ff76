"""Copy above an answer the code that it needs from further down the notebook.

A student can run cells in any order, but the grader runs them from the top. So where an answer
reads a name that nothing above it has set, the statements that set it are copied ("hoisted") up.
The cells that they came from stay where they are.
"""

import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import islice

from cogwork.course.grading.collect.beside import MAX_OWN_FILES, Mentions
from cogwork.course.grading.rebuild.bindings import ANY_NAME, Statement, defining, joined
from cogwork.course.grading.rebuild.notes import Notes, first_few
from cogwork.course.grading.rebuild.recognising import Piece, agree

_BUILT_IN = {*dir(builtins), "display", "get_ipython"}
_WRITES_FILE = re.compile(r"\s*%%(?:writefile|file) +([\w./-]+) *\n")


def hoist(row: list[Piece], answers: Set[Piece], notes: Notes) -> list[Piece]:
    """The cells of `row`, with the copies among them. `answers` are the answers in code."""
    return [*_files_written_late(row, notes), *_Walk(row, answers, notes).with_copies()]


def _files_written_late(row: list[Piece], notes: Notes) -> Iterator[Piece]:
    """A copy of the last `%%writefile` cell for each file that is used above its first one."""
    code = [piece for piece in row if piece.kind == "code"]
    writers: dict[str, list[int]] = defaultdict(list)
    for at, piece in enumerate(code):
        if not piece.label and (match := _WRITES_FILE.match(piece.source)):
            writers[match[1]].append(at)
    for file, places in islice(writers.items(), MAX_OWN_FILES):
        if file in Mentions("\n".join(piece.source for piece in code[: places[0]])):
            notes.mended(f"{file} is written by a cell further down, which was run first.")
            yield code[places[-1]].excerpt(code[places[-1]].source)


class _Walk:
    """One pass down the notebook, which keeps track of the names that have a value."""

    def __init__(self, row: list[Piece], answers: Set[Piece], notes: Notes) -> None:
        self.row, self.answers, self.notes = row, answers, notes
        self.position = {piece: at for at, piece in enumerate(row)}
        # For each name, the cells that set or alter it.
        self.givers: dict[str, list[Piece]] = defaultdict(list)
        for piece in row:
            for name in piece.code.sets | piece.code.alters if piece.kind == "code" else ():
                self.givers[name].append(piece)
        self.set_by: dict[str, Piece] = {}
        # For each function that nothing has called yet, the names that it will read.
        self.uncalled: dict[str, Set[str]] = {}
        self.star_imports: dict[Piece, Piece] = {}
        # Since the last answer: the names that were hoisted, in all and from each cell.
        self.hoisted: dict[str, None] = {}
        self.taken_from: dict[Piece, set[str]] = defaultdict(set)

    def with_copies(self) -> list[Piece]:
        needed_until, result = self._needed_until(), list[Piece]()
        to_come = [piece for piece in reversed(self.row) if piece in self.answers]
        for at, piece in enumerate(self.row):
            if piece in self.answers:
                result += self._copies(piece.code.needs, piece, piece)
                self._report(to_come.pop())
            elif piece.kind == "code" and not piece.label and to_come:
                gives = piece.code.sets | piece.code.alters
                used = piece.code.giving(n for n in gives if needed_until.get(n, -1) > at)
                result += self._copies(_read_at_once(used), piece, to_come[-1])
            result.append(piece)
            if piece.kind == "code":
                self._record(piece.code.statements, piece)
        # At the top, `import *` cannot replace a name that the lesson or the student has set.
        return [*self.star_imports.values(), *result]

    def _needed_until(self) -> dict[str, int]:
        """For each name that an answer may depend on, the position of the last such answer."""
        until: dict[str, int] = {}
        done: dict[Piece, set[str]] = defaultdict(set)
        for answer in sorted(self.answers, key=self.position.__getitem__, reverse=True):
            waiting = list(answer.code.needs)
            while waiting:
                if (name := waiting.pop()) not in until:
                    until[name] = self.position[answer]
                    for giver in self.givers.get(name, ()):
                        if not giver.label or giver in self.answers:
                            used = giver.code.giving([name], done[giver])
                            waiting += (read for statement in used for read in statement.reads)
        return until

    def _record(self, statements: Iterable[Statement], piece: Piece) -> None:
        for statement in statements:
            for name in statement.sets:
                self.set_by[name] = piece
                self.uncalled[name] = statement.reads if statement.is_definition else set()

    def _copies(self, names: Set[str], user: Piece, answer: Piece) -> Iterator[Piece]:
        """What must run before `user` reads the names, each copy after those that it needs."""
        # A stack and not recursion, since a chain of helpers may be thousands of cells long.
        waiting: list[str | Piece] = [*sorted(names, reverse=True)]
        while waiting:
            step = waiting.pop()
            if isinstance(step, Piece):
                yield step
            elif step in self.set_by:
                waiting += sorted(self.uncalled.pop(step, ()))
            elif step not in _BUILT_IN:
                for giver in reversed(self._version(step, user, answer)):
                    if used := giver.code.giving([step], self.taken_from[giver]):
                        copy = giver.excerpt(joined(used))
                        self._record(used, copy)
                        self.hoisted[step] = None
                        waiting += [step, copy, *sorted(_read_at_once(used))]

    def _version(self, name: str, user: Piece, answer: Piece) -> list[Piece]:
        """The cell below that gave `name` its value for the student, and those that build on it."""
        below = [p for p in self.givers.get(name, ()) if self.position[p] > self.position[user]]
        versions: list[list[Piece]] = []
        for piece in (piece for piece in below if piece is not answer):
            if name in piece.code.sets and name not in piece.code.needs:
                versions.append([piece])
            elif versions and not piece.label:
                versions[-1].append(piece)
        if not versions:
            self._hoist_star_imports(user, answer)
            return []
        if earlier := [v for v in versions if _ran_in_order(v[0], answer)]:
            return max(earlier, key=lambda version: version[0].count or 0)
        versions = [version for version in versions if not version[0].label] or versions
        # A function is defined again to correct it, but a variable to use it for something else.
        is_function = any(
            s.is_definition and name in s.sets for s in versions[0][0].code.statements
        )
        return versions[-1 if is_function else 0]

    def _hoist_star_imports(self, user: Piece, answer: Piece) -> None:
        for piece in self.givers.get(ANY_NAME, ()):
            is_new = self.position[piece] > self.position[user] and piece not in self.star_imports
            if is_new and (ANY_NAME not in self.set_by or _ran_in_order(piece, answer)):
                self.star_imports[piece] = piece.excerpt(defining(piece.source, {ANY_NAME}))
                self.hoisted["an import"] = None

    def _report(self, answer: Piece) -> None:
        if self.hoisted:
            used = first_few(self.hoisted)
            self.notes.mended(f"{answer.label} uses {used} from further down, which was run first.")
        self.hoisted.clear()
        self.taken_from.clear()
        for name in sorted(answer.code.needs & self.set_by.keys()):
            above = self.set_by[name]
            if any(
                not below.label
                and self.position[below] > self.position[answer]
                and name in below.code.sets
                and _ran_in_order(above, below, answer)
                and not agree(above, below, {name})
                for below in self.givers[name]
            ):
                self.notes.doubt(
                    f"{answer.label} was last run with the {name} of a cell further down."
                )


def _read_at_once(statements: list[Statement]) -> set[str]:
    """The names that must have values before the statements run."""
    needed, known = set[str](), set[str]()
    for statement in statements:
        needed |= statement.reads_at_once - known
        known |= statement.sets
    # A function that is both defined and called here reads its names now.
    bodies = {name: s.reads for s in statements if s.is_definition for name in s.sets}
    called = [name for statement in statements for name in statement.reads_at_once]
    while called:
        reads = bodies.pop(called.pop(), frozenset())
        needed |= reads - known
        called += reads
    return needed


def _ran_in_order(*pieces: Piece) -> bool:
    """Whether the saved execution counts show that the cells were last run in this order."""
    counts = [piece.count or 0 for piece in pieces]
    return all(counts) and counts == sorted(set(counts))
