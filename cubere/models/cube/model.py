"""CubeRE, the cube-filling model of Chia et al. (2022). Equation numbers are the paper's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from cubere.extractor import Extractor, Found
from cubere.models.cube.decoding import ENTITY, FIRST_QUALIFIER, FIRST_RELATION, NULL, PrunedScores, decode, outer
from cubere.network.batches import PADDING, Arrays, Batch, SentenceGroup, Window, pick, table_cost
from cubere.network.encoder import WordEncoder
from cubere.recipe import Recipe

_PAIR_WIDTH = 150
_EPSILON = 1e-12


class PairLayer(nn.Module):
    """Equation 2. A linear map of two joined vectors is a sum of two maps, so each word is projected only once."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.linear = _linear(2 * width, _PAIR_WIDTH)
        self.finish = nn.Sequential(nn.GELU(), nn.LayerNorm(_PAIR_WIDTH, eps=_EPSILON), nn.Dropout(dropout))

    def forward(self, words: Tensor, pairs: Tensor | None = None) -> Tensor:
        """Represent every pair of words, (rows, n, width) to (rows, n, n, 150), or only some, as (pairs, 150).

        `pairs` is (2, pairs): the places of their heads and of their tails in the flattened rows.
        """
        heads, tails = self._project(words)
        if pairs is None:
            sums = heads[:, :, None] + tails[:, None, :]
        else:  # in float32, since a word's gradient is a long sum that bfloat16 would round at every term
            head_places, tail_places = pairs
            sums = heads.flatten(0, 1).float().index_select(0, head_places)
            sums = sums + tails.flatten(0, 1).float().index_select(0, tail_places)
        represented: Tensor = self.finish(sums)
        return represented

    def diagonal(self, words: Tensor) -> Tensor:
        """Represent only each word's pair with itself: (rows, n, width) to (rows, n, 150)."""
        pairs: Tensor = self.finish(torch.add(*self._project(words)))
        return pairs

    def _project(self, words: Tensor) -> tuple[Tensor, Tensor]:
        for_heads, for_tails = self.linear.weight.chunk(2, dim=1)
        return functional.linear(words, for_heads, self.linear.bias), functional.linear(words, for_tails)


