"""What the n-ary models share: they rank tuples for each relation, and learn from facts drawn at random."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from random import Random
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np
import torch
from torch import Tensor

from cubere.catalogue import NARY_MODELS
from cubere.nary.data import Split
from cubere.nary.recipe import RankerRecipe
from cubere.nary.scoring import RankingScores, score
from cubere.nary.sparse import Integers
from cubere.nary.vocabulary import Vectors
from cubere.trainable import Objective, Trainable

_WORD_VECTORS = "words.weight"


class Prepared(Protocol):
    """A split, as the arrays that one model reads."""

    @property
    def split(self) -> Split: ...


PreparedT = TypeVar("PreparedT", bound=Prepared)
RecipeT = TypeVar("RecipeT", bound=RankerRecipe)
Batch = dict[str, Integers]


class Draw(NamedTuple):
    """Numbers of which each step takes `size`."""

    population: Integers
    size: int


class Ranker(Trainable, Generic[PreparedT, RecipeT]):
    """A model that scores tuples. A subclass supplies `untrained`, `prepare`, `draws`, `loss` and `forward`."""

    family = NARY_MODELS
    measure = "MAP"

    def __init__(self, *, relations: list[str], words: list[str], **settings: Any) -> None:
        super().__init__(**settings, relations=relations, words=words)
        self.relations = relations
        self.words = words

    @classmethod
    def best_device(cls, *, training: bool = False) -> torch.device:
        """Return a CUDA device or the CPU, since no other accelerator has all the operations on segments."""
        device = super().best_device(training=training)
        return device if device.type == "cuda" else torch.device("cpu")

    @classmethod
    def training_data(cls, splits: Mapping[str, Split]) -> Split:
        """Return all that the model may learn from."""
        return splits["train"]

    @classmethod
    @abstractmethod
    def untrained(cls, train: Split, recipe: RecipeT, vectors: Vectors) -> Self:
        """Make a model for these relations and words."""

    @abstractmethod
    def prepare(self, split: Split, *, with_labels: bool = False) -> PreparedT:
        """Return a split as this model reads it. Only training may have `with_labels`."""

    @abstractmethod
    def draws(self, train: PreparedT, recipe: RecipeT) -> dict[str, Draw]:
        """Say what a batch holds. An epoch lasts until each has been gone through."""

    @abstractmethod
    def loss(self, train: PreparedT, batch: Batch, recipe: RecipeT, rng: np.random.Generator) -> Tensor: ...

    @abstractmethod
    def forward(self, prepared: PreparedT) -> Tensor:
        """Return the scores [tuples, relations]."""

    def objective(self, examples: Split, recipe: RecipeT) -> "Sampling":
        return Sampling(self, self.prepare(examples, with_labels=True), recipe)

    @torch.no_grad()
    def start_from(self, vectors: Vectors) -> None:
        """Give words their pretrained vectors, and the others random ones of the same spread."""
        numbers = [number for number, word in enumerate(self.words) if word in vectors]
        if not numbers:
            return
        table = torch.as_tensor(np.stack([vectors[self.words[number]] for number in numbers]))
        for name, weights in self.named_parameters():
            if name.endswith(_WORD_VECTORS):
                weights.mul_(table.std() / weights.std())
                weights[numbers] = table.to(weights)

    @torch.no_grad()
    def rank(self, prepared: PreparedT) -> dict[str, list[float]]:
        """Return each relation's score of each tuple."""
        return dict(zip(self.relations, self.eval()(prepared).T.tolist(), strict=True))

    def evaluate(self, gold: PreparedT) -> RankingScores | None:
        return score(list(gold.split.labels.values()), self.rank(gold))

    def tune(self, dev: PreparedT | None) -> float:
        scores = self.evaluate(dev) if dev else None
        return scores["average"] if scores else 0.0


class Sampling(Objective[Batch]):
    """A ranker's loss, on batches that go round each of its shuffled populations as often as an epoch needs."""

    def __init__(self, model: Ranker[PreparedT, RecipeT], train: PreparedT, recipe: RecipeT) -> None:
        self._model, self._train, self._recipe = model, train, recipe
        self._draws = model.draws(train, recipe)
        self.steps_per_epoch = max(math.ceil(len(population) / size) for population, size in self._draws.values())

    def epoch(self, rng: Random) -> list[Batch]:
        random = np.random.default_rng(rng.getrandbits(64))
        drawn = {
            name: np.resize(random.permutation(population), (self.steps_per_epoch, size))
            for name, (population, size) in self._draws.items()
        }
        return [{name: by_step[step] for name, by_step in drawn.items()} for step in range(self.steps_per_epoch)]

    def backward(self, batch: Batch, rng: Random, share: slice) -> Tensor:
        loss = self._model.loss(self._train, batch, self._recipe, np.random.default_rng(rng.getrandbits(64)))
        loss.backward()
        return loss.detach()

    def optimizer(self) -> torch.optim.Adam:
        """Return Adam, with no decay on word vectors: it would soon erase the pretrained one of a rare word."""
        groups = [
            {"params": [parameter], "weight_decay": 0 if name.endswith(_WORD_VECTORS) else self._recipe.decay}
            for name, parameter in self._model.named_parameters()
        ]
        return torch.optim.Adam(groups, self._recipe.rate, fused=True)
