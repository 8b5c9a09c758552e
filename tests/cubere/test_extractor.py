"""Prediction and checkpoints."""

import json
import shutil
import unicodedata
from functools import partial
from unittest.mock import MagicMock

import pytest
import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, ByT5Tokenizer, PreTrainedTokenizerFast

from cubere.data import Sentence
from cubere.errors import CubeREError
from cubere.extractor import Extractor
from cubere.models.cube.model import CubeRE
from cubere.models.span.model import SpanModel
from cubere.network.batches import groups, to_device
from cubere.network.encoder import WordEncoder
from cubere.network.pieces import WordPieces
from cubere.prediction.passages import Excerpt, split_text

TEXT = "Tom Orr was mayor from 1950 to 1961.  She won the Orby   Prize in May 1994."


@pytest.fixture(scope="module")
def model(trained):
    return Extractor.from_pretrained(trained, "cpu")


def test_facts_come_with_their_words_and_offsets(model):
    *office, prize = model.predict(TEXT)
    assert [(fact.head.text, fact.tail.text, fact.qualifier, fact.value.text) for fact in office] == [
        ("Tom Orr", "mayor", "start time", "1950"),
        ("Tom Orr", "mayor", "end time", "1961"),
    ]
    assert (prize.head, prize.tail) == (Excerpt("She", 38, 41), Excerpt("Orby   Prize", 50, 62))
    assert str(prize).endswith("She | award received | Orby   Prize | point in time | May 1994")


def test_a_threshold_keeps_the_surer_facts(random_model):
    *_, second, first = sorted(random_model.predict(TEXT), key=lambda fact: fact.confidence)
    assert 0 < second.confidence < first.confidence <= 1
    assert random_model.predict(TEXT, threshold=(second.confidence + first.confidence) / 2) == [first]


def test_accents_typed_apart_from_their_letters_change_no_token():
    (passage,) = split_text(unicodedata.normalize("NFD", "Zoë Vögel won."))
    assert passage.tokens == ("Zoë", "Vögel", "won", ".")
    assert passage.spans[:2] == [(0, 4), (5, 11)]


def test_several_texts_are_predicted_on_at_once(model):
    texts = [TEXT, "", "He won the Veyland Medal in 1972."]
    assert [[fact.tail for fact in facts] for facts in model.predict(texts)] == [
        [fact.tail for fact in model.predict(text)] for text in texts
    ]


def test_what_is_not_text_is_refused(model):
    for wrong, message in [(None, "a string or"), (b"She", "a string or"), ("She won \ud83d.", "lone surrogate")]:
        with pytest.raises(CubeREError, match=message):
            model.predict(wrong)
    with pytest.raises(CubeREError, match="a list of tokens"):
        model.extract([TEXT])


def test_text_without_words_has_no_facts(model):
    assert model.predict(" \n") == []
    assert model.extract([[]]) == [{}]


def test_no_prediction_depends_on_its_batch_mates(random_model, sentences):
    tokens = [sentence.tokens for sentence in sentences[:20]] + [("He", "won")]
    together = random_model.extract(tokens)
    assert all(together[:20])
    for sentence, found in zip(tokens, together, strict=True):
        assert random_model.extract([sentence]) == [pytest.approx(found, abs=1e-4)]


def test_a_long_sentence_is_read_to_its_end(random_model, caplog):
    (found,) = random_model.extract([("Ada", "Vey", "won", "the", "Orby", "Prize", "in", "1950") * 50])
    assert 350 < max(end for fact in found for _, end in fact.spans) <= 400
    assert "overlapping windows: 1" in caplog.text


def test_windows_fit_the_encoder_and_keep_every_nearby_fact(random_model, sentences):
    tokens, facts = (), ()
    for sentence in sentences[:20]:
        facts += tuple(fact.shifted(len(tokens)) for fact in sentence.facts)
        tokens += sentence.tokens
    windows = random_model.encoder.windows([Sentence(tokens, facts)])
    assert max(len(window.pieces) for window in windows) <= 64
    assert {fact.shifted(window.offset) for window in windows for fact in window.facts} == set(facts)


def test_a_word_without_pieces_gets_one_of_its_own(random_model):
    (window,) = random_model.encoder.windows([Sentence(("He", "\u200b", "treasurer", "won"))])
    pieces = random_model.encoder.tokenizer.convert_ids_to_tokens(window.pieces.tolist())
    assert pieces == ["[CLS]", "He", "[UNK]", "treasur", "##er", "won", "[SEP]"]
    assert window.first_pieces.tolist() == [1, 2, 3, 5]


