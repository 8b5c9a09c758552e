"""Several windows in one row of the encoder."""

import random

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from cubere.data import Sentence
from cubere.extractor import Extractor
from cubere.network.batches import groups, pack, ranges, to_device
from cubere.network.encoder import WordEncoder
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
    (rows, length), starts = pack(sizes.tolist())
    assert len(set(ranges(starts, sizes))) == sizes.sum() > 0.92 * rows * length
    assert (starts % length + sizes <= length).all()
    assert starts.max() < rows * length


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
    windows = model.eval().encoder.windows([*sentences[:6], Sentence(("He", "won"))])
    results = []
    for packed in (False, True):
        (group,) = groups(windows, budget=1000, packed=packed)
        batch = to_device(model.inputs(group) | model.targets(group, windows), model.device)
        assert (len(batch["pieces"]) < len(windows)) == packed
        loss = model.loss(batch)
        results.append((loss, torch.autograd.grad(loss, list(model.parameters()), materialize_grads=True)))
    torch.testing.assert_close(*results, rtol=1e-4, atol=1e-5)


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
