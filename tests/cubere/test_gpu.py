"""Needs a CUDA GPU, and no network, spaCy or Prefect."""

import copy
from itertools import islice

import pytest
import torch
from accelerate import Accelerator
from transformers import AutoConfig, AutoModel, AutoTokenizer

from benchmarks import cubere_literal as literal
from cubere.extractor import Extractor
from cubere.models.cube.model import CubeRE
from cubere.models.span.model import SpanModel
from cubere.network.encoder import WordEncoder
from cubere.recipe import Recipe
from cubere.training.trainer import Trainer

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


def test_graphs_in_bfloat16_give_the_literal_loss_and_gradients(random_model, sentences):
    random_model.kept_words = 64  # rounding may reorder near ties, so keep every word
    reference = copy.deepcopy(random_model).double()
    windows = random_model.encoder.windows(sentences)
    trainer = Trainer(random_model, windows, Recipe(), seed=0, accelerator=Accelerator())
    short = [window for window in windows if len(window.pieces) <= 16]
    for batch in (
        windows[:16],
        short[:16],
        windows[16:32],
        short[16:32],
    ):  # packed and padded, then replayed
        loss = trainer.backward(batch)
        expected = literal.loss(reference, batch)
        reference.zero_grad()
        expected.backward()
        pairs = zip(random_model.parameters(), reference.parameters(), strict=True)
        pairs = [(ours.grad.cpu(), theirs.grad) for ours, theirs in pairs if theirs.grad is not None]
        ours, theirs = (torch.cat([gradient.flatten() for gradient in side]) for side in zip(*pairs, strict=True))
        assert loss.item() == pytest.approx(expected.item(), rel=0.01)
        assert (ours - theirs).norm() / theirs.norm() < 0.02


@pytest.mark.parametrize("architecture", ["distilbert", "electra", "roberta", "xlm-roberta", "modernbert", "mpnet"])
def test_other_encoders_train_with_graphs_or_without(tmp_path, tiny_encoder, sentences, architecture):
    AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained(tmp_path)
    config = AutoConfig.for_model(architecture, hidden_size=32, num_hidden_layers=1, num_attention_heads=2)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    model = CubeRE.untrained(WordEncoder(tmp_path), sentences, dropout=0.0)
    windows, recipe = model.encoder.windows(sentences[:16]), Recipe(head_rate=1e-3)
    first, *_, last = Trainer(model, windows, recipe, seed=0, accelerator=Accelerator()).run()
    assert last < first / 2


@pytest.mark.parametrize("kind", [CubeRE, SpanModel])
def test_a_step_never_waits_for_the_gpu(tiny_encoder, sentences, kind):
    model = kind.untrained(WordEncoder(tiny_encoder), sentences, dropout=0.0)
    windows = model.encoder.windows(sentences[:16])
    steps = Trainer(model, windows, Recipe(batch_size=16), seed=0, accelerator=Accelerator()).run()
    first = next(steps)
    torch.cuda.set_sync_debug_mode("error")
    try:
        *_, last = islice(steps, 20)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert last < first


def test_replayed_dropout_follows_the_step(random_model, sentences):
    random_model.logit_dropout.p = 0.2
    windows = random_model.encoder.windows(sentences[:16])
    trainer = Trainer(random_model, windows, Recipe(), seed=0, accelerator=Accelerator())
    losses = []
    for trainer.step in (0, 1, 2, 1):
        losses.append(trainer.backward(windows).item())
    assert losses[1] == losses[3] != losses[2]


def test_a_model_trained_on_the_gpu_predicts_the_same_on_the_cpu(trained, sentences):
    on_gpu, on_cpu = Extractor.from_pretrained(trained), Extractor.from_pretrained(trained, "cpu")
    assert on_gpu.device.type == "cuda"
    assert on_gpu.evaluate(sentences[180:])["fact"]["f1"] > 0.9
    tokens = [sentence.tokens for sentence in sentences[:40]]
    for ours, theirs in zip(on_gpu.extract(tokens), on_cpu.extract(tokens), strict=True):
        assert ours == pytest.approx(theirs, abs=0.05)
