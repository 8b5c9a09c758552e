"""The fast model against the literal version of the paper's equations."""

import copy

import numpy as np
import pytest
import torch

from benchmarks import cubere_literal as literal
from benchmarks.cubere_stand_ins import pruned
from cubere.data import Fact, Sentence, read_sentences
from cubere.models.cube.decoding import decode, merge_cells, outer
from cubere.models.cube.model import CubeRE
from cubere.network.batches import groups, to_device
from cubere.network.encoder import WordEncoder
from cubere.recipe import Recipe
from cubere.scoring import one_label_per_cell, score
from cubere.training.trainer import Trainer
from tests.devices import ONE_CPU

CLASHING = Sentence(
    ("Ada", "Vey", "was", "chief", "whip", "in", "1950"),
    (
        Fact((0, 2), "position held", (3, 5), "start time", (6, 7)),
        Fact((0, 2), "award received", (3, 5), "end time", (6, 7)),
        Fact((1, 2), "position held", (4, 5), "point in time", (6, 7)),
    ),
)


@pytest.fixture
def windows(random_model, sentences):
    """Sentences longer and shorter than the pruning size, one with clashing labels, and one with no facts."""
    return random_model.encoder.windows([*sentences[:30], CLASHING, Sentence(("He", "won", "."))])


def assert_same_gradients(model, reference):
    for (name, ours), theirs in zip(model.named_parameters(), reference.parameters(), strict=True):
        if "pooler" not in name:
            torch.testing.assert_close(ours.grad, theirs.grad, rtol=1e-3, atol=1e-5, check_dtype=False, msg=name)


def test_logits_equal_the_literal_ones(random_model, windows):
    (group,) = groups(windows, budget=10_000)
    ours = random_model(to_device(group.inputs(), random_model.device))
    theirs = pruned(literal.forward(random_model, group.windows))
    cells = outer(ours.real, ours.real, ours.real)
    assert ours.positions.where(ours.real, -1).equal(theirs.positions)
    torch.testing.assert_close(ours.table[cells[..., 0]], theirs.table[cells[..., 0]], rtol=0, atol=1e-4)
    torch.testing.assert_close(ours.cube[cells], theirs.cube[cells], rtol=0, atol=1e-4)


def test_a_step_in_groups_has_the_literal_loss_and_gradients(random_model, windows):
    reference = copy.deepcopy(random_model).double()
    expected = literal.loss(reference, windows)
    expected.backward()
    loss = Trainer(random_model, windows, Recipe(), seed=0, accelerator=ONE_CPU).backward(windows)
    assert loss.item() == pytest.approx(expected.item(), rel=1e-5)
    assert_same_gradients(random_model, reference)


def test_padding_to_fixed_shapes_changes_no_gradient(random_model, windows):
    reference = copy.deepcopy(random_model)
    literal.loss(reference, windows).backward()
    padded = list(groups(windows, budget=320, fixed_shapes=True))
    assert any(group.rows > len(group.windows) for group in padded)
    for group in padded:
        arrays = group.inputs() | random_model.targets(group, windows)
        random_model.loss(to_device(arrays, random_model.device)).backward()
    assert_same_gradients(random_model, reference)


def test_decoding_equals_the_literal_algorithm_on_a_scattered_cube(random_model, windows):
    logits = literal.forward(random_model.requires_grad_(False), windows)
    logits.cube.normal_()[..., 0] += 4
    expected = literal.decode(random_model, logits)
    assert sum(map(len, expected)) > 100
    found = decode(pruned(logits), random_model.relations, random_model.qualifiers)
    for ours, theirs in zip(found, expected, strict=True):
        assert ours == pytest.approx(theirs, abs=1e-5)


def test_cells_merge_across_a_corner_but_not_a_gap():
    rows, boxes = merge_cells(np.array([[0, 0, 4, 8], [0, 1, 3, 9], [0, 1, 3, 11], [2, 1, 3, 12]]))
    assert rows.tolist() == [0, 0, 2]
    assert boxes.tolist() == [[[0, 2], [3, 5], [8, 10]], [[1, 2], [3, 4], [11, 12]], [[1, 2], [3, 4], [12, 13]]]


def test_gold_cubes_of_the_dev_split_decode_to_its_facts(shared_data, tiny_encoder):
    gold = read_sentences(shared_data / "hyperred" / "dev.json")
    model = CubeRE.untrained(WordEncoder(tiny_encoder), gold, dropout=0.0)
    (template,) = model.encoder.windows([CLASHING])
    predicted = []
    for sentence in gold:
        window = template._replace(first_pieces=[0] * len(sentence.tokens), facts=sentence.facts)
        (found,) = decode(pruned(literal.gold_logits(model, [window])), model.relations, model.qualifiers)
        predicted.append(Sentence(sentence.tokens, tuple(found)))
    assert score(predicted, gold)["fact"]["f1"] >= 0.975
    assert score(predicted, map(one_label_per_cell, gold))["fact"]["f1"] >= 0.99
