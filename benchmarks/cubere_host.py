"""The host's time for a sentence in prediction: python -m benchmarks.cubere_host MODEL_DIR SENTENCES

It needs no GPU. The model reads the sentences once, in groups of a GPU's size, while torch's results are recorded.
The timed passes replay that, so they count only what a GPU would leave to the host, apart from launching the network.
"""

from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from pathlib import Path
from statistics import fmean
from time import process_time
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_map_only

from cubere.data import read_sentences
from cubere.extractor import Extractor
from cubere.network.batches import groups

REPEATS = 10
_READS = (Tensor.tolist, Tensor.numpy, Tensor.item)
"""These turn a device's results into the host's objects, so a replay runs them."""


class Recorder(TorchFunctionMode):
    """Notes each of torch's results. It keeps the values only of the tensors that the host reads."""

    def __init__(self, forward: Callable[..., Any]) -> None:
        self.results: list[Any] = []
        self._forward, self._in_network = forward, False

    def forward(self, *arguments: Any) -> Any:
        self._in_network = True
        result = self._forward(*arguments)
        self.results.append(_without_values(result))
        self._in_network = False
        return result

    def __torch_function__(self, function: Any, types: Any, arguments: Any = (), options: Any = None) -> Any:
        result = function(*arguments, **(options or {}))
        if not self._in_network:
            self.results.append(arguments[0].clone() if function in _READS else _without_values(result))
        return result


class Player(TorchFunctionMode):
    """Returns a recorder's results in order."""

    def __init__(self, results: Iterator[Any]) -> None:
        self._results = results

    def forward(self, *arguments: Any) -> Any:
        return next(self._results)

    def __torch_function__(self, function: Any, types: Any, arguments: Any = (), options: Any = None) -> Any:
        result = next(self._results)
        return function(result) if function in _READS else result


def host_seconds(model: Extractor, tokens: list[tuple[str, ...]], threshold: float | None) -> tuple[float, float]:
    """Return the mean time of a pass when the model meets all the words for the first time, and when it knows them."""
    model.groups = partial(groups, budget=model.gpu_pieces_at_once)
    unused_encoder = deepcopy(model.encoder, {id(model.encoder.network): model.encoder.network})
    with Recorder(model.forward) as recorder:
        model.forward = recorder.forward
        expected = model.extract(tokens, threshold=threshold)

    def replay() -> float:
        start = process_time()
        with Player(iter(recorder.results)) as player:
            model.forward = player.forward
            found = model.extract(tokens, threshold=threshold)
        seconds = process_time() - start
        assert found == expected, "the replay found other facts"
        return seconds

    first, later = [], []
    for _ in range(REPEATS):
        model.encoder = deepcopy(unused_encoder, {id(model.encoder.network): model.encoder.network})
        first.append(replay())
        later.append(replay())
    print(f"{len(tokens):,} sentences, {sum(map(len, expected)):,} facts")
    return fmean(first), fmean(later)  # the least would leave out the garbage collector


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a trained cubere or span")
    parser.add_argument("sentences", type=Path, help="in HyperRED's format")
    parser.add_argument("--threshold", type=float, help="default: the model's own")
    parser.add_argument("--copies", type=int, default=1, help="of the sentences; cubere_gpu times 10")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    tokens = [sentence.tokens for sentence in read_sentences(arguments.sentences)] * arguments.copies
    first, later = host_seconds(Extractor.from_pretrained(arguments.model, "cpu"), tokens, arguments.threshold)
    first, later = (1e6 * seconds / len(tokens) for seconds in (first, later))
    print(f"{first:.1f} µs a sentence for a fresh model, and {later:.1f} once it knows the words")


def _without_values(result: Any) -> Any:
    return tree_map_only(Tensor, lambda tensor: tensor.to("meta"), result)


if __name__ == "__main__":
    main()
