"""The reader's machinery, on a tiny model with random weights."""

import json
import shutil

import numpy as np
import pytest

import hyperred
from hyperred.annotation.refit import refit
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.records.judgement_log import JudgementLog
from hyperred_build.records.judgements import Judgement
from hyperred_build.verifier.facts import Reason
from hyperred_build.verifier.reader.encoder import load_encoder
from hyperred_build.verifier.reader.last_layer import LastLayer
from hyperred_build.verifier.taught import taught_path
from tests.annotation.reviewing import tasks_of
from tests.world import AWARD, WHEN, build, export

SCORES = "SELECT document_id, score FROM aligned_facts"


@pytest.fixture
def own(tmp_path):
    """Return a function that writes so many documents and their graph. In every other one, the prize is a jest."""

    def write(count):
        verbs = ("won", "lampooned , in jest ,")
        texts = [f"Vey{number} {verbs[number % 2]} the Orby Prize in {1900 + number}." for number in range(count)]
        lines = [json.dumps({"id": str(number), "text": text}) for number, text in enumerate(texts)]
        rows = [f"Vey{number},award received,Orby Prize,point in time,{1900 + number}" for number in range(count)]
        (tmp_path / "documents.jsonl").write_text("\n".join(lines))
        (tmp_path / "graph.csv").write_text("\n".join(["head,relation,tail,qualifier,value", *rows]))
        files = {"documents": tmp_path / "documents.jsonl", "graph": tmp_path / "graph.csv", "out": tmp_path / "out"}
        return files | {"min_count": 1, "threshold": 0}

    return write


@pytest.mark.parametrize("length", [5, 70, 256])
def test_transformers_and_torch_and_onnx_give_one_encoding(tiny_reader, tiny_base, length):
    import torch
    from transformers import AutoModelForSequenceClassification

    from benchmarks.verifier.network import Network

    ids = torch.randint(30, (1, length), generator=torch.Generator().manual_seed(length))
    padded, lengths = torch.nn.functional.pad(ids, (0, 3)), torch.tensor([length])
    reference, network = AutoModelForSequenceClassification.from_pretrained(tiny_base), Network(tiny_base)
    with torch.no_grad():
        unadapted = reference.pooler(reference.deberta(ids).last_hidden_state)
        torch.testing.assert_close(network.pooled(padded, lengths), unadapted, atol=1e-4, rtol=0)
        network.load_state_dict(torch.load(tiny_base / "network.pt"))
        adapted = network.pooled(ids, lengths)[0].numpy()
    in_int8 = load_encoder(tiny_base)._read(ids[0].tolist())
    assert np.abs(in_int8 - adapted).mean() < 0.1 * np.abs(unadapted.numpy() - adapted).mean()


def test_a_score_depends_on_no_other_fact_and_on_no_number_of_workers(tiny_reader, own, tmp_path):
    alone = dict(build(**own(2), **tiny_reader).rows(SCORES))
    together = dict(
        hyperred.build(**own(9) | {"out": tmp_path / "more", "workers": 4}, **tiny_reader).sql(SCORES).fetchall()
    )
    assert alone.items() <= together.items() and len(set(together.values())) == 9


@pytest.mark.slow
def test_nothing_is_read_twice_as_a_build_grows_or_its_settings_move(tiny_reader, own, reads):
    built = build(**own(4), **tiny_reader)
    scores = dict(built.rows(SCORES))
    build(**own(6), overwrite=True)
    assert len(reads) == 6
    export(built.out, threshold=0.0001)
    assert dict(export(built.out, verify="quick").rows(SCORES))["0"] != scores["0"]
    assert dict(export(built.out, verify="learned").rows(SCORES)).items() >= scores.items()
    assert len(reads) == 6


def test_on_wikipedia_only_what_the_linear_model_doubts_is_read(tiny_reader, world, reads):
    prize = world.item("Orby Prize")
    for name, verb in (("Ada", "won"), ("Ida", "bagged")):
        world.state(world.item(name, f"'''{name}''' {verb} the [[Orby Prize]] in 1950."), AWARD, prize, {WHEN: "1950"})
    world.build(**tiny_reader, threshold=0)
    assert len(reads) == 1


def test_without_the_base_a_build_stops_before_any_work_and_names_both_ways_out(empty_cache, own, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(empty_cache))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(BuildError, match=r"could not be downloaded.*--reader-base.*--verify quick"):
        build(**own(2), verify="learned")
    assert not own(2)["out"].exists()

    built = build(**own(2), verify="quick")
    with pytest.raises(BuildError, match="could not be downloaded"):
        export(built.out, verify="learned")


