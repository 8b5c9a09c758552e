import json

import pytest

from cubere.cli import main
from cubere.data import Fact, Sentence
from cubere.errors import CubeREError
from cubere.scoring import score

AWARD = Fact((0, 2), "award received", (3, 5))
OFFICE = Fact((0, 2), "position held", (7, 8), "start time", (9, 10))
SENTENCE = Sentence(tuple("Ada Vey won Orby Prize and became mayor in 1950 .".split()), (AWARD, OFFICE))


@pytest.fixture
def split(tmp_path):
    (tmp_path / "test.json").write_text(SENTENCE.to_line())
    ids = {"statement_id": "s", "head_id": "Q1", "relation_id": "P166", "tail_id": "Q2", "qualifier_id": None}
    fact = ids | {"value": None, "head_span": AWARD.head, "tail_span": AWARD.tail, "value_span": None}
    source = {"text": "Ada Vey won Orby Prize and became mayor in 1950.", "articles": [], "facts": [fact]}
    (tmp_path / "provenance-test.jsonl").write_text(json.dumps(source))
    return tmp_path / "test.json"


def test_a_plain_fact_is_written_and_read_back():
    record = json.loads(SENTENCE.to_line())
    assert record["relations"][0]["qualifiers"] == []
    assert Sentence.from_record(record) == SENTENCE
    assert AWARD.shifted(3) == Fact((3, 5), "award received", (6, 8))


@pytest.mark.parametrize("match", ["spans", "overlap", "words", "entities"])
def test_a_bare_triplet_is_right_only_where_the_gold_has_no_qualifier(match):
    predicted = Sentence(SENTENCE.tokens, (AWARD, Fact(*OFFICE.triplet)))
    scores = score([predicted], [SENTENCE], match=match)
    assert (scores["fact"]["f1"], scores["triplet"]["f1"]) == (0.5, 1)
    assert (scores["by_category"]["Plain"]["precision"], scores["by_qualifier"]["no qualifier"]["recall"]) == (0.5, 1)


def test_each_format_has_the_plain_fact_and_the_chats_reply_scores_as_right(split, tmp_path, capsys):
    def converted(kind):
        main(["convert", str(split), "--to", kind, "--out", str(tmp_path / kind)])
        return (tmp_path / kind).read_text()

    assert converted("stare") == "Q1,P166,Q2\n"
    assert "<subj> Orby Prize <obj> award received" in converted("rebel")
    assert json.loads(converted("docred"))[0]["labels"][0] == {
        "h": 0,
        "t": 1,
        "r": "P166",
        "evidence": [0],
        "qualifiers": [],
    }
    system, user, reply = json.loads(converted("chat"))["messages"]
    assert "an empty qualifier and value" in system["content"]
    (tmp_path / "answers.jsonl").write_text(json.dumps({"text": user["content"]} | json.loads(reply["content"])))
    capsys.readouterr()
    main(["score", str(tmp_path / "answers.jsonl"), str(split), "--match", "words", "--json"])
    assert json.loads(capsys.readouterr().out)["fact"]["f1"] == 1


def test_the_page_of_errors_shows_a_missed_plain_fact(split, tmp_path):
    (tmp_path / "found.json").write_text(Sentence(SENTENCE.tokens, (OFFICE,)).to_line())
    main(["score", str(tmp_path / "found.json"), str(split), "--errors", str(tmp_path / "errors.html")])
    assert '<mark class="tail">Orby Prize</mark></dd>' in (tmp_path / "errors.html").read_text()


@pytest.fixture
def undated(sentences, tmp_path):
    """A dataset in which no prize has its year."""

    def without_year(fact):
        return Fact(*fact.triplet) if fact.relation == "award received" else fact

    lines = [Sentence(sentence.tokens, tuple(map(without_year, sentence.facts))).to_line() for sentence in sentences]
    (tmp_path / "data").mkdir()
    for name, part in {"train": lines[:96], "dev": lines[160:170], "test": lines[180:]}.items():
        (tmp_path / "data" / f"{name}.json").write_text("".join(part))
    return tmp_path / "data"


@pytest.mark.slow
def test_span_learns_plain_facts_beside_qualified_ones(undated, tiny_encoder, tmp_path):
    from cubere.extractor import Extractor
    from cubere.training import train

    results = train(
        undated, tmp_path / "model", model="span", encoder=tiny_encoder, epochs=12, batch_size=8, encoder_rate=3e-3
    )
    assert min(results["test"]["by_category"][category]["f1"] for category in ("Plain", "Time")) > 0.7
    (fact,) = Extractor.from_pretrained(tmp_path / "model").predict("Tom Orr won the Orby Prize in 1950.")
    assert (fact.qualifier, fact.value) == (None, None)
    assert str(fact).endswith("Tom Orr | award received | Orby Prize")


def test_span_decodes_a_triplet_as_plain_or_as_qualified(tiny_encoder):
    from tests.cubere.test_span import round_trip

    assert round_trip(tiny_encoder, [SENTENCE])["f1"] == 1


def test_another_model_says_how_many_it_passes_over(undated, tiny_encoder, tmp_path, capsys):
    from cubere.training import train

    plain = (undated / "train.json").read_text().count('"qualifiers": []')
    train(undated, tmp_path / "model", model="cubere", encoder=tiny_encoder, epochs=1)
    assert f"passes over in train: {plain}." in capsys.readouterr().err
    (undated / "train.json").write_text(Sentence(SENTENCE.tokens, (AWARD,)).to_line())
    with pytest.raises(CubeREError, match="use --model span"):
        train(undated, tmp_path / "other", model="cubere", encoder=tiny_encoder)
