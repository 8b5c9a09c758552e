import json
import os
import random
import resource
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import torch
from accelerate import Accelerator
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from cubere import training
from cubere.errors import CubeREError
from cubere.extractor import Extractor
from cubere.models.cube.model import CubeRE
from cubere.network.encoder import WordEncoder
from cubere.objective import make_optimizer
from cubere.recipe import Recipe, choose_recipe
from cubere.storage.splits import read_splits
from cubere.training import fitting
from cubere.training.trainer import Trainer

on_cpu_only = pytest.mark.skipif(torch.accelerator.is_available(), reason="a GPU rounds more, and in no fixed order")


@pytest.fixture
def data(tmp_path, sentences):
    """A train split alone, whose last batch of 8 is a single sentence."""
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "train.json").write_text("".join(sentence.to_line() for sentence in sentences[:25]))
    return tmp_path / "data"


@pytest.fixture
def train(data, tiny_encoder):
    return partial(training.train, data, encoder=tiny_encoder, epochs=3, batch_size=8)


def weights(folder):
    return torch.cat([tensor.flatten() for _, tensor in sorted(load_file(folder / "model.safetensors").items())])


def logged(folder, tag):
    return {event.step: event.value for event in EventAccumulator(str(folder / "logs")).Reload().Scalars(tag)}


def stopping_at(step, patch):
    backward = Trainer.backward

    def stop(trainer, batch):
        if trainer.step == step:
            raise KeyboardInterrupt
        return backward(trainer, batch)

    patch.setattr(fitting, "_SECONDS_BETWEEN_SAVES", 0)
    patch.setattr(Trainer, "backward", stop)


def test_a_run_learns_and_reports_the_checkpoint_that_it_kept(trained, data_folder):
    results = json.loads((trained / "scores.json").read_text())
    assert results["test"]["fact"]["f1"] > 0.9
    assert results["test"] == Extractor.from_pretrained(trained).evaluate(read_splits(data_folder)["test"])
    assert results["dev"]["fact"]["f1"] == pytest.approx(max(logged(trained, "dev/f1").values()))
    assert not (trained / "resume.safetensors").exists()


@pytest.mark.parametrize(("dev_size", "kept"), [(20, 2), (2, 3)])
def test_the_best_epoch_is_kept_unless_dev_is_too_small_to_tell(
    tmp_path, data, sentences, train, monkeypatch, dev_size, kept
):
    (data / "dev.json").write_text("".join(sentence.to_line() for sentence in sentences[:dev_size]))
    f1s, snapshots = iter([0.2, 0.6, 0.4]), []

    def tune(model, _):
        snapshots.append(model.bilinear.detach().cpu().clone())
        return next(f1s)

    monkeypatch.setattr(Extractor, "tune", tune)
    assert train(tmp_path / "model")["best_epoch"] == kept
    assert load_file(tmp_path / "model" / "model.safetensors")["bilinear"].equal(snapshots[kept - 1])


def test_without_dev_or_test_the_last_epoch_is_kept(tmp_path, train, capsys):
    results = train(tmp_path / "model")
    progress = capsys.readouterr().err
    assert "Epoch 3/3: loss" in progress and "dev F1" not in progress
    assert (results["dev"], results["test"], results["best_epoch"]) == (None, None, 3)


