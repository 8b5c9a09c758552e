"""The precision in which a device multiplies fastest. docs/quality.md says what each costs in accuracy."""

import os
from copy import deepcopy
from functools import cached_property
from typing import Any, Self

import torch
from torch import Tensor, nn

from cubere.catalogue import Precision

_NARROWEST = 256
"""On a CPU, converting a narrower encoder's numbers costs more than multiplying them."""

_WEIGHT_STEPS = 63
"""On either side of zero. Without VNNI, a CPU adds two products in 16 bits, which 8-bit weights would overflow."""

_INPUT_STEPS, _INPUT_ZERO = 127, 128

# On a CPU, oneDNN and torch each keep the kernels of a thousand shapes, which take over a gigabyte and seldom recur.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")


def fastest_precision(device: torch.device, width: int) -> Precision:
    """Choose for an encoder of this width. Where a CPU has bfloat16, that is about as fast as int8, and far closer."""
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return "bfloat16"
    if device.type != "cpu" or width < _NARROWEST:
        return "float32"
    has = torch.cpu.get_capabilities()
    return "bfloat16" if has.get("avx512_bf16") else "int8" if has.get("avx2") else "float32"


def mixed_precision(device: torch.device, precision: Precision) -> torch.autocast:
    """Multiply in bfloat16 if that is the precision. Int8 is for prediction alone, and takes `use_int8`."""
    return torch.autocast(device.type, torch.bfloat16, enabled=precision == "bfloat16")


def bfloat16_copy(network: nn.Module) -> nn.Module:
    """Return a network like this one, with its weights rounded to bfloat16."""
    rounded = {id(weights): nn.Parameter(weights.bfloat16(), requires_grad=False) for weights in network.parameters()}
    return deepcopy(network, memo=rounded)


def use_int8(network: nn.Module) -> None:
    """Make a network's linear layers predict in int8. Their weights stay as they are, to be saved or trained."""
    for name, layer in list(network.named_modules()):
        if type(layer) is nn.Linear:
            network.set_submodule(name, Int8Linear(layer))


class Int8Linear(nn.Linear):
    """Scales each row of its input by itself.

    With one scale for all, as in torch's and ONNX Runtime's dynamic quantisation, one outlying piece coarsens the
    whole batch, and a sentence's facts depend on its neighbours.
    """

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__(layer.in_features, layer.out_features, device="meta")
        self.weight, self.bias = layer.weight, layer.bias

    def train(self, mode: bool = True) -> Self:
        """Forget the rounded weights, which training would outdate."""
        if mode:
            vars(self).pop("_rounded", None)
        return super().train(mode)

    def forward(self, input: Tensor) -> Tensor:
        """Compute in float32 to train, and on another device."""
        if self.training or torch.is_grad_enabled() or not input.is_cpu:
            return super().forward(input)
        steps = _steps(input, _INPUT_STEPS)
        rounded = (input / steps).add_(_INPUT_ZERO + 0.5).to(torch.uint8)
        output: Tensor = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, _INPUT_ZERO, *self._rounded, None, 1.0, 0, torch.float32, "none", [], ""
        ).mul_(steps)
        return output if self.bias is None else output.add_(self.bias)

    @cached_property
    def _rounded(self) -> tuple[Any, Tensor, Tensor]:
        """The weights as oneDNN lays them out, with each row's scale and zero."""
        steps = _steps(self.weight, _WEIGHT_STEPS)
        packed = torch.ops.onednn.qlinear_prepack((self.weight / steps).round().to(torch.int8), None)
        return packed, steps.flatten(), torch.zeros(self.out_features, dtype=torch.long)


def _steps(rows: Tensor, count: int) -> Tensor:
    """Return the size of a step in each row, so that its largest number is `count` of them from zero."""
    largest = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True))
    return largest.clamp(min=torch.finfo().eps) / count
