"""Plan the geared ABA: which bodies are eliminated together, and in what order.

Bodies that share a coordinate form a *cluster*, along with any that lie between them in the tree.
The outside bodies on whose accelerations a cluster depends are its *handles*. A link and its rotor
have one handle, the link's parent. A motor mounted further up the arm adds a second, which is
passed inward from cluster to cluster until its own cluster's turn comes.
"""

from dataclasses import dataclass
from graphlib import TopologicalSorter

import numpy as np

from ._sparse import strong_components
from .gearing import Constraint
from .tree import Tree


@dataclass(frozen=True)
class Cluster:
    """Its *stack* is its handles and then its bodies, six rows each."""

    bodies: list[int]
    coordinates: list[int]
    handles: list[int]
    parent_slots: list[int]  # for each body, its parent's place in the stack
    G: np.ndarray  # its block of the constraint matrix
    joints: np.ndarray  # for each body, s Gᵢ: what the coordinates add to its acceleration
    parent: int  # the cluster that takes over its inertia, or -1 for the base
    rows: np.ndarray  # where its handles are in that cluster's stack


def find_clusters(tree: Tree, constraint: Constraint) -> list[Cluster]:
    """The clusters, each after those that hold its handles."""
    groups = _groups(tree, constraint)
    owner = {i: k for k, group in enumerate(groups) for i in group} | {-1: -1}
    needs = [{tree.parent[i] for i in group} for group in groups]
    handles: list[list[int]] = [[] for _ in groups]
    parents = [-1] * len(groups)
    for k in reversed(range(len(groups))):
        handles[k] = sorted(needs[k] - set(groups[k]))
        parents[k] = max(owner[i] for i in handles[k])
        if parents[k] >= 0:
            needs[parents[k]].update(handles[k])

    slots = [{i: n for n, i in enumerate(h + g)} for h, g in zip(handles, groups, strict=True)]
    column = {i: n for n, i in enumerate(constraint.free)}
    clusters = []
    for k, bodies in enumerate(groups):
        coordinates = [column[i] for i in bodies if i in column]
        G = constraint.G.dense(bodies, coordinates)
        places = [slots[parents[k]][i] for i in handles[k]] if parents[k] >= 0 else []
        clusters.append(
            Cluster(
                bodies,
                coordinates,
                handles[k],
                parent_slots=[slots[k][tree.parent[i]] for i in bodies],
                G=G,
                joints=tree.s[bodies][:, :, None] * G[:, None, :],
                parent=parents[k],
                rows=np.array([6 * n + row for n in places for row in range(6)], dtype=int),
            )
        )
    return clusters


def _groups(tree: Tree, constraint: Constraint) -> list[list[int]]:
    """A body waits for its parent and for its gears. Those that wait for each other are a group."""
    hung = [(i, parent) for i, parent in enumerate(tree.parent) if parent >= 0]
    geared = [(i, constraint.free[n]) for i, row in enumerate(constraint.G.rows) for n in row]
    labels = strong_components(len(tree), hung + geared + [(j, i) for i, j in geared])

    groups: dict[int, list[int]] = {}
    waits_for: dict[int, set[int]] = {label: set() for label in labels}
    for i, parent in enumerate(tree.parent):
        groups.setdefault(labels[i], []).append(i)
        if parent >= 0 and labels[parent] != labels[i]:
            waits_for[labels[i]].add(labels[parent])
    return [groups[label] for label in TopologicalSorter(waits_for).static_order()]
