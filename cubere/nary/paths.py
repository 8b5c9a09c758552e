"""Shortest paths in a document graph (the supplement's section B.1). Needs no torch."""

import heapq
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cubere.nary.data import TokenNode

WORD_ADJACENCY_COST = 10


class _Arrival(NamedTuple):
    """How a token was reached: at what cost, from which token, and by an arc of which label."""

    cost: int
    before: int
    label: str


class ShortestPaths:
    """Dijkstra's search from all of one entity's tokens at once."""

    def __init__(self, nodes: Sequence[TokenNode], sources: Iterable[int]) -> None:
        self._nodes = nodes
        self._reached: dict[int, _Arrival] = {}
        frontier = [(0, source, -1, "") for source in sorted(sources)]
        while frontier:
            cost, index, before, label = heapq.heappop(frontier)
            if index in self._reached:
                continue
            self._reached[index] = _Arrival(cost, before, label)
            for arc in nodes[index].arcs:
                if arc.to_index >= 0 and arc.to_index not in self._reached:
                    step = WORD_ADJACENCY_COST if arc.label.startswith("adjtok") else 1
                    heapq.heappush(frontier, (cost + step, arc.to_index, index, arc.label))

    def to(self, targets: Iterable[int]) -> list[str]:
        """Return the arcs' labels on the way to the nearest target, and the lemmas between, if there is a way."""
        reached = [(self._reached[target].cost, target) for target in targets if target in self._reached]
        if not reached:
            return []
        backwards = []
        _, index = min(reached)
        while self._reached[index].cost:
            _, index, label = self._reached[index]
            backwards += [label, self._nodes[index].lemma.lower()]
        return list(reversed(backwards[:-1]))  # without the source's own lemma
