"""A sparse matrix and a graph's cycles, by NumPy alone: a browser has no SciPy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Sparse:
    """A matrix `width` columns wide. Each of its `rows` maps a column to an entry that is not zero.

    >>> G = Sparse([{0: 1.0}, {0: 50.0, 1: -2.0}], width=2)
    >>> G @ np.array([1.0, 1.0]), G.T @ np.array([1.0, 1.0])
    (array([ 1., 48.]), array([51., -2.]))
    """

    rows: Sequence[Mapping[int, float]]
    width: int

    @cached_property
    def T(self) -> "Sparse":
        columns: list[dict[int, float]] = [{} for _ in range(self.width)]
        for i, row in enumerate(self.rows):
            for j, entry in row.items():
                columns[j][i] = entry
        return Sparse(columns, len(self.rows))

    def __matmul__(self, other: np.ndarray) -> np.ndarray:
        """The product with a vector or a dense matrix."""
        i, j, entries = self._entries
        product = np.zeros((len(self.rows), *other.shape[1:]))
        np.add.at(product, i, (entries * other[j].T).T)
        return product

    def squared(self) -> "Sparse":
        """The matrix of the entries' squares."""
        return Sparse([{j: g * g for j, g in row.items()} for row in self.rows], self.width)

    def dense(self, rows: Sequence[int], columns: Sequence[int]) -> np.ndarray:
        """The block in those rows and columns, which must hold all the entries of those rows."""
        place = {j: n for n, j in enumerate(columns)}
        block = np.zeros((len(rows), len(columns)))
        for n, i in enumerate(rows):
            for j, entry in self.rows[i].items():
                block[n, place[j]] = entry
        return block

    @cached_property
    def _entries(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        i = np.array([i for i, row in enumerate(self.rows) for _ in row], dtype=np.intp)
        j = np.array([j for row in self.rows for j in row], dtype=np.intp)
        return i, j, np.array([g for row in self.rows for g in row.values()], dtype=float)


def strong_components(count: int, edges: Sequence[tuple[int, int]]) -> list[int]:
    """A label for each of `count` nodes, shared by those that reach each other. Kosaraju's method.

    >>> strong_components(3, [(0, 1), (1, 0), (2, 1)])
    [0, 0, 2]
    """
    forward: list[list[int]] = [[] for _ in range(count)]
    backward: list[list[int]] = [[] for _ in range(count)]
    for start, end in edges:
        forward[start].append(end)
        backward[end].append(start)
    seen: set[int] = set()
    finished = [node for root in range(count) for node in _finishing(root, forward, seen)]
    seen = set()
    labels = {node: root for root in finished[::-1] for node in _finishing(root, backward, seen)}
    return [labels[node] for node in range(count)]


def _finishing(root: int, leads_to: Sequence[Sequence[int]], seen: set[int]) -> Iterator[int]:
    """The unseen nodes that `root` reaches, as a depth-first search leaves them. No recursion."""
    path = [] if root in seen else [(root, iter(leads_to[root]))]
    seen.add(root)
    while path:
        onward = next((node for node in path[-1][1] if node not in seen), None)
        if onward is None:
            yield path.pop()[0]
        else:
            seen.add(onward)
            path.append((onward, iter(leads_to[onward])))
