"""Matches, intervals, errors and conversion, through the commands."""

import json
import random
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from cubere.cli import main
from cubere.data import Fact, Sentence
from cubere.scoring import score
from cubere.scoring.matching import MATCHES, cases
from cubere.scoring.mistakes import mistakes
from cubere.storage.provenance import Written
from cubere.text import TOKEN
from cubere.text.joining import join_tokens
from tests.publishing.browser import chromium

TEXT = "Ada O’Vey was U.S. Envoy from 1950 to 1955, and she was again from 1960. <b>Hi</b>"
TOKENS = tuple(TOKEN.findall(TEXT))
ADA, ENVOY, SHE = (0, 4), (5, 10), (16, 17)
START = Fact(ADA, "position held", ENVOY, "start time", (11, 12))
END = START._replace(qualifier="end time", value=(13, 14))
AGAIN = START._replace(value=(20, 21))
IDS = {ADA: "Vey, Ada", SHE: "Vey, Ada", ENVOY: "100%", START.value: "1950", END.value: "1955", AGAIN.value: "1960"}
IN_WORDS = {"head": "Ada O’Vey", "relation": "position held", "tail": "U.S. Envoy", "qualifier": "start time"}


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture
def gold(tmp_path):
    """A split with provenance: two terms of one office, of which the graph knew one date, and a negative."""
    sentences = [Sentence.from_groups(TOKENS, [[START, END], [AGAIN]]), Sentence(("It", "rained", "."))]
    facts = [
        {"statement_id": statement, "relation_id": "P39", "qualifier_id": qualifier, "value": IDS[fact.value]}
        | {"head_id": IDS[ADA], "tail_id": IDS[ENVOY], "head_span": ADA, "tail_span": ENVOY, "value_span": fact.value}
        for fact, statement, qualifier in [(START, "a", "P580"), (END, None, "P582"), (AGAIN, None, "P580")]
    ]
    entities = [{"id": each, "mentions": [{"span": s} for s in IDS if IDS[s] == each]} for each in set(IDS.values())]
    source = {"text": TEXT, "articles": [{"title": "Ada O’Vey"}], "facts": facts, "entities": entities}
    write_lines(
        tmp_path / "provenance-test.jsonl", [source, source | {"text": "It rained.", "facts": [], "entities": []}]
    )
    return write_lines(tmp_path / "test.json", [sentence.to_record() for sentence in sentences])


@pytest.fixture
def predict(tmp_path):
    return lambda *facts, name="predicted.json": write_lines(tmp_path / name, [Sentence(TOKENS, facts).to_record()])


@pytest.fixture
def run(capsys):
    def run(*arguments):
        main([str(argument) for argument in arguments])
        return capsys.readouterr()

    return run


def counts(printed):
    fact = json.loads(printed.out)["fact"]
    return fact["correct"], fact["predicted"], fact["gold"]


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ([START._replace(head=SHE)], {"spans": (0, 1), "overlap": (0, 1), "words": (0, 1), "entities": (1, 1)}),
        ([START._replace(tail=(9, 10))], {"spans": (0, 1), "overlap": (1, 1), "words": (0, 1), "entities": (0, 1)}),
        ([START, START._replace(head=SHE)], {"spans": (1, 2), "entities": (1, 1)}),
        ([START, START._replace(tail=(9, 10))], {"overlap": (1, 2)}),
        ([START._replace(value=(11, 21)), START], {"overlap": (2, 2)}),  # greed would spend 1950 on the long span
        ([START._replace(value=(11, 21))], {"overlap": (1, 1)}),
        ([START._replace(qualifier="end time"), START._replace(value=(12, 13))], {"overlap": (0, 2)}),
    ],
)
def test_what_each_match_forgives(run, predict, gold, facts, expected):
    for match, (correct, predicted) in expected.items():
        assert counts(run("score", predict(*facts), gold, "--match", match, "--json")) == (correct, predicted, 3)


