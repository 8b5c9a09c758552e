"""The four baselines. Each reads an example's whole document graph, where the lower-arity model reads its parts."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor, nn

from cubere.errors import CubeREError
from cubere.nary.data import ARITY, NO_RELATION, Ids, Split
from cubere.nary.graphs import Graphs, whole_graphs
from cubere.nary.models.graph_state import GraphStateLSTM
from cubere.nary.models.ranker import Batch, Draw, Ranker
from cubere.nary.models.schema import POOL, Schema, contrast
from cubere.nary.recipe import GraphRecipe
from cubere.nary.sparse import Integers, Matrix
from cubere.nary.vocabulary import Vectors, choose_arcs, choose_lemmas


class Examples(Schema[Graphs]):
    """A textual relation is a whole example."""

    texts_at_once = 64

    def __init__(self, known: int, *, dimension: int, **encoder: Any) -> None:
        super().__init__(known, dimension=ARITY * dimension)
        self.encoder = GraphStateLSTM(dimension=dimension, **encoder)
        self.temperature = 1.0

    def matrix(self, facts: Graphs) -> Matrix:
        return facts.matrix

    def read(self, facts: Graphs, textual: Integers) -> Tensor:
        vectors: Tensor = self.encoder(facts.joined(textual))
        return vectors


class Baseline(Ranker[Graphs, GraphRecipe]):
    """A batch is some of the observed facts: a tuple with one of its examples, or with its relation."""

    def __init__(
        self, *, relations: list[str], words: list[str], arcs: list[str], encoder: dict[str, Any], **settings: Any
    ) -> None:
        super().__init__(relations=relations, words=words, arcs=arcs, encoder=encoder, **settings)
        self.arcs = arcs
        self.schema = Examples(len(relations), words=len(words), arcs=len(arcs), **encoder)

    @classmethod
    def untrained(cls, train: Split, recipe: GraphRecipe, vectors: Vectors, **settings: Any) -> Self:
        names = ("word_dimension", "arc", "dimension", "node_dropout", "steps")
        encoder = {name: getattr(recipe, name) for name in names} | {"node": min(recipe.node, recipe.dimension)}
        words, arcs = choose_lemmas(train), choose_arcs(train)
        return cls(relations=train.relations, words=words, arcs=arcs, encoder=encoder, **settings)

    def prepare(self, split: Split, *, with_labels: bool = False) -> Graphs:
        names = {"words": self.words, "arcs": self.arcs, "relations": self.relations}
        return whole_graphs(split, **names, with_labels=with_labels, of_tuples=list(map(self._parts, split.labels)))

    def draws(self, train: Graphs, recipe: GraphRecipe) -> dict[str, Draw]:
        return {"facts": Draw(np.arange(len(train.matrix.rows)), recipe.batch_size)}

    def _parts(self, ids: Ids) -> list[int]:
        """Return the numbers of the vectors that a tuple has of its own."""
        return []


class GraphState(Baseline):
    """Song et al. (2018): a linear layer classes each example. The relations' vectors are its weights."""

    name = "graph-state"

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.no_relation = nn.Parameter(torch.zeros_like(self.schema.known[:1]))
        self.bias = nn.Parameter(torch.zeros(1 + len(self.relations)))

    def draws(self, train: Graphs, recipe: GraphRecipe) -> dict[str, Draw]:
        return {"facts": Draw(np.flatnonzero(train.matrix.columns >= len(self.relations)), recipe.batch_size)}

    def loss(self, train: Graphs, batch: Batch, recipe: GraphRecipe, rng: np.random.Generator) -> Tensor:
        examples = self.schema.read(train, train.matrix.columns[batch["facts"]] - len(self.relations))
        logits = nn.functional.linear(examples, torch.cat([self.no_relation, self.schema.known]), self.bias)
        classes = 1 + train.labels[train.matrix.rows[batch["facts"]]]
        return nn.functional.cross_entropy(logits, self.schema.tensor(classes))

    def forward(self, prepared: Graphs) -> Tensor:
        """Return for each tuple the highest logit among its examples."""
        lengths = self.schema.tensor(np.bincount(prepared.matrix.rows))
        return torch.segment_reduce(self.schema.products(prepared), "max", lengths=lengths) + self.bias[1:]


