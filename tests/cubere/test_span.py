import pytest
import torch

from cubere.data import Fact, Sentence, read_sentences
from cubere.extractor import Extractor
from cubere.models.span.layers import NEVER, Labels, pool_between, ranking_loss
from cubere.models.span.model import SpanModel
from cubere.network.encoder import WordEncoder
from cubere.scoring import best_threshold, score_found

# Nested entities, adjacent ones, and two relations on one pair: none fits in a cube.
AWKWARD = Sentence(
    ("Ada", "Vey", "Orby", "Prize", "1950", "won"),
    (
        Fact((0, 2), "award received", (2, 4), "point in time", (4, 5)),
        Fact((0, 2), "nominated for", (2, 4), "point in time", (4, 5)),
        Fact((0, 2), "award received", (2, 4), "conferred by", (2, 3)),
    ),
)


def gold_logits(model, group):
    """Turn a window's training targets into the logits of a model that is sure of them."""
    targets = model.targets(group, group.windows)
    spans, pairs = torch.from_numpy(targets["gold_spans"][0]), torch.from_numpy(targets["gold_pairs"][0])
    kept, ranks = spans.unique(return_inverse=True)
    k, (head, tail, value), (relation, qualifier) = len(kept), ranks.T, model.label_pairs[pairs].T
    relations = torch.full((k, k, len(model.relations)), NEVER)
    qualifiers = torch.full((k, k, k, len(model.qualifiers)), NEVER)
    relations[head, tail, relation] = qualifiers[head, tail, value, qualifier] = 5.0
    return kept[None], relations[None], qualifiers[None]


def round_trip(encoder, sentences):
    model = SpanModel.untrained(WordEncoder(encoder), sentences, dropout=0.0)

    def find(group, scores, threshold):
        alone = (next(model.groups([window])) for window in group.windows)
        return [model.decode(*gold_logits(model, one))[0] if one.windows[0].facts else {} for one in alone]

    model.forward, model.find = lambda batch: None, find
    return score_found(model.read(sentences, 0.0), sentences)["fact"]


@pytest.fixture
def model(tiny_encoder, sentences):
    """An untrained model that is bold enough to find facts."""
    torch.manual_seed(0)
    model = SpanModel.untrained(WordEncoder(tiny_encoder), sentences, dropout=0.0)
    for layer in (model.span_layer.roles, model.fact_layer.relations, model.fact_layer.qualifiers):
        torch.nn.init.constant_(layer.bias, 0.3)
    return model


def test_gold_facts_survive_encoding_and_decoding(tiny_encoder, sentences):
    assert round_trip(tiny_encoder, sentences[:30])["f1"] == 1
    assert round_trip(tiny_encoder, [AWKWARD])["recall"] == 1


def test_hyperreds_facts_survive_too(tmp_path, shared_data):
    from benchmarks.cubere_stand_ins import write_random_bert

    dev = read_sentences(shared_data / "hyperred" / "dev.json")
    encoder = write_random_bert(tmp_path, dev, hidden_size=12, num_hidden_layers=1, intermediate_size=12)
    assert round_trip(encoder, dev)["f1"] > 0.999


def test_facts_use_only_real_words_and_pairs_of_labels_from_training(model):
    found = model.extract([("He", "won", "it"), ("Tom", "Orr", "was", "mayor", "from", "1950")], threshold=0)
    labels = {(fact.relation, fact.qualifier) for facts in found for fact in facts}
    assert len(labels) > 1
    assert labels <= {
        ("award received", "point in time"),
        ("position held", "start time"),
        ("position held", "end time"),
    }
    assert max(end for fact in found[0] for _, end in fact.spans) == 3


