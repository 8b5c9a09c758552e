"""Tensors on disk: a model's checkpoint, and the state from which a stopped training run goes on."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.optim import Optimizer

from cubere.errors import CubeREError, first_line
from cubere.network.devices import reporting_memory
from cubere.storage.files import replacing, write_json
from cubere.storage.runs import DESCRIPTION, FORMAT_VERSION, WEIGHTS, current


def save_checkpoint(folder: Path, model: nn.Module, name: str, settings: dict[str, Any]) -> None:
    """Write a model's weights, and the settings from which it is built again."""
    with replacing(folder / WEIGHTS) as partial:
        save_file(_weights_of(model), partial)
    write_json(folder / DESCRIPTION, {"format_version": FORMAT_VERSION, "model": name, "settings": settings})


@contextmanager
def open_checkpoint(folder: Path) -> Iterator[dict[str, Any]]:
    """Give a checkpoint's description, and report any failure to build its model as damage."""
    path = current(folder, DESCRIPTION)
    if not path.is_file():
        raise CubeREError(f"{folder} is not a model: it has no {DESCRIPTION}")
    try:
        description = json.loads(path.read_bytes())
        version = description["format_version"]
        if version != FORMAT_VERSION:
            raise CubeREError(f"{folder} has checkpoint format {version}, but this release reads {FORMAT_VERSION}")
        with reporting_memory():
            yield description
    except (KeyError, TypeError, ValueError, RuntimeError, OSError, SafetensorError) as error:
        raise CubeREError(f"the model in {folder} is damaged: {first_line(error)}") from None


def _weights_of(model: nn.Module) -> dict[str, Tensor]:
    """Return a model's state as safetensors takes it: tied weights once, and none a view, as an LSTM's are on a GPU."""
    distinct = {id(tensor): (name, tensor) for name, tensor in model.state_dict(keep_vars=True).items()}
    return {name: tensor.detach().cpu().contiguous() for name, tensor in distinct.values()}


def save_state(path: Path, model: nn.Module, optimizer: Optimizer, **notes: Any) -> None:
    """Write the weights and the optimiser's moments, with notes for JSON. In one file, all are of one step."""
    tensors = {f"weights/{name}": weights for name, weights in _weights_of(model).items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": tensor for name, tensor in state.items()}
    with replacing(path) as partial:
        save_file(tensors, partial, {name: json.dumps(note) for name, note in notes.items()})


def load_state(path: Path, model: nn.Module, optimizer: Optimizer) -> dict[str, Any]:
    """Restore what `save_state` wrote, and return the notes."""
    weights = model.state_dict()
    state: defaultdict[int, dict[str, Tensor]] = defaultdict(dict)
    with safe_open(path, "pt") as file:
        notes = {name: json.loads(note) for name, note in file.metadata().items()}
        for key in file.offset_keys():
            owner, name = key.split("/")
            if owner == "weights":  # release 0.1.0 saved an n-ary model by itself, and not first in a list
                weights[name if name in weights else f"0.{name}"].copy_(file.get_tensor(key))
            else:
                state[int(owner)][name] = file.get_tensor(key).clone()
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    return notes
