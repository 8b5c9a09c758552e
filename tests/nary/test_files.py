"""Reading, paths and scoring, none of which needs torch."""

import codecs
import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from cubere.errors import CubeREError
from cubere.nary.data import Arc, TokenNode, read_split, read_splits
from cubere.nary.paths import ShortestPaths
from cubere.nary.scoring import score
from cubere.nary.vocabulary import read_glove
from tests.nary.examples import examples, write_dataset

SEEDED = settings(derandomize=True, deadline=None, max_examples=60)


@pytest.mark.parametrize("name", ["{}", "{}.json", "{}_red.json"])
def test_the_published_file_names_are_found_and_a_repeated_paragraph_is_held_once(tmp_path, name):
    dev = read_splits(write_dataset(tmp_path, name))["dev"]
    assert (len(dev.examples), len(dev.paragraphs), dev.relations) == (60, 30, ["Hired", "Taught"])


def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path):
    clean, saved = write_dataset(tmp_path) / "dev.json", tmp_path / "saved.json"
    saved.write_bytes(codecs.BOM_UTF8 + clean.read_bytes().replace(b"\n", b"\r\n"))
    assert read_split(saved) == read_split(clean)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda records: records[1]["entities"][0].update(indices=[99]), "example 1: the indices of .* lie outside"),
        (lambda records: records[1]["entities"][0].update(indices=[]), "length >= 1"),
        (lambda records: records[1].update(entities=records[1]["entities"][:2]), "length >= 3"),
        (lambda records: records.append(records[0] | {"relationLabel": "Other"}), "example 3: .* labelled both"),
        (lambda records: records[0]["sentences"].pop(), "an arc points beyond"),
        (lambda records: records[0]["sentences"][0]["nodes"][0].pop("arcs"), "example 1: .*arcs"),
    ],
)
def test_a_faulty_file_is_explained(tmp_path, damage, message):
    damage(records := examples(1, 0))
    (path := tmp_path / "train.json").write_text(json.dumps(records))
    with pytest.raises(CubeREError, match=message):
        read_split(path)


def graph(size, arcs):
    nodes = [TokenNode(index=index, label="", lemma=str(index), arcs=[]) for index in range(size)]
    for source, target, label in arcs:
        nodes[source].arcs.append(Arc(label, target))
    return nodes


@pytest.mark.parametrize(("steps", "arcs_taken"), [(9, 9), (11, 1)])
def test_word_adjacency_costs_ten_dependencies(steps, arcs_taken):
    nodes = graph(steps + 1, [(0, steps, "adjtok:next"), *((at, at + 1, "deparc:x") for at in range(steps))])
    assert len(ShortestPaths(nodes, [0]).to([steps])[::2]) == arcs_taken


@SEEDED
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6), st.sampled_from(["adjtok:next", "coref:next"]))))
def test_a_path_is_real_and_as_cheap_as_floyd_and_warshall_find(arcs):
    price = {"adjtok:next": 10, "coref:next": 1}
    costs = np.full((7, 7), math.inf)
    for source, target, label in arcs:
        costs[source, target] = min(costs[source, target], price[label])
    for through in range(7):
        costs = np.minimum(costs, costs[:, through, None] + costs[through])
    path = ShortestPaths(graph(7, arcs), [0, 1]).to([5, 6])
    assert (sum(map(price.get, path[::2])) or math.inf) == costs[:2, 5:].min()
    for source, label, target in zip(path[1::2], path[2::2], path[3::2], strict=False):
        assert (int(source), int(target), label) in arcs


@SEEDED
@given(st.lists(st.tuples(st.sampled_from(["A", "B", "N/A"]), st.integers(0, 5), st.integers(0, 99)), max_size=40))
def test_average_precision_and_its_means_equal_scikit_learns_with_ties(rows):
    labels, first, second = zip(("A", 1, 2), ("B", 3, 4), *rows, strict=True)
    ours = score(labels, {"A": first, "B": second})
    truth, scores = np.array(labels)[:, None] == ["A", "B"], np.array([first, second]).T
    by_relation = [each["average_precision"] for each in ours["by_relation"].values()]
    assert by_relation == pytest.approx(average_precision_score(truth, scores, average=None))
    assert ours["average"] == pytest.approx(average_precision_score(truth, scores, average="macro"))
    assert ours["weighted"] == pytest.approx(average_precision_score(truth, scores, average="weighted"))


def test_a_relation_without_scores_stays_in_the_mean():
    assert score(["A", "B", "N/A", "N/A"], {"A": [1, 0, 0, 0]})["average"] == (1 + 0.25) / 2


def test_glove_is_read_despite_words_with_spaces_and_faults_are_named(tmp_path):
    path = tmp_path / "glove.txt"
    path.write_bytes(codecs.BOM_UTF8 + b"the 1 2\r\n\r\n. . . 9 9\r\n. 3 4\r\nrare 5 6\r\n")
    assert {word: list(each) for word, each in read_glove(path, {"the", "."}).items()} == {"the": [1, 2], ".": [3, 4]}
    for contents, message in ((b"the 1 2\n. 3\n", "mixes"), (b"other 1\n", "no word"), (b"\xff\xfe", "not a GloVe")):
        path.write_bytes(contents)
        with pytest.raises(CubeREError, match=message):
            read_glove(path, {"the", "."})
