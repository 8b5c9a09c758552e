import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from cubere import comparison
from cubere.cli import main
from cubere.comparison import Variant, variants
from cubere.comparison.tables import paper_tables
from cubere.training.trainer import Trainer


@pytest.fixture
def data(tmp_path, sentences):
    (tmp_path / "data").mkdir()
    for split, part in {"train": sentences[:16], "dev": sentences[16:20], "test": sentences[20:24]}.items():
        (tmp_path / "data" / f"{split}.json").write_text("".join(sentence.to_line() for sentence in part))
    return tmp_path / "data"


@pytest.fixture
def compare(tmp_path, data, capsys):
    def run(*options):
        main(["compare", str(data), "--out", str(tmp_path / "runs"), "--epochs=1", "--batch-size=8", *options])
        return capsys.readouterr()

    return run


def rows(text, title):
    table = text.split(title)[1].split("\n\n")[1]
    return [re.split(r"\s*\|\s*", line)[1:-1] for line in table.splitlines()[2:]]


@pytest.mark.slow
def test_a_comparison_prints_the_papers_tables(compare, tiny_encoder):
    out, _ = compare("--models", f"span={tiny_encoder}", "--seeds=1", "--gold-spans")
    assert [row[:4] for row in rows(out, "Table 3")] == [
        [name, tiny_encoder, "1", "1"] for name in ("span", "span, given gold spans")
    ]
    assert len(rows(out, "Table 4")) == 2
    ((*_, speed, memory),) = rows(out, "Table 7")
    assert float(speed.replace(",", "")) > 0 < float(memory)


def test_a_stopped_sweep_resumes_and_repeats_nothing(tmp_path, compare, tiny_encoder, monkeypatch):
    monkeypatch.setattr(comparison, "ProcessPoolExecutor", lambda *_, **__: ThreadPoolExecutor(1))
    options = ["--models", f"cubere={tiny_encoder}", "--seeds=2", "--prunings", "5", "--shares", "0.5", "1"]
    run, started = Trainer.run, []

    def stop_the_fourth(trainer):
        started.append((trainer.model.kept_words, trainer.steps))
        if len(started) == 4:
            raise KeyboardInterrupt
        return run(trainer)

    monkeypatch.setattr(Trainer, "run", stop_the_fourth)
    with pytest.raises(SystemExit):
        compare(*options)
    out, _ = compare(*options)
    assert started == [(20, 2), (5, 2), (20, 1), (20, 2), (20, 2), (5, 2), (20, 1)]
    assert [row[2] for row in rows(out, "Figure 3") + rows(out, "Figure 6")] == ["5", "50%", "100%"]
    assert compare(*options).out == out

    with pytest.raises(SystemExit, match="differs in epochs"):
        compare(*options, "--epochs=2")
    out, _ = compare("--models", f"cubere={tiny_encoder}", "--seeds=1", "--epochs=2", "--overwrite")
    assert rows(out, "Table 3")[0][2] == "2"


@pytest.mark.parametrize(
    ("command", "encoder"),
    [
        (["train"], "FacebookAI/roberta-base"),
        (["train", "--model=span"], "FacebookAI/roberta-base"),
        (["train", "--model=pipeline"], "distilbert/distilbert-base-uncased"),
        (["train", "--encoder=paper"], "google-bert/bert-base-uncased"),
        (["train", "--model=generative", "--encoder=paper"], "facebook/bart-base"),
        (["compare", "--models=cubere"], "google-bert/bert-base-uncased"),
    ],
)
def test_training_prefers_roberta_and_a_comparison_keeps_the_papers_encoder(
    tmp_path, data, monkeypatch, command, encoder
):
    def absent(name):
        raise OSError("not here")

    monkeypatch.setattr(comparison, "ProcessPoolExecutor", lambda *_, **__: ThreadPoolExecutor(1))
    monkeypatch.setattr("transformers.AutoConfig.from_pretrained", absent)
    with pytest.raises(SystemExit, match=f"cannot load the encoder {encoder}:"):
        main([*command, str(data), f"--out={tmp_path / 'out'}"])


def test_a_table_gives_the_mean_and_deviation_against_the_chosen_gold():
    def run(f1):
        def scores(value):
            score = dict.fromkeys(("precision", "recall", "f1"), value)
            return {split: {"fact": score, "triplet": score} for split in ("dev", "test")}

        costs = dict.fromkeys(("epochs", "parameters", "training_seconds", "peak_bytes", "sentences_a_second"), 1)
        return {"encoder": "e", "scores": {"text": {"released": scores(f1), "one label a cell": scores(1)}}, **costs}

    runs = {Variant("cubere"): [run(0.4), run(0.5), run(0.6)]}
    assert rows(paper_tables(runs), "Table 3")[0][-1] == "50.0 ± 10.0"
    assert rows(paper_tables(runs, one_label_per_cell=True), "Table 3")[0][-1] == "100.0 ± 0.0"


def test_only_models_that_prune_are_swept_by_size():
    assert variants(["span", "pipeline=x/y"], [4]) == [
        Variant("span"),
        Variant("pipeline", "x/y"),
        Variant("span", pruning=4),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--models", "spam"], 'no model "spam"'),
        (["--models", "pipeline", "--prunings", "5"], "only cubere and span"),
        (["--shares", "0"], "more than 0"),
        ([], "no dev sentences"),
    ],
)
def test_a_fault_is_named_before_anything_trains(tmp_path, compare, data, options, message):
    (data / "dev.json").unlink()
    with pytest.raises(SystemExit, match=message):
        compare(*options)
    assert not (tmp_path / "runs").exists()
