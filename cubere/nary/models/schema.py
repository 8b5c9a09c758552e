"""Universal schemas: known and textual relations share one space, and a row is what was observed with it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from cubere.nary.sparse import Integers, Matrix, in_chunks

FactsT = TypeVar("FactsT")

POOL = 3
"""This many times K candidates are drawn, of which a fact takes the first K that were not observed with it."""


class Schema(nn.Module, ABC, Generic[FactsT]):
    """The relations of one arity: a learned vector for each known one, and a reader for the textual ones."""

    texts_at_once = 2048

    def __init__(self, known: int, *, dimension: int) -> None:
        super().__init__()
        self.known = nn.Parameter(torch.randn(known, dimension) / math.sqrt(dimension))
        self.temperature = math.sqrt(dimension)

    @abstractmethod
    def matrix(self, facts: FactsT) -> Matrix: ...

    @abstractmethod
    def read(self, facts: FactsT, textual: Integers) -> Tensor:
        """Return the vectors [relations, dimension] of textual relations, which are numbered from 0."""

    def vectors(self, facts: FactsT, columns: Sequence[Integers]) -> list[Tensor]:
        """Return the vectors of several arrays of columns, reading each distinct text once."""
        known = len(self.known)
        always = np.arange(known + 1)  # with one text, so that there is something to read
        distinct = np.unique(np.concatenate([always, *(array.ravel() for array in columns)]))
        table = torch.cat([self.known, self.read(facts, distinct[known:] - known)])
        return [nn.functional.embedding(self.tensor(np.searchsorted(distinct, array)), table) for array in columns]

    def attended_score(self, queries: Tensor, observed: Tensor, *, dropout: float) -> Tensor:
        """Dot each query [..., dimension] with its attention-weighted mean of observed [..., 2, dimension]."""
        weights = ((observed * queries[..., None, :]).sum(-1) / self.temperature).softmax(-1)
        return (nn.functional.dropout((weights[..., None] * observed).sum(-2), dropout) * queries).sum(-1)

    def products(self, facts: FactsT) -> Tensor:
        """Return [facts, known relations] for a matrix of textual facts alone."""
        matrix, known = self.matrix(facts), len(self.known)
        chunks = in_chunks(np.arange(matrix.width - known), self.texts_at_once)
        products = torch.cat([self.read(facts, chunk) @ self.known.T for chunk in chunks])
        return products[self.tensor(matrix.columns - known)]

    def row_scores(self, facts: FactsT) -> Tensor:
        """Return [rows, known relations], from all of each row's textual relations.

        A weighted mean's dot product is the weighted mean of dot products, so only those are kept.
        """
        products, rows = self.products(facts), self.tensor(self.matrix(facts).rows)
        lengths = torch.bincount(rows)
        logits = products / self.temperature
        weights = (logits - torch.segment_reduce(logits, "max", lengths=lengths)[rows]).exp()
        total = torch.segment_reduce(weights * products, "sum", lengths=lengths)
        weight = torch.segment_reduce(weights, "sum", lengths=lengths)
        return total / weight

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.known.device)


def contrast(own: Tensor, candidates: Tensor, is_observed: NDArray[np.bool_], negatives: int) -> Tensor:
    """Return the cross-entropy of facts' scores [facts] against the first K unobserved candidates [facts, pool]."""
    is_unused = torch.as_tensor(is_observed | ((~is_observed).cumsum(1) > negatives), device=own.device)
    logits = torch.cat([own[:, None], candidates.masked_fill(is_unused, -math.inf)], 1)
    return -logits.log_softmax(1)[:, 0].mean()
