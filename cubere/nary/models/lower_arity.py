"""The lower-arity universal schema model. Entities and pairs have no vectors: they are what is said of them."""

import math
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from cubere.nary.data import ARITY, Split
from cubere.nary.facts import SLOT_PAIRS, Facts, decompose
from cubere.nary.models.ranker import Batch, Draw, Ranker
from cubere.nary.models.schema import POOL, Schema, contrast
from cubere.nary.recipe import LowerArityRecipe
from cubere.nary.sparse import Integers, Matrix, in_chunks
from cubere.nary.vocabulary import Vectors, choose_words

_NARY_WEIGHT = 10
_CPU_GROUP = 64
"""Sequences of like length that a CPU reads together. A GPU reads them all at once, padding and all."""


class BiLstm(nn.Module):
    """Word vectors and one BiLSTM layer, whose two directions are added."""

    def __init__(self, words: int, *, word_dimension: int, dimension: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words, word_dimension)
        self.forwards = nn.LSTM(word_dimension, dimension, batch_first=True)
        self.backwards = nn.LSTM(word_dimension, dimension, batch_first=True)

    def forward(self, words: Integers, lengths: Integers) -> Tensor:
        """Return states [sequences, positions, dimension]. Those beyond a sequence's length mean nothing.

        Each sequence is mirrored within its length for the backward pass, so padding always comes last. That gives
        what a packed sequence would, but with the fused kernels that a CPU has only for padded ones.
        """
        device = self.words.weight.device
        mirror = np.abs(lengths[:, None] - 1 - np.arange(words.shape[1]))
        vectors = self.words(torch.as_tensor(np.stack([words, np.take_along_axis(words, mirror, 1)]), device=device))
        mirrored: Tensor = self.backwards(vectors[1])[0]
        states: Tensor = self.forwards(vectors[0])[0]
        return states + mirrored.take_along_dim(torch.as_tensor(mirror[..., None], device=device), 1)

    def groups(self, lengths: Integers) -> list[Integers]:
        """Return the places of the sequences to read together."""
        size = _CPU_GROUP if self.words.weight.is_cpu else len(lengths)
        return in_chunks(np.argsort(lengths, kind="stable"), size)


class LstmSchema(Schema[Facts]):
    """The schema of a lower arity, whose texts a BiLSTM reads."""

    def __init__(self, known: int, reader: BiLstm, *, dimension: int) -> None:
        super().__init__(known, dimension=dimension)
        self.reader = reader

    def in_order(self, vectors: list[Tensor], places: list[Integers]) -> Tensor:
        """Put together the vectors that were worked out in groups."""
        return torch.cat(vectors)[self.tensor(np.argsort(np.concatenate(places)))]


class Unary(LstmSchema):
    """A textual relation is a paragraph with an entity's positions, whose states are averaged."""

    def matrix(self, facts: Facts) -> Matrix:
        return facts.unary

    def read(self, facts: Facts, textual: Integers) -> Tensor:
        paragraphs = np.unique(facts.text_of[textual])
        vectors, places = [], []
        for group in self.reader.groups(facts.texts.lengths[paragraphs]):
            chosen = np.sort(paragraphs[group])
            states = self.reader(*facts.texts.padded(chosen))
            (members,) = np.nonzero(np.isin(facts.text_of[textual], chosen))
            positions, counts = facts.positions.padded(textual[members])
            positions += np.searchsorted(chosen, facts.text_of[textual[members]])[:, None] * states.shape[1]
            flat = self.tensor(positions[np.arange(positions.shape[1]) < counts[:, None]])
            offsets = self.tensor(counts.cumsum() - counts)
            vectors.append(nn.functional.embedding_bag(flat, states.flatten(0, 1), offsets, mode="mean"))
            places.append(members)
        return self.in_order(vectors, places)


class Binary(LstmSchema):
    """A textual relation is the shortest path between two entities, whose states are max-pooled."""

    def matrix(self, facts: Facts) -> Matrix:
        return facts.binary

    def read(self, facts: Facts, textual: Integers) -> Tensor:
        vectors, places = [], self.reader.groups(facts.paths.lengths[textual])
        for group in places:
            words, lengths = facts.paths.padded(textual[group])
            is_padding = self.tensor(np.arange(words.shape[1]) >= lengths[:, None])
            vectors.append(self.reader(words, lengths).masked_fill(is_padding[..., None], -math.inf).amax(1))
        return self.in_order(vectors, places)


