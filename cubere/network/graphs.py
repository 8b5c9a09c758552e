"""CUDA graphs, which replay a step's thousand small kernels at the cost of launching one."""

from collections.abc import Callable

import torch

from cubere.garbage import no_collection
from cubere.network.batches import Batch


class Graphed:
    """Runs a function of GPU tensors through one graph for each shape of input.

    The function may keep its results only in tensors that outlive it, since all graphs share their memory.
    """

    def __init__(self, function: Callable[[Batch], None]) -> None:
        self._function = function
        self._graphs: dict[tuple[torch.Size, ...], tuple[torch.cuda.CUDAGraph, Batch]] = {}
        self._pool = torch.cuda.graph_pool_handle()
        self._stream = torch.cuda.Stream()

    def __call__(self, batch: Batch) -> None:
        shapes = tuple(tensor.shape for tensor in batch.values())
        if shapes not in self._graphs:
            self._graphs[shapes] = self._run_and_record(batch), batch
            return
        graph, inputs = self._graphs[shapes]
        for name, tensor in batch.items():
            inputs[name].copy_(tensor)
        graph.replay()

    def _run_and_record(self, batch: Batch) -> torch.cuda.CUDAGraph:
        """Recording runs nothing, so the warm-up that it needs is also this batch's one real run."""
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            self._function(batch)
        torch.cuda.current_stream().wait_stream(self._stream)
        graph = torch.cuda.CUDAGraph()
        # Were the collector to free an earlier graph meanwhile, the recording would fail.
        with no_collection(), torch.cuda.graph(graph, self._pool, self._stream, capture_error_mode="thread_local"):
            self._function(batch)
        return graph
