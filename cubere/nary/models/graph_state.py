"""The graph-state LSTM (Song et al., 2018), with which all four baselines read an example."""

import math

import torch
from torch import Tensor, nn

from cubere.nary.data import ARITY
from cubere.nary.graphs import Joined


class GraphStateLSTM(nn.Module):
    """At each step every node takes in its neighbours' states, so text reaches one arc further."""

    def __init__(
        self,
        *,
        words: int,
        arcs: int,
        word_dimension: int,
        node: int,
        arc: int,
        dimension: int,
        node_dropout: float,
        steps: int,
    ) -> None:
        super().__init__()
        self.steps = steps
        self.words = nn.Embedding(words, word_dimension)
        self.labels = nn.Embedding(arcs, arc)
        nn.init.normal_(self.words.weight, std=1 / math.sqrt(word_dimension))
        nn.init.normal_(self.labels.weight, std=1 / arc)
        self.narrow = nn.Sequential(nn.Linear(word_dimension, node), nn.Tanh(), nn.Dropout(node_dropout))
        # A linear layer over two things is the sum of one over each. So each part is worked out only where it changes.
        self.arc_from_label = nn.Linear(arc, dimension)
        self.arc_from_word = nn.Linear(node, dimension, bias=False)
        self.gates_from_arcs = nn.Linear(2 * dimension, 4 * dimension)
        self.gates_from_states = nn.Linear(2 * dimension, 4 * dimension, bias=False)

    def forward(self, graph: Joined) -> Tensor:
        """Return [examples, 3 × dimension]: the mean last states of each example's three entities, joined."""
        device = self.words.weight.device
        words, labels, sources, targets, mentions, starts = (torch.as_tensor(array, device=device) for array in graph)
        # Node n has row 2n for what comes in, and row 2n + 1 for what goes out.
        rows, count = torch.cat([2 * targets, 2 * sources + 1]), len(words)
        incidence = _ones(rows, torch.arange(len(labels), device=device).repeat(2), (2 * count, len(labels)))
        adjacency = _ones(rows, torch.cat([sources, targets]), (2 * count, count))

        from_words = self.arc_from_word(self.narrow(self.words(words))).index_select(0, sources)
        arcs = (from_words + self.arc_from_label(self.labels.weight).index_select(0, labels)).tanh()
        from_arcs = self.gates_from_arcs(torch.sparse.mm(incidence, arcs).view(count, -1))
        state, cell = _step(from_arcs, 0.0)  # states start at zero, so the first step has none to take in
        for _ in range(self.steps - 1):
            neighbours = torch.sparse.mm(adjacency, state).view(count, -1)
            state, cell = _step(from_arcs + self.gates_from_states(neighbours), cell)
        return nn.functional.embedding_bag(mentions, state, starts, mode="mean").view(len(starts) // ARITY, -1)


def _ones(rows: Tensor, columns: Tensor, shape: tuple[int, int]) -> Tensor:
    """Return a sparse matrix, whose product sums several times faster than adding by index does."""
    ones = torch.ones(len(rows), device=rows.device)
    return torch.sparse_coo_tensor(torch.stack([rows, columns]), ones, shape, check_invariants=False).coalesce()


def _step(gates: Tensor, cell: Tensor | float) -> tuple[Tensor, Tensor]:
    """Return an LSTM's next state and cell."""
    input_gate, output_gate, forget_gate, update = gates.chunk(4, 1)
    cell = forget_gate.sigmoid() * cell + input_gate.sigmoid() * update.tanh()
    return output_gate.sigmoid() * cell.tanh(), cell
