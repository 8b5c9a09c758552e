"""What the sentence models learn from, in the shapes that suit each device."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from math import ceil
from random import Random
from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn

from cubere.data import Sentence
from cubere.network.batches import (
    CPU_PIECES_AT_ONCE,
    Batch,
    SentenceGroup,
    Window,
    groups,
    packed_whole,
    round_up,
    sizes_of,
    to_device,
)
from cubere.network.encoder import WordEncoder
from cubere.network.graphs import Graphed
from cubere.network.muon import MuonAdamW
from cubere.network.packing import FixedPackings
from cubere.network.precision import mixed_precision
from cubere.recipe import Recipe
from cubere.swapping import Swapper
from cubere.trainable import Objective

if TYPE_CHECKING:
    from cubere.extractor import Extractor

_GPU_PIECES_AT_ONCE = 4096
"""Enough for nearly every batch of 32 to run as one group."""

_PADDED_CPU_PIECES_AT_ONCE = 320
"""For a random batch that cannot be packed. A CPU multiplies at full speed from here on, and more only adds padding."""


class Windows(Objective[Sequence[Window]]):
    """A batch runs as groups of windows, each of which adds its share of the loss."""

    def __init__(self, model: "Extractor", windows: Sequence[Window], recipe: Recipe) -> None:
        self._model, self._windows, self._recipe = model, windows, recipe
        self.steps_per_epoch = ceil(len(windows) / recipe.batch_size)
        self._swapper = Swapper(map(_sentence, windows if recipe.swapping else ()))
        self._on_gpu = model.device.type == "cuda"
        self._graphed = self._on_gpu and model.fixed_shapes and model.encoder.is_bert_like
        # A CPU would spend a seventh of each step on zeroing a gradient for the whole vocabulary.
        for encoder in model.encoders:
            encoder.network.get_input_embeddings().sparse = model.device.type == "cpu"
        self._loss = torch.zeros((), device=model.device)
        accumulate = partial(_accumulate, model, self._loss)  # a method would keep the graphs alive in a cycle
        self._backward = Graphed(accumulate) if self._graphed else accumulate

    def epoch(self, rng: Random) -> list[list[Window]]:
        """Shuffle the windows, sort each pool of them by length, and shuffle the batches that this makes."""
        size = self._recipe.batch_size
        windows, pool = rng.sample(self._windows, len(self._windows)), size * self._recipe.pooled_batches
        for start in range(0, len(windows), pool):
            part = slice(start, start + pool)
            windows[part] = sorted(windows[part], key=lambda window: self._model.cost(window, len(window.pieces)))
        batches = [windows[start : start + size] for start in range(0, len(windows), size)]
        return rng.sample(batches, len(batches))

    def backward(self, batch: Sequence[Window], rng: Random, share: slice) -> Tensor:
        model = self._model
        if self._recipe.swapping:
            swapped = [self._swapper.swapped(_sentence(window), self._recipe.swapping, rng) for window in batch]
            batch = model.encoder.windows(swapped)
        if self._recipe.masking:
            batch = [model.encoder.masked(window, self._recipe.masking, rng) for window in batch]
        self._loss.zero_()
        for group in self._groups(batch[share]):
            self._backward(to_device(model.inputs(group) | model.targets(group, batch), self._loss.device))
        return self._loss.clone()

    def optimizer(self) -> torch.optim.AdamW:
        return make_optimizer(self._model, self._recipe)

    def rehearsals(self) -> Iterator[list[Window]]:
        """Record the longest first: a graph can reuse the memory of a larger one, but adds to that of a smaller."""
        by_length = {round_up(len(window.pieces)): window for window in self._windows if self._graphed}
        for length in sorted(by_length, reverse=True):
            yield [by_length[length]] * min(self._recipe.batch_size, len(self._windows))

    def _groups(self, windows: Sequence[Window]) -> Iterable[SentenceGroup]:
        """Cut a batch into groups: as large as a GPU's memory should bear, and small on a CPU."""
        cut = partial(groups, windows, cost=self._model.cost)
        if self._graphed and windows:
            packed = packed_whole(windows, self._packings, budget=_GPU_PIECES_AT_ONCE)
            return [packed] if packed else cut(budget=_GPU_PIECES_AT_ONCE, fixed_shapes=True)
        if self._on_gpu:  # without graphs it waits for the host, which packing would only add to
            return cut(budget=_GPU_PIECES_AT_ONCE)
        if self._model.encoder.is_bert_like:
            return (group.packed() for group in cut(budget=CPU_PIECES_AT_ONCE))
        return cut(budget=CPU_PIECES_AT_ONCE if self._recipe.pooled_batches > 1 else _PADDED_CPU_PIECES_AT_ONCE)

    @cached_property
    def _packings(self) -> FixedPackings:
        return FixedPackings(*sizes_of(self._windows))


def make_optimizer(model: "Extractor", recipe: Recipe) -> torch.optim.AdamW:
    """Return the authors' AdamW, whose rate falls with each encoder layer down from the top."""
    by_rate: defaultdict[float, list[nn.Parameter]] = defaultdict(list)
    for name, parameter in model.named_parameters():
        if parameter is model.encoder.network.get_input_embeddings().weight:
            by_rate[recipe.encoder_rate * recipe.vocabulary_factor].append(parameter)
        elif isinstance(getattr(model, name.partition(".")[0]), WordEncoder):
            by_rate[recipe.encoder_rate * recipe.layer_decay ** model.encoder.layers_above(name)].append(parameter)
        else:
            by_rate[recipe.head_rate].append(parameter)
    rates = [{"params": parameters, "lr": rate} for rate, parameters in by_rate.items()]
    return MuonAdamW(rates, model.muon_matrices(), betas=(0.9, recipe.beta2), eps=1e-12, weight_decay=1e-5, fused=True)


def _sentence(window: Window) -> Sentence:
    return Sentence(window.tokens, window.facts)


def _accumulate(model: "Extractor", total: Tensor, batch: Batch) -> None:
    with mixed_precision(model.device, model.precision):
        loss = model.loss(batch)
    loss.backward()
    total.add_(loss.detach())