class RowlessF(Baseline):
    """Verga et al. (2017): a tuple is the attention-weighted mean of the relations that were observed with it."""

    name = "rowless-f"

    def loss(self, train: Graphs, batch: Batch, recipe: GraphRecipe, rng: np.random.Generator) -> Tensor:
        """Return the loss against negative relations. The batch shares their pool, since each is a graph to read."""
        matrix = train.matrix
        rows, columns = matrix.rows[batch["facts"]], matrix.columns[batch["facts"]]
        pool = rng.integers(matrix.width, size=POOL * recipe.negatives)
        query, others, observed = self.schema.vectors(train, [columns, pool, matrix.sample(rows, columns, rng)])
        own = self.schema.attended_score(query, observed, dropout=recipe.dropout)
        candidates = self.schema.attended_score(others[None], observed[:, None], dropout=recipe.dropout)
        return contrast(own, candidates, matrix.has(rows[:, None], pool), recipe.negatives)

    def forward(self, prepared: Graphs) -> Tensor:
        return self.schema.row_scores(prepared)


class Factorised(Baseline):
    """Toutanova et al. (2015): a tuple has a learned vector, which is dotted with a relation's."""

    parts: ClassVar[int]

    def __init__(self, *, keys: list[str], unit_length: bool, **settings: Any) -> None:
        super().__init__(keys=keys, unit_length=unit_length, **settings)
        self._numbers = {key: number for number, key in enumerate(keys)}
        self._unit_length = unit_length
        width = self.schema.known.shape[1] // self.parts
        self.table = nn.Parameter(torch.randn(len(keys), width) / math.sqrt(width))

    @staticmethod
    @abstractmethod
    def keys(ids: Ids) -> Ids:
        """Name the vectors that, joined, are a tuple's."""

    @classmethod
    def training_data(cls, splits: Mapping[str, Split]) -> Split:
        """Return train with the unlabelled text of dev and test, since only what it trained on has a vector."""
        whole = Split([], [], {})
        for split in splits.values():
            offset = len(whole.paragraphs)
            whole.examples.extend(example._replace(paragraph=offset + example.paragraph) for example in split.examples)
            whole.paragraphs.extend(split.paragraphs)
            whole.labels.update(dict.fromkeys(split.labels, NO_RELATION))
        whole.labels.update(splits["train"].labels)
        return whole

    @classmethod
    def untrained(cls, train: Split, recipe: GraphRecipe, vectors: Vectors, **settings: Any) -> Self:
        keys = sorted({key for ids in train.labels for key in cls.keys(ids)})
        return super().untrained(train, recipe, vectors, keys=keys, unit_length=recipe.unit_length)

    def loss(self, train: Graphs, batch: Batch, recipe: GraphRecipe, rng: np.random.Generator) -> Tensor:
        matrix = train.matrix
        rows, columns = matrix.rows[batch["facts"]], matrix.columns[batch["facts"]]
        pool = rng.integers(matrix.height, size=(len(rows), POOL * recipe.negatives))
        tuples = nn.functional.dropout(self._vectors(matrix.of_tuples[np.column_stack([rows, pool])]), recipe.dropout)
        scores = torch.einsum("ftd,fd->ft", tuples, *self.schema.vectors(train, [columns]))
        return contrast(scores[:, 0], scores[:, 1:], matrix.has(pool, columns[:, None]), recipe.negatives)

    def forward(self, prepared: Graphs) -> Tensor:
        return self._vectors(prepared.matrix.of_tuples) @ self.schema.known.T

    def _vectors(self, parts: Integers) -> Tensor:
        vectors = nn.functional.embedding(self.schema.tensor(parts), self.table)
        return (nn.functional.normalize(vectors, dim=-1) if self._unit_length else vectors).flatten(-2)

    def _parts(self, ids: Ids) -> list[int]:
        unknown = [key for key in self.keys(ids) if key not in self._numbers]
        if unknown:
            raise CubeREError(
                f"{self.name} scores only what it met in training, and has no vector for {unknown[0]}. "
                "Train it with this file as the test split, or use another model"
            )
        return [self._numbers[key] for key in self.keys(ids)]


class ModelF(Factorised):
    """Each tuple has a vector of its own."""

    name = "model-f"
    parts = 1

    @staticmethod
    def keys(ids: Ids) -> Ids:
        return (" | ".join(ids),)


class ModelE(Factorised):
    """A tuple's vector is those of its three entities."""

    name = "model-e"
    parts = ARITY

    @staticmethod
    def keys(ids: Ids) -> Ids:
        return ids
