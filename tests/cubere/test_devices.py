"""What a CPU can show of the way that training uses a GPU."""

import gc
import inspect
import runpy
import sys
import weakref
from itertools import islice
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
import torch
from torch._subclasses import FakeTensorMode
from torch.utils._python_dispatch import TorchDispatchMode

from cubere.data import Sentence
from cubere.errors import CubeREError
from cubere.extractor import Extractor
from cubere.network import devices
from cubere.network.graphs import Graphed
from cubere.recipe import Recipe
from cubere.training.trainer import Trainer
from tests.devices import ONE_CPU


class NoReadingBack(TorchDispatchMode):
    """Fails at an operation for whose values, or for the shape of whose result, the host would have to wait."""

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        waits = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & set(operation.tags)
        if operation is torch.ops.aten.index.Tensor:
            waits = any(index is not None and index.dtype == torch.bool for index in arguments[1])
        assert not waits, f"{operation} reads a value back"
        return operation(*arguments, **(options or {}))


def as_on_a_gpu(name, encoder, sentences, **recipe):
    """Return a trainer that groups its batches as on a GPU. Its graphs are plain calls."""
    kind = Extractor.named(name)
    model = kind.untrained(kind.encoder_class(encoder), sentences, dropout=0.1)
    trainer = Trainer(
        model, model.encoder.windows(sentences), kind.adapt(Recipe(**recipe)), seed=0, accelerator=ONE_CPU
    )
    trainer.objective._on_gpu, trainer.objective._graphed = True, kind.fixed_shapes
    model.encoder.network.get_input_embeddings().sparse = False
    return trainer


def step_without_values(trainer):
    with FakeTensorMode(allow_non_fake_inputs=True) as fake, NoReadingBack():
        return [fake.is_our_fake(loss) for loss in islice(trainer.run(), 2)]


@pytest.mark.parametrize("name", ["cubere", "span"])
def test_a_step_reads_no_value_back(name, tiny_encoder, sentences):
    trainer, packed = as_on_a_gpu(name, tiny_encoder, sentences[:16]), set()
    backward = trainer.objective._backward
    trainer.objective._backward = lambda batch: (packed.add("owners" in batch), backward(batch))
    assert step_without_values(trainer) == [True, True]
    assert packed == {False, True}


@pytest.mark.parametrize("read", [torch.Tensor.item, bool, torch.nonzero, lambda loss: loss[loss > 0]])
def test_a_step_that_read_a_value_back_would_be_caught(tiny_encoder, sentences, read):
    trainer = as_on_a_gpu("cubere", tiny_encoder, sentences[:2])
    trainer.model.table_head.register_forward_hook(lambda _, __, logits: read(logits.sum()[None]))
    with pytest.raises(AssertionError, match="reads a value back"):
        step_without_values(trainer)


def shapes_of(trainer, steps):
    batches = []
    trainer.objective._backward = batches.append
    list(islice(trainer.run(), steps))
    return batches


@pytest.mark.parametrize("name", ["cubere", "pipeline"])
def test_a_groups_table_is_within_the_budget(name, tiny_encoder, sentences):
    trainer = as_on_a_gpu(name, tiny_encoder, sentences[:32])
    long = trainer.model.encoder.windows([Sentence(("He",))])[0]._replace(pieces=[5] * 256, first_pieces=[*range(256)])
    trainer.objective._windows = [long] * 32
    assert max(batch["table"].numel() for batch in shapes_of(trainer, 1)) <= 4096 * 64


def test_random_batches_are_packed_and_replay_a_few_shapes(tiny_encoder, sentences):
    trainer = as_on_a_gpu("cubere", tiny_encoder, sentences, batch_size=25)
    rehearsed = len(list(trainer.objective.rehearsals()))
    batches = shapes_of(trainer, 24)[rehearsed:]
    assert len(batches) == 24
    assert len({(batch["owners"].shape, batch["pairs"].shape) for batch in batches}) == 1
    assert len({tuple(tensor.shape for tensor in batch.values()) for batch in batches}) <= rehearsed


def test_a_batch_too_large_for_the_budget_is_cut_and_padded(tiny_encoder, sentences):
    batches = shapes_of(as_on_a_gpu("cubere", tiny_encoder, sentences * 3, batch_size=600), 1)
    assert not any("owners" in batch for batch in batches)
    assert max(batch["pieces"].numel() for batch in batches) <= 4096


def test_the_longest_shape_is_recorded_first(tiny_encoder, sentences):
    trainer = as_on_a_gpu("cubere", tiny_encoder, sentences, batch_size=1)
    lengths = [batch["pieces"].shape[1] for batch in shapes_of(trainer, 30)]
    assert len(set(lengths)) > 1
    assert list(dict.fromkeys(lengths)) == sorted(set(lengths), reverse=True) == lengths[: len(set(lengths))]


def test_what_the_generative_model_writes_counts_in_the_budget(tiny_bart, sentences):
    batches = shapes_of(as_on_a_gpu("generative", tiny_bart, sentences[:100], batch_size=100), 1)
    assert sum(len(batch["labels"]) for batch in batches) == 100
    assert max(batch["pieces"].numel() + batch["labels"].numel() for batch in batches) <= 4096


def test_a_trainer_is_freed_without_the_garbage_collector(random_model, sentences):
    trainer = Trainer(random_model, random_model.encoder.windows(sentences[:2]), Recipe(), seed=0, accelerator=ONE_CPU)
    gc.disable()
    try:
        trainer = weakref.ref(trainer)
        assert trainer() is None
    finally:
        gc.enable()


def test_windows_needs_no_resource_module_for_the_peak_memory(random_model, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "resource", None)
        module = runpy.run_path(inspect.getfile(Trainer))
        trainer = module["Trainer"](random_model, [], Recipe(), seed=0, accelerator=ONE_CPU)
        patch.setattr("psutil.Process.memory_info", lambda _: SimpleNamespace(peak_wset=123))
        patch.setattr(sys, "platform", "win32")
        assert trainer.peak_bytes() == 123


def test_no_garbage_is_collected_while_a_graph_is_recorded(monkeypatch):
    monkeypatch.setattr("cubere.network.graphs.torch", MagicMock())
    collecting = []
    Graphed(lambda _: collecting.append(gc.isenabled()))({})
    assert [*collecting, gc.isenabled()] == [True, False, True]


@pytest.mark.parametrize(
    ("capability", "has_driver", "training", "chosen", "warning"),
    [
        ((7, 5), True, True, "cuda", None),
        ((7, 0), True, False, "cpu", "cannot use this machine's GPU"),
        (None, True, False, "cpu", "cannot use this machine's GPU"),
        (None, False, True, "cpu", "no GPU was found"),
        (None, False, False, "cpu", None),
    ],
)
def test_falling_back_to_the_cpu_is_loud(
    tmp_path, monkeypatch, caplog, capability, has_driver, training, chosen, warning
):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(devices, "_NVIDIA_DRIVER", tmp_path if has_driver else tmp_path / "absent")
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: capability and torch.device("cuda"))
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_90a", "sm_120", "compute_120"])
    assert devices.choose_device(training=training).type == chosen
    assert warning in caplog.text if warning else not caplog.text


def test_a_full_gpu_is_a_message_and_other_failures_stay_what_they_are(random_model):
    random_model.find = MagicMock(side_effect=[torch.OutOfMemoryError("CUDA out of memory."), RuntimeError("a bug")])
    with pytest.raises(CubeREError, match="out of memory"):
        random_model.predict("She won.")
    with pytest.raises(RuntimeError, match="a bug"):
        random_model.predict("She won.")
