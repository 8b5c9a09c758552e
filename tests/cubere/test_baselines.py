import pytest
import torch
from torch.nn.functional import one_hot
from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

from cubere.data import Fact, Sentence, read_sentences
from cubere.errors import CubeREError
from cubere.extractor import Extractor
from cubere.models.generative import Generative, write_facts
from cubere.models.pipeline import Pipeline, Triplet, decode_table, decode_tags
from cubere.network.batches import to_device
from cubere.network.encoder import Seq2SeqEncoder, WordEncoder
from cubere.scoring import score_found

PARKER = Sentence(
    ("Parker", "received", "his", "PhD", "from", "Harvard", "."),
    (Fact((0, 1), "educated at", (5, 6), "academic degree", (3, 4)),),
)


def generative(encoder, sentences):
    return Generative.untrained(Seq2SeqEncoder(encoder), sentences, dropout=0.0)


def parse(model, text, tokens):
    return model.parse(model.encoder.framed(text), tokens)


def test_gold_facts_survive_the_table_and_the_tags(tiny_encoder, sentences):
    model = Pipeline.untrained(WordEncoder(tiny_encoder), sentences, dropout=0.0)
    for group in model.groups(model.encoder.windows(sentences[:30])):
        targets, lengths = model.targets(group, group.windows), group.lengths
        table = one_hot(torch.from_numpy(targets["table"]).long().abs()).float()  # padding becomes a relation
        triplets = decode_table(table, lengths, model.relations)
        assert {
            (row, Fact(*triplet, *qualifier))
            for (row, triplet, _), tags in zip(triplets, targets["tags"], strict=True)
            for qualifier in decode_tags(tags[: lengths[row]], model.qualifiers)
        } == {(row, fact) for row, window in enumerate(group.windows) for fact in window.facts}


def test_tags_keep_adjacent_values_apart_and_mend_a_missing_beginning():
    values = [("a", (0, 2)), ("a", (2, 3)), ("b", (3, 5)), ("a", (6, 7))]
    assert list(decode_tags([1, 2, 1, 4, 4, 0, 2], ["a", "b"])) == values


def test_the_tagger_reads_the_sentence_and_then_the_triplet(tiny_bart):
    model = Pipeline.untrained(WordEncoder(tiny_bart), [PARKER], dropout=0.0)
    question = model._question(*model.encoder.windows([PARKER]), Triplet(*PARKER.facts[0][:3]))
    text = model.encoder.tokenizer.decode(question.pieces, skip_special_tokens=True)
    assert text.split() == [*PARKER.tokens, "Parker", "|", "educated", "at", "|", "Harvard"]


def test_facts_are_written_in_the_papers_format():
    expected = (
        "Head Entity: Parker, Relation: educated at, Tail Entity: Harvard, Qualifier: academic degree, Value: PhD."
    )
    assert write_facts(PARKER) == expected


def test_gold_facts_survive_being_written(tiny_bart, sentences):
    marks = Sentence(
        ("Zoë", ",", "Jr", ".", "won", "U", ".", "S", ".", "1", ".", "5"), (Fact((0, 4), "a, b", (5, 9), "c", (9, 12)),)
    )
    model = generative(tiny_bart, gold := [*sentences[:30], marks])
    for sentence in gold:
        assert parse(model, write_facts(sentence), sentence.tokens) == sorted(sentence.facts)
    assert not model.dropped


def test_hyperreds_facts_survive_unless_their_words_recur(tiny_bart, shared_data):
    dev = read_sentences(shared_data / "hyperred" / "dev.json")
    model = generative(tiny_bart, dev)
    found = [parse(model, write_facts(sentence), sentence.tokens) for sentence in dev]
    assert not model.dropped
    assert score_found(found, dev)["fact"]["f1"] > 0.98


def test_output_that_makes_no_fact_is_counted_and_spares_the_rest(tiny_bart):
    model, good = generative(tiny_bart, [PARKER]), write_facts(PARKER)
    texts = ["Well,", good.replace("educated", "born"), good, good.replace("Harvard", "Harv"), good[:-3]]
    assert parse(model, " ".join(texts), PARKER.tokens) == list(PARKER.facts)
    assert model.dropped == {"not in the format": 2, "unknown label": 1, "words not in the sentence": 1}


def test_of_several_mentions_the_nearest_is_taken(tiny_bart):
    tokens = ("Parker", "said", "that", *PARKER.tokens, "So", "says", "Harvard")
    assert parse(generative(tiny_bart, [PARKER]), write_facts(PARKER), tokens) == [PARKER.facts[0].shifted(3)]


@pytest.mark.parametrize("tied", [True, False])
def test_t5_and_flan_t5_survive_a_checkpoint(tmp_path, tiny_bart, tied):
    AutoTokenizer.from_pretrained(tiny_bart).save_pretrained(tmp_path)
    sizes = {"vocab_size": 500, "d_model": 16, "d_ff": 16, "num_layers": 1, "num_heads": 1}
    network = T5ForConditionalGeneration(T5Config(decoder_start_token_id=0, tie_word_embeddings=tied, **sizes))
    if not tied:
        network.lm_head.weight = torch.nn.Parameter(torch.randn(500, 16))
    network.save_pretrained(tmp_path)
    model = generative(tmp_path, [PARKER]).eval()
    (group,) = model.groups(model.encoder.windows([PARKER]))
    batch = to_device(group.inputs() | model.targets(group, group.windows), model.device)
    model.save_pretrained(tmp_path / "model")
    assert Extractor.from_pretrained(tmp_path / "model", "cpu").loss(batch) == model.loss(batch)


def test_an_encoder_that_cannot_write_is_refused(tiny_encoder):
    with pytest.raises(CubeREError, match="needs a sequence-to-sequence"):
        Seq2SeqEncoder(tiny_encoder)