@on_cpu_only
@pytest.mark.parametrize("model", ["cubere", "span"])
def test_a_run_stopped_mid_epoch_ends_exactly_as_an_unbroken_one(tmp_path, train, model, monkeypatch, capsys):
    train = partial(train, model=model)
    train(tmp_path / "unbroken")
    train(tmp_path / "other seed", seed=1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        stopping_at(6, patch)
        train(tmp_path / "broken")
    train(tmp_path / "broken")
    assert "Resuming after step 6 of 12" in capsys.readouterr().err
    assert weights(tmp_path / "broken").equal(weights(tmp_path / "unbroken"))
    assert not weights(tmp_path / "other seed").equal(weights(tmp_path / "unbroken"))


def test_the_kept_weights_are_a_moving_average(random_model, sentences):
    windows, recipe = random_model.encoder.windows(sentences[:8]), Recipe(epochs=4, head_rate=0.01, averaging=1.0)
    trainer = Trainer(random_model, windows, recipe, seed=0, accelerator=Accelerator())
    history = torch.stack([random_model.bilinear.detach().clone() for _ in trainer.run()])
    assert torch.allclose(trainer.kept.bilinear, history.mean(0), atol=1e-6)
    assert not torch.allclose(trainer.kept.bilinear, history[-1], atol=1e-3)


def test_pooled_batches_have_each_sentence_once_and_little_padding(random_model, sentences):
    windows, padded = random_model.encoder.windows(sentences), {}
    for pooled in (1, 8):
        recipe = Recipe(batch_size=7, pooled_batches=pooled)
        batches = Trainer(random_model, windows, recipe, seed=0, accelerator=Accelerator()).objective.epoch(
            random.Random(0)
        )
        assert sorted(window.sentence for batch in batches for window in batch) == list(range(len(windows)))
        padded[pooled] = sum(len(batch) * max(len(window.pieces) for window in batch) for batch in batches)
    assert padded[8] < 0.8 * padded[1]


def test_masking_hides_a_share_of_the_words_and_nothing_else(random_model, sentences):
    encoder, rng = random_model.encoder, random.Random(0)
    changes = []
    for window in encoder.windows(sentences):
        masked = encoder.masked(window, 0.2, rng)
        assert (masked.tokens, masked.facts) == (window.tokens, window.facts)
        assert (masked.pieces[0], masked.pieces[-1]) == (window.pieces[0], window.pieces[-1])
        changes += [new * (new != old) for old, new in zip(window.pieces, masked.pieces, strict=True)][1:-1]
    assert set(changes) == {0, encoder.tokenizer.mask_token_id}
    assert changes.count(0) / len(changes) == pytest.approx(0.8, abs=0.03)


def test_a_finished_run_is_not_repeated(tmp_path, train):
    results = train(tmp_path / "model")
    written = (tmp_path / "model" / "model.safetensors").stat().st_mtime_ns
    assert train(tmp_path / "model") == results
    assert (tmp_path / "model" / "model.safetensors").stat().st_mtime_ns == written


def test_another_run_is_replaced_only_on_request(tmp_path, train, data, sentences):
    out = tmp_path / "model"
    train(out)
    before = weights(out)
    (out / "notes.txt").write_text("mine")
    with pytest.raises(CubeREError, match="differs in epochs"):
        train(out, epochs=2)
    (data / "dev.json").write_text(sentences[30].to_line())
    with pytest.raises(CubeREError, match="differs in data"):
        train(out)
    with pytest.raises(CubeREError, match="cannot load the encoder"):
        train(out, encoder=str(data), overwrite=True)
    assert weights(out).equal(before)
    assert train(out, overwrite=True)["dev"]["fact"]["gold"] == len(sentences[30].facts)
    assert (out / "notes.txt").read_text() == "mine"


@on_cpu_only
def test_overwriting_keeps_the_old_model_until_the_new_one_is_finished(tmp_path, train, monkeypatch, capsys):
    out, fresh = tmp_path / "model", tmp_path / "fresh"
    results = train(out, epochs=1)
    old = weights(out)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        stopping_at(6, patch)
        train(out, overwrite=True)
    assert weights(out).equal(old)
    assert train(out, epochs=1) == results
    train(out, overwrite=True)
    assert "Resuming after step 6 of 12" in capsys.readouterr().err
    train(fresh)
    assert weights(out).equal(weights(fresh))
    assert {path.name for path in out.iterdir()} == {path.name for path in fresh.iterdir()}


def test_a_model_loads_while_it_is_half_moved_into_place(tmp_path, train, monkeypatch):
    out, replace = tmp_path / "model", Path.replace
    train(out, epochs=1)

    def stop_at_the_weights(path, target):
        if target == out / "model.safetensors":
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", stop_at_the_weights)
        train(out, epochs=1, model="span", overwrite=True)
    assert Extractor.from_pretrained(out).name == "span"
    assert train(out, epochs=1, model="span")["model"] == "span"
    assert not (out / ".replacement").exists()


def test_a_run_is_described_as_in_the_first_release_and_so_still_resumes(tmp_path, train, tiny_encoder):
    train(tmp_path / "model")
    assert json.loads((tmp_path / "model" / "run.json").read_text())["cubere"] == {
        "format_version": 1,
        "model": "cubere",
        "encoder": tiny_encoder,
        "seed": 0,
        "epochs": 3,
        "batch_size": 8,
        **dict.fromkeys(["encoder_rate", "head_rate", "pruning", "init_from"]),
        "data": "a73826611ec574760f50ec2c4c209aa0bbac36ee96d4b5563c15851ac71a8503",
    }


def test_any_folders_name_will_do_and_its_files_get_the_umasks_mode(tmp_path, train):
    out, umask = tmp_path / "why? [a]*\xa0#%20::é", os.umask(0o027)
    try:
        train(out, epochs=1)
    finally:
        os.umask(umask)
    assert {path.stat().st_mode & 0o777 for path in out.rglob("*") if path.is_file()} == {0o640}
    with pytest.raises(CubeREError, match="folder is not valid Unicode"):
        train(tmp_path / os.fsdecode(b"\xff"))


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize(("size", "name"), [(100, "run.json"), (1500, "encoder"), (100_000, "model.safetensors")])
def test_a_file_that_cannot_be_written_is_named(tmp_path, train, capsys, size, name):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with pytest.raises(OSError, match="File too large") as caught:
            train(tmp_path / "model", epochs=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert caught.value.filename == str(tmp_path / "model" / name)
    assert train(tmp_path / "model", epochs=1)["best_epoch"] == 1


@pytest.mark.parametrize("name", ["seed", "epochs", "batch_size", "pruning", "encoder_rate", "head_rate"])
def test_an_absurd_number_is_refused(tmp_path, train, name):
    for value in (1e300, float("nan"), -1.0) if name.endswith("rate") else (10**400, -(10**30)):
        with pytest.raises(CubeREError, match=f"{name.replace('_', ' ')} must"):
            train(tmp_path / "model", **{name: value})


def test_a_lack_of_memory_is_a_message(tmp_path, train, monkeypatch):
    monkeypatch.setattr(Trainer, "backward", lambda *_: torch.empty(2**60, dtype=torch.int8))
    with pytest.raises(CubeREError, match=r"out of memory: .*batch size"):
        train(tmp_path / "model")


def test_other_processes_wait_long_for_the_first(tmp_path, train, monkeypatch):
    made = []
    monkeypatch.setattr(fitting, "Accelerator", lambda **options: made.append(Accelerator(**options)) or made[0])
    train(tmp_path / "model", epochs=1)
    assert made[0].init_handler.timeout.total_seconds() > 10 * 3600


def test_transposed_weights_in_a_checkpoint_move_against_their_gradient(tmp_path, tiny_encoder, sentences):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    saved = load_file(folder / "model.safetensors")
    torch.save({name: tensor.t().contiguous().t() for name, tensor in saved.items()}, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    model = CubeRE.untrained(WordEncoder(folder), sentences, dropout=0.0)
    matrix = model.encoder.network.encoder.layer[0].intermediate.dense.weight
    before = matrix.detach().clone()
    next(Trainer(model, model.encoder.windows(sentences[:8]), Recipe(), seed=0, accelerator=Accelerator()).run())
    assert ((matrix.cpu() - before) * matrix.grad.cpu() < 0).float().mean() > 0.99


@pytest.mark.parametrize("name", ["model.safetensors", "run.json"])
def test_a_folder_of_other_files_is_never_touched(tmp_path, train, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(CubeREError, match="something other than a training run"):
        train(tmp_path, overwrite=True)
    assert (tmp_path / name).read_text() == "{}"


def test_a_run_that_diverges_says_so(tmp_path, train):
    with pytest.raises(CubeREError, match="lower the learning rates"):
        train(tmp_path / "model", head_rate=1e30)


@pytest.mark.slow
@on_cpu_only
def test_two_processes_train_as_one_does(tmp_path, train, data, tiny_encoder):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    config = json.loads((encoder / "config.json").read_text())
    no_dropout = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    (encoder / "config.json").write_text(json.dumps(config | no_dropout))
    train(tmp_path / "one", encoder=str(encoder))
    launch = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    command = ["-m", "cubere", "train", data, "--out", tmp_path / "two", "--encoder", encoder]
    done = subprocess.run(
        [*launch, "--nproc-per-node=2", *command, "--epochs=3", "--batch-size=8"],
        env=os.environ | {"ACCELERATE_USE_CPU": "true"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("on 2 × cpu") == done.stdout.count("The model of epoch 3") == 1
    assert logged(tmp_path / "two", "train/loss") == pytest.approx(logged(tmp_path / "one", "train/loss"), rel=1e-3)


def test_the_papers_recipe_is_the_default_at_its_size_only():
    assert choose_recipe(39_840, 768) == choose_recipe(39_840, 1024) == Recipe(30, 32, 5e-5, 5e-5, 0.4, 0.9, 0.2)
    small, tiny = choose_recipe(3700, 384), choose_recipe(40, 384)
    assert small.head_rate > small.encoder_rate > 5e-5
    assert tiny.epochs * 40 / tiny.batch_size >= 1000


def test_rates_rise_then_fall_and_decay_down_the_layers(random_model):
    factors = [Recipe().rate_factor(step, 10) for step in range(10)]
    assert factors == pytest.approx([1 / 2, 1, 1, 7 / 8, 6 / 8, 5 / 8, 4 / 8, 3 / 8, 2 / 8, 1 / 8])
    optimizer = make_optimizer(random_model, Recipe(encoder_rate=1.0, head_rate=5.0, vocabulary_factor=0.5))
    rates = {parameter: group["lr"] for group in optimizer.param_groups for parameter in group["params"]}
    bert = random_model.encoder.network
    parts = (bert.embeddings, *bert.encoder.layer, random_model.table_head)
    assert [{rates[parameter] for parameter in part.parameters()} for part in parts] == [{0.5, 1}, {0.9}, {1}, {5}]