def test_entities_need_provenance_with_mentions(run, gold, tmp_path):
    moved = (tmp_path / "provenance-test.jsonl").rename(tmp_path / "moved.jsonl")
    with pytest.raises(SystemExit, match="needs provenance"):
        run("score", gold, gold, "--match", "entities")
    assert counts(run("score", gold, gold, "--match", "entities", "--provenance", moved, "--json")) == (3, 3, 3)
    write_lines(moved, [{name: line[name] for name in ("text", "articles", "facts")} for line in read_lines(moved)])
    with pytest.raises(SystemExit, match="hyperred export"):
        run("score", gold, gold, "--match", "entities", "--provenance", moved)


def test_answers_in_words_as_a_language_model_writes_them(run, gold, tmp_path):
    loose = {"Head": " ada o'vey", "relation": "Position_Held", "tail": "U. S. envoy", "qualifier": "start time"}
    facts = [loose | {"value": 1950}, IN_WORDS | {"value": "1950."}, IN_WORDS | {"value": "1999"}, IN_WORDS]
    answers = write_lines(tmp_path / "answers.jsonl", [{"text": TEXT.replace("’", "'"), "facts": facts}])
    printed = run("score", answers, gold, "--match", "words", "--json", "--errors", tmp_path / "errors.jsonl")
    assert counts(printed) == (1, 3, 3)
    assert "lack a part, counted as false: 1" in printed.err
    assert Counter(line["kind"] for line in read_lines(tmp_path / "errors.jsonl")) == {"spurious": 2, "missed": 2}
    with pytest.raises(SystemExit, match=r"line 1: .*add --match words"):
        run("score", answers, gold)
    with pytest.raises(SystemExit, match="line 1: a fact must be an object with head"):
        run("score", write_lines(answers, [{"text": TEXT, "facts": [{"subject": "Ada"}]}]), gold, "--match", "words")


def test_intervals_agree_with_the_binomial_and_ignore_order(sentences):
    gold = [sentence for sentence in sentences if len(sentence.facts) == 1]
    half = gold[::2]
    scores = score(half, gold, intervals=True)
    recall = scores["fact"]["recall"]
    reach = 1.96 * np.sqrt(recall * (1 - recall) / len(gold))
    assert scores["intervals"]["fact"]["recall"] == pytest.approx([recall - reach, recall + reach], abs=0.015)
    assert scores["intervals"]["by_relation"]["award received"]["precision"] == [1, 1]
    assert score(half[::-1], random.Random(0).sample(gold, len(gold)), intervals=True) == scores
    assert score([], gold, intervals=True)["intervals"]["fact"]["precision"] == [0, 0]


def test_a_difference_is_paired(run, sentences, tmp_path):
    gold, better, worse = (
        write_lines(tmp_path / f"{size}.json", [each.to_record() for each in sentences[:size]])
        for size in (200, 100, 90)
    )
    scores = json.loads(run("score", better, worse, gold, "--json").out)
    low, high = scores["difference"]["intervals"]["fact"]["f1"]
    assert 0 < low < scores["difference"]["fact"]["f1"] == scores["fact"]["f1"] - scores["other"]["fact"]["f1"] < high
    assert scores["intervals"]["fact"]["f1"][0] < scores["other"]["intervals"]["fact"]["f1"][1]  # alone, they overlap
    assert f"{low:+.3f} to {high:+.3f}" in run("score", better, worse, gold, "--by-label").out
    assert json.loads(run("score", better, better, gold, "--json").out)["difference"]["intervals"]["fact"]["f1"] == [
        0,
        0,
    ]


@pytest.mark.parametrize(
    ("fact", "kind"),
    [
        (START._replace(head=SHE), "other mention"),
        (START._replace(tail=(9, 10)), "boundary"),
        (START._replace(relation="employer"), "label"),
        (START._replace(tail=(15, 16)), "spurious"),
    ],
)
def test_errors_are_classed(run, predict, gold, tmp_path, fact, kind):
    run("score", predict(fact, END, AGAIN), gold, "--errors", tmp_path / "errors.jsonl")
    first, *others = read_lines(tmp_path / "errors.jsonl")
    assert (first["kind"], first["text"], first["predicted"]["tail_span"]) == (kind, TEXT, list(fact.tail))
    assert [line["gold"]["tail"] for line in (first, *others) if line["missed"]] == ["U.S. Envoy"]
    assert [line["kind"] for line in others] == ["missed"] * (kind == "spurious")


