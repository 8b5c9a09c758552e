"""AdamW, with Muon's steps for some matrices (Jordan et al., 2024), scaled as by Liu et al. (2025)."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from cubere.network.precision import fastest_precision

_MOMENTUM = 0.95
_DECAY = 0.1
_RATE_FACTOR = 2
"""Times the rate of a matrix's group."""

_USUAL_STEP = 0.2
"""The root mean square of AdamW's steps, at a rate of 1."""

_QUINTIC, _ITERATIONS = (3.4445, -4.7750, 2.0315), 5


class MuonAdamW(torch.optim.AdamW):
    """Moves each of `matrices` equally far in all the directions of its momentum, the rare ones too.

    torch's own Muon always multiplies in bfloat16, which a CPU without it does tens of times more slowly.
    The momentum is kept where AdamW keeps it, so a run that AdamW began can resume.
    """

    def __init__(self, groups: list[dict[str, Any]], matrices: Iterable[nn.Parameter], **options: Any) -> None:
        super().__init__(groups, **options)
        by_shape: defaultdict[tuple[int, ...], list[nn.Parameter]] = defaultdict(list)
        chosen = set(matrices)
        for number, group in enumerate(self.param_groups):
            for matrix in filter(chosen.__contains__, group["params"]):
                by_shape[number, *sorted(matrix.shape)].append(matrix)
        self._batches = [(number, alike) for (number, _, _), alike in by_shape.items()]
        """Matrices of one shape, or its transpose, with the number of their group. They move together."""

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        gradients = {}
        for number, matrices in self._batches:
            self._move(matrices, _RATE_FACTOR * self.param_groups[number]["lr"])
            for matrix in matrices:
                gradients[matrix], matrix.grad = matrix.grad, None  # so that AdamW passes over it
        super().step()
        for matrix, gradient in gradients.items():
            matrix.grad = gradient

    def _move(self, matrices: list[Any], rate: float) -> None:
        for matrix in matrices:
            if not self.state[matrix]:
                self.state[matrix].update(step=matrix.new_zeros(()), exp_avg=torch.zeros_like(matrix))
        gradients = [matrix.grad for matrix in matrices]
        momenta = [self.state[matrix]["exp_avg"] for matrix in matrices]
        torch._foreach_lerp_(momenta, gradients, 1 - _MOMENTUM)
        ahead = torch._foreach_lerp(gradients, momenta, _MOMENTUM)
        directions = orthogonalised(torch.stack([_wide(matrix) for matrix in ahead]))
        torch._foreach_mul_(matrices, 1 - rate * _DECAY)
        size = rate * _USUAL_STEP * directions.shape[-1] ** 0.5
        for matrix, direction in zip(matrices, directions, strict=True):
            _wide(matrix).sub_(direction, alpha=size)


def orthogonalised(matrices: Tensor) -> Tensor:
    """Return wide matrices, (count, rows, columns), with the same singular vectors and singular values near 1.

    This is Newton and Schulz's iteration.
    """
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    if fastest_precision(matrices.device, matrices.shape[-1]) == "bfloat16":
        matrices = matrices.bfloat16()
    first, third, fifth = _QUINTIC
    for _ in range(_ITERATIONS):
        gram = matrices @ matrices.mT
        matrices = matrices.baddbmm(gram.baddbmm(gram, gram, beta=third, alpha=fifth), matrices, beta=first)
    return matrices


def _wide(matrix: Tensor) -> Tensor:
    """Return a view of a matrix with no more rows than columns."""
    return matrix.T if matrix.shape[0] > matrix.shape[1] else matrix
