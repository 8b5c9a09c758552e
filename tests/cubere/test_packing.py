"""Several windows in one row of the encoder."""

import random

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from cubere.data import Sentence
from cubere.extractor import Extractor
from cubere.network.batches import groups, packed_whole, ranges, sizes_of, to_device
from cubere.network.encoder import WordEncoder
from cubere.network.packing import FixedPackings, tightest
from cubere.recipe import Recipe


def encoder_of(architecture, folder, tokenizer):
    AutoTokenizer.from_pretrained(tokenizer).save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = AutoConfig.for_model(architecture, vocab_size=128, pad_token_id=0, initializer_range=0.3, **sizes)
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    return WordEncoder(folder)


@pytest.mark.parametrize("seed", range(5))
def test_packed_runs_do_not_overlap_or_cross_a_row_and_leave_little_padding(seed):
    sizes = np.array(sorted(random.Random(seed).choices(range(12, 80), k=32), reverse=True))
    rows, length, starts, _ = tightest(sizes.tolist(), [])
    starts = np.array(starts)
    assert len(set(ranges(starts, sizes))) == sizes.sum() > 0.92 * rows * length
    assert (starts % length + sizes <= length).all()
    assert starts.max() < rows * length


def test_nearly_all_random_batches_fit_one_shape_that_is_mostly_full():
    rng = random.Random(0)
    sizes = [min(128, round(rng.lognormvariate(3.5, 0.4))) for _ in range(2000)]
    batches = [sorted(rng.sample(sizes, 32), reverse=True) for _ in range(200)]
    fixed = FixedPackings(sizes, sizes)
    packed = [(batch, packing) for batch in batches if (packing := fixed.pack(batch, batch, longest=128))]
    ((rows, length, pairs),) = {(packing.rows, packing.length, packing.pairs) for _, packing in packed}
    assert 190 <= len(packed) < 200
    assert rows * length < 1.3 * 32 * np.mean(sizes)
    for batch, packing in packed:
        places = ranges(np.array(packing.starts), np.array(batch))
        assert len(set(places)) == sum(batch)
        assert places.max() < rows * length
        assert sum(size**2 for size in batch) <= pairs


@pytest.mark.parametrize(
    ("name", "architecture"),
    [
        *(("cubere", architecture) for architecture in ("bert", "distilbert", "electra", "roberta", "xlm-roberta")),
        ("span", "roberta"),
        ("pipeline", "distilbert"),
    ],
)
def test_packing_changes_neither_the_loss_nor_a_gradient(tmp_path, tiny_encoder, sentences, name, architecture):
    model = Extractor.named(name).untrained(encoder_of(architecture, tmp_path, tiny_encoder), sentences, dropout=0.0)
    windows = model.eval().encoder.windows([*sentences[:11], Sentence(("He", "won"))])
    (padded,) = groups(windows, budget=1000)
    fixed = packed_whole(windows, FixedPackings(*sizes_of(windows)), budget=1000)
    results = []
    for group in (padded, padded.packed(), fixed) if model.fixed_shapes else (padded, padded.packed()):
        batch = to_device(model.inputs(group) | model.targets(group, windows), model.device)
        assert (len(batch["pieces"]) == len(windows)) == (group is padded)
        loss = model.loss(batch)
        results.append((loss, torch.autograd.grad(loss, list(model.parameters()), materialize_grads=True)))
    for packed in results[1:]:
        torch.testing.assert_close(packed, results[0], rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize(("architecture", "is_packed"), [("bert", True), ("mpnet", False)])
def test_a_cpu_packs_what_it_can_and_lists_only_real_pairs(tmp_path, tiny_encoder, sentences, architecture, is_packed):
    model = Extractor.named("cubere").untrained(
        encoder_of(architecture, tmp_path, tiny_encoder), sentences, dropout=0.0
    )
    windows, batches = model.encoder.windows(sentences[:8]), []
    objective = model.objective(windows, Recipe())
    objective._backward = batches.append
    objective.backward(windows, random.Random(0), slice(None))
    assert {"owners" in batch for batch in batches} == {is_packed}
    cells = sum(batch["table"].numel() for batch in batches)
    assert (cells == sum(window.words**2 for window in windows)) == is_packed