class LowerArity(Ranker[Facts, LowerArityRecipe]):
    """Scores a tuple by a weighted sum over its three entities and six ordered pairs."""

    name = "lower-arity"

    def __init__(
        self, *, relations: list[str], words: list[str], arities: list[str], dimension: int, word_dimension: int
    ) -> None:
        """`arities` has "unary", "binary" or both: a part that no loss trains would only add noise."""
        super().__init__(
            relations=relations, words=words, arities=arities, dimension=dimension, word_dimension=word_dimension
        )
        self.schemas: dict[str, LstmSchema] = {}
        parts = 0
        for arity in arities:
            kind, count = (Unary, ARITY) if arity == "unary" else (Binary, len(SLOT_PAIRS))
            reader = BiLstm(len(words), word_dimension=word_dimension, dimension=dimension)
            self.schemas[arity] = kind(len(relations) * count, reader, dimension=dimension)
            self.add_module(arity, self.schemas[arity])
            parts += count
        self.aggregation = nn.Parameter(torch.zeros(len(relations), parts))

    @classmethod
    def untrained(cls, train: Split, recipe: LowerArityRecipe, vectors: Vectors) -> Self:
        sizes = {"dimension": recipe.dimension, "word_dimension": recipe.word_dimension}
        model = cls(relations=train.relations, words=choose_words(train, vectors), arities=recipe.arities, **sizes)
        model.aggregation.requires_grad_(not recipe.fixed_weights)
        return model

    def prepare(self, split: Split, *, with_labels: bool = False) -> Facts:
        return decompose(split, self.words, self.relations, with_labels=with_labels)

    def forward(self, prepared: Facts) -> Tensor:
        parts = []
        for schema in self.schemas.values():
            rows = schema.tensor(schema.matrix(prepared).of_tuples)
            by_part = schema.row_scores(prepared).unflatten(1, (len(self.relations), -1)).transpose(1, 2)
            parts.append(by_part[rows, torch.arange(rows.shape[1], device=rows.device)])
        return torch.einsum("tpr,rp->tr", torch.cat(parts, 1), self.aggregation.softmax(1))

    def draws(self, train: Facts, recipe: LowerArityRecipe) -> dict[str, Draw]:
        """Return the same draws whichever losses are on, so that an ablation compares equal numbers of updates."""
        half = math.ceil(recipe.batch_size / 2)
        return {
            "unary": Draw(np.arange(len(train.unary.rows)), half),
            "binary": Draw(np.arange(len(train.binary.rows)), recipe.batch_size),
            "tuples": Draw(np.flatnonzero(train.labels >= 0), half),
        }

    def loss(self, train: Facts, batch: Batch, recipe: LowerArityRecipe, rng: np.random.Generator) -> Tensor:
        """Return U + B + 10 N. The columns that they want are gathered first, so that each text is read once."""
        losses, parts = [], []
        relations = train.labels[batch["tuples"]]
        tuples = np.stack([batch["tuples"], _tuples_without(relations, train.labels, rng)])
        for arity, schema in self.schemas.items():
            matrix, wanted = schema.matrix(train), []
            is_contrasted = arity[0].upper() in recipe.losses
            if is_contrasted:
                rows, columns = matrix.rows[batch[arity]], matrix.columns[batch[arity]]
                pool = rng.integers(matrix.height, size=POOL * recipe.negatives)
                wanted += [columns, matrix.sample(rows, columns, rng), matrix.sample(pool, None, rng)]
            if "N" in recipe.losses:
                queries = relations[:, None] * matrix.of_tuples.shape[1] + np.arange(matrix.of_tuples.shape[1])
                wanted += [queries, matrix.sample(matrix.of_tuples[tuples], queries, rng)]
            vectors = schema.vectors(train, wanted)
            if is_contrasted:
                query, observed, pooled = vectors[:3]
                own = schema.attended_score(query, observed, dropout=recipe.dropout)
                candidates = schema.attended_score(query[:, None], pooled[None], dropout=recipe.dropout)
                losses.append(contrast(own, candidates, matrix.has(pool, columns[:, None]), recipe.negatives))
            if "N" in recipe.losses:
                tuple_queries, tuple_observed = vectors[-2:]
                parts.append(schema.attended_score(tuple_queries, tuple_observed, dropout=recipe.dropout))
        if parts:
            weights = self.aggregation.softmax(1)[schema.tensor(relations)]
            positive, negative = (torch.cat(parts, -1) * weights).sum(-1)
            losses.append(_NARY_WEIGHT * (1 - positive + negative).relu().mean())
        return torch.stack(losses).sum()


def _tuples_without(relations: Integers, labels: Integers, rng: np.random.Generator) -> Integers:
    """Draw for each relation a tuple that does not have it."""
    drawn = rng.integers(len(labels), size=len(relations))
    clashes = labels[drawn] == relations
    while clashes.any():
        drawn[clashes] = rng.integers(len(labels), size=clashes.sum())
        clashes = labels[drawn] == relations
    return drawn
