"""The state from which a stopped training run goes on. It is one file, so its parts are never of different steps."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.optim import Optimizer

from cubere.files import replacing


def save_state(path: Path, model: nn.Module, optimizer: Optimizer, **notes: Any) -> None:
    """Write the weights and the optimiser's moments, with notes that JSON can hold."""
    # Copies, since on a GPU an LSTM's weights are views of one buffer, which safetensors refuses.
    tensors = {f"weights/{name}": weights.detach().to("cpu", copy=True) for name, weights in model.named_parameters()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": tensor for name, tensor in state.items()}
    with replacing(path) as partial:
        save_file(tensors, partial, {name: json.dumps(note) for name, note in notes.items()})


def load_state(path: Path, model: nn.Module, optimizer: Optimizer) -> dict[str, Any]:
    """Restore what `save_state` wrote, and return the notes."""
    state: defaultdict[int, dict[str, Tensor]] = defaultdict(dict)
    with safe_open(path, "pt") as file:
        notes = {name: json.loads(note) for name, note in file.metadata().items()}
        for key in file.offset_keys():
            owner, name = key.split("/")
            if owner == "weights":
                model.get_parameter(name).data.copy_(file.get_tensor(key))
            else:
                state[int(owner)][name] = file.get_tensor(key).clone()
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    return notes
