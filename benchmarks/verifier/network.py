"""The reader in torch, for fitting: the base model, frozen, with an adapter on each linear layer and a new last layer.

transformers scores all 512 relative positions for every piece. This scores only those that a batch has, which saves
time on a CPU. A test holds the two to the same output.
"""

import math
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from hyperred_build.verifier.reader.base import EPSILON, HEAD_SIZE, position_rows

RANK = 16
_SCALE = 2.0
_ENTAILMENT = 1  # among the base model's three classes


class Adapted(nn.Module):
    """A frozen linear layer plus a product of low rank (LoRA; Hu et al., 2022)."""

    def __init__(self, base, name, dtype):
        super().__init__()
        self.name = name
        self.register_buffer("weight", base[f"{name}.weight"].to(dtype), persistent=False)
        self.register_buffer("bias", base[f"{name}.bias"].to(dtype), persistent=False)
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.empty(RANK, inputs).uniform_(-1, 1) / math.sqrt(inputs))
        self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, states):
        rows = states.flatten(0, -2).to(self.weight.dtype)
        low = rows @ self.down.T.to(rows.dtype)
        output = functional.linear(rows, self.weight, self.bias).addmm_(low, self.up.T.to(rows.dtype), alpha=_SCALE)
        return output.unflatten(0, states.shape[:-1])


class Norm(nn.Module):
    def __init__(self, base, name):
        super().__init__()
        self.register_buffer("weight", base[f"{name}.weight"], persistent=False)
        self.register_buffer("bias", base[f"{name}.bias"], persistent=False)

    def forward(self, states):
        return functional.layer_norm(states, self.weight.shape, self.weight, self.bias, EPSILON)


class Layer(nn.Module):
    def __init__(self, base, name, dtype):
        super().__init__()
        self.query = Adapted(base, f"{name}.attention.self.query_proj", dtype)
        self.key = Adapted(base, f"{name}.attention.self.key_proj", dtype)
        self.value = Adapted(base, f"{name}.attention.self.value_proj", dtype)
        self.mix = Adapted(base, f"{name}.attention.output.dense", dtype)
        self.attention_norm = Norm(base, f"{name}.attention.output.LayerNorm")
        self.widen = Adapted(base, f"{name}.intermediate.dense", dtype)
        self.narrow = Adapted(base, f"{name}.output.dense", dtype)
        self.output_norm = Norm(base, f"{name}.output.LayerNorm")

    def forward(self, states, positions, padding, *, first_only):
        """States are (batch, length, width), and positions (2 length - 1, width), from the least distance up."""
        rounded = states.to(self.query.weight.dtype)
        query, key, value = (_by_head(project(rounded)) for project in (self.query, self.key, self.value))
        to_position = _by_distance(query, self.key(positions).flip(0))
        from_position = _by_distance(key, self.query(positions)).mT
        scores = (query @ key.mT + to_position + from_position) / math.sqrt(3 * HEAD_SIZE) + padding
        attended = (scores.softmax(-1) @ value).permute(1, 2, 0, 3).flatten(2)
        if first_only:
            states, attended = states[:, :1], attended[:, :1]
        states = self.attention_norm(states + self.mix(attended))
        return self.output_norm(states + self.narrow(functional.gelu(self.widen(states))))


class Network(nn.Module):
    def __init__(self, folder: Path, dtype=torch.float32):
        super().__init__()
        base = load_file(folder / "model.safetensors")
        positions = Norm(base, "deberta.encoder.LayerNorm")(base["deberta.encoder.rel_embeddings.weight"])
        self.register_buffer("positions", positions, persistent=False)
        self.register_buffer("embeddings", base["deberta.embeddings.word_embeddings.weight"], persistent=False)
        self.norm = Norm(base, "deberta.embeddings.LayerNorm")
        depth = sum(name.endswith("intermediate.dense.weight") for name in base)
        self.layers = nn.ModuleList(Layer(base, f"deberta.encoder.layer.{number}", dtype) for number in range(depth))
        self.pooler = Adapted(base, "pooler.dense", torch.float32)
        classes = base["classifier.weight"]
        entailed = (classes[_ENTAILMENT] - classes.mean(0)) / 2
        self.last_layer = nn.Parameter(functional.pad(entailed, (0, 1)).repeat(2, 1))  # each row ends in its bias

    def pooled(self, ids, lengths):
        length = ids.shape[1]
        is_padding = torch.arange(length) >= lengths[:, None]
        padding = (is_padding[:, None, :] * -1e4).to(self.layers[0].query.weight.dtype)
        positions = self.positions[position_rows(np.arange(1 - length, length))]
        states = self.norm(self.embeddings[ids])
        for layer in self.layers:
            states = layer(states, positions, padding, first_only=layer is self.layers[-1])
        return functional.gelu(self.pooler(states[:, 0]))

    def forward(self, ids, lengths):
        """Return the log odds, (batch, 2), that the triplet is stated, and that the qualifier then is."""
        return functional.linear(self.pooled(ids, lengths), self.last_layer[:, :-1], self.last_layer[:, -1])

    def fitted_weights(self):
        """Return what the project keeps, under the base model's names. A layer's weight gains `up @ down`."""
        weights = {"last_layer": self.last_layer.detach().numpy()}
        for layer in self.modules():
            if isinstance(layer, Adapted):
                weights[f"{layer.name}.down"] = layer.down.detach().half().numpy()
                weights[f"{layer.name}.up"] = (layer.up.detach() * _SCALE).half().numpy()
        return weights


def _by_head(states):
    """Return (batch, length, width) as (heads, batch, length, head size)."""
    return states.unflatten(-1, (-1, HEAD_SIZE)).permute(2, 0, 1, 3).contiguous()


def _by_distance(states, table):
    """Return the product of each piece i with row `length - 1 - i + j` of the table, for each piece j."""
    heads, batch, length, _ = states.shape
    table = functional.pad(table, (0, 0, 0, 1)).unflatten(-1, (heads, HEAD_SIZE)).permute(1, 2, 0)
    products = (states.flatten(1, 2) @ table).view(heads, batch, -1)
    shifted = products[..., length - 1 : -1].unflatten(-1, (length, 2 * length - 1))
    return shifted[..., :length]