SPANS = st.sampled_from([ADA, SHE, ENVOY, (9, 10), (11, 12), (11, 14)])
FACTS = st.lists(st.builds(Fact, SPANS, st.sampled_from("ab"), SPANS, st.sampled_from("xy"), SPANS), max_size=6)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(FACTS, FACTS, st.sampled_from([*MATCHES]))
def test_the_errors_add_up_to_the_scores(found, wanted, match):
    predicted, gold = [Sentence(TOKENS, tuple(found))], [Sentence(TOKENS, tuple(wanted))]
    fact = score(predicted, gold, match=match)["fact"]
    listed = list(mistakes(cases(predicted, gold)[0], MATCHES[match]))
    assert sum(each.predicted is not None for each in listed) == fact["predicted"] - fact["correct"]
    assert sum(each.is_missed for each in listed) == fact["gold"] - fact["correct"]
    assert fact["correct"] >= bool(set(found) & set(wanted))
    assert score(gold, gold, match=match)["fact"]["f1"] == bool(wanted)


def test_the_page_of_errors_shows_text_as_text_and_filters(run, predict, gold, tmp_path):
    run("score", predict(START._replace(tail=(9, 10)), END), gold, "--errors", tmp_path / "errors.html")
    with chromium() as visit:
        page = visit((tmp_path / "errors.html").as_uri())
        assert page.locator("article:visible .sentence").all_inner_texts() == [TEXT, TEXT]
        page.get_by_role("link", name="boundary").click()
        page.get_by_role("status").get_by_text("1 of 2").wait_for()
        assert page.locator("article:visible .sentence u.tail").all_inner_texts() == ["Envoy"]
        assert page.locator("article:visible dd mark.tail").all_inner_texts() == ["U.S. Envoy"]


def test_a_label_finds_the_false_facts_that_carry_it_and_back_takes_the_filter_off(run, predict, gold, tmp_path):
    mislabelled = START._replace(relation="employer"), END._replace(qualifier="start time")
    run("score", predict(*mislabelled), gold, "--errors", tmp_path / "errors.html")
    with chromium() as visit:
        page = visit((tmp_path / "errors.html").as_uri())
        for name, label, found in [
            ("relation", "employer", 1),
            ("qualifier", "start time", 3),
            ("qualifier", "end time", 1),
        ]:
            page.get_by_label(name).select_option(label)
            expect(page.get_by_role("status")).to_have_text(f"{found} of 3")
            page.go_back()
            expect(page.get_by_label(name)).to_have_value("")
            expect(page.locator("article:visible")).to_have_count(3)


def test_no_input_is_written_over(run, predict, gold, tmp_path):
    train = predict(START, name="train.json")
    for target in (gold, tmp_path / "provenance-test.jsonl"):
        with pytest.raises(SystemExit, match="--errors must be a file other than the input"):
            run("score", train, gold, "--errors", target)
    with pytest.raises(SystemExit, match="--out must be a file other than the input"):
        run("convert", gold, "--to", "docred", "--out", train)


def replies_as_answers(chat):
    turns = (line["messages"] for line in read_lines(chat))
    return [{"text": messages[-2]["content"], **json.loads(messages[-1]["content"])} for messages in turns]


def test_chat_draws_its_examples_from_train_and_its_replies_score_1(run, gold, sentences, tmp_path):
    out = tmp_path / "chat.jsonl"
    with pytest.raises(SystemExit, match="no train split"):
        run("convert", gold, "--to", "chat", "--out", out, "--shots", 2)
    train = write_lines(tmp_path / "train.json", [each.to_record() for each in sentences[:3]])
    run("convert", gold, "--to", "chat", "--out", out, "--shots", 2)
    messages = read_lines(out)[0]["messages"]
    assert [message["role"] for message in messages] == ["system", *["user", "assistant"] * 3]
    assert {tuple(TOKEN.findall(each["content"])) for each in messages[1:-2:2]} < {
        each.tokens for each in sentences[:3]
    }
    answers = replies_as_answers(out)
    assert (answers[0]["text"], answers[0]["facts"][0]) == (TEXT, IN_WORDS | {"value": "1950"})
    assert counts(run("score", write_lines(tmp_path / "a.jsonl", answers), gold, "--match", "words", "--json")) == (
        3,
        3,
        3,
    )
    run("convert", train, "--to", "chat", "--out", out)
    asked = [[turn["content"] for turn in line["messages"][1::2]] for line in read_lines(out)]
    assert [(len(texts), len(set(texts))) for texts in asked] == [(3, 3)] * 3


