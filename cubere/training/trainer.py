"""Optimisation of any model, a step at a time, on one device or several."""

import re
import sys
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import Any

import psutil
import torch
from accelerate import Accelerator
from torch import Tensor, nn

from cubere.network.checkpoints import load_state, save_state
from cubere.recipe import Schedule
from cubere.trainable import Trainable


@dataclass
class Notes:
    """What a resumed run must remember besides its weights and its step."""

    best_score: float = 0.0
    best_epoch: int = 0
    seconds: float = 0.0
    peak_bytes: int = 0


class Trainer:
    """Takes a model through a recipe. A step depends only on the seed and its number, so a run can resume at any."""

    def __init__(
        self, model: Trainable, examples: Any, recipe: Schedule, *, seed: int, accelerator: Accelerator
    ) -> None:
        self.kept = (deepcopy(model).requires_grad_(False) if recipe.averaging else model).to(accelerator.device)
        """The model to score and save: the one in training, or the average of its recent weights."""
        self.model = model.to(accelerator.device).train()
        self.recipe = recipe
        self.accelerator = accelerator
        self.objective = model.objective(examples, recipe)
        self.steps_per_epoch = self.objective.steps_per_epoch
        self.steps = recipe.epochs * self.steps_per_epoch
        self.step = 0
        self.notes = Notes()
        self._seed = seed
        self._weights: list[Tensor] = list(self.model.parameters())
        self._averages: list[Tensor] = list(self.kept.parameters())
        self._gradients = _flat_gradients(model)
        self._optimizer = self.objective.optimizer()
        self._full_rates = [group["lr"] for group in self._optimizer.param_groups]

    def run(self) -> Iterator[Tensor]:
        """Take the remaining steps, and yield the loss of each. It stays on the device, so that nothing waits."""
        for batch in self.objective.rehearsals():
            self.backward(batch)
        for epoch in range(self.step // self.steps_per_epoch, self.recipe.epochs):
            for batch in self.objective.epoch(Random(f"{self._seed} {epoch}"))[self.step % self.steps_per_epoch :]:
                loss = self.backward(batch)
                self._update()
                yield loss

    def backward(self, batch: Any) -> Tensor:
        """Set the gradients to those of a batch's loss, and return it. Each process works on its share of the batch."""
        rank, processes = self.accelerator.process_index, self.accelerator.num_processes
        torch.manual_seed(Random(f"{self._seed} {self.step} {rank}").getrandbits(63))
        if not self.model.training:
            self.model.train()
        self._gradients.zero_()
        loss = self.objective.backward(batch, Random(f"{self._seed} {self.step}"), slice(rank, None, processes))
        if processes > 1:
            torch.distributed.all_reduce(self._gradients)
            torch.distributed.all_reduce(loss)
        return loss

    def peak_bytes(self) -> int:
        """Return the most memory that this process has held so far on its device."""
        if self.model.device.type == "cuda":
            return torch.cuda.max_memory_reserved()
        if sys.platform == "win32":
            return int(psutil.Process().memory_info().peak_wset)
        import resource  # which Windows lacks

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    def save(self, path: Path) -> None:
        """Write all that the next step needs."""
        save_state(path, self._state(), self._optimizer, step=self.step, notes=asdict(self.notes))

    def load(self, path: Path) -> None:
        """Continue from what `save` wrote.

        Release 0.1.0 named the best score after its measure, and counted an n-ary run in epochs.
        """
        saved = load_state(path, self._state(), self._optimizer)
        notes = {re.sub("f1|average", "score", name): note for name, note in saved["notes"].items()}
        self.step = notes.pop("epoch") * self.steps_per_epoch if "epoch" in notes else saved["step"]
        self.notes = Notes(**notes)

    def _state(self) -> nn.Module:
        return nn.ModuleList([self.model, self.kept])

    def _update(self) -> None:
        largest = self.recipe.largest_gradient_norm
        if largest:
            self._gradients *= (largest / self._gradients.dot(self._gradients).sqrt()).clamp(max=1)
        for group, rate in zip(self._optimizer.param_groups, self._full_rates, strict=True):
            group["lr"] = rate * self.recipe.rate_factor(self.step, self.steps)
        self._optimizer.step()
        self.step += 1
        if self.recipe.averaging:
            with torch.no_grad():
                share = min(1, 1 / (self.recipe.averaging * self.step))
                torch._foreach_lerp_(self._averages, self._weights, share)


def _flat_gradients(model: Trainable) -> Tensor:
    """Make every gradient a view of one tensor, which graphs can write to and one call can clear, clip or share."""
    sizes = [parameter.numel() for parameter in model.parameters()]
    gradients = torch.zeros(sum(sizes), device=model.device)
    for parameter, gradient in zip(model.parameters(), gradients.split(sizes), strict=True):
        parameter.grad = gradient.view_as(parameter)
    return gradients