def test_a_variant_gives_way_only_to_a_better_fact_that_was_kept(model):
    """The second head overlaps both others, which do not overlap each other."""
    heads = [(0, 2), (1, 3), (2, 4)]
    facts = [Fact(head, "award received", (5, 6), "point in time", (7, 8)) for head in heads]
    numbers = [model._numbers(fact) for fact in facts]
    kept = torch.tensor([[head for head, _, _ in numbers] + numbers[0][1:]])
    relations, qualifiers = torch.full((1, 5, 5, 2), NEVER), torch.full((1, 5, 5, 5, 3), NEVER)
    relations[0, :3, 3, model.relations.index("award received")] = torch.tensor([3.0, 2.0, 1.0])
    qualifiers[0, :3, 3, 4, model.qualifiers.index("point in time")] = 0.0
    assert list(*model.decode(kept, relations, qualifiers)) == [facts[0], facts[2]]
    assert list(*model.decode(kept, relations, qualifiers, threshold=0.8)) == [facts[0]]
    assert model.decode(kept, relations, qualifiers, threshold=0.99) == [{}]


def test_a_pair_reads_the_words_between_its_spans():
    starts, ends = torch.tensor([[6, 0, 1]]), torch.tensor([[7, 2, 5]])
    pooled = pool_between(torch.eye(8)[None], starts, ends)[0]
    assert pooled[0, 1].tolist() == pooled[1, 0].tolist() == [0, 0, 0.5, 0.5, 0.5, 0.5, 0, 0]
    assert pooled[0, 2].tolist() == [0, 0, 0, 0, 0, 1, 0, 0]
    assert not pooled[1, 2].any()


def test_given_gold_spans_it_uses_them_all_and_no_others(model, sentences):
    model.kept_spans = 2
    found = model.read(sentences[:10], 0.0, model.inputs_with_gold_spans)
    for sentence, facts in zip(sentences, found, strict=False):
        assert {span for fact in facts for span in fact.spans} == {s for fact in sentence.facts for s in fact.spans}


def test_the_threshold_is_chosen_on_dev_and_saved(tmp_path, model, sentences):
    tokens = [sentence.tokens for sentence in sentences[:5]]
    dev = [
        Sentence(words, tuple(facts))
        for words, facts in zip(tokens, model.extract(tokens, threshold=0.15), strict=True)
    ]
    assert model.evaluate(dev)["fact"]["f1"] < model.tune(dev) == 1
    model.save_pretrained(tmp_path)
    assert Extractor.from_pretrained(tmp_path, "cpu").evaluate(dev)["fact"]["f1"] == 1


def test_among_equal_thresholds_the_usual_one_wins():
    right, wrong, _ = AWKWARD.facts
    gold = [Sentence(AWKWARD.tokens, (right,))]
    assert best_threshold([{right: 0.9, wrong: 0.62}], gold, 0.3) == 0.65
    assert best_threshold([{right: 0.9}], gold, 0.3) == best_threshold([], [], 0.3) == 0.3


def test_the_loss_is_two_softmaxes_against_zero():
    logits, gold = torch.tensor([2.0, -1.0, 0.5, NEVER]), torch.tensor([True, False, False, False])
    expected = torch.tensor([0, -2.0]).logsumexp(0) + torch.tensor([0, -1, 0.5]).logsumexp(0)
    assert ranking_loss(logits, gold).item() == pytest.approx(expected.item())


def test_the_loss_of_facts_is_that_of_listing_them_all(model):
    torch.manual_seed(0)
    k, rows = 3, 20
    relations, qualifiers = 3 * torch.randn(rows, k, k, 2), 3 * torch.randn(rows, k, k, k, 3)
    triples, pairs, usable = torch.randint(4, (rows, 5)) * 7, torch.randint(3, (rows, 5)), torch.rand(rows, 5) < 0.6
    every = model._fact_logits(relations[:, :, :, None], qualifiers).flatten(1, 3)
    gold = torch.zeros_like(every, dtype=torch.bool)
    gold[usable.nonzero()[:, 0], triples[usable], pairs[usable]] = True
    loss = model._fact_loss(Labels([], relations, qualifiers), triples, pairs, usable)
    assert torch.allclose(loss, ranking_loss(every.flatten(1), gold.flatten(1)), rtol=1e-5)