@pytest.mark.parametrize("kind", ["word pieces", "byte pairs", "in Python"])
def test_words_tokenised_together_get_the_pieces_that_each_gets_alone(tiny_encoder, tiny_bart, kind, monkeypatch):
    monkeypatch.setattr("cubere.network.pieces._WORDS_A_TEXT", 2)
    monkeypatch.setattr("cubere.network.pieces._MOST_KNOWN_WORDS", 3)
    source = tiny_bart if kind == "byte pairs" else tiny_encoder
    tokenizer = ByT5Tokenizer() if kind == "in Python" else AutoTokenizer.from_pretrained(source)
    word_pieces = WordPieces(tokenizer, most=5)
    for words in (["He", "won"], ["won", "", "chief whip", "Zoë", "[SEP]", "1950," * 9, "\u200b", "won"], ["He"], []):
        alone = [tokenizer(f" {word}", add_special_tokens=False).input_ids for word in words]
        alone = [pieces[:5] or [tokenizer.unk_token_id] for pieces in alone]
        pieces, counts = word_pieces(words)
        assert pieces.tolist() == [piece for word in alone for piece in word]
        assert counts.tolist() == [len(word) for word in alone]


def test_the_next_group_is_prepared_before_the_host_waits_for_the_scores(random_model, sentences):
    calls = MagicMock()
    for name in ("inputs", "forward", "find"):
        spy = MagicMock(wraps=getattr(random_model, name))
        calls.attach_mock(spy, name)
        setattr(random_model, name, spy)
    random_model.groups = partial(groups, budget=1)
    random_model.extract([sentence.tokens for sentence in sentences[:2]])
    assert [name for name, _, _ in calls.method_calls] == ["inputs", "forward", "inputs", "find", "forward", "find"]


@pytest.mark.parametrize("architecture", ["roberta", "distilbert", "modernbert", "t5"])
@pytest.mark.parametrize("kind", [CubeRE, SpanModel])
def test_other_encoders_learn_and_survive_a_checkpoint(tmp_path, sentences, kind, architecture):
    bytes_to_pieces = ByteLevelBPETokenizer()
    bytes_to_pieces.train_from_iterator((" ".join(sentence.tokens) for sentence in sentences), show_progress=False)
    PreTrainedTokenizerFast(tokenizer_object=bytes_to_pieces).save_pretrained(tmp_path / "encoder")
    config = AutoConfig.for_model(architecture, hidden_size=24, num_hidden_layers=1, num_attention_heads=2)
    AutoModel.from_config(config).save_pretrained(tmp_path / "encoder")
    model = kind.untrained(WordEncoder(tmp_path / "encoder"), sentences, dropout=0.0)
    windows = model.encoder.windows(sentences[:4])
    (group,) = groups(windows, budget=1000)
    batch = to_device(model.inputs(group) | model.targets(group, windows), model.device)
    before = model.eval().loss(batch)
    before.backward()
    torch.optim.SGD(model.parameters(), lr=0.001).step()
    model.save_pretrained(tmp_path / "model")
    assert Extractor.from_pretrained(tmp_path / "model", "cpu").loss(batch) == model.loss(batch) < before


def test_a_checkpoint_is_safetensors_and_json_and_stands_alone(tmp_path, random_model, sentences):
    random_model.save_pretrained(tmp_path / "saved")
    moved = (tmp_path / "saved").rename(tmp_path / "moved")
    assert {path.suffix for path in moved.rglob("*") if path.is_file()} == {".json", ".safetensors"}
    tokens = [sentence.tokens for sentence in sentences[:5]]
    assert Extractor.from_pretrained(moved, "cpu").extract(tokens) == random_model.extract(tokens)


def test_a_checkpoint_that_cannot_be_read_says_why(tmp_path, trained):
    with pytest.raises(CubeREError, match="is not a model"):
        Extractor.from_pretrained(tmp_path)
    copy = shutil.copytree(trained, tmp_path / "copy")
    (copy / "model.safetensors").write_bytes((trained / "model.safetensors").read_bytes()[:5000])
    with pytest.raises(CubeREError, match="is damaged"):
        Extractor.from_pretrained(copy)
    (copy / "cubere.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(CubeREError, match="checkpoint format 99"):
        Extractor.from_pretrained(copy)