class CubeRE(Extractor):
    """Fills a table of entities and relations, then a cube of qualifiers over the likeliest entity words."""

    name = "cubere"

    def __init__(
        self, encoder: WordEncoder, *, relations: list[str], qualifiers: list[str], dropout: float, pruning: int = 20
    ) -> None:
        super().__init__(encoder, relations=relations, qualifiers=qualifiers, dropout=dropout, pruning=pruning)
        self.kept_words = pruning
        self.table_pairs = PairLayer(encoder.width, dropout)
        self.table_head = table_head(len(relations))
        self.cube_pairs = PairLayer(encoder.width, dropout)
        self.bilinear = nn.Parameter(torch.zeros(FIRST_QUALIFIER + len(qualifiers), _PAIR_WIDTH, encoder.width))
        self.logit_dropout = nn.Dropout(dropout / 2)

    def row_names(self) -> dict[str, Sequence[object]]:
        """Name the classes of the table and of the cube."""
        cube = [*range(FIRST_QUALIFIER), *self.qualifiers]
        return table_rows("table_head", self.relations) | {"bilinear": cube}

    @classmethod
    def adapt(cls, recipe: Recipe) -> Recipe:
        """Keep the paper's random batches. The loss is a mean over cells, which sorting by length would reweigh."""
        return replace(recipe, pooled_batches=1)

    def cost(self, window: Window, length: int) -> int:
        """Count the table, which grows with the square of the length."""
        return table_cost(length)

    def targets(self, group: SentenceGroup, batch: Sequence[Window]) -> Arrays:
        """Fill the gold table. The cube stays a list of boxes until pruning has chosen its words."""
        boxes = np.zeros((group.rows, group.facts, 3, 2), np.int64)
        box_labels = np.full((group.rows, 1 + group.facts), NULL, np.int64)
        for row, window in enumerate(group.windows):
            for number, fact in enumerate(window.facts):
                boxes[row, number] = fact.spans
                box_labels[row, 1 + number] = FIRST_QUALIFIER + self.qualifiers.index(fact.qualifier)
        cells = np.array([(window.words**2, min(window.words, self.kept_words) ** 3) for window in batch]).sum(0)
        return table_targets(group, self.relations) | {"boxes": boxes, "box_labels": box_labels, "cells": cells}

    def loss(self, batch: Batch) -> Tensor:
        """Equations 6 to 8, each averaged over the cells of the whole batch."""
        words = self.encoder(batch)
        table = self.table_head(self.table_pairs(words, batch.get("pairs")))
        if "pairs" in batch:
            entity_scores = table[batch["diagonal"], ENTITY]
        else:
            entity_scores = table[..., ENTITY].diagonal(dim1=1, dim2=2)
        positions, real = self.prune(entity_scores, batch["lengths"])
        cube = self._cube(pick(words, positions))
        table_loss = self._summed_loss(table, batch["table"].long())
        cube_loss = self._summed_loss(cube, gold_cube(batch, positions, real))
        return table_loss / batch["cells"][0] + cube_loss / batch["cells"][1]

    def find(self, group: SentenceGroup, scores: PrunedScores, threshold: float) -> list[Found]:
        """Decode the scores."""
        return decode(scores, self.relations, self.qualifiers, threshold)

    def forward(self, batch: Batch) -> PrunedScores:
        """Score only the cells that decoding reads: the table's diagonal, then all among the kept words."""
        words = self.encoder(batch)
        positions, real = self.prune(self.table_head(self.table_pairs.diagonal(words))[..., ENTITY], batch["lengths"])
        kept = pick(words, positions)
        return PrunedScores(positions, real, self.table_head(self.table_pairs(kept)), self._cube(kept))

    def prune(self, entity_scores: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Equation 4: return the places of the best words in order, and which are real. Padding never evicts one."""
        width = entity_scores.shape[1]
        padding = torch.arange(width, device=lengths.device) >= lengths[:, None]
        best = entity_scores.detach().masked_fill(padding, -torch.inf).topk(min(self.kept_words, width)).indices
        positions = best.sort().values
        return positions, positions < lengths[:, None]

    def _cube(self, kept: Tensor) -> Tensor:
        """Equation 5 as g·(U·h): U meets the m values rather than the m² pairs, which takes a fifteenth of the work."""
        rows, m, _ = kept.shape
        values = functional.linear(kept, self.bilinear.flatten(0, 1)).view(rows, -1, _PAIR_WIDTH)
        cube: Tensor = self.cube_pairs(kept).flatten(1, 2) @ values.mT
        return cube.view(rows, m, m, m, -1)

    def _summed_loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        logits = self.logit_dropout(logits).flatten(0, -2).float()
        return functional.cross_entropy(logits, labels.flatten(), ignore_index=PADDING, reduction="none").sum()


def table_head(relations: int) -> nn.Module:
    """Return equation 3, from pairs to the table's logits, which the authors normalise."""
    classes = FIRST_RELATION + relations
    return nn.Sequential(_linear(_PAIR_WIDTH, classes), nn.LayerNorm(classes, eps=_EPSILON))


def table_rows(head: str, relations: list[str]) -> dict[str, Sequence[object]]:
    """Name the rows of both layers of a `table_head`."""
    return dict.fromkeys([f"{head}.0", f"{head}.1"], (*range(FIRST_RELATION), *relations))


def gold_table(group: SentenceGroup, relations: list[str]) -> NDArray[np.int16]:
    """Label the table, (rows, n, n), giving each cell the last relation that covers it."""
    table = np.full((group.rows, group.words, group.words), PADDING, np.int16)
    for row, window in enumerate(group.windows):
        table[row, : window.words, : window.words] = NULL
        for start, end in (span for fact in window.facts for span in fact.spans):
            table[row, start:end, start:end] = ENTITY
        for fact in window.facts:
            table[row, slice(*fact.head), slice(*fact.tail)] = FIRST_RELATION + relations.index(fact.relation)
    return table


def table_targets(group: SentenceGroup, relations: list[str]) -> Arrays:
    """Return the gold table. A packed group's lists its real cells, with their words and the diagonal's places."""
    table = gold_table(group, relations)
    if not group.packing:
        return {"table": table}
    rows, heads, tails = (table != PADDING).nonzero()
    diagonal = np.zeros((group.rows, group.words), np.int64)
    own = np.flatnonzero(heads == tails)
    diagonal[rows[own], heads[own]] = own
    pairs = rows * group.words + np.stack([heads, tails])
    unused = 0, group.packing.pairs - len(rows)  # of a fixed shape
    labels = np.pad(table[rows, heads, tails], unused, constant_values=PADDING)
    return {"pairs": np.pad(pairs, [(0, 0), unused]), "table": labels, "diagonal": diagonal}


def gold_cube(batch: Batch, positions: Tensor, real: Tensor) -> Tensor:
    """Label the pruned cube, (rows, m, m, m), giving each cell the label of the last box that covers it."""
    starts, ends = batch["boxes"][..., None].unbind(-2)
    inside = (starts <= positions[:, None, None]) & (positions[:, None, None] < ends)
    covered = outer(*inside.unbind(2)).flatten(2)
    numbers = torch.arange(1, covered.shape[1] + 1, device=covered.device, dtype=torch.int16)
    labels = batch["box_labels"].gather(1, (covered * numbers[:, None]).amax(1).long())
    real_cells = outer(real, real, real)
    return labels.view_as(real_cells).masked_fill(~real_cells, PADDING)


def _linear(inputs: int, outputs: int) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=0.02)
    nn.init.zeros_(layer.bias)
    return layer
