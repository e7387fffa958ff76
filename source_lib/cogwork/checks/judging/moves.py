"""The edits that move a whole statement: into a loop, out of one, or past its neighbour."""

import ast
from collections.abc import Iterator
from itertools import accumulate, pairwise
from textwrap import dedent, indent

from cogwork.checks.judging.edits import Edit, Fault

_BLOCKS = ast.For | ast.While | ast.If


def moves_of(source: str) -> Iterator[Edit]:
    """The moves within the cell's functions and loops.

    >>> [move.text for move in moves_of("for x in xs:\\n    y += x\\n    print(y)")]
    ['    print(y)\\n    y += x', 'print(y)']
    """
    lines = source.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def text(statement: ast.stmt, column: int) -> str:
        own = "\n".join(lines[statement.lineno - 1 : statement.end_lineno])
        return indent(dedent(own), " " * column)

    def move(first: ast.stmt, last: ast.stmt, *texts: str) -> Edit:
        start, end = starts[first.lineno - 1], starts[last.end_lineno or 0] - 1
        return Edit(Fault.PLACE, first.lineno, start, end, "\n".join(texts))

    for block in ast.walk(ast.parse(source)):
        if not isinstance(block, _BLOCKS | ast.FunctionDef):
            continue
        column = block.body[0].col_offset
        for one, other in pairwise(block.body):
            if one.end_lineno == other.lineno:
                continue
            if not isinstance(other, ast.Return) and not isinstance(one, ast.Expr):
                yield move(one, other, text(other, column), text(one, column))
            if isinstance(one, _BLOCKS) and not one.orelse and not isinstance(other, ast.Return):
                yield move(other, other, text(other, one.body[0].col_offset))
            if isinstance(one, ast.Assign) and isinstance(other, ast.For):  # Set anew each time.
                inner = [text(step, step.col_offset) for step in other.body]
                head = lines[other.lineno - 1 : other.body[0].lineno - 1]
                yield move(one, other, *head, text(one, other.body[0].col_offset), *inner)
        if isinstance(block, _BLOCKS) and len(block.body) > 1 and not block.orelse:
            yield move(block.body[-1], block.body[-1], text(block.body[-1], block.col_offset))