def test_another_model_is_refused_as_the_base(empty_cache, tiny_base, own, tmp_path):
    for folder, problem in ((tiny_base, "SHA-256 differs"), (tmp_path, "there is no model.safetensors")):
        with pytest.raises(BuildError, match=problem):
            build(**own(2), verify="learned", reader_base=folder)


@pytest.mark.slow
def test_the_merged_model_needs_no_base_and_a_damaged_one_is_named(tiny_reader, own, empty_cache, tmp_path):
    build(**own(2), **tiny_reader)
    load_encoder.cache_clear()
    assert len(build(**own(2) | {"out": tmp_path / "second"}, verify="learned").rows(SCORES)) == 2
    next(empty_cache.rglob("encoder.onnx")).write_bytes(b"cut")
    load_encoder.cache_clear()
    with pytest.raises(BuildError, match=f"Delete {empty_cache}"):
        build(**own(2) | {"out": tmp_path / "third"}, verify="learned")


@pytest.mark.slow
def test_the_sample_needs_no_base_even_if_the_last_release_built_it(released_code, tmp_path, empty_cache, monkeypatch):
    monkeypatch.delenv("HYPERRED_DEFAULTS")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    demo = "import sys, hyperred.cli; hyperred.cli.main(['demo', '--out', sys.argv[1]])"
    released_code(demo, tmp_path / "old", release="9f92ebe")
    assert build(out=tmp_path / "old").rows(SCORES) == build(out=tmp_path / "new").rows(SCORES)


@pytest.mark.parametrize(
    ("odds", "is_plain", "score", "reason"),
    [
        ((-2, 9), False, 0.1192, Reason.NO_TRIPLET),
        ((9, -2), False, 0.1192, Reason.NO_QUALIFIER),
        ((2, -9), True, 0.8808, Reason.NO_TRIPLET),
    ],
)
def test_the_reason_is_the_part_that_is_likelier_to_be_unstated(odds, is_plain, score, reason):
    layer = LastLayer(np.array([[0.0, bias] for bias in odds]))
    assert layer.assess(np.ones(1, np.float16), is_plain=is_plain) == (score, reason)


def taught_that_jests_are_unstated(built):
    store = JudgementLog(BuildFolder(built.out))
    labels = {True: "invalid triplet", False: "correct"}
    store.add(
        Judgement(task.subject, "ada", labels["jest" in task.sentence], teaches=True) for task in tasks_of(store, 99)
    )
    assert refit(store.folder).is_better
    return store.folder


def kept_in_jest(built):
    """Return how many facts are kept, of those in earnest and of those in jest, in documents that taught nothing."""
    query = """SELECT count(*) FILTER (score >= 0.5) / count(*) FROM aligned_facts JOIN offered USING (fact_id)
        WHERE offered.split <> 'train' GROUP BY sentence LIKE '%jest%' ORDER BY sentence LIKE '%jest%'"""
    return built.column(query)


@pytest.mark.slow
def test_teaching_fits_the_last_layer_and_reads_no_sentence_again(tiny_reader, own, reads):
    built = build(**own(60), **tiny_reader)
    assert kept_in_jest(built) != [1, 0]
    taught_that_jests_are_unstated(built)
    reads.clear()
    assert kept_in_jest(export(built.out)) == [1, 0] and not reads


def test_the_shards_share_one_reading_of_what_was_taught(tiny_reader, own, reads, monkeypatch):
    monkeypatch.setattr("hyperred_build.own.documents.stage.BATCH_BYTES", 30_000)
    built = build(**own(60), **tiny_reader, workers=1)
    assert len(built.shard_times["verify"]) > 1
    taught_that_jests_are_unstated(built)
    shutil.rmtree(built.out / "replies")
    reads.clear()
    export(built.out)
    assert len(reads) == 60


@pytest.mark.slow
def test_weights_that_the_last_release_refitted_teach_the_reader_too(tiny_reader, own):
    built = build(**own(60), verify="quick")
    path = taught_path(taught_that_jests_are_unstated(built))
    today = json.loads(path.read_text())
    version_1 = json.dumps({"hyperred_format": 1, "documents": today["documents"], "weights": today["weights"]})

    def as_of_the_last_release():
        path.write_text(version_1)
        description = built.out / "build.json"
        description.write_text(json.dumps(json.loads(description.read_text()) | {"hyperred_format": 2}))

    as_of_the_last_release()
    assert kept_in_jest(export(built.out, **tiny_reader)) == [1, 0]
    assert json.loads(path.read_text()) == today

    as_of_the_last_release()
    (built.out / "annotations/judgements.sqlite").unlink()
    with pytest.raises(BuildError, match=r"--verify quick.*--forget-refit"):
        export(built.out)
    assert kept_in_jest(export(built.out, verify="quick")) == [1, 0]
