"""What the trainer needs of any model, and the checkpoint that every model has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from random import Random
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

import torch
from safetensors.torch import load_model
from torch import Tensor, nn

from cubere.catalogue import NARY_MODELS, check_name
from cubere.errors import CubeREError
from cubere.network.checkpoints import open_checkpoint, save_checkpoint
from cubere.network.devices import choose_device, reporting_memory
from cubere.storage.runs import WEIGHTS, current

BatchT = TypeVar("BatchT")


class Objective(ABC, Generic[BatchT]):
    """A model's loss on its training data. It draws only by the given `rng`, so that a step can be repeated."""

    steps_per_epoch: int

    @abstractmethod
    def epoch(self, rng: Random) -> Sequence[BatchT]: ...

    @abstractmethod
    def backward(self, batch: BatchT, rng: Random, share: slice) -> Tensor:
        """Add to the gradients those of this process's share of a batch's loss, and return that share."""

    @abstractmethod
    def optimizer(self) -> torch.optim.Optimizer: ...

    def rehearsals(self) -> Iterable[BatchT]:
        """Return the batches to run before the first step. No weight changes."""
        return ()


class Trainable(nn.Module, ABC):
    """A subclass supplies `objective`, `tune` and `evaluate`."""

    name: ClassVar[str]
    family: ClassVar[Mapping[str, str]]
    """The models that read the same kind of data, as the catalogue has them."""
    measure: ClassVar[str]
    """The name of what `tune` returns."""

    def __init__(self, **settings: Any) -> None:
        """Remember the subclass's keyword arguments, from which a checkpoint rebuilds it."""
        super().__init__()
        self.settings = settings

    @abstractmethod
    def objective(self, examples: Any, recipe: Any) -> Objective[Any]: ...

    @abstractmethod
    def tune(self, dev: Any) -> float:
        """Fit whatever is chosen on dev rather than learnt, and return the score by which an epoch is chosen."""

    @abstractmethod
    def evaluate(self, gold: Any) -> Any:
        """Return all the scores on a split."""

    @classmethod
    def named(cls, name: str) -> type[Self]:
        """Import the model of this family that has this name."""
        return cast(type[Self], resolve_name(cls.family[check_name(name, cls.family)]))

    @classmethod
    def best_device(cls, *, training: bool = False) -> torch.device:
        return choose_device(training=training)

    @classmethod
    def from_pretrained(cls, folder: str | Path, device: str | torch.device | None = None) -> Self:
        """Load a checkpoint of any model of this family, by default on a GPU if there is one."""
        folder = Path(folder)
        with open_checkpoint(folder) as description:
            name = description["model"]
            if (name in NARY_MODELS) != (cls.family is NARY_MODELS):
                command = "cubere nary predict" if name in NARY_MODELS else "cubere predict"
                raise CubeREError(f"{folder} holds a {name} model, which `{command}` runs")
            model = cls.named(name).rebuilt(folder, description["settings"])
            load_model(model, current(folder, WEIGHTS))
        with reporting_memory():
            return model.to(device or cls.best_device()).eval()

    @classmethod
    def rebuilt(cls, folder: Path, settings: dict[str, Any]) -> Self:
        """Make a checkpoint's model, as yet without its weights."""
        return cls(**settings)

    def save_pretrained(self, folder: str | Path) -> None:
        """Write all that prediction needs, as safetensors and JSON."""
        save_checkpoint(Path(folder), self, self.name, self.settings)

    def remarks(self) -> dict[str, Any]:
        """Return what `scores.json` should say of the model besides its scores."""
        return {}

    @property
    def device(self) -> torch.device:
        """Where the weights are."""
        return next(self.parameters()).device
