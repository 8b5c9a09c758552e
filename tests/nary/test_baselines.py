import math
import random
from collections import Counter

import numpy as np
import pytest
import torch

from cubere.catalogue import NARY_MODELS
from cubere.errors import CubeREError
from cubere.nary.data import Arc, Split, TokenNode, TupleEntity, TupleExample
from cubere.nary.models.ranker import Ranker
from tests.devices import ONE_CPU
from tests.nary.training import fitted, mean_precision, trainer_for

BASELINES = [name for name in NARY_MODELS if name != "lower-arity"]


@pytest.fixture(scope="module")
def tangled():
    """Random graphs with one-way, repeated and looping arcs and lone nodes, in which tuples have several examples."""
    rng, split = random.Random(0), Split([], [], {})
    for number in range(8):
        size = rng.randrange(4, 12)
        arcs = [[Arc(rng.choice("xyz"), rng.randrange(-1, size)) for _ in range(rng.randrange(3))] for _ in range(size)]
        lemmas = [rng.choice(["a", "A", "b", "c", f"rare{number}"]) for _ in range(size)]
        split.paragraphs.append([TokenNode(index=at, label="", lemma=lemmas[at], arcs=arcs[at]) for at in range(size)])
        for _ in range(2):
            entities = [
                TupleEntity(name, tuple(rng.sample(range(size), rng.randint(1, 2)))) for name in rng.sample("pqr", 3)
            ]
            split.examples.append(example := TupleExample(entities, number))
            split.labels.setdefault(example.ids, ["One", "Two", "N/A"][len(split.labels) % 3])
    return split


def literal_vector(model, split, example):
    """Song et al.'s equations, a node and an arc at a time."""
    encoder, nodes = model.schema.encoder, split.paragraphs[example.paragraph]
    counts = Counter(node.lemma.lower() for nodes in split.paragraphs for node in nodes)
    lemmas = [node.lemma.lower() if counts[node.lemma.lower()] > 5 else "<unknown>" for node in nodes]
    for index in (index for entity in example.entities for index in entity.indices):
        lemmas[index] = "<entity>"
    words = [encoder.narrow[0](encoder.words.weight[model.words.index(lemma)]).tanh() for lemma in lemmas]
    arc_weights = torch.cat([encoder.arc_from_label.weight, encoder.arc_from_word.weight], 1)
    gate_weights = torch.cat([encoder.gates_from_arcs.weight, encoder.gates_from_states.weight], 1)
    arcs = []
    for source, arc in ((node.index, arc) for node in nodes for arc in node.arcs if arc.to_index >= 0):
        joined = torch.cat([encoder.labels.weight[model.arcs.index(arc.label)], words[source]])
        arcs.append((source, arc.to_index, (arc_weights @ joined + encoder.arc_from_label.bias).tanh()))
    zero = torch.zeros(16)
    states, cells = [zero] * len(nodes), [zero] * len(nodes)
    for _ in range(5):
        last = list(states)
        for node in range(len(nodes)):
            sums = [
                sum((vector for _, target, vector in arcs if target == node), zero),
                sum((vector for source, _, vector in arcs if source == node), zero),
                sum((last[source] for source, target, _ in arcs if target == node), zero),
                sum((last[target] for source, target, _ in arcs if source == node), zero),
            ]
            keep, show, remember, new = (gate_weights @ torch.cat(sums) + encoder.gates_from_arcs.bias).chunk(4)
            cells[node] = remember.sigmoid() * cells[node] + keep.sigmoid() * new.tanh()
            states[node] = show.sigmoid() * cells[node].tanh()
    return torch.cat([sum(states[at] for at in entity.indices) / len(entity.indices) for entity in example.entities])


def test_the_batched_encoder_gives_the_vectors_and_gradients_of_its_equations(tangled):
    model = trainer_for({"train": tangled}, "graph-state").model.cpu().eval()
    chosen = np.array([9, 0, 15, 1, 9, 4])
    batched = model.schema.read(model.prepare(tangled), chosen)
    literal = torch.stack([literal_vector(model, tangled, tangled.examples[number]) for number in chosen])
    torch.testing.assert_close(batched, literal)
    weights = list(model.schema.encoder.parameters())
    torch.testing.assert_close(*(torch.autograd.grad(each.square().sum(), weights) for each in (batched, literal)))


@pytest.mark.parametrize("name", BASELINES)
@torch.no_grad()
def test_scores_equal_those_worked_out_a_tuple_at_a_time(tangled, name, monkeypatch):
    monkeypatch.setattr("cubere.nary.models.baselines.Examples.texts_at_once", 5)
    with torch.enable_grad():
        model = fitted(trainer_for({"train": tangled}, name))

    def expected(ids):
        if name == "model-f":
            return model.schema.known @ model.table[model.settings["keys"].index(" | ".join(ids))]
        if name == "model-e":
            entities = [model.table[model.settings["keys"].index(each)] for each in ids]
            return model.schema.known @ torch.cat([vector / vector.norm() for vector in entities])
        texts = torch.stack([literal_vector(model, tangled, each) for each in tangled.examples if each.ids == ids])
        if name == "graph-state":
            return (texts @ model.schema.known.T + model.bias[1:]).amax(0)
        return torch.stack([(texts @ query).softmax(0) @ texts @ query for query in model.schema.known])

    torch.testing.assert_close(model(model.prepare(tangled)), torch.stack([*map(expected, tangled.labels)]))


@pytest.mark.parametrize(("name", "choices"), [("graph-state", 3), ("model-e", 8), ("model-f", 8), ("rowless-f", 8)])
def test_with_all_scores_at_zero_the_loss_is_a_guess_among_the_classes_or_k_negatives(splits, name, choices):
    trainer = trainer_for(splits, name, **{} if name == "graph-state" else {"negatives": 7})
    for parameter in trainer.model.parameters():
        parameter.data.zero_()
    assert next(trainer.run()).item() == pytest.approx(math.log(choices))


@pytest.mark.parametrize("name", BASELINES)
def test_each_fits_a_tiny_set_and_its_checkpoint_ranks_alike(splits, name, tmp_path):
    trainer = trainer_for(splits, name, accelerator=ONE_CPU, epochs=20, batch_size=40)
    assert mean_precision(trainer.model, splits["train"]) < 0.5
    model = fitted(trainer)
    assert mean_precision(model, splits["train"]) > 0.9
    model.save_pretrained(tmp_path)
    loaded = Ranker.from_pretrained(tmp_path, "cpu")
    assert loaded.rank(loaded.prepare(splits["dev"])) == model.rank(model.prepare(splits["dev"]))


@pytest.mark.parametrize("name", ["model-e", "model-f"])
def test_the_labels_of_dev_and_test_play_no_part_in_training_and_a_stranger_is_refused(splits, tangled, name):
    blind = {key: split._replace(labels=dict.fromkeys(split.labels, "N/A")) for key, split in splits.items()}
    blind["train"] = splits["train"]
    model, other = (fitted(trainer_for(data, name, accelerator=ONE_CPU)) for data in (splits, blind))
    assert model.table.equal(other.table)
    with pytest.raises(CubeREError, match="only what it met in training"):
        model.prepare(tangled)