def test_perfect_answers_to_the_published_split_score_1(run, shared_data, tmp_path):
    dev = shared_data / "hyperred" / "dev.json"
    run("convert", dev, "--to", "chat", "--out", tmp_path / "chat.jsonl", "--shots", 0)
    answers = write_lines(tmp_path / "answers.jsonl", replies_as_answers(tmp_path / "chat.jsonl"))
    assert json.loads(run("score", answers, dev, "--match", "words", "--json").out)["fact"]["f1"] == 1


def test_docred_has_every_mention_and_one_label_for_two_terms(run, gold, tmp_path):
    assert "without facts: 1" in run("convert", gold, "--to", "docred", "--out", tmp_path / "docred.json").err
    [document] = json.loads((tmp_path / "docred.json").read_text())
    assert (document["title"], document["sents"]) == ("Ada O’Vey #1", [list(TOKENS)])
    vertices = [
        [(each["name"], tuple(each["pos"]), each["type"]) for each in vertex] for vertex in document["vertexSet"]
    ]
    assert vertices[0] == [("Ada O’Vey", ADA, "MISC"), ("she", SHE, "MISC")]
    assert vertices[2] == [("1950", START.value, "TIME")]
    terms = [[{"r": "P580", "t": 2}, {"r": "P582", "t": 3}], [{"r": "P580", "t": 4}]]
    assert document["labels"] == [{"h": 0, "t": 1, "r": "P39", "evidence": [0], "qualifiers": terms}]


def test_rebel_groups_tails_under_their_head(run, predict, tmp_path):
    split = predict(START._replace(head=SHE), START._replace(relation="born", tail=(20, 21)), START, END)
    printed = run("convert", split, "--to", "rebel", "--out", tmp_path / "rebel.jsonl")
    assert "spaces were guessed: 1" in printed.err and "no place for: 4" in printed.err
    assert read_lines(tmp_path / "rebel.jsonl")[0]["triplets"] == (
        "<triplet> Ada O’Vey <subj> U.S. Envoy <obj> position held <subj> 1960 <obj> born"
        " <triplet> she <subj> U.S. Envoy <obj> position held"
    )


def test_stare_keeps_terms_apart_and_commas_out_of_ids(run, gold, predict, tmp_path):
    run("convert", gold, "--to", "stare", "--out", tmp_path / "test.txt")
    lines = ["Vey%2C Ada,P39,100%25,P580,1950,P582,1955", "Vey%2C Ada,P39,100%25,P580,1960"]
    assert (tmp_path / "test.txt").read_text().splitlines() == lines
    with pytest.raises(SystemExit, match="needs provenance"):
        run("convert", predict(START), "--to", "stare", "--out", tmp_path / "test.txt")
    assert (tmp_path / "test.txt").read_text().splitlines() == lines


def test_tokens_are_joined_as_people_write():
    text = """O'Neill's "Big Day" (U.S., 1990–95) cost $180,000, or 1.5%, in May 3, 1999. J. R. Vey came."""
    assert join_tokens(TOKEN.findall(text)) == text.replace("J. R.", "J.R.")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"""aOs1.,'’"-() """, "000", "New York", ""]), min_size=1, max_size=8))
def test_a_tokens_characters_are_found_in_any_joined_text(tokens):
    sentence = Written(tuple(tokens))
    assert [sentence.words((index, index + 1)) for index in range(len(tokens))] == [each.strip() for each in tokens]
    assert re.findall(r"\w+", sentence.text) == re.findall(r"\w+", " ".join(tokens))
