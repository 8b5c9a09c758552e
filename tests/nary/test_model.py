import math
from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from cubere.nary.data import read_splits
from cubere.nary.facts import Matrix
from cubere.nary.paths import ShortestPaths
from cubere.nary.recipe import Recipe
from tests.nary.examples import write_dataset

torch = pytest.importorskip("torch")

from cubere.nary.trainer import Trainer  # noqa: E402

QUICK = {"dimension": 16, "rate": 0.01, "batch_size": 100}


@pytest.fixture(scope="module")
def splits(tmp_path_factory):
    return read_splits(write_dataset(tmp_path_factory.mktemp("data")))


def trainer_for(splits, seed=0, device="cpu", vectors=None, **recipe):
    return Trainer(splits["train"], Recipe(**QUICK | recipe), seed=seed, device=device, vectors=vectors)


def fitted(trainer, epochs):
    for _ in range(epochs):
        list(trainer.epoch())
    return trainer.model


def literal_states(reader, model, words):
    """One text through torch's own bidirectional LSTM, with the reader's weights."""
    lstm = torch.nn.LSTM(16, 16, bidirectional=True)
    backwards = {f"{name}_reverse": weights for name, weights in reader.backwards.state_dict().items()}
    lstm.load_state_dict(reader.forwards.state_dict() | backwards)
    numbers = [model.words.index(word) if word in model.words else 0 for word in words]
    return sum(lstm(reader.words(torch.tensor(numbers)))[0].chunk(2, -1))


def literal_score(model, split, ids, relation):
    """A tuple's score, one entity, pair and text at a time."""
    unary, binary, parts = model.schemas["unary"], model.schemas["binary"], []
    for slot, item in enumerate(ids):
        texts = {(each.paragraph, one.indices) for each in split.examples for one in each.entities if one.id == item}
        observed = [
            literal_states(unary.reader, model, [node.label.lower() for node in split.paragraphs[text]])[list(at)].mean(
                0
            )
            for text, at in texts
        ]
        parts.append((unary.known[relation * 3 + slot], observed))
    for slots, pair in enumerate(permutations(ids, 2)):
        paths = {
            tuple(ShortestPaths(split.paragraphs[each.paragraph], source.indices).to(target.indices))
            for each in split.examples
            for source, target in permutations(each.entities, 2)
            if (source.id, target.id) == pair
        }
        observed = [literal_states(binary.reader, model, path).amax(0) for path in paths]
        parts.append((binary.known[relation * 6 + slots], observed))
    scores = [(torch.stack(seen) @ query / 4).softmax(0) @ torch.stack(seen) @ query for query, seen in parts]
    return (torch.stack(scores) @ model.aggregation[relation].softmax(0)).item()


def test_batched_scores_equal_those_worked_out_one_at_a_time(splits, monkeypatch):
    monkeypatch.setattr("cubere.nary.model._CPU_GROUP", 7)
    monkeypatch.setattr("cubere.nary.model._RELATIONS_AT_ONCE", 20)
    model, dev = fitted(trainer_for(splits), 1), splits["dev"]
    expected = [[literal_score(model, dev, ids, relation) for relation in (0, 1)] for ids in list(dev.labels)[::6]]
    np.testing.assert_allclose(model.tuple_scores(model.facts(dev))[::6], expected, atol=1e-5)


def test_two_different_relations_are_sampled_evenly_and_never_the_query_unless_it_is_alone():
    matrix = Matrix([(0, 1), (0, 3), (0, 4), (0, 6), (1, 3), (2, 2), (2, 3), (3, 0), (3, 5)], of_tuples=[])
    rows = np.tile(np.arange(4), (3000, 1))
    sampled = np.sort(matrix.sample(rows, np.array(3), np.random.default_rng(0)))
    counts = [Counter(map(tuple, sampled[:, row])) for row in range(4)]
    assert [set(each) for each in counts] == [{(1, 4), (1, 6), (4, 6)}, {(3, 3)}, {(2, 2)}, {(0, 5)}]
    assert min(counts[0].values()) > 900


def test_with_all_scores_at_zero_the_loss_is_two_cross_entropies_over_k_and_ten_margins(splits):
    trainer = trainer_for(splits, negatives=7)
    for parameter in trainer.model.parameters():
        parameter.data.zero_()
    batches = {"unary": np.arange(20), "binary": np.arange(20)}
    assert trainer.loss(batches, None).item() == pytest.approx(2 * math.log(8))
    assert trainer.loss(batches, np.flatnonzero(trainer.facts.labels >= 0)).item() == pytest.approx(
        2 * math.log(8) + 10
    )


@pytest.mark.parametrize("losses", ["U", "B", "N", "U+B+N"])
def test_each_loss_learns_by_itself_and_only_the_nary_one_moves_the_weights(splits, losses):
    trainer = trainer_for(splits, losses=losses)
    assert trainer.model.evaluate(splits["dev"])["average"] < 0.6
    model = fitted(trainer, 12)
    assert model.evaluate(splits["dev"])["average"] > 0.75
    assert model.aggregation.any() == ("N" in losses)
    assert model.aggregation.shape[1] == {"U": 3, "B": 6}.get(losses, 9)


def test_weights_can_be_fixed(splits):
    assert not fitted(trainer_for(splits, fixed_weights=True), 1).aggregation.any()


def test_the_seed_decides_training(splits):
    first, again, other = (torch.stack(list(trainer_for(splits, seed).epoch())).tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_labels_play_no_part_in_prediction(splits):
    model, dev = trainer_for(splits).model, splits["dev"]
    unlabelled = dev._replace(labels=dict.fromkeys(dev.labels, "N/A"))
    assert model.tuple_scores(model.facts(dev)).equal(model.tuple_scores(model.facts(unlabelled)))


def test_a_pretrained_vector_of_a_word_that_training_never_meets_survives(splits):
    vector = np.arange(5, dtype=np.float32)
    model = fitted(trainer_for(splits, vectors={"tutored": vector}), 1)
    for schema in model.schemas.values():
        assert schema.reader.words.weight[model.words.index("tutored")].tolist() == vector.tolist()


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_a_gpu_gives_the_gradients_of_a_cpu_and_a_model_that_scores_the_same_there(splits, monkeypatch):
    monkeypatch.setattr("cubere.nary.trainer.DROPOUT", 0.0)
    gradients = []
    for device in ("cpu", "cuda"):
        trainer = trainer_for(splits, device=device)
        next(trainer.epoch())
        gradients.append(torch.cat([parameter.grad.cpu().flatten() for parameter in trainer.model.parameters()]))
    assert (gradients[0] - gradients[1]).norm() / gradients[0].norm() < 0.02
    model = fitted(trainer, 6)
    assert model.evaluate(splits["dev"])["average"] > 0.9
    facts = model.facts(splits["dev"])
    np.testing.assert_allclose(model.tuple_scores(facts).cpu(), model.cpu().tuple_scores(facts), atol=0.02)
