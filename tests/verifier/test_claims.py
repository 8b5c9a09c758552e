import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hyperred_build.verifier.facts import AlignedFact, Label, Part, Placed
from hyperred_build.verifier.reader.claims import Claim, Term, claim_of, hypothesis, label_in_words, premise
from hyperred_build.verifier.reader.pieces import MOST_PIECES, load_tokenizer, pieces_of


def fact(tail_name, source="name"):
    tokens = "Sayle joined Vantor in 2008 .".split()
    head, tail, value = (
        Placed(0, 1, "item", "Q1"),
        Placed(2, 3, "item", "Q2", source=source),
        Placed(4, 5, "time", "2008"),
    )
    relation, qualifier = Label("r", ("WORKS_FOR",)), Label("q", ("from",), "P580")
    parts = Part(head, "Q1", "Ann Sayle"), relation, Part(tail, "Q2", tail_name), qualifier, Part(value, "2008-05")
    return AlignedFact("", tokens, [], *parts)


def test_a_claim_is_the_marked_sentence_and_the_fact_in_words():
    claim = claim_of(fact("Vantor Group"))
    assert premise(claim, 30) == "@ Sayle @ joined * Vantor * in ^ 2008 ^."
    assert hypothesis(claim) == "@ Sayle works for * Vantor Group, start time ^ 2008"
    plain = claim._replace(qualifier=None, value=None)
    assert (premise(plain, 30), hypothesis(plain)) == (
        "@ Sayle @ joined * Vantor * in 2008.",
        "@ Sayle works for * Vantor Group",
    )


def test_an_alias_that_the_graph_gives_is_taken_on_trust_and_a_guess_is_not():
    assert claim_of(fact("VTR plc")).tail.name is None
    assert claim_of(fact("VTR plc", source="loose")).tail.name == "VTR plc"


@pytest.mark.parametrize(
    ("label", "words"),
    [
        (Label("P108", ("P108",), "P108"), "employer"),
        (Label("r7", ("r7", "suppliedBy")), "supplied by"),
        (Label("role", ("role",), "P2868"), "role"),
        (Label("P99999", ("P99999",), "P99999"), "related to"),
    ],
)
def test_a_label_is_never_read_as_an_id(label, words):
    assert label_in_words(label) == words


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.sampled_from(["won", "@", "*", "^", "[SEP]", "1950"]), min_size=3, max_size=600), st.randoms())
def test_any_sentence_fits_with_its_own_marks_and_no_others(tiny_base, tokens, rng):
    head, tail, value = (Term(start, start + 1) for start in rng.sample(range(len(tokens)), 3))
    tokenizer = load_tokenizer(tiny_base)
    ids = pieces_of(Claim(tuple(tokens), head, "won", tail, "time", value), tokenizer)
    pieces = list(map(tokenizer.id_to_token, ids))
    assert len(pieces) <= MOST_PIECES and pieces.count("[SEP]") == 2
    assert [pieces[: pieces.index("[SEP]")].count(mark) for mark in "@*^"] == [2, 2, 2]
